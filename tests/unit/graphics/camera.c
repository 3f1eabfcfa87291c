#include <glib.h>
#include <math.h>
#include <tephra/camera.h>

#define assert_point(point, expected_x, expected_y)                   \
    do {                                                              \
        g_assert_cmpfloat_with_epsilon((point).x, expected_x, 1e-4f); \
        g_assert_cmpfloat_with_epsilon((point).y, expected_y, 1e-4f); \
    } while (0)

static const TpCamera example = {100, 50, 2, {400, 200}};

static void test_conversions(void)
{
    assert_point(tp_camera_to_world(&example, (TpVec2){0, 0}), 0, 100);
    assert_point(tp_camera_to_frame(&example, (TpVec2){110, 40}), 220, 120);
    assert_point(tp_camera_widget_to_frame(&example, (TpVec2){200, 100}, (TpVec2){5, 7}), 10, 14);
    assert_point(tp_camera_frame_to_widget(&example, (TpVec2){200, 100}, (TpVec2){10, 14}), 5, 7);
    TpRect visible = tp_camera_visible(&example);
    g_assert_cmpmem(&visible, sizeof visible, (&(TpRect){0, 0, 200, 100}), sizeof visible);
}

static void test_moving(void)
{
    TpCamera camera = example;
    TpVec2 grabbed = tp_camera_to_world(&camera, (TpVec2){30, 40});
    tp_camera_pan(&camera, (TpVec2){5, -8});
    assert_point(tp_camera_to_frame(&camera, grabbed), 35, 32);
    tp_camera_zoom_at(&camera, (TpVec2){35, 32}, 1e9);
    g_assert_cmpfloat(camera.zoom, ==, TP_MAX_ZOOM);
    assert_point(tp_camera_to_frame(&camera, grabbed), 35, 32);
}

static void test_framing(void)
{
    TpCamera camera = tp_camera_framing((TpRect){0, 0, 512, 256}, (TpIVec2){1280, 720});
    assert_point(tp_camera_to_frame(&camera, (TpVec2){0, 0}), 0, 680);
    assert_point(tp_camera_to_frame(&camera, (TpVec2){512, 256}), 1280, 40);
    g_assert_cmpfloat(tp_camera_framing((TpRect){0}, (TpIVec2){8, 8}).zoom, ==, 1);
    camera = tp_camera_clamp((TpCamera){NAN, 1e300, -3, {8, 8}});
    g_assert_true(camera.center_x == 0 && camera.center_y == 0 && camera.zoom == TP_MIN_ZOOM);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/camera/conversions", test_conversions);
    g_test_add_func("/camera/moving", test_moving);
    g_test_add_func("/camera/framing", test_framing);
    return g_test_run();
}
