/* Sequential impulses, then one pass up every stack.
 *
 * A few sweeps that start from the last step's impulses settle collisions, and keep momentum
 * exactly. They cannot settle a tall stack at once, or a heavy body on a light one: that takes
 * hundreds. So what is left is removed from the ground upwards, with each body taking its supports
 * as immovable. */
#include "physics/arcade/impulses.h"

#define VELOCITY_SWEEPS 4
#define MOTION_SWEEPS 2

/* Neighbouring contacts share a body, so each would wait for the one before. A sweep goes through
 * this many far-apart stretches side by side. */
#define STREAMS 4

TP_ALWAYS_INLINE void exchange(TpMass *first, TpMass *second, TpVec2 impulse)
{
    TpVec2 slowed = tp_vec2_add_scaled(first->velocity, impulse, -first->inverse_mass);
    TpVec2 hastened = tp_vec2_add_scaled(second->velocity, impulse, second->inverse_mass);
    first->velocity = slowed;
    second->velocity = hastened;
}

TP_ALWAYS_INLINE TpVec2 along_and_across(TpVec2 normal, float along, float across)
{
    return (TpVec2){normal.x * along - normal.y * across, normal.y * along + normal.x * across};
}

TP_ALWAYS_INLINE void apply(TpMass *masses, TpConstraint *constraint, bool for_velocity)
{
    TpMass *first = &masses[constraint->first];
    TpMass *second = &masses[constraint->second];
    TpVec2 normal = constraint->normal;
    TpVec2 relative = tp_vec2_subtract(second->velocity, first->velocity);
    float mass = 1 / (first->inverse_mass + second->inverse_mass);
    /* A contact never pulls. For velocities it may take back what it has pushed. For motion it may
     * not, or the further of two walls would undo the nearer one's work. */
    float push = tp_max((constraint->least_speed - tp_vec2_dot(relative, normal)) * mass,
                        for_velocity ? -constraint->impulse : 0);
    float total = constraint->impulse += push;
    if (!for_velocity) {
        exchange(first, second, tp_vec2_scale(normal, push));
        return;
    }
    float grip = constraint->friction * total;
    float before = constraint->friction_impulse;
    float after = tp_clamp(before - tp_vec2_cross(normal, relative) * mass, -grip, grip);
    constraint->friction_impulse = after;
    exchange(first, second, along_and_across(normal, push, after - before));
}

TP_ALWAYS_INLINE void sweep(TpMass *masses, TpConstraint *constraints, uint32_t count,
                            bool for_velocity)
{
    uint32_t stretch = count / STREAMS;
    for (uint32_t i = 0; i < stretch; i++) {
        _Pragma("GCC unroll 4")
        for (uint32_t stream = 0; stream < STREAMS; stream++)
            apply(masses, &constraints[stream * stretch + i], for_velocity);
    }
    for (uint32_t i = stretch * STREAMS; i < count; i++)
        apply(masses, &constraints[i], for_velocity);
}

void tp_push_apart(TpMass *masses, TpConstraint *constraints, uint32_t count)
{
    sweep(masses, constraints, count, false);
}

/* `scratch` is how much faster a mass rises than its supports need: infinite until one is seen, and
 * 0 once it presses on the ground, or on what does. */
static void settle_stacks(const TpProblem *problem)
{
    TpMass *masses = problem->masses;
    for (uint32_t i = 0; i < problem->mass_count; i++)
        masses[i].scratch = masses[i].inverse_mass > 0 ? INFINITY : 0;
    for (uint32_t i = 0; i < problem->support_count; i++) {
        const TpSupport *support = &problem->supports[i];
        if (support->constraint >= problem->count || masses[support->lower].scratch != 0)
            continue;
        const TpConstraint *constraint = &problem->constraints[support->constraint];
        TpVec2 relative = tp_vec2_subtract(masses[constraint->second].velocity,
                                           masses[constraint->first].velocity);
        TpMass *upper = &masses[support->upper];
        float spare = tp_min(upper->scratch,
                             (tp_vec2_dot(relative, constraint->normal) - constraint->least_speed) *
                                 support->steepness);
        bool presses = (constraint->impulse > 0) | (spare <= 0);
        float excess = spare * (float)presses;
        upper->velocity = tp_vec2_add_scaled(upper->velocity, problem->up, -excess);
        upper->scratch = spare - excess;
    }
}

void tp_solve_velocities(const TpProblem *problem)
{
    TpMass *masses = problem->masses;
    for (uint32_t i = 0; i < problem->count; i++) {
        const TpConstraint *constraint = &problem->constraints[i];
        exchange(&masses[constraint->first], &masses[constraint->second],
                 along_and_across(constraint->normal, constraint->impulse,
                                  constraint->friction_impulse));
    }
    for (int i = 0; i < VELOCITY_SWEEPS * (1 + problem->has_slopes); i++)
        sweep(masses, problem->constraints, problem->count, true);
    settle_stacks(problem);
}

void tp_solve_motion(const TpProblem *problem)
{
    for (int i = 0; i < MOTION_SWEEPS; i++)
        sweep(problem->masses, problem->constraints, problem->count, false);
    settle_stacks(problem);
}
