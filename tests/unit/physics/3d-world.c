/* The 3D solver as a game meets it: events, sleep, queries, edits, sameness and bad values. */
#include "3d-fixture.h"

#include <string.h>

#define BOX TP_COLLIDER3D_BOX
#define SPHERE TP_COLLIDER3D_SPHERE
#define PLANE TP_COLLIDER3D_PLANE

TEST(touches_enter_stay_and_exit)
{
    TpEntity floor = fixed(space, PLANE, 0, 0, 0);
    TpEntity box = loose(space, BOX, 2, 0.6f, 3);
    fixed(space, BOX, 10, 0, 0);
    while (!touch_of(space, floor, box))
        advance(space, 1);
    TpTouch3D touch = *touch_of(space, floor, box);
    g_assert_true(touch.first == floor && touch.phase == TP_TOUCH_ENTER && !touch.is_trigger);
    assert_at(touch.normal, 0, 1, 0, 1e-6);
    assert_at(touch.point, 2, 0, 3, 0.03);
    for (int i = 0; i < 90; i++) {
        advance(space, 1);
        uint32_t count;
        g_assert_cmpint(tp_physics3d_touches(space->physics, &count)->phase, ==, TP_TOUCH_STAY);
        g_assert_cmpuint(count, ==, 1);
    }
    g_assert_true(sleeps(space, box));

    tp_destroy(space->world, box);
    TpEntity heir = loose(space, BOX, 2, 0.49f, 3);
    g_assert_cmpuint((uint32_t)heir, ==, (uint32_t)box);
    advance(space, 1);
    uint32_t count;
    const TpTouch3D *touches = tp_physics3d_touches(space->physics, &count);
    g_assert_cmpuint(count, ==, 2);
    g_assert_true(touches[0].second == box && touches[0].phase == TP_TOUCH_EXIT);
    g_assert_true(touches[1].second == heir && touches[1].phase == TP_TOUCH_ENTER);
}

TEST(triggers_notice_and_do_not_push)
{
    fixed(space, PLANE, 0, 0, 0);
    TpEntity zone = fixed(space, SPHERE, 0, 3, 0);
    SHAPE(zone).is_trigger = true;
    TpEntity ball = loose(space, SPHERE, 0.2f, 5, 0);
    int phases[3] = {0};
    for (int i = 0; i < 120; i++) {
        advance(space, 1);
        const TpTouch3D *touch = touch_of(space, zone, ball);
        if (touch)
            phases[touch->phase] += touch->is_trigger;
    }
    g_assert_true(phases[TP_TOUCH_ENTER] == 1 && phases[TP_TOUCH_EXIT] == 1);
    g_assert_cmpint(phases[TP_TOUCH_STAY], >, 10);
    assert_at(AT(ball), 0.2, 0.5, 0, 0.005);

    AT(zone).y = 1;
    advance(space, 1);
    g_assert_cmpint(touch_of(space, zone, ball)->phase, ==, TP_TOUCH_ENTER);
    advance(space, 5);
    g_assert_cmpint(touch_of(space, zone, ball)->phase, ==, TP_TOUCH_STAY);
    g_assert_true(sleeps(space, ball));
}

TEST(layers_need_both_masks)
{
    TpEntity floor = fixed(space, PLANE, 0, 0, 0);
    SHAPE(floor).mask = ~4u;
    TpEntity held = loose(space, BOX, 0, 0.5f, 0);
    TpEntity unwanted = loose(space, BOX, 3, 0.5f, 0);
    TpEntity unwilling = loose(space, BOX, 6, 0.5f, 0);
    SHAPE(held).layer = 1u << 31;
    SHAPE(unwanted).layer = 4;
    SHAPE(unwilling).mask = 2;
    advance(space, 60);
    assert_near(AT(held).y, 0.5, 0.005);
    g_assert_true(AT(unwanted).y < -4 && AT(unwilling).y < -4);
}

