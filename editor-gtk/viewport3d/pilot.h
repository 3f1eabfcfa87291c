/* Steers a game view in 3D. The middle button pans, the wheel zooms, and the right button looks
 * about, and flies by W, A, S, D, Q and E while it is held. The main button is the surface's.
 *
 * Signal:
 *   void moved(void) */
#pragma once

#include "kit/game-view.h"
#include "orbit.h"

#define TP_TYPE_PILOT (tp_pilot_get_type())
G_DECLARE_FINAL_TYPE(TpPilot, tp_pilot, TP, PILOT, GObject)

/* It puts its controllers on `view`. */
TpPilot *tp_pilot_new(TpGameView *view);

/* Call tp_pilot_steer() after changing it. */
TpOrbit *tp_pilot_orbit(TpPilot *self);
void tp_pilot_steer(TpPilot *self);

/* This steers too. */
void tp_pilot_show_ground(TpPilot *self, bool shown);

/* Of the view, in its own units. */
TpIVec2 tp_pilot_size(TpPilot *self);
