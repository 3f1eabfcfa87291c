/* How liquids find their level. Swaps between neighbours alone take minutes over a tank, and can
 * never lift a liquid up the far arm of a U-tube.
 *
 * So after the four phases, in each column of each awake chunk, one restless cell may send a probe
 * through its own liquid: down, sideways, and up to a surface. If the two surfaces differ by two
 * cells or more, the top cell of the higher one is carried to the lower. That always lowers the
 * liquid, so it ends; and only restless cells probe, so a sleeping chunk has nothing to do.
 *
 * The cell is thrown onwards by its head of liquid, so that a deep overflow is a wide one. Powders
 * probe too, but only for a side that is steeper than their 45°: sliding along the surface carries
 * one grain a tick, and under a faster pour they would build a spire.
 *
 * Probes only read. Each then claims the columns of its two cells with a ticket, where the highest
 * ticket holds, and those that hold both make their swap. No order of threads can show.
 *
 * This runs one probe at a time. Cells are named by their index in the plane. */
#ifndef TP_SAND_LEVEL_H
#define TP_SAND_LEVEL_H

#include "sand/rule/cell.h"

#define PROBE_REACH 512u /* cells in a vertical leg */
#define PROBE_TURNS 4u   /* ceilings that a probe feels its way along */
#define LONGEST_LEAP 12u /* cells */
#define DEEPEST_SLUMP 32u
#define NOWHERE 0u /* a corner of the border */

#ifdef GL_core_profile
#define Plane uint /* a place in the buffer `matter_words`, which the shader declares */
#define matter_at(plane, index) matter_words[(plane) + (index)]
#else
typedef const uint32_t *Plane;
typedef struct Transfer Transfer;
#define matter_at(plane, index) (plane)[index]
#endif

struct Transfer {
    uint from; /* NOWHERE if there is nothing to do */
    uint to;
};

/* The claim that covers a cell: one for each column of each chunk. */
SHARED uint claim_of(uint index, uint pitch)
{
    return ((index / pitch) >> CHUNK_SHIFT) * pitch + index % pitch;
}

/* Each prober's is different. */
SHARED uint ticket_of(uint x, uint bottom, uint key)
{
    return draw_at(x, bottom, key);
}

/* The last cell of `material` on the way from `index`, in at most `reach` strides. */
SHARED uint follow(Plane plane, uint index, uint material, uint stride, uint reach)
{
    for (; reach > 0u && (matter_at(plane, index + stride) & CELL_MATERIAL) == material; reach--)
        index += stride;
    return index;
}

/* Whether the cell at `index` is a gas or a liquid that would make way. */
SHARED bool is_open(Tables tables, Plane plane, uint index, uint traits)
{
    uint other = material_word(tables, matter_at(plane, index), TP_MATERIAL_TRAITS);
    uint category = look_up_category(tables, traits & TP_TRAIT_CATEGORY);
    return (displaces(traits, category, other) & other & (TP_TRAIT_MIXES | TP_TRAIT_LEVELS)) != 0u;
}

/* The last open cell within `reach` of the open one at `index`, past others of `material` too. */
SHARED uint leap(Tables tables, Plane plane, uint index, uint material, uint traits, uint side,
                 uint reach)
{
    for (uint at = index + side; reach > 0u; reach--, at += side) {
        if (is_open(tables, plane, at, traits))
            index = at;
        else if ((matter_at(plane, at) & CELL_MATERIAL) != material)
            break;
    }
    return index;
}

/* Goes sideways and up through the liquid, to an open cell. */
SHARED uint find_opening(Tables tables, Plane plane, uint pitch, uint index, uint traits, uint side,
                         uint distance)
{
    uint material = matter_at(plane, index) & CELL_MATERIAL;
    for (uint turn = 0u; turn < PROBE_TURNS; turn++) {
        uint start = index;
        index = follow(plane, index, material, side, distance);
        if (is_open(tables, plane, index + side, traits))
            return index + side;
        index = follow(plane, index, material, pitch, PROBE_REACH);
        if (is_open(tables, plane, index + pitch, traits))
            return index + pitch;
        if (index == start)
            break;
    }
    return NOWHERE;
}

