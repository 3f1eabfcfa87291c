/* Commands about the game as a whole: its status, play control and screenshots. */
#include "edit/handlers.h"

#include <inttypes.h>
#include <unistd.h>

static void write_text(GString *out, const char *key, const char *text)
{
    tp_json_write_key(out, key);
    tp_json_write_string(out, text);
}

bool tp_command_status(TpCall *call, GError **error)
{
    static const char *const modes[] = {"edit", "playing", "paused"};
    TpGame *game = call->game;
    GString *out = g_string_append_c(call->result, '{');
    write_text(out, "mode", modes[tp_game_mode(game)]);
    g_string_append_printf(out, ", \"frame\": %" PRIu64 ", \"entities\": %u, \"pid\": %d",
                           game->play.frame, tp_world_count(call->stage->world), getpid());
    write_text(out, "backend", tp_backend_name(tp_platform_backend(game->platform)));
    write_text(out, "sand", game->sand.backend == TP_SAND_GPU ? "gpu" : "cpu");
    g_string_append_printf(out, ", \"unsaved\": %s, \"materialsUnsaved\": %s",
                           tp_history_unsaved(game->scene->history) ? "true" : "false",
                           game->materials->unsaved ? "true" : "false");
    write_text(out, "name", tp_server_name(game->server));
    write_text(out, "project", game->project->folder);
    write_text(out, "scene", game->scene->scene->path);
    write_text(out, "device", game->device_name);
    g_string_append_printf(out, ", \"world\": %u, \"tools\": %u}", tp_world_id(call->stage->world),
                           tp_server_tool_count(game->server));
    return true;
}

bool tp_command_play(TpCall *call, GError **error)
{
    return tp_game_play(call->game, false, error);
}

bool tp_command_pause(TpCall *call, GError **error)
{
    if (tp_game_mode(call->game) == TP_MODE_EDIT)
        return tp_fail(error, TP_ERROR_STATE, "the game is not playing");
    return tp_game_play(call->game, true, error);
}

bool tp_command_step(TpCall *call, GError **error)
{
    if (!tp_game_play(call->game, true, error))
        return false;
    tp_game_queue_steps(call->game, g_steal_pointer(&call->request), call->arguments.frames);
    return true;
}

bool tp_command_stop(TpCall *call, GError **error)
{
    tp_game_stop(call->game);
    return true;
}

bool tp_command_quit(TpCall *call, GError **error)
{
    if (call->arguments.when_alone) {
        call->game->quit_when_alone = true;
    } else {
        g_ptr_array_add(call->game->quitters, g_steal_pointer(&call->request));
        tp_game_quit(call->game);
    }
    return true;
}

bool tp_command_screenshot(TpCall *call, GError **error)
{
    g_autofree char *path =
        g_canonicalize_filename(call->arguments.path, call->game->project->folder);
    return tp_graphics_screenshot(call->game->graphics, call->stage, path, error);
}

bool tp_command_graphics_lose(TpCall *call, GError **error)
{
    TpDevice *device = tp_platform_device(call->game->platform, error);
    if (!device)
        return false;
    tp_device_lose(device, "a tool asked for that");
    return tp_game_recover(call->game);
}
