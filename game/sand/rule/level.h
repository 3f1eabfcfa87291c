/* How liquids find their level. Swaps between neighbours alone take minutes over a tank, and can
 * never lift a liquid up the far arm of a U-tube.
 *
 * So after the four phases, in each column of each awake chunk, one restless cell may send a probe
 * through its own liquid: down, sideways, and up to a surface. If the two surfaces differ by two
 * cells or more, the top cell of the higher one is carried to the lower. That always lowers the
 * liquid, so it ends; and only restless cells probe, so a sleeping chunk has nothing to do.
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
#define NOWHERE 0u       /* a corner of the border */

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

/* Goes sideways and up through the liquid, to the first open cell. */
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

/* The highest restless cell of a chunk's column that has all of the bits `wanted`. */
SHARED uint find_prober(Plane plane, uint pitch, uint foot, uint wanted)
{
    for (uint row = CHUNK_SIDE; row > 0u; row--) {
        uint index = foot + (row - 1u) * pitch;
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
    if ((traits & TP_TRAIT_LEVELS) == 0u || (draw & 15u) >= fluidity_of(traits))
        return transfer;

    /* A liquid in free fall is under no pressure. */
    uint bed = follow(plane, origin, material, -pitch, PROBE_REACH);
    if (is_open(tables, plane, bed - pitch, traits))
        return transfer;

    /* Pipes tend to leave from the bottom, so half of the probes go along that. */
    uint depth = (origin - bed) / pitch + 1u;
    uint start = bed + ((draw & 0x100u) != 0u ? 0u : ((draw >> 20u) * depth) >> 12u) * pitch;
    uint side = (draw & 0x200u) != 0u ? 1u : ~0u;
    uint distance = (((draw >> 12u) & 0xffu) >> ((draw >> 10u) & 3u)) + 1u;
    uint one = buried ? find_opening(tables, plane, pitch, start, traits, -side, distance)
                      : origin + pitch;
    if (one == NOWHERE || !is_open(tables, plane, one, traits))
        return transfer;
    uint other = find_opening(tables, plane, pitch, start, traits, side, distance);

    /* What makes way at one end turns up at the other, so it has to be the same at both. */
    uint high = most(one, other);
    uint low = least(one, other);
    if (low != NOWHERE && high / pitch > low / pitch + 1u &&
        same_material(matter_at(plane, high), matter_at(plane, low)) != 0u &&
        (matter_at(plane, high - pitch) & CELL_MATERIAL) == material) {
        transfer.from = high - pitch;
        transfer.to = low;
    }
    return transfer;
}

#endif
