#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* After `su`, the variable may still name the previous user's folder. */
static bool is_own_folder(const char *path)
{
    struct stat status;
    return path && g_path_is_absolute(path) && stat(path, &status) == 0 &&
           S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static bool make_private(const char *folder, GError **error)
{
    if (mkdir(folder, 0700) != 0 && errno != EEXIST)
        return tp_fail_errno(error, "cannot make the runtime folder %s", folder);
    struct stat status;
    if (lstat(folder, &status) != 0)
        return tp_fail_errno(error, "cannot use the runtime folder %s", folder);
    if (!S_ISDIR(status.st_mode))
        return tp_fail(error, TP_ERROR_SYSTEM, "the runtime folder %s is a file or a link", folder);
    if (status.st_uid != geteuid())
        return tp_fail(error, TP_ERROR_SYSTEM, "the runtime folder %s belongs to another user",
                       folder);
    if ((status.st_mode & 0777) != 0700 && chmod(folder, 0700) != 0)
        return tp_fail_errno(error, "cannot make the runtime folder %s private", folder);
    return true;
}

char *tp_runtime_folder(GError **error)
{
    const char *base = g_getenv("XDG_RUNTIME_DIR");
    g_autofree char *folder = is_own_folder(base) ? g_build_filename(base, "tephra", NULL)
                                                  : g_strdup_printf("/tmp/tephra-%u", geteuid());
    return make_private(folder, error) ? g_steal_pointer(&folder) : NULL;
}

bool tp_lock_take(int fd, int byte)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &lock) == 0;
}

bool tp_lock_is_held(int fd, int byte)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool tp_lock_is_held_at(const char *path, int byte)
{
    TP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && tp_lock_is_held(fd, byte);
}

void tp_close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
