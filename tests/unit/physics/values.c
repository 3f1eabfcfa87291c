/* Bad values get a warning that names the cause, and never reach one of Box2D's asserts. */
#include "fixture.h"

#include "physics/matter.h"
#include <tephra/character.h>
#include <tephra/log.h>

/* Each is said once in a world, so each case has a solver of its own. */
static void expect_warning(Scene *scene, TpEntity entity, const char *part)
{
    g_autoptr(TpPhysics) physics = tp_physics_new(scene->world, tp_physics_solver(scene->physics));
    catch_warnings();
    for (int i = 0; i < 3; i++)
        tp_physics_step(physics, scene->gravity, TP_STEP);
    g_autofree char *warnings = caught_warnings();
    TpIdBuffer buffer;
    const char *found = strstr(warnings, part);
    if (!found || strstr(found + 1, part) || !strstr(warnings, tp_id(scene->world, entity, buffer)))
        g_error("expected '%s' once, with the entity, in: %s", part, warnings);
    tp_destroy(scene->world, entity);
}

#define EXPECT(part, edit)                                \
    do {                                                  \
        TpEntity it = body(scene, TP_COLLIDER_BOX, 0, 0); \
        (edit);                                           \
        expect_warning(scene, it, part);                  \
    } while (0)

static void test_warnings(Scene *scene, const void *data)
{
    EXPECT("not a number", POSITION(it).x = NAN);
    EXPECT("not a number", RIGID(it).velocity.y = INFINITY);
    EXPECT("not a number", COLLIDER(it).size.y = NAN);
    EXPECT("not a number", COLLIDER(it).friction = NAN);
    EXPECT("no size", COLLIDER(it).size.x = 0);
    EXPECT("no size", tp_get(scene->world, it, Transform)->scale.y = 0);
    EXPECT("mass is clamped", RIGID(it).mass = 0);
    EXPECT("mass is clamped", RIGID(it).mass = NAN);
    EXPECT("not in a line",
           set_points(scene, it, TP_COLLIDER_POLYGON, (TpVec2[]){{0, 0}, {1, 1}, {2, 2}}, 3));
    EXPECT("not convex", set_points(scene, it, TP_COLLIDER_POLYGON,
                                    (TpVec2[]){{0, 0}, {9, 0}, {2, 2}, {0, 9}}, 4));
    EXPECT("needs a Collider",
           (COLLIDER(it).is_trigger = true, tp_add(scene->world, it, CharacterController)));
}

static void test_asking_arcade(Scene *scene, const void *data)
{
    const char *part = "only the rigid solver has";
    EXPECT(part, COLLIDER(it).shape = TP_COLLIDER_CAPSULE);
    EXPECT(part, set_points(scene, it, TP_COLLIDER_CHAIN, (TpVec2[]){{0, 0}, {9, 0}}, 2));
    EXPECT(part, set_points(scene, it, TP_COLLIDER_POLYGON, (TpVec2[]){{0, 0}, {9, 0}, {0, 9}}, 3));
    EXPECT(part, RIGID(it).angular_velocity = 5);
    EXPECT(part, ROTATION(it) = 30);
    EXPECT(part, tp_add(scene->world, it, Joint));
}

static void test_asking_rigid(Scene *scene, const void *data)
{
    const char *part = "only the arcade solver";
    EXPECT(part, POSITION(it).x = 2e6f);
    EXPECT(part, COLLIDER(it).size.x = 0.01f);
    EXPECT(part, COLLIDER(it).size.x = 1e9f);
    EXPECT(part, RIGID(it).velocity.x = 100 * 60);
    EXPECT("two different bodies", tp_add(scene->world, it, Joint)->other = it);
}

static void test_good_scene_is_quiet(Scene *scene, const void *data)
{
    ground(scene);
    for (int i = 0; i < 10; i++)
        body(scene, i % 2, i, 10 + i * 25);
    catch_warnings();
    run(scene, 100);
    g_autofree char *warnings = caught_warnings();
    g_assert_cmpstr(warnings, ==, "");
}

/* Random edits */

#define CAST 12

static float any_number(GRand *random)
{
    static const float edges[] = {NAN,   INFINITY, 0, 0,    1e-40f, 1e-7f, 1e-3f, 0.1f,
                                  0.16f, 0.32f,    1, 9e5f, 1e6f,   1e9f,  1e12f, 3e38f};
    float sign = g_rand_int_range(random, 0, 4) ? 1 : -1;
    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        return sign * edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))];
    case 1:
        return sign * pow(10, g_rand_double_range(random, -7, 12));
    default:
        return sign * g_rand_int_range(random, 0, 40);
    }
}

/* Mostly on a small lattice, so that they repeat and fall in line, at any scale and distance. */
static void any_points(GRand *random, TpVec2 *points, uint32_t count)
{
    float scale = g_rand_boolean(random) ? 9 : any_number(random);
    float shift = g_rand_boolean(random) ? 0 : any_number(random);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = (TpVec2){shift + scale * g_rand_int_range(random, -2, 3),
                             scale * g_rand_int_range(random, -2, 3)};
        if (g_rand_int_range(random, 0, 8) == 0)
            points[i].y += any_number(random);
    }
}

