/* Movement within a block, which only ever swaps cells.
 *
 * Four cells pair up in three ways: by columns, by diagonals or by rows. Each of the six pairs has
 * an urge to swap, from the categories of its cells. The way with the strongest urge is taken, and
 * each of its two pairs that wants to then swaps by chance. */
#ifndef TP_SAND_MOVE_H
#define TP_SAND_MOVE_H

#include "sand/rule/cell.h"

/* In sixteenths. If falling were certain, a falling mass would tear into stripes. */
#define FALL_CHANCE 14u

/* What gases do among themselves, in 256ths of all blocks: trade places at random by rows or by
 * columns, or follow their category; in the rest they wait. Rising by chance spreads a puff upwards
 * by itself, so rows need the larger share for it to stay round. */
#define ROW_WANDER 140u
#define COLUMN_WANDER 8u
#define GAS_DRIFT 72u

#define MOVES_LEFT (3u << TP_MOVE_LEFT)
#define MOVES_RIGHT (3u << TP_MOVE_RIGHT)

SHARED Lanes urge(Lanes category, uint direction, Lanes allowed)
{
    return (category >> direction) & 3u & allowed;
}

/* A liquid in the top row can see that it has nowhere to fall, and runs on while it is restless. */
SHARED Lanes moves_on_top(Cell cell, Lanes category)
{
    Lanes backwards =
        pick(has(cell.matter, CELL_HEADS_RIGHT), splat(MOVES_LEFT), splat(MOVES_RIGHT));
    Lanes barred = backwards | (is_zero(cell.matter & CELL_UNREST) & (MOVES_LEFT | MOVES_RIGHT));
    return category & ~(barred & has(cell.traits, TP_TRAIT_LEVELS));
}

/* One in the bottom row gives way sideways only under the weight of its own kind. */
SHARED Lanes moves_beneath(Cell cell, Lanes category, Cell above)
{
    Lanes barred = has(cell.traits, TP_TRAIT_LEVELS) & ~same_material(cell.matter, above.matter);
    return category & ~(barred & (MOVES_LEFT | MOVES_RIGHT));
}

/* A restless liquid that cannot go the way it is heading turns round. */
SHARED Lanes turned_if_blocked(Cell cell, Lanes blocked)
{
    Lanes runs = has(cell.traits, TP_TRAIT_LEVELS) & ~is_zero(cell.matter & CELL_UNREST);
    return cell.matter ^ (blocked & runs & CELL_HEADS_RIGHT);
}

/* A cell that has just been uncovered may no longer be level, and so grows restless. */
SHARED Lanes with_surface(Cell cell, Lanes open)
{
    Lanes surface = open & has(cell.traits, TP_TRAIT_PROBES) & CELL_SURFACE;
    Lanes uncovered = has(surface & ~cell.matter, CELL_SURFACE);
    return (cell.matter & ~CELL_SURFACE) | surface | (uncovered & CELL_UNREST);
}

SHARED Lanes both_mix(Cell one, Cell other)
{
    return has(one.traits & other.traits, TP_TRAIT_MIXES) &
           ~same_material(one.matter, other.matter);
}

/* A first choice through a gas is a free fall. All else goes at the pace of the stiffer cell, and
 * at half that if neither is a gas. */
SHARED Lanes dares(Lanes strength, Lanes traits, Lanes other_traits, Lanes draw)
{
    Lanes in_gas = has(traits | other_traits, TP_TRAIT_MIXES);
    Lanes fluidity = least(fluidity_of(traits), fluidity_of(other_traits));
    Lanes chance = pick(in_gas, fluidity, (fluidity + 1u) >> 1u);
    chance = pick(in_gas & same(strength, splat(TP_FIRST_URGE)), splat(FALL_CHANCE), chance);
    return exceeds(strength, splat(0u)) & exceeds(chance, draw & 15u);
}

/* The pair with its cells swapped in the lanes of `mask`; their traits stay behind. */
SHARED Pair swapped(Cell first, Cell second, Lanes mask)
{
    Lanes matter = (first.matter ^ second.matter) & mask;
    Lanes heat = (first.heat ^ second.heat) & mask;
    first.matter ^= matter;
    second.matter ^= matter;
    first.heat ^= heat;
    second.heat ^= heat;
    return pair_of(first, second);
}

SHARED Lanes stirred(Cell cell, Lanes mask)
{
    return cell.matter | (mask & has(cell.traits, TP_TRAIT_PROBES) & CELL_UNREST);
}

