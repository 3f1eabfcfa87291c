/* Every launch is a process of its own, so that a tool that dies takes no other with it. */
#include "program.h"

#include "tool-window.h"

#include <glib-unix.h>
#include <locale.h>
#include <signal.h>

enum {
    EXIT_USAGE = 2
};

typedef struct {
    const TpProgram *program;
    char *project;
    char *attach;
    char *subject;
    gboolean play;
    gboolean version;
} Launch;

static bool parse(Launch *launch, char ***arguments, GError **error)
{
    g_auto(GStrv) projects = NULL;
    const GOptionEntry entries[] = {
        {"attach", 0, 0, G_OPTION_ARG_FILENAME, &launch->attach,
         "Attach to the game with this name (see `tephra list`)", "NAME"},
        {"play", 0, 0, G_OPTION_ARG_NONE, &launch->play, "Start playing once attached", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &launch->version, "Print the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &projects, NULL, "[PROJECT]"},
        {launch->program->subject, 0, 0, G_OPTION_ARG_STRING, &launch->subject,
         "Show this one first", "NAME"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, launch->program->summary);
    g_option_context_set_description(
        context,
        "PROJECT is a folder with a project.json. The tool attaches to the game that runs\n"
        "it, or starts one. With no arguments it attaches to the only running game.");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse_strv(context, arguments, error))
        return false;
    if (projects && g_strv_length(projects) > 1)
        return tp_fail(error, TP_ERROR_INVALID, "only one project can be opened at a time");
    launch->project = projects ? g_strdup(projects[0]) : NULL;
    return true;
}

static gboolean on_interrupt(void *application)
{
    GtkWindow *window = gtk_application_get_active_window(application);
    if (TP_IS_TOOL_WINDOW(window))
        tp_tool_window_interrupt(TP_TOOL_WINDOW(window));
    else
        g_application_quit(application);
    return G_SOURCE_REMOVE;
}

static void play_once_attached(TpConnection *connection)
{
    if (tp_connection_state(connection) != TP_CONNECTION_ATTACHED)
        return;
    g_signal_handlers_disconnect_by_func(connection, play_once_attached, NULL);
    tp_connection_send(connection, "play", NULL, NULL, NULL);
}

void tp_program_add_style(void)
{
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, "/tephra/kit/style.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void on_activate(GtkApplication *application, Launch *launch)
{
    tp_program_add_style();
    gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(gdk_display_get_default()),
                                     "/tephra/kit/icons");
    gtk_window_set_default_icon_name(launch->program->id);
    TpToolWindow *window =
        g_object_new(launch->program->window_type(), "application", application, NULL);
    TpConnection *connection = tp_tool_window_connection(window);
    if (launch->subject)
        TP_TOOL_WINDOW_GET_CLASS(window)->set_subject(window, launch->subject);
    if (launch->play)
        g_signal_connect(connection, "state-changed", G_CALLBACK(play_once_attached), NULL);
    tp_connection_open(connection, launch->project, launch->attach);
    gtk_window_present(GTK_WINDOW(window));
    g_unix_signal_add(SIGINT, on_interrupt, application);
    g_unix_signal_add(SIGHUP, on_interrupt, application);
    g_unix_signal_add(SIGTERM, on_interrupt, application);
}

static int run(Launch *launch, char **argv)
{
    const TpProgram *program = launch->program;
    g_auto(GStrv) arguments = g_strdupv(argv);
    g_autoptr(GError) error = NULL;
    if (!parse(launch, &arguments, &error)) {
        g_printerr("%s: %s\nusage: %s [PROJECT] [--attach NAME] [--play]\n", program->name,
                   error->message, program->name);
        return EXIT_USAGE;
    }
    if (launch->version) {
        g_print("%s %s\n", program->name, TP_VERSION);
        return EXIT_SUCCESS;
    }
    if (!gtk_init_check()) {
        g_printerr("%s: cannot open a display: check DISPLAY or WAYLAND_DISPLAY. Without one, "
                   "`tephra ctl` can edit a running game.\n",
                   program->name);
        return EXIT_FAILURE;
    }
    g_autoptr(AdwApplication) application =
        adw_application_new(program->id, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), launch);
    return g_application_run(G_APPLICATION(application), 0, NULL);
}

int tp_program_run(const TpProgram *program, int argc, char **argv)
{
    setlocale(LC_ALL, "");
    g_set_prgname(program->name);
    g_set_application_name(program->title);
    Launch launch = {.program = program};
    int status = run(&launch, argv);
    g_free(launch.project);
    g_free(launch.attach);
    g_free(launch.subject);
    return status;
}
