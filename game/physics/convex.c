#include "physics/convex.h"

#include <stdlib.h>

#define CAST_PRECISION 1e-3f
#define MAX_CAST_STEPS 24

TpConvex tp_convex_from_box(TpBox box)
{
    return (TpConvex){{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}, 4};
}

TpBox tp_convex_bounds(const TpConvex *convex)
{
    TpBox bounds = TP_NO_BOX;
    for (uint32_t i = 0; i < convex->count; i++)
        bounds = tp_box_join(bounds, (TpBox){convex->points[i], convex->points[i]});
    return tp_box_grow(bounds, convex->radius);
}

TpConvex tp_convex_place(const TpConvex *convex, TpVec2 turn, TpVec2 motion)
{
    TpConvex placed = *convex;
    for (uint32_t i = 0; i < convex->count; i++)
        placed.points[i] = tp_vec2_add(tp_vec2_turn(convex->points[i], turn), motion);
    return placed;
}

static TpVec2 next_point(const TpConvex *convex, uint32_t index)
{
    return convex->points[index + 1 < convex->count ? index + 1 : 0];
}

/* Hulls and moments */

static int compare_points(const void *first, const void *second)
{
    const TpVec2 *a = first;
    const TpVec2 *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static bool turns_left(TpVec2 a, TpVec2 b, TpVec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) > ((double)b.y - a.y) * ((double)c.x - a.x);
}

/* The lower half from left to right, then the upper half back. */
uint32_t tp_convex_hull(TpVec2 *points, uint32_t count)
{
    if (count < 3)
        return count;
    qsort(points, count, sizeof *points, compare_points);
    g_autofree TpVec2 *hull = g_new(TpVec2, 2 * count);
    uint32_t length = 0;
    for (int half = 0; half < 2; half++) {
        uint32_t start = length;
        for (uint32_t i = 0; i < count; i++) {
            TpVec2 point = points[half ? count - 1 - i : i];
            while (length >= start + 2 && !turns_left(hull[length - 2], hull[length - 1], point))
                length--;
            hull[length++] = point;
        }
        length--;
    }
    length = MIN(length, count);
    memcpy(points, hull, length * sizeof *points);
    return length;
}

void tp_convex_add_moments(const TpConvex *convex, TpMoments *moments)
{
    if (convex->count == 1) {
        TpVec2 centre = convex->points[0];
        double square = (double)convex->radius * convex->radius;
        double area = G_PI * square;
        moments->area += area;
        moments->x += area * centre.x;
        moments->y += area * centre.y;
        moments->second += area * (square / 2 + pow(centre.x, 2) + pow(centre.y, 2));
        return;
    }
    for (uint32_t i = 0; i < convex->count; i++) {
        double ax = convex->points[i].x;
        double ay = convex->points[i].y;
        double bx = next_point(convex, i).x;
        double by = next_point(convex, i).y;
        double area = (ax * by - ay * bx) / 2;
        moments->area += area;
        moments->x += area * (ax + bx) / 3;
        moments->y += area * (ay + by) / 3;
        moments->second += area * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 6;
    }
}

/* Distance */

/* Keeps the side of `sides` that `other` is furthest outside. `sign` is 1 if `sides` is the
 * obstacle, and -1 if not. */
static void find_best_side(const TpConvex *sides, const TpConvex *other, float sign,
                           TpApproach *best)
{
    for (uint32_t i = 0; i < sides->count && sides->count > 1; i++) {
        TpVec2 edge = tp_vec2_subtract(next_point(sides, i), sides->points[i]);
        TpVec2 normal = tp_vec2_normalize((TpVec2){edge.y, -edge.x});
        float gap = INFINITY;
        TpVec2 deepest = {0};
        for (uint32_t j = 0; j < other->count; j++) {
            float height =
                tp_vec2_dot(normal, tp_vec2_subtract(other->points[j], sides->points[i]));
            if (height < gap) {
                gap = height;
                deepest = other->points[j];
            }
        }
        if (gap > best->gap && !tp_vec2_is_zero(normal))
            *best = (TpApproach){gap, tp_vec2_scale(normal, sign), deepest};
    }
}

/* Keeps the closest of `other`'s corners to an edge of `sides`. The gap is squared, and the normal
 * is as long as the gap. */