SHARED Block move_in_block(Tables tables, Block block, Lanes draw)
{
    Cell a = block.a;
    Cell b = block.b;
    Cell c = block.c;
    Cell d = block.d;
    Lanes a_moves = moves_on_top(a, look_up_category(tables, a.traits & TP_TRAIT_CATEGORY));
    Lanes b_moves = moves_on_top(b, look_up_category(tables, b.traits & TP_TRAIT_CATEGORY));
    Lanes c_moves = moves_beneath(c, look_up_category(tables, c.traits & TP_TRAIT_CATEGORY), a);
    Lanes d_moves = moves_beneath(d, look_up_category(tables, d.traits & TP_TRAIT_CATEGORY), b);

    Lanes a_b = displaces(a.traits, a_moves, b.traits);
    Lanes a_c = displaces(a.traits, a_moves, c.traits);
    Lanes b_a = displaces(b.traits, b_moves, a.traits);
    Lanes b_d = displaces(b.traits, b_moves, d.traits);
    Lanes c_a = displaces(c.traits, c_moves, a.traits);
    Lanes c_d = displaces(c.traits, c_moves, d.traits);
    Lanes d_b = displaces(d.traits, d_moves, b.traits);
    Lanes d_c = displaces(d.traits, d_moves, c.traits);
    /* A diagonal move needs a way round the corner, or diagonal walls would leak. */
    Lanes a_d = displaces(a.traits, a_moves, d.traits) & (a_b | a_c);
    Lanes b_c = displaces(b.traits, b_moves, c.traits) & (b_a | b_d);
    Lanes c_b = displaces(c.traits, c_moves, b.traits) & (c_a | c_d);
    Lanes d_a = displaces(d.traits, d_moves, a.traits) & (d_b | d_c);

    Lanes left = most(urge(a_moves, TP_MOVE_DOWN, a_c), urge(c_moves, TP_MOVE_UP, c_a));
    Lanes right = most(urge(b_moves, TP_MOVE_DOWN, b_d), urge(d_moves, TP_MOVE_UP, d_b));
    Lanes falling =
        most(urge(a_moves, TP_MOVE_DOWN_RIGHT, a_d), urge(d_moves, TP_MOVE_UP_LEFT, d_a));
    Lanes rising =
        most(urge(b_moves, TP_MOVE_DOWN_LEFT, b_c), urge(c_moves, TP_MOVE_UP_RIGHT, c_b));
    Lanes top = most(urge(a_moves, TP_MOVE_RIGHT, a_b), urge(b_moves, TP_MOVE_LEFT, b_a));
    Lanes bottom = most(urge(c_moves, TP_MOVE_RIGHT, c_d), urge(d_moves, TP_MOVE_LEFT, d_c));
    Lanes urges = left | right | falling | rising | top | bottom;

    Lanes mixing = both_mix(a, c) | both_mix(b, d) | both_mix(a, b) | both_mix(c, d);
    if (any_lane(mixing)) {
        Lanes by_rows = mixing & exceeds(splat(ROW_WANDER), draw >> 24u);
        Lanes wanders = mixing & exceeds(splat(256u - GAS_DRIFT), draw >> 24u);
        Lanes by_columns =
            mixing & ~by_rows & exceeds(splat(ROW_WANDER + COLUMN_WANDER), draw >> 24u);
        left = pick(wanders & both_mix(a, c), by_columns & 1u, left);
        right = pick(wanders & both_mix(b, d), by_columns & 1u, right);
        top = pick(wanders & both_mix(a, b), by_rows & 1u, top);
        bottom = pick(wanders & both_mix(c, d), by_rows & 1u, bottom);
        falling &= ~(wanders & both_mix(a, d));
        rising &= ~(wanders & both_mix(b, c));
    }

    a.matter = turned_if_blocked(a, has(a.matter, CELL_HEADS_RIGHT) & ~a_b);
    b.matter = turned_if_blocked(b, ~has(b.matter, CELL_HEADS_RIGHT) & ~b_a);
    c.matter = with_surface(c, c_a);
    d.matter = with_surface(d, d_b);
    block.live |= urges | mixing | (c.matter ^ block.c.matter) | (d.matter ^ block.d.matter);

    if (any_lane(urges | mixing)) {
        /* The low bits settle most ties between ways of equal urge. */
        Lanes columns = (most(left, right) << 4u) | ((draw >> 8u) & 15u);
        Lanes diagonals = (most(falling, rising) << 4u) | ((draw >> 12u) & 15u);
        Lanes rows = (most(top, bottom) << 4u) | ((draw >> 16u) & 15u);
        Lanes by_rows = exceeds(rows, most(columns, diagonals));
        Lanes by_diagonals = exceeds(diagonals, columns) & ~by_rows;
        Lanes by_columns = ~(by_rows | by_diagonals);

        /* The pair with `a` in it, then the other. */
        Lanes one = dares(pick(by_rows, top, pick(by_columns, left, falling)), a.traits,
                          pick(by_rows, b.traits, pick(by_columns, c.traits, d.traits)), draw);
        Lanes two = dares(pick(by_rows, bottom, pick(by_columns, right, rising)),
                          pick(by_rows, c.traits, b.traits), pick(by_diagonals, c.traits, d.traits),
                          draw >> 4u);

        /* Only a change of height stirs a cell, so that running along a pool comes to an end. */
        a.matter = stirred(a, one & ~by_rows);
        b.matter = stirred(b, two & ~by_rows);
        c.matter = stirred(c, (one & by_columns) | (two & by_diagonals));
        d.matter = stirred(d, (one & by_diagonals) | (two & by_columns));

        Pair a_and_c = swapped(a, c, one & by_columns);
        Pair b_and_d = swapped(b, d, two & by_columns);
        Pair a_and_d = swapped(a_and_c.first, b_and_d.second, one & by_diagonals);
        Pair b_and_c = swapped(b_and_d.first, a_and_c.second, two & by_diagonals);
        Pair a_and_b = swapped(a_and_d.first, b_and_c.first, one & by_rows);
        Pair c_and_d = swapped(b_and_c.second, a_and_d.second, two & by_rows);
        a = a_and_b.first;
        b = a_and_b.second;
        c = c_and_d.first;
        d = c_and_d.second;
    }
    block.a = a;
    block.b = b;
    block.c = c;
    block.d = d;
    return block;
}

#endif
