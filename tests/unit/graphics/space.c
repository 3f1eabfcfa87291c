/* Rotations, the 3D hierarchy and the 3D camera, against values worked out by hand. */
#include <tephra/camera3d.h>
#include <tephra/transform3d.h>

#define assert_near(vector, ...) \
    g_assert_cmpfloat(tp_vec3_length(tp_vec3_subtract(vector, (TpVec3){__VA_ARGS__})), <, 2e-3)

static void test_rotations(void)
{
    assert_near(tp_quat_rotate(tp_quat_around((TpVec3){0, 5, 0}, 90), TP_FORWARD), -1, 0, 0);
    assert_near(tp_quat_rotate(tp_quat_from_angles((TpVec3){90, 0, 0}), TP_FORWARD), 0, 1, 0);
    assert_near(tp_quat_to_angles(tp_quat_from_angles((TpVec3){20, -130, 45})), 20, -130, 45);
    assert_near(tp_quat_to_angles(tp_quat_from_angles((TpVec3){-90, 30, 0})), -90, 30, 0);
    TpQuat looking = tp_quat_looking((TpVec3){3, -4, 0});
    assert_near(tp_quat_rotate(looking, TP_FORWARD), 0.6f, -0.8f, 0);
    assert_near(tp_quat_rotate(looking, TP_RIGHT), 0, 0, 1);
    assert_near(tp_quat_to_angles(tp_quat_mix(TP_NO_ROTATION, tp_quat_around(TP_UP, 200), 0.25f)),
                0, -40, 0);
    g_assert_cmpfloat(tp_quat_normalize((TpQuat){0}).w, ==, 1);
}

static void test_hierarchy(void)
{
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    g_autoptr(TpWorld) world = tp_world_new(store, NULL);
    TpEntity root =
        tp_spawn(world, TP_VALUE(Transform3D, {10, 0, 0}, tp_quat_around(TP_UP, 90), {2, 1, 1}));
    TpEntity group = tp_create(world, NULL);
    TpEntity arm =
        tp_spawn(world, TP_VALUE(Transform3D, {1, 0, 0}, tp_quat_around(TP_UP, 90), {1, 1, 1}));
    TpEntity hand = tp_spawn(world, TP_VALUE(Transform3D, {0, 3, 1}, .scale = {1, 1, 1}));
    tp_set_parent(world, group, root, NULL);
    tp_set_parent(world, arm, group, NULL);
    tp_set_parent(world, hand, arm, NULL);
    Transform3D place = tp_world_transform3d(world, hand);
    assert_near(place.position, 10, 3, -4);
    assert_near(tp_quat_rotate(place.rotation, TP_FORWARD), 0, 0, 1);

    Transform3D mirror = {{1, 2, 3}, tp_quat_around(TP_RIGHT, 30), {-2, 2, 2}};
    Transform3D local = {{4, 5, 6}, tp_quat_from_angles((TpVec3){10, 20, 30}), {1, 2, 3}};
    Transform3D outer = tp_transform3d_compose(&mirror, &local);
    TpVec3 point = tp_transform3d_point(&mirror, tp_transform3d_point(&local, (TpVec3){7, 8, 9}));
    assert_near(tp_transform3d_point_back(&outer, point), 7, 8, 9);
    Transform3D back = tp_transform3d_within(&mirror, &outer);
    assert_near(back.position, 4, 5, 6);
    assert_near(tp_quat_to_angles(back.rotation), 10, 20, 30);
    assert_near(back.scale, 1, 2, 3);
}

static TpVec3 to_clip(const TpCamera3D *camera, TpVec3 point)
{
    float matrix[4][4], clip[4];
    tp_camera3d_clip(camera, matrix);
    for (int i = 0; i < 4; i++)
        clip[i] =
            matrix[0][i] * point.x + matrix[1][i] * point.y + matrix[2][i] * point.z + matrix[3][i];
    return tp_vec3_scale((TpVec3){clip[0], clip[1], clip[2]}, 1 / clip[3]);
}

/* It stands at x = 5 and looks along -X. At a depth of 4, either lens sees 8 from top to bottom. */
static void test_camera(void)
{
    for (int parallel = 0; parallel < 2; parallel++) {
        TpCamera3D camera = {{5, 0, 0}, tp_quat_around(TP_UP, 90), 90, 8.0f * parallel, 1, 9,
                             {200, 100}};
        TpVec3 point = {1, 2, -4};
        TpVec2 pixel, ends[2];
        g_assert_true(tp_camera3d_to_frame(&camera, point, &pixel));
        assert_near(((TpVec3){pixel.x, pixel.y, tp_camera3d_depth(&camera, point)}), 150, 25, 4);
        assert_near(to_clip(&camera, point), 0.5f, -0.5f, parallel ? 3 / 8.0f : 27 / 32.0f);
        TpRay3D ray = tp_camera3d_ray(&camera, pixel);
        assert_near(tp_vec3_add(ray.origin, tp_vec3_scale(ray.direction, parallel ? 4 : 6)), 1, 2,
                    -4);
        g_assert_cmpfloat_with_epsilon(tp_camera3d_pixel_size(&camera, point), 0.08, 1e-6);

        g_assert_false(tp_camera3d_to_frame(&camera, (TpVec3){6, 0, 0}, &pixel));
        g_assert_true(
            tp_camera3d_line_to_frame(&camera, (TpVec3){9, 1, 0}, (TpVec3){1, 1, 0}, ends));
        assert_near(((TpVec3){ends[0].x, ends[0].y, ends[1].y}), 100, parallel ? 37.5f : 0, 37.5f);
        tp_camera3d_frame_sphere(&camera, (TpVec3){0, 7, 0}, 1);
        assert_near(camera.position, parallel ? 3 : (float)G_SQRT2, 7, 0);
    }
    TpCamera3D broken = tp_camera3d_clamp((TpCamera3D){{NAN}, {NAN}, NAN, -1, INFINITY, -5});
    g_assert_true(isfinite(tp_vec3_length(to_clip(&broken, TP_FORWARD))));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/space/rotations", test_rotations);
    g_test_add_func("/space/hierarchy", test_hierarchy);
    g_test_add_func("/space/camera", test_camera);
    return g_test_run();
}
