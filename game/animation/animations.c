#include "animation/animations.h"

#include "animation/pose.h"
#include <float.h>
#include <tephra/log.h>

#define TICK (1.0 / 60)

/* Thirty years; a number of passes must fit an integer. */
#define MAX_TIME 1e9

/* Scripts may make up names without end. */
#define MAX_COMPLAINTS 1000

#define PLAY_FIELDS                                                         \
    TP_FIELD(speed, .initial = 1, .min = 0, .max = TP_MAX_ANIMATION_SPEED), \
        TP_FIELD(paused, .help = "It stands still, and sets no field"),     \
        TP_FIELD(time, .min = 0, .max = MAX_TIME, .unit = "s", .help = "Since the clip began")

TP_COMPONENT(Animation, TP_FIELD(clip, .asset = "clip"), PLAY_FIELDS);

TP_COMPONENT(Animator, TP_FIELD(animator, .asset = "animator"),
             TP_FIELD(state, .help = "With none, the one that the file starts in"), PLAY_FIELDS,
             TP_FIELD(parameters, .element = TP_KIND_TEXT, .help = "The names of the values"),
             TP_FIELD(values, .element = TP_KIND_FLOAT));

enum {
    LESS = 1,
    SAME = 2,
    MORE = 4
};

static const unsigned outcomes[] = {
    [TP_TEST_SET] = LESS | MORE, [TP_TEST_UNSET] = SAME,           [TP_TEST_ABOVE] = MORE,
    [TP_TEST_BELOW] = LESS,      [TP_TEST_AT_LEAST] = SAME | MORE, [TP_TEST_AT_MOST] = LESS | SAME,
    [TP_TEST_EQUAL] = SAME,      [TP_TEST_UNEQUAL] = LESS | MORE,
};

typedef struct {
    unsigned parameter;
    unsigned outcomes; /* of the comparison, for which it holds */
    float value;
} Condition;

typedef struct {
    unsigned to;
    bool skips_self;
    double exit_time;
    uint64_t triggers; /* a bit for each parameter that it uses up */
    unsigned condition_count;
    Condition *conditions;
} Transition;

typedef struct {
    const char *name;
    TpBoundClip *bound; /* NULL if its file has never been good */
    bool has_complained;
} Clip;

typedef struct {
    Clip *clip; /* NULL if it has none */
    double speed;
    GArray *transitions; /* Transition */
} State;

typedef struct {
    const TpMachine *file;
    const char *name;
    uint32_t serial; /* never 0, and no other has had it */
    unsigned start;
    unsigned state_count;
    TpText *state_names;
    State *states;
    GArray *from_any; /* Transition */
    TpList parameters;
    size_t values_size;
} Machine;

struct TpAnimations {
    TpStore *store;
    TpAssets *assets;
    GHashTable *clips, *machines; /* by the handle of their name; a machine may be NULL */
    uint32_t revision;            /* of all that those depend on */
    GHashTable *complaints;
    uint32_t serials;

    /* During a step. */
    void (*send)(void *context, const TpEvent *event);
    void *context;
};

G_GNUC_PRINTF(3, 4)
static bool complain(TpAnimations *animations, TpEntity entity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_size(animations->complaints) < MAX_COMPLAINTS &&
        g_hash_table_add(animations->complaints, g_strdup(message)))
        tp_log(TP_LOG_WARNING, entity, "%s", message);
    return false;
}

/* What is kept */

static void free_clip(void *data)
{
    tp_bound_clip_free(((Clip *)data)->bound);
    g_free(data);
}

static void free_machine(void *data)
{
    Machine *machine = data;
    if (!machine)
        return;
    for (unsigned i = 0; i < machine->state_count; i++)
        g_array_unref(machine->states[i].transitions);
    g_array_unref(machine->from_any);
    g_free(machine->states);
    g_free(machine->state_names);
    g_free(machine);
}

