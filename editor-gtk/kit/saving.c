#include "saving.h"

struct _TpSaving {
    GObject parent_instance;
    TpToolWindow *window;
    const TpDocumentInfo *document;
    TpSaved done;
    void *data;
    GtkWindow *dialog;
};

G_DEFINE_FINAL_TYPE(TpSaving, tp_saving, G_TYPE_OBJECT)

static void send_save(TpSaving *self, bool overwrite);

static void on_response(TpSaving *self, const char *response)
{
    if (!self->dialog)
        return;
    gtk_window_set_transient_for(g_steal_pointer(&self->dialog), NULL); /* see departure.c */
    if (g_str_equal(response, "overwrite"))
        send_save(self, true);
    else if (self->done)
        self->done(self->data, false);
}

static void ask_to_overwrite(TpSaving *self)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(self->window), "Overwrite the File?",
        "It has changed on disk since the game read it. Saving replaces those changes."));
    adw_message_dialog_add_responses(dialog, "cancel", "_Cancel", "overwrite", "_Overwrite", NULL);
    adw_message_dialog_set_response_appearance(dialog, "overwrite", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "cancel");
    adw_message_dialog_set_close_response(dialog, "cancel");
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), self, G_CONNECT_SWAPPED);
    self->dialog = GTK_WINDOW(dialog);
    gtk_window_present(self->dialog);
}

static void on_answered(void *owner, JsonNode *result, TpReply *reply)
{
    TpSaving *self = owner;
    if (self->document->can_overwrite && g_error_matches(reply->error, TP_ERROR, TP_ERROR_EXISTS)) {
        ask_to_overwrite(self);
        return;
    }
    const char *message =
        reply->error ? reply->error->message : tp_json_string(tp_json_member(result, "warning"));
    if (message)
        tp_tool_window_toast(self->window, message);
    if (self->done)
        self->done(self->data, result != NULL);
}

static void send_save(TpSaving *self, bool overwrite)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    if (overwrite)
        json_object_set_boolean_member(arguments, "overwrite", TRUE);
    tp_connection_ask(tp_tool_window_connection(self->window), self->document->save_command,
                      arguments, self, on_answered);
}

static void dispose(GObject *object)
{
    g_clear_pointer(&TP_SAVING(object)->dialog, gtk_window_destroy);
    G_OBJECT_CLASS(tp_saving_parent_class)->dispose(object);
}

static void tp_saving_class_init(TpSavingClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tp_saving_init(TpSaving *self)
{
}

TpSaving *tp_saving_begin(TpToolWindow *window, TpDocumentId document, TpSaved done, void *data)
{
    TpSaving *self = g_object_new(TP_TYPE_SAVING, NULL);
    self->window = window;
    self->document = tp_document_info(document);
    self->done = done;
    self->data = data;
    send_save(self, false);
    return self;
}
