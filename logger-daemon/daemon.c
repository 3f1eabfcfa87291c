/* One inotify watch on the runtime folder tells of everything: a ring that appears, a game that
 * touches its ring because it has logged, and a game that ends and so closes it. After any of them
 * the daemon goes through all the rings, of which there are few. */
#include "daemon.h"

#include "archive.h"
#include "collector.h"
#include "level.h"
#include "link/runtime.h"
#include "watch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_FILE "logd.lock"

/* While there are games: for a write that failed, and for an end that was not seen in time. */
#define RECHECK_MS 1000

#define CATCH_UP_PATIENCE_US (10 * G_USEC_PER_SEC)

typedef struct {
    TpCollector *collector; /* NULL for a ring that cannot be read */
    bool failing;           /* the failure has been reported */
} Game;

typedef struct {
    const char *runtime;
    const char *archive;
    GHashTable *games; /* Game by run id */
    const TpLogLevel *level;
} Daemon;

static void game_free(void *data)
{
    Game *game = data;
    g_clear_pointer(&game->collector, tp_collector_free);
    g_free(game);
}

static char *ring_path(const char *runtime, const char *id)
{
    return g_strconcat(runtime, "/", id, TP_LOG_RING_SUFFIX, NULL);
}

/* The run ids of the rings in the runtime folder. */
static GPtrArray *list_rings(const char *runtime)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(runtime, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        if (g_str_has_suffix(entry, TP_LOG_RING_SUFFIX))
            g_ptr_array_add(ids, g_strndup(entry, strlen(entry) - strlen(TP_LOG_RING_SUFFIX)));
    }
    return ids;
}

static void attach_to_new_games(Daemon *daemon)
{
    g_autoptr(GPtrArray) ids = list_rings(daemon->runtime);
    for (unsigned i = 0; i < ids->len; i++) {
        const char *id = ids->pdata[i];
        if (g_hash_table_contains(daemon->games, id))
            continue;
        g_autofree char *path = ring_path(daemon->runtime, id);
        g_autoptr(GError) error = NULL;
        Game *game = g_new0(Game, 1);
        game->collector = tp_collector_new(path, id, daemon->archive, &error);
        if (error)
            tp_log_warning("%s: %s", path, error->message);
        g_autofree char *name =
            game->collector && daemon->level ? tp_collector_running_game(game->collector) : NULL;
        if (name)
            tp_level_set_soon(name, *daemon->level);
        g_hash_table_insert(daemon->games, g_strdup(id), game);
    }
}

static void remove_old_runs(const Daemon *daemon)
{
    g_autoptr(GPtrArray) runs = tp_archive_runs(daemon->archive);
    unsigned ended = 0;
    for (unsigned i = runs->len; i-- > 0;) {
        const TpRun *run = runs->pdata[i];
        if (!g_hash_table_contains(daemon->games, run->id) && ++ended > TP_ARCHIVE_KEPT_RUNS)
            tp_archive_remove_run(daemon->archive, run);
    }
}

static TpCollectResult collect_one(Game *game, const char *path)
{
    /* Another version's daemon may yet read it; games remove it in time. */
    if (!game->collector)
        return access(path, F_OK) == 0 ? TP_COLLECT_WAITING : TP_COLLECT_FINISHED;
    g_autoptr(GError) error = NULL;
    TpCollectResult result = tp_collector_collect(game->collector, &error);
    if (error && !game->failing)
        tp_log_error("%s", error->message);
    game->failing = error != NULL;
    return result;
}

/* Returns whether there is more to do at once. */
static bool collect_all(Daemon *daemon)
{
    bool more = false;
    unsigned count = g_hash_table_size(daemon->games);
    GHashTableIter games;
    g_hash_table_iter_init(&games, daemon->games);
    for (void *id, *game; g_hash_table_iter_next(&games, &id, &game);) {
        g_autofree char *path = ring_path(daemon->runtime, id);
        TpCollectResult result = collect_one(game, path);
        more |= result == TP_COLLECT_MORE;
        if (result == TP_COLLECT_FINISHED) {
            tp_log_ring_remove(path);
            g_hash_table_iter_remove(&games);
        }
    }
    if (g_hash_table_size(daemon->games) < count)
        remove_old_runs(daemon);
    return more;
}

