/* Regions of shared memory, and the passing of their descriptors over a Unix socket. */
#pragma once

#include <stdint.h>
#include <sys/types.h>
#include <tephra/error.h>

/* The start of every region. Its maker writes it once, before anyone else sees the region. */
typedef struct {
    char magic[8];
    uint64_t size; /* bytes of the whole region */
    uint32_t version;
    uint32_t reserved;
} TpSharedHeader;

typedef struct {
    const char *name; /* for messages */
    char magic[9];
    uint32_t version;
    size_t size; /* the least that a region of this kind has */
} TpSharedKind;

/* Makes and maps a region of the kind's size, sealed so that no tool can shrink it. It is zero but
 * for its header, and only the pages that are touched take memory. */
void *tp_shared_new(const TpSharedKind *kind, int *fd, GError **error);

/* Maps a new, empty file as a region of `size` bytes. Its blocks are reserved now, because a full
 * disk would otherwise be a SIGBUS later. */
void *tp_shared_new_in_file(const TpSharedKind *kind, int fd, size_t size, GError **error);

/* Checks another process's region and maps all of it. `size` may be NULL for a kind of one size. */
void *tp_shared_map(const TpSharedKind *kind, int fd, size_t *size, GError **error);
const void *tp_shared_map_read_only(const TpSharedKind *kind, int fd, GError **error);

/* Descriptors travel in pairs, each pair with one byte. Neither call waits. */
bool tp_send_descriptors(int socket, char byte, const int fds[2]);

/* Like recv(). `fds` are -1 unless a pair came. */
ssize_t tp_receive_descriptors(int socket, char *bytes, size_t size, int fds[2]);

/* Sends one byte, to wake whoever polls the other end. */
void tp_send_byte(int socket, char byte);

/* Whether the process at the other end is this user's. */
bool tp_peer_is_same_user(int socket);
