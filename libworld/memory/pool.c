#include "memory/pool.h"

static bool add_page(TpPool *pool)
{
    g_assert(pool->slot_size % sizeof(TpOffset) == 0 && pool->slot_size <= TP_PAGE);
    TpOffset page = tp_arena_take(pool->arena, TP_PAGE, TP_PAGE);
    if (!page)
        return false;
    /* Backwards, so that slots are handed out in the order of their addresses. */
    for (size_t i = TP_PAGE / pool->slot_size; i-- > 0;)
        tp_pool_free(pool, page + i * pool->slot_size);
    return true;
}

TpOffset tp_pool_alloc(TpPool *pool)
{
    if (!pool->free && !add_page(pool))
        return 0;
    TpOffset slot = pool->free;
    pool->free = *(TpOffset *)tp_arena_at(pool->arena, slot);
    return slot;
}

void tp_pool_free(TpPool *pool, TpOffset slot)
{
    *(TpOffset *)tp_arena_at(pool->arena, slot) = pool->free;
    pool->free = slot;
}
