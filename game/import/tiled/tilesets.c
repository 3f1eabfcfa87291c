/* All of a map's tilesets become one Tileset, in which tiles keep the numbers that the map gives
 * them. */
#include "import/tiled/map.h"

#include "physics/matter.h"
#include <tephra/tilemap.h>

static void free_tile(void *data)
{
    TpTiledTile *tile = data;
    g_ptr_array_unref(tile->elements);
    g_array_unref(tile->frames);
    g_array_unref(tile->pieces);
    g_free(tile);
}

static void free_document(void *document)
{
    if (document)
        tp_element_free(document);
}

void tp_tiled_free_sets(TpTiledMap *map)
{
    g_ptr_array_unref(map->sets);
    g_array_unref(map->runs);
    g_hash_table_unref(map->tiles);
    g_hash_table_unref(map->documents);
}

const TpElement *tp_tiled_document(TpTiledMap *map, const TpElement *from, const char *attribute,
                                   const char *sort)
{
    g_autofree char *file = tp_import_locate(from->file, tp_element_text(from, attribute, ""));
    g_autofree char *key = g_strconcat(sort, file, NULL);
    void *document = NULL;
    if (g_hash_table_lookup_extended(map->documents, key, NULL, &document))
        return document;
    if (g_hash_table_size(map->documents) == TP_TILED_MAX_FILES) {
        tp_element_fail(from, "past the limit of %d tilesets and templates", TP_TILED_MAX_FILES);
        return NULL;
    }
    document = tp_element_load(from, file, sort);
    if (document)
        tp_element_check_attributes(document);
    g_hash_table_insert(map->documents, g_steal_pointer(&key), document);
    return document;
}

const TpImportedImage *tp_tiled_image(TpTiledMap *map, const TpElement *image)
{
    const char *source = tp_element_text(image, "source", "");
    if (!*source || g_str_has_prefix(source, "data:")) {
        tp_element_fail(image, "an embedded image is not supported; give it a file of its own");
        return NULL;
    }
    TpColor key = tp_element_color(image, "trans", (TpColor){0});
    return tp_import_image(map->import, image->file, image->line, source, key.a ? &key : NULL);
}

const TpTiledRun *tp_tiled_run(const TpTiledMap *map, uint32_t tile)
{
    uint32_t number = tile & TP_TILE_NUMBER;
    for (unsigned low = 0, high = map->runs->len; low < high;) {
        const TpTiledRun *run = &g_array_index(map->runs, TpTiledRun, (low + high) / 2);
        if (number < run->first)
            high = (low + high) / 2;
        else if (number - run->first >= (uint32_t)run->grid.y)
            low = (low + high) / 2 + 1;
        else
            return run;
    }
    return NULL;
}

const TpTiledTile *tp_tiled_tile(const TpTiledMap *map, uint32_t tile)
{
    return g_hash_table_lookup(map->tiles, GUINT_TO_POINTER(tile & TP_TILE_NUMBER));
}

TpRect tp_tiled_fit(const TpTiledRun *run, TpVec2 size)
{
    TpVec2 scale = {size.x / run->rect.width, size.y / run->rect.height};
    if (run->set->keeps_aspect)
        scale.x = scale.y = fminf(scale.x, scale.y);
    TpVec2 drawn = run->set->keeps_aspect
                       ? (TpVec2){run->rect.width * scale.x, run->rect.height * scale.y}
                       : size;
    return (TpRect){(size.x - drawn.x) / 2 + run->set->offset.x * scale.x,
                    (size.y - drawn.y) / 2 - run->set->offset.y * scale.y, drawn.x, drawn.y};
}

static void add_run(TpTiledMap *map, TpTiledSet *set, TpTiledRun run)
{
    run.set = set;
    bool fills_cell = tp_element_choice(set->element, "tilerendersize", "tile|grid");
    run.box = tp_tiled_fit(&run, fills_cell ? (TpVec2){map->cell.x, map->cell.y}
                                            : (TpVec2){run.rect.width, run.rect.height});
    set->end = MAX(set->end, run.first + run.grid.y);
    g_array_append_val(map->runs, run);
}

static int64_t pixels(const TpElement *element, const char *name, int least, int otherwise)
{
    return tp_element_whole(element, name, least, TP_MAX_IMAGE_SIDE, otherwise);
}

