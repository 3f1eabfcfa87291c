#include "tile-set.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"

/* Of the grid, in tiles. */
#define LEAST_SHELF 12
#define MAX_SIDE 1024

typedef struct {
    uint32_t first;
    int columns, count, spacing;
    TpRect rect, box;
    const char *path; /* in the answer; empty for plain white */
} Run;

struct TpTileSet {
    JsonNode *answer;
    GArray *runs; /* Run, ascending */
    TpPictures *pictures;
    GHashTable *shaped;
    TpRaster grid;
};

TpTileSet *tp_tile_set_new(TpPictures *pictures)
{
    TpTileSet *set = g_new(TpTileSet, 1);
    *set = (TpTileSet){NULL, g_array_new(FALSE, FALSE, sizeof(Run)), pictures,
                       g_hash_table_new(NULL, NULL)};
    return set;
}

void tp_tile_set_free(TpTileSet *set)
{
    g_clear_pointer(&set->answer, json_node_unref);
    g_array_unref(set->runs);
    g_hash_table_unref(set->shaped);
    tp_raster_clear(&set->grid);
    g_free(set);
}

/* Reading */

static int whole(JsonNode *node)
{
    int64_t number = 0;
    tp_json_integer(node, 0, INT32_MAX, &number, NULL);
    return (int)number;
}

static TpIVec2 size_in_grid(const Run *run)
{
    int columns = MIN(run->columns, MAX_SIDE);
    return (TpIVec2){columns, MIN((run->count - 1) / run->columns + 1, MAX_SIDE)};
}

/* Side by side on shelves. Without a grid to fill, it only measures. */
static TpIVec2 lay_out(const GArray *runs, TpRaster *grid)
{
    int shelf = LEAST_SHELF;
    for (guint i = 0; i < runs->len; i++)
        shelf = MAX(shelf, size_in_grid(&g_array_index(runs, Run, i)).x);
    TpIVec2 at = {0, 0}, end = {0, 0};
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        TpIVec2 size = size_in_grid(run);
        if (at.x + size.x > shelf)
            at = (TpIVec2){0, end.y};
        size.y = MIN(size.y, MAX_SIDE - at.y);
        for (int y = 0; grid && y < size.y; y++) {
            for (int x = 0; x < size.x && (int64_t)y * run->columns + x < run->count; x++)
                *tp_raster_at(grid, at.x + x, at.y + y) = run->first + y * run->columns + x;
        }
        at.x += size.x;
        end = (TpIVec2){MAX(end.x, at.x), MAX(end.y, at.y + size.y)};
    }
    return end;
}

bool tp_tile_set_update(TpTileSet *set, JsonNode *answer)
{
    if (answer && set->answer ? json_node_equal(answer, set->answer) : answer == set->answer)
        return false;
    g_clear_pointer(&set->answer, json_node_unref);
    set->answer = answer ? json_node_ref(answer) : NULL;
    g_array_set_size(set->runs, 0);
    JsonNode *runs = tp_json_member(answer, "runs");
    for (unsigned i = 0; i < tp_array_length(runs); i++) {
        JsonNode *item = tp_array_item(runs, i);
        Run run = {whole(tp_json_member(item, "first")),
                   whole(tp_json_member(item, "columns")),
                   whole(tp_json_member(item, "count")),
                   whole(tp_json_member(item, "spacing")),
                   tp_rect_from_json(tp_json_member(item, "rect")),
                   tp_rect_from_json(tp_json_member(item, "box")),
                   tp_answer_text(item, "path")};
        if (run.columns > 0 && run.count > 0)
            g_array_append_val(set->runs, run);
    }
    g_hash_table_remove_all(set->shaped);
    JsonNode *shaped = tp_json_member(answer, "shaped");
    for (unsigned i = 0; i < tp_array_length(shaped); i++)
        g_hash_table_add(set->shaped, GINT_TO_POINTER(whole(tp_array_item(shaped, i))));
    tp_raster_clear(&set->grid);
    set->grid = tp_raster_new(lay_out(set->runs, NULL));
    lay_out(set->runs, &set->grid);
    return true;
}

/* Looking up */

const TpRaster *tp_tile_set_grid(const TpTileSet *set)
{
    return &set->grid;
}

bool tp_tile_set_has_shape(const TpTileSet *set, uint32_t tile)
{
    return g_hash_table_contains(set->shaped, GUINT_TO_POINTER(tile & TP_NUMBER_BITS));
}

