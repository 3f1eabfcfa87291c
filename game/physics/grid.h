/* The broad phase: which of many boxes overlap. */
#pragma once

#include "physics/array.h"
#include "physics/vector.h"

typedef struct {
    TpBox box; /* finite */
    uint32_t layer;
    uint32_t mask;
    uint32_t group; /* items of one group never pair */
    uint32_t id;    /* the caller's */
} TpGridItem;

typedef struct {
    uint32_t first;
    uint32_t second;
} TpPair;

typedef struct TpGrid TpGrid;

TpGrid *tp_grid_new(void);
void tp_grid_free(TpGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpGrid, tp_grid_free)

/* Replaces what the grid holds. */
void tp_grid_fill(TpGrid *grid, const TpGridItem *items, uint32_t count);

/* For a grid that was filled in the order of the ids: makes it just as if the item had been among
 * them. Returns false, and changes nothing, if that would take other levels or cells. */
bool tp_grid_insert(TpGrid *grid, const TpGridItem *item);

/* The grid sorts its items so that neighbours in space are mostly neighbours in memory, and knows
 * them by their rank in that order, which depends on the items alone. */
uint32_t tp_grid_count(const TpGrid *grid);
const uint32_t *tp_grid_ids(const TpGrid *grid);
TpBox tp_grid_box(const TpGrid *grid, uint32_t rank);

/* Of the level that holds the typical item. Cells start at multiples of it. */
TpVec2 tp_grid_cell_size(const TpGrid *grid);

/* Fills `pairs` with a TpPair of ranks for every two items that overlap or touch and whose layers
 * and masks agree: one from each grid, or if `other` is `grid`, any two of it. Returns false if it
 * stopped at `max_pairs`; the pairs with the largest items come first, so floors and walls are the
 * last to be lost. */
bool tp_grid_find_pairs(const TpGrid *grid, const TpGrid *other, uint32_t max_pairs, GArray *pairs);

/* Fills `pairs` with a TpPair for each item that overlaps or touches a finite box. `second` is the
 * item's rank. */
void tp_grid_find_box(const TpGrid *grid, TpBox box, GArray *pairs);
