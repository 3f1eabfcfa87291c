/* Prefabs in memory. Each is loaded once, into a world of templates that no tool is shown. An
 * instance is a copy of a template's tree, and its overrides are whatever differs from that tree.
 *
 * A prefab's entities are its parts. The root's part is named "", and a child's is "/" and its id
 * in the prefab, so that an instance's id followed by a part's name is the id of that part's copy.
 * Nested prefabs need nothing more: they are instances inside the template. */
#pragma once

#include <tephra/fields.h>
#include <tephra/scene.h>

typedef struct {
    char *path;
    char *root_id;  /* in the world of templates */
    TpWorld *world; /* that world */
    GArray *parts;  /* TpEntity, parents first; the root is the first */
    uint32_t edition;
    bool has_comments;
} TpPrefab;

typedef struct TpPrefabs {
    TpStore *store;
    const TpProject *project;
    TpWorld *templates;    /* NULL until a prefab needs it */
    GHashTable *by_path;   /* clean path -> TpPrefab */
    GHashTable *spellings; /* path as written -> TpPrefab */
    GHashTable *broken;    /* clean paths whose errors have been reported */
    GPtrArray *loading;    /* clean paths of those being loaded, outermost first */

    uint32_t edition;    /* see prefab-follow.c; 0 at first */
    GHashTable *sources; /* clean path -> GBytes: what is loaded in this edition, file or no file */
    GHashTable *editions; /* the earlier ones -> their sources */
} TpPrefabs;

GHashTable *tp_prefab_sources_new(void);

TpPrefabs *tp_prefabs_new(TpStore *store, const TpProject *project);
void tp_prefabs_free(TpPrefabs *prefabs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPrefabs, tp_prefabs_free)

/* The prefab that `written` names, loaded if need be. Returns NULL after reporting, at `node`. */
const TpPrefab *tp_prefabs_get(TpPrefabs *prefabs, const TpReading *reading, JsonNode *node,
                               const char *written);

/* Lets the prefabs that were broken be tried again. */
void tp_prefabs_retry(TpPrefabs *prefabs);

/* Turns an XML prefab into the JSON that means the same, with the lines of the XML. */
TpJson *tp_prefab_xml_parse(const TpStore *store, const char *name, GBytes *bytes,
                            TpDiagnostics *diagnostics);

/* Reads a scene file's contents, which it takes, into a scene that is new. */
bool tp_scene_read(TpScene *scene, GBytes *bytes, TpDiagnostics *diagnostics);

/* tp_entities_restore(), whatever the edition of the states. */
bool tp_entities_restore_exactly(TpScene *scene, TpWorld *world, const TpEntityState *states,
                                 size_t count, GError **error);

/* Saves the tree under `root` at a clean path, whatever is there. */
bool tp_prefab_overwrite(const TpScene *scene, const TpWorld *world, TpEntity root,
                         const char *clean, GError **error);

/* Instances */

/* On every entity that was copied from a prefab. */
typedef struct {
    TpText prefab; /* its path */
    TpText part;
    uint32_t edition;
} TpPrefabLink;

TP_EXTERN_TYPE(TpPrefabLink);

/* Makes `root` an instance, and creates the other parts under it. Their ids must be free, or belong
 * to entities whose slots are keys of `awaited`, which may be NULL; those are taken out of it. A
 * failure may leave some parts made. */
bool tp_prefab_instantiate(const TpPrefab *prefab, TpWorld *world, TpEntity root,
                           GHashTable *awaited, GError **error);

/* Where an entity came from. */
typedef struct {
    const TpPrefab *prefab;
    const TpWorld *world; /* of the instance */
    TpEntity instance;    /* its root */
    TpEntity part;        /* in the world of templates */
} TpOrigin;

/* Returns false if the entity is from no prefab, or has outlived the root of its instance. */
bool tp_origin_find(const TpPrefabs *prefabs, const TpWorld *world, TpEntity entity,
                    TpOrigin *origin);

/* The id that the copy of `part` has in the origin's instance. */
char *tp_origin_id(const TpOrigin *origin, TpEntity part);

/* That copy, or 0 if it is gone. It is a TpRedirect, whose context is a TpOrigin. */
TpEntity tp_origin_copy(TpEntity part, void *context);
