/* Gizmos and collider handles, dragged by points on the screen and checked in the world. */
#include "viewport/collider-handles.h"

#include <tephra/json.h>

static const TpCamera plain = {.zoom = 1, .size = {800, 600}};
static const Transform identity = {.scale = {1, 1}};

static void assert_near(TpVec2 found, TpVec2 expected, double tolerance)
{
    g_assert_cmpfloat_with_epsilon(found.x, expected.x, tolerance);
    g_assert_cmpfloat_with_epsilon(found.y, expected.y, tolerance);
}

/* Grips what is at `from`, both points being from the pivot in units of the screen. */
static TpGizmoDrag dragged(const TpGizmo *gizmo, const TpCamera *camera, TpVec2 from, TpVec2 to,
                           float grid)
{
    TpVec2 pivot = tp_camera_to_frame(camera, gizmo->pivot);
    from = (TpVec2){pivot.x + from.x, pivot.y + from.y};
    TpGrip grip = tp_gizmo_hit(gizmo, camera, from);
    g_assert_cmpint(grip, !=, TP_GRIP_NONE);
    TpGizmoDrag drag = tp_gizmo_begin(gizmo, grip, tp_camera_to_world(camera, from));
    tp_gizmo_drag(&drag, camera, (TpVec2){pivot.x + to.x, pivot.y + to.y}, grid);
    return drag;
}

static Transform world_after(const TpGizmoDrag *drag, TpPlace place)
{
    place.local = tp_gizmo_apply(drag, &place);
    return tp_place_in_world(&place);
}

static float any(double least, double most)
{
    return (float)g_test_rand_double_range(least, most);
}

static Transform any_transform(void)
{
    return (Transform){{any(-50, 50), any(-50, 50)},
                       {any(0.5, 2) * (g_test_rand_bit() ? 1 : -1), any(0.5, 2)},
                       any(-180, 180)};
}

static void test_under_any_parent_at_any_zoom(void)
{
    for (int round = 0; round < 500; round++) {
        TpPlace place = {any_transform(), any_transform()};
        Transform before = tp_place_in_world(&place);
        TpCamera camera = {before.position.x, before.position.y, exp2f(any(-4, 5)), {800, 600}};
        double aim = tp_aiming_step(&camera, 0) / 2 + 0.01;
        float unit = (float)(1 / camera.zoom);

        TpGizmo gizmo = tp_gizmo_for(TP_GIZMO_MOVE, &place, 1, false);
        TpGizmoDrag drag = dragged(&gizmo, &camera, (TpVec2){2, 3}, (TpVec2){42, -27}, 0);
        assert_near(world_after(&drag, place).position,
                    (TpVec2){before.position.x + 40 * unit, before.position.y + 30 * unit}, aim);
        drag = dragged(&gizmo, &camera, (TpVec2){0, -60}, (TpVec2){40, -90}, 0);
        TpVec2 moved = world_after(&drag, place).position;
        g_assert_cmpfloat_with_epsilon(moved.x, before.position.x, 0.01);
        g_assert_cmpfloat_with_epsilon(moved.y, before.position.y + 30 * unit, aim);

        gizmo = tp_gizmo_for(TP_GIZMO_ROTATE, &place, 1, false);
        drag = dragged(&gizmo, &camera, (TpVec2){TP_GIZMO_RING, 0}, (TpVec2){0, -200}, 0);
        g_assert_cmpfloat_with_epsilon(world_after(&drag, place).rotation, before.rotation + 90,
                                       0.01);
        assert_near(world_after(&drag, place).position, before.position, 0.01);

        gizmo = tp_gizmo_for(TP_GIZMO_SCALE, &place, 1, false);
        TpVec2 tip = tp_gizmo_tip(&gizmo, &camera, TP_GRIP_X);
        tip = (TpVec2){tip.x - 400, tip.y - 300};
        drag = dragged(&gizmo, &camera, tip, (TpVec2){2 * tip.x, 2 * tip.y}, 0);
        Transform local = tp_gizmo_apply(&drag, &place);
        g_assert_cmpfloat_with_epsilon(local.scale.x, 2 * place.local.scale.x, 1e-4);
        g_assert_cmpfloat(local.scale.y, ==, place.local.scale.y);
    }
}

static void test_snapping(void)
{
    TpPlace place = {{{3, 5}, {1.03f, 1}, 4}, identity};
    TpGizmo gizmo = tp_gizmo_for(TP_GIZMO_MOVE, &place, 1, false);
    TpGizmoDrag drag = dragged(&gizmo, &plain, (TpVec2){0}, (TpVec2){30, -9}, 16);
    assert_near(tp_gizmo_apply(&drag, &place).position, (TpVec2){32, 16}, 1e-9);
    drag = dragged(&gizmo, &plain, (TpVec2){50, 0}, (TpVec2){80, -9}, 16);
    assert_near(tp_gizmo_apply(&drag, &place).position, (TpVec2){32, 5}, 1e-9);

    /* Past half a turn it goes on counting. */
    gizmo = tp_gizmo_for(TP_GIZMO_ROTATE, &place, 1, false);
    drag = dragged(&gizmo, &plain, (TpVec2){TP_GIZMO_RING, 0}, (TpVec2){-50, -50}, 16);
    tp_gizmo_drag(&drag, &plain, (TpVec2){403, 400}, 16);
    g_assert_cmpfloat(tp_gizmo_apply(&drag, &place).rotation, ==, 270);

    gizmo = tp_gizmo_for(TP_GIZMO_SCALE, &place, 1, false);
    drag = dragged(&gizmo, &plain, (TpVec2){0}, (TpVec2){TP_GIZMO_ARM, 0}, 16);
    g_assert_cmpfloat(tp_gizmo_apply(&drag, &place).scale.x, ==, 2.1f);
    drag = dragged(&gizmo, &plain, (TpVec2){60, -4}, (TpVec2){0}, 16);
    g_assert_cmpfloat(fabsf(tp_gizmo_apply(&drag, &place).scale.x), ==, 0.1f);
}

