/* The editor's panels. Each needs only the context, and the window's "editor.*" actions. */
#pragma once

#include "context.h"

GtkWidget *tp_console_panel_new(TpContext *context);
GtkWidget *tp_entities_panel_new(TpContext *context);
GtkWidget *tp_inspector_panel_new(TpContext *context);
GtkWidget *tp_viewport_panel_new(TpContext *context);
