#include "app/game.h"

#include "animation/animations.h"
#include "app/input.h"
#include "app/program.h"
#include "app/recording.h"
#include "app/reports.h"
#include "app/saves.h"
#include "app/scripting.h"
#include "app/workbench.h"
#include "audio/audio.h"
#include "edit/asset-document.h"
#include "edit/clip-preview.h"
#include "edit/commands.h"
#include "edit/material-uses.h"
#include "edit/prefabs.h"
#include "script/scripts.h"
#include "ui/layout.h"
#include <tephra/log.h>
#include <tephra/profiler.h>

static bool use_tables(void *context, TpMaterialTables *tables, GError **error)
{
    TpGame *game = context;
    for (const TpStage *stage = NULL; (stage = tp_game_next_stage(game, stage));) {
        if (stage->sand && !tp_sand_set_tables(stage->sand, tables, error))
            return false;
        if (stage->physics && !tp_follow_heirs(game, (TpStage *)stage, error))
            return false;
    }
    return tp_workbench_use_tables(game, tables, error);
}

/* An unknown material stops a game that is about to be played. A scene that is opened for editing
 * has to open, or nobody could mend it. Commands may bring no new ones. */
static TpSceneDocument *load_scene(TpGame *game, const char *path, bool for_editing,
                                   TpDiagnostics *diagnostics)
{
    game->assets.unknown_material = for_editing ? TP_SEVERITY_WARNING : TP_SEVERITY_ERROR;
    TpSceneDocument *scene = tp_scene_document_load(game->store, game->project, path, diagnostics);
    game->assets.unknown_material = TP_SEVERITY_ERROR;
    return scene;
}

static bool finish_scene(TpGame *game, TpSceneDocument *scene, TpDiagnostics *diagnostics,
                         GError **error)
{
    /* The cells of a document must outlive a lost device, and never tick anyway. */
    TpSandDesc sand = game->sand;
    sand.backend = TP_SAND_CPU;
    sand.device = NULL;
    sand.tables = game->materials->tables;
    if (scene)
        tp_scene_document_load_sand(scene, sand, diagnostics);
    if (!tp_report(diagnostics, error))
        return false;
    uint32_t count = tp_world_count(scene->stage.world);
    scene->stage.pixels = tp_pixels_new(&(TpPixelsDesc){scene->stage.world, scene->stage.sand, NULL,
                                                        &game->materials->tables, game->database});
    tp_log_info("opened %s, with %u %s", scene->scene->path, count,
                count == 1 ? "entity" : "entities");
    return true;
}

bool tp_game_open_scene(TpGame *game, const char *path, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpSceneDocument) scene = load_scene(game, path, true, diagnostics);
    if (!finish_scene(game, scene, diagnostics, error))
        return false;
    tp_game_close_prefab(game);
    tp_assets_report(game->database, game->scene->scene->path, NULL);
    tp_document_clear(game->scene->base);
    tp_documents_add(game->documents, scene->base, "scene");
    tp_scene_document_free(game->scene);
    game->scene = g_steal_pointer(&scene);
    tp_assets_forget(game->database);
    return true;
}

bool tp_game_open_prefab(TpGame *game, const char *path, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    game->assets.unknown_material = TP_SEVERITY_WARNING;
    g_autoptr(TpSceneDocument) prefab =
        tp_prefab_document_load(game->store, game->project, path, diagnostics);
    game->assets.unknown_material = TP_SEVERITY_ERROR;
    if (!finish_scene(game, prefab, diagnostics, error))
        return false;
    tp_game_close_prefab(game);
    tp_documents_add(game->documents, prefab->base, "prefab");
    game->outer_scene = game->scene;
    game->scene = g_steal_pointer(&prefab);
    return true;
}

/* Starting. Files come first, so that a mistake in one is reported before a window opens. */

static TpProject *load_project(const TpGameOptions *options, TpDiagnostics *diagnostics)
{
    return options->program ? tp_program_load_project(options, diagnostics)
                            : tp_project_load(options->project, diagnostics);
}

static bool load_files(TpGame *game, const TpGameOptions *options, TpDiagnostics *diagnostics,
                       GError **error)
{
    game->project = load_project(options, diagnostics);
    if (game->project && tp_file_plan_finish(game->project->folder)) {
        tp_project_free(game->project);
        game->project = load_project(options, diagnostics);
    }
    if (game->project)
        game->materials =
            tp_material_document_load(game->project->folder, use_tables, game, diagnostics);
    if (!game->materials)
        return tp_report(diagnostics, error);

    game->database = tp_assets_new(game->project->folder);
    game->audio = tp_audio_new(game->database);
    tp_game_load_actions(game, diagnostics);
    game->store = tp_store_new(0, error);
    game->reader = game->store ? tp_reader_new(tp_store_fd(game->store), error) : NULL;
    if (!game->reader)
        return false;
    game->animations = tp_animations_new(game->store, game->database);
    tp_game_load_scripts(game);
    if (options->mode != TP_MODE_EDIT && tp_scripts_diagnostics(game->scripts)->errors)
        return tp_report(tp_scripts_diagnostics(game->scripts), error);
    game->assets.tables = &game->materials->tables;
    tp_project_check_assets(game->project, &game->assets);
    const char *path = game->replay ? tp_replay_scene(game->replay) : options->scene;
    path = path ?: game->project->scene;
    game->scene = options->program && strcmp(path, TP_PROGRAM_SCENE) == 0
                      ? tp_program_make_scene(game, options->program, diagnostics)
                      : load_scene(game, path, options->mode == TP_MODE_EDIT, diagnostics);
    return game->scene || tp_report(diagnostics, error);
}

