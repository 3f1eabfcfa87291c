#include "export-dialog.h"

#include "kit/folder-entry.h"
#include "kit/open-file.h"
#include "kit/preferences.h"
#include "kit/saving.h"
#include "kit/spawn.h"

#include <signal.h>

G_DECLARE_FINAL_TYPE(TpExportDialog, tp_export_dialog, TP, EXPORT_DIALOG, AdwWindow)

struct _TpExportDialog {
    AdwWindow parent_instance;
    GtkButton *cancel;
    GtkButton *start;
    GtkWidget *form;
    GtkEditable *place;
    GtkWidget *unsaved_note;
    GtkLabel *status;
    GtkProgressBar *bar;
    GtkWidget *messages_frame;
    GtkLabel *messages;
    GtkWidget *results;

    TpToolWindow *window;
    TpConnection *connection;
    char *project;
    char *folder;
    char *program; /* once it has been made */

    TpDocumentId next_document;
    TpSaving *saving;
    GSubprocess *process;
    GCancellable *cancellable; /* of waiting for that */
    GPtrArray *lines;          /* that it printed, its progress aside */
    bool is_cancelled;
};

G_DEFINE_FINAL_TYPE(TpExportDialog, tp_export_dialog, ADW_TYPE_WINDOW)

static char *preference_key(const TpExportDialog *self)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, self->project, -1);
    return g_strconcat("export-", hash, NULL);
}

static bool has_unsaved(const TpExportDialog *self)
{
    for (TpDocumentId document = 0; document < TP_DOCUMENT_COUNT; document++) {
        if (tp_document_unsaved(document, self->connection))
            return true;
    }
    return false;
}

static void update(TpExportDialog *self)
{
    bool is_busy = self->saving || self->process;
    gtk_widget_set_sensitive(self->form, !is_busy);
    gtk_widget_set_sensitive(GTK_WIDGET(self->start), !is_busy);
    gtk_widget_set_visible(GTK_WIDGET(self->bar), is_busy);
    gtk_widget_set_visible(self->results, self->program != NULL);
    gtk_widget_set_visible(self->unsaved_note, has_unsaved(self));
    gtk_button_set_label(self->start, has_unsaved(self) ? "Save and Export" : "Export");
    gtk_button_set_label(self->cancel, self->program ? "Close" : "Cancel");
}

/* `style` is a CSS class, or NULL. */
static void say(TpExportDialog *self, const char *status, const char *style, const char *messages)
{
    gtk_label_set_text(self->status, status);
    gtk_widget_set_css_classes(GTK_WIDGET(self->status), (const char *[]){style, NULL});
    gtk_widget_show(GTK_WIDGET(self->status));
    gtk_label_set_text(self->messages, messages);
    gtk_widget_set_visible(self->messages_frame, *messages != '\0');
    update(self);
}

/* The program's output */

static void on_ended(GObject *process, GAsyncResult *result, void *data)
{
    if (!g_subprocess_wait_finish(G_SUBPROCESS(process), result, NULL))
        return;
    TpExportDialog *self = data;
    g_autoptr(GPtrArray) lines = g_steal_pointer(&self->lines);
    if (g_subprocess_get_successful(self->process) && lines->len > 0)
        self->program = g_ptr_array_steal_index(lines, lines->len - 1);
    g_clear_object(&self->process);
    g_ptr_array_add(lines, NULL);
    g_autofree char *messages = g_strjoinv("\n", (char **)lines->pdata);
    if (self->program)
        say(self, "The game is exported, and ready to be packed and shared.", "success", messages);
    else if (self->is_cancelled)
        say(self, "The export was cancelled. The folder is as it was.", NULL, "");
    else
        say(self, "The export failed. The folder is as it was.", "error", messages);
}

/* Progress is "PERCENT%", a tab and a text. No other line has a tab. */
static void take_line(TpExportDialog *self, const char *line)
{
    const char *doing = strstr(line, "%\t");
    if (!doing) {
        g_ptr_array_add(self->lines, g_utf8_make_valid(line, -1));
        return;
    }
    gtk_progress_bar_set_fraction(self->bar, g_ascii_strtod(line, NULL) / 100);
    if (!self->is_cancelled)
        gtk_label_set_text(self->status, doing + strlen("%\t"));
}

static void on_line(GObject *object, GAsyncResult *result, void *data)
{
    GDataInputStream *output = G_DATA_INPUT_STREAM(object);
    g_autoptr(GError) error = NULL;
    g_autofree char *line = g_data_input_stream_read_line_finish(output, result, NULL, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    TpExportDialog *self = data;
    if (!line) {
        g_subprocess_wait_async(self->process, self->cancellable, on_ended, self);
        return;
    }
    take_line(self, line);
    g_data_input_stream_read_line_async(output, G_PRIORITY_DEFAULT, self->cancellable, on_line,
                                        self);
}

/* Starting */

static void run_export(TpExportDialog *self)
{
    const char *arguments[] = {"tephra", "export", "--progress", self->project, self->folder, NULL};
    TpSpawning spawning = {G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE,
                           .tied = true};
    g_autoptr(GError) error = NULL;
    self->process = tp_spawn(arguments, &spawning, &error);
    if (!self->process) {
        say(self, "The export could not be started.", "error", error->message);
        return;
    }
    self->lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDataInputStream) output =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(self->process));
    g_data_input_stream_read_line_async(output, G_PRIORITY_DEFAULT, self->cancellable, on_line,
                                        self);
    say(self, "Starting", NULL, "");
}

