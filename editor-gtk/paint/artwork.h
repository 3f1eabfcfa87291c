/* The editor's copy of an image or a pixel body. Tools paint in the copy, so a stroke shows at
 * once, and send the command that does the same in the game. Between strokes the copy is checked
 * against the game's, which has the last word.
 *
 * Signals:
 *   void changed(void)     the pixels, or which frame is painted
 *   void replaced(void)    before that, if it was not by a tool: what one remembers is out of date
 */
#pragma once

#include "kit/connection.h"

#include <tephra/raster.h>

#define TP_TYPE_ARTWORK (tp_artwork_get_type())
G_DECLARE_FINAL_TYPE(TpArtwork, tp_artwork, TP, ARTWORK, GObject)

TpArtwork *tp_artwork_new(TpConnection *connection);

/* An image's path, or else a pixel body's id, or neither. It asks the game even for the same. */
void tp_artwork_follow(TpArtwork *self, const char *path, const char *id);

/* Why the game cannot give it; NULL if it has, or has not answered. */
const char *tp_artwork_problem(TpArtwork *self);

/* 0 while there is nothing. */
int tp_artwork_frame_count(TpArtwork *self);

/* Views, good until "replaced". */
TpRaster tp_artwork_whole(TpArtwork *self);
TpRaster tp_artwork_frame(TpArtwork *self, int frame);
TpRaster tp_artwork_painted(TpArtwork *self);

/* The painted frame. Choosing one wraps round. */
int tp_artwork_chosen(TpArtwork *self);
void tp_artwork_choose(TpArtwork *self, int frame);

/* [{"name", "color"}] for a body, whose values count them from 1; NULL for an image. */
JsonNode *tp_artwork_materials(TpArtwork *self);
TpColor tp_artwork_color(TpArtwork *self, uint32_t value);

/* While it is held, the game's answers do not replace it. */
void tp_artwork_hold(TpArtwork *self, bool held);

/* Sets "color" or "material". Returns `arguments`. */
JsonObject *tp_artwork_with_value(TpArtwork *self, JsonObject *arguments, uint32_t value);

/* Both take `arguments`, and add the path or id; the second also the painted frame. */
void tp_artwork_send(TpArtwork *self, const char *command, JsonObject *arguments);
void tp_artwork_send_to_frame(TpArtwork *self, const char *command, JsonObject *arguments);

/* Draws the part of a frame that cairo's clip shows, a pixel to a unit. */
void tp_artwork_draw(TpArtwork *self, cairo_t *cairo, int frame, double alpha);
