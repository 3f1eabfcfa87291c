#include "shared.h"

#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static void *map(const TpSharedKind *kind, int fd, size_t size, int access, GError **error)
{
    void *memory = mmap(NULL, size, access, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED) {
        tp_fail_errno(error, "cannot map the %s", kind->name);
        return NULL;
    }
    /* A core dump would fill in every hole. */
    madvise(memory, size, MADV_DONTDUMP);
    return memory;
}

static void *map_new(const TpSharedKind *kind, int fd, size_t size, GError **error)
{
    TpSharedHeader *header = map(kind, fd, size, PROT_READ | PROT_WRITE, error);
    if (header) {
        *header = (TpSharedHeader){.size = size, .version = kind->version};
        memcpy(header->magic, kind->magic, sizeof header->magic);
    }
    return header;
}

void *tp_shared_new(const TpSharedKind *kind, int *fd, GError **error)
{
    TP_AUTO_CLOSE int made = memfd_create(kind->magic, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (made < 0 || ftruncate(made, (off_t)kind->size) != 0 ||
        fcntl(made, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
        tp_fail_errno(error, "cannot make the %s", kind->name);
        return NULL;
    }
    void *memory = map_new(kind, made, kind->size, error);
    if (memory)
        *fd = g_steal_fd(&made);
    return memory;
}

void *tp_shared_new_in_file(const TpSharedKind *kind, int fd, size_t size, GError **error)
{
    errno = posix_fallocate(fd, 0, (off_t)size);
    if (errno) {
        tp_fail_errno(error, "cannot make the %s", kind->name);
        return NULL;
    }
    return map_new(kind, fd, size, error);
}

static bool check(const TpSharedKind *kind, int fd, TpSharedHeader *header, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || pread(fd, header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->magic, kind->magic, sizeof header->magic) != 0)
        return tp_fail(error, TP_ERROR_INVALID, "this is not a Tephra %s", kind->name);
    if (header->version != kind->version)
        return tp_fail(error, TP_ERROR_VERSION,
                       "the game's %s is version %u, but this program reads version %u", kind->name,
                       header->version, kind->version);
    if (header->size < kind->size || header->size != (uint64_t)status.st_size)
        return tp_fail(error, TP_ERROR_INVALID, "the %s has the wrong size", kind->name);
    return true;
}

void *tp_shared_map(const TpSharedKind *kind, int fd, size_t *size, GError **error)
{
    TpSharedHeader header;
    if (!check(kind, fd, &header, error))
        return NULL;
    if (size)
        *size = header.size;
    return map(kind, fd, size ? *size : kind->size, PROT_READ | PROT_WRITE, error);
}

const void *tp_shared_map_read_only(const TpSharedKind *kind, int fd, GError **error)
{
    TpSharedHeader header;
    return check(kind, fd, &header, error) ? map(kind, fd, kind->size, PROT_READ, error) : NULL;
}

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(2 * sizeof(int))];
} Control;

bool tp_send_descriptors(int socket, char byte, const int fds[2])
{
    Control control = {.bytes = {0}};
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    control.header.cmsg_len = CMSG_LEN(2 * sizeof(int));
    memcpy(control.bytes + CMSG_LEN(0), fds, 2 * sizeof(int));
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

ssize_t tp_receive_descriptors(int socket, char *bytes, size_t size, int fds[2])
{
    Control control;
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, size},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t count = recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    fds[0] = -1;
    fds[1] = -1;
    if (count > 0 && CMSG_FIRSTHDR(&message) && control.header.cmsg_type == SCM_RIGHTS)
        memcpy(fds, control.bytes + CMSG_LEN(0), control.header.cmsg_len - CMSG_LEN(0));
    if (fds[1] < 0)
        tp_close_fd(&fds[0]);
    return count;
}

void tp_send_byte(int socket, char byte)
{
    /* If this fails, the other end is gone or has bytes enough to wake it. */
    send(socket, &byte, 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

bool tp_peer_is_same_user(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
