/* Each condition and effect of a rule, latent heat, and what the built-in materials do together. */
#include "fixture.h"

/* A row of cells that pass no heat by themselves, after one tick. */
static TpSand *after_a_tick(TpSandBackend backend, const char *rules, const char *neighbour)
{
    g_autofree char *change = g_strdup_printf(
        "{'name': 'one', 'conductivity': 0, 'temperature': 200, 'rules': [%s]}", rules);
    g_autoptr(TpMaterialTables) tables = tables_with(
        "{'name': 'two', 'conductivity': 0, 'heatCapacity': 2, 'tags': ['odd', 'even']}",
        "{'name': 'one'}",
        "{'name': 'keen', 'conductivity': 0, 'rules': [{'when': {'touching': 'one'}, 'priority': "
        "5, 'destroy': 'both'}]}",
        change, NULL);
    TpSand *sand = new_sand((TpSandDesc){{2, 1}, backend, .tables = tables, .particles = 32});
    fill(sand, "one", 0, 0, 1, 1);
    fill(sand, neighbour, 1, 0, 1, 1);
    step(sand, 1);
    return sand;
}

static void test_conditions_and_effects(TpSandBackend backend)
{
    const struct {
        const char *rules, *neighbour;
        const char *after[2];
        double temperatures[2];
    } cases[] = {
        {"{'when': {'touchingTag': 'even'}, 'become': 'wall'}", "two", {"wall", "two"}, {200, 20}},
        {"{'when': {'touchingTag': 'wet'}, 'become': 'wall'}", "two", {"one", "two"}, {200, 20}},
        {"{'when': {'touchingCategory': 'liquid'}, 'otherBecomes': 'wall'}",
         "oil",
         {"one", "wall"},
         {200, 20}},
        {"{'when': {'touchingCategory': 'liquid', 'touchingTag': 'wet'}, 'destroy': 'other'}",
         "oil",
         {"one", "oil"},
         {200, 20}},
        {"{'when': {'touching': 'two', 'above': 199}, 'destroy': 'other'}",
         "two",
         {"one", "air"},
         {200, 20}},
        {"{'when': {'touching': 'two', 'below': 199}, 'destroy': 'both'}",
         "two",
         {"one", "two"},
         {200, 20}},
        {"{'when': {'touching': 'two'}, 'heat': 30, 'otherHeat': -5}",
         "two",
         {"one", "two"},
         {230, 15}},
        {"{'when': {'touching': 'two'}, 'exchangeHeat': 1}", "two", {"one", "two"}, {80, 80}},
        {"{'when': {'touching': 'air'}, 'exchangeHeat': 0.5}", "air", {"one", "air"}, {110, 20}},
        {"{'when': {'touching': 'two'}, 'otherBecomes': 'steam'}",
         "two",
         {"one", "steam"},
         {200, 100}},

        /* Priorities: among a cell's rules, against its neighbour's, and of a rule about none. */
        {"{'become': 'wall'}, {'priority': 1, 'become': 'two'}",
         "wall",
         {"two", "wall"},
         {200, 20}},
        {"{'when': {'touching': 'keen'}, 'priority': 4, 'become': 'wall'}",
         "keen",
         {"air", "air"},
         {20, 20}},
        {"{'when': {'touching': 'keen'}, 'priority': 6, 'become': 'wall'}",
         "keen",
         {"wall", "keen"},
         {200, 20}},
        {"{'become': 'wall'}, {'when': {'touching': 'two'}, 'become': 'two'}",
         "two",
         {"two", "two"},
         {200, 20}},
        {"{'priority': 1, 'become': 'wall'}, {'when': {'touching': 'two'}, 'become': 'two'}",
         "two",
         {"wall", "two"},
         {200, 20}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TpSand) sand = after_a_tick(backend, cases[i].rules, cases[i].neighbour);
        for (int x = 0; x < 2; x++) {
            TpSandSample sample;
            g_assert_true(tp_sand_sample(sand, (TpIVec2){x, 0}, &sample, NULL));
            if (!g_str_equal(sample.material, cases[i].after[x]) ||
                sample.temperature != cases[i].temperatures[x])
                g_error("%s left %s at %g °C in cell %d", cases[i].rules, sample.material,
                        sample.temperature, x);
        }
    }
}

