#include "render/motion.h"

static void record_rows(TpMotion *motion, const TpRows *rows, const Transform *places)
{
    for (uint32_t i = 0; i < rows->count; i++) {
        TpEntity entity = tp_rows_entity(rows, i);
        uint32_t slot = (uint32_t)entity;
        if (G_UNLIKELY(slot >= motion->count)) {
            uint32_t count = slot + slot / 2 + 64;
            motion->poses = g_renew(TpPose, motion->poses, count);
            memset(motion->poses + motion->count, 0, (count - motion->count) * sizeof(TpPose));
            motion->count = count;
        }
        motion->poses[slot] = (TpPose){places[i].position, places[i].rotation, entity >> 32};
    }
}

void tp_motion_record(TpMotion *motion, TpWorld *world)
{
    TpRows roots = tp_query(world, .with = {TP_ID(Transform)}, .without = {TP_ID(WorldTransform)});
    while (tp_rows_next(&roots))
        record_rows(motion, &roots, tp_column(&roots, Transform));
    TpRows children = tp_query(world, .with = {TP_ID(WorldTransform)});
    while (tp_rows_next(&children))
        record_rows(motion, &children, tp_column(&children, WorldTransform));
}

void tp_motion_clear(TpMotion *motion)
{
    g_free(motion->poses);
    *motion = (TpMotion){0};
}

Transform tp_moment_transform(TpMoment moment, const TpWorld *world, TpEntity entity)
{
    const Transform *now =
        tp_get(world, entity, WorldTransform) ?: tp_get(world, entity, Transform);
    Transform place = now ? *now : (Transform){.scale = {1, 1}};
    if (now)
        tp_moment_rewind(moment, entity, &place);
    return place;
}
