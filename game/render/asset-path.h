/* From the name of a texture or font to its file. A name is a path in the project, or the name of a
 * file of that sort anywhere under assets/. */
#pragma once

#include <tephra/error.h>
#include <tephra/values.h>

typedef enum {
    TP_ASSET_TEXTURE,
    TP_ASSET_FONT,
} TpAssetSort;

/* The project-relative path. If the name had to be forgiven, or fits several files, `warning` says
 * so. */
char *tp_asset_find(const char *project_folder, TpAssetSort sort, const char *name, char **warning,
                    GError **error);

/* The full path. Any warning is logged, about `user`. The folder may be NULL, which fails. */
char *tp_asset_file(const char *project_folder, TpAssetSort sort, const char *name, TpEntity user,
                    GError **error);
