/* Snapshots, which are also the .sand file. Numbers are little-endian.
 *
 *   "TEPHSAND", the version (32 bits), and one zlib stream of:
 *     x, y, width, height and the number of materials (32 bits each)
 *     for each material, in the order of their names: 64 bytes of name, padded with zeros, and its
 *       response to heat (32 bits)
 *     for each row, from the bottom: byte 0 of every cell's matter, then byte 1, and so on to byte
 *       3 of its heat
 *
 * A cell's material is its place in that list. Its shade is stored as the difference from
 * the one that painting would give it there, so a painted scene compresses well. */
#include "sand/grid.h"

#include <gio/gio.h>

#define MAGIC "TEPHSAND"
#define VERSION 1
#define CELL_BYTES 8

typedef struct {
    char magic[8];
    uint32_t version;
} Preamble;

typedef struct {
    uint32_t x, y, width, height;
    uint32_t material_count;
} Header;

typedef struct {
    char name[TP_MAX_MATERIAL_NAME];
    uint32_t response;
} Entry;

static Header with_byte_order_changed(Header header)
{
    return (Header){GUINT32_TO_LE(header.x), GUINT32_TO_LE(header.y), GUINT32_TO_LE(header.width),
                    GUINT32_TO_LE(header.height), GUINT32_TO_LE(header.material_count)};
}

/* The shade that painting gives a cell of `material` at (x, y) of the planes. */
static uint32_t painted_shade(uint32_t material, uint32_t x, uint32_t y)
{
    return material == AIR ? 0 : draw_at(x, y, 0) & CELL_SHADE;
}

/* Writing. It goes to memory, and so cannot fail. */

typedef struct {
    GOutputStream *stream;
    TpSandArea area; /* what is left of it */
    uint8_t *row;
    uint16_t places[TP_MATERIAL_IDS];
} Writer;

static void put(GOutputStream *stream, const void *bytes, size_t size)
{
    if (!g_output_stream_write_all(stream, bytes, size, NULL, NULL, NULL))
        g_error("cannot compress a snapshot of the sand");
}

static void write_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Writer *writer = context;
    for (uint32_t x = 0; x < width; x++) {
        uint32_t material = matter[x] & CELL_MATERIAL;
        uint32_t state =
            (matter[x] - material) ^ painted_shade(material, writer->area.x + x, writer->area.y);
        uint64_t cell = (uint64_t)heat[x] << 32 | state | writer->places[material];
        for (unsigned byte = 0; byte < CELL_BYTES; byte++)
            writer->row[byte * width + x] = cell >> 8 * byte;
    }
    put(writer->stream, writer->row, width * CELL_BYTES);
    writer->area.y++;
}

GBytes *tp_sand_snapshot(TpSand *sand, const TpSandRect *rect, GError **error)
{
    TpSandArea area = tp_sand_clip(sand, rect);
    g_autofree uint64_t *census = tp_sand_census(sand, area, error);
    if (!census)
        return NULL;
    g_autoptr(GArray) ids = tp_palette_used(sand->palette, census);

    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    put(memory, &(Preamble){MAGIC, GUINT32_TO_LE(VERSION)}, sizeof(Preamble));
    g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 2);
    g_autoptr(GOutputStream) stream =
        g_converter_output_stream_new(memory, G_CONVERTER(compressor));
    g_autofree uint8_t *row = g_malloc(area.width * CELL_BYTES);
    Writer writer = {stream, area, row};

    Header header = with_byte_order_changed(
        (Header){area.x - 1, area.y - 1, area.width, area.height, ids->len});
    put(stream, &header, sizeof header);
    for (unsigned place = 0; place < ids->len; place++) {
        uint32_t id = g_array_index(ids, uint32_t, place);
        const char *name = tp_palette_name(sand->palette, id);
        Entry entry = {.response = GUINT32_TO_LE(tp_palette_response(sand->palette, id))};
        memcpy(entry.name, name, strnlen(name, sizeof entry.name));
        put(stream, &entry, sizeof entry);
        writer.places[id] = place;
    }
    if (!tp_sand_read_rows(sand, area, write_row, &writer, error) ||
        !g_output_stream_close(stream, NULL, error))
        return NULL;
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

/* Reading. It goes through a snapshot twice, to check all of it and then to use it, and so never
 * holds more than a row. */

typedef struct {
    GInputStream *stream;
    Header header;
    uint32_t rows_read;
    uint8_t row[TP_SAND_MAX_SIDE * CELL_BYTES];
    TpPalette *palette;
    TpTranslation translations[TP_MATERIAL_IDS];
} Reader;

static void free_reader(Reader *reader)
{
    g_clear_object(&reader->stream);
    g_free(reader);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, free_reader)

static bool damaged(GError **error, const char *how)
{
    return tp_fail(error, TP_ERROR_INVALID, "the cells are damaged: %s", how);
}

static bool get(Reader *reader, void *bytes, size_t size, GError **error)
{
    size_t got = 0;
    if (!g_input_stream_read_all(reader->stream, bytes, size, &got, NULL, NULL) || got < size)
        return damaged(error, "they are cut short, or do not decompress");
    return true;
}

