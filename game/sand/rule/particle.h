/* Particles: cells that have left the grid and fly. One operation moves them and a second lands
 * them, and a particle leaves the pool only by becoming a cell again, or over a void edge. One
 * that a rule spawns in a solid with no open side never sets out.
 *
 * Which slot a particle gets depends on the order of atomics, so nothing depends on its slot. What
 * tells particles apart is a serial number, in the order of their birth and then of their origin.
 * It seeds their draws, and of those that want one cell the oldest gets it. */
#ifndef TP_SAND_PARTICLE_H
#define TP_SAND_PARTICLE_H

#include "sand/rule/grid.h"

/* The pool has these words for each slot, then the stack of free slots, then the claims. */
#define PARTICLE_X 0u /* in 256ths of a cell; 0 in a free slot */
#define PARTICLE_Y 1u
#define PARTICLE_VELOCITY 2u /* x | y, in 256ths of a cell a tick; 0 once it only wants to land */
#define PARTICLE_SERIAL 3u
#define PARTICLE_MATTER 4u
#define PARTICLE_HEAT 5u
#define PARTICLE_LANDS 6u   /* between the two operations: whether it has claimed its cell */
#define PARTICLE_SPAWNED 7u /* between a launch and its tick's flight: whether a rule made it */
#define PARTICLE_WORDS 8u

/* Cells share claims, so now and then a particle waits a tick for a stranger. */
#define LANDING_CLAIMS 0x10000u

/* In the ledger. Slots under HIGH are in use or on the stack. */
#define POOL_HIGH LEDGER_POOL
#define POOL_STACKED (LEDGER_POOL + 1u)
#define POOL_TAKEN (LEDGER_POOL + 2u) /* since the pool was last settled */
#define POOL_SERIAL (LEDGER_POOL + 3u)
#define POOL_ORDERS (LEDGER_POOL + 4u) /* serials that events have asked for since then */
#define SERIAL_MASK 0x7fffffffu

#define GRAVITY 43       /* 600 cells a second squared */
#define DRAG 64          /* a particle loses one part in this of its speed in each tick */
#define BOUNCE_SPEED 900 /* one that hits the ground faster bounces */
#define BURROW_STEPS 6u  /* cells a tick, for one that is buried */

#define particle_word(grid, slot, word) pool_at(grid, (slot)*PARTICLE_WORDS + (word))
#define stacked_slot(grid, place) pool_at(grid, shape_of(grid).slots *PARTICLE_WORDS + (place))
#define landing_claim(grid, x, y)                               \
    pool_at(grid, shape_of(grid).slots *(PARTICLE_WORDS + 1u) + \
                      (((x) + (y)*4099u) & (LANDING_CLAIMS - 1u)))

SHARED uint velocity_of(int x, int y)
{
    return (to_uint(bounded(x, -0x4000, 0x4000)) & 0xffffu) |
           (to_uint(bounded(y, -0x4000, 0x4000)) << 16u);
}

/* The pool */

/* It is the same for all the items of an operation. */
SHARED uint pool_room(Grid grid)
{
    return shape_of(grid).slots - ledger_at(grid, POOL_HIGH) + ledger_at(grid, POOL_STACKED);
}

/* Makes a particle at the centre of (x, y), and leaves the grid as it is. `order` is different for
 * each call of an operation, and those from the pool's room upwards are refused. */
SHARED bool make_particle(Grid grid, uint order, uint x, uint y, Cell cell, uint velocity,
                          bool spawned)
{
    if (order >= pool_room(grid))
        return false;
    uint taken = atomic_add(ledger_at(grid, POOL_TAKEN), 1u);
    uint stacked = ledger_at(grid, POOL_STACKED);
    uint slot = taken < stacked ? stacked_slot(grid, stacked - 1u - taken)
                                : ledger_at(grid, POOL_HIGH) + taken - stacked;
    particle_word(grid, slot, PARTICLE_X) = x * 256u + 128u;
    particle_word(grid, slot, PARTICLE_Y) = y * 256u + 128u;
    particle_word(grid, slot, PARTICLE_VELOCITY) = velocity;
    particle_word(grid, slot, PARTICLE_SERIAL) =
        (ledger_at(grid, POOL_SERIAL) + order) & SERIAL_MASK;
    particle_word(grid, slot, PARTICLE_MATTER) = cell.matter & (CELL_MATERIAL | CELL_SHADE);
    particle_word(grid, slot, PARTICLE_HEAT) = cell.heat;
    particle_word(grid, slot, PARTICLE_SPAWNED) = spawned ? 1u : 0u;
    return true;
}

