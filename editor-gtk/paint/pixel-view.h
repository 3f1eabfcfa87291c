/* The painted frame, enlarged. The main button uses the tool and the other one erases; the wheel
 * zooms to the pointer, and the middle button or Space pans. Until then the frame fits the view.
 *
 * Signal:
 *   void changed(void)    the zoom, or the pixel under the pointer */
#pragma once

#include "pixel-tools.h"

#define TP_TYPE_PIXEL_VIEW (tp_pixel_view_get_type())
G_DECLARE_FINAL_TYPE(TpPixelView, tp_pixel_view, TP, PIXEL_VIEW, GtkWidget)

TpPixelView *tp_pixel_view_new(TpPixelTools *tools);

/* Onion skin shows the frames before and after, faintly. */
void tp_pixel_view_show(TpPixelView *self, bool grid, bool onion_skin);

double tp_pixel_view_scale(TpPixelView *self);

/* Steps in or out about the middle; 0 fits the frame again. */
void tp_pixel_view_zoom(TpPixelView *self, int steps);

/* False unless the pointer is over the frame. */
bool tp_pixel_view_pointed(TpPixelView *self, TpIVec2 *at);
