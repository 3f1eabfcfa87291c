/* From the name of an asset to its file. A name is a path in the project, or the name of a
 * file of that sort anywhere under assets/. */
#pragma once

#include <tephra/error.h>

typedef enum {
    TP_ASSET_TEXTURE,
    TP_ASSET_FONT,
    TP_ASSET_SOUND,
    TP_ASSET_MUSIC, /* a sound that is decoded as it plays */
    TP_ASSET_DATA,  /* any file that a script reads */
    TP_ASSET_CLIP,
    TP_ASSET_ANIMATOR,
    TP_ASSET_MODEL,
    TP_ASSET_SORTS,
} TpAssetSort;

/* As messages and the hint `.asset` of a field call it. */
const char *tp_asset_noun(TpAssetSort sort);

/* A '|' list. */
const char *tp_asset_extensions(TpAssetSort sort);
bool tp_asset_has_extension(TpAssetSort sort, const char *path);

/* Whether a file at `path` could be what `name` stands for. It looks at no disk. */
bool tp_asset_may_name(TpAssetSort sort, const char *name, const char *path);

/* The project-relative path. If the name had to be forgiven, or fits several files, `warning` says
 * so. */
char *tp_asset_find(const char *project_folder, TpAssetSort sort, const char *name, char **warning,
                    GError **error);
