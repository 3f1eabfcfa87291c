/* What the 3D viewport draws. Cameras and points are as in "gizmo3d.h". */
#pragma once

#include "gizmo3d.h"
#include "survey3d.h"

/* The farthest first. */
void tp_draw_markers3d(GtkSnapshot *snapshot, GtkWidget *widget, const TpCamera3D *camera,
                       const TpSurveyed3D *surveyed);

/* The id of the nearest marker at a point, or NULL. */
const char *tp_marker3d_at(const TpSurveyed3D *surveyed, const TpCamera3D *camera, TpVec2 point);

/* Colliders, what cameras and lights reach, and the selection's outlines. */
void tp_draw_wires(cairo_t *cairo, const TpCamera3D *camera, const TpSurveyed3D *surveyed,
                   TpSelection *selection);

/* With a `drag`, which may be NULL, only the grip that is held. */
void tp_draw_gizmo3d(cairo_t *cairo, const TpGizmo3D *gizmo, const TpCamera3D *camera, TpGrip3D hot,
                     const TpGizmoDrag3D *drag);

/* The compass shows the world's axes in a corner. Its six knobs are numbered from 0: +X, +Y, +Z,
 * -X, -Y, -Z. */
void tp_draw_compass(cairo_t *cairo, GtkWidget *widget, const TpCamera3D *camera, int hot);
int tp_compass_knob_at(const TpCamera3D *camera, TpVec2 point); /* -1 for none */
TpVec3 tp_compass_direction(int knob);
