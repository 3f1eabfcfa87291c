#include "editor-rig.h"

#include "kit/program.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

#define PATIENCE_S 60

static char *folder;
static GPtrArray *children; /* GSubprocess, in the order of their start */
static GtkWidget *window;

static G_GNUC_NORETURN void fail(const char *message)
{
    fprintf(stderr, "bench-editor: %s\n", message);
    exit(1);
}

static void die_with_parent(void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static GSubprocess *spawn(GSubprocessFlags flags, const char *const *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(flags);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, arguments, &error);
    if (!process)
        fail(error->message);
    return process;
}

static void run(const char *const *arguments)
{
    g_autoptr(GSubprocess) process = spawn(0, arguments);
    if (!g_subprocess_wait_check(process, NULL, NULL))
        fail(arguments[0]);
}

static void start_display(void)
{
    GSubprocess *server = spawn(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                                (const char *[]){"Xvfb", "-displayfd", "1", "-nolisten", "tcp",
                                                 "-screen", "0", "1366x768x24", NULL});
    g_ptr_array_add(children, server);
    g_autoptr(GDataInputStream) output =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
    g_autofree char *number = g_data_input_stream_read_line(output, NULL, NULL, NULL);
    if (!number)
        fail("Xvfb did not start");
    g_autofree char *display = g_strconcat(":", number, NULL);
    g_setenv("DISPLAY", display, TRUE);
}

static void set_up_environment(void)
{
    static const char *const homes[] = {"XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME",
                                        "XDG_DATA_HOME"};
    static const char *const settings[][2] = {
        {"GDK_BACKEND", "x11"},          {"GSK_RENDERER", "cairo"},   {"GTK_A11Y", "none"},
        {"GSETTINGS_BACKEND", "memory"}, {"ADW_DISABLE_PORTAL", "1"}, {"GIO_USE_VFS", "local"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(homes); i++)
        g_setenv(homes[i], folder, TRUE);
    for (unsigned i = 0; i < G_N_ELEMENTS(settings); i++)
        g_setenv(settings[i][0], settings[i][1], TRUE);
    g_autofree char *daemons = g_path_get_dirname(LOGD);
    g_autofree char *path = g_strjoin(":", daemons, g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
}

static TpConnection *connection(void)
{
    return tp_tool_window_connection(TP_TOOL_WINDOW(window));
}

static bool is_attached(void *data)
{
    return tp_connection_state(connection()) == TP_CONNECTION_ATTACHED;
}

GtkWidget *rig_start(const char *project)
{
    folder = g_dir_make_tmp("tephra-bench-XXXXXX", NULL);
    children = g_ptr_array_new();
    set_up_environment();
    start_display();
    g_autofree char *copy = g_build_filename(folder, "project", NULL);
    run((const char *[]){"cp", "-r", project, copy, NULL});
    g_ptr_array_add(children,
                    spawn(G_SUBPROCESS_FLAGS_STDERR_SILENCE, (const char *[]){LOGD, NULL}));
    g_ptr_array_add(children, spawn(0, (const char *[]){TEPHRA, "run", copy, "--headless", "--edit",
                                                        "--name", "bench", NULL}));
    run((const char *[]){"sh", "-c", "exec \"$0\" ctl status >/dev/null", TEPHRA, NULL});

    AdwApplication *application = adw_application_new(NULL, G_APPLICATION_NON_UNIQUE);
    if (!g_application_register(G_APPLICATION(application), NULL, NULL))
        fail("GTK did not start");
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    tp_program_add_style();
    window = g_object_new(TP_TYPE_EDITOR_WINDOW, "application", application, NULL);
    gtk_window_set_default_size(GTK_WINDOW(window), 1366, 768);
    tp_connection_open(connection(), NULL, "bench");
    gtk_window_present(GTK_WINDOW(window));
    rig_run_until(is_attached, NULL, "the game");
    return window;
}

void rig_stop(void)
{
    tp_connection_close(connection());
    for (unsigned i = children->len; i-- > 0;) {
        g_subprocess_send_signal(children->pdata[i], SIGTERM);
        g_subprocess_wait(children->pdata[i], NULL, NULL);
    }
    run((const char *[]){"rm", "-rf", folder, NULL});
}

int rig_game_pid(void)
{
    return tp_connection_game(connection())->pid;
}

static void set_flag(void *flag)
{
    *(bool *)flag = true;
}

void rig_run_for(unsigned milliseconds)
{
    bool over = false;
    g_timeout_add_once(milliseconds, set_flag, &over);
    while (!over)
        g_main_context_iteration(NULL, TRUE);
}

void rig_run_until(bool (*condition)(void *), void *data, const char *what)
{
    bool late = false;
    guint timer = g_timeout_add_once(PATIENCE_S * 1000, set_flag, &late);
    while (!condition(data) && !late)
        g_main_context_iteration(NULL, TRUE);
    if (late)
        fail(g_strconcat("timed out waiting for ", what, NULL));
    g_source_remove(timer);
}

static void on_answered(void *owner, JsonNode *result, TpReply *reply)
{
    if (!result)
        fail(reply->error->message);
}

static bool is_settled(void *data)
{
    return tp_connection_settled(connection());
}

void rig_command(const char *command, const char *arguments)
{
    g_autoptr(JsonNode) json = tp_json_from_text(arguments, -1, NULL);
    tp_connection_send(connection(), command, json_node_get_object(json), window, on_answered);
    rig_run_until(is_settled, NULL, command);
}

GtkWidget *rig_find(GtkWidget *root, const char *type)
{
    GtkWidget *found = g_str_equal(G_OBJECT_TYPE_NAME(root), type) ? root : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(root); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = rig_find(child, type);
    return found;
}
