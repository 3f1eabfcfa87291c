/* Writing to the sand, snapshots of it, changes of its tables, emitters and pictures. */
#include "fixture.h"
#include "sand/draw.h"
#include "sand/emitter.h"

#include <gio/gio.h>
#include <tephra/transform.h>

#define MUD "{\"name\": \"aaa mud\", \"category\": \"powder\", \"heatCapacity\": 3}"

static void assert_refused(bool done, GError **error, TpErrorCode code, const char *words)
{
    g_assert_false(done);
    g_assert_error(*error, TP_ERROR, (int)code);
    if (!strstr((*error)->message, words))
        g_error("'%s' is not in: %s", words, (*error)->message);
    g_clear_error(error);
}

static void test_fill(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{40, 30}, backend});
    fill(sand, "rock", -5, -5, 10, 10);
    fill(sand, "wood", 35, 28, G_MAXINT32, G_MAXINT32);
    fill(sand, "glass", G_MININT32, 0, G_MAXINT32, 5);
    fill_at(sand, "ice", (TpSandRect){10, 10, 1, 1}, -273);
    g_autoptr(GArray) counts = tp_sand_count(sand, NULL, NULL);
    g_assert_cmpuint(counts->len, ==, 4);
    g_assert_cmpint(count(sand, "rock", NULL), ==, 25);
    g_assert_cmpint(count(sand, "wood", NULL), ==, 10);
    g_assert_cmpint(count(sand, "air", NULL), ==, 1200 - 36);
    g_assert_cmpfloat(temperature_at(sand, 10, 10), ==, -273);

    uint64_t before = hash_of(sand);
    GError *error = NULL;
    assert_refused(tp_sand_fill(sand, "watr", NULL, NULL, &error), &error, TP_ERROR_NOT_FOUND,
                   "did you mean 'water'");
    assert_refused(tp_sand_fill(sand, "rock", NULL, &(double){NAN}, &error), &error,
                   TP_ERROR_INVALID, "-273 to 4000");
    assert_refused(tp_sand_fill(sand, "rock", &(TpSandRect){5, 5, -1, 1}, NULL, &error), &error,
                   TP_ERROR_INVALID, "negative");
    assert_refused(tp_sand_paint(sand, "rock", &(TpSandStroke){.to = {INFINITY}}, NULL, &error),
                   &error, TP_ERROR_INVALID, "within");
    assert_refused(tp_sand_paint(sand, "rock", &(TpSandStroke){.radius = 2000}, NULL, &error),
                   &error, TP_ERROR_INVALID, "radius");
    TpSandStroke stroke = {{3, 3}, {3, 3}, 2};
    assert_refused(tp_sand_dig(sand, &stroke, NAN, &error), &error, TP_ERROR_INVALID, "strength");
    assert_refused(tp_sand_heat(sand, &stroke, 1e9f, &error), &error, TP_ERROR_INVALID, "4000");
    assert_refused(tp_sand_throw(sand, &stroke, (TpVec2){NAN}, &error), &error, TP_ERROR_INVALID,
                   "velocity");
    assert_refused(tp_sand_explode(sand, (TpSandBlast){{3, 3}, 256, 5}, &error), &error,
                   TP_ERROR_INVALID, "255");
    assert_refused(tp_sand_explode(sand, (TpSandBlast){{NAN}, 5, 5}, &error), &error,
                   TP_ERROR_INVALID, "centre");
    const TpSandParticle two[] = {{1, NAN, {20, 20}}, {.material = 4000}};
    assert_refused(tp_sand_spawn(sand, two, 2, &error), &error, TP_ERROR_NOT_FOUND, "4000");
    g_assert_cmphex(hash_of(sand), ==, before);

    /* Digging spares what is harder, and heat stops at the end of the scale. */
    fill(sand, "wood", 2, 0, 3, 5);
    stroke.radius = 8;
    g_assert_true(tp_sand_dig(sand, &stroke, 20, NULL));
    g_assert_cmpint(count(sand, "rock", NULL), ==, 10);
    g_assert_cmpint(count(sand, "wood", NULL), ==, 10);
    g_assert_true(tp_sand_heat(sand, &stroke, 480, NULL));
    g_assert_cmpfloat_with_epsilon(temperature_at(sand, 0, 0), 500, 0.1);
    g_assert_cmpfloat(temperature_at(sand, 5, 5), ==, 20);
    g_assert_true(tp_sand_heat(sand, &stroke, -4000, NULL));
    g_assert_cmpfloat(temperature_at(sand, 0, 0), ==, -273);
}

