#include "render/tile-table.h"

TP_COMPONENT(
    Tileset, TP_FIELD(first, .element = TP_KIND_UINT32, .help = "Each run's first tile, ascending"),
    TP_FIELD(textures, .element = TP_KIND_TEXT, .asset = "texture", .help = "Each run's texture"),
    TP_FIELD(grids, .element = TP_KIND_IVEC2, .min = 0, .help = "Each run's columns and tiles"),
    TP_FIELD(rects, .element = TP_KIND_RECT, .unit = "px",
             .help = "Each run's first tile, from the texture's top left"),
    TP_FIELD(spacings, .element = TP_KIND_UINT32, .unit = "px", .help = "Between a run's tiles"),
    TP_FIELD(boxes, .element = TP_KIND_RECT, .unit = "px",
             .help = "Where a run's tiles are drawn, from the bottom left of their cells"),
    TP_FIELD(animated, .element = TP_KIND_UINT32, .help = "Whose frame each is, ascending"),
    TP_FIELD(frames, .element = TP_KIND_UINT32, .help = "The tile that each frame shows"),
    TP_FIELD(durations, .element = TP_KIND_UINT32, .unit = "ms", .help = "Of each frame"),
    TP_FIELD(shaped, .element = TP_KIND_UINT32, .help = "Whose corner each point is, ascending"),
    TP_FIELD(pieces, .element = TP_KIND_UINT32, .help = "Which convex piece each point is of"),
    TP_FIELD(points, .element = TP_KIND_VEC2, .help = "From 0, 0 at a tile's bottom left to 1, 1"));

/* Shortens `count` to the list's length. */
static const void *column(const TpStore *store, TpList list, size_t item_size, size_t *count)
{
    size_t size;
    const void *items = tp_list_items(store, list, &size);
    *count = MIN(*count, size / item_size);
    return items;
}

TpTileTable tp_tile_table(const TpStore *store, const Tileset *set)
{
    if (!set)
        return (TpTileTable){0};
    TpTileTable table = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    table.first = column(store, set->first, sizeof(uint32_t), &table.run_count);
    table.textures = column(store, set->textures, sizeof(TpText), &table.run_count);
    table.grids = column(store, set->grids, sizeof(TpIVec2), &table.run_count);
    table.rects = column(store, set->rects, sizeof(TpRect), &table.run_count);
    table.spacings = column(store, set->spacings, sizeof(uint32_t), &table.run_count);
    table.boxes = column(store, set->boxes, sizeof(TpRect), &table.run_count);
    table.animated = column(store, set->animated, sizeof(uint32_t), &table.frame_count);
    table.frames = column(store, set->frames, sizeof(uint32_t), &table.frame_count);
    table.durations = column(store, set->durations, sizeof(uint32_t), &table.frame_count);
    table.shaped = column(store, set->shaped, sizeof(uint32_t), &table.corner_count);
    table.pieces = column(store, set->pieces, sizeof(uint32_t), &table.corner_count);
    table.points = column(store, set->points, sizeof(TpVec2), &table.corner_count);
    return table;
}

static size_t count_below(const uint32_t *ascending, size_t count, uint32_t number)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (ascending[middle] < number)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static size_t find_rows(const uint32_t *ascending, size_t count, uint32_t tile, size_t *first)
{
    size_t end = *first = count_below(ascending, count, tile & TP_TILE_NUMBER);
    while (end < count && ascending[end] == (tile & TP_TILE_NUMBER))
        end++;
    return end - *first;
}

bool tp_tile_look(const TpTileTable *table, uint32_t tile, TpTileLook *look)
{
    uint32_t number = tile & TP_TILE_NUMBER;
    size_t run = count_below(table->first, table->run_count, number + 1);
    if (run-- == 0)
        return false;
    TpIVec2 grid = table->grids[run];
    uint32_t place = number - table->first[run];
    if (grid.x <= 0 || (int64_t)place >= grid.y)
        return false;
    uint32_t row = place / grid.x;
    *look = (TpTileLook){table->textures[run], table->rects[run], table->boxes[run]};
    look->rect.x += place % grid.x * (look->rect.width + table->spacings[run]);
    look->rect.y += row * (look->rect.height + table->spacings[run]);
    if (tile & TP_TILE_TRANSPOSE)
        look->box = (TpRect){look->box.x, look->box.y, look->box.height, look->box.width};
    return true;
}

uint32_t tp_tile_frame(const TpTileTable *table, uint32_t tile, uint64_t milliseconds)
{
    size_t frame;
    size_t count = find_rows(table->animated, table->frame_count, tile, &frame);
    if (count == 0)
        return tile;
    uint64_t period = 0;
    for (size_t i = 0; i < count; i++)
        period += table->durations[frame + i];
    if (period > 0) {
        for (uint64_t rest = milliseconds % period; rest >= table->durations[frame]; frame++)
            rest -= table->durations[frame];
    }
    return (tile & ~TP_TILE_NUMBER) | (table->frames[frame] & TP_TILE_NUMBER);
}

size_t tp_tile_corners(const TpTileTable *table, uint32_t tile, size_t *first)
{
    return find_rows(table->shaped, table->corner_count, tile, first);
}

float tp_tile_overhang(const TpTileTable *table, TpIVec2 cell)
{
    float most = 0;
    for (size_t i = 0; i < table->run_count; i++) {
        TpRect box = table->boxes[i];
        float side = fmaxf(box.width, box.height);
        most = fmaxf(most, fmaxf(fmaxf(-box.x, -box.y),
                                 fmaxf(box.x + side - cell.x, box.y + side - cell.y)));
    }
    return most;
}
