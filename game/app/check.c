#include "app/check.h"

#include "animation/check.h"
#include "app/assets.h"
#include "app/reports.h"
#include "app/scripting.h"
#include "audio/mixer.h"
#include "edit/scene-document.h"
#include "models/check.h"
#include "platform/actions.h"
#include "sand/experiment.h"
#include <tephra/files.h>
#include <tephra/material-editing.h>

static void check_scene(TpStore *store, const TpProject *project, const char *path,
                        TpMaterialTables *tables, TpModelCheck *models, TpDiagnostics *diagnostics)
{
    g_autoptr(TpSceneDocument) document = tp_scene_document_load(store, project, path, diagnostics);
    if (document)
        tp_model_check_world(models, document->scene->world, path);
    if (document && tables)
        tp_scene_document_load_sand(document, (TpSandDesc){.tables = tables}, diagnostics);
}

/* Code may name any of them. A sound is tried as music, which may be of any length. */
static void check_other_files(const TpAssetCheck *assets, TpDiagnostics *diagnostics)
{
    static const TpAssetSort sorts[] = {TP_ASSET_TEXTURE, TP_ASSET_FONT, TP_ASSET_MUSIC,
                                        TP_ASSET_DATA};
    for (size_t i = 0; i < G_N_ELEMENTS(sorts); i++) {
        g_autoptr(GPtrArray) paths =
            tp_files_under(assets->folder, sorts[i] == TP_ASSET_DATA ? "data" : "assets",
                           tp_asset_extensions(sorts[i]), diagnostics);
        for (guint j = 0; j < paths->len; j++) {
            const char *path = paths->pdata[j];
            g_autofree char *file = g_build_filename(assets->folder, path, NULL);
            g_autoptr(GError) error = NULL;
            if (sorts[i] == TP_ASSET_DATA)
                tp_json_free(tp_json_load(file, path, NULL, diagnostics));
            else if (!g_hash_table_contains(assets->opened, path) &&
                     !tp_assets_check(assets->reader, sorts[i], path, &error))
                tp_diagnostics_fail(diagnostics, path, 0, "%s",
                                    error->message + strlen(path) + strlen(": "));
        }
    }
    tp_actions_free(tp_actions_load(assets->folder, diagnostics));
}

static void check_experiments(const TpMaterials *materials, TpDiagnostics *diagnostics)
{
    tp_pass_on(tp_materials_file_problems(materials), diagnostics);
    tp_experiments_check(materials, TP_LAYER_PROJECT, diagnostics);
}

unsigned tp_check_project(const char *folder, TpDiagnostics *diagnostics)
{
    g_autoptr(TpProject) project = tp_project_load(folder, diagnostics);
    if (!project)
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(TpStore) store = tp_store_new(0, &error);
    if (!store) {
        tp_diagnostics_add_error(diagnostics, NULL, 0, error);
        return 0;
    }

    tp_check_scripts(project->folder, store, diagnostics);
    g_autoptr(TpMaterials) materials = tp_materials_load(project->folder, diagnostics);
    g_autoptr(TpMaterialTables) tables = materials ? tp_materials_compile(materials) : NULL;
    g_autoptr(TpAssets) reader = tp_assets_new(project->folder);
    G_GNUC_UNUSED g_autoptr(TpMixer) mixer = tp_mixer_new(reader);
    g_autoptr(GHashTable) opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TpAssetCheck assets = {tables ? &tables : NULL, TP_SEVERITY_ERROR, project->folder, reader,
                           opened};
    tp_project_check_assets(project, &assets);

    g_autoptr(GPtrArray) prefabs =
        tp_files_under(project->folder, "prefabs", "json|xml", diagnostics);
    for (guint i = 0; i < prefabs->len; i++)
        tp_prefab_check(store, project, prefabs->pdata[i], diagnostics);

    g_autoptr(TpModelCheck) models = tp_model_check_new(project->folder, diagnostics);
    g_autoptr(GPtrArray) scenes = tp_files_under(project->folder, "scenes", "json", diagnostics);
    if (!g_ptr_array_find_with_equal_func(scenes, project->scene, g_str_equal, NULL))
        g_ptr_array_insert(scenes, 0, g_strdup(project->scene));
    for (guint i = 0; i < scenes->len; i++) {
        check_scene(store, project, scenes->pdata[i], tables, models, diagnostics);
        tp_store_collect(store, false);
    }
    tp_check_animations(store, project, opened, diagnostics);
    tp_model_check_files(models, opened);
    check_other_files(&assets, diagnostics);
    if (materials)
        check_experiments(materials, diagnostics);
    return prefabs->len + scenes->len;
}
