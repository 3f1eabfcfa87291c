#pragma once

#include "app/stage.h"
#include <tephra/brush.h>
#include <tephra/camera.h>
#include <tephra/input.h>

/* Gives a frame's input to the stage's brush, if it has one. Returns whether anything changed. */
bool tp_brush_update(TpStage *stage, const TpInput *input, const TpCamera *camera);

/* What the brush paints and how to work it, for the window's title; NULL if there is no brush. */
char *tp_brush_hint(const TpStage *stage);
