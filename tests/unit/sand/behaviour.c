/* How the sand behaves. What takes many cells or ticks runs on the CPU alone: sameness.c shows that
 * the GPU gives the same bits. */
#include "fixture.h"
#include "sand/grid.h"

static void test_mass_is_kept(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{60, 50}, backend});
    fill(sand, "sand", 0, 30, 25, 20);
    fill(sand, "water", 20, 5, 40, 20);
    fill(sand, "oil", 0, 0, 15, 15);
    step(sand, 2000);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 500);
    g_assert_cmpint(count(sand, "water", NULL), ==, 800);
    g_assert_cmpint(count(sand, "oil", NULL), ==, 225);
    g_assert_cmpint(count(sand, "air", &(TpSandRect){0, 0, 60, 24}), ==, 0);
}

static void test_lava_and_water(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{40, 60}, backend});
    fill(sand, "lava", 0, 0, 40, 10);
    fill(sand, "water", 0, 12, 40, 10);
    step(sand, 60);
    g_assert_cmpint(count(sand, "rock", NULL), >=, 40);
    g_assert_cmpint(count(sand, "steam", NULL), >=, 30);
    g_assert_cmpint(count(sand, "rock", NULL) + count(sand, "lava", NULL), ==, 400);
    g_assert_cmpint(count(sand, "steam", NULL) + count(sand, "water", NULL), ==, 400);
}

static void test_settled_sand_floats_up(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{24, 40}, backend});
    fill(sand, "sand", 0, 0, 24, 8);
    fill(sand, "water", 0, 8, 24, 16);
    step(sand, 80);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);

    g_autoptr(TpMaterialTables) heavy =
        tables_with("{\"name\": \"water\", \"density\": 3000}", NULL);
    g_assert_true(tp_sand_set_tables(sand, heavy, NULL));
    step(sand, 200);
    g_assert_cmpint(count(sand, "water", &(TpSandRect){0, 0, 24, 12}), ==, 24 * 12);
    g_assert_cmpint(count(sand, "sand", &(TpSandRect){0, 12, 24, 28}), ==, 24 * 8);
}

static void test_diagonal_wall(TpSandBackend backend)
{
    const char *materials[] = {"sand", "water", "steam"};
    for (size_t i = 0; i < G_N_ELEMENTS(materials); i++) {
        bool rises = i == 2;
        g_autoptr(TpSand) sand = new_sand((TpSandDesc){{29, 29}, backend});
        fill(sand, materials[i], 10, rises ? 0 : 21, 9, 8);
        /* A V, or a roof, across the whole grid. */
        for (int x = 0; x < 29; x++)
            fill(sand, "wall", x, rises ? 22 - ABS(x - 14) : 6 + ABS(x - 14), 1, 1);
        step(sand, 150);
        for (int x = 0; x < 29; x++) {
            TpSandRect beyond = {x, rises ? 23 - ABS(x - 14) : 0, 1, 6 + ABS(x - 14)};
            g_assert_cmpint(count(sand, "air", &beyond), ==, beyond.height);
        }
    }
}

/* The difference between the most and the least water in the columns of `rect`. */
static int unevenness(TpSand *sand, TpSandRect rect)
{
    int least = G_MAXINT;
    int most = 0;
    for (int x = rect.x; x < rect.x + rect.width; x++) {
        int depth = count(sand, "water", &(TpSandRect){x, rect.y, 1, rect.height});
        least = MIN(least, depth);
        most = MAX(most, depth);
    }
    return most - least;
}

static void test_dam_break(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{256, 140}});
    fill(sand, "water", 0, 0, 64, 128);
    unsigned ticks = 0;
    for (; ticks < 600 && unevenness(sand, (TpSandRect){0, 0, 256, 140}) > 2; ticks += 20)
        step(sand, 20);
    g_test_message("level after %u ticks", ticks);
    step(sand, 600 - ticks);
    g_assert_cmpint(unevenness(sand, (TpSandRect){0, 0, 256, 140}), <=, 2);
    for (ticks = 600; ticks < 1500 && awake_chunks(sand) > 0; ticks++)
        step(sand, 1);
    g_test_message("asleep after %u ticks", ticks);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);
}

/* Arms 16 wide, at x = 0 and x = 48, joined by a pipe 16 high. */
static TpSand *new_u_tube(void)
{
    TpSand *sand = new_sand((TpSandDesc){{64, 180}});
    fill(sand, "water", 0, 0, 64, 24);
    fill(sand, "wall", 16, 16, 32, 164);
    return sand;
}