/* An open cell in the row `drop` under `top`, nearer than a slope of 45° would have it. */
SHARED uint find_steep_side(Tables tables, Plane plane, uint pitch, uint top, uint traits,
                            uint side, uint drop)
{
    uint material = matter_at(plane, top) & CELL_MATERIAL;
    uint start = top - drop * pitch;
    uint end = follow(plane, start, material, side, drop) + side;
    uint across = (end - start) * side;
    if (across >= drop || !is_open(tables, plane, end, traits))
        return NOWHERE;
    return leap(tables, plane, end, material, traits, side,
                least((drop - across) / 2u, LONGEST_LEAP));
}

/* The lowest restless cell of a chunk's column that has all of the bits `wanted`: any above it may
 * be drops that are still falling. */
SHARED uint find_prober(Plane plane, uint pitch, uint foot, uint wanted)
{
    for (uint row = 0u; row < CHUNK_SIDE; row++) {
        uint index = foot + row * pitch;
        uint matter = matter_at(plane, index);
        if ((matter & CELL_UNREST) != 0u && (matter & wanted) == wanted)
            return index;
    }
    return NOWHERE;
}

/* The probe of the column of a chunk that starts at (x, bottom). */
SHARED Transfer probe(Tables tables, Plane plane, uint pitch, uint x, uint bottom, uint key)
{
    Transfer transfer;
    transfer.from = NOWHERE;
    transfer.to = NOWHERE;

    /* Now and then a buried cell probes both ways: it may be all that joins two pools. */
    uint draw = redraw(ticket_of(x, bottom, key), 1u);
    bool buried = (draw & 0xf0u) == 0u;
    uint origin = find_prober(plane, pitch, bottom * pitch + x, buried ? 0u : CELL_SURFACE);
    if (origin == NOWHERE)
        return transfer;
    uint material = matter_at(plane, origin) & CELL_MATERIAL;
    uint traits = material_word(tables, material, TP_MATERIAL_TRAITS);
    bool levels = (traits & TP_TRAIT_LEVELS) != 0u;
    if ((traits & TP_TRAIT_PROBES) == 0u || (buried && !levels) ||
        (draw & 15u) >= fluidity_of(traits))
        return transfer;

    /* More may have landed on it since it was seen to be the surface. */
    if (!buried)
        origin = follow(plane, origin, material, pitch, CHUNK_SIDE);

    /* What is in free fall is under no pressure. */
    uint bed = follow(plane, origin, material, -pitch, PROBE_REACH);
    if (is_open(tables, plane, bed - pitch, traits))
        return transfer;

    uint depth = (origin - bed) / pitch + 1u;
    uint side = (draw & 0x200u) != 0u ? 1u : ~0u;
    uint one = origin + pitch;
    uint other = NOWHERE;
    if (levels) {
        /* Pipes tend to leave from the bottom, so half of the probes go along that. */
        uint drop = (draw & 0x100u) != 0u ? depth - 1u : ((draw >> 20u) * depth) >> 12u;
        uint start = origin - drop * pitch;
        uint distance = (((draw >> 12u) & 0xffu) >> ((draw >> 10u) & 3u)) + 1u;
        if (buried)
            one = find_opening(tables, plane, pitch, start, traits, -side, distance);
        other = find_opening(tables, plane, pitch, start, traits, side, distance);
    } else {
        uint drop = ((draw >> 20u) * least(depth, DEEPEST_SLUMP)) >> 12u;
        other = find_steep_side(tables, plane, pitch, origin, traits, side, drop);
    }

    uint high = most(one, other);
    uint low = least(one, other);
    uint head = high / pitch - low / pitch;
    if (low == NOWHERE || head < 2u || !is_open(tables, plane, one, traits))
        return transfer;
    if (levels) {
        uint thrust = (least(head - 2u, LONGEST_LEAP) * (redraw(draw, 1u) >> 24u)) >> 8u;
        low = leap(tables, plane, low, material, traits, low == other ? side : -side, thrust);
    }

    /* What makes way at one end turns up at the other, so it has to be the same at both. */
    if (same_material(matter_at(plane, high), matter_at(plane, low)) != 0u &&
        (matter_at(plane, high - pitch) & CELL_MATERIAL) == material) {
        transfer.from = high - pitch;
        transfer.to = low;
    }
    return transfer;
}

#endif
