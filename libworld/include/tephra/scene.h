/* Scenes and prefabs: from files to worlds and back, and single entities to and from JSON.
 *
 * Paths are relative to the folder of the project, which has to outlive its scenes. A scene reads
 * each prefab once and keeps it until told to follow, so that an instance is always compared with
 * what it was made from. Functions that take a `world` beside the scene work on the scene's own or
 * on a copy of it. They leave tp_world_begin_write() to the caller. */
#pragma once

#include <tephra/json.h>
#include <tephra/project.h>
#include <tephra/world.h>

#define TP_MAX_ID_BYTES 1024
#define TP_MAX_SCENE_ENTITIES 4000000 /* those that its prefabs bring included */
#define TP_MAX_PREFAB_ENTITIES 65536
#define TP_MAX_PREFAB_NESTING 32
#define TP_MAX_CELLS_BYTES ((size_t)2 << 30)

#define TP_GRAVITY_3D 9.81f /* downwards, unless the scene says otherwise */

typedef enum {
    TP_SCENE_PHYSICS_ARCADE,
    TP_SCENE_PHYSICS_RIGID,
} TpScenePhysics;

typedef enum {
    TP_SCENE_EDGES_WALL,
    TP_SCENE_EDGES_VOID,
    TP_SCENE_EDGES_WRAP,
} TpSceneEdges;

typedef struct {
    TpIVec2 size;   /* cells */
    uint32_t edges; /* TpSceneEdges */
    char *cells;    /* the file of cells, or NULL; kept up to date by saving */
    char *checksum; /* its SHA-256, likewise */
} TpSceneSand;

typedef struct TpScene {
    TpWorld *world;
    char *path;

    uint32_t physics; /* TpScenePhysics */
    TpVec2 gravity;   /* pixels a second squared */
    TpVec3 gravity3d; /* metres a second squared */
    bool has_sand;
    TpSceneSand sand;

    GBytes *cells;     /* as loaded, or NULL; the caller may take them */
    bool has_comments; /* the file has comments, which the next save drops */
    bool is_prefab;    /* it came from tp_prefab_open() */

    /* Optional: sees the text that tp_scene_save() is about to write, and may refuse. */
    bool (*before_save)(void *context, const GString *text, GError **error);
    void *before_save_context;

    /* Private. */
    bool is_saved_game;
    const TpProject *project;
    struct TpPrefabs *prefabs;
    GString *unknown;
    GString *unknown_in_sand;
} TpScene;

/* The declarations of their settings. */
TP_EXTERN_TYPE(TpScene);
TP_EXTERN_TYPE(TpSceneSand);

/* An empty scene that belongs at `path`. */
TpScene *tp_scene_new(TpStore *store, const TpProject *project, const char *path, GError **error);

/* Loads into a new world, and finishes a save that was cut short. It reports every problem that it
 * finds, and returns NULL if one was an error. */
TpScene *tp_scene_load(TpStore *store, const TpProject *project, const char *path,
                       TpDiagnostics *diagnostics);

/* The same for a scene file's contents that are at hand. */
TpScene *tp_scene_parse(TpStore *store, const TpProject *project, const char *path, GBytes *bytes,
                        TpDiagnostics *diagnostics);

/* The same for what tp_scene_write_saved_game() wrote, perhaps under other types: values are
 * converted as in a reload, and none is an error. */
TpScene *tp_scene_parse_saved_game(TpStore *store, const TpProject *project, const char *path,
                                   GBytes *bytes, TpDiagnostics *diagnostics);

/* Frees its world too. */
void tp_scene_free(TpScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpScene, tp_scene_free)

/* Appends the canonical text of the scene. */
void tp_scene_write(const TpScene *scene, GString *out);

/* Saves to `path`, which becomes the scene's, or to the scene's own if that is NULL. `cells` go in
 * a file of their own; NULL means an empty grid. On failure the old scene and cells still load. */
bool tp_scene_save(TpScene *scene, const char *path, GBytes *cells, GError **error);

/* Where a scene saves its cells: under its own name. One that was copied by hand still names the
 * cells of its original, and must not overwrite those. */
char *tp_cells_path(const char *scene_path);

/* Writes `world` with the scene's settings to any path of the file system, and `cells` beside it.
 * Instances are written in full, so the file stands without its prefabs. */
bool tp_scene_dump(const TpScene *scene, const TpWorld *world, const char *file, GBytes *cells,
                   GError **error);

/* The same as text, with no file of cells named and no number brought into its field's range. */
void tp_scene_write_saved_game(const TpScene *scene, const TpWorld *world, GString *out);

/* Around the adoption of new declarations, so that a scene loses nothing by it. The first keeps, as
 * unknown fields, the values that `types` have no field for. The second makes components and fields
 * of all that was unknown and no longer is, also in `copies` of its world, which may be NULL. */
