/* A world: entities and their components, stored by archetype in packed columns.
 *
 * Creating, destroying, adding and removing are structural changes. They move rows, so a pointer to
 * a component lasts only until the next one, and they may not happen while a query is iterated,
 * unless it is a holding one: defer them. When the arena is full they return 0 or NULL and change
 * nothing. A stale handle is never a mistake: it makes each function fail or do nothing. */
#pragma once

#include <tephra/store.h>

/* Returns NULL when the table of worlds or the arena is full. */
TpWorld *tp_world_new(TpStore *store, GError **error);

/* A copy in which every handle means the same as in the original. */
TpWorld *tp_world_copy(const TpWorld *world, GError **error);

void tp_world_free(TpWorld *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpWorld, tp_world_free)

TpStore *tp_world_store(const TpWorld *world);

/* Names the world to tools. Never 0, and not used again once the world is freed. */
uint32_t tp_world_id(const TpWorld *world);

/* The world with that id, or NULL. */
TpWorld *tp_store_world(const TpStore *store, uint32_t id);

uint32_t tp_world_count(const TpWorld *world);

/* Brackets writing, so that tools discard what they read meanwhile. Brackets nest. A world that no
 * tool reads needs none. */
void tp_world_begin_write(TpWorld *world);
void tp_world_end_write(TpWorld *world);

/* Of the handles and fields of all components that are not hidden, in whatever order they lie. */
uint64_t tp_world_hash(const TpWorld *world);

/* Checks every invariant of the storage, for tests. */
bool tp_world_check(const TpWorld *world, GError **error);

/* Entities */

/* A set of types for tp_create() and queries: TP_TYPES(TP_ID(Transform), TP_ID(Sprite)). */
#define TP_TYPES(...) ((const TpTypeId[]){__VA_ARGS__, 0})

/* Creates an entity with the defaults of `types`, which ends in 0 or is NULL. */
TpEntity tp_create(TpWorld *world, const TpTypeId *types);

typedef struct {
    const void *value;
    uint32_t size;
    TpTypeId type;
} TpValue;

#define TP_MAX_VALUES 32

/* Creates an entity with these values, one for each type. As in any C initialiser, fields that are
 * left out are zero:
 *     tp_spawn(world, TP_VALUE(Health, .points = 3), TP_VALUE(Enemy)); */
static inline TpEntity tp_create_with(TpWorld *world, const TpValue *values, size_t count);
#define TP_VALUE(Type, ...) ((TpValue){&(Type){__VA_ARGS__}, sizeof(Type), TP_ID(Type)})
#define tp_spawn(world, ...)                        \
    tp_create_with(world, (TpValue[]){__VA_ARGS__}, \
                   sizeof((TpValue[]){__VA_ARGS__}) / sizeof(TpValue))

/* Creates `count` at once, all or none. `entities` may be NULL. */
bool tp_create_many(TpWorld *world, const TpTypeId *types, uint32_t count, TpEntity *entities);

/* Destroys an entity and all its descendants. */
void tp_destroy(TpWorld *world, TpEntity entity);
void tp_destroy_many(TpWorld *world, const TpEntity *entities, uint32_t count);

/* Destroys everything but the kept entities and their descendants. A kept entity whose parent goes
 * becomes a root. */
void tp_world_clear(TpWorld *world, const TpEntity *kept, uint32_t kept_count);

bool tp_alive(const TpWorld *world, TpEntity entity);

/* Every entity, in the order of their slots. Free with g_array_unref(). */
GArray *tp_world_entities(const TpWorld *world);

/* Those that have a component, in the order of a query. */
GArray *tp_world_entities_with(TpWorld *world, TpTypeId type);

/* Components. The macros take the name of the type; the functions take its id. */

/* NULL if the entity is gone or lacks the component. For a tag it is a pointer to no bytes. */
static inline void *tp_get_id(const TpWorld *world, TpEntity entity, TpTypeId type, size_t size);

/* Adds the component with `value`, or with its defaults if that is NULL. If the entity has it
 * already, a `value` replaces it and NULL keeps it. */
void *tp_set_id(TpWorld *world, TpEntity entity, TpTypeId type, const void *value);

/* Returns false only if the arena is full. */
bool tp_remove_id(TpWorld *world, TpEntity entity, TpTypeId type);

/* The entity's types in ascending order, hidden ones too, ending in 0. Valid as long as the world.
 * NULL if the entity is gone. */
const TpTypeId *tp_types_of(const TpWorld *world, TpEntity entity);

#define tp_get(world, entity, Type) ((Type *)tp_get_id(world, entity, TP_ID(Type), sizeof(Type)))
#define tp_has(world, entity, Type) (tp_get(world, entity, Type) != NULL)
#define tp_add(world, entity, Type) ((Type *)tp_set_id(world, entity, TP_ID(Type), NULL))
#define tp_remove(world, entity, Type) tp_remove_id(world, entity, TP_ID(Type))

/* Ids, names and the tree. An entity pays for these only once it has them. */

/* Enough for an id that derives from a handle. */
typedef char TpIdBuffer[24];

/* The id that files and commands know the entity by. One that was given none has
 * "@SLOT.GENERATION", which is written into `buffer`. NULL if the entity is gone. */
const char *tp_id(const TpWorld *world, TpEntity entity, TpIdBuffer buffer);