static void test_too_large(void)
{
    g_autoptr(TpMaterialTables) tables = tables_with(NULL);
    GError *error = NULL;
    TpSandDesc desc = {{TP_SAND_MAX_SIDE + 1, 8}, .tables = tables};
    assert_refused(tp_sand_new(&desc, &error), &error, TP_ERROR_LIMIT, "16384");
    desc.size = (TpIVec2){9, 8};
    desc.edges = TP_SCENE_EDGES_WRAP;
    assert_refused(tp_sand_new(&desc, &error), &error, TP_ERROR_LIMIT, "even");
    desc.size = (TpIVec2){8, 0};
    assert_refused(tp_sand_new(&desc, &error), &error, TP_ERROR_LIMIT, "from 1");

    desc = (TpSandDesc){{TP_SAND_MAX_SIDE, TP_SAND_MAX_SIDE}, TP_SAND_GPU, test_device(), tables};
    const TpDeviceInfo *info = tp_device_info(desc.device);
    if (info->max_storage_size <= (uint64_t)TP_SAND_MAX_SIDE * TP_SAND_MAX_SIDE * 4)
        assert_refused(tp_sand_new(&desc, &error), &error, TP_ERROR_LIMIT, info->name);
}

static double distance_to_stroke(const TpSandStroke *stroke, int x, int y)
{
    double from_x = x - floorf(stroke->from.x);
    double from_y = y - floorf(stroke->from.y);
    double along_x = floorf(stroke->to.x) - floorf(stroke->from.x);
    double along_y = floorf(stroke->to.y) - floorf(stroke->from.y);
    double part =
        (from_x * along_x + from_y * along_y) / fmax(along_x * along_x + along_y * along_y, 1);
    part = CLAMP(part, 0, 1);
    return hypot(from_x - part * along_x, from_y - part * along_y);
}

static void test_strokes(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{24, 24}, backend});
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned round = 0; round < (backend == TP_SAND_CPU ? 200 : 4); round++) {
        TpSandStroke stroke = {
            {g_rand_double_range(random, -6, 30), g_rand_double_range(random, -6, 30)},
            {g_rand_double_range(random, -6, 30), g_rand_double_range(random, -6, 30)},
            g_rand_double_range(random, 0.8, 7),
        };
        stroke.to.y = round % 5 == 1 ? stroke.from.y : stroke.to.y;
        stroke.to.x = round % 3 == 1 ? stroke.from.x : stroke.to.x;
        fill(sand, "air", 0, 0, 24, 24);
        g_assert_true(tp_sand_paint(sand, "wall", &stroke, NULL, NULL));
        for (int i = 0; i < 24 * 24; i++) {
            TpSandSample sample;
            g_assert_true(tp_sand_sample(sand, (TpIVec2){i % 24, i / 24}, &sample, NULL));
            g_assert_cmpstr(sample.material, ==,
                            distance_to_stroke(&stroke, i % 24, i / 24) <= stroke.radius ? "wall"
                                                                                         : "air");
        }
        TpSandRect bounds = tp_sand_stroke_bounds(&stroke);
        g_assert_cmpint(count(sand, "wall", &bounds), ==, count(sand, "wall", NULL));
    }
    g_assert_true(
        tp_sand_paint(sand, "rock", &(TpSandStroke){{3.9f, 4}, {3.9f, 4}, 0}, NULL, NULL));
    g_assert_cmpint(count(sand, "rock", NULL), ==, 1);
    g_assert_cmpint(count(sand, "rock", &(TpSandRect){3, 4, 1, 1}), ==, 1);
}

static void test_snapshots(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{100, 70}, backend});
    make_busy(sand);
    step(sand, 10);
    uint64_t before = hash_of(sand);
    TpSandRect part = {-10, 5, 60, 200};
    g_autoptr(GBytes) undo = tp_sand_snapshot(sand, &part, NULL);
    g_autoptr(GBytes) nothing = tp_sand_snapshot(sand, &(TpSandRect){500, 0, 5, 5}, NULL);
    g_assert_true(tp_sand_fill(sand, "glass", &part, NULL, NULL));
    g_assert_cmphex(hash_of(sand), !=, before);
    g_assert_true(tp_sand_restore(sand, undo, NULL));
    g_assert_true(tp_sand_restore(sand, nothing, NULL));
    g_assert_cmphex(hash_of(sand), ==, before);

    /* In mid-splash, into a grid whose materials have other ids. */
    g_autoptr(GBytes) file = tp_sand_snapshot(sand, NULL, NULL);
    g_autoptr(TpMaterialTables) tables = tables_with(MUD, NULL);
    g_autoptr(TpSand) loaded = new_sand((TpSandDesc){{100, 70}, .tables = tables});
    g_assert_true(tp_sand_restore(loaded, file, NULL));
    g_autoptr(GBytes) again = tp_sand_snapshot(loaded, NULL, NULL);
    g_assert_true(g_bytes_equal(file, again));
    g_autoptr(TpSand) carried_on = tp_sand_copy(sand, 0, NULL);
    step(carried_on, 10);
    step(loaded, 10);
    g_assert_cmphex(hash_of(loaded), ==, hash_of(carried_on));

    g_autoptr(TpSand) smaller = new_sand((TpSandDesc){{33, 20}, backend});
    g_assert_true(tp_sand_restore(smaller, file, NULL));
    g_assert_cmpint(count(smaller, "water", &(TpSandRect){0, 0, 99, 99}), ==,
                    count(sand, "water", &(TpSandRect){0, 0, 33, 20}));
}

