/* Where wires run. Each is one cubic curve, kept as a line of points. A closed wire bends just
 * enough to miss the nodes in its way; an open one first finds room for its label, and then runs
 * through that. Every wire bends a little to its right, which parts it from one that comes back. */
#include "graph.h"

#include <math.h>

#define GAP 3.0f           /* between a node and the end of a wire */
#define LABEL_MARGIN 9.0f  /* at a label's ends, which leaves room for its ports */
#define MOST_DODGES 200000 /* wires times nodes, past which wires run straight */
#define LABEL_RINGS 14

static TpVec2 mix(TpVec2 a, TpVec2 b, float share)
{
    return (TpVec2){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static TpVec2 moved(TpVec2 point, TpVec2 direction, float distance)
{
    return (TpVec2){point.x + direction.x * distance, point.y + direction.y * distance};
}

static float distance_between(TpVec2 a, TpVec2 b)
{
    return hypotf(b.x - a.x, b.y - a.y);
}

/* A unit vector to the right of the way from `a` to `b`; upwards if they are one. */
static TpVec2 side_of(TpVec2 a, TpVec2 b)
{
    float length = distance_between(a, b);
    return length > 0 ? (TpVec2){(a.y - b.y) / length, (b.x - a.x) / length} : (TpVec2){0, -1};
}

static bool is_near(const TpGraphItem *item, TpVec2 point, TpVec2 margin)
{
    TpRect box = tp_item_box(item);
    return fabsf(point.x - item->place.x) < box.width / 2 + margin.x &&
           fabsf(point.y - item->place.y) < box.height / 2 + margin.y;
}

/* Paths */

static TpVec2 on_curve(const TpVec2 curve[4], float t)
{
    TpVec2 middle = mix(curve[1], curve[2], t);
    return mix(mix(mix(curve[0], curve[1], t), middle, t),
               mix(middle, mix(curve[2], curve[3], t), t), t);
}

/* Where the curve leaves an item, between a place that is in it and one that is not. */
static float find_edge(const TpVec2 curve[4], const TpGraphItem *item, float inside, float outside)
{
    for (int i = 0; i < 8; i++) {
        float middle = (inside + outside) / 2;
        if (is_near(item, on_curve(curve, middle), (TpVec2){GAP, GAP}))
            inside = middle;
        else
            outside = middle;
    }
    return outside;
}

/* From the edge of one item, through `middle`, to the edge of the other. */
static void trace(TpGraphPath *path, const TpGraphItem *from, TpVec2 middle, const TpGraphItem *to)
{
    TpVec2 a = from->place;
    TpVec2 b = to->place;
    TpVec2 centre = mix(a, b, 0.5f);
    TpVec2 bulge = {middle.x - centre.x, middle.y - centre.y};
    TpVec2 curve[4] = {a, moved(mix(a, b, 1 / 3.0f), bulge, 4 / 3.0f),
                       moved(mix(a, b, 2 / 3.0f), bulge, 4 / 3.0f), b};
    if (from == to) {
        curve[1] = moved(curve[1], side_of(a, middle), -26);
        curve[2] = moved(curve[2], side_of(a, middle), 26);
    }
    float start = find_edge(curve, from, 0, 0.5f);
    float end = find_edge(curve, to, 1, 0.5f);
    path->low = (TpVec2){INFINITY, INFINITY};
    path->high = (TpVec2){-INFINITY, -INFINITY};
    for (int i = 0; i < TP_WIRE_POINTS; i++) {
        TpVec2 point = on_curve(curve, start + (end - start) * (float)i / (TP_WIRE_POINTS - 1));
        path->points[i] = point;
        path->low = (TpVec2){MIN(path->low.x, point.x), MIN(path->low.y, point.y)};
        path->high = (TpVec2){MAX(path->high.x, point.x), MAX(path->high.y, point.y)};
    }
}

static unsigned count_struck(const TpGraph *graph, const TpGraphPath *path, const TpGraphItem *from,
                             const TpGraphItem *to, bool only_open)
{
    unsigned struck = 0;
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        const TpGraphItem *node = graph->nodes->pdata[i];
        TpVec2 half = {(path->high.x - path->low.x) / 2 + GAP,
                       (path->high.y - path->low.y) / 2 + GAP};
        if (node == from || node == to || (only_open && !node->open) ||
            !is_near(node, mix(path->low, path->high, 0.5f), half))
            continue;
        bool hit = false;
        for (int step = 0; step < 2 * (TP_WIRE_POINTS - 1) && !hit; step++) {
            TpVec2 point = mix(path->points[step / 2], path->points[step / 2 + 1], step % 2 / 2.0f);
            hit = is_near(node, point, (TpVec2){GAP, GAP});
        }
        struck += hit;
    }
    return struck;
}

/* Returns the middle of the path. */
static TpVec2 trace_dodging(const TpGraph *graph, TpGraphPath *path, const TpGraphItem *from,
                            const TpGraphItem *to, bool only_open)
{
    static const float detours[] = {0, 10, -14, 20, -26, 32, -40, 46};
    TpVec2 centre = mix(from->place, to->place, 0.5f);
    TpVec2 side = side_of(from->place, to->place);
    float bend = from == to ? 25 : 3 + distance_between(from->place, to->place) * 0.02f;
    bool dodges = from != to && (size_t)graph->nodes->len * graph->wires->len < MOST_DODGES;
    float best = 0;
    unsigned fewest = G_MAXUINT;
    for (size_t i = 0; dodges && fewest > 0 && i < G_N_ELEMENTS(detours); i++) {
        trace(path, from, moved(centre, side, bend + detours[i]), to);
        unsigned struck = count_struck(graph, path, from, to, only_open);
        if (struck < fewest) {
            fewest = struck;
            best = detours[i];
        }
    }
    TpVec2 middle = moved(centre, side, bend + best);
    trace(path, from, middle, to);
    return middle;
}

/* Labels */

static bool has_room(const GPtrArray *taken, const TpGraphItem *label, TpVec2 place)
{
    for (unsigned i = 0; i < taken->len; i++) {
        const TpGraphItem *other = taken->pdata[i];
        float arrow = other->is_wire ? 0 : 8;
        TpVec2 margin = {label->width / 2 + LABEL_MARGIN + arrow, TP_LABEL_HEIGHT / 2 + 4 + arrow};
        if (is_near(other, place, margin))
            return false;
    }
    return true;
}

/* In widening rings around where it would be best: sideways first, and then along the wire too. */
static void place_label(TpGraphWire *wire, TpVec2 best, GPtrArray *taken)
{
    static const TpVec2 ways[] = {{1, 0},       {-1, 0},       {0, 1},        {0, -1},
                                  {0.7f, 0.7f}, {-0.7f, 0.7f}, {0.7f, -0.7f}, {-0.7f, -0.7f}};
    TpVec2 side = side_of(wire->from->item.place, wire->to->item.place);
    TpVec2 along = {side.y, -side.x};
    wire->item.place = best;
    for (unsigned i = G_N_ELEMENTS(ways) - 1; i < LABEL_RINGS * G_N_ELEMENTS(ways); i++) {
        unsigned ring = i / G_N_ELEMENTS(ways);
        TpVec2 way = ways[i % G_N_ELEMENTS(ways)];
        TpVec2 place = moved(moved(best, side, way.x * 12 * ring), along, way.y * 8 * ring);
        if (has_room(taken, &wire->item, place)) {
            wire->item.place = place;
            break;
        }
    }
    g_ptr_array_add(taken, wire);
    trace(&wire->path, &wire->from->item, wire->item.place, &wire->to->item);
}

/* The whole */

static bool opens(const TpGraphWire *wire, bool by_nodes)
{
    bool at_selected = wire->from->item.selected || wire->to->item.selected;
    for (unsigned i = 0; i < wire->branch_count; i++)
        at_selected |= wire->branches[i].node->item.selected;
    return wire->item.selected || (by_nodes && at_selected);
}

/* A selection of many nodes is for moving them, and opens nothing. */
static void choose_open(TpGraph *graph)
{
    unsigned selected = 0;
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        TpGraphItem *node = graph->nodes->pdata[i];
        node->open = graph->all_open || node->selected;
        selected += node->selected;
    }
    graph->dimmed = false;
    for (unsigned i = 0; i < graph->wires->len; i++) {
        TpGraphWire *wire = graph->wires->pdata[i];
        wire->item.open = graph->all_open || opens(wire, selected == 1);
        if (!wire->item.open)
            continue;
        graph->dimmed = !graph->all_open;
        wire->from->item.open = wire->to->item.open = true;
        for (unsigned branch = 0; branch < wire->branch_count; branch++)
            wire->branches[branch].node->item.open = true;
    }
}