static void test_age(void)
{
    g_autoptr(TpMaterialTables) tables =
        tables_with("{'name': 'egg', 'rules': [{'when': {'olderThan': 2}, 'become': 'wall'}, "
                    "{'when': {'touching': 'glass', 'youngerThan': 1}, 'become': 'rock'}]}",
                    "{'name': 'chick', 'inherits': 'egg'}",
                    "{'name': 'stone', 'inherits': 'egg', 'inheritRules': false}", NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{40, 9}, .tables = tables});
    fill(sand, "egg", 0, 1, 40, 3);
    fill(sand, "chick", 0, 5, 40, 1);
    fill(sand, "stone", 0, 7, 40, 1);
    step(sand, 50);
    fill(sand, "glass", 0, 0, 20, 1);
    step(sand, 20);
    fill(sand, "glass", 20, 0, 20, 1);
    step(sand, 40);
    g_assert_cmpint(count(sand, "rock", NULL), ==, 20);
    g_assert_cmpint(count(sand, "wall", NULL), ==, 0);
    step(sand, 20);
    g_assert_cmpint(count(sand, "wall", NULL), ==, 140);
    g_assert_cmpint(count(sand, "stone", NULL), ==, 40);
}

/* Ice is given heat that is worth 1 °C a tick, and water's latent heats are worth 20 and 15 °C. */
static void test_plateaus(TpSandBackend backend)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{1, 1}, backend});
    fill_at(sand, "ice", (TpSandRect){0, 0, 1, 1}, -10);
    for (int given = 1; given <= 146; given++) {
        g_assert_true(tp_sand_heat(sand, &(TpSandStroke){0}, 1, NULL));
        step(sand, 1);
        int expected = given - 10 - CLAMP(given - 10, 0, 20) - CLAMP(given - 130, 0, 15);
        g_assert_cmpfloat(temperature_at(sand, 0, 0), ==, expected);
        g_assert_cmpint(count(sand,
                              given <= 30    ? "ice"
                              : given <= 145 ? "water"
                                             : "steam",
                              NULL),
                        ==, 1);
    }

    /* The way back takes as much out. */
    fill_at(sand, "water", (TpSandRect){0, 0, 1, 1}, 0);
    for (int taken = 1; taken <= 21; taken++) {
        g_assert_true(tp_sand_heat(sand, &(TpSandStroke){0}, -1, NULL));
        step(sand, 1);
        g_assert_cmpfloat(temperature_at(sand, 0, 0), ==, taken <= 20 ? 0 : -1);
        g_assert_cmpint(count(sand, taken <= 20 ? "water" : "ice", NULL), ==, 1);
    }
}

static void test_melting_by_conduction(void)
{
    g_autoptr(TpMaterialTables) tables = tables_with(
        "{'name': 'stove', 'temperature': 40, 'fixedTemperature': true, 'conductivity': 0.05}",
        NULL);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{1, 2}, .tables = tables});
    fill(sand, "stove", 0, 0, 1, 1);
    fill(sand, "ice", 0, 1, 1, 1);
    int ticks_at_zero = 0;
    for (int tick = 0; tick < 3000 && count(sand, "ice", NULL) == 1; tick++) {
        g_assert_cmpfloat(temperature_at(sand, 0, 1), <=, 0);
        ticks_at_zero += temperature_at(sand, 0, 1) == 0;
        step(sand, 1);
    }
    g_assert_cmpint(count(sand, "water", NULL), ==, 1);

    /* 20 °C of ice is 16 * 20 * 32 units of energy, and 40 °C sends 51 * 40 * 32 / 4096 a tick. */
    g_assert_cmpfloat_with_epsilon(ticks_at_zero, 642, 10);
}