static void test_painted_cells_compress(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{512, 256}});
    fill(sand, "sand", 0, 0, 512, 100);
    fill(sand, "rock", 0, 100, 512, 100);
    g_autoptr(GBytes) file = tp_sand_snapshot(sand, NULL, NULL);
    g_assert_cmpuint(g_bytes_get_size(file), <, 10000);
}

/* A well-formed stream with this header, one material called "wall", and one cell. */
static GBytes *forged(const uint32_t header[5], uint32_t response, const uint8_t cell[8])
{
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_output_stream_write(memory, "TEPHSAND\1\0\0\0", 12, NULL, NULL);
    g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 1);
    g_autoptr(GOutputStream) stream =
        g_converter_output_stream_new(memory, G_CONVERTER(compressor));
    const char name[TP_MAX_MATERIAL_NAME] = "wall";
    g_output_stream_write_all(stream, header, 20, NULL, NULL, NULL);
    g_output_stream_write_all(stream, name, sizeof name, NULL, NULL, NULL);
    g_output_stream_write_all(stream, &response, 4, NULL, NULL, NULL);
    g_output_stream_write_all(stream, cell, 8, NULL, NULL, NULL);
    g_output_stream_close(stream, NULL, NULL);
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

static void test_bad_snapshots(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{100, 70}});
    make_busy(sand);
    g_autoptr(GBytes) good = tp_sand_snapshot(sand, &(TpSandRect){25, 15, 20, 10}, NULL);
    fill(sand, "glass", 0, 0, 50, 50);
    uint64_t before = hash_of(sand);

    size_t size = g_bytes_get_size(good);
    for (size_t i = 0; i < size; i++) {
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(good, 0, i);
        g_assert_false(tp_sand_restore(sand, cut, NULL));
    }
    GError *error = NULL;
    const struct {
        size_t place;
        TpErrorCode code;
        const char *words;
    } flips[] = {
        {0, TP_ERROR_INVALID, "not a file of sand"},
        {9, TP_ERROR_VERSION, "version 514"},
        {size - 20, TP_ERROR_INVALID, "damaged"},
        {size - 1, TP_ERROR_INVALID, "damaged"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(flips); i++) {
        uint8_t *bytes = g_memdup2(g_bytes_get_data(good, NULL), size);
        bytes[flips[i].place] ^= 2;
        g_autoptr(GBytes) flipped = g_bytes_new_take(bytes, size);
        assert_refused(tp_sand_restore(sand, flipped, &error), &error, flips[i].code,
                       flips[i].words);
    }

    const uint32_t one_cell[] = {0, 0, 1, 1, 1};
    g_autoptr(GBytes) huge = forged((uint32_t[]){1, 0, G_MAXUINT32, 1, 1}, 4096, (uint8_t[8]){0});
    assert_refused(tp_sand_restore(sand, huge, &error), &error, TP_ERROR_LIMIT, "16384");
    g_autoptr(GBytes) unlisted = forged(one_cell, 4096, (uint8_t[8]){1});
    assert_refused(tp_sand_restore(sand, unlisted, &error), &error, TP_ERROR_INVALID,
                   "no material");
    g_autoptr(GBytes) no_capacity = forged(one_cell, 0, (uint8_t[8]){0});
    assert_refused(tp_sand_restore(sand, no_capacity, &error), &error, TP_ERROR_INVALID,
                   "capacity");
    g_assert_cmphex(hash_of(sand), ==, before);

    g_autoptr(GBytes) too_hot = forged(one_cell, 4096, (uint8_t[8]){[7] = 0x7f});
    g_assert_true(tp_sand_restore(sand, too_hot, NULL));
    g_assert_cmpfloat(temperature_at(sand, 0, 0), ==, TP_MAX_TEMPERATURE);
}

