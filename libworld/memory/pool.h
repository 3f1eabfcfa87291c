/* The untyped slab: slots of one size, with the free list threaded through the free slots, so it
 * costs no memory of its own. For things that come and go often: chunk headers and short texts. */
#pragma once

#include "memory/arena.h"

typedef struct {
    TpArena *arena;
    size_t slot_size; /* a multiple of 8, up to a page */
    TpOffset free;
} TpPool;

/* The contents are undefined. Returns 0 if the arena is full. */
TpOffset tp_pool_alloc(TpPool *pool);
void tp_pool_free(TpPool *pool, TpOffset slot);
