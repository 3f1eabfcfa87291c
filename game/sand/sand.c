/* A grid's life: making, copying, stepping and changing its tables, whichever back end holds the
 * cells. What is rare goes through whole rows on the CPU, so that it is written once for both. */
#include "sand/grid.h"

/* Rows come from a back end in bands of about this many cells, which bounds the memory it takes. */
#define BAND_CELLS (1u << 20)

static TpSandArea whole_plane(const TpSand *sand)
{
    return (TpSandArea){0, 0, sand->pitch, sand->chunk_rows * CHUNK_SIDE + TP_SAND_SPARE_ROWS};
}

TpSandArea tp_sand_clip(const TpSand *sand, const TpSandRect *rect)
{
    TpIVec2 size = sand->desc.size;
    if (!rect)
        return (TpSandArea){1, 1, size.x, size.y};
    int64_t left = MAX(rect->x, 0);
    int64_t bottom = MAX(rect->y, 0);
    int64_t right = MIN((int64_t)rect->x + rect->width, size.x);
    int64_t top = MIN((int64_t)rect->y + rect->height, size.y);
    if (right <= left || top <= bottom)
        return (TpSandArea){1, 1, 0, 0};
    return (TpSandArea){left + 1, bottom + 1, right - left, top - bottom};
}

uint32_t tp_sand_key(const TpSand *sand, uint32_t purpose)
{
    uint32_t seed = scramble(sand->desc.seed) ^ sand->desc.seed >> 32;
    return redraw(scramble(scramble(seed + 1) + sand->tick), purpose);
}

static bool wake_around(TpSand *sand, TpSandArea area, GError **error)
{
    uint32_t left = (MAX(area.x, WAKE_MARGIN) - WAKE_MARGIN) / CHUNK_SIDE;
    uint32_t bottom = (MAX(area.y, WAKE_MARGIN) - WAKE_MARGIN) / CHUNK_SIDE;
    uint32_t right = MIN((area.x + area.width + WAKE_MARGIN) / CHUNK_SIDE + 1, sand->chunk_columns);
    uint32_t top = MIN((area.y + area.height + WAKE_MARGIN) / CHUNK_SIDE + 1, sand->chunk_rows);
    sand->revision++;
    return sand->methods->wake(sand, (TpSandArea){left, bottom, right - left, top - bottom}, error);
}

Write tp_sand_plain_write(const TpSand *sand, uint32_t material, TpSandArea area)
{
    Tables tables = sand->palette->words;
    return (Write){
        .x = area.x,
        .y = area.y,
        .width = area.width,
        .height = area.height,
        .material = material,
        .heat = heat_for(material_word(tables, material, TP_MATERIAL_WARMTH),
                         material_word(tables, material, TP_MATERIAL_THERMAL)),
        .over = OVER_ANYTHING,
        .chance = TP_CERTAIN,
        /* At tick 0 a cell's shade then depends on its place alone, which snapshots make use of. */
        .key = scramble(sand->tick),
    };
}

bool tp_sand_write(TpSand *sand, const Write *write, const uint32_t *spans, GError **error)
{
    if (write->width == 0 || write->height == 0)
        return true;
    return sand->methods->write(sand, write, spans, error) &&
           wake_around(sand, (TpSandArea){write->x, write->y, write->width, write->height}, error);
}

/* The band of `area` that starts at row `first`. */
static TpSandRows band_at(const TpSand *sand, TpSandArea area, uint32_t first)
{
    return (TpSandRows){first, MIN(BAND_CELLS / sand->pitch, area.y + area.height - first)};
}

static bool visit_rows(TpSand *sand, TpSandArea area, bool store, TpRowVisit visit, void *context,
                       GError **error)
{
    for (TpSandRows rows = band_at(sand, area, area.y); rows.count > 0;
         rows = band_at(sand, area, rows.first + rows.count)) {
        if (!sand->methods->load(sand, &rows, error))
            return false;
        for (size_t start = area.x; start < rows.count * sand->pitch; start += sand->pitch)
            visit(context, rows.matter + start, rows.heat + start, area.width);
        if (store && !sand->methods->store(sand, &rows, error))
            return false;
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
    return visit_rows(sand, area, true, visit, context, error) && wake_around(sand, area, error);
}

bool tp_sand_take_palette(TpSand *sand, TpPalette *palette, GError **error)
{
    tp_palette_free(sand->palette);
    sand->palette = palette;
    return sand->methods->take_palette(sand, error) && wake_around(sand, whole_plane(sand), error);
}

/* Takes the palette. The border is still to be made. */
static TpSand *start(const TpSandDesc *desc, TpPalette *palette, GError **error)
{
    g_autoptr(TpPalette) owned = palette;
    g_autoptr(TpSand) sand = g_new0(TpSand, 1);
    sand->desc = *desc;
    tp_material_tables_ref(desc->tables);
    sand->methods = desc->backend == TP_SAND_GPU ? &tp_sand_gpu : &tp_sand_cpu;
    sand->chunk_columns = (desc->size.x + 1) / CHUNK_SIDE + 1;
    sand->chunk_rows = (desc->size.y + 1) / CHUNK_SIDE + 1;
    sand->pitch = sand->chunk_columns * CHUNK_SIDE;
    sand->warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!sand->methods->start(sand, error) ||
        !tp_sand_take_palette(sand, g_steal_pointer(&owned), error))
        return NULL;
    return g_steal_pointer(&sand);
}

