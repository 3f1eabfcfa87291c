/* What all field editors share: the value, the merge key, and a line for saying what is wrong with
 * a draft. An edit becomes the value at once, so that a second edit builds on the first even if
 * the game has not answered yet. */
#include "kinds.h"

#include "kit/nodes.h"

typedef struct {
    TpField field;
    char *name;
    GHashTable *offers;
    JsonNode *value;
    char *gesture;
    unsigned mixed;   /* a bit for each part */
    JsonNode *change; /* while "edited" is emitted */
    bool showing;
    GPtrArray *entries; /* TpValueEntry */
    GtkLabel *problem;
} TpFieldEditorPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TpFieldEditor, tp_field_editor, GTK_TYPE_BOX)

static guint edited_signal;

static TpFieldEditorPrivate *state_of(TpFieldEditor *self)
{
    return tp_field_editor_get_instance_private(self);
}

const TpField *tp_field_editor_field(TpFieldEditor *self)
{
    return &state_of(self)->field;
}

const char *tp_field_editor_name(TpFieldEditor *self)
{
    return state_of(self)->name;
}

GHashTable *tp_field_editor_offers(TpFieldEditor *self)
{
    return state_of(self)->offers;
}

JsonNode *tp_field_editor_value(TpFieldEditor *self)
{
    return state_of(self)->value;
}

const char *tp_field_editor_gesture(TpFieldEditor *self)
{
    if (!state_of(self)->gesture)
        state_of(self)->gesture = g_uuid_string_random();
    return state_of(self)->gesture;
}

void tp_field_editor_begin_gesture(TpFieldEditor *self)
{
    g_clear_pointer(&state_of(self)->gesture, g_free);
}

void tp_field_editor_refresh(TpFieldEditor *self)
{
    TpFieldEditorPrivate *state = state_of(self);
    if (!state->value)
        return;
    state->showing = true;
    TP_FIELD_EDITOR_GET_CLASS(self)->show(self, state->value);
    state->showing = false;
}

static bool has_value(TpFieldEditor *self, JsonNode *value)
{
    return state_of(self)->value && json_node_equal(state_of(self)->value, value);
}

static void take_value(TpFieldEditor *self, JsonNode *value, unsigned mixed)
{
    TpFieldEditorPrivate *state = state_of(self);
    if (!value || (has_value(self, value) && mixed == state->mixed))
        return;
    g_autoptr(JsonNode) old = state->value;
    state->value = json_node_copy(value);
    if (mixed && !state->mixed)
        gtk_widget_add_css_class(GTK_WIDGET(self), "mixed");
    else if (!mixed)
        gtk_widget_remove_css_class(GTK_WIDGET(self), "mixed");
    state->mixed = mixed;
    tp_field_editor_refresh(self);
}

void tp_field_editor_set_value(TpFieldEditor *self, JsonNode *value)
{
    take_value(self, value, 0);
}

void tp_field_editor_set_values(TpFieldEditor *self, JsonNode *const *values, unsigned count)
{
    unsigned parts = TP_IS_NUMBER_EDITOR(self) ? tp_array_length(values[0]) : 0;
    unsigned mixed = 0;
    for (unsigned i = 1; i < count && values[0]; i++) {
        mixed |= parts == 0 && values[i] && !json_node_equal(values[0], values[i]);
        for (unsigned part = 0; part < MIN(parts, tp_array_length(values[i])); part++)
            mixed |=
                !json_node_equal(tp_array_item(values[0], part), tp_array_item(values[i], part))
                << part;
    }
    take_value(self, values[0], mixed);
}

bool tp_field_editor_is_mixed(TpFieldEditor *self, unsigned part)
{
    return state_of(self)->mixed >> part & 1;
}

JsonNode *tp_field_editor_change(TpFieldEditor *self)
{
    return state_of(self)->change;
}

/* `parts` has a bit for each that the user set. */
static void edit(TpFieldEditor *self, JsonNode *value, JsonNode *change, unsigned parts,
                 const char *merge)
{
    TpFieldEditorPrivate *state = state_of(self);
    if (state->showing || (has_value(self, value) && !(state->mixed & parts)))
        return;
    take_value(self, value, state->mixed & ~parts);
    state->change = change;
    g_object_ref(self);
    g_signal_emit(self, edited_signal, 0, value, merge);
    state->change = NULL;
    g_object_unref(self);
}

void tp_field_editor_edit(TpFieldEditor *self, JsonNode *value, const char *merge)
{
    edit(self, value, value, ~0u, merge);
    json_node_unref(value);
}

