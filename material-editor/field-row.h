/* One field of a material, rule or category: its caption, its editor, a button that takes the value
 * away, and what is wrong with it.
 *
 * Signals:
 *   void edited(const char *field, JsonNode *value, const char *merge)
 *        as in "kit/fields/field-editor.h". The button gives a value of null
 *   void typed(const char *field, JsonNode *value)
 *        a number that is being typed, and is not yet an edit */
#pragma once

#include "catalogue.h"

#define TP_TYPE_FIELD_ROW (tp_field_row_get_type())
G_DECLARE_FINAL_TYPE(TpFieldRow, tp_field_row, TP, FIELD_ROW, GtkBox)

typedef enum {
    TP_ROW_EXPLAINED, /* with its help, its range and where its value is from */
    TP_ROW_COMPACT,   /* for a field that is either there or not */
} TpRowStyle;

/* `subject` starts the accessible names: "Material" gives "Material density". */
TpFieldRow *tp_field_row_new(TpCatalogue *catalogue, const TpField *field, const char *subject,
                             TpRowStyle style);

const TpField *tp_field_row_field(TpFieldRow *self);

/* `origin` says where a value that is not its own comes from; with NULL it can be taken away. While
 * the problem is an error, the row goes on showing the value that was refused. */
void tp_field_row_show(TpFieldRow *self, JsonNode *value, const char *origin,
                       const TpProblem *problem);

/* The field of a struct of settings, as JSON. */
JsonNode *tp_field_json(const TpField *field, const void *settings);

/* Ends the typing in the window's focused field, before the rows turn to something else. */
void tp_finish_typing(void *widget);
