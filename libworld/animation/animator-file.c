#include <tephra/animation-files.h>

#include <float.h>
#include <string.h>

TP_SETTINGS(TpMachineParameter, TP_FIELD(name), TP_FIELD(type, .choices = TP_PARAMETER_TYPES));
TP_SETTINGS(TpMachineState, TP_FIELD(name), TP_FIELD(clip, .asset = "clip"),
            TP_FIELD(speed, .initial = 1, .min = 0, .max = TP_MAX_ANIMATION_SPEED),
            TP_FIELD(position));
TP_SETTINGS(TpMachineCondition, TP_FIELD(parameter),
            TP_FIELD(test, .choices = "set|unset|above|below|atLeast|atMost|equal|unequal"),
            TP_FIELD(value));
TP_SETTINGS(TpMachineTransition, TP_FIELD(from), TP_FIELD(to),
            TP_FIELD(exit_time, .min = 0, .max = 1e6,
                     .help = "In passes of the clip, or seconds without one; with 0, at any time"),
            TP_FIELD(restarts, .help = "It also leads from that state to itself"));
TP_SETTINGS(TpMachine, TP_FIELD(start), TP_FIELD(any_position));

const TpItemSchema tp_machine_parameter_schema = {TP_TYPE(TpMachineParameter), "a parameter",
                                                  "name", offsetof(TpMachineParameter, value)};
const TpItemSchema tp_machine_state_schema = {TP_TYPE(TpMachineState), "a state", "name"};
const TpItemSchema tp_machine_condition_schema = {TP_TYPE(TpMachineCondition), "a condition",
                                                  "parameter"};
const TpItemSchema tp_machine_transition_schema = {
    TP_TYPE(TpMachineTransition),
    "a transition",
    "from|to",
    .is_one_line = true,
    .lists = {{"conditions", offsetof(TpMachineTransition, conditions),
               &tp_machine_condition_schema, TP_MAX_PARAMETERS}},
};
const TpItemSchema tp_machine_schema = {
    TP_TYPE(TpMachine),
    "an animator",
    .is_file = true,
    .lists = {{"parameters", offsetof(TpMachine, parameters), &tp_machine_parameter_schema,
               TP_MAX_PARAMETERS},
              {"states", offsetof(TpMachine, states), &tp_machine_state_schema, TP_MAX_STATES},
              {"transitions", offsetof(TpMachine, transitions), &tp_machine_transition_schema,
               TP_MAX_TRANSITIONS}},
};

G_STATIC_ASSERT(offsetof(TpMachineState, name) == offsetof(TpMachineParameter, name));

/* Of a state or a parameter. */
static const char *name_of(const void *item)
{
    return *(char *const *)((const char *)item + offsetof(TpMachineState, name));
}

int tp_machine_find(const GPtrArray *named, const char *name)
{
    for (guint i = 0; i < named->len; i++) {
        if (g_strcmp0(name_of(named->pdata[i]), name) == 0)
            return (int)i;
    }
    return -1;
}

static bool read_initial(const TpMachineParameter *parameter, float *initial, GError **error)
{
    double number = 0;
    bool truth = false;
    bool fine = !parameter->value || (parameter->type == TP_PARAMETER_NUMBER
                                          ? tp_json_number(parameter->value, &number, error)
                                          : tp_json_bool(parameter->value, &truth, error));
    *initial = truth ? 1 : (float)CLAMP(number, -FLT_MAX, FLT_MAX);
    return fine;
}

float tp_parameter_initial(const TpMachineParameter *parameter)
{
    float initial;
    read_initial(parameter, &initial, NULL);
    return initial;
}

typedef struct {
    const TpMachine *machine;
    const char *file;
    TpDiagnostics *diagnostics;
} Check;

#define FAIL(check, at, ...) \
    tp_diagnostics_fail((check)->diagnostics, (check)->file, (at)->line, __VA_ARGS__)

static void *expect_name(const Check *check, const TpItem *at, const GPtrArray *named,
                         const char *noun, const char *name)
{
    int index = tp_machine_find(named, name);
    if (index >= 0)
        return named->pdata[index];
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < named->len && check->diagnostics->errors < 20; i++)
        g_string_append_printf(known, "|%s", name_of(named->pdata[i]));
    g_autofree char *suggestion = tp_did_you_mean(name, known->str);
    FAIL(check, at, "there is no %s '%s'%s", noun, name, suggestion);
    return NULL;
}

static void check_unique(const Check *check, const GPtrArray *named, const char *noun)
{
    for (guint i = 0; i < named->len; i++) {
        const TpItem *item = named->pdata[i];
        if (tp_machine_find(named, name_of(item)) != (int)i)
            FAIL(check, item, "there is a %s '%s' already", noun, name_of(item));
        if (strcmp(name_of(item), TP_ANY_STATE) == 0)
            FAIL(check, item, "a %s cannot be called '" TP_ANY_STATE "'", noun);
    }
}

static void check_condition(const Check *check, const TpMachineCondition *condition)
{
    const TpMachineParameter *parameter = expect_name(
        check, &condition->item, check->machine->parameters, "parameter", condition->parameter);
    bool compares = condition->test >= TP_TEST_ABOVE;
    if (parameter && parameter->type == TP_PARAMETER_NUMBER && !compares)
        FAIL(check, &condition->item,
             "'%s' is a number, so its test is above, below, atLeast, atMost, equal or unequal",
             parameter->name);
    else if (parameter && parameter->type != TP_PARAMETER_NUMBER && (compares || condition->value))
        FAIL(check, &condition->item,
             "'%s' is no number, so its test is set or unset, with no value", parameter->name);
}

static void check_transition(const Check *check, const TpMachineTransition *transition)
{
    if (strcmp(transition->from, TP_ANY_STATE) != 0)
        expect_name(check, &transition->item, check->machine->states, "state", transition->from);
    expect_name(check, &transition->item, check->machine->states, "state", transition->to);
    if (transition->conditions->len == 0 && transition->exit_time == 0)
        FAIL(check, &transition->item, "a transition needs 'conditions' or an 'exitTime'");
    for (guint i = 0; i < transition->conditions->len; i++)
        check_condition(check, transition->conditions->pdata[i]);
}

bool tp_machine_check(const TpMachine *machine, const char *file, TpDiagnostics *diagnostics)
{
    const Check check = {machine, file, diagnostics};
    unsigned errors = diagnostics->errors;
    if (machine->states->len == 0)
        return FAIL(&check, &machine->item, "an animator needs 'states'");
    if (machine->start)
        expect_name(&check, &machine->item, machine->states, "state", machine->start);
    check_unique(&check, machine->states, "state");
    check_unique(&check, machine->parameters, "parameter");
    for (guint i = 0; i < machine->parameters->len; i++) {
        const TpMachineParameter *parameter = machine->parameters->pdata[i];
        g_autoptr(GError) error = NULL;
        if (!read_initial(parameter, &(float){0}, &error))
            FAIL(&check, &parameter->item, "value: %s", error->message);
    }
    for (guint i = 0; i < machine->transitions->len; i++)
        check_transition(&check, machine->transitions->pdata[i]);
    return diagnostics->errors == errors;
}

TpMachine *tp_machine_read(TpJson *json, TpDiagnostics *diagnostics)
{
    TpMachine *machine =
        tp_item_read(&(TpReading){diagnostics, json}, &tp_machine_schema, tp_json_root(json));
    if (machine && !tp_machine_check(machine, tp_json_name(json), diagnostics))
        g_clear_pointer(&machine, tp_item_free);
    return machine;
}
