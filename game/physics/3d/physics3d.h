/* The 3D solver of one world. <tephra/physics3d.h> says what each function does, and passes
 * scripts' calls on to these. Nothing of ODE's is made until the world has a body or a collider. */
#pragma once

#include <tephra/physics3d.h>

typedef struct TpPhysics3D TpPhysics3D;
struct TpAssets;

/* The body that the entity's collider is a part of: itself or its nearest ancestor that is dynamic,
 * or else kinematic; 0 if there is neither. */
TpEntity tp_mover3d_of(const TpWorld *world, TpEntity entity);

/* Both outlive it. `assets` has the models of mesh colliders, and may be NULL. */
TpPhysics3D *tp_physics3d_new(TpWorld *world, struct TpAssets *assets);
void tp_physics3d_free(TpPhysics3D *physics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPhysics3D, tp_physics3d_free)

/* Moves every body on by `dt` seconds; a `dt` outside a microsecond to a second moves nothing. It
 * changes values only, never the world's structure. */
void tp_physics3d_step(TpPhysics3D *physics, TpVec3 gravity, float dt);

/* Takes in what has changed in the world, as a step does first. */
void tp_physics3d_sync(TpPhysics3D *physics);

typedef struct {
    TpVec3 linear;
    const TpVec3 *point; /* where `linear` acts; NULL for the centre of mass */
    TpVec3 angular;
    bool is_impulse; /* else a force and a torque */
} TpPush3D;

void tp_physics3d_push(TpPhysics3D *physics, TpEntity entity, TpPush3D push);
TpVec3 tp_physics3d_centre(TpPhysics3D *physics, TpEntity entity);
bool tp_physics3d_is_asleep(const TpPhysics3D *physics, TpEntity entity);

const TpTouch3D *tp_physics3d_touches(TpPhysics3D *physics, uint32_t *count);

bool tp_physics3d_cast_ray(TpPhysics3D *physics, TpVec3 from, TpVec3 to, const TpFilter *filter,
                           TpRayHit3D *hit);

/* `shape` is a box or a sphere, sized as in a Collider3D. */
uint32_t tp_physics3d_overlap(TpPhysics3D *physics, TpCollider3DShape shape, TpVec3 centre,
                              TpVec3 size, const TpFilter *filter, TpEntity *entities,
                              uint32_t capacity);
