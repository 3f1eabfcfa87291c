/* Whole steps of whole worlds, against the closed forms. */
#include "fixture.h"

static void test_free_motion(Scene *scene, const void *data)
{
    TpEntity stone = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(RigidBody)));
    RIGID(stone).acceleration.x = 60;
    TpEntity fixed = body(scene, TP_COLLIDER_BOX, 500, 0);
    RIGID(fixed).is_static = true;
    TpEntity drifter = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Velocity)));
    *tp_get(scene->world, drifter, Velocity) = (Velocity){{30, -5}, 90};
    run(scene, 60);
    /* a t (t + dt) / 2 */
    assert_near(POSITION(stone).y, -305, 0.01);
    assert_near(POSITION(stone).x, 30.5, 0.01);
    assert_near(RIGID(stone).velocity.y, -600, 0.01);
    g_assert_cmpfloat(POSITION(fixed).y, ==, 0);
    assert_near(POSITION(drifter).x, 30, 0.001);
    assert_near(POSITION(drifter).y, -5, 0.001);
    assert_near(tp_get(scene->world, drifter, Transform)->rotation, 90, 0.001);
}

static void test_collisions(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    for (int i = 0; i < 6; i++) {
        float bounciness = (i % 3) / 2.0f;
        TpEntity light = body(scene, i < 3 ? TP_COLLIDER_BOX : TP_COLLIDER_CIRCLE, 0, i * 100);
        TpEntity heavy = body(scene, i % 2 ? TP_COLLIDER_BOX : TP_COLLIDER_CIRCLE, 51, i * 100);
        RIGID(light) = (RigidBody){.velocity.x = 100, .mass = 1, .bounciness = bounciness};
        RIGID(heavy) = (RigidBody){.velocity.x = -20, .mass = 3};
        RIGID(light).fixed_rotation = RIGID(heavy).fixed_rotation = true;
        run(scene, 60);
        assert_near(RIGID(light).velocity.x, 10 - bounciness * 90, 0.01);
        assert_near(RIGID(heavy).velocity.x, 10 + bounciness * 30, 0.01);
    }
}

static void test_bounce_heights(Scene *scene, const void *data)
{
    ground(scene);
    static const float bouncinesses[] = {0.5f, 0.8f, 0.95f, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(bouncinesses); i++) {
        float bounciness = bouncinesses[i];
        TpEntity ball = body(scene, TP_COLLIDER_CIRCLE, 0, 310);
        RIGID(ball).bounciness = bounciness;
        run(scene, 65);
        float peak = 0;
        for (; RIGID(ball).velocity.y > 0; run(scene, 1))
            peak = POSITION(ball).y - 10;
        assert_near(peak, 300 * bounciness * bounciness, 5);

        run(scene, 6000);
        float height = POSITION(ball).y - 10 + powf(RIGID(ball).velocity.y, 2) / 1200;
        assert_near(height, bounciness < 1 ? 0 : 300, bounciness < 1 ? 0.02 : 15);
        tp_destroy(scene->world, ball);
    }
}

static void test_stacks_rest(Scene *scene, const void *data)
{
    enum {
        HEIGHT = 40,
        COUNT = 3 * HEIGHT
    };
    ground(scene);
    wall(scene, -20, 500, 20, 1000);
    TpEntity boxes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int shuffled = i * 7 % COUNT;
        int row = shuffled % HEIGHT;
        int column = shuffled / HEIGHT;
        TpEntity box = body(scene, TP_COLLIDER_BOX, column * 20, 15 + row * 23.3f);
        RIGID(box).mass = column == 0 ? 1 : 1 + row * row;
        RIGID(box).bounciness = column == 2 ? 0.3f : 0;
        boxes[shuffled] = box;
    }
    run(scene, 600);
    TpVec2 rested[COUNT];
    for (int i = 0; i < COUNT; i++) {
        rested[i] = POSITION(boxes[i]);
        assert_near(rested[i].y, 10 + i % HEIGHT * 20, 0.2);
    }
    for (int step = 0; step < 60; step++) {
        run(scene, 1);
        for (int i = 0; i < COUNT; i++) {
            g_assert_cmpmem(&POSITION(boxes[i]), sizeof(TpVec2), &rested[i], sizeof(TpVec2));
            g_assert_cmpfloat(RIGID(boxes[i]).velocity.y, ==, 0);
        }
    }
}

