/* How a cell looks: a texel for each picture of render/effects/cells.h, red in the low byte. Light
 * that a cell gives off is added without alpha, so flames brighten what is behind them. */
#ifndef TP_SAND_LOOK_H
#define TP_SAND_LOOK_H

#include "render/effects/heat-scale.h"
#include "sand/rule/conduct.h"

/* How much of a wall each is to light. What can be seen through hardly is one. */
#define SOLIDITY_OF_POWDER 96u
#define SOLIDITY_OF_GLASS 14u
#define LEAST_OPAQUE_ALPHA 240u

STRUCT(Look)
{
    Lanes color;
    Lanes traits;
};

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

SHARED Lanes heat_level(Lanes warmth)
{
    Lanes mild =
        signed_shift(warmth + (16u << HEAT_MILD_SHIFT), 5u + HEAT_MILD_SHIFT) + HEAT_MILD_BASE;
    Lanes hot = signed_shift(warmth, 5u + HEAT_HOT_SHIFT) + HEAT_HOT_BASE;
    Lanes fierce = signed_shift(warmth, 5u + HEAT_FIERCE_SHIFT) + HEAT_FIERCE_BASE;
    return most(least(least(mild, hot), least(fierce, splat(255u))), splat(0u));
}

SHARED Lanes solidity_for(Lanes nature, Lanes alpha)
{
    Lanes opaque = (has(nature, TP_NATURE_SOLID) & 255u) |
                   (has(nature, TP_NATURE_POWDER) & SOLIDITY_OF_POWDER);
    return pick(exceeds(splat(LEAST_OPAQUE_ALPHA), alpha), least(opaque, splat(SOLIDITY_OF_GLASS)),
                opaque);
}

SHARED Look look_of(Tables tables, Lanes matter, Lanes heat)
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

    /* A hot gas is too thin to give much light, unless it is a flame. */
    Lanes radiance = (glow * cooled >> 8u) + pick(gas, red >> 2u, red - (red >> 2u));
    Look look;
    look.traits = least(radiance * coverage >> 8u, splat(255u)) |
                  (solidity_for(motion.z, alpha) << 8u) |
                  (has(motion.z, TP_NATURE_LIQUID) & 0xff0000u) | (heat_level(warmth) << 24u);

    alpha -= (alpha * glow >> 9u) & gas;
    look.color = channel(color, 0u, brightness + (glow >> 2u), lit, red) |
                 channel(color, 8u, dimmed, lit, green) | channel(color, 16u, dimmed, lit, blue) |
                 (alpha << 24u);
    return look;
}

#endif
