/* What the viewport shows whatever the tool. Cameras and points are as in "gizmo.h". */
#pragma once

#include "survey.h"

#define TP_MARKER_RADIUS 11

/* Lines at multiples of `size`, and fewer of them where they would crowd. */
void tp_draw_grid(GtkSnapshot *snapshot, const TpCamera *camera, float size);

/* Such as the game's camera's, or the sand's. `title` may be NULL. */
void tp_draw_frame(GtkSnapshot *snapshot, GtkWidget *widget, const TpCamera *camera, TpRect area,
                   const GdkRGBA *color, const char *title);

void tp_draw_marker(GtkSnapshot *snapshot, GtkWidget *widget, TpVec2 at, const char *icon);
void tp_draw_markers(GtkSnapshot *snapshot, GtkWidget *widget, const TpCamera *camera,
                     const TpSurveyed *surveyed, TpSelection *selection);

void tp_draw_outlines(cairo_t *cairo, const TpCamera *camera, const TpSurveyed *surveyed);

/* The id of the marker at a point, or NULL. */
const char *tp_marker_at(const TpSurveyed *surveyed, const TpCamera *camera, TpVec2 point);
