#include "render/placing.h"

TP_COMPONENT(Hidden);

TP_COMPONENT(Parallax,
             TP_FIELD(factor, .initial = {0.5, 0.5},
                      .help = "1 moves with the world, and 0 stays with the camera"),
             TP_FIELD(repeat_x, .help = "Its Sprite fills the view from left to right"),
             TP_FIELD(repeat_y, .help = "Its Sprite fills the view from bottom to top"));

TpPlacing tp_placing(const TpWorld *world, TpMoment moment, TpVec2 eye)
{
    bool inherits = tp_find_type(world, TP_ID(Hidden)) || tp_find_type(world, TP_ID(Parallax));
    return (TpPlacing){world, moment, eye, inherits};
}

bool tp_place(const TpPlacing *placing, TpEntity entity, Transform *place)
{
    const TpWorld *world = placing->world;
    TpVec2 factor = {1, 1};
    for (TpEntity each = entity; each && placing->inherits; each = tp_parent(world, each)) {
        if (tp_has(world, each, Hidden))
            return false;
        const Parallax *parallax = tp_get(world, each, Parallax);
        if (parallax)
            factor = (TpVec2){factor.x * parallax->factor.x, factor.y * parallax->factor.y};
    }
    *place = tp_moment_transform(placing->moment, world, entity);
    place->position.x += placing->eye.x * (1 - factor.x);
    place->position.y += placing->eye.y * (1 - factor.y);
    return true;
}

const Transform *tp_plain_places(const TpPlacing *placing, const TpRows *rows)
{
    const Transform *of_children = tp_column(rows, WorldTransform);
    if (placing->inherits && (of_children || tp_column(rows, Parallax) || tp_column(rows, Hidden)))
        return NULL;
    return of_children ?: tp_column(rows, Transform);
}
