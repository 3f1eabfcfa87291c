#include "assets/asset-path.h"

#include <string.h>
#include <tephra/diagnostics.h>
#include <tephra/files.h>
#include <tephra/reflect.h>

static const struct {
    const char *noun;
    const char *extensions;
    const char *built_in;
    const char *expected;
} sorts[] = {
    [TP_ASSET_TEXTURE] = {"texture", "png|jpg|jpeg|bmp|gif", "Square|Circle",
                          "Square, Circle, a file of the project or an image under assets/"},
    [TP_ASSET_FONT] = {"font", "ttf|otf|ttc", NULL,
                       "a file of the project or a font under assets/"},
    [TP_ASSET_SOUND] = {"sound", "wav|ogg", NULL, "a file of the project or a sound under assets/"},
    [TP_ASSET_MUSIC] = {"music", "wav|ogg", NULL, "a file of the project or a sound under assets/"},
    [TP_ASSET_DATA] = {"data file", "json", NULL, "a file of the project or JSON under assets/"},
    [TP_ASSET_CLIP] = {"clip", "json", NULL, "a file of the project, such as clips/walk.json"},
    [TP_ASSET_ANIMATOR] = {"animator", "json", NULL,
                           "a file of the project, such as animators/hero.json"},
    [TP_ASSET_MODEL] = {"model", "gltf|glb|obj", NULL,
                        "a file of the project or a model under assets/"},
};

const char *tp_asset_noun(TpAssetSort sort)
{
    return sorts[sort].noun;
}

const char *tp_asset_extensions(TpAssetSort sort)
{
    return sorts[sort].extensions;
}

bool tp_asset_has_extension(TpAssetSort sort, const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && tp_names_find(sorts[sort].extensions, dot + 1) >= 0;
}

/* Adds the project-relative path of every file of that sort under `relative`. */
static void list_files(const char *project_folder, TpAssetSort sort, const char *relative,
                       GPtrArray *paths)
{
    g_autofree char *folder = g_build_filename(project_folder, relative, NULL);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    const char *entry = NULL;
    while (directory && (entry = g_dir_read_name(directory))) {
        if (entry[0] == '.' || !g_utf8_validate(entry, -1, NULL))
            continue;
        g_autofree char *path = g_build_filename(relative, entry, NULL);
        g_autofree char *full = g_build_filename(folder, entry, NULL);
        if (g_file_test(full, G_FILE_TEST_IS_DIR)) {
            /* A link may lead in a circle. */
            if (!g_file_test(full, G_FILE_TEST_IS_SYMLINK))
                list_files(project_folder, sort, path, paths);
        } else if (tp_asset_has_extension(sort, entry)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
}

/* The shallowest first, so that adding a folder does not take a name over. */
static int compare_paths(const void *first, const void *second)
{
    const char *paths[] = {*(char *const *)first, *(char *const *)second};
    int depths[2] = {0};
    for (int i = 0; i < 2; i++) {
        for (const char *each = paths[i]; *each; each++)
            depths[i] += *each == '/';
    }
    return depths[0] != depths[1] ? depths[0] - depths[1] : strcmp(paths[0], paths[1]);
}

/* Whether the last parts of `path` are `name`, with or without the extension. */
static bool is_named(const char *path, const char *name, bool exactly)
{
    g_autofree char *whole = g_strconcat("/", path, NULL);
    g_autofree char *ending = g_strconcat("/", name, NULL);
    g_autofree char *text = exactly ? g_strdup(whole) : g_utf8_casefold(whole, -1);
    g_autofree char *wanted =
        exactly ? g_strdup(ending) : g_strdelimit(g_utf8_casefold(ending, -1), "\\", '/');
    if (g_str_has_suffix(text, wanted))
        return true;
    *(strrchr(text, '.') ?: text) = '\0';
    return g_str_has_suffix(text, wanted);
}

bool tp_asset_may_name(TpAssetSort sort, const char *name, const char *path)
{
    if (sort != TP_ASSET_DATA && !tp_asset_has_extension(sort, path) && strcmp(name, path) != 0)
        return false;
    /* Only the last part, since the rest may be spelt with dots and backslashes. */
    const char *last = name + strlen(name);
    while (last > name && !strchr("/\\", last[-1]))
        last--;
    return g_utf8_validate(path, -1, NULL) && g_utf8_validate(last, -1, NULL) &&
           is_named(path, last, false);
}

static char *find_named(GPtrArray *paths, const char *noun, const char *name, bool exactly,
                        char **warning)
{
    const char *found[2] = {0};
    for (guint i = 0, count = 0; i < paths->len && count < 2; i++) {
        if (is_named(paths->pdata[i], name, exactly))
            found[count++] = paths->pdata[i];
    }
    if (found[1])
        *warning = g_strdup_printf("the %s '%s' could be '%s' or '%s'; using the first", noun, name,
                                   found[0], found[1]);
    else if (found[0] && !exactly)
        *warning = g_strdup_printf("the %s '%s' is spelt '%s' on disk", noun, name, found[0]);
    return g_strdup(found[0]);
}

static char *suggest(GPtrArray *paths, TpAssetSort sort, const char *name)
{
    g_autoptr(GString) names = g_string_new(sorts[sort].built_in);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const char *stem = strrchr(path, '/') + 1;
        g_string_append_printf(names, "|%s|%.*s", path, (int)(strrchr(stem, '.') - stem), stem);
    }
    return tp_did_you_mean(name, names->str);
}

char *tp_asset_find(const char *project_folder, TpAssetSort sort, const char *name, char **warning,
                    GError **error)
{
    *warning = NULL;
    g_autofree char *forgiven = NULL;
    g_autofree char *path = tp_path_resolve(project_folder, name, &forgiven, error);
    if (!path)
        return NULL;
    g_autofree char *full = g_build_filename(project_folder, path, NULL);
    if (g_file_test(full, G_FILE_TEST_IS_REGULAR)) {
        *warning = g_steal_pointer(&forgiven);
        return g_steal_pointer(&path);
    }

    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *assets = tp_path_resolve(project_folder, "assets", NULL, NULL);
    if (assets)
        list_files(project_folder, sort, assets, files);
    g_ptr_array_sort(files, compare_paths);
    char *found = find_named(files, sorts[sort].noun, name, true, warning);
    if (!found)
        found = find_named(files, sorts[sort].noun, name, false, warning);
    if (!found) {
        g_autofree char *suggestion = suggest(files, sort, name);
        tp_fail(error, TP_ERROR_NOT_FOUND, "it is not %s%s", sorts[sort].expected, suggestion);
    }
    return found;
}
