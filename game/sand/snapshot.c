/* Snapshots, which are also the .sand file. Numbers are little-endian, and of 32 bits.
 *
 *   "TEPHSAND", the version, and one zlib stream of:
 *     x, y, width, height and the number of materials
 *     for each material, in the order of their names: an Entry
 *     for each row, from the bottom: byte 0 of every cell's matter, then byte 1, and so on to byte
 *       3 of its heat
 *     a Trailer, and the three arrays of a TpMotion whose lengths it gives
 *
 * A cell's material is its place in that list. Its shade is stored as the difference from the one
 * that painting would give it there, so a painted scene compresses well. Version 1 has no plateaus
 * in its entries, counts responses double, and ends after the rows. */
#include "sand/mirror.h"
#include "sand/motion.h"
#include "sand/rule/particle.h"

#include <gio/gio.h>

#define MAGIC "TEPHSAND"
#define VERSION 2
#define CELL_BYTES 8

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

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
    int32_t lower, upper, lower_length, upper_length; /* warmth */
} Entry;

typedef struct {
    uint32_t whole; /* if not, the rest is zeros */
    uint32_t tick[2];
    uint32_t next_serial;
    uint32_t mirrored;
    TpSandArea watched;
    uint32_t lengths[3];
} Trailer;

static void list_arrays(const TpMotion *motion, GArray *arrays[3])
{
    arrays[0] = motion->particles;
    arrays[1] = motion->past_cells;
    arrays[2] = motion->past_blasts;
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
    uint32_t air_heat;
    uint32_t as_air; /* CELL_BODY, or 0 to keep the cells of bodies */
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
    uint8_t *restrict row = writer->row;
    for (uint32_t x = 0; x < width; x++) {
        Cell kept =
            matter[x] & writer->as_air ? (Cell){AIR, writer->air_heat} : (Cell){matter[x], heat[x]};
        uint32_t material = kept.matter & CELL_MATERIAL;
        uint32_t state =
            (kept.matter - material) ^ painted_shade(material, writer->area.x + x, writer->area.y);
        uint64_t cell = (uint64_t)kept.heat << 32 | state | writer->places[material];
#pragma GCC unroll 8
        for (size_t byte = 0; byte < CELL_BYTES; byte++)
            row[byte * width + x] = cell >> 8 * byte;
    }
    put(writer->stream, row, width * CELL_BYTES);
    writer->area.y++;
}

static void write_entries(Writer *writer, const TpPalette *palette, const GArray *ids)
{
    for (unsigned place = 0; place < ids->len; place++) {
        uint32_t id = g_array_index(ids, uint32_t, place);
        const char *name = tp_palette_name(palette, id);
        Thermal thermal = thermal_of(palette->words, id);
        Entry entry = {"",
                       response_of(thermal),
                       thermal.lower,
                       thermal.upper,
                       thermal.lower_length,
                       thermal.upper_length};
        memcpy(entry.name, name, strnlen(name, sizeof entry.name));
        put(writer->stream, &entry, sizeof entry);
        writer->places[id] = place;
    }
}

static void give_place(void *context, Cell *cell)
{
    const Writer *writer = context;
    cell->matter = (cell->matter & ~CELL_MATERIAL) | writer->places[cell->matter & CELL_MATERIAL];
}

static void write_motion(Writer *writer, TpMotion *motion, bool whole)
{
    tp_motion_each_cell(motion, give_place, writer);
    GArray *arrays[3];
    list_arrays(motion, arrays);
    Trailer trailer = {whole,
                       {motion->tick, motion->tick >> 32},
                       motion->next_serial,
                       motion->mirrored,
                       motion->watched,
                       {arrays[0]->len, arrays[1]->len, arrays[2]->len}};
    put(writer->stream, &trailer, sizeof trailer);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        if (arrays[i]->len > 0)
            put(writer->stream, arrays[i]->data,
                (size_t)arrays[i]->len * g_array_get_element_size(arrays[i]));
    }
}

