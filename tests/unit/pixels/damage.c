/* Pixel bodies that are made, cut, burnt and dissolved. */
#include "yard.h"

#include "physics/pixels/map.h"

static uint32_t carve(Yard *yard, TpEntity entity, TpSandStroke stroke)
{
    g_autoptr(GError) error = NULL;
    uint32_t removed = 0;
    tp_pixels_carve(yard->stage->pixels, entity, &stroke, &removed, &error);
    g_assert_no_error(error);
    return removed;
}

static TpEntity body_at(Yard *yard, float x, float y)
{
    return tp_pixels_at(yard->stage->pixels, (TpVec2){x, y});
}

static void test_pieces_keep_their_velocity(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 128, 128);
    TpEntity bar = add_crate(yard, "teak", (TpVec2){64, 64}, (TpIVec2){61, 10});
    rigid_of(yard, bar)->velocity = (TpVec2){30, 10};
    rigid_of(yard, bar)->angular_velocity = 180 / G_PI;
    rigid_of(yard, bar)->bounciness = 0.25f;
    stamp_now(yard);
    g_assert_cmpuint(carve(yard, bar, (TpSandStroke){{74, 50}, {74, 80}}), ==, 10);

    TpEntity piece = body_at(yard, 85, 64);
    g_assert_cmpuint(body_at(yard, 50, 64), ==, bar);
    g_assert_cmpuint(tp_pixels_count(yard->stage->pixels, bar), ==, 400);
    g_assert_cmpuint(tp_pixels_count(yard->stage->pixels, piece), ==, 200);
    g_assert_cmpint(count(yard->sand, "teak", NULL), ==, 600);
    /* Their centres are 10.5 cells to the left and 20.5 to the right, at a radian a second. */
    g_assert_cmpfloat_with_epsilon(rigid_of(yard, bar)->velocity.y, 10 - 10.5, 1e-3);
    g_assert_cmpfloat_with_epsilon(rigid_of(yard, piece)->velocity.y, 10 + 20.5, 1e-3);
    g_assert_cmpfloat_with_epsilon(rigid_of(yard, piece)->velocity.x, 30, 1e-3);
    g_assert_cmpfloat(rigid_of(yard, piece)->angular_velocity, ==,
                      rigid_of(yard, bar)->angular_velocity);
    g_assert_cmpfloat(rigid_of(yard, piece)->bounciness, ==, 0.25f);

    yard->stage->gravity = (TpVec2){0};
    run(yard, 1);
    g_assert_cmpfloat_with_epsilon(rigid_of(yard, bar)->velocity.y, 10 - 10.5, 0.1);
    g_assert_cmpfloat_with_epsilon(rigid_of(yard, piece)->velocity.y, 10 + 20.5, 0.1);
}

static void test_cuts_conserve_pixels(TpSolver solver)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    uint32_t crumbs = 0;
    uint32_t bodies = 0;
    for (int round = 0; round < 20; round++) {
        g_autoptr(Yard) yard = yard_new(solver, 128, 128);
        TpEntity crate = add_crate(yard, "teak", (TpVec2){64, 64}, (TpIVec2){40, 30});
        place_of(yard, crate)->rotation = round * 19;
        run(yard, 1);
        uint32_t removed = 0;
        for (int cut = 0; cut < 8; cut++) {
            TpVec2 ends[2];
            for (int i = 0; i < 2; i++)
                ends[i] = (TpVec2){g_rand_double_range(random, 30, 98),
                                   g_rand_double_range(random, 30, 98)};
            removed += carve(yard, 0, (TpSandStroke){ends[0], ends[1], cut % 2});
        }
        uint32_t flying = count(yard->sand, "teak", NULL) -
                          count(yard->sand, "teak", &(TpSandRect){0, 0, 128, 128});
        g_assert_cmpuint(count_pixels(yard) + flying + removed, ==, 40 * 30);
        crumbs += flying;
        bodies += count_bodies(yard);

        /* Moving about costs the pieces nothing. */
        uint32_t pixels = count_pixels(yard);
        run(yard, 60);
        g_assert_cmpuint(count_pixels(yard), ==, pixels);
    }
    g_assert_cmpuint(crumbs, >, 20);
    g_assert_cmpuint(bodies, >, 40);
}

