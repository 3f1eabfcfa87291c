/* 3D bodies against the closed forms of mechanics. */
#include "3d-fixture.h"

#define BOX TP_COLLIDER3D_BOX
#define SPHERE TP_COLLIDER3D_SPHERE
#define DEGREES (180 / G_PI)

static TpEntity floor_at_zero(Space *space)
{
    return fixed(space, TP_COLLIDER3D_PLANE, 0, 0, 0);
}

/* Each step adds to the velocity first, which puts a body half a step ahead of g t² / 2. */
TEST(free_fall)
{
    TpEntity light = loose(space, BOX, 0, 100, 0);
    TpEntity heavy = loose(space, SPHERE, 5, 100, 0);
    TpEntity steered = loose(space, BOX, 10, 100, 0);
    BODY(heavy).mass = 1000;
    BODY(heavy).velocity = (TpVec3){0, 0, 3};
    BODY(steered).gravity_scale = 0.5f;
    BODY(steered).acceleration = (TpVec3){2, 0, 0};
    advance(space, 120);
    float fall = 2 * (2 + TP_STEP) / 2;
    assert_at(AT(light), 0, 100 - G * fall, 0, 1e-4);
    assert_at(AT(heavy), 5, 100 - G * fall, 6, 1e-4);
    assert_at(AT(steered), 10 + 2 * fall, 100 - G / 2 * fall, 0, 1e-3);
    assert_at(BODY(light).velocity, 0, -2 * G, 0, 1e-4);
}

TEST(drag_gives_a_terminal_speed)
{
    TpEntity leaf = loose(space, BOX, 0, 0, 0);
    BODY(leaf).drag = 4;
    BODY(leaf).angular_velocity = (TpVec3){0, 90, 0};
    advance(space, 300);
    assert_at(BODY(leaf).velocity, 0, -G / 4, 0, 1e-3);
    assert_at(BODY(leaf).angular_velocity, 0, 0, 0, 1e-3);
}

static void check_stack(Space *space, int height, bool stays_awake)
{
    floor_at_zero(space);
    TpEntity boxes[16];
    for (int i = 0; i < height; i++) {
        boxes[i] = loose(space, BOX, 0, 0.5f + i, 0);
        BODY(boxes[i]).never_sleeps = stays_awake;
    }
    advance(space, 1200);
    for (int i = 0; i < height; i++) {
        assert_near(AT(boxes[i]).y, 0.5 + i, 0.003 * (i + 1));
        assert_near(hypotf(AT(boxes[i]).x, AT(boxes[i]).z), 0, 0.02);
        g_assert_true(sleeps(space, boxes[i]) != stays_awake);
        g_assert_cmpint(touch_of(space, boxes[i], i ? boxes[i - 1] : boxes[1])->phase, ==,
                        TP_TOUCH_STAY);
    }
}

TEST(a_stack_rests)
{
    check_stack(space, 10, false);
}

TEST(a_stack_stands_without_sleep)
{
    check_stack(space, 5, true);
}

TEST(each_shape_rests_at_its_size)
{
    TpEntity slab = fixed(space, BOX, 0, -0.5f, 0);
    PLACE(slab).scale = (TpVec3){50, 1, 50};
    TpEntity box = loose(space, BOX, 0, 2, 0);
    TpEntity ball = loose(space, SPHERE, 5, 2, 0);
    TpEntity standing = loose(space, TP_COLLIDER3D_CAPSULE, 10, 2, 0);
    TpEntity lying = loose(space, TP_COLLIDER3D_CAPSULE, 15, 2, 0);
    PLACE(box).scale = (TpVec3){-2, 0.5f, 1};
    SHAPE(box).offset = (TpVec3){0, 3, 0};
    PLACE(ball).scale = (TpVec3){3, 1, 1};
    SHAPE(standing).size = SHAPE(lying).size = (TpVec3){0.8f, 2, 0};
    BODY(standing).fixed_rotation = true;
    PLACE(lying).rotation = tp_quat_around(TP_RIGHT, 90);
    advance(space, 240);
    assert_at(AT(box), 0, 0.25 - 1.5, 0, 0.005);
    assert_at(AT(ball), 5, 1.5, 0, 0.005);
    assert_at(AT(standing), 10, 1, 0, 0.005);
    assert_at(AT(lying), 15, 0.4, 0, 0.005);
}