TpAnimations *tp_animations_new(TpStore *store, TpAssets *assets)
{
    TpAnimations *animations = g_new(TpAnimations, 1);
    *animations = (TpAnimations){
        .store = store,
        .assets = assets,
        .clips = g_hash_table_new_full(NULL, NULL, NULL, free_clip),
        .machines = g_hash_table_new_full(NULL, NULL, NULL, free_machine),
        .complaints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return animations;
}

void tp_animations_free(TpAnimations *animations)
{
    if (!animations)
        return;
    g_hash_table_unref(animations->machines);
    g_hash_table_unref(animations->clips);
    g_hash_table_unref(animations->complaints);
    g_free(animations);
}

void tp_animations_forget(TpAnimations *animations)
{
    g_hash_table_remove_all(animations->machines);
    g_hash_table_remove_all(animations->clips);
}

/* Each of the three only grows, so their sum changes when any does. */
static void refresh(TpAnimations *animations)
{
    uint32_t revision = tp_store_collections(animations->store) +
                        tp_assets_revision(animations->assets, TP_ASSET_CLIP) +
                        tp_assets_revision(animations->assets, TP_ASSET_ANIMATOR);
    if (revision != animations->revision)
        tp_animations_forget(animations);
    animations->revision = revision;
}

static Clip *find_clip(TpAnimations *animations, TpText name, TpEntity user)
{
    Clip *clip = g_hash_table_lookup(animations->clips, GUINT_TO_POINTER(name.handle));
    if (clip || !name.handle)
        return clip;
    clip = g_new0(Clip, 1);
    clip->name = tp_text_string(animations->store, name);
    g_hash_table_insert(animations->clips, GUINT_TO_POINTER(name.handle), clip);
    const TpAsset *asset = tp_assets_get(animations->assets, TP_ASSET_CLIP, clip->name, user);
    if (!asset->item)
        return clip;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    clip->bound = tp_clip_bind(asset->item,
                               &(TpReading){diagnostics, asset->json, .store = animations->store});
    for (guint i = 0; i < diagnostics->items->len; i++) {
        g_autofree char *text = tp_diagnostic_text(diagnostics->items->pdata[i]);
        complain(animations, user, "%s; the track is left out", text);
    }
    return clip;
}

static void clear_transition(void *transition)
{
    g_free(((Transition *)transition)->conditions);
}

static GArray *new_transitions(void)
{
    GArray *transitions = g_array_new(false, false, sizeof(Transition));
    g_array_set_clear_func(transitions, clear_transition);
    return transitions;
}

static void add_transition(Machine *machine, const TpMachineTransition *source)
{
    const TpMachine *file = machine->file;
    int from = tp_machine_find(file->states, source->from);
    Transition transition = {
        .to = tp_machine_find(file->states, source->to),
        .skips_self = from < 0 && !source->restarts,
        .exit_time = source->exit_time,
        .condition_count = source->conditions->len,
        .conditions = g_new(Condition, source->conditions->len),
    };
    for (unsigned i = 0; i < transition.condition_count; i++) {
        const TpMachineCondition *condition = source->conditions->pdata[i];
        unsigned index = tp_machine_find(file->parameters, condition->parameter);
        const TpMachineParameter *parameter = file->parameters->pdata[index];
        transition.conditions[i] = (Condition){index, outcomes[condition->test], condition->value};
        transition.triggers |= (uint64_t)(parameter->type == TP_PARAMETER_TRIGGER) << index;
    }
    g_array_append_val(from < 0 ? machine->from_any : machine->states[from].transitions,
                       transition);
}

static Machine *bind_machine(TpAnimations *animations, const TpMachine *file, const char *name,
                             TpEntity user)
{
    TpText names[TP_MAX_PARAMETERS];
    for (guint i = 0; i < file->parameters->len; i++)
        names[i] =
            tp_text(animations->store, ((TpMachineParameter *)file->parameters->pdata[i])->name);
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){
        .file = file,
        .name = name,
        .serial = ++animations->serials ?: ++animations->serials,
        .start = file->start ? tp_machine_find(file->states, file->start) : 0,
        .state_count = file->states->len,
        .state_names = g_new(TpText, file->states->len),
        .states = g_new(State, file->states->len),
        .from_any = new_transitions(),
        .parameters = tp_list(animations->store, names, file->parameters->len * sizeof *names),
        .values_size = file->parameters->len * sizeof(float),
    };
    for (unsigned i = 0; i < machine->state_count; i++) {
        const TpMachineState *state = file->states->pdata[i];
        machine->state_names[i] = tp_text(animations->store, state->name);
        machine->states[i] =
            (State){find_clip(animations, tp_text(animations->store, state->clip ?: ""), user),
                    state->speed, new_transitions()};
    }
    for (guint i = 0; i < file->transitions->len; i++)
        add_transition(machine, file->transitions->pdata[i]);
    return machine;
}

