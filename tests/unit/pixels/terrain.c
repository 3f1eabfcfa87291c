/* Cells as the ground that bodies stand on, under both solvers. */
#include "yard.h"

#include <tephra/character.h>

static void test_bodies_rest_on_rock_and_sand(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 192, 96);
    fill(yard->sand, "rock", 0, 0, 96, 40);
    fill(yard->sand, "sand", 96, 0, 96, 40);
    const TpEntity bodies[] = {
        add_box(yard, (TpVec2){20, 50}, (TpVec2){12, 12}),
        add_crate(yard, "teak", (TpVec2){64, 50}, (TpIVec2){12, 12}),
        add_box(yard, (TpVec2){120, 50}, (TpVec2){12, 12}),
        add_crate(yard, "lead", (TpVec2){160, 50}, (TpIVec2){12, 12}),
    };
    run(yard, 300);
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_assert_cmpfloat_with_epsilon(place_of(yard, bodies[i])->position.y, 46, 0.6);
        g_assert_true(tp_physics_is_asleep(yard->stage->physics, bodies[i]));
    }

    /* They wake when the ground goes, and the sand's lower edge is a floor. */
    fill(yard->sand, "air", 0, 0, 192, 40);
    run(yard, 120);
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        g_assert_cmpfloat_with_epsilon(place_of(yard, bodies[i])->position.y, 6, 0.6);
}

static void test_seams_do_not_snag(TpSolver solver)
{
    /* On a floor inside a row of tiles, and on one that is the seam between two rows. */
    for (int floor = 12; floor <= 24; floor += 12) {
        for (int way = -1; way <= 1; way += 2) {
            g_autoptr(Yard) yard = yard_new(solver, 512, 64);
            fill(yard->sand, "rock", 0, 0, 512, floor);
            const TpEntity boxes[] = {
                add_box(yard, (TpVec2){256 - way * 230, floor + 6}, (TpVec2){12, 12}),
                add_crate(yard, "teak", (TpVec2){256 - way * 200, floor + 6}, (TpIVec2){12, 12}),
            };
            for (int i = 0; i < 2; i++)
                tp_add(yard->world, boxes[i], Collider)->friction = 0;
            run(yard, 20);
            for (int i = 0; i < 2; i++)
                rigid_of(yard, boxes[i])->velocity.x = way * 100;
            for (int tick = 0; tick < 240 * 2; tick++) {
                run(yard, tick % 2 == 0);
                g_assert_cmpfloat_with_epsilon(rigid_of(yard, boxes[tick % 2])->velocity.x,
                                               way * 100, 0.5);
                g_assert_cmpfloat_with_epsilon(place_of(yard, boxes[tick % 2])->position.y,
                                               floor + 6, 0.6);
                g_assert_cmpfloat_with_epsilon(place_of(yard, boxes[tick % 2])->rotation, 0, 0.5);
            }
        }
    }
}

static void test_box_slides_down_a_slope_of_cells(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 320, 192);
    for (int x = 0; x < 320; x++)
        fill(yard->sand, "rock", x, 0, 1, 160 - x / 2);
    TpEntity box = add_box(yard, (TpVec2){24, 156}, (TpVec2){12, 12});
    place_of(yard, box)->rotation = -26.6f;
    tp_get(yard->world, box, Collider)->friction = 0;
    run(yard, 80);
    /* With no snag, all the height that it has lost is speed. */
    TpVec2 velocity = rigid_of(yard, box)->velocity;
    float drop = 156 - place_of(yard, box)->position.y;
    g_assert_cmpfloat(drop, >, 90);
    g_assert_cmpfloat(hypotf(velocity.x, velocity.y), >, 0.95f * sqrtf(2 * GRAVITY * drop));
}