TEST(an_island_wakes_as_one)
{
    for (int way = 0; way < 7; way++) {
        tp_world_clear(space->world, NULL, 0);
        space->gravity.y = -G;
        TpEntity floor = fixed(space, BOX, 0, -0.5f, 0);
        TpEntity boxes[3];
        for (int i = 0; i < 3; i++)
            boxes[i] = loose(space, BOX, 0, 0.5f + i, 0);
        TpEntity apart = loose(space, BOX, 9, 0.5f, 0);
        fixed(space, BOX, 9, -0.5f, 0);
        advance(space, 90);
        g_assert_true(sleeps(space, boxes[0]) && sleeps(space, boxes[2]));

        if (way == 0)
            tp_destroy(space->world, floor);
        else if (way == 1)
            AT(floor).x = 5;
        else if (way == 2)
            SHAPE(floor).mask = 0;
        else if (way == 3)
            tp_destroy(space->world, boxes[0]);
        else if (way == 4)
            AT(boxes[0]).z = 20;
        else if (way == 5)
            loose(space, SPHERE, 0, 3.49f, 0);
        else
            space->gravity.y = -1;
        advance(space, 1);
        g_assert_true(!sleeps(space, boxes[1]) && !sleeps(space, boxes[2]));
        g_assert_true(sleeps(space, apart) == (way != 6));
        /* What still has its support has it in the very step that wakes it. */
        assert_near(BODY(boxes[1]).velocity.y, way < 5 ? -G * TP_STEP : 0, 0.05);
    }
}

TEST(a_body_changes_its_kind)
{
    TpEntity box = loose(space, BOX, 0, 0, 0);
    TpEntity part = fixed(space, SPHERE, 0, 2, 0);
    tp_set_parent(space->world, part, box, NULL);
    BODY(box).is_static = true;
    advance(space, 10);
    assert_at(AT(box), 0, 0, 0, 1e-9);
    BODY(box) = (RigidBody3D){{6, 0, 0}, .mass = 1, .gravity_scale = 1, .is_kinematic = true};
    advance(space, 10);
    assert_at(AT(box), 1, 0, 0, 1e-5);
    BODY(box).is_kinematic = false;
    advance(space, 10);
    assert_at(AT(box), 2, -G * 55 * TP_STEP * TP_STEP, 0, 1e-5);
    tp_remove(space->world, box, RigidBody3D);
    advance(space, 10);
    TpRayHit3D hit;
    g_assert_true(
        tp_physics3d_cast_ray(space->physics, (TpVec3){2, 9, 0}, (TpVec3){2, 0, 0}, NULL, &hit));
    g_assert_true(hit.entity == part);
}

TEST(rays)
{
    TpEntity floor = fixed(space, PLANE, 0, -2, 0);
    TpEntity shapes[] = {fixed(space, BOX, 0, 0, 0), fixed(space, SPHERE, 3, 0, 0),
                         fixed(space, TP_COLLIDER3D_CAPSULE, 6, -0.5f, 0),
                         fixed(space, TP_COLLIDER3D_MESH, 9, 0, 0)};
    SHAPE(shapes[2]).size.y = 2;
    tp_add(space->world, shapes[3], Mesh);
    TpEntity zone = fixed(space, BOX, 0, 2, 0);
    SHAPE(zone).is_trigger = true;
    SHAPE(floor).layer = 2;
    tp_physics3d_sync(space->physics);

    TpRayHit3D hit;
    TpPhysics3D *physics = space->physics;
    for (int i = 0; i < 4; i++) {
        TpVec3 above = {3.0f * i, 4.5f, 0}, inside = {3.0f * i, 0, 0}, below = {3.0f * i, -3.5f, 0};
        g_assert_true(tp_physics3d_cast_ray(physics, above, below, NULL, &hit));
        g_assert_true(hit.entity == shapes[i]);
        assert_at(hit.point, 3 * i, 0.5, 0, 1e-5);
        assert_at(hit.normal, 0, 1, 0, 1e-5);
        assert_near(hit.fraction, 0.5, 1e-5);
        g_assert_true(tp_physics3d_cast_ray(physics, inside, below, NULL, &hit));
        g_assert_true(hit.entity == floor);
        g_assert_false(
            tp_physics3d_cast_ray(physics, above, (TpVec3){3.0f * i, 0.6f, 0}, NULL, &hit));
    }
    TpFilter filters[] = {{.with_triggers = true}, {.mask = 2}, {.ignore = shapes[0]}};
    for (int i = 0; i < 3; i++) {
        g_assert_true(tp_physics3d_cast_ray(physics, (TpVec3){0, 5, 0}, (TpVec3){0, -5, 0},
                                            &filters[i], &hit));
        g_assert_true(hit.entity == (i ? floor : zone));
    }
    g_assert_false(tp_physics3d_cast_ray(physics, (TpVec3){0}, (TpVec3){0}, NULL, &hit));

    TpEntity found[2];
    g_assert_cmpuint(
        tp_physics3d_overlap(physics, BOX, (TpVec3){3, 0, 0}, (TpVec3){6, 1, 1}, NULL, found, 2),
        ==, 3);
    g_assert_true(found[0] == shapes[0] && found[1] == shapes[1]);
    g_assert_cmpuint(
        tp_physics3d_overlap(physics, SPHERE, (TpVec3){4, 1, 0}, (TpVec3){1.8f}, NULL, NULL, 0), ==,
        0);
    g_assert_cmpuint(
        tp_physics3d_overlap(physics, SPHERE, (TpVec3){4, 1, 0}, (TpVec3){1.9f}, NULL, NULL, 0), ==,
        1);
}

