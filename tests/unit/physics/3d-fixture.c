#include "3d-fixture.h"

void open_space(Space *space, const void *data)
{
    space->store = tp_store_new(0, NULL);
    space->world = tp_world_new(space->store, NULL);
    space->physics = tp_physics3d_new(space->world, NULL);
    space->gravity = (TpVec3){0, -G, 0};
}

void close_space(Space *space, const void *data)
{
    tp_physics3d_free(space->physics);
    tp_world_free(space->world);
    tp_store_free(space->store);
}

void advance(Space *space, int steps)
{
    for (int i = 0; i < steps; i++)
        tp_physics3d_step(space->physics, space->gravity, TP_STEP);
}

TpEntity fixed(Space *space, TpCollider3DShape shape, float x, float y, float z)
{
    TpEntity entity = tp_create(space->world, TP_TYPES(TP_ID(Transform3D), TP_ID(Collider3D)));
    AT(entity) = (TpVec3){x, y, z};
    SHAPE(entity).shape = shape;
    return entity;
}

TpEntity loose(Space *space, TpCollider3DShape shape, float x, float y, float z)
{
    TpEntity entity = fixed(space, shape, x, y, z);
    tp_add(space->world, entity, RigidBody3D);
    return entity;
}

const TpTouch3D *touch_of(Space *space, TpEntity first, TpEntity second)
{
    uint32_t count = 0;
    const TpTouch3D *touches = tp_physics3d_touches(space->physics, &count);
    for (const TpTouch3D *touch = touches; touch < touches + count; touch++) {
        if ((touch->first == first && touch->second == second) ||
            (touch->first == second && touch->second == first))
            return touch;
    }
    return NULL;
}

bool sleeps(Space *space, TpEntity entity)
{
    return tp_physics3d_is_asleep(space->physics, entity);
}
