/* A grid of tiles from one sheet or from a Tileset, with its bottom left corner at the Transform.
 * It is ordered as <tephra/sprite.h> says, and costs what its visible part does. */
#pragma once

#include <tephra/sprite.h>
#include <tephra/tileset.h>

/* A tile is 0 for none, or 1 + its place in the sheet, row by row; and any of these. */
#define TP_TILE_FLIP_X 0x80000000u
#define TP_TILE_FLIP_Y 0x40000000u
#define TP_TILE_TRANSPOSE 0x20000000u /* swaps its top right and bottom left, before any flip */
#define TP_TILE_NUMBER 0x0fffffffu

/* The order in which tiles are drawn, which shows where they overlap. */
typedef enum {
    TP_TILES_RIGHT_DOWN,
    TP_TILES_RIGHT_UP,
    TP_TILES_LEFT_DOWN,
    TP_TILES_LEFT_UP,
} TpTileOrder;

typedef struct {
    TpText texture_name;
    TpIVec2 tile_size; /* pixels of the sheet, and world units */
    uint16_t margin;   /* pixels round the sheet */
    uint16_t spacing;  /* and between its tiles */
    uint32_t columns;
    TpList tiles; /* uint32_t, row by row from the top */
    TpColor color;
    uint32_t blend; /* TpBlending */
    int16_t layer;
    int16_t order;
    bool solid;      /* its tiles stop bodies ... */
    TpList passable; /* ... but for those with these uint32_t numbers */

    TpEntity tileset;    /* if it has a Tileset, that takes the place of the sheet */
    uint32_t tile_order; /* TpTileOrder */
    bool shapes_only;    /* a tile that has no shape in the Tileset stops nothing */
} Tilemap;

TP_EXTERN_TYPE(Tilemap);

/* In tiles. Tile (0, 0) is the bottom left. */
TpIVec2 tp_tilemap_size(const TpStore *store, const Tilemap *map);

/* 0 outside the map. */
uint32_t tp_tilemap_get(const TpStore *store, const Tilemap *map, TpIVec2 at);

/* Copies the list, so make a new one for many changes. Returns false outside the map, and if the
 * arena is full. */
bool tp_tilemap_set(TpStore *store, Tilemap *map, TpIVec2 at, uint32_t tile);

/* The tile under a world point, which may be outside the map. */
TpIVec2 tp_tilemap_locate(const TpWorld *world, TpEntity entity, TpVec2 point);
