/* What both solvers promise of a body: friction, bullets, sleep, edits, platforms and terrain. */
#include "fixture.h"

#include "physics/matter.h"

static TpEntity crate(Scene *scene, float x, float y)
{
    TpEntity entity = body(scene, TP_COLLIDER_BOX, x, y);
    COLLIDER(entity).friction = 0.5f;
    return entity;
}

static TpEntity rough_ground(Scene *scene)
{
    TpEntity entity = ground(scene);
    COLLIDER(entity).friction = 0.5f;
    return entity;
}

static bool is_asleep(Scene *scene, TpEntity entity)
{
    return tp_physics_is_asleep(scene->physics, entity);
}

static void test_friction(Scene *scene, const void *data)
{
    TpEntity floor = ground(scene);
    COLLIDER(floor).friction = 0.8f;
    TpEntity slider = crate(scene, 0, 10);
    COLLIDER(slider).friction = 0.2f;
    RIGID(slider).velocity.x = 240;
    TpEntity held = crate(scene, -100, 10);
    COLLIDER(held).friction = 0.2f;
    RIGID(held).acceleration.x = -230;
    TpEntity dragged = crate(scene, -500, 10);
    COLLIDER(dragged).friction = 0.2f;
    RIGID(dragged).acceleration.x = -300;
    run(scene, 120);
    /* The mean is 0.4, which brakes at 240 px/s²: v (v - a dt) / 2a. */
    assert_near(POSITION(slider).x, 118, 0.3);
    assert_near(POSITION(held).x, -100, 0.1);
    assert_near(RIGID(dragged).velocity.x, -120, 0.5);
}

static void test_gravity_scale_and_drag(Scene *scene, const void *data)
{
    TpEntity balloon = body(scene, TP_COLLIDER_CIRCLE, 0, 0);
    RIGID(balloon).gravity_scale = -0.5f;
    TpEntity feather = body(scene, TP_COLLIDER_CIRCLE, 100, 0);
    RIGID(feather).drag = 10;
    run(scene, 120);
    assert_near(RIGID(balloon).velocity.y, 600, 0.01);
    assert_near(RIGID(feather).velocity.y, -60, 0.01);
}

static void test_momentum_in_a_crowd(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    TpEntity crowd[64];
    TpVec2 momentum = {0};
    for (int i = 0; i < 64; i++) {
        TpVec2 place = {i % 8 * 30 - 105, (int)(i / 8) * 30 - 105};
        crowd[i] = body(scene, i % 2, place.x, place.y);
        COLLIDER(crowd[i]).friction = 0.5f;
        RigidBody *rigid = &RIGID(crowd[i]);
        rigid->velocity = (TpVec2){30 - place.x, -place.y};
        rigid->mass = g_rand_double_range(random, 1, 9);
        rigid->bounciness = 0.4f;
        momentum.x += rigid->mass * rigid->velocity.x;
        momentum.y += rigid->mass * rigid->velocity.y;
    }
    run(scene, 120);
    g_assert_cmpfloat(fabsf(RIGID(crowd[0]).velocity.y - 105), >, 20);
    for (int i = 0; i < 64; i++) {
        momentum.x -= RIGID(crowd[i]).mass * RIGID(crowd[i]).velocity.x;
        momentum.y -= RIGID(crowd[i]).mass * RIGID(crowd[i]).velocity.y;
    }
    assert_near(momentum.x, 0, 0.5);
    assert_near(momentum.y, 0, 0.5);
}

static void test_restitution(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    ground(scene);
    for (int i = 0; i <= 4; i++) {
        TpEntity ball = body(scene, TP_COLLIDER_CIRCLE, i * 100, 33 + i);
        RIGID(ball).velocity = (TpVec2){25, -400};
        RIGID(ball).bounciness = i / 4.0f;
        run(scene, 10);
        assert_near(RIGID(ball).velocity.y, 100 * i, 0.01);
        assert_near(RIGID(ball).velocity.x, 25, 0.01);
    }
}

