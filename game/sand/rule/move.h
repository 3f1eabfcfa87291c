/* Movement. Each of a tick's four phases tiles the grid with blocks of 2 x 2 cells, at its own
 * offset, and swaps cells within each block.
 *
 * Four cells pair up in three ways: by columns, by diagonals or by rows. Each of the six pairs has
 * an urge to swap, from the categories of its cells. The way with the strongest urge is taken, and
 * each of its two pairs that wants to then swaps by chance.
 *
 * Every value here fits 16 bits, so that a CPU can do twice as many blocks at once. */
#ifndef TP_SAND_MOVE_H
#define TP_SAND_MOVE_H

#include "sand/rule/cell.h"

#define MOVE_PHASES 4u

/* In sixteenths. If falling were certain, a falling mass would tear into stripes. */
#define FALL_MISSES 2u

/* What gases do among themselves, in 256ths of all blocks: trade places at random by rows or by
 * columns, or follow their category; in the rest they wait. Rising by chance spreads a puff upwards
 * by itself, so rows need the larger share for it to stay round. */
#define ROW_WANDER 124u
#define COLUMN_WANDER 2u
#define GAS_DRIFT 64u

#define MOVES_LEFT (3u << TP_MOVE_LEFT)
#define MOVES_RIGHT (3u << TP_MOVE_RIGHT)
#define MOVES_ROLLING ((3u << TP_MOVE_DOWN_LEFT) | (3u << TP_MOVE_DOWN_RIGHT))

#define UNREST (CELL_UNREST >> CELL_STATE_SHIFT)
#define HEADS_RIGHT (CELL_HEADS_RIGHT >> CELL_STATE_SHIFT)
#define SURFACE (CELL_SURFACE >> CELL_STATE_SHIFT)

/* (1, 1), (1, 0), (0, 1), (0, 0): the rows shift every time, so a grain can fall in each phase. In
 * half of the ticks, by chance, `flip` is 1 and the columns are the other way round. Or a grain
 * that always lands in the same phase would always find the same side open first. */
SHARED uint move_offset_x(uint phase, uint flip)
{
    return (1u - phase / 2u) ^ flip;
}

SHARED uint move_offset_y(uint phase)
{
    return 1u - phase % 2u;
}

/* The halves of a cell's matter, and of the first two words of its material. For a body's cell the
 * last four are zeros. */
STRUCT(Mover)
{
    Lanes stuff, state;
    Lanes traits, moves;
    Lanes category, partners;
};

STRUCT(Moves)
{
    Block state; /* of each cell, before the swaps */
    Lanes a_c, b_d, a_d, b_c, a_b, c_d;

    /* Not zero if some draw could have changed the block, whether or not this one did. A chunk with
     * no live block near it may sleep. */
    Lanes live;
};

/* Whether density and the categories let a cell take another's place, whatever the direction. */
SHARED Lanes displaces(Mover cell, Mover other)
{
    Lanes reverse = has(cell.traits, TP_TRAIT_BUOYANT);
    Lanes outweighs =
        exceeds((cell.traits & TP_TRAIT_RANK) ^ reverse, (other.traits & TP_TRAIT_RANK) ^ reverse);
    return outweighs & ~is_zero((cell.partners & TP_SWAPS_CATEGORIES) & other.category);
}

SHARED Lanes alike(Mover one, Mover other)
{
    return is_zero((one.stuff ^ other.stuff) & CELL_MATERIAL);
}

SHARED Lanes urge(Lanes moves, uint direction, Lanes allowed)
{
    return (moves >> direction) & 3u & allowed;
}

/* A liquid in the top row can see that it has nowhere to fall, and runs on while it is restless. A
 * grain's shade says how rough it is, in an order that does not sort a pile by colour. */
SHARED Lanes moves_on_top(Mover cell)
{
    Lanes backwards = pick(has(cell.state, HEADS_RIGHT), splat(MOVES_LEFT), splat(MOVES_RIGHT));
    Lanes barred = backwards | (is_zero(cell.state & UNREST) & (MOVES_LEFT | MOVES_RIGHT));
    Lanes grips = exceeds(cell.category >> TP_SWAPS_SIXTEENTHS_SHIFT,
                          ((cell.stuff >> CELL_SHADE_SHIFT) * 7u) & 15u);
    return cell.moves & ~((barred & has(cell.traits, TP_TRAIT_LEVELS)) | (grips & MOVES_ROLLING));
}

