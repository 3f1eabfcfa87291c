/* rule/move.h in lanes of 16 bits, a block to a lane: with AVX2, two rows of a chunk at once.
 *
 * Half a block is 64 bits in a plane, and so is the motion of a material. One transposition turns
 * either into four vectors, and puts the blocks in the order of LANE_BLOCKS. */
#define LANE_BITS 16

#include "sand/kernel.h"
#include "sand/rule/move.h"

#if LANE_COUNT == 16
#define LANE_BLOCKS 0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15
#else
#define LANE_BLOCKS 0, 1, 2, 3, 4, 5, 6, 7
#endif

#define VECTOR_WORDS ((size_t)LANE_COUNT / 2)
#define STRIP_CELLS (2 * LANE_COUNT)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low half of a word comes first");

SHARED Quad transposed(Quad rows)
{
    Lanes low = SHUFFLE(Lanes, rows.x, rows.y, ZIP_LOW_16);
    Lanes high = SHUFFLE(Lanes, rows.x, rows.y, ZIP_HIGH_16);
    Lanes first_near = SHUFFLE(Lanes, low, high, ZIP_LOW_16);
    Lanes first_far = SHUFFLE(Lanes, low, high, ZIP_HIGH_16);
    low = SHUFFLE(Lanes, rows.z, rows.w, ZIP_LOW_16);
    high = SHUFFLE(Lanes, rows.z, rows.w, ZIP_HIGH_16);
    Lanes second_near = SHUFFLE(Lanes, low, high, ZIP_LOW_16);
    Lanes second_far = SHUFFLE(Lanes, low, high, ZIP_HIGH_16);
    return (Quad){SHUFFLE(Longs, first_near, second_near, ZIP_LOW_64),
                  SHUFFLE(Longs, first_near, second_near, ZIP_HIGH_64),
                  SHUFFLE(Longs, first_far, second_far, ZIP_LOW_64),
                  SHUFFLE(Longs, first_far, second_far, ZIP_HIGH_64)};
}

SHARED Quad load_row(const uint32_t *words)
{
    return (Quad){load_lanes(words), load_lanes(words + VECTOR_WORDS),
                  load_lanes(words + 2 * VECTOR_WORDS), load_lanes(words + 3 * VECTOR_WORDS)};
}

/* From the halves of the left cells, then of the right ones. */
SHARED void store_row(uint32_t *words, Quad halves)
{
    Lanes left = SHUFFLE(Lanes, halves.x, halves.y, ZIP_LOW_16);
    Lanes right = SHUFFLE(Lanes, halves.z, halves.w, ZIP_LOW_16);
    store_lanes(words, SHUFFLE(Words, left, right, ZIP_LOW_32));
    store_lanes(words + VECTOR_WORDS, SHUFFLE(Words, left, right, ZIP_HIGH_32));
    left = SHUFFLE(Lanes, halves.x, halves.y, ZIP_HIGH_16);
    right = SHUFFLE(Lanes, halves.z, halves.w, ZIP_HIGH_16);
    store_lanes(words + 2 * VECTOR_WORDS, SHUFFLE(Words, left, right, ZIP_LOW_32));
    store_lanes(words + 3 * VECTOR_WORDS, SHUFFLE(Words, left, right, ZIP_HIGH_32));
}

SHARED Lanes any_of(Quad quad)
{
    return quad.x | quad.y | quad.z | quad.w;
}

/* Of every other cell from `cells` on. Plain loads are quicker here than the gather instruction. */
SHARED Lanes some_motions(const uint64_t *motions, const uint32_t *cells)
{
    return (Lanes)(Longs)
    {
        motions[cells[0] & CELL_MATERIAL], motions[cells[2] & CELL_MATERIAL],
#if LANE_COUNT == 16
            motions[cells[4] & CELL_MATERIAL], motions[cells[6] & CELL_MATERIAL],
#endif
    };
}

SHARED Mover movers_at(const uint64_t *motions, const uint32_t *cells, Lanes stuff, Lanes state)
{
    Quad motion =
        transposed((Quad){some_motions(motions, cells), some_motions(motions, cells + VECTOR_WORDS),
                          some_motions(motions, cells + 2 * VECTOR_WORDS),
                          some_motions(motions, cells + 3 * VECTOR_WORDS)});
    Lanes free = ~signed_shift(state, 15);
    return (Mover){stuff,           state,           motion.x & free,
                   motion.y & free, motion.z & free, motion.w & free};
}

SHARED void store_moved(uint32_t *bottom, size_t pitch, Moves moves, Block low, Block high)
{
    low = moved(moves, low);
    high = moved(moves, high);
    store_row(bottom + pitch, (Quad){low.a, high.a, low.b, high.b});
    store_row(bottom, (Quad){low.c, high.c, low.d, high.d});
}