static void test_missing_material(TpSandBackend backend)
{
    g_autoptr(TpMaterialTables) with = tables_with(MUD, NULL);
    g_autoptr(TpMaterialTables) without =
        tables_with("{\"name\": \"wall\", \"heatCapacity\": 0.3}", NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{20, 20}, backend, .tables = with});
    TpSandRect lump = {5, 10, 4, 4};
    fill_at(sand, "aaa mud", lump, 300);
    fill_at(sand, "wall", (TpSandRect){19, 19, 1, 1}, 3999);

    g_assert_true(tp_sand_set_tables(sand, without, NULL));
    step(sand, 10);
    g_assert_cmpint(count(sand, "aaa mud", &lump), ==, 16);
    g_assert_cmpfloat(temperature_at(sand, 19, 19), ==, 3999);

    g_autoptr(GBytes) file = tp_sand_snapshot(sand, NULL, NULL);
    g_autoptr(TpSand) loaded = new_sand((TpSandDesc){{20, 20}, backend, .tables = without});
    g_assert_true(tp_sand_restore(loaded, file, NULL));
    g_assert_cmphex(hash_of(loaded), ==, hash_of(sand));
    g_assert_true(tp_sand_set_tables(loaded, with, NULL));
    g_assert_cmpfloat(temperature_at(loaded, 5, 10), ==, 300);
    g_assert_cmpfloat(temperature_at(loaded, 19, 19), ==, 3999);
    step(loaded, 20);
    g_assert_cmpint(count(loaded, "aaa mud", &(TpSandRect){0, 0, 20, 5}), ==, 16);
}

static TpEntity add_emitter(TpWorld *world, const char *material, TpVec2 position, Emitter emitter)
{
    TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Transform)));
    tp_get(world, entity, Transform)->position = position;
    emitter.material = tp_text(tp_world_store(world), material);
    tp_set_id(world, entity, TP_ID(Emitter), &emitter);
    return entity;
}

static void run_emitters(TpWorld *world, TpSand *sand, unsigned ticks)
{
    for (unsigned tick = 0; tick < ticks; tick++) {
        g_assert_true(tp_sand_run_emitters(world, sand, NULL));
        step(sand, 1);
    }
}

static void test_emitters(TpSandBackend backend)
{
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    g_autoptr(TpWorld) world = tp_world_new(store, NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{60, 60}, backend});
    fill(sand, "wall", 30, 50, 1, 1);
    TpEntity tap =
        add_emitter(world, "water", (TpVec2){30, 50}, (Emitter){.rate = 400, .size = {40, 4}});
    add_emitter(world, "sand", (TpVec2){NAN, 1e30f}, (Emitter){.rate = 400, .size = {4, 4}});
    add_emitter(world, "glass", (TpVec2){3, 57}, (Emitter){.rate = 1e9f, .size = {2, 3}});
    run_emitters(world, sand, 60);
    g_assert_cmpfloat_with_epsilon(count(sand, "water", NULL), 400, 60);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 0);
    g_assert_cmpint(count(sand, "glass", NULL), ==, 6);
    g_assert_cmpint(count(sand, "glass", &(TpSandRect){2, 56, 2, 3}), ==, 6);

    tp_destroy(world, tap);
    fill(sand, "sand", 0, 30, 5, 1);
    Emitter drain = {.mode = TP_EMITTER_DRAIN, .rate = 1e9f, .size = {200, 200}};
    add_emitter(world, "water", (TpVec2){30, 30}, drain);
    run_emitters(world, sand, 1);
    g_assert_cmpint(count(sand, "water", NULL), ==, 0);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 5);
    add_emitter(world, "", (TpVec2){30, 30}, drain);
    run_emitters(world, sand, 1);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 0);
    g_assert_cmpint(count(sand, "wall", NULL), ==, 1);
}

static void test_emitter_warns_once(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr("*unknown material 'lawa'; did you mean 'lava'*");
        g_test_trap_assert_stderr_unmatched("*lawa*lawa*");
        return;
    }
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    g_autoptr(TpWorld) world = tp_world_new(store, NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{8, 8}});
    add_emitter(world, "lawa", (TpVec2){4, 4}, (Emitter){.rate = 400, .size = {4, 4}});
    run_emitters(world, sand, 3);
    g_assert_cmpint(count(sand, "air", NULL), ==, 64);
}

/* Pictures of 80 x 40 cells, at a pixel each. */
typedef struct {
    struct {
        uint8_t b, g, r, a;
    } rows[40][80];
} Picture;

