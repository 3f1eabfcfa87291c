/* Sequential impulses, then one pass up every stack.
 *
 * A few sweeps settle collisions, and keep momentum exactly. They cannot settle a tall stack, or a
 * heavy body on a light one: that takes hundreds, or impulses remembered from the last step, which
 * would be state outside the components. So what is left is removed from the ground upwards, with
 * each body taking its supports as immovable. */
#include "physics/impulses.h"

#include "physics/vector.h"

#include <glib.h>

#define SWEEPS 8
#define SETTLED_SPEED 1e-4f
#define LEAST_SUPPORT 0.7f /* the cosine of the steepest slope that bears a stack */

static float shortfall(const TpMass *masses, const TpConstraint *constraint)
{
    TpVec2 relative =
        tp_vec2_subtract(masses[constraint->second].velocity, masses[constraint->first].velocity);
    return constraint->least_speed - tp_vec2_dot(relative, constraint->normal);
}

/* Returns the change of speed. */
static float apply(TpMass *masses, TpConstraint *constraint)
{
    TpMass *first = &masses[constraint->first];
    TpMass *second = &masses[constraint->second];
    float mobility = first->inverse_mass + second->inverse_mass;
    /* A contact may take back what it has pushed, but never pull. */
    float wanted = shortfall(masses, constraint) / mobility;
    float impulse = MAX(wanted, -constraint->impulse);
    constraint->impulse += impulse;
    first->velocity =
        tp_vec2_add_scaled(first->velocity, constraint->normal, -impulse * first->inverse_mass);
    second->velocity =
        tp_vec2_add_scaled(second->velocity, constraint->normal, impulse * second->inverse_mass);
    return fabsf(impulse) * mobility;
}

/* Lists with each mass the contacts by which it bears another. */
static void link_loads(TpMass *masses, TpConstraint *constraints, uint32_t count, TpVec2 up)
{
    for (uint32_t i = 0; i < count; i++) {
        TpConstraint *constraint = &constraints[i];
        float slope = tp_vec2_dot(constraint->normal, up);
        TpMass *lower = &masses[slope > 0 ? constraint->first : constraint->second];
        TpMass *upper = &masses[slope > 0 ? constraint->second : constraint->first];
        if (fabsf(slope) < LEAST_SUPPORT || upper->inverse_mass == 0)
            continue;
        constraint->next_load = lower->first_load;
        lower->first_load = i + 1;
        upper->supports_left++;
    }
}

/* Passes a finished mass's motion on to its loads, and adds those that it finishes to `ready`. */
static void bear_loads(TpMass *masses, const TpConstraint *constraints, uint32_t index, TpVec2 up,
                       uint32_t *ready)
{
    for (uint32_t load = masses[index].first_load; load; load = constraints[load - 1].next_load) {
        const TpConstraint *constraint = &constraints[load - 1];
        uint32_t other = constraint->first == index ? constraint->second : constraint->first;
        TpMass *upper = &masses[other];
        if (masses[index].grounded) {
            float lift = shortfall(masses, constraint) / fabsf(tp_vec2_dot(constraint->normal, up));
            upper->lift = MAX(upper->lift, lift);
            upper->pressed |= constraint->impulse > 0 || lift > 0;
        }
        if (--upper->supports_left == 0) {
            upper->next_ready = *ready;
            *ready = other + 1;
        }
    }
}

static void settle_stacks(TpMass *masses, uint32_t mass_count, TpConstraint *constraints,
                          uint32_t count, TpVec2 up)
{
    for (uint32_t i = 0; i < mass_count; i++)
        masses[i] = (TpMass){masses[i].velocity, masses[i].inverse_mass, .lift = -INFINITY};
    link_loads(masses, constraints, count, up);

    uint32_t ready = 0; /* 1 + the index of a mass whose supports are all finished */
    for (uint32_t i = 0; i < mass_count; i++) {
        if (masses[i].supports_left == 0) {
            masses[i].next_ready = ready;
            ready = i + 1;
        }
    }
    while (ready) {
        uint32_t index = ready - 1;
        TpMass *mass = &masses[index];
        ready = mass->next_ready;
        if (mass->pressed)
            mass->velocity = tp_vec2_add_scaled(mass->velocity, up, mass->lift);
        mass->grounded = mass->pressed || mass->inverse_mass == 0;
        bear_loads(masses, constraints, index, up, &ready);
    }
}

void tp_solve_impulses(TpMass *masses, uint32_t mass_count, TpConstraint *constraints,
                       uint32_t count, TpVec2 up)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        float largest = 0;
        for (uint32_t i = 0; i < count; i++) {
            float change = apply(masses, &constraints[i]);
            largest = MAX(largest, change);
        }
        if (largest < SETTLED_SPEED)
            break;
    }
    settle_stacks(masses, mass_count, constraints, count, up);
}