static void test_impulses_and_forces(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    TpEntity box = body(scene, TP_COLLIDER_BOX, 0, 0);
    RIGID(box).mass = 3;
    tp_physics_apply_impulse(scene->physics, box, (TpVec2){60, 0}, (TpVec2){0, -10});
    run(scene, 1);
    assert_near(RIGID(box).velocity.x, 20, 1e-3);
    /* Its inertia is m (w² + h²) / 12 = 200. */
    assert_near(RIGID(box).angular_velocity, scene->is_rigid ? 3 * 180 / G_PI : 0, 0.01);
    tp_physics_apply_force(scene->physics, box, (TpVec2){0, 1800}, POSITION(box));
    run(scene, 5);
    assert_near(RIGID(box).velocity.y, 10, 1e-3);
}

/* Bullets */

/* They meet only layer 1, and fly at 50 cells a tick at a wall from x = 300 to 301. `plank` is the
 * wall if that is a body, which they may nudge. */
static void fire_bullets(Scene *scene, TpEntity plank, float heights)
{
    enum {
        COUNT = 1000,
        VOLLEY = 50
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    scene->gravity = (TpVec2){0};
    for (int fired = 0; fired < COUNT; fired += VOLLEY) {
        TpEntity bullets[VOLLEY];
        for (int i = 0; i < VOLLEY; i++) {
            bullets[i] = body(scene, i % 2, 300 - g_rand_double_range(random, 2, 102),
                              64 + g_rand_double_range(random, -heights, heights));
            COLLIDER(bullets[i]).size = (TpVec2){1, 1};
            COLLIDER(bullets[i]).layer = 2;
            COLLIDER(bullets[i]).mask = 1;
            float angle = g_rand_double_range(random, -0.15, 0.15);
            RIGID(bullets[i]).velocity = (TpVec2){3000 * cosf(angle), 3000 * sinf(angle)};
            RIGID(bullets[i]).is_bullet = true;
            RIGID(bullets[i]).bounciness = i % 3 / 2.0f;
        }
        run(scene, 5);
        for (int i = 0; i < VOLLEY; i++) {
            g_assert_cmpfloat(POSITION(bullets[i]).x, <, plank ? POSITION(plank).x - 0.5 : 300);
            g_assert_cmpfloat(RIGID(bullets[i]).velocity.x, <, 1500);
        }
        tp_destroy_many(scene->world, bullets, VOLLEY);
    }
}

static void test_bullets_and_a_wall(Scene *scene, const void *data)
{
    wall(scene, 300.5f, 64, 1, 1000);
    fire_bullets(scene, 0, 200);
}

static void test_bullets_and_tiles(Scene *scene, const void *data)
{
    for (int y = 0; y < 128; y++)
        wall(scene, 300.5f, y + 0.5f, 1, 1);
    fire_bullets(scene, 0, 20);
}

static void test_bullets_and_a_moving_wall(Scene *scene, const void *data)
{
    TpEntity plank = body(scene, TP_COLLIDER_BOX, 300.5f, 64);
    COLLIDER(plank).size = (TpVec2){1, 1000};
    RIGID(plank).mass = 1e9f;
    RIGID(plank).fixed_rotation = true;
    fire_bullets(scene, plank, 200);
}

static void test_bullets_and_cells(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 300, 0, 1, CELLS_HIGH, true);
    lay_terrain(scene, cells);
    TpVec2 outline[] = {{300, 0}, {301, 0}, {301, CELLS_HIGH}, {300, CELLS_HIGH}};
    tp_physics_set_chains(scene->physics, (TpIVec2){300 / 32, 0}, &(TpChain){outline, 4, true}, 1);
    fire_bullets(scene, 0, 20);
}

