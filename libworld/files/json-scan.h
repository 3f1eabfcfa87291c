/* Checks JSON as people write it, and copies it out in a form that json-glib reads correctly. */
#pragma once

#include <tephra/json.h>

typedef struct {
    /* Set by the caller. */
    const char *text; /* valid UTF-8 */
    size_t length;
    GString *out;      /* receives the tidy text */
    bool for_people;   /* spaces after commas and colons, and huge integers without quotes */
    bool is_unlimited; /* may hold more than TP_JSON_MAX_VALUES */
    GArray *offsets;   /* NULL, or receives the uint32_t offset of each value, parents first */
    const char *split; /* NULL, or the array in the top object whose items are left out ... */
    GArray *items;     /* ... and have their offsets put here instead */

    /* Results. */
    size_t at; /* where it stopped: after the value, or at the fault */
    bool has_comments;

    /* Private. */
    unsigned values;
    GArray *keys;
    GString *key_texts;
} TpJsonScan;

/* Scans the one value that starts at `offset`. A scan may be used again. */
bool tp_json_scan_value(TpJsonScan *scan, size_t offset, GError **error);

/* Scans the whole text, which has to be exactly one value. */
bool tp_json_scan_document(TpJsonScan *scan, GError **error);

void tp_json_scan_clear(TpJsonScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpJsonScan, tp_json_scan_clear)
