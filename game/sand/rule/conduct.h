/* Heat flow. After the moves come two phases of change, at the offsets (0, 0) and (1, 1), whose
 * blocks between them hold each pair of neighbours once. Each conducts heat, and then names the
 * jobs that react.h has to look into; for most blocks there are none. */
#ifndef TP_SAND_CONDUCT_H
#define TP_SAND_CONDUCT_H

#include "sand/rule/cell.h"

#define CHANGE_PHASES 2u

/* A bit for each of a, b, c and d alone, or for the pairs a b, c d, a c and b d. */
#define JOBS_EARLY 0xfu
#define JOBS_PAIRS 0xf0u
#define JOBS_LATE 0xf00u

/* In 4096ths of a unit of energy a tick. Less than this is nothing, so that warm things sleep. */
#define LEAST_FLOW 128u

/* The two halves of a word, as signed numbers. */
SHARED Lanes signed_low(Lanes word)
{
    return signed_shift(word << 16u, 16u);
}

SHARED Lanes signed_high(Lanes word)
{
    return signed_shift(word, 16u);
}

SHARED Lanes sensible_heat(Lanes heat, Lanes thermal)
{
    Lanes energy = signed_shift(heat, CELL_ENERGY_SHIFT);
    return signed_shift(energy * (thermal & TP_THERMAL_RESPONSE), TP_RESPONSE_SHIFT);
}

/* `record` is the quad at TP_MATERIAL_THERMAL. This is the cell's warmth unless it is past the end
 * of a plateau, and then the cell changes within the tick. */
SHARED Lanes held_warmth(Lanes heat, Quad record)
{
    return least(most(sensible_heat(heat, record.x), signed_low(record.y) << TP_COARSE_SHIFT),
                 signed_high(record.y) << TP_COARSE_SHIFT);
}

/* 4096ths of the energy that one cell owes the other. */
SHARED Lanes pressure_between(Lanes warmth, Lanes thermal, Lanes other_warmth, Lanes other_thermal)
{
    Lanes difference = warmth - other_warmth;
    Lanes pressure = difference * least(thermal >> 16u, other_thermal >> 16u);
    return pressure & exceeds(most(difference, -difference), splat(1u)) &
           exceeds(most(pressure, -pressure), splat(LEAST_FLOW - 1u)) &
           ~has(thermal & other_thermal, TP_THERMAL_FIXED);
}

/* Rounded by chance: cutting it short would freeze every gentle gradient. */
SHARED Lanes flow_of(Lanes pressure, Lanes dither)
{
    return signed_shift(pressure + (dither & 0xfffu), 12u) << CELL_ENERGY_SHIFT;
}

SHARED Lanes may_touch(Quad one, Quad other)
{
    return ~is_zero(((one.w >> 16u) & other.w) | ((other.w >> 16u) & one.w));
}

SHARED Lanes may_change_alone(Lanes heat, Quad record, uint phase)
{
    if (phase == 0u)
        return has(record.x, TP_THERMAL_EARLY);
    Lanes coarse = signed_shift(sensible_heat(heat, record.x), TP_COARSE_SHIFT);
    return ~(exceeds(coarse, signed_low(record.z)) & exceeds(signed_high(record.z), coarse));
}

STRUCT(Conducted)
{
    Block heat;
    Lanes live; /* as in move.h */
    Lanes jobs;
};

/* What one cell loses another gains, so energy is kept exactly, but for fixed temperatures. */
SHARED Conducted conduct(Tables tables, Block matter, Block heat, Lanes draw, uint phase)
{
    Quad a = record_quad(tables, matter.a & CELL_MATERIAL, TP_MATERIAL_THERMAL);
    Quad b = record_quad(tables, matter.b & CELL_MATERIAL, TP_MATERIAL_THERMAL);
    Quad c = record_quad(tables, matter.c & CELL_MATERIAL, TP_MATERIAL_THERMAL);
    Quad d = record_quad(tables, matter.d & CELL_MATERIAL, TP_MATERIAL_THERMAL);
    Block warmth = block_of(held_warmth(heat.a, a), held_warmth(heat.b, b), held_warmth(heat.c, c),
                            held_warmth(heat.d, d));
    Lanes top = pressure_between(warmth.a, a.x, warmth.b, b.x);
    Lanes bottom = pressure_between(warmth.c, c.x, warmth.d, d.x);
    Lanes left = pressure_between(warmth.a, a.x, warmth.c, c.x);
    Lanes right = pressure_between(warmth.b, b.x, warmth.d, d.x);

    Conducted result;
    result.live = top | bottom | left | right;
    top = flow_of(top, draw);
    bottom = flow_of(bottom, draw >> 7u);
    left = flow_of(left, draw >> 14u);
    right = flow_of(right, draw >> 20u);
    result.heat = block_of(heat.a - ((top + left) & ~has(a.x, TP_THERMAL_FIXED)),
                           heat.b + ((top - right) & ~has(b.x, TP_THERMAL_FIXED)),
                           heat.c + ((left - bottom) & ~has(c.x, TP_THERMAL_FIXED)),
                           heat.d + ((bottom + right) & ~has(d.x, TP_THERMAL_FIXED)));

    Lanes alone = (may_change_alone(result.heat.a, a, phase) & 1u) |
                  (may_change_alone(result.heat.b, b, phase) & 2u) |
                  (may_change_alone(result.heat.c, c, phase) & 4u) |
                  (may_change_alone(result.heat.d, d, phase) & 8u);
    result.jobs = (alone << (phase * 8u)) | (may_touch(a, b) & 0x10u) | (may_touch(c, d) & 0x20u) |
                  (may_touch(a, c) & 0x40u) | (may_touch(b, d) & 0x80u);
    return result;
}

#endif