static GBytes *take_snapshot(TpSand *sand, const TpSandRect *rect, bool with_bodies, GError **error)
{
    TpSandArea area = tp_sand_clip(sand, rect);
    g_autoptr(TpMotion) motion = rect ? tp_motion_new() : tp_motion_take(sand, true, error);
    g_autofree uint64_t *census = motion ? tp_sand_census(sand, area, error) : NULL;
    if (!census)
        return NULL;
    tp_motion_census(motion, census);
    census[AIR]++; /* for the cells of bodies */
    g_autoptr(GArray) ids = tp_palette_used(sand->palette, census);

    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    put(memory, &(Preamble){MAGIC, VERSION}, sizeof(Preamble));
    g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 2);
    g_autoptr(GOutputStream) stream =
        g_converter_output_stream_new(memory, G_CONVERTER(compressor));
    g_autofree uint8_t *row = g_malloc(area.width * CELL_BYTES);
    Writer writer = {stream, area, row, new_heat(sand->palette->words, AIR),
                     with_bodies ? 0 : CELL_BODY};

    put(stream, &(Header){area.x - BORDER, area.y - BORDER, area.width, area.height, ids->len},
        sizeof(Header));
    write_entries(&writer, sand->palette, ids);
    if (!tp_sand_read_rows(sand, area, write_row, &writer, error))
        return NULL;
    write_motion(&writer, motion, rect == NULL);
    if (!g_output_stream_close(stream, NULL, error))
        return NULL;
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

GBytes *tp_sand_snapshot(TpSand *sand, const TpSandRect *rect, GError **error)
{
    return take_snapshot(sand, rect, false, error);
}

GBytes *tp_sand_snapshot_with_bodies(TpSand *sand, GError **error)
{
    return take_snapshot(sand, NULL, true, error);
}

/* Reading. It goes through a snapshot twice, to check all of it and then to use it, and so never
 * holds more than a row of cells. */

typedef struct {
    GInputStream *stream;
    uint32_t version;
    Header header;
    TpMotion *motion; /* NULL if it is only of cells */
    bool bad_cell;
    bool *has_bodies; /* NULL if their cells are refused */
    uint32_t rows_read;
    uint8_t row[TP_SAND_MAX_SIDE * CELL_BYTES];
    TpPalette *palette;  /* NULL to learn only the names */
    GStrvBuilder *names; /* for that */
    TpTranslation translations[TP_MATERIAL_IDS];
} Reader;

static void free_reader(Reader *reader)
{
    g_clear_object(&reader->stream);
    tp_motion_free(reader->motion);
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

static bool check_preamble(Reader *reader, GBytes *snapshot, GError **error)
{
    Preamble preamble = {0};
    if (g_bytes_get_size(snapshot) >= sizeof preamble)
        memcpy(&preamble, g_bytes_get_data(snapshot, NULL), sizeof preamble);
    if (memcmp(preamble.magic, MAGIC, sizeof preamble.magic) != 0)
        return tp_fail(error, TP_ERROR_INVALID, "this is not a file of sand cells");
    reader->version = preamble.version;
    if (preamble.version < 1 || preamble.version > VERSION) {
        return tp_fail(error, TP_ERROR_VERSION,
                       "the cells are of version %u, and this program reads up to version %d",
                       preamble.version, VERSION);
    }
    return true;
}

static bool is_plateau(int32_t at, int32_t length, int32_t none)
{
    return (at == none || (at >= TP_COLDEST && at <= TP_HOTTEST)) && length >= 0 &&
           length <= TP_LONGEST_PLATEAU << TP_COARSE_SHIFT &&
           (at | length) % (1 << TP_COARSE_SHIFT) == 0;
}

static bool read_entry(Reader *reader, TpTranslation *translation, GError **error)
{
    const int32_t no_lower = INT16_MIN * (1 << TP_COARSE_SHIFT);
    const int32_t no_upper = INT16_MAX * (1 << TP_COARSE_SHIFT);
    Entry entry = {.lower = no_lower, .upper = no_upper};
    if (!get(reader, &entry, reader->version == 1 ? offsetof(Entry, lower) : sizeof entry, error))
        return false;
    entry.response /= reader->version == 1 ? 2 : 1;
    g_autofree char *name = g_strndup(entry.name, sizeof entry.name);
    if (!tp_material_name_is_valid(name) || entry.response < TP_LEAST_RESPONSE ||
        entry.response > 1u << TP_RESPONSE_SHIFT || entry.lower > entry.upper ||
        !is_plateau(entry.lower, entry.lower_length, no_lower) ||
        !is_plateau(entry.upper, entry.upper_length, no_upper))
        return damaged(error, "a material's name, heat capacity or latent heat is impossible");
    Thermal thermal = {entry.response, entry.lower, entry.upper, entry.lower_length,
                       entry.upper_length};
    if (!reader->palette)
        g_strv_builder_add(reader->names, name);
    return !reader->palette || tp_palette_admit(reader->palette, name, thermal, translation, error);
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
    reader->header = header;
    if ((uint64_t)header.x + header.width > TP_SAND_MAX_SIDE ||
        (uint64_t)header.y + header.height > TP_SAND_MAX_SIDE || header.material_count > EDGE) {
        return tp_fail(error, TP_ERROR_LIMIT,
                       "the cells go past the limit of %d a side or %u materials", TP_SAND_MAX_SIDE,
                       EDGE);
    }
    for (uint32_t place = 0; place < header.material_count; place++) {
        if (!read_entry(reader, &reader->translations[place], error))
            return false;
    }
    return true;
}

char **tp_sand_snapshot_materials(GBytes *snapshot)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(Reader) reader = g_new0(Reader, 1);
    reader->names = names;
    return check_preamble(reader, snapshot, NULL) && begin_reading(reader, snapshot, NULL)
               ? g_strv_builder_end(names)
               : NULL;
}

