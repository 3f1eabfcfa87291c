/* Operations on the grid as a whole: its chunks' flags, and its edges. */
#ifndef TP_SAND_CHUNKS_H
#define TP_SAND_CHUNKS_H

#include "sand/rule/grid.h"

/* Arguments 0 to 3 are a rectangle of chunks: the first column and row, and how many of each. */
SHARED uint chunk_of_item(Grid grid, uint item)
{
    return (argument(grid, 1u) + item / argument(grid, 2u)) * shape_of(grid).chunk_columns +
           argument(grid, 0u) + item % argument(grid, 2u);
}

SHARED void touch_chunk(Grid grid, uint item)
{
    array_at(grid, LEDGER_FLAGS, chunk_of_item(grid, item)) |= FLAGS_TOUCHED;
}

/* Lists the chunks of a rectangle that have a flag, and clears that. Argument 4 is the list and 5
 * the flag. Chunks outside the rectangle in 6 to 9 are listed whatever their flags. */
SHARED void list_chunk(Grid grid, uint item)
{
    uint chunk = chunk_of_item(grid, item);
    uint flags = array_at(grid, LEDGER_FLAGS, chunk);
    uint column = argument(grid, 0u) + item % argument(grid, 2u) - argument(grid, 6u);
    uint row = argument(grid, 1u) + item / argument(grid, 2u) - argument(grid, 7u);
    if ((flags & argument(grid, 5u)) != 0u || column >= argument(grid, 8u) ||
        row >= argument(grid, 9u)) {
        array_at(grid, LEDGER_FLAGS, chunk) = flags & ~argument(grid, 5u);
        append(grid, argument(grid, 4u), chunk);
    }
}

SHARED uint ghost_count(uint width, uint height)
{
    return 2u * GHOST_DEPTH * (width + height + 2u * GHOST_DEPTH);
}

/* Ghosts are the cells just outside edges that are not walls. Over a void they are made air again,
 * and else copies of the cells at the far side. Those copies draw the same numbers as the
 * originals, so what leaves at one edge comes in at the other. Argument 0: the heat word of air. */
SHARED void refresh_ghost(Grid grid, uint item)
{
    uint width = shape_of(grid).width;
    uint height = shape_of(grid).height;
    uint beside = 2u * GHOST_DEPTH * height;
    uint long_side = width + 2u * GHOST_DEPTH;
    uint x = item < beside ? item % (2u * GHOST_DEPTH) : (item - beside) % long_side;
    uint y = item < beside ? item / (2u * GHOST_DEPTH) + GHOST_DEPTH : (item - beside) / long_side;
    x += BORDER - GHOST_DEPTH + (item < beside && x >= GHOST_DEPTH ? width : 0u);
    y += BORDER - GHOST_DEPTH + (item >= beside && y >= GHOST_DEPTH ? height : 0u);

    Cell cell = cell_of(AIR, argument(grid, 0u));
    if (shape_of(grid).edges == EDGES_WRAP)
        cell = cell_at(grid, index_of(grid, wrapped(x, width), wrapped(y, height)));

    /* The top row lies under the border, which would take its surface away again in every tick. */
    uint dropped = (cell.matter & CELL_EVENT) != 0u ? CELL_SPARE | CELL_UNREST : 0u;
    dropped |= y == BORDER + height + GHOST_DEPTH - 1u ? CELL_SURFACE : 0u;
    put_cell(grid, x, y, cell.matter & ~dropped, cell.heat);
}

#endif
