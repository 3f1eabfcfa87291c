/* The scene stack: a list of stages from the top down. Changes wait for the end of the frame, since
 * the code that asks for one is running in the scene that it may end. */
#include "app/game.h"

#include "app/reports.h"
#include "app/saves.h"
#include "script/runner.h"
#include "script/scripts.h"
#include <tephra/files.h>
#include <tephra/log.h>

/* Scenes that do nothing but change to one another must not hold the frame for ever. */
#define MAX_CHANGES_A_FRAME 64

void tp_game_enter(TpGame *game, TpStage *stage)
{
    game->running = stage;
    game->world = stage->world;
    tp_world_begin_write(stage->world);
    if (stage->beneath)
        tp_world_begin_write(stage->beneath->world);
}

void tp_game_leave(TpGame *game, TpStage *stage)
{
    if (stage->beneath)
        tp_world_end_write(stage->beneath->world);
    tp_world_end_write(stage->world);
    game->running = game->play.stage;
    game->world = game->running ? game->running->world : NULL;
}

static TpStage *with_runner(TpGame *game, TpStage *stage)
{
    if (stage)
        stage->runner = tp_runner_new(game, stage->world, stage->scene->path);
    return stage;
}

static TpSandDesc sand_for_play(const TpGame *game)
{
    TpSandDesc sand = game->sand;
    sand.seed = game->play.seed;
    return sand;
}

TpStage *tp_game_make_stage(TpGame *game, TpScene *scene, GBytes *cells, GError **error)
{
    TpSandDesc sand = sand_for_play(game);
    TpPixelsDesc pixels = {.tables = &game->materials->tables, .assets = game->database};
    return with_runner(game, tp_stage_from_scene(scene, cells, &sand, &pixels, error));
}

TpStage *tp_game_load_stage(TpGame *game, const char *path, GError **error)
{
    g_autofree char *clean = tp_path_resolve(game->project->folder, path, NULL, NULL);
    if (g_strcmp0(clean, game->scene->scene->path) == 0) {
        TpSandDesc sand = sand_for_play(game);
        TpStage *stage = tp_stage_copy(&game->scene->stage, &sand, error);
        if (stage)
            stage->scene = game->scene->scene;
        return with_runner(game, stage);
    }
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    game->project->forgives_prefabs = true;
    g_autoptr(TpScene) scene = tp_scene_load(game->store, game->project, path, diagnostics);
    game->project->forgives_prefabs = false;
    if (!tp_report(diagnostics, error))
        return NULL;
    g_autoptr(GBytes) cells = g_steal_pointer(&scene->cells);
    return tp_game_make_stage(game, g_steal_pointer(&scene), cells, error);
}

static unsigned depth_of(const TpStage *stage)
{
    return stage ? 1 + depth_of(stage->beneath) : 0;
}

unsigned tp_game_depth(const TpGame *game)
{
    return depth_of(game->play.stage) + game->play.depth_change;
}

void tp_game_change_scenes(TpGame *game, TpSceneChange change)
{
    game->play.depth_change += (int)depth_of(change.stage) - (int)change.pops;
    change.slots_first = g_steal_pointer(&game->play.slots_to_save);
    g_queue_push_tail(&game->play.scene_changes, g_memdup2(&change, sizeof change));
}

static void free_change(void *data)
{
    TpSceneChange *change = data;
    tp_stages_free(change->stage);
    g_clear_pointer(&change->slots_first, g_ptr_array_unref);
    g_free(change->text);
    g_free(change);
}

/* `heir` is the stage that replaces it, or NULL. */
static void pop(TpGame *game, TpStage *heir)
{
    TpStage *stage = game->play.stage;
    tp_game_enter(game, stage);
    tp_runner_shut_down(stage->runner);
    game->play.stage = stage->beneath;
    tp_game_leave(game, stage);
    if (heir)
        tp_stage_hand_on(stage, heir);
    tp_stage_free(stage);
}

