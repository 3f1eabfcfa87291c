#include "spawn.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static char *find_program(const char *name)
{
    static const char *const folders[] = {".", "../game", "../logger-daemon", "../material-editor"};
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *here = self ? g_path_get_dirname(self) : NULL;
    for (unsigned i = 0; here && i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(here, folders[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && access(path, X_OK) == 0)
            return g_canonicalize_filename(path, NULL);
    }
    return g_find_program_in_path(name);
}

static void tie_to_parent(void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void leave_session(void *data)
{
    setsid();
}

GSubprocess *tp_spawn(const char *const *arguments, const TpSpawning *spawning, GError **error)
{
    char *path = find_program(arguments[0]);
    if (!path) {
        tp_fail(error, TP_ERROR_NOT_FOUND, "cannot find the program %s beside %s or on the PATH",
                arguments[0], g_get_prgname());
        return NULL;
    }
    g_auto(GStrv) command = g_strdupv((char **)arguments);
    g_free(command[0]);
    command[0] = path;

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(spawning->flags);
    g_subprocess_launcher_set_child_setup(launcher, spawning->tied ? tie_to_parent : leave_session,
                                          NULL, NULL);
    if (spawning->error_fd > 0)
        g_subprocess_launcher_take_stderr_fd(launcher, dup(spawning->error_fd));
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)command, error);
}

typedef struct {
    GWeakRef owner;
    TpSpawnFinished finished;
} Run;

static char *text_of(GBytes *bytes)
{
    size_t size = bytes ? g_bytes_get_size(bytes) : 0;
    return g_strstrip(g_utf8_make_valid(size ? g_bytes_get_data(bytes, NULL) : "", (gssize)size));
}

static void on_finished(GObject *process, GAsyncResult *result, void *data)
{
    g_autofree Run *run = data;
    g_autoptr(GObject) owner = g_weak_ref_get(&run->owner);
    g_weak_ref_clear(&run->owner);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) messages = NULL;
    bool succeeded =
        g_subprocess_communicate_finish(G_SUBPROCESS(process), result, &output, &messages, NULL) &&
        g_subprocess_get_successful(G_SUBPROCESS(process));
    g_autofree char *output_text = text_of(output);
    g_autofree char *failure = text_of(messages);
    if (owner)
        run->finished(owner, output_text,
                      succeeded  ? NULL
                      : *failure ? failure
                                 : "the program failed without a word");
}

void tp_spawn_for_output(const char *const *arguments, void *owner, TpSpawnFinished finished)
{
    g_autoptr(GError) error = NULL;
    TpSpawning spawning = {.flags =
                               G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE};
    g_autoptr(GSubprocess) process = tp_spawn(arguments, &spawning, &error);
    if (!process) {
        finished(owner, "", error->message);
        return;
    }
    Run *run = g_new(Run, 1);
    g_weak_ref_init(&run->owner, owner);
    run->finished = finished;
    g_subprocess_communicate_async(process, NULL, NULL, on_finished, run);
}
