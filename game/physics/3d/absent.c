/* In place of the solver, in a build without ODE: nothing moves, and nothing is met. */
#include "physics/3d/physics3d.h"
#include "physics/complaints.h"

struct TpPhysics3D {
    TpWorld *world;
    TpComplaints complaints;
};

TpPhysics3D *tp_physics3d_new(TpWorld *world, struct TpAssets *assets)
{
    return g_memdup2(&(TpPhysics3D){world, {world}}, sizeof(TpPhysics3D));
}

void tp_physics3d_free(TpPhysics3D *physics)
{
    g_free(physics);
}

void tp_physics3d_sync(TpPhysics3D *physics)
{
    TpEntity entity = tp_find_type(physics->world, TP_ID(RigidBody3D))
                          ?: tp_find_type(physics->world, TP_ID(Collider3D));
    if (entity)
        tp_complain(&physics->complaints, TP_COMPLAINT_3D_ABSENT, entity);
}

void tp_physics3d_step(TpPhysics3D *physics, TpVec3 gravity, float dt)
{
    tp_physics3d_sync(physics);
}

void tp_physics3d_push(TpPhysics3D *physics, TpEntity entity, TpPush3D push)
{
}

TpVec3 tp_physics3d_centre(TpPhysics3D *physics, TpEntity entity)
{
    return tp_world_transform3d(physics->world, entity).position;
}

bool tp_physics3d_is_asleep(const TpPhysics3D *physics, TpEntity entity)
{
    return false;
}

const TpTouch3D *tp_physics3d_touches(TpPhysics3D *physics, uint32_t *count)
{
    *count = 0;
    return NULL;
}

bool tp_physics3d_cast_ray(TpPhysics3D *physics, TpVec3 from, TpVec3 to, const TpFilter *filter,
                           TpRayHit3D *hit)
{
    return false;
}

uint32_t tp_physics3d_overlap(TpPhysics3D *physics, TpCollider3DShape shape, TpVec3 centre,
                              TpVec3 size, const TpFilter *filter, TpEntity *entities,
                              uint32_t capacity)
{
    return 0;
}
