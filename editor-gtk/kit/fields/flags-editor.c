/* Flags: a check button for each bit that has a name. The value is an array of those names, or a
 * number while a bit without a name is set. */
#include "kinds.h"

#include <tephra/fields.h>

struct _TpFlagsEditor {
    TpFieldEditor parent_instance;
    GtkWidget *checks;
};

G_DEFINE_FINAL_TYPE(TpFlagsEditor, tp_flags_editor, TP_TYPE_FIELD_EDITOR)

static uint32_t bits_of(const TpField *field, JsonNode *value)
{
    int64_t number;
    if (tp_json_integer(value, 0, UINT32_MAX, &number, NULL))
        return (uint32_t)number;
    uint32_t bits = 0;
    for (unsigned i = 0; i < tp_array_length(value); i++) {
        const char *name = tp_json_string(tp_array_item(value, i));
        int bit = name ? tp_names_find(field->bits, name) : -1;
        bits |= bit >= 0 && bit < 32 ? 1u << bit : 0;
    }
    return bits;
}

static uint32_t bit_of(const TpField *field, GtkCheckButton *check)
{
    return 1u << tp_names_find(field->bits, gtk_check_button_get_label(check));
}

static void on_toggled(GtkCheckButton *check, TpFieldEditor *editor)
{
    TpField field = *tp_field_editor_field(editor);
    field.offset = 0;
    uint32_t bits = bits_of(&field, tp_field_editor_value(editor)) & ~bit_of(&field, check);
    if (gtk_check_button_get_active(check))
        bits |= bit_of(&field, check);
    g_autoptr(GString) text = g_string_new(NULL);
    tp_field_write(NULL, &field, &bits, text);
    tp_field_editor_edit(editor, tp_json_from_text(text->str, -1, NULL), NULL);
}

static GtkWidget *build(TpFieldEditor *editor)
{
    const char *bits = tp_field_editor_field(editor)->bits;
    g_auto(GStrv) names = g_strsplit(bits ? bits : "", "|", -1);
    GtkWidget *checks = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    TP_FLAGS_EDITOR(editor)->checks = checks;
    for (char **name = names; *name && name - names < 32; name++) {
        if (!**name)
            continue;
        GtkWidget *check = gtk_check_button_new_with_label(*name);
        tp_field_editor_name_control(editor, check, *name);
        g_signal_connect_object(check, "toggled", G_CALLBACK(on_toggled), editor, 0);
        gtk_box_append(GTK_BOX(checks), check);
    }
    return checks;
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    const TpField *field = tp_field_editor_field(editor);
    GtkWidget *child = gtk_widget_get_first_child(TP_FLAGS_EDITOR(editor)->checks);
    for (; child; child = gtk_widget_get_next_sibling(child)) {
        GtkCheckButton *check = GTK_CHECK_BUTTON(child);
        gtk_check_button_set_active(check, (bits_of(field, value) & bit_of(field, check)) != 0);
    }
}

static void tp_flags_editor_class_init(TpFlagsEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_flags_editor_init(TpFlagsEditor *self)
{
}