static int head(TpSand *sand)
{
    int left = count(sand, "water", &(TpSandRect){0, 0, 16, 180});
    return ABS(left - count(sand, "water", &(TpSandRect){48, 0, 16, 180})) / 16;
}

static void test_u_tube(void)
{
    g_autoptr(TpSand) sand = new_u_tube();
    fill(sand, "water", 0, 24, 16, 128);
    unsigned ticks = 0;
    for (; ticks < 1200 && head(sand) > 1; ticks += 10)
        step(sand, 10);
    g_test_message("level after %u ticks", ticks);
    g_assert_cmpint(head(sand), <=, 1);

    /* It wakes again when one arm is emptied from above, although nothing then has room to move. */
    step(sand, 400);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);
    fill(sand, "air", 48, 40, 16, 140);
    step(sand, 800);
    g_assert_cmpint(head(sand), <=, 1);
}

static void test_valve_of_water(void)
{
    g_autoptr(TpSand) sand = new_u_tube();
    fill(sand, "water", 0, 24, 16, 60);
    fill(sand, "wall", 30, 0, 4, 16);
    step(sand, 100);
    g_assert_cmpint(head(sand), ==, 60);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);
    fill(sand, "water", 30, 0, 4, 16);
    step(sand, 800);
    g_assert_cmpint(head(sand), <=, 1);
}

/* Five cells a tick, onto a shelf from which they have to run off. */
static void test_heavy_pour_builds_no_spire(void)
{
    const struct {
        const char *material;
        int height; /* a cone of 45° would be 20 high */
    } pours[] = {{"water", 8}, {"lava", 28}, {"sand", 32}};
    for (size_t i = 0; i < G_N_ELEMENTS(pours); i++) {
        g_autoptr(TpSand) sand = new_sand((TpSandDesc){{100, 150}});
        fill(sand, "wall", 30, 28, 40, 2);
        for (int tick = 0; tick < 600; tick++) {
            fill(sand, pours[i].material, 48, 149, 5, 1);
            fill(sand, "air", 0, 0, 100, 10);
            step(sand, 1);
        }
        int height = 0;
        while (height < 120 && count(sand, "air", &(TpSandRect){47, 30 + height, 7, 1}) <= 1)
            height++;
        g_test_message("%s stands %d high", pours[i].material, height);
        g_assert_cmpint(height, <=, pours[i].height);
    }
}

static void test_pile_keeps_its_slope(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{120, 100}});
    fill(sand, "sand", 52, 0, 16, 100);
    step(sand, 500);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);
    g_assert_cmpfloat_with_epsilon(count(sand, "sand", &(TpSandRect){60, 0, 1, 100}), 39, 3);
}

/* Of a slow pour, between a fifth and four fifths of its height, in degrees. */
static double slope_with(double friction)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *change = g_strdup_printf("{'name': 'sand', 'friction': %s}",
                                              g_ascii_dtostr(number, sizeof number, friction));
    g_autoptr(TpMaterialTables) tables = tables_with(change, NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{160, 90}, .tables = tables});
    for (int tick = 0; tick < 1400; tick++) {
        fill(sand, "sand", 80, 89, 1, 1);
        step(sand, 1);
    }
    step(sand, 500);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);
    int height = count(sand, "sand", &(TpSandRect){80, 0, 1, 90});
    int low = height / 5;
    int high = height - low;
    int narrowing = count(sand, "sand", &(TpSandRect){0, low, 160, 1}) -
                    count(sand, "sand", &(TpSandRect){0, high, 160, 1});
    return atan2(high - low, narrowing / 2.0) * 180 / G_PI;
}

static void test_friction_sets_the_slope(void)
{
    for (int tenths = 1; tenths <= 9; tenths += 2) {
        double slope = slope_with(tenths / 10.0);
        g_test_message("a friction of 0.%d gives %.0f°", tenths, slope);
        g_assert_cmpfloat_with_epsilon(slope, 20 + 5 * tenths, 4.5);
    }
}

/* A world that wraps has no seam: what falls through it keeps its mass and its pace. */
static void test_wrapping(TpSandBackend backend)
{
    g_autoptr(TpSand) sand =
        new_sand((TpSandDesc){{40, 24}, backend, .edges = TP_SCENE_EDGES_WRAP});
    fill(sand, "sand", 0, 4, 3, 3);
    fill(sand, "steam", 36, 18, 4, 6);
    step(sand, 4);
    g_assert_cmpint(count(sand, "sand", &(TpSandRect){0, 12, 40, 12}), >=, 6);
    step(sand, 100);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 9);
    g_assert_cmpint(count(sand, "steam", NULL), ==, 24);

    /* Water finds its level across the seam, the only way past the dam. */
    fill(sand, "air", 0, 0, 40, 24);
    fill(sand, "wall", 0, 0, 40, 1);
    fill(sand, "wall", 20, 0, 1, 24);
    fill(sand, "water", 0, 1, 20, 16);
    step(sand, 300);
    g_assert_cmpint(count(sand, "water", NULL), ==, 320);
    g_assert_cmpfloat_with_epsilon(count(sand, "water", &(TpSandRect){21, 0, 19, 24}), 156, 20);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);

    /* It sleeps with its surface in the last row that the border repeats, too. */
    fill(sand, "air", 0, GHOST_DEPTH, 40, 24);
    step(sand, 80);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);
}

