/* Finding a project's files. */
#include <string.h>
#include <tephra/files.h>
#include <tephra/reflect.h>

/* Also ends a walk through links that lead in a circle. */
#define MAX_FOLDER_DEPTH 16

static bool has_extension(const char *name, const char *extensions)
{
    const char *dot = strrchr(name, '.');
    return dot && tp_names_find(extensions, dot + 1) >= 0;
}

static void find_files(const char *root, const char *relative, const char *extensions,
                       unsigned depth, GPtrArray *found, TpDiagnostics *diagnostics)
{
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    if (!listing && !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        tp_diagnostics_fail(diagnostics, relative, 0, "%s", error->message);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (name[0] == '.')
            continue;
        g_autofree char *path = g_build_filename(relative, name, NULL);
        g_autofree char *full = g_build_filename(root, path, NULL);
        if (!g_file_test(full, G_FILE_TEST_IS_DIR)) {
            if (has_extension(name, extensions))
                g_ptr_array_add(found, g_steal_pointer(&path));
        } else if (depth < MAX_FOLDER_DEPTH) {
            find_files(root, path, extensions, depth + 1, found, diagnostics);
        } else {
            tp_diagnostics_warn(diagnostics, path, 0, "not checked: more than %d folders deep",
                                MAX_FOLDER_DEPTH);
        }
    }
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void tp_sort_texts(GPtrArray *texts)
{
    g_ptr_array_sort(texts, compare_texts);
}

GPtrArray *tp_files_under(const char *root, const char *folder, const char *extensions,
                          TpDiagnostics *diagnostics)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    find_files(root, folder, extensions, 0, found, diagnostics);
    g_ptr_array_sort(found, compare_texts);
    return found;
}
