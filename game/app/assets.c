#include "app/assets.h"

#include "render/textures.h"
#include <string.h>

static bool check_texture(const char *folder, const char *name, TpSeverity *severity,
                          GError **error)
{
    uint16_t shape;
    if (tp_texture_is_shape(name, &shape))
        return true;
    g_autofree char *warning = NULL;
    g_autofree char *path = tp_texture_find(folder, name, &warning, error);
    if (!path)
        g_prefix_error(error, "there is no texture '%s': ", name);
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
    if (check->texture_folder && strcmp(sort, "texture") == 0)
        return check_texture(check->texture_folder, name, severity, error);
    return true;
}

void tp_project_check_assets(TpProject *project, TpAssetCheck *check)
{
    project->check_asset = check_asset;
    project->check_asset_context = check;
}
