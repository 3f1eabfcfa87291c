/* Events, casts and overlaps. */
#include "fixture.h"

/* A letter for each step: its phase, or a dot. */
static char *story(Scene *scene, TpEntity first, TpEntity second, int steps)
{
    char *letters = g_malloc0(steps + 1);
    for (int i = 0; i < steps; i++) {
        run(scene, 1);
        const TpTouch *touch = touch_between(scene, first, second);
        letters[i] = touch ? "ESX"[touch->phase] : '.';
    }
    return letters;
}

#define assert_story(first, second, expected)                                     \
    do {                                                                          \
        g_autofree char *letters = story(scene, first, second, strlen(expected)); \
        g_assert_cmpstr(letters, ==, expected);                                   \
    } while (0)

static TpEntity trigger(Scene *scene, float x, float y, float width, float height)
{
    TpEntity entity = wall(scene, x, y, width, height);
    COLLIDER(entity).is_trigger = true;
    return entity;
}

static void test_trigger_phases(Scene *scene, const void *data)
{
    scene->gravity = (TpVec2){0};
    TpEntity zone = trigger(scene, 0, 0, 10, 10);
    TpEntity box = body(scene, TP_COLLIDER_BOX, -41, 0);
    RIGID(box).velocity.x = 600;
    assert_story(zone, box, "..ESSX.");

    /* It is never inside at the end of a step. */
    POSITION(box).x = -75;
    RIGID(box).velocity.x = 3000;
    assert_story(zone, box, ".EX.");

    TpEntity ghost = wall(scene, 0, 41, 20, 20);
    tp_add(scene->world, ghost, Velocity)->linear.y = -600;
    assert_story(zone, ghost, "..ESSX.");
}

static void test_contact_phases(Scene *scene, const void *data)
{
    TpEntity floor = ground(scene);
    TpEntity zone = trigger(scene, 0, 0, 100, 100);
    TpEntity box = body(scene, TP_COLLIDER_BOX, 5, 10);
    assert_story(floor, box, "ESS");
    const TpTouch *touch = touch_between(scene, floor, box);
    g_assert_true(touch->first == floor && !touch->is_trigger);
    assert_near(touch->normal.y, 1, 1e-3);
    assert_near(touch->point.x, 5, 0.1);
    assert_near(touch->point.y, 0, scene->slop);

    for (int i = 0; i < 90; i++) {
        assert_story(floor, box, "S");
        g_assert_cmpint(touch_between(scene, zone, box)->phase, ==, TP_TOUCH_STAY);
    }
    g_assert_true(tp_physics_is_asleep(scene->physics, box));
    g_assert_null(touch_between(scene, zone, floor));

    /* A new shape is the same collider, but a new entity in the same slot is not. */
    COLLIDER(box).shape = TP_COLLIDER_CIRCLE;
    assert_story(floor, box, "SS");
    tp_destroy(scene->world, box);
    TpEntity next = body(scene, TP_COLLIDER_BOX, 5, 10);
    assert_story(floor, box, "X");
    g_assert_cmpint(touch_between(scene, floor, next)->phase, ==, TP_TOUCH_ENTER);
    g_assert_cmpint(touch_between(scene, zone, box)->phase, ==, TP_TOUCH_EXIT);
    assert_story(floor, box, "..");
}

/* Every stay and exit follows an enter, and nothing is left out or told twice. */
static void test_event_order(Scene *scene, const void *data)
{
    enum {
        SLOTS = 128
    };
    ground(scene);
    trigger(scene, 0, 30, 200, 20);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100; i++) {
        TpEntity ball = body(scene, i % 2, g_rand_double_range(random, -60, 60), 20 + i * 9);
        RIGID(ball).bounciness = 0.5f;
    }
    bool open[SLOTS][SLOTS] = {0};
    int open_count = 0;
    int exits = 0;
    for (int step = 0; step < 150; step++) {
        run(scene, 1);
        uint32_t count = 0;
        const TpTouch *touches = tp_physics_touches(scene->physics, &count);
        int last = -1;
        int unheard = open_count;
        for (const TpTouch *touch = touches; touch < touches + count; touch++) {
            int first = (uint32_t)touch->first;
            int second = (uint32_t)touch->second;
            int rank = ((int)(touch->phase + 1) % 3 * SLOTS + first) * SLOTS + second;
            g_assert_true(first < second && rank > last);
            last = rank;
            g_assert_cmpint(open[first][second], ==, touch->phase != TP_TOUCH_ENTER);
            unheard -= open[first][second];
            open[first][second] = touch->phase != TP_TOUCH_EXIT;
            open_count += (touch->phase == TP_TOUCH_ENTER) - (touch->phase == TP_TOUCH_EXIT);
            exits += touch->phase == TP_TOUCH_EXIT;
        }
        g_assert_cmpint(unheard, ==, 0);
    }
    g_assert_cmpint(exits, >, 100);
}

static void test_high_layers(Scene *scene, const void *data)
{
    TpEntity floor = ground(scene);
    COLLIDER(floor).layer = 1u << 31;
    TpEntity lands = body(scene, TP_COLLIDER_BOX, 0, 10);
    COLLIDER(lands).mask = 1u << 31;
    TpEntity falls = body(scene, TP_COLLIDER_BOX, 50, 10);
    COLLIDER(falls).mask = 1u << 15;
    run(scene, 60);
    assert_near(POSITION(lands).y, 10, scene->slop);
    assert_near(POSITION(falls).y, -295, 0.1);
}

static TpRayHit ray(Scene *scene, TpVec2 from, TpVec2 to, TpFilter filter)
{
    TpRayHit hit = {.fraction = -1};
    bool hits = tp_physics_cast_ray(scene->physics, from, to, &filter, &hit);
    g_assert_cmpint(hits, ==, hit.fraction >= 0);
    return hit;
}

