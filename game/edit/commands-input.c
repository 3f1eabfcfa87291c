/* Commands by which a tool plays the game, and edits its actions. */
#include "app/input.h"
#include "edit/handlers.h"

#include <string.h>
#include <tephra/files.h>

#define MAX_COORDINATE 1e6

typedef struct {
    TpVec2 pointer;
    TpVec2 wheel;
    bool release_all;
    bool gamepads;
} InputArguments;

TP_SETTINGS(
    InputArguments,
    TP_FIELD(pointer, .min = -MAX_COORDINATE, .max = MAX_COORDINATE,
             .help = "[x, y] in pixels from the top left of the view, or of the window"),
    TP_FIELD(wheel, .min = -MAX_COORDINATE, .max = MAX_COORDINATE,
             .help = "[x, y] in notches; positive is to the right, and away from the player"),
    TP_FIELD(release_all, .help = "true first releases all that this tool holds"),
    TP_FIELD(gamepads, .help = "true has the game read real gamepads without the focus"));

static const TpJsonArgument json_arguments[] = {
    {"down", "controls to press: \"key:Space\", \"mouse:left\", \"pad:a\", or a key's scancode"},
    {"tap", "controls to press and release"},
    {"up", "controls to release"},
    {"typed", "text for the UiEntry that has the focus"},
    {"pad", "{\"number\", \"leftStick\", \"rightStick\", \"leftTrigger\", \"rightTrigger\"}"},
    {"actions", "{\"jump\": [\"key:Space\", \"pad:a\"], ...}: all of the project's"},
    {"deadZone", "0 to 0.9 of the way of a stick or trigger"},
    {0},
};

typedef struct {
    uint32_t number;
    TpVec2 left_stick;
    TpVec2 right_stick;
    float left_trigger;
    float right_trigger;
} SentPad;

TP_SETTINGS(SentPad, TP_FIELD(number, .initial = 1, .min = 1, .max = TP_MAX_PADS),
            TP_FIELD(left_stick, .min = -1, .max = 1), TP_FIELD(right_stick, .min = -1, .max = 1),
            TP_FIELD(left_trigger, .min = 0, .max = 1),
            TP_FIELD(right_trigger, .min = 0, .max = 1));

static bool read_pad(JsonNode *node, SentPad *sent, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpType type = *TP_TYPE(SentPad);
    type.name = "pad";
    tp_fields_read(&(TpReading){.diagnostics = diagnostics, .strict = true}, &type, node, sent,
                   NULL, NULL);
    return tp_diagnostics_check(diagnostics, error);
}

static bool send_axes(JsonNode *node, TpInput *input, GError **error)
{
    /* Twice: the number says which pad the values that are left out come from. */
    SentPad sent = {.number = 1};
    if (!read_pad(node, &sent, error))
        return false;
    TpPad *pad = &input->pads[sent.number - 1];
    sent =
        (SentPad){sent.number, pad->sticks[0], pad->sticks[1], pad->triggers[0], pad->triggers[1]};
    read_pad(node, &sent, NULL);
    pad->sticks[0] = sent.left_stick;
    pad->sticks[1] = sent.right_stick;
    pad->triggers[0] = sent.left_trigger;
    pad->triggers[1] = sent.right_trigger;
    tp_switch_set(&pad->plugged, true);
    tp_pad_follow_axes(pad);
    return true;
}

static bool read_control(JsonNode *node, TpInputControl *control, GError **error)
{
    if (tp_json_string(node))
        return tp_control_parse(tp_json_string(node), control, error);
    int64_t key = 0;
    bool read = tp_json_integer(node, 1, TP_KEY_COUNT - 1, &key, error);
    *control = (TpInputControl){TP_INPUT_KEY, key};
    return read;
}

static bool send_controls(JsonNode *json, const char *argument, TpInput *input, GError **error)
{
    JsonNode *node = tp_json_member(json, argument);
    JsonArray *list = node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    guint count = list ? json_array_get_length(list) : node != NULL;
    for (guint i = 0; i < count; i++) {
        TpInputControl control;
        if (!read_control(list ? json_array_get_element(list, i) : node, &control, error)) {
            g_prefix_error(error, "%s: ", argument);
            return false;
        }
        if (strcmp(argument, "up") != 0)
            tp_control_set(control, input, true);
        if (strcmp(argument, "down") != 0)
            tp_control_set(control, input, false);
    }
    return true;
}