static Machine *find_machine(TpAnimations *animations, TpText name, TpEntity user)
{
    void *machine = NULL, *key = GUINT_TO_POINTER(name.handle);
    if (!name.handle || g_hash_table_lookup_extended(animations->machines, key, NULL, &machine))
        return machine;
    const char *text = tp_text_string(animations->store, name);
    const TpMachine *file = tp_assets_get(animations->assets, TP_ASSET_ANIMATOR, text, user)->item;
    machine = file ? bind_machine(animations, file, text, user) : NULL;
    g_hash_table_insert(animations->machines, key, machine);
    return machine;
}

/* An animator's state */

/* Carries the values over by name, to the parameters that the file has now. */
static void fit_values(TpAnimations *animations, const Machine *machine, Animator *animator,
                       TpEntity entity)
{
    const GPtrArray *parameters = machine->file->parameters;
    float values[TP_MAX_PARAMETERS];
    for (guint i = 0; i < parameters->len; i++)
        values[i] = tp_parameter_initial(parameters->pdata[i]);
    size_t names_size, old_size;
    const TpText *names = tp_list_items(animations->store, animator->parameters, &names_size);
    const float *old = tp_list_items(animations->store, animator->values, &old_size);
    for (size_t i = 0; i < MIN(names_size / sizeof *names, old_size / sizeof *old); i++) {
        const char *name = tp_text_string(animations->store, names[i]);
        int index = tp_machine_find(parameters, name);
        if (index >= 0)
            values[index] = old[i];
        else
            complain(animations, entity, "%s has no parameter '%s'", machine->name, name);
    }
    animator->parameters = machine->parameters;
    animator->values = tp_list(animations->store, values, machine->values_size);
}

/* One for each of the machine's parameters; all 0 if the arena is full. */
static inline const float *values_of(TpAnimations *animations, const Machine *machine,
                                     Animator *animator, TpEntity entity)
{
    static const float none[TP_MAX_PARAMETERS];
    size_t size;
    const float *values = tp_list_items(animations->store, animator->values, &size);
    if (size != machine->values_size || animator->parameters.handle != machine->parameters.handle) {
        fit_values(animations, machine, animator, entity);
        values = tp_list_items(animations->store, animator->values, &size);
    }
    return size > 0 ? values : none;
}

static void enter(const Machine *machine, Animator *animator, unsigned state)
{
    animator->state = machine->state_names[state];
    animator->time = 0;
}

static inline unsigned state_of(TpAnimations *animations, const Machine *machine,
                                Animator *animator, TpEntity entity)
{
    for (unsigned i = 0; i < machine->state_count; i++) {
        if (machine->state_names[i].handle == animator->state.handle)
            return i;
    }
    if (animator->state.handle) {
        complain(animations, entity, "%s has no state '%s', so it starts again", machine->name,
                 tp_text_string(animations->store, animator->state));
        animator->time = 0;
    }
    animator->state = machine->state_names[machine->start];
    return machine->start;
}

/* Stepping */

/* What one step covers of a clip. */
typedef struct {
    double from, to;
} Span;

/* Scripts may have put anything in either number. */
static inline Span advance(TpAnimations *animations, const Clip *clip, TpEntity entity,
                           double *time, double speed, TpText name)
{
    Span span = {*time >= 0 && *time < MAX_TIME ? *time : 0};
    speed = speed > 0 ? MIN(speed, TP_MAX_ANIMATION_SPEED) : 0;
    *time = span.to = span.from + TICK * speed;
    const TpBoundClip *bound = clip ? clip->bound : NULL;
    if (!bound || speed == 0)
        return span;
    if (bound->has_events)
        tp_clip_send_events(bound, entity, span.from, span.to, animations->send,
                            animations->context);
    if (tp_clip_has_ended(bound, span.to) && !tp_clip_has_ended(bound, span.from))
        animations->send(animations->context,
                         &(TpEvent){"animation-ended", entity, entity,
                                    .text = tp_text_string(animations->store, name)});
    return span;
}

static inline void pose(TpAnimations *animations, Clip *clip, TpWorld *world, TpEntity entity,
                        double time)
{
    const char *missing =
        clip && clip->bound ? tp_clip_pose(clip->bound, world, entity, time) : NULL;
    if (missing && !clip->has_complained) {
        clip->has_complained = true;
        complain(animations, entity, "%s sets %s, but the entity lacks that component or child",
                 clip->name, missing);
    }
}

static inline bool holds(const Condition *condition, float value)
{
    return condition->outcomes >> ((value >= condition->value) + (value > condition->value)) & 1;
}

