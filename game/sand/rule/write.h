/* A write to the grid: filling, painting, pouring, draining, digging, heating and throwing are all
 * this one operation. An item is an aligned run of cells, all of which wake the same chunks. */
#ifndef TP_SAND_WRITE_H
#define TP_SAND_WRITE_H

#include "sand/rule/event.h"

#define WRITE_RUN WAKE_MARGIN

/* The arguments. With spans, the first buffer has the first x | the end x of each row. */
#define WRITE_X 0u
#define WRITE_Y 1u
#define WRITE_WIDTH 2u
#define WRITE_HAS_SPANS 3u
#define WRITE_ACTION 4u
#define WRITE_MATERIAL 5u
#define WRITE_HEAT 6u   /* the heat word to put, or sensible heat to add */
#define WRITE_OVER 7u   /* what it may replace */
#define WRITE_CHANCE 8u /* for each cell, out of TP_CERTAIN */
#define WRITE_KEY 9u

#define ACTION_PUT 0u
#define ACTION_HEAT 1u
#define ACTION_THROW 2u

/* One material, by its id, or one of these. */
#define OVER_KINDS 0x10000u  /* and a bit for each kind */
#define OVER_SOFTER 0x20000u /* and a hardness, and the kinds that it spares */
#define OVER_SPARED_SHIFT 20u
#define OVER_ANYTHING (OVER_KINDS | TP_NATURE_KIND)
#define OVER_GAS (OVER_KINDS | KIND_GAS)
#define OVER_LOOSE (OVER_KINDS | KIND_GAS | KIND_LIQUID | KIND_POWDER)

SHARED bool may_replace(Tables tables, uint over, uint matter)
{
    Quad record = material_quad(tables, matter, TP_MATERIAL_TRAITS);
    return over >= OVER_SOFTER ? record.w >> 16u < (over & 0xffffu) &&
                                     (record.z & TP_NATURE_KIND & over >> OVER_SPARED_SHIFT) == 0u
           : over >= OVER_KINDS ? (record.z & over & TP_NATURE_KIND) != 0u
                                : over == (matter & CELL_MATERIAL);
}

/* A body's cells can be heated and carved away, but not painted over. */
SHARED Cell written(Grid grid, Cell cell, uint x, uint y)
{
    Tables tables = tables_of(grid);
    uint draw = draw_at(x, y, argument(grid, WRITE_KEY));
    uint material = argument(grid, WRITE_MATERIAL);
    uint action = argument(grid, WRITE_ACTION);
    bool body = (cell.matter & CELL_BODY) != 0u;
    if ((argument(grid, WRITE_CHANCE) < TP_CERTAIN &&
         redraw(draw, 1u) >> 8u >= argument(grid, WRITE_CHANCE)) ||
        !may_replace(tables, argument(grid, WRITE_OVER), cell.matter))
        return cell;
    if (action == ACTION_HEAT)
        cell.heat =
            warmed(thermal_of(tables, cell.matter), cell.heat, to_int(argument(grid, WRITE_HEAT)));
    else if (action == ACTION_THROW && !body)
        cell.matter = with_event(cell.matter, EVENT_THROWN);
    else if (action == ACTION_PUT && (!body || material == AIR))
        cell = cell_of(new_matter(tables, material, draw), argument(grid, WRITE_HEAT));
    return cell;
}

SHARED uint runs_in_row(uint x, uint width)
{
    return (x + width + WRITE_RUN - 1u) / WRITE_RUN - x / WRITE_RUN;
}

SHARED void write_run(Grid grid, uint item)
{
    uint first = argument(grid, WRITE_X);
    uint end = first + argument(grid, WRITE_WIDTH);
    uint runs = runs_in_row(first, end - first);
    uint row = item / runs;
    uint start = (first / WRITE_RUN + item % runs) * WRITE_RUN;
    uint y = argument(grid, WRITE_Y) + row;
    if (argument(grid, WRITE_HAS_SPANS) != 0u) {
        first = first_buffer(grid, row) & 0xffffu;
        end = first_buffer(grid, row) >> 16u;
    }

    bool changed = false;
    for (uint x = most(start, first); x < least(start + WRITE_RUN, end); x++) {
        uint index = index_of(grid, x, y);
        changed = store_cell(grid, index, written(grid, cell_at(grid, index), x, y)) || changed;
    }
    if (changed)
        mark_around(grid, start, y, chunks_woken(start, y));
    if (changed && argument(grid, WRITE_ACTION) == ACTION_THROW)
        note_event(grid, start, y);
}

#endif
