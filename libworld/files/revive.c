/* What a scene keeps as text and what it holds as components change places when scripts are
 * reloaded: the values of a field that is about to go are set aside, and whatever the new types
 * declare is taken up. An instance inherits what is kept in its prefab, so each entity is given the
 * records of its templates, innermost first, before any record is dropped. */
#include "kept.h"
#include "prefabs.h"
#include "references.h"
#include "writer.h"

#include <string.h>

/* Setting aside */

static bool has_new_default(const TpField *old, const TpField *new)
{
    bool differs = g_strcmp0(old->initial_text, new->initial_text) != 0;
    for (size_t i = 0; i < G_N_ELEMENTS(old->initial); i++)
        differs |= old->initial[i] != new->initial[i];
    return differs && old->kind == new->kind && old->shape == new->shape &&
           old->count == new->count;
}

/* An override that equals the old default would follow the new one, so it is set aside too. */
static GArray *fields_at_risk(const TpType *old, const TpType *new, bool is_instance)
{
    GArray *fields = g_array_new(false, false, sizeof(TpField));
    for (const TpField *field = old->fields; field < old->fields + old->field_count; field++) {
        const TpField *successor = tp_type_find_successor(new, field);
        if (!successor || (is_instance && has_new_default(field, successor)))
            g_array_append_vals(fields, field, 1);
    }
    return fields;
}

static void set_aside(const TpScene *scene, TpWorld *world, TpEntity entity, const TpType *old,
                      const TpType *new)
{
    TpOrigin origin;
    TpAnyComponent base;
    const void *inherited = tp_origin_find(scene->prefabs, world, entity, &origin)
                                ? tp_get_id(origin.prefab->world, origin.part, old->id, old->size)
                                : NULL;
    tp_component_copy(&base, old, inherited ? inherited : old->defaults);
    if (inherited)
        tp_references_redirect(scene->prefabs->store, old, &base, tp_origin_copy, &origin);

    g_autoptr(GArray) fields = fields_at_risk(old, new, inherited != NULL);
    TpType part = {.field_count = fields->len, .fields = (const TpField *)fields->data};
    g_auto(TpWriter) writer = {.world = world};
    g_autoptr(GString) members = g_string_new(NULL);
    if (!tp_fields_write(tp_writer_writing(&writer), &part,
                         tp_get_id(world, entity, old->id, old->size), &base, members))
        return;
    g_autoptr(GString) records = g_string_new(tp_kept_get(world, entity));
    tp_kept_append(records, TP_KEPT_FIELDS, old->name, members->str);
    tp_kept_set(world, entity, records->str);
}

void tp_scene_set_aside(TpScene *scene, const TpType *types)
{
    TpWorld *worlds[] = {scene->world, scene->prefabs->templates};
    for (const TpType *new = types; new; new = new->next) {
        const TpType *old = tp_store_find_predecessor(scene->prefabs->store, new);
        g_autoptr(GArray) fields = old ? fields_at_risk(old, new, true) : NULL;
        for (size_t i = 0; old && fields->len > 0 && i < G_N_ELEMENTS(worlds) && worlds[i]; i++) {
            g_autoptr(GArray) entities = tp_world_entities_with(worlds[i], old->id);
            tp_world_begin_write(worlds[i]);
            for (guint k = 0; k < entities->len; k++)
                set_aside(scene, worlds[i], g_array_index(entities, TpEntity, k), old, new);
            tp_world_end_write(worlds[i]);
        }
    }
}

/* Taking up */

typedef struct {
    const TpPrefabs *prefabs;
    TpDiagnostics *diagnostics;
    const char *file;
    TpWorld *world;
    TpEntity entity;
    char *scope; /* the id that a prefab's references are relative to; NULL in a scene */
} Reviving;