static uint64_t cell_in_row(const Reader *reader, uint32_t x)
{
    uint64_t cell = 0;
#pragma GCC unroll 8
    for (unsigned byte = 0; byte < CELL_BYTES; byte++)
        cell |= (uint64_t)reader->row[byte * reader->header.width + x] << 8 * byte;
    return cell;
}

static void check_cell(void *context, Cell *cell)
{
    Reader *reader = context;
    reader->bad_cell |= (cell->matter & CELL_MATERIAL) >= reader->header.material_count ||
                        cell->matter & CELL_SPARE;
}

static bool check_rows(Reader *reader, GError **error)
{
    for (uint32_t y = 0; y < reader->header.height; y++) {
        if (!get(reader, reader->row, reader->header.width * CELL_BYTES, error))
            return false;
        for (uint32_t x = 0; x < reader->header.width; x++) {
            Cell cell = {cell_in_row(reader, x)};
            check_cell(reader, &cell);
            if (cell.matter & CELL_BODY && reader->has_bodies)
                *reader->has_bodies = true;
            if (reader->bad_cell || (cell.matter & CELL_BODY && !reader->has_bodies))
                return damaged(error, "a cell is of no material in their list");
        }
    }
    return true;
}

/* The array grows only as fast as the stream delivers, whatever length it was promised. */
static bool read_array(Reader *reader, GArray *array, uint32_t length, GError **error)
{
    size_t size = g_array_get_element_size(array);
    while (array->len < length) {
        uint32_t count = MIN(length - array->len, sizeof reader->row / size);
        if (!get(reader, reader->row, count * size, error))
            return false;
        g_array_append_vals(array, reader->row, count);
    }
    return true;
}

static bool check_motion(Reader *reader, GError **error)
{
    const TpMotion *motion = reader->motion;
    tp_motion_each_cell(motion, check_cell, reader);
    bool bad = reader->bad_cell;
    for (unsigned i = 0; i < motion->particles->len; i++) {
        const TpFlyingCell *particle = &g_array_index(motion->particles, TpFlyingCell, i);
        uint32_t velocity = particle->velocity;
        bad |= particle->cell.matter > (CELL_SHADE | CELL_MATERIAL) ||
               particle->cell.matter == EDGE || particle->serial > SERIAL_MASK ||
               velocity != velocity_of(signed_low(velocity), signed_high(velocity));
    }
    for (unsigned i = 0; i < motion->past_blasts->len; i++) {
        const TpPastBlast *past = &g_array_index(motion->past_blasts, TpPastBlast, i);
        bad |= past->age > TP_MIRROR_AGES || !tp_sand_check_blast(past->blast, NULL);
    }
    return !bad || damaged(error, "a particle, a blast or a cell of the mirror is impossible");
}

static bool read_motion(Reader *reader, const TpSand *sand, GError **error)
{
    Trailer trailer = {0};
    if (reader->version > 1 && !get(reader, &trailer, sizeof trailer, error))
        return false;
    if (!trailer.whole)
        return true;
    if (trailer.lengths[0] > sand->shape.slots) {
        return tp_fail(error, TP_ERROR_LIMIT,
                       "the cells come with %u particles, and there is room for %u",
                       trailer.lengths[0], sand->shape.slots);
    }
    uint64_t cells = (uint64_t)reader->header.width * reader->header.height;
    if (trailer.lengths[1] > cells || trailer.lengths[2] > cells + UINT16_MAX)
        return damaged(error, "their mirror is larger than they are");

    TpMotion *motion = reader->motion = tp_motion_new();
    motion->tick = trailer.tick[0] | (uint64_t)trailer.tick[1] << 32;
    motion->next_serial = trailer.next_serial;
    motion->mirrored = trailer.mirrored;
    motion->watched = trailer.watched;
    GArray *arrays[3];
    list_arrays(motion, arrays);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        if (!read_array(reader, arrays[i], trailer.lengths[i], error))
            return false;
    }
    return check_motion(reader, error);
}