static Picture take_picture(TpSand *sand)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    g_autoptr(TpWorld) world = tp_world_new(store, NULL);
    g_autoptr(TpRenderer) renderer = tp_renderer_new(test_device(), NULL, NULL);
    g_autoptr(TpCanvas) canvas = tp_canvas_new(test_device());
    g_autoptr(TpSandDrawer) drawer = tp_sand_drawer_new(test_device(), NULL);
    TpDrawHook hook = tp_sand_drawer_hook(drawer, sand);
    TpCamera camera = tp_camera_framing((TpRect){0, 0, 80, 40}, (TpIVec2){80, 40});
    Picture picture = {0};
    if (tp_renderer_draw(renderer, canvas, &(TpPicture){world, &camera, &hook}, &error))
        tp_canvas_read(canvas, (uint8_t *)&picture, &error);
    g_assert_no_error(error);
    return picture;
}

static void test_pictures(void)
{
    g_autoptr(TpMaterialTables) tables =
        tables_with("{\"name\": \"paint\", \"color\": [10, 200, 30], \"colorVariation\": 0}", NULL);
    Picture last[2];
    for (TpSandBackend backend = TP_SAND_CPU; backend <= TP_SAND_GPU; backend++) {
        g_autoptr(TpSand) sand = new_sand((TpSandDesc){{80, 40}, backend, .tables = tables});
        fill(sand, "paint", 0, 0, 1, 1);
        fill(sand, "paint", 79, 39, 1, 1);
        fill(sand, "metal", 10, 39, 1, 1);
        fill_at(sand, "metal", (TpSandRect){12, 39, 1, 1}, 900);
        fill(sand, "sand", 60, 39, 1, 1);
        Picture first = take_picture(sand);
        const uint8_t green[] = {30, 200, 10, 255};
        g_assert_cmpmem(&first.rows[39][0], 4, green, 4);
        g_assert_cmpmem(&first.rows[0][79], 4, green, 4);
        g_assert_cmpmem(&first.rows[39][1], 4, &first.rows[20][40], 4);
        g_assert_cmpint(first.rows[0][12].r, >, first.rows[0][10].r + 60);
        g_assert_cmpint(first.rows[0][60].r, >, 180);

        fill(sand, "water", 20, 0, 20, 20);
        fill(sand, "fire", 45, 5, 10, 10);
        step(sand, 20);
        last[backend] = take_picture(sand);
        g_assert_cmpint(last[backend].rows[0][60].r, <, 100);
        g_assert_cmpint(last[backend].rows[38][30].b, >, 150);
    }
    g_assert_cmpmem(&last[0], sizeof last[0], &last[1], sizeof last[1]);
}

static void test_revision_rests(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{20, 20}});
    uint64_t empty = tp_sand_revision(sand);
    fill(sand, "sand", 5, 15, 1, 1);
    uint64_t filled = tp_sand_revision(sand);
    step(sand, 100);
    uint64_t landed = tp_sand_revision(sand);
    step(sand, 100);
    g_assert_cmpuint(empty, !=, filled);
    g_assert_cmpuint(filled, !=, landed);
    g_assert_cmpuint(tp_sand_revision(sand), ==, landed);
}

static void test_digging_can_spare_liquids(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{32, 32}, backend});
    fill(sand, "sand", 0, 0, 32, 10);
    fill(sand, "water", 0, 10, 32, 10);
    fill(sand, "rock", 0, 20, 32, 10);
    TpSandStroke all = {{16, 16}, {16, 16}, 32};
    g_assert_true(tp_sand_dig_sparing(sand, &all, 10, TP_CELL_LIQUID, NULL));
    g_assert_cmpint(count(sand, "sand", NULL), ==, 0);
    g_assert_cmpint(count(sand, "water", NULL), ==, 320);
    g_assert_cmpint(count(sand, "rock", NULL), ==, 320);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_backend("fill", test_fill);
    add_for_each_backend("strokes", test_strokes);
    add_for_each_backend("snapshots", test_snapshots);
    add_for_each_backend("missing-material", test_missing_material);
    add_for_each_backend("emitters", test_emitters);
    g_test_add_func("/sand/too-large", test_too_large);
    g_test_add_func("/sand/painted-cells-compress", test_painted_cells_compress);
    g_test_add_func("/sand/bad-snapshots", test_bad_snapshots);
    g_test_add_func("/sand/emitter-warns-once", test_emitter_warns_once);
    g_test_add_func("/sand/pictures", test_pictures);
    g_test_add_func("/sand/revision-rests", test_revision_rests);
    add_for_each_backend("digging-can-spare-liquids", test_digging_can_spare_liquids);
    return run_tests();
}
