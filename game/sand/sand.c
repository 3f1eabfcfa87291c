/* A grid's life: making, copying and changing its tables, whichever back end holds the cells. What
 * is rare goes through whole rows on the host, so that it is written once for both. */
#include "sand/grid.h"
#include "sand/mirror.h"
#include "sand/motion.h"
#include "sand/rule/particle.h"

/* Rows come from a back end in bands of about this many cells, which bounds the memory it takes. */
#define BAND_CELLS (1u << 20)

#define MOST_PARTICLES (1u << 22)

G_STATIC_ASSERT(EDGES_VOID == TP_SCENE_EDGES_VOID && EDGES_WRAP == TP_SCENE_EDGES_WRAP);

static TpSandArea whole_plane(const TpSand *sand)
{
    return (TpSandArea){0, 0, sand->shape.pitch, tp_sand_plane_words(sand) / sand->shape.pitch};
}

TpSandArea tp_sand_clip(const TpSand *sand, const TpSandRect *rect)
{
    TpIVec2 size = sand->desc.size;
    if (!rect)
        return (TpSandArea){BORDER, BORDER, size.x, size.y};
    int64_t left = MAX(rect->x, 0);
    int64_t bottom = MAX(rect->y, 0);
    int64_t right = MIN((int64_t)rect->x + rect->width, size.x);
    int64_t top = MIN((int64_t)rect->y + rect->height, size.y);
    if (right <= left || top <= bottom)
        return (TpSandArea){BORDER, BORDER, 0, 0};
    return (TpSandArea){left + BORDER, bottom + BORDER, right - left, top - bottom};
}

TpSandArea tp_sand_chunks_of(TpSandArea area)
{
    if (area.width == 0 || area.height == 0)
        return (TpSandArea){0};
    TpSandArea chunks = {area.x / CHUNK_SIDE, area.y / CHUNK_SIDE};
    chunks.width = (area.x + area.width - 1) / CHUNK_SIDE + 1 - chunks.x;
    chunks.height = (area.y + area.height - 1) / CHUNK_SIDE + 1 - chunks.y;
    return chunks;
}

/* Rows */

static bool visit_rows(TpSand *sand, TpSandArea area, bool store, TpRowVisit visit, void *context,
                       GError **error)
{
    size_t pitch = sand->shape.pitch;
    for (size_t y = area.y, end = area.y + area.height; y < end; y += BAND_CELLS / pitch) {
        size_t first = y * pitch + area.x;
        size_t count = (MIN(BAND_CELLS / pitch, end - y) - 1) * pitch + area.width;
        uint32_t *matter = sand->methods->open(sand->matter, first, count, error);
        uint32_t *heat = matter ? sand->methods->open(sand->heat, first, count, error) : NULL;
        if (!heat)
            return false;
        for (size_t start = 0; start < count; start += pitch)
            visit(context, matter + start, heat + start, area.width);
        if (store) {
            sand->methods->write(sand->matter, first, count, matter);
            sand->methods->write(sand->heat, first, count, heat);
        }
    }
    return true;
}

bool tp_sand_read_rows(TpSand *sand, TpSandArea area, TpRowVisit visit, void *context,
                       GError **error)
{
    return visit_rows(sand, area, false, visit, context, error);
}

bool tp_sand_edit_rows(TpSand *sand, TpSandArea area, TpRowVisit visit, void *context,
                       GError **error)
{
    G_STATIC_ASSERT(WAKE_MARGIN <= BORDER);
    if (!visit_rows(sand, area, true, visit, context, error))
        return false;
    tp_sand_touch(sand, tp_sand_chunks_of((TpSandArea){area.x - WAKE_MARGIN, area.y - WAKE_MARGIN,
                                                       area.width + 2 * WAKE_MARGIN,
                                                       area.height + 2 * WAKE_MARGIN}));
    return sand->methods->submit(sand, error);
}

/* Making */

bool tp_sand_take_palette(TpSand *sand, TpPalette *palette, GError **error)
{
    TpSandBuffer *tables =
        tp_sand_make_buffer(sand, "material tables", palette->word_count, false, error);
    if (!tables) {
        tp_palette_free(palette);
        return false;
    }
    tp_sand_buffer_free(sand->tables);
    tp_palette_free(sand->palette);
    sand->tables = tables;
    sand->palette = palette;
    sand->tables_revision++;
    sand->methods->write(tables, 0, palette->word_count, palette->words);
    tp_sand_touch(sand, tp_sand_all_chunks(sand));
    if (sand->mirror)
        tp_mirror_outdate(sand->mirror);
    return sand->methods->submit(sand, error);
}