/* A ring of cells has stairs of every slope, and in places is one cell thick. */
static void test_bullets_in_a_ring(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    for (int y = 0; y < 128; y++) {
        for (int x = 0; x < 128; x++)
            cells->solid[y][x] = fabs(hypot(x - 63.5, y - 63.5) - 60) < 0.75;
    }
    lay_terrain(scene, cells);
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    TpEntity bullets[1000];
    for (size_t i = 0; i < G_N_ELEMENTS(bullets); i++) {
        bullets[i] = body(scene, i % 2, g_rand_double_range(random, 34, 94),
                          g_rand_double_range(random, 34, 94));
        float size = g_rand_double_range(random, 0.5, 6);
        float angle = g_rand_double_range(random, 0, 2 * G_PI);
        COLLIDER(bullets[i]).size = (TpVec2){size, size};
        COLLIDER(bullets[i]).layer = 2;
        COLLIDER(bullets[i]).mask = 1;
        RIGID(bullets[i]).velocity = (TpVec2){3000 * cosf(angle), 3000 * sinf(angle)};
        RIGID(bullets[i]).bounciness = i % 3 / 2.0f;
    }
    for (int step = 0; step < (g_test_slow() ? 1000 : 20); step++) {
        run(scene, 1);
        for (size_t i = 0; i < G_N_ELEMENTS(bullets); i++)
            g_assert_cmpfloat(hypotf(POSITION(bullets[i]).x - 64, POSITION(bullets[i]).y - 64), <,
                              60);
    }
}

/* It faces two stairs at once, and must stop at the nearer. */
static void test_bullets_and_stairs(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    g_autofree Cells *cells = g_new0(Cells, 1);
    for (int y = 0; y < CELLS_HIGH; y++) {
        fill_cells(cells, 100 + y * 2 / 5, y, 1, 1, true);
        fill_cells(cells, 400 - y * 2 / 5, y, 1, 1, true);
    }
    lay_terrain(scene, cells);
    for (int i = 0; i < 400; i++) {
        TpEntity bullet = body(scene, TP_COLLIDER_BOX, 250 + i % 7, 10 + i / 4.01f);
        COLLIDER(bullet).size = (TpVec2){2.5f, 2.5f + i % 5};
        RIGID(bullet).velocity.x = i % 2 ? 3000 : -3000;
        for (int step = 0; step < 5; step++) {
            run(scene, 1);
            TpRect inside = {POSITION(bullet).x - 1.2f, POSITION(bullet).y - 1.2f, 2.4f, 2.4f};
            g_assert_cmpuint(tp_physics_overlap_box(scene->physics, inside, NULL, NULL, 0), ==, 1);
        }
        g_assert_cmpfloat(RIGID(bullet).velocity.x, ==, 0);
        tp_destroy(scene->world, bullet);
    }
}

static void test_faster_bullet(Scene *scene, const void *data)
{
    wall(scene, 1000, 0, 1, 1000);
    TpEntity bullet = body(scene, TP_COLLIDER_CIRCLE, 0, 0);
    RIGID(bullet).velocity.x = 400 * 60;
    RIGID(bullet).is_bullet = true;
    run(scene, 2);
    assert_near(POSITION(bullet).x, 800, 0.1);
    run(scene, 2);
    assert_near(POSITION(bullet).x, 989.5, scene->slop);
}

static void test_struck_hard(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    wall(scene, 100.5f, 0, 1, 10000);
    for (int i = 0; i < 40; i++) {
        TpEntity pebble = body(scene, i % 2, 98 - i * 1.5f, i * 50);
        COLLIDER(pebble).size = (TpVec2){2, 2};
        TpEntity hammer = body(scene, TP_COLLIDER_BOX, -80 - i * 3, i * 50);
        RIGID(hammer).velocity.x = 1800;
        RIGID(hammer).mass = 1000;
        RIGID(hammer).bounciness = i % 4 / 3.0f;
        for (int step = 0; step < 20; step++) {
            run(scene, 1);
            g_assert_cmpfloat(POSITION(pebble).x, <, 100.5);
            g_assert_cmpfloat(POSITION(hammer).x, <, 100.5);
        }
        tp_destroy_many(scene->world, (TpEntity[]){pebble, hammer}, 2);
    }
}