static TpEntity add_bullet(Yard *yard, GRand *random)
{
    TpVec2 start = {g_rand_double_range(random, 20, 120), g_rand_double_range(random, 90, 166)};
    float size = g_rand_double_range(random, 1, 4);
    TpEntity bullet = add_box(yard, start, (TpVec2){size, size});
    Collider *collider = tp_get(yard->world, bullet, Collider);
    collider->shape = g_rand_boolean(random) ? TP_COLLIDER_CIRCLE : TP_COLLIDER_BOX;
    collider->layer = 2;
    collider->mask = 1;
    double angle = g_rand_double_range(random, -0.25, 0.25);
    rigid_of(yard, bullet)->velocity = (TpVec2){3000 * cos(angle), 3000 * sin(angle)};
    rigid_of(yard, bullet)->is_bullet = g_rand_boolean(random);
    return bullet;
}

/* The wall goes up from (x, 0), and leans right by `lean` cells in each. Every bullet comes up to
 * it, and none is ever behind it. They come in volleys, as Box2D's time grows with the square of
 * one. */
static void shoot_at(TpSolver solver, int x, float lean, int count)
{
    g_autoptr(Yard) yard = yard_new(solver, 640, 448);
    yard->stage->gravity = (TpVec2){0};
    for (int y = 0; y < 448; y++)
        fill(yard->sand, "wall", x + lean * y, y, 1, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int shot = 0; shot < (g_test_slow() ? 20 : 1) * count; shot += 10) {
        TpEntity bullets[10];
        bool has_arrived[G_N_ELEMENTS(bullets)] = {0};
        for (size_t i = 0; i < G_N_ELEMENTS(bullets); i++)
            bullets[i] = add_bullet(yard, random);
        for (int tick = 0; tick < 9; tick++) {
            run(yard, 1);
            for (size_t i = 0; i < G_N_ELEMENTS(bullets); i++) {
                TpVec2 at = place_of(yard, bullets[i])->position;
                float gap = x + 0.5f + lean * (at.y - 0.5f) - at.x;
                if (at.y < 448)
                    g_assert_cmpfloat(gap, >, 0);
                has_arrived[i] |= gap < 50;
            }
        }
        for (size_t i = 0; i < G_N_ELEMENTS(bullets); i++)
            g_assert_true(has_arrived[i]);
        tp_destroy_many(yard->world, bullets, G_N_ELEMENTS(bullets));
    }
}

static void test_no_bullet_passes_one_cell(TpSolver solver)
{
    shoot_at(solver, 300, 0, 1000);
    shoot_at(solver, 280, 0, 1000); /* along a seam */
    shoot_at(solver, 150, 1, 250);
    shoot_at(solver, 200, 0.4f, 250);
}

static void test_only_changes_near_bodies_are_traced(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 1024, 128);
    TpPixels *pixels = yard->stage->pixels;
    fill(yard->sand, "rock", 0, 0, 1024, 40);
    TpEntity crate = add_crate(yard, "teak", (TpVec2){112, 48}, (TpIVec2){16, 16});
    run(yard, 90);
    uint64_t traces = tp_pixels_terrain_traces(pixels);
    g_assert_cmpuint(traces, >, 0);
    g_assert_cmpuint(traces, <=, 9);

    /* Sand far off, and smoke nearby, change no terrain that matters. */
    fill(yard->sand, "sand", 800, 80, 40, 40);
    fill(yard->sand, "smoke", 100, 60, 20, 10);
    run(yard, 120);
    g_assert_cmpuint(tp_pixels_terrain_traces(pixels), ==, traces);
    g_assert_true(tp_physics_is_asleep(yard->stage->physics, crate));

    fill(yard->sand, "air", 97, 39, 2, 1);
    run(yard, 10);
    g_assert_cmpuint(tp_pixels_terrain_traces(pixels), ==, traces + 1);
}

static int level_at(Yard *yard, int x)
{
    return count(yard->sand, "sand", &(TpSandRect){x, 0, 1, tp_sand_size(yard->sand).y});
}

