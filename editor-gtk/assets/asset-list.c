#include "asset-list.h"

#include <string.h>
#include <tephra/reflect.h>

/* Lets a burst of changes pass. */
#define RELOAD_MS 100

G_DEFINE_FINAL_TYPE(TpProjectFile, tp_project_file, G_TYPE_OBJECT)

static void finalize_asset(GObject *object)
{
    g_free(TP_PROJECT_FILE(object)->path);
    G_OBJECT_CLASS(tp_project_file_parent_class)->finalize(object);
}

static void tp_project_file_class_init(TpProjectFileClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize_asset;
}

static void tp_project_file_init(TpProjectFile *self)
{
}

TpFileKind tp_file_kind(const char *path)
{
    static const struct {
        const char *start;
        const char *extensions;
        TpFileKind kind;
    } kinds[] = {
        {"scenes/", "json", TP_FILE_SCENE},
        {"prefabs/", "json|xml", TP_FILE_PREFAB},
        {"materials/", "json", TP_FILE_MATERIAL},
        {"clips/", "json", TP_FILE_CLIP},
        {"animators/", "json", TP_FILE_ANIMATOR},
        {"", "png|jpg|jpeg|bmp|gif|tga|webp", TP_FILE_IMAGE},
        {"", "c|h", TP_FILE_SCRIPT},
        {"", "wav|ogg", TP_FILE_SOUND},
        {"", "ttf|otf", TP_FILE_FONT},
    };
    if (g_str_equal(path, "project.json") || g_str_equal(path, "input.json"))
        return TP_FILE_SETTINGS;
    const char *dot = strrchr(path, '.');
    for (unsigned i = 0; dot && i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_has_prefix(path, kinds[i].start) &&
            tp_names_find(kinds[i].extensions, dot + 1) >= 0)
            return kinds[i].kind;
    }
    return TP_FILE_OTHER;
}

/* Reading, on a thread */

typedef struct {
    char *project;
    char *folder;
    char *search; /* case-folded */
} Query;

static Query *query_new(const char *project, const char *folder, const char *search)
{
    Query *query = g_new(Query, 1);
    *query = (Query){g_strdup(project), g_strdup(folder), g_utf8_casefold(search, -1)};
    return query;
}

static void query_free(void *data)
{
    Query *query = data;
    g_free(query->project);
    g_free(query->folder);
    g_free(query->search);
    g_free(query);
}

/* Cells belong to their scene, and a name that is not UTF-8 cannot be written in a command. */
static bool is_shown(const char *name)
{
    return name[0] != '.' && !g_str_has_suffix(name, "~") && !g_str_has_suffix(name, ".sand") &&
           !g_str_equal(name, "compile_commands.json") && g_utf8_validate(name, -1, NULL);
}

static TpProjectFile *new_asset(const char *folder, GFileInfo *info)
{
    TpProjectFile *asset = g_object_new(TP_TYPE_PROJECT_FILE, NULL);
    asset->path = g_build_filename(folder, g_file_info_get_name(info), NULL);
    asset->name = asset->path + strlen(asset->path) - strlen(g_file_info_get_name(info));
    asset->kind = g_file_info_get_file_type(info) == G_FILE_TYPE_DIRECTORY
                      ? TP_FILE_FOLDER
                      : tp_file_kind(asset->path);
    asset->modified =
        (int64_t)g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_TIME_MODIFIED) *
            G_USEC_PER_SEC +
        g_file_info_get_attribute_uint32(info, G_FILE_ATTRIBUTE_TIME_MODIFIED_USEC);
    return asset;
}

static bool gather(const Query *query, const char *folder, GPtrArray *found, GCancellable *cancel,
                   GError **error)
{
    g_autoptr(GFile) place = g_file_new_build_filename(query->project, folder, NULL);
    g_autoptr(GFileEnumerator) files = g_file_enumerate_children(
        place, "standard::name,standard::type,standard::is-symlink,time::*", 0, cancel, error);
    bool searching = *query->search != '\0';
    GFileInfo *info;
    while (files && !(searching && found->len >= TP_MAX_ASSETS_FOUND) &&
           g_file_enumerator_iterate(files, &info, NULL, cancel, NULL) && info) {
        if (!is_shown(g_file_info_get_name(info)))
            continue;
        g_autoptr(TpProjectFile) asset = new_asset(folder, info);
        g_autofree char *name = g_utf8_casefold(asset->name, -1);
        if (strstr(name, query->search))
            g_ptr_array_add(found, g_object_ref(asset));
        if (searching && asset->kind == TP_FILE_FOLDER && !g_file_info_get_is_symlink(info))
            gather(query, asset->path, found, cancel, NULL);
    }
    return files != NULL;
}

