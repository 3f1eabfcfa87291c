/* Automatic layout, by simulated annealing on a grid that is laid like bricks. A grid leaves no two
 * nodes overlapping and gaps for the wires; annealing can weigh what force models cannot, which is
 * crossings. It goes by length alone while it is hot, since that is cheap, and a graph too large
 * to count crossings in goes by length throughout. */
#include "graph.h"

#include <math.h>

#define PITCH ((TpVec2){124, 52})
#define PLACES_A_NODE 1.55f
#define LEAST_RADIUS 220.0f /* of a ring */
#define RADIUS_A_SHARE 6.5f
#define EMPTY (-1)

/* Costs, in pitches of length. */
#define CROSSING 2.2f
#define STRIKE 3.0f /* of a wire through a node */
#define QUIET 0.05f /* the weight of what seldom shows */

#define ROUGH_MOVES 2500 /* for each node */
#define FINE_TESTS 4e7   /* of one wire against another or a node, in all */

typedef struct {
    unsigned from, to;
    float weight;
    bool drawn;
} Link;

typedef struct {
    TpGraphLayout options;
    unsigned count;
    int columns, rows;
    int *holders; /* the node in each slot */
    int *slots;   /* of each node */
    TpVec2 *places;
    GArray *links;
    GArray **links_at; /* indices, for each node */
    GArray *drawn;     /* Link */
    GRand *random;
} Annealing;

static TpVec2 place_in(TpVec2 pitch, int column, int row)
{
    return (TpVec2){(column + (row & 1) / 2.0f) * pitch.x, row * pitch.y};
}

static void put(Annealing *annealing, int node, int slot)
{
    annealing->holders[slot] = node;
    if (node == EMPTY)
        return;
    annealing->slots[node] = slot;
    annealing->places[node] =
        place_in(annealing->options.pitch, slot % annealing->columns, slot / annealing->columns);
}

static void swap(Annealing *annealing, int one, int other)
{
    int held = annealing->holders[one];
    put(annealing, annealing->holders[other], one);
    put(annealing, held, other);
}

/* Links */

static void add_link(Annealing *annealing, Link link)
{
    if (link.from == link.to)
        return;
    GArray *known = annealing->links_at[link.from];
    for (unsigned i = 0; i < known->len; i++) {
        Link *same = &g_array_index(annealing->links, Link, g_array_index(known, unsigned, i));
        if (same->from == link.to || same->to == link.to) {
            same->weight = fmaxf(same->weight, link.weight);
            same->drawn |= link.drawn;
            return;
        }
    }
    g_array_append_val(known, annealing->links->len);
    g_array_append_val(annealing->links_at[link.to], annealing->links->len);
    g_array_append_val(annealing->links, link);
}

static void list_links(Annealing *annealing, const TpGraph *graph)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < graph->nodes->len; i++)
        g_hash_table_insert(indices, graph->nodes->pdata[i], GUINT_TO_POINTER(i));
    for (unsigned i = 0; i < graph->wires->len; i++) {
        const TpGraphWire *wire = graph->wires->pdata[i];
        unsigned from = GPOINTER_TO_UINT(g_hash_table_lookup(indices, wire->from));
        unsigned to = GPOINTER_TO_UINT(g_hash_table_lookup(indices, wire->to));
        bool drawn = graph->all_open || !wire->quiet;
        add_link(annealing, (Link){from, to, drawn ? 1 : QUIET, drawn});
        for (unsigned j = 0; j < wire->branch_count; j++) {
            const TpGraphBranch *branch = &wire->branches[j];
            unsigned end = GPOINTER_TO_UINT(g_hash_table_lookup(indices, branch->node));
            float weight = graph->all_open ? 0.5f : 2 * QUIET;
            add_link(annealing,
                     branch->inward ? (Link){end, to, weight} : (Link){from, end, weight});
            add_link(annealing,
                     branch->inward ? (Link){end, from, weight} : (Link){to, end, weight});
        }
    }
    for (unsigned i = 0; i < annealing->links->len; i++) {
        if (g_array_index(annealing->links, Link, i).drawn)
            g_array_append_val(annealing->drawn, g_array_index(annealing->links, Link, i));
    }
}