static void test_rays(Scene *scene, const void *data)
{
    TpEntity zone = trigger(scene, 50, 0, 10, 10);
    TpEntity ball = body(scene, TP_COLLIDER_CIRCLE, 100, -6);
    TpEntity far = wall(scene, 900, 0, 0.5f, 100);
    COLLIDER(far).layer = 4;
    tp_physics_sync(scene->physics);
    TpVec2 from = {0, 0};
    TpVec2 to = {1000, 0};

    TpRayHit hit = ray(scene, from, to, (TpFilter){0});
    g_assert_true(hit.entity == ball);
    assert_near(hit.fraction, 0.092, 1e-5);
    assert_near(hit.point.x, 92, 0.01);
    assert_near(hit.normal.x, -0.8, 1e-3);
    assert_near(hit.normal.y, 0.6, 1e-3);
    g_assert_true(ray(scene, from, to, (TpFilter){.with_triggers = true}).entity == zone);
    g_assert_true(ray(scene, from, to, (TpFilter){.mask = 4}).entity == far);
    g_assert_true(ray(scene, from, to, (TpFilter){.ignore = ball}).entity == far);
    g_assert_true(ray(scene, (TpVec2){95, -6}, to, (TpFilter){0}).entity == far);
    g_assert_cmpfloat(ray(scene, from, (TpVec2){91, 0}, (TpFilter){0}).fraction, <, 0);
    g_assert_cmpfloat(ray(scene, from, from, (TpFilter){0}).fraction, <, 0);
    g_assert_true(ray(scene, (TpVec2){1e6f, 20}, (TpVec2){-1e9f, 20}, (TpFilter){0}).entity == far);

    g_assert_true(
        tp_physics_cast_circle(scene->physics, (TpVec2){0, 10}, (TpVec2){200, 10}, 10, NULL, &hit));
    assert_near(hit.fraction * 200, 88, 0.01);

    run(scene, 30);
    g_assert_true(ray(scene, from, to, (TpFilter){0}).entity == far);
    g_assert_true(ray(scene, from, POSITION(ball), (TpFilter){0}).entity == ball);
}

static void test_rays_and_cells(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 0, 0, CELLS_WIDE, 10, true);
    for (int i = 10; i < 100; i++)
        fill_cells(cells, 200 + i, i, 1, 1, true);
    lay_terrain(scene, cells);
    TpRayHit hit = ray(scene, (TpVec2){0, 50}, (TpVec2){100, 0}, (TpFilter){0});
    g_assert_true(hit.entity == 0 && hit.normal.y == 1);
    assert_near(hit.point.x, 80, 0.01);
    g_assert_cmpfloat(ray(scene, (TpVec2){5, 5}, (TpVec2){5, 50}, (TpFilter){0}).fraction, ==, 0);
    g_assert_cmpfloat(
        ray(scene, (TpVec2){0, 50}, (TpVec2){100, 0}, (TpFilter){.without_terrain = true}).fraction,
        <, 0);
    /* Not even through the corners at which the diagonal's cells meet. */
    for (int i = 0; i < 200; i++) {
        hit =
            ray(scene, (TpVec2){200 + i / 4.0f, 100}, (TpVec2){280 + i / 4.0f, 20}, (TpFilter){0});
        assert_near(hit.point.x - hit.point.y, 200, 1.01);
    }
}

static void test_overlaps(Scene *scene, const void *data)
{
    g_autofree Cells *cells = g_new0(Cells, 1);
    fill_cells(cells, 0, 0, 50, 10, true);
    lay_terrain(scene, cells);
    TpEntity ball = body(scene, TP_COLLIDER_CIRCLE, 20, 30);
    TpEntity post = wall(scene, 50, 30, 10, 40);
    TpEntity zone = trigger(scene, 30, 30, 100, 100);
    tp_physics_sync(scene->physics);
    TpPhysics *physics = scene->physics;
    TpEntity found[4] = {0};

    TpRect all = {0, 0, 100, 100};
    g_assert_cmpuint(
        tp_physics_overlap_box(physics, all, &(TpFilter){.with_triggers = true}, found, 4), ==, 4);
    g_assert_true(found[0] == ball && found[1] == post && found[2] == zone && found[3] == 0);
    g_assert_cmpuint(tp_physics_overlap_box(physics, all, NULL, NULL, 0), ==, 3);
    /* Inside the ball's box, but not the ball. */
    g_assert_cmpuint(tp_physics_overlap_box(physics, (TpRect){28, 38, 5, 5}, NULL, found, 4), ==,
                     0);
    g_assert_cmpuint(tp_physics_overlap_circle(physics, (TpVec2){42, 54}, 4.9f, NULL, found, 4), ==,
                     0);
    g_assert_cmpuint(tp_physics_overlap_circle(physics, (TpVec2){42, 54}, 5.1f, NULL, found, 4), ==,
                     1);
    g_assert_true(found[0] == post);
    g_assert_cmpuint(tp_physics_overlap_circle(physics, (TpVec2){50, 20}, 0, NULL, found, 4), ==,
                     1);
    g_assert_cmpuint(tp_physics_overlap_box(physics, (TpRect){50, 20}, NULL, found, 4), ==, 1);
    g_assert_cmpuint(tp_physics_overlap_box(physics, (TpRect){70, 20}, NULL, found, 4), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("trigger-phases", test_trigger_phases);
    add_for_both("contact-phases", test_contact_phases);
    add_for_both("event-order", test_event_order);
    add_for_both("high-layers", test_high_layers);
    add_for_both("rays", test_rays);
    add_for_both("rays-and-cells", test_rays_and_cells);
    add_for_both("overlaps", test_overlaps);
    return g_test_run();
}
