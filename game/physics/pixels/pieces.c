/* From loops to convex pieces, in three passes:
 *
 *   1. each hole is joined to what surrounds it by a bridge, which is walked there and back;
 *   2. the rings that result lose one ear after another, which gives triangles;
 *   3. neighbouring triangles merge while they stay convex (Hertel and Mehlhorn).
 *
 * A ring passes twice through the ends of a bridge, and through a point where it touches itself.
 * So a corner is known by its node and never by its place. */
#include "physics/pixels/outline.h"

#define NONE UINT32_MAX

/* A corner of a ring, and the edge that leaves it. Both the rings that are being clipped and the
 * pieces are rings of these. */
typedef struct {
    TpIVec2 point;
    uint32_t previous, next;
    uint32_t twin; /* the same edge of the piece that lies across it */
    bool gone;
} Node;

typedef struct {
    Node *nodes;
    uint32_t count;
} Mesh;

static void join(Mesh *mesh, uint32_t from, uint32_t to)
{
    mesh->nodes[from].next = to;
    mesh->nodes[to].previous = from;
}

static uint32_t copy_node(Mesh *mesh, uint32_t node)
{
    mesh->nodes[mesh->count] = mesh->nodes[node];
    return mesh->count++;
}

static TpIVec2 point_before(const Mesh *mesh, uint32_t node)
{
    return mesh->nodes[mesh->nodes[node].previous].point;
}

static TpIVec2 point_after(const Mesh *mesh, uint32_t node)
{
    return mesh->nodes[mesh->nodes[node].next].point;
}

static int64_t turn_at(const Mesh *mesh, uint32_t node)
{
    return tp_bend(point_before(mesh, node), mesh->nodes[node].point, point_after(mesh, node));
}

/* Bridges */

/* Makes the loop a ring. Returns its leftmost node if it is a hole. */
static uint32_t add_ring(Mesh *mesh, const TpIVec2 *points, uint32_t count)
{
    int64_t twice_area = 0;
    uint32_t leftmost = 0;
    for (uint32_t i = 1; i < count; i++) {
        twice_area += tp_bend(points[0], points[i - 1], points[i]);
        if (points[i].x < points[leftmost].x)
            leftmost = i;
    }
    uint32_t first = mesh->count;
    for (uint32_t i = 0; i < count; i++) {
        mesh->nodes[mesh->count++] =
            (Node){points[i], first + (i + count - 1) % count, first + (i + 1) % count, NONE};
    }
    return twice_area < 0 ? first + leftmost : NONE;
}

/* Whether the way from the node to `target` starts into the solid. */
static bool faces(const Mesh *mesh, uint32_t node, TpIVec2 target)
{
    TpIVec2 point = mesh->nodes[node].point;
    bool left_of_arriving = tp_bend(point_before(mesh, node), point, target) > 0;
    bool left_of_leaving = tp_bend(point, point_after(mesh, node), target) > 0;
    return turn_at(mesh, node) > 0 ? left_of_arriving && left_of_leaving
                                   : left_of_arriving || left_of_leaving;
}

static bool is_clear(const Mesh *mesh, TpIVec2 from, TpIVec2 to)
{
    for (uint32_t node = 0; node < mesh->count; node++) {
        TpIVec2 a = mesh->nodes[node].point;
        TpIVec2 b = point_after(mesh, node);
        if (tp_on_segment(from, to, a) && !tp_same_point(a, from) && !tp_same_point(a, to))
            return false;
        if (tp_bend(from, to, a) * tp_bend(from, to, b) < 0 &&
            tp_bend(a, b, from) * tp_bend(a, b, to) < 0)
            return false;
    }
    return true;
}

/* The nearest node to the left that the hole's leftmost point can see. Holes are bridged from left
 * to right, so that node is on the surrounding ring by now. */
static uint32_t find_bridge(const Mesh *mesh, TpIVec2 from)
{
    /* Candidates rank by distance, and then by node. */
    for (uint64_t tried = 0;;) {
        uint64_t best = UINT64_MAX;
        for (uint32_t node = 0; node < mesh->count; node++) {
            TpIVec2 point = mesh->nodes[node].point;
            uint64_t rank = (uint64_t)tp_distance_squared(from, point) << 32 | node;
            if (point.x < from.x && rank > tried && rank < best && faces(mesh, node, from))
                best = rank;
        }
        g_assert(best != UINT64_MAX);
        if (is_clear(mesh, from, mesh->nodes[(uint32_t)best].point))
            return (uint32_t)best;
        tried = best;
    }
}

static void bridge(Mesh *mesh, uint32_t hole)
{
    TpIVec2 from = mesh->nodes[hole].point;
    uint32_t outer = find_bridge(mesh, from);
    /* The hole may pass through that point twice. */
    while (!tp_same_point(mesh->nodes[hole].point, from) ||
           !faces(mesh, hole, mesh->nodes[outer].point))
        hole = mesh->nodes[hole].next;

    uint32_t hole_again = copy_node(mesh, hole);
    uint32_t outer_again = copy_node(mesh, outer);
    join(mesh, mesh->nodes[hole].previous, hole_again);
    join(mesh, hole_again, outer_again);
    join(mesh, outer_again, mesh->nodes[outer].next);
    join(mesh, outer, hole);
}

