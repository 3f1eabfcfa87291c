/* Unsaved edits in the running game. */
#pragma once

#include "assets/database.h"

/* From now on, every name of the file at `path` stands for `contents`; with NULL, for the file
 * again. */
void tp_assets_substitute(TpAssets *assets, TpAssetSort sort, const char *path, GBytes *contents);
