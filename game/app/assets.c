#include "app/assets.h"

#include "physics/pixels/map.h"
#include "render/fonts.h"
#include "render/textures.h"
#include <string.h>

static bool opens(const char *folder, const char *path, bool is_font, GError **error)
{
    g_autofree char *file = g_build_filename(folder, path, NULL);
    g_autofree TpImage *image = is_font ? NULL : tp_image_load(file, error);
    if (image || (is_font && tp_font_check(file, error)))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

static bool check_file(const TpAssetCheck *check, const char *sort, const char *name,
                       TpSeverity *severity, GError **error)
{
    bool is_font = strcmp(sort, "font") == 0;
    if (!is_font && (strcmp(sort, "texture") != 0 || tp_texture_is_shape(name)))
        return true;
    g_autofree char *warning = NULL;
    g_autofree char *path = tp_asset_find(
        check->texture_folder, is_font ? TP_ASSET_FONT : TP_ASSET_TEXTURE, name, &warning, error);
    if (!path)
        g_prefix_error(error, "there is no %s '%s': ", sort, name);
    *severity = TP_SEVERITY_ERROR;
    if (!path || (check->opens_files && !opens(check->texture_folder, path, is_font, error)))
        return false;
    *severity = TP_SEVERITY_WARNING;
    return !warning || tp_fail(error, TP_ERROR_INVALID, "%s", warning);
}

static bool check_asset(void *context, const char *sort, const char *name, TpSeverity *severity,
                        GError **error)
{
    const TpAssetCheck *check = context;
    if (check->tables && strcmp(sort, "material") == 0) {
        *severity = check->unknown_material;
        return tp_material_tables_find(*check->tables, name, error) >= 0;
    }
    if (strcmp(sort, "pixels") == 0)
        return tp_map_check_text(name, error);
    return !check->texture_folder || check_file(check, sort, name, severity, error);
}

void tp_project_check_assets(TpProject *project, TpAssetCheck *check)
{
    project->check_asset = check_asset;
    project->check_asset_context = check;
}
