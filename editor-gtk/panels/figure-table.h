/* A table of named rows of numbers that can be sorted by any column, and that is refreshed in
 * place: it keeps its scroll position, and its selection follows the row's key.
 *
 * Signals:
 *   void chosen(guint key)    the user has selected a row
 *   void opened(guint key)    or has activated it */
#pragma once

#include "figures.h"

#include <gtk/gtk.h>

#define TP_MAX_FIGURES 4

typedef struct {
    const char *title;
    TpFigure figure;
    int width;
} TpFigureColumn;

typedef struct {
    unsigned key; /* not 0 */
    char *name;
    char *tooltip; /* may be NULL */
    GdkRGBA colour;
    double share; /* from 0 to 1: the length of the bar behind the name */
    double figures[TP_MAX_FIGURES];
} TpFigureRow;

/* An array of TpFigureRow that frees their texts. */
GArray *tp_figure_rows_new(void);

#define TP_TYPE_FIGURE_TABLE (tp_figure_table_get_type())
G_DECLARE_FINAL_TYPE(TpFigureTable, tp_figure_table, TP, FIGURE_TABLE, GtkBox)

/* Once. The first column is that of the names, and titles the table for a screen reader; the rows
 * start sorted by the second, largest first. The columns outlive the table. */
void tp_figure_table_set_columns(TpFigureTable *self, const TpFigureColumn *columns,
                                 unsigned count);

/* Takes the rows. */
void tp_figure_table_set_rows(TpFigureTable *self, GArray *rows);

/* Also scrolls to it. 0 selects none. */
void tp_figure_table_select(TpFigureTable *self, unsigned key);