/* It comes back with e times its speed, and so to e² times its height. */
TEST(bouncing)
{
    TpEntity floor = floor_at_zero(space);
    TpEntity ball = loose(space, SPHERE, 0, 5.5f, 0);
    BODY(ball).bounciness = 0.2f;
    *tp_add(space->world, floor, RigidBody3D) =
        (RigidBody3D){.is_static = true, .bounciness = 0.8f};
    float before = 0, highest = 0;
    for (; BODY(ball).velocity.y <= 0; advance(space, 1))
        before = BODY(ball).velocity.y;
    assert_near(BODY(ball).velocity.y, -0.8 * before, 0.01);
    for (; BODY(ball).velocity.y > 0; advance(space, 1))
        highest = AT(ball).y - 0.5f;
    assert_near(highest, 0.64 * 5, 0.15);
}

/* It stops after v² / 2μg, whichever way it goes. */
TEST(sliding)
{
    SHAPE(floor_at_zero(space)).friction = 0.8f;
    TpVec3 ways[] = {{1, 0, 0}, {0, 0, -1}, {-0.6f, 0, 0.8f}};
    TpEntity boxes[G_N_ELEMENTS(ways)];
    for (unsigned i = 0; i < G_N_ELEMENTS(ways); i++) {
        boxes[i] = loose(space, BOX, 20.0f * i, 0.499f, 0);
        SHAPE(boxes[i]).friction = 0.2f;
        BODY(boxes[i]).velocity = tp_vec3_scale(ways[i], 6);
    }
    advance(space, 180);
    float way = 36 / (2 * 0.4f * G) - 6 * TP_STEP / 2;
    for (unsigned i = 0; i < G_N_ELEMENTS(ways); i++)
        assert_at(AT(boxes[i]), 20 * i + ways[i].x * way, 0.5, ways[i].z * way, 0.05);
}

/* A box holds while tan θ < μ, and a ball rolls down at 5/7 g sin θ. */
TEST(a_slope)
{
    TpQuat tilt = tp_quat_around(TP_RIGHT, 20);
    PLACE(floor_at_zero(space)).rotation = tilt;
    TpVec3 start = tp_quat_rotate(tilt, (TpVec3){0, 0.499f, 0});
    TpEntity box = loose(space, BOX, 0, start.y, start.z);
    TpEntity ball = loose(space, SPHERE, 5, start.y, start.z);
    PLACE(box).rotation = tilt;
    advance(space, 120);
    assert_at(AT(box), 0, start.y, start.z, 0.005);
    float speed = 2 * 5.0f / 7 * G * sinf(20 / DEGREES);
    assert_near(tp_vec3_length(BODY(ball).velocity), speed, 0.02);
    assert_near(BODY(ball).angular_velocity.x, speed / 0.5 * DEGREES, 3);
}

TEST(a_collision_keeps_momentum)
{
    space->gravity = (TpVec3){0};
    TpEntity light = loose(space, SPHERE, 0, 0, 0);
    TpEntity heavy = loose(space, SPHERE, 2, 0, 0);
    BODY(light).velocity.x = 4;
    BODY(light).bounciness = 1;
    BODY(heavy).mass = 3;
    advance(space, 60);
    assert_at(BODY(light).velocity, -2, 0, 0, 1e-3);
    assert_at(BODY(heavy).velocity, 2, 0, 0, 1e-3);
}

/* A cube's inertia is m s² / 6, and a ball's 2/5 m r². */
TEST(pushes)
{
    space->gravity = (TpVec3){0};
    TpEntity cube = loose(space, BOX, 1, 2, 3);
    BODY(cube).mass = 2;
    tp_physics3d_push(space->physics, cube,
                      (TpPush3D){{4, 0, 0}, &(TpVec3){1, 2.5f, 3}, .is_impulse = true});
    assert_at(BODY(cube).velocity, 2, 0, 0, 1e-5);
    assert_at(BODY(cube).angular_velocity, 0, 0, -6 * DEGREES, 1e-2);

    TpEntity ball = loose(space, SPHERE, 0, 20, 0);
    TpEntity upright = loose(space, SPHERE, 0, 40, 0);
    BODY(upright).fixed_rotation = true;
    for (int i = 0; i < 60; i++) {
        tp_physics3d_push(space->physics, ball, (TpPush3D){{0, 0, 3}, .angular = {0, 0.1f, 0}});
        tp_physics3d_push(space->physics, upright, (TpPush3D){.angular = {1, 1, 1}});
        advance(space, 1);
    }
    advance(space, 10);
    assert_at(BODY(ball).velocity, 0, 0, 3, 1e-4);
    assert_at(BODY(ball).angular_velocity, 0, DEGREES, 0, 1e-2);
    assert_near(PLACE(upright).rotation.w, 1, 1e-9);
}

