/* Bodies' pixels going into the grid and out of it. The buffers are the slots, the stamps and the
 * results; stamp-layout.h describes their words. What a pixel displaces waits among the results,
 * for evict.h. */
#ifndef TP_SAND_STAMP_H
#define TP_SAND_STAMP_H

#include "sand/rule/particle.h"
#include "sand/rule/stamp-layout.h"

#define slot_matter(grid, slot) first_buffer(grid, (slot)*STAMP_WORDS)
#define slot_heat(grid, slot) first_buffer(grid, (slot)*STAMP_WORDS + 1u)
#define slot_cell(grid, slot) first_buffer(grid, (slot)*STAMP_WORDS + 2u)
#define stamp_word(grid, item, word) second_buffer(grid, (item)*STAMP_WORDS + (word))
#define displaced_count(grid) third_buffer(grid, 0u)
#define displaced_word(grid, entry, word) \
    third_buffer(grid, STAMP_RESULTS + (entry)*STAMP_DISPLACED_WORDS + (word))

#define DISPLACED_ITEM 0u
#define DISPLACED_MATTER 1u /* 0 once it is in the grid again */
#define DISPLACED_HEAT 2u
#define DISPLACED_GOAL 3u /* the cell that it has claimed, or one of these: */
#define GOAL_NONE 0xffffffffu
#define GOAL_FLIGHT 0xfffffffeu

#define PIXEL_BITS (CELL_MATERIAL | CELL_SHADE)
#define WHOLE_PUSH (1 << STAMP_PUSH_FRACTION)

/* In the planes. */
STRUCT(Spot)
{
    uint x, y;
};

SHARED Spot spot_of(uint cell)
{
    Spot spot;
    spot.x = (cell & 0xffffu) + BORDER;
    spot.y = (cell >> 16u) + BORDER;
    return spot;
}

SHARED Spot beside(Spot spot, int x, int y)
{
    spot.x += to_uint(x);
    spot.y += to_uint(y);
    return spot;
}

#define matter_in(grid, spot) matter_at(grid, index_of(grid, (spot).x, (spot).y))
#define heat_in(grid, spot) heat_at(grid, index_of(grid, (spot).x, (spot).y))

SHARED void empty_spot(Grid grid, Spot spot)
{
    put_cell(grid, spot.x, spot.y, AIR, new_heat(tables_of(grid), AIR));
}

/* Pushes */

STRUCT(Push)
{
    int x, y;
};

SHARED Push push_in(uint detail)
{
    Push push;
    push.x = to_int((detail & 0xfffu) ^ 0x800u) - 0x800;
    push.y = to_int(((detail >> 12u) & 0xfffu) ^ 0x800u) - 0x800;
    return push;
}

/* A push in each tick. */
SHARED uint velocity_for(Push push)
{
    return velocity_of(push.x * (256 / WHOLE_PUSH), push.y * (256 / WHOLE_PUSH));
}

/* Slots */

SHARED void create_pixel(Grid grid, uint item)
{
    uint slot = stamp_word(grid, item, 0u) & STAMP_SLOT;
    uint cell = stamp_word(grid, item, 1u);
    uint material = stamp_word(grid, item, 2u);
    uint matter = new_matter(tables_of(grid), material, scramble(slot + 1u));
    uint heat = new_heat(tables_of(grid), material);
    if (cell != STAMP_NOWHERE) {
        Spot spot = spot_of(cell);
        uint there = matter_in(grid, spot);
        bool is_held = (there & CELL_BODY) != 0u;
        if ((there & CELL_MATERIAL) == material &&
            (is_held || (stamp_word(grid, item, 0u) & STAMP_TAKES) != 0u)) {
            matter = there;
            heat = heat_in(grid, spot);
            if (!is_held)
                empty_spot(grid, spot);
        }
    }
    slot_matter(grid, slot) = matter & PIXEL_BITS;
    slot_heat(grid, slot) = heat;
    slot_cell(grid, slot) = STAMP_NOWHERE;
}

/* It becomes what its material breaks into. If no particle is to be had, it stays as a cell. */
SHARED void crumble_pixel(Grid grid, uint item)
{
    uint slot = stamp_word(grid, item, 0u);
    uint detail = stamp_word(grid, item, 2u);
    uint matter = slot_matter(grid, slot);
    uint heat = slot_heat(grid, slot);
    bool is_laid = slot_cell(grid, slot) != STAMP_NOWHERE;
    uint cell = is_laid ? slot_cell(grid, slot) : stamp_word(grid, item, 1u);
    slot_matter(grid, slot) = 0u;
    slot_cell(grid, slot) = STAMP_NOWHERE;
    if (matter == 0u || cell == STAMP_NOWHERE)
        return;
    Spot spot = spot_of(cell);
    if (is_laid) {
        matter = matter_in(grid, spot);
        heat = heat_in(grid, spot);
        if ((matter & CELL_BODY) == 0u)
            return;
    }
    Tables tables = tables_of(grid);
    uint debris = debris_of(tables, matter);
    if (debris != (matter & CELL_MATERIAL))
        heat = heat_for(tables, debris, warmth_of(thermal_of(tables, matter), heat));
    matter = new_matter(tables, debris, matter & CELL_SHADE);
    if (throw_cell(grid, item, spot.x, spot.y, matter, heat, velocity_for(push_in(detail)))) {
        if (is_laid)
            empty_spot(grid, spot);
    } else if (is_laid) {
        put_cell(grid, spot.x, spot.y, matter, heat);
    }
}

