/* Sets a game's log level, with the command `log.level` like any other tool. */
#pragma once

#include <tephra/log.h>

/* `name` may be NULL for the only game, and `level` to leave it as it is. Returns the name of the
 * level in use, to g_free(). */
char *tp_level_set(const char *name, const TpLogLevel *level, GError **error);

/* The same on a thread of its own, since the game may be starting or stopped. A failure is logged,
 * unless the game has ended. */
void tp_level_set_soon(const char *name, TpLogLevel level);