/* One in the bottom row gives way sideways only under the weight of its own kind. */
SHARED Lanes moves_beneath(Mover cell, Mover above)
{
    Lanes barred = has(cell.traits, TP_TRAIT_LEVELS) & ~alike(cell, above);
    return cell.moves & ~(barred & (MOVES_LEFT | MOVES_RIGHT));
}

/* A restless liquid that cannot go the way it is heading turns round. */
SHARED Lanes turned_if_blocked(Mover cell, Lanes blocked)
{
    Lanes runs = has(cell.traits, TP_TRAIT_LEVELS) & ~is_zero(cell.state & UNREST);
    return cell.state ^ (blocked & runs & HEADS_RIGHT);
}

/* A cell that has just been uncovered may no longer be level, and so grows restless. */
SHARED Lanes with_surface(Mover cell, Lanes open)
{
    Lanes surface = open & has(cell.traits, TP_TRAIT_PROBES) & SURFACE;
    Lanes uncovered = has(surface & ~cell.state, SURFACE);
    return (cell.state & splat(~SURFACE)) | surface | (uncovered & (UNREST >> 1u));
}

SHARED Lanes calmed(Lanes state)
{
    return state + ~is_zero(state & UNREST);
}

SHARED Lanes stirred(Lanes state, Mover cell, Lanes mask)
{
    return state | (mask & has(cell.traits, TP_TRAIT_PROBES) & UNREST);
}

SHARED Lanes both_mix(Mover one, Mover other)
{
    return has(one.traits, TP_TRAIT_MIXES) & has(other.traits, TP_TRAIT_MIXES) & ~alike(one, other);
}

/* A cell's stiffness, under a flag for a gas. */
SHARED Lanes drag_of(Mover cell)
{
    return (cell.partners >> TP_SWAPS_SIXTEENTHS_SHIFT) | (cell.traits & TP_TRAIT_MIXES);
}

/* A first choice through a gas is a free fall. All else goes at the pace of the stiffer cell, and
 * at half that if neither is a gas. */
SHARED Lanes dares(Lanes strength, Lanes drag, Lanes other_drag, Lanes draw)
{
    Lanes in_gas = has(drag | other_drag, TP_TRAIT_MIXES);
    Lanes stiffness = most(drag & 15u, other_drag & 15u);
    Lanes misses =
        pick(in_gas, pick(same(strength, splat(TP_FIRST_URGE)), splat(FALL_MISSES), stiffness),
             (stiffness >> 1u) + 8u);
    return exceeds(strength, splat(0u)) & ~exceeds(misses, draw & 15u);
}

