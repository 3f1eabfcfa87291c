/* Debug drawing: marks in world space, shown over everything else and never lit. Lines are one
 * pixel wide and text keeps its size, whatever the zoom. A mark stays until its list is cleared.
 * Scripts draw in the list that tp_marks() gives. */
#pragma once

#include <glib.h>
#include <tephra/values.h>

typedef struct TpDrawList TpDrawList;

/* Further marks are dropped. */
#define TP_MAX_MARKS 1000000

TpDrawList *tp_draw_list_new(void);
void tp_draw_list_free(TpDrawList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpDrawList, tp_draw_list_free)

/* Keeps its memory. */
void tp_draw_list_clear(TpDrawList *list);

void tp_draw_line(TpDrawList *list, TpVec2 from, TpVec2 to, TpColor color);

/* A closed line. */
void tp_draw_polygon(TpDrawList *list, const TpVec2 *points, uint32_t count, TpColor color);

/* Either colour may be clear. A rectangle is given from its bottom left. */
void tp_draw_rect(TpDrawList *list, TpRect rect, TpColor fill, TpColor outline);
void tp_draw_circle(TpDrawList *list, TpVec2 centre, float radius, TpColor fill, TpColor outline);

/* A dot of a few pixels. */
void tp_draw_point(TpDrawList *list, TpVec2 point, TpColor color);

/* UTF-8 text, centred on `point`. */
void tp_draw_text(TpDrawList *list, TpVec2 point, TpColor color, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
