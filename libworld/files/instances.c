/* Making instances, and finding the way from one back to its template. An entity's link holds
 * names, not handles, so that it means the same after undo and in a recovery journal. */
#include "prefabs.h"
#include "references.h"

#include <string.h>

TP_HIDDEN_COMPONENT(TpPrefabLink, TP_FIELD(prefab), TP_FIELD(part), TP_FIELD(edition));

/* NULL if the template has removed that part of a prefab inside it. */
static const char *part_name(const TpPrefab *prefab, TpEntity part)
{
    TpIdBuffer buffer;
    const char *id = tp_id(prefab->world, part, buffer);
    return id && id != buffer ? id + strlen(prefab->root_id) : NULL;
}

char *tp_origin_id(const TpOrigin *origin, TpEntity part)
{
    TpIdBuffer buffer;
    const char *name = part_name(origin->prefab, part);
    return name ? g_strconcat(tp_id(origin->world, origin->instance, buffer), name, NULL) : NULL;
}

TpEntity tp_origin_copy(TpEntity part, void *context)
{
    const TpOrigin *origin = context;
    g_autofree char *id = tp_origin_id(origin, part);
    return id ? tp_find_id(origin->world, id) : 0;
}

bool tp_origin_find(const TpPrefabs *prefabs, const TpWorld *world, TpEntity entity,
                    TpOrigin *origin)
{
    const TpPrefabLink *link = tp_get(world, entity, TpPrefabLink);
    const TpPrefab *prefab =
        link ? g_hash_table_lookup(prefabs->by_path, tp_text_string(prefabs->store, link->prefab))
             : NULL;
    if (!prefab)
        return false;
    *origin = (TpOrigin){prefab, world, entity, g_array_index(prefab->parts, TpEntity, 0)};
    if (!link->part.handle)
        return true;

    TpIdBuffer buffer;
    const char *id = tp_id(world, entity, buffer);
    const char *name = tp_text_string(prefabs->store, link->part);
    if (!g_str_has_suffix(id, name))
        return false;
    g_autofree char *instance_id = g_strndup(id, strlen(id) - strlen(name));
    g_autofree char *part_id = g_strconcat(prefab->root_id, name, NULL);
    origin->instance = tp_find_id(world, instance_id);
    origin->part = tp_find_id(prefab->world, part_id);
    const TpPrefabLink *root_link = tp_get(world, origin->instance, TpPrefabLink);
    return origin->part && root_link && !root_link->part.handle &&
           root_link->prefab.handle == link->prefab.handle;
}

static TpEntity claim(TpWorld *world, const char *id, GHashTable *awaited, GError **error)
{
    if (strlen(id) > TP_MAX_ID_BYTES) {
        tp_fail(error, TP_ERROR_LIMIT,
                "the id of a child would be longer than the limit of %d bytes", TP_MAX_ID_BYTES);
        return 0;
    }
    TpEntity entity = tp_find_id(world, id);
    if (entity) {
        if (awaited && g_hash_table_remove(awaited, GUINT_TO_POINTER((uint32_t)entity)))
            return entity;
        tp_fail(error, TP_ERROR_EXISTS, "duplicate id '%s': the prefab has a child of that id", id);
        return 0;
    }
    entity = tp_create(world, NULL);
    if (entity ? tp_set_entity_id(world, entity, id, error) : tp_fail_arena_full(error))
        return entity;
    tp_destroy(world, entity);
    return 0;
}

static bool place_part(TpOrigin *origin, TpWorld *world, TpEntity part, GHashTable *awaited,
                       GError **error)
{
    const TpWorld *templates = origin->prefab->world;
    g_autofree char *id = tp_origin_id(origin, part);
    TpEntity copy = claim(world, id, awaited, error);
    if (!copy)
        return false;
    if (!tp_set_parent(world, copy, tp_origin_copy(tp_parent(templates, part), origin), error)) {
        tp_destroy(world, copy);
        return false;
    }
    return tp_set_order(world, copy, tp_order(templates, part)) || tp_fail_arena_full(error);
}

static bool fill_part(TpOrigin *origin, TpWorld *world, TpEntity part, TpEntity copy)
{
    TpStore *store = tp_world_store(world);
    const char *name = part_name(origin->prefab, part);
    TpPrefabLink link = {tp_text(store, origin->prefab->path), tp_text(store, name),
                         origin->prefab->edition};
    return link.prefab.handle && (link.part.handle || !*name) &&
           tp_set_id(world, copy, TP_ID(TpPrefabLink), &link) &&
           tp_entity_copy_contents(origin->prefab->world, part, world, copy, tp_origin_copy,
                                   origin);
}

bool tp_prefab_instantiate(const TpPrefab *prefab, TpWorld *world, TpEntity root,
                           GHashTable *awaited, GError **error)
{
    const TpEntity *parts = &g_array_index(prefab->parts, TpEntity, 0);
    TpOrigin origin = {prefab, world, root, parts[0]};

    /* All parts exist before any is filled, since they may refer to each other. */
    for (unsigned i = 1; i < prefab->parts->len; i++) {
        if (!place_part(&origin, world, parts[i], awaited, error))
            return false;
    }
    for (unsigned i = 0; i < prefab->parts->len; i++) {
        if (!fill_part(&origin, world, parts[i], i ? tp_origin_copy(parts[i], &origin) : root))
            return tp_fail_arena_full(error);
    }
    return true;
}

bool tp_prefab_load(TpScene *scene, const char *path, TpDiagnostics *diagnostics)
{
    tp_prefabs_retry(scene->prefabs);
    return tp_prefabs_get(scene->prefabs, &(TpReading){diagnostics}, NULL, path);
}

TpEntity tp_prefab_spawn(TpScene *scene, TpWorld *world, const char *path, GError **error)
{
    const TpPrefab *prefab = g_hash_table_lookup(scene->prefabs->spellings, path);
    if (!prefab) {
        g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
        tp_prefab_load(scene, path, diagnostics);
        if (!tp_diagnostics_check(diagnostics, error))
            return 0;
        prefab = g_hash_table_lookup(scene->prefabs->spellings, path);
    }
    TpEntity root = tp_create(world, NULL);
    if (root ? tp_prefab_instantiate(prefab, world, root, NULL, error) : tp_fail_arena_full(error))
        return root;
    tp_destroy(world, root);
    return 0;
}
