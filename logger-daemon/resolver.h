/* Turns one game's return addresses into functions, files and lines. */
#pragma once

#include "log/ring.h"

typedef struct TpResolver TpResolver;

/* The ring must outlive it. */
TpResolver *tp_resolver_new(TpLogRing *ring, const char *ring_path);
void tp_resolver_free(TpResolver *resolver);

/* {"function", "file", "line"} for the call that returns to `address`, and, after commas, one for
 * each function that it was inlined into. What is not known is "" or 0, but a function without a
 * name is "MODULE+0xOFFSET". The resolver keeps the text. */
const char *tp_resolver_frames(TpResolver *resolver, uint64_t address);
