/* The tiles of a layer, from each of their encodings. */
#include "import/tiled/map.h"

#include <gio/gio.h>
#include <string.h>
#include <tephra/packed.h>
#include <tephra/tilemap.h>

#define SPACES " \t\r\n"
#define HEXAGON_TURN 0x10000000u /* means nothing in an orthogonal map */

static bool wrong_count(const TpElement *data, size_t found, size_t count)
{
    if (found > count)
        return tp_element_fail(data, "the %s has more than the %zu tiles that its size says",
                               data->name, count);
    return tp_element_fail(data, "the %s has %zu tiles, but its size says %zu", data->name, found,
                           count);
}

static bool read_csv(const TpElement *data, uint32_t *tiles, size_t count)
{
    size_t found = 0;
    for (const char *at = data->text->str; *(at += strspn(at, SPACES)); found++) {
        const char *start = at;
        uint64_t tile = 0;
        for (; g_ascii_isdigit(*at) && tile <= UINT32_MAX; at++)
            tile = tile * 10 + (*at - '0');
        const char *next = at + strspn(at, SPACES);
        if (at == start || tile > UINT32_MAX || (*next && *next != ','))
            return tp_element_fail(data, "tile %zu: expected a number of 32 bits, not '%.*s'",
                                   found + 1, (int)MIN(strcspn(start, ","), 20), start);
        if (found == count)
            return wrong_count(data, count + 1, count);
        tiles[found] = tile;
        at = next + (*next == ',');
    }
    return found == count || wrong_count(data, found, count);
}

