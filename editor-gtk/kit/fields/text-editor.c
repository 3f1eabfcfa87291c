/* Text, the name of an asset, or the id of an entity. */
#include "kinds.h"

#include <tephra/json.h>

struct _TpTextEditor {
    TpFieldEditor parent_instance;
    TpValueEntry *entry;
};

G_DEFINE_FINAL_TYPE(TpTextEditor, tp_text_editor, TP_TYPE_FIELD_EDITOR)

static char *on_commit(TpFieldEditor *editor, const char *text)
{
    bool nobody = tp_field_editor_field(editor)->kind == TP_KIND_ENTITY && !*text;
    JsonNode *value =
        nobody ? json_node_new(JSON_NODE_NULL) : json_node_init_string(json_node_alloc(), text);
    tp_field_editor_edit(editor, value, NULL);
    return NULL;
}

static GtkWidget *build(TpFieldEditor *editor)
{
    const TpField *field = tp_field_editor_field(editor);
    const char *sort = field->kind == TP_KIND_ENTITY ? "entity id" : field->asset;
    TpValueEntry *entry = tp_field_editor_new_entry(editor, NULL, NULL, sort);
    TP_TEXT_EDITOR(editor)->entry = entry;
    g_signal_connect_object(entry, "commit", G_CALLBACK(on_commit), editor, G_CONNECT_SWAPPED);
    return GTK_WIDGET(entry);
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    const char *text = tp_json_string(value);
    tp_value_entry_show(TP_TEXT_EDITOR(editor)->entry, tp_field_editor_is_mixed(editor, 0)
                                                           ? TP_MIXED_TEXT
                                                       : text ? text
                                                              : "");
}

static void tp_text_editor_class_init(TpTextEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_text_editor_init(TpTextEditor *self)
{
}
