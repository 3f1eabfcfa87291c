/* Events: a cell that is to leave the grid, or to give off a particle, says so in its own matter
 * word, and its chunk is listed as struck. Three operations then count the events, admit them to
 * the pool in the order of chunks and cells, and tidy up. A cell that is refused stays a cell. */
#ifndef TP_SAND_EVENT_H
#define TP_SAND_EVENT_H

#include "sand/rule/particle.h"

/* Of two events for one cell, the greater word holds. */
#define EVENT_BITS 0x7fff0000u
#define EVENT_THROWN 0x20000000u /* at the velocity that the launch is given */
#define EVENT_BROKEN 0x30000000u /* 16-21 x and 22-27 y: 32 + quarters of a cell a tick */
#define EVENT_SPAWNS 0x40000000u /* 16-26 a material, 27-29 whole cells a tick */

SHARED uint event_of(uint matter)
{
    return (matter & CELL_EVENT) != 0u ? matter & EVENT_BITS : 0u;
}

SHARED uint with_event(uint matter, uint event)
{
    return event != 0u ? (matter & ~EVENT_BITS) | event : matter;
}

SHARED void note_event(Grid grid, uint x, uint y)
{
    if (raise_flags(grid, chunk_at(grid, x, y), FLAG_STRUCK))
        append(grid, LIST_STRUCK, chunk_at(grid, x, y));
}

/* `order` is the rule's word. There is room for whole speeds only, so they are rounded by chance.
 */
SHARED void order_spawn(Grid grid, uint x, uint y, uint order, uint draw)
{
    uint speed = least(((order >> 16u) + (draw & 255u)) >> 8u, 7u);
    uint index = index_of(grid, x, y);
    matter_at(grid, index) = with_event(matter_at(grid, index),
                                        EVENT_SPAWNS | (speed << 27u) | ((order & 0x7ffu) << 16u));
    note_event(grid, x, y);
}

/* Roughly, within 4%. */
SHARED int length_of(int x, int y)
{
    int longer = to_int(most(to_uint(magnitude(x)), to_uint(magnitude(y))));
    return (longer * 123 + (magnitude(x) + magnitude(y) - longer) * 51 + 64) >> 7;
}

/* In any direction. */
SHARED uint spray_velocity(int speed, uint draw)
{
    int x = 2 * to_int(draw & 255u) - 255;
    int y = 2 * to_int((draw >> 8u) & 255u) - 255;
    speed += to_int((draw >> 16u) & 255u) - 127;
    return velocity_of(quotient(x * speed, length_of(x, y)), quotient(y * speed, length_of(x, y))) |
           1u;
}

/* What flies, if anything does. */
SHARED Cell projectile_of(Tables tables, Cell cell, uint draw)
{
    uint event = event_of(cell.matter);
    uint material = cell.matter & CELL_MATERIAL;
    uint becomes = (event & EVENT_SPAWNS) != 0u ? (event >> 16u) & 0x7ffu
                   : event >= EVENT_BROKEN      ? debris_of(tables, material)
                                                : material;
    if (becomes == material && (event & EVENT_SPAWNS) == 0u)
        return cell_of(new_matter(tables, material, cell.matter & CELL_SHADE), cell.heat);

    Thermal thermal = thermal_of(tables, becomes);
    int warmth = (event & EVENT_SPAWNS) != 0u || kind_of(tables, becomes) == KIND_GAS
                     ? thermal.own_warmth
                     : lasting_warmth(thermal, warmth_of(thermal_of(tables, material), cell.heat));
    return cell_of(new_matter(tables, becomes, draw), with_energy(0u, energy_for(thermal, warmth)));
}

/* What a blast breaks into a gas stays where it is. */
SHARED bool event_flies(Tables tables, uint matter)
{
    uint event = event_of(matter);
    uint debris = debris_of(tables, matter);
    return event != 0u &&
           !(event >= EVENT_BROKEN && event < EVENT_SPAWNS && kind_of(tables, debris) == KIND_GAS);
}

/* Each lane has a row of a struck chunk. It keeps which of its cells have events, and how many of
 * those fly. */
