/* A uniform grid with no bounds, filled by a counting sort.
 *
 * Items are parted by size into levels, each 4 times the last, and a level's cells are as large as
 * its largest item. So an item is kept once, in the cell of its bottom left corner, and can only
 * meet those of the eight cells round it.
 *
 * Cell (x, y) has bucket (x + y * stride) modulo the number of buckets. Where the level is compact,
 * the stride is its width and every cell has a bucket to itself; else it spreads the rows evenly.
 * Either way the cells of a row have neighbouring buckets, so a search reads a few runs of memory,
 * four boxes at a time and with no branch on the outcome. */
#include "physics/grid.h"

#include <string.h>

#define LANES 4
#define MAX_LEVELS 32
#define LEAST_OCTAVE (-12) /* smaller items count as this size */
#define OCTAVES 56
#define STEPS_PER_OCTAVE 4
#define STEPS (OCTAVES * STEPS_PER_OCTAVE)
#define STEPS_PER_LEVEL (2 * STEPS_PER_OCTAVE)

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

typedef struct {
    uint32_t first; /* rank */
    uint32_t count;
    TpVec2 largest;    /* width and height */
    TpBox corners;     /* round the bottom left corners */
    double per_unit_x; /* cells */
    double per_unit_y;
    uint32_t origin; /* what makes the first cell's bucket 0 */
    uint32_t stride;
    uint32_t buckets;
    uint32_t mask;    /* takes a number modulo `buckets`, where that is needed */
    uint32_t *starts; /* the rank at which each bucket starts, and the end */
} Level;

typedef struct {
    uint32_t layer;
    uint32_t mask;
    uint32_t group;
} Tag;

struct TpGrid {
    uint32_t count;
    uint32_t capacity;
    Level levels[MAX_LEVELS]; /* none is empty; smallest items first */
    uint32_t level_count;
    uint32_t typical_level;
    uint32_t histogram[STEPS];    /* how many items have each size */
    uint8_t level_of_step[STEPS]; /* for the sizes that some have */
    GArray *starts;

    /* By rank, with LANES to spare. */
    float *min_x, *min_y, *max_x, *max_y;
    int32_t *rows;
    uint32_t *buckets;
    uint32_t *ids;
    Tag *tags;

    /* While filling. */
    uint8_t *steps;  /* by item: its size */
    uint32_t *slots; /* by item: its bucket's place in `starts` */
    uint32_t *order; /* by rank: the item */
};

TpGrid *tp_grid_new(void)
{
    TpGrid *grid = g_new0(TpGrid, 1);
    grid->starts = tp_array_new(uint32_t);
    return grid;
}

void tp_grid_free(TpGrid *grid)
{
    if (!grid)
        return;
    g_array_unref(grid->starts);
    g_free(grid->min_x);
    g_free(grid);
}

/* All the arrays are one block. */
static void reserve(TpGrid *grid, uint32_t count)
{
    if (count + LANES <= grid->capacity)
        return;
    size_t capacity = grid->capacity = count + count / 2 + LANES;
    g_free(grid->min_x);
    grid->min_x = g_malloc0_n(capacity, 9 * sizeof(float) + sizeof(Tag) + sizeof(uint8_t));
    grid->min_y = grid->min_x + capacity;
    grid->max_x = grid->min_y + capacity;
    grid->max_y = grid->max_x + capacity;
    grid->rows = (int32_t *)(grid->max_y + capacity);
    grid->buckets = (uint32_t *)(grid->rows + capacity);
    grid->ids = grid->buckets + capacity;
    grid->slots = grid->ids + capacity;
    grid->order = grid->slots + capacity;
    grid->tags = (Tag *)(grid->order + capacity);
    grid->steps = (uint8_t *)(grid->tags + capacity);
}

/* Cells too far out to be numbered share the outermost number. */
static int32_t cell_of(double coordinate, double per_unit)
{
    const double half_range = 1 << 29;
    double cell = coordinate * per_unit + half_range;
    cell = cell > 0 ? cell : 0;
    return (int32_t)(cell < 2 * half_range ? cell : 2 * half_range);
}

static uint32_t bucket_of(const Level *level, int32_t x, int32_t y)
{
    return ((uint32_t)x + (uint32_t)y * level->stride - level->origin) & level->mask;
}

/* Filling */

