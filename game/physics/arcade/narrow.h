/* The narrow phase: whether two shapes meet during a step, and along which axis to push. */
#pragma once

#include "physics/vector.h"

#include <float.h>

/* An upright box with rounded corners. A box has no radius, and a circle nothing else. */
typedef struct {
    TpVec2 centre; /* before the step */
    TpVec2 half;
    float radius;
    float tolerance; /* a gap or an overlap within this is as good as none */
} TpSolid;

/* The tolerance is less for tiny shapes, and more where floats are coarse. */
static inline TpSolid tp_solid(TpVec2 centre, TpVec2 half, float radius)
{
    float thickness = tp_min(half.x, half.y) + radius;
    float rounding = tp_max(fabsf(centre.x), fabsf(centre.y)) * FLT_EPSILON;
    return (TpSolid){centre, half, radius, tp_min(tp_max(0.01f, rounding), 0.01f * thickness)};
}

static inline TpBox tp_solid_bounds(const TpSolid *solid)
{
    return tp_box_around(solid->centre,
                         (TpVec2){solid->half.x + solid->radius, solid->half.y + solid->radius});
}

/* Half of its lesser side. */
static inline float tp_solid_thickness(const TpSolid *solid)
{
    return tp_min(solid->half.x, solid->half.y) + solid->radius;
}

typedef struct {
    TpVec2 normal; /* from the first towards the second */
    float gap;     /* along the normal, before the step; negative is an overlap */
    float tolerance;
    float leeway; /* how far they can slide past each other before the normal is another */
    float time;   /* the share of the motion after which they meet */
    /* They meet round a corner, which may be only a seam in a floor that is met first. */
    bool at_corner;
} TpHit;

TpHit tp_rounded_solids_closest(const TpSolid *first, const TpSolid *second);

/* How they lie before the step. Shapes that overlap are parted the shortest way. */
static inline TpHit tp_solids_closest(const TpSolid *first, const TpSolid *second)
{
    if (first->radius + second->radius > 0)
        return tp_rounded_solids_closest(first, second);
    TpVec2 start = tp_vec2_subtract(second->centre, first->centre);
    TpVec2 outside = {fabsf(start.x) - (first->half.x + second->half.x),
                      fabsf(start.y) - (first->half.y + second->half.y)};
    float sideways = outside.x > outside.y;
    TpHit hit = {
        .normal = {copysignf(sideways, start.x), copysignf(1 - sideways, start.y)},
        .gap = tp_max(outside.x, outside.y),
        .tolerance = tp_max(first->tolerance, second->tolerance),
        .leeway = -tp_min(outside.x, outside.y),
    };
    /* A box needs some of its side to rest on. */
    hit.at_corner = hit.leeway < 2 * hit.tolerance;
    return hit;
}

/* Whether they overlap, rest against each other, or meet while the second moves by `motion`
 * relative to the first. The normal is that of the side through which they meet, however deep the
 * motion would go. */
bool tp_solids_meet(const TpSolid *first, const TpSolid *second, TpVec2 motion, TpHit *hit);