/* Costs */

static float turn(TpVec2 a, TpVec2 b, TpVec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool cross(TpVec2 a, TpVec2 b, TpVec2 c, TpVec2 d)
{
    return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

static bool strikes(const Annealing *annealing, const Link *link, unsigned node)
{
    const TpVec2 half = {44, TP_NODE_HEIGHT / 2};
    TpVec2 a = annealing->places[link->from];
    TpVec2 b = annealing->places[link->to];
    TpVec2 c = annealing->places[node];
    return fabsf(2 * c.y - a.y - b.y) < fabsf(a.y - b.y) + 2 * half.y &&
           fabsf(2 * c.x - a.x - b.x) < fabsf(a.x - b.x) + 2 * half.x &&
           fabsf(turn(a, b, c)) < half.x * fabsf(b.y - a.y) + half.y * fabsf(b.x - a.x) &&
           node != link->from && node != link->to;
}

static float clutter_of(const Annealing *annealing, const Link *link)
{
    const TpVec2 *places = annealing->places;
    float cost = 0;
    for (unsigned i = 0; i < annealing->drawn->len; i++) {
        const Link *other = &g_array_index(annealing->drawn, Link, i);
        cost += CROSSING *
                cross(places[link->from], places[link->to], places[other->from], places[other->to]);
    }
    for (unsigned node = 0; node < annealing->count; node++)
        cost += STRIKE * strikes(annealing, link, node);
    return cost;
}

static float cost_of(const Annealing *annealing, int node, bool fine)
{
    if (node == EMPTY)
        return 0;
    float pitch = annealing->options.pitch.x;
    float cost = 0;
    const GArray *at = annealing->links_at[node];
    for (unsigned i = 0; i < at->len; i++) {
        const Link *link = &g_array_index(annealing->links, Link, g_array_index(at, unsigned, i));
        float across = (annealing->places[link->to].x - annealing->places[link->from].x) / pitch;
        float down = (annealing->places[link->to].y - annealing->places[link->from].y) / pitch;
        float squared = across * across + down * down;
        cost += link->weight * (sqrtf(squared) + 0.2f * squared +
                                4 * annealing->options.flow * fmaxf(1 - across, 0));
        cost += fine && link->drawn ? clutter_of(annealing, link) : 0;
    }
    for (unsigned i = 0; fine && i < annealing->drawn->len; i++)
        cost += STRIKE * strikes(annealing, &g_array_index(annealing->drawn, Link, i), node);
    return cost;
}

/* Annealing */

static int nudged(Annealing *annealing, int at, int reach, int count)
{
    return g_rand_int_range(annealing->random, MAX(at - reach, 0), MIN(at + reach + 1, count));
}

static void anneal(Annealing *annealing, size_t moves, float hot, float cold, bool fine)
{
    int columns = annealing->columns;
    for (size_t move = 0; move < moves; move++) {
        float temperature = hot * powf(cold / hot, (float)move / moves);
        int node = g_rand_int_range(annealing->random, 0, (int)annealing->count);
        int from = annealing->slots[node];
        int reach = move % 4 == 0 ? columns : 1;
        int to = nudged(annealing, from / columns, 2 * reach, annealing->rows) * columns;
        to += nudged(annealing, from % columns, reach, columns);
        int other = annealing->holders[to];
        float before = cost_of(annealing, node, fine) + cost_of(annealing, other, fine);
        swap(annealing, from, to);
        float after = cost_of(annealing, node, fine) + cost_of(annealing, other, fine);
        if (after > before &&
            g_rand_double(annealing->random) > expf((before - after) / temperature))
            swap(annealing, from, to);
    }
}

static void run(Annealing *annealing)
{
    size_t effort = annealing->options.effort;
    size_t count = annealing->count;
    size_t wires = annealing->drawn->len;
    anneal(annealing, effort * MIN(count * count * 40, MIN(count, 250) * ROUGH_MOVES), 8, 0.05f,
           false);
    double tests_a_move = 4 * ((2.0 * wires / count) * (double)(wires + count) + wires) + 1;
    size_t moves = effort * MIN(FINE_TESTS / tests_a_move, count * count * 40);
    if (moves > count * 100)
        anneal(annealing, moves, moves > count * 2000 ? 4 : 1, 0.05f, true);
}

void tp_graph_lay_out(TpGraph *graph, const TpGraphLayout *layout)
{
    unsigned count = graph->nodes->len;
    if (count == 0)
        return;
    TpGraphLayout options = {layout->pitch.x ? layout->pitch : PITCH, layout->aspect ?: 1.4f,
                             layout->flow, layout->effort ?: 1};
    float places = count * PLACES_A_NODE + 6;
    int columns =
        MAX(3, lroundf(sqrtf(places * options.aspect * options.pitch.y / options.pitch.x)));
    int rows = (int)ceilf(places / columns);

    g_autofree int *holders = g_new(int, columns *rows);
    g_autofree int *slots = g_new(int, count);
    g_autofree TpVec2 *where = g_new(TpVec2, count);
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
    g_autoptr(GArray) drawn = g_array_new(false, false, sizeof(Link));
    g_autoptr(GPtrArray) links_at = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(links_at, g_array_new(false, false, sizeof(unsigned)));
    g_autoptr(GRand) random = g_rand_new_with_seed(options.effort);
    Annealing annealing = {
        options, count, columns, rows, holders, slots, where, links, (GArray **)links_at->pdata,
        drawn,   random};
    for (int slot = 0; slot < columns * rows; slot++)
        put(&annealing, slot < (int)count ? slot : EMPTY, slot);
    list_links(&annealing, graph);
    run(&annealing);

    for (unsigned i = 0; i < count; i++) {
        TpGraphNode *node = graph->nodes->pdata[i];
        node->item.place = where[i];
        node->unplaced = false;
    }
}

/* Rings */

static float angle_from(const TpGraphItem *middle, const TpGraphItem *node)
{
    return atan2f(node->place.y - middle->place.y, node->place.x - middle->place.x);
}

static int compare_angles(const void *a, const void *b, void *middle)
{
    float difference =
        angle_from(middle, *(TpGraphItem *const *)a) - angle_from(middle, *(TpGraphItem *const *)b);
    return (difference > 0) - (difference < 0);
}

static void add_once(GPtrArray *ring, const TpGraphNode *middle, TpGraphNode *node)
{
    if (node != middle && !g_ptr_array_find(ring, node, NULL))
        g_ptr_array_add(ring, node);
}

static void add_branches(GPtrArray *ring, const TpGraphNode *middle, const TpGraphWire *wire,
                         bool inward)
{
    for (unsigned i = 0; i < wire->branch_count; i++) {
        if (wire->branches[i].inward == inward)
            add_once(ring, middle, wire->branches[i].node);
    }
}

/* The ends of the node's wires stand between what the branches come from and what they lead to. */
static void add_with_branches(GPtrArray *ring, const TpGraph *graph, const TpGraphNode *middle,
                              const TpGraphNode *node)
{
    for (unsigned i = 0; i < graph->wires->len; i++) {
        const TpGraphWire *wire = graph->wires->pdata[i];
        if (wire->from != node && wire->to != node)
            continue;
        add_branches(ring, middle, wire, true);
        add_once(ring, middle, wire->from);
        add_once(ring, middle, wire->to);
        add_branches(ring, middle, wire, false);
    }
}

static GPtrArray *order_ring(TpGraph *graph, TpGraphNode *middle)
{
    tp_graph_lay_out(graph, &(TpGraphLayout){.aspect = 2, .flow = 0.3f});
    g_autoptr(GPtrArray) by_angle = g_ptr_array_new();
    g_ptr_array_extend(by_angle, graph->nodes, NULL, NULL);
    g_ptr_array_remove(by_angle, middle);
    g_ptr_array_sort_with_data(by_angle, compare_angles, middle);
    GPtrArray *ring = g_ptr_array_new();
    for (unsigned i = 0; i < by_angle->len; i++)
        add_with_branches(ring, graph, middle, by_angle->pdata[i]);
    for (unsigned i = 0; i < by_angle->len; i++)
        add_once(ring, middle, by_angle->pdata[i]);
    return ring;
}

/* Annealing finds which belong side by side. A node takes an angle to suit how many wires it has.
 */
void tp_graph_lay_out_around(TpGraph *graph, TpGraphNode *middle, float aspect)
{
    g_autoptr(GPtrArray) ring = order_ring(graph, middle);
    g_autofree float *shares = g_new0(float, ring->len + 1);
    float total = 0;
    for (unsigned i = 0; i < ring->len; i++) {
        shares[i] = 1;
        for (unsigned j = 0; j < graph->wires->len; j++) {
            const TpGraphWire *wire = graph->wires->pdata[j];
            shares[i] +=
                wire->item.text && (wire->from == ring->pdata[i] || wire->to == ring->pdata[i]);
        }
        total += shares[i];
    }
    float radius = fmaxf(LEAST_RADIUS, total * RADIUS_A_SHARE);
    float angle = -G_PI;
    for (unsigned i = 0; i < ring->len; i++) {
        float turn_of_node = 2 * G_PI * shares[i] / total;
        float at = angle + turn_of_node / 2;
        ((TpGraphItem *)ring->pdata[i])->place =
            (TpVec2){cosf(at) * radius * CLAMP(aspect, 1.2f, 1.6f), sinf(at) * radius};
        angle += turn_of_node;
    }
    middle->item.place = (TpVec2){0};
}

/* Newcomers */

static TpVec2 among_neighbours(const TpGraph *graph, const TpGraphNode *node, TpVec2 otherwise)
{
    TpVec2 sum = {0};
    unsigned count = 0;
    for (unsigned i = 0; i < graph->wires->len; i++) {
        const TpGraphWire *wire = graph->wires->pdata[i];
        const TpGraphNode *other = wire->from == node ? wire->to : wire->from;
        if (tp_wire_reaches(wire, node) && !other->unplaced) {
            sum = (TpVec2){sum.x + other->item.place.x, sum.y + other->item.place.y};
            count++;
        }
    }
    return count ? (TpVec2){sum.x / count, sum.y / count} : otherwise;
}

static void *slot_key(int column, int row)
{
    return GUINT_TO_POINTER((unsigned)column << 16 | (row & 0xffff));
}

/* A node that has been moved off the grid may be in the way of four slots. */
static void take_slots(GHashTable *taken, TpVec2 place)
{
    for (int corner = 0; corner < 4; corner++) {
        int row = lroundf(place.y / PITCH.y + (corner & 1 ? 0.3f : -0.3f));
        int column = lroundf(place.x / PITCH.x - (row & 1) / 2.0f + (corner & 2 ? 0.4f : -0.4f));
        g_hash_table_add(taken, slot_key(column, row));
    }
}

static TpVec2 free_place_near(GHashTable *taken, TpVec2 wanted)
{
    int middle_row = lroundf(wanted.y / PITCH.y);
    int middle_column = lroundf(wanted.x / PITCH.x);
    TpVec2 best = wanted;
    float least = INFINITY;
    for (int reach = 1; isinf(least); reach *= 2) {
        for (int row = middle_row - 2 * reach; row <= middle_row + 2 * reach; row++) {
            for (int column = middle_column - reach; column <= middle_column + reach; column++) {
                TpVec2 place = place_in(PITCH, column, row);
                float distance = hypotf(place.x - wanted.x, place.y - wanted.y);
                if (distance < least && !g_hash_table_contains(taken, slot_key(column, row))) {
                    least = distance;
                    best = place;
                }
            }
        }
    }
    return best;
}

void tp_graph_place_new(TpGraph *graph)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    TpVec2 last = {0};
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        const TpGraphNode *node = graph->nodes->pdata[i];
        if (!node->unplaced) {
            last = node->item.place;
            take_slots(taken, last);
        }
    }
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        TpGraphNode *node = graph->nodes->pdata[i];
        if (!node->unplaced)
            continue;
        node->item.place = free_place_near(taken, among_neighbours(graph, node, last));
        node->unplaced = false;
        take_slots(taken, node->item.place);
    }
}
