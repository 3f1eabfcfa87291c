/* Change records for grids, so that a stroke costs the history what it touches and not the whole
 * map or image. A record is a square of 32 x 32 values, keyed "COLUMN ROW OWNER". A side that has
 * no state says nothing: another record of the edit has the whole grid for that side. */
#pragma once

#include "edit/edit.h"
#include <tephra/raster.h>

/* Adds a record for each square in which the two differ. Outside a raster, all is 0. */
void tp_patches_add(TpEdit *edit, const char *owner, const TpRaster *before, const TpRaster *after);

/* For a grid of this size that another record replaces: once edits are merged, these silence the
 * older squares on the way forward, and the newer ones on the way back. */
void tp_patches_void(TpEdit *edit, const char *owner, TpIVec2 size);

const char *tp_patch_owner(const TpChange *change);

GBytes *tp_patch_capture(const TpChange *change, const TpRaster *raster);
void tp_patch_apply(const TpChange *change, TpSide side, TpRaster *raster);

/* Makes the record change in `present` only the values that it changed. */
void tp_patch_adapt(TpChange *change, const TpRaster *present);