/* A state with no clip has passes of a second. */
static bool may_exit(const Clip *clip, double exit_time, Span span)
{
    const TpBoundClip *bound = clip ? clip->bound : NULL;
    double rate = bound ? bound->rate : 1;
    double from = (span.from + TP_CLIP_SLACK) * rate - exit_time;
    double to = (span.to + TP_CLIP_SLACK) * rate - exit_time;
    return bound && bound->repeats && exit_time <= 1 ? floor(to) > floor(from) : to >= 0;
}

/* `waits` is set if one lacks only its exit time. */
static const Transition *choose(const GArray *transitions, const Machine *machine, unsigned state,
                                const float *values, Span span, bool *waits)
{
    for (guint i = 0; i < transitions->len; i++) {
        const Transition *each = &g_array_index(transitions, Transition, i);
        const Condition *condition = each->conditions;
        unsigned left = each->condition_count;
        for (; left > 0 && holds(condition, values[condition->parameter]); left--)
            condition++;
        if (left > 0 || (each->skips_self && each->to == state))
            continue;
        if (each->exit_time == 0 || may_exit(machine->states[state].clip, each->exit_time, span))
            return each;
        *waits = true;
    }
    return NULL;
}

static void take(TpAnimations *animations, const Machine *machine, Animator *animator,
                 TpEntity entity, const Transition *transition, const float *values)
{
    if (transition->triggers) {
        float left[TP_MAX_PARAMETERS];
        for (size_t i = 0; i < machine->values_size / sizeof *left; i++)
            left[i] = transition->triggers >> i & 1 ? 0 : values[i];
        animator->values = tp_list(animations->store, left, machine->values_size);
    }
    enter(machine, animator, transition->to);
    animations->send(animations->context,
                     &(TpEvent){"animator-entered", entity, entity,
                                .text = tp_text_string(animations->store, animator->state)});
}

/* Lists are interned, so equal handles mean equal values. */
static inline bool is_settled(const Machine *machine, const Animator *animator)
{
    return animator->settled.machine == machine->serial &&
           animator->settled.state == animator->state.handle &&
           animator->settled.parameters == animator->parameters.handle &&
           animator->settled.values == animator->values.handle;
}

static bool try_transitions(TpAnimations *animations, const Machine *machine, Animator *animator,
                            TpWorld *world, TpEntity entity, unsigned index, Span span)
{
    const State *state = &machine->states[index];
    const float *values = values_of(animations, machine, animator, entity);
    bool waits = false;
    const Transition *transition =
        choose(machine->from_any, machine, index, values, span, &waits)
            ?: choose(state->transitions, machine, index, values, span, &waits);
    if (!transition) {
        animator->settled = (typeof(animator->settled)){
            waits ? 0 : machine->serial, animator->state.handle, animator->parameters.handle,
            animator->values.handle, index};
        return false;
    }
    /* A clip that has run to its end leaves its last values, which the next may not key. */
    if (state->clip && state->clip->bound && tp_clip_has_ended(state->clip->bound, span.to))
        pose(animations, state->clip, world, entity, span.to);
    take(animations, machine, animator, entity, transition, values);
    pose(animations, machine->states[transition->to].clip, world, entity, 0);
    return true;
}

static void step_animator(TpAnimations *animations, const Machine *machine, Animator *animator,
                          TpWorld *world, TpEntity entity)
{
    bool settled = is_settled(machine, animator);
    unsigned index =
        settled ? animator->settled.state_index : state_of(animations, machine, animator, entity);
    const State *state = &machine->states[index];
    Span span = advance(animations, state->clip, entity, &animator->time,
                        animator->speed * state->speed, animator->state);
    if (settled || !try_transitions(animations, machine, animator, world, entity, index, span))
        pose(animations, state->clip, world, entity, span.to);
}

void tp_animations_step(TpAnimations *animations, TpWorld *world,
                        void (*send)(void *context, const TpEvent *event), void *context)
{
    refresh(animations);
    animations->send = send;
    animations->context = context;

    /* Neighbours mostly name the same file. */
    TpText last = {0};
    const Machine *machine = NULL;
    for (TpRows rows = tp_query(world, .with = {TP_ID(Animator)}); tp_rows_next(&rows);) {
        Animator *animator = tp_column(&rows, Animator);
        for (uint32_t i = 0; i < rows.count; i++, animator++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            if (animator->animator.handle != last.handle)
                machine = find_machine(animations, last = animator->animator, entity);
            if (machine && !animator->paused)
                step_animator(animations, machine, animator, world, entity);
        }
    }
    for (TpRows rows = tp_query(world, .with = {TP_ID(Animation)}); tp_rows_next(&rows);) {
        Animation *animation = tp_column(&rows, Animation);
        for (uint32_t i = 0; i < rows.count; i++, animation++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            Clip *clip = animation->paused ? NULL : find_clip(animations, animation->clip, entity);
            if (!clip || !clip->bound)
                continue;
            advance(animations, clip, entity, &animation->time, animation->speed, animation->clip);
            pose(animations, clip, world, entity, animation->time);
        }
    }
}

