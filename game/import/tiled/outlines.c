/* The shapes of objects, and the convex pieces that a tile's are cut into. */
#include "import/tiled/map.h"

#include "physics/matter.h"
#include <string.h>

#define ROUND_CORNERS 16 /* of an ellipse */
#define LINE_WIDTH 1.0f  /* pixels, of a polyline in a tile */

const TpElement *tp_tiled_shape(const TpElement *object)
{
    for (unsigned i = 0; i < object->children->len; i++) {
        const TpElement *child = object->children->pdata[i];
        if (tp_names_find("ellipse|capsule|point|polygon|polyline|text", child->name) >= 0)
            return child;
    }
    return NULL;
}

static void add_point(GArray *points, double x, double y)
{
    g_array_append_val(points, ((TpVec2){x, y}));
}

static bool read_points(const TpElement *shape, GArray *points)
{
    for (const char *at = tp_element_text(shape, "points", ""); *(at += strspn(at, " \t\r\n"));) {
        char *middle, *end = NULL;
        double x = g_ascii_strtod(at, &middle);
        double y = middle > at && *middle == ',' ? g_ascii_strtod(middle + 1, &end) : NAN;
        if (!(fabs(x) + fabs(y) <= TP_TILED_MAX_COORDINATE) || end == middle + 1)
            return tp_element_fail(shape, "%s: expected a point as X,Y, not '%.20s'", shape->name,
                                   at);
        if (points->len == TP_TILED_MAX_POINTS - 1)
            return tp_element_fail(shape, "%s: past the limit of %d points", shape->name,
                                   TP_TILED_MAX_POINTS - 1);
        add_point(points, x, y);
        at = end;
    }
    return true;
}

GArray *tp_tiled_outline(const TpElement *shape, TpVec2 size)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(TpVec2));
    if (!shape) {
        for (int corner = 0; corner < 4; corner++)
            add_point(points, corner == 1 || corner == 2 ? size.x : 0, corner >= 2 ? size.y : 0);
    } else if (tp_names_find("ellipse|capsule", shape->name) >= 0) {
        TpVec2 radius = {size.x / 2, size.y / 2};
        if (tp_element_is(shape, "capsule"))
            radius.x = radius.y = fminf(radius.x, radius.y);
        for (int corner = 0; corner < ROUND_CORNERS; corner++) {
            double angle = (corner + 0.5) * 2 * G_PI / ROUND_CORNERS;
            double out = 1 / cos(G_PI / ROUND_CORNERS); /* so that its sides touch its box */
            add_point(points,
                      (cos(angle) > 0 ? size.x - radius.x : radius.x) + radius.x * out * cos(angle),
                      (sin(angle) > 0 ? size.y - radius.y : radius.y) +
                          radius.y * out * sin(angle));
        }
    } else if (!read_points(shape, points)) {
        return NULL;
    }
    return g_steal_pointer(&points);
}

static double turn(TpVec2 a, TpVec2 b, TpVec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static TpVec2 point_at(const GArray *points, unsigned index)
{
    return g_array_index(points, TpVec2, index % points->len);
}

double tp_outline_area(const GArray *points)
{
    double area = 0;
    for (unsigned i = 0; i < points->len; i++)
        area += turn(point_at(points, 0), point_at(points, i), point_at(points, i + 1));
    return area;
}

bool tp_outline_is_convex(const GArray *points)
{
    double area = tp_outline_area(points);
    for (unsigned i = 0; i < points->len; i++) {
        if (area * turn(point_at(points, i), point_at(points, i + 1), point_at(points, i + 2)) < 0)
            return false;
    }
    return true;
}

/* Whether the triangle of `first` and the next two points can be cut off. */
static bool is_ear(const GArray *points, unsigned first, double area)
{
    TpVec2 a = point_at(points, first), b = point_at(points, first + 1);
    TpVec2 c = point_at(points, first + 2);
    if (area * turn(a, b, c) <= 0)
        return turn(a, b, c) == 0;
    for (unsigned i = 3; i < points->len; i++) {
        TpVec2 other = point_at(points, first + i);
        if (area * turn(a, b, other) > 0 && area * turn(b, c, other) > 0 &&
            area * turn(c, a, other) >= 0)
            return false;
    }
    return true;
}

/* Cuts off triangles until the rest is convex, and that into fans. False if it crosses itself. */
static bool cut_polygon(GArray *points, GArray *pieces)
{
    double area = tp_outline_area(points);
    for (unsigned at = 0, misses = 0; !tp_outline_is_convex(points); at++) {
        if (misses++ > points->len)
            return false;
        if (!is_ear(points, at, area))
            continue;
        TpPiece ear = {{point_at(points, at), point_at(points, at + 1), point_at(points, at + 2)},
                       3};
        if (turn(ear.points[0], ear.points[1], ear.points[2]) != 0)
            g_array_append_val(pieces, ear);
        g_array_remove_index(points, (at + 1) % points->len);
        misses = 0;
    }
    for (unsigned next = 1; area != 0 && next + 1 < points->len; next--) {
        TpPiece fan = {{point_at(points, 0)}, 1};
        while (next < points->len && fan.count < TP_PIECE_MAX_POINTS)
            fan.points[fan.count++] = point_at(points, next++);
        g_array_append_val(pieces, fan);
    }
    return area != 0;
}

static void cut_line(const GArray *points, GArray *pieces)
{
    for (unsigned i = 0; i + 1 < points->len; i++) {
        TpVec2 a = point_at(points, i), b = point_at(points, i + 1);
        float lengths = 2 * hypotf(b.x - a.x, b.y - a.y) / LINE_WIDTH;
        if (lengths == 0)
            continue;
        TpVec2 side = {(a.y - b.y) / lengths, (b.x - a.x) / lengths};
        TpPiece piece = {{{a.x + side.x, a.y + side.y},
                          {b.x + side.x, b.y + side.y},
                          {b.x - side.x, b.y - side.y},
                          {a.x - side.x, a.y - side.y}},
                         4};
        g_array_append_val(pieces, piece);
    }
}

void tp_tiled_cut(const TpElement *object, TpVec2 size, GArray *pieces)
{
    const TpElement *shape = tp_tiled_shape(object);
    g_autoptr(GArray) points =
        tp_tiled_outline(shape, (TpVec2){tp_element_number(object, "width", 0),
                                         tp_element_number(object, "height", 0)});
    if (!points)
        return;
    if (points->len > TP_TILED_MAX_TILE_POINTS) {
        tp_element_fail(object, "a tile's shape is past the limit of %d points",
                        TP_TILED_MAX_TILE_POINTS);
        return;
    }
    if (tp_element_child(object, "property"))
        tp_element_warn(object, "the properties of a tile's collision shapes are left out");
    unsigned first = pieces->len;
    if (shape && tp_element_is(shape, "polyline"))
        cut_line(points, pieces);
    else if (!cut_polygon(points, pieces))
        tp_element_warn(object, "a tile's %s has no area or crosses itself, and is left out",
                        shape ? shape->name : "rectangle");

    Transform place = {{tp_element_number(object, "x", 0), tp_element_number(object, "y", 0)},
                       {1, 1},
                       tp_element_number(object, "rotation", 0)};
    for (unsigned i = first; i < pieces->len; i++) {
        TpPiece *piece = &g_array_index(pieces, TpPiece, i);
        for (TpVec2 *point = piece->points; point < piece->points + piece->count; point++) {
            *point = tp_transform_point(&place, *point);
            *point = (TpVec2){point->x / size.x, 1 - point->y / size.y};
        }
    }
}
