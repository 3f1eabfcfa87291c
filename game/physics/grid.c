/* A uniform grid whose cells are hashed into buckets, so that it has no bounds. It is rebuilt at
 * each step, by a counting sort into one array, with cells that suit the typical item.
 *
 * An item that would span many cells goes to a level whose cells are 8, 64, ... times as wide. Each
 * level in turn is filled with its own items, and searched by those and by all smaller ones. Two
 * items can share several cells: they are paired in the one that holds the bottom left corner of
 * their overlap. */
#include "physics/grid.h"

#include <math.h>
#include <string.h>

#define LEVEL_RATIO 8
#define MAX_SPAN 4 /* cells along an item's longer side */
#define MAX_LEVELS 64

typedef struct {
    TpGridItem item; /* a copy, so that a search reads one run of memory */
    uint32_t index;
    TpIVec2 cell;
} Entry;

typedef struct {
    TpIVec2 low;
    TpIVec2 high;
} Span;

struct TpGrid {
    GArray *levels;  /* a uint8_t for each item */
    GArray *starts;  /* a uint32_t for each bucket, and one for the end */
    GArray *entries; /* Entry, by bucket */
    uint32_t bucket_mask;
    double cells_per_unit;
};

TpGrid *tp_grid_new(void)
{
    TpGrid *grid = g_new0(TpGrid, 1);
    grid->levels = g_array_new(false, false, sizeof(uint8_t));
    grid->starts = g_array_new(false, false, sizeof(uint32_t));
    grid->entries = g_array_new(false, false, sizeof(Entry));
    return grid;
}

void tp_grid_free(TpGrid *grid)
{
    if (!grid)
        return;
    g_array_unref(grid->levels);
    g_array_unref(grid->starts);
    g_array_unref(grid->entries);
    g_free(grid);
}

static double extent(const TpGridItem *item)
{
    return MAX((double)item->max.x - item->min.x, (double)item->max.y - item->min.y);
}

/* The power of two just above the median extent. */
static double choose_cell_size(const TpGridItem *items, uint32_t count)
{
    enum {
        LOWEST = -16,
        RANGE = 64
    };
    uint32_t histogram[RANGE] = {0};
    for (uint32_t i = 0; i < count; i++) {
        int exponent = 0;
        frexp(extent(&items[i]), &exponent);
        histogram[CLAMP(exponent - LOWEST, 0, RANGE - 1)]++;
    }
    int median = 0;
    for (uint32_t seen = histogram[0]; seen < (count + 1) / 2; seen += histogram[median])
        median++;
    return ldexp(1, median + LOWEST);
}

/* Cells too far out to be numbered share the outermost number. */
static int32_t cell_of(const TpGrid *grid, float coordinate)
{
    const double half_range = 1 << 29;
    double cell = coordinate * grid->cells_per_unit + half_range;
    return (int32_t)CLAMP(cell, 0, 2 * half_range);
}

static Span span_of(const TpGrid *grid, const TpGridItem *item)
{
    return (Span){{cell_of(grid, item->min.x), cell_of(grid, item->min.y)},
                  {cell_of(grid, item->max.x), cell_of(grid, item->max.y)}};
}

/* Neighbours in a row get neighbouring buckets. */
static uint32_t bucket_of(const TpGrid *grid, int32_t x, int32_t y)
{
    return ((uint32_t)x + ((uint32_t)y * 2654435761u >> 7)) & grid->bucket_mask;
}

static void fill_level(TpGrid *grid, const TpGridItem *items, uint8_t level, uint32_t population)
{
    uint32_t buckets = 1u << g_bit_storage(4 * population);
    grid->bucket_mask = buckets - 1;
    g_array_set_size(grid->starts, buckets + 1);
    uint32_t *starts = memset(grid->starts->data, 0, (buckets + 1) * sizeof(uint32_t));
    const uint8_t *levels = (const uint8_t *)grid->levels->data;

    for (uint32_t i = 0; i < grid->levels->len; i++) {
        if (levels[i] != level)
            continue;
        Span span = span_of(grid, &items[i]);
        for (int32_t y = span.low.y; y <= span.high.y; y++) {
            for (int32_t x = span.low.x; x <= span.high.x; x++)
                starts[bucket_of(grid, x, y)]++;
        }
    }
    for (uint32_t bucket = 1; bucket <= buckets; bucket++)
        starts[bucket] += starts[bucket - 1];

    /* Filling each bucket from its end turns the ends into the starts. */
    g_array_set_size(grid->entries, starts[buckets]);
    Entry *entries = (void *)grid->entries->data;
    for (uint32_t i = 0; i < grid->levels->len; i++) {
        if (levels[i] != level)
            continue;
        Span span = span_of(grid, &items[i]);
        for (int32_t y = span.low.y; y <= span.high.y; y++) {
            for (int32_t x = span.low.x; x <= span.high.x; x++)
                entries[--starts[bucket_of(grid, x, y)]] = (Entry){items[i], i, {x, y}};
        }
    }
}

