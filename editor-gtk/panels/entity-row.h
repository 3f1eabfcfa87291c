/* One row of the hierarchy. It touches only what differs from the last time, so that filling it
 * with the same again draws nothing. */
#pragma once

#include "entity-rows.h"

#include <gtk/gtk.h>

#define TP_TYPE_ENTITY_ROW_WIDGET (tp_entity_row_widget_get_type())
G_DECLARE_FINAL_TYPE(TpEntityRowWidget, tp_entity_row_widget, TP, ENTITY_ROW_WIDGET, GtkBox)

typedef enum {
    TP_DROP_NOWHERE,
    TP_DROP_BEFORE,
    TP_DROP_INTO,
    TP_DROP_AFTER,
} TpDropPlace;

typedef struct {
    TpEntityRow row;
    const char *label;
    const char *icon; /* NULL keeps the one that it has */
    bool faint;
    bool from_prefab;
    bool selected;
    bool has_cursor;
    TpDropPlace drop;
} TpRowLook;

void tp_entity_row_widget_show(TpEntityRowWidget *self, const TpRowLook *look);

/* Whether `x`, in the list, is on the arrow that folds a row of this depth. */
bool tp_entity_row_arrow_at(unsigned depth, double x);
