/* The rules in vector lanes. This is compiled twice on x86-64, with and without AVX2.
 *
 * A lane is one block, so two rows of cells are split into their even and odd columns. The split
 * stays within each half of a register, which is cheaper and only changes which lane is which. */
#include "sand/kernel.h"

#include <string.h>

#ifdef __AVX2__
#define LANE_COUNT 8
#define EVEN_COLUMNS 0, 2, 8, 10, 4, 6, 12, 14
#define ODD_COLUMNS 1, 3, 9, 11, 5, 7, 13, 15
#define FIRST_HALF 0, 8, 1, 9, 4, 12, 5, 13
#define SECOND_HALF 2, 10, 3, 11, 6, 14, 7, 15
#else
#define LANE_COUNT 4
#define EVEN_COLUMNS 0, 2, 4, 6
#define ODD_COLUMNS 1, 3, 5, 7
#define FIRST_HALF 0, 4, 1, 5
#define SECOND_HALF 2, 6, 3, 7
#endif

#include "sand/rule/block.h"
#include "sand/rule/look.h"

SHARED Lanes load(const uint32_t *words)
{
    Lanes lanes;
    memcpy(&lanes, words, sizeof lanes);
    return lanes;
}

SHARED void store(uint32_t *words, Lanes lanes)
{
    memcpy(words, &lanes, sizeof lanes);
}

SHARED void split(const uint32_t *words, Lanes *even, Lanes *odd)
{
    Lanes first = load(words);
    Lanes second = load(words + LANE_COUNT);
    *even = __builtin_shufflevector(first, second, EVEN_COLUMNS);
    *odd = __builtin_shufflevector(first, second, ODD_COLUMNS);
}

SHARED void join(uint32_t *words, Lanes even, Lanes odd)
{
    store(words, __builtin_shufflevector(even, odd, FIRST_HALF));
    store(words + LANE_COUNT, __builtin_shufflevector(even, odd, SECOND_HALF));
}

static uint32_t run(const TpPlanes *planes, uint32_t left, uint32_t bottom, uint32_t phase,
                    uint32_t key)
{
    Tables tables = planes->tables;
    size_t pitch = planes->pitch;
    left += phase_offset_x(phase);
    bottom += phase_offset_y(phase);

    Lanes woken = splat(0);
    for (uint32_t y = bottom; y < bottom + CHUNK_SIDE; y += 2) {
        for (uint32_t x = left; x < left + CHUNK_SIDE; x += 2 * LANE_COUNT) {
            uint32_t *matter = planes->matter + y * pitch + x;
            uint32_t *heat = planes->heat + y * pitch + x;
            Block block = {0};
            split(matter + pitch, &block.a.matter, &block.b.matter);
            split(matter, &block.c.matter, &block.d.matter);
            split(heat + pitch, &block.a.heat, &block.b.heat);
            split(heat, &block.c.heat, &block.d.heat);

            Lanes columns = (Lanes){EVEN_COLUMNS} + x;
            block = run_block(tables, block, columns, splat(y), phase, key);
            if (!any_lane(block.live))
                continue;

            woken |= chunks_woken(columns, splat(y)) & ~is_zero(block.live);
            join(matter + pitch, block.a.matter, block.b.matter);
            join(matter, block.c.matter, block.d.matter);
            join(heat + pitch, block.a.heat, block.b.heat);
            join(heat, block.c.heat, block.d.heat);
        }
    }
    uint32_t chunks = 0;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        chunks |= woken[lane];
    return chunks;
}

static uint32_t restless_columns(const TpPlanes *planes, uint32_t left, uint32_t bottom)
{
    uint32_t columns = 0;
    for (uint32_t x = 0; x < CHUNK_SIDE; x += LANE_COUNT) {
        Lanes matter = splat(0);
        for (size_t y = bottom; y < bottom + CHUNK_SIDE; y++)
            matter |= load(planes->matter + y * planes->pitch + left + x);
        for (unsigned lane = 0; lane < LANE_COUNT; lane++)
            columns |= (uint32_t)((matter[lane] & CELL_UNREST) != 0) << (x + lane);
    }
    return columns;
}

static void color(const TpPlanes *planes, uint32_t left, uint32_t bottom, uint32_t *colors,
                  uint32_t pitch)
{
    Lanes empty = color_of(planes->tables, splat(AIR), splat(0));
    for (size_t y = 0; y < CHUNK_SIDE; y++) {
        for (uint32_t x = 0; x < CHUNK_SIDE; x += LANE_COUNT) {
            size_t index = (bottom + y) * planes->pitch + left + x;
            Lanes matter = load(planes->matter + index);
            Lanes heat = load(planes->heat + index);
            store(colors + y * pitch + x,
                  any_lane(matter | heat) ? color_of(planes->tables, matter, heat) : empty);
        }
    }
}

const TpSandKernel KERNEL_NAME = {run, restless_columns, color};