static void test_several_turn_about_their_middle(void)
{
    TpPlace places[] = {{{{0, 0}, {1, 1}}, identity}, {{{10, 0}, {1, 1}}, {{80, 0}, {2, 2}}}};
    TpGizmo gizmo = tp_gizmo_for(TP_GIZMO_ROTATE, places, 2, false);
    TpGizmoDrag drag = dragged(&gizmo, &plain, (TpVec2){TP_GIZMO_RING, 0}, (TpVec2){0, -99}, 0);
    assert_near(world_after(&drag, places[0]).position, (TpVec2){50, -50}, 1e-9);
    assert_near(world_after(&drag, places[1]).position, (TpVec2){50, 50}, 1e-9);
}

static void test_a_drag_taken_back_changes_no_bit(void)
{
    TpPlace place = {any_transform(), any_transform()};
    TpGizmo gizmo = tp_gizmo_for(TP_GIZMO_SCALE, &place, 1, false);
    TpGizmoDrag drag = tp_gizmo_begin(&gizmo, TP_GRIP_CENTRE, (TpVec2){0});
    Transform local = tp_gizmo_apply(&drag, &place);
    g_assert_cmpmem(&local, sizeof local, &place.local, sizeof local);
}

/* Colliders */

static TpColliderForm form_of(const char *json, Transform place, bool rigid)
{
    g_autoptr(JsonNode) collider = tp_json_from_text(json, -1, NULL);
    return tp_collider_form_read(collider, place, rigid);
}

static TpColliderForm reshaped(const TpColliderForm *form, TpVec2 from, TpVec2 to, bool symmetric)
{
    g_autoptr(GArray) handles = tp_collider_handles(form);
    const TpHandle *handle = tp_handle_at(handles, &plain, tp_camera_to_frame(&plain, from));
    g_assert_nonnull(handle);
    return tp_collider_drag(form, handle, to, 1, symmetric);
}

static void test_box_handles(void)
{
    const char *box = "{\"size\": [40, 20]}";
    Transform place = {{100, 0}, {2, -1}, 90};
    g_auto(TpColliderForm) turned = form_of(box, place, true);
    g_auto(TpColliderForm) longer = reshaped(&turned, (TpVec2){100, 40}, (TpVec2){107, 60}, false);
    assert_near(longer.size, (TpVec2){50, 20}, 1e-9);
    assert_near(longer.offset, (TpVec2){5, 0}, 1e-9);
    g_auto(TpColliderForm) even = reshaped(&turned, (TpVec2){110, 40}, (TpVec2){120, 60}, true);
    assert_near(even.size, (TpVec2){60, 40}, 1e-9);
    assert_near(even.offset, (TpVec2){0}, 1e-9);

    /* Arcade physics keeps it upright; and a side cannot pass the one opposite. */
    g_auto(TpColliderForm) upright = form_of(box, place, false);
    g_auto(TpColliderForm) thin = reshaped(&upright, (TpVec2){140, 0}, (TpVec2){0, 0}, false);
    assert_near(thin.size, (TpVec2){0.5f, 20}, 1e-9);
    assert_near(tp_transform_point(&place, thin.offset), (TpVec2){60.5f, 0}, 1e-2);
}

static void test_round_and_pointed_handles(void)
{
    g_auto(TpColliderForm) circle =
        form_of("{\"shape\": \"circle\", \"size\": [40, 2]}", identity, true);
    g_auto(TpColliderForm) larger = reshaped(&circle, (TpVec2){0, 20}, (TpVec2){30, 40}, false);
    assert_near(larger.size, (TpVec2){100, 100}, 1e-9);

    g_auto(TpColliderForm) polygon =
        form_of("{\"shape\": \"polygon\", \"size\": [40, 40], \"offset\": [5, 0]}", identity, true);
    g_auto(TpColliderForm) roofed = reshaped(&polygon, (TpVec2){5, 20}, (TpVec2){5.2f, 50}, false);
    g_assert_cmpuint(roofed.points->len, ==, 5);
    assert_near(g_array_index(roofed.points, TpVec2, 3), (TpVec2){0, 50}, 1e-9);
    g_assert_true(tp_collider_remove_point(&polygon, 0));
    g_assert_false(tp_collider_remove_point(&polygon, 0));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gizmos/any-parent", test_under_any_parent_at_any_zoom);
    g_test_add_func("/gizmos/snapping", test_snapping);
    g_test_add_func("/gizmos/several", test_several_turn_about_their_middle);
    g_test_add_func("/gizmos/taken-back", test_a_drag_taken_back_changes_no_bit);
    g_test_add_func("/gizmos/box", test_box_handles);
    g_test_add_func("/gizmos/round-and-pointed", test_round_and_pointed_handles);
    return g_test_run();
}
