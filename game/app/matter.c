/* The functions of <tephra/sand.h>, <tephra/physics.h> and <tephra/pixel-body.h>. They pass a call
 * on to the scene that is running, and log what it refuses. */
#include "app/game.h"

#include <tephra/log.h>

/* Past this many different messages in a scene, each is logged whenever it comes. */
#define MAX_REFUSALS 256

/* Takes the error, and returns whether there was none. A mistake in a callback comes again in every
 * step, and is logged only the first time. */
static bool accepted(TpGame *game, const char *function, GError *failure)
{
    g_autoptr(GError) error = failure;
    if (!error)
        return true;
    GHashTable **seen = &game->running->refusals;
    *seen = *seen ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *message = g_strdup_printf("%s: %s", function, error->message);
    if (g_hash_table_contains(*seen, message))
        return false;
    tp_log_error("%s", message);
    if (g_hash_table_size(*seen) < MAX_REFUSALS)
        g_hash_table_add(*seen, g_steal_pointer(&message));
    return false;
}

/* Materials */

static const TpMaterialTables *tables_of(const TpGame *game)
{
    return *tp_pixels_desc(game->running->pixels)->tables;
}

TpSandMaterial tp_material(TpGame *game, uint32_t id)
{
    const TpSand *sand = game->running->sand;
    return sand ? tp_sand_material(sand, id) : tp_sand_describe(tables_of(game), id);
}

int tp_material_id(TpGame *game, const char *name)
{
    GError *error = NULL;
    int id = tp_material_tables_find(tables_of(game), name ?: "", &error);
    return accepted(game, __func__, error) ? id : -1;
}

/* Reading cells */

static const TpSandCell nothing = {.flags = TP_CELL_GAS | TP_CELL_OUTSIDE};

TpSandRect tp_sand_bounds(TpGame *game)
{
    TpIVec2 size = tp_stage_sand_size(game->running);
    return (TpSandRect){0, 0, size.x, size.y};
}

TpSandCell tp_cell(TpGame *game, int32_t x, int32_t y)
{
    TpSand *sand = game->running->sand;
    return sand ? tp_sand_cell(sand, x, y) : nothing;
}

float tp_cell_temperature(TpGame *game, int32_t x, int32_t y)
{
    TpSand *sand = game->running->sand;
    return sand ? tp_sand_temperature(sand, x, y) : TP_ROOM_TEMPERATURE;
}

void tp_read_cells(TpGame *game, TpSandRect rect, TpSandCell *cells)
{
    if (game->running->sand) {
        tp_sand_read(game->running->sand, rect, cells);
        return;
    }
    for (int64_t i = 0; i < (int64_t)MAX(rect.width, 0) * MAX(rect.height, 0); i++)
        cells[i] = nothing;
}

/* NULL if there is none, or the filter names an unknown material. */
static TpSand *sand_to_search(TpGame *game, const char *function, const TpSandFilter *filter)
{
    GError *error = NULL;
    if (filter && filter->material)
        tp_material_tables_find(tables_of(game), filter->material, &error);
    return accepted(game, function, error) ? game->running->sand : NULL;
}

uint64_t tp_count_cells(TpGame *game, TpSandRect rect, const TpSandFilter *filter)
{
    TpSand *sand = sand_to_search(game, __func__, filter);
    return sand ? tp_sand_count_in(sand, &rect, filter ? *filter : (TpSandFilter){0}) : 0;
}

bool tp_cast_cell_ray(TpGame *game, TpVec2 from, TpVec2 to, const TpSandFilter *filter,
                      TpSandHit *hit)
{
    TpSand *sand = sand_to_search(game, __func__, filter);
    return sand && tp_sand_ray_cast(sand, from, to, filter ? *filter : (TpSandFilter){0},
                                    hit ?: &(TpSandHit){0});
}

uint64_t tp_cells_revision(TpGame *game, TpSandRect rect)
{
    TpSand *sand = game->running->sand;
    return sand ? tp_sand_mirror_revision(sand, &rect) : 0;
}

void tp_watch_cells(TpGame *game, TpSandRect rect)
{
    if (game->running->sand)
        tp_sand_watch(game->running->sand, &rect);
}

const TpSandBlast *tp_blasts(TpGame *game, size_t *count)
{
    *count = 0;
    return game->running->sand ? tp_sand_blasts(game->running->sand, count) : NULL;
}

/* Changing cells */

static bool has_sand(const TpGame *game, GError **error)
{
    return game->running->sand || tp_fail(error, TP_ERROR_STATE, "the scene has no sand");
}

bool tp_fill_cells(TpGame *game, TpSandRect rect, const char *material, float temperature)
{
    GError *error = NULL;
    double degrees = temperature;
    if (has_sand(game, &error))
        tp_sand_fill(game->running->sand, material ?: "", &rect, isnan(degrees) ? NULL : &degrees,
                     &error);
    return accepted(game, __func__, error);
}

