#include "app/assets.h"

#include "render/textures.h"
#include <string.h>

static bool check_asset(void *context, const char *sort, const char *name, TpSeverity *severity,
                        GError **error)
{
    const TpAssetCheck *check = context;
    if (check->tables && strcmp(sort, "material") == 0) {
        *severity = check->unknown_material;
        return tp_material_tables_find(*check->tables, name, error) >= 0;
    }
    if (check->texture_folder && strcmp(sort, "texture") == 0) {
        *severity = TP_SEVERITY_ERROR;
        return tp_texture_check(check->texture_folder, name, error);
    }
    return true;
}

void tp_project_check_assets(TpProject *project, TpAssetCheck *check)
{
    project->check_asset = check_asset;
    project->check_asset_context = check;
}
