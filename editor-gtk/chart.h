/* What the profiler's charts and the timeline share: colours, and text on a Cairo context. */
#pragma once

#include <gtk/gtk.h>
#include <tephra/profiler.h>

GdkRGBA tp_kind_colour(TpZoneKind kind);

/* That of its kind, in a shade that its name decides. */
GdkRGBA tp_zone_colour(const TpZoneName *name);

/* The widget's text colour, at that opacity. */
void tp_chart_set_ink(GtkWidget *widget, cairo_t *cairo, float opacity);

/* Where the text is from `x`: 0 is after it, and 1 before. Returns its width. `room` is the most
 * pixels that it may take, or -1. It is centred on `y`. */
double tp_chart_text(GtkWidget *widget, cairo_t *cairo, const char *text, double x, double y,
                     double side, double room);
