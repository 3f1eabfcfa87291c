/* The character controller, under both solvers. */
#include "fixture.h"
#include "platform/input.h"

#include <tephra/character.h>

#define HERO (*tp_get(scene->world, hero, CharacterController))
#define FEET (POSITION(hero).y - 8)

/* 8 wide and 16 high. */
static TpEntity character(Scene *scene, float x, float feet)
{
    TpEntity hero = wall(scene, x, feet + 8, 8, 16);
    tp_add(scene->world, hero, CharacterController);
    return hero;
}

static Cells *flat_cells(Scene *scene)
{
    Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 0, 0, CELLS_WIDE, 10, true);
    lay_terrain(scene, cells);
    return cells;
}

static void walk_on_ground(Scene *scene, TpEntity hero, float direction, int steps)
{
    HERO.move.x = direction;
    for (int i = 0; i < steps; i++) {
        run(scene, 1);
        g_assert_true(HERO.on_ground);
    }
}

static void test_walks_and_stops(Scene *scene, const void *data)
{
    TpEntity first_tile = wall(scene, 0, -4, 8, 8);
    for (int i = 1; i < 40; i++)
        wall(scene, i * 8, -4, 8, 8);
    TpEntity post = wall(scene, 205, 20, 10, 40);
    TpEntity hero = character(scene, 0, 30);
    run(scene, 5);
    g_assert_false(HERO.on_ground);
    run(scene, 30);
    g_assert_true(HERO.on_ground && HERO.ground == first_tile && HERO.ground_normal.y == 1);
    assert_near(FEET, 0, 0.05);

    walk_on_ground(scene, hero, 1, 20);
    float start = POSITION(hero).x;
    walk_on_ground(scene, hero, 1, 60);
    assert_near(POSITION(hero).x - start, 80, 0.01);
    walk_on_ground(scene, hero, 1, 90);
    assert_near(POSITION(hero).x, 196, 0.05);
    assert_near(FEET, 0, 0.05);
    g_assert_cmpint(touch_between(scene, hero, post)->phase, ==, TP_TOUCH_STAY);
}

static float highest_feet(Scene *scene, TpEntity hero, int steps)
{
    float highest = FEET;
    for (int i = 0; i < steps; i++) {
        run(scene, 1);
        highest = MAX(highest, FEET);
    }
    return highest;
}

static void test_jumps(Scene *scene, const void *data)
{
    ground(scene);
    wall(scene, 100, 35, 40, 10);
    TpEntity hero = character(scene, 0, 0);
    run(scene, 3);
    HERO.jump = true;
    run(scene, 10);
    /* A second jump in the air does nothing. */
    HERO.jump = true;
    assert_near(highest_feet(scene, hero, 60), 36, 0.1);
    g_assert_true(HERO.on_ground);

    POSITION(hero).x = 100;
    HERO.jump = true;
    assert_near(highest_feet(scene, hero, 60), 14, 0.1);
}

/* It starts at (0, 0) and rises to the right. */
static void ramp(Scene *scene, float y, float degrees)
{
    float radians = degrees * G_PI / 180;
    TpEntity slab = wall(scene, 100 * cosf(radians) + 5 * sinf(radians),
                         y + 100 * sinf(radians) - 5 * cosf(radians), 200, 10);
    ROTATION(slab) = degrees;
    wall(scene, 0, y - 5, 400, 10);
}

static void test_slopes(Scene *scene, const void *data)
{
    ramp(scene, 0, 40);
    TpEntity hero = character(scene, -20, 0);
    run(scene, 3);
    walk_on_ground(scene, hero, 1, 90);
    assert_near(FEET, (POSITION(hero).x + 4) * tanf(40 * G_PI / 180), 0.1);
    g_assert_cmpfloat(FEET, >, 70);
    walk_on_ground(scene, hero, 0, 10);
    TpVec2 rested = POSITION(hero);
    walk_on_ground(scene, hero, 0, 60);
    assert_near(POSITION(hero).x, rested.x, 1e-3);
    assert_near(POSITION(hero).y, rested.y, 0.03);
    walk_on_ground(scene, hero, -1, 110);
    assert_near(FEET, 0, 0.05);

    ramp(scene, 1000, 65);
    POSITION(hero) = (TpVec2){30, 1120};
    HERO.move.x = 1;
    run(scene, 180);
    assert_near(FEET, 1000, 0.1);
}

/* Under arcade the only slopes are those of cells, and of circles. */
static void test_hill(Scene *scene, const void *data)
{
    ground(scene);
    TpEntity hill = wall(scene, 100, -80, 200, 200);
    COLLIDER(hill).shape = TP_COLLIDER_CIRCLE;
    TpEntity hero = character(scene, 0, 0);
    run(scene, 3);
    walk_on_ground(scene, hero, 1, 78);
    assert_near(FEET, 20, 0.1);
    walk_on_ground(scene, hero, 1, 80);
    assert_near(FEET, 0, 0.05);
}

