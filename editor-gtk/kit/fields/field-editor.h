/* The control for one reflected field, chosen by its kind and shape. It works in the JSON that
 * files and commands use, and knows nothing of the game.
 *
 * Signal:
 *   void edited(JsonNode *value, const char *merge)
 * The user gave the field this whole value. The edits of one drag or held key have the same
 * `merge`, and belong in one undo step; for any other edit it is NULL. */
#pragma once

#include "value-entry.h"
#include "value-text.h"

#define TP_TYPE_FIELD_EDITOR (tp_field_editor_get_type())
G_DECLARE_DERIVABLE_TYPE(TpFieldEditor, tp_field_editor, TP, FIELD_EDITOR, GtkBox)

struct _TpFieldEditorClass {
    GtkBoxClass parent_class;

    /* Makes the controls; called once. */
    GtkWidget *(*build)(TpFieldEditor *self);

    /* Puts a value in the controls. Edits that this causes are ignored. */
    void (*show)(TpFieldEditor *self, JsonNode *value);

    /* For one that depends on other fields of its type; may be NULL. */
    void (*relate)(TpFieldEditor *self, JsonNode *siblings);
};

/* `name` is the accessible one, such as "Sprite color". `offers` maps a sort of asset, such as
 * "material", to the GtkStringList of names to choose from, and may have the sources of
 * "pick-source.h"; other sorts are typed. The field's strings have to outlast the editor. */
TpFieldEditor *tp_field_editor_new(const TpField *field, const char *name, GHashTable *offers);

/* Touches no widget if the value is the one that it has. */
void tp_field_editor_set_value(TpFieldEditor *self, JsonNode *value);

/* For the field of several things at once: shows the first's value, and a dash where they differ.
 */
void tp_field_editor_set_values(TpFieldEditor *self, JsonNode *const *values, unsigned count);

/* During "edited": the value in the form that changes no more than the user did. For one part of a
 * vector that is {"x": 1}, so that each thing keeps its other parts. */
JsonNode *tp_field_editor_change(TpFieldEditor *self);

/* For the kinds of editor */

#define TP_MIXED_TEXT "—"

/* Whether the values differ in that part. All but vectors have only part 0. */
bool tp_field_editor_is_mixed(TpFieldEditor *self, unsigned part);

/* As tp_field_editor_edit(), for one part of a vector. */
void tp_field_editor_edit_part(TpFieldEditor *self, unsigned part, JsonNode *number,
                               const char *merge);

const TpField *tp_field_editor_field(TpFieldEditor *self);
const char *tp_field_editor_name(TpFieldEditor *self);
GHashTable *tp_field_editor_offers(TpFieldEditor *self);

/* NULL until it is given one. */
JsonNode *tp_field_editor_value(TpFieldEditor *self);

/* Takes `value`, shows it and emits "edited". */
void tp_field_editor_edit(TpFieldEditor *self, JsonNode *value, const char *merge);

/* Shows the value again, after something else that the controls depend on has changed. */
void tp_field_editor_refresh(TpFieldEditor *self);

/* The merge key of the present drag, and the start of another. */
const char *tp_field_editor_gesture(TpFieldEditor *self);
void tp_field_editor_begin_gesture(TpFieldEditor *self);

/* An entry whose refusals appear below the editor. `part`, like `prefix` and `suffix`, may be NULL;
 * it is added to the accessible name. */
TpValueEntry *tp_field_editor_new_entry(TpFieldEditor *self, const char *part, const char *prefix,
                                        const char *suffix);

/* Gives a control the editor's accessible name, followed by `part` unless that is NULL. */
void tp_field_editor_name_control(TpFieldEditor *self, GtkWidget *control, const char *part);
