/* The narrow phase: whether two shapes meet during a step, and along which axis to push. */
#pragma once

#include <tephra/values.h>

/* An upright box with rounded corners. A box has no radius, and a circle nothing else. */
typedef struct {
    TpVec2 centre; /* before the step */
    TpVec2 half;
    float radius;
} TpSolid;

typedef struct {
    TpVec2 normal;   /* from the first towards the second */
    float gap;       /* along the normal, before the step; negative is an overlap */
    float tolerance; /* a gap within this of 0 has been made 0 */
    float time;      /* the share of the motion after which they meet */
    /* They meet round a corner, which may be only a seam in a floor that was met first. */
    bool at_corner;
} TpHit;

/* Whether they overlap, rest against each other, or meet while the second moves by `motion`
 * relative to the first. The normal is that of the side through which they meet, however deep the
 * motion would go; only shapes that overlap already are parted the shortest way. */
bool tp_solids_meet(const TpSolid *first, const TpSolid *second, TpVec2 motion, TpHit *hit);
