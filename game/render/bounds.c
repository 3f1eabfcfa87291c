#include "render/bounds.h"

#include "render/pick.h"
#include "render/text.h"

#include <tephra/shapes.h>
#include <tephra/tilemap.h>

typedef struct {
    TpVec2 low, high;
} Box;

static void cover(Box *box, TpVec2 centre, TpVec2 size)
{
    TpVec2 half = {fabsf(size.x) / 2, fabsf(size.y) / 2};
    box->low = (TpVec2){fminf(box->low.x, centre.x - half.x), fminf(box->low.y, centre.y - half.y)};
    box->high =
        (TpVec2){fmaxf(box->high.x, centre.x + half.x), fmaxf(box->high.y, centre.y + half.y)};
}

static void cover_rect(Box *box, TpRect rect)
{
    cover(box, (TpVec2){rect.x + rect.width / 2, rect.y + rect.height / 2},
          (TpVec2){rect.width, rect.height});
}

static void cover_line(Box *box, const TpStore *store, const Line *line)
{
    size_t size;
    const TpVec2 *points = tp_list_items(store, line->points, &size);
    for (size_t i = 0; i < size / sizeof *points; i++)
        cover(box, points[i], (TpVec2){line->width, line->width});
}

static void cover_pixel_body(Box *box, const TpMeasuring *measuring, TpEntity entity)
{
    /* A scale only mirrors it. */
    TpIVec2 size = tp_pixels_size(measuring->pixels, entity);
    TpVec2 scale = tp_world_transform(measuring->world, entity).scale;
    if (size.x > 0 && scale.x != 0 && scale.y != 0)
        cover(box, (TpVec2){0}, (TpVec2){size.x / scale.x, size.y / scale.y});
}

bool tp_drawn_bounds(const TpMeasuring *measuring, TpEntity entity, TpRect *bounds)
{
    const TpWorld *world = measuring->world;
    const TpStore *store = tp_world_store(world);
    Box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

    const Sprite *sprite = tp_get(world, entity, Sprite);
    if (sprite) {
        TpQuad frame = tp_sprite_frame(sprite, &(Transform){.scale = {1, 1}});
        cover(&box, frame.position, frame.size);
    }
    const Shape *shape = tp_get(world, entity, Shape);
    if (shape)
        cover(&box, (TpVec2){0}, (TpVec2){2 * shape->radius, 2 * shape->radius});
    const Tilemap *map = tp_get(world, entity, Tilemap);
    TpIVec2 tiles = map ? tp_tilemap_size(store, map) : (TpIVec2){0};
    if (map && tiles.y > 0)
        cover_rect(&box, (TpRect){0, 0, (float)tiles.x * map->tile_size.x,
                                  (float)tiles.y * map->tile_size.y});
    if (tp_has(world, entity, Line))
        cover_line(&box, store, tp_get(world, entity, Line));
    if (tp_has(world, entity, Text))
        cover_rect(&box,
                   tp_text_bounds(measuring->fonts, store, entity, tp_get(world, entity, Text)));
    if (tp_has(world, entity, PixelBody))
        cover_pixel_body(&box, measuring, entity);

    *bounds = (TpRect){box.low.x, box.low.y, box.high.x - box.low.x, box.high.y - box.low.y};
    return isfinite(bounds->width) && isfinite(bounds->height);
}
