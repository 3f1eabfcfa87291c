/* The geometry of the 3D viewport: its gizmos, and the camera that circles the scene. */
#include "viewport3d/gizmo3d.h"
#include "viewport3d/orbit.h"

#define SIZE ((TpIVec2){800, 600})

#define assert_at(vector, x_, y_, z_)                        \
    do {                                                     \
        TpVec3 actual_ = (vector);                           \
        g_assert_cmpfloat_with_epsilon(actual_.x, x_, 1e-3); \
        g_assert_cmpfloat_with_epsilon(actual_.y, y_, 1e-3); \
        g_assert_cmpfloat_with_epsilon(actual_.z, z_, 1e-3); \
    } while (0)

static TpCamera3D camera;

static void look_from(float yaw, float pitch, bool is_parallel)
{
    camera = tp_orbit_camera(&(TpOrbit){{0}, yaw, pitch, 15, is_parallel}, SIZE);
}

static TpVec2 seen(TpVec3 point)
{
    TpVec2 at;
    g_assert_true(tp_camera3d_to_frame(&camera, point, &at));
    return at;
}

static TpPlace3D root_at(float x, float y, float z)
{
    Transform3D local = tp_transform3d_at(x, y, z);
    return tp_place3d_under(NULL, &local);
}

/* Takes hold at one offset from the pivot, in the world, and lets go at another. */
static TpGizmoDrag3D dragged(const TpGizmo3D *gizmo, TpGrip3D grip, TpVec3 from, TpVec3 to,
                             float grid)
{
    TpGizmoDrag3D drag =
        tp_gizmo3d_begin(gizmo, &camera, grip, seen(tp_vec3_add(gizmo->pivot, from)));
    tp_gizmo3d_drag(&drag, &camera, seen(tp_vec3_add(gizmo->pivot, to)), grid);
    return drag;
}

static void test_grips(void)
{
    for (int i = 0; i < 4; i++) {
        look_from(35, -30, i % 2);
        TpPlace3D place = root_at(0, 0, i < 2 ? 0 : -4);
        TpGizmo3D gizmo = tp_gizmo3d_for(TP_GIZMO_MOVE, &place, 1, false);
        float arm = TP_GIZMO3D_ARM * tp_camera3d_pixel_size(&camera, gizmo.pivot);
        static const TpVec3 spots[] = {{0.9f, 0, 0},    {0, 0.9f, 0},    {0, 0, 0.9f},
                                       {0, 0.4f, 0.4f}, {0.4f, 0, 0.4f}, {0.4f, 0.4f, 0},
                                       {0, 0, 0},       {0, 1.3f, 0}};
        for (TpGrip3D grip = 0; grip <= TP_GRIP3D_NONE; grip++) {
            TpVec2 at = seen(tp_vec3_add(gizmo.pivot, tp_vec3_scale(spots[grip], arm)));
            g_assert_cmpint(tp_gizmo3d_hit(&gizmo, &camera, at), ==, grip);
        }
        gizmo.kind = TP_GIZMO_ROTATE;
        TpVec3 front = tp_vec3_scale((TpVec3){0.6f, 0, 0.8f}, arm);
        g_assert_cmpint(tp_gizmo3d_hit(&gizmo, &camera, seen(tp_vec3_add(gizmo.pivot, front))), ==,
                        TP_GRIP3D_Y);
        g_assert_cmpint(tp_gizmo3d_hit(&gizmo, &camera, seen(tp_vec3_subtract(gizmo.pivot, front))),
                        !=, TP_GRIP3D_Y);
    }

    /* What is seen end on, or lies behind the camera, cannot be had. */
    look_from(0, 0, false);
    TpPlace3D place = root_at(0, 0, 0);
    TpGizmo3D gizmo = tp_gizmo3d_for(TP_GIZMO_MOVE, &place, 1, false);
    TpVec2 points[TP_GIZMO3D_RING_SIDES + 1];
    g_assert_cmpuint(tp_gizmo3d_outline(&gizmo, &camera, TP_GRIP3D_Z, points), ==, 0);
    g_assert_cmpuint(tp_gizmo3d_outline(&gizmo, &camera, TP_GRIP3D_ZX, points), ==, 0);
    gizmo.pivot.z = 20;
    g_assert_cmpint(tp_gizmo3d_hit(&gizmo, &camera, (TpVec2){400, 300}), ==, TP_GRIP3D_NONE);
}

