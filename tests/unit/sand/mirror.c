/* What gameplay reads: the mirror, its blasts and rays, and the cells of bodies. */
#include "fixture.h"
#include "sand/grid.h"

#define WIDTH 100
#define HEIGHT 70

static const char *seen_at(TpSand *sand, int x, int y)
{
    return tp_sand_material(sand, tp_sand_cell(sand, x, y).material).name;
}

static uint64_t seen(TpSand *sand, const char *material)
{
    return tp_sand_count_in(sand, NULL, (TpSandFilter){material});
}

static void test_delay(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{WIDTH, HEIGHT}, backend});
    make_busy(sand);
    const TpSandRect all = {0, 0, WIDTH, HEIGHT};
    int water[30] = {count(sand, "water", &all)};
    double heat[30] = {temperature_at(sand, 25, 20)};
    g_assert_cmpuint(seen(sand, "water"), ==, water[0]);
    for (int tick = 1; tick < 30; tick++) {
        step(sand, 1);
        water[tick] = count(sand, "water", &all);
        heat[tick] = temperature_at(sand, 25, 20);
        int shown = MAX(0, tick - TP_SAND_MIRROR_DELAY);
        g_assert_cmpuint(seen(sand, "water"), ==, water[shown]);
        g_assert_cmpfloat(tp_sand_temperature(sand, 25, 20), ==, heat[shown]);
        g_assert_cmpfloat(heat[tick], !=, heat[tick - 1]);
    }
}

static void test_flags_and_revisions(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{200, 40}, backend});
    fill(sand, "sand", 0, 0, 200, 5);
    fill(sand, "water", 0, 5, 200, 5);
    fill(sand, "rock", 0, 30, 200, 1);
    g_assert_cmpuint(tp_sand_cell(sand, 3, 3).flags, ==, TP_CELL_POWDER);
    step(sand, 100);
    const unsigned flags[][2] = {
        {-1, TP_CELL_SOLID | TP_CELL_SETTLED | TP_CELL_OUTSIDE},
        {3, TP_CELL_POWDER | TP_CELL_SETTLED},
        {7, TP_CELL_LIQUID},
        {20, TP_CELL_GAS},
        {30, TP_CELL_SOLID | TP_CELL_SETTLED},
    };
    TpSandCell column[42][3];
    tp_sand_read(sand, (TpSandRect){23, -1, 3, 42}, column[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        g_assert_cmpuint(column[flags[i][0] + 1][2].flags, ==, flags[i][1]);
    g_assert_cmpuint(tp_sand_count_in(sand, NULL, (TpSandFilter){0}), ==, 2200);
    g_assert_cmpuint(
        tp_sand_count_in(sand, &(TpSandRect){-5, 0, 15, 99},
                         (TpSandFilter){.with = TP_CELL_SETTLED, .without = TP_CELL_SOLID}),
        ==, 50);

    TpSandRect near = {0, 0, 10, 10};
    TpSandRect far = {150, 0, 10, 10};
    uint64_t near_before = tp_sand_mirror_revision(sand, &near);
    uint64_t far_before = tp_sand_mirror_revision(sand, &far);
    fill(sand, "glass", 2, 2, 1, 1);
    step(sand, TP_SAND_MIRROR_DELAY);
    g_assert_cmpuint(tp_sand_mirror_revision(sand, &near), ==, near_before);
    step(sand, 1);
    g_assert_cmpstr(seen_at(sand, 2, 2), ==, "glass");
    g_assert_cmpuint(tp_sand_mirror_revision(sand, &near), >, near_before);
    g_assert_cmpuint(tp_sand_mirror_revision(sand, &far), ==, far_before);

    /* Only the chunk of an edit is read back. */
    fill(sand, "wood", 2, 2, 1, 1);
    step(sand, 1);
    g_assert_cmpuint(*sand->methods->open(sand->ledger, LIST_CHANGED * 4 + 3, 1, NULL), ==, 1);
}

static void test_watching(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{200, 20}, backend});
    fill(sand, "rock", 0, 0, 200, 20);
    tp_sand_watch(sand, &(TpSandRect){0, 0, 10, 10});
    g_assert_cmpstr(seen_at(sand, 5, 5), ==, "rock");
    step(sand, 5);
    g_assert_true(tp_sand_cell(sand, 150, 5).flags & TP_CELL_OUTSIDE);

    for (int round = 0; round < 2; round++) {
        tp_sand_watch(sand, &(TpSandRect){0});
        tp_sand_watch(sand, &(TpSandRect){60, 0, 140, 10});
        step(sand, TP_SAND_MIRROR_DELAY);
        g_assert_true(tp_sand_cell(sand, 150, 5).flags & TP_CELL_OUTSIDE);
        step(sand, 1);
        g_assert_cmpstr(seen_at(sand, 150, 5), ==, "rock");
        g_assert_true(tp_sand_cell(sand, 5, 5).flags & TP_CELL_OUTSIDE);
    }
}

