/* A caption and an editor for each field of a type.
 *
 * Signal:
 *   void edited(const char *field, JsonNode *value, const char *merge)    see "field-editor.h" */
#pragma once

#include "field-editor.h"

#define TP_TYPE_FORM (tp_form_get_type())
G_DECLARE_FINAL_TYPE(TpForm, tp_form, TP, FORM, GtkGrid)

typedef struct {
    const TpType *type;  /* has to outlast the form */
    const char *subject; /* starts the accessible names: "Sprite" gives "Sprite color" */
    GHashTable *offers;  /* see tp_field_editor_new() */
    const char *omit;    /* a '|' list of fields to leave out, or NULL */
    bool explain;        /* write each field's help beside it, not only in its tooltip */
} TpFormOptions;

TpForm *tp_form_new(const TpFormOptions *options);

/* `object` has the fields by name. */
void tp_form_set_values(TpForm *self, JsonNode *object);

/* The same for several things at once: see tp_field_editor_set_values(). */
void tp_form_set_several(TpForm *self, JsonNode *const *objects, unsigned count);

/* During "edited": see tp_field_editor_change(). */
JsonNode *tp_form_change(TpForm *self);

/* Makes a field's caption stand out, with a small widget after it. NULL takes that away. */
void tp_form_set_mark(TpForm *self, const char *field, GtkWidget *mark);
bool tp_form_has_mark(TpForm *self, const char *field);
