/* A graph to look at and work on. The canvas changes only places and the selection; for all else it
 * says what the user asked for, and its owner answers with a new graph.
 *
 *   click, Shift+click, drag a box    select             wheel, + and -, Home     zoom, fit
 *   drag a node, Shift+arrows         move               middle or right drag     pan
 *   drag from a port                  connect            arrows                   the next node
 *   Ctrl+Left or Right, then Enter    the same by keys   Page Down and Up         the next wire
 *
 * Signals, none with a result:
 *   selection-changed()                 by the user
 *   activated(id)                       a double click or Enter
 *   moved()                             the selected nodes have new places
 *   connected(id, port, node_id)        from a TpPorts of a node or a wire's label, to a node
 *   delete()                            the selection
 *   menu(x, y)                          a right click, which has selected what it hit */
#pragma once

#include "graph.h"

#include <gtk/gtk.h>

#define TP_TYPE_GRAPH_CANVAS (tp_graph_canvas_get_type())
G_DECLARE_FINAL_TYPE(TpGraphCanvas, tp_graph_canvas, TP, GRAPH_CANVAS, GtkWidget)

/* Takes the graph. The selection, and a drag under way, carry over by id. */
void tp_graph_canvas_set_graph(TpGraphCanvas *self, TpGraph *graph);
TpGraph *tp_graph_canvas_graph(TpGraphCanvas *self);

/* After the owner has changed the graph in place, such as by a layout. */
void tp_graph_canvas_refresh(TpGraphCanvas *self);

void tp_graph_canvas_set_port_colors(TpGraphCanvas *self, TpColor left, TpColor right);

/* Selects these alone, and scrolls to the first if need be. Either may be NULL. */
void tp_graph_canvas_select(TpGraphCanvas *self, const char *id, const char *also);

/* What is selected, if that is one node, or one wire with or without nodes; else NULL. */
TpGraphItem *tp_graph_canvas_chosen(TpGraphCanvas *self);

/* Shows the whole graph, and keeps it so through resizes until the user pans or zooms. */
void tp_graph_canvas_fit(TpGraphCanvas *self);

/* About the middle of the view. */
void tp_graph_canvas_zoom(TpGraphCanvas *self, double factor);

TpVec2 tp_graph_canvas_to_widget(TpGraphCanvas *self, TpVec2 place);
TpVec2 tp_graph_canvas_to_graph(TpGraphCanvas *self, TpVec2 point);