static const Run *find_run(const TpTileSet *set, uint32_t tile)
{
    for (guint i = set->runs->len; i-- > 0;) {
        const Run *run = &g_array_index(set->runs, Run, i);
        if ((tile & TP_NUMBER_BITS) - run->first < (uint32_t)run->count)
            return run;
    }
    return NULL;
}

TpRect tp_tile_set_box(const TpTileSet *set, uint32_t tile)
{
    const Run *run = find_run(set, tile);
    TpRect box = run ? run->box : (TpRect){0};
    return tile & TP_TRANSPOSE ? (TpRect){box.x, box.y, box.height, box.width} : box;
}

void tp_tile_set_draw(const TpTileSet *set, cairo_t *cairo, uint32_t tile, TpRect box, double alpha)
{
    const Run *run = find_run(set, tile);
    if (!run || !(box.width > 0 && box.height > 0 && run->rect.width > 0 && run->rect.height > 0))
        return;
    cairo_save(cairo);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_clip(cairo);
    cairo_translate(cairo, box.x + box.width / 2, box.y + box.height / 2);
    cairo_scale(cairo, tile & TP_FLIP_X ? -box.width : box.width,
                tile & TP_FLIP_Y ? -box.height : box.height);
    if (tile & TP_TRANSPOSE)
        cairo_transform(cairo, &(cairo_matrix_t){0, 1, 1, 0});
    TpRect rect = run->rect;
    cairo_scale(cairo, 1 / rect.width, 1 / rect.height);
    int place = (int)((tile & TP_NUMBER_BITS) - run->first);
    TpIVec2 cell = {place % run->columns, place / run->columns};
    rect.x += (float)cell.x * (rect.width + (float)run->spacing);
    rect.y += (float)cell.y * (rect.height + (float)run->spacing);
    cairo_surface_t *picture = *run->path ? tp_pictures_get(set->pictures, run->path) : NULL;
    if (picture) {
        cairo_set_source_surface(cairo, picture, -rect.x - rect.width / 2,
                                 -rect.y - rect.height / 2);
        cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    } else {
        cairo_set_source_rgb(cairo, 1, 1, 1);
    }
    cairo_paint_with_alpha(cairo, alpha);
    cairo_restore(cairo);
}

void tp_tile_set_draw_within(const TpTileSet *set, cairo_t *cairo, uint32_t tile, TpVec2 corner,
                             float side)
{
    TpRect box = tp_tile_set_box(set, tile);
    float scale = side / fmaxf(fmaxf(box.width, box.height), 1);
    TpVec2 size = {box.width * scale, box.height * scale};
    tp_tile_set_draw(
        set, cairo, tile,
        (TpRect){corner.x + (side - size.x) / 2, corner.y + (side - size.y) / 2, size.x, size.y},
        1);
}

/* Stamps */

/* A quarter turn is a transposition and then a flip across. Flips come after the transposition in a
 * tile's bits, so the two that it had change places. */
static uint32_t turned_tile(uint32_t tile, TpTurn turn)
{
    if (!(tile & TP_NUMBER_BITS))
        return 0;
    if (turn != TP_TURN_CLOCKWISE)
        return tile ^ (turn == TP_TURN_ACROSS ? TP_FLIP_X : TP_FLIP_Y);
    return ((tile & ~(TP_FLIP_X | TP_FLIP_Y)) ^ TP_TRANSPOSE) | (tile & TP_FLIP_Y ? 0 : TP_FLIP_X) |
           (tile & TP_FLIP_X ? TP_FLIP_Y : 0);
}

TpRaster tp_stamp_turned(const TpRaster *stamp, TpTurn turn)
{
    TpIVec2 size = stamp->size;
    TpRaster turned = tp_raster_new(turn == TP_TURN_CLOCKWISE ? (TpIVec2){size.y, size.x} : size);
    for (int y = 0; y < size.y; y++) {
        for (int x = 0; x < size.x; x++) {
            TpIVec2 to = turn == TP_TURN_ACROSS ? (TpIVec2){size.x - 1 - x, y}
                         : turn == TP_TURN_DOWN ? (TpIVec2){x, size.y - 1 - y}
                                                : (TpIVec2){size.y - 1 - y, x};
            *tp_raster_at(&turned, to.x, to.y) = turned_tile(*tp_raster_at(stamp, x, y), turn);
        }
    }
    return turned;
}
