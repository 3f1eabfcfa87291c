#include "app/assets.h"

#include "render/textures.h"
#include <string.h>

static bool check_file(const char *folder, const char *sort, const char *name, TpSeverity *severity,
                       GError **error)
{
    bool is_font = strcmp(sort, "font") == 0;
    if (!is_font && (strcmp(sort, "texture") != 0 || tp_texture_is_shape(name)))
        return true;
    g_autofree char *warning = NULL;
    g_autofree char *path =
        tp_asset_find(folder, is_font ? TP_ASSET_FONT : TP_ASSET_TEXTURE, name, &warning, error);
    if (!path)
        g_prefix_error(error, "there is no %s '%s': ", sort, name);
    *severity = path ? TP_SEVERITY_WARNING : TP_SEVERITY_ERROR;
    return path && (!warning || tp_fail(error, TP_ERROR_INVALID, "%s", warning));
}

static bool check_asset(void *context, const char *sort, const char *name, TpSeverity *severity,
                        GError **error)
{
    const TpAssetCheck *check = context;
    if (check->tables && strcmp(sort, "material") == 0) {
        *severity = check->unknown_material;
        return tp_material_tables_find(*check->tables, name, error) >= 0;
    }
    return !check->texture_folder || check_file(check->texture_folder, sort, name, severity, error);
}

void tp_project_check_assets(TpProject *project, TpAssetCheck *check)
{
    project->check_asset = check_asset;
    project->check_asset_context = check;
}
