/* Creating and changing one entity from JSON. The JSON is read twice, first only to check it, so
 * that bad input never reaches the world. What can fail after that, such as a full arena, is taken
 * back. */
#include "entry.h"
#include "kept.h"
#include "references.h"
#include "writer.h"

#include <string.h>

typedef struct {
    TpReading reading;
    TpEntry entry;
    TpWorld *world;
    const TpProject *project;
    char *asset;        /* the last one vetted */
    const char *new_id; /* while an entity that does not exist yet is being checked */
} Edit;

static void edit_clear(Edit *edit)
{
    g_free(edit->asset);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edit, edit_clear)

static const char *vet_asset(const TpReading *reading, JsonNode *node, const char *sort,
                             const char *name)
{
    Edit *edit = reading->context;
    g_free(edit->asset);
    edit->asset = tp_asset_vet(edit->project, reading, node, sort, name);
    return edit->asset;
}

static bool find_entity(const TpReading *reading, JsonNode *node, const char *id, TpEntity *entity)
{
    const Edit *edit = reading->context;
    size_t head = strcspn(id, "/");
    bool is_coming = edit->new_id && strncmp(id, edit->new_id, head) == 0 && !edit->new_id[head];
    *entity = tp_find_id(edit->world, id);
    if (*entity || is_coming)
        return true;
    g_autoptr(GError) error = NULL;
    tp_fail(&error, TP_ERROR_NOT_FOUND, "no entity has the id '%s'", id);
    return tp_reading_add_error(reading, node, error);
}

static bool begin(Edit *edit, JsonNode *json, TpDiagnostics *diagnostics)
{
    edit->reading = (TpReading){
        .diagnostics = diagnostics,
        .strict = true,
        .store = tp_world_store(edit->world),
        .find_entity = find_entity,
        .vet_asset = vet_asset,
        .context = edit,
    };
    if (!tp_entry_read(&edit->reading, json, TP_ENTRY_SCENE, &edit->entry, NULL))
        return false;
    return !edit->entry.is_removed ||
           tp_reading_fail(&edit->reading, json, "removed: expected a list of components");
}

static bool find_parent(const Edit *edit, TpEntity *parent, GError **error)
{
    const char *id = edit->entry.parent;
    *parent = id && *id ? tp_find_id(edit->world, id) : 0;
    return *parent || !id || !*id ||
           tp_fail(error, TP_ERROR_NOT_FOUND, "parent: no entity has the id '%s'", id);
}

static bool apply_contents(const Edit *edit, TpWorld *world, TpEntity entity, GError **error)
{
    tp_entry_apply(&edit->reading, &edit->entry, world, entity, NULL);
    return tp_diagnostics_check(edit->reading.diagnostics, error);
}

static bool apply_order(const Edit *edit, TpEntity entity, GError **error)
{
    return !edit->entry.members[TP_MEMBER_ORDER] ||
           tp_set_order(edit->world, entity, edit->entry.order) || tp_fail_arena_full(error);
}

static bool check_new_id(const TpWorld *world, const char *id, GError **error)
{
    if (!tp_id_check(id, error))
        return false;
    if (tp_find_id(world, id))
        return tp_fail(error, TP_ERROR_EXISTS, "duplicate id '%s': an entity has it already", id);
    if (strchr(id, '/')) {
        return tp_fail(error, TP_ERROR_INVALID,
                       "the id '%s' has a '/', which is kept for the children of instances", id);
    }
    if (id[0] == '@') {
        return tp_fail(error, TP_ERROR_INVALID,
                       "the id '%s' starts with '@', which is kept for entities made in play", id);
    }
    return true;
}

static bool build(Edit *edit, TpEntity entity, const char *id, const TpPrefab *prefab,
                  TpEntity parent, GError **error)
{
    TpWorld *world = edit->world;
    if (id && !tp_set_entity_id(world, entity, id, error))
        return false;
    /* A root without an id gets no order, which would cost it memory. */
    if (id && !parent && !edit->entry.members[TP_MEMBER_ORDER] &&
        !tp_set_order(world, entity, tp_next_order(world, 0)))
        return tp_fail_arena_full(error);
    return tp_set_parent(world, entity, parent, error) && apply_order(edit, entity, error) &&
           (!prefab || tp_prefab_instantiate(prefab, world, entity, NULL, error)) &&
           apply_contents(edit, world, entity, error);
}

