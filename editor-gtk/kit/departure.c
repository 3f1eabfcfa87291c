/* The steps, each started by the answer to the one before: status, the question, saves, quit. */
#include "departure.h"

#include "saving.h"

struct _TpDeparture {
    GObject parent_instance;
    TpToolWindow *window;
    TpConnection *connection;
    TpDocumentId own;
    TpDeparted departed;

    bool shared;                     /* other tools are attached */
    bool unsaved[TP_DOCUMENT_COUNT]; /* the documents in question that are still to be saved */
    GtkWindow *dialog;
    TpSaving *saving;
};

G_DEFINE_FINAL_TYPE(TpDeparture, tp_departure, G_TYPE_OBJECT)

static bool quits_now(TpDeparture *self)
{
    return tp_connection_started_game(self->connection) && !self->shared;
}

static void on_quit(void *owner, JsonNode *result, TpReply *reply)
{
    TpDeparture *self = owner;
    self->departed(self->window, true);
}

static void leave(TpDeparture *self)
{
    if (!tp_connection_started_game(self->connection)) {
        self->departed(self->window, true);
        return;
    }
    g_autoptr(JsonObject) arguments = json_object_new();
    if (self->shared)
        json_object_set_boolean_member(arguments, "whenAlone", TRUE);
    tp_connection_ask(self->connection, "quit", arguments, self, on_quit);
}

static void save_next(TpDeparture *self);

static void on_saved(void *data, bool saved)
{
    TpDeparture *self = data;
    g_clear_object(&self->saving);
    if (saved)
        save_next(self);
    else
        self->departed(self->window, false);
}

static void save_next(TpDeparture *self)
{
    for (TpDocumentId document = 0; document < TP_DOCUMENT_COUNT; document++) {
        if (self->unsaved[document]) {
            self->unsaved[document] = false;
            self->saving = tp_saving_begin(self->window, document, on_saved, self);
            return;
        }
    }
    leave(self);
}

static void on_response(TpDeparture *self, const char *response)
{
    if (!self->dialog)
        return;
    /* libadwaita 1.2 touches the parent after this returns, and leaving destroys the parent. */
    gtk_window_set_transient_for(g_steal_pointer(&self->dialog), NULL);
    if (g_str_equal(response, "save"))
        save_next(self);
    else if (g_str_equal(response, "leave"))
        leave(self);
    else
        self->departed(self->window, false);
}

static void ask(TpDeparture *self, const char *documents)
{
    bool quits = quits_now(self);
    g_autofree char *body = g_strdup_printf("There are unsaved changes to %s. %s", documents,
                                            quits ? "The game quits with this window."
                                                  : "The game keeps them for as long as it runs.");
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self->window), "Save Changes?", body));
    adw_message_dialog_add_responses(dialog, "cancel", "_Cancel", "leave",
                                     quits ? "_Discard" : "_Don’t Save", "save", "_Save", NULL);
    if (quits)
        adw_message_dialog_set_response_appearance(dialog, "leave", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    adw_message_dialog_set_close_response(dialog, "cancel");
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), self, G_CONNECT_SWAPPED);
    self->dialog = GTK_WINDOW(dialog);
    gtk_window_present(self->dialog);
}

static void on_status(void *owner, JsonNode *result, TpReply *reply)
{
    TpDeparture *self = owner;
    if (!result) {
        self->departed(self->window, true);
        return;
    }
    double tools = 1;
    tp_json_number(tp_json_member(result, "tools"), &tools, NULL);
    self->shared = tools > 1;

    g_autoptr(GString) documents = g_string_new(NULL);
    for (TpDocumentId document = 0; document < TP_DOCUMENT_COUNT; document++) {
        const TpDocumentInfo *info = tp_document_info(document);
        if (document == self->own || quits_now(self))
            tp_json_bool(tp_json_member(result, info->unsaved_member), &self->unsaved[document],
                         NULL);
        if (self->unsaved[document])
            g_string_append_printf(documents, "%s%s", documents->len ? " and " : "", info->phrase);
    }
    if (documents->len > 0)
        ask(self, documents->str);
    else
        leave(self);
}

static void dispose(GObject *object)
{
    TpDeparture *self = TP_DEPARTURE(object);
    g_clear_pointer(&self->dialog, gtk_window_destroy);
    g_clear_object(&self->saving);
    g_clear_object(&self->connection);
    G_OBJECT_CLASS(tp_departure_parent_class)->dispose(object);
}

static void tp_departure_class_init(TpDepartureClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tp_departure_init(TpDeparture *self)
{
}

TpDeparture *tp_departure_begin(TpToolWindow *window, TpDocumentId own, TpDeparted departed)
{
    TpDeparture *self = g_object_new(TP_TYPE_DEPARTURE, NULL);
    self->window = window;
    self->connection = g_object_ref(tp_tool_window_connection(window));
    self->own = own;
    self->departed = departed;
    /* Asked, not read from the arena: the answer comes after every edit that is on its way. */
    tp_connection_ask(self->connection, "status", NULL, self, on_status);
    return self;
}
