/* The same calls give the same cells: on either back end, at any vector width, asleep or awake. */
#include "fixture.h"

#define WAYS 5

typedef struct {
    TpSand *sands[WAYS];
} Rivals;

/* The first runs everything in the plainest way, and is what the others are held to. */
static Rivals new_rivals(TpIVec2 size)
{
    const TpSandDesc ways[WAYS] = {
        {size, TP_SAND_CPU, .seed = 7, .never_sleep = true, .portable = true},
        {size, TP_SAND_CPU, .seed = 7, .portable = true},
        {size, TP_SAND_CPU, .seed = 7},
        {size, TP_SAND_GPU, .seed = 7},
        {size, TP_SAND_GPU, .seed = 7, .never_sleep = true},
    };
    Rivals rivals;
    for (unsigned way = 0; way < WAYS; way++)
        rivals.sands[way] = new_sand(ways[way]);
    return rivals;
}

static void free_rivals(Rivals *rivals)
{
    for (unsigned way = 0; way < WAYS; way++)
        tp_sand_free(rivals->sands[way]);
}

static void step_and_compare(Rivals *rivals, unsigned ticks)
{
    for (unsigned way = 0; way < WAYS; way++) {
        step(rivals->sands[way], ticks);
        g_assert_cmphex(hash_of(rivals->sands[way]), ==, hash_of(rivals->sands[0]));
    }
    g_assert_cmpuint(awake_chunks(rivals->sands[2]), ==, awake_chunks(rivals->sands[3]));
}

static void test_busy_scene(void)
{
    Rivals rivals = new_rivals((TpIVec2){101, 71});
    for (unsigned way = 0; way < WAYS; way++)
        make_busy(rivals.sands[way]);
    for (unsigned round = 0; round < 12; round++)
        step_and_compare(&rivals, round * 3);
    g_assert_cmpint(count(rivals.sands[0], "rock", NULL), >, 0);
    g_assert_cmpint(count(rivals.sands[0], "brine", NULL), >, 0);
    free_rivals(&rivals);
}

/* Sides that end on, just before and just after a chunk's. */
static void test_awkward_sizes(void)
{
    const TpIVec2 sizes[] = {{1, 1}, {1, 33}, {30, 2}, {31, 31}, {32, 30}, {63, 32}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        TpIVec2 size = sizes[i];
        Rivals rivals = new_rivals(size);
        for (unsigned way = 0; way < WAYS; way++) {
            fill(rivals.sands[way], "water", size.x / 2, 0, 99, 99);
            fill(rivals.sands[way], "sand", 0, size.y - 1, 99, 1);
        }
        step_and_compare(&rivals, 40);
        g_assert_cmpint(count(rivals.sands[0], "sand", NULL), ==, size.x);
        free_rivals(&rivals);
    }
}

/* Small disturbances in a world that is mostly asleep, many of them across chunks' borders. */
static void test_sleep_is_exact(void)
{
    const char *materials[] = {"sand", "water", "air", "oil", "wall", "fire", "water", "ash"};
    TpSandDesc desc = {{230, 150}, .seed = 3};
    g_autoptr(TpSand) sleeper = new_sand(desc);
    desc.never_sleep = true;
    g_autoptr(TpSand) watcher = new_sand(desc);
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    unsigned asleep = 0;
    for (unsigned round = 0; round < 120; round++) {
        TpSandStroke stroke = {.radius = g_rand_double_range(random, 0, 6)};
        stroke.from.x = 32 * g_rand_int_range(random, 0, 8) + g_rand_int_range(random, -12, 12);
        stroke.from.y = 32 * g_rand_int_range(random, 0, 4) + g_rand_int_range(random, -12, 12);
        stroke.to = (TpVec2){stroke.from.x + g_rand_int_range(random, -20, 20), stroke.from.y + 3};
        const char *material = materials[round % G_N_ELEMENTS(materials)];
        g_assert_true(tp_sand_paint(sleeper, material, &stroke, NULL, NULL));
        g_assert_true(tp_sand_paint(watcher, material, &stroke, NULL, NULL));
        step(sleeper, 25);
        step(watcher, 25);
        g_assert_cmphex(hash_of(sleeper), ==, hash_of(watcher));
        asleep += awake_chunks(watcher) - awake_chunks(sleeper);
    }
    g_assert_cmpuint(asleep, >, 120 * awake_chunks(watcher) / 2);
}

static void test_copy_and_seed(TpSandBackend backend)
{
    g_autoptr(TpSand) original = new_sand((TpSandDesc){{100, 70}, backend});
    make_busy(original);
    uint64_t before = hash_of(original);
    const uint64_t seeds[] = {5, 5, 6, 5 + ((uint64_t)1 << 32)};
    uint64_t after[G_N_ELEMENTS(seeds)];
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
        g_autoptr(TpSand) copy = tp_sand_copy(original, seeds[i], NULL);
        g_assert_cmphex(hash_of(copy), ==, before);
        step(copy, 5);
        after[i] = hash_of(copy);
    }
    g_assert_cmphex(after[0], ==, after[1]);
    g_assert_cmphex(after[0], !=, after[2]);
    g_assert_cmphex(after[0], !=, after[3]);
    g_assert_cmphex(hash_of(original), ==, before);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sand/busy-scene", test_busy_scene);
    g_test_add_func("/sand/awkward-sizes", test_awkward_sizes);
    g_test_add_func("/sand/sleep-is-exact", test_sleep_is_exact);
    add_for_each_backend("copy-and-seed", test_copy_and_seed);
    return run_tests();
}
