/* Which cell of a chunk's column sends its probe: the part of level.h that looks at every cell. */
#ifndef TP_SAND_PROBER_H
#define TP_SAND_PROBER_H

#include "sand/rule/cell.h"

#define NO_PROBER 0u

/* Each column's is different. */
SHARED Lanes ticket_of(Lanes x, Lanes bottom, uint key)
{
    return draw_at(x, bottom, key);
}

/* Now and then a buried cell probes both ways: it may be all that joins two pools. */
SHARED Lanes probes_buried(Lanes draw)
{
    return is_zero(draw & 0xf0u);
}

/* The flags that the column's prober must have. */
SHARED Lanes wanted_of_prober(Lanes x, uint bottom, uint key)
{
    return ~probes_buried(redraw(ticket_of(x, splat(bottom), key), 1u)) & CELL_SURFACE;
}

/* The prober is the lowest restless cell that fits: any above it may be drops that are still
 * falling. This gives `y` if the cell there fits, and else what was found before. */
SHARED Lanes lower_prober(Lanes found, Lanes matter, uint y, Lanes wanted)
{
    Lanes fits =
        same(matter & (wanted | CELL_EVENT | CELL_BODY), wanted) & ~is_zero(matter & CELL_UNREST);
    return pick(fits, splat(y), found);
}

#endif
