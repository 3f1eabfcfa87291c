/* The 2D physics of one world, for the engine. <tephra/physics.h> has what gameplay uses. */
#pragma once

#include <tephra/input.h>
#include <tephra/physics.h>

/* The solver of one world, which must outlive it. */
typedef struct TpPhysics TpPhysics;

TpPhysics *tp_physics_new(TpWorld *world, TpSolver solver);
void tp_physics_free(TpPhysics *physics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPhysics, tp_physics_free)

TpSolver tp_physics_solver(const TpPhysics *physics);

/* Moves every body, character and entity with a Velocity on by `dt` seconds; a `dt` outside a
 * microsecond to a second moves nothing. It changes values only, never the world's structure. */
void tp_physics_step(TpPhysics *physics, TpVec2 gravity, float dt);

/* Takes in what has changed in the world, as a step does first. Queries and impulses see the world
 * as of the last of either. */
void tp_physics_sync(TpPhysics *physics);

/* Each of these does what gameplay's function of the like name does. */
void tp_physics_apply_impulse(TpPhysics *physics, TpEntity entity, TpVec2 impulse, TpVec2 point);
void tp_physics_apply_force(TpPhysics *physics, TpEntity entity, TpVec2 force, TpVec2 point);
void tp_physics_wake(TpPhysics *physics, TpEntity entity);
bool tp_physics_is_asleep(const TpPhysics *physics, TpEntity entity);
const TpTouch *tp_physics_touches(TpPhysics *physics, uint32_t *count);
bool tp_physics_cast_ray(TpPhysics *physics, TpVec2 from, TpVec2 to, const TpFilter *filter,
                         TpRayHit *hit);
bool tp_physics_cast_circle(TpPhysics *physics, TpVec2 from, TpVec2 to, float radius,
                            const TpFilter *filter, TpRayHit *hit);
uint32_t tp_physics_overlap_box(TpPhysics *physics, TpRect box, const TpFilter *filter,
                                TpEntity *entities, uint32_t capacity);
uint32_t tp_physics_overlap_circle(TpPhysics *physics, TpVec2 centre, float radius,
                                   const TpFilter *filter, TpEntity *entities, uint32_t capacity);

/* Hands a frame's keys to every KeyboardPlayer. */
void tp_steer_players(TpWorld *world, const TpInput *input);
