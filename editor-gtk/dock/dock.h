/* Shows panels as a layout says, lets the user rearrange them, and remembers the layout.
 *
 * Signal:
 *   void window-added(GtkWindow *window)   a floating one, which needs the main window's actions */
#pragma once

#include "layout.h"

#include <adwaita.h>

#define TP_TYPE_DOCK (tp_dock_get_type())
G_DECLARE_FINAL_TYPE(TpDock, tp_dock, TP, DOCK, AdwBin)

/* `panel` outlives the dock. The widget lives as long as the dock, and is in no window while it is
 * closed. */
void tp_dock_add(TpDock *self, const TpDockable *panel, GtkWidget *widget);

/* Once, after the last panel was added. The first, if it is open, starts in front. */
void tp_dock_restore(TpDock *self);

/* Opens a panel if need be, and brings it to the front. Returns NULL for an unknown id. */
GtkWidget *tp_dock_show(TpDock *self, const char *id);

void tp_dock_reset(TpDock *self);
