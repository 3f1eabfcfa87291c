/* The head of a panel that edits a file of the project, such as a clip or an image: its name with
 * the mark of unsaved edits, and buttons that save and close it. While the focus is in the panel,
 * undo and redo go to that file.
 *
 * Signal:
 *   void changed(void)   it is another file or none, or the game's document of it has changed or is
 *                        not open. Ask the game for the contents, which opens it. */
#pragma once

#include "kit/connection.h"

#define TP_TYPE_FILE_BAR (tp_file_bar_get_type())
G_DECLARE_FINAL_TYPE(TpFileBar, tp_file_bar, TP, FILE_BAR, GtkBox)

/* `panel` will hold it. `noun` is static, and names the buttons: "clip". */
TpFileBar *tp_file_bar_new(TpConnection *connection, GtkWidget *panel, const char *noun);

/* NULL for none. The path follows a move of the file. */
const char *tp_file_bar_path(TpFileBar *self);
void tp_file_bar_set_path(TpFileBar *self, const char *path);
