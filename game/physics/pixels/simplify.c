/* Simplifying an outline, in two passes.
 *
 * The first moves the corners of stairs to the middles of the cells' sides, and leaves all other
 * corners sharp, so that a crate stays a box. The second is Ramer-Douglas-Peucker, which here takes
 * a shortcut only if it also keeps the area, and sweeps over no other point. By the last, contours
 * still never cross, which ear clipping relies on. */
#include "physics/pixels/outline.h"

#include <math.h>

#define TOLERANCE TP_POINTS_PER_CELL

/* How far a shortcut may move the contour on average. */
#define MAX_DRIFT (0.25 * TP_POINTS_PER_CELL)

static TpIVec2 *points_of(const TpOutline *outline, const TpContour *contour)
{
    return &g_array_index(outline->points, TpIVec2, contour->first);
}

/* Stairs */

/* Whether the run that starts at point `i` is one cell long, between a left and a right turn.
 * Cutting both corners then takes as much area as it gives. */
static bool is_stair(const TpIVec2 *points, const TpContour *contour, int i)
{
    int count = contour->count;
    int ends = contour->is_loop ? 0 : 1;
    if (i < ends || i + 1 >= count - ends)
        return false;
    return tp_distance_squared(points[i], points[i + 1]) ==
               TP_POINTS_PER_CELL * TP_POINTS_PER_CELL &&
           (tp_bend(points[(i + count - 1) % count], points[i], points[i + 1]) > 0) !=
               (tp_bend(points[i], points[i + 1], points[(i + 2) % count]) > 0);
}

static TpIVec2 towards(TpIVec2 from, TpIVec2 to)
{
    return (TpIVec2){from.x + CLAMP(to.x - from.x, -1, 1), from.y + CLAMP(to.y - from.y, -1, 1)};
}

/* A point in line with the last two takes the place of the last. */
static void extend(GArray *points, uint32_t first, TpIVec2 point)
{
    uint32_t count = points->len - first;
    TpIVec2 *line = count > 0 ? &g_array_index(points, TpIVec2, first) : NULL;
    if (count >= 1 && tp_same_point(line[count - 1], point))
        return;
    if (count >= 2 && tp_bend(line[count - 2], line[count - 1], point) == 0)
        line[count - 1] = point;
    else
        g_array_append_val(points, point);
}

static void cut_stairs(TpOutline *outline)
{
    GArray *cut = g_array_sized_new(false, false, sizeof(TpIVec2), outline->points->len * 2);
    for (guint c = 0; c < outline->contours->len; c++) {
        TpContour *contour = &g_array_index(outline->contours, TpContour, c);
        const TpIVec2 *points = points_of(outline, contour);
        int count = contour->count;
        uint32_t first = cut->len;
        for (int i = 0; i < count; i++) {
            if (is_stair(points, contour, i)) {
                extend(cut, first, towards(points[i], points[(i + count - 1) % count]));
                extend(cut, first, towards(points[i], points[i + 1]));
                i++;
                extend(cut, first, towards(points[i], points[(i + 1) % count]));
            } else {
                extend(cut, first, points[i]);
            }
        }
        if (contour->is_loop && tp_same_point(g_array_index(cut, TpIVec2, first),
                                              g_array_index(cut, TpIVec2, cut->len - 1)))
            g_array_set_size(cut, cut->len - 1);
        contour->first = first;
        contour->count = cut->len - first;
    }
    g_array_unref(outline->points);
    outline->points = cut;
}

/* Ramer-Douglas-Peucker */

typedef struct {
    const TpIVec2 *points; /* of all contours */
    bool *kept;

    /* The points' indices by height: those at `y` start at by_height[row_starts[y]]. */
    uint32_t *by_height;
    uint32_t *row_starts;

    const TpContour *contour;

    /* Twice the area that shortcuts have lost so far, and how far from 0 that may get. */
    int64_t loss;
    double max_loss;
} Simplifier;

/* The points of a contour from one to another. In a loop, `to` may be one past the last. */
typedef struct {
    uint32_t from, to;
} Stretch;

static uint32_t index_at(const Simplifier *simplifier, uint32_t i)
{
    return simplifier->contour->first + (i == simplifier->contour->count ? 0 : i);
}

static TpIVec2 point_at(const Simplifier *simplifier, uint32_t i)
{
    return simplifier->points[index_at(simplifier, i)];
}

static void sort_by_height(Simplifier *simplifier, uint32_t count)
{
    int top = 0;
    for (uint32_t i = 0; i < count; i++)
        top = MAX(top, simplifier->points[i].y);
    uint32_t *starts = simplifier->row_starts = g_new0(uint32_t, top + 2);
    for (uint32_t i = 0; i < count; i++)
        starts[simplifier->points[i].y]++;
    for (int y = 1; y <= top + 1; y++)
        starts[y] += starts[y - 1];
    simplifier->by_height = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        simplifier->by_height[--starts[simplifier->points[i].y]] = i;
}