static void test_seams(Scene *scene, const void *data)
{
    for (int i = 0; i < 100; i++) {
        wall(scene, i * 16, -8, 16, 16);
        wall(scene, -1008, -i * 16, 16, 16);
    }
    for (int i = 0; i < 8; i++) {
        TpColliderShape shape = i % 2 ? TP_COLLIDER_CIRCLE : TP_COLLIDER_BOX;
        float speed = (float[]){1, 60, 137, 600}[i / 2];
        TpEntity slider = body(scene, shape, 13.5f, 10 + i / 4.0f * (i > 3));
        RIGID(slider).velocity.x = speed;
        TpEntity clinger = body(scene, shape, -990, -14);
        /* Pressed this hard, the slightest lean would drive it along the wall. */
        RIGID(clinger).fixed_rotation = true;
        RIGID(clinger).acceleration = (TpVec2){-5000, 600 - speed};
        run(scene, 120);
        /* A box that can turn rocks when it lands, which trades a thousandth of its speed. */
        assert_near(POSITION(slider).x, 13.5f + 2 * speed, 0.05 + scene->is_rigid * speed / 500);
        assert_near(POSITION(slider).y, 10, scene->slop);
        assert_near(RIGID(clinger).velocity.y, -2 * speed, 0.05);
        assert_near(POSITION(clinger).x, -990, scene->slop);
        tp_destroy_many(scene->world, (TpEntity[]){slider, clinger}, 2);
    }
}

static void test_landing_on_seams(Scene *scene, const void *data)
{
    for (int i = 0; i < 200; i++)
        wall(scene, i * 8, -4, 8, 8);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 500; i++) {
        TpEntity flier = body(scene, i % 2, g_rand_double_range(random, 0, 16), 15);
        float speed = g_rand_double_range(random, 0, 3000);
        RIGID(flier).velocity = (TpVec2){speed, g_rand_double_range(random, -1500, 0)};
        run(scene, 10);
        assert_near(RIGID(flier).velocity.x, speed, 0.01);
        assert_near(POSITION(flier).y, 10, scene->slop);
        tp_destroy(scene->world, flier);
    }
}

static void test_thin_wall(Scene *scene, const void *data)
{
    wall(scene, 1000, 0, 1, 100000);
    for (int i = 0; i < 100; i++) {
        TpEntity bullet = body(scene, i % 2, i * 1.37f, 0);
        COLLIDER(bullet).size = (TpVec2){1, 1};
        RIGID(bullet).velocity = (TpVec2){3000, i * 20};
        run(scene, 25);
        assert_near(POSITION(bullet).x, 999, 0.02);
        tp_destroy(scene->world, bullet);
    }
}

static void test_sizes_and_distances(Scene *scene, const void *data)
{
    wall(scene, 0, -500, 1e9f, 1000);
    TpEntity speck = body(scene, TP_COLLIDER_BOX, 0, 5);
    COLLIDER(speck).size = (TpVec2){0.01f, 0.01f};
    TpEntity giant = body(scene, TP_COLLIDER_CIRCLE, -1e6f, 5100);
    COLLIDER(giant).size.x = 10000;
    TpEntity far = body(scene, TP_COLLIDER_BOX, 4e8f, 100);
    TpEntity scaled = body(scene, TP_COLLIDER_BOX, 300, 100);
    tp_get(scene->world, scaled, Transform)->scale = (TpVec2){1, -2};
    COLLIDER(scaled).offset.y = 5;
    run(scene, 120);
    assert_near(POSITION(speck).y, 0.005, 0.011);
    assert_near(POSITION(giant).y, 5000, 0.02);
    assert_near(POSITION(far).y, 10, 0.02);
    assert_near(POSITION(scaled).y, 30, 0.02);
}

static void test_overlap_gives_no_speed(Scene *scene, const void *data)
{
    ground(scene);
    TpEntity box = body(scene, TP_COLLIDER_BOX, 0, 10);
    run(scene, 5);
    POSITION(box) = (TpVec2){700, 2};
    run(scene, 2);
    g_assert_cmpfloat(POSITION(box).x, ==, 700);
    assert_near(POSITION(box).y, 10, scene->slop);
    g_assert_cmpfloat(RIGID(box).velocity.y, ==, 0);
}

