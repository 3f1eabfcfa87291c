#include "assets/watcher.h"

#include <gio/gio.h>
#include <stdatomic.h>
#include <string.h>
#include <tephra/files.h>
#include <tephra/log.h>
#include <tephra/reflect.h>

/* Editors save in several steps. Changes are held until there has been none for this long. */
#define SETTLE_MS 15

struct TpWatcher {
    char *folder;
    const char *only;
    void (*wake)(void *context);
    void *context;
    GMainContext *loop;
    GThread *thread;
    atomic_bool ending;

    /* The thread's own. */
    GHashTable *monitors;  /* absolute path -> GFileMonitor */
    GHashTable *unsettled; /* absolute paths */
    GSource *timer;
    bool warned;

    GMutex lock;
    GHashTable *settled; /* paths as they are reported */
    atomic_bool has_settled;
};

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* What follows `folder` in a path under it; else NULL. */
static const char *path_under(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static gboolean settle(void *context)
{
    TpWatcher *watcher = context;
    g_mutex_lock(&watcher->lock);
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, watcher->unsettled);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
        const char *relative = path_under(watcher->folder, path);
        g_hash_table_add(watcher->settled, g_strdup(relative ? relative : path));
    }
    watcher->has_settled = true;
    g_mutex_unlock(&watcher->lock);
    g_hash_table_remove_all(watcher->unsettled);
    g_clear_pointer(&watcher->timer, g_source_unref);
    watcher->wake(watcher->context);
    return G_SOURCE_REMOVE;
}

static void note(TpWatcher *watcher, const char *path)
{
    if (!g_hash_table_add(watcher->unsettled, g_strdup(path)) && watcher->timer)
        return; /* or a file that is written all the time would hold back the others */
    if (watcher->timer) {
        g_source_destroy(watcher->timer);
        g_source_unref(watcher->timer);
    }
    watcher->timer = g_timeout_source_new(SETTLE_MS);
    g_source_set_callback(watcher->timer, settle, watcher, NULL);
    g_source_attach(watcher->timer, watcher->loop);
}

static void on_change(GFileMonitor *monitor, GFile *file, GFile *other, GFileMonitorEvent event,
                      void *context);

static bool watch_folder(TpWatcher *watcher, const char *path)
{
    if (g_hash_table_contains(watcher->monitors, path))
        return true;
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_autoptr(GError) error = NULL;
    GFileMonitor *monitor = NULL;
    if (g_hash_table_size(watcher->monitors) < TP_MAX_WATCHED_FOLDERS)
        monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_WATCH_MOVES, NULL, &error);
    else
        tp_fail(&error, TP_ERROR_LIMIT, "the limit is %d folders", TP_MAX_WATCHED_FOLDERS);
    if (!monitor) {
        if (!watcher->warned)
            tp_log_warning("changes in %s will not be noticed: %s", path, error->message);
        watcher->warned = true;
        return false;
    }
    g_signal_connect(monitor, "changed", G_CALLBACK(on_change), watcher);
    g_hash_table_insert(watcher->monitors, g_strdup(path), monitor);
    return true;
}

/* A link that leads to a folder above it would have no end. */
static bool is_folder_to_enter(const TpWatcher *watcher, const char *path)
{
    const char *name = watcher->only ? path_under(watcher->folder, path) : NULL;
    if (name && !strchr(name, '/') && tp_names_find(watcher->only, name) < 0)
        return false;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) || strrchr(path, '/')[1] == '.')
        return false;
    if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *from = realpath(parent, NULL);
    g_autofree char *to = realpath(path, NULL);
    return from && to && strcmp(from, to) != 0 && to[1] && !path_under(to, from);
}

/* A new folder may have been filled before it is watched, so its files are noted. */
static void watch_tree(TpWatcher *watcher, const char *path, bool is_new)
{
    g_autoptr(GDir) folder = watch_folder(watcher, path) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (is_folder_to_enter(watcher, child))
            watch_tree(watcher, child, is_new);
        else if (is_new)
            note(watcher, child);
    }
}

static gboolean is_in_tree(void *path, void *monitor, void *root)
{
    return strcmp(path, root) == 0 || path_under(root, path);
}

static void note_departure(TpWatcher *watcher, GFile *file)
{
    const char *path = g_file_peek_path(file);
    if (g_hash_table_contains(watcher->monitors, path))
        g_hash_table_foreach_remove(watcher->monitors, is_in_tree, (void *)path);
    note(watcher, path);
}

