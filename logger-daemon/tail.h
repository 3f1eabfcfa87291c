/* `tephra-logd tail`. */
#pragma once

#include "entry.h"

typedef struct {
    const char *name; /* NULL for every game */
    bool follow;
    size_t count; /* the most entries to show from before it started */
    TpLogLevel level;
    const GRegex *pattern; /* or NULL */
    TpEntryStyle style;
} TpTailOptions;

/* Prints to standard output. When following, it returns once nobody reads that any more. */
bool tp_tail(const TpTailOptions *options, GError **error);
