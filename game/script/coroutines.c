#include "script/coroutines.h"

#include "script/fiber.h"
#include <tephra/log.h>

TP_COMPONENT(Coroutine, TP_FIELD(name, .help = "As a script's TP_COROUTINE has it"),
             TP_FIELD(owner, .help = "Its `self`; it ends with that entity"));

typedef struct {
    TpCoroutines *all;
    TpEntity entity, owner;
    uint32_t run;
    TpCoroutineBody *body;
    TpFiber *fiber; /* NULL once it has ended */
    TpClock clock;
    uint64_t due;
    GQuark awaited;
    TpEvent *event; /* the last that it got, with all that it points to */
} Running;

/* One that tp_start_coroutine() has asked for, which may not be in the world yet. */
typedef struct {
    TpEntity entity;
    Coroutine value;
} Request;

struct TpCoroutines {
    TpGame *game;
    TpWorld *world;
    TpRunner *runner;
    GPtrArray *running; /* shrinks only between frames, so any loop may go by index */
    unsigned live;
    Running *current;
    GArray *requests;
    uint64_t clocks[2];
    uint32_t last_run;
};

static void end_running(Running *running)
{
    running->all->live -= running->fiber != NULL;
    g_clear_pointer(&running->fiber, tp_fiber_free);
    g_clear_pointer(&running->event, g_free);
}

static void free_running(void *running)
{
    end_running(running);
    g_free(running);
}

TpCoroutines *tp_coroutines_new(TpGame *game, TpWorld *world, TpRunner *runner)
{
    TpCoroutines *coroutines = g_new(TpCoroutines, 1);
    *coroutines = (TpCoroutines){game, world, runner, g_ptr_array_new_with_free_func(free_running),
                                 .requests = g_array_new(false, false, sizeof(Request))};
    return coroutines;
}

void tp_coroutines_free(TpCoroutines *coroutines)
{
    g_ptr_array_unref(coroutines->running);
    g_array_unref(coroutines->requests);
    g_free(coroutines);
}

void tp_coroutines_drop_stacks(TpCoroutines *coroutines)
{
    g_ptr_array_set_size(coroutines->running, 0);
}

/* So that it counts as ended at once, although its component stays until things are settled. */
static void finish(TpCoroutines *coroutines, TpEntity entity)
{
    Coroutine *component = tp_get(coroutines->world, entity, Coroutine);
    if (component) {
        component->run = 0;
        tp_runner_finish(coroutines->runner, entity, TP_ID(Coroutine));
    }
}

/* Ends it if its component or its owner has gone. */
static bool goes_on(Running *running)
{
    const TpWorld *world = running->all->world;
    const Coroutine *component = tp_get(world, running->entity, Coroutine);
    bool stands = running->fiber && component && component->run == running->run;
    if (stands && (!running->owner || tp_alive(world, running->owner)))
        return true;
    if (stands)
        finish(running->all, running->entity);
    end_running(running);
    return false;
}

static void run_body(void *context)
{
    const Running *running = context;
    running->body(running->all->game, running->owner);
}

static void resume(Running *running)
{
    TpCoroutines *coroutines = running->all;
    coroutines->current = running;
    bool waits = tp_fiber_resume(running->fiber);
    coroutines->current = NULL;
    if (!waits) {
        end_running(running);
        finish(coroutines, running->entity);
    }
}

static TpFiber *new_fiber(const TpCoroutines *coroutines, Running *running, GError **error)
{
    if (coroutines->live < TP_MAX_COROUTINES)
        return tp_fiber_new(TP_COROUTINE_STACK, run_body, running, error);
    tp_fail(error, TP_ERROR_LIMIT, "the limit is %d at once", TP_MAX_COROUTINES);
    return NULL;
}

void tp_coroutines_begin(TpCoroutines *coroutines, TpEntity entity, GHashTable *bodies)
{
    Coroutine *component = tp_get(coroutines->world, entity, Coroutine);
    if (!component || !component->name.handle)
        return;
    if (component->owner && !tp_alive(coroutines->world, component->owner)) {
        finish(coroutines, entity);
        return;
    }
    const char *name = tp_text_string(tp_world_store(coroutines->world), component->name);
    const TpDeclaration *declared = g_hash_table_lookup(bodies, name);
    g_autoptr(GError) error = NULL;
    g_autofree Running *running = g_new0(Running, 1);
    if (declared)
        *running = (Running){coroutines,          entity,
                             component->owner,    component->run = ++coroutines->last_run,
                             declared->coroutine, new_fiber(coroutines, running, &error)};
    if (!running->fiber) {
        tp_log(TP_LOG_ERROR, component->owner, "the coroutine '%s' cannot run: %s", name,
               error ? error->message : "no script declares it");
        finish(coroutines, entity);
        return;
    }
    coroutines->live++;
    g_ptr_array_add(coroutines->running, running);
    resume(g_steal_pointer(&running));
}

