/* The `tephra` program: choosing a subcommand, the short ones, and what they all share. */
#include "app/check.h"
#include "cli/cli.h"
#include "import/import.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tephra/client.h>

static const char usage[] =
    "Usage: tephra COMMAND [OPTION...]\n"
    "\n"
    "  new DIR             make a project\n"
    "  run PROJECT         run a game\n"
    "  ctl COMMAND [JSON]  send a command to a running game\n"
    "  list                list the running games\n"
    "  check PROJECT       check every file of a project\n"
    "  import FILE         import a Tiled map, an Aseprite sheet or a model\n"
    "  export PROJECT DIR  make a folder that plays the game without Tephra\n"
    "\n"
    "`tephra COMMAND --help` describes a command's options.\n";

static int list(int argc, char **argv)
{
    if (!tp_cli_parse(NULL, "Lists the running games: name, process id and project, between tabs.",
                      NULL, &argc, &argv))
        return TP_EXIT_USAGE;
    if (argc > 1)
        return tp_cli_usage_error("list takes no arguments");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) games = tp_list_games(&error);
    if (!games)
        return tp_cli_fail(error);
    for (guint i = 0; i < games->len; i++) {
        const TpGameInfo *game = games->pdata[i];
        if (game->hidden)
            continue;
        tp_cli_print(stdout, game->name);
        printf("\t%d\t", game->pid);
        tp_cli_print(stdout, game->project);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}

static int check(int argc, char **argv)
{
    if (!tp_cli_parse("PROJECT", "Checks every file, reference and material rule of a project.",
                      NULL, &argc, &argv))
        return TP_EXIT_USAGE;
    if (argc != 2)
        return tp_cli_usage_error("check takes one project folder");
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    unsigned files = tp_check_project(argv[1], diagnostics);
    g_autofree char *text = tp_diagnostics_text(diagnostics);
    fputs(text, stderr);
    if (files > 0)
        printf("scenes and prefabs: %u, errors: %u, warnings: %u\n", files, diagnostics->errors,
               diagnostics->warnings);
    return diagnostics->errors ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int import(int argc, char **argv)
{
    g_autofree char *folder = NULL;
    const GOptionEntry entries[] = {{"project", 0, 0, G_OPTION_ARG_FILENAME, &folder,
                                     "The project; the present folder by default", "DIR"},
                                    {0}};
    if (!tp_cli_parse("FILE",
                      "Imports a Tiled map as a scene, or an Aseprite sheet or a glTF, GLB or OBJ "
                      "model as a prefab.",
                      entries, &argc, &argv))
        return TP_EXIT_USAGE;
    if (argc != 2)
        return tp_cli_usage_error("import takes one file");
    g_autoptr(GError) error = NULL;
    g_autoptr(TpStore) store = tp_store_new(0, &error);
    if (!store)
        return tp_cli_fail(error);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpProject) project = tp_project_load(folder ?: ".", diagnostics);
    g_autofree char *made = project ? tp_import_file(project, store, argv[1], diagnostics) : NULL;
    g_autofree char *text = tp_diagnostics_text(diagnostics);
    fputs(text, stderr);
    if (!made)
        return EXIT_FAILURE;
    tp_cli_print(stdout, made);
    putchar('\n');
    return EXIT_SUCCESS;
}

static int dispatch(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(int argc, char **argv);
    } subcommands[] = {{"new", tp_cli_new},      {"run", tp_cli_run}, {"ctl", tp_cli_ctl},
                       {"list", list},           {"check", check},    {"import", import},
                       {"export", tp_cli_export}};

    if (argc < 2) {
        fputs(usage, stderr);
        return TP_EXIT_USAGE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (strcmp(argv[1], subcommands[i].name) == 0) {
            g_autofree char *program = g_strconcat("tephra ", argv[1], NULL);
            g_set_prgname(program);
            return subcommands[i].run(argc - 1, argv + 1);
        }
    }
    g_set_prgname("tephra");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        fputs(usage, stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts("tephra " TP_VERSION);
    else
        return tp_cli_usage_error("unknown command '%s'", argv[1]);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers are written the same everywhere. */
    setlocale(LC_CTYPE, "");
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("tephra: cannot write to standard output\n", stderr);
        return EXIT_FAILURE;
    }
    return status;
}
