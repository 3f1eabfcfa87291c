/* Sets of cells of any shape, for an editor's tools. A region is worked out first and filled
 * afterwards, so that undo can take a snapshot of just its bounds in between. */
#pragma once

#include "sand/sand.h"

typedef struct {
    int32_t y, first, end;
} TpSandRun;

typedef struct {
    GArray *runs; /* TpSandRun, within the grid, by ascending row */
    TpSandRect bounds;
} TpSandRegion;

void tp_sand_region_clear(TpSandRegion *region);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpSandRegion, tp_sand_region_clear)

/* The cells whose centres are in the ellipse that fits `rect`. */
void tp_sand_region_ellipse(const TpSand *sand, TpSandRect rect, TpSandRegion *region);

/* The cells of the same material that `start` reaches by their sides. It fails outside the grid. */
bool tp_sand_region_flood(TpSand *sand, TpIVec2 start, TpSandRegion *region, GError **error);

/* As tp_sand_fill(). */
bool tp_sand_fill_region(TpSand *sand, const char *material, const TpSandRegion *region,
                         const double *temperature, GError **error);
