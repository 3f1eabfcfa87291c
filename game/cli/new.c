/* `tephra new`. The templates, from data/templates, are resources of the program. */
#include "cli/cli.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <tephra/files.h>
#include <tephra/project.h>

#define TEMPLATES "/tephra/templates/"
#define ABOUT "about.txt"

static const char ignored[] = "/.tephra/\n/compile_commands.json\n";

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static GStrv template_names(void)
{
    GStrv names = g_resources_enumerate_children(TEMPLATES, 0, NULL);
    for (char **name = names; *name; name++)
        g_strdelimit(*name, "/", '\0');
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

static int list_templates(void)
{
    g_auto(GStrv) names = template_names();
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat(TEMPLATES, *name, "/" ABOUT, NULL);
        g_autoptr(GBytes) about = g_resources_lookup_data(path, 0, NULL);
        printf("%s\t%s", *name, (const char *)g_bytes_get_data(about, NULL));
    }
    return EXIT_SUCCESS;
}

/* `resource` ends in a slash. */
static bool copy_folder(const char *resource, const char *folder, GError **error)
{
    g_auto(GStrv) names = g_resources_enumerate_children(resource, 0, NULL);
    bool copied = true;
    for (char **name = names; copied && *name; name++) {
        g_autofree char *from = g_strconcat(resource, *name, NULL);
        g_autofree char *to = g_build_filename(folder, *name, NULL);
        g_autoptr(GBytes) bytes = g_resources_lookup_data(from, 0, NULL);
        if (g_str_has_suffix(from, "/"))
            copied = copy_folder(from, to, error);
        else if (strcmp(*name, ABOUT) != 0)
            copied =
                tp_file_save(to, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
    }
    return copied;
}

static bool check_empty(const char *folder, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return tp_fail(error, TP_ERROR_EXISTS, "%s exists, and is no folder that can be read",
                       folder);
    return !g_dir_read_name(listing) ||
           tp_fail(error, TP_ERROR_EXISTS,
                   "%s is not empty; a new project needs a folder of its own", folder);
}

static bool check_template(const char *name, GError **error)
{
    g_auto(GStrv) names = template_names();
    g_autofree char *known = g_strjoinv(", ", names);
    return g_strv_contains((const char *const *)names, name) ||
           tp_fail(error, TP_ERROR_NOT_FOUND, "there is no template '%s'; there are: %s", name,
                   known);
}

/* Loading gives the project its folder's name, and saving keeps that if the folder is renamed. */
static bool finish(const char *folder, GError **error)
{
    static const char *const usual[] = {"assets", "prefabs", "scripts"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        g_autofree char *path = g_build_filename(folder, usual[i], NULL);
        if (g_mkdir_with_parents(path, 0777) != 0)
            return tp_fail_errno(error, "cannot make %s", path);
    }
    g_autofree char *ignore_file = g_build_filename(folder, ".gitignore", NULL);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpProject) project = tp_project_load(folder, diagnostics);
    return tp_diagnostics_check(diagnostics, error) && tp_project_save(project, error) &&
           tp_file_save(ignore_file, ignored, strlen(ignored), error);
}

int tp_cli_new(int argc, char **argv)
{
    g_autofree char *template = NULL;
    gboolean list = FALSE;
    const GOptionEntry entries[] = {
        {"template", 0, 0, G_OPTION_ARG_STRING, &template, "What to start from; empty by default",
         "NAME"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "List the templates instead", NULL},
        {0},
    };
    if (!tp_cli_parse("DIR", "Makes a project in a folder that is new or empty.", entries, &argc,
                      &argv))
        return TP_EXIT_USAGE;
    if (list && argc == 1)
        return list_templates();
    if (list || argc != 2 || !*argv[1])
        return tp_cli_usage_error("new takes one folder, or --list");

    const char *name = template ?: "empty";
    g_autofree char *resource = g_strconcat(TEMPLATES, name, "/", NULL);
    g_autoptr(GError) error = NULL;
    if (!check_template(name, &error) || !check_empty(argv[1], &error) ||
        !copy_folder(resource, argv[1], &error) || !finish(argv[1], &error))
        return tp_cli_fail(error);
    return EXIT_SUCCESS;
}