/* Refuses an empty id, one in use, and one that starts with '@' but is not the entity's own. */
bool tp_set_entity_id(TpWorld *world, TpEntity entity, const char *id, GError **error);

TpEntity tp_find_id(const TpWorld *world, const char *id);

/* "" if it has none. */
const char *tp_name(const TpWorld *world, TpEntity entity);
bool tp_set_name(TpWorld *world, TpEntity entity, const char *name);

/* Some entity with that name, or with that component or tag; 0 if there is none. */
TpEntity tp_find_name(const TpWorld *world, const char *name);
TpEntity tp_find_type(const TpWorld *world, TpTypeId type);

#define TP_MAX_TREE_DEPTH 256

/* Puts `child` last under `parent`, or among the roots if that is 0. Refuses a cycle and a tree
 * that is too deep. The child's Transform is left as it is, and so is now relative to the parent.
 */
bool tp_set_parent(TpWorld *world, TpEntity child, TpEntity parent, GError **error);

/* Siblings go by ascending order, then by id. Orders are sparse, so that moving one entity changes
 * no other. It is 0 until it is set or the entity gets a parent. */
double tp_order(const TpWorld *world, TpEntity entity);
bool tp_set_order(TpWorld *world, TpEntity entity, double order);

/* An order that comes after all of `parent`'s children, or after all roots. */
double tp_next_order(const TpWorld *world, TpEntity parent);

TpEntity tp_parent(const TpWorld *world, TpEntity entity);
TpEntity tp_first_child(const TpWorld *world, TpEntity entity);

/* Roots have no next sibling. */
TpEntity tp_next_sibling(const TpWorld *world, TpEntity entity);

/* The entity after `entity` in a walk over the tree under `root`, parents first; 0 at the end:
 *     for (TpEntity each = root; each; each = tp_tree_next(world, root, each)) */
TpEntity tp_tree_next(const TpWorld *world, TpEntity root, TpEntity entity);

/* Queries
 *
 *     TpRows rows = tp_query(world, .with = {TP_ID(Transform), TP_ID(Velocity)});
 *     while (tp_rows_next(&rows)) {
 *         Transform *transform = tp_column(&rows, Transform);
 *         for (uint32_t i = 0; i < rows.count; i++)
 *             ...
 *     }
 *
 * The world caches which archetypes match each set of terms. Any other component is optional: its
 * column is NULL in the chunks that lack it. */

#define TP_MAX_TERMS 8

/* Unused places are 0. */
typedef struct {
    TpTypeId with[TP_MAX_TERMS];
    TpTypeId without[TP_MAX_TERMS];
} TpTerms;

typedef struct TpDeferred TpDeferred;

/* One chunk of the entities that match. */
typedef struct {
    TpWorld *world;
    uint32_t count;
    TpDeferred *deferred; /* where to put structural changes */

    /* Private. */
    char *block;
    const uint32_t *columns;
    const TpTypeId *with;
    const GArray *visits;
    uint32_t first_visit, next_visit, end_visit;
    bool is_holding;
    const uint64_t *changes; /* counts those that it would not survive */
    uint64_t changes_seen;
} TpRows;

TpRows tp_query_terms(TpWorld *world, const TpTerms *terms);
#define tp_query(world, ...) tp_query_terms(world, &(TpTerms){__VA_ARGS__})

/* A query in which the world may change; given the game, tp_query() is this. It visits the entities
 * that match now, and holds their rows in place until its last chunk is done or the next flush.
 * Meanwhile, entities may be created and changed freely. A component that is added to a held one
 * can be got at once, but queries see it from the flush on; one that is removed stays until then.
 * Destroying a held entity, or making it a root, still ends the query. */
TpRows tp_query_holding(TpWorld *world, const TpTerms *terms);

/* Moves to the next chunk. This and the two below abort if the world has changed structurally since
 * the query began. */
bool tp_rows_next(TpRows *rows);

static inline void *tp_column_id(const TpRows *rows, TpTypeId type);
#define tp_column(rows, Type) ((Type *)tp_column_id(rows, TP_ID(Type)))

static inline TpEntity tp_rows_entity(const TpRows *rows, uint32_t row);

/* The low halves of the rows' handles, for tables by slot. */
static inline const uint32_t *tp_rows_slots(const TpRows *rows);

/* Calls `visit` for each matching chunk, on several threads, and returns when all are done. It may
 * write to its own rows and defer through `rows->deferred`, but not create or make texts. Deferred
 * changes end up in the order of the chunks, whatever the number of threads. */
void tp_query_parallel(TpWorld *world, const TpTerms *terms,
                       void (*visit)(const TpRows *rows, void *context), void *context);

/* Deferred changes: recorded now, and applied in order by tp_world_flush(). A change to an entity
 * that is gone by then is dropped. */

TpDeferred *tp_world_deferred(TpWorld *world);

/* The handle can be stored and given to further deferred changes at once. It is alive from the
 * flush on. */
TpEntity tp_defer_create(TpDeferred *deferred);
void tp_defer_destroy(TpDeferred *deferred, TpEntity entity);
void tp_defer_set(TpDeferred *deferred, TpEntity entity, TpTypeId type, const void *value);
void tp_defer_remove(TpDeferred *deferred, TpEntity entity, TpTypeId type);

/* Returns false if some change was dropped because the arena is full. */
bool tp_world_flush(TpWorld *world);

#include <tephra/world-inline.h>
