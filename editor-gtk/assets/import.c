#include "import.h"

#include "asset-list.h"

#include <string.h>

typedef struct {
    TpConnection *connection;
    void *owner;
    GFile *project;
    GFile *source;
    char *folder;
    TpImported imported;
} Import;

static void import_free(Import *import)
{
    g_object_unref(import->connection);
    g_object_unref(import->owner);
    g_object_unref(import->project);
    g_object_unref(import->source);
    g_free(import->folder);
    g_free(import);
}

/* A link to a file becomes a copy of it. A link to a folder is followed only at the top, so that no
 * loop is. */
static bool copy(GFile *from, GFile *to, GFileQueryInfoFlags links, GError **error)
{
    if (g_file_query_file_type(from, links, NULL) != G_FILE_TYPE_DIRECTORY)
        return g_file_copy(from, to, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, error);
    g_autoptr(GFileEnumerator) children =
        g_file_enumerate_children(from, G_FILE_ATTRIBUTE_STANDARD_NAME, 0, NULL, error);
    if (!children || !g_file_make_directory(to, NULL, error))
        return false;
    for (GFile *child; g_file_enumerator_iterate(children, NULL, &child, NULL, error);) {
        if (!child)
            return true;
        g_autofree char *name = g_file_get_basename(child);
        g_autoptr(GFile) target = g_file_get_child(to, name);
        if (!copy(child, target, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, error))
            return false;
    }
    return false;
}

static char *copy_under_free_name(Import *import, GError **error)
{
    g_autofree char *base = g_file_get_basename(import->source);
    g_autofree char *name = g_utf8_make_valid(base, -1);
    const char *home = tp_file_kind(name) == TP_FILE_SCRIPT ? "scripts" : "assets";
    const char *folder = *import->folder ? import->folder : home;
    g_autoptr(GFile) place = g_file_resolve_relative_path(import->project, folder);
    if (g_file_equal(place, import->source) || g_file_has_prefix(place, import->source)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_WOULD_RECURSE, "it would go inside itself");
        return NULL;
    }
    g_file_make_directory(place, NULL, NULL);
    const char *ending = strrchr(name, '.') ?: "";
    int stem = (int)(strlen(name) - strlen(ending));
    for (unsigned count = 1;; count++) {
        g_autofree char *path =
            count == 1 ? g_build_filename(folder, name, NULL)
                       : g_strdup_printf("%s/%.*s-%u%s", folder, stem, name, count, ending);
        g_autoptr(GFile) target = g_file_resolve_relative_path(import->project, path);
        if (!g_file_query_exists(target, NULL))
            return copy(import->source, target, 0, error) ? g_steal_pointer(&path) : NULL;
    }
}

static void run(GTask *task, void *source, void *data, GCancellable *cancel)
{
    Import *import = data;
    GError *error = NULL;
    char *path = *import->folder ? NULL : g_file_get_relative_path(import->project, import->source);
    path = path ?: copy_under_free_name(import, &error);
    if (path)
        g_task_return_pointer(task, path, g_free);
    else
        g_task_return_error(task, error);
}

static void on_done(GObject *source, GAsyncResult *result, void *data)
{
    Import *import = data;
    TpConnection *connection = import->connection;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_task_propagate_pointer(G_TASK(result), &error);
    g_autofree char *name = g_file_get_parse_name(import->source);
    g_autofree char *failure =
        path ? NULL : g_strdup_printf("Cannot copy %s: %s", name, error->message);
    if (failure)
        tp_connection_report(connection, failure);
    else if (tp_connection_game(connection))
        import->imported(import->owner, path);
    import_free(import);
}

void tp_import(TpConnection *connection, GFile *file, const char *folder, void *owner,
               TpImported imported)
{
    Import *import = g_new(Import, 1);
    *import = (Import){g_object_ref(connection),
                       g_object_ref(owner),
                       g_file_new_for_path(tp_connection_project(connection)),
                       g_object_ref(file),
                       g_strdup(folder),
                       imported};
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_done, import);
    g_task_set_task_data(task, import, NULL);
    g_task_run_in_thread(task, run);
}