static void push(TpGame *game, TpStage *stage, bool resumes)
{
    if (stage->beneath)
        push(game, stage->beneath, resumes);
    stage->beneath = game->play.stage;
    game->play.stage = stage;
    tp_game_enter(game, stage);
    tp_runner_start(stage->runner, tp_scripts_module(game->scripts), resumes);
    tp_update_transforms(stage->world);
    tp_game_leave(game, stage);
}

static void settle_top(TpGame *game)
{
    tp_game_enter(game, game->play.stage);
    tp_runner_settle(game->play.stage->runner);
    tp_game_leave(game, game->play.stage);
}

static void apply(TpGame *game, TpSceneChange *change)
{
    if (change->slots_first) {
        tp_game_write_slots(game, &change->slots_first);
        settle_top(game);
    }
    for (unsigned i = 0; i < change->pops; i++) {
        game->play.depth_change++;
        pop(game, change->resumes ? NULL : change->stage);
    }
    for (const TpStage *each = change->stage; each; each = each->beneath)
        game->play.depth_change--;
    if (change->resumes)
        game->play.random = change->random;
    if (change->stage)
        push(game, g_steal_pointer(&change->stage), change->resumes);
    if (change->event)
        tp_runner_emit(game->play.stage->runner, &(TpEvent){change->event, .text = change->text});
    settle_top(game);
}

bool tp_game_apply_scene_changes(TpGame *game)
{
    TpPlay *play = &game->play;
    unsigned count = 0;
    for (; play->scene_changes.length > 0 && count < MAX_CHANGES_A_FRAME; count++) {
        TpSceneChange *change = g_queue_pop_head(&play->scene_changes);
        apply(game, change);
        free_change(change);
        tp_motion_clear(&play->motion);
    }
    return count > 0;
}

void tp_game_clear_scenes(TpGame *game)
{
    while (game->play.stage)
        pop(game, NULL);
    g_queue_clear_full(&game->play.scene_changes, free_change);
}

/* The API */

static bool load_and_change(TpGame *game, const char *path, unsigned pops, bool shows_beneath)
{
    g_autoptr(GError) error = NULL;
    TpStage *stage = NULL;
    if (tp_game_depth(game) - pops >= TP_MAX_SCENES)
        tp_fail(&error, TP_ERROR_LIMIT, "the stack holds at most %d scenes", TP_MAX_SCENES);
    else
        stage = tp_game_load_stage(game, path, &error);
    if (!stage) {
        tp_log_error("cannot go to the scene %s: %s", path, error->message);
        return false;
    }
    stage->shows_beneath = shows_beneath;
    tp_game_change_scenes(game, (TpSceneChange){pops, stage});
    return true;
}

bool tp_push_scene(TpGame *game, const char *path, TpBeneath beneath)
{
    return load_and_change(game, path, 0, beneath == TP_SHOW_BENEATH);
}

bool tp_change_scene(TpGame *game, const char *path)
{
    /* After a pop in the same frame, it is no longer this scene that is replaced. */
    bool shows_beneath = game->running->shows_beneath && game->play.depth_change == 0;
    return load_and_change(game, path, 1, shows_beneath);
}

bool tp_pop_scene(TpGame *game, const char *result)
{
    if (tp_game_depth(game) < 2) {
        tp_log_error("cannot pop the scene %s: there is none beneath it", tp_scene_path(game));
        return false;
    }
    tp_game_change_scenes(game, (TpSceneChange){1, .event = "resumed", .text = g_strdup(result)});
    return true;
}

const char *tp_scene_path(const TpGame *game)
{
    return game->running->scene->path;
}

unsigned tp_scene_depth(const TpGame *game)
{
    return depth_of(game->running);
}

TpWorld *tp_world_beneath(const TpGame *game)
{
    return game->running->beneath ? game->running->beneath->world : NULL;
}