/* A float's exponent and leading bits are nearly its logarithm. */
static uint8_t size_step(TpBox box)
{
    float extent = tp_max(box.max.x - box.min.x, box.max.y - box.min.y);
    int32_t bits;
    memcpy(&bits, &extent, sizeof bits);
    int32_t step = (bits >> 21) - (127 + LEAST_OCTAVE) * STEPS_PER_OCTAVE;
    return CLAMP(step, 0, STEPS - 1);
}

static uint32_t median_step(const uint32_t *histogram, uint32_t count)
{
    uint32_t median = 0;
    for (uint32_t seen = histogram[0]; seen < (count + 1) / 2; seen += histogram[median])
        median++;
    return median;
}

/* The median item's level takes from about half its size to twice it. */
static void choose_levels(TpGrid *grid, const TpGridItem *items)
{
    uint32_t *restrict histogram = memset(grid->histogram, 0, sizeof grid->histogram);
    uint8_t *restrict steps = grid->steps;
    for (uint32_t i = 0, count = grid->count; i < count; i++) {
        steps[i] = size_step(items[i].box);
        histogram[steps[i]]++;
    }

    uint32_t median = median_step(histogram, grid->count);
    uint32_t shift = STEPS_PER_LEVEL * 3 / 2 - 1 - median % STEPS_PER_LEVEL;
    uint32_t last_band = UINT32_MAX;
    for (uint32_t step = 0, rank = 0; step < STEPS; step++) {
        if (histogram[step] == 0)
            continue;
        uint32_t band = (step + shift) / STEPS_PER_LEVEL;
        if (band != last_band)
            grid->levels[grid->level_count++] = (Level){.first = rank, .corners = TP_NO_BOX};
        last_band = band;
        grid->level_of_step[step] = grid->level_count - 1;
        grid->levels[grid->level_count - 1].count += histogram[step];
        rank += histogram[step];
    }
    grid->typical_level = grid->level_of_step[median];
}

static void shape_level(Level *level)
{
    /* A little more than the largest, whose size was rounded. */
    double least = ldexp(1, LEAST_OCTAVE) + tp_max(level->largest.x, level->largest.y) / 64;
    level->per_unit_x = 1 / MAX(level->largest.x * 1.0001, least);
    level->per_unit_y = 1 / MAX(level->largest.y * 1.0001, least);
    int32_t left = cell_of(level->corners.min.x, level->per_unit_x);
    int32_t bottom = cell_of(level->corners.min.y, level->per_unit_y);
    uint64_t width = cell_of(level->corners.max.x, level->per_unit_x) - left + 3;
    uint64_t height = cell_of(level->corners.max.y, level->per_unit_y) - bottom + 3;
    bool compact = width * height <= 8 * (uint64_t)level->count;
    level->buckets = compact ? width * height : 1u << g_bit_storage(MAX(2 * level->count, 16));
    level->mask = compact ? UINT32_MAX : level->buckets - 1;
    level->stride = compact ? width : (uint32_t)(level->buckets * 0.381966) | 1;
    level->origin = (uint32_t)left - 1 + (uint32_t)bottom * level->stride;
}

static inline void widen_level(Level *level, TpBox box)
{
    level->largest.x = tp_max(level->largest.x, box.max.x - box.min.x);
    level->largest.y = tp_max(level->largest.y, box.max.y - box.min.y);
    level->corners = tp_box_join(level->corners, (TpBox){box.min, box.min});
}

static void measure_levels(TpGrid *grid, const TpGridItem *items)
{
    /* The typical level is kept in registers. */
    Level typical = grid->levels[grid->typical_level];
    for (uint32_t i = 0; i < grid->count; i++) {
        uint32_t index = grid->level_of_step[grid->steps[i]];
        if (G_LIKELY(index == grid->typical_level))
            widen_level(&typical, items[i].box);
        else
            widen_level(&grid->levels[index], items[i].box);
    }
    grid->levels[grid->typical_level] = typical;
}

static inline uint32_t bucket_at(const Level *level, TpVec2 corner)
{
    return bucket_of(level, cell_of(corner.x, level->per_unit_x),
                     cell_of(corner.y, level->per_unit_y));
}

