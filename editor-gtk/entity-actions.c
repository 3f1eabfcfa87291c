#include "entity-actions.h"

#include "kit/actions.h"

static void add_entity(GSimpleAction *action, GVariant *parameter, void *context)
{
    tp_context_add_entity(context);
}

static void delete_entity(GSimpleAction *action, GVariant *parameter, void *context)
{
    tp_context_delete_selected(context);
}

static void select_nothing(GSimpleAction *action, GVariant *parameter, void *context)
{
    tp_entity_model_select(tp_context_entities(context), NULL);
}

static void on_inspected_changed(TpContext *context, GActionMap *editor)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(editor, "delete-entity")),
        tp_context_inspected(context) != NULL);
}

void tp_entity_actions_add(GActionMap *editor, GtkWidget *window, TpContext *context)
{
    static const GActionEntry entries[] = {
        {"add-entity", add_entity},
        {"delete-entity", delete_entity},
        {"select-nothing", select_nothing},
    };
    static const TpActionInfo rows[] = {
        {"editor.add-entity", "Add an Entity", "<Control>n", "Edit/entities"},
        {"editor.delete-entity", "Delete", "Delete", "Edit/entities", .unbound = true},
        {"editor.select-nothing", "Select Nothing", "Escape", "Edit/selection", .unbound = true},
    };
    g_action_map_add_action_entries(editor, entries, G_N_ELEMENTS(entries), context);
    tp_actions_offer(window, rows, G_N_ELEMENTS(rows));
    g_signal_connect_object(context, "inspected-changed", G_CALLBACK(on_inspected_changed), editor,
                            0);
    on_inspected_changed(context, editor);
}
