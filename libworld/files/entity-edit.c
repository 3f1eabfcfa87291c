/* Creating and changing one entity from JSON. The JSON is read twice, first only to check it, so
 * that bad input never reaches the world. What can fail after that, such as a full arena, is taken
 * back. */
#include "entry.h"
#include "references.h"
#include "writer.h"

#include <string.h>

typedef struct {
    TpReading reading;
    TpEntry entry;
    TpWorld *world;
    const char *new_id; /* while an entity that does not exist yet is being checked */
} Edit;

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

static bool begin(Edit *edit, TpWorld *world, JsonNode *json, TpDiagnostics *diagnostics)
{
    *edit = (Edit){.world = world};
    edit->reading = (TpReading){
        .diagnostics = diagnostics,
        .strict = true,
        .store = tp_world_store(world),
        .find_entity = find_entity,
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
    Edit edit;
    const TpPrefab *prefab = NULL;
    if (begin(&edit, world, json, diagnostics) && edit.entry.prefab) {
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

bool tp_entity_set(TpScene *scene, TpWorld *world, TpEntity entity, JsonNode *json, GError **error)
{
    if (!tp_alive(world, entity))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the entity no longer exists");
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    Edit edit;
    TpEntity parent;
    begin(&edit, world, json, diagnostics);
    if (!tp_diagnostics_check(diagnostics, error) ||
        !check_same_prefab(scene, &edit, entity, error) || !find_parent(&edit, &parent, error) ||
        !apply_contents(&edit, NULL, 0, error))
        return false;

    g_autofree char *before = tp_entity_capture(world, entity);
    if (edit.entry.parent && !tp_set_parent(world, entity, parent, error))
        return false;
    if (apply_order(&edit, entity, error) && apply_contents(&edit, world, entity, error))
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
