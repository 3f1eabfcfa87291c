/* What is seen at a point. It needs no graphics. */
#pragma once

#include "assets/database.h"
#include "render/quads.h"

/* The topmost entity that is drawn at the world point, or 0. A sprite covers its rectangle, a
 * "Circle" its ellipse, a shape its area, text the box round its lines, and a map its tiles.
 * `eye` is the centre of the game's own view. `assets` has the fonts, and may be NULL. */
TpEntity tp_pick(TpWorld *world, TpVec2 point, TpVec2 eye, TpAssets *assets);

/* Where a sprite's quad lies (sprite.c). */
TpQuad tp_sprite_frame(const Sprite *sprite, const Transform *place);