/* As in Tiled, the image says how many tiles there are. Those from `limit` on are the next set's.
 */
static void read_sheet(TpTiledMap *map, TpTiledSet *set, const TpElement *source, uint32_t limit)
{
    const TpElement *element = set->element;
    const TpImportedImage *image = tp_tiled_image(map, source);
    if (!image || !tp_element_require(element, "tilewidth|tileheight"))
        return;
    TpIVec2 size = {pixels(element, "tilewidth", 1, 1), pixels(element, "tileheight", 1, 1)};
    int margin = pixels(element, "margin", 0, 0), spacing = pixels(element, "spacing", 0, 0);
    int columns = MAX(image->size.x - margin + spacing, 0) / (size.x + spacing);
    int rows = MAX(image->size.y - margin + spacing, 0) / (size.y + spacing);
    int64_t stated = tp_element_whole(element, "columns", 0, INT32_MAX, 0);
    if (stated > 0 && stated != columns)
        tp_element_warn(element, "the tileset says %d columns, but its image has %d", (int)stated,
                        columns);
    int count = MIN((uint32_t)(columns * rows), limit - set->first);
    if (count > 0)
        add_run(map, set,
                (TpTiledRun){set->first, .texture = image->path, .grid = {columns, count},
                             .rect = {margin, margin, size.x, size.y}, .spacing = spacing});
}

static void read_single(TpTiledMap *map, TpTiledSet *set, const TpElement *tile, uint32_t number)
{
    const TpImportedImage *image = tp_tiled_image(map, tp_element_child(tile, "image"));
    if (!image)
        return;
    TpRect rect = {pixels(tile, "x", 0, 0), pixels(tile, "y", 0, 0),
                   pixels(tile, "width", 0, 0) ?: image->size.x,
                   pixels(tile, "height", 0, 0) ?: image->size.y};
    if (rect.x + rect.width > image->size.x || rect.y + rect.height > image->size.y)
        tp_element_warn(tile, "the tile's rectangle reaches out of its image, and is clipped");
    add_run(map, set, (TpTiledRun){number, .texture = image->path, .grid = {1, 1}, .rect = rect});
}

static bool is_upright(const TpPiece *piece)
{
    for (unsigned i = 0; i < piece->count; i++) {
        TpVec2 a = piece->points[i], b = piece->points[(i + 1) % piece->count];
        if (fabsf(a.x - b.x) > 1e-5f && fabsf(a.y - b.y) > 1e-5f)
            return false;
    }
    return true;
}

