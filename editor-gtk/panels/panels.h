/* The editor's panels. Each needs only the context, and the window's "editor.*" actions. A panel
 * may be behind another tab, closed and in no window, or in a floating window. */
#pragma once

#include "context.h"
#include "dock/layout.h"

typedef struct {
    GtkWidget *(*create)(TpContext *context);
    TpDockable dockable;
} TpPanelInfo;

/* In the order of their tabs. The last has no `create`. */
extern const TpPanelInfo tp_panels[];

GtkWidget *tp_animation_panel_new(TpContext *context);
GtkWidget *tp_animator_panel_new(TpContext *context);

GtkWidget *tp_assets_panel_new(TpContext *context);
GtkWidget *tp_history_panel_new(TpContext *context);
GtkWidget *tp_settings_panel_new(TpContext *context);

GtkWidget *tp_console_panel_new(TpContext *context);
GtkWidget *tp_profiler_panel_new(TpContext *context);
GtkWidget *tp_statistics_panel_new(TpContext *context);

GtkWidget *tp_canvas_panel_new(TpContext *context);
GtkWidget *tp_tiles_panel_new(TpContext *context);

GtkWidget *tp_game_panel_new(TpContext *context);
GtkWidget *tp_hierarchy_panel_new(TpContext *context);
GtkWidget *tp_inspector_panel_new(TpContext *context);
GtkWidget *tp_viewport_panel_new(TpContext *context);
