#include "physics/sort.h"

#define DIGIT ((1u << 11) - 1)

TpSortKey *tp_sort_keys(TpSortKey *keys, TpSortKey *spare, uint32_t count)
{
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++)
        differing |= keys[i].key ^ keys[0].key;
    while (differing) {
        int shift = __builtin_ctzll(differing);
        differing &= ~((uint64_t)DIGIT << shift);
        uint32_t starts[DIGIT + 2] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(keys[i].key >> shift & DIGIT) + 1]++;
        for (uint32_t i = 1, sum = 0; i <= DIGIT; i++)
            starts[i] = sum += starts[i];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[keys[i].key >> shift & DIGIT]++] = keys[i];
        TpSortKey *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
