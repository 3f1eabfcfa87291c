/* The broad phase: which of many rectangles overlap. */
#pragma once

#include <glib.h>
#include <tephra/values.h>

typedef struct {
    TpVec2 min; /* finite */
    TpVec2 max;
    uint32_t layer;
    uint32_t mask;
    uint32_t group; /* items of one group never pair */
} TpGridItem;

typedef struct {
    uint32_t first; /* the lesser index */
    uint32_t second;
} TpPair;

typedef struct TpGrid TpGrid;

TpGrid *tp_grid_new(void);
void tp_grid_free(TpGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpGrid, tp_grid_free)

/* Fills `pairs` with a TpPair for every two items that overlap or touch and whose layers and masks
 * agree, in an order that depends on the items alone. Returns false if it stopped at `max_pairs`;
 * the pairs with the largest items come first, so floors and walls are the last to be lost. */
bool tp_grid_find_pairs(TpGrid *grid, const TpGridItem *items, uint32_t count, uint32_t max_pairs,
                        GArray *pairs);