static void trace_branches(const TpGraph *graph, TpGraphWire *wire)
{
    for (unsigned i = 0; i < wire->branch_count; i++) {
        TpGraphBranch *branch = &wire->branches[i];
        const TpGraphItem *ends[] = {&wire->item, &branch->node->item};
        trace_dodging(graph, &branch->path, ends[branch->inward], ends[!branch->inward], true);
    }
}

static guint hash_ends(const void *data)
{
    const TpGraphWire *wire = data;
    return g_direct_hash(wire->from) * 31 + g_direct_hash(wire->to);
}

static gboolean same_ends(const void *first, const void *second)
{
    const TpGraphWire *a = first;
    const TpGraphWire *b = second;
    return a->from == b->from && a->to == b->to;
}

void tp_graph_route(TpGraph *graph, TpMeasureItem *measure, void *context)
{
    choose_open(graph);
    g_autoptr(GHashTable) closed = g_hash_table_new(hash_ends, same_ends);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        TpGraphItem *node = graph->nodes->pdata[i];
        node->width = node->width ?: measure(node, context);
        if (node->open)
            g_ptr_array_add(taken, node);
    }
    for (unsigned i = 0; i < graph->wires->len; i++) {
        TpGraphWire *wire = graph->wires->pdata[i];
        TpGraphItem *item = &wire->item;
        if (!tp_wire_shows(wire))
            continue;
        wire->doubled = !item->open && !g_hash_table_add(closed, wire);
        item->place =
            trace_dodging(graph, &wire->path, &wire->from->item, &wire->to->item, item->open);
        if (tp_label_shows(wire)) {
            item->width = item->width ?: measure(item, context);
            place_label(wire, item->place, taken);
        }
        if (item->open)
            trace_branches(graph, wire);
    }
}