/* Only reading to the end has the checksum tested. */
static bool check_end(Reader *reader, GError **error)
{
    return g_input_stream_read(reader->stream, reader->row, 1, NULL, NULL) == 0 ||
           damaged(error, "their length or checksum is wrong");
}

/* A grid starts at the origin, so it only ever cuts a snapshot short at the top and the right. */
static void restore_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Reader *reader = context;
    if (!get(reader, reader->row, reader->header.width * CELL_BYTES, NULL))
        g_assert_not_reached();
    uint32_t y = BORDER + reader->header.y + reader->rows_read++;
    for (uint32_t x = 0; x < width; x++) {
        uint64_t cell = cell_in_row(reader, x);
        uint32_t material = reader->translations[cell & CELL_MATERIAL].material;
        matter[x] = cell ^ painted_shade(material, BORDER + reader->header.x + x, y);
        heat[x] = cell >> 32;
    }
    tp_translate_cells(reader->translations, matter, heat, width);
}

typedef struct {
    Reader *readers[2]; /* the base and the snapshot */
    uint32_t matter[2][TP_SAND_MAX_SIDE];
    uint32_t heat[2][TP_SAND_MAX_SIDE];
} Comparison;

static void restore_changed_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Comparison *rows = context;
    for (int side = 0; side < 2; side++)
        restore_row(rows->readers[side], rows->matter[side], rows->heat[side], width);
    for (uint32_t x = 0; x < width; x++) {
        if (rows->matter[0][x] == rows->matter[1][x] && rows->heat[0][x] == rows->heat[1][x])
            continue;
        matter[x] = rows->matter[1][x];
        heat[x] = rows->heat[1][x];
    }
}

/* Checks all of the snapshot, and leaves the reader at its first row. */
static bool prepare(Reader *reader, const TpSand *sand, GBytes *snapshot, GError **error)
{
    return check_preamble(reader, snapshot, error) && begin_reading(reader, snapshot, error) &&
           check_rows(reader, error) && read_motion(reader, sand, error) &&
           check_end(reader, error) && begin_reading(reader, snapshot, error);
}

/* `base` may be NULL. */
static bool restore_rows(TpSand *sand, Reader *base, Reader *reader, GError **error)
{
    Header header = reader->header;
    TpSandArea area =
        tp_sand_clip(sand, &(TpSandRect){header.x, header.y, header.width, header.height});
    if (!base || memcmp(&base->header, &header, offsetof(Header, material_count)) != 0)
        return tp_sand_edit_rows(sand, area, restore_row, reader, error);
    g_autofree Comparison *rows = g_new(Comparison, 1);
    rows->readers[0] = base;
    rows->readers[1] = reader;
    return tp_sand_edit_rows(sand, area, restore_changed_row, rows, error);
}

static bool restore(TpSand *sand, GBytes *base, GBytes *snapshot, bool *has_bodies, GError **error)
{
    g_autoptr(TpPalette) palette = tp_palette_copy(sand->palette);
    g_autoptr(Reader) reader = g_new0(Reader, 1);
    g_autoptr(Reader) base_reader = base ? g_new0(Reader, 1) : NULL;
    reader->palette = palette;
    reader->has_bodies = has_bodies;
    if (base)
        base_reader->palette = palette;
    if (!prepare(reader, sand, snapshot, error) ||
        (base && !prepare(base_reader, sand, base, error)))
        return false;

    if (palette->names->len > sand->palette->names->len &&
        !tp_sand_take_palette(sand, g_steal_pointer(&palette), error))
        return false;
    if (!restore_rows(sand, base_reader, reader, error))
        return false;
    if (!reader->motion)
        return true;
    tp_motion_translate(reader->motion, reader->translations);
    return tp_motion_put(sand, reader->motion, error);
}

bool tp_sand_restore(TpSand *sand, GBytes *snapshot, GError **error)
{
    return restore(sand, NULL, snapshot, NULL, error);
}

bool tp_sand_restore_changes(TpSand *sand, GBytes *base, GBytes *snapshot, GError **error)
{
    return restore(sand, base, snapshot, NULL, error);
}

bool tp_sand_restore_with_bodies(TpSand *sand, GBytes *snapshot, bool *has_bodies, GError **error)
{
    *has_bodies = false;
    return restore(sand, NULL, snapshot, has_bodies, error);
}