static void test_collider_follows_the_carving(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 96, 96);
    TpEntity block = add_crate(yard, "teak", (TpVec2){48, 20}, (TpIVec2){60, 40});
    TpEntity box = add_box(yard, (TpVec2){48, 44}, (TpVec2){6, 6});
    run(yard, 90);
    g_assert_cmpfloat_with_epsilon(place_of(yard, box)->position.y, 43, 1.2);
    float mass = rigid_of(yard, block)->mass;

    uint32_t removed = carve(yard, block, (TpSandStroke){{48, 50}, {48, 22}, 10});
    run(yard, 90);
    g_assert_cmpfloat_with_epsilon(place_of(yard, box)->position.y, 16, 2);
    g_assert_cmpfloat_with_epsilon(rigid_of(yard, block)->mass / mass, 1 - removed / 2400.0, 1e-4);
}

/* A beam that is welded at (36, 60), by its left end. */
typedef enum {
    ON_BEAM,
    ON_CHILD,
    ON_POST
} JointPlace;

static TpEntity add_welded_beam(Yard *yard, JointPlace where)
{
    TpEntity beam = add_crate(yard, "teak", (TpVec2){64, 60}, (TpIVec2){60, 6});
    Joint weld = {.kind = TP_JOINT_WELD, .anchor = {-28, 0}};
    TpEntity holder = where == ON_BEAM ? beam : tp_create(yard->world, TP_TYPES(TP_ID(Transform)));
    if (where == ON_CHILD)
        g_assert_true(tp_set_parent(yard->world, holder, beam, NULL));
    if (where == ON_POST) {
        place_of(yard, holder)->position = (TpVec2){64, 60};
        weld.other = beam;
    }
    tp_set_id(yard->world, holder, TP_ID(Joint), &weld);
    run(yard, 10);
    return beam;
}

static void test_joints_go_with_their_anchors(void)
{
    for (JointPlace where = ON_BEAM; where <= ON_POST; where++) {
        g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 128, 96);
        TpEntity beam = add_welded_beam(yard, where);
        /* Losing its free end leaves it welded. */
        carve(yard, beam, (TpSandStroke){{85, 40}, {85, 80}, 1});
        run(yard, 60);
        g_assert_cmpuint(body_at(yard, 60, 60), ==, beam);

        carve(yard, beam, (TpSandStroke){{49, 40}, {49, 80}, 1});
        TpEntity stub = body_at(yard, 40, 60);
        g_assert_true(stub && stub != beam);
        run(yard, 60);
        g_assert_cmpfloat_with_epsilon(place_of(yard, stub)->position.y, 60, 0.5);
        g_assert_cmpfloat(place_of(yard, beam)->position.y, <, 20);

        carve(yard, stub, (TpSandStroke){{36, 60}, {36, 60}, 1.5f});
        run(yard, 60);
        g_assert_cmpfloat(place_of(yard, stub)->position.y, <, 20);
    }
}

static void test_separate_solids_make_separate_bodies(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 96, 96);
    fill(yard->sand, "wall", 0, 0, 40, 40);
    fill(yard->sand, "rock", 10, 60, 12, 10);
    fill_at(yard->sand, "metal", (TpSandRect){60, 60, 10, 10}, 600);
    run(yard, 1);
    TpEntity rock =
        tp_pixels_make_body(yard->stage->pixels, (TpSandRect){0, 50, 96, 40}, NULL, NULL);
    g_assert_cmpuint(tp_pixels_count(yard->stage->pixels, rock), ==, 120);
    g_assert_cmpuint(count_bodies(yard), ==, 2);
    run(yard, 45);
    g_assert_cmpint(count(yard->sand, "rock", &(TpSandRect){0, 40, 40, 12}), ==, 120);
    g_assert_cmpint(count(yard->sand, "metal", &(TpSandRect){40, 0, 56, 12}), ==, 100);
    g_assert_cmpfloat(temperature_at(yard->sand, 65, 5), >, 400);

    fill(yard->sand, "rock", 80, 80, 2, 2);
    TpEntity pebble =
        tp_pixels_make_body(yard->stage->pixels, (TpSandRect){70, 70, 20, 20}, NULL, NULL);
    g_assert_cmpuint(tp_pixels_count(yard->stage->pixels, pebble), ==, 4);
}

