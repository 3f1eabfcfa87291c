/* The zones of some frames on a time line, each under the one that it is in, with a lane for each
 * thread and one for the GPU. The wheel zooms, a drag pans, and a double click fits a zone.
 *
 * Signals:
 *   void held(void)          the user has begun to study it, so it should stay as it is
 *   void chosen(guint id)    a zone was clicked; 0 for none */
#pragma once

#include "chart.h"

#define TP_TYPE_FLAME_CHART (tp_flame_chart_get_type())
G_DECLARE_FINAL_TYPE(TpFlameChart, tp_flame_chart, TP, FLAME_CHART, GtkDrawingArea)

/* Call with NULL before the profile is freed. */
void tp_flame_chart_show(TpFlameChart *self, const TpProfile *profile, unsigned first,
                         unsigned count);

/* Dims all other zones; 0 dims none. */
void tp_flame_chart_highlight(TpFlameChart *self, TpZoneId id);

/* About the middle. A factor of 0 goes back to the view that it started with. */
void tp_flame_chart_zoom(TpFlameChart *self, double factor);
