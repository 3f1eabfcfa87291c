/* Tile maps in a scene's history. Painting one records patches, whose owner is the entity's id;
 * any other edit records the whole entity. So patches are applied after the entities. */
#pragma once

#include "edit/patches.h"
#include <tephra/tilemap.h>

/* A view that is not to be written, and lasts until the store collects. If the last row is short,
 * it is of a copy that has been filled up, which `spare` then owns. */
TpRaster tp_tiles_view(const TpStore *store, const Tilemap *map, TpRaster *spare);

/* A copy. */
TpRaster tp_tiles_read(const TpStore *store, const Tilemap *map);
bool tp_tiles_write(TpStore *store, Tilemap *map, const TpRaster *tiles, GError **error);

/* For an edit whose entity records are complete: voids the patches of maps that it replaces. */
void tp_tiles_void_replaced(const TpWorld *world, TpEdit *edit);
bool tp_tiles_are_replaced(const TpEdit *edit, const char *id);

/* Patches of a map that is not there are passed over. */
bool tp_tiles_apply(TpWorld *world, const TpEdit *edit, TpSide side, GError **error);
GBytes *tp_tiles_capture(const TpWorld *world, const TpChange *change);
void tp_tiles_adapt(const TpWorld *world, TpChange *change);