/* By reflection, so that no field, however new, is left out. */
static void edit_field(Scene *scene, GRand *random, TpEntity entity, TpEntity other)
{
    const TpType *types[] = {TP_TYPE(Transform), TP_TYPE(Collider),  TP_TYPE(Collider),
                             TP_TYPE(RigidBody), TP_TYPE(RigidBody), TP_TYPE(Joint),
                             TP_TYPE(Joint),     TP_TYPE(Velocity),  TP_TYPE(CharacterController)};
    const TpType *type = types[g_rand_int_range(random, 0, G_N_ELEMENTS(types))];
    if (g_rand_int_range(random, 0, 12) == 0) {
        tp_remove_id(scene->world, entity, type->id);
        return;
    }
    const TpField *field = &type->fields[g_rand_int_range(random, 0, type->field_count)];
    void *value = (char *)tp_set_id(scene->world, entity, type->id, NULL) + field->offset;
    if (field->shape == TP_SHAPE_LIST) {
        TpVec2 points[20];
        uint32_t count = g_rand_int_range(random, 1, G_N_ELEMENTS(points));
        any_points(random, points, count);
        set_points(scene, entity, TP_COLLIDER_POLYGON + g_rand_boolean(random), points, count);
    } else if (field->kind == TP_KIND_FLOAT || field->kind == TP_KIND_VEC2) {
        ((float *)value)[g_rand_int_range(random, 0, tp_kind_parts(field->kind))] =
            any_number(random);
    } else if (field->kind == TP_KIND_BOOL) {
        *(bool *)value = g_rand_int_range(random, 0, 3) == 0;
    } else if (field->kind == TP_KIND_ENTITY) {
        *(TpEntity *)value = other;
    } else {
        *(uint32_t *)value = g_rand_int_range(random, 0, 6);
    }
}

static void call_something(Scene *scene, GRand *random, TpEntity entity)
{
    TpPhysics *physics = scene->physics;
    TpVec2 a = {any_number(random), any_number(random)};
    TpVec2 b = {any_number(random), any_number(random)};
    TpPiece piece = {.count = g_rand_int_range(random, 0, TP_PIECE_MAX_POINTS + 1)};
    any_points(random, piece.points, piece.count);
    TpRayHit hit;
    switch (g_rand_int_range(random, 0, 7)) {
    case 0:
        tp_physics_apply_impulse(physics, entity, a, b);
        break;
    case 1:
        tp_physics_apply_force(physics, entity, a, b);
        break;
    case 2:
        tp_physics_set_shape(physics, entity, &(TpBodyShape){&piece, 1, a.x, b, a.y});
        break;
    case 3:
        tp_physics_set_chains(physics, (TpIVec2){0, g_rand_boolean(random)},
                              &(TpChain){piece.points, piece.count, g_rand_boolean(random), a, b},
                              1);
        break;
    case 4:
        if (tp_physics_cast_circle(physics, a, b, any_number(random), NULL, &hit))
            g_assert_true(hit.fraction >= 0 && hit.fraction <= 1);
        tp_physics_overlap_box(physics, (TpRect){a.x, a.y, b.x, b.y}, NULL, NULL, 0);
        break;
    case 5:
        tp_physics_step(physics, a, b.x);
        break;
    default:
        tp_physics_wake_box(physics, (TpRect){a.x, a.y, b.x, b.y});
    }
}

static void play_randomly(Scene *scene, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    TpEntity cast[CAST] = {0};
    ground(scene);
    for (int step = 0; step < 60; step++) {
        for (int edit = 0; edit < 6; edit++) {
            TpEntity *entity = &cast[g_rand_int_range(random, 0, CAST)];
            TpEntity other = cast[g_rand_int_range(random, 0, CAST)];
            int action = g_rand_int_range(random, 0, 30);
            if (!tp_alive(scene->world, *entity))
                *entity = body(scene, action % 3, action, 10 + step % 30);
            else if (action == 0)
                tp_destroy(scene->world, *entity);
            else if (action == 1)
                tp_set_parent(scene->world, *entity, other, NULL);
            else if (action < 7)
                call_something(scene, random, *entity);
            else
                edit_field(scene, random, *entity, other);
        }
        run(scene, 1);
        uint32_t count = 0;
        tp_physics_touches(scene->physics, &count);
        TpBodyState state;
        for (uint32_t cursor = 0; tp_physics_next_body(scene->physics, &cursor, &state);)
            g_assert_true(isfinite(state.position.x + state.position.y + state.rotation +
                                   state.velocity.x + state.velocity.y));
    }
}

static void test_random_edits(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 25, 0, 20, 20, true);
    tp_log_set_level(TP_LOG_ERROR);
    for (uint32_t seed = 0; seed < (g_test_slow() ? 20000 : scene->is_rigid ? 60 : 300); seed++) {
        g_test_message("seed %u", seed);
        TpSolver solver = tp_physics_solver(scene->physics);
        tp_physics_free(scene->physics);
        tp_world_clear(scene->world, NULL, 0);
        scene->physics = tp_physics_new(scene->world, solver);
        if (seed % 16 == 0)
            lay_terrain(scene, cells);
        play_randomly(scene, seed);
    }
    tp_log_set_level(TP_LOG_DEBUG);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("warnings", test_warnings);
    add_for(TP_SOLVER_ARCADE, "asking-for-rigid", test_asking_arcade);
    add_for(TP_SOLVER_RIGID, "asking-for-arcade", test_asking_rigid);
    add_for_both("good-scene-is-quiet", test_good_scene_is_quiet);
    add_for_both("random-edits", test_random_edits);
    return g_test_run();
}
