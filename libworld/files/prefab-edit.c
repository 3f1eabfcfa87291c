/* Between trees of entities and prefabs: a prefab as a scene of its own, and a tree that becomes an
 * instance of the prefab that was made from it. */
#include "prefabs.h"
#include "references.h"

#include <string.h>
#include <tephra/files.h>
#include <tephra/transform.h>
#include <tephra/transform3d.h>

#define ROOT_ID "."

static const TpPrefab *get_prefab(TpScene *scene, const char *path, TpDiagnostics *diagnostics)
{
    tp_prefabs_retry(scene->prefabs);
    return tp_prefabs_get(scene->prefabs, &(TpReading){.diagnostics = diagnostics}, NULL, path);
}

/* Opening */

typedef struct {
    const TpPrefab *prefab;
    TpWorld *world;
} Opening;

/* The id that the file gives it; but if the root is itself an instance, its children are named as
 * those of any instance. */
static char *id_for(const TpPrefab *prefab, TpEntity part)
{
    TpIdBuffer buffer;
    const char *id = tp_id(prefab->world, part, buffer);
    if (!g_str_has_prefix(id, prefab->root_id))
        return NULL;
    const char *name = id + strlen(prefab->root_id);
    const TpPrefabLink *link = tp_get(prefab->world, part, TpPrefabLink);
    bool of_root =
        !*name ||
        (link && strcmp(tp_text_string(tp_world_store(prefab->world), link->part), name) == 0);
    return of_root ? g_strconcat(ROOT_ID, name, NULL) : g_strdup(name + 1);
}

static TpEntity copy_of(TpEntity part, void *context)
{
    const Opening *opening = context;
    g_autofree char *id =
        tp_alive(opening->prefab->world, part) ? id_for(opening->prefab, part) : NULL;
    return id ? tp_find_id(opening->world, id) : 0;
}

static bool copy_parts(Opening *opening, GError **error)
{
    const TpPrefab *prefab = opening->prefab;
    const TpEntity *parts = &g_array_index(prefab->parts, TpEntity, 0);
    for (unsigned i = 0; i < prefab->parts->len; i++) {
        g_autofree char *id = id_for(prefab, parts[i]);
        TpEntity copy = tp_create(opening->world, NULL);
        if (!(copy ? tp_set_entity_id(opening->world, copy, id, error) : tp_fail_arena_full(error)))
            return false;
    }
    for (unsigned i = 0; i < prefab->parts->len; i++) {
        if (!tp_entity_copy_whole(prefab->world, parts[i], opening->world,
                                  copy_of(parts[i], opening), copy_of, opening, error))
            return false;
    }
    return true;
}

TpScene *tp_prefab_open(TpStore *store, const TpProject *project, const char *path,
                        TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TpScene) scene = tp_scene_new(store, project, path, &error);
    const TpPrefab *prefab = scene ? get_prefab(scene, scene->path, diagnostics) : NULL;
    if (prefab && copy_parts(&(Opening){prefab, scene->world}, &error)) {
        scene->is_prefab = true;
        scene->has_comments = prefab->has_comments;
        g_hash_table_remove(scene->prefabs->sources, scene->path); /* it does not follow itself */
        return g_steal_pointer(&scene);
    }
    if (error)
        tp_diagnostics_add_error(diagnostics, NULL, 0, error);
    return NULL;
}

TpEntity tp_prefab_root(const TpScene *scene, const TpWorld *world)
{
    TpEntity root = tp_find_id(world, ROOT_ID);
    while (root && tp_parent(world, root))
        root = tp_parent(world, root);
    g_autoptr(GArray) entities = root ? NULL : tp_world_entities(world);
    for (unsigned i = 0; !root && i < entities->len; i++) {
        if (!tp_parent(world, g_array_index(entities, TpEntity, i)))
            root = g_array_index(entities, TpEntity, i);
    }
    return root;
}

/* Adopting */

char *tp_prefab_adopted_id(const TpWorld *world, TpEntity root, TpEntity entity)
{
    TpIdBuffer root_buffer, buffer;
    g_autofree char *prefix = g_strconcat(tp_id(world, root, root_buffer), "/", NULL);
    const char *id = tp_id(world, entity, buffer);
    return entity == root || g_str_has_prefix(id, prefix) ? g_strdup(id)
                                                          : g_strconcat(prefix, id, NULL);
}

static bool check_adoptable(const TpScene *scene, TpEntity root, GError **error)
{
    const TpWorld *world = scene->world;
    TpOrigin origin;
    if (tp_origin_find(scene->prefabs, world, root, &origin) && origin.instance != root)
        return tp_fail(error, TP_ERROR_STATE,
                       "the entity is part of %s; open that prefab to make another of it",
                       origin.prefab->path);
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each)) {
        g_autofree char *id = tp_prefab_adopted_id(world, root, each);
        TpEntity holder = tp_find_id(world, id);
        if (holder && holder != each)
            return tp_fail(error, TP_ERROR_EXISTS,
                           "a child would need the id '%s', which is in use", id);
        if (strlen(id) > TP_MAX_ID_BYTES)
            return tp_fail(error, TP_ERROR_LIMIT,
                           "the id of a child would be longer than the limit of %d bytes",
                           TP_MAX_ID_BYTES);
    }
    return true;
}

/* A prefab lies at the origin; where its instance lies is an override. */
static bool save_at_origin(TpScene *scene, TpEntity root, const char *path, GError **error)
{
    Transform *transform = tp_get(scene->world, root, Transform);
    TpVec2 position = transform ? transform->position : (TpVec2){0};
    if (transform)
        transform->position = (TpVec2){0};
    Transform3D *transform3d = tp_get(scene->world, root, Transform3D);
    TpVec3 position3d = transform3d ? transform3d->position : (TpVec3){0};
    if (transform3d)
        transform3d->position = (TpVec3){0};
    bool saved = tp_prefab_save(scene, scene->world, root, path, error);
    if (transform)
        transform->position = position;
    if (transform3d)
        transform3d->position = position3d;
    return saved;
}

bool tp_prefab_adopt(TpScene *scene, TpEntity root, const char *path, GError **error)
{
    if (!check_adoptable(scene, root, error) || !save_at_origin(scene, root, path, error))
        return false;
    /* The scene may remember an earlier file of that name. */
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autofree char *clean = tp_path_resolve(scene->project->folder, path, NULL, NULL);
    const TpPrefab *prefab = tp_scene_follow_prefab(scene, clean, diagnostics)
                                 ? get_prefab(scene, clean, diagnostics)
                                 : NULL;
    if (!prefab)
        return tp_diagnostics_check(diagnostics, error);

    TpWorld *world = scene->world;
    TpStore *store = tp_world_store(world);
    TpIdBuffer buffer;
    size_t root_length = strlen(tp_id(world, root, buffer));
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each)) {
        g_autofree char *id = tp_prefab_adopted_id(world, root, each);
        TpPrefabLink link = {tp_text(store, prefab->path), tp_text(store, id + root_length),
                             prefab->edition};
        if (tp_find_id(world, id) != each && !tp_set_entity_id(world, each, id, error))
            return false;
        if (!tp_set_id(world, each, TP_ID(TpPrefabLink), &link))
            return tp_fail_arena_full(error);
    }
    return true;
}
