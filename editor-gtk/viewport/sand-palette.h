/* The sand brush's settings, beside the viewport: its shape and size, and the game's materials. */
#pragma once

#include "kit/connection.h"

typedef enum {
    TP_BRUSH_FREEHAND,
    TP_BRUSH_LINE,
    TP_BRUSH_RECTANGLE,
    TP_BRUSH_ELLIPSE,
    TP_BRUSH_FILL,
    TP_BRUSH_ERASER,
    TP_BRUSH_PICKER,
} TpBrushShape;

typedef struct {
    TpBrushShape shape;
    float radius; /* cells */
    const char *material;
    TpColor color;
} TpSandBrush;

#define TP_TYPE_SAND_PALETTE (tp_sand_palette_get_type())
G_DECLARE_FINAL_TYPE(TpSandPalette, tp_sand_palette, TP, SAND_PALETTE, GtkBox)

/* Once. */
void tp_sand_palette_set_connection(TpSandPalette *self, TpConnection *connection);

/* Without sand, it offers to add some instead. */
void tp_sand_palette_set_has_sand(TpSandPalette *self, bool has_sand);

TpSandBrush tp_sand_palette_brush(TpSandPalette *self);
void tp_sand_palette_set_shape(TpSandPalette *self, TpBrushShape shape);

/* One size up for 1, or down for -1. */
void tp_sand_palette_grow(TpSandPalette *self, int direction);

/* After the picker or the eraser, the shape goes back to the last that painted. */
void tp_sand_palette_choose(TpSandPalette *self, const char *material);