/* Nothing is near the plank's path, or the pebble's, until the pebble is struck. */
static void test_struck_at_a_loner(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    TpEntity hammer = body(scene, TP_COLLIDER_BOX, -20, 0);
    RIGID(hammer).velocity.x = 1800;
    RIGID(hammer).mass = 1000;
    RIGID(hammer).bounciness = 1;
    TpEntity pebble = body(scene, TP_COLLIDER_BOX, 0, 0);
    TpEntity plank = body(scene, TP_COLLIDER_BOX, 60, 0);
    RIGID(plank).velocity.x = -120;
    run(scene, 1);
    assert_near(POSITION(plank).x, 58, 1e-3);
    assert_near(POSITION(pebble).x, 38, 1e-3);
}

/* Sleep and edits */

static void test_sleep(Scene *scene, const void *data)
{
    rough_ground(scene);
    TpEntity lower = crate(scene, 0, 10);
    TpEntity upper = crate(scene, 0, 30);
    TpEntity apart = crate(scene, 100, 10);
    TpEntity restless = crate(scene, 200, 10);
    RIGID(restless).never_sleeps = true;
    run(scene, 90);
    g_assert_true(is_asleep(scene, lower) && is_asleep(scene, upper) && is_asleep(scene, apart));
    g_assert_false(is_asleep(scene, restless));
    g_assert_cmpint(touch_between(scene, lower, upper)->phase, ==, TP_TOUCH_STAY);

    TpEntity ball = body(scene, TP_COLLIDER_CIRCLE, -40, 10);
    RIGID(ball).velocity.x = 300;
    run(scene, 8);
    g_assert_cmpfloat(RIGID(lower).velocity.x, >, 50);
    g_assert_false(is_asleep(scene, upper));
    g_assert_true(is_asleep(scene, apart));
}

static void test_floating_sleeps(Scene *scene, const void *data)
{
    TpEntity cork = crate(scene, 0, 0);
    tp_physics_sync(scene->physics);
    for (int step = 0; step < 120; step++) {
        if (step == 110) {
            g_assert_true(is_asleep(scene, cork));
            tp_physics_wake(scene->physics, cork);
        }
        tp_physics_support(scene->physics, cork, (TpVec2){0, 600}, 0);
        run(scene, 1);
    }
    assert_near(POSITION(cork).y, 0, 0.01);
}

static void test_losing_support_wakes(Scene *scene, const void *data)
{
    enum {
        DESTROYED,
        MOVED,
        SHRUNK,
        MASKED,
        DRIVEN,
        WAYS
    };
    TpEntity shelves[WAYS];
    TpEntity crates[WAYS];
    for (int i = 0; i < WAYS; i++) {
        shelves[i] = wall(scene, i * 100, -10, 40, 20);
        crate(scene, i * 100, 10);
        crates[i] = crate(scene, i * 100, 30);
    }
    run(scene, 90);
    for (int i = 0; i < WAYS; i++)
        g_assert_true(is_asleep(scene, crates[i]));
    tp_destroy(scene->world, shelves[DESTROYED]);
    POSITION(shelves[MOVED]).y = -1000;
    COLLIDER(shelves[SHRUNK]).size.y = 2;
    COLLIDER(shelves[MASKED]).mask = 2;
    tp_add(scene->world, shelves[DRIVEN], Velocity)->linear.y = -30;
    run(scene, 30);
    for (int i = 0; i < WAYS; i++)
        g_assert_cmpfloat(POSITION(crates[i]).y, <, 22);
}

static void test_edits(Scene *scene, const void *data)
{
    rough_ground(scene);
    TpEntity box = crate(scene, 0, 10);
    run(scene, 60);
    POSITION(box) = (TpVec2){300, 50};
    run(scene, 60);
    assert_near(POSITION(box).x, 300, scene->slop);
    assert_near(POSITION(box).y, 10, scene->slop);

    tp_get(scene->world, box, Transform)->scale.y = 0.5f;
    run(scene, 60);
    assert_near(POSITION(box).y, 5, scene->slop);

    RIGID(box).is_static = true;
    POSITION(box).y = 40;
    TpEntity rider = crate(scene, 300, 60);
    run(scene, 90);
    assert_near(POSITION(rider).y, 55, scene->slop);
    RIGID(box).is_static = false;
    run(scene, 90);
    assert_near(POSITION(rider).y, 20, 2 * scene->slop);

    scene->gravity.y = 600;
    run(scene, 10);
    g_assert_cmpfloat(POSITION(box).y, >, 10);
}

