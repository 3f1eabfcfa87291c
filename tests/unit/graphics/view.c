/* The game's camera, and the pacing of its frames. These need no graphics. */
#include "app/pacer.h"
#include "render/view-camera.h"

#include <tephra/sprite.h>

#define STEP_US (1e6 / 60)

typedef struct {
    TpStore *store;
    TpWorld *world;
    TpEntity entity;
    Camera *camera;
    TpVec2 *at;
    TpVec2 *target;
} View;

static void set_up(View *view, const void *data)
{
    view->store = tp_store_new(0, NULL);
    TpWorld *world = view->world = tp_world_new(view->store, NULL);
    view->entity = tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(Camera)));
    view->camera = tp_get(world, view->entity, Camera);
    view->camera->follow = tp_create(world, TP_TYPES(TP_ID(Transform)));
    view->at = &tp_get(world, view->entity, Transform)->position;
    view->target = &tp_get(world, view->camera->follow, Transform)->position;
}

static void tear_down(View *view, const void *data)
{
    tp_world_free(view->world);
    tp_store_free(view->store);
}

static void step(View *view, int steps)
{
    while (steps--)
        tp_step_cameras(view->world);
}

static TpCamera look(const View *view)
{
    return tp_view_camera(view->world, (TpIVec2){0}, (TpIVec2){200, 100});
}

static void test_follow(View *view, const void *data)
{
    view->camera->dead_zone = (TpVec2){20, 0};
    view->camera->follow_offset = (TpVec2){0, 5};
    *view->target = (TpVec2){9, 30};
    step(view, 1);
    g_assert_true(view->at->x == 0 && view->at->y == 35);

    view->camera->smoothing = 0.5f;
    view->target->x = 110;
    step(view, 30);
    g_assert_cmpfloat_with_epsilon(view->at->x, 100 * (1 - 1 / G_E), 0.01);

    TpVec2 before = *view->at;
    tp_destroy(view->world, view->camera->follow);
    step(view, 5);
    g_assert_cmpfloat(view->at->x, ==, before.x);
}

static void test_bounds(View *view, const void *data)
{
    view->camera->zoom = 2;
    view->camera->bounds = (TpRect){0, 0, 1000, 20};
    *view->at = (TpVec2){-500, 300};
    TpCamera camera = look(view);
    TpRect seen = tp_camera_visible(&camera);
    g_assert_true(seen.x == 0 && seen.width == 100 && camera.center_y == 10);
    view->at->x = 990;
    g_assert_cmpfloat(look(view).center_x, ==, 950);
}

static void test_shake(View *view, const void *data)
{
    view->camera->shake = 10;
    double least = 0, most = 0;
    for (int i = 0; i < 10; i++) {
        step(view, 1);
        least = fmin(least, look(view).center_x);
        most = fmax(most, look(view).center_x);
    }
    g_assert_true(least > -10 && least < -1 && most > 1 && most < 10);
    step(view, 60);
    g_assert_true(look(view).center_x == 0 && look(view).center_y == 0);
}

static void test_several_cameras(View *view, const void *data)
{
    tp_get(view->world, tp_create(view->world, TP_TYPES(TP_ID(Transform), TP_ID(Camera))), Camera)
        ->zoom = 2;
    tp_set_name(view->world, view->entity, "in another archetype");
    g_assert_cmpfloat(look(view).zoom, ==, 1);
    tp_add(view->world, view->entity, Hidden);
    g_assert_cmpfloat(look(view).zoom, ==, 2);
}

static void test_dense_display(View *view, const void *data)
{
    view->camera->zoom = 3;
    TpViewing viewing = {{400, 200}, 2};
    TpCamera camera = tp_view_through(view->world, &viewing);
    g_assert_cmpfloat(tp_camera_to_world(&camera, (TpVec2){260, 100}).x, ==, 10);
    view->camera->resolution = (TpIVec2){100, 45};
    camera = tp_view_through(view->world, &viewing);
    g_assert_true(camera.zoom == 12 && camera.picture.x == 400 && camera.picture.y == 180);
}

/* The loop wakes up to 3 ms after each refresh of a display whose rate is not quite the one that it
 * reports. A target moves 5 pixels a step. The scenery must then scroll by the same amount in each
 * frame, and the target stay where it is on the screen. */
static void test_no_wobble(View *view, const void *data)
{
    double refresh_us = 1e6 / GPOINTER_TO_INT(data);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    TpPacer pacer = {0};
    TpMotion motion = {0};
    double start_us = 5e9, next_step_us = start_us, previous = 0;
    for (int frame = 0; frame < 1500; frame++) {
        double now_us =
            start_us + frame * refresh_us * 1.001 + g_rand_double_range(random, 0, 3000);
        double shown_us = (double)tp_pacer_frame(&pacer, (int64_t)now_us, refresh_us);
        for (; next_step_us <= shown_us; next_step_us += STEP_US) {
            tp_motion_record(&motion, view->world);
            view->target->x += 5;
            step(view, 1);
        }
        TpViewing viewing = {{200, 100}, .moment = {&motion, (next_step_us - shown_us) / STEP_US}};
        TpCamera camera = tp_view_through(view->world, &viewing);
        Transform target = tp_moment_transform(viewing.moment, view->world, view->camera->follow);
        g_assert_cmpfloat(tp_camera_to_frame(&camera, target.position).x, ==, 100);
        if (frame > 3)
            g_assert_cmpfloat_with_epsilon(camera.center_x - previous, 5 * refresh_us / STEP_US,
                                           0.05);
        previous = camera.center_x;
    }
    tp_motion_clear(&motion);
}

static void test_a_missed_refresh_is_made_up(void)
{
    TpPacer pacer = {0};
    int64_t first = tp_pacer_frame(&pacer, 1000000, 10000);
    g_assert_cmpint(tp_pacer_frame(&pacer, 1030000, 10000) - first, ==, 30000);
    g_assert_cmpint(tp_pacer_next(&pacer, 10000), >, 1035000);
    g_assert_cmpint(tp_pacer_next(&pacer, 10000), <, 1040000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(path, data, test) g_test_add(path, View, GINT_TO_POINTER(data), set_up, test, tear_down)
    ADD("/view/follow", 0, test_follow);
    ADD("/view/bounds", 0, test_bounds);
    ADD("/view/shake", 0, test_shake);
    ADD("/view/several-cameras", 0, test_several_cameras);
    ADD("/view/dense-display", 0, test_dense_display);
    ADD("/view/no-wobble/60", 60, test_no_wobble);
    ADD("/view/no-wobble/75", 75, test_no_wobble);
    ADD("/view/no-wobble/144", 144, test_no_wobble);
    g_test_add_func("/view/a-missed-refresh-is-made-up", test_a_missed_refresh_is_made_up);
    return g_test_run();
}
