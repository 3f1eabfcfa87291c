/* The offer of edits that an earlier run of the project left unsaved. It shows only while there are
 * some. */
#pragma once

#include "connection.h"

GtkWidget *tp_recovery_bar_new(TpConnection *connection);

/* Starts a game that has ended again, in the scene that it had open; `with_edits`, it then recovers
 * them. */
void tp_recovery_bar_restart(GtkWidget *bar, bool with_edits);