/* Picking */

static float distance_to_path(const TpGraphPath *path, TpVec2 point)
{
    float least = INFINITY;
    for (int i = 1; i < TP_WIRE_POINTS; i++) {
        TpVec2 a = path->points[i - 1];
        TpVec2 way = {path->points[i].x - a.x, path->points[i].y - a.y};
        float share = ((point.x - a.x) * way.x + (point.y - a.y) * way.y) /
                      fmaxf(way.x * way.x + way.y * way.y, 1e-6f);
        least = fminf(least, distance_between(point, moved(a, way, CLAMP(share, 0, 1))));
    }
    return least;
}

TpGraphItem *tp_graph_pick(const TpGraph *graph, TpVec2 point, float reach)
{
    TpVec2 margin = {reach, 1};
    TpGraphItem *nearest = NULL;
    for (unsigned i = graph->wires->len; i-- > 0;) {
        TpGraphWire *wire = graph->wires->pdata[i];
        const TpGraphPath *path = &wire->path;
        if (tp_label_shows(wire) && is_near(&wire->item, point, margin))
            return &wire->item;
        if (!tp_wire_shows(wire) || point.x < path->low.x - reach ||
            point.x > path->high.x + reach || point.y < path->low.y - reach ||
            point.y > path->high.y + reach)
            continue;
        float distance = distance_to_path(path, point);
        if (distance < reach) {
            reach = distance;
            nearest = &wire->item;
        }
    }
    for (unsigned i = graph->nodes->len; i-- > 0;) {
        if (is_near(graph->nodes->pdata[i], point, margin))
            return graph->nodes->pdata[i];
    }
    return nearest;
}
