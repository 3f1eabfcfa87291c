/* The store: one arena of shared memory, with the component types, the texts and the table of
 * worlds that live in it. The game owns it; tools map it read-only (see <tephra/reader.h>).
 * A store and its worlds belong to one thread. */
#pragma once

#include <tephra/reflect.h>

typedef struct TpStore TpStore;
typedef struct TpWorld TpWorld;

#define TP_MAX_WORLDS 64

/* `capacity` is the most that the arena may grow to, in bytes; 0 means 16 GiB. Only pages in use
 * take memory. The store adopts every registered type. */
TpStore *tp_store_new(size_t capacity, GError **error);
void tp_store_free(TpStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpStore, tp_store_free)

/* A read-only descriptor of the arena, to hand to tools. The store keeps it. */
int tp_store_fd(const TpStore *store);

typedef struct {
    size_t size;      /* bytes that the arena has grown to */
    size_t committed; /* those of them that take memory */
} TpStoreUsage;

TpStoreUsage tp_store_usage(const TpStore *store);

/* Types */

/* How many values a change of types touched, beyond moving them. */
typedef struct {
    size_t converted;                     /* to another kind, shape or range */
    size_t lost;                          /* of those: the new field could not hold all of it */
    const TpWorld *worlds[TP_MAX_WORLDS]; /* those that had any */
    unsigned world_count;
} TpConversions;

/* Adopts a list of types linked by `next`, all or none, and sets their ids. One that is known, by
 * its name or a former one, keeps its id, and its values in every world are carried over field by
 * field. The types that the store began with cannot change. `counts` may be NULL. */
bool tp_store_adopt(TpStore *store, TpType *types, TpConversions *counts, GError **error);

/* Fails for a declaration that no store would adopt. */
bool tp_type_check(const TpType *type, GError **error);

/* The type that adopting `type` would replace, or NULL. */
const TpType *tp_store_find_predecessor(const TpStore *store, const TpType *type);

/* Marks a type TP_TYPE_RETIRED, until it is adopted again. */
void tp_store_retire(TpStore *store, TpTypeId type);

/* Ids run from 1 to the count. */
unsigned tp_store_type_count(const TpStore *store);
const TpType *tp_store_type(const TpStore *store, TpTypeId id);

/* By its name or a former one, in any letter case. Hidden types are not found. */
const TpType *tp_store_find_type(const TpStore *store, const char *name);

/* Runs in any of the store's worlds: `added` once a component has its first value, `removed` while
 * it still has its last. A hook may change values and defer, but not create, destroy, add or
 * remove. Copying or freeing a whole world runs no hooks. */
typedef void (*TpHook)(TpWorld *world, TpEntity entity, void *component, void *context);
void tp_store_set_hooks(TpStore *store, TpTypeId type, TpHook added, TpHook removed, void *context);

/* Texts and lists
 *
 * Both are immutable and interned, so components that hold them stay plain data: assign, copy and
 * drop them freely. tp_store_collect() frees those that no component holds, so a handle kept
 * anywhere else lasts only until the end of the frame. When the arena is full, making one gives
 * the empty handle. */

TpText tp_text(TpStore *store, const char *string);

/* Never NULL. */
const char *tp_text_string(const TpStore *store, TpText text);

/* `size` is in bytes. */
TpList tp_list(TpStore *store, const void *items, size_t size);
const void *tp_list_items(const TpStore *store, TpList list, size_t *size);

/* Frees unused texts and lists, if `force` or enough have been made to be worth the walk. */
void tp_store_collect(TpStore *store, bool force);

/* Counts collections. A cache keyed by text handle must be dropped when this changes. */
uint32_t tp_store_collections(const TpStore *store);

/* Status: what the game is doing, for tools to read without asking. */

typedef enum {
    TP_MODE_EDIT,
    TP_MODE_PLAYING,
    TP_MODE_PAUSED,
} TpMode;

typedef struct {
    uint32_t mode;               /* TpMode */
    uint32_t world;              /* the world that commands act on; see tp_world_id() */
    uint32_t frame;              /* steps since play */
    uint32_t scene_unsaved;      /* 0 or 1 */
    uint32_t scene_revision;     /* changes with each edit, undo, open and save of a document */
    uint32_t materials_unsaved;  /* 0 or 1 */
    uint32_t materials_revision; /* the same for the material set */
} TpStatus;

void tp_store_publish(TpStore *store, const TpStatus *status);