TpSand *tp_sand_new(const TpSandDesc *desc, GError **error)
{
    g_assert(desc->tables && (desc->device || desc->backend == TP_SAND_CPU));
    TpIVec2 size = desc->size;
    if (MIN(size.x, size.y) < 1 || MAX(size.x, size.y) > TP_SAND_MAX_SIDE) {
        tp_fail(error, TP_ERROR_LIMIT, "sand of %d x %d cells: each side must be from 1 to %d",
                size.x, size.y, TP_SAND_MAX_SIDE);
        return NULL;
    }
    g_autoptr(TpSand) sand = start(desc, tp_palette_new(desc->tables), error);
    if (!sand)
        return NULL;

    TpSandArea plane = whole_plane(sand);
    const TpSandArea border[] = {
        {0, 0, plane.width, 1},
        {0, 0, 1, plane.height},
        {size.x + 1, 0, plane.width - size.x - 1, plane.height},
        {0, size.y + 1, plane.width, plane.height - size.y - 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(border); i++) {
        Write edge = tp_sand_plain_write(sand, EDGE, border[i]);
        if (!tp_sand_write(sand, &edge, NULL, error))
            return NULL;
    }
    Write air = tp_sand_plain_write(sand, AIR, tp_sand_clip(sand, NULL));
    if (air.heat != 0 && !tp_sand_write(sand, &air, NULL, error))
        return NULL;
    return g_steal_pointer(&sand);
}

TpSand *tp_sand_copy(TpSand *sand, uint64_t seed, GError **error)
{
    TpSandDesc desc = sand->desc;
    desc.seed = seed;
    g_autoptr(TpSand) copy = start(&desc, tp_palette_copy(sand->palette), error);
    if (!copy)
        return NULL;
    TpSandArea plane = whole_plane(sand);
    for (TpSandRows from = band_at(sand, plane, 0); from.count > 0;
         from = band_at(sand, plane, from.first + from.count)) {
        TpSandRows to = from;
        if (!sand->methods->load(sand, &from, error) || !copy->methods->load(copy, &to, error))
            return NULL;
        memcpy(to.matter, from.matter, from.count * sand->pitch * sizeof *to.matter);
        memcpy(to.heat, from.heat, from.count * sand->pitch * sizeof *to.heat);
        if (!copy->methods->store(copy, &to, error))
            return NULL;
    }
    return g_steal_pointer(&copy);
}

void tp_sand_free(TpSand *sand)
{
    if (!sand)
        return;
    sand->methods->stop(sand);
    tp_descriptor_set_free(sand->picture_set);
    tp_texture_free(sand->picture);
    tp_palette_free(sand->palette);
    tp_material_tables_unref(sand->desc.tables);
    g_hash_table_unref(sand->warned);
    g_free(sand);
}

TpIVec2 tp_sand_size(const TpSand *sand)
{
    return sand->desc.size;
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

bool tp_sand_step(TpSand *sand, GError **error)
{
    if (sand->desc.never_sleep && !wake_around(sand, whole_plane(sand), error))
        return false;
    TpTickKeys keys = {.levelling = tp_sand_key(sand, 0)};
    for (uint32_t phase = 0; phase < G_N_ELEMENTS(keys.phases); phase++)
        keys.phases[phase] = scramble(keys.levelling + phase + 1);
    if (!sand->methods->step(sand, &keys, error))
        return false;
    sand->tick++;
    sand->chance_writes = 0;
    return true;
}

bool tp_sand_awake_chunks(TpSand *sand, uint32_t *count, GError **error)
{
    *count = tp_sand_chunk_count(sand);
    return sand->desc.never_sleep || sand->methods->count_awake(sand, count, error);
}

typedef struct {
    const TpPalette *palette;
    TpTranslation translations[TP_MATERIAL_IDS];
} Renumbering;

static void renumber_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    const Renumbering *renumbering = context;
    tp_palette_translate(renumbering->palette, renumbering->translations, matter, heat, width);
}

/* Makes the cells mean in `palette` what they mean now. */
static bool renumber(TpSand *sand, TpPalette *palette, GError **error)
{
    TpSandArea area = tp_sand_clip(sand, NULL);
    g_autofree uint64_t *census = tp_sand_census(sand, area, error);
    if (!census)
        return false;
    g_autofree Renumbering *renumbering = g_new0(Renumbering, 1);
    renumbering->palette = palette;
    for (uint32_t id = 0; id < sand->palette->names->len; id++) {
        if (census[id] > 0 && !tp_palette_admit(palette, tp_palette_name(sand->palette, id),
                                                tp_palette_response(sand->palette, id),
                                                &renumbering->translations[id], error))
            return false;
    }
    return tp_sand_edit_rows(sand, area, renumber_row, renumbering, error);
}

bool tp_sand_set_tables(TpSand *sand, TpMaterialTables *tables, GError **error)
{
    g_autoptr(TpPalette) palette = tp_palette_new(tables);
    if (!tp_palette_compatible(palette, sand->palette) && !renumber(sand, palette, error))
        return false;
    tp_material_tables_ref(tables);
    tp_material_tables_unref(sand->desc.tables);
    sand->desc.tables = tables;
    return tp_sand_take_palette(sand, g_steal_pointer(&palette), error);
}