/* Never makes more than `size` bytes and one: that one shows that there are too many. */
static bool inflate(const TpElement *data, const guchar *bytes, size_t length, guchar *out,
                    size_t *size)
{
    bool is_gzip = length > 1 && bytes[0] == 0x1f && bytes[1] == 0x8b;
    g_autoptr(GZlibDecompressor) inflater = g_zlib_decompressor_new(
        is_gzip ? G_ZLIB_COMPRESSOR_FORMAT_GZIP : G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    size_t made = 0;
    for (GConverterResult result = 0; result != G_CONVERTER_FINISHED && made <= *size;) {
        g_autoptr(GError) error = NULL;
        gsize read, written;
        result =
            g_converter_convert(G_CONVERTER(inflater), bytes, length, out + made, *size + 1 - made,
                                G_CONVERTER_INPUT_AT_END, &read, &written, &error);
        if (result == G_CONVERTER_ERROR)
            return tp_element_fail(data, "the compressed tiles are damaged: %s", error->message);
        bytes += read;
        length -= read;
        made += written;
    }
    *size = made;
    return true;
}

/* `tiles` has room for one more than `count`. */
static bool read_base64(const TpElement *data, bool is_compressed, uint32_t *tiles, size_t count)
{
    for (const char *at = data->text->str; *at; at++) {
        if (!g_ascii_isalnum(*at) && !strchr("+/=" SPACES, *at))
            return tp_element_fail(data, "the tiles are not base64");
    }
    gsize length;
    g_autofree guchar *bytes = g_base64_decode(data->text->str, &length);
    size_t size = is_compressed ? count * sizeof *tiles : length;
    if (is_compressed && !inflate(data, bytes, length, (guchar *)tiles, &size))
        return false;
    if (size != count * sizeof *tiles)
        return wrong_count(data, size > count * sizeof *tiles ? count + 1 : size / 4, count);
    if (!is_compressed)
        memcpy(tiles, bytes, size);
    for (size_t i = 0; i < count; i++)
        tiles[i] = GUINT32_FROM_LE(tiles[i]);
    return true;
}

static bool read_tiles(const TpElement *layer, const TpElement *data, uint32_t *tiles, size_t count)
{
    const char *encoding = tp_element_text(layer, "encoding", "csv");
    const char *compression = tp_element_text(layer, "compression", "");
    if (tp_names_equal(encoding, "csv"))
        return read_csv(data, tiles, count);
    if (!tp_names_equal(encoding, "base64"))
        return tp_element_fail(layer, "the encoding '%.40s' is not supported", encoding);
    if (*compression && tp_names_find("zlib|gzip", compression) < 0)
        return tp_element_fail(layer,
                               "the compression '%.40s' is not supported; choose zlib, gzip or CSV "
                               "as the map's Tile Layer Format",
                               compression);
    return read_base64(data, *compression, tiles, count);
}

typedef struct {
    TpIVec2 low, high; /* in tiles; `high` is just outside */
} Area;

static Area area_of(const TpElement *data, bool is_chunk)
{
    TpIVec2 low = {0};
    if (is_chunk)
        low = (TpIVec2){tp_element_whole(data, "x", -TP_TILED_MAX_SIDE, TP_TILED_MAX_SIDE, 0),
                        tp_element_whole(data, "y", -TP_TILED_MAX_SIDE, TP_TILED_MAX_SIDE, 0)};
    return (Area){low,
                  {low.x + tp_element_whole(data, "width", 0, TP_TILED_MAX_SIDE, 0),
                   low.y + tp_element_whole(data, "height", 0, TP_TILED_MAX_SIDE, 0)}};
}

static TpTiledGrid *new_grid(TpTiledMap *map, const TpElement *layer, Area area)
{
    TpIVec2 size = {area.high.x - area.low.x, area.high.y - area.low.y};
    size_t count = (size_t)size.x * size.y;
    if (count > TP_MAX_PACKED_VALUES || MAX(size.x, size.y) > TP_TILED_MAX_SIDE) {
        tp_element_fail(layer, "%d x %d tiles are past a layer's limit of %d, and %d a side",
                        size.x, size.y, TP_MAX_PACKED_VALUES, TP_TILED_MAX_SIDE);
        return NULL;
    }
    if ((map->tile_count += count) > TP_TILED_MAX_TILES) {
        tp_element_fail(layer, "the layers together are past the limit of %d tiles",
                        TP_TILED_MAX_TILES);
        return NULL;
    }
    TpTiledGrid *grid = g_malloc0(sizeof *grid + (count + 1) * sizeof(uint32_t));
    *grid = (TpTiledGrid){area.low, size};
    return grid;
}

static TpTiledGrid *read_part(TpTiledMap *map, const TpElement *layer, const TpElement *data)
{
    g_autofree TpTiledGrid *grid = tp_element_require(data, "width|height")
                                       ? new_grid(map, layer, area_of(data, data != layer))
                                       : NULL;
    bool done = grid && read_tiles(layer, data, grid->tiles, (size_t)grid->size.x * grid->size.y);
    return done ? g_steal_pointer(&grid) : NULL;
}

static TpTiledGrid *read_chunks(TpTiledMap *map, const TpElement *layer)
{
    const TpElement *first = tp_element_child(layer, "chunk");
    Area all = first ? area_of(first, true) : (Area){0};
    TP_EACH_CHILD(chunk, layer, "chunk") {
        Area area = area_of(chunk, true);
        all = (Area){{MIN(all.low.x, area.low.x), MIN(all.low.y, area.low.y)},
                     {MAX(all.high.x, area.high.x), MAX(all.high.y, area.high.y)}};
    }
    g_autofree TpTiledGrid *grid = new_grid(map, layer, all);
    TP_EACH_CHILD(chunk, layer, "chunk") {
        g_autofree TpTiledGrid *part = grid ? read_part(map, layer, chunk) : NULL;
        if (!part)
            return NULL;
        for (size_t row = 0; row < (size_t)part->size.y && part->size.x > 0; row++)
            memcpy(grid->tiles + (row + part->corner.y - all.low.y) * grid->size.x +
                       (part->corner.x - all.low.x),
                   part->tiles + row * part->size.x, part->size.x * sizeof(uint32_t));
    }
    return g_steal_pointer(&grid);
}

TpTiledGrid *tp_tiled_read_grid(TpTiledMap *map, const TpElement *layer)
{
    bool is_blank = !layer->text->str[strspn(layer->text->str, SPACES)];
    bool has_chunks = tp_element_child(layer, "chunk") ||
                      (is_blank && tp_element_flag(map->root, "infinite", false));
    TpTiledGrid *grid = has_chunks ? read_chunks(map, layer) : read_part(map, layer, layer);
    size_t strays = 0;
    uint32_t stray = 0;
    for (size_t i = 0; grid && i < (size_t)grid->size.x * grid->size.y; i++) {
        uint32_t number = grid->tiles[i] & TP_TILE_NUMBER;
        bool is_known = number && tp_tiled_run(map, number);
        if (number && !is_known && strays++ == 0)
            stray = number;
        grid->tiles[i] &= is_known ? ~HEXAGON_TURN : 0;
    }
    if (strays > 0)
        tp_element_warn(layer, "tile %u is in no tileset; %zu such cells are left empty", stray,
                        strays);
    return grid;
}
