#include "registry.h"

#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* The locked bytes of a record. */
enum {
    LOCK_OWNED, /* by the game, or for a moment by whoever removes a dead game's files */
    LOCK_READY, /* the record is whole and the socket listens */
};

static const char group[] = "game";

static char *stem_for(const char *folder, const char *name)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf("%s/%.24s", folder, hash);
}

char *tp_registry_project_path(const char *folder)
{
    char *real = realpath(folder, NULL);
    return real ? real : g_canonicalize_filename(folder, NULL);
}

/* Whoever had the lock before may have removed the file, and another may stand in its place. */
static bool take_ownership(int fd)
{
    struct stat status;
    return tp_lock_take(fd, LOCK_OWNED) && fstat(fd, &status) == 0 && status.st_nlink > 0;
}

static void remove_files(const char *stem)
{
    g_autofree char *socket_path = g_strconcat(stem, ".socket", NULL);
    g_autofree char *record_path = g_strconcat(stem, ".game", NULL);
    unlink(socket_path);
    unlink(record_path);
}

/* Listing */

void tp_game_info_free(TpGameInfo *game)
{
    g_free(game->name);
    g_free(game->project);
    g_free(game);
}

/* Texts are escaped as in a URI, because a path need not be UTF-8. */
static char *get_text(GKeyFile *record, const char *key)
{
    g_autofree char *escaped = g_key_file_get_value(record, group, key, NULL);
    return g_uri_unescape_string(escaped, NULL);
}

static void set_text(GKeyFile *record, const char *key, const char *text)
{
    g_autofree char *escaped = g_uri_escape_string(text, "/", false);
    g_key_file_set_value(record, group, key, escaped);
}

static TpGameInfo *read_record(const char *path)
{
    TP_AUTO_CLOSE int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    if (!tp_lock_is_held(fd, LOCK_READY)) {
        g_autofree char *stem = g_strndup(path, strlen(path) - strlen(".game"));
        if (take_ownership(fd))
            remove_files(stem);
        return NULL;
    }
    g_autoptr(GKeyFile) record = g_key_file_new();
    if (!g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL))
        return NULL;
    g_autoptr(TpGameInfo) game = g_new0(TpGameInfo, 1);
    game->name = get_text(record, "name");
    game->project = get_text(record, "project");
    game->pid = g_key_file_get_integer(record, group, "pid", NULL);
    game->hidden = g_key_file_get_boolean(record, group, "hidden", NULL);
    game->started = g_key_file_get_int64(record, group, "started", NULL);
    return game->name && game->project ? g_steal_pointer(&game) : NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(TpGameInfo *const *)a)->name, (*(TpGameInfo *const *)b)->name);
}

GPtrArray *tp_list_games(GError **error)
{
    g_autofree char *folder = tp_runtime_folder(error);
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, error) : NULL;
    if (!entries)
        return NULL;
    GPtrArray *games = g_ptr_array_new_with_free_func((GDestroyNotify)tp_game_info_free);
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        TpGameInfo *game = g_str_has_suffix(entry, ".game") ? read_record(path) : NULL;
        if (game)
            g_ptr_array_add(games, game);
    }
    g_ptr_array_sort(games, compare_names);
    return games;
}

/* Sockets */

/* An address holds 107 bytes. A longer path goes by way of a descriptor of its folder, which must
 * stay open while the address is in use. */
static struct sockaddr_un address_for(const char *stem, int *folder_fd)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t room = sizeof address.sun_path;
    if ((size_t)g_snprintf(address.sun_path, room, "%s.socket", stem) >= room) {
        g_autofree char *folder = g_path_get_dirname(stem);
        *folder_fd = open(folder, O_PATH | O_CLOEXEC);
        g_snprintf(address.sun_path, room, "/proc/self/fd/%d%s.socket", *folder_fd,
                   strrchr(stem, '/'));
    }
    return address;
}

static int new_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

int tp_registry_dial(const char *name, GError **error)
{
    g_autofree char *folder = tp_runtime_folder(error);
    if (!folder)
        return -1;
    g_autofree char *stem = stem_for(folder, name);
    TP_AUTO_CLOSE int folder_fd = -1;
    struct sockaddr_un address = address_for(stem, &folder_fd);
    TP_AUTO_CLOSE int fd = new_socket();
    if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return g_steal_fd(&fd);
    if (errno == ENOENT || errno == ECONNREFUSED)
        tp_fail(error, TP_ERROR_NOT_FOUND, "the game '%s' has ended", name);
    else if (errno == EAGAIN)
        tp_fail(error, TP_ERROR_TIMEOUT, "the game '%s' is not responding", name);
    else
        tp_fail_errno(error, "cannot attach to the game '%s'", name);
    return -1;
}

