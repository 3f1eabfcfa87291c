#include "saving.h"

#include "questions.h"

struct _TpSaving {
    GObject parent_instance;
    TpToolWindow *window;
    const TpDocumentInfo *document;
    TpSaved done;
    void *data;
    char *path;
    bool is_of_files;
    GStrv files; /* to be saved in turn, so that a question is about one */
    unsigned next_file;
};

G_DEFINE_FINAL_TYPE(TpSaving, tp_saving, G_TYPE_OBJECT)

static void send_save(TpSaving *self, bool overwrite);

static void on_overwrite_answered(void *owner, const char *answer, const char *subject)
{
    TpSaving *self = owner;
    if (g_str_equal(answer, "overwrite"))
        send_save(self, true);
    else if (self->done)
        self->done(self->data, false);
}

static void ask_to_overwrite(TpSaving *self)
{
    g_autofree char *changed = g_strdup_printf(
        "%s has changed on disk since the game read it. Saving replaces those changes.",
        self->path ?: "It");
    TpQuestion question = {
        "Overwrite the File?",
        self->path && !self->is_of_files
            ? "There is a file of that name already. Saving replaces it."
            : changed,
        .answers = {{"overwrite", "_Overwrite", ADW_RESPONSE_DESTRUCTIVE}},
    };
    tp_ask(GTK_WIDGET(self->window), &question, self, on_overwrite_answered);
}

static void save_next_file(TpSaving *self)
{
    g_free(self->path);
    self->path = g_strdup(self->files[self->next_file]);
    self->next_file += self->path != NULL;
    if (self->path)
        send_save(self, false);
    else if (self->done)
        self->done(self->data, true);
}

static void on_status(void *owner, JsonNode *result, TpReply *reply)
{
    TP_SAVING(owner)->files = tp_unsaved_files(result);
    save_next_file(owner);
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
    if (result && self->files)
        save_next_file(self);
    else if (self->done)
        self->done(self->data, result != NULL);
}

static void send_save(TpSaving *self, bool overwrite)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    if (self->path)
        json_object_set_string_member(arguments, "path", self->path);
    if (overwrite)
        json_object_set_boolean_member(arguments, "overwrite", TRUE);
    tp_connection_ask(tp_tool_window_connection(self->window), self->document->save_command,
                      arguments, self, on_answered);
}

static void dispose(GObject *object)
{
    g_clear_pointer(&TP_SAVING(object)->path, g_free);
    g_clear_pointer(&TP_SAVING(object)->files, g_strfreev);
    G_OBJECT_CLASS(tp_saving_parent_class)->dispose(object);
}

static void tp_saving_class_init(TpSavingClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tp_saving_init(TpSaving *self)
{
}

TpSaving *tp_saving_begin(TpToolWindow *window, TpDocumentId document, const char *path,
                          TpSaved done, void *data)
{
    TpSaving *self = g_object_new(TP_TYPE_SAVING, NULL);
    self->window = window;
    self->document = tp_document_info(document);
    self->path = g_strdup(path);
    self->done = done;
    self->data = data;
    self->is_of_files = document == TP_DOCUMENT_FILES;
    if (self->is_of_files && !path)
        tp_connection_ask(tp_tool_window_connection(window), "status", NULL, self, on_status);
    else
        send_save(self, false);
    return self;
}
