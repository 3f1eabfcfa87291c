/* The dialog that makes a project with `tephra new`. */
#pragma once

#include <gtk/gtk.h>

/* `made` gets the project's folder, unless the user cancels. */
void tp_new_project_dialog_open(GtkWindow *parent, void (*made)(void *parent, const char *folder));
