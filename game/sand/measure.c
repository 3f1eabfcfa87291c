/* Questions about the cells as they are now: counts, samples and the hash. */
#include "sand/grid.h"

static void count_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    uint64_t *census = context;
    for (uint32_t x = 0; x < width; x++)
        census[matter[x] & CELL_MATERIAL]++;
}

uint64_t *tp_sand_census(TpSand *sand, TpSandArea area, GError **error)
{
    g_autofree uint64_t *census = g_new0(uint64_t, TP_MATERIAL_IDS);
    return tp_sand_read_rows(sand, area, count_row, census, error) ? g_steal_pointer(&census)
                                                                   : NULL;
}

GArray *tp_sand_count(TpSand *sand, const TpSandRect *rect, GError **error)
{
    g_autofree uint64_t *census = tp_sand_census(sand, tp_sand_clip(sand, rect), error);
    if (!census)
        return NULL;
    g_autoptr(GArray) ids = tp_palette_used(sand->palette, census);
    GArray *counts = g_array_new(false, false, sizeof(TpSandCount));
    for (unsigned i = 0; i < ids->len; i++) {
        uint32_t id = g_array_index(ids, uint32_t, i);
        TpSandCount count = {.cells = census[id]};
        g_strlcpy(count.material, tp_palette_name(sand->palette, id), sizeof count.material);
        g_array_append_val(counts, count);
    }
    return counts;
}

static void take_cell(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    *(Cell *)context = (Cell){.matter = *matter, .heat = *heat};
}

bool tp_sand_sample(TpSand *sand, TpIVec2 place, TpSandSample *sample, GError **error)
{
    TpSandArea area = tp_sand_clip(sand, &(TpSandRect){place.x, place.y, 1, 1});
    if (area.width == 0) {
        return tp_fail(error, TP_ERROR_NOT_FOUND,
                       "cell (%d, %d) is outside the sand, which is %d x %d", place.x, place.y,
                       sand->desc.size.x, sand->desc.size.y);
    }
    Cell cell = {0};
    if (!tp_sand_read_rows(sand, area, take_cell, &cell, error))
        return false;
    uint32_t id = cell.matter & CELL_MATERIAL;
    int32_t warmth = warmth_of(cell.heat, tp_palette_response(sand->palette, id));
    g_strlcpy(sample->material, tp_palette_name(sand->palette, id), sizeof sample->material);
    sample->temperature = TP_ROOM_TEMPERATURE + (double)warmth / TP_WARMTH_PER_DEGREE;
    return true;
}

typedef struct {
    uint64_t hash;
    uint64_t names[TP_MATERIAL_IDS]; /* the hash of each material's */
} Hashing;

static uint64_t absorb(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

static void hash_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Hashing *hashing = context;
    uint64_t hash = hashing->hash;
    for (uint32_t x = 0; x < width; x++) {
        uint64_t state = (uint64_t)heat[x] << 32 | (matter[x] & ~CELL_MATERIAL);
        hash = absorb(hash, hashing->names[matter[x] & CELL_MATERIAL] + state);
    }
    hashing->hash = hash;
}

bool tp_sand_hash(TpSand *sand, uint64_t *hash, GError **error)
{
    g_autofree Hashing *hashing = g_new0(Hashing, 1);
    for (uint32_t id = 0; id < sand->palette->names->len; id++) {
        for (const char *at = tp_palette_name(sand->palette, id); *at; at++)
            hashing->names[id] = absorb(hashing->names[id], (uint8_t)*at);
    }
    hashing->hash = absorb(absorb(0, sand->desc.size.x), sand->desc.size.y);
    if (!tp_sand_read_rows(sand, tp_sand_clip(sand, NULL), hash_row, hashing, error))
        return false;
    *hash = hashing->hash;
    return true;
}