static void tool_gone(TpToolId tool, void *context)
{
    TpGame *game = context;
    tp_views_close_all(game->views, tool);
    tp_clip_preview_tool_gone(game, tool);
    tp_input_sources_tool_gone(game->input_sources, tool);
}

static void wake(void *server)
{
    tp_server_wake(server);
}

static bool open_link(TpGame *game, const TpGameOptions *options, GError **error)
{
    g_autofree char *name =
        g_strconcat(game->project->name, options->hidden ? "-preview" : "", NULL);
    game->server = tp_server_new(
        &(TpServerOptions){
            .name = options->closed ? NULL : options->name ?: name,
            .hidden = options->hidden,
            .explicit_name = options->name != NULL,
            .project = game->project->folder,
            .arena_fd = tp_store_fd(game->store),
            .handle = tp_commands_handle,
            .tool_gone = tool_gone,
            .context = game,
        },
        error);
    if (!game->server || options->closed)
        return game->server != NULL;
    game->watcher =
        tp_watcher_new(game->project->folder, game->project->is_assumed ? TP_PROGRAM_FOLDERS : NULL,
                       wake, game->server);
    g_autoptr(GError) log_error = NULL;
    if (!tp_log_open(tp_server_name(game->server), &log_error))
        tp_log_warning("messages go to standard error only: %s", log_error->message);
    tp_log_set_store(game->store);
    g_autoptr(GError) profile_error = NULL;
    if (!tp_profile_open(&profile_error))
        tp_log_warning("there is no profiler: %s", profile_error->message);
    return true;
}

static bool open_platform(TpGame *game, const TpGameOptions *options, GError **error)
{
    const TpProject *project = game->project;
    TpBackend preferred =
        project->backend == TP_PROJECT_BACKEND_VULKAN ? TP_BACKEND_VULKAN : TP_BACKEND_GL;
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "tephra", "pipelines", NULL);
    g_autofree char *icon = g_build_filename(project->folder, "icon.png", NULL);
    game->platform = tp_platform_new(
        &(TpPlatformDesc){
            .title = project->name,
            .icon = icon,
            .size = project->window.size,
            .fullscreen = project->window.fullscreen,
            .no_vsync = !project->window.vsync,
            .backend = options->backend ? *options->backend : preferred,
            .fall_back = !options->backend,
            .cache_folder = cache,
            .headless = options->headless,
        },
        error);
    /* A back end that was asked for by name must start, even if nothing may be drawn. */
    if (!game->platform || (options->backend && !tp_platform_device(game->platform, error)))
        return false;
    game->layout = tp_layout_new(game->database, &project->window.size);
    game->graphics = tp_graphics_new(game->platform, game->database, game->layout);
    tp_graphics_set_effects(game->graphics,
                            options->effects ? *options->effects : game->project->effects);
    game->views = tp_views_new(game->graphics);
    return true;
}

static bool choose_sand(TpGame *game, TpSandChoice choice, GError **error)
{
    g_autoptr(GError) failure = NULL;
    bool wants_device = choice != TP_SAND_CHOICE_CPU || tp_platform_has_window(game->platform);
    TpDevice *device = wants_device ? tp_platform_device(game->platform, &failure) : NULL;
    if (failure && choice == TP_SAND_CHOICE_GPU) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }

    tp_log_scan_modules();
    game->device_name = device ? tp_device_info(device)->name : NULL;
    if (choice == TP_SAND_CHOICE_CPU)
        device = NULL;
    if (device && (choice == TP_SAND_CHOICE_GPU || !tp_device_info(device)->software)) {
        game->sand.backend = TP_SAND_GPU;
        game->sand.device = device;
        tp_log_info("sand runs in compute shaders on %s", game->device_name);
    } else if (device) {
        tp_log_info("sand runs on the CPU, since %s is a software device", game->device_name);
    } else {
        tp_log_info("sand runs on the CPU%s%s", failure ? ": " : "",
                    failure ? failure->message : "");
    }
    return true;
}

static void open_documents(TpGame *game, TpMode mode)
{
    game->documents = tp_documents_new(game->project->folder);
    tp_documents_add(game->documents, game->materials->base, "materials");
    tp_documents_add(game->documents, game->scene->base, "scene");
    g_autoptr(GArray) left =
        mode == TP_MODE_EDIT ? tp_documents_recoverable(game->documents) : NULL;
    for (guint i = 0; left && i < left->len; i++)
        tp_log_warning("%s has unsaved edits from an earlier run; scene.recover brings them back",
                       g_array_index(left, TpRecoverable, i).file);
}