static void test_heap_of_circles_sleeps(Scene *scene, const void *data)
{
    rough_ground(scene);
    wall(scene, -160, 500, 20, 1000);
    wall(scene, 160, 500, 20, 1000);
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    TpEntity balls[300];
    for (int i = 0; i < 300; i++) {
        balls[i] = crate(scene, i % 12 * 24 - 132 + g_rand_double_range(random, -2, 2),
                         20 + (int)(i / 12) * 24);
        COLLIDER(balls[i]).shape = TP_COLLIDER_CIRCLE;
        RIGID(balls[i]).mass = g_rand_double_range(random, 1, 5);
    }
    run(scene, 600);
    for (int i = 0; i < 300; i++) {
        g_assert_true(is_asleep(scene, balls[i]));
        for (int j = 0; j < i; j++)
            g_assert_cmpfloat(hypotf(POSITION(balls[i]).x - POSITION(balls[j]).x,
                                     POSITION(balls[i]).y - POSITION(balls[j]).y),
                              >, 19.5);
    }
}

/* Platforms */

static void test_kinematic_carries(Scene *scene, const void *data)
{
    TpEntity belt = crate(scene, 0, -10);
    COLLIDER(belt).size.x = 400;
    RIGID(belt).is_kinematic = true;
    RIGID(belt).velocity = (TpVec2){40, 10};
    TpEntity rider = crate(scene, 0, 10);
    RIGID(rider).mass = 1000;
    run(scene, 120);
    assert_near(POSITION(belt).x, 80, 0.01);
    assert_near(POSITION(belt).y, 10, 0.01);
    assert_near(RIGID(rider).velocity.x, 40, 0.01);
    assert_near(POSITION(rider).y, 30, scene->slop);
}

static void test_one_way(Scene *scene, const void *data)
{
    ground(scene);
    TpEntity platform = wall(scene, 0, 48, 100, 4);
    COLLIDER(platform).is_one_way = true;
    TpEntity jumper = body(scene, TP_COLLIDER_BOX, -30, 10);
    RIGID(jumper).velocity.y = 300;
    TpEntity weakling = body(scene, TP_COLLIDER_BOX, 0, 10);
    RIGID(weakling).velocity.y = 230;
    TpEntity diver = body(scene, TP_COLLIDER_CIRCLE, 30, 300);
    RIGID(diver).velocity.y = -2000;
    run(scene, 120);
    assert_near(POSITION(jumper).y, 60, scene->slop);
    assert_near(POSITION(weakling).y, 10, scene->slop);
    assert_near(POSITION(diver).y, 60, scene->slop);
}

/* Terrain and shapes */

static void test_chunk_seams(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 0, 0, CELLS_WIDE, 20, true);
    /* Holes under the surface cut it into many boxes. */
    for (int x = 0; x < CELLS_WIDE; x += 7)
        fill_cells(cells, x, 18, 2, 1, false);
    lay_terrain(scene, cells);
    for (int i = 0; i < 4; i++) {
        float speed = i < 2 ? 61 : 230;
        TpEntity slider = body(scene, i % 2, 20, 30.3f);
        RIGID(slider).velocity.x = speed;
        run(scene, 120);
        assert_near(POSITION(slider).x, 20 + 2 * speed, 0.05 + scene->is_rigid * speed / 500);
        assert_near(POSITION(slider).y, 30, scene->is_rigid ? 0.5 : scene->slop);
        g_assert_nonnull(touch_between(scene, slider, 0));
        tp_destroy(scene->world, slider);
    }
}

static void test_terrain_changes(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 0, 0, CELLS_WIDE, 20, true);
    lay_terrain(scene, cells);
    TpEntity box = crate(scene, 100, 40);
    run(scene, 90);
    fill_cells(cells, 120, 20, 5, 5, true);
    lay_terrain(scene, cells);
    run(scene, 1);
    g_assert_true(is_asleep(scene, box));

    fill_cells(cells, 80, 10, 38, 10, false);
    lay_terrain(scene, cells);
    tp_physics_wake_box(scene->physics, (TpRect){80, 10, 38, 10});
    run(scene, 60);
    assert_near(POSITION(box).y, 20, 0.5);
}

