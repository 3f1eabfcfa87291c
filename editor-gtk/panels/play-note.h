/* For an overlay on a view: a yellow frame during play, with a note on what the game is doing. */
#pragma once

#include "kit/connection.h"

/* While the game plays and `input` has the focus, the note is left out. `input` may be NULL. */
GtkWidget *tp_play_note_new(TpConnection *connection, GtkWidget *input);
