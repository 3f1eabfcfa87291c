/* The block allocator: 64-byte-aligned blocks of any size, for columns and tables. Sizes are
 * rounded up to one of four classes for each power of two, and each class keeps a free list in
 * its blocks. Nearly all chunks are one size, so any archetype reuses any other's. */
#pragma once

#include "memory/arena.h"

#define TP_BLOCK_ALIGNMENT 64

typedef struct {
    TpArena *arena;
    TpOffset free[4 * 32]; /* the first free block of each class */
} TpBlocks;

/* The contents are undefined. Returns 0 if the arena is full. */
TpOffset tp_blocks_alloc(TpBlocks *blocks, size_t size);

/* `size` is what was asked for. */
void tp_blocks_free(TpBlocks *blocks, TpOffset block, size_t size);

/* Frees a block that is unlikely to be wanted soon, and gives its pages back to the system. */
void tp_blocks_discard(TpBlocks *blocks, TpOffset block, size_t size);