static void test_rising_sand_swallows_nothing(TpSolver solver)
{
    /* A cell in every third tick, and then twelve at a stroke. */
    for (int stroke = 1; stroke <= 12; stroke += 11) {
        g_autoptr(Yard) yard = yard_new(solver, 160, 192);
        const TpEntity bodies[] = {
            add_box(yard, (TpVec2){30, 8}, (TpVec2){14, 14}),
            add_crate(yard, "cork", (TpVec2){80, 8}, (TpIVec2){14, 14}),
            add_crate(yard, "lead", (TpVec2){130, 8}, (TpIVec2){14, 14}),
        };
        run(yard, 60);
        for (int level = 0; level < 96; level += stroke) {
            fill(yard->sand, "sand", 0, level, 160, stroke);
            run(yard, 3 * stroke);
        }
        run(yard, 180);
        for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
            TpVec2 at = place_of(yard, bodies[i])->position;
            int level = level_at(yard, at.x - 14);
            g_test_message("body %zu is at %.1f, and the sand at %d", i, at.y, level);
            g_assert_cmpint(level, >, 80);
            g_assert_cmpfloat(at.y, >, level - 4);
            g_assert_cmpfloat(at.y, <, level + 20);
        }
        g_assert_cmpuint(count_pixels(yard), ==, 2 * 14 * 14);
    }
}

static void test_buried_treasure_stays(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 96, 96);
    fill(yard->sand, "sand", 0, 0, 96, 60);
    TpEntity chest = add_crate(yard, "teak", (TpVec2){48, 20}, (TpIVec2){16, 10});
    stamp_now(yard);
    run(yard, 200);
    g_assert_cmpfloat_with_epsilon(place_of(yard, chest)->position.y, 20, 1.5);
    g_assert_cmpint(count(yard->sand, "sand", NULL), ==, 96 * 60);
}

static void test_blasts_push_bodies(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 256, 128);
    yard->stage->gravity = (TpVec2){0};
    TpEntity left = add_box(yard, (TpVec2){96, 64}, (TpVec2){12, 12});
    TpEntity right = add_crate(yard, "teak", (TpVec2){160, 64}, (TpIVec2){12, 12});
    TpEntity shielded = add_box(yard, (TpVec2){128, 96}, (TpVec2){12, 12});
    TpEntity distant = add_box(yard, (TpVec2){20, 64}, (TpVec2){12, 12});
    fill(yard->sand, "wall", 110, 84, 36, 2);
    run(yard, 60);
    g_assert_true(tp_sand_explode(yard->sand, (TpSandBlast){{128, 64}, 24, 60}, NULL));
    run(yard, TP_SAND_MIRROR_DELAY + 2);
    g_assert_cmpfloat(rigid_of(yard, left)->velocity.x, <, -20);
    g_assert_cmpfloat(rigid_of(yard, right)->velocity.x, >, -rigid_of(yard, left)->velocity.x);
    g_assert_cmpfloat(rigid_of(yard, shielded)->velocity.y, ==, 0);
    g_assert_cmpfloat(rigid_of(yard, distant)->velocity.x, ==, 0);
}

static void test_colliders_float_by_mass(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 256, 128);
    fill(yard->sand, "water", 0, 0, 256, 60);
    /* Water of 32 x 32 has a mass of 1. */
    const struct {
        TpColliderShape shape;
        TpVec2 size;
        float mass, height;
    } cases[] = {
        {TP_COLLIDER_BOX, {32, 16}, 0.125f, 64}, {TP_COLLIDER_BOX, {32, 16}, 0.375f, 56},
        {TP_COLLIDER_BOX, {16, 16}, 1, 8},       {TP_COLLIDER_CIRCLE, {32, 32}, G_PI / 8, 60},
        {TP_COLLIDER_BOX, {32, 16}, 1e-4f, 68},
    };
    TpEntity bodies[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        bodies[i] = add_box(yard, (TpVec2){28 + 50 * i, 90}, cases[i].size);
        tp_get(yard->world, bodies[i], Collider)->shape = cases[i].shape;
        rigid_of(yard, bodies[i])->mass = cases[i].mass;
    }
    if (solver == TP_SOLVER_RIGID)
        place_of(yard, bodies[0])->rotation = 30;
    run(yard, 400);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_cmpfloat_with_epsilon(place_of(yard, bodies[i])->position.y, cases[i].height, 0.7);
        g_assert_cmpfloat_with_epsilon(place_of(yard, bodies[i])->rotation, 0, 2);
    }
    g_assert_true(tp_physics_is_asleep(yard->stage->physics, bodies[1]));

    /* It follows the level up and down. */
    fill(yard->sand, "water", 0, 60, 256, 20);
    run(yard, 300);
    g_assert_cmpfloat_with_epsilon(place_of(yard, bodies[1])->position.y, 76, 1);
    fill(yard->sand, "air", 0, 0, 256, 128);
    run(yard, 120);
    g_assert_cmpfloat_with_epsilon(place_of(yard, bodies[1])->position.y, 8, 0.7);
}

