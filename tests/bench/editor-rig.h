/* For bench-editor: the editor's real window in this process, on an X server and with a game of its
 * own. All that it starts ends with this process. */
#pragma once

#include "editor-window.h"

/* Returns the window, attached to a game in edit mode on a copy of `project`. */
GtkWidget *rig_start(const char *project);
void rig_stop(void);

int rig_game_pid(void);

/* Runs a command to its end, while the main loop turns. */
void rig_command(const char *command, const char *arguments);

/* Turns the main loop for a while, or until the condition holds; exits if that takes a minute. */
void rig_run_for(unsigned milliseconds);
void rig_run_until(bool (*condition)(void *), void *data, const char *what);

/* The first widget under `root` of the type with that name. */
GtkWidget *rig_find(GtkWidget *root, const char *type);
