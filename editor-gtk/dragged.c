#include "dragged.h"

typedef char TpDraggedAsset;
typedef char *TpDraggedEntities;

static char *copy_path(char *path)
{
    return g_strdup(path);
}

static void free_path(char *path)
{
    g_free(path);
}

G_DEFINE_BOXED_TYPE(TpDraggedAsset, tp_dragged_asset, copy_path, free_path)
G_DEFINE_BOXED_TYPE(TpDraggedEntities, tp_dragged_entities, g_strdupv, g_strfreev)
