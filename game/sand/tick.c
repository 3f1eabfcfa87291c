/* A tick: which operations run, in what order. It is the same list for both back ends.
 *
 * All that reads only the awake chunks comes before anything that can change a sleeping one, which
 * is what makes sleeping exact. */
#include "sand/grid.h"
#include "sand/mirror.h"
#include "sand/rule/blast.h"
#include "sand/rule/chunks.h"
#include "sand/rule/level.h"
#include <tephra/profile.h>

TP_SAND_OPERATION(touching, touch_chunk, sand_touch_comp);
TP_SAND_OPERATION(listing, list_chunk, sand_list_comp);
TP_SAND_OPERATION(refreshing, refresh_ghost, sand_ghosts_comp);
TP_SAND_OPERATION(settling, settle_pool, sand_settle_comp);
TP_SAND_LIST_OPERATION(carrying, carry, sand_carry_comp, LIST_AWAKE);
TP_SAND_LIST_OPERATION(collecting, collect_fuse, sand_collect_comp, LIST_FUSES);
TP_SAND_LIST_OPERATION(detonating, detonate, sand_detonate_comp, LIST_FUSES);
TP_SAND_LIST_OPERATION(counting, count_events, sand_count_comp, LIST_STRUCK);
TP_SAND_LIST_OPERATION(launching, launch, sand_launch_comp, LIST_STRUCK);
TP_SAND_LIST_OPERATION(forgetting, forget_events, sand_forget_comp, LIST_STRUCK);
TP_SAND_LIST_OPERATION(flying, fly, sand_fly_comp, LIST_FLYING);
TP_SAND_LIST_OPERATION(landing, land, sand_land_comp, LIST_FLYING);

/* For tp_sand_key(). Emitters count up from 1. */
enum {
    FOR_PHASES = 0,
    FOR_LEVELLING = -1,
    FOR_LAUNCHING = -2,
    FOR_FLYING = -3,
};

uint32_t tp_sand_key(const TpSand *sand, uint32_t purpose)
{
    uint32_t seed = scramble(sand->desc.seed) ^ sand->desc.seed >> 32;
    return redraw(scramble(scramble(seed + 1) + sand->tick), purpose);
}

void tp_sand_touch(TpSand *sand, TpSandArea chunks)
{
    sand->methods->run(sand, &touching,
                       &(TpSandWork){chunks.width * chunks.height,
                                     {chunks.x, chunks.y, chunks.width, chunks.height}});
    sand->revision++;
}

void tp_sand_list_chunks(TpSand *sand, TpSandArea chunks, TpSandArea known, uint32_t flag,
                         uint32_t list)
{
    sand->methods->run(sand, &listing,
                       &(TpSandWork){chunks.width * chunks.height,
                                     {chunks.x, chunks.y, chunks.width, chunks.height, list, flag,
                                      known.x, known.y, known.width, known.height}});
}

void tp_sand_settle_pool(TpSand *sand, uint32_t orders)
{
    sand->methods->run(sand, &settling, &(TpSandWork){1, {orders}});
}

void tp_sand_launch(TpSand *sand, uint32_t velocity)
{
    TpSandWork work = {.arguments = {tp_sand_key(sand, FOR_LAUNCHING), velocity}};
    sand->methods->run(sand, &counting, &work);
    sand->methods->run(sand, &launching, &work);
    sand->methods->run(sand, &forgetting, &work);
    tp_sand_settle_pool(sand, 0);
}

static void refresh_ghosts(TpSand *sand)
{
    sand->methods->run(sand, &refreshing,
                       &(TpSandWork){ghost_count(sand->shape.width, sand->shape.height),
                                     {new_heat(sand->palette->words, AIR)}});
}

static void empty_lists(TpSand *sand)
{
    uint32_t headers[LIST_STRUCK * 4];
    for (size_t list = 0; list < LIST_STRUCK; list++)
        memcpy(headers + 4 * list, (const uint32_t[]){0, 1, 1, 0}, 4 * sizeof *headers);
    sand->methods->write(sand->ledger, 0, G_N_ELEMENTS(headers), headers);
}

static void advance_cells(TpSand *sand)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "move cells");
    TpTickKeys keys;
    uint32_t key = tp_sand_key(sand, FOR_PHASES);
    keys.flip = key >> 31;
    for (uint32_t phase = 0; phase < MOVE_PHASES; phase++)
        keys.moves[phase] = redraw(key, phase);
    for (uint32_t phase = 0; phase < CHANGE_PHASES; phase++)
        keys.changes[phase] = redraw(key, MOVE_PHASES + phase);

    if (sand->shape.edges != EDGES_WALL)
        refresh_ghosts(sand);
    sand->methods->advance(sand, &keys);
    if (sand->shape.edges == EDGES_WRAP)
        refresh_ghosts(sand);
    key = tp_sand_key(sand, FOR_LEVELLING);
    sand->methods->probe(sand, key);
    sand->methods->run(sand, &carrying, &(TpSandWork){.arguments = {key}});
}

bool tp_sand_step(TpSand *sand, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "sand");
    const TpSandMethods *methods = sand->methods;
    TpSandWork blasts = {0};
    if (sand->mirror && !tp_mirror_begin_tick(sand->mirror, &blasts, error))
        return false;
    if (sand->desc.never_sleep)
        tp_sand_touch(sand, tp_sand_all_chunks(sand));
    empty_lists(sand);

    advance_cells(sand);
    methods->run(sand, &collecting, &(TpSandWork){0});
    methods->run(sand, &detonating, &blasts);
    tp_sand_launch(sand, 0);
    TpSandWork flight = {.arguments = {tp_sand_key(sand, FOR_FLYING)}};
    methods->run(sand, &flying, &flight);
    methods->run(sand, &landing, &flight);
    if (sand->mirror)
        tp_mirror_end_tick(sand->mirror);

    sand->tick++;
    sand->chance_writes = 0;
    sand->revision += !methods->was_idle(sand);
    return methods->submit(sand, error);
}