/* One material on top of another in a box of 32 x 48, and what there has to be some time later. */
static void test_built_in_meetings(void)
{
    const struct {
        const char *upper, *lower;
        unsigned ticks;
        const char *result;
        int least, most;
    } meetings[] = {
        {"lava", "sand", 1200, "glass", 16, 256},
        {"fire", "wood", 240, "smoke", 15, 999},
        {"acid", "wood", 1500, "acid", 0, 10},
        {"acid", "wood", 1500, "wood", 0, 10},
        {"acid", "glass", 200, "acid", 256, 256},
        {"water", "frost", 900, "ice", 64, 256},
        {"water", "torch", 200, "steam", 32, 256},
        {"steam", "air", 1500, "water", 100, 256},
        {"sand", "torch", 600, "glass", 32, 256},
        {"salt", "water", 1200, "brine", 200, 512},
        {"gunpowder", "lava", 60, "gunpowder", 0, 0},
        {"plant", "water", 900, "plant", 350, 512},
        {"metal", "torch", 900, "molten-metal", 32, 256},
        {"tnt", "fire", 30, "tnt", 0, 0},
        {"seed", "dirt", 900, "seed", 0, 225},
        {"water", "cement", 900, "concrete", 64, 512},
        {"lava", "ice", 120, "obsidian", 10, 256},
        {"nitrogen", "water", 200, "ice", 32, 256},
        {"thermite", "torch", 300, "thermite", 0, 0},
        {"sodium", "water", 400, "sodium", 0, 128},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(meetings); i++) {
        g_autoptr(TpSand) sand = new_sand((TpSandDesc){{32, 48}});
        fill(sand, meetings[i].lower, 0, 0, 32, 8);
        fill(sand, meetings[i].upper, 0, 8, 32, 8);
        step(sand, meetings[i].ticks);
        int cells = count(sand, meetings[i].result, NULL);
        if (cells < meetings[i].least || cells > meetings[i].most) {
            g_test_message("%s on %s left %d of %s", meetings[i].upper, meetings[i].lower, cells,
                           meetings[i].result);
            g_test_fail();
        }
    }
}

static void test_a_small_fire_catches(void)
{
    for (unsigned seed = 0; seed < 20; seed++) {
        const char *fuel = seed % 2 ? "wood" : "coal";
        g_autoptr(TpSand) sand = new_sand((TpSandDesc){{16, 32}, .seed = seed});
        fill(sand, fuel, 0, 0, 16, 4);
        fill(sand, "fire", 5, 4, 6, 4);
        step(sand, 60);
        g_assert_cmpint(count(sand, fuel, NULL), <, 64);
    }
}

static void test_air_thaws(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{32, 16}});
    fill(sand, "ice", 2, 0, 4, 4);
    fill(sand, "wall", 12, 0, 1, 16);
    fill(sand, "snow", 20, 0, 4, 4);
    step(sand, 3600);
    g_assert_cmpint(count(sand, "ice", NULL), <, 12);
    g_assert_cmpint(count(sand, "snow", NULL), <, 8);
}

static void test_thermite_cuts_metal(void)
{
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{48, 48}});
    fill(sand, "metal", 0, 20, 48, 3);
    fill(sand, "thermite", 20, 23, 8, 6);
    fill(sand, "torch", 24, 23, 1, 1);
    step(sand, 400);
    g_assert_cmpint(count(sand, "air", &(TpSandRect){0, 0, 48, 4}), <, 48 * 4 - 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_backend("conditions-and-effects", test_conditions_and_effects);
    add_for_each_backend("plateaus", test_plateaus);
    g_test_add_func("/sand/age", test_age);
    g_test_add_func("/sand/melting-by-conduction", test_melting_by_conduction);
    g_test_add_func("/sand/built-in-meetings", test_built_in_meetings);
    g_test_add_func("/sand/a-small-fire-catches", test_a_small_fire_catches);
    g_test_add_func("/sand/thermite-cuts-metal", test_thermite_cuts_metal);
    g_test_add_func("/sand/air-thaws", test_air_thaws);
    return run_tests();
}