static bool check_preamble(GBytes *snapshot, GError **error)
{
    Preamble preamble = {0};
    if (g_bytes_get_size(snapshot) >= sizeof preamble)
        memcpy(&preamble, g_bytes_get_data(snapshot, NULL), sizeof preamble);
    if (memcmp(preamble.magic, MAGIC, sizeof preamble.magic) != 0)
        return tp_fail(error, TP_ERROR_INVALID, "this is not a file of sand cells");
    uint32_t version = GUINT32_FROM_LE(preamble.version);
    if (version != VERSION) {
        return tp_fail(error, TP_ERROR_VERSION,
                       "the cells are of version %u, and this program reads version %d", version,
                       VERSION);
    }
    return true;
}

/* Reads up to the first row, and admits the materials to the reader's palette. */
static bool begin_reading(Reader *reader, GBytes *snapshot, GError **error)
{
    g_autoptr(GBytes) packed = g_bytes_new_from_bytes(
        snapshot, sizeof(Preamble), g_bytes_get_size(snapshot) - sizeof(Preamble));
    g_autoptr(GInputStream) memory = g_memory_input_stream_new_from_bytes(packed);
    g_autoptr(GZlibDecompressor) decompressor =
        g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    g_clear_object(&reader->stream);
    reader->stream = g_converter_input_stream_new(memory, G_CONVERTER(decompressor));
    reader->rows_read = 0;

    Header header;
    if (!get(reader, &header, sizeof header, error))
        return false;
    reader->header = header = with_byte_order_changed(header);
    if ((uint64_t)header.x + header.width > TP_SAND_MAX_SIDE ||
        (uint64_t)header.y + header.height > TP_SAND_MAX_SIDE || header.material_count > EDGE) {
        return tp_fail(error, TP_ERROR_LIMIT,
                       "the cells go past the limit of %d a side or %u materials", TP_SAND_MAX_SIDE,
                       EDGE);
    }
    for (uint32_t place = 0; place < header.material_count; place++) {
        Entry entry;
        if (!get(reader, &entry, sizeof entry, error))
            return false;
        g_autofree char *name = g_strndup(entry.name, sizeof entry.name);
        uint32_t response = GUINT32_FROM_LE(entry.response);
        if (!tp_material_name_is_valid(name) || response < TP_LEAST_RESPONSE ||
            response > 1u << TP_RESPONSE_SHIFT)
            return damaged(error, "a material's name or heat capacity is impossible");
        if (!tp_palette_admit(reader->palette, name, response, &reader->translations[place], error))
            return false;
    }
    return true;
}

static uint64_t cell_in_row(const Reader *reader, uint32_t x)
{
    uint64_t cell = 0;
    for (unsigned byte = 0; byte < CELL_BYTES; byte++)
        cell |= (uint64_t)reader->row[byte * reader->header.width + x] << 8 * byte;
    return cell;
}

static bool check_rows(Reader *reader, GError **error)
{
    for (uint32_t y = 0; y < reader->header.height; y++) {
        if (!get(reader, reader->row, reader->header.width * CELL_BYTES, error))
            return false;
        for (uint32_t x = 0; x < reader->header.width; x++) {
            uint32_t matter = cell_in_row(reader, x);
            if ((matter & CELL_MATERIAL) >= reader->header.material_count || matter & CELL_SPARE)
                return damaged(error, "a cell is of no material in their list");
        }
    }
    /* Only reading to the end has the checksum tested. */
    if (g_input_stream_read(reader->stream, reader->row, 1, NULL, NULL) != 0)
        return damaged(error, "their length or checksum is wrong");
    return true;
}

/* A grid starts at the origin, so it only ever cuts a snapshot short at the top and the right. */
static void restore_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Reader *reader = context;
    if (!get(reader, reader->row, reader->header.width * CELL_BYTES, NULL))
        g_assert_not_reached();
    uint32_t y = reader->header.y + ++reader->rows_read;
    for (uint32_t x = 0; x < width; x++) {
        uint64_t cell = cell_in_row(reader, x);
        uint32_t material = reader->translations[cell & CELL_MATERIAL].material;
        matter[x] = cell ^ painted_shade(material, reader->header.x + x + 1, y);
        heat[x] = cell >> 32;
    }
    tp_palette_translate(reader->palette, reader->translations, matter, heat, width);
}

bool tp_sand_restore(TpSand *sand, GBytes *snapshot, GError **error)
{
    g_autoptr(TpPalette) palette = tp_palette_copy(sand->palette);
    g_autoptr(Reader) reader = g_new0(Reader, 1);
    reader->palette = palette;
    if (!check_preamble(snapshot, error) || !begin_reading(reader, snapshot, error) ||
        !check_rows(reader, error) || !begin_reading(reader, snapshot, error))
        return false;

    if (palette->names->len > sand->palette->names->len &&
        !tp_sand_take_palette(sand, g_steal_pointer(&palette), error))
        return false;
    Header header = reader->header;
    TpSandArea area =
        tp_sand_clip(sand, &(TpSandRect){header.x, header.y, header.width, header.height});
    return tp_sand_edit_rows(sand, area, restore_row, reader, error);
}
