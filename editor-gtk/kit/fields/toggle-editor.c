/* A bool, as a switch. */
#include "kinds.h"

#include <tephra/json.h>

struct _TpToggleEditor {
    TpFieldEditor parent_instance;
    GtkSwitch *toggle;
};

G_DEFINE_FINAL_TYPE(TpToggleEditor, tp_toggle_editor, TP_TYPE_FIELD_EDITOR)

static void on_toggled(TpToggleEditor *self)
{
    JsonNode *value =
        json_node_init_boolean(json_node_alloc(), gtk_switch_get_active(self->toggle));
    tp_field_editor_edit(TP_FIELD_EDITOR(self), value, NULL);
}

static GtkWidget *build(TpFieldEditor *editor)
{
    GtkWidget *toggle = g_object_new(GTK_TYPE_SWITCH, "halign", GTK_ALIGN_START, NULL);
    TP_TOGGLE_EDITOR(editor)->toggle = GTK_SWITCH(toggle);
    tp_field_editor_name_control(editor, toggle, NULL);
    g_signal_connect_object(toggle, "notify::active", G_CALLBACK(on_toggled), editor,
                            G_CONNECT_SWAPPED);
    return toggle;
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    bool active;
    if (tp_json_bool(value, &active, NULL))
        gtk_switch_set_active(TP_TOGGLE_EDITOR(editor)->toggle, active);
}

static void tp_toggle_editor_class_init(TpToggleEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_toggle_editor_init(TpToggleEditor *self)
{
}
