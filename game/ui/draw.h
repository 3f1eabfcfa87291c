#pragma once

#include "render/gather.h"
#include "ui/layout.h"
#include "ui/state.h"

/* Adds the quads of all widgets. They are in frame pixels, but with Y negated, since quads have Y
 * up. */
void tp_ui_draw(const TpLayout *layout, const TpUiState *state, const TpGatherer *gatherer);
