#include "trace-export.h"

#include <tephra/files.h>

#define CHOOSER_KEY "trace-chooser"

typedef struct {
    TpConnection *connection;
    TpProfile *profile;
    unsigned first, count;
    char *game;
    char *path;
} Export;

static void export_free(void *data)
{
    Export *export = data;
    tp_profile_free(export->profile);
    g_free(export->game);
    g_free(export->path);
    g_free(export);
}

static void write_trace(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const Export *export = data;
    g_autoptr(GString) trace = g_string_new(NULL);
    tp_profile_write_trace(export->profile, export->first, export->count, export->game, trace);
    GError *error = NULL;
    if (tp_file_save(export->path, trace->str, trace->len, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void on_written(GObject *connection, GAsyncResult *result, void *data)
{
    const Export *export = data;
    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_filename_display_basename(export->path);
    g_autofree char *message = g_task_propagate_boolean(G_TASK(result), &error)
                                   ? g_strdup_printf("Saved %s; open it at ui.perfetto.dev", name)
                                   : g_strdup_printf("Cannot export the trace: %s", error->message);
    tp_connection_report(TP_CONNECTION(connection), message);
}

static void on_response(GtkFileChooser *chooser, int response, GObject *owner)
{
    g_autoptr(GFile) file = gtk_file_chooser_get_file(chooser);
    if (response == GTK_RESPONSE_ACCEPT && file) {
        Export *export = g_object_steal_data(G_OBJECT(chooser), "export");
        export->path = g_file_get_path(file);
        g_autoptr(GTask) task = g_task_new(export->connection, NULL, on_written, export);
        g_task_set_task_data(task, export, export_free);
        if (export->path) {
            g_task_run_in_thread(task, write_trace);
        } else {
            export->path = g_file_get_uri(file);
            g_task_return_new_error(task, TP_ERROR, TP_ERROR_INVALID, "choose a local folder");
        }
    }
    g_object_set_data(owner, CHOOSER_KEY, NULL);
}

void tp_export_trace(GtkWidget *owner, TpConnection *connection, const TpProfile *profile,
                     unsigned first, unsigned count)
{
    if (g_object_get_data(G_OBJECT(owner), CHOOSER_KEY))
        return;
    const TpGameInfo *game = tp_connection_game(connection);
    Export *export = g_new(Export, 1);
    *export = (Export){connection, tp_profile_copy(profile), first, count,
                       g_strdup(game ? game->name : "game")};
    void *chooser =
        gtk_file_chooser_native_new("Export a Trace", GTK_WINDOW(gtk_widget_get_root(owner)),
                                    GTK_FILE_CHOOSER_ACTION_SAVE, "_Export", "_Cancel");
    g_object_set_data_full(chooser, "export", export, export_free);
    g_object_set_data_full(G_OBJECT(owner), CHOOSER_KEY, chooser, g_object_unref);
    gtk_file_chooser_set_current_name(chooser, "trace.json");
    gtk_native_dialog_set_modal(chooser, TRUE);
    g_signal_connect(chooser, "response", G_CALLBACK(on_response), owner);
    gtk_native_dialog_show(chooser);
}