bool tp_paint_cells(TpGame *game, TpSandStroke stroke, const char *material, float temperature)
{
    GError *error = NULL;
    double degrees = temperature;
    if (has_sand(game, &error))
        tp_sand_paint(game->running->sand, material ?: "", &stroke,
                      isnan(degrees) ? NULL : &degrees, &error);
    return accepted(game, __func__, error);
}

bool tp_dig_cells(TpGame *game, TpSandStroke stroke, float strength, unsigned spared)
{
    GError *error = NULL;
    if (has_sand(game, &error))
        tp_sand_dig_sparing(game->running->sand, &stroke, strength, spared, &error);
    return accepted(game, __func__, error);
}

bool tp_heat_cells(TpGame *game, TpSandStroke stroke, float degrees)
{
    GError *error = NULL;
    if (has_sand(game, &error))
        tp_sand_heat(game->running->sand, &stroke, degrees, &error);
    return accepted(game, __func__, error);
}

bool tp_throw_cells(TpGame *game, TpSandStroke stroke, TpVec2 velocity)
{
    GError *error = NULL;
    if (has_sand(game, &error))
        tp_sand_throw(game->running->sand, &stroke, velocity, &error);
    return accepted(game, __func__, error);
}

bool tp_spawn_cells(TpGame *game, const TpSandFlight *flights, size_t count, const char *material,
                    float temperature)
{
    GError *error = NULL;
    TpSand *sand = game->running->sand;
    int id = has_sand(game, &error) ? tp_sand_find_material(sand, material ?: "", &error) : -1;
    if (id >= 0) {
        /* One too many is enough to be refused. */
        size_t copied = MIN(count, TP_SAND_PARTICLES + 1);
        g_autofree TpSandParticle *particles = g_new(TpSandParticle, copied);
        for (size_t i = 0; i < copied; i++)
            particles[i] =
                (TpSandParticle){id, temperature, flights[i].position, flights[i].velocity};
        tp_sand_spawn(sand, particles, count, &error);
    }
    return accepted(game, __func__, error);
}

bool tp_explode(TpGame *game, TpSandBlast blast)
{
    GError *error = NULL;
    if (has_sand(game, &error))
        tp_sand_explode(game->running->sand, blast, &error);
    return accepted(game, __func__, error);
}

/* Pixel bodies */

uint32_t tp_count_pixels(TpGame *game, TpEntity entity)
{
    return tp_pixels_count(game->running->pixels, entity);
}

TpEntity tp_pixel_body_at(TpGame *game, TpVec2 point)
{
    return tp_pixels_at(game->running->pixels, point);
}

TpEntity tp_make_pixel_body(TpGame *game, TpSandRect rect, const char *material)
{
    GError *error = NULL;
    TpEntity body = tp_pixels_make_body(game->running->pixels, rect, material, &error);
    return accepted(game, __func__, error) ? body : 0;
}

uint32_t tp_carve(TpGame *game, TpEntity entity, TpSandStroke stroke)
{
    GError *error = NULL;
    uint32_t removed = 0;
    tp_pixels_carve(game->running->pixels, entity, &stroke, &removed, &error);
    return accepted(game, __func__, error) ? removed : 0;
}

/* Physics */

void tp_sync_physics(TpGame *game)
{
    tp_physics_sync(game->running->physics);
}

void tp_apply_impulse(TpGame *game, TpEntity entity, TpVec2 impulse, TpVec2 point)
{
    tp_physics_apply_impulse(game->running->physics, entity, impulse, point);
}

void tp_apply_force(TpGame *game, TpEntity entity, TpVec2 force, TpVec2 point)
{
    tp_physics_apply_force(game->running->physics, entity, force, point);
}

void tp_wake(TpGame *game, TpEntity entity)
{
    tp_physics_wake(game->running->physics, entity);
}

bool tp_is_asleep(TpGame *game, TpEntity entity)
{
    return tp_physics_is_asleep(game->running->physics, entity);
}

const TpTouch *tp_touches(TpGame *game, uint32_t *count)
{
    return tp_physics_touches(game->running->physics, count);
}

bool tp_cast_ray(TpGame *game, TpVec2 from, TpVec2 to, const TpFilter *filter, TpRayHit *hit)
{
    return tp_physics_cast_ray(game->running->physics, from, to, filter, hit ?: &(TpRayHit){0});
}

bool tp_cast_circle(TpGame *game, TpVec2 from, TpVec2 to, float radius, const TpFilter *filter,
                    TpRayHit *hit)
{
    return tp_physics_cast_circle(game->running->physics, from, to, radius, filter,
                                  hit ?: &(TpRayHit){0});
}

uint32_t tp_overlap_box(TpGame *game, TpRect box, const TpFilter *filter, TpEntity *entities,
                        uint32_t capacity)
{
    return tp_physics_overlap_box(game->running->physics, box, filter, entities, capacity);
}

uint32_t tp_overlap_circle(TpGame *game, TpVec2 center, float radius, const TpFilter *filter,
                           TpEntity *entities, uint32_t capacity)
{
    return tp_physics_overlap_circle(game->running->physics, center, radius, filter, entities,
                                     capacity);
}