static void leave_documents(TpGame *game)
{
    const GPtrArray *open = tp_documents_open(game->documents);
    for (guint i = 0; i < open->len; i++) {
        if (game->discards_on_quit)
            tp_document_clear(open->pdata[i]);
        else if (tp_document_unsaved(open->pdata[i]))
            tp_log_warning("quitting with unsaved edits to %s; they stay in the journal",
                           tp_document_history(open->pdata[i])->file);
    }
}

static bool open_players_files(TpGame *game, const TpGameOptions *options, GError **error)
{
    game->storage =
        game->replay ? tp_replay_take_storage(game->replay) : tp_storage_new(game->project->name);
    game->values = tp_values_new(game->storage);
    if (options->record)
        game->recorder = tp_recorder_new(options->record, game->scene->scene->path, game->sand.seed,
                                         game->storage, error);
    return !options->record || game->recorder;
}

TpGame *tp_game_new(const TpGameOptions *options, GError **error)
{
    g_autoptr(TpGame) game = g_new0(TpGame, 1);
    game->quitters = g_ptr_array_new();
    game->input_sources = tp_input_sources_new();
    game->controls = tp_controls_new();
    game->is_for_editing = options->mode == TP_MODE_EDIT;
    if (options->replay && !(game->replay = tp_replay_new(options->replay, error)))
        return NULL;
    game->discards_on_quit = game->replay != NULL;
    game->sand.seed = game->replay ? tp_replay_seed(game->replay) : options->seed;
    game->sand.threads = options->sand_threads;

    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    if (!load_files(game, options, diagnostics, error) || !open_link(game, options, error) ||
        !open_platform(game, options, error) || !choose_sand(game, options->sand, error) ||
        !finish_scene(game, game->scene, diagnostics, error) ||
        !open_players_files(game, options, error))
        return NULL;
    tp_game_watch_scripts(game);
    open_documents(game, options->mode);
    if (options->mode != TP_MODE_EDIT &&
        !tp_game_play(game, options->mode == TP_MODE_PAUSED, error))
        return NULL;
    tp_game_changed(game);
    return g_steal_pointer(&game);
}

void tp_game_free(TpGame *game)
{
    if (!game)
        return;
    tp_game_stop(game);
    tp_clip_preview_end(game);
    if (game->documents)
        leave_documents(game);

    tp_workbench_free(game->workbench);
    tp_asset_documents_free(game);
    tp_scene_document_free(game->scene);
    tp_scene_document_free(game->outer_scene);
    tp_material_document_free(game->materials);
    tp_documents_free(game->documents);
    tp_views_free(game->views);
    tp_graphics_free(game->graphics);
    tp_layout_free(game->layout);
    tp_animations_free(game->animations);
    tp_audio_free(game->audio);
    tp_assets_free(game->database);
    g_clear_pointer(&game->platform, tp_platform_free);
    tp_watcher_free(game->watcher);
    tp_game_free_scripts(game);
    tp_recorder_free(game->recorder);
    tp_replay_free(game->replay);
    tp_values_free(game->values);
    tp_storage_free(game->storage);
    tp_controls_free(game->controls);
    tp_input_sources_free(game->input_sources);
    tp_profile_close();
    tp_log_close();
    for (guint i = 0; i < game->quitters->len; i++)
        tp_request_reply(game->quitters->pdata[i], NULL);
    g_ptr_array_unref(game->quitters);
    g_clear_pointer(&game->server, tp_server_free);
    tp_reader_free(game->reader);
    tp_store_free(game->store);
    g_clear_pointer(&game->project, tp_project_free);
    g_free(game->title);
    g_free(game);
}

/* State */

TpStage *tp_game_stage(TpGame *game)
{
    return game->play.stage ? game->play.stage : &game->scene->stage;
}

const TpStage *tp_game_next_stage(const TpGame *game, const TpStage *stage)
{
    const TpStage *edited = &(game->outer_scene ?: game->scene)->stage;
    return !stage ? edited : stage == edited ? game->play.stage : stage->beneath;
}

TpMode tp_game_mode(const TpGame *game)
{
    return !game->play.stage ? TP_MODE_EDIT : game->play.paused ? TP_MODE_PAUSED : TP_MODE_PLAYING;
}

void tp_game_changed(TpGame *game)
{
    /* Tools ask for the status when the scene's revision changes, and so hear of the files too. */
    uint32_t files_revision = tp_asset_documents_show(game);
    game->window_stale = true;
    tp_views_invalidate(game->views);
    TpStatus status = {
        .mode = tp_game_mode(game),
        .world = tp_world_id(tp_game_stage(game)->world),
        .frame = game->play.frame,
        .scene_unsaved = tp_game_scene_unsaved(game),
        .scene_revision = tp_document_revision(game->scene->base) + files_revision,
        .materials_unsaved = game->materials->unsaved,
        .materials_revision = tp_material_document_revision(game->materials),
    };
    tp_store_publish(game->store, &status);
}

void tp_game_quit(TpGame *game)
{
    game->quitting = true;
    tp_server_wake(game->server);
}
