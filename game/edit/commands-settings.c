/* Commands on the settings of the scene and of the project, and on the game's window. */
#include "app/program.h"
#include "edit/commands.h"
#include "edit/handlers.h"
#include "edit/scene-settings.h"

typedef struct {
    bool shown;
} SettingsArguments;

TP_SETTINGS(SettingsArguments, TP_FIELD(shown, .initial = 1, .help = "false hides it again"));

static bool command_scene_get(TpCall *call, GError **error)
{
    TpScene shown = *call->game->scene->scene;
    shown.gravity = call->stage->gravity;
    shown.gravity3d = call->stage->gravity3d;
    g_autofree char *settings = tp_scene_settings_capture(&shown);
    g_string_append(call->result, settings);
    return true;
}

static bool set_in_play(TpCall *call, GError **error)
{
    if (tp_call_has(call, "physics") || tp_call_has(call, "sand"))
        return tp_fail(error, TP_ERROR_STATE, "only the gravity can change during play; %s",
                       tp_stop_advice(call->game));
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpScene settings = {.gravity = call->stage->gravity, .gravity3d = call->stage->gravity3d};
    if (tp_fields_read(&(TpReading){.diagnostics = diagnostics, .strict = true}, TP_TYPE(TpScene),
                       call->json, &settings, NULL, NULL)) {
        call->stage->gravity = settings.gravity;
        call->stage->gravity3d = settings.gravity3d;
    }
    return tp_diagnostics_check(diagnostics, error);
}

static bool command_scene_set(TpCall *call, GError **error)
{
    TpSceneDocument *document = call->game->scene;
    if (call->stage != &document->stage)
        return set_in_play(call, error);
    if (document->scene->is_prefab)
        return tp_fail(error, TP_ERROR_STATE, "a prefab has no settings; close it first");
    JsonNode *sand = tp_json_member(call->json, "sand");
    tp_call_label(call, "%s",
                  !sand                          ? "Change the scene's physics"
                  : JSON_NODE_HOLDS_NULL(sand)   ? "Remove the sand grid"
                  : !document->stage.sand        ? "Add a sand grid"
                  : tp_json_member(sand, "size") ? "Resize the sand grid"
                                                 : "Change the sand's edges");
    return tp_scene_settings_edit(document, call->json, error);
}

static bool command_sand_clear(TpCall *call, GError **error)
{
    TpIVec2 size = tp_sand_size(call->stage->sand);
    g_autofree char *arguments =
        g_strdup_printf("{\"material\": \"air\", \"rect\": [0, 0, %d, %d], \"world\": %u}", size.x,
                        size.y, tp_world_id(call->stage->world));
    return tp_commands_run(call->game, "sand.fill", arguments, NULL, error);
}

/* From the file each time, so that what was changed there is not lost. */
static TpProject *read_project(const TpCall *call, GError **error)
{
    if (call->game->project->is_assumed) {
        tp_fail(error, TP_ERROR_STATE,
                "this program has no project.json; its settings are those that it gives tp_open()");
        return NULL;
    }
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpProject *project = tp_project_load(call->game->project->folder, diagnostics);
    if (!project)
        tp_diagnostics_check(diagnostics, error);
    return project;
}

static bool command_project_get(TpCall *call, GError **error)
{
    g_autoptr(TpProject) project = read_project(call, error);
    if (project)
        tp_project_write(project, call->result);
    return project != NULL;
}

static bool command_project_set(TpCall *call, GError **error)
{
    g_autoptr(TpProject) project = read_project(call, error);
    if (!project || !tp_project_set(project, call->json, error) || !tp_project_save(project, error))
        return false;
    TpProject *running = call->game->project;
    running->window = project->window;
    g_free(running->scene);
    running->scene = g_strdup(project->scene);
    if (tp_call_has(call, "effects"))
        tp_graphics_set_effects(call->game->graphics, running->effects = project->effects);
    return true;
}

static bool command_window_show(TpCall *call, GError **error)
{
    return tp_game_show_window(call->game, ((const SettingsArguments *)call->own)->shown, error);
}

static const TpCommand commands[] = {
    {"scene.get", command_scene_get, 0, NULL, "world", "The scene's settings"},
    {"scene.set", command_scene_set, TP_EDITS, NULL, "physics|gravity|gravity3d|sand|world|merge",
     "Changes the settings that are given; adds, resizes or removes the sand"},
    {"sand.clear", command_sand_clear, TP_EDITS | TP_NEEDS_SAND, NULL, "world|merge",
     "Turns every cell to air"},
    {"project.get", command_project_get, 0, NULL, NULL, "The settings in project.json"},
    {"project.set", command_project_set, TP_CHANGES | TP_OPEN_ARGUMENTS, NULL, NULL,
     "Changes the settings that are given, as project.json has them, and saves that"},
    {"window.show", command_window_show, TP_CHANGES, NULL, "shown",
     "Gives a headless game a window, or hides the window"},
};

static const TpJsonArgument json_arguments[] = {
    {"physics", "\"arcade\" or \"rigid\""},
    {"gravity", "[x, y] in pixels a second squared"},
    {"gravity3d", "[x, y, z] in metres a second squared"},
    {"sand", "{\"size\"?: [width, height], \"edges\"?: \"wall|void|wrap\"}, or null for none"},
    {0},
};

TP_COMMAND_SET(settings, commands, .arguments = TP_TYPE(SettingsArguments),
               .json_arguments = json_arguments);