static void note_arrival(TpWatcher *watcher, GFile *file, bool is_whole)
{
    const char *path = g_file_peek_path(file);
    if (path_under(watcher->folder, path) && is_folder_to_enter(watcher, path))
        watch_tree(watcher, path, true);
    else if (is_whole && !g_file_test(path, G_FILE_TEST_IS_DIR))
        note(watcher, path);
}

static void on_change(GFileMonitor *monitor, GFile *file, GFile *other, GFileMonitorEvent event,
                      void *context)
{
    if (event == G_FILE_MONITOR_EVENT_DELETED || event == G_FILE_MONITOR_EVENT_MOVED_OUT ||
        event == G_FILE_MONITOR_EVENT_RENAMED)
        note_departure(context, file);
    if (event == G_FILE_MONITOR_EVENT_RENAMED)
        note_arrival(context, other, true);
    else if (event == G_FILE_MONITOR_EVENT_MOVED_IN ||
             event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
        note_arrival(context, file, true);
    else if (event == G_FILE_MONITOR_EVENT_CREATED)
        note_arrival(context, file, false);
}

static void drop_monitor(void *monitor)
{
    g_file_monitor_cancel(monitor);
    g_object_unref(monitor);
}

static void *listen_for_changes(void *context)
{
    TpWatcher *watcher = context;
    g_main_context_push_thread_default(watcher->loop);
    while (!watcher->ending)
        g_main_context_iteration(watcher->loop, TRUE);
    g_hash_table_remove_all(watcher->monitors);
    g_main_context_pop_thread_default(watcher->loop);
    return NULL;
}

TpWatcher *tp_watcher_new(const char *folder, const char *only, void (*wake)(void *context),
                          void *context)
{
    TpWatcher *watcher = g_new0(TpWatcher, 1);
    watcher->folder = g_canonicalize_filename(folder, NULL);
    watcher->only = only;
    watcher->wake = wake;
    watcher->context = context;
    watcher->loop = g_main_context_new();
    watcher->monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, drop_monitor);
    watcher->unsettled = new_set();
    watcher->settled = new_set();
    g_mutex_init(&watcher->lock);

    /* Here, and not on the thread, so that no change after this call is missed. */
    g_main_context_push_thread_default(watcher->loop);
    watch_tree(watcher, watcher->folder, false);
    g_main_context_pop_thread_default(watcher->loop);
    watcher->thread = g_thread_new("watcher", listen_for_changes, watcher);
    return watcher;
}

void tp_watcher_free(TpWatcher *watcher)
{
    if (!watcher)
        return;
    watcher->ending = true;
    g_main_context_wakeup(watcher->loop);
    g_thread_join(watcher->thread);
    g_clear_pointer(&watcher->timer, g_source_unref);
    g_main_context_unref(watcher->loop);
    g_hash_table_unref(watcher->monitors);
    g_hash_table_unref(watcher->unsettled);
    g_hash_table_unref(watcher->settled);
    g_mutex_clear(&watcher->lock);
    g_free(watcher->folder);
    g_free(watcher);
}

typedef struct {
    TpWatcher *watcher;
    char folder[];
} Addition;

static gboolean add_folder(void *context)
{
    Addition *addition = context;
    watch_folder(addition->watcher, addition->folder);
    return G_SOURCE_REMOVE;
}

void tp_watcher_add(TpWatcher *watcher, const char *folder)
{
    size_t size = strlen(folder) + 1;
    Addition *addition = g_malloc(sizeof *addition + size);
    addition->watcher = watcher;
    memcpy(addition->folder, folder, size);
    g_autoptr(GSource) source = g_idle_source_new();
    g_source_set_callback(source, add_folder, addition, g_free);
    g_source_attach(source, watcher->loop);
}

GPtrArray *tp_watcher_take(TpWatcher *watcher)
{
    if (!watcher || !watcher->has_settled)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_mutex_lock(&watcher->lock);
    GHashTableIter settled;
    g_hash_table_iter_init(&settled, watcher->settled);
    for (void *path; g_hash_table_iter_next(&settled, &path, NULL);) {
        g_hash_table_iter_steal(&settled);
        g_ptr_array_add(paths, path);
    }
    watcher->has_settled = false;
    g_mutex_unlock(&watcher->lock);
    tp_sort_texts(paths);
    return paths;
}
