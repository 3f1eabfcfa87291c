#include "app/reload.h"

#include "app/input.h"
#include "app/reports.h"
#include "edit/asset-document.h"
#include "edit/clip-preview.h"
#include "edit/prefabs.h"
#include <string.h>
#include <tephra/events.h>
#include <tephra/log.h>
#include <tephra/tilemap.h>

static void announce(TpGame *game, const char *path)
{
    tp_log_info("reloaded %s", path);
    if (game->play.stage)
        tp_emit(game, "asset-changed", .text = path);
}

/* Returns whether the file was taken. */
static bool report(TpGame *game, const char *path, const TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    bool is_good = tp_diagnostics_check(diagnostics, &error);
    if (is_good)
        tp_report(diagnostics, NULL);
    tp_assets_report(game->database, path, is_good ? NULL : error->message);
    return is_good;
}

/* Editors leave backups and swap files about. */
static bool is_material_file(const char *path)
{
    g_autofree char *top = g_strndup(path, strcspn(path, "/"));
    return tp_names_find("materials|categories|experiments|graphs", top) >= 0 &&
           (g_str_has_suffix(path, ".json") || !strchr(path, '.'));
}

/* They are read as a set, so one problem stands for them all. */
static void reload_materials(TpGame *game, const char *changed)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    const TpMaterialTables *before = game->materials->tables;
    tp_material_document_files_changed(game->materials, diagnostics);
    if (report(game, "materials", diagnostics) && game->materials->tables != before)
        announce(game, changed);
}

static void reload_prefab(TpGame *game, const char *path)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    bool is_used = tp_scene_uses_prefab(game->scene->scene, path) ||
                   (game->outer_scene && tp_scene_uses_prefab(game->outer_scene->scene, path));
    if (is_used)
        tp_game_prefab_changed(game, path, diagnostics);
    for (const TpStage *stage = game->play.stage; stage; stage = stage->beneath) {
        if (stage->owns_scene && tp_scene_uses_prefab(stage->scene, path)) {
            tp_scene_renew_prefab(stage->scene, path, diagnostics);
            is_used = true;
        }
    }
    if (report(game, path, diagnostics) && is_used)
        announce(game, path);
}

/* Scenes */

static void copy_maps(TpWorld *from, TpWorld *to)
{
    tp_world_begin_write(to);
    TpRows rows = tp_query(from, .with = {TP_ID(Tilemap)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            TpIdBuffer buffer;
            Tilemap *map =
                tp_get(to, tp_find_id(to, tp_id(from, tp_rows_entity(&rows, i), buffer)), Tilemap);
            if (map)
                *map = tp_column(&rows, Tilemap)[i];
        }
    }
    tp_world_end_write(to);
}

static void reload_maps_in_play(TpGame *game, const char *path)
{
    g_autoptr(TpScene) fresh = NULL;
    for (const TpStage *stage = game->play.stage; stage; stage = stage->beneath) {
        if (strcmp(stage->scene->path, path) != 0)
            continue;
        g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
        fresh = fresh ?: tp_scene_load(game->store, game->project, path, diagnostics);
        if (!report(game, path, diagnostics))
            return;
        copy_maps(fresh->world, stage->world);
    }
    if (fresh)
        announce(game, path);
}

/* Not during play, which runs on its prefabs, nor while a prefab is open in its place. */
static void reopen_scene(TpGame *game)
{
    if (!game->scene_file_changed || game->play.stage || game->outer_scene)
        return;
    game->scene_file_changed = false;
    g_autofree char *path = g_strdup(game->scene->scene->path);
    g_autoptr(GError) error = NULL;
    if (!tp_scene_document_changed_on_disk(game->scene))
        return;
    g_autoptr(GPtrArray) play_edits = tp_play_edits_list(game->scene->play_edits);
    if (tp_document_unsaved(game->scene->base) || play_edits->len > 0)
        tp_fail(&error, TP_ERROR_STATE, "%s: it has changed on disk, but has unsaved edits here",
                path);
    else
        tp_game_open_scene(game, path, &error);
    tp_assets_report(game->database, path, error ? error->message : NULL);
    tp_game_changed(game);
}

static void reload_scene(TpGame *game, const char *path)
{
    const TpSceneDocument *edited = game->outer_scene ?: game->scene;
    bool is_edited = strcmp(path, edited->scene->path) == 0;
    if (is_edited && !game->scene_file_changed && !tp_scene_document_changed_on_disk(edited)) {
        tp_assets_report(game->database, path, NULL);
        return;
    }
    game->scene_file_changed |= is_edited || g_strcmp0(path, edited->scene->sand.cells) == 0;
    reload_maps_in_play(game, path);
}

static void reload_paths(TpGame *game, const GPtrArray *paths)
{
    const char *material = NULL;
    for (guint i = 0; i < paths->len; i++)
        material = is_material_file(paths->pdata[i]) ? paths->pdata[i] : material;
    if (material)
        reload_materials(game, material);

    for (guint i = 0; i < paths->len; i++)
        tp_asset_documents_file_changed(game, paths->pdata[i]);
    g_autoptr(GPtrArray) reloaded = tp_assets_refresh(game->database, paths);
    for (guint i = 0; i < reloaded->len; i++)
        announce(game, reloaded->pdata[i]);

    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (strcmp(path, TP_ACTIONS_FILE) == 0) {
            g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
            tp_game_load_actions(game, diagnostics);
            if (report(game, path, diagnostics))
                announce(game, path);
        } else if (!is_material_file(path)) {
            reload_prefab(game, path);
            reload_scene(game, path);
        }
    }
    tp_game_changed(game);
}

void tp_game_reload_files(TpGame *game, const GPtrArray *paths)
{
    if (!paths && (!game->scene_file_changed || game->outer_scene))
        return;
    tp_clip_preview_lift(game, false);
    if (paths)
        reload_paths(game, paths);
    reopen_scene(game);
    tp_clip_preview_lay(game);
}
