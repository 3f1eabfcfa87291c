#include "sand/motion.h"

#include "sand/mirror.h"
#include "sand/rule/particle.h"

G_STATIC_ASSERT(offsetof(TpFlyingCell, cell.heat) == PARTICLE_HEAT * sizeof(uint32_t));

TpMotion *tp_motion_new(void)
{
    TpMotion *motion = g_new0(TpMotion, 1);
    motion->particles = g_array_new(false, false, sizeof(TpFlyingCell));
    motion->past_cells = g_array_new(false, false, sizeof(TpPastCell));
    motion->past_blasts = g_array_new(false, false, sizeof(TpPastBlast));
    return motion;
}

void tp_motion_free(TpMotion *motion)
{
    if (!motion)
        return;
    g_array_unref(motion->particles);
    g_array_unref(motion->past_cells);
    g_array_unref(motion->past_blasts);
    g_free(motion);
}

static int compare_serials(const void *a, const void *b)
{
    uint32_t one = ((const TpFlyingCell *)a)->serial;
    uint32_t other = ((const TpFlyingCell *)b)->serial;
    return (one > other) - (one < other);
}

TpMotion *tp_motion_take(TpSand *sand, bool with_mirror, GError **error)
{
    g_autoptr(TpMotion) motion = tp_motion_new();
    const uint32_t *header = sand->methods->open(sand->ledger, 0, LEDGER_ROW_EVENTS, error);
    if (!header)
        return NULL;
    motion->tick = sand->tick;
    motion->next_serial = header[POOL_SERIAL];
    motion->watched = sand->watched;
    size_t words = (size_t)header[POOL_HIGH] * PARTICLE_WORDS;
    const uint32_t *pool = sand->methods->open(sand->pool, 0, words, error);
    if (!pool)
        return NULL;
    for (const uint32_t *slot = pool; slot < pool + words; slot += PARTICLE_WORDS) {
        if (slot[PARTICLE_X] != 0)
            g_array_append_vals(motion->particles, slot, 1);
    }
    g_array_sort(motion->particles, compare_serials);

    motion->mirrored = with_mirror && sand->mirror;
    if (motion->mirrored &&
        !tp_mirror_export(sand->mirror, motion->past_cells, motion->past_blasts, error))
        return NULL;
    return g_steal_pointer(&motion);
}

static bool is_in_grid(const TpSand *sand, uint32_t x, uint32_t y)
{
    return x - BORDER < sand->shape.width && y - BORDER < sand->shape.height;
}

static bool put_particles(TpSand *sand, const TpMotion *motion, GError **error)
{
    g_assert(motion->particles->len <= sand->shape.slots);
    const uint32_t *high = sand->methods->open(sand->ledger, POOL_HIGH, 1, error);
    if (!high)
        return false;

    /* The slots that were in use are cleared too. */
    size_t words = (size_t)MAX(MAX(*high, motion->particles->len), 1) * PARTICLE_WORDS;
    g_autofree uint32_t *pool = g_new0(uint32_t, words);
    size_t count = 0;
    for (unsigned i = 0; i < motion->particles->len; i++) {
        const TpFlyingCell *particle = &g_array_index(motion->particles, TpFlyingCell, i);
        if (is_in_grid(sand, particle->x >> 8, particle->y >> 8))
            memcpy(pool + count++ * PARTICLE_WORDS, particle, sizeof *particle);
    }
    const uint32_t counters[] = {
        [POOL_HIGH - LEDGER_POOL] = count,
        [POOL_SERIAL - LEDGER_POOL] = motion->next_serial,
    };
    sand->methods->write(sand->pool, 0, words, pool);
    sand->methods->write(sand->ledger, LEDGER_POOL, G_N_ELEMENTS(counters), counters);
    tp_sand_settle_pool(sand, 0);
    return sand->methods->submit(sand, error);
}

static bool put_mirror(TpSand *sand, const TpMotion *motion, GError **error)
{
    g_clear_pointer(&sand->mirror, tp_mirror_free);
    TpSandArea watched = motion->watched;
    TpSandArea all = tp_sand_all_chunks(sand);
    if (!motion->mirrored || (uint64_t)watched.x + watched.width > all.width ||
        (uint64_t)watched.y + watched.height > all.height)
        return true;
    sand->watched = watched;

    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(TpPastCell));
    for (unsigned i = 0; i < motion->past_cells->len; i++) {
        const TpPastCell *past = &g_array_index(motion->past_cells, TpPastCell, i);
        if (is_in_grid(sand, past->x, past->y))
            g_array_append_vals(cells, past, 1);
    }
    sand->mirror = tp_mirror_new(sand, error);
    return sand->mirror && tp_mirror_import(sand->mirror, cells, motion->past_blasts, error);
}

bool tp_motion_put(TpSand *sand, const TpMotion *motion, GError **error)
{
    sand->tick = motion->tick;
    sand->revision++;
    return put_particles(sand, motion, error) && put_mirror(sand, motion, error);
}

void tp_motion_each_cell(const TpMotion *motion, void (*visit)(void *context, Cell *cell),
                         void *context)
{
    for (unsigned i = 0; i < motion->particles->len; i++)
        visit(context, &g_array_index(motion->particles, TpFlyingCell, i).cell);
    for (unsigned i = 0; i < motion->past_cells->len; i++) {
        Cell *ages = g_array_index(motion->past_cells, TpPastCell, i).ages;
        for (Cell *cell = ages; cell < ages + TP_MIRROR_AGES; cell++) {
            if (cell->matter != EDGE)
                visit(context, cell);
        }
    }
}

static void count_cell(void *census, Cell *cell)
{
    ((uint64_t *)census)[cell->matter & CELL_MATERIAL]++;
}

void tp_motion_census(const TpMotion *motion, uint64_t *census)
{
    tp_motion_each_cell(motion, count_cell, census);
}

static void translate_cell(void *translations, Cell *cell)
{
    tp_translate_cells(translations, &cell->matter, &cell->heat, 1);
}

void tp_motion_translate(TpMotion *motion, const TpTranslation *translations)
{
    tp_motion_each_cell(motion, translate_cell, (void *)translations);
}
