#version 450
/* Copies the changed chunks' matter and heat to the first two buffers, and their numbers to the
 * third, from argument 0 on. A thread has a column, so that each row is one wide write. */
#include "sand/rule/grid.h"

void pack_column(Grid grid, uint place, uint lane)
{
    uint chunk = list_entry(grid, LIST_CHANGED, place);
    uint foot = index_of(grid, chunk_left(grid, chunk) + lane, chunk_bottom(grid, chunk));
    for (uint row = 0u; row < CHUNK_SIDE; row++) {
        uint packed_index = place * CHUNK_CELLS + row * CHUNK_SIDE + lane;
        first_buffer(grid, packed_index) = matter_at(grid, foot + row * shape_of(grid).pitch);
        second_buffer(grid, packed_index) = heat_at(grid, foot + row * shape_of(grid).pitch);
    }
    if (lane == 0u)
        third_buffer(grid, argument(grid, 0u) + place) = chunk;
}

LIST_MAIN(pack_column, LIST_CHANGED)
