#include "physics/pixels/ties.h"

/* Whether the entity is the body, or a descendant that is no body of its own. */
static bool is_fixed_to(const TpWorld *world, TpEntity entity, TpEntity body)
{
    for (; entity && entity != body; entity = tp_parent(world, entity)) {
        if (tp_has(world, entity, RigidBody) || tp_has(world, entity, PixelBody))
            return false;
    }
    return entity;
}

static TpVec2 world_point(const TpWorld *world, TpEntity entity, TpVec2 point)
{
    Transform place = tp_world_transform(world, entity);
    return tp_transform_point(&place, point);
}

static TpVec2 point_for(const TpWorld *world, TpEntity from, TpEntity to, TpVec2 point)
{
    Transform place = tp_world_transform(world, to);
    return tp_transform_point_back(&place, world_point(world, from, point));
}

/* That of the nearest pixel, since an anchor may lie beside the body or in a hole. While editing,
 * a hole that is carved may be meant for an axle, so only play counts the pixels that were lost. */
static uint32_t island_at(const TpPixels *pixels, const TpPixelBody *body, const uint32_t *labels,
                          TpVec2 point)
{
    uint32_t island = TP_NO_ISLAND;
    float least = INFINITY;
    for (uint32_t pixel = 0; pixel < tp_map_area(&body->map); pixel++) {
        bool is_there = body->map.pixels[pixel];
        if (!is_there && !(body->lost[pixel] && pixels->desc.physics))
            continue;
        TpVec2 way = tp_vec2_subtract(tp_pixel_centre(&body->map, pixel), point);
        float distance = tp_vec2_dot(way, way);
        if (distance < least || (distance == least && is_there)) {
            least = distance;
            island = is_there ? labels[pixel] : TP_NO_ISLAND;
        }
    }
    return island;
}

GArray *tp_ties_find(const TpPixels *pixels, const TpPixelBody *body, const TpPose *pose,
                     const uint32_t *labels)
{
    TpWorld *world = pixels->desc.world;
    GArray *ties = g_array_new(false, false, sizeof(TpTie));
    for (TpRows rows = tp_query(world, .with = {TP_ID(Joint)}); tp_rows_next(&rows);) {
        for (uint32_t i = 0; i < rows.count; i++) {
            const Joint *joint = &tp_column(&rows, Joint)[i];
            TpTie tie = {tp_rows_entity(&rows, i)};
            tie.is_other =
                tp_alive(world, joint->other) && is_fixed_to(world, joint->other, body->entity);
            if (tie.is_other == is_fixed_to(world, tie.holder, body->entity))
                continue;
            TpVec2 anchor = tie.is_other && joint->kind == TP_JOINT_DISTANCE
                                ? world_point(world, joint->other, joint->other_anchor)
                                : world_point(world, tie.holder, joint->anchor);
            if (!tp_vec2_within(anchor, G_MAXINT32))
                continue;
            tie.island = island_at(pixels, body, labels, tp_pose_point_back(pose, anchor));
            g_array_append_val(ties, tie);
        }
    }
    return ties;
}

static void move_joint(TpWorld *world, TpEntity from, TpEntity to)
{
    Joint joint = *tp_get(world, from, Joint);
    joint.anchor = point_for(world, from, to, joint.anchor);
    if (tp_set_id(world, to, TP_ID(Joint), &joint))
        tp_remove(world, from, Joint);
}

/* A piece is turned and mirrored as the original is, and lies elsewhere. */
static void move_child(TpWorld *world, TpEntity child, TpEntity original, TpEntity piece)
{
    Transform place = {.scale = {1, 1}};
    for (TpEntity each = child; each != original; each = tp_parent(world, each)) {
        const Transform *local = tp_get(world, each, Transform);
        if (local)
            place = tp_transform_compose(local, &place);
    }
    place.position = point_for(world, original, piece, place.position);
    if (tp_set_parent(world, child, piece, NULL))
        tp_set_id(world, child, TP_ID(Transform), &place);
}

void tp_ties_follow(const TpPixels *pixels, TpEntity original, const GArray *ties,
                    const TpEntity *pieces)
{
    TpWorld *world = pixels->desc.world;
    for (guint i = 0; i < ties->len; i++) {
        const TpTie *tie = &g_array_index(ties, TpTie, i);
        TpEntity piece = tie->island == TP_NO_ISLAND ? 0 : pieces[tie->island];
        if (piece == original)
            continue;
        tp_pixels_will_change(pixels, tie->holder);
        if (!piece) {
            tp_remove(world, tie->holder, Joint);
        } else if (tie->is_other) {
            Joint *joint = tp_get(world, tie->holder, Joint);
            if (joint->kind == TP_JOINT_DISTANCE)
                joint->other_anchor = point_for(world, joint->other, piece, joint->other_anchor);
            joint->other = piece;
        } else if (tie->holder == original) {
            move_joint(world, original, piece);
        } else if (is_fixed_to(world, tie->holder, original)) { /* else its parent took it along */
            move_child(world, tie->holder, original, piece);
        }
    }
}
