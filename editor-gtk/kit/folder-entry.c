#include "folder-entry.h"

#include <tephra/error.h>

/* The entry owns the dialog while it is open. */
#define CHOOSER "folder-chooser"

static void on_chosen(GObject *entry, int response)
{
    g_autoptr(GtkNativeDialog) chooser = g_object_steal_data(entry, CHOOSER);
    g_autoptr(GFile) folder = response == GTK_RESPONSE_ACCEPT
                                  ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser))
                                  : NULL;
    g_autofree char *text = folder ? g_file_get_parse_name(folder) : NULL;
    if (text)
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
}

void tp_folder_entry_browse(GtkEditable *entry, const char *title)
{
    if (g_object_get_data(G_OBJECT(entry), CHOOSER))
        return;
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(entry)));
    GtkNativeDialog *chooser = GTK_NATIVE_DIALOG(gtk_file_chooser_native_new(
        title, window, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, "_Choose", "_Cancel"));
    g_object_set_data_full(G_OBJECT(entry), CHOOSER, chooser, g_object_unref);
    gtk_native_dialog_set_modal(chooser, TRUE);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_chosen), entry, G_CONNECT_SWAPPED);
    gtk_native_dialog_show(chooser);
}

char *tp_folder_entry_path(GtkEditable *entry, GError **error)
{
    const char *text = gtk_editable_get_text(entry);
    if (text[0] != '/' && text[0] != '~') {
        tp_fail(error, TP_ERROR_INVALID,
                "Give the whole path of the folder, starting with / or ~.");
        return NULL;
    }
    g_autoptr(GFile) folder = g_file_parse_name(text);
    return g_file_get_path(folder);
}
