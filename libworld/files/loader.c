/* An id that is used before its entry gets an empty entity at once, and is "awaited" until the
 * entry takes that entity over. So references need no second pass over the file. Parents wait for
 * the end, because overrides may rearrange an instance in ways that are a cycle when half done. */
#include "loader.h"
#include "kept.h"
#include "references.h"

#include <string.h>

#define SLOT(entity) GUINT_TO_POINTER((uint32_t)(entity))

typedef struct {
    TpEntity entity;
    TpEntity parent;
    double order; /* NaN: after the siblings that came before it in the file */
    unsigned line;
} Placement;

typedef struct {
    TpEntity entity;
    unsigned line;
} Mention;

struct TpLoader {
    TpReading reading;
    TpPrefabs *prefabs;
    TpWorld *world;
    const char *root_id;
    const char *root_alias;
    size_t count; /* entities so far */

    GHashTable *awaited;    /* slots */
    GHashTable *overridden; /* slots of the children of instances that have had an entry */
    GHashTable *assets;     /* "SORT:NAME" as written -> name to use */
    GArray *made;           /* TpEntity: all but the children of instances */
    GArray *early_mentions; /* Mention: the first use of each id that was ever awaited */
    GArray *removals;       /* Mention */
    GArray *placements;     /* Placement */
    GString *scratch;
};

static const char *file_of(const TpLoader *loader)
{
    return tp_json_name(loader->reading.json);
}

static bool report(const TpLoader *loader, unsigned line, const GError *error)
{
    return tp_diagnostics_add_error(loader->reading.diagnostics, file_of(loader), line, error);
}

/* What the file's `id` is in the world. Valid until the next call. */
static const char *world_id(const TpLoader *loader, const char *id)
{
    if (!loader->root_id && id[0] != '@')
        return id;
    if (!loader->root_id)
        g_string_printf(loader->scratch, TP_PROVISIONAL "%s", id);
    else if (strcmp(id, ".") == 0 || g_strcmp0(id, loader->root_alias) == 0)
        return loader->root_id;
    else
        g_string_printf(loader->scratch, "%s/%s", loader->root_id, id);
    return loader->scratch->str;
}

/* The other way round, for messages. */
static const char *file_id(const TpLoader *loader, TpEntity entity, TpIdBuffer buffer)
{
    const char *id = tp_id(loader->world, entity, buffer);
    if (!loader->root_id)
        return id + (id[0] == TP_PROVISIONAL[0]);
    id += strlen(loader->root_id);
    return *id ? id + 1 : ".";
}

static bool is_awaited(const TpLoader *loader, TpEntity entity)
{
    return g_hash_table_contains(loader->awaited, SLOT(entity));
}

/* The entity of an entry that has been added, or of a child of one; else 0. */
static TpEntity find_given(const TpLoader *loader, const char *id)
{
    TpEntity entity = tp_find_id(loader->world, world_id(loader, id));
    return entity && !is_awaited(loader, entity) ? entity : 0;
}

static bool count_entities(TpLoader *loader, size_t more, GError **error)
{
    int limit = loader->root_id ? TP_MAX_PREFAB_ENTITIES : TP_MAX_SCENE_ENTITIES;
    loader->count += more;
    return loader->count <= (size_t)limit ||
           tp_fail(error, TP_ERROR_LIMIT, "too many entities: the limit for a %s is %d",
                   loader->root_id ? "prefab" : "scene", limit);
}

static TpEntity make(TpLoader *loader, const char *id, GError **error)
{
    if (!count_entities(loader, 1, error))
        return 0;
    TpEntity entity = tp_create(loader->world, NULL);
    if (!entity) {
        tp_fail_arena_full(error);
        return 0;
    }
    g_array_append_val(loader->made, entity);
    return tp_set_entity_id(loader->world, entity, world_id(loader, id), error) ? entity : 0;
}

