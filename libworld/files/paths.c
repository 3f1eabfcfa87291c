/* Paths inside a project. A project made on Windows or macOS has backslashes and careless letter
 * case that worked there; they work here too, with a warning. */
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <tephra/files.h>

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static char *fold(const char *name)
{
    g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_DEFAULT_COMPOSE);
    return g_utf8_casefold(composed, -1);
}

/* The entry of `folder` that `name` means: itself if it exists, or if nothing like it does. */
static char *true_name(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GDir) entries = exists(path) ? NULL : g_dir_open(folder, 0, NULL);
    if (!entries)
        return g_strdup(name);

    g_autofree char *wanted = fold(name);
    g_autofree char *found = NULL;
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        g_autofree char *folded = g_utf8_validate(entry, -1, NULL) ? fold(entry) : NULL;
        if (g_strcmp0(folded, wanted) != 0)
            continue;
        if (found) {
            tp_fail(error, TP_ERROR_INVALID, "'%s' could mean '%s' or '%s'", name, found, entry);
            return NULL;
        }
        found = g_strdup(entry);
    }
    return g_strdup(found ? found : name);
}

/* The steps of `path` below `folder`, with "." and ".." worked out. */
static GStrv split_inside(const char *folder, const char *path, GError **error)
{
    g_autofree char *base = g_canonicalize_filename(folder, NULL);
    g_autofree char *full = g_canonicalize_filename(path, base);
    size_t length = strcmp(base, "/") == 0 ? 0 : strlen(base);
    bool has_drive = g_ascii_isalpha(path[0]) && path[1] == ':' && path[2] == '/';
    if (has_drive || strncmp(full, base, length) != 0 || full[length] != '/' || !full[length + 1]) {
        tp_fail(error, TP_ERROR_INVALID, "the path '%s' %s", path,
                strcmp(full, base) == 0 ? "names no file" : "leads outside the project");
        return NULL;
    }
    return g_strsplit(full + length + 1, "/", -1);
}

char *tp_path_resolve(const char *folder, const char *written, char **warning, GError **error)
{
    if (strlen(written) >= PATH_MAX) {
        tp_fail(error, TP_ERROR_LIMIT, "a path is longer than the limit of %d bytes", PATH_MAX - 1);
        return NULL;
    }
    if (!g_utf8_validate(written, -1, NULL)) {
        tp_fail(error, TP_ERROR_INVALID, "a path is not UTF-8 text");
        return NULL;
    }
    g_autofree char *slashed = g_strdelimit(g_strdup(written), "\\", '/');
    g_auto(GStrv) steps = split_inside(folder, slashed, error);
    if (!steps)
        return NULL;

    bool wrong_case = false;
    g_autoptr(GString) reached = g_string_new(folder);
    for (char **step = steps; *step; step++) {
        char *name = true_name(reached->str, *step, error);
        if (!name)
            return NULL;
        wrong_case = wrong_case || strcmp(name, *step) != 0;
        g_free(*step);
        *step = name;
        g_string_append_printf(reached, "/%s", name);
    }

    char *resolved = g_strjoinv("/", steps);
    if (warning && (wrong_case || strcmp(slashed, written) != 0)) {
        *warning = g_strdup_printf("the path '%s' has %s; taken as '%s'", written,
                                   wrong_case ? "the wrong letter case" : "backslashes", resolved);
    }
    return resolved;
}
