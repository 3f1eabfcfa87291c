/* A canvas is a picture on the device, and the ways out of it: the window, memory and a PNG file.
 * Keep one for each view, because changing its size makes a new texture. */
#pragma once

#include "render/effects/scratch.h"

typedef struct TpCanvas TpCanvas;

/* For the pipelines that draw into a canvas. Colours are premultiplied by their alpha. */
#define TP_CANVAS_FORMAT TP_FORMAT_BGRA8

TpCanvas *tp_canvas_new(TpDevice *device);
void tp_canvas_free(TpCanvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpCanvas, tp_canvas_free)

/* The texture to draw a picture of `size` into. */
TpTexture *tp_canvas_target(TpCanvas *canvas, TpIVec2 size, GError **error);

/* What effects keep from one of its pictures to the next. */
TpScratch *tp_canvas_scratch(TpCanvas *canvas);

/* These three need a canvas that has been drawn. */

bool tp_canvas_present(TpCanvas *canvas, GError **error);

/* Writes width * height pixels, from the top row down, as blue, green, red and alpha bytes. */
bool tp_canvas_read(TpCanvas *canvas, uint8_t *pixels, GError **error);

/* Replaces the file only once the new one is whole. */
bool tp_canvas_save_png(TpCanvas *canvas, const char *path, GError **error);
