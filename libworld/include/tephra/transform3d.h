/* Where entities are in 3D. A Transform3D is relative to the entity's parent; a unit is a metre. */
#pragma once

#include <tephra/vector3d.h>
#include <tephra/world.h>

typedef struct {
    TpVec3 position;
    TpQuat rotation; /* of any length; zeros mean no rotation */
    TpVec3 scale;
} Transform3D;

TP_EXTERN_TYPE(Transform3D);

/* Not turned, and at scale 1. */
static inline Transform3D tp_transform3d_at(float x, float y, float z)
{
    return (Transform3D){{x, y, z}, TP_NO_ROTATION, {1, 1, 1}};
}

/* `local` as seen from outside `parent`. Scales multiply along each axis, which leaves out the
 * shear that a turned child of an unevenly scaled parent is drawn with. */
Transform3D tp_transform3d_compose(const Transform3D *parent, const Transform3D *local);

/* The inverse: what a child of `parent` needs to be at `outer`. An axis with no scale gives 0. */
Transform3D tp_transform3d_within(const Transform3D *parent, const Transform3D *outer);

TpVec3 tp_transform3d_point(const Transform3D *transform, TpVec3 point);
TpVec3 tp_transform3d_point_back(const Transform3D *transform, TpVec3 point);

/* Turns it further about an axis of its parent. */
void tp_transform3d_turn(Transform3D *transform, TpVec3 axis, float degrees);

/* Turns its forward to a point in its parent's space. */
void tp_transform3d_look_at(Transform3D *transform, TpVec3 target);

/* The entity's place in the world at this moment, with a rotation of unit length. A missing
 * Transform3D counts as the identity, and so does entity 0. */
Transform3D tp_world_transform3d(const TpWorld *world, TpEntity entity);
