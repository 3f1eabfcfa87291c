#include "platform/controls.h"

#include <math.h>
#include <string.h>
#include <tephra/log.h>

struct TpControls {
    TpInput whole;
    TpInput frame; /* without what has been taken */
    TpInput step;  /* between steps, it gathers what the next will see */
    TpInput taken; /* a switch is `down` while it is hidden */
    bool frame_is_queued;
    bool in_step;

    TpActions *project;
    TpActions *player;
    TpActions *actions;
    GHashTable *by_name; /* into `actions`; NULL for an unknown name that has been logged */
};

static void combine_layers(TpControls *controls)
{
    tp_actions_free(controls->actions);
    TpActions *actions = controls->actions = tp_actions_new();
    actions->dead_zone = controls->project->dead_zone;
    g_array_append_vals(actions->all, controls->project->all->data, controls->project->all->len);
    g_autoptr(TpActions) built_in = tp_actions_built_in();
    for (guint i = 0; i < built_in->all->len; i++) {
        const TpAction *action = &g_array_index(built_in->all, TpAction, i);
        if (!tp_actions_find(actions, action->name))
            tp_actions_put(actions, action);
    }

    g_hash_table_remove_all(controls->by_name);
    for (guint i = 0; i < actions->all->len; i++) {
        TpAction *action = &g_array_index(actions->all, TpAction, i);
        const TpAction *own = tp_actions_find(controls->player, action->name);
        float dead_zone = own && own->dead_zone >= 0 ? own->dead_zone : action->dead_zone;
        *action = own ? *own : *action;
        action->dead_zone = dead_zone;
        g_hash_table_insert(controls->by_name, g_strdup(action->name), action);
    }
}

TpControls *tp_controls_new(void)
{
    TpControls *controls = g_new0(TpControls, 1);
    controls->project = tp_actions_new();
    controls->player = tp_actions_new();
    controls->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    combine_layers(controls);
    return controls;
}

void tp_controls_free(TpControls *controls)
{
    if (!controls)
        return;
    tp_actions_free(controls->project);
    tp_actions_free(controls->player);
    tp_actions_free(controls->actions);
    g_hash_table_unref(controls->by_name);
    g_free(controls);
}

/* Frames */

void tp_controls_reset(TpControls *controls)
{
    controls->whole = controls->frame = controls->step = controls->taken = (TpInput){0};
    controls->frame_is_queued = true;
    controls->in_step = false;
}

/* As late as possible, so that the UI has taken its share. */
static void queue_frame(TpControls *controls)
{
    if (controls->frame_is_queued)
        return;
    controls->frame_is_queued = true;
    TpInput waiting = controls->step;
    TpInput *step = &controls->step;
    *step = controls->frame;
    for (unsigned i = 0; i < TP_SWITCH_COUNT; i++) {
        TpSwitch state = *tp_input_switch(&waiting, i);
        TpSwitch later = *tp_input_switch(step, i);
        tp_switch_add_changes(&state, later);
        state.down = later.down;
        *tp_input_switch(step, i) = state;
    }
    step->wheel = (TpVec2){step->wheel.x + waiting.wheel.x, step->wheel.y + waiting.wheel.y};
    step->moved |= waiting.moved;
}

static void hide_taken(TpControls *controls)
{
    for (unsigned i = 0; i < TP_SWITCH_COUNT; i++) {
        if (tp_input_switch(&controls->taken, i)->down)
            *tp_input_switch(&controls->frame, i) = (TpSwitch){0};
    }
    for (int i = 0; i < TP_MAX_PADS; i++) {
        for (int way = 0; way < TP_PAD_LEFT_TRIGGER - TP_PAD_LEFT_STICK_UP; way++) {
            if (controls->taken.pads[i].buttons[TP_PAD_LEFT_STICK_UP + way].down)
                controls->frame.pads[i].sticks[way / 4] = (TpVec2){0};
        }
    }
}

void tp_controls_begin_frame(TpControls *controls, const TpInput *input)
{
    queue_frame(controls);
    for (unsigned i = 0; i < TP_SWITCH_COUNT; i++)
        tp_input_switch(&controls->taken, i)->down &=
            tp_input_switch(&controls->whole, i)->down && !tp_input_switch(input, i)->pressed;
    controls->whole = controls->frame = *input;
    controls->frame_is_queued = false;
    hide_taken(controls);
}

void tp_controls_take(TpControls *controls, TpInputControl control)
{
    if (control.kind == TP_INPUT_WHEEL) {
        controls->frame.wheel = (TpVec2){0};
        return;
    }
    for (int pad = 1; pad <= TP_MAX_PADS; pad++) {
        TpInputControl one = {control.kind, control.code, control.pad ?: pad};
        if (tp_control_state(one, &controls->whole).pressed)
            tp_control_set(one, &controls->taken, true);
        controls->taken.pads[pad - 1].plugged.down = false;
    }
    hide_taken(controls);
}

void tp_controls_begin_step(TpControls *controls)
{
    queue_frame(controls);
    controls->in_step = true;
}

