/* Asking the tables about one cell, and making cells. `matter` may be just a material's id. */
#ifndef TP_SAND_MATERIAL_H
#define TP_SAND_MATERIAL_H

#include "sand/rule/conduct.h"
#include "sand/rule/move.h"

#define KIND_GAS TP_NATURE_GAS
#define KIND_LIQUID TP_NATURE_LIQUID
#define KIND_POWDER TP_NATURE_POWDER
#define KIND_SOLID TP_NATURE_SOLID

#define material_word(tables, matter, word) record_word(tables, (matter)&CELL_MATERIAL, word)
#define material_quad(tables, matter, word) record_quad(tables, (matter)&CELL_MATERIAL, word)

STRUCT(Cell)
{
    uint matter;
    uint heat;
};

SHARED Cell cell_of(uint matter, uint heat)
{
    Cell cell;
    cell.matter = matter;
    cell.heat = heat;
    return cell;
}

/* Rounds towards zero; `divisor` is positive. GLSL leaves division of negative numbers open. */
SHARED int quotient(int number, int divisor)
{
    return number < 0 ? -to_int(to_uint(-number) / to_uint(divisor))
                      : to_int(to_uint(number) / to_uint(divisor));
}

SHARED int magnitude(int number)
{
    return number < 0 ? -number : number;
}

SHARED int bounded(int number, int low, int high)
{
    return number < low ? low : number > high ? high : number;
}

SHARED uint kind_of(Tables tables, uint matter)
{
    return material_word(tables, matter, TP_MATERIAL_NATURE) & TP_NATURE_KIND;
}

/* What it breaks into, which may be itself. */
SHARED uint debris_of(Tables tables, uint matter)
{
    return material_word(tables, matter, TP_MATERIAL_DEBRIS) & 0xffffu;
}

/* From the words TP_MATERIAL_TRAITS and TP_MATERIAL_SWAPS. */
SHARED Mover mover_with(uint matter, uint traits, uint swaps)
{
    Mover mover;
    mover.stuff = matter & 0xffffu;
    mover.state = matter >> CELL_STATE_SHIFT;
    mover.traits = traits & 0xffffu;
    mover.moves = traits >> 16u;
    mover.category = swaps & 0xffffu;
    mover.partners = swaps >> 16u;
    return mover;
}

SHARED Quad motion_of(Tables tables, uint matter)
{
    return material_quad(tables, (matter & CELL_BODY) != 0u ? EDGE : matter, TP_MATERIAL_TRAITS);
}

SHARED Mover mover_of(Tables tables, uint matter)
{
    Quad motion = motion_of(tables, matter);
    return mover_with(matter, motion.x, motion.y);
}

/* Air has no shade, so that moving it about leaves no trace. */
SHARED uint new_matter(Tables tables, uint material, uint draw)
{
    uint traits = material_word(tables, material, TP_MATERIAL_TRAITS);
    uint flow = (has(traits, TP_TRAIT_PROBES) & CELL_UNREST) |
                (has(traits, TP_TRAIT_LEVELS) & draw & CELL_HEADS_RIGHT);
    return material == AIR ? AIR : material | (draw & CELL_SHADE) | flow;
}

/* A cell stays part of a body only as a solid. */
SHARED uint turned_into(Tables tables, uint matter, uint material, uint draw)
{
    uint body = kind_of(tables, material) == KIND_SOLID ? matter & CELL_BODY : 0u;
    return new_matter(tables, material, draw) | body;
}

/* Heat */

/* All that gives a heat word its meaning. */
STRUCT(Thermal)
{
    uint flags; /* with the response */
    int lower, upper;
    int lower_length, upper_length;
    int own_warmth;
};

SHARED Thermal thermal_of(Tables tables, uint matter)
{
    Quad first = material_quad(tables, matter, TP_MATERIAL_THERMAL);
    Quad second = material_quad(tables, matter, TP_MATERIAL_LATENT);
    Thermal thermal;
    thermal.flags = first.x & (TP_THERMAL_RESPONSE | TP_THERMAL_FIXED);
    thermal.lower = to_int(signed_low(first.y) << TP_COARSE_SHIFT);
    thermal.upper = to_int(signed_high(first.y) << TP_COARSE_SHIFT);
    thermal.lower_length = to_int((second.x & 0xffffu) << TP_COARSE_SHIFT);
    thermal.upper_length = to_int((second.x >> 16u) << TP_COARSE_SHIFT);
    thermal.own_warmth = to_int(second.y);
    return thermal;
}

SHARED int response_of(Thermal thermal)
{
    return to_int(thermal.flags & TP_THERMAL_RESPONSE);
}

SHARED bool is_fixed(Thermal thermal)
{
    return (thermal.flags & TP_THERMAL_FIXED) != 0u;
}

SHARED int warmth_of(Thermal thermal, uint heat)
{
    int sensible = to_int(sensible_heat(heat, thermal.flags));
    return sensible - bounded(sensible - thermal.upper, 0, thermal.upper_length) +
           bounded(thermal.lower - sensible, 0, thermal.lower_length);
}

/* The energy for which warmth_of() gives exactly `warmth`, with no plateau begun. */
SHARED int energy_for(Thermal thermal, int warmth)
{
    warmth = is_fixed(thermal) ? thermal.own_warmth : bounded(warmth, TP_COLDEST, TP_HOTTEST);
    int sensible = warmth + (warmth > thermal.upper ? thermal.upper_length : 0) -
                   (warmth < thermal.lower ? thermal.lower_length : 0);
    int round_up = sensible > 0 ? response_of(thermal) - 1 : 0;
    return quotient(sensible * (1 << TP_RESPONSE_SHIFT) + round_up, response_of(thermal));
}

SHARED int energy_of(uint heat)
{
    return to_int(signed_shift(heat, CELL_ENERGY_SHIFT));
}

SHARED uint with_energy(uint heat, int energy)
{
    return (to_uint(energy) << CELL_ENERGY_SHIFT) | (heat & CELL_AGE);
}

/* The heat word of a new cell at this warmth, or at its material's own. */
SHARED uint heat_for(Tables tables, uint material, int warmth)
{
    return with_energy(0u, energy_for(thermal_of(tables, material), warmth));
}

SHARED uint new_heat(Tables tables, uint material)
{
    Thermal thermal = thermal_of(tables, material);
    return with_energy(0u, energy_for(thermal, thermal.own_warmth));
}

/* Adds sensible heat, within the range of temperatures. */
SHARED uint warmed(Thermal thermal, uint heat, int sensible)
{
    int gain = quotient(sensible * (1 << TP_RESPONSE_SHIFT), response_of(thermal));
    return with_energy(heat, bounded(energy_of(heat) + gain, energy_for(thermal, TP_COLDEST),
                                     energy_for(thermal, TP_HOTTEST)));
}

/* The nearest warmth at which a material lasts: water that a rule makes steam is not cold. */
SHARED int lasting_warmth(Thermal thermal, int warmth)
{
    return bounded(warmth, thermal.lower, thermal.upper);
}

#endif
