/* Gives each solid Tilemap a shape: as few boxes as cover its tiles. */
#pragma once

#include "physics/physics.h"

typedef struct TpTileShapes TpTileShapes;

TpTileShapes *tp_tile_shapes_new(void);
void tp_tile_shapes_free(TpTileShapes *shapes);

/* Call before each step. A map that has not changed costs next to nothing. */
void tp_tile_shapes_update(TpTileShapes *shapes, TpWorld *world, TpPhysics *physics);
