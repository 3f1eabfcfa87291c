/* An entry as a line of JSON, which is how it is kept, and as text for people. */
#pragma once

#include "namer.h"
#include "resolver.h"

#include <json-glib/json-glib.h>

/* Appends a line, with its newline. */
void tp_entry_write(GString *out, TpLogRecord *record, TpResolver *resolver, TpNamer *namer);

typedef struct {
    JsonNode *root; /* all but the trace; owns the message */
    double time;    /* seconds since 1970 */
    int64_t frame;
    TpLogLevel level;
    const char *message;
    char *trace;      /* JSON */
    const char *game; /* a name to show with it, or NULL */
    size_t repeats;   /* how many entries it stands for, if it is the last of several alike */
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

/* Whether they differ in nothing but their time and frame. */
bool tp_entry_repeats(const TpEntry *entry, const TpEntry *earlier);

/* Appends the lines that `tail` prints. */
void tp_entry_format(GString *out, const TpEntry *entry, TpEntryStyle style);

/* Appends text that cannot act on a terminal. */
void tp_append_escaped(GString *out, const char *text);