void tp_field_editor_edit_part(TpFieldEditor *self, unsigned part, JsonNode *number,
                               const char *merge)
{
    static const char *const names[2][4] = {{"x", "y", "z", "w"}, {"x", "y", "width", "height"}};
    const char *name = names[state_of(self)->field.kind == TP_KIND_RECT][part];
    g_autoptr(JsonNode) change = tp_node_object(tp_object(name, json_node_copy(number), NULL));
    g_autoptr(JsonNode) value = tp_array_with(state_of(self)->value, part, number);
    edit(self, value, change, 1u << part, merge);
}

static char *part_name(TpFieldEditor *self, const char *part)
{
    return g_strjoin(" ", state_of(self)->name, part, NULL);
}

void tp_field_editor_name_control(TpFieldEditor *self, GtkWidget *control, const char *part)
{
    g_autofree char *name = part_name(self, part);
    gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   -1);
}

static void show_problem(TpFieldEditor *self)
{
    TpFieldEditorPrivate *state = state_of(self);
    const char *problem = NULL;
    for (unsigned i = 0; i < state->entries->len && !problem; i++)
        problem = tp_value_entry_problem(state->entries->pdata[i]);
    gtk_label_set_text(state->problem, problem ? problem : "");
    gtk_widget_set_visible(GTK_WIDGET(state->problem), problem != NULL);
}

TpValueEntry *tp_field_editor_new_entry(TpFieldEditor *self, const char *part, const char *prefix,
                                        const char *suffix)
{
    g_autofree char *name = part_name(self, part);
    TpValueEntry *entry = tp_value_entry_new(name, prefix, suffix);
    g_ptr_array_add(state_of(self)->entries, entry);
    g_signal_connect_object(entry, "notify::problem", G_CALLBACK(show_problem), self,
                            G_CONNECT_SWAPPED);
    return entry;
}

static void finalize(GObject *object)
{
    TpFieldEditorPrivate *state = state_of(TP_FIELD_EDITOR(object));
    g_free(state->name);
    g_free(state->gesture);
    g_hash_table_unref(state->offers);
    g_clear_pointer(&state->value, json_node_unref);
    g_ptr_array_unref(state->entries);
    G_OBJECT_CLASS(tp_field_editor_parent_class)->finalize(object);
}

static void tp_field_editor_class_init(TpFieldEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    edited_signal = g_signal_new("edited", TP_TYPE_FIELD_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, JSON_TYPE_NODE, G_TYPE_STRING);
}

static void tp_field_editor_init(TpFieldEditor *self)
{
    TpFieldEditorPrivate *state = state_of(self);
    state->entries = g_ptr_array_new();
    state->problem = g_object_new(GTK_TYPE_LABEL, "visible", FALSE, "wrap", TRUE, "xalign", 0.0,
                                  "max-width-chars", 10, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(state->problem), "problem");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(state->problem));
}

static GType editor_type(const TpField *field, GHashTable *offers)
{
    bool is_whole = tp_kind_parts(field->kind) == 1 && tp_kind_is_whole(field->kind);
    if (field->shape == TP_SHAPE_LIST && field->control == TP_CONTROL_GRID && is_whole)
        return tp_grid_editor_get_type();
    if (field->shape != TP_SHAPE_SINGLE)
        return tp_list_editor_get_type();
    if (field->kind == TP_KIND_UINT32 && field->control == TP_CONTROL_BITS)
        return tp_bits_editor_get_type();
    if (field->kind == TP_KIND_TEXT && field->control == TP_CONTROL_LINES)
        return tp_lines_editor_get_type();
    if (field->kind == TP_KIND_QUAT)
        return tp_rotation_editor_get_type();
    if (field->kind == TP_KIND_ENUM ||
        (field->asset && g_hash_table_contains(offers, field->asset)))
        return tp_choice_editor_get_type();
    if (tp_pick_source_for(field, offers))
        return tp_pick_editor_get_type();
    if (field->kind == TP_KIND_BOOL)
        return tp_toggle_editor_get_type();
    if (field->kind == TP_KIND_COLOR)
        return tp_color_editor_get_type();
    if (field->kind == TP_KIND_FLAGS)
        return tp_flags_editor_get_type();
    return tp_kind_parts(field->kind) > 0 ? tp_number_editor_get_type() : tp_text_editor_get_type();
}

TpFieldEditor *tp_field_editor_new(const TpField *field, const char *name, GHashTable *offers)
{
    TpFieldEditor *self = g_object_new(editor_type(field, offers), "orientation",
                                       GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, NULL);
    TpFieldEditorPrivate *state = state_of(self);
    state->field = *field;
    state->name = g_strdup(name);
    state->offers = g_hash_table_ref(offers);
    gtk_box_prepend(GTK_BOX(self), TP_FIELD_EDITOR_GET_CLASS(self)->build(self));
    return self;
}
