/* The lists of the start page. Each is hidden while it is empty. */
#pragma once

#include "connection.h"

/* A row opens its project. It is read again whenever the connection's state changes. */
GtkWidget *tp_recent_list_new(TpConnection *connection);

/* A row attaches to its game. It is read again every second while there is no game. */
GtkWidget *tp_games_list_new(TpConnection *connection);

/* Where the game that has ended crashed, from the logger. A row opens its file at the line. */
GtkWidget *tp_crash_list_new(TpConnection *connection);
