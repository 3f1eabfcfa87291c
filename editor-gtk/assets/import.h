/* Brings files and whole folders into the project. Maps, sprite sheets and models go to the game's
 * importers, whose warnings are shown. All else is copied on a thread, and replaces nothing: a name
 * that is taken gets a number. */
#pragma once

#include "kit/connection.h"

/* `path` is relative to the project. */
typedef void (*TpImported)(void *owner, const char *path);

/* `folder` is for copies. With it empty, a script goes to scripts/ and all else to assets/, and
 * what is in the project already stays where it is. `owner` is a GObject, which is kept until the
 * end. A failure is reported through the connection instead. */
void tp_import(TpConnection *connection, GFile *file, const char *folder, void *owner,
               TpImported imported);

/* Opens what has come in if it is a scene, and else says where it is. */
void tp_import_show(GtkWidget *widget, TpConnection *connection, const char *path);

/* Makes a window take the files that none of its panels does. `connection` is the window's own. */
void tp_import_drops(GtkWidget *window, TpConnection *connection);