static void sort_items(TpGrid *grid, const TpGridItem *items)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < grid->level_count; i++) {
        shape_level(&grid->levels[i]);
        total += grid->levels[i].buckets;
    }
    uint32_t *restrict starts = tp_array_resize(grid->starts, total + 1);
    memset(starts, 0, (total + 1) * sizeof *starts);
    for (uint32_t i = 0, used = 0; i < grid->level_count; used += grid->levels[i++].buckets)
        grid->levels[i].starts = starts + used;

    uint32_t *restrict slots = grid->slots;
    uint32_t count = grid->count;
    for (uint32_t i = 0; i < count; i++) {
        const Level *level = &grid->levels[grid->level_of_step[grid->steps[i]]];
        slots[i] = level->starts - starts + bucket_at(level, items[i].box.min);
    }
    for (uint32_t i = 0; i < count; i++)
        starts[slots[i]]++;
    for (uint32_t slot = 0, sum = 0; slot <= total; slot++)
        starts[slot] = sum += starts[slot];
    /* Filling each bucket from its end turns the ends into the starts. */
    for (uint32_t i = count; i-- > 0;)
        grid->order[--starts[slots[i]]] = i;
}

TP_ALWAYS_INLINE void put(TpGrid *grid, const Level *level, uint32_t rank, uint32_t bucket,
                          TpGridItem item)
{
    grid->min_x[rank] = item.box.min.x;
    grid->min_y[rank] = item.box.min.y;
    grid->max_x[rank] = item.box.max.x;
    grid->max_y[rank] = item.box.max.y;
    grid->rows[rank] = cell_of(item.box.min.y, level->per_unit_y);
    grid->buckets[rank] = bucket;
    grid->ids[rank] = item.id;
    grid->tags[rank] = (Tag){item.layer, item.mask, item.group};
}

void tp_grid_fill(TpGrid *grid, const TpGridItem *items, uint32_t count)
{
    reserve(grid, count);
    grid->count = count;
    grid->level_count = 0;
    if (count == 0)
        return;
    choose_levels(grid, items);
    measure_levels(grid, items);
    sort_items(grid, items);

    for (uint32_t i = 0; i < grid->level_count; i++) {
        const Level level = grid->levels[i];
        uint32_t first_slot = level.starts - tp_array_items(grid->starts, uint32_t);
        for (uint32_t rank = level.first; rank < level.first + level.count; rank++) {
            uint32_t coming = grid->order[MIN(rank + TP_FAR_LOOKAHEAD, count - 1)];
            __builtin_prefetch(&items[coming]);
            __builtin_prefetch(&grid->slots[coming]);
            uint32_t index = grid->order[rank];
            put(grid, &level, rank, grid->slots[index] - first_slot, items[index]);
        }
    }
}

/* Inserting */

static bool have_same_cells(const Level *a, const Level *b)
{
    return a->per_unit_x == b->per_unit_x && a->per_unit_y == b->per_unit_y &&
           a->origin == b->origin && a->stride == b->stride && a->buckets == b->buckets &&
           a->mask == b->mask;
}

/* Counts the box in its level and returns that, unless it would change the levels or the cells. */
static Level *admit(TpGrid *grid, TpBox box)
{
    uint32_t step = size_step(box);
    if (grid->count == 0 || grid->histogram[step] == 0 || grid->count + LANES == grid->capacity)
        return NULL;
    Level *level = &grid->levels[grid->level_of_step[step]];
    Level grown = *level;
    grown.count++;
    widen_level(&grown, box);
    shape_level(&grown);
    uint32_t median = median_step(grid->histogram, grid->count);
    grid->histogram[step]++;
    if (!have_same_cells(&grown, level) ||
        median_step(grid->histogram, grid->count + 1) != median) {
        grid->histogram[step]--;
        return NULL;
    }
    *level = grown;
    return level;
}

bool tp_grid_insert(TpGrid *grid, const TpGridItem *item)
{
    Level *level = admit(grid, item->box);
    if (!level)
        return false;
    uint32_t bucket = bucket_at(level, item->box.min);
    uint32_t rank = level->starts[bucket];
    while (rank < level->starts[bucket + 1] && grid->ids[rank] < item->id)
        rank++;

    size_t later = grid->count++ - rank;
    void *columns[] = {grid->min_x, grid->min_y,   grid->max_x, grid->max_y,
                       grid->rows,  grid->buckets, grid->ids};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        uint32_t *place = (uint32_t *)columns[i] + rank;
        memmove(place + 1, place, later * sizeof *place);
    }
    memmove(&grid->tags[rank + 1], &grid->tags[rank], later * sizeof(Tag));
    put(grid, level, rank, bucket, *item);

    const uint32_t *end = tp_array_items(grid->starts, uint32_t) + grid->starts->len;
    for (uint32_t *start = &level->starts[bucket + 1]; start < end; start++)
        ++*start;
    while (++level < grid->levels + grid->level_count)
        level->first++;
    return true;
}

