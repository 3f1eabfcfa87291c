#include "memory/blocks.h"

#define SPACED_FROM ((size_t)64 << 10)

/* Returns the class of `*size`, and rounds that up to the class's size. In units of 64 bytes the
 * classes are 1, 2, ... 8, 10, 12, 14, 16, 20, ... */
static unsigned size_class(size_t *size)
{
    size_t last_unit = (*size - 1) / TP_BLOCK_ALIGNMENT;
    unsigned shift = MAX(g_bit_storage(last_unit), 3) - 3;
    size_t steps = last_unit >> shift;
    *size = ((steps + 1) << shift) * TP_BLOCK_ALIGNMENT;
    return shift * 4 + steps;
}

/* Large blocks lie an odd number of pages apart. At a power of two, their first pages would all
 * compete for the same few entries of the processor's TLB. The page between takes no memory. */
static TpOffset take_fresh(TpArena *arena, size_t size)
{
    size_t gap = size >= SPACED_FROM ? TP_PAGE : 0;
    return tp_arena_take(arena, size + gap, size % TP_PAGE ? TP_BLOCK_ALIGNMENT : TP_PAGE);
}

TpOffset tp_blocks_alloc(TpBlocks *blocks, size_t size)
{
    g_assert(size > 0);
    if (size > blocks->arena->capacity)
        return 0;
    TpOffset *first = &blocks->free[size_class(&size)];
    TpOffset block = *first;
    if (!block)
        return take_fresh(blocks->arena, size);
    *first = *(TpOffset *)tp_arena_at(blocks->arena, block);
    return block;
}

void tp_blocks_free(TpBlocks *blocks, TpOffset block, size_t size)
{
    TpOffset *first = &blocks->free[size_class(&size)];
    *(TpOffset *)tp_arena_at(blocks->arena, block) = *first;
    *first = block;
}

void tp_blocks_discard(TpBlocks *blocks, TpOffset block, size_t size)
{
    tp_arena_discard(blocks->arena, block, size);
    tp_blocks_free(blocks, block, size);
}
