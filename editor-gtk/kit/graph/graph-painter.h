/* Draws a graph. The picture is kept in square tiles, so panning draws only what comes into view,
 * and costs about the same however much there is. It needs no widget and no display. */
#pragma once

#include "graph.h"

#include <gtk/gtk.h>

typedef struct {
    GdkRGBA background, text, accent, warning, error;
    GdkRGBA ports[2]; /* left and right */
} TpGraphColors;

typedef struct {
    TpVec2 origin; /* where the graph's (0, 0) is in the widget */
    float zoom;
    int scale; /* device pixels to a widget unit */
    TpIVec2 size;
    bool software; /* GSK draws with cairo */
} TpGraphView;

typedef struct TpGraphPainter TpGraphPainter;

/* `font` gives the family. */
TpGraphPainter *tp_graph_painter_new(const PangoFontDescription *font);
void tp_graph_painter_free(TpGraphPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpGraphPainter, tp_graph_painter_free)

/* After any change to the graph or its selection: routes it, and forgets the tiles. */
void tp_graph_painter_prepare(TpGraphPainter *painter, TpGraph *graph);

void tp_graph_painter_snapshot(TpGraphPainter *painter, const TpGraph *graph,
                               const TpGraphView *view, const TpGraphColors *colors,
                               GtkSnapshot *snapshot);

/* These draw in the graph's units, for what changes too often to be kept in tiles. */
void tp_graph_draw_ports(cairo_t *cairo, const TpGraphItem *item, const TpGraphColors *colors);
void tp_graph_draw_ring(cairo_t *cairo, const TpGraphItem *item, const GdkRGBA *color);

TpVec2 tp_port_place(const TpGraphItem *item, TpPorts port);