void tp_controls_end_step(TpControls *controls)
{
    tp_input_next_frame(&controls->step);
    controls->in_step = false;
}

void tp_controls_skip_steps(TpControls *controls)
{
    /* Releases stay: whatever was begun by a press has to end. */
    queue_frame(controls);
    controls->step.wheel = (TpVec2){0};
    for (unsigned i = 0; i < TP_SWITCH_COUNT; i++) {
        TpSwitch *state = tp_input_switch(&controls->step, i);
        *state = (TpSwitch){.down = state->down, .released = state->released};
    }
}

const TpInput *tp_controls_input(const TpControls *controls)
{
    return controls->in_step ? &controls->step : &controls->frame;
}

const TpInput *tp_controls_whole_input(const TpControls *controls)
{
    return &controls->whole;
}

/* Actions */

static bool no_such_action(const TpControls *controls, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < controls->actions->all->len; i++)
        g_string_append_printf(known, "%s%s", i ? "|" : "",
                               g_array_index(controls->actions->all, TpAction, i).name);
    g_autofree char *suggestion = tp_did_you_mean(name, known->str);
    return tp_fail(error, TP_ERROR_NOT_FOUND, TP_ACTIONS_FILE " has no action '%s'%s", name,
                   suggestion);
}

const TpAction *tp_controls_action(TpControls *controls, const char *name)
{
    void *action = NULL;
    name = name ?: "";
    if (!g_hash_table_lookup_extended(controls->by_name, name, NULL, &action)) {
        g_autoptr(GError) error = NULL;
        no_such_action(controls, name, &error);
        tp_log_warning("%s", error->message);
        g_hash_table_insert(controls->by_name, g_strdup(name), NULL);
    }
    return action;
}

const TpActions *tp_controls_actions(const TpControls *controls)
{
    return controls->actions;
}

TpSwitch tp_controls_state(const TpAction *action, const TpInput *input)
{
    TpSwitch state = {0};
    for (unsigned i = 0; action && i < action->count; i++)
        state = tp_switch_combine(state, tp_control_state(action->bindings[i], input));
    return state;
}

float tp_controls_value(const TpControls *controls, const TpAction *action)
{
    float value = 0;
    for (unsigned i = 0; action && i < action->count; i++) {
        float dead_zone = action->dead_zone < 0 ? controls->actions->dead_zone : action->dead_zone;
        value = fmaxf(
            value, tp_control_value(action->bindings[i], tp_controls_input(controls), dead_zone));
    }
    return value;
}

const TpActions *tp_controls_project(const TpControls *controls)
{
    return controls->project;
}

void tp_controls_set_project(TpControls *controls, TpActions *actions)
{
    tp_actions_free(controls->project);
    controls->project = actions;
    combine_layers(controls);
}

/* The player's bindings */

const TpActions *tp_controls_player(const TpControls *controls)
{
    return controls->player;
}

char *tp_controls_capture_player(const TpControls *controls)
{
    GString *out = g_string_new("{\"version\": 1, \"actions\": ");
    tp_actions_write(controls->player, " ", out);
    return g_string_free(g_string_append(out, "}\n"), false);
}

bool tp_controls_restore_player(TpControls *controls, const char *name, const char *text,
                                GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    tp_actions_free(controls->player);
    controls->player = tp_actions_parse(name, text, diagnostics) ?: tp_actions_new();
    combine_layers(controls);
    return tp_diagnostics_check(diagnostics, error);
}

bool tp_controls_rebind(TpControls *controls, const char *action, unsigned index,
                        const char *control, GError **error)
{
    const TpAction *present = tp_actions_find(controls->actions, action ?: "");
    if (!present)
        return no_such_action(controls, action ?: "", error);
    TpAction changed = *present;
    const TpAction *own = tp_actions_find(controls->player, action);
    changed.dead_zone = own ? own->dead_zone : -1;
    index = MIN(index, changed.count);
    if (!control && index < changed.count) {
        memmove(changed.bindings + index, changed.bindings + index + 1,
                (--changed.count - index) * sizeof(TpInputControl));
    } else if (control) {
        if (index == TP_MAX_BINDINGS)
            return tp_fail(error, TP_ERROR_LIMIT, "an action has at most %d bindings",
                           TP_MAX_BINDINGS);
        if (!tp_control_parse(control, &changed.bindings[index], error))
            return false;
        changed.count = MAX(changed.count, index + 1);
    }
    tp_actions_put(controls->player, &changed);
    combine_layers(controls);
    return true;
}

bool tp_controls_unbind(TpControls *controls, const char *action, GError **error)
{
    if (action && !tp_actions_find(controls->actions, action))
        return no_such_action(controls, action, error);
    GArray *all = controls->player->all;
    for (guint i = all->len; i-- > 0;) {
        if (!action || strcmp(g_array_index(all, TpAction, i).name, action) == 0)
            g_array_remove_index(all, i);
    }
    combine_layers(controls);
    return true;
}
