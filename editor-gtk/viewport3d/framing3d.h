/* Where the 3D view looks when a scene or a prefab opens, and when the user asks for the selection.
 * Whenever one opens, this also tells the context whether it is a 3D one. */
#pragma once

#include "pilot.h"
#include "survey3d.h"

#define TP_TYPE_FRAMING3D (tp_framing3d_get_type())
G_DECLARE_FINAL_TYPE(TpFraming3D, tp_framing3d, TP, FRAMING3D, GObject)

/* All three outlive it. */
TpFraming3D *tp_framing3d_new(TpContext *context, TpPilot *pilot, TpSurvey3D *survey);

/* Goes to where the game's camera is, or with none, frames the scene. */
void tp_framing3d_go_home(TpFraming3D *self);
