/* A diagram of nodes and wires, as plain data: what a TpGraphCanvas shows. Whoever owns the real
 * thing (materials, a state machine) builds a new one whenever that changes.
 *
 * A wire leads from one node to another and has a label, from which branches may lead to further
 * nodes. So that a large graph stays readable, labels, branches and quiet wires show only while
 * they are "open": at a selected node, or selected themselves.
 *
 * Places are of centres, in pixels at zoom 1, with y down. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <tephra/values.h>

#define TP_NODE_HEIGHT 28.0f
#define TP_LABEL_HEIGHT 20.0f
#define TP_WIRE_POINTS 13
#define TP_WIRE_BRANCHES 4

typedef enum {
    TP_MARK_NONE, /* the node is a pill, outlined in its colour */
    TP_MARK_SQUARE,
    TP_MARK_HEAP,
    TP_MARK_DROP,
    TP_MARK_CIRCLE,
} TpNodeMark;

typedef enum {
    TP_ALERT_NONE,
    TP_ALERT_WARNING,
    TP_ALERT_ERROR,
} TpAlert;

/* The dots at the two ends of a node or a label, from which a connection is dragged. */
typedef enum {
    TP_PORT_LEFT = 1 << 0,
    TP_PORT_RIGHT = 1 << 1,
} TpPorts;

/* What nodes and wires have in common. Of a wire, the text and place are its label's. */
typedef struct {
    const char *id; /* unique among both */
    const char *text;
    const char *tooltip; /* or NULL */
    TpColor color;
    TpAlert alert;
    unsigned ports; /* TpPorts */
    bool active;    /* it glows, as the state that an animator is in */
    TpVec2 place;

    /* Set by the canvas. */
    bool is_wire;
    bool selected;
    bool open;
    float width;
} TpGraphItem;

typedef struct {
    TpGraphItem item;
    TpNodeMark mark;
    bool unplaced; /* its place is for tp_graph_place_new() to find */
} TpGraphNode;

typedef struct {
    TpVec2 points[TP_WIRE_POINTS];
    TpVec2 low, high; /* the corners of a box around them */
} TpGraphPath;

typedef struct {
    TpGraphNode *node;
    bool inward; /* from the node to the label */
    TpColor color;
    TpGraphPath path;
} TpGraphBranch;

typedef struct {
    TpGraphItem item;
    TpGraphNode *from, *to; /* which may be the same */
    bool dashed;
    bool quiet;
    bool doubled; /* set by the canvas: while closed, it runs where an earlier one does */
    unsigned branch_count;
    TpGraphBranch branches[TP_WIRE_BRANCHES];
    TpGraphPath path;
} TpGraphWire;

typedef struct {
    GPtrArray *nodes;
    GPtrArray *wires;
    bool all_open; /* for a graph that is small enough */
    bool dimmed;   /* set by the canvas: something is open, and the rest recedes */

    /* Private. */
    GHashTable *by_id;
    GStringChunk *texts;
} TpGraph;

TpGraph *tp_graph_new(void);
void tp_graph_free(TpGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpGraph, tp_graph_free)

/* Both copy what they are given, its texts too. */
TpGraphNode *tp_graph_add_node(TpGraph *graph, const TpGraphNode *node);
TpGraphWire *tp_graph_add_wire(TpGraph *graph, const TpGraphWire *wire);

/* NULL if there is none; `id` may be NULL. */
TpGraphItem *tp_graph_find(const TpGraph *graph, const char *id);
TpGraphNode *tp_graph_node(const TpGraph *graph, const char *id);

/* Whether the node is at either end of the wire or of one of its branches. */
bool tp_wire_reaches(const TpGraphWire *wire, const TpGraphNode *node);

/* A box around the nodes, and the labels that show. */
TpRect tp_graph_bounds(const TpGraph *graph);

/* Routing (graph-routing.c) */

typedef float TpMeasureItem(const TpGraphItem *item, void *context);

/* Works out what is open, where its labels go, and the paths of the wires. */
void tp_graph_route(TpGraph *graph, TpMeasureItem *measure, void *context);

static inline bool tp_wire_shows(const TpGraphWire *wire)
{
    return wire->item.open || !wire->quiet;
}

static inline bool tp_label_shows(const TpGraphWire *wire)
{
    return wire->item.open && wire->item.text;
}

TpRect tp_item_box(const TpGraphItem *item);

/* The label, node or wire within `reach` of a point, in that order; or NULL. */
TpGraphItem *tp_graph_pick(const TpGraph *graph, TpVec2 point, float reach);

/* Layout (graph-layout.c). It is the same every time. */

typedef struct {
    TpVec2 pitch;    /* between neighbouring places; zero for what suits closed wires */
    float aspect;    /* width over height; 0 for 1.4 */
    float flow;      /* how much it matters that wires run from left to right, from 0 to about 1 */
    unsigned effort; /* times the usual, which takes a few tenths of a second; 0 for 1 */
} TpGraphLayout;

/* Gives every node a place, so that wires are short, cross seldom, and pass through no node. */
void tp_graph_lay_out(TpGraph *graph, const TpGraphLayout *layout);

/* Sets the others on an ellipse around `middle`, which leaves every wire from it room for a label.
 */
void tp_graph_lay_out_around(TpGraph *graph, TpGraphNode *middle, float aspect);

/* Finds each unplaced node a free place near those that it is wired to. */
void tp_graph_place_new(TpGraph *graph);
