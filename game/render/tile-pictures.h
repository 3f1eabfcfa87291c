/* The pictures of a map's tiles, read without graphics. A map's own sheet is seen as a Tileset of
 * one run. */
#pragma once

#include "assets/database.h"
#include "render/image.h"
#include "render/tile-table.h"

/* The table may point into it, so it is not to be copied. */
typedef struct {
    TpTileTable table;

    /* Private. */
    const TpStore *store;
    TpAssets *assets;
    TpEntity entity;
    uint32_t first, spacing;
    TpText texture;
    TpIVec2 grid;
    TpRect rect, box;
} TpTilePictures;

/* `entity` has a Tilemap. */
void tp_tile_pictures_init(TpTilePictures *pictures, const TpWorld *world, TpEntity entity,
                           TpAssets *assets);

/* Both are NULL for a built-in texture, and for one that cannot be read. */
const TpImage *tp_tile_picture(const TpTilePictures *pictures, TpText texture);
const char *tp_tile_picture_path(const TpTilePictures *pictures, TpText texture);

/* The tile's colour at a point in the space of its box, flips and all; clear outside it. With no
 * picture it is white. */
TpColor tp_tile_color(const TpImage *picture, const TpTileLook *look, uint32_t tile, TpVec2 point);
