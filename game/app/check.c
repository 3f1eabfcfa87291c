#include "app/check.h"

#include "app/assets.h"
#include "edit/scene-document.h"
#include <tephra/files.h>

static void check_scene(TpStore *store, const TpProject *project, const char *path,
                        TpMaterialTables *tables, TpDiagnostics *diagnostics)
{
    g_autoptr(TpSceneDocument) document = tp_scene_document_load(store, project, path, diagnostics);
    if (document && tables)
        tp_scene_document_load_sand(document, (TpSandDesc){.tables = tables}, diagnostics);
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

    g_autoptr(TpMaterials) materials = tp_materials_load(project->folder, diagnostics);
    g_autoptr(TpMaterialTables) tables = materials ? tp_materials_compile(materials) : NULL;
    TpAssetCheck assets = {tables ? &tables : NULL, TP_SEVERITY_ERROR, project->folder,
                           .opens_files = true};
    tp_project_check_assets(project, &assets);

    g_autoptr(GPtrArray) prefabs =
        tp_files_under(project->folder, "prefabs", "json|xml", diagnostics);
    for (guint i = 0; i < prefabs->len; i++)
        tp_prefab_check(store, project, prefabs->pdata[i], diagnostics);

    g_autoptr(GPtrArray) scenes = tp_files_under(project->folder, "scenes", "json", diagnostics);
    if (!g_ptr_array_find_with_equal_func(scenes, project->scene, g_str_equal, NULL))
        g_ptr_array_insert(scenes, 0, g_strdup(project->scene));
    for (guint i = 0; i < scenes->len; i++) {
        check_scene(store, project, scenes->pdata[i], tables, diagnostics);
        tp_store_collect(store, false);
    }
    return prefabs->len + scenes->len;
}
