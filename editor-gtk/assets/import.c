#include "import.h"

#include "asset-list.h"
#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/questions.h"

#include <string.h>
#include <tephra/files.h>

#define IMPORTED_ENDINGS "tmx|tmj|gltf|glb|obj"
#define MAX_LOOKED_AT_BYTES ((size_t)128 << 20)

typedef struct {
    TpConnection *connection;
    void *owner;
    GFile *project;
    GFile *source;
    char *folder;
    TpImported imported;
    bool converts; /* it is for the game's importers */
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

/* Tiled and Aseprite write plain .json and .xml too, as a game's own data is. */
static bool needs_importer(const char *file)
{
    const char *ending = strrchr(file, '.') ? strrchr(file, '.') + 1 : "";
    if (tp_names_find("json|xml", ending) < 0)
        return tp_names_find(IMPORTED_ENDINGS, ending) >= 0;
    g_autoptr(GBytes) bytes = tp_file_read(file, MAX_LOOKED_AT_BYTES, NULL);
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) ?: "" : "";
    bool is_map = strstr(text, "tilewidth") && (strstr(text, "\"layers\"") || strstr(text, "<map"));
    return is_map || (strstr(text, "\"frames\"") && strstr(text, "\"sourceSize\""));
}

static void run(GTask *task, void *source, void *data, GCancellable *cancel)
{
    Import *import = data;
    GError *error = NULL;
    const char *file = g_file_peek_path(import->source);
    import->converts = file && g_file_test(file, G_FILE_TEST_IS_REGULAR) && needs_importer(file);
    if (import->converts) {
        g_task_return_pointer(task, g_strdup(file), g_free);
        return;
    }
    char *path = *import->folder ? NULL : g_file_get_relative_path(import->project, import->source);
    path = path ?: copy_under_free_name(import, &error);
    if (path)
        g_task_return_pointer(task, path, g_free);
    else
        g_task_return_error(task, error);
}

static void hand_over(void *holder, const char *answer, const char *path)
{
    Import *import = g_object_get_data(holder, "import");
    if (tp_connection_game(import->connection))
        import->imported(import->owner, path);
    g_object_unref(holder);
}

/* The result waits until they are read, since opening it may ask a question too. */
static void show_warnings(GObject *holder, const char *path, JsonNode *warnings)
{
    g_auto(GStrv) lines = tp_texts_from_json(warnings);
    for (char **line = lines; *line; line++) {
        /* Each starts with its file, whose folder would take most of the room. */
        const char *name = g_strrstr_len(*line, (gssize)strcspn(*line, ":"), "/");
        if (name)
            memmove(*line, name + 1, strlen(name));
    }
    g_autofree char *text = g_strjoinv("\n\n", lines);
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                     "xalign", 0.0, "yalign", 0.0, "max-width-chars", 60, NULL);
    gtk_widget_add_css_class(label, "details");
    GtkWidget *list = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", label, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                                   "max-content-height", 280, "width-request", 440, NULL);
    gtk_widget_add_css_class(list, "card");
    TpQuestion question = {"Imported with Warnings", path, list, .cancel = "_Close",
                           .subject = path};
    tp_ask(list, &question, holder, hand_over);
}

static void on_converted(void *holder, JsonNode *result, TpReply *reply)
{
    JsonNode *warnings = tp_json_member(result, "warnings");
    if (!result)
        g_object_unref(holder);
    else if (tp_array_length(warnings) > 0)
        show_warnings(holder, tp_answer_text(result, "path"), warnings);
    else
        hand_over(holder, NULL, tp_answer_text(result, "path"));
}

/* Takes `import`. An answer finds its way back by an object, so one is made to hold it. */
static void convert(Import *import, const char *file)
{
    GObject *holder = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data_full(holder, "import", import, (GDestroyNotify)import_free);
    g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(file), NULL);
    tp_connection_send(import->connection, "asset.import", arguments, holder, on_converted);
}

static void on_done(GObject *source, GAsyncResult *result, void *data)
{
    Import *import = data;
    TpConnection *connection = import->connection;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_task_propagate_pointer(G_TASK(result), &error);
    if (import->converts && tp_connection_game(connection)) {
        convert(import, path);
        return;
    }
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

void tp_import_show(GtkWidget *widget, TpConnection *connection, const char *path)
{
    const char *open = tp_answer_text(tp_connection_about(connection), "scene");
    g_autofree char *note = g_strdup_printf("%s is in the project", path);
    if (tp_file_kind(path) == TP_FILE_SCENE && !g_str_equal(path, open))
        gtk_widget_activate_action(widget, "editor.open-asset", "s", path);
    else
        tp_connection_report(connection, note);
}

static void on_dropped_in(void *window, const char *path)
{
    tp_import_show(window, g_object_get_data(window, "import-connection"), path);
}

static gboolean on_window_drop(GtkWidget *window, const GValue *files)
{
    TpConnection *connection = g_object_get_data(G_OBJECT(window), "import-connection");
    if (!tp_connection_game(connection))
        return FALSE;
    for (GSList *each = g_value_get_boxed(files); each; each = each->next)
        tp_import(connection, each->data, "", window, on_dropped_in);
    return TRUE;
}

void tp_import_drops(GtkWidget *window, TpConnection *connection)
{
    g_object_set_data(G_OBJECT(window), "import-connection", connection);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_window_drop), window);
    gtk_widget_add_controller(window, GTK_EVENT_CONTROLLER(target));
}
