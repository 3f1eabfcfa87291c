/* Opening a file in the user's text editor, or in another program. */
#pragma once

#include "connection.h"

/* `path` may be relative to the connection's project. `line` counts from 1, and 0 is none. A
 * failure is reported through the connection.
 *
 * The editor is the first of: the preference "text-editor", $VISUAL unless that needs a terminal,
 * and the desktop's program for the file's type. */
void tp_open_in_text_editor(TpConnection *connection, const char *path, unsigned line);

/* In the desktop's program for that sort of file or folder. */
void tp_open_with_desktop(TpConnection *connection, const char *path);

/* Turns the game's material editor to a material, or starts one on it. With NULL it starts one. */
void tp_open_in_material_editor(TpConnection *connection, const char *material);

/* The arguments for a command line such as "code --goto %f:%l", which is split into words but never
 * given to a shell. Without a %f, the file and line are added as that program takes them. `file`
 * is absolute, and so cannot be taken for an option. */
GStrv tp_text_editor_arguments(const char *command, const char *file, unsigned line,
                               GError **error);