static bool find_entity(const TpReading *reading, JsonNode *node, const char *id, TpEntity *entity)
{
    const Reviving *reviving = reading->context;
    const char *part = id;
    if (reviving->scope && id[0] == ':' && strrchr(id, ':') != id) /* set aside in a template */
        part = strrchr(id, ':')[1] == '/' ? strrchr(id, ':') + 2 : ".";
    g_autofree char *whole = !reviving->scope         ? g_strdup(id)
                             : strcmp(part, ".") == 0 ? g_strdup(reviving->scope)
                                                      : g_strjoin("/", reviving->scope, part, NULL);
    *entity = tp_find_id(reviving->world, whole);
    return true;
}

/* Reads a record of a known type over `value`. The members that are still unknown go to `unknown`.
 * Returns false if a value does not fit its field. */
static bool read_record(Reviving *reviving, const TpType *type, const TpKeptWalk *walk,
                        TpKeptSort sort, void *value, GString *unknown, bool reports)
{
    g_autofree char *text = g_strconcat("{", walk->json, "}", NULL);
    g_autoptr(JsonNode) root = tp_json_from_text(text, -1, NULL);
    JsonNode *object = sort == TP_KEPT_COMPONENT ? tp_json_member(root, walk->key) : root;
    g_autoptr(TpDiagnostics) found = tp_diagnostics_new();
    TpReading reading = {.diagnostics = found,
                         .store = reviving->prefabs->store,
                         .find_entity = find_entity,
                         .context = reviving};
    g_autoptr(GError) error = NULL;
    if (!object || tp_fields_read(&reading, type, object, value, NULL, unknown) ||
        tp_diagnostics_check(found, &error))
        return object != NULL;
    TpIdBuffer buffer;
    if (reports)
        tp_diagnostics_warn(reviving->diagnostics, reviving->file, 0, "entity '%s': %s",
                            tp_id(reviving->world, reviving->entity, buffer), error->message);
    return false;
}

static void apply_records(Reviving *reviving, const char *records)
{
    TpStore *store = reviving->prefabs->store;
    static const TpKeptSort sorts[] = {TP_KEPT_COMPONENT, TP_KEPT_FIELDS};
    for (size_t i = 0; i < G_N_ELEMENTS(sorts); i++) {
        g_auto(TpKeptWalk) walk = {.rest = records};
        while (tp_kept_next(&walk, sorts[i])) {
            const TpType *type = tp_store_find_type(store, walk.key);
            const void *present =
                type ? tp_get_id(reviving->world, reviving->entity, type->id, type->size) : NULL;
            if (!type || (!present && sorts[i] == TP_KEPT_FIELDS))
                continue;
            TpAnyComponent value;
            tp_component_copy(&value, type, present ? present : type->defaults);
            if (read_record(reviving, type, &walk, sorts[i], &value, NULL, false) || present)
                tp_set_id(reviving->world, reviving->entity, type->id, &value);
        }
    }
}

static const TpType *removed_type(const TpStore *store, const char *json)
{
    g_autofree char *name = g_strndup(json + 1, MAX(strlen(json), 2) - 2);
    return tp_store_find_type(store, name);
}

/* Applies the records of `source`, which is the entity itself or one of its templates, after those
 * of the template that `source` came from. */
static void apply_lineage(Reviving *reviving, const TpWorld *world, TpEntity source,
                          const char *root_id)
{
    TpOrigin origin;
    if (tp_origin_find(reviving->prefabs, world, source, &origin))
        apply_lineage(reviving, origin.prefab->world, origin.part, origin.prefab->root_id);
    const char *records = tp_kept_get(world, source);
    if (!*records)
        return;

    TpIdBuffer own_buffer, source_buffer;
    const char *own = tp_id(reviving->world, reviving->entity, own_buffer);
    size_t part = root_id ? strlen(tp_id(world, source, source_buffer)) - strlen(root_id) : 0;
    g_autofree char *scope = root_id ? g_strndup(own, strlen(own) - MIN(part, strlen(own))) : NULL;
    reviving->scope = scope;
    apply_records(reviving, records);
    g_auto(TpKeptWalk) walk = {.rest = records};
    while (tp_kept_next(&walk, TP_KEPT_REMOVED)) {
        const TpType *type = removed_type(reviving->prefabs->store, walk.json);
        if (type)
            tp_remove_id(reviving->world, reviving->entity, type->id);
    }
    reviving->scope = NULL;
}

