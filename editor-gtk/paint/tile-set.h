/* The pictures of a map's tiles, as the game's `tiles.palette` places them in the project's files.
 */
#pragma once

#include "pictures.h"

#include <tephra/raster.h>

/* A tile's bits, as a Tilemap has them. */
#define TP_FLIP_X 0x80000000u
#define TP_FLIP_Y 0x40000000u
#define TP_TRANSPOSE 0x20000000u
#define TP_NUMBER_BITS 0x0fffffffu

typedef struct TpTileSet TpTileSet;

TpTileSet *tp_tile_set_new(TpPictures *pictures);
void tp_tile_set_free(TpTileSet *set);

/* `answer` may be NULL. Returns whether it differs from the last. */
bool tp_tile_set_update(TpTileSet *set, JsonNode *answer);

/* All the tiles' numbers, with each sheet's laid out as in its picture. */
const TpRaster *tp_tile_set_grid(const TpTileSet *set);

bool tp_tile_set_has_shape(const TpTileSet *set, uint32_t tile);

/* Where the tile is drawn, from the bottom left of its cell; empty if the set lacks it. */
TpRect tp_tile_set_box(const TpTileSet *set, uint32_t tile);

/* Fills a box, whose Y is down, with the tile and its flips. */
void tp_tile_set_draw(const TpTileSet *set, cairo_t *cairo, uint32_t tile, TpRect box,
                      double alpha);

/* The same as large as it fits in a square, in its own proportions. */
void tp_tile_set_draw_within(const TpTileSet *set, cairo_t *cairo, uint32_t tile, TpVec2 corner,
                             float side);

typedef enum {
    TP_TURN_ACROSS,
    TP_TURN_DOWN,
    TP_TURN_CLOCKWISE,
} TpTurn;

/* A stamp flipped or turned as a whole: its tiles change places, and their bits. */
TpRaster tp_stamp_turned(const TpRaster *stamp, TpTurn turn);