static void save_next(void *data, bool saved)
{
    TpExportDialog *self = data;
    g_clear_object(&self->saving);
    if (!saved) {
        say(self, "Nothing was exported, because the changes were not saved.", "error", "");
        return;
    }
    while (self->next_document < TP_DOCUMENT_COUNT) {
        TpDocumentId document = self->next_document++;
        if (tp_document_unsaved(document, self->connection)) {
            self->saving = tp_saving_begin(self->window, document, NULL, save_next, self);
            say(self, "Saving", NULL, "");
            return;
        }
    }
    run_export(self);
}

static void on_start(TpExportDialog *self)
{
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&self->program, g_free);
    g_free(self->folder);
    self->folder = tp_folder_entry_path(self->place, &error);
    if (!self->folder) {
        say(self, error->message, "error", "");
        return;
    }
    g_autofree char *key = preference_key(self);
    tp_preference_set(key, gtk_editable_get_text(self->place));
    gtk_progress_bar_set_fraction(self->bar, 0);
    gtk_widget_grab_focus(GTK_WIDGET(self->cancel));
    self->is_cancelled = false;
    self->next_document = 0;
    save_next(self, true);
}

/* The other buttons */

/* While an export runs, closing only cancels it, so that its outcome is seen. */
static gboolean close_request(GtkWindow *window)
{
    TpExportDialog *self = TP_EXPORT_DIALOG(window);
    if (!self->process || self->is_cancelled)
        return GTK_WINDOW_CLASS(tp_export_dialog_parent_class)->close_request(window);
    self->is_cancelled = true;
    g_subprocess_send_signal(self->process, SIGTERM);
    say(self, "Cancelling", NULL, "");
    return TRUE;
}

static void on_browse(TpExportDialog *self)
{
    tp_folder_entry_browse(self->place, "The Folder to Export Into");
}

static void on_show(TpExportDialog *self)
{
    tp_open_with_desktop(self->connection, self->folder);
}

static void on_play(TpExportDialog *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) game =
        tp_spawn((const char *[]){self->program, NULL}, &(TpSpawning){0}, &error);
    if (!game)
        say(self, "The game could not be started.", "error", error->message);
}

static void dispose(GObject *object)
{
    TpExportDialog *self = TP_EXPORT_DIALOG(object);
    if (self->process)
        g_subprocess_send_signal(self->process, SIGTERM);
    if (self->connection)
        g_signal_handlers_disconnect_by_data(self->connection, self);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_object(&self->process);
    g_clear_object(&self->saving);
    g_clear_object(&self->connection);
    g_clear_pointer(&self->lines, g_ptr_array_unref);
    g_clear_pointer(&self->project, g_free);
    g_clear_pointer(&self->folder, g_free);
    g_clear_pointer(&self->program, g_free);
    G_OBJECT_CLASS(tp_export_dialog_parent_class)->dispose(object);
}

static void tp_export_dialog_class_init(TpExportDialogClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/export-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, cancel);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, start);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, form);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, place);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, unsaved_note);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, status);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, bar);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, messages_frame);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, messages);
    gtk_widget_class_bind_template_child(widget_class, TpExportDialog, results);
    gtk_widget_class_bind_template_callback(widget_class, on_start);
    gtk_widget_class_bind_template_callback(widget_class, on_browse);
    gtk_widget_class_bind_template_callback(widget_class, on_show);
    gtk_widget_class_bind_template_callback(widget_class, on_play);
}

static void tp_export_dialog_init(TpExportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->cancellable = g_cancellable_new();
}

void tp_export_dialog_open(TpToolWindow *window)
{
    TpExportDialog *self = g_object_new(tp_export_dialog_get_type(), "transient-for", window, NULL);
    self->window = window;
    self->connection = g_object_ref(tp_tool_window_connection(window));
    self->project = g_strdup(tp_connection_project(self->connection));

    g_autofree char *key = preference_key(self);
    g_autofree char *last = tp_preference(key);
    g_autofree char *shown = g_filename_display_name(self->project);
    g_autofree char *beside = g_strconcat(shown, "-export", NULL);
    gtk_editable_set_text(self->place, last ?: beside);
    g_signal_connect_swapped(self->connection, "status-changed", G_CALLBACK(update), self);
    g_signal_connect_swapped(self->connection, "about-changed", G_CALLBACK(update), self);
    update(self);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->place));
}
