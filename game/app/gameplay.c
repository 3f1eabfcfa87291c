/* The functions of <tephra/game.h>, <tephra/events.h>, <tephra/script.h> and <tephra/timing.h> that
 * only pass a call on to the scene that is running. */
#include "app/game.h"

#include "app/reports.h"
#include "script/coroutines.h"
#include "script/scripts.h"
#include <tephra/log.h>
#include <tephra/timing.h>
#include <tephra/transform3d.h>

TpDrawList *tp_marks(TpGame *game)
{
    return game->play.is_drawing_frame ? game->running->frame_marks : game->running->marks;
}

TpVec2 tp_gravity(const TpGame *game)
{
    return game->running->gravity;
}

void tp_set_gravity(TpGame *game, TpVec2 gravity)
{
    if (isfinite(gravity.x) && isfinite(gravity.y))
        game->running->gravity = gravity;
    else
        tp_log_error("gravity cannot be [%g, %g]", gravity.x, gravity.y);
}

void tp_quit(TpGame *game)
{
    game->play.is_over = true;
}

/* Entities */

static bool load_prefab(TpGame *game, const char *path, GError **error)
{
    if (tp_scene_uses_prefab(game->running->scene, path))
        return true;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    game->project->forgives_prefabs = true;
    tp_prefab_load(game->running->scene, path, diagnostics);
    game->project->forgives_prefabs = false;
    return tp_report(diagnostics, error);
}

static TpEntity spawn(TpGame *game, const char *path)
{
    g_autoptr(GError) error = NULL;
    TpEntity root = load_prefab(game, path, &error)
                        ? tp_prefab_spawn(game->running->scene, game->world, path, &error)
                        : 0;
    if (!root)
        tp_log_error("cannot spawn %s: %s", path, error->message);
    return root;
}

TpEntity tp_spawn_prefab(TpGame *game, const char *path, TpVec2 position)
{
    TpEntity root = spawn(game, path);
    Transform *transform = tp_get(game->world, root, Transform);
    if (transform)
        transform->position = position;
    return root;
}

TpEntity tp_spawn_prefab3d(TpGame *game, const char *path, TpVec3 position)
{
    TpEntity root = spawn(game, path);
    Transform3D *transform = tp_get(game->world, root, Transform3D);
    if (transform)
        transform->position = position;
    return root;
}

void tp_destroy_later(TpGame *game, TpEntity entity)
{
    tp_runner_doom(game->running->runner, entity, 0);
}

void tp_remove_later(TpGame *game, TpEntity entity, TpTypeId type)
{
    tp_runner_doom(game->running->runner, entity, type);
}

void *tp_single_id(TpGame *game, TpTypeId type)
{
    TpEntity entity = tp_find_type(game->world, type) ?: tp_create(game->world, TP_TYPES(type));
    return tp_get_id(game->world, entity, type, tp_store_type(game->store, type)->size);
}

void tp_emit_event(TpGame *game, const TpEvent *event)
{
    if (event->name)
        tp_runner_emit(game->running->runner, event);
    else
        tp_log_error("an event needs a name");
}

/* Time */

double tp_time(const TpGame *game)
{
    return (double)game->running->steps / 60;
}

void tp_set_time_scale(TpGame *game, float scale)
{
    if (scale >= 0 && scale <= TP_MAX_TIME_SCALE)
        game->running->time_scale = scale;
    else
        tp_log_error("the time scale is from 0 to %d, not %g", TP_MAX_TIME_SCALE, scale);
}

float tp_time_scale(const TpGame *game)
{
    return game->running->time_scale;
}

float tp_real_dt(const TpGame *game)
{
    return game->play.dt;
}

/* Deferred, so that a system may start one in the middle of a query. */
static TpEntity create_later(TpGame *game, TpTypeId type, const void *value)
{
    TpDeferred *deferred = tp_world_deferred(game->world);
    TpEntity entity = tp_defer_create(deferred);
    tp_defer_set(deferred, entity, type, value);
    return entity;
}

static TpText text_or_none(TpGame *game, const char *text)
{
    return tp_text(game->store, text ? text : "");
}

TpEntity tp_start_timer(TpGame *game, const TpTimerDesc *desc)
{
    Timer timer = {fmaxf(desc->seconds, 0), text_or_none(game, desc->event), desc->target,
                   desc->repeats, desc->real_time};
    return create_later(game, TP_ID(Timer), &timer);
}

TpEntity tp_start_tween(TpGame *game, const TpTweenDesc *desc)
{
    Tween tween = {
        .target = desc->target,
        .field = text_or_none(game, desc->field),
        .to = desc->to,
        .seconds = fmaxf(desc->seconds, 0),
        .delay = fmaxf(desc->delay, 0),
        .ease = desc->ease,
        .mode = desc->mode,
        .event = text_or_none(game, desc->event),
        .real_time = desc->real_time,
    };
    return create_later(game, TP_ID(Tween), &tween);
}

/* Random numbers: SplitMix64, whose whole state is one counter. */

uint32_t tp_random_bits(TpGame *game)
{
    uint64_t bits = game->play.random += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (bits ^ bits >> 31) >> 32;
}

float tp_random(TpGame *game, float least, float most)
{
    float number = (float)(least + ((double)most - least) * (tp_random_bits(game) * 0x1p-32));
    return number == most ? least : number;
}

int tp_random_int(TpGame *game, int least, int most)
{
    uint64_t count = (uint64_t)((int64_t)MAX(least, most) - MIN(least, most)) + 1;
    return (int)(MIN(least, most) + (int64_t)(tp_random_bits(game) * count >> 32));
}

void tp_seed_random(TpGame *game, uint64_t seed)
{
    game->play.random = seed;
}

/* Coroutines */

static TpCoroutines *coroutines(TpGame *game)
{
    return tp_runner_coroutines(game->running->runner);
}

static gboolean has_body(void *name, void *declared, void *body)
{
    return (void *)((const TpDeclaration *)declared)->coroutine == body;
}

static const char *name_of(TpGame *game, TpCoroutineBody *body)
{
    const TpDeclaration *declared =
        g_hash_table_find(tp_runner_module(game->running->runner)->coroutines, has_body, body);
    if (!declared)
        tp_log_error("that function is no coroutine: declare it with TP_COROUTINE");
    return declared ? declared->name : NULL;
}

TpEntity tp_start_coroutine(TpGame *game, TpEntity owner, TpCoroutineBody *coroutine)
{
    const char *name = name_of(game, coroutine);
    return name ? tp_coroutines_start(coroutines(game), owner, name) : 0;
}

void tp_stop_coroutine(TpGame *game, TpEntity owner, TpCoroutineBody *coroutine)
{
    const char *name = coroutine ? name_of(game, coroutine) : NULL;
    if (name || !coroutine)
        tp_coroutines_stop(coroutines(game), owner, name);
}

void tp_wait_seconds(TpGame *game, float seconds)
{
    double steps = fmin(fmax(ceil(seconds * 60.0 * (1 - 1e-6)), 0), 1e18);
    tp_coroutines_wait(coroutines(game), TP_CLOCK_STEPS, (uint64_t)steps, NULL);
}

void tp_wait_frames(TpGame *game, unsigned frames)
{
    tp_coroutines_wait(coroutines(game), TP_CLOCK_FRAMES, frames, NULL);
}

const TpEvent *tp_wait_event(TpGame *game, const char *name)
{
    return tp_coroutines_wait(coroutines(game), TP_CLOCK_EVENT, 0, name);
}