SHARED bool throw_cell(Grid grid, uint order, uint x, uint y, uint matter, uint heat, uint velocity)
{
    return make_particle(grid, order, x, y, cell_of(matter, heat), velocity, false);
}

SHARED void free_slot(Grid grid, uint slot)
{
    uint place = atomic_add(ledger_at(grid, POOL_STACKED), 1u);
    stacked_slot(grid, place) = slot;
    particle_word(grid, slot, PARTICLE_X) = 0u;
}

/* One item, after any operation that throws. Argument 0: how many orders that could have used. */
SHARED void settle_pool(Grid grid, uint item)
{
    uint taken = ledger_at(grid, POOL_TAKEN);
    uint reused = least(taken, ledger_at(grid, POOL_STACKED));
    uint stacked = ledger_at(grid, POOL_STACKED) - reused;
    uint high = ledger_at(grid, POOL_HIGH) + taken - reused;
    bool empty = stacked == high;
    ledger_at(grid, POOL_HIGH) = empty ? 0u : high;
    ledger_at(grid, POOL_STACKED) = empty ? 0u : stacked;
    ledger_at(grid, POOL_SERIAL) += ledger_at(grid, POOL_ORDERS) + argument(grid, 0u);
    ledger_at(grid, POOL_TAKEN) = 0u;
    ledger_at(grid, POOL_ORDERS) = 0u;
    set_list_count(grid, LIST_FLYING, empty ? 0u : (high + LIST_WIDTH - 1u) / LIST_WIDTH);
    set_list_count(grid, LIST_STRUCK, 0u);
}

/* Flight */

STRUCT(Flight)
{
    uint x, y;      /* its cell */
    int in_x, in_y; /* its place in that, from 0 to 255 */
    int speed_x, speed_y;
    int down; /* -1, or 1 for what falls upwards */
    bool gone;
};

/* Cells are solid to a particle if they are a body's. */
SHARED uint obstacle_kind(Tables tables, uint matter)
{
    return motion_of(tables, matter).z & TP_NATURE_KIND;
}

/* The flight one cell further on, whatever is there. */
SHARED Flight stepped(Grid grid, Flight flight, int along_x, int along_y)
{
    flight.x = wrapped(flight.x + to_uint(along_x), period_x(grid));
    flight.y = wrapped(flight.y + to_uint(along_y), period_y(grid));
    flight.gone = shape_of(grid).edges == EDGES_VOID && !is_inside(grid, flight.x, flight.y);
    return flight;
}

SHARED uint matter_in_way(Grid grid, Flight flight)
{
    return flight.gone ? AIR : matter_at(grid, index_of(grid, flight.x, flight.y));
}

/* A tick's path through gas, cell by cell (DDA). It crosses one side at a time, and so cannot slip
 * through a diagonal wall. Its speed is zero afterwards if it has come down on something. */
SHARED Flight traced(Grid grid, Flight flight)
{
    int speed_x = flight.speed_x - quotient(flight.speed_x, DRAG);
    int speed_y = flight.speed_y - quotient(flight.speed_y, DRAG) + flight.down * GRAVITY;
    speed_y = speed_y == 0 ? flight.down : speed_y;
    int pace_x = magnitude(speed_x);
    int pace_y = magnitude(speed_y);
    int gap_x = speed_x > 0 ? 256 - flight.in_x : flight.in_x + 1; /* to the next cell */
    int gap_y = speed_y > 0 ? 256 - flight.in_y : flight.in_y + 1;
    flight.in_x = (flight.in_x + speed_x) & 255;
    flight.in_y = (flight.in_y + speed_y) & 255;
    flight.speed_x = speed_x;
    flight.speed_y = speed_y;

    while (!flight.gone && (gap_x <= pace_x || gap_y <= pace_y)) {
        bool across = gap_x <= pace_x && gap_x * pace_y < gap_y * pace_x;
        Flight next = stepped(grid, flight, across ? (speed_x > 0 ? 1 : -1) : 0,
                              across ? 0 : (speed_y > 0 ? 1 : -1));
        if (obstacle_kind(tables_of(grid), matter_in_way(grid, next)) != KIND_GAS) {
            bool lands = !across && speed_y * flight.down > 0 && pace_y < BOUNCE_SPEED;
            flight.speed_x = lands ? 0 : quotient(across ? -speed_x : 2 * speed_x, 3);
            flight.speed_y = lands ? 0 : across ? speed_y : quotient(-speed_y, 3);
            flight.in_x = 128;
            flight.in_y = 128;
            break;
        }
        flight = next;
        gap_x += across ? 256 : 0;
        gap_y += across ? 0 : 256;
    }
    return flight;
}

