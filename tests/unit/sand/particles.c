/* Particles and blasts. */
#include "fixture.h"

static void spawn(TpSand *sand, const char *material, size_t count, TpVec2 position,
                  TpVec2 velocity)
{
    g_autofree TpSandParticle *list = g_new(TpSandParticle, count);
    for (size_t i = 0; i < count; i++)
        list[i] =
            (TpSandParticle){tp_sand_find_material(sand, material, NULL), NAN, position, velocity};
    g_assert_true(tp_sand_spawn(sand, list, count, NULL));
}

static void throw_all(TpSand *sand, TpVec2 velocity)
{
    g_assert_true(
        tp_sand_throw(sand, &(TpSandStroke){.radius = TP_SAND_MAX_RADIUS}, velocity, NULL));
}

static void land_all(TpSand *sand, unsigned most_ticks)
{
    for (unsigned ticks = 0; particles(sand) > 0; ticks += 10) {
        g_assert_cmpuint(ticks, <, most_ticks);
        step(sand, 10);
    }
}

/* Debris lands in a gas too, which then has to find a place of its own. */
static void test_mass_is_kept(TpSandBackend backend)
{
    g_autoptr(TpMaterialTables) tables =
        tables_with("{'name': 'air', 'breaksInto': ''}",
                    "{'name': 'fog', 'category': 'gas', 'density': 2}", NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{48, 48}, backend, .tables = tables});
    fill(sand, "sand", 0, 0, 48, 10);
    fill(sand, "water", 0, 10, 48, 10);
    fill(sand, "fog", 0, 20, 48, 10);
    for (int round = 0; round < 20; round++) {
        if (round < 4) {
            blast(sand, 6 + 12 * round, 10, 14, 70);
            g_assert_cmpuint(particles(sand), >, 100);
        }
        step(sand, 3);
        g_assert_cmpint(count(sand, "sand", NULL), ==, 480);
        g_assert_cmpint(count(sand, "water", NULL), ==, 480);
        g_assert_cmpint(count(sand, "fog", NULL), ==, 480);
    }
    land_all(sand, 1500);
    g_assert_cmpint(count(sand, "air", NULL), ==, 48 * 48 - 3 * 480);
}

static void test_full_pool(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{16, 60}, backend, .particles = 64});
    fill(sand, "sand", 0, 0, 16, 10);
    throw_all(sand, (TpVec2){0, 200});
    g_assert_cmpuint(particles(sand), ==, 64);
    g_assert_cmpint(count(sand, "air", &(TpSandRect){0, 0, 16, 4}), ==, 64);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 160);

    spawn(sand, "water", 3, (TpVec2){5, 50}, (TpVec2){0});
    g_assert_cmpint(count(sand, "water", &(TpSandRect){5, 50, 1, 1}), ==, 1);
    land_all(sand, 300);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 160);
    throw_all(sand, (TpVec2){0, 200});
    g_assert_cmpuint(particles(sand), ==, 64);
}

static void test_one_landing_place(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{1, 60}, backend});
    spawn(sand, "glass", 1, (TpVec2){0, 5}, (TpVec2){0, -60});
    spawn(sand, "wood", 39, (TpVec2){0, 5}, (TpVec2){0, -60});
    step(sand, 3);
    g_assert_cmpuint(particles(sand), ==, 40);
    land_all(sand, 600);
    g_assert_cmpint(count(sand, "glass", &(TpSandRect){0, 0, 1, 1}), ==, 1);
    g_assert_cmpint(count(sand, "wood", &(TpSandRect){0, 0, 1, 60}), ==, 39);
}

static void test_nothing_tunnels(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{41, 41}, backend});
    for (int x = 0; x < 41; x++) {
        fill(sand, "wall", x, ABS(x - 20), 1, 1);
        fill(sand, "wall", x, 40 - ABS(x - 20), 1, 1);
    }
    for (int turn = 0; turn < 64; turn++) {
        double angle = turn * G_PI / 32;
        spawn(sand, "sand", 2, (TpVec2){20, 20},
              (TpVec2){TP_SAND_MAX_SPEED * cos(angle), TP_SAND_MAX_SPEED * sin(angle)});
    }
    land_all(sand, 300);
    int inside = 0;
    for (int x = 1; x < 40; x++)
        inside += count(sand, "sand", &(TpSandRect){x, ABS(x - 20), 1, 41 - 2 * ABS(x - 20)});
    g_assert_cmpint(inside, ==, 128);
}

/* Against the same gravity and drag, worked out in doubles. */
static void test_flight(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{200, 60}});
    spawn(sand, "wood", 1, (TpVec2){5, 0}, (TpVec2){150, 150});
    double x = 5.5;
    for (double y = 0.5, across = 2.5, up = 2.5; y >= 0;) {
        across -= across / 64;
        up -= up / 64 + 600.0 / 3600;
        x += across;
        y += up;
    }
    land_all(sand, 60);
    g_assert_cmpint(count(sand, "wood", &(TpSandRect){x - 3, 0, 6, 1}), ==, 1);
}

