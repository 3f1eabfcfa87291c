/* Leaving a game, to close the window or to open another project.
 *
 * A tool that only attached leaves the game running. The tool that started it may quit it; or,
 * while other tools still use it, have it quit after the last of them. The user is first asked
 * about unsaved work: this tool's own, and that of every document if the game is about to quit. */
#pragma once

#include "tool-window.h"

#define TP_TYPE_DEPARTURE (tp_departure_get_type())
G_DECLARE_FINAL_TYPE(TpDeparture, tp_departure, TP, DEPARTURE, GObject)

/* `may_leave` is false if the user stays, or a save failed. */
typedef void (*TpDeparted)(TpToolWindow *window, bool may_leave);

/* `departed` runs once and later, unless the departure is dropped first. The connection has to be
 * attached. */
TpDeparture *tp_departure_begin(TpToolWindow *window, TpDeparted departed);
