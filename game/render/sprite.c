/* The 2D components, and the questions about them that need no graphics. */
#include "render/sprite-list.h"

#define DEFAULT_BACKGROUND 22, 24, 32, 255

TP_COMPONENT(Sprite,
             TP_FIELD(texture_name, .initial_text = "Square", .asset = "texture", .former = "file",
                      .help = "Square, Circle, a path, or a file's name under assets/"),
             TP_FIELD(size, .initial = {32, 32}, .unit = "px", .short_names = "w|h"),
             TP_FIELD(texture_rect, .unit = "px",
                      .help = "The part of the texture, from its top left; empty for all of it"),
             TP_FIELD(color, .initial = {255, 255, 255, 255}),
             TP_FIELD(layer, .help = "Higher is in front; negative is behind the sand"));

TP_COMPONENT(Camera,
             TP_FIELD(zoom, .initial = 1, .min = TP_MIN_ZOOM, .max = TP_MAX_ZOOM,
                      .help = "Pixels on screen to a world unit"),
             TP_FIELD(background, .initial = {DEFAULT_BACKGROUND}));

TpCamera tp_view_camera(const TpWorld *world, TpIVec2 sand_size, TpIVec2 size)
{
    TpEntity entity = tp_find_type(world, TP_ID(Camera));
    if (entity) {
        TpVec2 centre = tp_world_transform(world, entity).position;
        float zoom = tp_get(world, entity, Camera)->zoom;
        return tp_camera_clamp((TpCamera){centre.x, centre.y, zoom, size});
    }
    if (sand_size.x > 0 && sand_size.y > 0)
        return tp_camera_framing((TpRect){0, 0, sand_size.x, sand_size.y}, size);
    return (TpCamera){.zoom = 1, .size = size};
}

TpColor tp_view_background(const TpWorld *world)
{
    const Camera *camera = tp_get(world, tp_find_type(world, TP_ID(Camera)), Camera);
    return camera ? camera->background : (TpColor){DEFAULT_BACKGROUND};
}

static bool covers(const TpStore *store, const Sprite *sprite, const Transform *place, TpVec2 point)
{
    if (place && (place->scale.x == 0 || place->scale.y == 0))
        return false;
    TpVec2 local = place ? tp_transform_point_back(place, point) : point;
    float x = 2 * local.x / sprite->size.x;
    float y = 2 * local.y / sprite->size.y;
    if (!(fabsf(x) <= 1 && fabsf(y) <= 1))
        return false;
    uint16_t shape = 0;
    bool round = tp_texture_is_shape(tp_text_string(store, sprite->texture_name), &shape) &&
                 shape == TP_SPRITE_CIRCLE;
    return !round || x * x + y * y <= 1;
}

TpEntity tp_pick_sprite(TpWorld *world, TpVec2 point)
{
    TpEntity top = 0;
    uint64_t top_depth = 0;
    TpRows rows = tp_query(world, .with = {TP_ID(Sprite)});
    while (tp_rows_next(&rows)) {
        const Sprite *sprites = tp_column(&rows, Sprite);
        const Transform *places = tp_sprite_places(&rows);
        for (uint32_t i = 0; i < rows.count; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            uint64_t depth = tp_sprite_depth(&sprites[i], entity);
            if (depth >= top_depth &&
                covers(tp_world_store(world), &sprites[i], places ? &places[i] : NULL, point)) {
                top = entity;
                top_depth = depth;
            }
        }
    }
    return top;
}