/* `dice` and `ties` are the halves of the block's draw. Unrest runs down in the `last` phase. */
SHARED Moves choose_moves(Mover a, Mover b, Mover c, Mover d, Lanes dice, Lanes ties, bool last)
{
    Moves result;
    result.live = (a.state | b.state | c.state | d.state) & UNREST;
    if (last) {
        a.state = calmed(a.state);
        b.state = calmed(b.state);
        c.state = calmed(c.state);
        d.state = calmed(d.state);
    }

    Lanes a_b = displaces(a, b);
    Lanes b_a = displaces(b, a);
    Lanes a_c = displaces(a, c);
    Lanes b_d = displaces(b, d);
    result.state.a = turned_if_blocked(a, has(a.state, HEADS_RIGHT) & ~a_b);
    result.state.b = turned_if_blocked(b, ~has(b.state, HEADS_RIGHT) & ~b_a);

    /* A diagonal move needs a way round the corner, or diagonal walls would leak. */
    Lanes a_moves = moves_on_top(a);
    Lanes b_moves = moves_on_top(b);
    Lanes left = urge(a_moves, TP_MOVE_DOWN, a_c);
    Lanes right = urge(b_moves, TP_MOVE_DOWN, b_d);
    Lanes falling = urge(a_moves, TP_MOVE_DOWN_RIGHT, displaces(a, d) & (a_b | a_c));
    Lanes rising = urge(b_moves, TP_MOVE_DOWN_LEFT, displaces(b, c) & (b_a | b_d));
    Lanes top = most(urge(a_moves, TP_MOVE_RIGHT, a_b), urge(b_moves, TP_MOVE_LEFT, b_a));

    Lanes c_a = displaces(c, a);
    Lanes c_d = displaces(c, d);
    Lanes c_moves = moves_beneath(c, a);
    result.state.c = with_surface(c, c_a);
    left = most(left, urge(c_moves, TP_MOVE_UP, c_a));
    rising = most(rising, urge(c_moves, TP_MOVE_UP_RIGHT, displaces(c, b) & (c_a | c_d)));
    Lanes bottom = urge(c_moves, TP_MOVE_RIGHT, c_d);

    Lanes d_b = displaces(d, b);
    Lanes d_c = displaces(d, c);
    Lanes d_moves = moves_beneath(d, b);
    result.state.d = with_surface(d, d_b);
    right = most(right, urge(d_moves, TP_MOVE_UP, d_b));
    falling = most(falling, urge(d_moves, TP_MOVE_UP_LEFT, displaces(d, a) & (d_b | d_c)));
    bottom = most(bottom, urge(d_moves, TP_MOVE_LEFT, d_c));

    Lanes mixing = both_mix(a, c) | both_mix(b, d) | both_mix(a, b) | both_mix(c, d);
    result.live |= left | right | falling | rising | top | bottom | mixing |
                   (result.state.c ^ c.state) | (result.state.d ^ d.state);
    if (any_lane(mixing)) {
        Lanes along = mixing & exceeds(splat(ROW_WANDER), dice >> 8u);
        Lanes wanders = mixing & exceeds(splat(256u - GAS_DRIFT), dice >> 8u);
        Lanes upright = mixing & ~along & exceeds(splat(ROW_WANDER + COLUMN_WANDER), dice >> 8u);
        left = pick(wanders & both_mix(a, c), upright & 1u, left);
        right = pick(wanders & both_mix(b, d), upright & 1u, right);
        top = pick(wanders & both_mix(a, b), along & 1u, top);
        bottom = pick(wanders & both_mix(c, d), along & 1u, bottom);
        falling &= ~(wanders & both_mix(a, d));
        rising &= ~(wanders & both_mix(b, c));
    }

    /* The low bits settle most ties between ways of equal urge. */
    Lanes columns = (most(left, right) << 4u) | (ties & 15u);
    Lanes diagonals = (most(falling, rising) << 4u) | ((ties >> 4u) & 15u);
    Lanes rows = (most(top, bottom) << 4u) | (ties >> 12u);
    Lanes by_rows = exceeds(rows, most(columns, diagonals));
    Lanes by_diagonals = exceeds(diagonals, columns) & ~by_rows;
    Lanes by_columns = ~(by_rows | by_diagonals);

    /* The pair with `a` in it, then the other. */
    Block drag = block_of(drag_of(a), drag_of(b), drag_of(c), drag_of(d));
    Lanes one = dares(pick(by_rows, top, pick(by_columns, left, falling)), drag.a,
                      pick(by_rows, drag.b, pick(by_columns, drag.c, drag.d)), dice);
    Lanes two =
        dares(pick(by_rows, bottom, pick(by_columns, right, rising)), pick(by_rows, drag.c, drag.b),
              pick(by_diagonals, drag.c, drag.d), dice >> 4u);
    result.a_c = one & by_columns;
    result.b_d = two & by_columns;
    result.a_d = one & by_diagonals;
    result.b_c = two & by_diagonals;
    result.a_b = one & by_rows;
    result.c_d = two & by_rows;

    /* Only a change of height stirs a cell, so that running along a pool comes to an end. */
    result.state.a = stirred(result.state.a, a, result.a_c | result.a_d);
    result.state.b = stirred(result.state.b, b, result.b_d | result.b_c);
    result.state.c = stirred(result.state.c, c, result.a_c | result.b_c);
    result.state.d = stirred(result.state.d, d, result.a_d | result.b_d);
    return result;
}

/* Takes any value of the cells to where they go. */
SHARED Block moved(Moves moves, Block from)
{
    return block_of(
        pick(moves.a_c, from.c, pick(moves.a_d, from.d, pick(moves.a_b, from.b, from.a))),
        pick(moves.b_d, from.d, pick(moves.b_c, from.c, pick(moves.a_b, from.a, from.b))),
        pick(moves.a_c, from.a, pick(moves.b_c, from.b, pick(moves.c_d, from.d, from.c))),
        pick(moves.b_d, from.b, pick(moves.a_d, from.a, pick(moves.c_d, from.c, from.d))));
}

#endif