static bool command_input_send(TpCall *call, GError **error)
{
    TpGame *game = call->game;
    if (!call->request)
        return tp_fail(error, TP_ERROR_STATE, "only a tool can send input");
    TpToolId tool = tp_request_tool(call->request);
    InputArguments sent = *(const InputArguments *)call->own;
    const TpView *view = NULL;
    if (tp_call_has(call, "view") &&
        !(view = tp_views_find(game->views, tool, call->arguments.view, error)))
        return false;

    TpInput input = *tp_input_sources_edit(game->input_sources, tool);
    if (sent.release_all)
        tp_input_release_all(&input);
    input.moved = tp_call_has(call, "pointer");
    input.pointer = sent.pointer;
    input.size = view ? view->camera.size : (TpIVec2){0};
    input.scale = view ? view->scale : 0;
    input.wheel = sent.wheel;
    JsonNode *pad = tp_json_member(call->json, "pad");
    if ((pad && !send_axes(pad, &input, error)) ||
        !send_controls(call->json, "down", &input, error) ||
        !send_controls(call->json, "tap", &input, error) ||
        !send_controls(call->json, "up", &input, error))
        return false;

    JsonNode *typed = tp_json_member(call->json, "typed");
    if (typed && !(tp_json_string(typed) && tp_input_type(&input, tp_json_string(typed))))
        return tp_fail(error, TP_ERROR_INVALID, "typed: expected a text of under %d bytes",
                       TP_TYPED_BYTES);

    *tp_input_sources_edit(game->input_sources, tool) = input;
    tp_input_sources_commit(game->input_sources, tool);
    if (tp_call_has(call, "gamepads"))
        tp_input_sources_want_gamepads(game->input_sources, tool, sent.gamepads);
    return true;
}

static bool command_input_state(TpCall *call, GError **error)
{
    const TpControls *controls = call->game->controls;
    const TpInput *input = tp_controls_input(controls);
    const GArray *all = tp_controls_actions(controls)->all;
    GString *out = g_string_append(call->result, "{\"actions\": {");
    for (guint i = 0; i < all->len; i++) {
        const TpAction *action = &g_array_index(all, TpAction, i);
        TpSwitch state = tp_controls_state(action, input);
        tp_json_write_key(out, action->name);
        g_string_append_printf(out, "{\"pressed\": %s, \"released\": %s, \"value\": ",
                               state.pressed ? "true" : "false", state.released ? "true" : "false");
        tp_json_write_float(out, tp_controls_value(controls, action));
        g_string_append_c(out, '}');
    }
    TpVec2 pointer = tp_input_pointer(call->game);
    g_string_append(out, "}, \"pointer\": [");
    tp_json_write_float(out, pointer.x);
    tp_json_write_float(g_string_append(out, ", "), pointer.y);
    g_string_append(out, "], \"pads\": [");
    for (int i = 0, listed = 0; i < TP_MAX_PADS; i++) {
        if (input->pads[i].plugged.down)
            g_string_append_printf(out, "%s%d", listed++ ? ", " : "", i + 1);
    }
    g_string_append(out, "]}");
    return true;
}

static bool command_input_get(TpCall *call, GError **error)
{
    const TpActions *project = tp_controls_project(call->game->controls);
    g_autoptr(TpActions) built_in = tp_actions_built_in();
    GString *out = g_string_append(call->result, "{\"deadZone\": ");
    tp_json_write_float(out, project->dead_zone);
    tp_actions_write(project, " ", g_string_append(out, ", \"actions\": "));
    tp_actions_write(built_in, " ", g_string_append(out, ", \"builtIn\": "));
    tp_actions_write(tp_controls_player(call->game->controls), " ",
                     g_string_append(out, ", \"player\": "));
    g_string_append_c(out, '}');
    return true;
}

static bool command_input_set(TpCall *call, GError **error)
{
    g_autofree char *file = g_build_filename(call->game->project->folder, TP_ACTIONS_FILE, NULL);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    /* What is in a broken file is someone's work in progress. */
    g_autoptr(TpActions) old = tp_actions_load(call->game->project->folder, diagnostics);
    g_autoptr(TpActions) actions = old ? tp_actions_read(call->json, NULL, diagnostics) : NULL;
    if (!actions)
        return tp_diagnostics_check(diagnostics, error);
    if (!tp_call_has(call, "deadZone"))
        actions->dead_zone = old->dead_zone;
    if (!tp_call_has(call, "actions"))
        g_array_append_vals(actions->all, old->all->data, old->all->len);
    g_autofree char *text = tp_actions_text(actions);
    if (!tp_file_save(file, text, strlen(text), error))
        return false;
    tp_controls_set_project(call->game->controls, g_steal_pointer(&actions));
    return true;
}

static const TpCommand commands[] = {
    {"input.send", command_input_send, 0, NULL,
     "releaseAll|view|pointer|wheel|pad|down|tap|up|typed|gamepads",
     "Plays the game; what a tool holds is released when it goes"},
    {"input.state", command_input_state, 0, NULL, NULL,
     "The actions, pointer and gamepads as the last frame saw them"},
    {"input.get", command_input_get, 0, NULL, NULL,
     "The project's actions, the built-in ones, and the player's rebindings"},
    {"input.set", command_input_set, 0, NULL, "actions|deadZone",
     "Writes the project's input.json"},
};

TP_COMMAND_SET(input, commands, .arguments = TP_TYPE(InputArguments),
               .json_arguments = json_arguments);