static void test_rough_ground(Scene *scene, const void *data)
{
    g_autofree Cells *cells = flat_cells(scene);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int x = 30; x < 200; x++)
        fill_cells(cells, x, 10, 1, g_rand_int_range(random, 0, 4), true);
    for (int x = 220; x < 300; x++)
        fill_cells(cells, x, 10, 1, MIN(x - 219, 300 - x), true);
    fill_cells(cells, 320, 10, 10, 4, true);
    fill_cells(cells, 350, 10, 10, 5, true);
    TpEntity hero = character(scene, 10, 10);
    run(scene, 3);
    walk_on_ground(scene, hero, 1, 240);
    g_assert_cmpfloat(POSITION(hero).x, >, 310);
    walk_on_ground(scene, hero, 1, 60);
    assert_near(POSITION(hero).x, 346, 0.05);

    /* Steps of 2 in 1 are low enough, but too steep. */
    for (int x = 400; x < 440; x++)
        fill_cells(cells, x, 10, 1, 2 * (x - 399), true);
    POSITION(hero).x = 380;
    walk_on_ground(scene, hero, 1, 60);
    assert_near(FEET, 10, 0.05);
}

static void test_one_way_platform(Scene *scene, const void *data)
{
    ground(scene);
    TpEntity platform = wall(scene, 0, 28, 60, 4);
    COLLIDER(platform).is_one_way = true;
    TpEntity hero = character(scene, 0, 0);
    run(scene, 3);
    HERO.jump = true;
    run(scene, 60);
    g_assert_true(HERO.ground == platform);
    assert_near(FEET, 30, 0.05);
    HERO.move.y = -1;
    run(scene, 5);
    HERO.move.y = 0;
    run(scene, 30);
    assert_near(FEET, 0, 0.05);
}

static void test_moving_platforms(Scene *scene, const void *data)
{
    static const TpVec2 velocities[] = {{50, 0}, {0, 120}, {-30, -300}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(velocities); i++) {
        TpEntity platform = wall(scene, 0, -2, 30, 4);
        COLLIDER(platform).is_one_way = i % 2;
        TpEntity hero = character(scene, 0, 0);
        run(scene, 3);
        tp_add(scene->world, platform, Velocity)->linear = velocities[i / 2];
        walk_on_ground(scene, hero, 0, 60);
        assert_near(POSITION(hero).x, velocities[i / 2].x, 0.01);
        assert_near(FEET, velocities[i / 2].y, 0.06);
        tp_destroy_many(scene->world, (TpEntity[]){platform, hero}, 2);
    }

    ground(scene);
    TpEntity hero = character(scene, 0, 0);
    TpEntity ram = wall(scene, -30, 15, 20, 30);
    tp_add(scene->world, ram, Velocity)->linear.x = 60;
    run(scene, 60);
    assert_near(POSITION(hero).x, 44, 0.06);
}

static void test_swims(Scene *scene, const void *data)
{
    g_autofree Cells *cells = flat_cells(scene);
    cells->water_level = 80;
    fill_cells(cells, 150, 10, 100, 80, true);
    TpEntity hero = character(scene, 100, 100);
    run(scene, 300);
    g_assert_true(HERO.is_swimming);
    assert_near(FEET, 80 - 0.7 * 16, 0.3);

    HERO.move.y = -1;
    run(scene, 120);
    assert_near(FEET, 10, 0.05);
    HERO.move = (TpVec2){1, 1};
    run(scene, 120);
    assert_near(POSITION(hero).x, 146, 0.05);
    g_assert_cmpfloat(FEET, >, 64);
    HERO.jump = true;
    run(scene, 50);
    g_assert_true(HERO.on_ground && !HERO.is_swimming);
    assert_near(FEET, 90, 0.05);
}

