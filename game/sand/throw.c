/* Explosions and new particles, from the host. */
#include "sand/mirror.h"
#include "sand/rule/blast.h"

TP_SAND_OPERATION(exploding, explode, sand_explode_comp);
TP_SAND_OPERATION(spawning, spawn, sand_spawn_comp);

#define SPAWN_WORDS 4
#define MAY_BECOME_CELL 0x80000000u

/* False outside the grid, and for what is not a number. */
static bool find_cell(const TpSand *sand, TpVec2 point, uint32_t *x, uint32_t *y)
{
    if (!(point.x >= 0 && point.y >= 0 && point.x < sand->desc.size.x &&
          point.y < sand->desc.size.y))
        return false;
    *x = (uint32_t)point.x + BORDER;
    *y = (uint32_t)point.y + BORDER;
    return true;
}

bool tp_sand_check_blast(TpSandBlast blast, GError **error)
{
    if (!(blast.radius >= 1 && blast.radius <= TP_SAND_MAX_BLAST_RADIUS))
        return tp_fail(error, TP_ERROR_INVALID, "a blast's radius must be from 1 to %d",
                       TP_SAND_MAX_BLAST_RADIUS);
    if (!(blast.force >= 0 && blast.force <= TP_MAX_HARDNESS))
        return tp_fail(error, TP_ERROR_INVALID, "a blast's force must be from 0 to %d",
                       TP_MAX_HARDNESS);
    if (!isfinite(blast.center.x) || !isfinite(blast.center.y))
        return tp_fail(error, TP_ERROR_INVALID, "a blast's centre must be a number");
    return true;
}

bool tp_sand_explode(TpSand *sand, TpSandBlast blast, GError **error)
{
    if (!tp_sand_check_blast(blast, error))
        return false;

    /* One outside the grid breaks nothing, but still pushes bodies. */
    if (sand->mirror)
        tp_mirror_note_blast(sand->mirror, blast);
    uint32_t x, y;
    if (!find_cell(sand, blast.center, &x, &y))
        return true;
    uint32_t radius = lroundf(blast.radius);
    sand->methods->run(
        sand, &exploding,
        &(TpSandWork){8 * radius, {x, y, radius, lroundf(blast.force * TP_HARDNESS_STEPS)}});
    tp_sand_launch(sand, 0);
    sand->revision++;
    return sand->methods->submit(sand, error);
}

static bool add_particle(const TpSand *sand, const TpSandParticle *particle, GArray *words,
                         GError **error)
{
    if (particle->material >= sand->palette->names->len)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "there is no material with the id %u",
                       particle->material);
    double temperature = particle->temperature;
    uint32_t record[SPAWN_WORDS];
    if (!tp_sand_heat_word(sand, particle->material, isnan(temperature) ? NULL : &temperature,
                           &record[2], error) ||
        !tp_sand_velocity_word(particle->velocity, &record[3], error))
        return false;
    uint32_t x, y;
    if (particle->material == AIR || !find_cell(sand, particle->position, &x, &y))
        return true;
    record[0] = x | y << 16;
    record[1] = new_matter(sand->palette->words, particle->material,
                           draw_at(x, y, scramble(sand->tick) + words->len));
    g_array_append_vals(words, record, SPAWN_WORDS);
    return true;
}

bool tp_sand_spawn(TpSand *sand, const TpSandParticle *particles, size_t count, GError **error)
{
    if (count > TP_SAND_PARTICLES)
        return tp_fail(error, TP_ERROR_LIMIT, "one call may spawn %d particles, not %zu",
                       TP_SAND_PARTICLES, count);
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        if (!add_particle(sand, &particles[i], list, error))
            return false;
    }
    if (list->len == 0)
        return true;

    /* A full pool refuses the last ones, so of those in one place it is the last that may stay. */
    uint32_t *words = (void *)list->data;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t end = list->len; end > 0; end -= SPAWN_WORDS) {
        uint32_t *record = words + end - SPAWN_WORDS;
        record[1] |= g_hash_table_add(places, GUINT_TO_POINTER(record[0])) ? MAY_BECOME_CELL : 0;
    }
    return tp_sand_give_input(sand, words, list->len, error) &&
           tp_sand_run(
               sand, &spawning,
               &(TpSandWork){list->len / SPAWN_WORDS, .buffers = {sand->input}, .throws = true},
               error);
}
