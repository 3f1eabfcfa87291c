/* The project's images as the game shows them: with their unsaved edits, if they have any. One is
 * read, or asked for, only when it is next wanted, so a stroke costs nothing to hidden panels.
 *
 * Signals:
 *   void changed(void)    a picture that was wanted may differ */
#pragma once

#include "kit/connection.h"

#include <gtk/gtk.h>

#define TP_TYPE_PICTURES (tp_pictures_get_type())
G_DECLARE_FINAL_TYPE(TpPictures, tp_pictures, TP, PICTURES, GObject)

/* The connection has one, and owns it. */
TpPictures *tp_pictures_of(TpConnection *connection);

/* `path` is in the project. NULL if it cannot be read; else good until the main loop turns. */
cairo_surface_t *tp_pictures_get(TpPictures *self, const char *path);

/* Looks for files that have changed, as it does whenever the game's status does. */
void tp_pictures_check(TpPictures *self);

/* The revision of the file's document in the game if that has unsaved edits, or else 0. */
uint64_t tp_unsaved_revision(TpConnection *connection, const char *path);
