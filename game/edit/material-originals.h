/* Closed scenes and prefabs as they were before they followed a material to its heir. A file that
 * has followed a delete cannot tell the heir's own cells from those that it was given, so an undo
 * reaches it only by way of this copy. */
#pragma once

#include "app/game.h"

/* Before and after a file is rewritten. */
void tp_originals_keep(TpGame *game, const char *path);
void tp_originals_note_written(TpGame *game, const char *path);

/* Puts the file back if something that it followed has been undone, and nothing else has changed
 * it since. It may then have other heirs to follow again. */
bool tp_originals_restore(TpGame *game, const char *path, bool *restored, GError **error);