static bool start_listening(TpClaim *claim, GError **error)
{
    TP_AUTO_CLOSE int folder_fd = -1;
    struct sockaddr_un address = address_for(claim->stem, &folder_fd);
    unlink(address.sun_path);
    claim->listener = new_socket();
    if (claim->listener < 0 ||
        bind(claim->listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(claim->listener, SOMAXCONN) != 0)
        return tp_fail_errno(error, "cannot listen on %s.socket", claim->stem);
    return true;
}

/* Claiming */

/* Leaves `record_fd` at -1 if the name is in use. A record that is owned but not ready is about to
 * be either a running game's or gone, so that is worth a short wait. */
static bool try_name(TpClaim *claim, GError **error)
{
    g_autofree char *path = g_strconcat(claim->stem, ".game", NULL);
    for (int tries = 0; tries < 500; tries++) {
        TP_AUTO_CLOSE int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (fd < 0)
            return tp_fail_errno(error, "cannot make %s", path);
        if (take_ownership(fd)) {
            claim->record_fd = g_steal_fd(&fd);
            break;
        }
        if (tp_lock_is_held(fd, LOCK_READY))
            break;
        g_usleep(1000);
    }
    return true;
}

static bool take_name(TpClaim *claim, const char *name, bool explicit_name, GError **error)
{
    g_autofree char *folder = tp_runtime_folder(error);
    if (!folder)
        return false;
    for (unsigned number = 1; claim->record_fd < 0; number++) {
        if (number > 1 && explicit_name)
            return tp_fail(error, TP_ERROR_EXISTS, "the name '%s' is in use by a running game",
                           name);
        g_free(claim->name);
        g_free(claim->stem);
        claim->name = number == 1 ? g_strdup(name) : g_strdup_printf("%s-%u", name, number);
        claim->stem = stem_for(folder, claim->name);
        if (!try_name(claim, error))
            return false;
    }
    return true;
}

static bool write_record(TpClaim *claim, const char *project, bool hidden, GError **error)
{
    g_autofree char *folder = project ? tp_registry_project_path(project) : g_strdup("");
    g_autoptr(GKeyFile) record = g_key_file_new();
    set_text(record, "name", claim->name);
    set_text(record, "project", folder);
    g_key_file_set_integer(record, group, "pid", getpid());
    g_key_file_set_boolean(record, group, "hidden", hidden);
    g_key_file_set_int64(record, group, "started", g_get_real_time());
    size_t size;
    g_autofree char *text = g_key_file_to_data(record, &size, NULL);
    errno = ENOSPC; /* a short write sets none */
    if (ftruncate(claim->record_fd, 0) != 0 ||
        write(claim->record_fd, text, size) != (ssize_t)size ||
        !tp_lock_take(claim->record_fd, LOCK_READY))
        return tp_fail_errno(error, "cannot write %s.game", claim->stem);
    return true;
}

TpClaim *tp_claim_new(const char *name, bool explicit_name, const char *project, bool hidden,
                      GError **error)
{
    if (!*name || !g_utf8_validate(name, -1, NULL)) {
        tp_fail(error, TP_ERROR_INVALID, "a game's name must be UTF-8 text, and not empty");
        return NULL;
    }
    /* Listing clears away what killed games left, under any name. */
    g_autoptr(GPtrArray) games = tp_list_games(error);
    if (!games)
        return NULL;
    g_autoptr(TpClaim) claim = g_new(TpClaim, 1);
    *claim = (TpClaim){.record_fd = -1, .listener = -1};
    if (!take_name(claim, name, explicit_name, error) || !start_listening(claim, error) ||
        !write_record(claim, project, hidden, error))
        return NULL;
    return g_steal_pointer(&claim);
}

void tp_claim_free(TpClaim *claim)
{
    if (claim->record_fd >= 0)
        remove_files(claim->stem);
    tp_close_fd(&claim->listener);
    tp_close_fd(&claim->record_fd);
    g_free(claim->name);
    g_free(claim->stem);
    g_free(claim);
}
