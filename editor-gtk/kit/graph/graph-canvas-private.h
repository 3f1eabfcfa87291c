/* What the canvas's three files share: graph-canvas.c has the view and the selection,
 * graph-pointer.c and graph-keys.c the two ways of working it. */
#pragma once

#include "graph-canvas.h"
#include "graph-painter.h"

#define TP_GRAPH_ZOOM_STEP 1.2

typedef enum {
    TP_DRAG_NONE,
    TP_DRAG_PAN,
    TP_DRAG_BOX,
    TP_DRAG_MOVE,
    TP_DRAG_CONNECT,
} TpGraphDrag;

struct _TpGraphCanvas {
    GtkWidget parent_instance;
    TpGraph *graph;
    TpGraphPainter *painter;
    TpGraphView view;
    bool fitted;
    GdkRGBA port_colors[2];

    /* Ids, since the graph may be replaced at any time. */
    char *hovered;
    char *source; /* of the connection that is being made */
    char *target;
    TpPorts port;

    TpGraphDrag drag;
    bool dragged;          /* far enough not to be a click */
    bool extending;        /* the selection */
    TpVec2 start, pointer; /* in the widget */
};

static inline void tp_set_id(char **id, const TpGraphItem *item)
{
    g_free(*id);
    *id = item ? g_strdup(item->id) : NULL;
}

/* Selects `item` alone, which may be NULL, and tells the owner. A wire keeps the node that had
 * opened it. */
void tp_graph_canvas_choose(TpGraphCanvas *self, TpGraphItem *item);
void tp_graph_canvas_selection_changed(TpGraphCanvas *self);

void tp_graph_canvas_move_selection(TpGraphCanvas *self, TpVec2 offset);
void tp_graph_canvas_pan(TpGraphCanvas *self, TpVec2 offset);
void tp_graph_canvas_zoom_at(TpGraphCanvas *self, TpVec2 point, double factor);
void tp_graph_canvas_reveal(TpGraphCanvas *self, const TpGraphItem *item);

/* Emits "connected" if `made` and there is a target. */
void tp_graph_canvas_end_connection(TpGraphCanvas *self, bool made);

void tp_graph_canvas_add_pointer(TpGraphCanvas *self);
void tp_graph_canvas_add_keys(TpGraphCanvas *self);
