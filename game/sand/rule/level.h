/* How liquids find their level. Swaps between neighbours alone take minutes over a tank, and can
 * never lift a liquid up the far arm of a U-tube.
 *
 * So in each column of each awake chunk, one restless cell may send a probe through its own liquid:
 * down, sideways, and up to a surface. If the two surfaces differ by two cells or more, the top
 * cell of the higher one is carried to the lower. That always lowers the liquid, so it ends; and
 * only restless cells probe, so a sleeping chunk has nothing to do.
 *
 * The cell is thrown onwards by its head of liquid, so that a deep overflow is a wide one. Powders
 * probe too, for a side that is steeper than their friction allows.
 *
 * Probes only read. Each then claims the columns of its two cells with a ticket, where the highest
 * ticket holds, and a second operation makes the swaps of those that hold both. No order of threads
 * can show. Cells are named by their index in the plane. Argument 0 of both is the key. */
#ifndef TP_SAND_LEVEL_H
#define TP_SAND_LEVEL_H

#include "sand/rule/grid.h"
#include "sand/rule/prober.h"

#define PROBE_REACH 512u /* cells in a vertical leg */
#define PROBE_TURNS 4u   /* ceilings that a probe feels its way along */
#define LONGEST_LEAP 12u /* cells */
#define DEEPEST_SLUMP 32u
#define NOWHERE 0u /* a corner of the border */

STRUCT(Transfer)
{
    uint from; /* NOWHERE if there is nothing to do */
    uint to;
};

SHARED bool holds(Grid grid, uint index, uint material)
{
    return (matter_at(grid, index) & (CELL_MATERIAL | CELL_BODY)) == material;
}

/* The last cell of `material` on the way from `index`, in at most `reach` strides. */
SHARED uint follow(Grid grid, uint index, uint material, uint stride, uint reach)
{
    for (; reach > 0u && holds(grid, index + stride, material); reach--)
        index += stride;
    return index;
}

/* Whether the cell at `index` is a gas or a liquid that would make way. */
SHARED bool is_open(Grid grid, uint index, Mover mover)
{
    Mover other = mover_of(tables_of(grid), matter_at(grid, index));
    return (displaces(mover, other) & other.traits & (TP_TRAIT_MIXES | TP_TRAIT_LEVELS)) != 0u;
}

/* The last open cell within `reach` of the open one at `index`, past others of its own kind too. */
SHARED uint leap(Grid grid, uint index, Mover mover, uint side, uint reach)
{
    for (uint at = index + side; reach > 0u; reach--, at += side) {
        if (is_open(grid, at, mover))
            index = at;
        else if (!holds(grid, at, mover.stuff))
            break;
    }
    return index;
}

/* Goes sideways and up through the liquid, to an open cell. */
SHARED uint find_opening(Grid grid, uint index, Mover mover, uint side, uint distance)
{
    uint start = index;
    for (uint leg = 0u; leg < 2u * PROBE_TURNS; leg++) {
        bool up = (leg & 1u) != 0u;
        uint stride = up ? shape_of(grid).pitch : side;
        index = follow(grid, index, mover.stuff, stride, up ? PROBE_REACH : distance);
        if (is_open(grid, index + stride, mover))
            return index + stride;
        if (up && index == start)
            break;
        start = up ? index : start;
    }
    return NOWHERE;
}

/* Looks for the powder's side, `drop` rows under `top`. `spare` is left as how much further out its
 * slope would have that. */
STRUCT(Opening)
{
    uint index;
    uint spare;
};

SHARED Opening find_steep_side(Grid grid, uint top, Mover mover, uint side, uint drop)
{
    uint run =
        (material_word(tables_of(grid), mover.stuff, TP_MATERIAL_NATURE) >> TP_NATURE_RUN_SHIFT) &
        255u;
    uint reach = (drop * run + 8u) / 16u;
    uint start = top - drop * shape_of(grid).pitch;
    uint end = follow(grid, start, mover.stuff, side, reach) + side;
    uint across = (end - start) * side;
    Opening opening;
    opening.index = across < reach && is_open(grid, end, mover) ? end : NOWHERE;
    opening.spare = reach - across;
    return opening;
}