static bool meet(const TpGridItem *a, const TpGridItem *b)
{
    bool overlap = (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) &
                   (b->min.y <= a->max.y);
    return overlap && a->group != b->group && a->layer & b->mask && b->layer & a->mask;
}

/* Pairs a seeker with the entries from `from` up to `end`, which are of its cell's bucket. */
static void search(const TpGrid *grid, const Entry *seeker, uint32_t from, uint32_t end,
                   GArray *pairs)
{
    const Entry *entries = (const void *)grid->entries->data;
    for (const Entry *other = entries + from; other < entries + end; other++) {
        if (meet(&seeker->item, &other->item) && other->cell.x == seeker->cell.x &&
            other->cell.y == seeker->cell.y &&
            cell_of(grid, MAX(seeker->item.min.x, other->item.min.x)) == seeker->cell.x &&
            cell_of(grid, MAX(seeker->item.min.y, other->item.min.y)) == seeker->cell.y) {
            TpPair pair = {MIN(seeker->index, other->index), MAX(seeker->index, other->index)};
            g_array_append_val(pairs, pair);
        }
    }
}

static void search_level(const TpGrid *grid, const TpGridItem *items, uint8_t level,
                         uint32_t max_pairs, GArray *pairs)
{
    const uint32_t *starts = (const void *)grid->starts->data;
    const uint8_t *levels = (const uint8_t *)grid->levels->data;
    for (uint32_t i = 0; i < grid->levels->len && pairs->len <= max_pairs; i++) {
        if (levels[i] >= level)
            continue;
        Span span = span_of(grid, &items[i]);
        for (int32_t y = span.low.y; y <= span.high.y; y++) {
            for (int32_t x = span.low.x; x <= span.high.x; x++) {
                uint32_t bucket = bucket_of(grid, x, y);
                search(grid, &(Entry){items[i], i, {x, y}}, starts[bucket], starts[bucket + 1],
                       pairs);
            }
        }
    }

    const Entry *entries = (const void *)grid->entries->data;
    for (uint32_t i = 0; i < grid->entries->len && pairs->len <= max_pairs; i++) {
        uint32_t bucket = bucket_of(grid, entries[i].cell.x, entries[i].cell.y);
        search(grid, &entries[i], i + 1, starts[bucket + 1], pairs);
    }
}

bool tp_grid_find_pairs(TpGrid *grid, const TpGridItem *items, uint32_t count, uint32_t max_pairs,
                        GArray *pairs)
{
    g_array_set_size(pairs, 0);
    g_array_set_size(grid->levels, count);
    double sizes[MAX_LEVELS] = {choose_cell_size(items, count)};
    for (int level = 1; level < MAX_LEVELS; level++)
        sizes[level] = sizes[level - 1] * LEVEL_RATIO;

    uint32_t populations[MAX_LEVELS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint8_t level = 0;
        while (extent(&items[i]) > MAX_SPAN * sizes[level])
            level++;
        g_array_index(grid->levels, uint8_t, i) = level;
        populations[level]++;
    }

    for (int level = MAX_LEVELS - 1; level >= 0; level--) {
        if (populations[level] == 0)
            continue;
        grid->cells_per_unit = 1 / sizes[level];
        fill_level(grid, items, level, populations[level]);
        search_level(grid, items, level, max_pairs, pairs);
    }
    if (pairs->len <= max_pairs)
        return true;
    g_array_set_size(pairs, max_pairs);
    return false;
}