static void test_a_quarter_of_a_million(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{700, 700}});
    fill(sand, "sand", 0, 0, 700, 380);
    throw_all(sand, (TpVec2){100, 500});
    g_assert_cmpuint(particles(sand), ==, TP_SAND_PARTICLES);
    g_assert_cmpuint(TP_SAND_PARTICLES, >=, 250000);
    step(sand, 5);
    if (g_test_slow())
        land_all(sand, 3000);
    g_assert_cmpint(count(sand, "sand", NULL), ==, 700 * 380);
}

static void test_hardness_stops_a_blast(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{61, 61}, backend});
    fill(sand, "glass", 0, 0, 61, 61);
    fill(sand, "metal", 36, 0, 1, 61);
    for (int x = 0; x < 36; x++)
        fill(sand, "metal", x, x + 8, 1, 1);
    int glass = count(sand, "glass", NULL);
    int metal = count(sand, "metal", NULL);
    blast(sand, 30, 30, 20, 60);
    g_assert_cmpint(count(sand, "metal", NULL), ==, metal);
    g_assert_cmpint(count(sand, "glass", &(TpSandRect){37, 0, 24, 61}), ==, 24 * 61);
    for (int x = 0; x < 36; x++)
        g_assert_cmpint(count(sand, "air", &(TpSandRect){x, x + 8, 1, 61}), ==, 0);
    g_assert_cmpint(count(sand, "air", &(TpSandRect){27, 20, 9, 14}), ==, 9 * 14);
    g_assert_cmpint(count(sand, "shards", NULL), ==, particles(sand));
    g_assert_cmpint(count(sand, "shards", NULL) + count(sand, "glass", NULL), ==, glass);

    blast(sand, 34, 30, 20, 100);
    g_assert_cmpint(count(sand, "scrap", NULL), >, 4);
}

static void test_crater_is_round(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{101, 101}});
    fill(sand, "snow", 0, 0, 101, 101);
    blast(sand, 50, 50, 40, 100);
    for (int y = 0; y < 101; y++) {
        int hole = count(sand, "air", &(TpSandRect){0, y, 101, 1});
        g_assert_cmpint(hole, <=, 2 * sqrt(MAX(0, 41 * 41 - pow(y - 50, 2))) + 1);
        g_assert_cmpint(hole, >=, 2 * sqrt(MAX(0, 38 * 38 - pow(y - 50, 2))));
    }
}

static void test_rules_spawn(TpSandBackend backend)
{
    g_autoptr(TpMaterialTables) tables = tables_with(
        "{'name': 'fountain', 'rules': [{'chance': 0.25, 'spawn': 'salt', 'spawnSpeed': 100}]}",
        NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{200, 100}, backend, .tables = tables});
    for (int x = 0; x < 200; x += 2)
        fill(sand, "fountain", x, 0, 1, 100);
    step(sand, 2);
    g_assert_cmpfloat_with_epsilon(count(sand, "salt", NULL), 5000, 250);
    g_assert_cmpint(count(sand, "fountain", NULL), ==, 10000);
}

static void test_spawns_stay_in_their_cave(TpSandBackend backend)
{
    g_autoptr(TpMaterialTables) tables = tables_with(
        "{'name': 'fountain', 'rules': [{'chance': 0.5, 'spawn': 'sand', 'spawnSpeed': 100}]}",
        NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{60, 40}, backend, .tables = tables});
    TpSandRect cave = {5, 5, 20, 20};
    fill(sand, "rock", 0, 0, 60, 30);
    fill(sand, "air", cave.x, cave.y, cave.width, cave.height);
    fill(sand, "fountain", 10, 25, 2, 1); /* in its ceiling */
    fill(sand, "fountain", 40, 20, 5, 5); /* sealed in */
    step(sand, 40);
    fill(sand, "rock", 10, 25, 2, 1);
    land_all(sand, 100);
    g_assert_cmpint(count(sand, "sand", &cave), >, 20);
    g_assert_cmpint(count(sand, "sand", NULL), ==, count(sand, "sand", &cave));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_backend("mass-is-kept", test_mass_is_kept);
    add_for_each_backend("full-pool", test_full_pool);
    add_for_each_backend("one-landing-place", test_one_landing_place);
    add_for_each_backend("nothing-tunnels", test_nothing_tunnels);
    add_for_each_backend("hardness-stops-a-blast", test_hardness_stops_a_blast);
    add_for_each_backend("rules-spawn", test_rules_spawn);
    add_for_each_backend("spawns-stay-in-their-cave", test_spawns_stay_in_their_cave);
    g_test_add_func("/sand/flight", test_flight);
    g_test_add_func("/sand/a-quarter-of-a-million", test_a_quarter_of_a_million);
    g_test_add_func("/sand/crater-is-round", test_crater_is_round);
    return run_tests();
}