/* With no torque, the axis of a spinning rod circles its angular momentum at L / I across it. */
TEST(a_rod_precesses)
{
    space->gravity = (TpVec3){0};
    TpEntity rod = loose(space, BOX, 0, 0, 0);
    SHAPE(rod).size.y = 3;
    float across = 10.0f / 12, momentum = across * (float)G_PI / 8;
    tp_physics3d_push(space->physics, rod,
                      (TpPush3D){.angular = tp_vec3_scale((TpVec3){0.8f, 0.6f, 0}, momentum),
                                 .is_impulse = true});
    /* The solver's error is in proportion to its step. */
    for (int i = 0; i < 8000; i++)
        tp_physics3d_step(space->physics, space->gravity, 0.001f);
    assert_at(tp_quat_rotate(PLACE(rod).rotation, TP_UP), 0.96, -0.28, 0, 0.01);
}

/* Two balls 2 m apart have m (1 + 2/5 r²) about the middle, which is not their parent's origin. */
TEST(children_are_parts)
{
    space->gravity = (TpVec3){0};
    TpEntity bar = tp_create(space->world, TP_TYPES(TP_ID(Transform3D), TP_ID(RigidBody3D)));
    PLACE(bar).scale = (TpVec3){2, 2, 2};
    TpEntity ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = fixed(space, SPHERE, (float)i, 0, 0);
        PLACE(ends[i]).scale = (TpVec3){0.5f, 0.5f, 0.5f};
        tp_set_parent(space->world, ends[i], bar, NULL);
    }
    assert_at(tp_physics3d_centre(space->physics, bar), 1, 0, 0, 1e-6);
    tp_physics3d_push(space->physics, bar,
                      (TpPush3D){.angular = {0, 1.1f * G_PI, 0}, .is_impulse = true});
    assert_at(BODY(bar).angular_velocity, 0, 180, 0, 1e-2);
    advance(space, 60);
    assert_at(AT(bar), 2, 0, 0, 0.005);

    BODY(bar).angular_velocity = (TpVec3){0};
    tp_destroy(space->world, ends[0]);
    advance(space, 1);
    assert_at(AT(bar), 2, 0, 0, 0.005);
    assert_at(tp_physics3d_centre(space->physics, bar), 0, 0, 0, 0.005);
}

TEST(a_dynamic_child_goes_its_own_way)
{
    floor_at_zero(space);
    TpEntity outer = tp_create(space->world, TP_TYPES(TP_ID(Transform3D)));
    TpEntity parent = tp_create(space->world, TP_TYPES(TP_ID(Transform3D), TP_ID(RigidBody3D)));
    PLACE(outer) = (Transform3D){{1, 4, 0}, tp_quat_around(TP_UP, 30), {1, 2, 3}};
    PLACE(parent).rotation = tp_quat_around(TP_RIGHT, 40);
    BODY(parent) = (RigidBody3D){{1, 0, 0}, {0, 20, 0}, .is_kinematic = true};
    TpEntity ball = loose(space, SPHERE, 0, 0, 1);
    tp_set_parent(space->world, parent, outer, NULL);
    tp_set_parent(space->world, ball, parent, NULL);
    TpVec3 start = tp_world_transform3d(space->world, ball).position;
    advance(space, 180);
    assert_at(tp_world_transform3d(space->world, ball).position, start.x, 0.5, start.z, 0.005);
    assert_at(tp_world_transform3d(space->world, parent).position, 4, 4, 0, 1e-3);
    g_assert_true(sleeps(space, ball));
}