static Shape shape_for(const TpSandDesc *desc)
{
    Shape shape = {desc->size.x, desc->size.y, .edges = desc->edges};
    shape.chunk_columns = (shape.width + 2 * BORDER + CHUNK_SIDE - 1) / CHUNK_SIDE;
    shape.chunk_rows = (shape.height + 2 * BORDER + CHUNK_SIDE - 1) / CHUNK_SIDE;
    shape.pitch = shape.chunk_columns * CHUNK_SIDE;
    uint32_t slots = desc->particles ? desc->particles : TP_SAND_PARTICLES;
    shape.slots = (slots + LIST_WIDTH - 1) / LIST_WIDTH * LIST_WIDTH;
    return shape;
}

static bool make_buffers(TpSand *sand, GError **error)
{
    const struct {
        TpSandBuffer **buffer;
        const char *label;
        size_t words;
    } parts[] = {
        {&sand->matter, "a plane of cells", tp_sand_plane_words(sand)},
        {&sand->heat, "a plane of cells", tp_sand_plane_words(sand)},
        {&sand->ledger, "the ledger",
         LEDGER_HEADER + (size_t)LEDGER_CHUNK_WORDS * tp_sand_chunk_count(sand)},
        {&sand->pool, "the particles", sand->shape.slots * (PARTICLE_WORDS + 1) + LANDING_CLAIMS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        *parts[i].buffer = tp_sand_make_buffer(sand, parts[i].label, parts[i].words, false, error);
        if (!*parts[i].buffer)
            return false;
    }
    return true;
}

/* Takes the palette. The planes are all zeros. */
static TpSand *start(const TpSandDesc *desc, TpPalette *palette, GError **error)
{
    g_autoptr(TpPalette) owned = palette;
    g_autoptr(TpSand) sand = g_new0(TpSand, 1);
    sand->desc = *desc;
    tp_material_tables_ref(desc->tables);
    sand->methods = desc->backend == TP_SAND_GPU ? &tp_sand_gpu : &tp_sand_cpu;
    sand->shape = shape_for(desc);
    sand->watched = tp_sand_chunks_of(tp_sand_clip(sand, NULL));
    sand->warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!sand->methods->start(sand, error) || !make_buffers(sand, error) ||
        !tp_sand_take_palette(sand, g_steal_pointer(&owned), error)) {
        g_prefix_error(error, "sand of %d x %d cells: ", desc->size.x, desc->size.y);
        return NULL;
    }
    tp_sand_settle_pool(sand, 0);
    return g_steal_pointer(&sand);
}

static bool check_desc(const TpSandDesc *desc, GError **error)
{
    g_assert(desc->tables && (desc->device || desc->backend == TP_SAND_CPU));
    g_assert(desc->particles <= MOST_PARTICLES && desc->threads <= TP_SAND_MAX_THREADS);
    TpIVec2 size = desc->size;
    if (MIN(size.x, size.y) < 1 || MAX(size.x, size.y) > TP_SAND_MAX_SIDE) {
        return tp_fail(error, TP_ERROR_LIMIT,
                       "sand of %d x %d cells: each side must be from 1 to %d", size.x, size.y,
                       TP_SAND_MAX_SIDE);
    }
    /* Blocks of 2 x 2 have to meet across the seam. */
    if (desc->edges == TP_SCENE_EDGES_WRAP &&
        ((size.x | size.y) & 1 || MIN(size.x, size.y) < (int)BORDER)) {
        return tp_fail(error, TP_ERROR_LIMIT,
                       "sand of %d x %d cells: to wrap, each side must be even and at least %u",
                       size.x, size.y, BORDER);
    }
    return true;
}

TpSand *tp_sand_new(const TpSandDesc *desc, GError **error)
{
    g_autoptr(TpSand) sand =
        check_desc(desc, error) ? start(desc, tp_palette_new(desc->tables), error) : NULL;
    if (!sand)
        return NULL;

    TpSandArea plane = whole_plane(sand);
    TpSandArea grid = tp_sand_clip(sand, NULL);
    const TpSandArea border[] = {
        {0, 0, plane.width, BORDER},
        {0, 0, BORDER, plane.height},
        {BORDER + grid.width, 0, plane.width - BORDER - grid.width, plane.height},
        {0, BORDER + grid.height, plane.width, plane.height - BORDER - grid.height},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(border); i++) {
        TpSandWrite edge = tp_sand_plain_write(sand, EDGE, border[i]);
        if (!tp_sand_write(sand, &edge, NULL, error))
            return NULL;
    }
    TpSandWrite air = tp_sand_plain_write(sand, AIR, grid);
    if (air.heat != 0 && !tp_sand_write(sand, &air, NULL, error))
        return NULL;
    return g_steal_pointer(&sand);
}

static bool copy_plane(TpSandBuffer *from, TpSandBuffer *to, GError **error)
{
    const TpSand *source = from->sand;
    TpSand *target = to->sand;
    if (source->methods == target->methods && source->desc.device == target->desc.device) {
        target->methods->copy(from, 0, to, 0, from->count);
        return true;
    }
    for (size_t first = 0; first < from->count; first += BAND_CELLS) {
        size_t count = MIN(BAND_CELLS, from->count - first);
        const uint32_t *words = source->methods->open(from, first, count, error);
        if (!words || !tp_sand_buffer_write(to, first, count, words, error))
            return false;
    }
    return true;
}

