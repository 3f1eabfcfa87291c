#include "app/check.h"

#include "app/assets.h"
#include "edit/scene-document.h"
#include <string.h>

/* Also ends a walk through links that lead in a circle. */
#define MAX_FOLDER_DEPTH 16

static bool has_extension(const char *name, const char *extensions)
{
    const char *dot = strrchr(name, '.');
    return dot && tp_names_find(extensions, dot + 1) >= 0;
}

static void find_files(const char *root, const char *relative, const char *extensions,
                       unsigned depth, GPtrArray *found, TpDiagnostics *diagnostics)
{
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    if (!listing && !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        tp_diagnostics_fail(diagnostics, relative, 0, "%s", error->message);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (name[0] == '.')
            continue;
        g_autofree char *path = g_build_filename(relative, name, NULL);
        g_autofree char *full = g_build_filename(root, path, NULL);
        if (!g_file_test(full, G_FILE_TEST_IS_DIR)) {
            if (has_extension(name, extensions))
                g_ptr_array_add(found, g_steal_pointer(&path));
        } else if (depth < MAX_FOLDER_DEPTH) {
            find_files(root, path, extensions, depth + 1, found, diagnostics);
        } else {
            tp_diagnostics_warn(diagnostics, path, 0, "not checked: more than %d folders deep",
                                MAX_FOLDER_DEPTH);
        }
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_files(const TpProject *project, const char *folder, const char *extensions,
                             TpDiagnostics *diagnostics)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    find_files(project->folder, folder, extensions, 0, found, diagnostics);
    g_ptr_array_sort(found, compare_paths);
    return found;
}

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
    TpAssetCheck assets = {tables ? &tables : NULL, TP_SEVERITY_ERROR, project->folder};
    tp_project_check_assets(project, &assets);

    g_autoptr(GPtrArray) prefabs = list_files(project, "prefabs", "json|xml", diagnostics);
    for (guint i = 0; i < prefabs->len; i++)
        tp_prefab_check(store, project, prefabs->pdata[i], diagnostics);

    g_autoptr(GPtrArray) scenes = list_files(project, "scenes", "json", diagnostics);
    if (!g_ptr_array_find_with_equal_func(scenes, project->scene, g_str_equal, NULL))
        g_ptr_array_insert(scenes, 0, g_strdup(project->scene));
    for (guint i = 0; i < scenes->len; i++) {
        check_scene(store, project, scenes->pdata[i], tables, diagnostics);
        tp_store_collect(store, false);
    }
    return prefabs->len + scenes->len;
}
