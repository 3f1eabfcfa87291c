/* Choosing a game and being let in by it. The asynchronous form is the same code on a thread. */
#include "client-private.h"
#include "registry.h"
#include "runtime.h"

#include <errno.h>
#include <poll.h>

#define DEFAULT_PATIENCE_MS 10000

/* How long a cancellation or a game that has just appeared may go unnoticed. */
#define LONGEST_NAP_MS 100

bool tp_fail_game_ended(GError **error, const TpGameInfo *game)
{
    return tp_fail(error, TP_ERROR_UNAVAILABLE, "the game '%s' has ended", game->name);
}

bool tp_fail_game_silent(GError **error, const TpGameInfo *game)
{
    return tp_fail(error, TP_ERROR_TIMEOUT,
                   "timed out: the game '%s' (process %d) is not responding; it may be stopped in "
                   "a debugger",
                   game->name, game->pid);
}

/* The names of the games that are hidden, or of those that are not; or "". */
static char *list_names(const GPtrArray *games, bool hidden)
{
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < games->len; i++) {
        const TpGameInfo *game = games->pdata[i];
        if (game->hidden == hidden)
            g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", game->name);
    }
    return g_string_free(names, false);
}

static bool goes_before(const TpGameInfo *game, const TpGameInfo *other)
{
    return game->hidden != other->hidden ? other->hidden : game->started < other->started;
}

static TpGameInfo *choose(const TpTarget *target, GError **error)
{
    g_autoptr(GPtrArray) games = tp_list_games(error);
    if (!games)
        return NULL;
    g_autofree char *project = target->project ? tp_registry_project_path(target->project) : NULL;
    unsigned matches = 0;
    unsigned best = 0;
    for (unsigned i = 0; i < games->len; i++) {
        const TpGameInfo *game = games->pdata[i];
        if (target->name ? !g_str_equal(game->name, target->name)
            : project    ? !g_str_equal(game->project, project)
                         : game->hidden)
            continue;
        if (matches++ == 0 || goes_before(game, games->pdata[best]))
            best = i;
    }
    if (matches == 1 || (matches > 1 && project))
        return g_ptr_array_steal_index(games, best);

    g_autofree char *names = list_names(games, false);
    g_autofree char *hidden_names = list_names(games, true);
    if (matches > 1)
        tp_fail(error, TP_ERROR_INVALID, "several games are running (%s); choose one with --attach",
                names);
    else if (target->name)
        tp_fail(error, TP_ERROR_NOT_FOUND, "no game named '%s' is running%s%s", target->name,
                *names ? "; these are: " : "", names);
    else if (project)
        tp_fail(error, TP_ERROR_NOT_FOUND, "no game is running the project %s", project);
    else if (*hidden_names)
        tp_fail(error, TP_ERROR_NOT_FOUND,
                "no game is running but hidden ones (%s); choose one with --attach", hidden_names);
    else
        tp_fail(error, TP_ERROR_NOT_FOUND, "no game is running; start one with `tephra run`");
    return NULL;
}

static bool await_greeting(int socket, const TpGameInfo *game, int64_t patience_us,
                           GCancellable *cancellable, int fds[2], GError **error)
{
    if (!tp_peer_is_same_user(socket))
        return tp_fail(error, TP_ERROR_UNAVAILABLE, "the game '%s' belongs to another user",
                       game->name);
    int64_t deadline = g_get_monotonic_time() + patience_us;
    char greeting = 0;
    ssize_t count;
    while ((count = tp_receive_descriptors(socket, &greeting, 1, fds)) < 0 && errno == EAGAIN) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        if (g_get_monotonic_time() >= deadline)
            return tp_fail_game_silent(error, game);
        poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, LONGEST_NAP_MS);
    }
    if (count <= 0)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the game '%s' ended before it let this tool in",
                       game->name);
    if (greeting == TP_GREETING_FULL)
        return tp_fail(error, TP_ERROR_LIMIT, "the game '%s' has %d tools attached, its limit",
                       game->name, TP_MAX_TOOLS);
    if (fds[0] < 0)
        return tp_fail(error, TP_ERROR_SYSTEM, "cannot receive the memory of the game '%s'",
                       game->name);
    return true;
}

static TpClient *attach(const TpTarget *target, GCancellable *cancellable, GError **error)
{
    g_autoptr(TpGameInfo) game = choose(target, error);
    TP_AUTO_CLOSE int socket = game ? tp_registry_dial(game->name, error) : -1;
    int64_t patience_us =
        (int64_t)(target->patience_ms ? target->patience_ms : DEFAULT_PATIENCE_MS) * 1000;
    int fds[2] = {-1, -1};
    if (socket < 0 || !await_greeting(socket, game, patience_us, cancellable, fds, error))
        return NULL;
    TP_AUTO_CLOSE int channel_fd = fds[0];
    TP_AUTO_CLOSE int arena_fd = fds[1];
    TpChannelMemory *memory = tp_shared_map(&tp_channel_kind, channel_fd, NULL, error);
    if (!memory)
        return NULL;
    TpClient *client = g_new0(TpClient, 1);
    client->game = g_steal_pointer(&game);
    client->arena_fd = g_steal_fd(&arena_fd);
    client->patience_us = patience_us;
    tp_channel_init(&client->channel, TP_SIDE_TOOL, memory, g_steal_fd(&socket));
    return client;
}

static TpClient *attach_when_there(const TpTarget *target, GCancellable *cancellable,
                                   GError **error)
{
    int64_t start = g_get_monotonic_time();
    while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        g_autoptr(GError) cause = NULL;
        TpClient *client = attach(target, cancellable, &cause);
        if (client)
            return client;
        int64_t waited_ms = (g_get_monotonic_time() - start) / 1000;
        if (!g_error_matches(cause, TP_ERROR, TP_ERROR_NOT_FOUND) || waited_ms >= target->wait_ms) {
            g_propagate_error(error, g_steal_pointer(&cause));
            break;
        }
        /* Often at first, when a game is likely to be starting. */
        g_usleep(1000 * CLAMP(waited_ms / 16, 2, LONGEST_NAP_MS));
    }
    return NULL;
}

TpClient *tp_client_connect(const TpTarget *target, GError **error)
{
    return attach_when_there(target, NULL, error);
}

static void target_free(void *data)
{
    TpTarget *target = data;
    g_free((char *)target->name);
    g_free((char *)target->project);
    g_free(target);
}

static void connect_on_thread(GTask *task, void *source, void *target, GCancellable *cancellable)
{
    GError *error = NULL;
    TpClient *client = attach_when_there(target, cancellable, &error);
    if (client)
        g_task_return_pointer(task, client, (GDestroyNotify)tp_client_free);
    else
        g_task_return_error(task, error);
}

void tp_client_connect_async(const TpTarget *target, GCancellable *cancellable,
                             GAsyncReadyCallback callback, void *data)
{
    TpTarget *copy = g_memdup2(target, sizeof *target);
    copy->name = g_strdup(target->name);
    copy->project = g_strdup(target->project);
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    g_task_set_task_data(task, copy, target_free);
    g_task_run_in_thread(task, connect_on_thread);
}

TpClient *tp_client_connect_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