static void test_pushes_crates(Scene *scene, const void *data)
{
    TpEntity floor = ground(scene);
    COLLIDER(floor).friction = 0.5f;
    TpEntity crates[2];
    for (int i = 0; i < 2; i++) {
        crates[i] = body(scene, TP_COLLIDER_BOX, i ? -30 : 30, 10);
        COLLIDER(crates[i]).friction = 0.5f;
        RIGID(crates[i]).mass = i ? 50 : 1;
    }
    TpEntity hero = character(scene, 0, 0);
    run(scene, 60);
    walk_on_ground(scene, hero, -1, 60);
    assert_near(POSITION(crates[1]).x, -30, 0.2);
    assert_near(POSITION(hero).x, -16, 0.3);
    walk_on_ground(scene, hero, 1, 120);
    g_assert_cmpfloat(POSITION(crates[0]).x, >, 120);
    assert_near(POSITION(crates[0]).x - POSITION(hero).x, 14, 1);
    assert_near(POSITION(crates[0]).y, 10, scene->slop);

    /* And it stands on one, and bears another. */
    HERO.move.x = 0;
    HERO.velocity.x = 0;
    POSITION(hero) = (TpVec2){-30, 40};
    run(scene, 30);
    TpEntity hat = body(scene, TP_COLLIDER_BOX, -30, 60);
    run(scene, 90);
    g_assert_true(HERO.ground == crates[1]);
    assert_near(POSITION(hat).y, 46, 0.1 + 2 * scene->slop);
}

static void test_gets_out(Scene *scene, const void *data)
{
    g_autofree Cells *cells = flat_cells(scene);
    TpEntity hero = character(scene, 200, 10);
    run(scene, 3);
    fill_cells(cells, 190, 10, 20, 2, true);
    run(scene, 1);
    g_assert_true(HERO.on_ground && !HERO.is_buried);
    assert_near(FEET, 12, 0.06);

    fill_cells(cells, 100, 10, 200, 90, true);
    run(scene, 60);
    g_assert_true(HERO.is_buried);
    assert_near(FEET, 52, 0.1);
    run(scene, 90);
    g_assert_true(HERO.on_ground && !HERO.is_buried);
    assert_near(FEET, 100, 0.06);

    /* Near the side of a cliff, that is the way out. */
    POSITION(hero) = (TpVec2){103, 18.1f};
    run(scene, 30);
    assert_near(POSITION(hero).x, 96, 0.06);
    assert_near(FEET, 10, 0.06);
}

static void test_enters_triggers(Scene *scene, const void *data)
{
    ground(scene);
    TpEntity coin = wall(scene, 40, 8, 4, 4);
    COLLIDER(coin).is_trigger = true;
    TpEntity hero = character(scene, 0, 0);
    HERO.move.x = 1;
    int enters = 0;
    for (int i = 0; i < 60; i++) {
        run(scene, 1);
        const TpTouch *touch = touch_between(scene, hero, coin);
        enters += touch && touch->phase == TP_TOUCH_ENTER;
    }
    g_assert_cmpint(enters, ==, 1);
    g_assert_cmpfloat(POSITION(hero).x, >, 60);
}

static void test_steers_a_body(Scene *scene, const void *data)
{
    ground(scene);
    wall(scene, 100, 1.5f, 100, 3);
    TpEntity hero = character(scene, 0, 0);
    tp_add(scene->world, hero, RigidBody)->fixed_rotation = true;
    run(scene, 3);
    HERO.move.x = 1;
    run(scene, 75);
    assert_near(POSITION(hero).x, 95, 8);
    assert_near(FEET, 3, scene->slop);
    HERO.move.x = 0;
    HERO.jump = true;
    assert_near(highest_feet(scene, hero, 60), 39, 4);
    g_assert_true(HERO.on_ground);
}

static void test_keys(Scene *scene, const void *data)
{
    TpEntity other = character(scene, 50, 0);
    TpEntity hero = character(scene, 0, 0);
    tp_add(scene->world, hero, KeyboardPlayer);
    TpInput input = {0};
    tp_switch_set(&input.keys[TP_KEY_A], true);
    tp_switch_set(&input.keys[TP_KEY_UP], true);
    tp_switch_set(&input.keys[TP_KEY_SPACE], true);
    tp_steer_players(scene->world, &input);
    /* A frame with no step in it does not lose the jump. */
    tp_input_next_frame(&input);
    tp_steer_players(scene->world, &input);
    g_assert_true(HERO.move.x == -1 && HERO.move.y == 1 && HERO.jump);
    g_assert_false(tp_get(scene->world, other, CharacterController)->jump);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("walks-and-stops", test_walks_and_stops);
    add_for_both("jumps", test_jumps);
    add_for(TP_SOLVER_RIGID, "slopes", test_slopes);
    add_for_both("hill", test_hill);
    add_for_both("rough-ground", test_rough_ground);
    add_for_both("one-way-platform", test_one_way_platform);
    add_for_both("moving-platforms", test_moving_platforms);
    add_for_both("swims", test_swims);
    add_for_both("pushes-crates", test_pushes_crates);
    add_for_both("gets-out", test_gets_out);
    add_for_both("enters-triggers", test_enters_triggers);
    add_for_both("steers-a-body", test_steers_a_body);
    add_for(TP_SOLVER_ARCADE, "keys", test_keys);
    return g_test_run();
}