static bool find_or_await(const TpReading *reading, JsonNode *node, const char *id,
                          TpEntity *entity)
{
    TpLoader *loader = reading->context;
    *entity = tp_find_id(loader->world, world_id(loader, id));
    if (*entity)
        return true;

    g_autoptr(GError) error = NULL;
    *entity = tp_id_check(id, &error) ? make(loader, id, &error) : 0;
    if (!*entity)
        return tp_reading_add_error(reading, node, error);
    Mention mention = {*entity, tp_json_line(reading->json, node)};
    g_array_append_val(loader->early_mentions, mention);
    g_hash_table_add(loader->awaited, SLOT(*entity));
    return true;
}

/* A name is looked at once in a file, however many entities use it. */
static const char *vet_asset(const TpReading *reading, JsonNode *node, const char *sort,
                             const char *name)
{
    TpLoader *loader = reading->context;
    GString *key = g_string_assign(loader->scratch, sort);
    g_string_append_c(key, ':');
    g_string_append(key, name);
    char *vetted = g_hash_table_lookup(loader->assets, key->str);
    if (!vetted) {
        vetted = tp_asset_vet(loader->prefabs->project, reading, node, sort, name);
        g_hash_table_insert(loader->assets, g_strdup(key->str), vetted);
    }
    return vetted;
}

TpLoader *tp_loader_new(TpPrefabs *prefabs, TpWorld *world, const char *root_id, TpJson *json,
                        TpDiagnostics *diagnostics)
{
    TpLoader *loader = g_new(TpLoader, 1);
    *loader = (TpLoader){
        .reading = {diagnostics, json, false, prefabs->store, find_or_await, vet_asset, loader},
        .prefabs = prefabs,
        .world = world,
        .root_id = root_id,
        .awaited = g_hash_table_new(NULL, NULL),
        .overridden = g_hash_table_new(NULL, NULL),
        .assets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .made = g_array_new(false, false, sizeof(TpEntity)),
        .early_mentions = g_array_new(false, false, sizeof(Mention)),
        .removals = g_array_new(false, false, sizeof(Mention)),
        .placements = g_array_new(false, false, sizeof(Placement)),
        .scratch = g_string_new(NULL),
    };
    return loader;
}

void tp_loader_free(TpLoader *loader)
{
    g_hash_table_unref(loader->awaited);
    g_hash_table_unref(loader->overridden);
    g_hash_table_unref(loader->assets);
    g_array_unref(loader->made);
    g_array_unref(loader->early_mentions);
    g_array_unref(loader->removals);
    g_array_unref(loader->placements);
    g_string_free(loader->scratch, true);
    g_free(loader);
}

const TpReading *tp_loader_reading(const TpLoader *loader)
{
    return &loader->reading;
}

void tp_loader_expect_saved_game(TpLoader *loader)
{
    loader->reading.is_saved_game = true;
}

void tp_loader_name_root(TpLoader *loader, const char *id)
{
    loader->root_alias = id;
}

bool tp_loader_has(const TpLoader *loader, const char *id)
{
    return find_given(loader, id) != 0;
}

/* The entity that the id names up to its first slash, if it has been given. */
static TpEntity find_head(const TpLoader *loader, const char *id)
{
    g_autofree char *head = g_strndup(id, strcspn(id, "/"));
    return find_given(loader, head);
}

bool tp_loader_is_early(const TpLoader *loader, const char *id)
{
    return strchr(id, '/') && !find_head(loader, id);
}

static bool is_part(const TpLoader *loader, TpEntity entity)
{
    const TpPrefabLink *link = tp_get(loader->world, entity, TpPrefabLink);
    return link && link->part.handle;
}

static bool add_kept(TpLoader *loader, TpEntity entity, const char *records, GError **error)
{
    if (!*records)
        return true;
    g_autofree char *all = g_strconcat(tp_kept_get(loader->world, entity), records, NULL);
    return tp_kept_set(loader->world, entity, all) || tp_fail_arena_full(error);
}

