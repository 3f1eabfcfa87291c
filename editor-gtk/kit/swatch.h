/* A patch of one colour, over a chequerboard where it is translucent. CSS gives it its size. */
#pragma once

#include <gtk/gtk.h>
#include <tephra/values.h>

#define TP_TYPE_SWATCH (tp_swatch_get_type())
G_DECLARE_FINAL_TYPE(TpSwatch, tp_swatch, TP, SWATCH, GtkWidget)

void tp_swatch_set_color(TpSwatch *self, TpColor color);

GdkRGBA tp_color_rgba(TpColor color);
