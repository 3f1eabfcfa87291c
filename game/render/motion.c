#include "render/motion.h"

static void *grow(void *poses, size_t size, uint32_t *count, uint32_t slot)
{
    uint32_t old = *count;
    *count = slot + slot / 2 + 64;
    char *grown = g_realloc_n(poses, *count, size);
    memset(grown + old * size, 0, (*count - old) * size);
    return grown;
}

static void record_rows(TpMotion *motion, const TpRows *rows, const Transform *places)
{
    for (uint32_t i = 0; i < rows->count; i++) {
        TpEntity entity = tp_rows_entity(rows, i);
        uint32_t slot = (uint32_t)entity;
        if (G_UNLIKELY(slot >= motion->count))
            motion->poses = grow(motion->poses, sizeof(TpPose), &motion->count, slot);
        motion->poses[slot] = (TpPose){places[i].position, places[i].rotation, entity >> 32};
    }
}

static void record_rows3d(TpMotion *motion, const TpRows *rows)
{
    const Transform3D *places = tp_column(rows, Transform3D);
    bool are_children = tp_column(rows, WorldTransform) != NULL;
    for (uint32_t i = 0; i < rows->count; i++) {
        TpEntity entity = tp_rows_entity(rows, i);
        uint32_t slot = (uint32_t)entity;
        if (G_UNLIKELY(slot >= motion->count3d))
            motion->poses3d = grow(motion->poses3d, sizeof(TpPose3D), &motion->count3d, slot);
        motion->poses3d[slot] = (TpPose3D){places[i].position, places[i].rotation, entity >> 32,
                                           are_children ? tp_parent(rows->world, entity) : 0};
    }
}

void tp_motion_record(TpMotion *motion, TpWorld *world)
{
    TpRows in_3d = tp_query(world, .with = {TP_ID(Transform3D)});
    while (tp_rows_next(&in_3d))
        record_rows3d(motion, &in_3d);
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
    g_free(motion->poses3d);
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