static void test_triggers_and_layers(Scene *scene, const void *data)
{
    TpEntity floor = ground(scene);
    COLLIDER(floor).layer = 2;
    TpEntity gate = wall(scene, 0, 50, 10, 1);
    COLLIDER(gate).is_trigger = true;
    TpEntity box = body(scene, TP_COLLIDER_BOX, 0, 100);
    TpEntity ghost = body(scene, TP_COLLIDER_BOX, 100, 100);
    COLLIDER(ghost).mask = ~2u;
    int noticed = 0;
    uint32_t count = 0;
    const TpTouch *touch = NULL;
    for (int step = 0; step < 60; step++) {
        run(scene, 1);
        touch = tp_physics_touches(scene->physics, &count);
        noticed += count == 1 && touch->is_trigger && touch->phase != TP_TOUCH_EXIT &&
                   touch->first + touch->second == gate + box;
    }
    /* Steps 22 to 26 end with the box between heights of 60.5 and 39.5. */
    g_assert_cmpint(noticed, ==, 5);
    g_assert_true(count == 1 && touch->first + touch->second == floor + box);
    g_assert_cmpfloat(touch->normal.y, ==, touch->first == floor ? 1 : -1);
    assert_near(POSITION(box).y, 10, scene->slop);
    assert_near(POSITION(ghost).y, -205, 0.02);
}

static void test_lift(Scene *scene, const void *data)
{
    TpEntity lift = wall(scene, 0, -10, 100, 20);
    tp_add(scene->world, lift, Velocity)->linear.y = 30;
    TpEntity rider = body(scene, TP_COLLIDER_BOX, 0, 10);
    run(scene, 120);
    assert_near(POSITION(lift).y, 50, 0.01);
    assert_near(POSITION(rider).y, 70, scene->slop);
}

static void test_families(Scene *scene, const void *data)
{
    ground(scene);
    TpEntity parent = body(scene, TP_COLLIDER_BOX, 0, 100);
    TpEntity leg = wall(scene, 0, -15, 4, 20);
    TpEntity passenger = body(scene, TP_COLLIDER_BOX, 50, 0);
    TpEntity frame = tp_create(scene->world, TP_TYPES(TP_ID(Transform)));
    *tp_get(scene->world, frame, Transform) = (Transform){{500, 100}, {2, 2}, 90};
    TpEntity framed = body(scene, TP_COLLIDER_BOX, 0, 0);
    tp_set_parent(scene->world, leg, parent, NULL);
    tp_set_parent(scene->world, passenger, parent, NULL);
    tp_set_parent(scene->world, framed, frame, NULL);
    run(scene, 10);
    assert_near(tp_world_transform(scene->world, passenger).position.y, POSITION(parent).y, 0.01);
    run(scene, 110);
    assert_near(POSITION(parent).y, 25, scene->slop);
    assert_near(tp_world_transform(scene->world, passenger).position.y, 10, scene->slop);
    assert_near(tp_world_transform(scene->world, framed).position.y, 20, scene->slop);
    assert_near(tp_world_transform(scene->world, framed).position.x, 500, scene->slop);
}

static void test_bad_values(Scene *scene, const void *data)
{
    static const float bad[] = {NAN, INFINITY, -INFINITY, 0, -1, 3e38f, 1e-40f};
    ground(scene);
    TpEntity witness = body(scene, TP_COLLIDER_BOX, 0, 10);
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        for (int field = 0; field < 7; field++) {
            TpEntity entity = body(scene, i % 2, 0, 40);
            RigidBody *rigid = &RIGID(entity);
            float *fields[] = {&rigid->mass,
                               &rigid->bounciness,
                               &rigid->velocity.y,
                               &rigid->acceleration.y,
                               &POSITION(entity).x,
                               &COLLIDER(entity).size.x,
                               &COLLIDER(entity).offset.y};
            *fields[field] = bad[i];
            run(scene, 30);
            g_assert_true(isfinite(POSITION(entity).y));
            assert_near(POSITION(witness).y, 10, scene->slop);
            assert_near(POSITION(witness).x, 0, 0.02);
            tp_destroy(scene->world, entity);
        }
        tp_physics_step(scene->physics, (TpVec2){0, bad[i]}, TP_STEP);
        tp_physics_step(scene->physics, scene->gravity, bad[i]);
        assert_near(POSITION(witness).y, 10, scene->slop);
    }
}