TpEntity tp_entity_create(TpScene *scene, TpWorld *world, JsonNode *json, const char *id,
                          GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_auto(Edit) edit = {.world = world, .project = scene->project};
    const TpPrefab *prefab = NULL;
    if (begin(&edit, json, diagnostics) && edit.entry.prefab) {
        tp_prefabs_retry(scene->prefabs);
        prefab = tp_prefabs_get(scene->prefabs, &edit.reading, json, edit.entry.prefab);
    }
    if (edit.entry.id)
        id = edit.entry.id;

    TpEntity parent;
    edit.new_id = id;
    if (!tp_diagnostics_check(diagnostics, error) || (id && !check_new_id(world, id, error)) ||
        !find_parent(&edit, &parent, error) || !apply_contents(&edit, NULL, 0, error))
        return 0;
    edit.new_id = NULL;

    TpEntity entity = tp_create(world, NULL);
    if (entity ? build(&edit, entity, id, prefab, parent, error) : tp_fail_arena_full(error))
        return entity;
    tp_destroy(world, entity);
    return 0;
}

/* What tp_entity_write() gives can be set again, so the entity's own prefab may be named. */
static bool check_same_prefab(const TpScene *scene, const Edit *edit, TpEntity entity,
                              GError **error)
{
    TpOrigin origin;
    if (!edit->entry.prefab ||
        (tp_origin_find(scene->prefabs, edit->world, entity, &origin) &&
         origin.instance == entity && strcmp(origin.prefab->path, edit->entry.prefab) == 0))
        return true;
    return tp_fail(error, TP_ERROR_INVALID, "prefab: it is chosen when the entity is created");
}

/* Settles the names in "removed" that concern unknown data, in `kept`, and returns the others. */
static JsonNode *sort_out_removals(const Edit *edit, TpEntity entity, GString *kept)
{
    const TpReading *reading = &edit->reading;
    JsonNode *node = edit->entry.members[TP_MEMBER_REMOVED];
    JsonArray *names = node ? json_node_get_array(node) : NULL;
    g_autoptr(JsonArray) others = json_array_new();
    for (unsigned i = 0; names && i < json_array_get_length(names); i++) {
        const char *name = json_array_get_string_element(names, i);
        const TpType *type = tp_store_find_type(reading->store, name);
        bool was_kept = tp_kept_drop(kept, TP_KEPT_COMPONENT, name);
        tp_kept_drop(kept, TP_KEPT_FIELDS, type ? type->name : name);
        if (type && !was_kept && !edit->entry.members[TP_MEMBER_COMPONENTS] &&
            !tp_get_id(edit->world, entity, type->id, type->size))
            tp_reading_fail(reading, node, "the entity has no component '%s'", type->name);
        if (type || !was_kept)
            json_array_add_string_element(others, name);
    }
    return json_node_init_array(json_node_alloc(), others);
}

bool tp_entity_set(TpScene *scene, TpWorld *world, TpEntity entity, JsonNode *json, GError **error)
{
    if (!tp_alive(world, entity))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the entity no longer exists");
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_auto(Edit) edit = {.world = world, .project = scene->project};
    TpEntity parent;
    g_autoptr(GString) kept = g_string_new(tp_kept_get(world, entity));
    g_autoptr(JsonNode) removals =
        begin(&edit, json, diagnostics) ? sort_out_removals(&edit, entity, kept) : NULL;
    edit.entry.members[TP_MEMBER_REMOVED] = removals;
    if (!tp_diagnostics_check(diagnostics, error) ||
        !check_same_prefab(scene, &edit, entity, error) || !find_parent(&edit, &parent, error) ||
        !apply_contents(&edit, NULL, 0, error))
        return false;

    g_autofree char *before = tp_entity_capture(world, entity);
    if (edit.entry.parent && !tp_set_parent(world, entity, parent, error))
        return false;
    if (apply_order(&edit, entity, error) && apply_contents(&edit, world, entity, error) &&
        (tp_kept_set(world, entity, kept->str) || tp_fail_arena_full(error)))
        return true;
    TpIdBuffer buffer;
    TpEntityState state = {tp_id(world, entity, buffer), before};
    tp_entities_restore(scene, world, &state, 1, NULL);
    return false;
}

void tp_entity_write(const TpScene *scene, const TpWorld *world, TpEntity entity, GString *out)
{
    g_assert(tp_alive(world, entity));
    g_auto(TpWriter) writer = {.world = world, .prefabs = scene->prefabs, .every_field = true};
    tp_writer_describe(&writer, entity);
    tp_writer_write_open_line(&writer, out);
    g_string_append_c(out, '}');
}