/* A particle may take the place of air. Any other gas has to make way as a particle itself, and a
 * gas may not ask that. */
SHARED bool has_room(Tables tables, uint matter, uint here)
{
    return (here & (CELL_MATERIAL | CELL_BODY)) == AIR ||
           (obstacle_kind(tables, here) == KIND_GAS && kind_of(tables, matter) != KIND_GAS);
}

/* Through what is loose, but never into a body or a solid from outside one. Another particle may
 * have landed on this one as a solid, so it may climb through those that could have. */
SHARED bool may_burrow(Tables tables, uint from, uint to, bool climbs)
{
    if (obstacle_kind(tables, to) != KIND_SOLID || (from & to & CELL_BODY) != 0u)
        return true;
    bool breakable = material_word(tables, to, TP_MATERIAL_DEBRIS) >> 16u < TP_UNBREAKABLE;
    return ((from | to) & CELL_BODY) == 0u && kind_of(tables, from) == KIND_SOLID &&
           (((from ^ to) & CELL_MATERIAL) == 0u || (climbs && breakable));
}

/* A particle that has no room looks for some: along its velocity out of a body, and else mostly
 * upwards, or along a ceiling. A gas looks everywhere. */
SHARED Flight burrowed(Grid grid, Flight flight, uint matter, uint draw)
{
    Tables tables = tables_of(grid);
    uint here = matter_in_way(grid, flight);
    bool blocked = false;
    for (uint turn = 0u; turn < BURROW_STEPS && !flight.gone && !has_room(tables, matter, here);
         turn++) {
        draw = redraw(draw, 1u);
        int pace_x = magnitude(flight.speed_x);
        int pace = pace_x + magnitude(flight.speed_y);
        int side = flight.speed_x != 0 ? (flight.speed_x > 0 ? 1 : -1) : (draw & 1u) != 0u ? 1 : -1;
        int rise = -flight.down;
        bool across = blocked || (draw & 6u) == 0u;
        if ((draw & 0xf0u) == 0u || obstacle_kind(tables, here) == KIND_GAS) {
            across = (draw & 2u) != 0u;
            rise = (draw & 4u) != 0u ? 1 : -1;
        } else if ((here & CELL_BODY) != 0u && pace > 0 && !blocked) {
            across = to_int(((draw >> 20u) * to_uint(pace)) >> 12u) < pace_x;
            rise = flight.speed_y > 0 ? 1 : -1;
        }

        Flight next = stepped(grid, flight, across ? side : 0, across ? 0 : rise);
        uint there = matter_in_way(grid, next);
        blocked = !may_burrow(tables, here, there, !across && rise != flight.down);
        if (!blocked) {
            flight = next;
            here = there;
        } else if (across) {
            flight.speed_x = -flight.speed_x;
        } else if (flight.speed_x == 0) {
            flight.speed_x = side; /* so that it keeps to one way along the ceiling */
        }
    }
    flight.speed_x -= quotient(flight.speed_x, 4);
    flight.speed_y -= quotient(flight.speed_y, 4);
    if (has_room(tables, matter, here) &&
        magnitude(flight.speed_x) + magnitude(flight.speed_y) < 64) {
        flight.speed_x = 0;
        flight.speed_y = 0;
    }
    return flight;
}

/* What a solid spawns starts at an open side of it, the one that it is heading for if it can. Were
 * it taken for buried, it would climb through whatever rock is above. */
SHARED Flight emerged(Grid grid, Flight flight)
{
    Tables tables = tables_of(grid);
    uint here = matter_in_way(grid, flight);
    if ((here & CELL_BODY) != 0u || kind_of(tables, here) != KIND_SOLID)
        return flight;
    bool is_flat = magnitude(flight.speed_x) > magnitude(flight.speed_y);
    for (uint turn = 0u; turn < 4u; turn++) {
        bool across = is_flat == (turn == 0u || turn == 3u);
        int way = ((across ? flight.speed_x : flight.speed_y) > 0) == (turn < 2u) ? 1 : -1;
        Flight next = stepped(grid, flight, across ? way : 0, across ? 0 : way);
        if (obstacle_kind(tables, matter_in_way(grid, next)) != KIND_SOLID)
            return next;
    }
    flight.gone = true;
    return flight;
}

