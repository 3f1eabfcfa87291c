/* The viewport's working surface in 3D: a game view with the selection and a gizmo on it. It takes
 * drops from the Assets panel. */
#pragma once

#include "context.h"
#include "pilot.h"
#include "viewport/gizmo.h"

typedef struct {
    bool has_gizmo; /* else a drag selects by a box */
    TpGizmoKind gizmo;
    float step; /* metres */
    bool snap;
    bool local_axes;
    bool ground;
    bool markers;
    bool colliders;
    bool parallel;
} TpSurface3DOptions;

#define TP_TYPE_SURFACE3D (tp_surface3d_get_type())
G_DECLARE_FINAL_TYPE(TpSurface3D, tp_surface3d, TP, SURFACE3D, GObject)

/* It puts its controllers on `view`. */
TpSurface3D *tp_surface3d_new(TpContext *context, TpGameView *view);

TpPilot *tp_surface3d_pilot(TpSurface3D *self);

/* Cancels a drag of the gizmo. */
void tp_surface3d_set_options(TpSurface3D *self, TpSurface3DOptions options);

/* Goes to where the game's camera is, or with none, frames the scene. */
void tp_surface3d_go_home(TpSurface3D *self);