static void test_void(TpSandBackend backend)
{
    g_autoptr(TpSand) sand =
        new_sand((TpSandDesc){{31, 21}, backend, .edges = TP_SCENE_EDGES_VOID});
    fill(sand, "wall", 10, 5, 11, 1);
    fill(sand, "sand", 15, 6, 1, 1);
    fill(sand, "sand", 0, 0, 5, 21);
    fill(sand, "steam", 22, 10, 9, 9);
    fill(sand, "water", 24, 0, 7, 5);
    g_assert_true(
        tp_sand_throw(sand, &(TpSandStroke){{27, 3}, {27, 3}, 2}, (TpVec2){300, 300}, NULL));
    step(sand, 250);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 1);
    g_assert_cmpint(count(sand, "air", NULL), ==, 31 * 21 - 12);
    g_assert_cmpuint(particles(sand) + awake_chunks(sand), ==, 0);
}

static void test_free_fall(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{256, 257}});
    for (int x = 0; x < 256; x += 4)
        fill(sand, "sand", x, 256, 1, 1);
    int ticks_in_all = 0;
    for (int falling = 64; falling > 0 && ticks_in_all < 64 * 200;) {
        step(sand, 1);
        ticks_in_all += falling;
        falling = 64 - count(sand, "sand", &(TpSandRect){0, 0, 256, 1});
    }
    g_test_message("a grain falls 256 cells in %.1f ticks", ticks_in_all / 64.0);
    g_assert_cmpint(ticks_in_all, <=, 64 * 90);
}

static void test_block_stays_whole(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{128, 320}});
    fill(sand, "sand", 32, 256, 64, 64);
    step(sand, 60);
    int below = 0;
    int empty_rows = 0;
    for (int y = 0; y < 320; y++) {
        int grains = count(sand, "sand", &(TpSandRect){0, y, 128, 1});
        empty_rows += grains == 0 && below > 4096 / 20 && below < 4096 - 4096 / 20;
        below += grains;
    }
    g_assert_cmpint(count(sand, "sand", &(TpSandRect){0, 0, 128, 256}), >, 2000);
    g_assert_cmpint(empty_rows, <=, 2);
}

/* Onto the edge of a wall, either side of which is counted and emptied before it can pile up. */
static void test_pour_splits_evenly(void)
{
    const char *materials[] = {"sand", "water"};
    for (int run = 0; run < 4; run++) {
        int middle = 12 + run % 2;
        const char *material = materials[run / 2];
        g_autoptr(TpSand) sand = new_sand((TpSandDesc){{2 * middle + 1, 30}});
        fill(sand, "wall", middle, 0, 1, 12);
        double sides[2] = {0};
        for (int tick = 1; tick <= 30000; tick++) {
            fill(sand, material, middle, 29, 1, 1);
            step(sand, 1);
            for (int side = 0; side < 2 && tick % 50 == 0; side++) {
                TpSandRect bin = {side * (middle + 1), 0, middle, 10};
                sides[side] += count(sand, material, &bin);
                fill(sand, "air", bin.x, bin.y, bin.width, bin.height);
            }
        }
        double left = sides[0] / (sides[0] + sides[1]);
        g_test_message("%s from column %d: %.1f%% goes left", material, middle, 100 * left);
        g_assert_cmpfloat_with_epsilon(left, 0.5, 0.01);
    }
}

