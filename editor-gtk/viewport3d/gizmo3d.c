/* As in 2D, a drag is worked out in the world, always from where it began, and only at the end
 * brought into each entity's parent's space. What it does not touch keeps its bits. */
#include "gizmo3d.h"

#define REACH 7           /* how near the pointer has to be to a line */
#define SQUARE_FROM 0.28f /* of an arm */
#define SQUARE_TO 0.52f
#define END_ON 0.985f /* the cosine beyond which an arm points at the eye */
#define EDGE_ON 0.2f  /* and that below which a plane does */
#define UNITS_TO_DOUBLE 100
#define LEAST_FACTOR 0.01
#define DEGREES ((float)(180 / G_PI))

/* Turning a point into a parent's space leaves noise below this, in metres. */
#define NOISE 1e-4

static float *part_of(TpVec3 *vector, unsigned axis)
{
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

static TpVec3 axis_of(TpQuat rotation, unsigned axis)
{
    axis %= 3;
    return tp_quat_rotate(rotation, (TpVec3){axis == 0, axis == 1, axis == 2});
}

static TpVec3 along(TpVec3 from, TpVec3 direction, float length)
{
    return tp_vec3_add(from, tp_vec3_scale(direction, length));
}

/* What is left of `vector` across `axis`. */
static TpVec3 across(TpVec3 vector, TpVec3 axis)
{
    return along(vector, axis, -tp_vec3_dot(vector, axis));
}

static TpVec3 towards_eye(const TpCamera3D *camera, TpVec3 point)
{
    return camera->height > 0 ? axis_of(camera->rotation, 2)
                              : tp_vec3_normalize(tp_vec3_subtract(camera->position, point));
}

TpGizmo3D tp_gizmo3d_for(TpGizmoKind kind, const TpPlace3D *places, size_t count, bool local)
{
    const TpPlace3D *primary = &places[count - 1];
    TpVec3 low = primary->world.position, high = low;
    for (size_t i = 0; i < count; i++) {
        TpVec3 at = places[i].world.position;
        low = (TpVec3){fminf(low.x, at.x), fminf(low.y, at.y), fminf(low.z, at.z)};
        high = (TpVec3){fmaxf(high.x, at.x), fmaxf(high.y, at.y), fmaxf(high.z, at.z)};
    }
    local |= kind == TP_GIZMO_SCALE;
    return (TpGizmo3D){kind,
                       tp_vec3_mix(low, high, 0.5f),
                       local ? primary->world.rotation : TP_NO_ROTATION,
                       local,
                       primary->world,
                       primary->local.scale};
}

/* Shapes */

/* Each returns how many corners it has, given an arm's length in the world. */

static unsigned arm_corners(const TpGizmo3D *gizmo, unsigned axis, TpVec3 eye, float arm,
                            TpVec3 *corners)
{
    TpVec3 direction = axis_of(gizmo->rotation, axis);
    corners[0] = gizmo->pivot;
    corners[1] = along(gizmo->pivot, direction, arm);
    return fabsf(tp_vec3_dot(direction, eye)) < END_ON ? 2 : 0;
}

static unsigned square_corners(const TpGizmo3D *gizmo, unsigned axis, TpVec3 eye, float arm,
                               TpVec3 *corners)
{
    TpVec3 first = axis_of(gizmo->rotation, axis + 1), second = axis_of(gizmo->rotation, axis + 2);
    for (unsigned i = 0; i < 4; i++)
        corners[i] =
            along(along(gizmo->pivot, first, arm * (i == 1 || i == 2 ? SQUARE_TO : SQUARE_FROM)),
                  second, arm * (i >= 2 ? SQUARE_TO : SQUARE_FROM));
    return fabsf(tp_vec3_dot(axis_of(gizmo->rotation, axis), eye)) > EDGE_ON ? 4 : 0;
}

/* The half that is nearer to the eye, or all of one that faces it. */
static unsigned ring_corners(const TpGizmo3D *gizmo, unsigned axis, TpVec3 eye, float arm,
                             TpVec3 *corners)
{
    TpVec3 normal = axis_of(gizmo->rotation, axis);
    bool is_whole = fabsf(tp_vec3_dot(normal, eye)) > END_ON;
    TpVec3 front =
        is_whole ? axis_of(gizmo->rotation, axis + 1) : tp_vec3_normalize(across(eye, normal));
    TpVec3 side = tp_vec3_cross(normal, front);
    unsigned count = TP_GIZMO3D_RING_SIDES / (is_whole ? 1 : 2) + 1;
    for (unsigned i = 0; i < count; i++) {
        float angle = (float)(2 * G_PI * i / TP_GIZMO3D_RING_SIDES);
        corners[i] = along(along(gizmo->pivot, side, arm * cosf(angle)), front, arm * sinf(angle));
    }
    return count;
}

static unsigned outer_ring(TpVec2 middle, TpVec2 *points)
{
    for (unsigned i = 0; i <= TP_GIZMO3D_RING_SIDES; i++) {
        float angle = (float)(2 * G_PI * i / TP_GIZMO3D_RING_SIDES);
        points[i] = (TpVec2){middle.x + TP_GIZMO3D_OUTER_RING * cosf(angle),
                             middle.y + TP_GIZMO3D_OUTER_RING * sinf(angle)};
    }
    return TP_GIZMO3D_RING_SIDES + 1;
}

unsigned tp_gizmo3d_outline(const TpGizmo3D *gizmo, const TpCamera3D *camera, TpGrip3D grip,
                            TpVec2 points[TP_GIZMO3D_RING_SIDES + 1])
{
    if (!tp_camera3d_to_frame(camera, gizmo->pivot, &points[0]) ||
        !(fabsf(points[0].x) + fabsf(points[0].y) < 1e5f))
        return 0;
    bool turns = gizmo->kind == TP_GIZMO_ROTATE;
    if (grip == TP_GRIP3D_VIEW)
        return turns ? outer_ring(points[0], points) : 1;

    TpVec3 corners[TP_GIZMO3D_RING_SIDES + 1];
    TpVec3 eye = towards_eye(camera, gizmo->pivot);
    float arm = TP_GIZMO3D_ARM * tp_camera3d_pixel_size(camera, gizmo->pivot);
    unsigned count = 0;
    if (grip <= TP_GRIP3D_Z)
        count = (turns ? ring_corners : arm_corners)(gizmo, grip, eye, arm, corners);
    else if (grip <= TP_GRIP3D_XY && gizmo->kind == TP_GIZMO_MOVE)
        count = square_corners(gizmo, grip - TP_GRIP3D_YZ, eye, arm, corners);
    for (unsigned i = 0; i < count; i++) {
        if (!tp_camera3d_to_frame(camera, corners[i], &points[i]))
            return 0;
    }
    return count;
}

static bool is_in_square(const TpVec2 corners[4], TpVec2 point)
{
    unsigned lefts = 0;
    for (unsigned i = 0; i < 4; i++) {
        TpVec2 from = corners[i], to = corners[(i + 1) % 4];
        lefts += (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
    }
    return lefts % 4 == 0;
}

TpGrip3D tp_gizmo3d_hit(const TpGizmo3D *gizmo, const TpCamera3D *camera, TpVec2 point)
{
    TpGrip3D nearest = TP_GRIP3D_NONE;
    float least = REACH;
    for (TpGrip3D grip = 0; grip < TP_GRIP3D_NONE; grip++) {
        TpVec2 points[TP_GIZMO3D_RING_SIDES + 1];
        unsigned count = tp_gizmo3d_outline(gizmo, camera, grip, points);
        if (count == 1 && tp_distance(points[0], point) <= TP_GIZMO3D_CENTRE + 2)
            return grip;
        /* An arm that is drawn across a square is still to be had, right on its line. */
        float distance = count == 4 && is_in_square(points, point) ? 2 : INFINITY;
        for (unsigned i = 1; count != 4 && i < count; i++)
            distance = fminf(distance, tp_distance_to_segment(point, points[i - 1], points[i]));
        if (distance < least) {
            least = distance;
            nearest = grip;
        }
    }
    return nearest;
}

/* Dragging */

/* From the pivot. */
static bool meet_plane(const TpGizmoDrag3D *drag, const TpCamera3D *camera, TpVec2 point,
                       TpVec3 *met)
{
    TpRay3D ray = tp_camera3d_ray(camera, point);
    TpVec3 origin = tp_vec3_subtract(ray.origin, drag->gizmo.pivot);
    float distance = -tp_vec3_dot(origin, drag->normal) / tp_vec3_dot(ray.direction, drag->normal);
    if (!(distance > 0 && distance < camera->far))
        return false;
    *met = across(along(origin, ray.direction, distance), drag->normal);
    return true;
}

TpGizmoDrag3D tp_gizmo3d_begin(const TpGizmo3D *gizmo, const TpCamera3D *camera, TpGrip3D grip,
                               TpVec2 point)
{
    TpGizmoDrag3D drag = {*gizmo, grip, .pressed = point, .factor = {1, 1, 1}};
    TpVec3 eye = towards_eye(camera, gizmo->pivot);
    drag.axis =
        grip == TP_GRIP3D_VIEW ? axis_of(camera->rotation, 2) : axis_of(gizmo->rotation, grip);
    drag.normal = drag.axis;
    drag.is_edge_on =
        gizmo->kind == TP_GIZMO_ROTATE && fabsf(tp_vec3_dot(drag.axis, eye)) < EDGE_ON;
    /* Of the planes that hold an arm, or stand on a ring, the one that faces the eye most. */
    if (drag.is_edge_on || (gizmo->kind != TP_GIZMO_ROTATE && grip <= TP_GRIP3D_Z))
        drag.normal = tp_vec3_normalize(across(eye, drag.axis));
    meet_plane(&drag, camera, point, &drag.start);
    return drag;
}

static void drag_move(TpGizmoDrag3D *drag, const TpCamera3D *camera, TpVec3 way, float grid)
{
    const TpGizmo3D *gizmo = &drag->gizmo;
    double step =
        grid > 0 ? grid : pow(10, floor(log10(2.0 * tp_camera3d_pixel_size(camera, gizmo->pivot))));
    TpVec3 anchor = gizmo->anchor.position;
    drag->shift = (TpVec3){0};
    for (unsigned axis = 0; axis < 3; axis++) {
        bool is_free =
            drag->grip <= TP_GRIP3D_Z ? axis == drag->grip : axis != drag->grip - TP_GRIP3D_YZ;
        TpVec3 direction = axis_of(gizmo->rotation, axis);
        /* Along the world's axes it is the place that snaps, and along others the distance. */
        float from = gizmo->is_local ? 0 : *part_of(&anchor, axis);
        float to = tp_round_to((double)from + tp_vec3_dot(way, direction), step);
        if (is_free)
            drag->shift = along(drag->shift, direction, to - from);
    }
}

static void drag_rotate(TpGizmoDrag3D *drag, const TpCamera3D *camera, TpVec3 met, bool snaps)
{
    if (drag->is_edge_on) {
        float radius = TP_GIZMO3D_ARM * tp_camera3d_pixel_size(camera, drag->gizmo.pivot);
        TpVec3 tangent = tp_vec3_cross(drag->axis, drag->normal);
        drag->swept = tp_vec3_dot(tp_vec3_subtract(met, drag->start), tangent) / radius * DEGREES;
    } else {
        float angle = atan2f(tp_vec3_dot(tp_vec3_cross(drag->start, met), drag->axis),
                             tp_vec3_dot(drag->start, met));
        drag->swept += remainderf(angle * DEGREES - drag->swept, 360);
    }
    drag->turn = tp_round_to(drag->swept, snaps ? TP_SNAP_DEGREES : 0.1);
}

/* The factor that brings `scale` to a round number. */
static float step_factor(float scale, double factor, bool snaps)
{
    factor = fmax(factor, LEAST_FACTOR);
    double step = snaps ? TP_SNAP_SCALE : 0.01;
    /* What is finer than the steps, as a model in centimetres is, steps by its factor. */
    double base = fabsf(scale) < step ? 1 : fabsf(scale);
    return (float)(fmax(tp_round_to(base * factor, step), step) / base);
}

static void drag_scale(TpGizmoDrag3D *drag, TpVec3 met, TpVec2 point, bool snaps)
{
    TpVec3 scale = drag->gizmo.own_scale;
    if (drag->grip == TP_GRIP3D_VIEW) {
        float way = (point.x - drag->pressed.x) - (point.y - drag->pressed.y);
        float factor = step_factor(scale.x, exp2f(way / UNITS_TO_DOUBLE), snaps);
        drag->factor = (TpVec3){factor, factor, factor};
        return;
    }
    float ratio = tp_vec3_dot(met, drag->axis) / tp_vec3_dot(drag->start, drag->axis);
    if (isfinite(ratio))
        *part_of(&drag->factor, drag->grip) =
            step_factor(*part_of(&scale, drag->grip), ratio, snaps);
}

void tp_gizmo3d_drag(TpGizmoDrag3D *drag, const TpCamera3D *camera, TpVec2 point, float grid)
{
    TpVec3 met;
    if (!meet_plane(drag, camera, point, &met))
        return;
    TpVec3 way = tp_vec3_subtract(met, drag->start);
    if (drag->gizmo.kind == TP_GIZMO_MOVE)
        drag_move(drag, camera, way, grid);
    else if (drag->gizmo.kind == TP_GIZMO_ROTATE)
        drag_rotate(drag, camera, met, grid > 0);
    else
        drag_scale(drag, met, point, grid > 0);
}

/* Applying */

/* By Cramer's rule, since a turned parent under an unevenly scaled one has slanted axes. Under one
 * that is flat, nothing moves. */
static TpVec3 shifted(const TpPlace3D *place, TpVec3 shift)
{
    const TpVec3 *axes = place->parent_axes;
    float volume = tp_vec3_dot(axes[0], tp_vec3_cross(axes[1], axes[2]));
    TpVec3 position = place->local.position;
    for (unsigned i = 0; i < 3; i++) {
        double change =
            tp_vec3_dot(shift, tp_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3])) / volume;
        double step = NOISE / pow(10, ceil(log10(fmax(tp_vec3_length(axes[i]) * 0.999, 1))));
        if (isfinite(change) && fabs(change) >= step)
            *part_of(&position, i) = tp_round_to(*part_of(&position, i) + change, step);
    }
    return position;
}

