/* The same calls give the same cells: on the CPU, OpenGL or Vulkan, at any vector width, with any
 * number of threads, asleep or awake, and across a save. */
#include "fixture.h"

#define WAYS 7

typedef struct {
    TpSand *sands[WAYS];
} Rivals;

/* The first runs everything in the plainest way, and is what the others are held to. */
static Rivals new_rivals(TpSandDesc desc)
{
    const TpSandDesc ways[WAYS] = {
        {.backend = TP_SAND_CPU, .never_sleep = true, .portable = true, .threads = 1},
        {.backend = TP_SAND_CPU, .portable = true, .threads = 2},
        {.backend = TP_SAND_CPU, .threads = 1},
        {.backend = TP_SAND_GPU},
        {.backend = TP_SAND_GPU, .never_sleep = true},
        {.backend = TP_SAND_CPU, .never_sleep = true, .threads = 5},
        {.backend = TP_SAND_GPU, .device = device_of(TP_BACKEND_VULKAN)},
    };
    Rivals rivals;
    for (unsigned way = 0; way < WAYS; way++) {
        TpSandDesc own = ways[way];
        own.size = desc.size;
        own.edges = desc.edges;
        own.particles = desc.particles;
        own.seed = 7;
        rivals.sands[way] = new_sand(own);
    }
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
    Rivals rivals = new_rivals((TpSandDesc){{121, 91}});
    for (unsigned way = 0; way < WAYS; way++)
        make_busy(rivals.sands[way]);
    uint32_t most_particles = 0;
    for (unsigned round = 0; round < 12; round++) {
        step_and_compare(&rivals, round * 2);
        for (unsigned way = 0; way < WAYS && round == 6; way++)
            blast(rivals.sands[way], 20, 15, 18, 60);
        most_particles = MAX(most_particles, particles(rivals.sands[0]));
    }
    g_assert_cmpuint(most_particles, >, 500);
    g_assert_cmpint(count(rivals.sands[0], "rock", NULL), >, 0);
    g_assert_cmpint(count(rivals.sands[0], "brine", NULL), >, 0);
    free_rivals(&rivals);
}

/* The pool is always full, so which events are admitted shows. */
static void test_edges_and_full_pool(void)
{
    for (TpSceneEdges edges = TP_SCENE_EDGES_WALL; edges <= TP_SCENE_EDGES_WRAP; edges++) {
        Rivals rivals = new_rivals((TpSandDesc){{100, 70}, .edges = edges, .particles = 96});
        for (unsigned way = 0; way < WAYS; way++) {
            make_busy(rivals.sands[way]);
            blast(rivals.sands[way], 2, 3, 14, 60);
        }
        g_assert_cmpuint(particles(rivals.sands[0]), ==, 96);
        for (unsigned round = 0; round < 4; round++)
            step_and_compare(&rivals, 10);
        free_rivals(&rivals);
    }
}

/* Enough chunks, columns and particles for every kind of work to be shared out, in several slabs.
 */
static void test_threads(void)
{
    uint64_t hashes[3];
    const unsigned threads[] = {1, 2, 7};
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        g_autoptr(TpSand) sand =
            new_sand((TpSandDesc){{600, 1000}, .never_sleep = true, .threads = threads[i]});
        const char *const materials[] = {"water", "sand", "lava", "gunpowder", "air"};
        for (int y = 0; y < 1000; y += 20)
            fill(sand, materials[y / 20 % 5], y % 70, y, 500, 20);
        step(sand, 8);
        g_assert_cmpuint(particles(sand), >, 2000);
        hashes[i] = hash_of(sand);
        g_assert_cmphex(hashes[i], ==, hashes[0]);
    }
}

