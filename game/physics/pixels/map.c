#include "physics/pixels/map.h"

#include "sand/rule/material.h"

TP_COMPONENT(
    PixelBody,
    TP_FIELD(material, .initial_text = "wood", .asset = "material",
             .help = "With none, each pixel of the image takes the solid nearest in colour"),
    TP_FIELD(size, .initial = {16, 16}, .min = 1, .max = TP_PIXEL_BODY_MAX_SIDE, .unit = "cells",
             .help = "Of the shapes Square and Circle"),
    TP_FIELD(image, .initial_text = "Square", .asset = "texture",
             .help = "Its opaque pixels are the body's"),
    TP_FIELD(image_offset, .min = 0, .max = TP_MAX_IMAGE_SIDE, .unit = "cells",
             .help = "Where a piece lay in the image, from the bottom left"),
    TP_FIELD(pixels, .asset = "pixels",
             .help = "Rows from the top, such as \"a6.a a6.a 8#\": '.' is none, '#' the material, "
                     "and letters the materials. They count instead of the image's"),
    TP_FIELD(materials, .element = TP_KIND_TEXT, .help = "What a, b, c and so on stand for"));

/* By pixel. */
static const char symbols[TP_MAP_NAMES + 1] =
    ".#abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

#define LEAST_ALPHA 128

bool tp_map_init(TpPixelMap *map, TpIVec2 size, const char *own_material, GError **error)
{
    *map = (TpPixelMap){0};
    if (MIN(size.x, size.y) < 1 || MAX(size.x, size.y) > TP_PIXEL_BODY_MAX_SIDE)
        return tp_fail(error, TP_ERROR_LIMIT,
                       "a pixel body of %d x %d: each side must be from 1 to %d", size.x, size.y,
                       TP_PIXEL_BODY_MAX_SIDE);
    map->size = size;
    map->pixels = g_malloc0(tp_map_area(map));
    map->names[TP_OWN_MATERIAL] = *own_material ? g_intern_string(own_material) : NULL;
    return true;
}

void tp_map_clear(TpPixelMap *map)
{
    g_free(map->pixels);
    *map = (TpPixelMap){0};
}

uint8_t tp_map_admit(TpPixelMap *map, const char *material)
{
    for (uint8_t pixel = TP_OWN_MATERIAL; pixel < TP_MAP_NAMES; pixel++) {
        if (!map->names[pixel] && pixel != TP_OWN_MATERIAL)
            map->names[pixel] = g_intern_string(material);
        if (g_strcmp0(map->names[pixel], material) == 0)
            return pixel;
    }
    return 0;
}

/* Text */

/* Measures the text, and fills `map` if it has that size already. */
static bool read_rows(const char *text, TpIVec2 *size, TpPixelMap *map, GError **error)
{
    *size = (TpIVec2){0};
    for (int x = 0; *text; text++) {
        if (g_ascii_isspace(*text)) {
            x = 0;
            continue;
        }
        size->y += x == 0;
        int repeat = g_ascii_isdigit(*text) ? 0 : 1;
        for (; g_ascii_isdigit(*text) && repeat <= TP_PIXEL_BODY_MAX_SIDE; text++)
            repeat = repeat * 10 + g_ascii_digit_value(*text);
        if (MAX(x + repeat, size->y) > TP_PIXEL_BODY_MAX_SIDE)
            return tp_fail(error, TP_ERROR_LIMIT, "row %d of the pixels: a side is at most %d",
                           size->y, TP_PIXEL_BODY_MAX_SIDE);
        const char *symbol = *text ? strchr(symbols, *text) : NULL;
        if (!symbol || repeat == 0)
            return tp_fail(error, TP_ERROR_INVALID,
                           "row %d of the pixels, after %d of them: expected '.', '#' or a letter, "
                           "which a count from 1 up may precede",
                           size->y, x);
        uint8_t pixel = symbol - symbols;
        if (map && pixel && !map->names[pixel])
            return tp_fail(error, TP_ERROR_INVALID, "row %d of the pixels has '%c', and %s",
                           size->y, *symbol,
                           pixel == TP_OWN_MATERIAL ? "`material` is empty"
                                                    : "`materials` has no name for it");
        if (map)
            memset(map->pixels + (size_t)(map->size.y - size->y) * map->size.x + x, pixel, repeat);
        x += repeat;
        size->x = MAX(size->x, x);
    }
    return true;
}

