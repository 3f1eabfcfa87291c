/* Brings files and whole folders into the project, on a thread. It replaces none: a name that is
 * taken gets a number. */
#pragma once

#include "kit/connection.h"

/* `path` is relative to the project. */
typedef void (*TpImported)(void *owner, const char *path);

/* With `folder` empty, a script goes to scripts/ and all else to assets/, and what is in the
 * project already stays where it is. `owner` is a GObject, which is kept until the end. A failure
 * is reported through the connection instead. */
void tp_import(TpConnection *connection, GFile *file, const char *folder, void *owner,
               TpImported imported);
