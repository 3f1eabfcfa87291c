/* `tephra export`. */
#include "export/export.h"
#include "cli/cli.h"

#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>

#define CLEAR_LINE "\r\033[K"

/* A terminal's line is drawn over by the next, so it must not wrap. */
#define MAX_SHOWN_CHARACTERS 36

static void print_line(void *context, double fraction, const char *doing)
{
    fprintf(stderr, "%d%%\t", (int)(fraction * 100));
    tp_cli_print(stderr, doing);
    fputc('\n', stderr);
}

static void redraw_line(void *context, double fraction, const char *doing)
{
    g_autofree char *valid = g_utf8_make_valid(doing, -1);
    g_autofree char *start =
        g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_SHOWN_CHARACTERS));
    fprintf(stderr, CLEAR_LINE "%3d%% ", (int)(fraction * 100));
    tp_cli_print(stderr, start);
}

static gboolean on_signal(void *cancellable)
{
    g_cancellable_cancel(cancellable);
    return G_SOURCE_CONTINUE;
}

static gboolean end_loop(void *loop)
{
    g_main_loop_quit(loop);
    return G_SOURCE_REMOVE;
}

static void *run_loop(void *loop)
{
    g_main_loop_run(loop);
    return NULL;
}

/* Another thread waits for signals, and turns them into a tidy end. */
static char *export_until_signalled(TpExportDesc desc, TpDiagnostics *diagnostics)
{
    g_autoptr(GCancellable) cancellable = desc.cancellable = g_cancellable_new();
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, false);
    g_unix_signal_add(SIGINT, on_signal, cancellable);
    g_unix_signal_add(SIGTERM, on_signal, cancellable);
    g_unix_signal_add(SIGHUP, on_signal, cancellable);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    GThread *thread = g_thread_new("signals", run_loop, loop);
    char *program = tp_export(&desc, diagnostics);
    g_idle_add(end_loop, loop);
    g_thread_join(thread);
    return program;
}

int tp_cli_export(int argc, char **argv)
{
    gboolean lines = FALSE;
    const GOptionEntry entries[] = {
        {"progress", 0, 0, G_OPTION_ARG_NONE, &lines,
         "Report progress a line at a time, also where there is no terminal"},
        {0},
    };
    if (!tp_cli_parse("PROJECT DIR",
                      "Makes a folder that plays the game without Tephra, and prints the path of "
                      "its program.\nDIR is new, empty, or an earlier export.",
                      entries, &argc, &argv))
        return TP_EXIT_USAGE;
    if (argc != 3 || !*argv[2])
        return tp_cli_usage_error("export takes a project, and the folder to make");

    bool redraws = !lines && isatty(STDERR_FILENO);
    TpExportDesc desc = {argv[1], argv[2],
                         .progress = lines     ? print_line
                                     : redraws ? redraw_line
                                               : NULL};
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autofree char *program = export_until_signalled(desc, diagnostics);
    g_autofree char *text = tp_diagnostics_text(diagnostics);
    fprintf(stderr, "%s%s", redraws ? CLEAR_LINE : "", text);
    if (!program)
        return EXIT_FAILURE;
    tp_cli_print(stdout, program);
    putchar('\n');
    return EXIT_SUCCESS;
}
