/* The daemon, and what `tail` asks of it. They share nothing but files. */
#pragma once

#include <tephra/log.h>

/* Collects every game's log until SIGINT or SIGTERM, or until the runtime folder is cleared away,
 * as at the end of the user's last login. Fails if a daemon is running already. `level`, unless it
 * is NULL, is set in each game that it finds. */
bool tp_daemon_run(const TpLogLevel *level, GError **error);

/* Starts a daemon in the background, unless one runs. */
bool tp_daemon_ensure(GError **error);

/* Waits until all that games have logged so far is in the archive. Fails if the daemon makes no
 * progress for some seconds. */
bool tp_daemon_catch_up(GError **error);
