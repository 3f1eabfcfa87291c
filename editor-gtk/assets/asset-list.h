/* The files of one of a project's folders, or all that match a search: a GListModel of
 * TpProjectFile, folders first. It reads on another thread, and follows the folder on disk. */
#pragma once

#include <gio/gio.h>

typedef enum {
    TP_FILE_FOLDER,
    TP_FILE_SCENE,
    TP_FILE_PREFAB,
    TP_FILE_IMAGE,
    TP_FILE_SCRIPT,
    TP_FILE_MATERIAL,
    TP_FILE_SOUND,
    TP_FILE_FONT,
    TP_FILE_CLIP,
    TP_FILE_ANIMATOR,
    TP_FILE_SETTINGS,
    TP_FILE_OTHER,
} TpFileKind;

/* By its place and name; never a folder. */
TpFileKind tp_file_kind(const char *path);

#define TP_TYPE_PROJECT_FILE (tp_project_file_get_type())
G_DECLARE_FINAL_TYPE(TpProjectFile, tp_project_file, TP, PROJECT_FILE, GObject)

/* Never changes: a file that does gets another. */
struct _TpProjectFile {
    GObject parent_instance;
    char *path; /* relative to the project */
    const char *name;
    TpFileKind kind;
    int64_t modified; /* microseconds */
};

#define TP_MAX_ASSETS_FOUND 2000

#define TP_TYPE_ASSET_LIST (tp_asset_list_get_type())
G_DECLARE_FINAL_TYPE(TpAssetList, tp_asset_list, TP, ASSET_LIST, GObject)

/* Signal:
 *   void loaded(const char *problem)   NULL if the folder could be read */
GListModel *tp_asset_list_model(TpAssetList *self);

/* `folder` is relative, and "" for the project's own. A `search` that is not "" looks in all of the
 * project. A NULL `project` empties the list. */
void tp_asset_list_show(TpAssetList *self, const char *project, const char *folder,
                        const char *search);
void tp_asset_list_reload(TpAssetList *self);
