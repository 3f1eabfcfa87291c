/* The painted layer's tiles, to choose a stamp from: one by a click or the arrow keys, several by a
 * drag. It belongs in a GtkScrolledWindow. */
#pragma once

#include "tile-brush.h"

GtkWidget *tp_tile_palette_new(TpTileBrush *brush);

/* A small picture of the stamp, with its flips. */
GtkWidget *tp_stamp_preview_new(TpTileBrush *brush);
