/* Tiles for the Tilemaps that refer to this entity: from several textures, of any size, animated,
 * and with shapes of their own. It is three tables, each kept as lists of one length. */
#pragma once

#include <tephra/world.h>

typedef struct {
    /* Runs of tiles, each a grid in one texture. */
    TpList first;    /* uint32_t, ascending: the number of its first tile */
    TpList textures; /* TpText */
    TpList grids;    /* TpIVec2: its columns, and how many tiles it has */
    TpList rects;    /* TpRect: its first tile, in pixels from the texture's top left */
    TpList spacings; /* uint32_t: pixels between its tiles */
    TpList boxes;    /* TpRect: where a tile is drawn, from the bottom left of its cell */

    /* Frames. */
    TpList animated;  /* uint32_t, ascending: the tile whose frame it is */
    TpList frames;    /* uint32_t: the tile that is shown */
    TpList durations; /* uint32_t: milliseconds */

    /* Corners of convex pieces. */
    TpList shaped; /* uint32_t, ascending: the tile whose corner it is */
    TpList pieces; /* uint32_t: the same for the corners of one piece, of which there are 3 to 8 */
    TpList points; /* TpVec2: from 0, 0 at the bottom left of the tile's box to 1, 1 */
} Tileset;

TP_EXTERN_TYPE(Tileset);
