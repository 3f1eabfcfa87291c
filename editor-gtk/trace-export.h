/* Asks where to save a profile as a Chrome trace, and saves it. */
#pragma once

#include "kit/connection.h"

#include <tephra/profiler.h>

/* The frames are copied at once, and written on a thread. The outcome is reported through the
 * connection. The dialog goes away with `owner`. */
void tp_export_trace(GtkWidget *owner, TpConnection *connection, const TpProfile *profile,
                     unsigned first, unsigned count);
