/* Commands about the game as a whole: its status, play control and screenshots. */
#include "edit/asset-document.h"
#include "edit/clip-preview.h"
#include "edit/handlers.h"
#include "edit/members.h"
#include "edit/prefabs.h"

#include <inttypes.h>
#include <unistd.h>

static void write_files(const TpGame *game, GString *out)
{
    g_autoptr(GPtrArray) files = tp_asset_documents(game);
    bool any_unsaved = false;
    g_string_append(out, ", \"files\": [");
    for (guint i = 0; i < files->len; i++) {
        const TpAssetDocument *file = files->pdata[i];
        bool unsaved = tp_document_unsaved(file->base);
        any_unsaved |= unsaved;
        tp_write_text_member(g_string_append(out, i ? ", {" : "{"), "file",
                             tp_asset_document_path(file));
        g_string_append_printf(out, ", \"id\": %u, \"revision\": %u, \"unsaved\": %s}", file->id,
                               tp_document_revision(file->base), unsaved ? "true" : "false");
    }
    g_string_append_printf(out, "], \"filesUnsaved\": %s", any_unsaved ? "true" : "false");
}

static bool command_status(TpCall *call, GError **error)
{
    static const char *const modes[] = {"edit", "playing", "paused"};
    TpGame *game = call->game;
    GString *out = g_string_append_c(call->result, '{');
    tp_write_text_member(out, "mode", modes[tp_game_mode(game)]);
    g_string_append_printf(out, ", \"frame\": %" PRIu64 ", \"entities\": %u, \"pid\": %d",
                           game->play.frame, tp_world_count(call->stage->world), getpid());
    tp_write_text_member(out, "backend", tp_backend_name(tp_platform_backend(game->platform)));
    tp_write_text_member(out, "sand", game->sand.backend == TP_SAND_GPU ? "gpu" : "cpu");
    g_string_append_printf(out, ", \"unsaved\": %s, \"materialsUnsaved\": %s",
                           tp_game_scene_unsaved(game) ? "true" : "false",
                           game->materials->unsaved ? "true" : "false");
    write_files(game, out);
    tp_clip_preview_write(game, out);
    g_autoptr(GArray) recoverable = tp_documents_recoverable(game->documents);
    g_string_append_printf(out, ", \"recoverable\": %s", recoverable->len ? "true" : "false");
    tp_write_text_member(out, "name", tp_server_name(game->server));
    tp_write_text_member(out, "project", game->project->folder);
    tp_write_text_member(out, "scene", (game->outer_scene ?: game->scene)->scene->path);
    if (game->outer_scene) {
        tp_write_text_member(out, "prefab", game->scene->scene->path);
        g_string_append_printf(out, ", \"prefabUnsaved\": %s",
                               tp_document_unsaved(game->scene->base) ? "true" : "false");
    }
    if (game->program)
        g_string_append(out, ", \"ownMain\": true");
    tp_write_text_member(out, "device", game->device_name);
    g_string_append_printf(out, ", \"world\": %u, \"tools\": %u}", tp_world_id(call->stage->world),
                           tp_server_tool_count(game->server));
    return true;
}

static bool command_play(TpCall *call, GError **error)
{
    return tp_game_play(call->game, false, error);
}

static bool command_pause(TpCall *call, GError **error)
{
    if (tp_game_mode(call->game) == TP_MODE_EDIT)
        return tp_fail(error, TP_ERROR_STATE, "the game is not playing");
    return tp_game_play(call->game, true, error);
}

static bool command_step(TpCall *call, GError **error)
{
    if (!tp_game_play(call->game, true, error))
        return false;
    tp_game_queue_steps(call->game, g_steal_pointer(&call->request), call->arguments.frames);
    return true;
}

static bool command_stop(TpCall *call, GError **error)
{
    if (call->game->program)
        return tp_fail(error, TP_ERROR_STATE,
                       "this program makes its world in code, and has no edit mode; pause it");
    tp_game_stop(call->game);
    return true;
}

static bool command_quit(TpCall *call, GError **error)
{
    call->game->discards_on_quit = call->arguments.discard;
    if (call->arguments.when_alone) {
        call->game->quit_when_alone = true;
    } else {
        g_ptr_array_add(call->game->quitters, g_steal_pointer(&call->request));
        tp_game_quit(call->game);
    }
    return true;
}

static bool command_screenshot(TpCall *call, GError **error)
{
    g_autofree char *path =
        g_canonicalize_filename(call->arguments.path, call->game->project->folder);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (!g_str_has_suffix(lower, ".png") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return tp_fail(error, TP_ERROR_EXISTS, "%s: not saved: the file exists, and is no .png",
                       path);
    return tp_graphics_screenshot(call->game->graphics, call->stage, path, error);
}

static bool command_graphics_lose(TpCall *call, GError **error)
{
    TpDevice *device = tp_platform_device(call->game->platform, error);
    if (!device)
        return false;
    tp_device_lose(device, "a tool asked for that");
    tp_game_recover(call->game);
    return true;
}

static const TpCommand commands[] = {
    {"help", tp_command_help, 0, NULL, NULL, "Every command with its arguments"},
    {"status", command_status, 0, NULL, "world", "What the game is doing"},
    {"play", command_play, TP_CHANGES, NULL, NULL, "Plays a copy of the scene, or resumes"},
    {"pause", command_pause, TP_CHANGES, NULL, NULL, "Pauses play"},
    {"step", command_step, TP_CHANGES, NULL, "frames",
     "Enters paused play, runs some steps, and replies when they are done"},
    {"stop", command_stop, TP_CHANGES, NULL, NULL, "Drops the play world"},
    {"quit", command_quit, 0, NULL, "whenAlone|discard",
     "Ends the game; unsaved edits stay in the journal"},
    {"screenshot", command_screenshot, 0, "path", "world", "Saves the game's view as a PNG"},
    {"graphics.lose", command_graphics_lose, 0, NULL, NULL,
     "Gives the graphics device up as if its driver had failed, to try what a game does then"},
};

TP_COMMAND_SET(game, commands);
