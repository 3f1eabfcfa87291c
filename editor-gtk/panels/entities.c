/* The list of entities. Its rows are bound to the model's items in entity-row.ui. */
#include "panels.h"

G_DECLARE_FINAL_TYPE(TpEntitiesPanel, tp_entities_panel, TP, ENTITIES_PANEL, GtkBox)

struct _TpEntitiesPanel {
    GtkBox parent_instance;
    GtkLabel *count;
    GtkListView *list;
    TpEntityModel *entities; /* the list keeps it */
    guint counting;
    bool revealed; /* the selected row has been scrolled to */
};

G_DEFINE_FINAL_TYPE(TpEntitiesPanel, tp_entities_panel, GTK_TYPE_BOX)

static void reveal_selected(TpEntitiesPanel *self)
{
    unsigned position = tp_entity_model_selected_position(self->entities);
    self->revealed = position != GTK_INVALID_LIST_POSITION;
    if (self->revealed)
        gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u", position);
}

static void after_changes(void *data)
{
    TpEntitiesPanel *self = data;
    self->counting = 0;
    g_autofree char *count =
        g_strdup_printf("%u", g_list_model_get_n_items(G_LIST_MODEL(self->entities)));
    gtk_label_set_text(self->count, count);
    if (!self->revealed)
        reveal_selected(self);
}

static void on_items_changed(TpEntitiesPanel *self)
{
    if (!self->counting)
        self->counting = g_timeout_add_once(0, after_changes, self);
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&TP_ENTITIES_PANEL(object)->counting, g_source_remove);
    G_OBJECT_CLASS(tp_entities_panel_parent_class)->dispose(object);
}

static void tp_entities_panel_class_init(TpEntitiesPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(TP_TYPE_ENTITY_ITEM);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "editor.delete-entity",
                                        NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "editor.select-nothing",
                                        NULL);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/entities.ui");
    gtk_widget_class_bind_template_child(widget_class, TpEntitiesPanel, count);
    gtk_widget_class_bind_template_child(widget_class, TpEntitiesPanel, list);
}

static void tp_entities_panel_init(TpEntitiesPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tp_entities_panel_new(TpContext *context)
{
    TpEntitiesPanel *self = g_object_new(tp_entities_panel_get_type(), NULL);
    self->entities = tp_context_entities(context);
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(self->entities));
    g_signal_connect_object(self->entities, "items-changed", G_CALLBACK(on_items_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->entities, "selected", G_CALLBACK(reveal_selected), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
