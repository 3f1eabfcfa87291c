/* Pixel bodies among the cells: the room that they take, and what they carry and float in. */
#include "yard.h"

#include "../devices.h"
#include "sand/stamp.h"
#include <tephra/character.h>
#include <tephra/scene.h>

static int count_in(Yard *yard, const char *material, int x, int y, int width, int height)
{
    return count(yard->sand, material, &(TpSandRect){x, y, width, height});
}

static void test_no_gaps_at_any_angle(void)
{
    enum {
        SIDE = 48
    };
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, SIDE, SIDE);
    TpEntity crate = add_crate(yard, "teak", (TpVec2){0}, (TpIVec2){25, 18});
    int worst = 0;
    for (int degrees = 0; degrees < 360; degrees++) {
        Transform place = {{24 + degrees % 7 / 7.0f, 24 + degrees % 5 / 5.0f}, {1, 1}, degrees};
        *place_of(yard, crate) = place;
        stamp_now(yard);
        TpSandCell cells[SIDE][SIDE];
        g_assert_true(tp_stamp_read(yard->sand, (TpSandRect){0, 0, SIDE, SIDE}, cells[0], NULL));
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                TpVec2 local = tp_transform_point_back(&place, (TpVec2){x + 0.5f, y + 0.5f});
                float outside = fmaxf(fabsf(local.x) - 12.5f, fabsf(local.y) - 9);
                if (fabsf(outside) > 0.01f)
                    g_assert_cmpint((cells[y][x].flags & TP_CELL_BODY) != 0, ==, outside < 0);
            }
        }
        worst = MAX(worst, ABS(count(yard->sand, "teak", NULL) - 25 * 18));
    }
    g_test_message("a body of 450 pixels is always within %d of that in cells", worst);
    g_assert_cmpint(worst, <=, 25);

    tp_destroy(yard->world, crate);
    stamp_now(yard);
    g_assert_cmpint(count(yard->sand, "air", NULL), ==, SIDE * SIDE);
}

static void test_thin_box_holds_water_as_it_turns(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 96, 128);
    TpEntity box = add_bucket(yard, "teak", (TpVec2){48, 80}, (TpIVec2){32, 32}, 1, true);
    rigid_of(yard, box)->is_kinematic = true;
    rigid_of(yard, box)->angular_velocity = 90;
    stamp_now(yard);
    fill(yard->sand, "water", 33, 65, 30, 15);
    run(yard, 240);
    g_assert_cmpint(count(yard->sand, "water", NULL), ==, 450);
    int leaked = count_in(yard, "water", 0, 0, 96, 50);
    g_test_message("%d of 450 cells leak in a turn", leaked);
    g_assert_cmpint(leaked, <=, 450 / 100);
}

static void test_plank_holds_up_sand(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 96, 96);
    fill(yard->sand, "rock", 0, 0, 14, 30);
    fill(yard->sand, "rock", 82, 0, 14, 30);
    TpEntity plank = add_crate(yard, "teak", (TpVec2){48, 32}, (TpIVec2){90, 3});
    run(yard, 30);
    fill(yard->sand, "sand", 38, 50, 20, 20);
    run(yard, 200);
    g_assert_cmpint(count_in(yard, "sand", 0, 33, 96, 30), ==, 400);

    tp_destroy(yard->world, plank);
    run(yard, 200);
    g_assert_cmpint(count_in(yard, "sand", 0, 0, 96, 30), ==, 400);
}

/* The share of a body's cells that are below the water's level, once it has come to rest. */
static double share_under(TpSolver solver, const char *material, TpIVec2 size, float start)
{
    g_autoptr(Yard) yard = yard_new(solver, 128, 128);
    fill(yard->sand, "water", 0, 0, 128, 56);
    TpEntity crate = add_crate(yard, material, (TpVec2){64, start}, size);
    run(yard, 400);
    g_assert_cmpint(count(yard->sand, "water", NULL), ==, 128 * 56);
    g_assert_cmpfloat(fabsf(rigid_of(yard, crate)->velocity.y), <, 5);
    int far_side = place_of(yard, crate)->position.x < 64 ? 108 : 0;
    double share = 0;
    for (int look = 0; look < 20; look++) {
        run(yard, 3);
        double level = count_in(yard, "water", far_side, 0, 20, 128) / 20.0;
        double under = count_in(yard, material, 0, 0, 128, level) +
                       fmod(level, 1) * count_in(yard, material, 0, level, 128, 1);
        share += under / count(yard->sand, material, NULL) / 20;
    }
    g_test_message("%s of %d x %d is %.1f%% under", material, size.x, size.y, 100 * share);
    return share;
}