TpSand *tp_sand_copy_to(TpSand *sand, TpSandBackend backend, TpDevice *device, uint64_t seed,
                        GError **error)
{
    g_assert(device || backend == TP_SAND_CPU);
    TpSandDesc desc = sand->desc;
    desc.backend = backend;
    desc.device = device;
    desc.seed = seed;
    g_autoptr(TpMotion) motion = tp_motion_take(sand, true, error);
    g_autoptr(TpSand) copy = motion ? start(&desc, tp_palette_copy(sand->palette), error) : NULL;
    if (!copy || !copy_plane(sand->matter, copy->matter, error) ||
        !copy_plane(sand->heat, copy->heat, error) || !tp_motion_put(copy, motion, error))
        return NULL;
    return g_steal_pointer(&copy);
}

TpSand *tp_sand_copy(TpSand *sand, uint64_t seed, GError **error)
{
    return tp_sand_copy_to(sand, sand->desc.backend, sand->desc.device, seed, error);
}

void tp_sand_free(TpSand *sand)
{
    if (!sand)
        return;
    tp_mirror_free(sand->mirror);
    TpSandBuffer *buffers[] = {sand->tables, sand->matter, sand->heat,
                               sand->ledger, sand->pool,   sand->input};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        tp_sand_buffer_free(buffers[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(sand->run_counts); i++)
        tp_sand_buffer_free(sand->run_counts[i]);
    sand->methods->stop(sand);
    tp_descriptor_set_free(sand->picture_set);
    tp_texture_free(sand->picture);
    tp_texture_free(sand->picture_traits);
    tp_palette_free(sand->palette);
    tp_material_tables_unref(sand->desc.tables);
    g_hash_table_unref(sand->warned);
    g_free(sand);
}

TpIVec2 tp_sand_size(const TpSand *sand)
{
    return sand->desc.size;
}

uint64_t tp_sand_tick(const TpSand *sand)
{
    return sand->tick;
}

TpSandBackend tp_sand_backend(const TpSand *sand)
{
    return sand->desc.backend;
}

const TpMaterialTables *tp_sand_tables(const TpSand *sand)
{
    return sand->desc.tables;
}

uint64_t tp_sand_revision(const TpSand *sand)
{
    return sand->revision;
}

/* Changing the tables */

char **tp_sand_missing_materials(const TpSand *sand)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (uint32_t id = sand->desc.tables->count; id < sand->palette->names->len; id++)
        g_strv_builder_add(names, tp_palette_name(sand->palette, id));
    return g_strv_builder_end(names);
}

static void renumber_row(void *translations, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    tp_translate_cells(translations, matter, heat, width);
}

/* Makes the cells mean in `palette` what they mean now. `heir` may be NULL. */
static bool renumber(TpSand *sand, TpPalette *palette, TpSandHeir *heir, const void *context,
                     GError **error)
{
    TpSandArea area = tp_sand_clip(sand, NULL);
    g_autoptr(TpMotion) motion = tp_motion_take(sand, true, error);
    g_autofree uint64_t *census = motion ? tp_sand_census(sand, area, error) : NULL;
    if (!census)
        return false;
    tp_motion_census(motion, census);
    g_autofree TpTranslation *translations = g_new0(TpTranslation, TP_MATERIAL_IDS);
    for (uint32_t id = 0; id < sand->palette->names->len; id++) {
        const char *name = tp_palette_name(sand->palette, id);
        if (heir && id >= sand->desc.tables->count)
            name = heir(name, context) ?: name;
        if (census[id] > 0 && !tp_palette_admit(palette, name, thermal_of(sand->palette->words, id),
                                                &translations[id], error))
            return false;
    }
    tp_motion_translate(motion, translations);
    return tp_sand_edit_rows(sand, area, renumber_row, translations, error) &&
           tp_motion_put(sand, motion, error);
}

bool tp_sand_replace_missing(TpSand *sand, TpSandHeir *heir, const void *context, GError **error)
{
    g_autoptr(TpPalette) palette = tp_palette_new(sand->desc.tables);
    return renumber(sand, palette, heir, context, error) &&
           tp_sand_take_palette(sand, g_steal_pointer(&palette), error);
}

bool tp_sand_set_tables(TpSand *sand, TpMaterialTables *tables, GError **error)
{
    g_autoptr(TpPalette) palette = tp_palette_new(tables);
    if (!tp_palette_compatible(palette, sand->palette) &&
        !renumber(sand, palette, NULL, NULL, error))
        return false;
    if (!tp_sand_take_palette(sand, g_steal_pointer(&palette), error))
        return false;
    tp_material_tables_ref(tables);
    tp_material_tables_unref(sand->desc.tables);
    sand->desc.tables = tables;
    return true;
}
