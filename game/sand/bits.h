/* A chunk of the mirror as rows of bits, which is how physics wants it. */
#pragma once

#include "sand/cells.h"

/* Bit x of row y, from the bottom left. Chunks start BORDER cells outside the grid; what is outside
 * it, or is not mirrored, has no bits. A body's cell is in `body` only. */
typedef struct {
    uint32_t solid[32], powder[32], liquid[32], body[32];
    uint32_t settled[32]; /* of the powder */
} TpChunkBits;

bool tp_sand_has_walls(const TpSand *sand);

/* tp_sand_mirror_revision() must have been called, which starts the mirror. */
void tp_sand_read_bits(const TpSand *sand, TpIVec2 chunk, TpChunkBits *bits);
