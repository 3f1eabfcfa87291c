/* An entry as a line of JSON, which is how it is kept, and as text for people. */
#pragma once

#include "resolver.h"

#include <json-glib/json-glib.h>

/* Appends a line, with its newline. */
void tp_entry_write(GString *out, TpLogRecord *record, TpResolver *resolver);

typedef struct {
    JsonNode *root; /* owns the rest */
    double time;    /* seconds since 1970 */
    int64_t frame;
    TpLogLevel level;
    const char *message;
    JsonArray *trace;
} TpEntry;

/* False for a line that is not an entry. Clear the entry either way. */
bool tp_entry_parse(TpEntry *entry, const char *line, size_t length);
void tp_entry_clear(TpEntry *entry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpEntry, tp_entry_clear)

typedef struct {
    bool json;
    bool traces; /* a crash shows its trace regardless */
    bool colour;
} TpEntryStyle;

/* Appends the lines that `tail` prints. `game` is a name to show with the entry, or NULL. */
void tp_entry_format(GString *out, const TpEntry *entry, const char *game, TpEntryStyle style);

/* Appends text that cannot act on a terminal. */
void tp_append_escaped(GString *out, const char *text);
