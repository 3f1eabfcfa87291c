/* A scrolling list of rows of one height, which has widgets only for those in sight. Unlike a
 * GtkListView it is told nothing of what changed, so a thousand rows that come and go in a frame
 * cost what one does, and a jump of the scrollbar fills in one screenful. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

#define TP_ROW_HEIGHT 26

#define TP_TYPE_ROW_LIST (tp_row_list_get_type())
G_DECLARE_FINAL_TYPE(TpRowList, tp_row_list, TP, ROW_LIST, GtkWidget)

typedef struct {
    GtkWidget *(*create)(void *owner);
    void (*fill)(void *owner, GtkWidget *row, unsigned position);
    void *owner;
} TpRowSource;

/* Once. */
void tp_row_list_set_source(TpRowList *self, TpRowSource source);

/* Fills the rows again. `shift` is by how many rows those in sight have moved down the list, and
 * is scrolled by, so that they stay where they are. */
void tp_row_list_update(TpRowList *self, unsigned count, int shift);

/* The position of the row at a height in the widget, with how far down that row as a fraction. It
 * may be past the end. */
double tp_row_list_position_at(TpRowList *self, double y);

/* NULL unless it is in sight. */
GtkWidget *tp_row_list_row(TpRowList *self, unsigned position);

/* Scrolls as little as shows the row. */
void tp_row_list_reveal(TpRowList *self, unsigned position);
void tp_row_list_scroll_by(TpRowList *self, double pixels);