static void test_blasts(TpSandBackend backend)
{
    g_autoptr(TpMaterialTables) tables =
        tables_with("{'name': 'bomb', 'hardness': 100, 'rules': [{'destroy': 'self', "
                    "'explodeRadius': 3, 'explodeForce': 25}]}",
                    NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{WIDTH, HEIGHT}, backend, .tables = tables});
    size_t count;
    tp_sand_blasts(sand, &count);
    fill(sand, "bomb", 10, 50, 1, 1);
    fill(sand, "bomb", 90, 7, 1, 1);
    blast(sand, 40.25f, 30, 6, 9);
    step(sand, TP_SAND_MIRROR_DELAY);
    tp_sand_blasts(sand, &count);
    g_assert_cmpuint(count, ==, 0);
    step(sand, 1);
    const TpSandBlast expected[] = {
        {{40.25f, 30}, 6, 9}, {{90.5f, 7.5f}, 3, 25}, {{10.5f, 50.5f}, 3, 25}};
    const TpSandBlast *blasts = tp_sand_blasts(sand, &count);
    g_assert_cmpmem(blasts, count * sizeof *blasts, expected, sizeof expected);
    step(sand, 1);
    tp_sand_blasts(sand, &count);
    g_assert_cmpuint(count, ==, 0);
}

static size_t assert_same_mirror(TpSand *one, TpSand *other)
{
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH;
        int y = i / WIDTH;
        g_assert_cmpstr(seen_at(one, x, y), ==, seen_at(other, x, y));
        g_assert_cmpuint(tp_sand_cell(one, x, y).flags, ==, tp_sand_cell(other, x, y).flags);
        g_assert_cmpfloat(tp_sand_temperature(one, x, y), ==, tp_sand_temperature(other, x, y));
    }
    size_t count, other_count;
    const TpSandBlast *blasts = tp_sand_blasts(one, &count);
    const TpSandBlast *others = tp_sand_blasts(other, &other_count);
    g_assert_cmpmem(blasts, count * sizeof *blasts, others, other_count * sizeof *others);
    return count;
}

static void test_a_save_holds_the_mirror(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{WIDTH, HEIGHT}, backend});
    make_busy(sand);
    tp_sand_cell(sand, 0, 0);
    step(sand, 3);
    blast(sand, 10, 10, 8, 50);
    g_autoptr(GBytes) file = tp_sand_snapshot(sand, NULL, NULL);

    g_autoptr(TpMaterialTables) tables = tables_with("{'name': 'aaa'}", NULL);
    g_autoptr(TpSand) loaded =
        new_sand((TpSandDesc){{WIDTH, HEIGHT}, !backend, .tables = tables, .never_sleep = true});
    g_assert_true(tp_sand_restore(loaded, file, NULL));
    g_autoptr(GBytes) again = tp_sand_snapshot(loaded, NULL, NULL);
    g_assert_true(g_bytes_equal(file, again));
    g_autoptr(TpSand) reloaded = tp_sand_copy(sand, 0, NULL);
    g_assert_true(tp_sand_set_tables(reloaded, tables, NULL));
    size_t blasts = 0;
    for (int tick = 0; tick < 5; tick++) {
        blasts += assert_same_mirror(sand, loaded);
        assert_same_mirror(sand, reloaded);
        step(sand, 1);
        step(loaded, 1);
        step(reloaded, 1);
    }
    g_assert_cmpuint(blasts, >=, 2);
}

