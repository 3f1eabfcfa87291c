#include "render/pick.h"

#include "render/text.h"

#include <tephra/shapes.h>
#include <tephra/tilemap.h>

/* So that a hair line can be hit. */
#define LEAST_LINE_REACH 2

typedef struct {
    TpPlacing placing;
    const TpStore *store;
    TpFonts *fonts;
    TpVec2 point;
    TpEntity top;
    TpDepth top_depth;
} Pick;

/* `local` is the point in the entity's space. */
typedef bool (*Covers)(const Pick *pick, TpEntity entity, const void *component, TpVec2 local);

static bool map_covers(const Pick *pick, TpEntity entity, const void *component, TpVec2 local)
{
    const Tilemap *map = component;
    TpVec2 at = {floorf(local.x / map->tile_size.x), floorf(local.y / map->tile_size.y)};
    return fabsf(at.x) + fabsf(at.y) < 1e9f &&
           tp_tilemap_get(pick->store, map, (TpIVec2){at.x, at.y}) & TP_TILE_NUMBER;
}

static bool sprite_covers(const Pick *pick, TpEntity entity, const void *component, TpVec2 local)
{
    const Sprite *sprite = component;
    TpQuad frame = tp_sprite_frame(sprite, &(Transform){.scale = {1, 1}});
    float x = 2 * (local.x - frame.position.x) / frame.size.x;
    float y = 2 * (local.y - frame.position.y) / frame.size.y;
    const Parallax *parallax = tp_get(pick->placing.world, entity, Parallax);
    x = parallax && parallax->repeat_x ? remainderf(x, 2) : x;
    y = parallax && parallax->repeat_y ? remainderf(y, 2) : y;
    if (strcmp(tp_text_string(pick->store, sprite->texture_name), "Circle") == 0)
        return x * x + y * y <= 1;
    return fabsf(x) <= 1 && fabsf(y) <= 1;
}

static bool shape_covers(const Pick *pick, TpEntity entity, const void *component, TpVec2 local)
{
    const Shape *shape = component;
    if (shape->sides < 3)
        return hypotf(local.x, local.y) <= shape->radius;
    float half_sector = (float)G_PI / shape->sides;
    float from_side = remainderf(atan2f(local.x, local.y) - half_sector, 2 * half_sector);
    return hypotf(local.x, local.y) * cosf(from_side) <= shape->radius * cosf(half_sector);
}

static bool line_covers(const Pick *pick, TpEntity entity, const void *component, TpVec2 local)
{
    const Line *line = component;
    size_t count;
    const TpVec2 *points = tp_list_items(pick->store, line->points, &count);
    count /= sizeof *points;
    for (size_t i = line->closed ? 0 : 1; i < count; i++) {
        TpQuad piece = tp_line_quad(points[(i + count - 1) % count], points[i], 0, line->color);
        TpVec2 along =
            tp_transform_point_back(&(Transform){piece.position, {1, 1}, piece.rotation}, local);
        float distance = hypotf(fmaxf(fabsf(along.x) - piece.size.x / 2, 0), along.y);
        if (distance <= fmaxf(line->width / 2, LEAST_LINE_REACH))
            return true;
    }
    return false;
}

static bool text_covers(const Pick *pick, TpEntity entity, const void *component, TpVec2 local)
{
    TpRect box = tp_text_bounds(pick->fonts, pick->store, entity, component);
    return local.x >= box.x && local.x <= box.x + box.width && local.y >= box.y &&
           local.y <= box.y + box.height;
}

/* `layer` is the offset of that member, which `order` follows. */
static void look_among(Pick *pick, TpWorld *world, const TpType *type, size_t layer, Covers covers)
{
    TpRows rows = tp_query(world, .with = {type->id});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            const char *component = (char *)tp_column_id(&rows, type->id) + (size_t)i * type->size;
            const int16_t *fields = (const int16_t *)(component + layer);
            TpEntity entity = tp_rows_entity(&rows, i);
            TpDepth depth = tp_depth(fields[0], fields[1], entity);
            Transform place;
            if (depth >= pick->top_depth && tp_place(&pick->placing, entity, &place) &&
                place.scale.x != 0 && place.scale.y != 0 &&
                covers(pick, entity, component, tp_transform_point_back(&place, pick->point))) {
                pick->top = entity;
                pick->top_depth = depth;
            }
        }
    }
}

TpEntity tp_pick(TpWorld *world, TpVec2 point, TpVec2 eye, TpAssets *assets)
{
    Pick pick = {tp_placing(world, (TpMoment){0}, eye), tp_world_store(world),
                 tp_fonts_new(NULL, assets), point};
    look_among(&pick, world, TP_TYPE(Tilemap), offsetof(Tilemap, layer), map_covers);
    look_among(&pick, world, TP_TYPE(Sprite), offsetof(Sprite, layer), sprite_covers);
    look_among(&pick, world, TP_TYPE(Shape), offsetof(Shape, layer), shape_covers);
    look_among(&pick, world, TP_TYPE(Line), offsetof(Line, layer), line_covers);
    look_among(&pick, world, TP_TYPE(Text), offsetof(Text, layer), text_covers);
    tp_fonts_free(pick.fonts);
    return pick.top;
}