static TpEntity add_walker(Yard *yard)
{
    TpEntity walker = tp_create(
        yard->world, TP_TYPES(TP_ID(Transform), TP_ID(Collider), TP_ID(CharacterController)));
    place_of(yard, walker)->position = (TpVec2){20, 18.1f};
    tp_get(yard->world, walker, Collider)->size = (TpVec2){8, 16};
    return walker;
}

static void test_characters_step_into_low_tunnels(TpSolver solver)
{
    /* Its floor is two cells up, and its roof leaves two over the head. */
    g_autoptr(Yard) yard = yard_new(solver, 128, 64);
    fill(yard->sand, "rock", 0, 0, 128, 10);
    fill(yard->sand, "rock", 50, 10, 78, 2);
    fill(yard->sand, "rock", 50, 30, 78, 34);
    TpEntity walker = add_walker(yard);
    tp_get(yard->world, walker, CharacterController)->move.x = 1;
    run(yard, 60);
    g_assert_cmpfloat(place_of(yard, walker)->position.x, >, 80);
    g_assert_cmpfloat_with_epsilon(place_of(yard, walker)->position.y, 20, 0.1);
}

static void test_characters_plough_through_heaps(TpSolver solver)
{
    /* A tunnel that is full of sand for 40 cells, under a shaft of more. */
    g_autoptr(Yard) yard = yard_new(solver, 256, 96);
    fill(yard->sand, "rock", 0, 0, 256, 10);
    fill(yard->sand, "rock", 0, 34, 256, 62);
    fill(yard->sand, "sand", 100, 10, 40, 24);
    fill(yard->sand, "sand", 112, 34, 16, 60);
    TpEntity walker = add_walker(yard);
    run(yard, 120);
    CharacterController *legs = tp_get(yard->world, walker, CharacterController);
    legs->move.x = 1;
    run(yard, 180);
    g_assert_cmpfloat(place_of(yard, walker)->position.x, <, 110);
    g_assert_false(legs->is_ploughing);

    legs->plough = true;
    run(yard, 30);
    g_assert_true(legs->is_ploughing);
    g_assert_cmpfloat_with_epsilon(legs->velocity.x, legs->plough_speed, 0.1);
    run(yard, 150);
    g_assert_cmpfloat(place_of(yard, walker)->position.x, >, 190);
    g_assert_false(legs->is_ploughing);
    g_assert_cmpint(count(yard->sand, "sand", NULL), ==, 40 * 24 + 16 * 60);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_solver("bodies-rest-on-rock-and-sand", test_bodies_rest_on_rock_and_sand);
    add_for_each_solver("seams-do-not-snag", test_seams_do_not_snag);
    add_for_each_solver("no-bullet-passes-one-cell", test_no_bullet_passes_one_cell);
    add_for_each_solver("rising-sand-swallows-nothing", test_rising_sand_swallows_nothing);
    add_for_each_solver("buried-treasure-stays", test_buried_treasure_stays);
    add_for_each_solver("blasts-push-bodies", test_blasts_push_bodies);
    add_for_each_solver("colliders-float-by-mass", test_colliders_float_by_mass);
    add_for_each_solver("characters-step-into-low-tunnels", test_characters_step_into_low_tunnels);
    add_for_each_solver("characters-plough-through-heaps", test_characters_plough_through_heaps);
    g_test_add_func("/rigid/box-slides-down-a-slope-of-cells",
                    test_box_slides_down_a_slope_of_cells);
    g_test_add_func("/rigid/only-changes-near-bodies-are-traced",
                    test_only_changes_near_bodies_are_traced);
    return run_tests();
}
