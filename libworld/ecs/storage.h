/* The game's own side of the storage. The arena (layout.h) holds the data; what is here holds
 * pointers and caches that make it quick to reach, and that no tool needs. */
#pragma once

#include "ecs/layout.h"
#include "memory/blocks.h"
#include "memory/pool.h"
#include "memory/slab.h"
#include <string.h>

/* The store */

/* With the hash at hand, a search visits no blob but the one that it wants. */
typedef struct {
    uint32_t handle;
    uint32_t hash;
} TpTextPlace;

/* The set of interned blobs: open addressing, rebuilt by each collection. */
typedef struct {
    TpTextPlace *places;
    uint32_t capacity; /* a power of two */
    uint32_t count;
    TpTextPlace *by_age; /* the same, oldest first, which is mostly their order in memory */
    TpPool short_blobs;
    size_t live_bytes; /* after the last collection */
    size_t new_bytes;  /* since then */
    uint32_t collections;
} TpTexts;

typedef struct {
    TpType type;
    TpHook added, removed;
    void *hook_context;
} TpAdoptedType;

struct TpStore {
    TpArena arena;
    TpBlocks blocks;
    TpSlab archetypes;
    TpPool chunks;
    TpSharedStore *shared;
    TpTexts texts;
    TpAdoptedType *types[TP_MAX_TYPES];
    uint32_t sizes[TP_MAX_TYPES]; /* of the same, one load nearer */
    unsigned fixed_type_count;    /* those that it began with */
    TpWorld *worlds[TP_MAX_WORLDS];
    uint32_t last_world_id;
    GThreadPool *workers; /* made by the first parallel query */
};

void tp_texts_init(TpStore *store);
void tp_texts_clear(TpStore *store);

/* The handle of a text that exists already; else the empty one. */
TpText tp_text_find(const TpStore *store, const char *string);

void tp_registry_clear(TpStore *store);

/* Converts all rows of the types that have a `former` declaration, by id, to the store's present
 * one. If the arena is full it returns false, and every world is as it was. */
bool tp_worlds_migrate(TpStore *store, TpAdoptedType *const *former, TpConversions *counts);

/* Archetypes */

/* A column that has bytes, which a tag's has not. */
typedef struct {
    uint32_t offset;
    uint32_t size;
    TpTypeId type;
    const void *defaults;
} TpColumn;

typedef struct TpArchetype {
    /* The chunk that takes and gives up rows, and copies of what the hot paths need of it. */
    TpSharedChunk *last;
    char *last_block;
    uint32_t last_place; /* of its first row */
    uint32_t last_count; /* `capacity` if there is no chunk, since there is no room either */
    uint32_t capacity;
    uint32_t column_count;
    TpColumn *columns;
    bool attended; /* has hooks, an identity or a place in the tree: work besides moving bytes */
    uint32_t type_count;
    uint32_t block_size;
    TpSharedArchetype *shared;
    TpTypeId *types;                           /* ascending, ending in 0 */
    uint32_t offsets[TP_MAX_TYPES];            /* of each type's column; 0 if it has none */
    struct TpArchetype *toggled[TP_MAX_TYPES]; /* with that type added or removed, if known */
} TpArchetype;

#define TP_MAX_ARCHETYPES 65536

/* What a chunk's number stands for. */
typedef struct {
    char *block;
    TpArchetype *archetype;
} TpHome;

/* Worlds */

#define TP_NO_SLOT UINT32_MAX

struct TpDeferred {
    TpWorld *world;
    GByteArray *changes; /* NULL until there is one */
};

/* A chunk, as a query found it. */
typedef struct {
    char *block;
    const uint32_t *columns;
    uint32_t count;
    uint32_t chunk; /* its number */
} TpVisit;

/* See holding.c. */
typedef struct {
    bool any;           /* rows are held, or components wait */
    uint32_t open;      /* queries */
    uint64_t releases;  /* that ended some before their time */
    GArray *visits;     /* TpVisit: those of the open queries */
    GArray *rows;       /* uint32_t: for each chunk, how many of its first rows are held */
    GPtrArray *waiting; /* components, in the order of their adding */
    GHashTable *latest; /* of those, by entity */
} TpHolds;

struct TpWorld {
    TpWorldHead head;
    char *base; /* of the arena */
    TpHome *homes;
    TpArchetype *empty;       /* the one with no types */
    TpArchetype **archetypes; /* in the order in which they were made */
    TpSharedWorld *shared;
    TpEntity *changes;
    uint32_t *free_slots; /* a stack */
    uint32_t free_count;
    uint32_t free_capacity;
    uint32_t count;
    uint32_t idle_slots; /* neither alive nor free: reserved, or retired */
    uint32_t record_capacity;
    uint32_t locked; /* by hooks and parallel queries, against structural changes */
    uint32_t write_depth;
    bool in_parallel;
    uint32_t archetype_count;
    uint32_t chunk_capacity; /* of `homes`, and of each type's columns */
    GArray *free_chunks;     /* uint32_t: numbers */
    char **no_columns;       /* stands in for the types that no chunk has had */
    TpStore *store;
    GHashTable *archetypes_by_types;
    GHashTable *queries;
    GHashTable *slots_by_id; /* text handle -> slot */
    GArray *unsorted;        /* TpEntity: parents whose children may be out of order */
    double last_root_order;
    TpDeferred deferred;
    TpHolds holds;
};

