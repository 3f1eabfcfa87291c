/* How much room entities take, for an editor to outline and frame them. It needs no graphics. */
#pragma once

#include "physics/pixels/pixels.h"
#include "render/fonts.h"

typedef struct {
    const TpWorld *world;
    TpFonts *fonts;
    TpPixels *pixels;
} TpMeasuring;

/* The box round all that the entity itself draws, in its own space. False if it draws nothing. */
bool tp_drawn_bounds(const TpMeasuring *measuring, TpEntity entity, TpRect *bounds);