/* Nothing can happen among calm cells of one material, which is most of any world. */
SHARED bool is_uniform(Quad top, Quad bottom, uint32_t first)
{
    Lanes expected = (Lanes)((Words){0} + (first & CELL_MATERIAL));
    Lanes differences = (top.x ^ expected) | (top.y ^ expected) | (top.z ^ expected) |
                        (top.w ^ expected) | (bottom.x ^ expected) | (bottom.y ^ expected) |
                        (bottom.z ^ expected) | (bottom.w ^ expected);
    return !any_lane((Lanes)((Words)differences & ~CELL_SHADE));
}

/* One strip of blocks. Returns which are live; in the `last` phase it adds to `stirring`. */
SHARED Lanes move_strip(const TpPlanes *planes, size_t index, Lanes columns, uint32_t y,
                        uint32_t key, bool last, Lanes *stirring)
{
    size_t pitch = planes->pitch;
    uint32_t *matter = planes->matter + index;
    uint32_t *heat = planes->heat + index;
    Quad top = load_row(matter + pitch);
    Quad bottom = load_row(matter);
    if (is_uniform(top, bottom, *matter)) {
        if (last) {
            *stirring |= any_of(load_row(heat + pitch)) | any_of(load_row(heat)) |
                         splat(planes->motions[*matter & CELL_MATERIAL] & TP_TRAIT_ACTIVE);
        }
        return splat(0);
    }

    top = transposed(top);
    bottom = transposed(bottom);
    Mover a = movers_at(planes->motions, matter + pitch, top.x, top.y);
    Mover b = movers_at(planes->motions, matter + pitch + 1, top.z, top.w);
    Mover c = movers_at(planes->motions, matter, bottom.x, bottom.y);
    Mover d = movers_at(planes->motions, matter + 1, bottom.z, bottom.w);
    Lanes warm = any_of(load_row(heat + pitch)) | any_of(load_row(heat));
    if (last) {
        *stirring |= warm | ((a.traits | b.traits | c.traits | d.traits) & TP_TRAIT_ACTIVE) |
                     signed_shift(a.state | b.state | c.state | d.state, 15);
    }

    Words even = draw_at((Words)columns & 0xffff, (Words){0} + y, key);
    Words odd = draw_at((Words)columns >> 16, (Words){0} + y, key);
    Moves moves = choose_moves(a, b, c, d, (Lanes)((even & 0xffff) | odd << 16),
                               (Lanes)(even >> 16 | (odd & 0xffff0000)), last);
    if (!any_lane(moves.live))
        return moves.live;

    store_moved(matter, pitch, moves, (Block){a.stuff, b.stuff, c.stuff, d.stuff}, moves.state);
    if (any_lane(warm)) {
        top = transposed(load_row(heat + pitch));
        bottom = transposed(load_row(heat));
        store_moved(heat, pitch, moves, (Block){top.x, top.z, bottom.x, bottom.z},
                    (Block){top.y, top.w, bottom.y, bottom.w});
    }
    return moves.live;
}

SHARED uint32_t move_chunk(const TpPlanes *planes, uint32_t left, uint32_t bottom, uint32_t key,
                           bool last)
{
    Lanes woken = splat(0);
    Lanes stirring = splat(0);
    for (uint32_t x = left; x < left + CHUNK_SIDE; x += STRIP_CELLS) {
        Lanes columns = (Lanes){LANE_BLOCKS} * 2 + splat(x);
        Lanes drawn_columns = wrapped(columns, planes->period_x);

        /* All the rows of one band wake the same chunks. */
        for (uint32_t band = bottom; band < bottom + CHUNK_SIDE; band += WAKE_MARGIN) {
            Lanes live = splat(0);
            for (uint32_t y = band; y < band + WAKE_MARGIN; y += 2) {
                uint32_t drawn_y = planes->period_y ? wrapped(splat(y), planes->period_y)[0] : y;
                live |= move_strip(planes, (size_t)y * planes->pitch + x, drawn_columns, drawn_y,
                                   key, last, &stirring);
            }
            woken |= chunks_woken(columns, splat(band)) & ~is_zero(live);
        }
    }
    uint32_t found = any_lane(stirring) ? TP_FOUND_STIRRING : 0;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        found |= woken[lane];
    return found;
}

uint32_t MOVE_NAME(const TpPlanes *planes, uint32_t x, uint32_t y, uint32_t phase, uint32_t key)
{
    /* A copy, which stores to the cells are known not to change. */
    const TpPlanes own = *planes;
    x += move_offset_x(phase, own.flip);
    if (phase == MOVE_PHASES - 1)
        return move_chunk(&own, x, y, key, true);
    return move_chunk(&own, x, y + move_offset_y(phase), key, false);
}
