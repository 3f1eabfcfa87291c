#include "sand/stamp.h"

#include "sand/grid.h"
#include "sand/rule/evict.h"

/* In stamps. */
#define LOOKAHEAD 48u

/* A body's rows are short and far apart, so the processor cannot guess which cells come next. */
static inline void fetch_and_lift(Grid grid, uint32_t item)
{
    uint32_t coming = MIN(item + LOOKAHEAD, shape_of(grid).items - 1);
    Spot spot = spot_of(stamp_word(grid, coming, 1u));
    __builtin_prefetch(&matter_in(grid, spot));
    __builtin_prefetch(&heat_in(grid, spot));
    __builtin_prefetch(&slot_matter(grid, stamp_word(grid, coming, 0u) & STAMP_SLOT));
    lift_pixel(grid, item);
}

TP_SAND_OPERATION(creating, create_pixel, sand_stamp_create_comp);
TP_SAND_OPERATION(crumbling, crumble_pixel, sand_stamp_crumble_comp);
TP_SAND_OPERATION(waking, wake_row, sand_stamp_wake_comp);
TP_SAND_OPERATION(lifting, fetch_and_lift, sand_stamp_lift_comp);
TP_SAND_OPERATION(placing, place_pixel, sand_stamp_place_comp);
TP_SAND_OPERATION(evicting, evict, sand_stamp_evict_comp);
TP_SAND_OPERATION(visiting, visit_rectangle, sand_stamp_cells_comp);

G_STATIC_ASSERT(STAMP_READ_BODY == TP_CELL_BODY);

/* Displaced cells that want one place take turns, and what is left after these flies. */
#define ROUNDS 4

/* Only the back end knows how many cells are displaced, so this many items share them out. */
#define SEEKERS 2048u

struct TpStampStore {
    TpSand *sand;
    TpSandBuffer *slots;
    TpSandBuffer *stamps, *results;
    uint32_t capacity; /* of those two, in stamps */
};

TpStampStore *tp_stamp_store_new(TpSand *sand, uint32_t slots, GError **error)
{
    g_assert(slots <= STAMP_SLOT + 1);
    TpSandBuffer *buffer = tp_sand_buffer_new(sand, (size_t)slots * STAMP_WORDS, error);
    return buffer ? g_memdup2(&(TpStampStore){sand, buffer}, sizeof(TpStampStore)) : NULL;
}

static void free_lists(TpStampStore *store)
{
    g_clear_pointer(&store->stamps, tp_sand_buffer_free);
    g_clear_pointer(&store->results, tp_sand_buffer_free);
    store->capacity = 0;
}

void tp_stamp_store_free(TpStampStore *store)
{
    if (!store)
        return;
    free_lists(store);
    tp_sand_buffer_free(store->slots);
    g_free(store);
}

static bool upload(TpStampStore *store, const GArray *list, GError **error)
{
    if (list->len > store->capacity) {
        size_t capacity = (size_t)1 << g_bit_storage(list->len);
        free_lists(store);
        store->stamps = tp_sand_buffer_new(store->sand, capacity * STAMP_WORDS, error);
        if (store->stamps)
            store->results = tp_sand_buffer_new(
                store->sand, STAMP_RESULTS + capacity * STAMP_DISPLACED_WORDS, error);
        if (!store->results)
            return false;
        store->capacity = capacity;
    }
    return tp_sand_buffer_write(store->stamps, 0, (size_t)list->len * STAMP_WORDS,
                                (const void *)list->data, error);
}

static bool run_list(TpStampStore *store, TpStampList which, const GArray *list, GError **error)
{
    static const TpSandOperation *const operations[TP_STAMP_LISTS] = {[TP_STAMP_CREATE] = &creating,
                                                                      [TP_STAMP_CRUMBLE] =
                                                                          &crumbling,
                                                                      [TP_STAMP_WAKE] = &waking,
                                                                      [TP_STAMP_LIFT] = &lifting,
                                                                      [TP_STAMP_PLACE] = &placing};
    if (!upload(store, list, error) ||
        (which == TP_STAMP_PLACE &&
         !tp_sand_buffer_write(store->results, 0, 1, &(uint32_t){0}, error)))
        return false;
    TpSandWork work = {
        .items = list->len,
        .arguments = {new_heat(tp_sand_table_words(store->sand), AIR)},
        .buffers = {store->slots, store->stamps, store->results},
        .throws = which == TP_STAMP_CRUMBLE,
    };
    return tp_sand_run(store->sand, operations[which], &work, error);
}

static bool run_eviction(TpStampStore *store, uint32_t stage, uint32_t items, GError **error)
{
    TpSandWork work = {
        .items = items,
        .arguments = {stage, (uint32_t)tp_sand_tick(store->sand), items},
        .buffers = {store->slots, store->stamps, store->results},
        .throws = stage == EVICT_THROW,
    };
    return tp_sand_run(store->sand, &evicting, &work, error);
}

