/* Looking tiles up in a Tileset. */
#pragma once

#include <tephra/tilemap.h>

/* Its lists, each table as long as its shortest. Valid until the store collects. */
typedef struct {
    size_t run_count, frame_count, corner_count;
    const uint32_t *first, *spacings, *animated, *frames, *durations, *shaped, *pieces;
    const TpText *textures;
    const TpIVec2 *grids;
    const TpRect *rects, *boxes;
    const TpVec2 *points;
} TpTileTable;

typedef struct {
    TpText texture;
    TpRect rect; /* in the texture */
    TpRect box;  /* from the bottom left of the cell; its sides swap if the tile is transposed */
} TpTileLook;

/* An empty table for NULL. */
TpTileTable tp_tile_table(const TpStore *store, const Tileset *set);

/* False if the set has no such tile. */
bool tp_tile_look(const TpTileTable *table, uint32_t tile, TpTileLook *look);

/* The tile that is shown for `tile` at that time, with the same flips. */
uint32_t tp_tile_frame(const TpTileTable *table, uint32_t tile, uint64_t milliseconds);

/* How many corners the tile's pieces have together, and the index of the first. */
size_t tp_tile_corners(const TpTileTable *table, uint32_t tile, size_t *first);

/* How far any tile may reach out of a cell of that size. */
float tp_tile_overhang(const TpTileTable *table, TpIVec2 cell);