static void heap(Space *space)
{
    fixed(space, PLANE, 0, 0, 0);
    for (int i = 0; i < 60; i++) {
        TpEntity each = loose(space, i % 3, 0.3f * (i % 4), 1 + 0.6f * i, 0.2f * (i % 5));
        SHAPE(each).size.y = 1.2f;
    }
}

/* Two worlds share the generator by which ODE shuffles, and one of them is asked questions. */
TEST(the_same_world_goes_the_same_way)
{
    Space others[2];
    heap(space);
    advance(space, 200);
    for (int i = 0; i < 2; i++) {
        open_space(&others[i], NULL);
        heap(&others[i]);
    }
    for (int step = 0; step < 200; step++) {
        g_assert_cmpuint(tp_world_hash(others[0].world), !=, tp_world_hash(space->world));
        advance(&others[0], 1);
        advance(&others[1], 1);
        tp_physics3d_cast_ray(others[1].physics, (TpVec3){0, 50, 0}, (TpVec3){0}, NULL, NULL);
        tp_physics3d_overlap(others[1].physics, BOX, (TpVec3){0}, (TpVec3){5, 5, 5}, NULL, NULL, 0);
    }
    for (int i = 0; i < 2; i++) {
        g_assert_cmpuint(tp_world_hash(others[i].world), ==, tp_world_hash(space->world));
        close_space(&others[i], NULL);
    }
}

TEST(bad_values_are_named_once)
{
    TpEntity floor = fixed(space, PLANE, 0, 0, 0);
    TpEntity unturned = loose(space, BOX, 0, 1, 0);
    PLACE(unturned).rotation = (TpQuat){0};
    BODY(unturned).velocity.x = NAN;
    BODY(unturned).mass = 0;
    TpEntity flat = loose(space, BOX, 3, 1, 0);
    PLACE(flat).scale.y = 0;
    TpEntity meshed = loose(space, TP_COLLIDER3D_MESH, 6, 2, 0);
    tp_add(space->world, meshed, Mesh)->shape = TP_MESH_CAPSULE;
    TpEntity far = loose(space, BOX, 1e9f, 0, 0);
    BODY(loose(space, PLANE, 9, 0, 0)).angular_velocity.y = 1e9f;
    fixed(space, TP_COLLIDER3D_MESH, 12, 0, 0);
    SHAPE(fixed(space, BOX, 15, 0, 0)).size.x = 1e-9f;
    tp_create(space->world, TP_TYPES(TP_ID(RigidBody3D)));
    tp_set_entity_id(space->world, flat, "pancake", NULL);

    catch_warnings();
    advance(space, 120);
    g_autofree char *said = caught_warnings();
    static const char *const expected[] = {
        "not a number",       "a mass is clamped", "pancake: a Collider3D has no size",
        "box round its",      "over 100 km",       "a plane cannot be",
        "slows a body",       "needs a Mesh",      "clamps colliders",
        "needs a Transform3D"};
    for (unsigned i = 0; i < G_N_ELEMENTS(expected); i++) {
        const char *first = strstr(said, expected[i]);
        g_assert_true(first && !strstr(first + 1, expected[i]));
    }
    assert_at(AT(unturned), 0, 0.5, 0, 0.005);
    assert_near(AT(meshed).y, 1, 0.005);
    g_assert_true(AT(far).y == 0 && AT(flat).y < -10 && touch_of(space, floor, unturned));
}

