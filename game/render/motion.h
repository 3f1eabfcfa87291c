/* Steps come 60 times a second and pictures at the display's rate, so a picture shows a moment
 * between the last two steps. All that has a Transform or a Transform3D is blended, whatever
 * moved it. */
#pragma once

#include <tephra/transform.h>
#include <tephra/transform3d.h>

typedef struct {
    TpVec2 position;
    float rotation;
    uint32_t generation; /* of the entity that was in this slot; 0 for none */
} TpPose;

/* Within its parent, so that a limb stays on its joint. */
typedef struct {
    TpVec3 position;
    TpQuat rotation;
    uint32_t generation;
    TpEntity parent;
} TpPose3D;

/* Where things were before the last step. Start it as zeros. */
typedef struct {
    TpPose *poses; /* by slot */
    uint32_t count;
    TpPose3D *poses3d;
    uint32_t count3d;
} TpMotion;

/* Zeros mean the present. */
typedef struct {
    const TpMotion *motion;
    float lag; /* of a step: 0 is the present, and 1 is before the last step */
} TpMoment;

/* Call just before a step. */
void tp_motion_record(TpMotion *motion, TpWorld *world);
void tp_motion_clear(TpMotion *motion);

/* Takes the entity's present place in the world back to the moment. */
static inline void tp_moment_rewind(TpMoment moment, TpEntity entity, Transform *place)
{
    if (moment.lag == 0 || (uint32_t)entity >= moment.motion->count)
        return;
    const TpPose *before = &moment.motion->poses[(uint32_t)entity];
    if (before->generation != (uint32_t)(entity >> 32))
        return;
    float turn = before->rotation - place->rotation;
    if (G_UNLIKELY(fabsf(turn) > 180))
        turn = remainderf(turn, 360);
    place->position.x += (before->position.x - place->position.x) * moment.lag;
    place->position.y += (before->position.y - place->position.y) * moment.lag;
    place->rotation += turn * moment.lag;
}

/* The entity's place in the world at the moment. */
Transform tp_moment_transform(TpMoment moment, const TpWorld *world, TpEntity entity);

/* Takes the entity's present Transform3D, under its present parent, back to the moment. */
static inline void tp_moment_rewind3d(TpMoment moment, TpEntity entity, TpEntity parent,
                                      Transform3D *place)
{
    if (moment.lag == 0 || (uint32_t)entity >= moment.motion->count3d)
        return;
    const TpPose3D *before = &moment.motion->poses3d[(uint32_t)entity];
    if (before->generation != (uint32_t)(entity >> 32) || before->parent != parent)
        return;
    place->position = tp_vec3_mix(place->position, before->position, moment.lag);
    TpQuat now = place->rotation, then = before->rotation;
    if (now.x != then.x || now.y != then.y || now.z != then.z || now.w != then.w)
        place->rotation = tp_quat_mix(tp_quat_normalize(now), tp_quat_normalize(then), moment.lag);
}
