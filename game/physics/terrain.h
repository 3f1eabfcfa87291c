/* The terrain's cells as boxes, made on the spot for whoever is near them. */
#pragma once

#include "physics/matter.h"
#include "physics/vector.h"

#define TP_TERRAIN_LAYER 1u
#define TP_TERRAIN_FRICTION 0.6f

/* Fills `boxes` with TpBox that cover the solid cells in and just round `region`, and no others. */
void tp_terrain_boxes(const TpTerrain *terrain, TpBox region, GArray *boxes);

/* Whether one of `boxes` reaches into `box`. Touching does not count. */
bool tp_terrain_boxes_enter(const GArray *boxes, TpBox box);

typedef struct {
    TpVec2 direction; /* along an axis */
    float distance;
} TpWayOut;

/* How a box that is in the terrain gets clear of it. It prefers to go up, and does so if no way is
 * near. `scratch` is an array of TpBox. */
TpWayOut tp_terrain_way_out(const TpTerrain *terrain, TpBox box, GArray *scratch);
