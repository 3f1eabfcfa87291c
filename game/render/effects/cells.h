/* All that the effects know of the sand: two pictures with a texel for each cell, bottom row first.
 *
 *   color    premultiplied; a flame is brighter than it is opaque
 *   traits   red: the light that it gives off      green: how solid it is, and so stops light
 *            blue: full for a liquid               alpha: its temperature, as heat-scale.h has it
 */
#pragma once

#include "rhi/rhi.h"

typedef struct {
    TpTexture *color;
    TpTexture *traits;
    TpIVec2 size;    /* of the grid, which starts at the world's origin */
    uint32_t border; /* texels before cell (0, 0), along either axis */
    uint64_t tick;   /* moves the shimmer */
} TpCells;
