/* What only the rigid solver has: rotation, more shapes, and joints. */
#include "fixture.h"

#define JOINT(entity) (*tp_get(scene->world, entity, Joint))

static TpEntity jointed(Scene *scene, TpJointKind kind, float x, float y, TpVec2 anchor)
{
    TpEntity entity = body(scene, TP_COLLIDER_BOX, x, y);
    Joint *joint = tp_add(scene->world, entity, Joint);
    joint->kind = kind;
    joint->anchor = anchor;
    return entity;
}

static float distance_from(Scene *scene, TpEntity entity, float x, float y)
{
    return hypotf(POSITION(entity).x - x, POSITION(entity).y - y);
}

static void test_rolling(Scene *scene, const void *data)
{
    TpEntity ramp = wall(scene, 0, 0, 2000, 20);
    ROTATION(ramp) = -30;
    COLLIDER(ramp).friction = 1;
    TpEntity ball = body(scene, TP_COLLIDER_CIRCLE, 10, 20 * cosf(G_PI / 6));
    COLLIDER(ball).friction = 1;
    run(scene, 60);
    /* A disc rolls at two thirds of g sin(30°). */
    assert_near(hypotf(RIGID(ball).velocity.x, RIGID(ball).velocity.y), 200, 1);
    assert_near(RIGID(ball).angular_velocity, -20 * 180 / G_PI, 10);
    g_assert_cmpfloat(ROTATION(ball), <, -500);
}

static void test_shapes_come_to_rest(Scene *scene, const void *data)
{
    TpEntity floor = ground(scene);
    COLLIDER(floor).friction = 1;
    TpEntity box = body(scene, TP_COLLIDER_BOX, 0, 40);
    ROTATION(box) = 70;
    TpEntity capsule = body(scene, TP_COLLIDER_CAPSULE, 100, 40);
    COLLIDER(capsule).size = (TpVec2){12, 40};
    ROTATION(capsule) = 20;
    TpEntity wedge = body(scene, TP_COLLIDER_BOX, 200, 40);
    set_points(scene, wedge, TP_COLLIDER_POLYGON, (TpVec2[]){{-20, -7}, {0, 9}, {20, -7}}, 3);
    TpEntity wheel = body(scene, TP_COLLIDER_BOX, 300, 40);
    TpVec2 rim[40];
    for (int i = 0; i < 40; i++)
        rim[i] = (TpVec2){15 * cosf(i * G_PI / 20), 15 * sinf(i * G_PI / 20)};
    set_points(scene, wheel, TP_COLLIDER_POLYGON, rim, 40);
    RIGID(capsule).drag = 1;
    run(scene, 400);
    assert_near(POSITION(box).y, 10, scene->slop);
    assert_near(ROTATION(box), 90, 0.5);
    assert_near(POSITION(capsule).y, 6, scene->slop);
    assert_near(POSITION(wedge).y, 7, scene->slop);
    assert_near(POSITION(wheel).y, 15, scene->slop);

    TpRayHit hit;
    g_assert_true(
        tp_physics_cast_ray(scene->physics, (TpVec2){210, 50}, (TpVec2){210, 0}, NULL, &hit));
    assert_near(hit.point.y, 8, scene->slop);
}

static void test_chain(Scene *scene, const void *data)
{
    TpEntity bowl = wall(scene, 0, 0, 1, 1);
    set_points(scene, bowl, TP_COLLIDER_CHAIN,
               (TpVec2[]){{100, 100}, {30, 0}, {30, 0}, {-30, 0}, {-100, 100}}, 5);
    TpEntity from_above = body(scene, TP_COLLIDER_CIRCLE, 70, 120);
    RIGID(from_above).drag = 1;
    TpEntity from_below = body(scene, TP_COLLIDER_CIRCLE, -20, -40);
    RIGID(from_below).velocity.y = 300;

    TpEntity island = wall(scene, 500, 0, 1, 1);
    set_points(scene, island, TP_COLLIDER_CHAIN,
               (TpVec2[]){{-50, -9}, {50, -9}, {50, 9}, {-50, 9}, {-50, -9}}, 5);
    tp_get(scene->world, island, Transform)->scale.x = -1;
    TpEntity settler = body(scene, TP_COLLIDER_BOX, 500, 50);
    run(scene, 600);
    assert_near(POSITION(from_above).y, 10, 0.5);
    assert_near(POSITION(from_below).y, 10, 0.5);
    assert_near(POSITION(settler).y, 19, 0.5);
}

static void test_turns_about_its_mass(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    TpEntity hammer = body(scene, TP_COLLIDER_BOX, 0, 0);
    TpEntity head = wall(scene, 100, 0, 20, 60);
    tp_set_parent(scene->world, head, hammer, NULL);
    RIGID(hammer).angular_velocity = 180;
    run(scene, 60);
    assert_near(POSITION(hammer).x, 150, 0.01);
    assert_near(ROTATION(hammer), 180, 0.01);
}