static void test_acid_eats_through(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 96, 96);
    TpEntity beam = add_crate(yard, "wood", (TpVec2){48, 60}, (TpIVec2){80, 4});
    rigid_of(yard, beam)->is_static = true;
    fill(yard->sand, "wall", 62, 62, 1, 30);
    fill(yard->sand, "wall", 69, 62, 1, 30);
    fill(yard->sand, "acid", 63, 62, 6, 12);
    for (int tick = 0; tick < 1200 && count_bodies(yard) == 1; tick++)
        run(yard, 1);
    g_assert_cmpuint(count_bodies(yard), ==, 2);
    TpEntity piece = body_at(yard, 85, 60);
    g_assert_cmpuint(piece, !=, beam);
    run(yard, 40);
    g_assert_cmpfloat(place_of(yard, piece)->position.y, <, 20);
    g_assert_cmpfloat(place_of(yard, beam)->position.y, ==, 60);
}

static void test_turned_crate_burns_away(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 64, 96);
    TpEntity crate = add_crate(yard, "wood", (TpVec2){32, 24}, (TpIVec2){16, 16});
    rigid_of(yard, crate)->is_static = true;
    place_of(yard, crate)->rotation = 45;
    stamp_now(yard);
    bool has_glowed = false;
    for (int tick = 0; tick < 3000 && count_bodies(yard) > 0; tick++) {
        if (tick % 10 == 0)
            fill(yard->sand, "fire", 0, 0, 64, 40);
        run(yard, 1);
        const PixelBody *body = tp_get(yard->world, crate, PixelBody);
        has_glowed |= body && body->materials.handle;
    }
    g_assert_true(has_glowed);
    g_assert_cmpuint(count_bodies(yard), ==, 0);
    run(yard, 5);
    g_assert_cmpuint(tp_sand_count_in(yard->sand, NULL, (TpSandFilter){.with = TP_CELL_BODY}), ==,
                     0);
}

static void test_melting_keeps_the_mass(void)
{
    for (int degrees = 0; degrees <= 45; degrees += 15) {
        g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 64, 64);
        TpEntity block = add_crate(yard, "ice", (TpVec2){32, 40}, (TpIVec2){20, 20});
        rigid_of(yard, block)->is_static = true;
        place_of(yard, block)->rotation = degrees;
        stamp_now(yard);
        for (int tick = 0; tick < 2000 && count_bodies(yard) > 0; tick++) {
            g_assert_true(
                tp_sand_heat(yard->sand, &(TpSandStroke){{32, 40}, {32, 40}, 18}, 3, NULL));
            run(yard, 1);
        }
        g_assert_cmpuint(count_bodies(yard), ==, 0);
        int mass = count(yard->sand, "water", NULL) + count(yard->sand, "ice", NULL) +
                   count(yard->sand, "steam", NULL) + count(yard->sand, "snow", NULL);
        g_test_message("400 pixels at %d degrees melt to %d cells", degrees, mass);
        g_assert_cmpint(ABS(mass - 400), <=, degrees == 0 ? 0 : 20);
    }
}