static void find_closest_corner(const TpConvex *sides, const TpConvex *other, float sign,
                                TpApproach *best)
{
    for (uint32_t i = 0; i < sides->count; i++) {
        TpVec2 edge = tp_vec2_subtract(next_point(sides, i), sides->points[i]);
        float square = tp_vec2_dot(edge, edge);
        for (uint32_t j = 0; j < other->count; j++) {
            TpVec2 away = tp_vec2_subtract(other->points[j], sides->points[i]);
            float along = tp_vec2_dot(away, edge);
            if (along >= square)
                away = tp_vec2_subtract(other->points[j], next_point(sides, i));
            else if (along > 0) /* square to the edge exactly, however long that is */
                away = tp_vec2_scale((TpVec2){-edge.y, edge.x}, tp_vec2_cross(edge, away) / square);
            float gap = tp_vec2_dot(away, away);
            if (gap < best->gap)
                *best = (TpApproach){gap, tp_vec2_scale(away, sign),
                                     sign > 0 ? tp_vec2_subtract(other->points[j], away)
                                              : other->points[j]};
        }
    }
}

TpApproach tp_convex_approach(const TpConvex *shape, const TpConvex *obstacle)
{
    TpApproach best = {-INFINITY, {0, 1}};
    find_best_side(obstacle, shape, 1, &best);
    find_best_side(shape, obstacle, -1, &best);
    if (best.gap >= 0 || isinf(best.gap)) {
        TpApproach closest = {INFINITY};
        find_closest_corner(obstacle, shape, 1, &closest);
        find_closest_corner(shape, obstacle, -1, &closest);
        best.gap = sqrtf(closest.gap);
        best.point = closest.point;
        if (best.gap > CAST_PRECISION)
            best.normal = tp_vec2_normalize(closest.normal);
    }
    best.gap -= shape->radius + obstacle->radius;
    best.point = tp_vec2_add_scaled(best.point, best.normal, obstacle->radius);
    return best;
}

/* The gap is a convex function of time, so Newton's method approaches its root from before it, and
 * never steps through even a shape with no thickness. */
bool tp_convex_cast(const TpConvex *shape, TpVec2 motion, const TpConvex *obstacle, float skin,
                    TpApproach *hit)
{
    float fraction = 0;
    TpVec2 normal = {0};
    for (int step = 0; step < MAX_CAST_STEPS; step++) {
        TpConvex moved = tp_convex_place(shape, tp_turn(0), tp_vec2_scale(motion, fraction));
        *hit = tp_convex_approach(&moved, obstacle);
        hit->fraction = fraction;
        float closing = -tp_vec2_dot(motion, hit->normal);
        /* Where floats are coarse, a step can end a little inside, or just beyond an edge. */
        float precision =
            CAST_PRECISION + 4e-7f * (fabsf(moved.points[0].x) + fabsf(moved.points[0].y) +
                                      fraction * tp_vec2_length(motion));
        if (hit->gap <= skin + precision) {
            if (step > 0 && closing <= 0)
                hit->normal = normal;
            return step > 0 || closing > 0;
        }
        if (hit->gap - skin > closing * (1 - fraction))
            return false;
        fraction += (hit->gap - skin) / closing;
        normal = hit->normal;
    }
    return false;
}

/* A round border is followed at this many points. */
#define RIM_POINTS 32

static TpVec2 rim_point(const TpConvex *convex, uint32_t index)
{
    if (convex->radius == 0)
        return convex->points[index % convex->count];
    TpVec2 outwards = tp_turn(360.0f * (index % RIM_POINTS) / RIM_POINTS);
    TpVec2 corner = convex->points[0];
    for (uint32_t i = 1; i < convex->count; i++) {
        if (tp_vec2_dot(tp_vec2_subtract(convex->points[i], corner), outwards) > 0)
            corner = convex->points[i];
    }
    return tp_vec2_add_scaled(corner, outwards, convex->radius);
}

/* A fan of triangles from a point on the level, to which the cut along it adds nothing. */
void tp_convex_add_moments_below(const TpConvex *convex, float level, TpMoments *moments)
{
    TpVec2 hub = {convex->points[0].x, level};
    for (uint32_t i = 0; i < (convex->radius > 0 ? RIM_POINTS : convex->count); i++) {
        TpVec2 from = tp_vec2_subtract(rim_point(convex, i), hub);
        TpVec2 to = tp_vec2_subtract(rim_point(convex, i + 1), hub);
        if (from.y >= 0 && to.y >= 0)
            continue;
        if (from.y > 0 || to.y > 0)
            *(from.y > 0 ? &from : &to) = tp_vec2_mix(from, to, from.y / (from.y - to.y));
        double area = tp_vec2_cross(from, to) / 2;
        moments->area += area;
        moments->x += area * (hub.x + (from.x + to.x) / 3);
        moments->y += area * (hub.y + (from.y + to.y) / 3);
    }
}