bool tp_map_check_text(const char *text, GError **error)
{
    TpIVec2 size;
    return read_rows(text, &size, NULL, error);
}

static bool read_text(TpPixelMap *map, const PixelBody *component, const TpStore *store,
                      GError **error)
{
    const char *text = tp_text_string(store, component->pixels);
    TpIVec2 size;
    if (!read_rows(text, &size, NULL, error) ||
        !tp_map_init(map, size, tp_text_string(store, component->material), error))
        return false;
    size_t bytes;
    const TpText *names = tp_list_items(store, component->materials, &bytes);
    for (size_t i = 0; i < MIN(bytes / sizeof *names, TP_PIXEL_BODY_MAX_MATERIALS); i++)
        map->names[TP_OWN_MATERIAL + 1 + i] = g_intern_string(tp_text_string(store, names[i]));
    return read_rows(text, &size, map, error);
}

bool tp_map_write(const TpPixelMap *map, PixelBody *component, TpStore *store)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TpText names[TP_PIXEL_BODY_MAX_MATERIALS];
    size_t name_count = 0;
    char spelt[TP_MAP_NAMES] = {symbols[0], symbols[TP_OWN_MATERIAL]};
    for (int y = map->size.y - 1; y >= 0; y--) {
        const uint8_t *row = map->pixels + (size_t)y * map->size.x;
        for (int x = 0, end; x < map->size.x; x = end) {
            for (end = x + 1; end < map->size.x && row[end] == row[x];)
                end++;
            if (!spelt[row[x]]) {
                names[name_count++] = tp_text(store, map->names[row[x]]);
                spelt[row[x]] = symbols[TP_OWN_MATERIAL + name_count];
            }
            for (int unit = 100; unit > 0 && end - x > 1; unit /= 10) {
                if (end - x >= unit)
                    g_string_append_c(text, '0' + (end - x) / unit % 10);
            }
            g_string_append_c(text, spelt[row[x]]);
        }
        if (y > 0)
            g_string_append_c(text, ' ');
    }
    TpText pixels = tp_text(store, text->str);
    TpList materials = tp_list(store, names, name_count * sizeof *names);
    if (!pixels.handle || (name_count > 0 && !materials.handle))
        return false;
    component->pixels = pixels;
    component->materials = materials;
    return true;
}

/* Images and shapes */

static const char *nearest_solid(const TpMaterialTables *tables, TpColor color)
{
    const char *nearest = NULL;
    int least = INT_MAX;
    for (uint32_t id = 0; id < tables->count; id++) {
        TpColor other = tp_material_tables_color(tables, id);
        const int difference[] = {other.r - color.r, other.g - color.g, other.b - color.b};
        int distance = difference[0] * difference[0] + difference[1] * difference[1] +
                       difference[2] * difference[2];
        if (distance < least && kind_of(tables->words, id) == KIND_SOLID) {
            least = distance;
            nearest = tables->names[id];
        }
    }
    return nearest;
}

static bool read_image(TpPixelMap *map, const TpImage *image, const TpMaterialTables *tables,
                       GError **error)
{
    TpColor last = {0};
    uint8_t pixel = TP_OWN_MATERIAL;
    for (int y = 0; y < map->size.y; y++) {
        for (int x = 0; x < map->size.x; x++) {
            TpColor color = image->pixels[(map->size.y - 1 - y) * map->size.x + x];
            if (color.a < LEAST_ALPHA)
                continue;
            if (!map->names[TP_OWN_MATERIAL] && memcmp(&color, &last, sizeof color) != 0) {
                const char *solid = nearest_solid(tables, color);
                pixel = solid ? tp_map_admit(map, solid) : 0;
                last = color;
            }
            if (!pixel)
                return tp_fail(error, TP_ERROR_LIMIT,
                               "the image's colours must stand for 1 to %d solid materials",
                               TP_PIXEL_BODY_MAX_MATERIALS);
            map->pixels[y * map->size.x + x] = pixel;
        }
    }
    return true;
}