static void test_bodies_float_by_density(TpSolver solver)
{
    g_assert_cmpfloat_with_epsilon(share_under(solver, "cork", (TpIVec2){20, 20}, 90), 0.5, 0.1);
    g_assert_cmpfloat_with_epsilon(share_under(solver, "cork", (TpIVec2){32, 12}, 14), 0.5, 0.1);
    g_assert_cmpfloat_with_epsilon(share_under(solver, "teak", (TpIVec2){30, 20}, 90), 0.8, 0.1);
    g_assert_cmpfloat_with_epsilon(share_under(solver, "lead", (TpIVec2){16, 16}, 90), 1, 1e-9);
}

static void test_boat_floats_until_it_is_filled(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 160, 128);
    fill(yard->sand, "water", 0, 0, 160, 60);
    TpEntity boat = add_bucket(yard, "lead", (TpVec2){80, 78}, (TpIVec2){70, 34}, 2, false);
    run(yard, 300);
    g_assert_cmpfloat(place_of(yard, boat)->position.y, >, 58);
    for (int tick = 0; tick < 200; tick += 5) {
        fill(yard->sand, "sand", place_of(yard, boat)->position.x - 20, 110, 40, 1);
        run(yard, 5);
    }
    run(yard, 300);
    g_assert_cmpfloat(place_of(yard, boat)->position.y, <, 30);
}

/* Drops a wooden body on a pool, and watches it for two seconds after the first five. */
static void check_comes_to_rest(TpSolver solver, int pool, TpIVec2 size, const char *pixels)
{
    g_autoptr(Yard) yard = yard_new(solver, pool, 108);
    fill(yard->sand, "water", 0, 0, pool, 42);
    TpEntity body = add_drawn(yard, "wood", (TpVec2){pool / 2.0f, 52}, pixels);
    tp_get(yard->world, body, PixelBody)->size = size;
    run(yard, 300);
    TpVec2 least = {INFINITY, INFINITY}; /* height and angle */
    TpVec2 most = {-INFINITY, -INFINITY};
    for (int tick = 0; tick < 120; tick++) {
        run(yard, 1);
        const Transform *place = place_of(yard, body);
        least = (TpVec2){fminf(least.x, place->position.y), fminf(least.y, place->rotation)};
        most = (TpVec2){fmaxf(most.x, place->position.y), fmaxf(most.y, place->rotation)};
    }
    g_test_message("%d x %d floats at %.2f, and swings by %.2f cells and %.1f degrees", size.x,
                   size.y, least.x, most.x - least.x, most.y - least.y);
    g_assert_cmpfloat(least.x, >, 40);
    g_assert_cmpfloat(most.x - least.x, <, 0.5);
    g_assert_cmpfloat(most.y - least.y, <, 1);
}

static void test_light_bodies_come_to_rest(TpSolver solver)
{
    check_comes_to_rest(solver, 64, (TpIVec2){30, 4}, "");
    check_comes_to_rest(solver, 192, (TpIVec2){60, 3}, "");
    check_comes_to_rest(solver, 128, (TpIVec2){12, 6}, "");
    for (int pool = 64; pool <= 192; pool += 128)
        check_comes_to_rest(
            solver, pool, (TpIVec2){28, 8},
            "2#24.2# 2#24.2# 2#24.2# .2#22.2#. .2#22.2#. 2.3#18.3#2. 3.22#3. 5.18#5.");
}

static TpEntity add_character(Yard *yard, TpVec2 position, TpVec2 size)
{
    TpEntity entity = tp_create(
        yard->world, TP_TYPES(TP_ID(Transform), TP_ID(Collider), TP_ID(CharacterController)));
    place_of(yard, entity)->position = position;
    tp_get(yard->world, entity, Collider)->size = size;
    return entity;
}

static void test_raft_bears_a_character(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 100, 80);
    fill(yard->sand, "water", 0, 0, 100, 40);
    TpEntity raft = add_crate(yard, "cork", (TpVec2){50, 46}, (TpIVec2){50, 12});
    TpEntity hero = add_character(yard, (TpVec2){50, 60}, (TpVec2){7, 13});
    run(yard, 120);
    rigid_of(yard, raft)->velocity.y = -120;
    run(yard, 300);
    /* The two weigh as much as 402 cells of water: a draught of 8, in a level that is 4 higher. */
    g_test_message("the raft floats at %.2f", place_of(yard, raft)->position.y);
    g_assert_cmpfloat_with_epsilon(place_of(yard, raft)->position.y, 44 - 8 + 6, 1.5);
    g_assert_true(tp_get(yard->world, hero, CharacterController)->ground == raft);
}

