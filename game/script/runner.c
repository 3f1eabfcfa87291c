#include "script/runner.h"

#include "physics/3d/physics3d.h"
#include "script/coroutines.h"
#include <tephra/log.h>

typedef struct {
    TpEntity entity;
    TpTypeId type;
    void *value;  /* of a component that is gone already */
    bool goes_on; /* it started in an earlier scene */
} Note;

/* Taken from the front, and emptied when that reaches the end. */
typedef struct {
    GArray *notes;
    guint front;
} Notes;

struct TpRunner {
    TpGame *game;
    TpWorld *world;
    char *scene_path;
    const TpModule *module; /* NULL until the scene starts, and after it has ended */
    TpCoroutines *coroutines;

    GHashTable *carried; /* slots, until the scene has started */

    Notes births, doomed, departed;
    GQueue events;
    bool has_work;
    bool is_settling;
    bool is_removing; /* what it has announced itself */
    uint32_t budget;  /* of this frame, for work that can make more of itself */

    /* The entities that a phase is going through, and those of a broadcast meanwhile. */
    GArray *visited, *addressed;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is being declared */
#define FOR_BEHAVIOURS(each, runner)                                                 \
    for (const TpBehaviour *each = (const void *)(runner)->module->behaviours->data, \
                           *each##_end = (each) + (runner)->module->behaviours->len; \
         (each) != each##_end; (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static Notes new_notes(void)
{
    return (Notes){g_array_new(false, false, sizeof(Note))};
}

static bool take_note(Notes *queue, Note *note)
{
    if (queue->front == queue->notes->len)
        return false;
    *note = g_array_index(queue->notes, Note, queue->front++);
    if (queue->front == queue->notes->len)
        queue->front = g_array_set_size(queue->notes, 0)->len;
    return true;
}

static void add_note(TpRunner *runner, Notes *queue, Note note)
{
    g_array_append_val(queue->notes, note);
    runner->has_work = true;
}

TpRunner *tp_runner_new(TpGame *game, TpWorld *world, const char *scene_path)
{
    TpRunner *runner = g_new(TpRunner, 1);
    *runner = (TpRunner){
        .game = game,
        .world = world,
        .scene_path = g_strdup(scene_path),
        .coroutines = tp_coroutines_new(game, world, runner),
        .carried = g_hash_table_new(NULL, NULL),
        .births = new_notes(),
        .doomed = new_notes(),
        .departed = new_notes(),
        .budget = TP_MAX_EVENTS,
        .visited = g_array_new(false, false, sizeof(TpEntity)),
        .addressed = g_array_new(false, false, sizeof(TpEntity)),
    };
    return runner;
}

void tp_runner_free(TpRunner *runner)
{
    if (!runner)
        return;
    for (Note note; take_note(&runner->departed, &note);)
        g_free(note.value);
    g_queue_clear_full(&runner->events, g_free);
    tp_coroutines_free(runner->coroutines);
    GArray *arrays[] = {runner->births.notes, runner->doomed.notes, runner->departed.notes,
                        runner->visited, runner->addressed};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(runner->carried);
    g_free(runner->scene_path);
    g_free(runner);
}

const TpModule *tp_runner_module(const TpRunner *runner)
{
    return runner->module;
}

TpCoroutines *tp_runner_coroutines(const TpRunner *runner)
{
    return runner->coroutines;
}

/* Finding what to call */

static const TpSystem *system_here(const TpRunner *runner, const TpBehaviour *behaviour)
{
    const TpSystem *system = behaviour->declared->system;
    return system && (!system->scenes || tp_names_find(system->scenes, runner->scene_path) >= 0)
               ? system
               : NULL;
}

/* The component, if this is a script and the entity has its type. */
static void *own_component(const TpRunner *runner, const TpBehaviour *behaviour, TpEntity entity)
{
    const TpType *type = behaviour->declared->type;
    return type ? tp_get_id(runner->world, entity, type->id, type->size) : NULL;
}

/* Callbacks may create and destroy, so they are not made from within a query. */
static const TpEntity *list_entities(const TpRunner *runner, TpTypeId type, GArray *entities)
{
    g_array_set_size(entities, 0);
    for (TpRows rows = tp_query(runner->world, .with = {type}); tp_rows_next(&rows);) {
        guint first = entities->len;
        g_array_set_size(entities, first + rows.count);
        for (uint32_t row = 0; row < rows.count; row++)
            g_array_index(entities, TpEntity, first + row) = tp_rows_entity(&rows, row);
    }
    return (const TpEntity *)entities->data;
}

/* The queues */

static bool spend(TpRunner *runner, const char *what)
{
    if (runner->budget == 1)
        tp_log_error("more than %d events and births in one frame, the last of them '%s': the rest "
                     "are dropped. Does one lead back to itself?",
                     TP_MAX_EVENTS, what);
    return runner->budget > 0 && runner->budget--;
}

TpEvent *tp_event_copy(const TpEvent *event)
{
    const char *text = event->text ? event->text : "";
    size_t head = (sizeof *event + 15) / 16 * 16; /* so that `data` suits any type */
    size_t size = event->data ? event->size : 0;
    char *block = g_malloc(head + size + strlen(event->name) + strlen(text) + 2);
    TpEvent *copy = memcpy(block, event, sizeof *event);
    copy->data = size ? memcpy(block + head, event->data, size) : NULL;
    copy->size = size;
    copy->name = block + head + size;
    char *rest = g_stpcpy(block + head + size, event->name) + 1;
    g_stpcpy(rest, text);
    copy->text = rest;
    return copy;
}

void tp_runner_emit(TpRunner *runner, const TpEvent *event)
{
    if (!spend(runner, event->name))
        return;
    g_queue_push_tail(&runner->events, tp_event_copy(event));
    runner->has_work = true;
}

void tp_runner_doom(TpRunner *runner, TpEntity entity, TpTypeId type)
{
    add_note(runner, &runner->doomed, (Note){entity, type});
}

void tp_runner_finish(TpRunner *runner, TpEntity entity, TpTypeId type)
{
    const TpStore *store = tp_world_store(runner->world);
    bool has_more = tp_first_child(runner->world, entity);
    for (const TpTypeId *id = tp_types_of(runner->world, entity); id && *id; id++)
        has_more |= *id != type && !(tp_store_type(store, *id)->flags & TP_TYPE_HIDDEN);
    tp_runner_doom(runner, entity, has_more ? type : 0);
}

void tp_runner_note_added(TpRunner *runner, TpEntity entity, TpTypeId type)
{
    const char *name = tp_store_type(tp_world_store(runner->world), type)->name;
    if (runner->module && (!runner->is_settling || spend(runner, name)))
        add_note(runner, &runner->births, (Note){entity, type});
}

void tp_runner_note_removed(TpRunner *runner, TpEntity entity, TpTypeId type, const void *value)
{
    size_t size = tp_store_type(tp_world_store(runner->world), type)->size;
    if (runner->module && !runner->is_removing)
        add_note(runner, &runner->departed,
                 (Note){entity, type, memcpy(g_malloc(size + 1), value, size)});
}

/* Settling */

static void flush(TpRunner *runner)
{
    if (!tp_world_flush(runner->world))
        tp_log_error("the arena is full: some deferred changes were dropped");
}

static void announce_birth(TpRunner *runner, Note note)
{
    if (note.type == TP_ID(Coroutine))
        tp_coroutines_begin(runner->coroutines, note.entity, runner->module->coroutines);
    FOR_BEHAVIOURS(each, runner)
    {
        const TpScript *script = each->declared->script;
        if (!script || each->declared->type->id != note.type)
            continue;
        void (*callback)(TpGame *, TpEntity, void *) =
            note.goes_on ? script->reloaded : script->start;
        void *own = callback ? own_component(runner, each, note.entity) : NULL;
        if (own)
            callback(runner->game, note.entity, own);
    }
}

static void announce_removal(TpRunner *runner, Note note)
{
    FOR_BEHAVIOURS(each, runner)
    {
        const TpScript *script = each->declared->script;
        if (!script || !script->removed || (note.type && each->declared->type->id != note.type))
            continue;
        void *own = note.value ? note.value : own_component(runner, each, note.entity);
        if (own)
            script->removed(runner->game, note.entity, own);
    }
}

static void carry_out(TpRunner *runner, Note note)
{
    TpWorld *world = runner->world;
    if (!tp_alive(world, note.entity))
        return;
    /* A callback may move a child out of the tree, so the tree is listed first. */
    GArray *tree = g_array_set_size(runner->addressed, 0);
    for (TpEntity each = note.entity; each;
         each = note.type ? 0 : tp_tree_next(world, note.entity, each))
        g_array_append_val(tree, each);
    for (guint i = 0; i < tree->len; i++) {
        TpEntity each = g_array_index(tree, TpEntity, i);
        TpEntity above = each;
        while (above && above != note.entity)
            above = tp_parent(world, above);
        if (above)
            announce_removal(runner, (Note){each, note.type});
    }
    flush(runner);
    runner->is_removing = true;
    if (note.type)
        tp_remove_id(world, note.entity, note.type);
    else
        tp_destroy(world, note.entity);
    runner->is_removing = false;
}

static void tell_script(TpRunner *runner, const TpBehaviour *behaviour, TpEntity entity,
                        const TpEvent *event)
{
    void *own = own_component(runner, behaviour, entity);
    if (own && behaviour->declared->script->event)
        behaviour->declared->script->event(runner->game, entity, own, event);
}

static void deliver(TpRunner *runner, const TpEvent *event)
{
    for (TpEntity to = event->target; to; to = tp_parent(runner->world, to)) {
        FOR_BEHAVIOURS(each, runner)
        tell_script(runner, each, to, event);
    }
    FOR_BEHAVIOURS(each, runner)
    {
        const TpSystem *system = system_here(runner, each);
        if (system && system->event)
            system->event(runner->game, event);
        if (event->target || !each->declared->script || !each->declared->script->event)
            continue;
        const TpEntity *all = list_entities(runner, each->declared->type->id, runner->addressed);
        for (guint i = 0; i < runner->addressed->len; i++)
            tell_script(runner, each, all[i], event);
    }
    tp_coroutines_deliver(runner->coroutines, event);
}

/* Births go first, so that nothing comes before `start`; removals last, so that an event's source
 * is still there when it arrives. */
static bool settle_one(TpRunner *runner)
{
    Note note;
    if (take_note(&runner->births, &note)) {
        announce_birth(runner, note);
    } else if (take_note(&runner->departed, &note)) {
        announce_removal(runner, note);
        g_free(note.value);
    } else if (runner->events.length > 0) {
        g_autofree TpEvent *event = g_queue_pop_head(&runner->events);
        deliver(runner, event);
    } else if (take_note(&runner->doomed, &note)) {
        carry_out(runner, note);
    } else {
        return false;
    }
    return true;
}

void tp_runner_settle(TpRunner *runner)
{
    flush(runner);
    if (!runner->has_work || !runner->module || runner->is_settling)
        return;
    runner->is_settling = true;
    while (settle_one(runner))
        flush(runner);
    runner->is_settling = runner->has_work = false;
}

/* Phases */

void tp_runner_begin_frame(TpRunner *runner)
{
    runner->budget = TP_MAX_EVENTS;
    tp_coroutines_advance(runner->coroutines, TP_CLOCK_FRAMES);
}

void tp_runner_begin_step(TpRunner *runner)
{
    tp_coroutines_advance(runner->coroutines, TP_CLOCK_STEPS);
}

static void run_script(TpRunner *runner, const TpBehaviour *behaviour,
                       void (*timed)(TpGame *, TpEntity, void *, float),
                       void (*plain)(TpGame *, TpEntity, void *), float dt)
{
    const TpEntity *all = list_entities(runner, behaviour->declared->type->id, runner->visited);
    for (guint i = 0; i < runner->visited->len; i++) {
        void *own = own_component(runner, behaviour, all[i]);
        if (own && timed)
            timed(runner->game, all[i], own, dt);
        else if (own)
            plain(runner->game, all[i], own);
        tp_runner_settle(runner);
    }
}

static void run_behaviour(TpRunner *runner, const TpBehaviour *behaviour, TpPhase phase, float dt)
{
#define TIMED(from)                                        \
    (phase == TP_PHASE_FIXED_UPDATE ? (from)->fixed_update \
     : phase == TP_PHASE_UPDATE     ? (from)->update       \
                                    : NULL)
    const TpScript *script = behaviour->declared->script;
    const TpSystem *system = system_here(runner, behaviour);
    bool renders = phase == TP_PHASE_RENDER;
    if (script && (renders ? script->render != NULL : TIMED(script) != NULL)) {
        TP_ZONE_OF(behaviour->zones[phase]);
        run_script(runner, behaviour, TIMED(script), script->render, dt);
    } else if (system && (renders ? system->render != NULL : TIMED(system) != NULL)) {
        TP_ZONE_OF(behaviour->zones[phase]);
        if (renders)
            system->render(runner->game);
        else
            TIMED(system)(runner->game, dt);
        tp_runner_settle(runner);
    }
#undef TIMED
}

void tp_runner_run(TpRunner *runner, TpPhase phase, float dt)
{
    tp_runner_settle(runner);
    FOR_BEHAVIOURS(each, runner)
    run_behaviour(runner, each, phase, dt);
    if (phase != TP_PHASE_RENDER)
        tp_coroutines_run(runner->coroutines,
                          phase == TP_PHASE_UPDATE ? TP_CLOCK_FRAMES : TP_CLOCK_STEPS);
}

static void report_contact(TpRunner *runner, const TpContact *contact, bool is_trigger)
{
    for (TpEntity to = contact->collider; to; to = tp_parent(runner->world, to)) {
        FOR_BEHAVIOURS(each, runner)
        {
            const TpScript *script = each->declared->script;
            void (*callback)(TpGame *, TpEntity, void *, const TpContact *) = !script ? NULL
                                                                              : is_trigger
                                                                                  ? script->trigger
                                                                                  : script->contact;
            void *own = callback ? own_component(runner, each, to) : NULL;
            if (own)
                callback(runner->game, to, own, contact);
        }
    }
}

/* Both sides hear of a touch before either is destroyed for it. */
static void report_both_sides(TpRunner *runner, TpContact first, bool is_trigger)
{
    bool are_there = tp_alive(runner->world, first.collider) &&
                     (!first.other || tp_alive(runner->world, first.other));
    if (!are_there && first.phase != TP_TOUCH_EXIT)
        return;
    TpContact second = first;
    second.collider = first.other;
    second.other = first.collider;
    second.normal = (TpVec2){-first.normal.x, -first.normal.y};
    second.normal3d = tp_vec3_subtract((TpVec3){0}, first.normal3d);
    report_contact(runner, &first, is_trigger);
    report_contact(runner, &second, is_trigger);
    tp_runner_settle(runner);
}

void tp_runner_report_touches(TpRunner *runner, TpPhysics *physics, TpPhysics3D *physics3d)
{
    tp_runner_settle(runner);
    if (!runner->module->wants_touches)
        return;
    TP_ZONE_AS(TP_ZONE_STAGE, "contacts");
    uint32_t count;
    for (const TpTouch *touch = tp_physics_touches(physics, &count); count > 0; touch++, count--) {
        TpContact contact = {touch->first, touch->second, touch->normal, touch->point,
                             touch->phase};
        report_both_sides(runner, contact, touch->is_trigger);
    }
    for (const TpTouch3D *touch = tp_physics3d_touches(physics3d, &count); count > 0;
         touch++, count--) {
        TpContact contact = {
            .collider = touch->first,
            .other = touch->second,
            .normal = {touch->normal.x, touch->normal.y},
            .point = {touch->point.x, touch->point.y},
            .phase = touch->phase,
            .is_3d = true,
            .normal3d = touch->normal,
            .point3d = touch->point,
        };
        report_both_sides(runner, contact, touch->is_trigger);
    }
}

/* Beginnings and ends */

void tp_runner_note_carried(TpRunner *runner, TpEntity entity)
{
    g_hash_table_add(runner->carried, GUINT_TO_POINTER((uint32_t)entity));
}

static void note_all(TpRunner *runner, TpTypeId type)
{
    const TpEntity *all = list_entities(runner, type, runner->visited);
    for (guint i = 0; i < runner->visited->len; i++) {
        bool goes_on = g_hash_table_contains(runner->carried, GUINT_TO_POINTER((uint32_t)all[i]));
        add_note(runner, &runner->births, (Note){all[i], type, .goes_on = goes_on});
    }
}

/* What `before` had goes on, and is told that it was reloaded; all else starts. */
static void begin(TpRunner *runner, const TpModule *module, const TpModule *before)
{
    runner->module = module;
    runner->budget = TP_MAX_EVENTS;
    g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
    FOR_BEHAVIOURS(each, runner)
    {
        TpTypeId type = each->declared->type ? each->declared->type->id : 0;
        if (type && !(before && tp_module_has_script_for(before, type)) &&
            g_hash_table_add(started, GUINT_TO_POINTER(type)))
            note_all(runner, type);
    }
    note_all(runner, TP_ID(Coroutine));
    g_hash_table_remove_all(runner->carried);

    runner->is_settling = true; /* births wait until every system is ready */
    FOR_BEHAVIOURS(each, runner)
    {
        const TpSystem *system = system_here(runner, each);
        const TpScript *script = each->declared->script;
        if (script && script->reloaded &&
            !g_hash_table_contains(started, GUINT_TO_POINTER(each->declared->type->id)))
            run_script(runner, each, NULL, script->reloaded, 0);
        bool goes_on = before && tp_module_has_system(before, each->declared->name);
        void (*callback)(TpGame *) = !system ? NULL : goes_on ? system->reloaded : system->init;
        if (callback)
            callback(runner->game);
        flush(runner);
    }
    runner->is_settling = false;
    tp_runner_settle(runner);
}

void tp_runner_start(TpRunner *runner, const TpModule *module, bool resumes)
{
    begin(runner, module, resumes ? module : NULL);
}

static void shut_down_systems(TpRunner *runner, const TpModule *next)
{
    const GArray *behaviours = runner->module->behaviours;
    for (guint i = behaviours->len; i-- > 0;) {
        const TpBehaviour *each = &g_array_index(behaviours, TpBehaviour, i);
        const TpSystem *system = system_here(runner, each);
        if (system && system->shutdown &&
            !(next && tp_module_has_system(next, each->declared->name))) {
            system->shutdown(runner->game);
            tp_runner_settle(runner);
        }
    }
}

void tp_runner_shut_down(TpRunner *runner)
{
    if (runner->module)
        shut_down_systems(runner, NULL);
    runner->module = NULL;
}

void tp_runner_leave_module(TpRunner *runner, const TpModule *next)
{
    tp_runner_settle(runner);
    shut_down_systems(runner, next);
    tp_coroutines_drop_stacks(runner->coroutines);
}

void tp_runner_enter_module(TpRunner *runner, const TpModule *module)
{
    begin(runner, module, runner->module);
}