/* From just above the edge, where every grain lands in the same phase of its tick. */
static void test_low_pour_splits_evenly(void)
{
    for (int run = 0; run < 4; run++) {
        int middle = 6 + run % 2;
        int height = run < 2 ? 1 : 4;
        g_autoptr(TpSand) sand = new_sand((TpSandDesc){{2 * middle + 1, 16}});
        fill(sand, "wall", middle, 0, 1, 10);
        double sides[2] = {0};
        for (int tick = 1; tick <= 24000; tick++) {
            fill(sand, "sand", middle, 9 + height, 1, 1);
            step(sand, 1);
            for (int side = 0; side < 2 && tick % 12 == 0; side++) {
                TpSandRect bin = {side * (middle + 1), 0, middle, 8};
                sides[side] += count(sand, "sand", &bin);
                fill(sand, "air", bin.x, bin.y, bin.width, bin.height);
            }
        }
        double left = sides[0] / (sides[0] + sides[1]);
        g_test_message("from %d above column %d: %.1f%% goes left", height, middle, 100 * left);
        g_assert_cmpfloat_with_epsilon(left, 0.5, 0.01);
    }
}

/* The standard deviation of the steam's place across, or up. */
static double spread(TpSand *sand, bool up)
{
    TpIVec2 size = tp_sand_size(sand);
    double sums[3] = {0};
    for (int at = 0; at < (up ? size.y : size.x); at++) {
        TpSandRect line = up ? (TpSandRect){0, at, size.x, 1} : (TpSandRect){at, 0, 1, size.y};
        double cells = count(sand, "steam", &line);
        sums[0] += cells;
        sums[1] += cells * at;
        sums[2] += cells * at * at;
    }
    return sqrt(sums[2] / sums[0] - pow(sums[1] / sums[0], 2));
}

static void test_puff_is_round(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{160, 260}});
    fill(sand, "steam", 68, 40, 24, 24);
    step(sand, 100);
    g_test_message("spread: %.1f across, %.1f up", spread(sand, false), spread(sand, true));
    g_assert_cmpfloat(spread(sand, false), >, 12);
    g_assert_cmpfloat_with_epsilon(spread(sand, true) / spread(sand, false), 1, 0.15);
    g_assert_cmpint(count(sand, "steam", &(TpSandRect){0, 64, 160, 196}), >, 500);

    int on_black = 0;
    for (int y = 0; y < 260; y++) {
        for (int x = y % 2; x < 160; x += 2) {
            TpSandSample sample;
            g_assert_true(tp_sand_sample(sand, (TpIVec2){x, y}, &sample, NULL));
            on_black += g_str_equal(sample.material, "steam");
        }
    }
    g_assert_cmpfloat_with_epsilon(on_black / 576.0, 0.5, 0.08);
}

static void test_layers(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{32, 60}});
    const char *materials[] = {"oil", "water", "sand"};
    for (int y = 0; y < 48; y++)
        fill(sand, materials[y % 3], 0, y, 32, 1);
    step(sand, 600);
    for (int layer = 0; layer < 3; layer++) {
        TpSandRect inside = {0, 34 - 16 * layer, 32, 12};
        g_assert_cmpint(count(sand, materials[layer], &inside), >=, 32 * 12 - 4);
    }
}

static void add_energy(void *sum, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++)
        *(int64_t *)sum += energy_of(heat[x]);
}

static int64_t energy_in(TpSand *sand)
{
    int64_t sum = 0;
    g_assert_true(tp_sand_read_rows(sand, tp_sand_clip(sand, NULL), add_energy, &sum, NULL));
    return sum;
}

static void test_bar_evens_out(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{34, 3}});
    fill(sand, "wall", 0, 0, 34, 3);
    fill_at(sand, "metal", (TpSandRect){1, 1, 16, 1}, 1000);
    fill_at(sand, "metal", (TpSandRect){17, 1, 16, 1}, 0);
    int64_t energy = energy_in(sand);
    step(sand, 12000);
    g_assert_cmpint(energy_in(sand), ==, energy);
    double sum = 0;
    for (int x = 1; x <= 32; x++)
        sum += temperature_at(sand, x, 1);
    g_assert_cmpfloat_with_epsilon(temperature_at(sand, 1, 1), temperature_at(sand, 32, 1), 2);
    g_assert_cmpfloat_with_epsilon(sum / 32, 500, 1.0 / 32);
    g_assert_cmpuint(awake_chunks(sand), ==, 0);
}

static void test_chances(void)
{
    g_autoptr(TpMaterialTables) tables =
        tables_with("{\"name\": \"alone\", \"rules\": [{\"chance\": 0.1, \"become\": \"wall\"}]}",
                    "{\"name\": \"paired\", \"rules\": [{\"when\": {\"touching\": \"glass\"}, "
                    "\"chance\": 0.25, "
                    "\"become\": \"wall\", \"otherBecomes\": \"rock\"}]}",
                    NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{300, 400}, .tables = tables});
    fill(sand, "alone", 0, 0, 300, 200);
    for (int y = 201; y < 399; y += 3) {
        fill(sand, "paired", 0, y, 300, 1);
        fill(sand, "glass", 0, y + 1, 300, 1);
    }
    step(sand, 1);
    g_assert_cmpfloat_with_epsilon(1 - count(sand, "alone", NULL) / 60000.0, 0.1, 0.005);
    g_assert_cmpfloat_with_epsilon(count(sand, "rock", NULL) / (66 * 300.0), 0.25, 0.0125);
    g_assert_cmpint(count(sand, "paired", NULL), ==, count(sand, "glass", NULL));
}

