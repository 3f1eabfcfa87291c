#include "ecs/storage.h"
#include <tephra/profile.h>
#include <tephra/transform.h>

TP_COMPONENT(Transform, TP_FIELD(position, .unit = "px", .short_names = "x|y"),
             TP_FIELD(scale, .initial = {1, 1}),
             TP_FIELD(rotation, .unit = "°", .help = "Anticlockwise"));

TP_HIDDEN_COMPONENT(WorldTransform, TP_FIELD(position), TP_FIELD(scale, .initial = {1, 1}),
                    TP_FIELD(rotation));

static const Transform identity = {.scale = {1, 1}};

static TpVec2 rotate(TpVec2 vector, float degrees)
{
    if (degrees == 0)
        return vector;
    float radians = degrees * (float)(G_PI / 180);
    float sine = sinf(radians);
    float cosine = cosf(radians);
    return (TpVec2){vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine};
}

TpVec2 tp_transform_point(const Transform *transform, TpVec2 point)
{
    TpVec2 scaled = {point.x * transform->scale.x, point.y * transform->scale.y};
    TpVec2 turned = rotate(scaled, transform->rotation);
    return (TpVec2){transform->position.x + turned.x, transform->position.y + turned.y};
}

TpVec2 tp_transform_point_back(const Transform *transform, TpVec2 point)
{
    TpVec2 moved = {point.x - transform->position.x, point.y - transform->position.y};
    TpVec2 turned = rotate(moved, -transform->rotation);
    return (TpVec2){transform->scale.x != 0 ? turned.x / transform->scale.x : 0,
                    transform->scale.y != 0 ? turned.y / transform->scale.y : 0};
}

Transform tp_transform_compose(const Transform *parent, const Transform *local)
{
    /* In a mirror, anticlockwise is clockwise. */
    bool mirrored = (parent->scale.x < 0) != (parent->scale.y < 0);
    return (Transform){
        .position = tp_transform_point(parent, local->position),
        .scale = {parent->scale.x * local->scale.x, parent->scale.y * local->scale.y},
        .rotation = parent->rotation + (mirrored ? -local->rotation : local->rotation),
    };
}

static const Transform *local_transform(const TpWorld *world, TpEntity entity)
{
    const Transform *local = tp_get(world, entity, Transform);
    return local ? local : &identity;
}

Transform tp_world_transform(const TpWorld *world, TpEntity entity)
{
    TpEntity parent = tp_parent(world, entity);
    if (!parent)
        return *local_transform(world, entity);
    Transform outer = tp_world_transform(world, parent);
    return tp_transform_compose(&outer, local_transform(world, entity));
}

static void update_children(const TpWorld *world, TpEntity parent, const Transform *outer)
{
    for (TpEntity child = tp_first_child(world, parent); child;
         child = tp_next_sibling(world, child)) {
        WorldTransform *placed = tp_get(world, child, WorldTransform);
        *placed = tp_transform_compose(outer, local_transform(world, child));
        update_children(world, child, placed);
    }
}

void tp_update_transforms(TpWorld *world)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "transforms");
    TpRows roots = tp_query(world, .with = {TP_ID(TpChildren)}, .without = {TP_ID(TpParent)});
    while (tp_rows_next(&roots)) {
        const Transform *transforms = tp_column(&roots, Transform);
        for (uint32_t i = 0; i < roots.count; i++)
            update_children(world, tp_rows_entity(&roots, i),
                            transforms ? &transforms[i] : &identity);
    }
}
