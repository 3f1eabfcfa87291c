/* The last stage: changing velocities, by mass, until no contact closes faster than it may. */
#pragma once

#include <tephra/values.h>

typedef struct {
    TpVec2 velocity;
    float inverse_mass; /* 0 for what nothing can push */

    /* Private. */
    uint32_t supports_left;
    uint32_t first_load; /* 1 + the index of a contact with what stands on it */
    uint32_t next_ready;
    float lift;
    bool grounded;
    bool pressed;
} TpMass;

typedef struct {
    uint32_t first; /* masses, of which at least one can be pushed */
    uint32_t second;
    TpVec2 normal;     /* from the first towards the second */
    float least_speed; /* at which they must part; negative lets them approach */
    float impulse;     /* applied so far: start it at 0 */

    /* Private. */
    uint32_t next_load;
} TpConstraint;

/* `up` is the unit vector against gravity, or zero. It may be called again with more constraints.
 */
void tp_solve_impulses(TpMass *masses, uint32_t mass_count, TpConstraint *constraints,
                       uint32_t count, TpVec2 up);
