/* Reading and saving whole files. A save writes a hidden file beside the old one, waits for the
 * disk, and renames it: at no moment is there half a file under the real name. GLib's
 * g_file_set_contents_full() would replace a link and overwrite a read-only file. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <tephra/files.h>
#include <unistd.h>

#define MAX_LINKS 40
#define ASIDE_PREFIX ".tephra-save-"

static GBytes *read_open_file(int fd, size_t limit, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) < 0) {
        tp_fail_errno(error, "cannot be read");
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        tp_fail(error, TP_ERROR_INVALID, "is %s",
                S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
        return NULL;
    }
    if ((size_t)status.st_size > limit) {
        g_autofree char *most = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
        tp_fail(error, TP_ERROR_LIMIT, "is too large: the limit is %s", most);
        return NULL;
    }

    g_autofree char *data = g_malloc(status.st_size + 1);
    size_t size = 0;
    while (size < (size_t)status.st_size) {
        ssize_t count = TEMP_FAILURE_RETRY(read(fd, data + size, status.st_size - size));
        if (count < 0) {
            tp_fail_errno(error, "cannot be read");
            return NULL;
        }
        if (count == 0)
            break;
        size += count;
    }
    data[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

GBytes *tp_file_read(const char *path, size_t limit, GError **error)
{
    /* Without O_NONBLOCK, opening a pipe would wait for ever. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        tp_fail_errno(error, "cannot be read");
        return NULL;
    }
    GBytes *bytes = read_open_file(fd, limit, error);
    close(fd);
    return bytes;
}

char *tp_file_target(const char *path)
{
    char *target = g_strdup(path);
    for (int links = 0; links < MAX_LINKS; links++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        if (!next)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    return target;
}

/* The rename has happened by now, so a file system that cannot do this is no reason to fail. */
static void sync_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

bool tp_file_replace(const char *from, const char *to, GError **error)
{
    g_autofree char *target = tp_file_target(to);
    struct stat old;
    bool keeps_mode = stat(target, &old) < 0 || chmod(from, old.st_mode & 07777) == 0;
    /* File systems without modes refuse to set one. */
    if ((!keeps_mode && errno != EPERM && errno != ENOTSUP) || rename(from, target) < 0)
        return tp_fail_errno(error, "%s: cannot be replaced", to);
    sync_folder_of(target);
    return true;
}

bool tp_file_check_writable(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return errno == ENOENT || tp_fail_errno(error, "%s: not saved", path);
    if (!S_ISREG(status.st_mode))
        return tp_fail(error, TP_ERROR_INVALID, "%s: not saved: not a regular file", path);
    if (!(status.st_mode & 0222) || access(path, W_OK) < 0)
        return tp_fail(error, TP_ERROR_SYSTEM, "%s: not saved: the file is read-only", path);
    return true;
}

static bool write_durably(int fd, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, data, size));
        if (count < 0)
            return false;
        data += count;
        size -= count;
    }
    return fsync(fd) == 0;
}

/* A saver holds a lock on its hidden file, so one without a lock is that of a process that died. */
static void sweep(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, ASIDE_PREFIX))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
        if (fd < 0)
            continue;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            unlink(path);
        close(fd);
    }
}

/* Another process may sweep the file away between its making and its lock. */
static int open_aside(const char *folder, int mode, char **path)
{
    for (;;) {
        g_free(*path);
        *path = g_build_filename(folder, ASIDE_PREFIX "XXXXXX", NULL);
        int fd = g_mkstemp_full(*path, O_WRONLY | O_CLOEXEC, mode);
        struct stat status;
        if (fd < 0 || flock(fd, LOCK_EX) < 0 || fstat(fd, &status) < 0 || status.st_nlink > 0)
            return fd;
        close(fd);
    }
}

bool tp_file_save(const char *path, const void *data, size_t size, GError **error)
{
    if (!tp_file_check_writable(path, error))
        return false;
    g_autofree char *target = tp_file_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    if (g_mkdir_with_parents(folder, 0777) < 0)
        return tp_fail_errno(error, "%s: not saved: cannot make its folder", path);

    /* A private file's new contents must not be open to others even for a moment. */
    struct stat old;
    int mode = stat(target, &old) == 0 ? (int)(old.st_mode & 0777) : 0666;
    sweep(folder);
    g_autofree char *aside = NULL;
    int fd = open_aside(folder, mode, &aside);
    if (fd < 0)
        return tp_fail_errno(error, "%s: not saved", path);

    bool saved = write_durably(fd, data, size) ||
                 tp_fail_errno(error, "%s: not saved, and left as it was", path);
    saved = saved && tp_file_replace(aside, path, error);
    if (!saved)
        unlink(aside);
    close(fd);
    return saved;
}