static void test_rising_cells(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 0, 0, CELLS_WIDE, 10, true);
    lay_terrain(scene, cells);
    TpEntity bodies[] = {crate(scene, 100, 20), body(scene, TP_COLLIDER_CIRCLE, 200, 20)};
    for (int top = 10; top < 100; top += top < 50 ? 1 : 25) {
        fill_cells(cells, 0, top, CELLS_WIDE, top < 50 ? 1 : 25, true);
        tp_physics_wake_box(scene->physics, (TpRect){0, top, CELLS_WIDE, 25});
        run(scene, 2);
    }
    run(scene, 30);
    for (int i = 0; i < 2; i++) {
        assert_near(POSITION(bodies[i]).y, 110, scene->slop);
        assert_near(POSITION(bodies[i]).x, 100 + 100 * i, 0.5);
    }
}

static void test_given_shape(Scene *scene, const void *data)
{
    rough_ground(scene);
    TpEntity table = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(RigidBody)));
    POSITION(table).y = 30;
    TpPiece pieces[] = {
        {{{-20, 0}, {20, 0}, {20, 4}, {-20, 4}}, 4},
        {{{-20, 0}, {-16, 0}, {-16, -15}, {-20, -15}}, 4},
        {{{20, 0}, {16, 0}, {16, -15}, {20, -15}}, 4},
    };
    tp_physics_set_shape(scene->physics, table, &(TpBodyShape){pieces, 3, 5, {0, -2}, 900});
    TpEntity vase = crate(scene, 0, 60);
    run(scene, 120);
    assert_near(POSITION(table).y, 15, scene->slop);
    assert_near(POSITION(vase).y, 29, 2 * scene->slop);
    TpBodyState state;
    g_assert_true(tp_physics_body(scene->physics, table, &state));
    g_assert_true(state.mass == 5 && state.is_asleep);
    assert_near(state.bounds.height, 19, 0.1);

    tp_physics_set_shape(scene->physics, table, &(TpBodyShape){pieces, 1, 3, {0, 2}, 400});
    run(scene, 120);
    assert_near(POSITION(vase).y, 14, 2 * scene->slop);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("friction", test_friction);
    add_for_both("gravity-scale-and-drag", test_gravity_scale_and_drag);
    add_for_both("momentum-in-a-crowd", test_momentum_in_a_crowd);
    add_for_both("restitution", test_restitution);
    add_for_both("impulses-and-forces", test_impulses_and_forces);
    add_for_both("bullets-and-a-wall", test_bullets_and_a_wall);
    add_for_both("bullets-and-tiles", test_bullets_and_tiles);
    add_for_both("bullets-and-a-moving-wall", test_bullets_and_a_moving_wall);
    add_for_both("bullets-and-cells", test_bullets_and_cells);
    add_for(TP_SOLVER_ARCADE, "bullets-in-a-ring", test_bullets_in_a_ring);
    add_for(TP_SOLVER_ARCADE, "bullets-and-stairs", test_bullets_and_stairs);
    add_for_both("faster-bullet", test_faster_bullet);
    add_for_both("struck-hard", test_struck_hard);
    add_for(TP_SOLVER_ARCADE, "struck-at-a-loner", test_struck_at_a_loner);
    add_for_both("sleep", test_sleep);
    add_for_both("floating-sleeps", test_floating_sleeps);
    add_for_both("losing-support-wakes", test_losing_support_wakes);
    add_for_both("edits", test_edits);
    add_for(TP_SOLVER_ARCADE, "heap-of-circles-sleeps", test_heap_of_circles_sleeps);
    add_for_both("kinematic-carries", test_kinematic_carries);
    add_for_both("one-way", test_one_way);
    add_for_both("chunk-seams", test_chunk_seams);
    add_for_both("terrain-changes", test_terrain_changes);
    add_for(TP_SOLVER_ARCADE, "rising-cells", test_rising_cells);
    add_for_both("given-shape", test_given_shape);
    return g_test_run();
}
