/* A drag is worked out in the world, always from where it began, and only at the end brought into
 * each entity's parent's space. So nothing drifts, and what a drag does not touch keeps its bits.
 */
#include "gizmo.h"

#define REACH 7 /* how near the pointer has to be to a line */
#define LEAST_FACTOR 0.01

/* Turning a point into a parent's space leaves noise below this, in world units. */
#define NOISE 1e-3

Transform tp_place_in_world(const TpPlace *place)
{
    return tp_transform_compose(&place->parent, &place->local);
}

float tp_round_to(double number, double step)
{
    /* Dividing last gives the number nearest to 0.3, where 3 * 0.1 does not. */
    double steps = round(number / step);
    return (float)(step < 1 ? steps / (1 / step) : steps * step) + 0.0f;
}

double tp_aiming_step(const TpCamera *camera, float grid)
{
    return grid > 0 ? grid : pow(10, floor(log10(2 / camera->zoom)));
}

float tp_distance(TpVec2 a, TpVec2 b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

float tp_distance_to_segment(TpVec2 point, TpVec2 from, TpVec2 to)
{
    TpVec2 along = {to.x - from.x, to.y - from.y};
    float squared = along.x * along.x + along.y * along.y;
    float dot = (point.x - from.x) * along.x + (point.y - from.y) * along.y;
    float part = squared > 0 ? CLAMP(dot / squared, 0, 1) : 0;
    return tp_distance(point, (TpVec2){from.x + along.x * part, from.y + along.y * part});
}

/* The gizmo */

TpGizmo tp_gizmo_for(TpGizmoKind kind, const TpPlace *places, size_t count, bool local)
{
    TpGizmo gizmo = {kind, .anchor = tp_place_in_world(&places[count - 1])};
    TpVec2 low = gizmo.anchor.position;
    TpVec2 high = low;
    for (size_t i = 0; i < count; i++) {
        TpVec2 each = tp_place_in_world(&places[i]).position;
        low = (TpVec2){fminf(low.x, each.x), fminf(low.y, each.y)};
        high = (TpVec2){fmaxf(high.x, each.x), fmaxf(high.y, each.y)};
    }
    gizmo.pivot = (TpVec2){(low.x + high.x) / 2, (low.y + high.y) / 2};
    gizmo.rotation = local || kind != TP_GIZMO_MOVE ? gizmo.anchor.rotation : 0;
    return gizmo;
}

/* The gizmo's axes at its pivot. */
static Transform frame_of(const TpGizmo *gizmo)
{
    return (Transform){gizmo->pivot, {1, 1}, gizmo->rotation};
}

TpVec2 tp_gizmo_tip(const TpGizmo *gizmo, const TpCamera *camera, TpGrip axis)
{
    TpVec2 pivot = tp_camera_to_frame(camera, gizmo->pivot);
    float radians = (gizmo->rotation + (axis == TP_GRIP_Y ? 90 : 0)) * (float)(G_PI / 180);
    return (TpVec2){pivot.x + TP_GIZMO_ARM * cosf(radians), pivot.y - TP_GIZMO_ARM * sinf(radians)};
}

TpGrip tp_gizmo_hit(const TpGizmo *gizmo, const TpCamera *camera, TpVec2 point)
{
    TpVec2 pivot = tp_camera_to_frame(camera, gizmo->pivot);
    float distance = tp_distance(point, pivot);
    if (gizmo->kind == TP_GIZMO_ROTATE)
        return fabsf(distance - TP_GIZMO_RING) <= REACH ? TP_GRIP_CENTRE : TP_GRIP_NONE;
    if (distance <= TP_GIZMO_CENTRE * G_SQRT2)
        return TP_GRIP_CENTRE;
    for (TpGrip axis = TP_GRIP_X; axis <= TP_GRIP_Y; axis++) {
        if (tp_distance_to_segment(point, pivot, tp_gizmo_tip(gizmo, camera, axis)) <= REACH)
            return axis;
    }
    return TP_GRIP_NONE;
}

/* Dragging */

TpGizmoDrag tp_gizmo_begin(const TpGizmo *gizmo, TpGrip grip, TpVec2 world_point)
{
    return (TpGizmoDrag){*gizmo, grip, world_point, .factor = {1, 1}};
}

/* The change nearest to `change` that brings `value` onto a step if it snaps, and else that is a
 * number of steps itself. */
static float step_change(float value, float change, double step, bool snaps)
{
    return snaps ? tp_round_to(value + change, step) - value : tp_round_to(change, step);
}

static void drag_move(TpGizmoDrag *drag, TpVec2 to, double step, bool snaps)
{
    /* Along turned axes there are no grid lines to meet, so there the distance snaps. */
    float rotation = drag->grip == TP_GRIP_CENTRE ? 0 : drag->gizmo.rotation;
    Transform axes = {drag->start, {1, 1}, rotation};
    TpVec2 along = tp_transform_point_back(&axes, to);
    TpVec2 anchor = drag->gizmo.anchor.position;
    snaps = snaps && rotation == 0;
    along.x = drag->grip == TP_GRIP_Y ? 0 : step_change(anchor.x, along.x, step, snaps);
    along.y = drag->grip == TP_GRIP_X ? 0 : step_change(anchor.y, along.y, step, snaps);
    axes.position = (TpVec2){0};
    drag->shift = tp_transform_point(&axes, along);
}

static float bearing(TpVec2 from, TpVec2 to)
{
    return atan2f(to.y - from.y, to.x - from.x) * (float)(180 / G_PI);
}

static void drag_rotate(TpGizmoDrag *drag, TpVec2 to, bool snaps)
{
    TpVec2 pivot = drag->gizmo.pivot;
    drag->swept += remainderf(bearing(pivot, to) - bearing(pivot, drag->start) - drag->swept, 360);
    drag->turn =
        step_change(drag->gizmo.anchor.rotation, drag->swept, snaps ? TP_SNAP_DEGREES : 1, snaps);
}

/* Never zero, from which no later drag could scale. */
static float step_factor(float scale, float factor, bool snaps)
{
    float stepped = snaps && scale != 0 ? tp_round_to(scale * factor, TP_SNAP_SCALE) / scale
                                        : tp_round_to(factor, LEAST_FACTOR);
    if (stepped != 0)
        return stepped;
    return copysignf(snaps && scale != 0 ? TP_SNAP_SCALE / scale : LEAST_FACTOR, factor);
}

static void drag_scale(TpGizmoDrag *drag, const TpCamera *camera, TpVec2 to, bool snaps)
{
    TpVec2 scale = drag->gizmo.anchor.scale;
    if (drag->grip == TP_GRIP_CENTRE) {
        /* Right and up make it larger: twice as large for the length of an arm. */
        double reach = (to.x - drag->start.x + to.y - drag->start.y) * camera->zoom;
        float factor = step_factor(scale.x, (float)exp2(reach / TP_GIZMO_ARM), snaps);
        drag->factor = (TpVec2){factor, factor};
        return;
    }
    Transform frame = frame_of(&drag->gizmo);
    TpVec2 from = tp_transform_point_back(&frame, drag->start);
    TpVec2 now = tp_transform_point_back(&frame, to);
    if (drag->grip == TP_GRIP_X && from.x != 0)
        drag->factor.x = step_factor(scale.x, now.x / from.x, snaps);
    else if (drag->grip == TP_GRIP_Y && from.y != 0)
        drag->factor.y = step_factor(scale.y, now.y / from.y, snaps);
}

void tp_gizmo_drag(TpGizmoDrag *drag, const TpCamera *camera, TpVec2 point, float grid)
{
    TpVec2 to = tp_camera_to_world(camera, point);
    if (drag->gizmo.kind == TP_GIZMO_MOVE)
        drag_move(drag, to, tp_aiming_step(camera, grid), grid > 0);
    else if (drag->gizmo.kind == TP_GIZMO_ROTATE)
        drag_rotate(drag, to, grid > 0);
    else
        drag_scale(drag, camera, to, grid > 0);
}

static float tidy(float number, float before, float parent_scale)
{
    double step = NOISE / pow(10, ceil(log10(fmax(fabsf(parent_scale), 1))));
    return parent_scale == 0 || fabsf(number - before) < step ? before : tp_round_to(number, step);
}

Transform tp_gizmo_apply(const TpGizmoDrag *drag, const TpPlace *place)
{
    Transform world = tp_place_in_world(place);
    Transform before = frame_of(&drag->gizmo);
    Transform after = {{before.position.x + drag->shift.x, before.position.y + drag->shift.y},
                       drag->factor,
                       before.rotation + drag->turn};
    TpVec2 position = tp_transform_point(&after, tp_transform_point_back(&before, world.position));
    position = tp_transform_point_back(&place->parent, position);

    Transform local = place->local;
    TpVec2 outer = place->parent.scale;
    local.position = (TpVec2){tidy(position.x, local.position.x, outer.x),
                              tidy(position.y, local.position.y, outer.y)};
    bool mirrored = (outer.x < 0) != (outer.y < 0);
    local.rotation =
        tidy(local.rotation + (mirrored ? -drag->turn : drag->turn), local.rotation, 1);

    /* Nothing shears, so each takes the factors along those of its own axes that are nearest. */
    bool crosswise = fabsf(remainderf(world.rotation - before.rotation, 180)) > 45;
    TpVec2 factor = crosswise ? (TpVec2){drag->factor.y, drag->factor.x} : drag->factor;
    local.scale = (TpVec2){tidy(local.scale.x * factor.x, local.scale.x, 100),
                           tidy(local.scale.y * factor.y, local.scale.y, 100)};
    return local;
}
