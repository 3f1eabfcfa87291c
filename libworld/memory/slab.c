#include "memory/slab.h"

#include <string.h>

/* Pages are aligned to their size, so an object's address leads to its page. */
typedef struct {
    uint64_t free_bits;
    TpOffset next_open;
    _Alignas(64) char objects[];
} Page;

static bool add_page(TpSlab *slab)
{
    size_t count = MIN((TP_PAGE - sizeof(Page)) / slab->object_size, 64);
    g_assert(count > 0);
    slab->open_pages = tp_arena_take(slab->arena, TP_PAGE, TP_PAGE);
    if (!slab->open_pages)
        return false;
    Page *page = tp_arena_at(slab->arena, slab->open_pages);
    page->free_bits = UINT64_MAX >> (64 - count);
    return true;
}

void *tp_slab_alloc(TpSlab *slab, size_t size)
{
    g_assert(size == slab->object_size);
    if (!slab->open_pages && !add_page(slab))
        return NULL;
    Page *page = tp_arena_at(slab->arena, slab->open_pages);
    size_t index = __builtin_ctzll(page->free_bits);
    page->free_bits &= page->free_bits - 1;
    if (!page->free_bits)
        slab->open_pages = page->next_open;
    return memset(page->objects + index * size, 0, size);
}

void tp_slab_free(TpSlab *slab, void *object)
{
    TpOffset offset = tp_arena_offset(slab->arena, object) & ~(TpOffset)(TP_PAGE - 1);
    Page *page = tp_arena_at(slab->arena, offset);
    uint64_t bit = UINT64_C(1) << ((char *)object - page->objects) / slab->object_size;
    if (page->free_bits & bit)
        g_error("a slab object was freed twice");
    if (!page->free_bits) {
        page->next_open = slab->open_pages;
        slab->open_pages = offset;
    }
    page->free_bits |= bit;
}
