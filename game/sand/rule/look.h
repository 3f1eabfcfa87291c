/* The colour of a cell: red in the low byte, premultiplied by alpha. Light that a cell gives off is
 * added without alpha, so flames brighten what is behind them. */
#ifndef TP_SAND_LOOK_H
#define TP_SAND_LOOK_H

#include "sand/rule/conduct.h"

/* 0 to 255 as the temperature goes from `from` degrees above the room's to 256 << `slowness` more.
 */
SHARED Lanes heat_ramp(Lanes warmth, uint from, uint slowness)
{
    Lanes rise = signed_shift(warmth - from * 32u, 5u + slowness);
    return least(most(rise, splat(0u)), splat(255u));
}

/* `brightness` and `coverage` are in 256ths. */
SHARED Lanes channel(Lanes color, uint shift, Lanes brightness, Lanes coverage, Lanes light)
{
    Lanes value = ((((color >> shift) & 255u) * brightness >> 8u) + light) * coverage >> 8u;
    return least(value, splat(255u)) << shift;
}

SHARED Lanes color_of(Tables tables, Lanes matter, Lanes heat)
{
    Lanes material = matter & CELL_MATERIAL;
    Quad motion = record_quad(tables, material, TP_MATERIAL_TRAITS);
    Quad rules = record_quad(tables, material, TP_MATERIAL_RULES);
    Lanes color = rules.w;
    Lanes warmth = held_warmth(heat, record_quad(tables, material, TP_MATERIAL_THERMAL));
    Lanes traits = motion.x;
    Lanes variation = (motion.z >> TP_NATURE_VARIATION_SHIFT) & 255u;
    Lanes glow = motion.z >> TP_NATURE_GLOW_SHIFT;

    Lanes shade = ((matter & CELL_SHADE) >> (CELL_SHADE_SHIFT - 1u)) - 15u;
    Lanes brightness = signed_shift(shade * variation, 4u) + 256u;
    brightness += has(matter, CELL_SURFACE) & has(traits, TP_TRAIT_LEVELS) & 56u;

    /* Over a lifetime gases thin out, and what glows dies down through red. */
    Lanes age = heat & CELL_AGE & has(rules.z, TP_AGEING_VARIES);
    Lanes gas = has(traits, TP_TRAIT_MIXES);
    Lanes alpha = (color >> 24u) * (256u - ((age * age >> 8u) & gas)) >> 8u;
    Lanes cooled = 256u - (age * glow * 3u >> 10u);
    Lanes coverage = alpha + (alpha >> 7u);
    Lanes lit = coverage + ((coverage * glow >> 9u) & gas);

    /* Anything hot shines red, then yellow, then white; a material's own glow takes its place. */
    Lanes shine = 256u - glow;
    Lanes red = heat_ramp(warmth, 350u, 1u) * shine >> 8u;
    Lanes green = heat_ramp(warmth, 700u, 2u) * shine >> 8u;
    Lanes blue = heat_ramp(warmth, 1300u, 2u) * shine >> 8u;
    Lanes dimmed = brightness * (cooled - (red * cooled >> 9u)) >> 8u;

    alpha -= (alpha * glow >> 9u) & gas;
    return channel(color, 0u, brightness + (glow >> 2u), lit, red) |
           channel(color, 8u, dimmed, lit, green) | channel(color, 16u, dimmed, lit, blue) |
           (alpha << 24u);
}

#endif
