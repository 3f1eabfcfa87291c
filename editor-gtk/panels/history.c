/* The scene's undo steps. Row N is the state after N of them, and selecting it goes there. */
#include "panels.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/questions.h"

G_DECLARE_FINAL_TYPE(TpHistoryPanel, tp_history_panel, TP, HISTORY_PANEL, GtkBox)

struct _TpHistoryPanel {
    GtkBox parent_instance;
    GtkWidget *locked;
    GtkListView *list;
    GtkSingleSelection *selection;
    GtkStringList *labels;

    TpConnection *connection;
    unsigned position; /* where the game is, once it has done what was asked of it */
    bool showing;      /* the selection is not the user's doing */
};

G_DEFINE_FINAL_TYPE(TpHistoryPanel, tp_history_panel, GTK_TYPE_BOX)

static unsigned count_in(JsonNode *history, const char *name)
{
    uint64_t count = GTK_INVALID_LIST_POSITION;
    tp_json_unsigned(tp_json_member(history, name), &count, NULL);
    return (unsigned)count;
}

static void show_labels(TpHistoryPanel *self, JsonNode *history)
{
    JsonNode *steps = tp_json_member(history, "steps");
    g_autoptr(GPtrArray) labels = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (unsigned i = 0; i <= tp_array_length(steps); i++) {
        const char *label = i ? tp_answer_text(tp_array_item(steps, i - 1), "label") : "The start";
        g_ptr_array_add(
            labels, g_strconcat(label, i == count_in(history, "saved") ? " (saved)" : "", NULL));
    }
    unsigned same = 0;
    while (same < labels->len &&
           g_strcmp0(gtk_string_list_get_string(self->labels, same), labels->pdata[same]) == 0)
        same++;
    gtk_string_list_splice(self->labels, same,
                           g_list_model_get_n_items(G_LIST_MODEL(self->labels)) - same,
                           (const char *const *)labels->pdata + same);
}

static void on_history(void *owner, JsonNode *result, TpReply *reply)
{
    TpHistoryPanel *self = owner;
    if (!result || !tp_connection_settled(self->connection))
        return;
    self->showing = true;
    show_labels(self, result);
    self->position = count_in(result, "position");
    if (gtk_single_selection_get_selected(self->selection) != self->position) {
        gtk_single_selection_set_selected(self->selection, self->position);
        gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u",
                                   self->position);
    }
    self->showing = false;
}

static void refresh(TpHistoryPanel *self)
{
    bool playing = tp_connection_status(self->connection)->mode != TP_MODE_EDIT;
    gtk_widget_set_visible(self->locked, playing);
    gtk_widget_set_sensitive(GTK_WIDGET(self->list), !playing);
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        tp_connection_ask(self->connection, "history", NULL, self, on_history);
}

static void on_moved(void *owner, JsonNode *result, TpReply *reply)
{
    refresh(owner);
}

static void on_selected(TpHistoryPanel *self)
{
    unsigned wanted = gtk_single_selection_get_selected(self->selection);
    if (self->showing || wanted == GTK_INVALID_LIST_POSITION || wanted == self->position)
        return;
    g_autoptr(JsonObject) arguments =
        tp_object("steps", tp_node_number(ABS((double)wanted - self->position)), NULL);
    tp_connection_send(self->connection, wanted < self->position ? "undo" : "redo", arguments, self,
                       on_moved);
    self->position = wanted;
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
    gtk_list_item_set_child(
        item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
    const char *text = gtk_string_object_get_string(gtk_list_item_get_item(item));
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)), text);
    tp_set_accessible_name(gtk_widget_get_parent(gtk_list_item_get_child(item)), text);
}

static void dispose(GObject *object)
{
    TpHistoryPanel *self = TP_HISTORY_PANEL(object);
    self->showing = true;
    G_OBJECT_CLASS(tp_history_panel_parent_class)->dispose(object);
    g_clear_object(&self->connection);
}

static void tp_history_panel_class_init(TpHistoryPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/history.ui");
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, locked);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, list);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, selection);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, labels);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_selected);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
}

static void tp_history_panel_init(TpHistoryPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tp_history_panel_new(TpContext *context)
{
    TpHistoryPanel *self = g_object_new(tp_history_panel_get_type(), NULL);
    self->connection = g_object_ref(tp_context_connection(context));
    g_signal_connect_object(self->connection, "about-changed", G_CALLBACK(refresh), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
