#include "memory/arena.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file grows in steps, so that growing is a rare system call. */
#define GROWTH_STEP ((size_t)1 << 20)

static bool open_memory(TpArena *arena, GError **error)
{
    arena->fd = memfd_create("tephra-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (arena->fd < 0 || fcntl(arena->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) < 0)
        return tp_fail_errno(error, "cannot create the world's shared memory");

    /* A write seal would also stop us from discarding pages, so tools get another descriptor. */
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", arena->fd);
    arena->read_only_fd = open(path, O_RDONLY | O_CLOEXEC);
    if (arena->read_only_fd < 0)
        return tp_fail_errno(error, "cannot reopen the world's shared memory as %s", path);

    void *base = mmap(NULL, arena->capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                      arena->fd, 0);
    if (base == MAP_FAILED)
        return tp_fail_errno(error, "cannot reserve %zu MiB of address space for the world",
                             arena->capacity >> 20);
    arena->base = base;

    arena->size = MIN(GROWTH_STEP, arena->capacity);
    if (ftruncate(arena->fd, (off_t)arena->size) < 0)
        return tp_fail_errno(error, "cannot size the world's shared memory");
    return true;
}

bool tp_arena_init(TpArena *arena, size_t capacity, GError **error)
{
    g_assert(capacity > 0 && capacity <= TP_ARENA_MAX_CAPACITY);
    *arena = (TpArena){.capacity = tp_align_up(capacity, TP_PAGE), .fd = -1, .read_only_fd = -1};
    if (!open_memory(arena, error)) {
        tp_arena_clear(arena);
        return false;
    }
    *(TpArenaHeader *)arena->base = (TpArenaHeader){
        .magic = TP_ARENA_MAGIC, .version = TP_ARENA_VERSION, .capacity = arena->capacity};
    arena->used = sizeof(TpArenaHeader);
    return true;
}

void tp_arena_clear(TpArena *arena)
{
    if (arena->base)
        munmap(arena->base, arena->capacity);
    if (arena->fd >= 0)
        close(arena->fd);
    if (arena->read_only_fd >= 0)
        close(arena->read_only_fd);
    *arena = (TpArena){.fd = -1, .read_only_fd = -1};
}

TpOffset tp_arena_take(TpArena *arena, size_t size, size_t alignment)
{
    size_t start = tp_align_up(arena->used, alignment);
    if (start > arena->capacity || size > arena->capacity - start)
        return 0;
    if (start + size > arena->size) {
        size_t grown = MIN(tp_align_up(start + size, GROWTH_STEP), arena->capacity);
        if (ftruncate(arena->fd, (off_t)grown) < 0)
            return 0;
        arena->size = grown;
    }
    arena->used = start + size;
    return start;
}

void tp_arena_discard(TpArena *arena, TpOffset offset, size_t size)
{
    size_t start = tp_align_up(offset, TP_PAGE);
    size_t end = (offset + size) & ~(size_t)(TP_PAGE - 1);
    /* A failure only leaves the pages in memory. */
    if (start < end)
        madvise(arena->base + start, end - start, MADV_REMOVE);
}

size_t tp_arena_committed(const TpArena *arena)
{
    struct stat file;
    return fstat(arena->fd, &file) == 0 ? (size_t)file.st_blocks * 512 : arena->size;
}
