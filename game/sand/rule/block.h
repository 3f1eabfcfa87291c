/* The rule of the automaton. Each of a tick's four phases tiles the grid with blocks of 2 x 2
 * cells, at its own offset, and changes every block by itself.
 *
 * Phases 0 and 1 between them hold each pair of neighbours once, so that is when heat flows and
 * neighbours react. Cells age and change alone in phase 2, liquids calm down in phase 3, and things
 * move in all four. */
#ifndef TP_SAND_BLOCK_H
#define TP_SAND_BLOCK_H

#include "sand/rule/change.h"
#include "sand/rule/move.h"

#define PHASES 4u

/* (0, 0), (1, 1), (1, 0), (0, 1): the rows shift every time, so a grain can fall in each phase. */
SHARED uint phase_offset_x(uint phase)
{
    return ((phase + 1u) >> 1u) & 1u;
}

SHARED uint phase_offset_y(uint phase)
{
    return phase & 1u;
}

SHARED Lanes calmed(Lanes matter)
{
    return matter - (~is_zero(matter & CELL_UNREST) & CELL_UNREST_STEP);
}

/* Takes the cells' matter and heat. (x, y) is the bottom left cell, and `key` the phase's. */
SHARED Block run_block(Tables tables, Block block, Lanes x, Lanes y, uint phase, uint key)
{
    Lanes matter = block.a.matter | block.b.matter | block.c.matter | block.d.matter;
    Lanes heat = block.a.heat | block.b.heat | block.c.heat | block.d.heat;
    block.live = matter & CELL_UNREST;
    uint air_traits = table_word(tables, TP_TABLE_MATERIALS + TP_MATERIAL_TRAITS);
    if (!any_lane(matter | heat) && (air_traits & (TP_TRAIT_TOUCHES | TP_TRAIT_UNSTABLE)) == 0u)
        return block;

    block.a.traits = material_word(tables, block.a.matter, TP_MATERIAL_TRAITS);
    block.b.traits = material_word(tables, block.b.matter, TP_MATERIAL_TRAITS);
    block.c.traits = material_word(tables, block.c.matter, TP_MATERIAL_TRAITS);
    block.d.traits = material_word(tables, block.d.matter, TP_MATERIAL_TRAITS);
    Lanes draw = draw_at(x, y, key);

    if (phase < 2u) {
        if (any_lane(heat >> CELL_ENERGY_SHIFT))
            block = conduct_in_block(tables, block, redraw(draw, 1u));
        block = react_in_block(tables, block, draw);
    } else if (phase == 2u) {
        block = change_in_block(tables, block, draw);
    } else {
        block.a.matter = calmed(block.a.matter);
        block.b.matter = calmed(block.b.matter);
        block.c.matter = calmed(block.c.matter);
        block.d.matter = calmed(block.d.matter);
    }
    return move_in_block(tables, block, draw);
}

#endif
