/* From a world's Camera entity to what a frame shows. */
#pragma once

#include "render/motion.h"

#include <tephra/view.h>

typedef struct {
    TpIVec2 size;      /* pixels */
    float scale;       /* of the display; 0 means 1 */
    TpIVec2 sand_size; /* zero if there is no sand */
    TpMoment moment;
} TpViewing;

/* How the game sees the world: through its camera entity, else framing the sand, else from the
 * origin at zoom 1. */
TpCamera tp_view_through(const TpWorld *world, const TpViewing *viewing);

/* The same at present, and at scale 1. */
TpCamera tp_view_camera(const TpWorld *world, TpIVec2 sand_size, TpIVec2 size);

/* Follows and shakes, for one fixed step. */
void tp_step_cameras(TpWorld *world);

/* The camera entity's background, or the default one. */
TpColor tp_view_background(const TpWorld *world);