/* The prefab may get the child back, from an undo or another branch, so the overrides stay. */
static bool keep_orphan(TpLoader *loader, const TpLoaderItem *item, TpEntity instance,
                        GError **error)
{
    const TpReading *reading = &loader->reading;
    const TpPrefabLink *link = tp_get(loader->world, instance, TpPrefabLink);
    g_autofree char *lack =
        g_strdup_printf("%s has no child '%s'", tp_text_string(reading->store, link->prefab),
                        strchr(item->id, '/') + 1);
    /* They are kept as they are written, and an instance that was made in play gets a new id. */
    if (item->id[0] == '@')
        return tp_fail(error, TP_ERROR_NOT_FOUND, "%s", lack);
    tp_reading_warn(reading, item->entry->node, "%s; its overrides have no effect", lack);
    g_autoptr(GString) json = g_string_new(NULL);
    g_autoptr(GString) record = g_string_new(NULL);
    tp_json_write_original(reading->json, item->entry->node, json);
    tp_kept_append(record, TP_KEPT_OVERRIDE, item->id, json->str);
    return add_kept(loader, instance, record->str, error);
}

static bool instantiate(TpLoader *loader, const TpEntry *entry, TpEntity entity, GError **error)
{
    const TpPrefab *prefab = tp_prefabs_get(loader->prefabs, &loader->reading,
                                            entry->members[TP_MEMBER_PREFAB], entry->prefab);
    return !prefab ||
           (count_entities(loader, prefab->parts->len - 1, error) &&
            tp_prefab_instantiate(prefab, loader->world, entity, loader->awaited, error));
}

static void note_placement(TpLoader *loader, const TpLoaderItem *item, TpEntity entity)
{
    const TpEntry *entry = item->entry;
    Placement placement = {entity, 0, NAN, item->line};
    const char *parent = entry->parent;
    if (is_part(loader, entity)) {
        placement.parent = parent ? 0 : tp_parent(loader->world, entity);
        placement.order = tp_order(loader->world, entity);
    } else if (!parent) {
        parent = item->enclosing;
    }
    if (entry->members[TP_MEMBER_ORDER])
        placement.order = entry->order;

    JsonNode *node = entry->parent ? entry->members[TP_MEMBER_PARENT] : entry->node;
    if (parent && *parent && !find_or_await(&loader->reading, node, parent, &placement.parent))
        return;
    if (loader->root_id && !placement.parent != !item->enclosing)
        tp_reading_fail(&loader->reading, node, "in a prefab, all but the root have a parent");
    else
        g_array_append_val(loader->placements, placement);
}

/* The entity that the item describes, or 0. */
static TpEntity claim(TpLoader *loader, const TpLoaderItem *item, GError **error)
{
    const TpEntry *entry = item->entry;
    TpEntity entity = tp_find_id(loader->world, world_id(loader, item->id));
    if (!entity)
        return make(loader, item->id, error);
    if (g_hash_table_remove(loader->awaited, SLOT(entity)) ||
        (is_part(loader, entity) && !entry->prefab &&
         g_hash_table_add(loader->overridden, SLOT(entity))))
        return entity;
    tp_reading_fail(&loader->reading, entry->id ? entry->members[TP_MEMBER_ID] : entry->node,
                    "duplicate id '%s'", item->id);
    return 0;
}

static bool add(TpLoader *loader, const TpLoaderItem *item, GError **error)
{
    const TpEntry *entry = item->entry;
    if (strchr(item->id, '/') && !find_given(loader, item->id)) {
        TpEntity head = find_head(loader, item->id);
        if (tp_has(loader->world, head, TpPrefabLink))
            return keep_orphan(loader, item, head, error);
    }
    if (entry->is_removed && !find_given(loader, item->id)) {
        tp_reading_warn(&loader->reading, entry->node, "there is no child '%s' to remove",
                        item->id);
        return true;
    }

    TpEntity entity = claim(loader, item, error);
    if (!entity)
        return !*error;
    if (entry->is_removed) {
        Mention removal = {entity, item->line};
        g_array_append_val(loader->removals, removal);
    }
    if (entry->prefab && !instantiate(loader, entry, entity, error))
        return false;
    tp_entry_apply(&loader->reading, entry, loader->world, entity, item->kept);
    note_placement(loader, item, entity);
    return add_kept(loader, entity, item->kept->str, error);
}

