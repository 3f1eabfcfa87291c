/* The part of a tool's window that is about the tool and not the game: its menus, and the actions
 * win.palette, win.shortcuts, win.theme, win.text-editor and win.about. */
#pragma once

#include "offers.h"

/* Once all of the window's widgets have offered their actions. `offers` lasts as long as the
 * window. The palette opens in `overlay`. */
void tp_window_menus_add(GtkApplicationWindow *window, GArray *offers, GtkPopoverMenuBar *bar,
                         GtkOverlay *overlay);

/* Before that. */
void tp_window_menus_offer(GtkApplicationWindow *window);
