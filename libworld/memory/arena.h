/* The arena: a memfd whose whole capacity is mapped from the start, so it grows without moving.
 * It is sealed against shrinking, so a tool that maps it can never be cut short. The arena itself
 * only hands out fresh bytes; the allocators beside it reuse them. */
#pragma once

#include <stdint.h>
#include <tephra/error.h>

/* Bytes from the start of the arena. The header is at 0, so 0 also means none. */
typedef uint64_t TpOffset;

#define TP_ARENA_MAGIC 0x41485054u /* "TPHA" */
#define TP_ARENA_VERSION 1
#define TP_ARENA_MAX_CAPACITY ((size_t)16 << 30)
#define TP_PAGE 4096

/* Written by the game before any tool has the descriptor, and never again. */
typedef struct {
    uint32_t magic;
    uint32_t version;
    uint64_t capacity; /* what to map; the file's size says how much of it exists */
    TpOffset root;     /* the owner's own first structure */
} TpArenaHeader;

typedef struct {
    char *base;
    size_t capacity;
    size_t size; /* of the file */
    size_t used; /* handed out so far */
    int fd;
    int read_only_fd;
} TpArena;

bool tp_arena_init(TpArena *arena, size_t capacity, GError **error);
void tp_arena_clear(TpArena *arena);

/* Zeroed bytes that are never given back; 0 if the arena is full. `alignment` is a power of two. */
TpOffset tp_arena_take(TpArena *arena, size_t size, size_t alignment);

/* Returns the whole pages within a range to the system. They read as zeros afterwards. */
void tp_arena_discard(TpArena *arena, TpOffset offset, size_t size);

/* Bytes that take memory. */
size_t tp_arena_committed(const TpArena *arena);

static inline void *tp_arena_at(const TpArena *arena, TpOffset offset)
{
    return arena->base + offset;
}

static inline TpOffset tp_arena_offset(const TpArena *arena, const void *pointer)
{
    return (const char *)pointer - arena->base;
}

static inline size_t tp_align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}
