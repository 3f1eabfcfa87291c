#include "app/assets.h"

#include "physics/pixels/map.h"
#include "render/textures.h"
#include <string.h>
#include <tephra/files.h>

static bool check_file(const TpAssetCheck *check, TpAssetSort sort, const char *name,
                       TpSeverity *severity, GError **error)
{
    if (sort == TP_ASSET_TEXTURE && tp_texture_is_shape(name))
        return true;
    g_autofree char *warning = NULL;
    g_autofree char *path = tp_asset_find(check->folder, sort, name, &warning, error);
    if (!path)
        g_prefix_error(error, "there is no %s '%s': ", tp_asset_noun(sort), name);
    if (path && check->opened)
        g_hash_table_insert(check->opened, g_strdup(path), GUINT_TO_POINTER(sort));
    /* What is in those is checked with the others of their sort. */
    bool opens = check->reader && sort != TP_ASSET_CLIP && sort != TP_ASSET_ANIMATOR &&
                 sort != TP_ASSET_MODEL;
    *severity = TP_SEVERITY_ERROR;
    if (!path || (opens && !tp_assets_check(check->reader, sort, path, error)))
        return false;
    *severity = TP_SEVERITY_WARNING;
    return !warning || tp_fail(error, TP_ERROR_INVALID, "%s", warning);
}

/* What is in it is checked with the others of its sort. */
static bool check_path(const char *folder, const char *sort, const char *name, TpSeverity *severity,
                       GError **error)
{
    *severity = TP_SEVERITY_ERROR;
    g_autofree char *path = tp_path_resolve(folder, name, NULL, error);
    g_autofree char *file = path ? g_build_filename(folder, path, NULL) : NULL;
    return file && (g_file_test(file, G_FILE_TEST_IS_REGULAR) ||
                    tp_fail(error, TP_ERROR_NOT_FOUND, "there is no %s '%s'", sort, name));
}

static bool check_asset(void *context, const char *sort, const char *name, TpSeverity *severity,
                        GError **error)
{
    const TpAssetCheck *check = context;
    if (check->tables && strcmp(sort, "material") == 0) {
        *severity = check->unknown_material;
        return tp_material_tables_find(*check->tables, name, error) >= 0;
    }
    if (check->folder && tp_names_find("prefab|scene|file", sort) >= 0)
        return check_path(check->folder, sort, name, severity, error);
    if (strcmp(sort, "pixels") == 0)
        return tp_map_check_text(name, error);
    for (TpAssetSort each = 0; check->folder && each < TP_ASSET_SORTS; each++) {
        if (strcmp(sort, tp_asset_noun(each)) == 0)
            return check_file(check, each, name, severity, error);
    }
    return true;
}

void tp_project_check_assets(TpProject *project, TpAssetCheck *check)
{
    project->check_asset = check_asset;
    project->check_asset_context = check;
}