uint32_t tp_grid_count(const TpGrid *grid)
{
    return grid->count;
}

const uint32_t *tp_grid_ids(const TpGrid *grid)
{
    return grid->ids;
}

TpBox tp_grid_box(const TpGrid *grid, uint32_t rank)
{
    return (TpBox){{grid->min_x[rank], grid->min_y[rank]}, {grid->max_x[rank], grid->max_y[rank]}};
}

TpVec2 tp_grid_cell_size(const TpGrid *grid)
{
    const Level *level = &grid->levels[grid->typical_level];
    return grid->count ? (TpVec2){1 / level->per_unit_x, 1 / level->per_unit_y} : (TpVec2){0};
}

/* Searching */

/* The array is kept longer than `count`, so that a pair can be written before it is known to be
 * one. Those from `checked` on have not had their tags compared. */
typedef struct {
    GArray *array;
    uint32_t count;
    uint32_t checked;
} Found;

static TpPair *make_room(Found *found, uint32_t more)
{
    if (G_UNLIKELY(found->count + more + LANES > found->array->len))
        g_array_set_size(found->array, found->count + more + 1024);
    return tp_array_items(found->array, TpPair) + found->count;
}

/* Pairs `seeker` with the items from rank `from` up to `end` that its box overlaps, and that are in
 * `row` unless that is negative: the cells of other rows may share their buckets. */
TP_ALWAYS_INLINE void scan(const TpGrid *grid, uint32_t from, uint32_t end, uint32_t seeker,
                           TpBox box, int32_t row, Found *found)
{
    TpPair *start = make_room(found, end - from);
    TpPair *out = start;
    do {
        Ints hits = (*(Floats *)&grid->min_x[from] <= box.max.x) &
                    (*(Floats *)&grid->max_x[from] >= box.min.x) &
                    (*(Floats *)&grid->min_y[from] <= box.max.y) &
                    (*(Floats *)&grid->max_y[from] >= box.min.y) &
                    ((Ints){0, 1, 2, 3} < (int32_t)(end - from));
        if (row >= 0)
            hits &= *(Ints *)&grid->rows[from] == row;
        _Pragma("GCC unroll 4")
        for (uint32_t lane = 0; lane < LANES; lane++) {
            *out = (TpPair){seeker, from + lane};
            out -= hits[lane];
        }
        from += LANES;
    } while (from < end);
    found->count += out - start;
}

static void scan_buckets(const TpGrid *grid, const Level *level, uint32_t bucket, uint32_t span,
                         uint32_t seeker, TpBox box, int32_t row, Found *found)
{
    uint32_t end = MIN(bucket + span, level->buckets);
    scan(grid, level->starts[bucket], level->starts[end], seeker, box, row, found);
    if (end < bucket + span)
        scan(grid, level->first, level->starts[bucket + span - end], seeker, box, row, found);
}

static void search_level(const TpGrid *grid, const Level *level, uint32_t seeker, TpBox box,
                         Found *found)
{
    double left = MAX(box.min.x - 1 / level->per_unit_x, level->corners.min.x);
    double bottom = MAX(box.min.y - 1 / level->per_unit_y, level->corners.min.y);
    double right = MIN(box.max.x, level->corners.max.x);
    double top = MIN(box.max.y, level->corners.max.y);
    if (left > right || bottom > top)
        return;
    TpIVec2 low = {cell_of(left, level->per_unit_x), cell_of(bottom, level->per_unit_y)};
    TpIVec2 high = {cell_of(right, level->per_unit_x), cell_of(top, level->per_unit_y)};
    uint32_t span = high.x - low.x + 1;
    uint64_t rows = high.y - low.y + 1;
    if (rows * span >= level->buckets || rows * LANES >= level->count) {
        scan(grid, level->first, level->first + level->count, seeker, box, -1, found);
        return;
    }
    for (int32_t y = low.y; y <= high.y; y++)
        scan_buckets(grid, level, bucket_of(level, low.x, y), span, seeker, box, y, found);
}