/* Into the other back end, and into materials with other ids. */
static void test_save_in_mid_splash(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{100, 70}, backend, .seed = 4});
    make_busy(sand);
    step(sand, 12);
    g_assert_cmpuint(particles(sand), >, 100);
    g_autoptr(GBytes) file = tp_sand_snapshot(sand, NULL, NULL);
    g_autoptr(TpMaterialTables) tables = tables_with("{'name': 'aaa'}", NULL);
    g_autoptr(TpSand) loaded =
        new_sand((TpSandDesc){{100, 70}, !backend, .tables = tables, .seed = 4});
    fill(loaded, "sand", 0, 0, 50, 50);
    blast(loaded, 25, 25, 30, 50);
    g_assert_true(tp_sand_restore(loaded, file, NULL));
    g_autoptr(TpSand) copy = tp_sand_copy_to(sand, !backend, test_device(), 4, NULL);
    g_assert_true(tp_sand_set_tables(copy, tables, NULL));
    for (unsigned round = 0; round < 3; round++) {
        g_assert_cmphex(hash_of(loaded), ==, hash_of(sand));
        g_assert_cmphex(hash_of(copy), ==, hash_of(sand));
        step(sand, 15);
        step(loaded, 15);
        step(copy, 15);
    }
}

/* Sides that end on, just before and just after a chunk's. */
static void test_awkward_sizes(void)
{
    const TpIVec2 sizes[] = {{1, 1}, {1, 33}, {15, 16}, {16, 17}, {24, 25}, {63, 48}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        TpIVec2 size = sizes[i];
        Rivals rivals = new_rivals((TpSandDesc){size, .particles = 32});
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
static void test_sleep_is_exact(const void *edges)
{
    const char *materials[] = {"sand", "water", "air", "oil", "wall", "fire", "water", "ash"};
    TpSandDesc desc = {{230, 150}, .seed = 3, .edges = GPOINTER_TO_UINT(edges)};
    g_autoptr(TpSand) sleeper = new_sand(desc);
    desc.never_sleep = true;
    g_autoptr(TpSand) watcher = new_sand(desc);
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    unsigned asleep = 0;
    unsigned rounds = g_test_slow() || desc.edges == TP_SCENE_EDGES_WALL ? 120 : 40;
    for (unsigned round = 0; round < rounds; round++) {
        TpSandStroke stroke = {.radius = g_rand_double_range(random, 0, 6)};
        stroke.from.x = 32 * g_rand_int_range(random, 0, 8) + g_rand_int_range(random, -12, 12);
        stroke.from.y = 32 * g_rand_int_range(random, 0, 4) + g_rand_int_range(random, -12, 12);
        stroke.to = (TpVec2){stroke.from.x + g_rand_int_range(random, -20, 20), stroke.from.y + 3};
        const char *material = materials[round % G_N_ELEMENTS(materials)];
        g_assert_true(tp_sand_paint(sleeper, material, &stroke, NULL, NULL));
        g_assert_true(tp_sand_paint(watcher, material, &stroke, NULL, NULL));
        fill(sleeper, "wall", 0, 2, 230, 2); /* a floor, whatever the edges */
        fill(watcher, "wall", 0, 2, 230, 2);
        if (round % 10 == 9) {
            blast(sleeper, stroke.from.x, 8, 12, 40);
            blast(watcher, stroke.from.x, 8, 12, 40);
        }
        step(sleeper, 25);
        step(watcher, 25);
        g_assert_cmphex(hash_of(sleeper), ==, hash_of(watcher));
        asleep += awake_chunks(watcher) - awake_chunks(sleeper);
    }
    g_test_message("%u%% of the chunks slept", asleep * 100 / rounds / awake_chunks(watcher));
    g_assert_cmpuint(asleep, >,
                     rounds * awake_chunks(watcher) / (desc.edges == TP_SCENE_EDGES_WRAP ? 4 : 2));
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
    g_test_add_func("/sand/edges-and-full-pool", test_edges_and_full_pool);
    g_test_add_func("/sand/threads", test_threads);
    g_test_add_data_func("/sand/sleep-is-exact/wall", GUINT_TO_POINTER(TP_SCENE_EDGES_WALL),
                         test_sleep_is_exact);
    g_test_add_data_func("/sand/sleep-is-exact/void", GUINT_TO_POINTER(TP_SCENE_EDGES_VOID),
                         test_sleep_is_exact);
    g_test_add_data_func("/sand/sleep-is-exact/wrap", GUINT_TO_POINTER(TP_SCENE_EDGES_WRAP),
                         test_sleep_is_exact);
    add_for_each_backend("save-in-mid-splash", test_save_in_mid_splash);
    add_for_each_backend("copy-and-seed", test_copy_and_seed);
    return run_tests();
}