static void read_details(TpTiledMap *map, const TpTiledRun *run, const TpElement *element,
                         uint32_t number)
{
    TpTiledTile *tile = g_hash_table_lookup(map->tiles, GUINT_TO_POINTER(number));
    if (!tile) {
        tile = g_new(TpTiledTile, 1);
        *tile = (TpTiledTile){number, g_ptr_array_new(), g_array_new(false, false, sizeof(TpIVec2)),
                              g_array_new(false, false, sizeof(TpPiece))};
        g_hash_table_insert(map->tiles, GUINT_TO_POINTER(number), tile);
    }
    g_ptr_array_add(tile->elements, (void *)element);
    tp_element_expect(element, "property|image|objectgroup|frame|terrain");
    TP_EACH_CHILD(frame, element, "frame") {
        uint32_t id = tp_element_whole(frame, "tileid", 0, TP_TILE_NUMBER, 0);
        TpIVec2 shown = {run->set->first + id,
                         tp_element_whole(frame, "duration", 0, INT32_MAX, 0)};
        if ((uint32_t)shown.x < run->set->end && tp_tiled_run(map, shown.x))
            g_array_append_val(tile->frames, shown);
        else
            tp_element_warn(frame, "the frame's tile %u does not exist, and is left out", id);
    }
    TP_EACH_CHILD(group, element, "objectgroup") {
        TP_EACH_CHILD(object, group, "object")
            tp_tiled_cut(object, (TpVec2){run->rect.width, run->rect.height}, tile->pieces);
    }
    g_autoptr(GTree) properties = tp_tiled_properties_new();
    tp_tiled_properties_add(properties, element);
    if (tile->pieces->len == 0 && tp_tiled_properties_solid(properties, false))
        g_array_append_val(tile->pieces, ((TpPiece){{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 4}));
    for (unsigned i = 0; i < tile->pieces->len; i++)
        tile->is_slanted |= !is_upright(&g_array_index(tile->pieces, TpPiece, i));
}

/* For a struct that starts with its number. */
static int compare_numbers(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static int compare_sets(const void *a, const void *b)
{
    return compare_numbers(*(const void *const *)a, *(const void *const *)b);
}

static void read_set(TpTiledMap *map, TpTiledSet *set, uint32_t limit)
{
    const TpElement *element = set->element;
    tp_element_expect(element,
                      "image|tile|tileoffset|property|grid|transformations|editorsettings");
    const TpElement *offset = tp_element_child(element, "tileoffset");
    if (offset)
        set->offset =
            (TpVec2){tp_element_number(offset, "x", 0), tp_element_number(offset, "y", 0)};
    int alignment = tp_element_choice(element, "objectalignment",
                                      "unspecified|topleft|top|topright|left|center|right|"
                                      "bottomleft|bottom|bottomright");
    div_t anchor = div(alignment - 1, 3);
    set->anchor = alignment ? (TpVec2){anchor.rem / 2.0f, anchor.quot / 2.0f} : (TpVec2){0, 1};
    set->keeps_aspect = tp_element_choice(element, "fillmode", "stretch|preserve-aspect-fit");

    const TpElement *sheet = tp_element_child(element, "image");
    if (sheet)
        read_sheet(map, set, sheet, limit);
    TP_EACH_CHILD(tile, element, "tile") {
        uint32_t number = set->first + tp_element_whole(tile, "id", 0, TP_TILE_NUMBER, 0);
        if (!sheet && number < limit && tp_element_child(tile, "image"))
            read_single(map, set, tile, number);
    }
    g_array_sort(map->runs, compare_numbers);
    TP_EACH_CHILD(tile, element, "tile") {
        uint32_t number = set->first + tp_element_whole(tile, "id", 0, TP_TILE_NUMBER, 0);
        const TpTiledRun *run = number < limit ? tp_tiled_run(map, number) : NULL;
        if (run)
            read_details(map, run, tile, number);
        else if (element->diagnostics->errors == 0)
            tp_element_warn(tile, "tile %u has no picture, and is left out", number - set->first);
    }
}

static TpTiledSet *add_set(TpTiledMap *map, const TpElement *reference, uint32_t first)
{
    if (map->sets->len == TP_TILED_MAX_FILES || first > TP_TILE_NUMBER) {
        tp_element_fail(reference, "past the limit of %d tilesets, or of %u tiles in them",
                        TP_TILED_MAX_FILES, TP_TILE_NUMBER);
        return NULL;
    }
    bool is_external = tp_element_text(reference, "source", NULL);
    const TpElement *element =
        is_external ? tp_tiled_document(map, reference, "source", "tileset") : reference;
    if (!element)
        return NULL;
    TpTiledSet *set = g_new(TpTiledSet, 1);
    *set = (TpTiledSet){first, first + 1, element};
    g_ptr_array_add(map->sets, set);
    return set;
}

void tp_tiled_read_sets(TpTiledMap *map)
{
    map->sets = g_ptr_array_new_with_free_func(g_free);
    map->runs = g_array_new(false, false, sizeof(TpTiledRun));
    map->tiles = g_hash_table_new_full(NULL, NULL, NULL, free_tile);
    map->documents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_document);
    TP_EACH_CHILD(reference, map->root, "tileset") {
        if (tp_element_require(reference, "firstgid"))
            add_set(map, reference, tp_element_whole(reference, "firstgid", 1, TP_TILE_NUMBER, 1));
    }
    g_ptr_array_sort(map->sets, compare_sets);
    for (unsigned i = 0; i < map->sets->len; i++) {
        const TpTiledSet *next = i + 1 < map->sets->len ? map->sets->pdata[i + 1] : NULL;
        read_set(map, map->sets->pdata[i], next ? next->first : TP_TILE_NUMBER + 1);
    }
}

const TpTiledSet *tp_tiled_template_set(TpTiledMap *map, const TpElement *reference)
{
    const TpElement *element = tp_element_require(reference, "source")
                                   ? tp_tiled_document(map, reference, "source", "tileset")
                                   : NULL;
    uint32_t first = 1;
    for (unsigned i = 0; i < map->sets->len; i++) {
        const TpTiledSet *set = map->sets->pdata[i];
        if (set->element == element)
            return set;
        first = set->end;
    }
    TpTiledSet *set = element ? add_set(map, reference, first) : NULL;
    if (set)
        read_set(map, set, TP_TILE_NUMBER + 1);
    return set;
}

/* Writing */

static void write_runs(const TpTiledMap *map, GString *const *lists)
{
    for (unsigned i = 0; i < map->runs->len; i++) {
        const TpTiledRun *run = &g_array_index(map->runs, TpTiledRun, i);
        tp_put_number(lists[0], NULL, run->first);
        tp_put_text(lists[1], NULL, run->texture);
        TP_PUT(lists[2], NULL, run->grid.x, run->grid.y);
        TP_PUT(lists[3], NULL, run->rect.x, run->rect.y, run->rect.width, run->rect.height);
        tp_put_number(lists[4], NULL, run->spacing);
        TP_PUT(lists[5], NULL, run->box.x, run->box.y, run->box.width, run->box.height);
    }
}

static void write_frames(const TpTiledTile *tile, GString *const *lists)
{
    for (unsigned i = 0; i < tile->frames->len; i++) {
        tp_put_number(lists[0], NULL, tile->number);
        tp_put_number(lists[1], NULL, g_array_index(tile->frames, TpIVec2, i).x);
        tp_put_number(lists[2], NULL, g_array_index(tile->frames, TpIVec2, i).y);
    }
}

static void write_corners(const TpTiledTile *tile, GString *const *lists)
{
    for (unsigned i = 0; i < tile->pieces->len; i++) {
        const TpPiece *piece = &g_array_index(tile->pieces, TpPiece, i);
        for (const TpVec2 *point = piece->points; point < piece->points + piece->count; point++) {
            tp_put_number(lists[0], NULL, tile->number);
            tp_put_number(lists[1], NULL, i);
            TP_PUT(lists[2], NULL, point->x, point->y);
        }
    }
}

/* What has properties gets an entity to hold them. */
static void write_holder(TpTiledMap *map, const char *sort, uint32_t number, const char *name,
                         const TpElement *const *elements, unsigned count)
{
    g_autoptr(GTree) properties = tp_tiled_properties_new();
    for (unsigned i = 0; i < count; i++)
        tp_tiled_properties_add(properties, elements[i]);
    if (g_tree_nnodes(properties) == 0)
        return;
    tp_tiled_entity(map, sort, number, name, TP_TILED_ID "tiles", NULL);
    tp_tiled_properties_write(map, properties);
}

void tp_tiled_write_sets(TpTiledMap *map)
{
    static const char *const names[] = {"first",     "textures", "grids",    "rects",
                                        "spacings",  "boxes",    "animated", "frames",
                                        "durations", "shaped",   "pieces",   "points"};
    GString *lists[G_N_ELEMENTS(names)];
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        lists[i] = g_string_new("[");
    write_runs(map, lists);
    g_autoptr(GList) tiles = g_list_sort(g_hash_table_get_values(map->tiles), compare_numbers);
    for (const GList *each = tiles; each; each = each->next) {
        write_frames(each->data, lists + 6);
        write_corners(each->data, lists + 9);
    }
    tp_tiled_entity(map, "tiles", -1, "Tileset", TP_TILED_ID "map", NULL);
    GString *out = tp_tiled_component(map, "Tileset");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        tp_json_write_key(out, names[i]);
        g_string_append_c(g_string_append(out, lists[i]->str), ']');
        g_string_free(lists[i], true);
    }

    for (unsigned i = 0; i < map->sets->len; i++) {
        const TpTiledSet *set = map->sets->pdata[i];
        write_holder(map, "tileset", set->first, tp_element_text(set->element, "name", ""),
                     &set->element, 1);
    }
    for (const GList *each = tiles; each; each = each->next) {
        const TpTiledTile *tile = each->data;
        g_autofree char *name = g_strdup_printf("Tile %u", tile->number);
        write_holder(map, "tile", tile->number, name,
                     (const TpElement *const *)tile->elements->pdata, tile->elements->len);
    }
}