static int compare_holes(const void *a, const void *b, void *context)
{
    const Node *nodes = context;
    return nodes[*(const uint32_t *)a].point.x - nodes[*(const uint32_t *)b].point.x;
}

/* Ears */

static bool is_ear(const Mesh *mesh, uint32_t tip)
{
    if (turn_at(mesh, tip) <= 0)
        return false;
    const Node *nodes = mesh->nodes;
    TpIVec2 a = point_before(mesh, tip);
    TpIVec2 b = nodes[tip].point;
    TpIVec2 c = point_after(mesh, tip);
    for (uint32_t node = nodes[nodes[tip].next].next; node != nodes[tip].previous;
         node = nodes[node].next) {
        TpIVec2 point = nodes[node].point;
        if (tp_bend(c, a, point) >= 0 && tp_bend(a, b, point) >= 0 && tp_bend(b, c, point) >= 0 &&
            !tp_same_point(point, a) && !tp_same_point(point, b) && !tp_same_point(point, c))
            return false;
    }
    return true;
}

/* The tip and the node before it leave with the triangle. Returns a node that is still in the ring,
 * past the cut: going on from there avoids fans of slivers. */
static uint32_t clip(Mesh *mesh, uint32_t tip)
{
    Node *nodes = mesh->nodes;
    uint32_t before = nodes[tip].previous;
    uint32_t after = nodes[tip].next;
    uint32_t in_ring = copy_node(mesh, before);
    uint32_t in_triangle = copy_node(mesh, after);
    nodes[in_ring].twin = in_triangle;
    nodes[in_triangle].twin = in_ring;
    join(mesh, nodes[before].previous, in_ring);
    join(mesh, in_ring, after);
    join(mesh, tip, in_triangle);
    join(mesh, in_triangle, before);
    return nodes[after].next;
}

static bool is_triangle(const Mesh *mesh, uint32_t node)
{
    return mesh->nodes[mesh->nodes[node].next].next == mesh->nodes[node].previous;
}

static void clip_ring(Mesh *mesh, uint32_t node)
{
    for (uint32_t last_chance = mesh->nodes[node].previous; !is_triangle(mesh, node);) {
        if (is_ear(mesh, node)) {
            node = clip(mesh, node);
            last_chance = mesh->nodes[node].previous;
        } else {
            g_assert(node != last_chance); /* every ring has two ears */
            node = mesh->nodes[node].next;
        }
    }
}

/* Merging */

static uint32_t count_corners(const Mesh *mesh, uint32_t start)
{
    uint32_t count = 0;
    uint32_t node = start;
    do {
        count += turn_at(mesh, node) != 0;
        node = mesh->nodes[node].next;
    } while (node != start);
    return count;
}

/* Takes out an edge and its twin, unless the piece would be concave or have too many corners. */
static void try_merge(Mesh *mesh, uint32_t edge)
{
    Node *nodes = mesh->nodes;
    const uint32_t sides[] = {edge, nodes[edge].twin};
    for (int i = 0; i < 2; i++)
        join(mesh, nodes[sides[i]].previous, nodes[sides[!i]].next);
    bool fits = turn_at(mesh, nodes[sides[0]].next) >= 0 &&
                turn_at(mesh, nodes[sides[1]].next) >= 0 &&
                count_corners(mesh, nodes[edge].next) <= TP_CONVEX_POINTS;
    for (int i = 0; i < 2; i++) {
        nodes[sides[i]].gone = fits;
        if (!fits) {
            join(mesh, nodes[sides[i]].previous, sides[i]);
            join(mesh, sides[i], nodes[sides[i]].next);
        }
    }
}

static void collect(Mesh *mesh, GArray *pieces)
{
    for (uint32_t start = 0; start < mesh->count; start++) {
        TpConvex piece = {0};
        for (uint32_t node = start; !mesh->nodes[node].gone; node = mesh->nodes[node].next) {
            mesh->nodes[node].gone = true;
            if (turn_at(mesh, node) > 0)
                piece.points[piece.count++] = mesh->nodes[node].point;
        }
        if (piece.count > 0)
            g_array_append_val(pieces, piece);
    }
}

void tp_outline_pieces(const TpOutline *outline, GArray *pieces)
{
    g_array_set_size(pieces, 0);
    /* A bridge adds two nodes, and so does each ear. */
    g_autofree Node *nodes = g_new(Node, 3 * (outline->points->len + 2 * outline->contours->len));
    Mesh mesh = {nodes, 0};
    g_autoptr(GArray) holes = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < outline->contours->len; i++) {
        const TpContour *loop = &g_array_index(outline->contours, TpContour, i);
        g_assert(loop->is_loop);
        uint32_t hole =
            add_ring(&mesh, &g_array_index(outline->points, TpIVec2, loop->first), loop->count);
        if (hole != NONE)
            g_array_append_val(holes, hole);
    }
    g_array_sort_with_data(holes, compare_holes, nodes);
    for (guint i = 0; i < holes->len; i++)
        bridge(&mesh, g_array_index(holes, uint32_t, i));

    uint32_t outer_edges = mesh.count;
    for (uint32_t node = 0; node < outer_edges; node++)
        clip_ring(&mesh, node);
    for (uint32_t edge = outer_edges; edge < mesh.count; edge += 2)
        try_merge(&mesh, edge);
    collect(&mesh, pieces);
}
