/* The game's messages go to a file in memory, not to a pipe: the game has to be able to write them
 * while this tool is stopped, and after it is gone. */
#include "started-game.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define REPORT_BYTES 8192

struct TpStartedGame {
    GSubprocess *process;
    int messages_fd;
    GCancellable *waiting;
    void (*ended)(void *data);
    void *data;
};

static void on_ended(GObject *process, GAsyncResult *result, void *data)
{
    TpStartedGame *game = data;
    if (g_subprocess_wait_finish(G_SUBPROCESS(process), result, NULL))
        game->ended(game->data);
}

TpStartedGame *tp_started_game_new(const char *project, const char *name, bool hidden,
                                   void (*ended)(void *data), void *data, GError **error)
{
    int fd = memfd_create("tephra-messages", MFD_CLOEXEC);
    if (fd < 0) {
        tp_fail_errno(error, "cannot make a file for the game's messages");
        return NULL;
    }
    const char *arguments[] = {"tephra", "run",        project,
                               "--edit", "--headless", name ? "--name" : hidden ? "--hidden" : NULL,
                               name,     NULL};
    TpSpawning spawning = {.flags = G_SUBPROCESS_FLAGS_STDOUT_SILENCE, .error_fd = fd};
    GSubprocess *process = tp_spawn(arguments, &spawning, error);
    if (!process) {
        close(fd);
        return NULL;
    }
    TpStartedGame *game = g_new(TpStartedGame, 1);
    *game = (TpStartedGame){process, fd, g_cancellable_new(), ended, data};
    g_subprocess_wait_async(process, game->waiting, on_ended, game);
    return game;
}

void tp_started_game_free(TpStartedGame *game)
{
    g_cancellable_cancel(game->waiting);
    g_object_unref(game->waiting);
    g_object_unref(game->process);
    close(game->messages_fd);
    g_free(game);
}

int tp_started_game_pid(const TpStartedGame *game)
{
    const char *digits = g_subprocess_get_identifier(game->process);
    return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

void tp_started_game_terminate(TpStartedGame *game)
{
    g_subprocess_send_signal(game->process, SIGTERM);
}

char *tp_started_game_report(const TpStartedGame *game)
{
    char tail[REPORT_BYTES];
    struct stat file;
    ssize_t length = 0;
    if (fstat(game->messages_fd, &file) == 0)
        length = pread(game->messages_fd, tail, sizeof tail, MAX(0, file.st_size - REPORT_BYTES));
    g_autofree char *messages = g_utf8_make_valid(tail, MAX(length, 0));

    GString *report = g_string_new(g_strstrip(messages));
    if (g_subprocess_get_if_signaled(game->process)) {
        int number = g_subprocess_get_term_sig(game->process);
        g_string_append_printf(report, "%sEnded by signal %d (%s)", report->len ? "\n" : "", number,
                               g_strsignal(number));
    }
    return g_string_free(report, FALSE);
}
