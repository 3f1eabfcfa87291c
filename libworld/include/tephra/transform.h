/* Where entities are. A Transform is relative to the entity's parent. */
#pragma once

#include <tephra/world.h>

typedef struct {
    TpVec2 position;
    TpVec2 scale;
    float rotation; /* degrees, anticlockwise */
} Transform;

TP_EXTERN_TYPE(Transform);

/* A child's place in the world, as of the last tp_update_transforms(). Only entities with a parent
 * have it: a root's Transform is its place in the world already. */
typedef Transform WorldTransform;

TP_EXTERN_TYPE(WorldTransform);

/* `local` as seen from outside `parent`. Scales multiply along each axis, so nothing shears. */
Transform tp_transform_compose(const Transform *parent, const Transform *local);

TpVec2 tp_transform_point(const Transform *transform, TpVec2 point);

/* The inverse; an axis with no scale gives 0. */
TpVec2 tp_transform_point_back(const Transform *transform, TpVec2 point);

/* The entity's place in the world at this moment. A missing Transform counts as the identity. */
Transform tp_world_transform(const TpWorld *world, TpEntity entity);

/* Brings every WorldTransform up to date. */
void tp_update_transforms(TpWorld *world);
