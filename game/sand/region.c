#include "sand/region.h"

#include "sand/grid.h"

void tp_sand_region_clear(TpSandRegion *region)
{
    g_clear_pointer(&region->runs, g_array_unref);
}

static int compare_runs(const void *first, const void *second)
{
    const TpSandRun *a = first;
    const TpSandRun *b = second;
    return a->y != b->y ? a->y - b->y : a->first - b->first;
}

static TpSandRect bounds_of(const TpSandRun *runs, unsigned count)
{
    if (count == 0)
        return (TpSandRect){0};
    int32_t first = runs[0].first;
    int32_t end = runs[0].end;
    for (unsigned i = 1; i < count; i++) {
        first = MIN(first, runs[i].first);
        end = MAX(end, runs[i].end);
    }
    return (TpSandRect){first, runs[0].y, end - first, runs[count - 1].y - runs[0].y + 1};
}

static void complete(TpSandRegion *region, GArray *runs)
{
    g_array_sort(runs, compare_runs);
    *region = (TpSandRegion){runs, bounds_of((const TpSandRun *)runs->data, runs->len)};
}

void tp_sand_region_ellipse(const TpSand *sand, TpSandRect rect, TpSandRegion *region)
{
    GArray *runs = g_array_new(false, false, sizeof(TpSandRun));
    TpIVec2 size = tp_sand_size(sand);
    double center_x = rect.x + rect.width / 2.0;
    double center_y = rect.y + rect.height / 2.0;
    for (int32_t y = MAX(rect.y, 0); y < MIN((int64_t)rect.y + rect.height, size.y); y++) {
        double rise = (y + 0.5 - center_y) / (rect.height / 2.0);
        double reach = rect.width / 2.0 * sqrt(1 - rise * rise);
        TpSandRun run = {y, CLAMP(ceil(center_x - reach - 0.5), 0, size.x),
                         CLAMP(floor(center_x + reach + 0.5), 0, size.x)};
        if (run.first < run.end)
            g_array_append_val(runs, run);
    }
    complete(region, runs);
}

/* Flooding */

typedef struct {
    TpIVec2 size;
    uint32_t material;
    uint8_t *open; /* a bit for each cell that is of the material, and not yet taken */
    size_t read;   /* cells so far */
} Flood;

static void take_material(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    ((Flood *)context)->material = *matter & CELL_MATERIAL;
}

static void mark_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Flood *flood = context;
    for (uint32_t x = 0; x < width; x++, flood->read++)
        flood->open[flood->read / 8] |= ((matter[x] & CELL_MATERIAL) == flood->material)
                                        << flood->read % 8;
}

/* Returns whether the cell was still open. */
static bool take_cell(Flood *flood, int32_t x, int32_t y)
{
    if (x < 0 || y < 0 || x >= flood->size.x || y >= flood->size.y)
        return false;
    size_t cell = (size_t)y * flood->size.x + x;
    bool was_open = flood->open[cell / 8] >> cell % 8 & 1;
    flood->open[cell / 8] &= ~(1u << cell % 8);
    return was_open;
}

static void take_run(Flood *flood, int32_t x, int32_t y, GArray *runs)
{
    if (!take_cell(flood, x, y))
        return;
    TpSandRun run = {y, x, x + 1};
    while (take_cell(flood, run.first - 1, y))
        run.first--;
    while (take_cell(flood, run.end, y))
        run.end++;
    g_array_append_val(runs, run);
}

bool tp_sand_region_flood(TpSand *sand, TpIVec2 start, TpSandRegion *region, GError **error)
{
    TpIVec2 size = tp_sand_size(sand);
    TpSandArea first = tp_sand_clip(sand, &(TpSandRect){start.x, start.y, 1, 1});
    if (first.width == 0)
        return tp_fail(error, TP_ERROR_NOT_FOUND,
                       "cell (%d, %d) is outside the sand, which is %d x %d", start.x, start.y,
                       size.x, size.y);
    g_autofree uint8_t *open = g_malloc0((size_t)size.x * size.y / 8 + 1);
    Flood flood = {size, .open = open};
    if (!tp_sand_read_rows(sand, first, take_material, &flood, error) ||
        !tp_sand_read_rows(sand, tp_sand_clip(sand, NULL), mark_row, &flood, error))
        return false;

    GArray *runs = g_array_new(false, false, sizeof(TpSandRun));
    take_run(&flood, start.x, start.y, runs);
    for (unsigned i = 0; i < runs->len; i++) {
        TpSandRun run = g_array_index(runs, TpSandRun, i);
        for (int32_t x = run.first; x < run.end; x++) {
            take_run(&flood, x, run.y - 1, runs);
            take_run(&flood, x, run.y + 1, runs);
        }
    }
    complete(region, runs);
    return true;
}

/* Filling */

/* At most one run in each row. */
static bool write_runs(TpSand *sand, TpSandWrite write, GArray *runs, GError **error)
{
    TpSandRect bounds = bounds_of((const TpSandRun *)runs->data, runs->len);
    write.area = tp_sand_clip(sand, &bounds);
    g_autofree uint32_t *spans = g_new0(uint32_t, bounds.height);
    for (unsigned i = 0; i < runs->len; i++) {
        TpSandRun run = g_array_index(runs, TpSandRun, i);
        spans[run.y - bounds.y] = (run.first + BORDER) | (run.end + BORDER) << 16;
    }
    return tp_sand_write(sand, &write, spans, error);
}

bool tp_sand_fill_region(TpSand *sand, const char *material, const TpSandRegion *region,
                         const double *temperature, GError **error)
{
    int id = tp_sand_find_material(sand, material, error);
    if (id < 0)
        return false;
    TpSandWrite write = tp_sand_plain_write(sand, id, (TpSandArea){0});
    if (!tp_sand_heat_word(sand, id, temperature, &write.heat, error))
        return false;

    /* A write takes one span a row: so the first run of each row goes first, then the second. */
    g_autoptr(GPtrArray) passes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    const TpSandRun *runs = (const TpSandRun *)region->runs->data;
    for (unsigned i = 0, pass = 0; i < region->runs->len; i++) {
        pass = i > 0 && runs[i].y == runs[i - 1].y ? pass + 1 : 0;
        if (pass == passes->len)
            g_ptr_array_add(passes, g_array_new(false, false, sizeof(TpSandRun)));
        g_array_append_val(passes->pdata[pass], runs[i]);
    }
    for (unsigned pass = 0; pass < passes->len; pass++) {
        if (!write_runs(sand, write, passes->pdata[pass], error))
            return false;
    }
    return true;
}