/* Reads the grid, and changes only the pool. Argument 0: the key. */
SHARED void fly(Grid grid, uint place, uint lane)
{
    uint slot = place * LIST_WIDTH + lane;
    uint x = particle_word(grid, slot, PARTICLE_X);
    if (x == 0u)
        return;
    Tables tables = tables_of(grid);
    uint y = particle_word(grid, slot, PARTICLE_Y);
    uint velocity = particle_word(grid, slot, PARTICLE_VELOCITY);
    uint serial = particle_word(grid, slot, PARTICLE_SERIAL);
    uint matter = particle_word(grid, slot, PARTICLE_MATTER);
    Mover mover = mover_of(tables, matter);
    bool falls_up = (mover.traits & TP_TRAIT_MIXES) == 0u &&
                    urge(mover.moves, TP_MOVE_UP, 3u) > urge(mover.moves, TP_MOVE_DOWN, 3u);

    Flight flight;
    flight.x = x >> 8u;
    flight.y = y >> 8u;
    flight.in_x = to_int(x & 255u);
    flight.in_y = to_int(y & 255u);
    flight.speed_x = to_int(signed_low(velocity));
    flight.speed_y = to_int(signed_high(velocity));
    flight.down = falls_up ? 1 : -1;
    flight.gone = false;
    if (particle_word(grid, slot, PARTICLE_SPAWNED) != 0u) {
        particle_word(grid, slot, PARTICLE_SPAWNED) = 0u;
        flight = emerged(grid, flight);
    }
    if (velocity != 0u && obstacle_kind(tables, matter_in_way(grid, flight)) == KIND_GAS)
        flight = traced(grid, flight);
    else
        flight = burrowed(grid, flight, matter, serial ^ argument(grid, 0u));

    velocity = velocity_of(flight.speed_x, flight.speed_y);
    bool lands =
        !flight.gone && velocity == 0u && has_room(tables, matter, matter_in_way(grid, flight));
    particle_word(grid, slot, PARTICLE_X) = flight.x * 256u + to_uint(flight.in_x);
    particle_word(grid, slot, PARTICLE_Y) = flight.y * 256u + to_uint(flight.in_y);
    particle_word(grid, slot, PARTICLE_VELOCITY) = velocity;
    particle_word(grid, slot, PARTICLE_LANDS) = lands ? 1u : 0u;
    if (lands)
        atomic_most(landing_claim(grid, flight.x, flight.y), ~serial);
    if (flight.gone)
        free_slot(grid, slot);
}

/* The holder of a claim clears it, and the others see either its ticket or nothing. */
SHARED void land(Grid grid, uint place, uint lane)
{
    uint slot = place * LIST_WIDTH + lane;
    uint x = particle_word(grid, slot, PARTICLE_X) >> 8u;
    if (x == 0u || particle_word(grid, slot, PARTICLE_LANDS) == 0u)
        return;
    uint y = particle_word(grid, slot, PARTICLE_Y) >> 8u;
    uint ticket = ~particle_word(grid, slot, PARTICLE_SERIAL);
    if (atomic_swap_if(landing_claim(grid, x, y), ticket, 0u) != ticket)
        return;

    Cell gas = cell_at(grid, index_of(grid, x, y));
    uint matter = particle_word(grid, slot, PARTICLE_MATTER);
    put_cell(
        grid, x, y,
        new_matter(tables_of(grid), matter & CELL_MATERIAL, matter | (scramble(ticket) & ~0xffffu)),
        particle_word(grid, slot, PARTICLE_HEAT));
    particle_word(grid, slot, PARTICLE_MATTER) = gas.matter & (CELL_MATERIAL | CELL_SHADE);
    particle_word(grid, slot, PARTICLE_HEAT) = gas.heat;
    if ((gas.matter & CELL_MATERIAL) == AIR)
        free_slot(grid, slot);
}

/* New particles from the host. The first buffer has four words for each: x | y, matter, heat and
 * velocity. Bit 31 of the matter lets one that is refused become a cell, and is set for one
 * particle of a place at most. */
SHARED void spawn(Grid grid, uint item)
{
    uint x = first_buffer(grid, 4u * item) & 0xffffu;
    uint y = first_buffer(grid, 4u * item) >> 16u;
    uint matter = first_buffer(grid, 4u * item + 1u);
    uint heat = first_buffer(grid, 4u * item + 2u);
    if (!throw_cell(grid, item, x, y, matter, heat, first_buffer(grid, 4u * item + 3u)) &&
        matter >> 31u != 0u && matter_at(grid, index_of(grid, x, y)) == AIR)
        put_cell(grid, x, y, matter & 0x7fffffffu, heat);
}

#endif