/* Reading all that it covers would take these steps minutes. */
static void test_giant_does_not_swim_in_a_pond(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_ARCADE, 64, 64);
    fill(yard->sand, "water", 0, 0, 64, 40);
    TpEntity giant = add_character(yard, (TpVec2){32, 50000}, (TpVec2){100000, 100000});
    run(yard, 600);
    g_assert_false(tp_get(yard->world, giant, CharacterController)->is_swimming);
    g_assert_cmpfloat_with_epsilon(place_of(yard, giant)->position.y, 50000, 1);
}

static void check_bucket_keeps(TpSolver solver, const char *material, bool is_kinematic)
{
    g_autoptr(Yard) yard = yard_new(solver, 256, 192);
    TpEntity bucket = add_bucket(yard, "teak", (TpVec2){40, 40}, (TpIVec2){36, 36}, 3, false);
    rigid_of(yard, bucket)->is_kinematic = is_kinematic;
    rigid_of(yard, bucket)->gravity_scale = 0;
    stamp_now(yard);
    fill(yard->sand, material, 25, 25, 30, 22);
    run(yard, 30);

    const TpVec2 legs[] = {{60, 0}, {0, 60}, {100, 30}, {-120, 0}, {0, -60}, {13, 7}, {0, 0}};
    for (size_t leg = 0; leg < G_N_ELEMENTS(legs); leg++) {
        rigid_of(yard, bucket)->velocity = legs[leg];
        run(yard, 60);
    }
    TpVec2 at = place_of(yard, bucket)->position;
    g_assert_cmpfloat_with_epsilon(at.x, 93, 1);
    g_assert_cmpfloat_with_epsilon(at.y, 77, 1);
    int kept = count_in(yard, material, at.x - 18, at.y - 18, 36, 36);
    g_test_message("it keeps %d of 660 cells of %s", kept, material);
    g_assert_cmpint(kept, >=, 0.95 * 660);
    g_assert_cmpint(count(yard->sand, material, NULL), ==, 660);
}

static void test_moving_bucket_keeps_its_load(TpSolver solver)
{
    check_bucket_keeps(solver, "sand", true);
    check_bucket_keeps(solver, "sand", false);
    check_bucket_keeps(solver, "water", true);
}

static int flying(Yard *yard, const char *material)
{
    TpIVec2 size = tp_sand_size(yard->sand);
    return count(yard->sand, material, NULL) - count_in(yard, material, 0, 0, size.x, size.y);
}

static void test_ploughing_throws_particles(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 256, 256);
    fill(yard->sand, "sand", 0, 0, 256, 60);
    TpEntity ball = add_crate(yard, "lead", (TpVec2){200, 230}, (TpIVec2){16, 16});
    tp_get(yard->world, ball, PixelBody)->image = tp_text(yard->store, "Circle");
    int most = 0;
    float lowest = INFINITY;
    for (int tick = 0; tick < 120; tick++) {
        run(yard, 1);
        most = MAX(most, flying(yard, "sand"));
        lowest = fminf(lowest, place_of(yard, ball)->position.y);
        g_assert_cmpint(count(yard->sand, "sand", NULL), ==, 256 * 60);
    }
    g_test_message("a ball sinks to %.1f, and has %d cells in the air", lowest, most);
    g_assert_cmpint(most, >, 30);
    g_assert_cmpfloat(lowest, <, 64);
    g_assert_cmpfloat(lowest, >, 30);

    TpEntity blade = add_crate(yard, "teak", (TpVec2){10, 62}, (TpIVec2){4, 24});
    rigid_of(yard, blade)->is_kinematic = true;
    rigid_of(yard, blade)->velocity.x = 120;
    run(yard, 40);
    g_assert_cmpint(flying(yard, "sand"), >, 30);
    g_assert_cmpint(count(yard->sand, "teak", NULL), ==, 4 * 24);
    g_assert_cmpint(count(yard->sand, "sand", NULL), ==, 256 * 60);
}

static void test_full_pool_loses_nothing(void)
{
    g_autoptr(Yard) yard =
        yard_new_on(TP_SOLVER_RIGID, (TpSandDesc){.size = {96, 128}, .particles = 64});
    fill(yard->sand, "water", 0, 0, 96, 50);
    add_crate(yard, "lead", (TpVec2){48, 110}, (TpIVec2){24, 24});
    for (int tick = 0; tick < 120; tick++) {
        run(yard, 1);
        g_assert_cmpint(count(yard->sand, "water", NULL), ==, 96 * 50);
    }
    g_assert_cmpuint(count_pixels(yard), ==, 24 * 24);
}

