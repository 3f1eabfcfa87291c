/* The undo steps of the scene or of an open file. Row N is the state after N of them, and
 * selecting it goes there. */
#include "panels.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/questions.h"
#include "kit/tool-window.h"

G_DECLARE_FINAL_TYPE(TpHistoryPanel, tp_history_panel, TP, HISTORY_PANEL, GtkBox)

struct _TpHistoryPanel {
    GtkBox parent_instance;
    GtkDropDown *chooser;
    GtkStringList *documents; /* the scene, and then the paths of the open files */
    GtkWidget *locked;
    GtkListView *list;
    GtkSingleSelection *selection;
    GtkStringList *labels;

    TpConnection *connection;
    char *file;        /* whose steps are shown; NULL for the scene */
    unsigned newest;   /* the revision of the last edit that was followed */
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

/* Leaves the rows at the start that are the same. `texts` ends in NULL. */
static void set_strings(GtkStringList *list, const GPtrArray *texts)
{
    unsigned same = 0;
    while (same < texts->len &&
           g_strcmp0(gtk_string_list_get_string(list, same), texts->pdata[same]) == 0)
        same++;
    gtk_string_list_splice(list, same, g_list_model_get_n_items(G_LIST_MODEL(list)) - same,
                           (const char *const *)texts->pdata + same);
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
    set_strings(self->labels, labels);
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

static void show_document(TpHistoryPanel *self)
{
    bool locked = !self->file && tp_connection_status(self->connection)->mode != TP_MODE_EDIT;
    gtk_widget_set_visible(self->locked, locked);
    gtk_widget_set_sensitive(GTK_WIDGET(self->list), !locked);
    tp_widget_set_document(GTK_WIDGET(self), self->file);
    g_autoptr(JsonObject) arguments = tp_object("document", tp_node_text(self->file), NULL);
    tp_connection_ask(self->connection, "history", arguments, self, on_history);
}

/* Lists the open files, and turns to the document that was edited last. */
static void on_documents(void *owner, JsonNode *result, TpReply *reply)
{
    TpHistoryPanel *self = owner;
    if (!result)
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_add(names, "Scene");
    JsonNode *files = tp_json_member(tp_connection_about(self->connection), "files");
    for (unsigned i = 0; i < tp_array_length(files); i++)
        g_ptr_array_add(names, (char *)tp_answer_text(tp_array_item(files, i), "file"));

    const char *wanted = self->file ?: "";
    for (unsigned i = 0; i < tp_array_length(result); i++) {
        JsonNode *document = tp_array_item(result, i);
        const char *name = tp_answer_text(document, "name");
        if (count_in(document, "revision") > self->newest &&
            tp_answer_is_true(document, "unsaved") &&
            !g_str_equal(name, tp_document_info(TP_DOCUMENT_MATERIALS)->name)) {
            self->newest = count_in(document, "revision");
            wanted = tp_answer_text(document, "file");
        }
    }
    guint row = 0;
    g_ptr_array_find_with_equal_func(names, wanted, g_str_equal, &row);
    g_free(self->file);
    self->file = row ? g_strdup(names->pdata[row]) : NULL;
    self->showing = true;
    set_strings(self->documents, names);
    gtk_drop_down_set_selected(self->chooser, row);
    self->showing = false;
    gtk_widget_set_visible(GTK_WIDGET(self->chooser), names->len > 1);
    show_document(self);
}

static void refresh(TpHistoryPanel *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        tp_connection_ask(self->connection, "document.list", NULL, self, on_documents);
}

static void on_chosen(TpHistoryPanel *self)
{
    if (self->showing || !self->connection)
        return;
    guint row = gtk_drop_down_get_selected(self->chooser);
    g_free(self->file);
    self->file = row ? g_strdup(gtk_string_list_get_string(self->documents, row)) : NULL;
    show_document(self);
}

static void on_state_changed(TpHistoryPanel *self)
{
    self->newest = 0;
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
        tp_object("steps", tp_node_number(ABS((double)wanted - self->position)), "document",
                  tp_node_text(self->file), NULL);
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
    g_clear_pointer(&self->file, g_free);
}

static void tp_history_panel_class_init(TpHistoryPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/history.ui");
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, chooser);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, documents);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, locked);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, list);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, selection);
    gtk_widget_class_bind_template_child(widget_class, TpHistoryPanel, labels);
    gtk_widget_class_bind_template_callback(widget_class, refresh);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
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
    g_signal_connect_object(self->connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