TEST(a_kinematic_body_carries)
{
    TpEntity lift = loose(space, BOX, 0, -0.5f, 0);
    SHAPE(lift).size = (TpVec3){6, 1, 6};
    BODY(lift).is_kinematic = true;
    TpEntity crate = loose(space, BOX, 0, 0.5f, 0);
    BODY(crate).mass = 500;
    advance(space, 60);
    g_assert_true(sleeps(space, crate));
    BODY(lift).velocity = (TpVec3){0.5f, 0.02f, 0};
    advance(space, 240);
    assert_at(AT(lift), 2, -0.42, 0, 1e-4);
    assert_at(AT(crate), 2, 0.58, 0, 0.03);

    BODY(lift) = (RigidBody3D){.angular_velocity = {0, 45, 0}, .is_kinematic = true};
    advance(space, 120);
    assert_at(tp_quat_rotate(PLACE(lift).rotation, TP_RIGHT), 0, 0, -1, 1e-4);
}

static TpEntity sheet(Space *space)
{
    TpEntity entity = fixed(space, TP_COLLIDER3D_MESH, 0, 0, 0);
    tp_add(space->world, entity, Mesh)->shape = TP_MESH_PLANE;
    PLACE(entity).scale = (TpVec3){-20, 1, 20};
    return entity;
}

TEST(a_mesh_holds_bodies)
{
    TpEntity ground = sheet(space);
    TpEntity box = loose(space, BOX, 3, 1, 0);
    TpEntity ball = loose(space, SPHERE, -3, 1, 0);
    TpEntity capsule = loose(space, TP_COLLIDER3D_CAPSULE, 0, 1.5f, 4);
    TpEntity beside = loose(space, SPHERE, 11, 1, 0);
    SHAPE(capsule).size.y = 2;
    BODY(capsule).fixed_rotation = true;
    advance(space, 120);
    assert_at(AT(box), 3, 0.5, 0, 0.01);
    assert_at(AT(ball), -3, 0.5, 0, 0.01);
    assert_at(AT(capsule), 0, 1, 4, 0.01);
    g_assert_cmpfloat(AT(beside).y, <, -10);

    tp_get(space->world, ground, Mesh)->shape = TP_MESH_CUBE;
    AT(ground).y = -1;
    advance(space, 120);
    assert_at(AT(ball), -3, 0, 0, 0.01);
}

TEST(fast_bodies_do_not_tunnel)
{
    sheet(space);
    TpEntity pebbles[8];
    for (int i = 0; i < 8; i++) {
        pebbles[i] = loose(space, i % 2 ? BOX : SPHERE, i - 4.5f, 10 + 0.37f * i, 2);
        SHAPE(pebbles[i]).size = (TpVec3){0.1f, 0.1f, 0.1f};
        BODY(pebbles[i]).velocity.y = -40.0f * i;
    }
    TpEntity target = loose(space, BOX, 0, 50, 20);
    TpEntity bullet = loose(space, SPHERE, 0, 50, 0);
    SHAPE(bullet).size.x = 0.05f;
    BODY(bullet) = (RigidBody3D){{0, 0, 900}, .mass = 0.01f, .is_bullet = true};
    BODY(target).gravity_scale = 0;
    advance(space, 120);
    for (int i = 0; i < 8; i++)
        assert_near(AT(pebbles[i]).y, 0.05, 0.01);
    assert_near(BODY(target).velocity.z, 9 / 1.01, 0.1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(free_fall);
    ADD_TEST(drag_gives_a_terminal_speed);
    ADD_TEST(a_stack_rests);
    ADD_TEST(a_stack_stands_without_sleep);
    ADD_TEST(each_shape_rests_at_its_size);
    ADD_TEST(bouncing);
    ADD_TEST(sliding);
    ADD_TEST(a_slope);
    ADD_TEST(a_collision_keeps_momentum);
    ADD_TEST(pushes);
    ADD_TEST(a_rod_precesses);
    ADD_TEST(children_are_parts);
    ADD_TEST(a_dynamic_child_goes_its_own_way);
    ADD_TEST(a_kinematic_body_carries);
    ADD_TEST(a_mesh_holds_bodies);
    ADD_TEST(fast_bodies_do_not_tunnel);
    return g_test_run();
}