SHARED Transfer probe(Grid grid, uint origin, uint draw)
{
    Transfer transfer;
    transfer.from = NOWHERE;
    transfer.to = NOWHERE;
    uint pitch = shape_of(grid).pitch;
    uint material = matter_at(grid, origin) & CELL_MATERIAL;
    Mover mover = mover_of(tables_of(grid), material);
    bool buried = probes_buried(draw) != 0u;
    bool levels = (mover.traits & TP_TRAIT_LEVELS) != 0u;
    if ((mover.traits & TP_TRAIT_PROBES) == 0u || (buried && !levels) ||
        (draw & 15u) < mover.partners >> TP_SWAPS_SIXTEENTHS_SHIFT)
        return transfer;

    /* More may have landed on it since it was seen to be the surface. What is in free fall is under
     * no pressure. */
    uint bed = follow(grid, origin, material, -pitch, PROBE_REACH);
    if (is_open(grid, bed - pitch, mover))
        return transfer;
    origin = follow(grid, origin, material, pitch, buried ? 0u : CHUNK_SIDE);

    uint depth = (origin - bed) / pitch + 1u;
    uint side = (draw & 0x200u) != 0u ? 1u : ~0u;
    uint one = origin + pitch;
    uint other = NOWHERE;
    uint thrust = 0u;
    if (levels) {
        /* Pipes tend to leave from the bottom, so half of the probes go along that. */
        uint drop = (draw & 0x100u) != 0u ? depth - 1u : ((draw >> 20u) * depth) >> 12u;
        uint distance = (((draw >> 12u) & 0xffu) >> ((draw >> 10u) & 3u)) + 1u;
        for (uint way = buried ? 0u : 1u; way < 2u; way++) {
            other = find_opening(grid, origin - drop * pitch, mover, way == 0u ? -side : side,
                                 distance);
            one = way == 0u ? other : one;
        }
    } else {
        uint drop = ((draw >> 20u) * least(depth, DEEPEST_SLUMP)) >> 12u;
        Opening opening = find_steep_side(grid, origin, mover, side, drop);
        other = opening.index;
        thrust = least(opening.spare / 2u, LONGEST_LEAP);
    }

    uint high = most(one, other);
    uint low = least(one, other);
    if (low == NOWHERE)
        return transfer;
    uint head = high / pitch - low / pitch;
    if (head < 2u || !is_open(grid, one, mover))
        return transfer;
    if (levels)
        thrust = (least(head - 2u, LONGEST_LEAP) * (redraw(draw, 1u) >> 24u)) >> 8u;
    low = leap(grid, low, mover, low == other ? side : -side, thrust);

    /* What makes way at one end turns up at the other, so it has to be the same at both. */
    if (holds(grid, high, matter_at(grid, low) & CELL_MATERIAL) &&
        holds(grid, high - pitch, material)) {
        transfer.from = high - pitch;
        transfer.to = low;
    }
    return transfer;
}

/* A cell as x | y. A ghost stands for its original. */
SHARED uint place_of(Grid grid, uint index)
{
    uint y = index / shape_of(grid).pitch;
    uint x = index - y * shape_of(grid).pitch;
    return wrapped(x, period_x(grid)) | (wrapped(y, period_y(grid)) << 16u);
}

SHARED uint index_at(Grid grid, uint place)
{
    return index_of(grid, place & 0xffffu, place >> 16u);
}

/* One for each column of each chunk; zero between ticks. */
#define claim_on(grid, place) \
    array_at(grid, LEDGER_CLAIMS, index_of(grid, (place)&0xffffu, (place) >> (16u + CHUNK_SHIFT)))

#define transfer_end(grid, place, lane, end) \
    array_at(grid, LEDGER_SCRATCH, (place)*64u + (end)*32u + (lane))

/* Sends the probe from (x, y), and keeps its transfer for the column's item. */
SHARED void bid(Grid grid, uint place, uint x, uint y)
{
    uint ticket = ticket_of(x, y & ~(CHUNK_SIDE - 1u), argument(grid, 0u));
    Transfer transfer = probe(grid, index_of(grid, x, y), redraw(ticket, 1u));
    if (transfer.from == NOWHERE || ticket == 0u)
        return;
    uint from = place_of(grid, transfer.from);
    uint to = place_of(grid, transfer.to);
    if (((matter_at(grid, index_at(grid, from)) | matter_at(grid, index_at(grid, to))) &
         CELL_EVENT) != 0u)
        return;
    transfer_end(grid, place, x % CHUNK_SIDE, 0u) = from;
    transfer_end(grid, place, x % CHUNK_SIDE, 1u) = to;
    atomic_most(claim_on(grid, from), ticket);
    atomic_most(claim_on(grid, to), ticket);
}

/* The holder of a claim clears it, and the others see either its ticket or nothing. */
SHARED void carry(Grid grid, uint place, uint lane)
{
    uint from = transfer_end(grid, place, lane, 0u);
    if (from == NOWHERE)
        return;
    uint to = transfer_end(grid, place, lane, 1u);
    uint chunk = list_entry(grid, LIST_AWAKE, place);
    uint ticket =
        ticket_of(chunk_left(grid, chunk) + lane, chunk_bottom(grid, chunk), argument(grid, 0u));
    bool one_claim = ((from ^ to) & ~((CHUNK_SIDE - 1u) << 16u)) == 0u;
    bool holds_from = atomic_swap_if(claim_on(grid, from), ticket, 0u) == ticket;
    bool holds_to = one_claim || atomic_swap_if(claim_on(grid, to), ticket, 0u) == ticket;
    if (!holds_from || !holds_to)
        return;

    Cell liquid = cell_at(grid, index_at(grid, from));
    Cell opening = cell_at(grid, index_at(grid, to));
    put_cell(grid, from & 0xffffu, from >> 16u, opening.matter, opening.heat);
    put_cell(grid, to & 0xffffu, to >> 16u, liquid.matter | CELL_UNREST, liquid.heat);
}

#endif
