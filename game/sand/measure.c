/* Questions about the cells as they are now: counts, samples and the hash. */
#include "sand/motion.h"
#include "sand/rule/particle.h"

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
    if (!rect) {
        g_autoptr(TpMotion) motion = tp_motion_take(sand, false, error);
        if (!motion)
            return NULL;
        tp_motion_census(motion, census);
    }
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

bool tp_sand_count_particles(TpSand *sand, uint32_t *count, GError **error)
{
    const uint32_t *header = sand->methods->open(sand->ledger, 0, LEDGER_ROW_EVENTS, error);
    *count = header ? header[POOL_HIGH] - header[POOL_STACKED] : 0;
    return header;
}

bool tp_sand_awake_chunks(TpSand *sand, uint32_t *count, GError **error)
{
    G_STATIC_ASSERT(LEDGER_FLAGS == 0);
    const uint32_t *flags =
        sand->methods->open(sand->ledger, LEDGER_HEADER, tp_sand_chunk_count(sand), error);
    *count = 0;
    for (uint32_t chunk = 0; flags && chunk < tp_sand_chunk_count(sand); chunk++)
        *count += sand->desc.never_sleep || flags[chunk] & FLAG_WAKE;
    return flags;
}

uint32_t tp_sand_chunks_run(TpSand *sand)
{
    const size_t word = LIST_AWAKE * 4 + 3;
    if (sand->desc.backend == TP_SAND_CPU)
        return *sand->methods->open(sand->ledger, word, 1, NULL);
    TpSandBuffer **copy =
        &sand->run_counts[sand->next_run_count++ % G_N_ELEMENTS(sand->run_counts)];
    const uint32_t *earlier = *copy ? sand->methods->open(*copy, 0, 1, NULL) : NULL;
    uint32_t count = earlier ? *earlier : 0;
    *copy = *copy ?: tp_sand_make_buffer(sand, "the count of awake chunks", 1, true, NULL);
    if (*copy)
        sand->methods->copy(sand->ledger, word, *copy, 0, 1);
    return count;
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
    g_strlcpy(sample->material, tp_palette_name(sand->palette, id), sizeof sample->material);
    sample->temperature = tp_sand_degrees(sand, cell);
    sample->age = (double)(cell.heat & CELL_AGE) / TP_FULL_AGE;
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
    g_autoptr(TpMotion) motion = tp_motion_take(sand, false, error);
    if (!motion || !tp_sand_read_rows(sand, tp_sand_clip(sand, NULL), hash_row, hashing, error))
        return false;
    for (unsigned i = 0; i < motion->particles->len; i++) {
        TpFlyingCell *particle = &g_array_index(motion->particles, TpFlyingCell, i);
        hashing->hash = absorb(hashing->hash, (uint64_t)particle->x << 32 | particle->y);
        hashing->hash =
            absorb(hashing->hash, (uint64_t)particle->velocity << 32 | particle->serial);
        hash_row(hashing, &particle->cell.matter, &particle->cell.heat, 1);
    }
    *hash = hashing->hash;
    return true;
}