static TpQuat tidy_rotation(TpQuat rotation)
{
    const double step = 1e-6;
    return (TpQuat){tp_round_to(rotation.x, step), tp_round_to(rotation.y, step),
                    tp_round_to(rotation.z, step), tp_round_to(rotation.w, step)};
}

/* An entity that is turned against the gizmo cannot shear, so each of its axes takes the stretch
 * that lies along it. */
static TpVec3 scaled(const TpGizmoDrag3D *drag, const TpPlace3D *place)
{
    TpQuat within = tp_quat_multiply(tp_quat_inverse(drag->gizmo.rotation), place->world.rotation);
    TpVec3 scale = place->local.scale;
    for (unsigned i = 0; i < 3; i++) {
        float factor = tp_vec3_length(tp_vec3_multiply(axis_of(within, i), drag->factor));
        float *own = part_of(&scale, i);
        if (fabsf(factor - 1) > 1e-5f && *own != 0)
            *own =
                tp_round_to(*own * factor, pow(10, floor(log10(fabs((double)*own * factor))) - 4));
    }
    return scale;
}

Transform3D tp_gizmo3d_apply(const TpGizmoDrag3D *drag, const TpPlace3D *place)
{
    const TpGizmo3D *gizmo = &drag->gizmo;
    TpQuat turn = tp_quat_around(drag->axis, drag->turn);
    TpVec3 arm = tp_vec3_subtract(place->world.position, gizmo->pivot);
    TpVec3 new_arm = tp_quat_rotate(turn, arm);
    if (gizmo->kind == TP_GIZMO_SCALE) {
        TpVec3 own = tp_quat_rotate(tp_quat_inverse(gizmo->rotation), arm);
        new_arm = tp_quat_rotate(gizmo->rotation, tp_vec3_multiply(own, drag->factor));
    }
    Transform3D local = place->local;
    local.position = shifted(place, tp_vec3_add(drag->shift, tp_vec3_subtract(new_arm, arm)));
    local.scale = scaled(drag, place);
    if (drag->turn != 0) {
        Transform3D turned = {.rotation = tp_quat_multiply(turn, place->world.rotation)};
        local.rotation = tidy_rotation(tp_transform3d_within(&place->parent, &turned).rotation);
    }
    return local;
}
