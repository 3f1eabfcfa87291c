#version 450
/* Finds the prober of each column of an awake chunk, and sends its probe. */
#include "sand/rule/level.h"

void probe_column(Grid grid, uint place, uint lane)
{
    uint chunk = list_entry(grid, LIST_AWAKE, place);
    uint x = chunk_left(grid, chunk) + lane;
    uint bottom = chunk_bottom(grid, chunk);
    uint wanted = wanted_of_prober(x, bottom, argument(grid, 0u));
    uint end = min(bottom + CHUNK_SIDE, BORDER + shape_of(grid).height);
    uint found = NO_PROBER;
    for (uint y = max(bottom, BORDER); y < end && found == NO_PROBER; y++)
        found = lower_prober(found, matter_at(grid, index_of(grid, x, y)), y, wanted);
    transfer_end(grid, place, lane, 0u) = NOWHERE;
    if (is_inside(grid, x, found))
        bid(grid, place, x, found);
}

LIST_MAIN(probe_column, LIST_AWAKE)
