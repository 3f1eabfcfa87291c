/* The CPU's inner loops, which kernel.c provides once for each set of vector instructions. Each
 * works on the chunk whose bottom left cell is (x, y). */
#pragma once

#include <stdint.h>

typedef struct {
    const uint32_t *tables;
    uint32_t *matter;
    uint32_t *heat;
    uint32_t pitch;
} TpPlanes;

typedef struct {
    /* Runs the blocks that start in the chunk. Returns the chunks to wake, as chunks_woken(). */
    uint32_t (*run)(const TpPlanes *planes, uint32_t x, uint32_t y, uint32_t phase, uint32_t key);

    /* A bit for each column that has a restless cell. */
    uint32_t (*restless_columns)(const TpPlanes *planes, uint32_t x, uint32_t y);

    /* Writes the chunk's colours, in rows that are `pitch` words apart. */
    void (*color)(const TpPlanes *planes, uint32_t x, uint32_t y, uint32_t *colors, uint32_t pitch);
} TpSandKernel;

extern const TpSandKernel tp_sand_kernel_portable;
extern const TpSandKernel tp_sand_kernel_avx2;