/* Whether the point is between the stretch and its shortcut, or on either. */
static bool encloses(const Simplifier *simplifier, Stretch stretch, TpIVec2 point)
{
    bool inside = false;
    TpIVec2 a = point_at(simplifier, stretch.to);
    for (uint32_t i = stretch.from; i <= stretch.to; i++) {
        TpIVec2 b = point_at(simplifier, i);
        if (tp_on_segment(a, b, point))
            return true;
        if ((a.y > point.y) != (b.y > point.y) && (tp_bend(a, b, point) > 0) == (b.y > a.y))
            inside = !inside;
        a = b;
    }
    return inside;
}

static bool sweeps_a_point(const Simplifier *simplifier, Stretch stretch)
{
    TpIVec2 from = point_at(simplifier, stretch.from);
    TpIVec2 to = point_at(simplifier, stretch.to);
    TpIVec2 low = from;
    TpIVec2 high = from;
    for (uint32_t i = stretch.from + 1; i <= stretch.to; i++) {
        TpIVec2 point = point_at(simplifier, i);
        low = (TpIVec2){MIN(low.x, point.x), MIN(low.y, point.y)};
        high = (TpIVec2){MAX(high.x, point.x), MAX(high.y, point.y)};
    }
    uint32_t first = simplifier->contour->first;
    for (uint32_t i = simplifier->row_starts[low.y]; i < simplifier->row_starts[high.y + 1]; i++) {
        uint32_t index = simplifier->by_height[i];
        TpIVec2 point = simplifier->points[index];
        bool own = index > first + stretch.from && index < first + stretch.to;
        if (!own && point.x >= low.x && point.x <= high.x && !tp_same_point(point, from) &&
            !tp_same_point(point, to) && encloses(simplifier, stretch, point))
            return true;
    }
    return false;
}

static double distance_squared_to_segment(TpIVec2 a, TpIVec2 b, TpIVec2 point)
{
    int64_t along = (int64_t)(point.x - a.x) * (b.x - a.x) + (int64_t)(point.y - a.y) * (b.y - a.y);
    int64_t length_squared = tp_distance_squared(a, b);
    if (along <= 0 || along >= length_squared)
        return tp_distance_squared(along <= 0 ? a : b, point);
    double across = tp_bend(a, b, point);
    return across * across / length_squared;
}

/* The point at which the stretch has to be split, or 0 once its shortcut is taken. */
static uint32_t try_shortcut(Simplifier *simplifier, Stretch stretch)
{
    TpIVec2 from = point_at(simplifier, stretch.from);
    TpIVec2 to = point_at(simplifier, stretch.to);
    uint32_t farthest = 0;
    double most = -1;
    int64_t twice_area = 0;
    for (uint32_t i = stretch.from + 1; i < stretch.to; i++) {
        TpIVec2 point = point_at(simplifier, i);
        twice_area += tp_bend(from, point, point_at(simplifier, i + 1));
        double distance = distance_squared_to_segment(from, to, point);
        if (distance > most) {
            most = distance;
            farthest = i;
        }
    }
    if (farthest && (most > TOLERANCE * TOLERANCE ||
                     ABS(twice_area) > 2 * MAX_DRIFT * sqrt(tp_distance_squared(from, to)) ||
                     ABS(simplifier->loss + twice_area) > simplifier->max_loss ||
                     sweeps_a_point(simplifier, stretch)))
        return farthest;
    simplifier->loss += twice_area;
    return 0;
}

/* The points that are kept serve as the stack of stretches that are still to do. */
static void choose_points(Simplifier *simplifier)
{
    const TpContour *contour = simplifier->contour;
    uint32_t last = contour->is_loop ? contour->count : contour->count - 1;
    simplifier->kept[index_at(simplifier, 0)] = true;
    simplifier->kept[index_at(simplifier, last)] = true;
    for (Stretch stretch = {0, last}; stretch.from < last;) {
        uint32_t split = try_shortcut(simplifier, stretch);
        if (split) {
            simplifier->kept[index_at(simplifier, split)] = true;
            stretch.to = split;
            continue;
        }
        stretch.from = stretch.to++;
        while (stretch.to < last && !simplifier->kept[index_at(simplifier, stretch.to)])
            stretch.to++;
    }
}

void tp_outline_simplify(TpOutline *outline)
{
    cut_stairs(outline);
    TpIVec2 *points = (void *)outline->points->data;
    TpContour *contours = (void *)outline->contours->data;
    Simplifier simplifier = {
        .points = points,
        .kept = g_new0(bool, outline->points->len),
        .max_loss =
            TP_AREA_TOLERANCE * outline->cells * 2 * TP_POINTS_PER_CELL * TP_POINTS_PER_CELL,
    };
    sort_by_height(&simplifier, outline->points->len);
    for (guint c = 0; c < outline->contours->len; c++) {
        simplifier.contour = &contours[c];
        choose_points(&simplifier);
    }

    uint32_t count = 0;
    for (guint c = 0; c < outline->contours->len; c++) {
        uint32_t first = count;
        for (uint32_t i = contours[c].first; i < contours[c].first + contours[c].count; i++) {
            if (simplifier.kept[i])
                points[count++] = points[i];
        }
        contours[c].first = first;
        contours[c].count = count - first;
    }
    g_array_set_size(outline->points, count);
    g_free(simplifier.kept);
    g_free(simplifier.by_height);
    g_free(simplifier.row_starts);
}
