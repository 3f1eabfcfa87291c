/* What the Tile Map panel and the viewport's tile tool share: the scene's layers, the one that is
 * painted, its tiles, and the stamp and shape that the user has chosen.
 *
 * Signals:
 *   void layers-changed(void)    the list, one of its layers, or which is painted
 *   void changed(void)           the tile set, the stamp or the shape
 *   void taken-up(void)          the user has chosen a stamp or a shape, and so means to paint */
#pragma once

#include "context.h"
#include "tile-set.h"
#include "viewport/sand-palette.h"

#include <tephra/transform.h>

#define TP_MAX_STAMP_SIDE 64

typedef struct {
    JsonNode *json; /* its row of `tiles.layers`; NULL if the scene has no layers */
    const char *id;
    TpIVec2 size;
    TpVec2 tile_size;
    Transform place;
} TpTileLayer;

#define TP_TYPE_TILE_BRUSH (tp_tile_brush_get_type())
G_DECLARE_FINAL_TYPE(TpTileBrush, tp_tile_brush, TP, TILE_BRUSH, GObject)

/* The context has one, and owns it. */
TpTileBrush *tp_tile_brush_of(TpContext *context);

/* It follows the game only while more have begun to watch than have ended. */
void tp_tile_brush_begin_watching(TpTileBrush *self);
void tp_tile_brush_end_watching(TpTileBrush *self);

/* The answer to `tiles.layers`, or NULL. Both are good until "layers-changed". */
JsonNode *tp_tile_brush_layers(TpTileBrush *self);
TpTileLayer tp_tile_brush_layer(TpTileBrush *self);

const TpTileSet *tp_tile_brush_set(TpTileBrush *self);

/* Whether the tile stops bodies in the painted layer. */
bool tp_tile_brush_is_solid(TpTileBrush *self, uint32_t tile);

const TpRaster *tp_tile_brush_stamp(TpTileBrush *self);
JsonNode *tp_tile_brush_stamp_json(TpTileBrush *self);
bool tp_tile_brush_stamp_has(TpTileBrush *self, uint32_t tile);

/* Takes the stamp. After the picker or the eraser, the shape goes back to the last that painted. */
void tp_tile_brush_set_stamp(TpTileBrush *self, TpRaster stamp);
void tp_tile_brush_turn(TpTileBrush *self, TpTurn turn);

/* There is no ellipse of tiles; it gives the rectangle. */
TpBrushShape tp_tile_brush_shape(TpTileBrush *self);
void tp_tile_brush_set_shape(TpTileBrush *self, TpBrushShape shape);

/* Sends a command about the painted layer, unless `arguments` has another "id". Takes them. */
void tp_tile_brush_send(TpTileBrush *self, const char *command, JsonObject *arguments);
