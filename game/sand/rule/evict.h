/* The way out for cells that a body has displaced, once all its pixels are in the grid. It never
 * leads through a body or a solid, so a bucket leaks neither out nor in. A cell that is only
 * shoved, or slowly pressed out, stays a cell. One that is knocked flies. */
#ifndef TP_SAND_EVICT_H
#define TP_SAND_EVICT_H

#include "sand/rule/stamp.h"

#define claim_on(grid, cell) \
    third_buffer(grid, 1u + (((cell) + ((cell) >> 16u) * 613u) & (STAMP_CLAIMS - 1u)))

#define EVICT_SEEK 0u
#define EVICT_SETTLE 1u
#define EVICT_THROW 2u

#define LONGEST_RISE 1024u

/* What comes up from deeper than this makes no splash. */
#define SPLASH_DEPTH 48
#define LEAST_SPLASH (WHOLE_PUSH * 3 / 4)

/* One cell along the axis that has most of the push. */
SHARED Push heading_of(Push push)
{
    bool is_across = magnitude(push.x) > magnitude(push.y);
    push.x = is_across ? bounded(push.x, -1, 1) : 0;
    push.y = is_across ? 0 : bounded(push.y, -1, 1);
    return push;
}

SHARED int length_of(Push push)
{
    return magnitude(magnitude(push.x) > magnitude(push.y) ? push.x : push.y);
}

#define SPOT_OPEN 0u
#define SPOT_LOOSE 1u
#define SPOT_BODY 2u
#define SPOT_SOLID 3u

SHARED uint what_is_at(Grid grid, Spot spot)
{
    if (!is_inside(grid, spot.x, spot.y))
        return SPOT_SOLID;
    uint matter = matter_in(grid, spot);
    if ((matter & CELL_BODY) != 0u)
        return SPOT_BODY;
    uint kind = kind_of(tables_of(grid), matter);
    return kind == KIND_GAS ? SPOT_OPEN : kind == KIND_SOLID ? SPOT_SOLID : SPOT_LOOSE;
}

/* The cell was just outside the body, so carried along with it, it is outside again and on the
 * same side. Where rounding leaves it inside, the neighbour nearest to the exact place is taken. */
SHARED Spot carry_out(Grid grid, Spot spot, Push push)
{
    while (length_of(push) > WHOLE_PUSH / 2) {
        Push heading = heading_of(push);
        if (what_is_at(grid, beside(spot, heading.x, heading.y)) == SPOT_SOLID)
            break;
        spot = beside(spot, heading.x, heading.y);
        push.x -= heading.x * WHOLE_PUSH;
        push.y -= heading.y * WHOLE_PUSH;
    }
    if (what_is_at(grid, spot) != SPOT_BODY)
        return spot;
    Spot best = spot;
    int nearest = 0x7fffffff;
    for (int near = 0; near < 9; near++) {
        int x = near % 3 - 1;
        int y = near / 3 - 1;
        int off_x = x * WHOLE_PUSH - push.x;
        int off_y = y * WHOLE_PUSH - push.y;
        if (off_x * off_x + off_y * off_y < nearest &&
            what_is_at(grid, beside(spot, x, y)) <= SPOT_LOOSE &&
            (what_is_at(grid, beside(spot, x, 0)) != SPOT_SOLID ||
             what_is_at(grid, beside(spot, 0, y)) != SPOT_SOLID)) {
            best = beside(spot, x, y);
            nearest = off_x * off_x + off_y * off_y;
        }
    }
    return best;
}

/* A body that moves aslant shoves a cell away from the side that it lies against. */
SHARED Push heading_from(Grid grid, Spot spot, Push push)
{
    bool by_side = what_is_at(grid, beside(spot, -bounded(push.x, -1, 1), 0)) == SPOT_BODY;
    bool by_level = what_is_at(grid, beside(spot, 0, -bounded(push.y, -1, 1))) == SPOT_BODY;
    push.x = by_level && !by_side ? 0 : push.x;
    push.y = by_side && !by_level ? 0 : push.y;
    return heading_of(push);
}

STRUCT(Shove)
{
    Spot end;         /* of the loose cells */
    bool is_enclosed; /* a body lies beyond, as the far side of a bucket does */
};

/* To put a cell at the end of a row has the effect of shoving the whole row on. Only a cell that
 * `may_fly` looks for a body across the open. */
SHARED Shove shove(Grid grid, Spot spot, Push heading, uint reach, bool may_fly)
{
    uint first = what_is_at(grid, spot);
    uint here = first;
    Shove row;
    row.end = spot;
    if (first == SPOT_LOOSE || (first == SPOT_OPEN && may_fly)) {
        for (uint i = 1u; i < reach && (here == first || here == SPOT_LOOSE); i++) {
            spot = beside(spot, heading.x, heading.y);
            here = what_is_at(grid, spot);
        }
    }
    if (first == SPOT_LOOSE)
        row.end = spot;
    row.is_enclosed = here == SPOT_BODY && first != SPOT_BODY;
    return row;
}

/* Up to the first gas, and along whatever lies in the way, first towards `side`. A cell that is
 * still inside a body passes through that: sideways if it is being pressed down. */
SHARED Spot rise(Grid grid, Spot spot, int side, bool is_pressed)
{
    uint turns = 0u;
    uint here = what_is_at(grid, spot);
    for (uint i = 0u; i < LONGEST_RISE && here != SPOT_OPEN && turns < 2u; i++) {
        uint passable = here == SPOT_BODY ? SPOT_BODY : SPOT_LOOSE;
        uint above = what_is_at(grid, beside(spot, 0, 1));
        if (above <= passable && !(here == SPOT_BODY && is_pressed)) {
            spot.y++;
            here = above;
            turns = 0u;
            continue;
        }
        uint ahead = what_is_at(grid, beside(spot, side, 0));
        if (ahead <= passable) {
            spot = beside(spot, side, 0);
            here = ahead;
        } else {
            side = -side;
            turns++;
        }
    }
    return spot;
}

