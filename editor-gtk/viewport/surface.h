/* The viewport's working surface: a game view with the grid, the selection and a tool on it. It
 * takes drops from the Assets panel.
 *
 * Signal:
 *   void pointed(const char *place)    where the pointer is in the world, for people; may be "" */
#pragma once

#include "tool.h"

typedef struct {
    float grid_size; /* world units */
    bool grid;       /* shows; during play it never does */
    bool snap;
    bool camera;
    bool markers;
    bool local_axes;
} TpSurfaceOptions;

#define TP_TYPE_SURFACE (tp_surface_get_type())
G_DECLARE_FINAL_TYPE(TpSurface, tp_surface, TP, SURFACE, GObject)

/* It puts its controllers on `view`. */
TpSurface *tp_surface_new(TpContext *context, TpGameView *view, TpSandPalette *palette);

TpWorkbench *tp_surface_workbench(TpSurface *self);
void tp_surface_set_options(TpSurface *self, TpSurfaceOptions options);

/* Takes the tool, and cancels what the last one was doing. */
void tp_surface_set_tool(TpSurface *self, TpTool *tool);

/* With nothing selected, the sand or else the camera's frame. */
void tp_surface_frame_selection(TpSurface *self);