void tp_grid_find_box(const TpGrid *grid, TpBox box, GArray *pairs)
{
    Found found = {pairs};
    for (uint32_t i = 0; i < grid->level_count; i++)
        search_level(grid, &grid->levels[i], 0, box, &found);
    pairs->len = found.count;
}

/* Drops the new pairs whose tags disagree. `swapped` says that the seekers were `other`'s. */
static void check_tags(const TpGrid *grid, const TpGrid *other, bool swapped, Found *found)
{
    TpPair *pairs = tp_array_items(found->array, TpPair);
    uint32_t kept = found->checked;
    for (uint32_t i = kept, count = found->count; i < count; i++) {
        TpPair pair = swapped ? (TpPair){pairs[i].second, pairs[i].first} : pairs[i];
        const Tag *a = &grid->tags[pair.first];
        const Tag *b = &other->tags[pair.second];
        pairs[kept] = pair;
        kept += a->group != b->group && a->layer & b->mask && b->layer & a->mask;
    }
    found->count = found->checked = kept;
}

/* Tags are compared in batches, which is when the limit is too. */
static bool is_full(const TpGrid *grid, const TpGrid *other, bool swapped, uint32_t max_pairs,
                    Found *found)
{
    if (G_LIKELY(found->count - found->checked < 256))
        return false;
    check_tags(grid, other, swapped, found);
    return found->count > max_pairs;
}

/* Each item looks at the rest of its cell, the cell on its right and the three above. */
static void pair_within(const TpGrid *grid, const Level *level, uint32_t max_pairs, Found *found)
{
    const uint32_t *starts = level->starts;
    for (uint32_t rank = level->first; rank < level->first + level->count; rank++) {
        TpBox box = tp_grid_box(grid, rank);
        uint32_t bucket = grid->buckets[rank];
        uint32_t above = (bucket + level->stride - 1) & level->mask;
        if (G_LIKELY(MAX(bucket, above) + 3 <= level->buckets)) {
            scan(grid, rank + 1, starts[bucket + 2], rank, box, -1, found);
            scan(grid, starts[above], starts[above + 3], rank, box, -1, found);
        } else {
            scan(grid, rank + 1, starts[bucket + 1], rank, box, -1, found);
            scan_buckets(grid, level, (bucket + 1) & level->mask, 1, rank, box, -1, found);
            scan_buckets(grid, level, above, 3, rank, box, -1, found);
        }
        if (is_full(grid, grid, false, max_pairs, found))
            break;
    }
    check_tags(grid, grid, false, found);
}

/* About how many scans it takes for the items of one level to search another. */
static double search_cost(const Level *seekers, const Level *level)
{
    double rows = seekers->largest.y * level->per_unit_y + 2;
    return seekers->count * (2 + MIN(rows, (double)level->count / LANES));
}

static void pair_across(const TpGrid *grid, const Level *level, const TpGrid *other,
                        const Level *other_level, uint32_t max_pairs, Found *found)
{
    bool swapped = search_cost(other_level, level) < search_cost(level, other_level);
    const Level *seekers = swapped ? other_level : level;
    for (uint32_t rank = seekers->first; rank < seekers->first + seekers->count; rank++) {
        search_level(swapped ? grid : other, swapped ? level : other_level, rank,
                     tp_grid_box(swapped ? other : grid, rank), found);
        if (is_full(grid, other, swapped, max_pairs, found))
            break;
    }
    check_tags(grid, other, swapped, found);
}

bool tp_grid_find_pairs(const TpGrid *grid, const TpGrid *other, uint32_t max_pairs, GArray *pairs)
{
    Found found = {pairs};
    for (uint32_t i = other->level_count; i-- > 0;) {
        for (uint32_t j = grid == other ? i + 1 : grid->level_count; j-- > 0;) {
            if (found.count > max_pairs)
                break;
            if (grid == other && i == j)
                pair_within(grid, &grid->levels[i], max_pairs, &found);
            else
                pair_across(grid, &grid->levels[j], other, &other->levels[i], max_pairs, &found);
        }
    }
    pairs->len = MIN(found.count, max_pairs);
    return found.count <= max_pairs;
}
