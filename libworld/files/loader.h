/* Turns the entries of one file into entities: those of a scene, or the parts of a prefab. Entries
 * may come in any order, and none needs to outlast the call that adds it. */
#pragma once

#include "entry.h"
#include "prefabs.h"

/* Starts an id that stands in until the whole scene is known: that of an entry without one, or one
 * that a world would refuse because it derives from a handle. No id in a file can start so. */
#define TP_PROVISIONAL "\x01"

typedef struct TpLoader TpLoader;

/* For a prefab, `root_id` is the id of its template, and the file's ids name parts under it. For a
 * scene it is NULL. */
TpLoader *tp_loader_new(TpPrefabs *prefabs, TpWorld *world, const char *root_id, TpJson *json,
                        TpDiagnostics *diagnostics);
void tp_loader_free(TpLoader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpLoader, tp_loader_free)

const TpReading *tp_loader_reading(const TpLoader *loader);

/* Sets `is_saved_game` in that. */
void tp_loader_expect_saved_game(TpLoader *loader);

/* Lets a prefab's references call its root by `id` as well as by ".". It is not copied. */
void tp_loader_name_root(TpLoader *loader, const char *id);

bool tp_loader_has(const TpLoader *loader, const char *id);

/* Whether `id` may be that of a child of an instance that is yet to come. If so, its entry should
 * be added after all others. */
bool tp_loader_is_early(const TpLoader *loader, const char *id);

typedef struct {
    const TpEntry *entry;
    const char *id;        /* the entry's own, or one made up for it */
    const char *enclosing; /* the id of the parent, unless the entry names one; may be NULL */
    unsigned line;
    GString *kept; /* what tp_entry_read() put there */
} TpLoaderItem;

/* Problems go to the diagnostics. Returns false if a limit makes going on pointless. */
bool tp_loader_add(TpLoader *loader, const TpLoaderItem *item);

/* Builds the tree, and reports the ids that were used but never given. */
void tp_loader_finish(TpLoader *loader);

/* Destroys what the loader made. */
void tp_loader_discard(TpLoader *loader);
