/* The sand as physics sees it: a bit for each cell and layer, in tiles of 32 x 32.
 *
 * A tile is read from the mirror when somebody asks about it and the mirror has changed there. Its
 * outline is traced when a rigid body is near and its terrain has changed. So the cost follows the
 * bodies, and ground that is still costs a look-up a tick.
 *
 * Powder is terrain only if it has settled on a column of powder that reaches down to a solid which
 * is no body's. Sand in a bucket, or on a crate, is therefore a load and not an obstacle. */
#pragma once

#include "physics/matter.h"
#include "sand/cells.h"

typedef enum {
    TP_GROUND_TERRAIN, /* what stops bodies: solids, the floor and sides, and a settled heap */
    TP_GROUND_HEAP,    /* powder that rests on solids, settled or not */
    TP_GROUND_LIQUID,
    TP_GROUND_BODY,
    TP_GROUND_LAYERS,
} TpGroundLayer;

typedef struct TpGround TpGround;

/* Becomes the terrain of `physics`. Free it before either. */
TpGround *tp_ground_new(TpSand *sand, TpPhysics *physics);
void tp_ground_free(TpGround *ground);

/* Bit i says whether cell (x + i, y) is in the layer, for up to 64 cells. */
uint64_t tp_ground_row(TpGround *ground, TpGroundLayer layer, int32_t x, int32_t y, int width);

static inline bool tp_ground_has(TpGround *ground, TpGroundLayer layer, int32_t x, int32_t y)
{
    return tp_ground_row(ground, layer, x, y, 1);
}

/* A quick test with false positives: whether a tile that meets `rect` has a cell in the layer. */
bool tp_ground_near(TpGround *ground, TpGroundLayer layer, TpSandRect rect);

/* How much of an upright box is under liquid, from 0 to 1. */
float tp_ground_liquid_share(TpGround *ground, TpRect box);

/* Brings the solver's terrain up to date in `rect`, and wakes the bodies there that it changes. */
void tp_ground_attend(TpGround *ground, TpSandRect rect);

/* At first wall edges give only a floor. Pixel bodies, being cells, are held by the sides too. */
void tp_ground_raise_sides(TpGround *ground);

/* Powder in `rect` is no terrain in this tick. */
void tp_ground_loosen(TpGround *ground, TpSandRect rect);

/* A body has taken this cell: it is no terrain from now on, though the mirror does not know yet. */
void tp_ground_take(TpGround *ground, int32_t x, int32_t y);

/* How often a tile's outline has been traced. */
uint64_t tp_ground_traces(const TpGround *ground);

/* The cells that a box meets, as far as they can be in a grid. */
TpSandRect tp_cells_round(TpRect box, float margin);