static void test_rays(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{40, 40}});
    for (int x = 0; x < 40; x++)
        fill(sand, "glass", x, 39 - x, 1, 1);
    fill(sand, "water", 0, 0, 5, 5);
    TpSandFilter solid = {.with = TP_CELL_SOLID};
    TpSandHit hit;
    g_assert_true(tp_sand_ray_cast(sand, (TpVec2){-10, 2.5f}, (TpVec2){1e9f, 2.5f}, solid, &hit));
    g_assert_cmpint(hit.place.x, ==, 37);
    g_assert_cmpfloat_with_epsilon(hit.distance, 47, 1e-3);
    g_assert_cmpfloat(hit.normal.x, ==, -1);
    g_assert_true(tp_sand_ray_cast(sand, (TpVec2){2, 2}, (TpVec2){30, 2}, (TpSandFilter){0}, &hit));
    g_assert_cmpfloat(hit.distance + fabsf(hit.normal.x), ==, 0);

    /* Exactly through the corners where the wall's cells meet. */
    for (int x = 0; x < 20; x++)
        g_assert_true(tp_sand_ray_cast(sand, (TpVec2){x, 0}, (TpVec2){x + 40, 40}, solid, &hit));
    g_assert_false(tp_sand_ray_cast(sand, (TpVec2){10, 10}, (TpVec2){18, 18}, solid, &hit));
    g_assert_false(tp_sand_ray_cast(sand, (TpVec2){-5, 50}, (TpVec2){50, 50}, solid, &hit));
    g_assert_false(tp_sand_ray_cast(sand, (TpVec2){NAN, 0}, (TpVec2){INFINITY, 9}, solid, &hit));
}

static void make_body(void *unused, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++)
        matter[x] = (matter[x] & (CELL_MATERIAL | CELL_SHADE)) | CELL_BODY;
}

static uint64_t body_cells(TpSand *sand)
{
    step(sand, TP_SAND_MIRROR_DELAY + 1);
    return tp_sand_count_in(sand, NULL, (TpSandFilter){.with = TP_CELL_BODY});
}

static void test_body_cells(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{20, 30}, backend});
    TpSandRect body = {0, 10, 20, 2};
    fill(sand, "snow", 0, 10, 10, 2);
    fill(sand, "wood", 10, 10, 10, 2);
    g_assert_true(tp_sand_edit_rows(sand, tp_sand_clip(sand, &body), make_body, NULL, NULL));
    fill(sand, "sand", 0, 10, 20, 6);
    step(sand, 20);
    g_assert_cmpint(count(sand, "sand", &(TpSandRect){0, 12, 20, 4}), ==, 80);
    g_assert_cmpuint(body_cells(sand), ==, 40);

    /* Snow melts out of the body, and wood burns within it. */
    g_assert_true(tp_sand_heat(sand, &(TpSandStroke){{0, 10}, {19, 10}, 1}, 60, NULL));
    g_assert_cmpuint(body_cells(sand), ==, 20);
    g_assert_true(tp_sand_heat(sand, &(TpSandStroke){{12, 10}, {19, 10}, 1}, 600, NULL));
    step(sand, 10);
    g_assert_cmpuint(body_cells(sand), >=, 12);
    g_assert_cmpuint(tp_sand_count_in(sand, NULL, (TpSandFilter){"ember", TP_CELL_BODY}), >, 2);

    g_autoptr(GBytes) file = tp_sand_snapshot(sand, NULL, NULL);
    g_assert_true(tp_sand_restore(sand, file, NULL));
    g_assert_cmpuint(body_cells(sand), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_backend("delay", test_delay);
    add_for_each_backend("flags-and-revisions", test_flags_and_revisions);
    add_for_each_backend("watching", test_watching);
    add_for_each_backend("blasts", test_blasts);
    add_for_each_backend("a-save-holds-the-mirror", test_a_save_holds_the_mirror);
    add_for_each_backend("body-cells", test_body_cells);
    g_test_add_func("/sand/rays", test_rays);
    return run_tests();
}