static void test_temperature_rules(TpSandBackend backend)
{
    g_autoptr(TpMaterialTables) tables =
        tables_with("{\"name\": \"probe\", \"conductivity\": 0, \"heatCapacity\": 3.3, \"rules\": ["
                    "{\"when\": {\"above\": 100}, \"become\": \"wall\"},"
                    "{\"when\": {\"below\": -10}, \"become\": \"wall\", \"temperature\": 55}]}",
                    NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{4, 1}, backend, .tables = tables});
    const double before[] = {100, 100.5, -10, -10.5};
    const double after[] = {100, 100.5, -10, 55};
    for (int x = 0; x < 4; x++)
        fill_at(sand, "probe", (TpSandRect){x, 0, 1, 1}, before[x]);
    step(sand, 1);
    for (int x = 0; x < 4; x++) {
        g_assert_cmpint(count(sand, "wall", &(TpSandRect){x, 0, 1, 1}), ==, x % 2);
        g_assert_cmpfloat(temperature_at(sand, x, 0), ==, after[x]);
    }
}

static void test_lifetime(void)
{
    g_autoptr(TpMaterialTables) tables =
        tables_with("{\"name\": \"brief\", \"lifetime\": 2, \"decaysTo\": \"glass\"}", NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{40, 40}, .tables = tables});
    fill(sand, "brief", 0, 0, 40, 40);
    step(sand, 85);
    g_assert_cmpint(count(sand, "brief", NULL), ==, 1600);
    step(sand, 35);
    g_assert_cmpfloat_with_epsilon(count(sand, "brief", NULL), 800, 100);
    step(sand, 55);
    g_assert_cmpint(count(sand, "glass", NULL), ==, 1600);
}

static void test_wood_burns_away(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{64, 64}});
    fill(sand, "wood", 16, 8, 32, 16);
    fill(sand, "fire", 16, 4, 32, 4);
    step(sand, 900);
    g_assert_cmpint(count(sand, "wood", NULL), <, 10);
    g_assert_cmpint(count(sand, "ash", NULL), >, 20);
}

static void test_oil_burns(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{60, 60}});
    fill(sand, "oil", 0, 0, 60, 10);
    fill(sand, "fire", 0, 10, 8, 4);
    step(sand, 600);
    g_assert_cmpint(count(sand, "oil", NULL), <, 30);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_backend("mass-is-kept", test_mass_is_kept);
    add_for_each_backend("lava-and-water", test_lava_and_water);
    add_for_each_backend("settled-sand-floats-up", test_settled_sand_floats_up);
    add_for_each_backend("diagonal-wall", test_diagonal_wall);
    add_for_each_backend("temperature-rules", test_temperature_rules);
    g_test_add_func("/sand/dam-break", test_dam_break);
    g_test_add_func("/sand/u-tube", test_u_tube);
    g_test_add_func("/sand/valve-of-water", test_valve_of_water);
    g_test_add_func("/sand/heavy-pour-builds-no-spire", test_heavy_pour_builds_no_spire);
    g_test_add_func("/sand/pile-keeps-its-slope", test_pile_keeps_its_slope);
    g_test_add_func("/sand/friction-sets-the-slope", test_friction_sets_the_slope);
    add_for_each_backend("wrapping", test_wrapping);
    add_for_each_backend("void", test_void);
    g_test_add_func("/sand/free-fall", test_free_fall);
    g_test_add_func("/sand/block-stays-whole", test_block_stays_whole);
    g_test_add_func("/sand/pour-splits-evenly", test_pour_splits_evenly);
    g_test_add_func("/sand/low-pour-splits-evenly", test_low_pour_splits_evenly);
    g_test_add_func("/sand/puff-is-round", test_puff_is_round);
    g_test_add_func("/sand/layers", test_layers);
    g_test_add_func("/sand/bar-evens-out", test_bar_evens_out);
    g_test_add_func("/sand/chances", test_chances);
    g_test_add_func("/sand/lifetime", test_lifetime);
    g_test_add_func("/sand/wood-burns-away", test_wood_burns_away);
    g_test_add_func("/sand/oil-burns", test_oil_burns);
    return run_tests();
}