/* Along a surface and down its slopes. A liquid would take many ticks to spread so far. */
SHARED Spot spread(Grid grid, Spot spot, int side, uint steps)
{
    for (uint i = 0u; i < steps; i++) {
        uint below = what_is_at(grid, beside(spot, 0, -1));
        uint ahead = what_is_at(grid, beside(spot, side, 0));
        if (below == SPOT_OPEN)
            spot.y--;
        else if (ahead == SPOT_OPEN && below == SPOT_LOOSE)
            spot = beside(spot, side, 0);
        else if (ahead == SPOT_LOOSE && what_is_at(grid, beside(spot, 0, 1)) == SPOT_OPEN &&
                 what_is_at(grid, beside(spot, side, 1)) == SPOT_OPEN)
            spot = beside(spot, side, 1);
        else
            break;
    }
    return spot;
}

STRUCT(Exit)
{
    Spot spot;
    Push push; /* for a particle */
    bool is_knocked;
};

SHARED Exit find_exit(Grid grid, uint entry)
{
    uint item = displaced_word(grid, entry, DISPLACED_ITEM);
    uint cell = stamp_word(grid, item, 1u);
    uint detail = stamp_word(grid, item, 2u);
    uint reach = ((detail >> STAMP_REACH_SHIFT) & STAMP_REACH) * STAMP_REACH_UNIT;
    Exit way;
    way.push = push_in(detail);
    int speed = length_of(way.push);
    Spot start = carry_out(grid, spot_of(cell), way.push);
    Shove row = shove(grid, start, heading_from(grid, start, way.push), speed == 0 ? 0u : reach,
                      speed > LEAST_SPLASH);
    if (row.is_enclosed)
        speed = 0;
    way.spot = row.end;
    way.is_knocked = speed > LEAST_SPLASH && row.end.x == start.x && row.end.y == start.y;
    if (what_is_at(grid, way.spot) == SPOT_OPEN)
        return way;

    int side = (detail & STAMP_ON_THE_RIGHT) != 0u ? 1 : -1;
    uint draw = scramble(cell + scramble(argument(grid, 1u)));
    way.spot = rise(grid, start, side, way.push.y < 0);
    /* A splash, up and outwards, that grows with the body's speed. */
    int height = bounded(SPLASH_DEPTH - to_int(way.spot.y - start.y), 0, SPLASH_DEPTH);
    int strength = speed * height / SPLASH_DEPTH;
    way.push.x = side * (strength * to_int(draw & 255u) / 512);
    way.push.y = strength * (64 + to_int((draw >> 8u) & 127u)) / 256;
    way.is_knocked = strength > LEAST_SPLASH;
    if (kind_of(tables_of(grid), displaced_word(grid, entry, DISPLACED_MATTER)) == KIND_LIQUID) {
        way.is_knocked = way.is_knocked && (draw & 0x10000u) != 0u;
        if (!way.is_knocked && what_is_at(grid, way.spot) == SPOT_OPEN)
            way.spot = spread(grid, way.spot, side, (draw >> 24u) * reach / 128u);
    }
    return way;
}

/* Of those that want one cell, the last stamp's gets it, whatever the order of the atomics. */
SHARED void seek(Grid grid, uint entry, Exit way)
{
    uint goal = GOAL_FLIGHT;
    if (!way.is_knocked && (matter_in(grid, way.spot) & (CELL_MATERIAL | CELL_BODY)) == AIR) {
        goal = (way.spot.x - BORDER) | ((way.spot.y - BORDER) << 16u);
        atomic_most(claim_on(grid, goal), displaced_word(grid, entry, DISPLACED_ITEM) + 1u);
    }
    displaced_word(grid, entry, DISPLACED_GOAL) = goal;
}

SHARED void take_goal(Grid grid, uint entry, uint matter)
{
    uint goal = displaced_word(grid, entry, DISPLACED_GOAL);
    uint ticket = displaced_word(grid, entry, DISPLACED_ITEM) + 1u;
    if (atomic_swap_if(claim_on(grid, goal), ticket, 0u) != ticket)
        return;
    Spot spot = spot_of(goal);
    put_cell(grid, spot.x, spot.y, new_matter(tables_of(grid), matter & CELL_MATERIAL, matter),
             displaced_word(grid, entry, DISPLACED_HEAT));
    displaced_word(grid, entry, DISPLACED_MATTER) = 0u;
}

/* The arguments are the stage, a key, and the number of items. */
SHARED void evict(Grid grid, uint item)
{
    uint stage = argument(grid, 0u);
    for (uint entry = item; entry < displaced_count(grid); entry += argument(grid, 2u)) {
        uint matter = displaced_word(grid, entry, DISPLACED_MATTER);
        if (matter == 0u ||
            (stage != EVICT_THROW && displaced_word(grid, entry, DISPLACED_GOAL) == GOAL_FLIGHT))
            continue;
        if (stage == EVICT_SETTLE) {
            take_goal(grid, entry, matter);
            continue;
        }
        Exit way = find_exit(grid, entry);
        if (stage == EVICT_SEEK)
            seek(grid, entry, way);
        else
            throw_cell(grid, displaced_word(grid, entry, DISPLACED_ITEM), way.spot.x, way.spot.y,
                       matter, displaced_word(grid, entry, DISPLACED_HEAT),
                       way.is_knocked ? velocity_for(way.push) : 0u);
    }
}

#endif
