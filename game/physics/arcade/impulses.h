/* The last stage: changing velocities, by mass, until no contact closes faster than it may.
 *
 * It is solved twice. First for the velocities, with friction, among the contacts that touch. Then,
 * from those, for this step's motion alone, among all: so bodies stop exactly where they touch, and
 * undoing an overlap gives no speed. */
#pragma once

#include "physics/array.h"
#include "physics/vector.h"

typedef struct {
    TpVec2 velocity;
    float inverse_mass; /* 0 for what nothing can push */
    float scratch;      /* for one pass at a time */
} TpMass;

typedef struct {
    uint32_t first; /* masses, of which at least one can be pushed */
    uint32_t second;
    TpVec2 normal;     /* from the first towards the second */
    float least_speed; /* at which they must part; negative lets them approach */
    float impulse;     /* applied so far; at first, the last step's */
    float friction;
    float friction_impulse;
} TpConstraint;

/* A contact by which one mass bears another. */
typedef struct {
    uint32_t lower;
    uint32_t upper;
    uint32_t constraint;
    float steepness; /* 1 / the normal's upward part */
} TpSupport;

typedef struct {
    TpMass *masses;
    uint32_t mass_count;
    TpConstraint *constraints;
    uint32_t count;
    const TpSupport *supports; /* from the ground upwards; those past `count` are skipped */
    uint32_t support_count;
    TpVec2 up;       /* against gravity */
    bool has_slopes; /* among the supports, which takes more sweeps */
} TpProblem;

/* The cosine of the steepest slope that bears a stack. */
#define TP_LEAST_SUPPORT 0.45f

void tp_solve_velocities(const TpProblem *problem);

/* With no friction, and with `impulse` starting at 0. */
void tp_solve_motion(const TpProblem *problem);

/* One sweep of the same over a few of the constraints. */
void tp_push_apart(TpMass *masses, TpConstraint *constraints, uint32_t count);