static void test_moving(void)
{
    for (int parallel = 0; parallel < 2; parallel++) {
        look_from(35, -30, parallel);
        TpPlace3D place = root_at(0.1f, 0.123456f, 0.3f);
        TpGizmo3D gizmo = tp_gizmo3d_for(TP_GIZMO_MOVE, &place, 1, false);
        TpGizmoDrag3D drag = dragged(&gizmo, TP_GRIP3D_X, TP_RIGHT, (TpVec3){3.3f, 0, 0}, 0.5f);
        TpVec3 moved = tp_gizmo3d_apply(&drag, &place).position;
        g_assert_true(moved.x == 2.5f && moved.y == 0.123456f && moved.z == 0.3f);

        drag = dragged(&gizmo, TP_GRIP3D_ZX, (TpVec3){0.5f, 0, 0.5f}, (TpVec3){-1.5f, 0, 1.73f}, 0);
        assert_at(tp_gizmo3d_apply(&drag, &place).position, -1.9, 0.123456, 1.53);

        /* Above the horizon there is no ground to follow. */
        TpVec3 shift = drag.shift;
        tp_gizmo3d_drag(&drag, &camera, (TpVec2){400, -1e6f}, 0);
        assert_at(drag.shift, shift.x, shift.y, shift.z);
    }
}

/* A turned parent under a turned, unevenly scaled and mirrored one. */
static TpPlace3D odd_parent(void)
{
    TpPlace3D top = tp_place3d_under(
        NULL, &(Transform3D){{1, 0, -1}, tp_quat_around(TP_UP, 50), {2, -0.5f, 3}});
    return tp_place3d_under(&top,
                            &(Transform3D){{0, 1, 0}, tp_quat_around(TP_RIGHT, 30), {1, 2, 1}});
}

static void test_under_odd_parents(void)
{
    look_from(20, -40, false);
    TpPlace3D parent = odd_parent();
    Transform3D local = {{0.2f, 0.3f, 0.1f}, tp_quat_around((TpVec3){1, 2, 3}, 70), {1, 1, 1}};
    TpPlace3D place = tp_place3d_under(&parent, &local);
    TpVec3 at = place.world.position;

    /* Through each parent in turn, as the game does it. */
    Transform3D top = {{1, 0, -1}, tp_quat_around(TP_UP, 50), {2, -0.5f, 3}};
    assert_at(tp_transform3d_point(&top, tp_transform3d_point(&parent.local, local.position)), at.x,
              at.y, at.z);

    TpGizmo3D gizmo = tp_gizmo3d_for(TP_GIZMO_MOVE, &place, 1, true);
    TpVec3 up = tp_quat_rotate(place.world.rotation, TP_UP);
    TpGizmoDrag3D drag = dragged(&gizmo, TP_GRIP3D_Y, up, tp_vec3_scale(up, 2.1f), 1);
    Transform3D moved = tp_gizmo3d_apply(&drag, &place);
    assert_at(tp_place3d_under(&parent, &moved).world.position, at.x + up.x, at.y + up.y,
              at.z + up.z);

    gizmo = tp_gizmo3d_for(TP_GIZMO_ROTATE, &place, 1, false);
    drag = dragged(&gizmo, TP_GRIP3D_Y, (TpVec3){0, 0, 1}, (TpVec3){1, 0, 0.05f}, 1);
    Transform3D turned = tp_gizmo3d_apply(&drag, &place);
    assert_at(tp_quat_rotate(tp_place3d_under(&parent, &turned).world.rotation, TP_UP), up.z, up.y,
              -up.x);
    g_assert_cmpmem(&turned.position, sizeof at, &local.position, sizeof at);

    gizmo = tp_gizmo3d_for(TP_GIZMO_SCALE, &place, 1, false);
    drag = dragged(&gizmo, TP_GRIP3D_Y, up, tp_vec3_scale(up, 1.52f), 1);
    TpVec3 scale = tp_gizmo3d_apply(&drag, &place).scale;
    g_assert_true(scale.x == 1 && scale.y == 1.5f && scale.z == 1);

    parent.local.scale.y = 0;
    place = tp_place3d_under(&parent, &local);
    drag.shift = TP_UP;
    TpVec3 flat = tp_gizmo3d_apply(&drag, &place).position;
    g_assert_true(isfinite(flat.x + flat.y + flat.z));
}

static void test_turning(void)
{
    look_from(0, -60, false);
    TpPlace3D places[] = {root_at(-1, 0, 0), root_at(1, 0, 0)};
    TpGizmo3D gizmo = tp_gizmo3d_for(TP_GIZMO_ROTATE, places, 2, false);
    TpGizmoDrag3D drag = tp_gizmo3d_begin(&gizmo, &camera, TP_GRIP3D_Y, seen(TP_RIGHT));
    for (int degrees = 0; degrees <= 450; degrees += 50)
        tp_gizmo3d_drag(&drag, &camera,
                        seen(tp_quat_rotate(tp_quat_around(TP_UP, degrees - 3), TP_RIGHT)), 1);
    g_assert_cmpfloat(drag.turn, ==, 450);
    assert_at(tp_gizmo3d_apply(&drag, &places[0]).position, 0, 0, 1);

    /* A ring that is seen edge on rolls: its front follows the pointer. */
    look_from(0, 0, false);
    drag = tp_gizmo3d_begin(&gizmo, &camera, TP_GRIP3D_Y, (TpVec2){400, 300});
    tp_gizmo3d_drag(&drag, &camera, (TpVec2){400 + TP_GIZMO3D_ARM * G_PI / 2, 340}, 0);
    g_assert_cmpfloat(drag.turn, ==, 90);

    drag = dragged(&gizmo, TP_GRIP3D_VIEW, TP_RIGHT, TP_UP, 1);
    assert_at(tp_gizmo3d_apply(&drag, &places[1]).position, 0, 1, 0);
}