void tp_scene_set_aside(TpScene *scene, const TpType *types);
void tp_scene_revive(TpScene *scene, const GPtrArray *copies, TpDiagnostics *diagnostics);

/* For a scene that is to be deleted: gives copies of it that share its cells their own, and sets
 * `cells` to the path of its file of them, if it has one. */
bool tp_scene_release_cells(const char *folder, const char *path, char **cells, GError **error);

/* Prefabs */

/* Loads a prefab, JSON or XML, only to report its problems. Returns false if one was an error. */
bool tp_prefab_check(TpStore *store, const TpProject *project, const char *path,
                     TpDiagnostics *diagnostics);

/* The same for contents that are at hand. */
bool tp_prefab_check_text(TpStore *store, const TpProject *project, const char *path, GBytes *bytes,
                          TpDiagnostics *diagnostics);

/* Writes the tree under `root` as a new JSON prefab; a file that exists is refused. References that
 * lead out of the tree become null. */
bool tp_prefab_save(const TpScene *scene, const TpWorld *world, TpEntity root, const char *path,
                    GError **error);

/* Reads a prefab into the scene, unless it has it already. Returns false if there is an error. */
bool tp_prefab_load(TpScene *scene, const char *path, TpDiagnostics *diagnostics);

/* A new instance, as a root. Returns 0 on failure. */
TpEntity tp_prefab_spawn(TpScene *scene, TpWorld *world, const char *path, GError **error);

/* Saves the tree under `root`, in the scene's own world, as a new prefab, and makes it an instance
 * of that. Its entities keep their handles, and get the ids that the next function gives. */
bool tp_prefab_adopt(TpScene *scene, TpEntity root, const char *path, GError **error);
char *tp_prefab_adopted_id(const TpWorld *world, TpEntity root, TpEntity entity);

/* A prefab as a scene of its own, in which its root has the id ".". */
TpScene *tp_prefab_open(TpStore *store, const TpProject *project, const char *path,
                        TpDiagnostics *diagnostics);
TpEntity tp_prefab_root(const TpScene *scene, const TpWorld *world);
bool tp_prefab_save_opened(TpScene *scene, GError **error);

bool tp_scene_uses_prefab(const TpScene *scene, const char *path);

/* Reads a prefab's file again. If it differs, the instances in the scene's own world follow it and
 * keep their overrides. On an error nothing has changed. `path` is clean. */
bool tp_scene_follow_prefab(TpScene *scene, const char *path, TpDiagnostics *diagnostics);

/* The same for a scene that is being played: only the instances that are made from now on change.
 */
bool tp_scene_renew_prefab(TpScene *scene, const char *path, TpDiagnostics *diagnostics);

/* Single entities, for commands. An unknown name is refused, and a failure changes nothing. */

/* Creates what `json` describes, as in a scene file, last among its siblings unless it has an
 * "order". It gets the "id" in `json`, else `id`, else none. Returns 0 on failure. */
TpEntity tp_entity_create(TpScene *scene, TpWorld *world, JsonNode *json, const char *id,
                          GError **error);

/* Applies "name", "parent" (null or "" for none), "order", "components" and "removed". It adds what
 * is missing and keeps the rest. "id" is not looked at. "removed" also takes the names of unknown
 * components that came from a file; without "components", each has to be on the entity. */
bool tp_entity_set(TpScene *scene, TpWorld *world, TpEntity entity, JsonNode *json, GError **error);

/* Appends the entity as in a scene file, on one line and with every field. */
void tp_entity_write(const TpScene *scene, const TpWorld *world, TpEntity entity, GString *out);

/* Copies the names and fields of entities, listed parents first, to the world of another scene. A
 * copy replaces the entity of the same id, with its children. A reference to what stays behind goes
 * to the entity of the same id, or becomes 0; one whose parent stays behind becomes a root. */
bool tp_entities_carry(const TpWorld *from, const TpEntity *originals, size_t count, TpWorld *to,
                       TpEntity *copies, GError **error);

/* Change records */

/* Everything that files know of one entity, as one line of JSON; NULL if it is gone. Equal states
 * give equal text, which another process can restore too. */
char *tp_entity_capture(const TpWorld *world, TpEntity entity);

typedef struct {
    const char *id;
    const char *state; /* from tp_entity_capture(); NULL if the entity is not to exist */
} TpEntityState;

/* Gives each entity its state, in any order. Those that exist keep their handles. One that comes
 * back has a new handle, so the entities that referred to it belong in the same batch.
 *
 * The states may have been captured under other types: unknown components and fields are kept as
 * those of a file are, and a value that no longer fits its field gives a warning in the log. */
bool tp_entities_restore(TpScene *scene, TpWorld *world, const TpEntityState *states, size_t count,
                         GError **error);

/* The entities outside the tree under `root` that refer to one inside it. */
GArray *tp_entities_referring(const TpWorld *world, TpEntity root);
