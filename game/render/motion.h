/* Steps come 60 times a second and pictures at the display's rate, so a picture shows a moment
 * between the last two steps. All that has a Transform is blended, whatever moved it. */
#pragma once

#include <tephra/transform.h>

typedef struct {
    TpVec2 position;
    float rotation;
    uint32_t generation; /* of the entity that was in this slot; 0 for none */
} TpPose;

/* Where things were before the last step. Start it as zeros. */
typedef struct {
    TpPose *poses; /* by slot */
    uint32_t count;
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
