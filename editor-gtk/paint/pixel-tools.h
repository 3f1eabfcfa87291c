/* What the pointer and the keys do to an artwork. Places are pixels of the painted frame.
 *
 * Signal:
 *   void changed(void)    the tool, its value, its width or the selection */
#pragma once

#include "artwork.h"

#define TP_MAX_PENCIL_WIDTH 64

typedef enum {
    TP_PIXELS_PENCIL,
    TP_PIXELS_ERASER,
    TP_PIXELS_FILL,
    TP_PIXELS_LINE,
    TP_PIXELS_OUTLINE,
    TP_PIXELS_RECTANGLE,
    TP_PIXELS_PICKER,
    TP_PIXELS_SELECTION,
} TpPixelTool;

typedef struct {
    TpIVec2 at;
    bool other_button; /* which erases */
    bool shift;        /* keeps to a square, or to a multiple of 45° */
    bool control;      /* picks; or with a selection, leaves a copy behind */
} TpTouch;

#define TP_TYPE_PIXEL_TOOLS (tp_pixel_tools_get_type())
G_DECLARE_FINAL_TYPE(TpPixelTools, tp_pixel_tools, TP, PIXEL_TOOLS, GObject)

TpPixelTools *tp_pixel_tools_new(TpArtwork *artwork);
TpArtwork *tp_pixel_tools_artwork(TpPixelTools *self);

TpPixelTool tp_pixel_tools_tool(TpPixelTools *self);
void tp_pixel_tools_set_tool(TpPixelTools *self, TpPixelTool tool);

/* A colour for images and a material for bodies are both remembered. After the picker or the
 * eraser, setting one goes back to the last tool that painted. */
uint32_t tp_pixel_tools_value(TpPixelTools *self);
void tp_pixel_tools_set_value(TpPixelTools *self, uint32_t value);

int tp_pixel_tools_width(TpPixelTools *self);
void tp_pixel_tools_set_width(TpPixelTools *self, int width);

/* The pixels that a press there would reach first. */
TpArea tp_pixel_tools_tip(TpPixelTools *self, TpIVec2 at);

void tp_pixel_tools_press(TpPixelTools *self, TpTouch touch);
void tp_pixel_tools_drag(TpPixelTools *self, TpTouch touch);
void tp_pixel_tools_release(TpPixelTools *self);

/* Ends a drag without its shape or its move; with no drag, drops the selection. */
void tp_pixel_tools_cancel(TpPixelTools *self);

/* The selection; empty if there is none */

TpArea tp_pixel_tools_selection(TpPixelTools *self);
void tp_pixel_tools_select_all(TpPixelTools *self);
void tp_pixel_tools_nudge(TpPixelTools *self, TpIVec2 by);
void tp_pixel_tools_delete(TpPixelTools *self);

/* With no selection, all of the frame. */
void tp_pixel_tools_copy(TpPixelTools *self);

/* False unless colours were copied for an image, or materials for a body. */
bool tp_pixel_tools_paste(TpPixelTools *self);
