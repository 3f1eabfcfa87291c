/* A cell is two words, each in a plane of its own. Air at room temperature is all zeros.
 *
 *   matter   0-11 material   12-15 shade   16-21 unrest   22 heading   23 surface   31 body
 *   heat     0-7 age         8-31 energy, signed
 *
 * Unrest, heading and surface belong to liquids and powders. Unrest counts down the ticks for which
 * a cell still looks for a lower place, and so is what lets a pool come to rest. Within a tick,
 * bits 16 to 30 may hold an event instead: see event.h.
 *
 * The planes have a border, so that cell (0, 0) is stored at (BORDER, BORDER). Chunks and the
 * coordinates in this folder are those of the planes. */
#ifndef TP_SAND_CELL_H
#define TP_SAND_CELL_H

#include "sand/rule/lanes.h"

#define CELL_MATERIAL 0xfffu
#define CELL_SHADE_SHIFT 12u
#define CELL_SHADE 0xf000u
#define CELL_STATE_SHIFT 16u
#define CELL_UNREST 0x3f0000u
#define CELL_HEADS_RIGHT 0x400000u
#define CELL_SURFACE 0x800000u /* something that it could displace lay on it when last seen */
#define CELL_SPARE 0x7f000000u /* zero between ticks */
#define CELL_EVENT 0x60000000u
#define CELL_BODY 0x80000000u /* it is held in place, and changes like any other */
#define CELL_AGE 0xffu
#define CELL_ENERGY_SHIFT 8u

/* A move gives a cell all the unrest that there is, and being uncovered about half. */
#define SETTLED_UNREST 0x3a0000u

#define AIR 0u
#define EDGE (TP_MATERIAL_IDS - 1u) /* the inert material of the border */

/* With edges that are not walls, the inner part of the border is simulated too: as deep as a change
 * can spread in a tick. */
#define BORDER 8u
#define GHOST_DEPTH 6u

#define CHUNK_SHIFT 5u
#define CHUNK_SIDE 32u
#define CHUNK_CELLS 1024u

/* A change wakes the chunks within this many cells: further than it can spread in a tick. */
#define WAKE_MARGIN 8u

/* One value for each cell of a block of 2 x 2. */
STRUCT(Block)
{
    Lanes a, b; /* the top row, from the left */
    Lanes c, d;
};

SHARED Block block_of(Lanes a, Lanes b, Lanes c, Lanes d)
{
    Block block;
    block.a = a;
    block.b = b;
    block.c = c;
    block.d = d;
    return block;
}

/* Where a coordinate in the border is in the grid, if that wraps after `period` cells and not 0. */
SHARED Lanes wrapped(Lanes at, uint period)
{
    return at + (exceeds(splat(BORDER), at) & splat(period)) -
           (exceeds(at, splat(BORDER + period - 1u)) & splat(period));
}

/* Which of the 3 x 3 chunks around (x, y) a change there wakes: bit 3 * row + column. */
SHARED Lanes chunks_woken(Lanes x, Lanes y)
{
    Lanes near = splat(WAKE_MARGIN);
    Lanes far = splat(CHUNK_SIDE - WAKE_MARGIN - 1u);
    x &= CHUNK_SIDE - 1u;
    y &= CHUNK_SIDE - 1u;
    Lanes columns = (exceeds(near, x) & 1u) | 2u | (exceeds(x, far) & 4u);
    return (exceeds(near, y) & columns) | (columns << 3u) | (exceeds(y, far) & (columns << 6u));
}

#endif
