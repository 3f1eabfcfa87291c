/* How tools draw: bright over a dark edge, to stand out from any scene. */
#pragma once

#include <gtk/gtk.h>
#include <tephra/camera.h>

/* 0xRRGGBB */
typedef enum {
    TP_INK_WHITE = 0xffffff,
    TP_INK_X = 0xf66151,
    TP_INK_Y = 0x57e389,
    TP_INK_BLUE = 0x62a0ea,
    TP_INK_HOT = 0xf9f06b, /* what the pointer is over, or holds */
    TP_INK_SELECTED = 0xffa348,
} TpInk;

/* What is drawn between these is recorded first, so that only the part of the view that has any ink
 * gets a surface. The second destroys `cairo`. */
cairo_t *tp_ink_begin(TpIVec2 size);
void tp_ink_end(cairo_t *cairo, GtkSnapshot *snapshot);

void tp_ink_use(cairo_t *cairo, TpInk ink, double alpha);
GdkRGBA tp_ink_rgba(TpInk ink, float alpha);

/* Both use up the path. */
void tp_ink_stroke(cairo_t *cairo, TpInk ink, double width);
void tp_ink_fill(cairo_t *cairo, TpInk ink);

/* Adds world points to the path, as a line of its own. */
void tp_ink_path(cairo_t *cairo, const TpCamera *camera, const TpVec2 *points, size_t count);

/* The same closed, and with its corners on whole units, so that level sides are sharp. */
void tp_ink_polygon(cairo_t *cairo, const TpCamera *camera, const TpVec2 *points, size_t count);

/* Adds a rectangle of the world. */
void tp_ink_rectangle(cairo_t *cairo, const TpCamera *camera, TpVec2 corner, TpVec2 opposite);

/* A short note below and to the right of a point of the widget. Numbers go by the C locale. */
void tp_ink_note(cairo_t *cairo, GtkWidget *widget, TpVec2 at, const char *text);

/* "12.5, 40": two numbers with `between` them, as they are typed in any locale. */
char *tp_ink_pair(TpVec2 pair, const char *between);
