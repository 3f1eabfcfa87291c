/* An entry that holds the path of a folder, as typed or as chosen in the desktop's dialog. */
#pragma once

#include <gtk/gtk.h>

void tp_folder_entry_browse(GtkEditable *entry, const char *title);

/* NULL unless the text is a whole path. */
char *tp_folder_entry_path(GtkEditable *entry, GError **error);