/* A component that could not be read stays as it was written. */
static void drop_records(Reviving *reviving)
{
    TpStore *store = reviving->prefabs->store;
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GString) unknown = g_string_new(NULL);
    static const TpKeptSort sorts[] = {TP_KEPT_MEMBER, TP_KEPT_COMPONENT, TP_KEPT_FIELDS,
                                       TP_KEPT_REMOVED, TP_KEPT_OVERRIDE};
    for (size_t i = 0; i < G_N_ELEMENTS(sorts); i++) {
        TpKeptSort sort = sorts[i];
        g_auto(TpKeptWalk) walk = {.rest = tp_kept_get(reviving->world, reviving->entity)};
        while (tp_kept_next(&walk, sort)) {
            bool has_values = sort == TP_KEPT_COMPONENT || sort == TP_KEPT_FIELDS;
            const TpType *type = has_values                ? tp_store_find_type(store, walk.key)
                                 : sort == TP_KEPT_REMOVED ? removed_type(store, walk.json)
                                                           : NULL;
            TpAnyComponent value;
            g_string_truncate(unknown, 0);
            if (type && has_values)
                tp_component_copy(&value, type, type->defaults);
            bool is_read = type && (!has_values || read_record(reviving, type, &walk, sort, &value,
                                                               unknown, true));
            if (!type || (!is_read && sort == TP_KEPT_COMPONENT))
                tp_kept_append(rest, sort, walk.key, walk.json);
            else if (unknown->len > 0)
                tp_kept_append(rest, TP_KEPT_FIELDS, type->name, unknown->str);
        }
    }
    tp_kept_set(reviving->world, reviving->entity, rest->str);
}

/* The prefab that an entity of the world of templates belongs to. */
static const TpPrefab *owner_of(const TpPrefabs *prefabs, TpEntity entity)
{
    while (tp_parent(prefabs->templates, entity))
        entity = tp_parent(prefabs->templates, entity);
    GHashTableIter all;
    g_hash_table_iter_init(&all, prefabs->by_path);
    for (void *prefab; g_hash_table_iter_next(&all, NULL, &prefab);) {
        if (g_array_index(((TpPrefab *)prefab)->parts, TpEntity, 0) == entity)
            return prefab;
    }
    return NULL;
}

static void revive_world(const TpScene *scene, TpWorld *world, bool drops,
                         TpDiagnostics *diagnostics)
{
    const TpPrefabs *prefabs = scene->prefabs;
    bool is_inherited =
        !drops && prefabs->templates && tp_find_type(prefabs->templates, TP_ID(TpKept));
    g_autoptr(GArray) entities =
        is_inherited ? tp_world_entities(world) : tp_world_entities_with(world, TP_ID(TpKept));
    tp_world_begin_write(world);
    for (guint i = 0; i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        const TpPrefab *owner = world == prefabs->templates ? owner_of(prefabs, entity) : NULL;
        Reviving reviving = {prefabs, diagnostics, owner ? owner->path : scene->path, world,
                             entity};
        if (drops)
            drop_records(&reviving);
        else
            apply_lineage(&reviving, world, entity, owner ? owner->root_id : NULL);
    }
    tp_world_end_write(world);
}

void tp_scene_revive(TpScene *scene, const GPtrArray *copies, TpDiagnostics *diagnostics)
{
    for (int drops = 0; drops < 2; drops++) {
        revive_world(scene, scene->world, drops, diagnostics);
        for (guint i = 0; copies && i < copies->len; i++)
            revive_world(scene, copies->pdata[i], drops, diagnostics);
        if (scene->prefabs->templates)
            revive_world(scene, scene->prefabs->templates, drops, diagnostics);
    }
}