static void test_hinge(Scene *scene, const void *data)
{
    TpEntity door = jointed(scene, TP_JOINT_HINGE, 50, 0, (TpVec2){-50, 0});
    TpEntity flap = jointed(scene, TP_JOINT_HINGE, 550, 0, (TpVec2){-50, 0});
    JOINT(flap).limits = (TpVec2){-30, 10};
    TpEntity wheel = jointed(scene, TP_JOINT_HINGE, 1000, 0, (TpVec2){0});
    JOINT(wheel).motor_speed = 90;
    JOINT(wheel).motor_force = 1e6f;
    float lowest = 0;
    for (int i = 0; i < 120; i++) {
        run(scene, 1);
        assert_near(distance_from(scene, door, 0, 0), 50, scene->slop);
        lowest = MIN(lowest, POSITION(door).y);
    }
    assert_near(lowest, -50, 0.5);
    assert_near(ROTATION(flap), -30, 2.1);
    assert_near(ROTATION(wheel), 180, 0.1);
    JOINT(wheel).motor_speed = -90;
    run(scene, 60);
    assert_near(ROTATION(wheel), 90, 0.1);
}

static void test_distance(Scene *scene, const void *data)
{
    TpEntity bob = jointed(scene, TP_JOINT_DISTANCE, 10, -149.67f, (TpVec2){0});
    TpEntity spring = jointed(scene, TP_JOINT_DISTANCE, 500, -50, (TpVec2){0});
    JOINT(spring).other_anchor.x = 500;
    JOINT(spring).frequency = 1;
    TpEntity roped = jointed(scene, TP_JOINT_DISTANCE, 1000, -10, (TpVec2){0});
    JOINT(roped).other_anchor.x = 1000;
    JOINT(roped).limits = (TpVec2){0, 80};
    /* Half of 2π sqrt(150 / 600) seconds. */
    run(scene, 94);
    assert_near(POSITION(bob).x, -10, 0.1);
    run(scene, 200);
    assert_near(POSITION(spring).y, -50 - 600 / (4 * G_PI * G_PI), 0.1);
    assert_near(POSITION(roped).y, -80, scene->slop);
}

static void test_slider(Scene *scene, const void *data)
{
    TpEntity bead = jointed(scene, TP_JOINT_SLIDER, 0, 0, (TpVec2){5, 0});
    JOINT(bead).axis = (TpVec2){3, -4};
    JOINT(bead).limits = (TpVec2){0, 100};
    TpEntity piston = jointed(scene, TP_JOINT_SLIDER, 500, 0, (TpVec2){0});
    JOINT(piston).axis = (TpVec2){0, 1};
    JOINT(piston).motor_speed = 20;
    JOINT(piston).motor_force = 5000;
    run(scene, 120);
    assert_near(distance_from(scene, bead, 60, -80), 0, scene->slop);
    assert_near(ROTATION(bead), 0, 0.1);
    assert_near(POSITION(piston).y, 40, 0.1);
}

static void test_weld(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    TpEntity first = body(scene, TP_COLLIDER_BOX, 0, 0);
    TpEntity second = jointed(scene, TP_JOINT_WELD, 15, 0, (TpVec2){0});
    JOINT(second).other = first;
    RIGID(first).velocity.y = 100;
    run(scene, 60);
    assert_near(distance_from(scene, second, POSITION(first).x, POSITION(first).y), 15,
                scene->slop);
    assert_near(ROTATION(first), ROTATION(second), 0.5);
    assert_near(RIGID(first).velocity.y + RIGID(second).velocity.y, 100, 0.01);
    g_assert_cmpfloat(fabsf(ROTATION(first)), >, 45);
}

static void test_joints_come_loose(Scene *scene, const void *data)
{
    TpEntity hook = wall(scene, 0, 50, 4, 4);
    TpEntity lamps[] = {jointed(scene, TP_JOINT_WELD, 0, 0, (TpVec2){0}),
                        jointed(scene, TP_JOINT_HINGE, 100, 0, (TpVec2){0}),
                        body(scene, TP_COLLIDER_BOX, 200, 0)};
    JOINT(lamps[0]).other = hook;
    TpEntity nail = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Joint)));
    tp_set_parent(scene->world, nail, lamps[2], NULL);
    run(scene, 90);
    for (int i = 0; i < 3; i++)
        assert_near(POSITION(lamps[i]).y, 0, scene->slop);
    tp_destroy_many(scene->world, (TpEntity[]){hook, nail}, 2);
    tp_remove(scene->world, lamps[1], Joint);
    run(scene, 60);
    for (int i = 0; i < 3; i++)
        assert_near(POSITION(lamps[i]).y, -305, 0.5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for(TP_SOLVER_RIGID, "rolling", test_rolling);
    add_for(TP_SOLVER_RIGID, "shapes-come-to-rest", test_shapes_come_to_rest);
    add_for(TP_SOLVER_RIGID, "chain", test_chain);
    add_for(TP_SOLVER_RIGID, "turns-about-its-mass", test_turns_about_its_mass);
    add_for(TP_SOLVER_RIGID, "hinge", test_hinge);
    add_for(TP_SOLVER_RIGID, "distance", test_distance);
    add_for(TP_SOLVER_RIGID, "slider", test_slider);
    add_for(TP_SOLVER_RIGID, "weld", test_weld);
    add_for(TP_SOLVER_RIGID, "joints-come-loose", test_joints_come_loose);
    return g_test_run();
}
