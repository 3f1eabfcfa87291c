/* The steps, each started by the answer to the one before: status, the question, saves, quit. */
#include "departure.h"

#include "fields/value-text.h"
#include "questions.h"
#include "saving.h"

struct _TpDeparture {
    GObject parent_instance;
    TpToolWindow *window;
    TpConnection *connection;
    TpDeparted departed;

    bool shared;                     /* other tools are attached */
    bool quits;                      /* the game is to quit, now or after the last of them */
    bool discards;                   /* ... and what is unsaved is not wanted */
    bool has_play_edits;             /* which can still be kept */
    bool unsaved[TP_DOCUMENT_COUNT]; /* the documents in question that are still to be saved */
    GtkCheckButton *keep_running;    /* in the question, if it has one */
    TpSaving *saving;
};

G_DEFINE_FINAL_TYPE(TpDeparture, tp_departure, G_TYPE_OBJECT)

static void on_quit(void *owner, JsonNode *result, TpReply *reply)
{
    TpDeparture *self = owner;
    self->departed(self->window, true);
}

static void leave(TpDeparture *self)
{
    if (!self->quits) {
        self->departed(self->window, true);
        return;
    }
    g_autoptr(JsonObject) arguments = json_object_new();
    if (self->shared)
        json_object_set_boolean_member(arguments, "whenAlone", TRUE);
    else if (self->discards)
        json_object_set_boolean_member(arguments, "discard", TRUE);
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
            self->saving = tp_saving_begin(self->window, document, NULL, on_saved, self);
            return;
        }
    }
    leave(self);
}

static void on_answered(void *owner, const char *answer, const char *subject)
{
    TpDeparture *self = owner;
    if (g_str_equal(answer, "keep") ||
        (self->keep_running && gtk_check_button_get_active(self->keep_running)))
        self->quits = false;
    self->discards = g_str_equal(answer, "discard");
    if (g_str_equal(answer, "cancel"))
        self->departed(self->window, false);
    else if (self->discards)
        leave(self);
    else
        save_next(self);
}

static void on_keep_running_toggled(GtkCheckButton *button, AdwMessageDialog *dialog)
{
    bool kept = gtk_check_button_get_active(button);
    adw_message_dialog_set_response_label(dialog, "discard", kept ? "_Don’t Save" : "_Discard");
    adw_message_dialog_set_response_appearance(
        dialog, "discard", kept ? ADW_RESPONSE_DEFAULT : ADW_RESPONSE_DESTRUCTIVE);
}

static const char *play_warning(TpDeparture *self)
{
    return self->quits && self->has_play_edits
               ? "\n\nEdits made in play end with the game, unless you keep them first."
               : "";
}

static void ask_to_save(TpDeparture *self, const char *documents)
{
    bool quits_now = self->quits && !self->shared;
    g_autofree char *body =
        g_strdup_printf("There are unsaved changes to %s.%s%s", documents,
                        quits_now ? "" : " The game runs on, and keeps them.", play_warning(self));
    if (quits_now)
        self->keep_running = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", "Leave the game running",
                                          "halign", GTK_ALIGN_CENTER, NULL);
    TpQuestion question = {
        "Save Changes?",
        body,
        GTK_WIDGET(self->keep_running),
        {{"discard", "_Don’t Save"}, {"save", "_Save", ADW_RESPONSE_SUGGESTED}},
    };
    AdwMessageDialog *dialog = tp_ask(GTK_WIDGET(self->window), &question, self, on_answered);
    if (quits_now) {
        g_signal_connect(self->keep_running, "toggled", G_CALLBACK(on_keep_running_toggled),
                         dialog);
        on_keep_running_toggled(self->keep_running, dialog);
    }
}

static void ask_to_quit(TpDeparture *self)
{
    g_autofree char *body =
        g_strconcat("This window started it. ",
                    self->shared ? "It would quit after the other tools that use it."
                                 : "If it runs on, tools can attach to it again.",
                    play_warning(self), NULL);
    TpQuestion question = {
        "Quit the Game Too?",
        body,
        .answers = {{"keep", "_Leave Running"}, {"quit", "_Quit Game", ADW_RESPONSE_SUGGESTED}},
    };
    tp_ask(GTK_WIDGET(self->window), &question, self, on_answered);
}

static void on_play_edits(void *owner, JsonNode *result, TpReply *reply)
{
    TP_DEPARTURE(owner)->has_play_edits = tp_array_length(result) > 0;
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

    const TpToolWindowClass *tool = TP_TOOL_WINDOW_GET_CLASS(self->window);
    g_auto(GStrv) paths = tp_unsaved_files(result);
    g_autofree char *files = g_strjoinv(", ", paths);
    g_autoptr(GString) documents = g_string_new(NULL);
    for (TpDocumentId document = 0; document < TP_DOCUMENT_COUNT; document++) {
        const TpDocumentInfo *info = tp_document_info(document);
        bool is_files = document == TP_DOCUMENT_FILES;
        if (document == tool->document || (is_files && tool->edits_files) ||
            (self->quits && !self->shared))
            self->unsaved[document] = tp_answer_is_true(result, info->unsaved_member);
        if (self->unsaved[document])
            g_string_append_printf(documents, "%s%s", documents->len ? " and " : "",
                                   is_files ? files : info->phrase);
    }
    if (documents->len > 0)
        ask_to_save(self, documents->str);
    else if (self->quits && tool->asks_to_quit)
        ask_to_quit(self);
    else
        leave(self);
}

static void dispose(GObject *object)
{
    TpDeparture *self = TP_DEPARTURE(object);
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

TpDeparture *tp_departure_begin(TpToolWindow *window, TpDeparted departed)
{
    TpDeparture *self = g_object_new(TP_TYPE_DEPARTURE, NULL);
    self->window = window;
    self->connection = g_object_ref(tp_tool_window_connection(window));
    self->quits = tp_connection_started_game(self->connection);
    self->departed = departed;
    tp_connection_ask(self->connection, "play.edits", NULL, self, on_play_edits);
    /* Asked, not read from the arena: the answer comes after every edit that is on its way. */
    tp_connection_ask(self->connection, "status", NULL, self, on_status);
    return self;
}
