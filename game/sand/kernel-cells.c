/* The rules that need whole words, in vector lanes: conduction, finding probers, and colour. */
#define LANE_BITS 32

#include "sand/kernel.h"
#include "sand/rule/look.h"
#include "sand/rule/prober.h"

/* For conduction a lane is one block, so rows are split into their even and odd columns. */
#if LANE_COUNT == 8
#define COLUMNS 0, 1, 2, 3, 4, 5, 6, 7
#define EVEN_COLUMNS 0, 2, 8, 10, 4, 6, 12, 14
#define ODD_COLUMNS 1, 3, 9, 11, 5, 7, 13, 15
#else
#define COLUMNS 0, 1, 2, 3
#define EVEN_COLUMNS 0, 2, 4, 6
#define ODD_COLUMNS 1, 3, 5, 7
#endif

SHARED Block load_block(const uint32_t *bottom, size_t pitch)
{
    Lanes top_first = load_lanes(bottom + pitch);
    Lanes top_second = load_lanes(bottom + pitch + LANE_COUNT);
    Lanes first = load_lanes(bottom);
    Lanes second = load_lanes(bottom + LANE_COUNT);
    return (Block){SHUFFLE(Lanes, top_first, top_second, EVEN_COLUMNS),
                   SHUFFLE(Lanes, top_first, top_second, ODD_COLUMNS),
                   SHUFFLE(Lanes, first, second, EVEN_COLUMNS),
                   SHUFFLE(Lanes, first, second, ODD_COLUMNS)};
}

SHARED void store_block(uint32_t *bottom, size_t pitch, Block block)
{
    store_lanes(bottom + pitch, SHUFFLE(Lanes, block.a, block.b, ZIP_LOW_32));
    store_lanes(bottom + pitch + LANE_COUNT, SHUFFLE(Lanes, block.a, block.b, ZIP_HIGH_32));
    store_lanes(bottom, SHUFFLE(Lanes, block.c, block.d, ZIP_LOW_32));
    store_lanes(bottom + LANE_COUNT, SHUFFLE(Lanes, block.c, block.d, ZIP_HIGH_32));
}

/* One material with no heat, and no rule that could apply there. */
SHARED bool is_still(Tables tables, Block matter, Block heat)
{
    uint32_t material = matter.a[0] & CELL_MATERIAL;
    Lanes differences = (matter.a ^ material) | (matter.b ^ material) | (matter.c ^ material) |
                        (matter.d ^ material);
    const uint32_t *record = tables + (size_t)material * TP_RECORD_WORDS;
    uint32_t affinity = record[TP_MATERIAL_AFFINITY];
    uint32_t calm = record[TP_MATERIAL_CALM];
    return !any_lane((differences & CELL_MATERIAL) | heat.a | heat.b | heat.c | heat.d) &&
           !(affinity & affinity >> 16) && (int16_t)calm < 0 && (int32_t)calm >> 16 > 0;
}

static uint32_t conduct_chunk(const TpPlanes *planes, uint32_t left, uint32_t bottom,
                              uint32_t phase, uint32_t key, TpBlockJobs *blocks,
                              uint32_t *block_count)
{
    const TpPlanes own = *planes;
    size_t pitch = own.pitch;
    uint32_t count = 0;
    Lanes woken = splat(0);
    for (uint32_t y = bottom + phase; y < bottom + CHUNK_SIDE; y += 2) {
        for (uint32_t x = left + phase; x < left + CHUNK_SIDE; x += 2 * LANE_COUNT) {
            Block matter = load_block(own.matter + y * pitch + x, pitch);
            Block heat = load_block(own.heat + y * pitch + x, pitch);
            if (is_still(own.tables, matter, heat))
                continue;
            Lanes columns = (Lanes){EVEN_COLUMNS} + x;
            Lanes draw =
                draw_at(wrapped(columns, own.period_x), wrapped(splat(y), own.period_y), key);
            Conducted result = conduct(own.tables, matter, heat, draw, phase);
            if (any_lane(result.live)) {
                store_block(own.heat + y * pitch + x, pitch, result.heat);
                woken |= chunks_woken(columns, splat(y)) & ~is_zero(result.live);
            }
            if (!any_lane(result.jobs))
                continue;
            for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
                blocks[count] = (TpBlockJobs){columns[lane], y, result.jobs[lane], draw[lane]};
                count += result.jobs[lane] != 0;
            }
        }
    }
    *block_count = count;
    uint32_t chunks = 0;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        chunks |= woken[lane];
    return chunks;
}

static void find_probers(const TpPlanes *planes, uint32_t left, uint32_t first, uint32_t end,
                         uint32_t key, uint32_t *probers)
{
    for (uint32_t x = 0; x < CHUNK_SIDE; x += LANE_COUNT) {
        Lanes wanted =
            wanted_of_prober((Lanes){COLUMNS} + left + x, first & ~(CHUNK_SIDE - 1), key);
        Lanes found = splat(NO_PROBER);
        for (size_t y = end; y-- > first;)
            found = lower_prober(found, load_lanes(planes->matter + y * planes->pitch + left + x),
                                 y, wanted);
        store_lanes(probers + x, found);
    }
}

SHARED void store_looks(const TpPlanes *planes, uint32_t left, uint32_t bottom, uint32_t *colors,
                        uint32_t *traits, uint32_t pitch)
{
    Look empty = look_of(planes->tables, splat(AIR), splat(0));
    for (size_t y = 0; y < CHUNK_SIDE; y++) {
        for (uint32_t x = 0; x < CHUNK_SIDE; x += LANE_COUNT) {
            size_t index = (bottom + y) * planes->pitch + left + x;
            Lanes matter = load_lanes(planes->matter + index);
            Lanes heat = load_lanes(planes->heat + index);
            Look look = any_lane(matter | heat) ? look_of(planes->tables, matter, heat) : empty;
            store_lanes(colors + y * pitch + x, look.color);
            if (traits)
                store_lanes(traits + y * pitch + x, look.traits);
        }
    }
}

/* Two copies of the loop, so that a picture without effects does not pay for the traits. */
static void color(const TpPlanes *planes, uint32_t left, uint32_t bottom, uint32_t *colors,
                  uint32_t *traits, uint32_t pitch)
{
    if (traits)
        store_looks(planes, left, bottom, colors, traits, pitch);
    else
        store_looks(planes, left, bottom, colors, NULL, pitch);
}

const TpSandKernel KERNEL_NAME = {MOVE_NAME, conduct_chunk, find_probers, color};
