/* What the arena holds: the whole contract between the game and the tools' reader. The game writes
 * all of it. A change to anything here needs a new TP_ARENA_VERSION.
 *
 *     TpArenaHeader.root -> TpSharedStore
 *         types[]  -> fields, defaults
 *         worlds[] -> records[slot] -> a chunk's number, and a row
 *                     chunks[number] -> block, archetype -> columns[]
 *                     changes[]
 *
 * A sequence is odd while the game writes what it guards. A reader loads it (acquire), copies,
 * fences (acquire), and keeps the copy only if the sequence was even and is still the same. */
#pragma once

#include "memory/arena.h"
#include <stdatomic.h>
#include <tephra/world.h>

/* The bytes behind a TpText or TpList, at `handle * TP_BLOB_UNIT`. A zero byte follows them. They
 * do not change while any component holds the handle. */
typedef struct {
    uint32_t size;
    uint32_t marked; /* the game's own */
    char bytes[];
} TpBlob;

#define TP_BLOB_UNIT 8

/* A TpField, with handles for its strings. */
typedef struct {
    double initial[4];
    double min, max;
    uint32_t kind, shape, offset, count;
    TpText name, initial_text, unit, help, choices, bits, asset, former, short_names;
    uint32_t control;
} TpSharedField;

typedef struct {
    TpText name, former;
    uint32_t size, flags;
    TpList fields;     /* TpSharedField */
    TpList defaults;   /* `size` bytes */
    uint32_t revision; /* the `type_sequence` that wrote it */
} TpSharedType;

typedef struct {
    uint32_t type;
    uint32_t size;   /* of one value */
    uint32_t offset; /* in the block; a multiple of 64 and never 0 */
} TpSharedColumn;

/* A block starts with the slots of its entities, as uint32_t, and goes on with the columns. */
typedef struct {
    TpOffset block;
    TpOffset archetype;
    TpOffset next, previous;
    uint32_t count; /* every chunk but an archetype's last is full, and none is empty */
    uint32_t number;
} TpSharedChunk;

typedef struct {
    TpOffset columns; /* TpSharedColumn, by ascending type; tags too */
    TpOffset first_chunk;
    uint32_t column_count;
    uint32_t capacity; /* rows in a chunk */
} TpSharedArchetype;

#define TP_CHANGE_RING 16384

typedef struct {
    _Alignas(64) _Atomic uint32_t sequence; /* guards this struct and all that it leads to */
    uint32_t id;                            /* 0 while this place in the table is free */
    TpOffset records;                       /* TpRecord, by slot */
    TpOffset chunks; /* TpOffset of each TpSharedChunk, by number; 0 is unused */
    uint32_t record_count;
    uint32_t chunk_count; /* numbers that have been given out, 0 included */
    /* Entities that were created, destroyed, renamed or moved in the tree. Change number n is at
     * [n % TP_CHANGE_RING] until it is overwritten. */
    TpOffset changes;
    uint64_t change_count;
} TpSharedWorld;

typedef struct {
    _Atomic uint32_t status_sequence;
    TpStatus status;
    /* Guards `type_count` and `types`. While it is odd, so is the sequence of every world. */
    _Atomic uint32_t type_sequence;
    _Atomic uint32_t type_count;
    TpTypeId identity_type, parent_type;
    TpSharedWorld worlds[TP_MAX_WORLDS];
    TpSharedType types[TP_MAX_TYPES]; /* by id */
} TpSharedStore;

/* The hidden components that the reader knows. */

typedef struct {
    TpText id;
    TpText name;
    double order;
} TpIdentity;

typedef struct {
    TpEntity parent;
    TpEntity previous, next; /* siblings */
} TpParent;

/* Turns a description back into a TpType, but for its id and defaults. Free its `fields`. */
typedef const char *(*TpStringLookup)(const void *context, TpText text);
TpType tp_type_unshare(const TpSharedType *shared, const TpSharedField *shared_fields, size_t count,
                       TpStringLookup lookup, const void *context);

/* The id of an entity that was given none. */
const char *tp_derived_id(TpEntity entity, TpIdBuffer buffer);

static inline void tp_sequence_open(_Atomic uint32_t *sequence)
{
    atomic_store_explicit(sequence, *sequence + 1, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
}

static inline void tp_sequence_close(_Atomic uint32_t *sequence)
{
    atomic_store_explicit(sequence, *sequence + 1, memory_order_release);
}
