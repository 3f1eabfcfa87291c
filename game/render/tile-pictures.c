#include "render/tile-pictures.h"

static const TpAsset *asset_of(const TpTilePictures *pictures, TpText texture)
{
    const char *name = tp_text_string(pictures->store, texture);
    if (!*name || tp_names_find("Square|Circle", name) >= 0)
        return NULL;
    const TpAsset *asset =
        tp_assets_get(pictures->assets, TP_ASSET_TEXTURE, name, pictures->entity);
    return asset->contents ? asset : NULL;
}

const TpImage *tp_tile_picture(const TpTilePictures *pictures, TpText texture)
{
    const TpAsset *asset = asset_of(pictures, texture);
    return asset ? g_bytes_get_data(asset->contents, NULL) : NULL;
}

const char *tp_tile_picture_path(const TpTilePictures *pictures, TpText texture)
{
    const TpAsset *asset = asset_of(pictures, texture);
    return asset ? asset->path : NULL;
}

static int count_tiles(int length, int side, const Tilemap *map)
{
    return MAX(length - map->margin + map->spacing, 0) / MAX(side + map->spacing, 1);
}

void tp_tile_pictures_init(TpTilePictures *pictures, const TpWorld *world, TpEntity entity,
                           TpAssets *assets)
{
    const Tilemap *map = tp_get(world, entity, Tilemap);
    const Tileset *set = tp_get(world, map->tileset, Tileset);
    TpVec2 side = {(float)map->tile_size.x, (float)map->tile_size.y};
    *pictures = (TpTilePictures){
        .table = tp_tile_table(tp_world_store(world), set),
        .store = tp_world_store(world),
        .assets = assets,
        .entity = entity,
        .first = 1,
        .spacing = map->spacing,
        .texture = map->texture_name,
        .grid = {1, 1},
        .rect = {map->margin, map->margin, side.x, side.y},
        .box = {0, 0, side.x, side.y},
    };
    if (set)
        return;
    const TpImage *sheet = tp_tile_picture(pictures, map->texture_name);
    if (sheet) {
        int across = count_tiles(sheet->size.x, map->tile_size.x, map);
        pictures->grid =
            (TpIVec2){across, across * count_tiles(sheet->size.y, map->tile_size.y, map)};
    }
    pictures->table = (TpTileTable){
        .run_count = 1,
        .first = &pictures->first,
        .spacings = &pictures->spacing,
        .textures = &pictures->texture,
        .grids = &pictures->grid,
        .rects = &pictures->rect,
        .boxes = &pictures->box,
    };
}

TpColor tp_tile_color(const TpImage *picture, const TpTileLook *look, uint32_t tile, TpVec2 point)
{
    /* From the top left, as the picture is. */
    TpVec2 share = {(point.x - look->box.x) / look->box.width,
                    1 - (point.y - look->box.y) / look->box.height};
    if (!(share.x >= 0 && share.y >= 0 && share.x <= 1 && share.y <= 1))
        return (TpColor){0};
    if (!picture)
        return (TpColor){255, 255, 255, 255};
    share.x = tile & TP_TILE_FLIP_X ? 1 - share.x : share.x;
    share.y = tile & TP_TILE_FLIP_Y ? 1 - share.y : share.y;
    share = tile & TP_TILE_TRANSPOSE ? (TpVec2){share.y, share.x} : share;
    TpRect rect = look->rect;
    TpVec2 at = {rect.x + fminf(share.x * rect.width, rect.width - 1),
                 rect.y + fminf(share.y * rect.height, rect.height - 1)};
    if (!(at.x >= 0 && at.y >= 0 && at.x < (float)picture->size.x && at.y < (float)picture->size.y))
        return (TpColor){0};
    return picture->pixels[(size_t)at.y * picture->size.x + (size_t)at.x];
}
