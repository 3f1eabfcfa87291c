/* A bar for each of the profile's frames, the newest on the right: the main thread's time by kind
 * of zone, with lines for the GPU's time and for one counter. A click or a drag chooses frames.
 *
 * Signal:
 *   void chosen(guint first, guint count) */
#pragma once

#include "chart.h"

#define TP_TYPE_FRAME_GRAPH (tp_frame_graph_get_type())
G_DECLARE_FINAL_TYPE(TpFrameGraph, tp_frame_graph, TP, FRAME_GRAPH, GtkDrawingArea)

/* Call again whenever the profile has changed, or with NULL before it is freed. `count` frames from
 * the index `first` are marked as chosen. */
void tp_frame_graph_show(TpFrameGraph *self, const TpProfile *profile, unsigned first,
                         unsigned count);

/* 0 plots none. */
void tp_frame_graph_plot(TpFrameGraph *self, TpZoneId counter);