static void fill_bin(Scene *scene, TpEntity *bodies, int count, float bounciness)
{
    wall(scene, 0, -50, 600, 100);
    wall(scene, 0, 1550, 600, 100);
    wall(scene, -250, 750, 100, 1700);
    wall(scene, 250, 750, 100, 1700);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < count; i++) {
        int row = i / 10;
        bodies[i] = body(scene, g_rand_boolean(random), i % 10 * 38 - 170, 30 + row * 40);
        RIGID(bodies[i]) = (RigidBody){.velocity = {g_rand_double_range(random, -200, 200),
                                                    g_rand_double_range(random, -200, 200)},
                                       .mass = g_rand_double_range(random, 1, 5),
                                       .bounciness = bounciness,
                                       .gravity_scale = 1};
    }
}

static float kinetic_energy(Scene *scene, const TpEntity *bodies, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++) {
        RigidBody rigid = RIGID(bodies[i]);
        sum += rigid.mass * powf(hypotf(rigid.velocity.x, rigid.velocity.y), 2) / 2;
        g_assert_cmpfloat(fabsf(POSITION(bodies[i]).x), <, 192);
        g_assert_cmpfloat(POSITION(bodies[i]).y, >, 8);
    }
    return sum;
}

static void test_gas_keeps_energy(Scene *scene, const void *data)
{
    TpEntity bodies[50];
    scene->gravity = (TpVec2){0};
    fill_bin(scene, bodies, G_N_ELEMENTS(bodies), 1);
    float before = kinetic_energy(scene, bodies, G_N_ELEMENTS(bodies));
    run(scene, 1200);
    assert_near(kinetic_energy(scene, bodies, G_N_ELEMENTS(bodies)) / before, 1, 0.1);
}

static void test_heap_settles(Scene *scene, const void *data)
{
    TpEntity bodies[200];
    fill_bin(scene, bodies, G_N_ELEMENTS(bodies), 0.3f);
    float before = kinetic_energy(scene, bodies, G_N_ELEMENTS(bodies));
    run(scene, 1200);
    g_assert_cmpfloat(kinetic_energy(scene, bodies, G_N_ELEMENTS(bodies)), <, before / 100);
}

static void test_copy_goes_on_the_same(Scene *scene, const void *data)
{
    TpEntity bodies[200];
    fill_bin(scene, bodies, G_N_ELEMENTS(bodies), 0.5f);
    run(scene, 100);
    g_autoptr(TpWorld) copy = tp_world_copy(scene->world, NULL);
    /* Contacts remember their impulses, so both start with no memory. */
    TpSolver solver = tp_physics_solver(scene->physics);
    g_autoptr(TpPhysics) physics = tp_physics_new(copy, solver);
    tp_physics_free(scene->physics);
    scene->physics = tp_physics_new(scene->world, solver);
    run(scene, 200);
    run(&(Scene){scene->store, copy, physics, scene->gravity}, 200);
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        g_assert_cmpmem(&POSITION(bodies[i]), sizeof(TpVec2),
                        &tp_get(copy, bodies[i], Transform)->position, sizeof(TpVec2));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("free-motion", test_free_motion);
    add_for_both("collisions", test_collisions);
    add_for(TP_SOLVER_ARCADE, "bounce-heights", test_bounce_heights);
    add_for(TP_SOLVER_ARCADE, "stacks-rest", test_stacks_rest);
    add_for_both("seams", test_seams);
    add_for(TP_SOLVER_ARCADE, "landing-on-seams", test_landing_on_seams);
    add_for(TP_SOLVER_ARCADE, "thin-wall", test_thin_wall);
    add_for(TP_SOLVER_ARCADE, "sizes-and-distances", test_sizes_and_distances);
    add_for(TP_SOLVER_ARCADE, "overlap-gives-no-speed", test_overlap_gives_no_speed);
    add_for_both("triggers-and-layers", test_triggers_and_layers);
    add_for_both("lift", test_lift);
    add_for_both("families", test_families);
    add_for(TP_SOLVER_ARCADE, "bad-values", test_bad_values);
    add_for(TP_SOLVER_ARCADE, "gas-keeps-energy", test_gas_keeps_energy);
    add_for(TP_SOLVER_ARCADE, "heap-settles", test_heap_settles);
    add_for_both("copy-goes-on-the-same", test_copy_goes_on_the_same);
    return g_test_run();
}