static float odd_number(GRand *random)
{
    static const float numbers[] = {0,    1,     -1,     0.5f,  1e-30f, 1e-6f,    1e-3f,    100,
                                    9e4f, 1e11f, -1e11f, 3e38f, NAN,    INFINITY, -INFINITY};
    return g_rand_boolean(random) ? numbers[g_rand_int_range(random, 0, G_N_ELEMENTS(numbers))]
                                  : (float)g_rand_double_range(random, -2, 2);
}

static void spoil(Space *space, TpEntity entity, GRand *random)
{
    const TpType *types[] = {TP_TYPE(Transform3D), TP_TYPE(Collider3D), TP_TYPE(RigidBody3D)};
    const TpType *type = types[g_rand_int_range(random, 0, 3)];
    const TpField *field = &type->fields[g_rand_int_range(random, 0, (int)type->field_count)];
    char *value = (char *)tp_set_id(space->world, entity, type->id, NULL) + field->offset;
    if (field->kind == TP_KIND_BOOL)
        *(bool *)value = g_rand_int_range(random, 0, 3) == 0;
    else if (field->kind == TP_KIND_ENUM || field->kind == TP_KIND_UINT32)
        *(uint32_t *)value = g_rand_int_range(random, 0, 8);
    else
        ((float *)value)[g_rand_int_range(random, 0, (int)tp_kind_parts(field->kind))] =
            odd_number(random);
}

/* ODE aborts on much. `-m slow` tries a hundred times as many. */
TEST(no_edit_stops_the_solver)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(12);
    TpEntity all[24] = {0};
    catch_warnings();
    for (int step = 0; step < (g_test_slow() ? 150000 : 1500); step++) {
        TpEntity *one = &all[g_rand_int_range(random, 0, G_N_ELEMENTS(all))];
        TpEntity other = all[g_rand_int_range(random, 0, G_N_ELEMENTS(all))];
        TpVec3 vector = {odd_number(random), odd_number(random), odd_number(random)};
        int choice = g_rand_int_range(random, 0, 16);
        if (!tp_alive(space->world, *one)) {
            *one = (choice % 3 ? loose : fixed)(space, choice % 5, choice % 2, choice / 8.0f, 0);
            tp_add(space->world, *one, Mesh)->shape = g_rand_int_range(random, 0, 5);
        } else if (choice < 2) {
            tp_destroy(space->world, *one);
        } else if (choice == 2) {
            tp_set_parent(space->world, *one, tp_alive(space->world, other) ? other : 0, NULL);
        } else if (choice == 3) {
            tp_physics3d_push(space->physics, *one,
                              (TpPush3D){vector, &AT(*one), vector, step % 2 == 0});
        } else if (choice == 4) {
            tp_physics3d_cast_ray(space->physics, vector, AT(*one), NULL, NULL);
            tp_physics3d_overlap(space->physics, step % 2, AT(*one), vector, NULL, NULL, 0);
        } else {
            spoil(space, *one, random);
        }
        tp_physics3d_step(space->physics, step % 97 ? space->gravity : vector, TP_STEP);
    }
    g_free(caught_warnings());

    tp_world_clear(space->world, NULL, 0);
    fixed(space, PLANE, 0, 0, 0);
    TpEntity box = loose(space, BOX, 0, 1, 0);
    advance(space, 90);
    assert_at(AT(box), 0, 0.5, 0, 0.005);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(touches_enter_stay_and_exit);
    ADD_TEST(triggers_notice_and_do_not_push);
    ADD_TEST(layers_need_both_masks);
    ADD_TEST(an_island_wakes_as_one);
    ADD_TEST(a_body_changes_its_kind);
    ADD_TEST(rays);
    ADD_TEST(the_same_world_goes_the_same_way);
    ADD_TEST(bad_values_are_named_once);
    ADD_TEST(no_edit_stops_the_solver);
    return g_test_run();
}