SHARED void count_events(Grid grid, uint place, uint lane)
{
    uint chunk = list_entry(grid, LIST_STRUCK, place);
    uint left = chunk_left(grid, chunk);
    uint y = chunk_bottom(grid, chunk) + lane;
    uint cells = 0u;
    uint count = 0u;
    for (uint column = 0u; column < CHUNK_SIDE; column++) {
        uint matter = matter_at(grid, index_of(grid, left + column, y));
        if ((matter & CELL_EVENT) != 0u) {
            cells |= 1u << column;
            count += event_flies(tables_of(grid), matter) ? 1u : 0u;
        }
    }
    array_at(grid, LEDGER_SCRATCH, place * 64u + lane) = count;
    array_at(grid, LEDGER_SCRATCH, place * 64u + 32u + lane) = cells;
    if (count > 0u) {
        atomic_add(array_at(grid, LEDGER_EVENTS, chunk), count);
        atomic_add(ledger_at(grid, LEDGER_ROW_EVENTS + (y >> CHUNK_SHIFT)), count);
        atomic_add(ledger_at(grid, POOL_ORDERS), count);
    }
}

SHARED uint sum_of(Grid grid, uint first, uint count)
{
    uint sum = 0u;
    for (uint i = 0u; i < count; i++)
        sum += ledger_at(grid, first + i);
    return sum;
}

/* Arguments: the key, and the velocity of thrown cells. */
SHARED void launch(Grid grid, uint place, uint lane)
{
    uint cells = array_at(grid, LEDGER_SCRATCH, place * 64u + 32u + lane);
    if (cells == 0u)
        return;
    Tables tables = tables_of(grid);
    uint chunk = list_entry(grid, LIST_STRUCK, place);
    uint left = chunk_left(grid, chunk);
    uint y = chunk_bottom(grid, chunk) + lane;
    uint column = left >> CHUNK_SHIFT;
    uint order = sum_of(grid, LEDGER_ROW_EVENTS, y >> CHUNK_SHIFT) +
                 sum_of(grid, array_start(grid, LEDGER_EVENTS) + chunk - column, column) +
                 sum_of(grid, array_start(grid, LEDGER_SCRATCH) + place * 64u, lane);

    for (; cells != 0u; cells &= cells - 1u) {
        uint x = left + lowest_bit(cells);
        uint draw = draw_at(x, y, argument(grid, 0u));
        Cell cell = cell_at(grid, index_of(grid, x, y));
        uint event = event_of(cell.matter);
        Cell projectile = projectile_of(tables, cell, draw);

        /* A little scatter keeps cells that were thrown together from flying as a block. */
        int speed_x = to_int(signed_low(argument(grid, 1u)));
        int speed_y = to_int(signed_high(argument(grid, 1u)));
        if (event >= EVENT_BROKEN) {
            speed_x = 64 * (to_int((event >> 16u) & 63u) - 32);
            speed_y = 64 * (to_int((event >> 22u) & 63u) - 32);
        }
        int scatter = 8 + length_of(speed_x, speed_y) / 8;
        uint velocity =
            velocity_of(speed_x + quotient(scatter * (2 * to_int(draw & 63u) - 63), 64),
                        speed_y + quotient(scatter * (2 * to_int(draw >> 26u) - 63), 64));
        if (event >= EVENT_SPAWNS)
            velocity = spray_velocity(256 * to_int((event >> 27u) & 7u), redraw(draw, 1u));

        bool flies = event_flies(tables, cell.matter);
        bool thrown =
            flies && make_particle(grid, order, x, y, projectile, velocity, event >= EVENT_SPAWNS);
        order += flies ? 1u : 0u;
        if (event >= EVENT_SPAWNS)
            cell.matter = turned_into(tables, cell.matter, cell.matter & CELL_MATERIAL,
                                      cell.matter & CELL_SHADE);
        else
            cell = thrown ? cell_of(AIR, new_heat(tables, AIR)) : projectile;
        put_cell(grid, x, y, cell.matter, cell.heat);
    }
}

SHARED void forget_events(Grid grid, uint place, uint lane)
{
    if (lane != 0u)
        return;
    uint chunk = list_entry(grid, LIST_STRUCK, place);
    uint count = array_at(grid, LEDGER_EVENTS, chunk);
    atomic_add(ledger_at(grid, LEDGER_ROW_EVENTS + chunk / shape_of(grid).chunk_columns), -count);
    array_at(grid, LEDGER_EVENTS, chunk) = 0u;
    array_at(grid, LEDGER_FLAGS, chunk) &= ~FLAG_STRUCK;
}

#endif