static int compare_assets(const void *first_place, const void *second_place)
{
    const TpProjectFile *first = *(TpProjectFile *const *)first_place;
    const TpProjectFile *second = *(TpProjectFile *const *)second_place;
    if ((first->kind == TP_FILE_FOLDER) != (second->kind == TP_FILE_FOLDER))
        return first->kind == TP_FILE_FOLDER ? -1 : 1;
    g_autofree char *first_key = g_utf8_collate_key_for_filename(first->name, -1);
    g_autofree char *second_key = g_utf8_collate_key_for_filename(second->name, -1);
    return strcmp(first_key, second_key) ?: strcmp(first->path, second->path);
}

static void read_folder(GTask *task, void *source, void *data, GCancellable *cancel)
{
    const Query *query = data;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_object_unref);
    GError *error = NULL;
    if (!gather(query, *query->search ? "" : query->folder, found, cancel, &error)) {
        g_task_return_error(task, error);
        return;
    }
    g_ptr_array_sort(found, compare_assets);
    g_task_return_pointer(task, g_steal_pointer(&found), (GDestroyNotify)g_ptr_array_unref);
}

/* The list */

struct _TpAssetList {
    GObject parent_instance;
    GListStore *assets;
    Query *query;
    GCancellable *reading;
    GFileMonitor *monitor;
    guint timer;
};

G_DEFINE_FINAL_TYPE(TpAssetList, tp_asset_list, G_TYPE_OBJECT)

static guint loaded_signal;

static bool is_same(GListModel *model, unsigned position, const TpProjectFile *other)
{
    g_autoptr(TpProjectFile) asset = g_list_model_get_item(model, position);
    return g_str_equal(asset->path, other->path) && asset->kind == other->kind &&
           (asset->kind == TP_FILE_FOLDER || asset->modified == other->modified);
}

/* Only what differs, so that the view keeps its place, selection and pictures. */
static void replace_assets(TpAssetList *self, GPtrArray *found)
{
    GListModel *model = G_LIST_MODEL(self->assets);
    unsigned start = 0, old_end = g_list_model_get_n_items(model), new_end = found->len;
    while (start < MIN(old_end, new_end) && is_same(model, start, found->pdata[start]))
        start++;
    for (; start < MIN(old_end, new_end) && is_same(model, old_end - 1, found->pdata[new_end - 1]);
         new_end--)
        old_end--;
    if (start < MAX(old_end, new_end))
        g_list_store_splice(self->assets, start, old_end - start,
                            start < new_end ? found->pdata + start : NULL, new_end - start);
}

static void on_read(GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) found = g_task_propagate_pointer(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    TpAssetList *self = data;
    if (found)
        replace_assets(self, found);
    else
        g_list_store_remove_all(self->assets);
    g_signal_emit(self, loaded_signal, 0, error ? error->message : NULL);
}

static void stop_reading(TpAssetList *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    g_cancellable_cancel(self->reading);
    g_clear_object(&self->reading);
}

void tp_asset_list_reload(TpAssetList *self)
{
    stop_reading(self);
    if (!self->query)
        return;
    self->reading = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->reading, on_read, self);
    const Query *query = self->query;
    g_task_set_task_data(task, query_new(query->project, query->folder, query->search), query_free);
    g_task_run_in_thread(task, read_folder);
}

static void on_quiet(void *data)
{
    TpAssetList *self = data;
    self->timer = 0;
    tp_asset_list_reload(self);
}

static void on_folder_changed(TpAssetList *self)
{
    if (!self->timer)
        self->timer = g_timeout_add_once(RELOAD_MS, on_quiet, self);
}

void tp_asset_list_show(TpAssetList *self, const char *project, const char *folder,
                        const char *search)
{
    g_clear_pointer(&self->query, query_free);
    g_clear_object(&self->monitor);
    if (project) {
        self->query = query_new(project, folder, search);
        g_autoptr(GFile) place = g_file_new_build_filename(project, folder, NULL);
        self->monitor = g_file_monitor_directory(place, G_FILE_MONITOR_NONE, NULL, NULL);
    } else {
        g_list_store_remove_all(self->assets);
    }
    if (self->monitor)
        g_signal_connect_object(self->monitor, "changed", G_CALLBACK(on_folder_changed), self,
                                G_CONNECT_SWAPPED);
    tp_asset_list_reload(self);
}

GListModel *tp_asset_list_model(TpAssetList *self)
{
    return G_LIST_MODEL(self->assets);
}

static void finalize(GObject *object)
{
    TpAssetList *self = TP_ASSET_LIST(object);
    stop_reading(self);
    g_clear_pointer(&self->query, query_free);
    g_clear_object(&self->monitor);
    g_object_unref(self->assets);
    G_OBJECT_CLASS(tp_asset_list_parent_class)->finalize(object);
}

static void tp_asset_list_class_init(TpAssetListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    loaded_signal = g_signal_new("loaded", TP_TYPE_ASSET_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tp_asset_list_init(TpAssetList *self)
{
    self->assets = g_list_store_new(TP_TYPE_PROJECT_FILE);
}
