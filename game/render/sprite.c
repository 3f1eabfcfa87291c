#include "render/gather.h"
#include "render/pick.h"

/* Along each axis, however small the sprite is in the view. */
#define MAX_REPEATS 256

TP_COMPONENT(Sprite,
             TP_FIELD(texture_name, .initial_text = "Square", .asset = "texture", .former = "file",
                      .help = "Square, Circle, a path, or a file's name under assets/"),
             TP_FIELD(size, .initial = {32, 32}, .unit = "px", .short_names = "w|h"),
             TP_FIELD(texture_rect, .unit = "px",
                      .help = "The part of the texture, from its top left; empty for all of it"),
             TP_FIELD(color, .initial = {255, 255, 255, 255}), TP_DEPTH_FIELDS,
             TP_FIELD(pivot, .help = "In sizes from the centre: 0, -0.5 is the middle of its foot"),
             TP_FIELD(flip_x), TP_FIELD(flip_y), TP_BLEND_FIELD,
             TP_FIELD(smooth, .help = "Blends the texture's pixels when it is scaled or turned"));

static TpVec2 centre_of(const Sprite *sprite, const Transform *place)
{
    TpVec2 offset = {sprite->pivot.x * sprite->size.x, sprite->pivot.y * sprite->size.y};
    return tp_transform_point(place, (TpVec2){sprite->flip_x ? offset.x : -offset.x,
                                              sprite->flip_y ? offset.y : -offset.y});
}

TpQuad tp_sprite_frame(const Sprite *sprite, const Transform *place)
{
    TpVec2 size = {sprite->size.x * place->scale.x, sprite->size.y * place->scale.y};
    return (TpQuad){
        .position = sprite->pivot.x || sprite->pivot.y ? centre_of(sprite, place) : place->position,
        .size = {sprite->flip_x ? -size.x : size.x, sprite->flip_y ? -size.y : size.y},
        .rotation = place->rotation,
        .color = sprite->color,
    };
}

static inline void show(TpQuad *quad, const Sprite *sprite, const TpSpriteTexture *texture)
{
    quad->origin = texture->origin;
    quad->extent = texture->extent;
    if (sprite->texture_rect.width > 0 && texture->region.sheet) {
        TpQuad part;
        tp_quad_show(&part, &texture->region, sprite->texture_rect);
        quad->origin = part.origin;
        quad->extent = part.extent;
    }
    if (sprite->smooth && texture->region.sheet)
        quad->extent |= QUAD_SMOOTH;
    quad->extent |= tp_quad_blending(sprite->blend);
}

/* Moves `position` to the first copy that is in view, and returns how many are. */
static int repeat(float *position, float size, float centre, float reach)
{
    float step = fabsf(size);
    float first = floorf((centre - reach - *position) / step + 0.5f);
    float count = floorf((centre + reach - *position) / step + 0.5f) - first + 1;
    *position += first * step;
    return count < MAX_REPEATS ? (int)count : MAX_REPEATS;
}

static void gather_one(const TpGatherer *gatherer, TpEntity entity, const Sprite *sprite)
{
    Transform place;
    if (!tp_place(&gatherer->placing, entity, &place))
        return;
    TpQuads *list = gatherer->quads;
    TpQuad quad = tp_sprite_frame(sprite, &place);
    const Parallax *parallax = tp_get(gatherer->world, entity, Parallax);
    TpIVec2 copies = {1, 1};
    if (parallax && parallax->repeat_x)
        copies.x = repeat(&quad.position.x, quad.size.x, list->centre.x, list->reach.x);
    if (parallax && parallax->repeat_y)
        copies.y = repeat(&quad.position.y, quad.size.y, list->centre.y, list->reach.y);
    if (!tp_quad_in_view(&quad, list->centre, list->reach))
        return;

    const TpSpriteTexture *texture =
        tp_textures_get(gatherer->textures, sprite->texture_name, entity);
    show(&quad, sprite, texture);
    TpVec2 first = quad.position;
    for (int y = 0; y < copies.y; y++) {
        for (int x = 0; x < copies.x; x++) {
            quad.position =
                (TpVec2){first.x + x * fabsf(quad.size.x), first.y + y * fabsf(quad.size.y)};
            tp_quads_add(list, &quad, texture->region.sheet,
                         tp_depth(sprite->layer, sprite->order, entity));
        }
    }
}

/* What tp_quads_add() would do for each row, with the list's state in registers. */
static void gather_plain(const TpGatherer *gatherer, const TpRows *rows, const Transform *places)
{
    const Sprite *sprites = tp_column(rows, Sprite);
    const TpMoment moment = gatherer->placing.moment;
    TpTextures *textures = gatherer->textures;
    TpQuads list = *gatherer->quads;
    for (uint32_t i = 0, count = rows->count; i < count; i++) {
        const Sprite *sprite = &sprites[i];
        TpEntity entity = tp_rows_entity(rows, i);
        Transform place = places[i];
        tp_moment_rewind(moment, entity, &place);
        TpQuad quad = {
            .position = place.position,
            .size = {sprite->size.x * place.scale.x, sprite->size.y * place.scale.y},
            .rotation = place.rotation,
            .color = sprite->color,
        };
        if (sprite->pivot.x || sprite->pivot.y || sprite->flip_x || sprite->flip_y)
            quad =
                tp_sprite_frame(sprite, &(Transform){place.position, place.scale, place.rotation});
        if (!tp_quad_in_view(&quad, list.centre, list.reach))
            continue;

        const TpSpriteTexture *texture = tp_textures_get(textures, sprite->texture_name, entity);
        TpDepth depth = tp_depth(sprite->layer, sprite->order, entity);
        show(&quad, sprite, texture);
        list.quads[list.count] = quad;
        list.ranks[list.count] = depth.rank;
        list.slots[list.count] = depth.slot;
        list.sheets[list.count++] = texture->region.sheet;
        list.extents |= quad.extent;
    }
    gatherer->quads->count = list.count;
    gatherer->quads->extents = list.extents;
}

void tp_gather_sprites(const TpGatherer *gatherer)
{
    const TpQuads *list = gatherer->quads;
    TpRows rows = tp_query(gatherer->world, .with = {TP_ID(Sprite)}, .without = {TP_ID(Hidden)});
    while (tp_rows_next(&rows)) {
        const Transform *places = tp_plain_places(&gatherer->placing, &rows);
        if (places && list->count + rows.count <= list->capacity) {
            gather_plain(gatherer, &rows, places);
            continue;
        }
        for (uint32_t i = 0; i < rows.count; i++)
            gather_one(gatherer, tp_rows_entity(&rows, i), &tp_column(&rows, Sprite)[i]);
    }
}