static bool evict_all(TpStampStore *store, uint32_t placed, GError **error)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (!run_eviction(store, EVICT_SEEK, MIN(placed, SEEKERS), error) ||
            !run_eviction(store, EVICT_SETTLE, MIN(placed, SEEKERS), error))
            return false;
    }
    /* An item for each stamp, as those are the particles' orders. */
    return run_eviction(store, EVICT_THROW, placed, error);
}

bool tp_stamp_run(TpStampStore *store, GArray *const lists[TP_STAMP_LISTS], TpSandParcel **report,
                  GError **error)
{
    *report = NULL;
    for (TpStampList which = 0; which < TP_STAMP_LISTS; which++) {
        uint32_t count = lists[which]->len;
        if (count == 0)
            continue;
        if (!run_list(store, which, lists[which], error))
            return false;
        if (which == TP_STAMP_LIFT)
            *report = tp_sand_buffer_ask(store->results, STAMP_RESULTS, count, error);
        if ((which == TP_STAMP_LIFT && !*report) ||
            (which == TP_STAMP_PLACE && !evict_all(store, count, error)))
            return false;
    }
    return true;
}

void tp_stamp_wake(const TpSand *sand, GArray *list, TpSandRect rect)
{
    const int margin = WAKE_MARGIN;
    rect = tp_stamp_clip(sand, &(TpSandRect){rect.x - margin, rect.y - margin,
                                             rect.width + 2 * margin, rect.height + 2 * margin});
    int end = rect.y + rect.height;
    for (int y = rect.y; y < end; y += CHUNK_SIDE - (y + BORDER) % CHUNK_SIDE) {
        TpStamp row = {0, tp_stamp_cell(rect.x, y), tp_stamp_cell(rect.x + rect.width - 1, y)};
        g_array_append_val(list, row);
    }
}

typedef struct {
    const uint64_t *held;
    size_t pitch;
    uint32_t air_heat;
} Sweep;

static void sweep_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Sweep *sweep = context;
    for (uint32_t x = 0; x < width; x++) {
        if (matter[x] & CELL_BODY && !(sweep->held && sweep->held[x / 64] >> x % 64 & 1)) {
            matter[x] = AIR;
            heat[x] = sweep->air_heat;
        }
    }
    if (sweep->held)
        sweep->held += sweep->pitch;
}

bool tp_stamp_sweep(TpSand *sand, const uint64_t *held, size_t pitch, GError **error)
{
    Sweep sweep = {held, pitch, new_heat(tp_sand_table_words(sand), AIR)};
    return tp_sand_edit_rows(sand, tp_sand_clip(sand, NULL), sweep_row, &sweep, error);
}

TpSandRect tp_stamp_clip(const TpSand *sand, const TpSandRect *rect)
{
    TpIVec2 size = tp_sand_size(sand);
    if (!rect)
        return (TpSandRect){0, 0, size.x, size.y};
    TpIVec2 start = {MAX(rect->x, 0), MAX(rect->y, 0)};
    int64_t width = MIN((int64_t)rect->x + rect->width, size.x) - start.x;
    int64_t height = MIN((int64_t)rect->y + rect->height, size.y) - start.y;
    return width > 0 && height > 0 ? (TpSandRect){start.x, start.y, width, height}
                                   : (TpSandRect){0};
}

static bool run_on_rect(TpSand *sand, bool erases, TpSandRect rect, TpSandBuffer *cells,
                        GError **error)
{
    TpSandWork work = {
        .items = rect.width * rect.height,
        .arguments = {erases, rect.x, rect.y, rect.width},
        .buffers = {cells},
    };
    return tp_sand_run(sand, &visiting, &work, error);
}

bool tp_stamp_read(TpSand *sand, TpSandRect rect, TpSandCell *cells, GError **error)
{
    size_t count = (size_t)rect.width * rect.height;
    if (count == 0)
        return true;
    g_autoptr(TpSandBuffer) buffer = tp_sand_buffer_new(sand, count, error);
    if (!buffer || !run_on_rect(sand, false, rect, buffer, error))
        return false;
    g_autoptr(TpSandParcel) parcel = tp_sand_buffer_ask(buffer, 0, count, error);
    const uint32_t *words = parcel ? tp_sand_parcel_take(parcel, error) : NULL;
    for (size_t i = 0; words && i < count; i++)
        cells[i] = (TpSandCell){words[i] & CELL_MATERIAL, words[i] >> 16};
    return words;
}

bool tp_stamp_erase(TpSand *sand, TpSandRect rect, const TpSandCell *cells, GError **error)
{
    size_t count = (size_t)rect.width * rect.height;
    g_autofree uint32_t *words = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = cells[i].material;
    g_autoptr(TpSandBuffer) buffer = tp_sand_buffer_new(sand, count, error);
    return buffer && tp_sand_buffer_write(buffer, 0, count, words, error) &&
           run_on_rect(sand, true, rect, buffer, error);
}
