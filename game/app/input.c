#include "app/input.h"

#include "app/game.h"
#include <string.h>
#include <tephra/log.h>
#include <tephra/ui.h>

#define BINDINGS_FILE "bindings.json"

bool tp_game_load_actions(TpGame *game, TpDiagnostics *diagnostics)
{
    TpActions *actions = tp_actions_load(game->project->folder, diagnostics);
    if (actions)
        tp_controls_set_project(game->controls, actions);
    return actions != NULL;
}

static bool read_bindings(TpGame *game, TpControls *controls, GError **error)
{
    g_autofree char *path = tp_storage_path(game->storage, BINDINGS_FILE);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) bytes = tp_storage_read(game->storage, BINDINGS_FILE, &failure);
    if (!tp_controls_restore_player(controls, path, bytes ? g_bytes_get_data(bytes, NULL) : "{}",
                                    error))
        return false;
    return bytes || failure->code == TP_ERROR_NOT_FOUND ||
           tp_fail(error, failure->code, "%s: %s", path, failure->message);
}

/* A file that cannot be read may be from a newer version, so it is moved aside and not replaced. */
static bool save_bindings(TpGame *game, GError **error)
{
    TpControls *trial = tp_controls_new();
    bool readable = read_bindings(game, trial, NULL);
    tp_controls_free(trial);
    char *text = tp_controls_capture_player(game->controls);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return (readable ||
            tp_storage_rename(game->storage, BINDINGS_FILE, BINDINGS_FILE ".damaged", error)) &&
           tp_storage_write(game->storage, BINDINGS_FILE, bytes, error);
}

void tp_game_start_input(TpGame *game)
{
    tp_input_sources_forget(game->input_sources);
    tp_controls_reset(game->controls);
    g_autoptr(GError) error = NULL;
    if (!read_bindings(game, game->controls, &error))
        tp_log_warning("%s; the project's own bindings are used", error->message);
}

const TpInput *tp_game_poll_input(TpGame *game)
{
    tp_platform_want_gamepads(game->platform,
                              tp_input_sources_gamepads_wanted(game->input_sources));
    const TpStage *stage = game->play.stage;
    tp_platform_want_text(game->platform, stage && tp_has(stage->world, stage->ui.focus, UiEntry));
    const TpInput *input = tp_platform_poll(game->platform);
    tp_input_sources_add_window(game->input_sources, input, tp_game_mode(game) == TP_MODE_PLAYING);
    return input;
}

bool tp_game_uses_key(const TpGame *game, TpKey key)
{
    TpInput input = {0};
    input.keys[key].down = true;
    const GArray *all = tp_controls_actions(game->controls)->all;
    for (guint i = 0; game->play.stage && i < all->len; i++) {
        if (tp_controls_state(&g_array_index(all, TpAction, i), &input).down)
            return true;
    }
    return false;
}

TpCamera tp_camera(TpGame *game)
{
    const TpInput *input = tp_input(game);
    const TpStage *stage = tp_game_stage(game);
    TpViewing viewing = {input->size.x > 0 ? input->size : game->project->window.size, input->scale,
                         tp_stage_sand_size(stage)};
    return tp_view_through(stage->world, &viewing);
}

/* The API */

const TpInput *tp_input(TpGame *game)
{
    return tp_controls_input(game->controls);
}

static TpSwitch state_of(TpGame *game, const char *action)
{
    return tp_controls_state(tp_controls_action(game->controls, action), tp_input(game));
}

bool tp_action_down(TpGame *game, const char *action)
{
    TpSwitch state = state_of(game, action);
    return state.down || state.pressed;
}

bool tp_action_pressed(TpGame *game, const char *action)
{
    return state_of(game, action).pressed;
}

bool tp_action_released(TpGame *game, const char *action)
{
    return state_of(game, action).released;
}

float tp_action_value(TpGame *game, const char *action)
{
    return tp_controls_value(game->controls, tp_controls_action(game->controls, action));
}

float tp_action_axis(TpGame *game, const char *negative, const char *positive)
{
    return tp_action_value(game, positive) - tp_action_value(game, negative);
}

TpVec2 tp_action_vector(TpGame *game, const char *left, const char *right, const char *down,
                        const char *up)
{
    TpVec2 vector = {tp_action_axis(game, left, right), tp_action_axis(game, down, up)};
    float length = fmaxf(sqrtf(vector.x * vector.x + vector.y * vector.y), 1);
    return (TpVec2){vector.x / length, vector.y / length};
}

TpVec2 tp_input_pointer(TpGame *game)
{
    const TpInput *input = tp_input(game);
    TpCamera camera = tp_camera(game);
    return tp_camera_to_world(&camera, input->pointer);
}

const char *tp_input_pressed_control(TpGame *game)
{
    TpInputControl control;
    return tp_control_find_pressed(tp_input(game), &control) ? tp_control_name(control) : NULL;
}

const char *tp_action_name(TpGame *game, unsigned index)
{
    const GArray *all = tp_controls_actions(game->controls)->all;
    return index < all->len ? g_array_index(all, TpAction, index).name : NULL;
}

const char *tp_action_binding(TpGame *game, const char *action, unsigned index)
{
    const TpAction *found = tp_controls_action(game->controls, action);
    return found && index < found->count ? tp_control_name(found->bindings[index]) : NULL;
}

bool tp_action_rebind(TpGame *game, const char *action, unsigned index, const char *control,
                      GError **error)
{
    return tp_controls_rebind(game->controls, action, index, control, error) &&
           save_bindings(game, error);
}

bool tp_action_reset(TpGame *game, const char *action, GError **error)
{
    return tp_controls_unbind(game->controls, action, error) && save_bindings(game, error);
}