static void draw_shape(TpPixelMap *map, bool is_round)
{
    TpIVec2 size = map->size;
    for (int y = 0; y < size.y; y++) {
        for (int x = 0; x < size.x; x++) {
            double across = (2.0 * x + 1) / size.x - 1;
            double up = (2.0 * y + 1) / size.y - 1;
            if (!is_round || across * across + up * up <= 1)
                map->pixels[y * size.x + x] = TP_OWN_MATERIAL;
        }
    }
}

bool tp_map_read(TpPixelMap *map, const PixelBody *component, const TpStore *store,
                 const TpImage *image, const TpMaterialTables *tables, GError **error)
{
    *map = (TpPixelMap){0};
    if (component->pixels.handle)
        return read_text(map, component, store, error);
    const char *material = tp_text_string(store, component->material);
    if (image)
        return tp_map_init(map, image->size, material, error) &&
               read_image(map, image, tables, error);
    if (!*material)
        return tp_fail(error, TP_ERROR_INVALID, "a shape needs a material");
    if (!tp_map_init(map, component->size, material, error))
        return false;
    draw_shape(map, strcmp(tp_text_string(store, component->image), "Circle") == 0);
    return true;
}

/* Islands */

#define UNLABELLED UINT32_MAX

static bool holds(const TpPixelMap *map, const uint8_t *lost, TpIVec2 from, TpIVec2 to)
{
    TpBitmap bitmap = tp_map_bitmap(map);
    return tp_bitmap_solid(&bitmap, to.x, to.y) && !lost[from.y * map->size.x + to.x] &&
           !lost[to.y * map->size.x + from.x];
}

static TpIsland flood(const TpPixelMap *map, const uint8_t *lost, uint32_t *labels, uint32_t *queue)
{
    int width = map->size.x;
    TpIsland island = {1, {map->size, {0, 0}}};
    TpCellBox *bounds = &island.bounds;
    for (uint32_t next = 0; next < island.count; next++) {
        TpIVec2 at = {queue[next] % width, queue[next] / width};
        bounds->start = (TpIVec2){MIN(bounds->start.x, at.x), MIN(bounds->start.y, at.y)};
        bounds->end = (TpIVec2){MAX(bounds->end.x, at.x + 1), MAX(bounds->end.y, at.y + 1)};
        for (int y = MAX(at.y - 1, 0); y < MIN(at.y + 2, map->size.y); y++) {
            for (int x = MAX(at.x - 1, 0); x < MIN(at.x + 2, width); x++) {
                if (labels[y * width + x] == UNLABELLED && holds(map, lost, at, (TpIVec2){x, y})) {
                    labels[y * width + x] = labels[queue[0]];
                    queue[island.count++] = y * width + x;
                }
            }
        }
    }
    return island;
}

GArray *tp_map_islands(const TpPixelMap *map, const uint8_t *lost, uint32_t *labels)
{
    GArray *islands = g_array_new(false, false, sizeof(TpIsland));
    g_autofree uint32_t *queue = g_new(uint32_t, tp_map_area(map));
    memset(labels, 0xff, tp_map_area(map) * sizeof *labels);
    for (uint32_t pixel = 0; pixel < tp_map_area(map); pixel++) {
        if (!map->pixels[pixel] || labels[pixel] != UNLABELLED)
            continue;
        labels[pixel] = islands->len;
        queue[0] = pixel;
        TpIsland island = flood(map, lost, labels, queue);
        g_array_append_val(islands, island);
    }
    return islands;
}