static int catch_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static bool is_removed(int fd)
{
    struct stat status;
    return fstat(fd, &status) != 0 || status.st_nlink == 0;
}

bool tp_daemon_run(const TpLogLevel *level, GError **error)
{
    g_autofree char *runtime = tp_runtime_folder(error);
    g_autofree char *archive = runtime ? tp_archive_folder(error) : NULL;
    if (!archive)
        return false;
    TP_AUTO_CLOSE int signals = catch_signals();
    g_autofree char *lock_path = g_build_filename(runtime, LOCK_FILE, NULL);
    TP_AUTO_CLOSE int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return tp_fail_errno(error, "cannot make %s", lock_path);
    if (!tp_lock_take(lock, 0))
        return tp_fail(error, TP_ERROR_EXISTS, "a daemon is running already");

    /* libdw would fetch debug information from these servers, and every log would wait for it. */
    g_unsetenv("DEBUGINFOD_URLS");
    g_autoptr(GHashTable) games = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, game_free);
    Daemon daemon = {runtime, archive, games, level};
    TP_AUTO_CLOSE int watch = tp_watch_folder(runtime);
    while (!is_removed(lock)) {
        attach_to_new_games(&daemon);
        bool more = collect_all(&daemon);
        int idle_ms = g_hash_table_size(games) ? RECHECK_MS : -1;
        struct pollfd signalled = {.fd = signals, .events = POLLIN};
        if (more ? poll(&signalled, 1, 0) > 0 : tp_watch_wait(watch, signalled, idle_ms))
            break;
    }
    return true;
}

/* So that Ctrl-C on `tail`, or closing its terminal, does not reach the daemon. */
static void leave_terminal(void *unused)
{
    setsid();
}

bool tp_daemon_ensure(GError **error)
{
    g_autofree char *runtime = tp_runtime_folder(error);
    if (!runtime)
        return false;
    g_autofree char *lock_path = g_build_filename(runtime, LOCK_FILE, NULL);
    if (tp_lock_is_held_at(lock_path, 0))
        return true;

    /* By its path for the sake of `ps`, unless this program has been replaced on disk. */
    g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
    char *arguments[] = {path && access(path, X_OK) == 0 ? path : "/proc/self/exe", NULL};
    return g_spawn_async("/", arguments, NULL,
                         G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, leave_terminal,
                         NULL, NULL, error);
}

static bool is_caught_up(const TpRingFile *file, uint64_t head)
{
    TpLogProgress progress = tp_ring_file_progress(file);
    return is_removed(file->fd) || (progress.part > 0 && progress.cursor.position >= head);
}

static bool catch_up_with(const TpRingFile *file, GError **error)
{
    uint64_t head = atomic_load(&file->ring->head);
    uint32_t commits = atomic_load(&file->ring->commits);
    int64_t moved_at = g_get_monotonic_time();
    for (unsigned naps = 1; !is_caught_up(file, head); naps++) {
        if (commits != atomic_load(&file->ring->commits)) {
            commits = atomic_load(&file->ring->commits);
            moved_at = g_get_monotonic_time();
        }
        if (g_get_monotonic_time() - moved_at > (int64_t)CATCH_UP_PATIENCE_US)
            return tp_fail(error, TP_ERROR_TIMEOUT,
                           "the daemon is stopped or cannot write its files, so the newest "
                           "entries are missing");
        /* The one that was running may have been on its way out. */
        if (naps % 200 == 0 && !tp_daemon_ensure(error))
            return false;
        g_usleep(5000);
    }
    return true;
}

bool tp_daemon_catch_up(GError **error)
{
    g_autofree char *runtime = tp_runtime_folder(error);
    if (!runtime)
        return false;
    g_autoptr(GPtrArray) ids = list_rings(runtime);
    bool caught_up = true;
    for (unsigned i = 0; caught_up && i < ids->len; i++) {
        g_autofree char *path = ring_path(runtime, ids->pdata[i]);
        g_autoptr(GError) unreadable = NULL;
        TpRingFile file;
        if (tp_ring_file_open(&file, path, &unreadable)) {
            caught_up = catch_up_with(&file, error);
            tp_ring_file_close(&file);
        } else if (unreadable->code != TP_ERROR_NOT_FOUND) {
            tp_log_warning("%s: %s", path, unreadable->message);
        }
    }
    return caught_up;
}