static void test_body_is_made_of_cells(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 64, 96);
    fill_at(yard->sand, "metal", (TpSandRect){20, 60, 21, 10}, 600);
    fill(yard->sand, "wall", 20, 70, 4, 6);
    run(yard, 1);
    TpEntity body =
        tp_pixels_make_body(yard->stage->pixels, (TpSandRect){0, 0, 64, 96}, NULL, NULL);
    g_assert_cmpuint(tp_pixels_count(yard->stage->pixels, body), ==, 234);
    g_assert_cmpint(count(yard->sand, "metal", &(TpSandRect){20, 60, 21, 10}), ==, 210);

    /* Nothing is left behind to stop it, and it takes its heat along. */
    run(yard, 12);
    g_assert_cmpfloat_with_epsilon(rigid_of(yard, body)->velocity.y, -GRAVITY * 12 / 60.0, 1);
    run(yard, 30);
    g_assert_cmpint(count(yard->sand, "metal", &(TpSandRect){0, 0, 64, 12}), ==, 210);
    g_assert_cmpint(count(yard->sand, "wall", NULL), ==, 24);
    g_assert_cmpfloat(temperature_at(yard->sand, 30, 5), >, 400);

    g_autoptr(GError) error = NULL;
    g_assert_cmpuint(
        tp_pixels_make_body(yard->stage->pixels, (TpSandRect){0, 0, 64, 96}, NULL, &error), ==, 0);
    g_assert_error(error, TP_ERROR, TP_ERROR_NOT_FOUND);
}

static void test_erasing_cells_carves(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 96, 64);
    add_crate(yard, "teak", (TpVec2){48, 5}, (TpIVec2){60, 10});
    run(yard, 90);
    fill(yard->sand, "air", 40, 0, 2, 20);
    run(yard, 2 * TP_SAND_MIRROR_DELAY + 2);
    g_assert_cmpuint(count_bodies(yard), ==, 2);
    g_assert_cmpuint(count_pixels(yard), ==, 580);
}

static void test_bodies_outlast_new_materials(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 64, 128);
    TpEntity crate = add_crate(yard, "metal", (TpVec2){32, 100}, (TpIVec2){10, 10});
    stamp_now(yard);
    g_assert_true(tp_sand_heat(yard->sand, &(TpSandStroke){{32, 100}, {32, 100}, 10}, 500, NULL));
    run(yard, 10);
    float mass = rigid_of(yard, crate)->mass;

    tp_material_tables_unref(yard->tables);
    yard->tables =
        tables_with("{\"name\": \"aaa\"}", "{\"name\": \"metal\", \"density\": 1000}", NULL);
    g_assert_true(tp_sand_set_tables(yard->sand, yard->tables, NULL));
    run(yard, 50);
    g_assert_cmpint(count(yard->sand, "metal", NULL), ==, 100);
    g_assert_cmpuint(count_pixels(yard), ==, 100);
    g_assert_cmpfloat(rigid_of(yard, crate)->mass, <, mass / 2);
    g_assert_cmpfloat(temperature_at(yard->sand, 32, 5), >, 200);
}

static void test_drawn_diagonals_hold(void)
{
    g_autoptr(Yard) yard = yard_new(TP_SOLVER_RIGID, 64, 64);
    TpEntity stick = add_drawn(yard, "teak", (TpVec2){32, 32}, "4# 4# 4# 4.# 5.# 6.4# 6.4# 6.4#");
    g_assert_cmpuint(carve(yard, stick, (TpSandStroke){{27.5f, 35.5f}, {27.5f, 35.5f}}), ==, 1);
    g_assert_cmpuint(count_bodies(yard), ==, 1);
    g_assert_cmpstr(tp_text_string(yard->store, tp_get(yard->world, stick, PixelBody)->pixels), ==,
                    ".3#6. 4#6. 4#6. 4.#5. 5.#4. 6.4# 6.4# 6.4#");
}

static void test_bad_text_is_refused(void)
{
    const char *bad[] = {"#?#", "3", "0#", "513#", "99999999999#", "# 12 #", "é", "500#13."};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(tp_map_check_text(bad[i], &error));
        g_assert_nonnull(strstr(error->message, "of the pixels"));
    }
    g_assert_true(tp_map_check_text(" 512#\n.a.Z ", NULL));
}

