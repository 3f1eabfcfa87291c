/* Two rounded boxes meet when the second's centre enters the sum of the two, which is a rounded box
 * too. So each test here is of a point or a ray against one such shape at the origin, and boxes and
 * circles need no cases of their own. */
#include "physics/arcade/narrow.h"

#include <glib.h>

typedef struct {
    TpVec2 half;
    float radius;
    float skin; /* how far in a ray must get to count, so that sliding along a side is no hit */
} Sum;

static bool has_corners(const Sum *sum)
{
    return sum->half.x > 0 || sum->half.y > 0;
}

/* How far the point is outside the shape's supporting line with that normal. */
static float gap_along(const Sum *sum, TpVec2 point, TpVec2 normal)
{
    return tp_vec2_dot(normal, point) - fabsf(normal.x) * sum->half.x -
           fabsf(normal.y) * sum->half.y - sum->radius;
}

/* `outside` is how far the point is beyond the straight sides on each axis. */
static TpVec2 nearest_normal(const Sum *sum, TpVec2 point, TpVec2 outside)
{
    float length = sum->radius > 0 && outside.x > 0 && outside.y > 0 ? tp_vec2_length(outside) : 0;
    if (length > 0)
        return (TpVec2){copysignf(outside.x / length, point.x),
                        copysignf(outside.y / length, point.y)};
    if (outside.x > outside.y)
        return (TpVec2){copysignf(1, point.x), 0};
    return (TpVec2){0, copysignf(1, point.y)};
}

/* The shares of its motion at which a coordinate enters and leaves the range within `reach` of 0.
 */
static bool cross_slab(float start, float motion, float reach, float *enter, float *leave)
{
    if (motion == 0) {
        *enter = -INFINITY;
        *leave = INFINITY;
        return fabsf(start) < reach;
    }
    float near_side = copysignf(reach, -motion);
    *enter = (near_side - start) / motion;
    *leave = (-near_side - start) / motion;
    return *enter <= 1 && *leave > 0 && reach > 0;
}

static bool sweep_circle(TpVec2 start, TpVec2 motion, float radius, TpHit *hit)
{
    float length = tp_vec2_length(motion);
    if (length == 0 || radius <= 0)
        return false;
    TpVec2 direction = tp_vec2_scale(motion, 1 / length);
    float to_closest = -tp_vec2_dot(start, direction);
    TpVec2 closest = tp_vec2_add_scaled(start, direction, to_closest);
    float room = radius * radius - tp_vec2_dot(closest, closest);
    if (to_closest <= 0 || room <= 0)
        return false;
    float back = sqrtf(room);
    hit->normal = tp_vec2_scale(tp_vec2_add_scaled(closest, direction, -back), 1 / radius);
    hit->time = (to_closest - back) / length;
    return hit->time <= 1;
}

/* Sets the normal and time, and `at_corner` if the ray meets a rounded one. */
static bool sweep(const Sum *sum, TpVec2 start, TpVec2 motion, TpHit *hit)
{
    float border = sum->radius - sum->skin;
    TpVec2 enter;
    TpVec2 leave;
    if (!cross_slab(start.x, motion.x, sum->half.x + border, &enter.x, &leave.x) ||
        !cross_slab(start.y, motion.y, sum->half.y + border, &enter.y, &leave.y))
        return false;
    hit->time = MAX(enter.x, enter.y);
    if (hit->time >= MIN(leave.x, leave.y))
        return false;
    hit->normal =
        enter.x > enter.y ? (TpVec2){copysignf(1, start.x), 0} : (TpVec2){0, copysignf(1, start.y)};
    if (sum->radius == 0)
        return true;

    TpVec2 point = tp_vec2_add_scaled(start, motion, MAX(hit->time, 0));
    if (fabsf(point.x) < sum->half.x || fabsf(point.y) < sum->half.y)
        return true;
    hit->at_corner = has_corners(sum);
    TpVec2 corner = {copysignf(sum->half.x, point.x), copysignf(sum->half.y, point.y)};
    return sweep_circle(tp_vec2_subtract(start, corner), motion, border, hit);
}

static Sum sum_of(const TpSolid *first, const TpSolid *second)
{
    return (Sum){tp_vec2_add(first->half, second->half), first->radius + second->radius,
                 2 * tp_max(first->tolerance, second->tolerance)};
}

TpHit tp_rounded_solids_closest(const TpSolid *first, const TpSolid *second)
{
    Sum sum = sum_of(first, second);
    TpVec2 start = tp_vec2_subtract(second->centre, first->centre);
    TpVec2 outside = {fabsf(start.x) - sum.half.x, fabsf(start.y) - sum.half.y};
    TpHit hit = {nearest_normal(&sum, start, outside), .tolerance = sum.skin / 2};
    hit.gap = gap_along(&sum, start, hit.normal);
    /* A circle needs only its lowest point over a side to rest on it. */
    float past_side = tp_min(outside.x, outside.y);
    hit.at_corner = hit.gap >= -sum.skin && has_corners(&sum) && past_side > 0;
    hit.leeway = tp_max(-past_side, sum.radius / 4);
    return hit;
}

bool tp_solids_meet(const TpSolid *first, const TpSolid *second, TpVec2 motion, TpHit *hit)
{
    *hit = tp_solids_closest(first, second);
    if (hit->gap > hit->tolerance || hit->at_corner) {
        Sum sum = sum_of(first, second);
        TpVec2 start = tp_vec2_subtract(second->centre, first->centre);
        if (!sweep(&sum, start, motion, hit))
            return false;
        hit->gap = gap_along(&sum, start, hit->normal);
    }
    return true;
}