/* Argument 0: the heat word of air. */
SHARED void lift_pixel(Grid grid, uint item)
{
    uint flags = stamp_word(grid, item, 0u);
    uint slot = flags & STAMP_SLOT;
    Spot spot = spot_of(stamp_word(grid, item, 1u));
    uint matter = matter_in(grid, spot);
    bool is_held = (matter & CELL_BODY) != 0u;
    uint report = 0u;
    if ((flags & STAMP_COPY) == 0u && slot_cell(grid, slot) != STAMP_NOWHERE) {
        uint pixel = is_held ? matter & PIXEL_BITS : 0u;
        if (((pixel ^ slot_matter(grid, slot)) & CELL_MATERIAL) != 0u)
            report = (slot << STAMP_REPORT_SHIFT) | (pixel & CELL_MATERIAL);
        slot_matter(grid, slot) = pixel;
        slot_heat(grid, slot) = heat_in(grid, spot);
        slot_cell(grid, slot) = STAMP_NOWHERE;
    }
    third_buffer(grid, STAMP_RESULTS + item) = report;
    if (is_held && (flags & STAMP_RESTS) == 0u)
        store_cell(grid, index_of(grid, spot.x, spot.y), cell_of(AIR, argument(grid, 0u)));
}

/* A pixel that meets a solid, or a loose cell for which there is no particle, waits in its slot. */
SHARED void place_pixel(Grid grid, uint item)
{
    uint flags = stamp_word(grid, item, 0u);
    uint slot = flags & STAMP_SLOT;
    uint cell = stamp_word(grid, item, 1u);
    Spot spot = spot_of(cell);
    uint pixel = slot_matter(grid, slot);
    uint there = matter_in(grid, spot);
    bool is_held = (there & CELL_BODY) != 0u;
    if (pixel == 0u) {
        if (is_held)
            empty_spot(grid, spot);
        return;
    }
    if (!is_held && (there & CELL_MATERIAL) != AIR) {
        if (kind_of(tables_of(grid), there) == KIND_SOLID || item >= pool_room(grid))
            return;
        uint entry = atomic_add(displaced_count(grid), 1u);
        displaced_word(grid, entry, DISPLACED_ITEM) = item;
        displaced_word(grid, entry, DISPLACED_MATTER) = there;
        displaced_word(grid, entry, DISPLACED_HEAT) = heat_in(grid, spot);
        displaced_word(grid, entry, DISPLACED_GOAL) = GOAL_NONE;
    }
    if (store_cell(grid, index_of(grid, spot.x, spot.y),
                   cell_of(pixel | CELL_BODY, slot_heat(grid, slot))) &&
        (flags & STAMP_RESTS) != 0u)
        mark_around(grid, spot.x, spot.y, chunks_woken(spot.x, spot.y));
    if ((flags & STAMP_COPY) == 0u)
        slot_cell(grid, slot) = cell;
}

/* Lifting and placing leave it to this to wake the chunks that a body has crossed, which is far
 * quicker than cell by cell. The stamp's cell and detail are the two ends of a row of them. */
SHARED void wake_row(Grid grid, uint item)
{
    Spot from = spot_of(stamp_word(grid, item, 1u));
    Spot to = spot_of(stamp_word(grid, item, 2u));
    for (uint chunk = chunk_at(grid, from.x, from.y); chunk <= chunk_at(grid, to.x, to.y); chunk++)
        raise_flags(grid, chunk, FLAGS_TOUCHED);
}

/* Reads a rectangle into the first buffer, or erases the cells for which that has a material. The
 * arguments are whether to erase, x, y and the width. */
SHARED void visit_rectangle(Grid grid, uint item)
{
    uint width = argument(grid, 3u);
    Spot spot =
        spot_of((argument(grid, 1u) + item % width) | ((argument(grid, 2u) + item / width) << 16u));
    uint matter = matter_in(grid, spot);
    if (argument(grid, 0u) == 0u) {
        uint flags =
            kind_of(tables_of(grid), matter) | ((matter & CELL_BODY) != 0u ? STAMP_READ_BODY : 0u);
        first_buffer(grid, item) = (matter & CELL_MATERIAL) | (flags << 16u);
    } else if (first_buffer(grid, item) != AIR) {
        empty_spot(grid, spot);
    }
}

#endif