bool tp_loader_add(TpLoader *loader, const TpLoaderItem *item)
{
    g_autoptr(GError) error = NULL;
    return add(loader, item, &error) || report(loader, item->line, error);
}

static bool place(TpLoader *loader, const Placement *placement, GError **error)
{
    TpWorld *world = loader->world;
    TpIdBuffer buffer;
    if (placement->parent && is_awaited(loader, placement->parent)) {
        return tp_fail(error, TP_ERROR_NOT_FOUND, "parent: no entity has the id '%s'",
                       file_id(loader, placement->parent, buffer));
    }
    if (tp_tree_contains(world, placement->entity, placement->parent)) {
        return tp_fail(error, TP_ERROR_INVALID, "parent: a cycle; '%s' would be its own ancestor",
                       file_id(loader, placement->entity, buffer));
    }
    double order =
        isnan(placement->order) ? tp_next_order(world, placement->parent) : placement->order;
    return tp_set_parent(world, placement->entity, placement->parent, error) &&
           (tp_set_order(world, placement->entity, order) || tp_fail_arena_full(error));
}

static void build_tree(TpLoader *loader)
{
    const Placement *placements = (const Placement *)loader->placements->data;
    for (unsigned i = 0; i < loader->placements->len; i++) {
        g_autoptr(GError) error = NULL;
        if (tp_parent(loader->world, placements[i].entity) != placements[i].parent &&
            !tp_set_parent(loader->world, placements[i].entity, 0, &error))
            report(loader, placements[i].line, error);
    }
    for (unsigned i = 0; i < loader->placements->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!place(loader, &placements[i], &error))
            report(loader, placements[i].line, error);
    }
}

/* A removed child takes the prefab's children under it along, but nothing that the file added. */
static void remove_part(TpLoader *loader, const Mention *removal)
{
    TpEntity root = tp_alive(loader->world, removal->entity) ? removal->entity : 0;
    for (TpEntity each = root; each; each = tp_tree_next(loader->world, root, each)) {
        TpIdBuffer removed, added;
        if (!is_part(loader, each)) {
            tp_diagnostics_fail(loader->reading.diagnostics, file_of(loader), removal->line,
                                "'%s' is removed, but '%s' still lies under it",
                                file_id(loader, root, removed), file_id(loader, each, added));
            return;
        }
    }
    tp_destroy(loader->world, root);
}

void tp_loader_finish(TpLoader *loader)
{
    build_tree(loader);
    for (unsigned i = 0; i < loader->placements->len; i++) {
        TpEntity parent = g_array_index(loader->placements, Placement, i).parent;
        if (parent)
            g_hash_table_remove(loader->awaited, SLOT(parent)); /* it has had its error */
    }
    for (unsigned i = 0; i < loader->removals->len; i++)
        remove_part(loader, &g_array_index(loader->removals, Mention, i));

    for (unsigned i = 0; i < loader->early_mentions->len; i++) {
        const Mention *mention = &g_array_index(loader->early_mentions, Mention, i);
        TpIdBuffer buffer;
        if (!is_awaited(loader, mention->entity))
            continue;
        tp_diagnostics_warn(loader->reading.diagnostics, file_of(loader), mention->line,
                            "no entity has the id '%s'; references to it are now null",
                            file_id(loader, mention->entity, buffer));
        tp_destroy(loader->world, mention->entity);
    }
}

void tp_loader_discard(TpLoader *loader)
{
    for (unsigned i = 0; i < loader->made->len; i++)
        tp_destroy(loader->world, g_array_index(loader->made, TpEntity, i));
    for (unsigned i = 0; i < loader->placements->len; i++)
        tp_destroy(loader->world, g_array_index(loader->placements, Placement, i).entity);
}
