#include "components.h"
#include "memory/blocks.h"
#include "memory/pool.h"
#include "memory/slab.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpArena, tp_arena_clear)

static TpArena arena_of(size_t capacity)
{
    TpArena arena;
    g_assert_true(tp_arena_init(&arena, capacity, NULL));
    return arena;
}

static void test_arena_grows_in_place(void)
{
    g_auto(TpArena) arena = arena_of(TP_ARENA_MAX_CAPACITY);
    const char *seen = mmap(NULL, arena.capacity, PROT_READ, MAP_SHARED, arena.read_only_fd, 0);
    g_assert_true(seen != MAP_FAILED);
    char *first = tp_arena_at(&arena, tp_arena_take(&arena, 8, 8));
    *first = 'a';

    TpOffset far = tp_arena_take(&arena, (size_t)1 << 30, TP_PAGE) + ((size_t)1 << 30) - 1;
    arena.base[far] = 'z';
    g_assert_cmpint((unsigned char)*first, ==, 'a');
    g_assert_cmpint((unsigned char)seen[far], ==, 'z');
    g_assert_cmpuint(tp_arena_committed(&arena), <, 8 << 20);
    munmap((void *)seen, arena.capacity);
}

static void test_arena_is_sealed(void)
{
    g_auto(TpArena) arena = arena_of(4 << 20);
    g_assert_cmpint(ftruncate(arena.fd, TP_PAGE), ==, -1);
    g_assert_cmpint(errno, ==, EPERM);
    g_assert_true(mmap(NULL, TP_PAGE, PROT_WRITE, MAP_SHARED, arena.read_only_fd, 0) == MAP_FAILED);
}

static void test_arena_full(void)
{
    g_auto(TpArena) arena = arena_of(4 * TP_PAGE);
    g_assert_cmpuint(tp_arena_take(&arena, SIZE_MAX, 8), ==, 0);
    g_assert_cmpuint(tp_arena_take(&arena, 4 * TP_PAGE, 8), ==, 0);
    g_assert_cmpuint(tp_arena_take(&arena, 3 * TP_PAGE, TP_PAGE), ==, TP_PAGE);
    g_assert_cmpuint(tp_arena_take(&arena, 1, 1), ==, 0);
    g_assert_cmpuint(tp_blocks_alloc(&(TpBlocks){&arena}, 1), ==, 0);
    g_assert_cmpuint(tp_pool_alloc(&(TpPool){&arena, 8}), ==, 0);
    g_assert_null(tp_slab_new(&TP_SLAB(&arena, Motion), Motion));
}

static void test_blocks(void)
{
    enum {
        COUNT = 300
    };
    g_auto(TpArena) arena = arena_of(256 << 20);
    TpBlocks blocks = {&arena};
    TpOffset offsets[COUNT];
    size_t used = 0;
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT; i++) {
            offsets[i] = tp_blocks_alloc(&blocks, 1 + i * i);
            g_assert_cmpuint(offsets[i] % 64, ==, 0);
            memset(arena.base + offsets[i], (int)i, 1 + i * i);
        }
        for (size_t i = 0; i < COUNT; i++) {
            g_assert_cmpuint((uint8_t)arena.base[offsets[i]], ==, (uint8_t)i);
            g_assert_cmpuint((uint8_t)arena.base[offsets[i] + i * i], ==, (uint8_t)i);
            tp_blocks_free(&blocks, offsets[i], 1 + i * i);
        }
        g_assert_true(round == 0 || arena.used == used);
        used = arena.used;
    }
}

static void test_blocks_discard(void)
{
    g_auto(TpArena) arena = arena_of(64 << 20);
    TpBlocks blocks = {&arena};
    TpOffset block = tp_blocks_alloc(&blocks, 16 << 20);
    memset(arena.base + block, 1, 16 << 20);
    size_t full = tp_arena_committed(&arena);
    tp_blocks_discard(&blocks, block, 16 << 20);
    g_assert_cmpuint(tp_arena_committed(&arena), <, full - (12 << 20));
    g_assert_cmpuint(tp_blocks_alloc(&blocks, 16 << 20), ==, block);
}

static void test_pool(void)
{
    g_auto(TpArena) arena = arena_of(1 << 20);
    TpPool pool = {&arena, 24};
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    TpOffset last = 0;
    for (int i = 0; i < 1000; i++) {
        last = tp_pool_alloc(&pool);
        memset(arena.base + last, 0xff, 24);
        g_assert_true(g_hash_table_add(taken, GSIZE_TO_POINTER(last)));
    }
    tp_pool_free(&pool, last);
    g_assert_cmpuint(tp_pool_alloc(&pool), ==, last);
}

static void test_slab(void)
{
    g_auto(TpArena) arena = arena_of(1 << 20);
    TpSlab slab = TP_SLAB(&arena, Motion);
    Motion *objects[128];
    for (int i = 0; i < 128; i++) {
        objects[i] = tp_slab_new(&slab, Motion);
        objects[i]->linear.x = (float)i;
    }
    size_t used = arena.used;
    tp_slab_free(&slab, objects[40]);
    tp_slab_free(&slab, objects[3]);
    g_assert_true(tp_slab_new(&slab, Motion) == objects[3]);
    g_assert_true(tp_slab_new(&slab, Motion) == objects[40]);
    g_assert_cmpfloat(objects[40]->linear.x, ==, 0);
    g_assert_cmpfloat(objects[41]->linear.x, ==, 41);
    g_assert_cmpuint(arena.used, ==, used);
}

static void test_slab_double_free(void)
{
    if (!test_must_abort("*freed twice*"))
        return;
    g_auto(TpArena) arena = arena_of(1 << 20);
    TpSlab slab = TP_SLAB(&arena, Motion);
    Motion *object = tp_slab_new(&slab, Motion);
    tp_slab_free(&slab, object);
    tp_slab_free(&slab, object);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arena/grows-in-place", test_arena_grows_in_place);
    g_test_add_func("/arena/is-sealed", test_arena_is_sealed);
    g_test_add_func("/arena/full", test_arena_full);
    g_test_add_func("/blocks/reuse", test_blocks);
    g_test_add_func("/blocks/discard", test_blocks_discard);
    g_test_add_func("/pool/reuse", test_pool);
    g_test_add_func("/slab/lowest-first", test_slab);
    g_test_add_func("/slab/double-free", test_slab_double_free);
    return g_test_run();
}
