/* The functions of <tephra/physics3d.h>, which pass a call on to the scene that is running. */
#include "physics/3d/physics3d.h"
#include "app/game.h"

#include <tephra/log.h>

TpVec3 tp_gravity3d(const TpGame *game)
{
    return game->running->gravity3d;
}

void tp_set_gravity3d(TpGame *game, TpVec3 gravity)
{
    if (isfinite(gravity.x) && isfinite(gravity.y) && isfinite(gravity.z))
        game->running->gravity3d = gravity;
    else
        tp_log_error("gravity cannot be [%g, %g, %g]", gravity.x, gravity.y, gravity.z);
}

static void push(TpGame *game, TpEntity entity, TpPush3D how)
{
    tp_physics3d_push(game->running->physics3d, entity, how);
}

void tp_apply_impulse3d(TpGame *game, TpEntity entity, TpVec3 impulse, TpVec3 point)
{
    push(game, entity, (TpPush3D){impulse, &point, .is_impulse = true});
}

void tp_apply_angular_impulse3d(TpGame *game, TpEntity entity, TpVec3 impulse)
{
    push(game, entity, (TpPush3D){.angular = impulse, .is_impulse = true});
}

void tp_apply_force3d(TpGame *game, TpEntity entity, TpVec3 force, TpVec3 point)
{
    push(game, entity, (TpPush3D){force, &point});
}

void tp_apply_torque3d(TpGame *game, TpEntity entity, TpVec3 torque)
{
    push(game, entity, (TpPush3D){.angular = torque});
}

TpVec3 tp_center_of_mass3d(TpGame *game, TpEntity entity)
{
    return tp_physics3d_centre(game->running->physics3d, entity);
}

void tp_wake3d(TpGame *game, TpEntity entity)
{
    push(game, entity, (TpPush3D){0});
}

bool tp_is_asleep3d(TpGame *game, TpEntity entity)
{
    return tp_physics3d_is_asleep(game->running->physics3d, entity);
}

const TpTouch3D *tp_touches3d(TpGame *game, uint32_t *count)
{
    return tp_physics3d_touches(game->running->physics3d, count);
}

void tp_sync_physics3d(TpGame *game)
{
    tp_physics3d_sync(game->running->physics3d);
}

/* Before its first step a scene's solver knows of nothing. */
static TpPhysics3D *solver_for_query(TpGame *game)
{
    if (!game->running->has_stepped)
        tp_sync_physics3d(game);
    return game->running->physics3d;
}

bool tp_cast_ray3d(TpGame *game, TpVec3 from, TpVec3 to, const TpFilter *filter, TpRayHit3D *hit)
{
    return tp_physics3d_cast_ray(solver_for_query(game), from, to, filter, hit);
}

uint32_t tp_overlap_box3d(TpGame *game, TpVec3 centre, TpVec3 size, const TpFilter *filter,
                          TpEntity *entities, uint32_t capacity)
{
    return tp_physics3d_overlap(solver_for_query(game), TP_COLLIDER3D_BOX, centre, size, filter,
                                entities, capacity);
}

uint32_t tp_overlap_sphere3d(TpGame *game, TpVec3 centre, float radius, const TpFilter *filter,
                             TpEntity *entities, uint32_t capacity)
{
    return tp_physics3d_overlap(solver_for_query(game), TP_COLLIDER3D_SPHERE, centre,
                                (TpVec3){2 * radius, 0, 0}, filter, entities, capacity);
}