/* For scripts */

/* An entity that is gone is no mistake. */
static const Machine *machine_of(TpAnimations *animations, TpWorld *world, TpEntity entity,
                                 Animator **animator)
{
    refresh(animations);
    *animator = tp_get(world, entity, Animator);
    if (!*animator && tp_alive(world, entity))
        complain(animations, entity, "the entity '%s' has no Animator", tp_name(world, entity));
    return *animator ? find_machine(animations, (*animator)->animator, entity) : NULL;
}

static int find_name(TpAnimations *animations, const Machine *machine, TpEntity entity,
                     bool is_state, const char *name)
{
    int index = tp_machine_find(is_state ? machine->file->states : machine->file->parameters, name);
    if (index < 0)
        complain(animations, entity, "%s has no %s '%s'", machine->name,
                 is_state ? "state" : "parameter", name ?: "");
    return index;
}

bool tp_animations_set(TpAnimations *animations, TpWorld *world, TpEntity entity,
                       const char *parameter, TpParameterType type, float value)
{
    static const char *const types[] = {"number", "bool", "trigger"};
    Animator *animator;
    const Machine *machine = machine_of(animations, world, entity, &animator);
    int index = machine ? find_name(animations, machine, entity, false, parameter) : -1;
    if (index < 0)
        return false;
    const TpMachineParameter *declared = machine->file->parameters->pdata[index];
    /* Setting a trigger to false takes it back. */
    if (declared->type != type &&
        !(declared->type == TP_PARAMETER_TRIGGER && type == TP_PARAMETER_BOOL))
        return complain(animations, entity, "the parameter '%s' of %s is a %s, not a %s", parameter,
                        machine->name, types[declared->type], types[type]);

    /* A save could hold nothing else. */
    value = isnan(value) || value == 0 ? 0 : CLAMP(value, -FLT_MAX, FLT_MAX);
    const float *old = values_of(animations, machine, animator, entity);
    if (old[index] == value)
        return true;
    float values[TP_MAX_PARAMETERS];
    memcpy(values, old, machine->values_size);
    values[index] = value;
    animator->values = tp_list(animations->store, values, machine->values_size);
    return true;
}

float tp_animations_get(TpAnimations *animations, TpWorld *world, TpEntity entity,
                        const char *parameter)
{
    Animator *animator;
    const Machine *machine = machine_of(animations, world, entity, &animator);
    int index = machine ? find_name(animations, machine, entity, false, parameter) : -1;
    return index < 0 ? 0 : values_of(animations, machine, animator, entity)[index];
}

bool tp_animations_go(TpAnimations *animations, TpWorld *world, TpEntity entity, const char *state)
{
    Animator *animator;
    const Machine *machine = machine_of(animations, world, entity, &animator);
    int index = machine ? find_name(animations, machine, entity, true, state) : -1;
    if (index >= 0)
        enter(machine, animator, index);
    return index >= 0;
}

const char *tp_animations_state(TpAnimations *animations, TpWorld *world, TpEntity entity)
{
    Animator *animator;
    const Machine *machine = machine_of(animations, world, entity, &animator);
    if (machine)
        state_of(animations, machine, animator, entity);
    return machine ? tp_text_string(animations->store, animator->state) : "";
}

bool tp_animations_has_ended(TpAnimations *animations, TpWorld *world, TpEntity entity)
{
    refresh(animations);
    const Animation *animation = tp_get(world, entity, Animation);
    Animator *animator = tp_get(world, entity, Animator);
    const Machine *machine = animator ? find_machine(animations, animator->animator, entity) : NULL;
    const Clip *clip = animation ? find_clip(animations, animation->clip, entity)
                       : machine
                           ? machine->states[state_of(animations, machine, animator, entity)].clip
                           : NULL;
    return clip && clip->bound &&
           tp_clip_has_ended(clip->bound, animation ? animation->time : animator->time);
}