static void test_bodies_past_the_limit_have_no_cells(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_ARCADE, 32, 32);
    TpEntity huge = 0;
    for (int i = 0; i < 4; i++)
        huge = add_crate(yard, "teak", (TpVec2){1000 * (i + 1), 0}, (TpIVec2){500, 500});
    rigid_of(yard, add_crate(yard, "cork", (TpVec2){16, 16}, (TpIVec2){4, 4}))->is_static = true;
    run(yard, 1);
    g_assert_cmpint(count(yard->sand, "cork", NULL), ==, 0);
    tp_destroy(yard->world, huge);
    run(yard, 1 + TP_SAND_MIRROR_DELAY);
    g_assert_cmpint(count(yard->sand, "cork", NULL), ==, 16);
}

static void test_bodies_turn_and_push_each_other(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 256, 128);
    yard->stage->gravity = (TpVec2){0};
    TpEntity bar = add_crate(yard, "teak", (TpVec2){128, 64}, (TpIVec2){6, 48});
    TpEntity stone = add_crate(yard, "lead", (TpVec2){100, 82}, (TpIVec2){8, 8});
    rigid_of(yard, stone)->velocity.x = 60;
    run(yard, 40);
    const RigidBody *hit = rigid_of(yard, bar);
    const RigidBody *hitter = rigid_of(yard, stone);
    g_assert_cmpfloat_with_epsilon(hit->mass / hitter->mass, (6 * 48 * 800.0) / (64 * 4000), 1e-4);
    g_assert_cmpfloat(hit->angular_velocity, <, -30);
    g_assert_cmpfloat_with_epsilon(hit->mass * hit->velocity.x / hitter->mass + hitter->velocity.x,
                                   60, 0.1);
}

static void test_player_can_be_a_pixel_body(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 256, 96);
    fill(yard->sand, "sand", 0, 0, 256, 20);
    TpEntity player = add_crate(yard, "teak", (TpVec2){30, 30}, (TpIVec2){10, 18});
    rigid_of(yard, player)->fixed_rotation = true;
    tp_add(yard->world, player, CharacterController);
    run(yard, 30);
    tp_get(yard->world, player, CharacterController)->move.x = 1;
    run(yard, 60);
    TpVec2 at = place_of(yard, player)->position;
    g_assert_cmpfloat(at.x, >, 80);
    g_assert_cmpfloat_with_epsilon(at.y, 29, 1);
    g_assert_cmpint(count_in(yard, "teak", at.x - 6, 19, 13, 20), ==, 180);
}

static void test_negative_scale_mirrors(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 64, 64);
    TpEntity step = add_drawn(yard, "teak", (TpVec2){32, 2}, "8#8. 8#8. 16# 16#");
    rigid_of(yard, step)->is_static = true;
    place_of(yard, step)->scale.x = -1;
    TpEntity box = add_box(yard, (TpVec2){36, 12}, (TpVec2){4, 4});
    run(yard, 60);
    g_assert_cmpint(count_in(yard, "teak", 32, 2, 8, 2), ==, 16);
    g_assert_cmpfloat_with_epsilon(place_of(yard, box)->position.y, 6, 0.6);
}

static void test_bodies_need_no_sand(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 0, 0);
    rigid_of(yard, add_crate(yard, "rock", (TpVec2){-500, -4}, (TpIVec2){200, 8}))->is_static =
        true;
    TpEntity crate = add_crate(yard, "teak", (TpVec2){-500, 30}, (TpIVec2){40, 10});
    run(yard, 60);
    g_assert_cmpfloat_with_epsilon(place_of(yard, crate)->position.y, 5, 0.6);
    g_assert_true(tp_pixels_carve(yard->stage->pixels, crate,
                                  &(TpSandStroke){{-499.5f, -9}, {-499.5f, 20}}, NULL, NULL));
    g_assert_cmpuint(count_bodies(yard), ==, 3);
}

static void test_resting_bodies_let_the_sand_sleep(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 128, 96);
    fill(yard->sand, "rock", 0, 0, 128, 10);
    for (int i = 0; i < 4; i++)
        place_of(yard,
                 add_crate(yard, "teak", (TpVec2){40 + i * 12, 22 + i * 18}, (TpIVec2){14, 12}))
            ->rotation = i * 20;
    run(yard, 400);
    g_assert_cmpuint(awake_chunks(yard->sand), ==, 0);
}