void tp_coroutines_advance(TpCoroutines *coroutines, TpClock clock)
{
    coroutines->clocks[clock]++;
    if (clock != TP_CLOCK_FRAMES)
        return;
    g_array_set_size(coroutines->requests, 0);
    GPtrArray *all = coroutines->running;
    guint kept = 0;
    for (guint i = 0; i < all->len; i++) {
        Running *running = all->pdata[i];
        if (goes_on(running)) {
            all->pdata[i] = all->pdata[kept];
            all->pdata[kept++] = running;
        }
    }
    g_ptr_array_set_size(all, (int)kept);
}

void tp_coroutines_run(TpCoroutines *coroutines, TpClock clock)
{
    if (coroutines->live == 0)
        return;
    TP_ZONE_AS(TP_ZONE_STAGE, "coroutines");
    for (guint i = 0; i < coroutines->running->len; i++) {
        Running *running = coroutines->running->pdata[i];
        if (running->clock == clock && running->due <= coroutines->clocks[clock] &&
            goes_on(running)) {
            resume(running);
            tp_runner_settle(coroutines->runner);
        }
    }
}

static bool hears(const Running *running, const TpEvent *event)
{
    TpEntity to = event->target;
    while (running->owner && to && to != running->owner)
        to = tp_parent(running->all->world, to);
    return !running->owner || !event->target || to;
}

void tp_coroutines_deliver(TpCoroutines *coroutines, const TpEvent *event)
{
    GQuark name = coroutines->live ? g_quark_try_string(event->name) : 0;
    for (guint i = 0; name && i < coroutines->running->len; i++) {
        Running *running = coroutines->running->pdata[i];
        if (running->clock != TP_CLOCK_EVENT || running->awaited != name ||
            !hears(running, event) || !goes_on(running))
            continue;
        g_free(running->event);
        running->event = tp_event_copy(event);
        resume(running);
    }
}

TpEntity tp_coroutines_start(TpCoroutines *coroutines, TpEntity owner, const char *name)
{
    TpDeferred *deferred = tp_world_deferred(coroutines->world);
    Request request = {tp_defer_create(deferred),
                       {tp_text(tp_world_store(coroutines->world), name), owner}};
    tp_defer_set(deferred, request.entity, TP_ID(Coroutine), &request.value);
    g_array_append_val(coroutines->requests, request);
    return request.entity;
}

static bool is_meant(const TpCoroutines *coroutines, const Coroutine *value, TpEntity owner,
                     const char *name)
{
    const TpStore *store = tp_world_store(coroutines->world);
    return value->owner == owner &&
           (!name || strcmp(tp_text_string(store, value->name), name) == 0);
}

void tp_coroutines_stop(TpCoroutines *coroutines, TpEntity owner, const char *name)
{
    TpWorld *world = coroutines->world;
    for (TpRows rows = tp_query(world, .with = {TP_ID(Coroutine)}); tp_rows_next(&rows);) {
        Coroutine *values = tp_column(&rows, Coroutine);
        for (uint32_t row = 0; row < rows.count; row++) {
            if (!is_meant(coroutines, &values[row], owner, name))
                continue;
            values[row].name = (TpText){0}; /* or one that has yet to begin would */
            finish(coroutines, tp_rows_entity(&rows, row));
        }
    }
    for (guint i = coroutines->requests->len; i-- > 0;) {
        const Request *request = &g_array_index(coroutines->requests, Request, i);
        if (!tp_alive(world, request->entity) && is_meant(coroutines, &request->value, owner, name))
            tp_defer_destroy(tp_world_deferred(world), request->entity);
    }
}

const TpEvent *tp_coroutines_wait(TpCoroutines *coroutines, TpClock clock, uint64_t count,
                                  const char *event)
{
    static const TpEvent none = {.name = "", .text = ""};
    Running *running = coroutines->current;
    if (!running) {
        tp_log_error("only a coroutine can wait: declare one with TP_COROUTINE, and "
                     "tp_start_coroutine() it");
        return &none;
    }
    running->clock = clock;
    if (clock == TP_CLOCK_EVENT)
        running->awaited = g_quark_from_string(event);
    else
        running->due = coroutines->clocks[clock] + MAX(count, 1);
    tp_fiber_yield(running->fiber);
    return running->event;
}