typedef struct {
    TpEntity first, last;
    double last_order; /* no child's is greater */
    bool unsorted;
} TpChildren;

TP_EXTERN_TYPE(TpIdentity);
TP_EXTERN_TYPE(TpParent);
TP_EXTERN_TYPE(TpChildren);

/* Each of these returns NULL or false if the arena is full. */

/* `types` are ascending. */
TpArchetype *tp_archetype_find(TpWorld *world, const TpTypeId *types);

/* One that the world does not list. */
TpArchetype *tp_archetype_new(TpWorld *world, const TpTypeId *types);
void tp_archetype_free(TpWorld *world, TpArchetype *archetype);

TpArchetype *tp_archetype_link(TpWorld *world, TpArchetype *from, TpTypeId type);
void tp_archetype_review(const TpWorld *world, TpArchetype *archetype);
bool tp_archetypes_init(TpWorld *world);
void tp_archetypes_clear(TpWorld *world);

/* Chunks come and go at the end of an archetype's list. */
bool tp_chunk_add(TpWorld *world, TpArchetype *archetype);
void tp_chunk_drop(TpWorld *world, TpArchetype *archetype);
bool tp_chunks_init(TpWorld *world);
void tp_chunks_clear(TpWorld *world);

static inline TpArchetype *tp_archetype_toggle(TpWorld *world, TpArchetype *from, TpTypeId type)
{
    TpArchetype *known = from->toggled[type];
    return G_LIKELY(known) ? known : tp_archetype_link(world, from, type);
}

/* The archetype with `types` (ending in 0) all present, or all absent. */
static inline TpArchetype *tp_archetype_change(TpWorld *world, TpArchetype *archetype,
                                               const TpTypeId *types, bool present)
{
    for (; *types && archetype; types++) {
        if ((archetype->offsets[*types] != 0) != present)
            archetype = tp_archetype_toggle(world, archetype, *types);
    }
    return archetype;
}

static inline TpSharedChunk *tp_chunk_at(const TpWorld *world, TpOffset chunk)
{
    return chunk ? (TpSharedChunk *)(world->base + chunk) : NULL;
}

#define TP_FOR_CHUNKS(chunk, world, archetype)                                                  \
    for (TpSharedChunk * (chunk) = tp_chunk_at(world, (archetype)->shared->first_chunk); chunk; \
         (chunk) = tp_chunk_at(world, (chunk)->next))

/* Makes room for `count` records in all. */
bool tp_world_reserve_records(TpWorld *world, uint64_t count);

static inline TpEntity tp_slot_entity(const TpWorld *world, uint32_t slot)
{
    return (TpEntity)world->head.records[slot].generation << 32 | slot;
}

/* NULL unless the entity is alive. */
static inline TpRecord *tp_record_of(const TpWorld *world, TpEntity entity)
{
    if (G_UNLIKELY((uint32_t)entity >= world->head.record_count))
        return NULL;
    TpRecord *record = &world->head.records[(uint32_t)entity];
    return G_LIKELY(record->generation == entity >> 32 && record->place) ? record : NULL;
}

static inline const TpHome *tp_home_of(const TpWorld *world, const TpRecord *record)
{
    return &world->homes[record->place >> TP_ROW_BITS];
}

/* Tells tools that follow the list of entities. */
static inline void tp_world_announce(TpWorld *world, TpEntity entity)
{
    world->changes[world->shared->change_count++ % TP_CHANGE_RING] = entity;
}

/* A handle that is not alive until tp_entity_realise(). If that fails, the handle is stale. */
TpEntity tp_entity_reserve(TpWorld *world);
bool tp_entity_realise(TpWorld *world, TpEntity entity);

/* Adds or removes several hookless types in one move, all or none. */
bool tp_entity_change(TpWorld *world, TpEntity entity, const TpTypeId *types, bool present);

/* For an entity about to be destroyed. */
void tp_identity_forget(TpWorld *world, TpEntity entity);
void tp_tree_unlink(TpWorld *world, TpEntity entity);

/* Notes that the entity's order or id changed. */
void tp_tree_reordered(TpWorld *world, TpEntity entity);

/* Sorts the children that are out of order. Only their links change. */
void tp_tree_settle(const TpWorld *world);

GHashTable *tp_query_cache_new(void);

void tp_holds_init(TpHolds *holds);
void tp_holds_clear(TpHolds *holds);
void tp_holds_end_query(TpRows *rows);

/* Whether the row of a living entity has to stay where it is. */
bool tp_holds_have(const TpWorld *world, TpEntity entity);
#define TP_IS_HELD(world, entity) (G_UNLIKELY((world)->holds.any) && tp_holds_have(world, entity))

/* As tp_set_id(), for such an entity. */
void *tp_holds_add(TpWorld *world, TpEntity entity, TpTypeId type, const void *value);

/* Ends the open queries, and adds what waits. Returns false if the arena is full. */
bool tp_holds_release(TpWorld *world);

/* Moves the changes of `from` to the end of `to`. */
void tp_deferred_take(TpDeferred *to, TpDeferred *from);
