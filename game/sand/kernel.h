/* The CPU's inner loops. kernel-move.c and kernel-cells.c are compiled once for each set of vector
 * instructions. Each function works on the chunk whose bottom left cell is (x, y). */
#pragma once

#include <stdint.h>

typedef struct {
    const uint32_t *tables;
    const uint64_t *motions; /* the first two words of each material, close together */
    uint32_t *matter;
    uint32_t *heat;
    uint32_t pitch;
    uint32_t period_x, period_y;
    uint32_t flip; /* the tick's */
} TpPlanes;

/* Above the bits of chunks_woken(): heat may flow or rules apply among the chunk's cells. */
#define TP_FOUND_STIRRING 0x200u

/* A block for rule/react.h. */
typedef struct {
    uint32_t x, y, jobs, draw;
} TpBlockJobs;

#define TP_CHUNK_BLOCKS 256

/* Runs the blocks that start in the chunk. Returns the chunks to wake, as chunks_woken() does, and
 * from the last phase TP_FOUND_STIRRING. */
typedef uint32_t TpMoveKernel(const TpPlanes *planes, uint32_t x, uint32_t y, uint32_t phase,
                              uint32_t key);

typedef struct {
    TpMoveKernel *move;

    /* Returns the chunks to wake, and lists the blocks that have jobs. */
    uint32_t (*conduct)(const TpPlanes *planes, uint32_t x, uint32_t y, uint32_t phase,
                        uint32_t key, TpBlockJobs *blocks, uint32_t *block_count);

    /* Gives each column's prober among the rows from `first` up to `end`. */
    void (*find_probers)(const TpPlanes *planes, uint32_t x, uint32_t first, uint32_t end,
                         uint32_t key, uint32_t *probers);

    /* Writes the chunk's colours, and its traits unless that is NULL, in rows `pitch` words apart.
     */
    void (*color)(const TpPlanes *planes, uint32_t x, uint32_t y, uint32_t *colors,
                  uint32_t *traits, uint32_t pitch);
} TpSandKernel;

extern const TpSandKernel tp_sand_kernel_portable, tp_sand_kernel_avx2;
TpMoveKernel tp_sand_move_portable, tp_sand_move_avx2;
