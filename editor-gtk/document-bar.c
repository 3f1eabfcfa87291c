/* The steps, each started by the answer to the one before: status, the question, a save, and the
 * command that leaves. */
#include "document-bar.h"

#include "kit/nodes.h"
#include "kit/questions.h"
#include "kit/saving.h"

struct _TpDocumentBar {
    GtkBox parent_instance;
    GtkLabel *text;
    TpToolWindow *window;
    TpConnection *connection;

    const char *command; /* that is to leave */
    char *path;
    TpSaving *saving;
};

G_DEFINE_FINAL_TYPE(TpDocumentBar, tp_document_bar, GTK_TYPE_BOX)

static bool leaves_scene(TpDocumentBar *self)
{
    return g_str_equal(self->command, "scene.open");
}

static void leave(TpDocumentBar *self, bool discard)
{
    g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(self->path), NULL);
    json_object_set_boolean_member(arguments, "discard", discard);
    tp_connection_send(self->connection, self->command, arguments, NULL, NULL);
}

static void on_saved(void *self, bool saved)
{
    if (saved)
        leave(self, false);
}

static void on_answered(void *owner, const char *answer, const char *subject)
{
    TpDocumentBar *self = owner;
    g_clear_object(&self->saving);
    if (g_str_equal(answer, "discard"))
        leave(self, true);
    else if (g_str_equal(answer, "save"))
        self->saving = tp_saving_begin(self->window,
                                       leaves_scene(self) ? TP_DOCUMENT_SCENE : TP_DOCUMENT_PREFAB,
                                       NULL, on_saved, self);
}

static void on_status(void *owner, JsonNode *result, TpReply *reply)
{
    TpDocumentBar *self = owner;
    bool in_prefab = *tp_answer_text(result, "prefab") != '\0';
    const char *target = tp_answer_text(result, leaves_scene(self) ? "scene" : "prefab");
    bool is_open = g_strcmp0(self->path, target) == 0;
    if (is_open && leaves_scene(self) && in_prefab)
        tp_document_bar_close_prefab(self);
    if (is_open || !result)
        return;

    /* In play, the game refuses and says why. */
    if (!tp_answer_is_true(result, leaves_scene(self) ? "unsaved" : "prefabUnsaved") ||
        !g_str_equal(tp_answer_text(result, "mode"), "edit")) {
        leave(self, false);
        return;
    }
    g_autofree char *body = g_strdup_printf(
        "There are unsaved changes to %s%s.", target,
        leaves_scene(self) && tp_answer_is_true(result, "prefabUnsaved") ? " or the open prefab"
                                                                         : "");
    TpQuestion question = {"Save Changes?", body,
                           .answers = {{"discard", "_Discard", ADW_RESPONSE_DESTRUCTIVE},
                                       {"save", "_Save", ADW_RESPONSE_SUGGESTED}}};
    tp_ask(GTK_WIDGET(self->window), &question, self, on_answered);
}

static void begin(TpDocumentBar *self, const char *command, const char *path)
{
    self->command = command;
    g_free(self->path);
    self->path = g_strdup(path);
    tp_tool_window_commit_draft(self->window);
    tp_connection_ask(self->connection, "status", NULL, self, on_status);
}

void tp_document_bar_open_scene(TpDocumentBar *self, const char *path)
{
    begin(self, "scene.open", path);
}

void tp_document_bar_open_prefab(TpDocumentBar *self, const char *path)
{
    begin(self, "prefab.open", path);
}

void tp_document_bar_close_prefab(TpDocumentBar *self)
{
    begin(self, "prefab.close", NULL);
}

static void on_save_and_return(TpDocumentBar *self)
{
    self->command = "prefab.close";
    g_clear_pointer(&self->path, g_free);
    if (tp_tool_window_commit_draft(self->window))
        on_answered(self, "save", NULL);
}

static void on_about_changed(TpDocumentBar *self)
{
    JsonNode *about = tp_connection_about(self->connection);
    const char *prefab = tp_answer_text(about, "prefab");
    g_autofree char *text =
        g_strdup_printf("%sEditing %s. Its instances follow when you save.",
                        tp_answer_is_true(about, "prefabUnsaved") ? "• " : "", prefab);
    gtk_label_set_text(self->text, text);
    gtk_widget_set_visible(GTK_WIDGET(self), *prefab != '\0');
}

void tp_document_bar_set_window(TpDocumentBar *self, TpToolWindow *window)
{
    self->window = window;
    self->connection = tp_tool_window_connection(window);
    g_signal_connect_object(self->connection, "about-changed", G_CALLBACK(on_about_changed), self,
                            G_CONNECT_SWAPPED);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_DOCUMENT_BAR(object)->saving);
    g_clear_pointer(&TP_DOCUMENT_BAR(object)->path, g_free);
    G_OBJECT_CLASS(tp_document_bar_parent_class)->dispose(object);
}

static void tp_document_bar_class_init(TpDocumentBarClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/document-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, TpDocumentBar, text);
    gtk_widget_class_bind_template_callback(widget_class, on_save_and_return);
    gtk_widget_class_bind_template_callback(widget_class, tp_document_bar_close_prefab);
}

static void tp_document_bar_init(TpDocumentBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
