/* Explosions. A blast sends a ray from its centre to each cell of the square around it. A ray's
 * power falls with distance and with all that it breaks, and the first cell that is at least that
 * hard stops it. Rays only give cells events, so those of all blasts can run at once.
 *
 * Of the rules that ask for a blast within one patch of 8 x 8 cells in a tick, the strongest gets
 * it. That bounds the work, and the list can never be full. */
#ifndef TP_SAND_BLAST_H
#define TP_SAND_BLAST_H

#include "sand/rule/event.h"

#define PATCH_SHIFT 3u

/* A ray loses one part in this of the hardness of each cell that it breaks. */
#define SHIELDING 12u

STRUCT(Blast)
{
    uint x, y;
    uint radius;
    uint force; /* in hardness steps */
};

/* `order` is the rule's word. A patch's word is the force, the radius and the place in it. */
SHARED void light_fuse(Grid grid, uint x, uint y, uint order)
{
    uint patch_number =
        (y >> PATCH_SHIFT) * (shape_of(grid).pitch >> PATCH_SHIFT) + (x >> PATCH_SHIFT);
    uint word = ((order >> 16u) << 12u) | ((order & 63u) << 6u) | ((y & 7u) << 3u) | (x & 7u);
    if (atomic_most(array_at(grid, LEDGER_PATCHES, patch_number), word) == 0u)
        append(grid, LIST_FUSES, patch_number);
}

/* Takes each listed fuse out of its patch, for the next tick's sake. */
SHARED void collect_fuse(Grid grid, uint place, uint lane)
{
    if (lane != 0u)
        return;
    uint patch_number = list_entry(grid, LIST_FUSES, place);
    array_at(grid, LEDGER_BLASTS, place) = array_at(grid, LEDGER_PATCHES, patch_number);
    array_at(grid, LEDGER_PATCHES, patch_number) = 0u;
}

/* Debris goes outwards and somewhat up, so that it clears the crater. */
SHARED uint broken_event(int along_x, int along_y, uint power)
{
    int speed = bounded(5 + to_int(power) / 40, 0, 22); /* quarters of a cell a tick */
    int reach = length_of(along_x, along_y);
    int x = quotient(along_x * speed, reach);
    int y = quotient(along_y * speed, along_y < 0 ? 4 * reach : reach) + speed / 3 + 2;
    return EVENT_BROKEN | (to_uint(32 + x) << 16u) | (to_uint(32 + y) << 22u);
}

/* There are 8 * radius rays. Each crosses one side of a cell at a time, as particles do. */
SHARED void cast_ray(Grid grid, Blast blast, uint ray)
{
    Tables tables = tables_of(grid);
    int radius = to_int(blast.radius);
    int along = to_int(ray >> 2u) - radius;
    int toward_x = (ray & 1u) != 0u ? radius : along;
    int toward_y = (ray & 1u) != 0u ? -along : radius;
    toward_x = (ray & 2u) != 0u ? -toward_x : toward_x;
    toward_y = (ray & 2u) != 0u ? -toward_y : toward_y;

    uint limit = blast.radius * blast.radius + blast.radius;
    uint x = blast.x;
    uint y = blast.y;
    uint spent = 0u;
    for (int gone_x = 0, gone_y = 0; is_inside(grid, x, y);) {
        uint distance = to_uint(gone_x * gone_x + gone_y * gone_y);
        if (distance >= limit)
            break;
        uint power = most(blast.force * (limit - distance) / limit - spent / SHIELDING, 0u);
        uint index = index_of(grid, x, y);
        uint matter = atomic_peek(matter_at(grid, index));
        Quad record = material_quad(tables, matter, TP_MATERIAL_TRAITS);
        bool gas = (record.z & TP_NATURE_KIND) == KIND_GAS;
        if (power <= (gas ? 0u : record.w >> 16u))
            break;
        spent += gas ? 0u : record.w >> 16u;

        /* A gas changes only in the heart of the blast. */
        if (!gas || (2u * distance < limit && ((record.w ^ matter) & CELL_MATERIAL) != 0u)) {
            atomic_most(matter_at(grid, index),
                        with_event(matter, broken_event(toward_x, toward_y, power)));
            note_event(grid, x, y);
        }

        bool across = (2 * gone_x + 1) * magnitude(toward_y) <
                      (2 * gone_y + 1) * magnitude(toward_x) + to_int(ray & 1u);
        gone_x += across ? 1 : 0;
        gone_y += across ? 0 : 1;
        x = wrapped(x + (across ? (toward_x > 0 ? 1u : ~0u) : 0u), period_x(grid));
        y = wrapped(y + (across ? 0u : (toward_y > 0 ? 1u : ~0u)), period_y(grid));
    }
}

/* The blasts of rules. Argument 0, unless it is 0, is where the third buffer takes two words for
 * each: x | y, and radius | force. */
SHARED void detonate(Grid grid, uint place, uint lane)
{
    uint patch_number = list_entry(grid, LIST_FUSES, place);
    uint word = array_at(grid, LEDGER_BLASTS, place);
    uint patches_in_row = shape_of(grid).pitch >> PATCH_SHIFT;
    Blast blast;
    blast.x = ((patch_number % patches_in_row) << PATCH_SHIFT) | (word & 7u);
    blast.y = ((patch_number / patches_in_row) << PATCH_SHIFT) | ((word >> 3u) & 7u);
    blast.radius = (word >> 6u) & 63u;
    blast.force = word >> 12u;
    for (uint ray = lane; ray < 8u * blast.radius; ray += LIST_WIDTH)
        cast_ray(grid, blast, ray);
    if (lane == 0u && argument(grid, 0u) != 0u) {
        third_buffer(grid, argument(grid, 0u) + 2u * place) = blast.x | (blast.y << 16u);
        third_buffer(grid, argument(grid, 0u) + 2u * place + 1u) =
            blast.radius | (blast.force << 16u);
    }
}

/* One blast from the host, an item for each ray. Arguments: x, y, radius and force. */
SHARED void explode(Grid grid, uint item)
{
    Blast blast;
    blast.x = argument(grid, 0u);
    blast.y = argument(grid, 1u);
    blast.radius = argument(grid, 2u);
    blast.force = argument(grid, 3u);
    cast_ray(grid, blast, item);
}

#endif