static void test_scaling(void)
{
    look_from(35, -30, false);
    TpPlace3D places[] = {
        tp_place3d_under(NULL, &(Transform3D){{-1, 0, 0}, tp_quat_around(TP_UP, 90), {1, 1, -3}}),
        root_at(1, 0, 0)};
    TpGizmo3D gizmo = tp_gizmo3d_for(TP_GIZMO_SCALE, places, 2, false);
    TpGizmoDrag3D drag = dragged(&gizmo, TP_GRIP3D_X, TP_RIGHT, (TpVec3){2, 0, 0}, 1);
    assert_at(tp_gizmo3d_apply(&drag, &places[0]).scale, 1, 1, -6);
    assert_at(tp_gizmo3d_apply(&drag, &places[0]).position, -2, 0, 0);

    /* Past the pivot it stops, and does not turn inside out. */
    drag = dragged(&gizmo, TP_GRIP3D_X, TP_RIGHT, (TpVec3){-2, 0, 0}, 1);
    assert_at(tp_gizmo3d_apply(&drag, &places[1]).scale, 0.1, 1, 1);

    places[1].local.scale = (TpVec3){0.01f, 0.01f, 0.02f};
    gizmo = tp_gizmo3d_for(TP_GIZMO_SCALE, &places[1], 1, false);
    drag = tp_gizmo3d_begin(&gizmo, &camera, TP_GRIP3D_VIEW, (TpVec2){400, 300});
    tp_gizmo3d_drag(&drag, &camera, (TpVec2){450, 250}, 1);
    assert_at(tp_gizmo3d_apply(&drag, &places[1]).scale, 0.02, 0.02, 0.04);
}

static void assert_seen_at(const TpOrbit *orbit, TpVec3 point, float x, float y)
{
    camera = tp_orbit_camera(orbit, SIZE);
    assert_at(((TpVec3){seen(point).x / 50, seen(point).y / 50}), x / 50, y / 50, 0);
}

static void test_the_orbit(void)
{
    for (int parallel = 0; parallel < 2; parallel++) {
        TpOrbit orbit = {{1, 2, 3}, 35, -25, 10, parallel};
        TpVec3 point = orbit.target;
        tp_orbit_turn(&orbit, (TpVec2){100, 1000});
        g_assert_cmpfloat(orbit.pitch, ==, -90);
        assert_seen_at(&orbit, point, 400, 300);
        tp_orbit_pan(&orbit, SIZE, (TpVec2){120, -70});
        assert_seen_at(&orbit, point, 520, 230);
        tp_orbit_zoom(&orbit, SIZE, (TpVec2){500, 250}, 2);
        assert_seen_at(&orbit, point, 540, 210);
    }

    TpOrbit orbit;
    tp_orbit_adopt(&orbit, (TpVec3){0, 3, 4}, tp_quat_looking((TpVec3){0, -3, -4}));
    assert_at(orbit.target, 0, 0, 0);
    tp_orbit_look(&orbit, (TpVec2){450, 0});
    assert_at(tp_orbit_camera(&orbit, SIZE).position, 0, 3, 4);
    tp_orbit_fly(&orbit, (TpVec3){1, 1, -5});
    assert_at(tp_orbit_camera(&orbit, SIZE).position, 4, 1, 5);

    tp_orbit_frame(&orbit, SIZE, (TpVec3){7, 0, 7}, 2);
    tp_orbit_face(&orbit, TP_UP);
    camera = tp_orbit_camera(&orbit, SIZE);
    TpVec2 edge = seen((TpVec3){7, 0, 5});
    g_assert_true(fabsf(edge.x - 400) < 0.1f && edge.y > 30 && edge.y < 120);
    assert_at(tp_orbit_ground_point(&orbit, tp_camera3d_ray(&camera, edge)), 7, 0, 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gizmo3d/grips", test_grips);
    g_test_add_func("/gizmo3d/moving", test_moving);
    g_test_add_func("/gizmo3d/under-odd-parents", test_under_odd_parents);
    g_test_add_func("/gizmo3d/turning", test_turning);
    g_test_add_func("/gizmo3d/scaling", test_scaling);
    g_test_add_func("/orbit", test_the_orbit);
    return g_test_run();
}
