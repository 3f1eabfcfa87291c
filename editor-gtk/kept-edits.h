/* When play stops, offers the edits that were made during it. */
#pragma once

#include "kit/connection.h"

/* For as long as `window` lives. */
void tp_kept_edits_watch(GtkWidget *window, TpConnection *connection);

/* Offers them again, if they were put off. */
void tp_kept_edits_review(GtkWidget *window);