/* Whatever the solver is given, it does not abort. */
static void test_odd_bodies_are_harmless(TpSolver solver)
{
    g_autoptr(Yard) yard = yard_new(solver, 128, 128);
    const char *drawings[] = {
        "#", ".", " ", "#. .#", "a", "?", "#510.#", "512#", "#.#.# .#.#. #.#.#"};
    for (size_t i = 0; i < G_N_ELEMENTS(drawings); i++)
        add_drawn(yard, "teak", (TpVec2){64, 20 + 10 * i}, drawings[i]);
    add_crate(yard, "teak", (TpVec2){20, 20}, (TpIVec2){0, 5});
    add_crate(yard, "teak", (TpVec2){20, 20}, (TpIVec2){5, 100000});
    add_crate(yard, "air", (TpVec2){20, 20}, (TpIVec2){5, 5});
    add_crate(yard, "", (TpVec2){20, 20}, (TpIVec2){5, 5});
    const float numbers[] = {NAN, INFINITY, -1e30f, 9e6f};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        add_crate(yard, "teak", (TpVec2){numbers[i], 20}, (TpIVec2){5, 5});
        place_of(yard, add_crate(yard, "teak", (TpVec2){90, 20}, (TpIVec2){5, 5}))->rotation =
            numbers[i];
        rigid_of(yard, add_crate(yard, "teak", (TpVec2){100, 20}, (TpIVec2){5, 5}))->velocity.y =
            numbers[i];
    }
    g_autoptr(GString) lace = g_string_new(NULL);
    for (int i = 0; i < 100 * 101; i++)
        g_string_append_c(lace, i % 101 == 100 ? ' ' : i % 2 ? '#' : '.');
    TpEntity laced = add_drawn(yard, "teak", (TpVec2){300, 64}, lace->str);
    fill(yard->sand, "water", 0, 0, 128, 30);
    run(yard, 20);
    g_assert_cmpuint(tp_pixels_count(yard->stage->pixels, laced), ==, 5000);
    g_assert_cmpint(count(yard->sand, "water", NULL), ==, 128 * 30);

    g_assert_false(tp_pixels_carve(yard->stage->pixels, 0, &(TpSandStroke){{NAN, 0}}, NULL, NULL));
    g_assert_cmpuint(carve(yard, 0, (TpSandStroke){{64, 64}, {300, 64}, 1000}), >, 5000);
    run(yard, 5);
    g_assert_false(tp_alive(yard->world, laced));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rigid/pieces-keep-their-velocity", test_pieces_keep_their_velocity);
    g_test_add_func("/rigid/turned-crate-burns-away", test_turned_crate_burns_away);
    g_test_add_func("/rigid/melting-keeps-the-mass", test_melting_keeps_the_mass);
    g_test_add_func("/rigid/erasing-cells-carves", test_erasing_cells_carves);
    g_test_add_func("/rigid/bodies-outlast-new-materials", test_bodies_outlast_new_materials);
    g_test_add_func("/rigid/drawn-diagonals-hold", test_drawn_diagonals_hold);
    g_test_add_func("/text/bad-text-is-refused", test_bad_text_is_refused);
    g_test_add_func("/rigid/joints-go-with-their-anchors", test_joints_go_with_their_anchors);
    add_for_each_solver("separate-solids-make-separate-bodies",
                        test_separate_solids_make_separate_bodies);
    add_for_each_solver("cuts-conserve-pixels", test_cuts_conserve_pixels);
    add_for_each_solver("collider-follows-the-carving", test_collider_follows_the_carving);
    add_for_each_solver("acid-eats-through", test_acid_eats_through);
    add_for_each_solver("body-is-made-of-cells", test_body_is_made_of_cells);
    add_for_each_solver("odd-bodies-are-harmless", test_odd_bodies_are_harmless);
    return run_tests();
}
