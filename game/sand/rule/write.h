/* A write to the grid: filling, painting, pouring and draining are all this one operation. */
#ifndef TP_SAND_WRITE_H
#define TP_SAND_WRITE_H

#include "sand/rule/cell.h"

/* What a write may replace: one material, by its id, or one of these. */
#define OVER_ANYTHING 0x10000u
#define OVER_GAS 0x10001u
#define OVER_LOOSE 0x10002u /* all that moves */

#ifndef GL_core_profile
typedef struct Write Write;
#endif

struct Write {
    uint x, y, width, height; /* inside the border, and not empty */
    uint material;
    uint heat;
    uint over;
    uint chance; /* for each cell, out of TP_CERTAIN */
    uint key;
};

SHARED Cell written(Tables tables, Write write, Cell cell, uint x, uint y)
{
    uint draw = draw_at(x, y, write.key);
    if (write.chance < TP_CERTAIN && redraw(draw, 1u) >> 8u >= write.chance)
        return cell;

    uint traits = material_word(tables, cell.matter, TP_MATERIAL_TRAITS);
    uint moves = look_up_category(tables, traits & TP_TRAIT_CATEGORY) & 0xffffu;
    if (write.over == OVER_ANYTHING || write.over == (cell.matter & CELL_MATERIAL) ||
        (write.over == OVER_GAS && (traits & TP_TRAIT_MIXES) != 0u) ||
        (write.over == OVER_LOOSE && moves != 0u)) {
        traits = material_word(tables, write.material, TP_MATERIAL_TRAITS);
        cell.matter = new_matter(write.material, traits, draw);
        cell.heat = write.heat;
    }
    return cell;
}

#endif
