#pragma once

#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t index;
} TpSortKey;

/* A stable radix sort, with a pass for each 11 bits in which the keys differ. `spare` is as long as
 * `keys`; returns the one that has the result. */
TpSortKey *tp_sort_keys(TpSortKey *keys, TpSortKey *spare, uint32_t count);