/* Water, fire, acid, a blast and a cut, with bodies in all of it. */
static uint64_t play_busy_scene(TpSolver solver, TpSandDesc sand)
{
    sand.size = (TpIVec2){100, 100};
    g_autoptr(Yard) yard = yard_new_on(solver, sand);
    make_busy(yard->sand);
    const char *materials[] = {"wood", "ice", "metal", "wood", "cork"};
    for (int i = 0; i < 5; i++) {
        TpEntity crate = add_crate(yard, materials[i], (TpVec2){12 + i * 19, 76}, (TpIVec2){14, 9});
        rigid_of(yard, crate)->velocity.y = -60 * i;
        place_of(yard, crate)->rotation = 17 * i;
    }
    run(yard, 20);
    g_assert_true(
        tp_pixels_carve(yard->stage->pixels, 0, &(TpSandStroke){{0, 50}, {100, 46}}, NULL, NULL));
    g_assert_true(tp_sand_explode(yard->sand, (TpSandBlast){{50, 40}, 14, 50}, NULL));
    g_assert_cmpuint(
        tp_pixels_make_body(yard->stage->pixels, (TpSandRect){72, 20, 10, 20}, NULL, NULL), !=, 0);
    run(yard, 60);

    uint64_t hash = hash_of(yard->sand);
    g_autoptr(GArray) entities = tp_world_entities(yard->world);
    g_assert_cmpuint(entities->len, >, 3);
    for (guint i = 0; i < entities->len; i++) {
        g_autofree char *state =
            tp_entity_capture(yard->world, g_array_index(entities, TpEntity, i));
        hash = hash * 31 + g_str_hash(state);
    }
    return hash;
}

static void test_every_back_end_plays_alike(TpSolver solver)
{
    uint64_t hash = play_busy_scene(solver, (TpSandDesc){0});
    g_assert_cmphex(play_busy_scene(solver, (TpSandDesc){0}), ==, hash);
    g_assert_cmphex(play_busy_scene(solver, (TpSandDesc){.never_sleep = true}), ==, hash);
    g_assert_cmphex(play_busy_scene(solver, (TpSandDesc){.backend = TP_SAND_GPU}), ==, hash);
    g_assert_cmphex(play_busy_scene(solver, (TpSandDesc){.seed = 1}), !=, hash);
}

static void test_device_plays_alike(void)
{
    g_assert_cmphex(play_busy_scene(TP_SOLVER_RIGID, (TpSandDesc){.backend = TP_SAND_GPU}), ==,
                    play_busy_scene(TP_SOLVER_RIGID, (TpSandDesc){0}));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rigid/no-gaps-at-any-angle", test_no_gaps_at_any_angle);
    g_test_add_func("/rigid/thin-box-holds-water-as-it-turns",
                    test_thin_box_holds_water_as_it_turns);
    g_test_add_func("/rigid/bodies-turn-and-push-each-other", test_bodies_turn_and_push_each_other);
    g_test_add_func("/rigid/resting-bodies-let-the-sand-sleep",
                    test_resting_bodies_let_the_sand_sleep);
    g_test_add_func("/rigid/full-pool-loses-nothing", test_full_pool_loses_nothing);
    g_test_add_func("/arcade/bodies-past-the-limit-have-no-cells",
                    test_bodies_past_the_limit_have_no_cells);
    add_for_each_solver("plank-holds-up-sand", test_plank_holds_up_sand);
    add_for_each_solver("bodies-float-by-density", test_bodies_float_by_density);
    add_for_each_solver("boat-floats-until-it-is-filled", test_boat_floats_until_it_is_filled);
    add_for_each_solver("light-bodies-come-to-rest", test_light_bodies_come_to_rest);
    add_for_each_solver("raft-bears-a-character", test_raft_bears_a_character);
    g_test_add_func("/arcade/giant-does-not-swim-in-a-pond", test_giant_does_not_swim_in_a_pond);
    add_for_each_solver("moving-bucket-keeps-its-load", test_moving_bucket_keeps_its_load);
    add_for_each_solver("ploughing-throws-particles", test_ploughing_throws_particles);
    add_for_each_solver("player-can-be-a-pixel-body", test_player_can_be_a_pixel_body);
    add_for_each_solver("negative-scale-mirrors", test_negative_scale_mirrors);
    add_for_each_solver("bodies-need-no-sand", test_bodies_need_no_sand);
    add_for_each_solver("every-back-end-plays-alike", test_every_back_end_plays_alike);
    if (g_test_slow())
        add_on_both("/device-plays-alike", test_device_plays_alike);
    return run_tests();
}
