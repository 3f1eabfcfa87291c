/* The states that change records hold. A state is an entry that depends on no prefab and no handle:
 * every value that is not a default, other entities by id, and the two hidden components as text.
 */
#include "entry.h"
#include "json-scan.h"
#include "json-shapes.h"
#include "kept.h"
#include "references.h"
#include "writer.h"

#include <string.h>
#include <tephra/log.h>

char *tp_entity_capture(const TpWorld *world, TpEntity entity)
{
    if (!tp_alive(world, entity))
        return NULL;
    GString *out = g_string_new(NULL);
    g_auto(TpWriter) writer = {.world = world, .without_kept = true};
    tp_writer_describe(&writer, entity);
    tp_writer_write_open_line(&writer, out);

    const TpPrefabLink *link = tp_get(world, entity, TpPrefabLink);
    if (link) {
        tp_json_write_key(out, "link");
        g_string_append_c(out, '{');
        tp_fields_write(&writer.writing, TP_TYPE(TpPrefabLink), link, NULL, out);
        g_string_append_c(out, '}');
    }
    const char *kept = tp_kept_get(world, entity);
    if (*kept) {
        tp_json_write_key(out, "kept");
        tp_json_write_string(out, kept);
    }
    g_string_append_c(out, '}');
    return g_string_free(out, false);
}

/* A state is read twice, to check it and to apply it, and only this much is kept in between: the
 * trees of 100,000 states would take 400 MB, and most of the time. */
typedef struct {
    bool exists;
    const char *parent_id; /* NULL for none */
    double order;
    TpPrefabLink link;
    TpEntity entity;
    TpEntity parent;
} Item;

typedef struct {
    TpScene *scene;
    TpWorld *world;
    TpReading reading;
    const TpEntityState *states;
    Item *items;
    GHashTable *by_id; /* of the batch -> Item */
    GStringChunk *parent_ids;
    TpJsonScan scan;
    TpJsonShapes *shapes;
    JsonNode *parsed; /* the last state that had no shape */
} Batch;

/* Valid until the next call. The shapes take only text that has passed the scan. */
static JsonNode *parse(Batch *batch, const char *state, bool is_scanned, GError **error)
{
    batch->scan.text = state;
    batch->scan.length = strlen(state);
    g_string_truncate(batch->scan.out, 0);
    is_scanned = is_scanned ||
                 (g_utf8_validate(state, -1, NULL) && tp_json_scan_document(&batch->scan, NULL));
    JsonNode *shaped = is_scanned ? tp_json_shapes_read(batch->shapes, state) : NULL;
    g_clear_pointer(&batch->parsed, json_node_unref);
    if (!shaped)
        batch->parsed = tp_json_from_text(state, -1, error);
    return shaped ? shaped : batch->parsed;
}

static bool find_if_there(const TpReading *reading, JsonNode *node, const char *id,
                          TpEntity *entity)
{
    *entity = tp_find_id(reading->context, id);
    return true;
}

/* After a restart, the scene that was loaded may not have used the link's prefab. */
static bool read_link(Batch *batch, JsonNode *node, Item *item)
{
    return !node ||
           (tp_fields_read(&batch->reading, TP_TYPE(TpPrefabLink), node, &item->link, NULL, NULL) &&
            tp_prefabs_get(batch->scene->prefabs, &batch->reading, node,
                           tp_text_string(batch->reading.store, item->link.prefab)));
}

static bool read_item(Batch *batch, size_t index, GError **error)
{
    const TpEntityState *state = &batch->states[index];
    Item *item = &batch->items[index];
    item->entity = tp_find_id(batch->world, state->id);
    if (!g_hash_table_insert(batch->by_id, (char *)state->id, item))
        return tp_fail(error, TP_ERROR_INVALID, "two states for the id '%s'", state->id);
    if (!state->state)
        return true;

    JsonNode *json = parse(batch, state->state, false, error);
    if (!json)
        return false;
    TpEntry entry;
    if (tp_entry_read(&batch->reading, json, TP_ENTRY_STATE, &entry, NULL))
        read_link(batch, entry.members[TP_MEMBER_LINK], item);
    item->exists = true;
    item->order = entry.order;
    if (entry.parent && *entry.parent)
        item->parent_id = g_string_chunk_insert_const(batch->parent_ids, entry.parent);
    return tp_diagnostics_check(batch->reading.diagnostics, error);
}

static bool check_parent(Batch *batch, size_t index, GError **error)
{
    const char *id = batch->items[index].parent_id;
    if (!id)
        return true;
    const Item *parent = g_hash_table_lookup(batch->by_id, id);
    return (parent ? parent->exists : tp_find_id(batch->world, id) != 0) ||
           tp_fail(error, TP_ERROR_NOT_FOUND, "parent: no entity has the id '%s'", id);
}

static bool create_if_missing(Batch *batch, size_t index, GError **error)
{
    Item *item = &batch->items[index];
    if (!item->exists || item->entity)
        return true;
    item->entity = tp_create(batch->world, NULL);
    if (!item->entity)
        return tp_fail_arena_full(error);
    if (tp_set_entity_id(batch->world, item->entity, batch->states[index].id, error))
        return true;
    tp_destroy(batch->world, item->entity);
    return false;
}

/* Every entity that moves leaves its parent first, or a parent and child could not swap. */
static bool leave_parent(Batch *batch, size_t index, GError **error)
{
    Item *item = &batch->items[index];
    item->parent = item->parent_id ? tp_find_id(batch->world, item->parent_id) : 0;
    return !item->exists || tp_parent(batch->world, item->entity) == item->parent ||
           tp_set_parent(batch->world, item->entity, 0, error);
}

static bool join_parent(Batch *batch, size_t index, GError **error)
{
    const Item *item = &batch->items[index];
    if (!item->exists)
        return true;
    if (!tp_set_parent(batch->world, item->entity, item->parent, error))
        return false;
    return tp_order(batch->world, item->entity) == item->order ||
           tp_set_order(batch->world, item->entity, item->order) || tp_fail_arena_full(error);
}

static bool fill(Batch *batch, size_t index, GError **error)
{
    const Item *item = &batch->items[index];
    TpWorld *world = batch->world;
    if (!item->exists)
        return true;
    TpEntry entry;
    tp_entry_read(&batch->reading, parse(batch, batch->states[index].state, true, NULL),
                  TP_ENTRY_STATE, &entry, NULL);
    entry.name = entry.name ? entry.name : "";
    g_autoptr(GString) kept = g_string_new(tp_json_string(entry.members[TP_MEMBER_KEPT]));
    bool is_linked = item->link.prefab.handle
                         ? tp_set_id(world, item->entity, TP_ID(TpPrefabLink), &item->link) != NULL
                         : tp_remove(world, item->entity, TpPrefabLink);
    tp_entry_apply(&batch->reading, &entry, world, item->entity, kept);
    if (!is_linked || !tp_kept_set(world, item->entity, kept->str))
        return tp_fail_arena_full(error);
    return tp_diagnostics_check(batch->reading.diagnostics, error);
}

static bool destroy_if_unwanted(Batch *batch, size_t index, GError **error)
{
    if (!batch->items[index].exists)
        tp_destroy(batch->world, batch->items[index].entity);
    return true;
}

bool tp_entities_restore_exactly(TpScene *scene, TpWorld *world, const TpEntityState *states,
                                 size_t count, GError **error)
{
    /* Each step is done for the whole batch before the next. The first two change nothing. */
    static bool (*const steps[])(Batch *, size_t, GError **) = {
        read_item,   check_parent, create_if_missing,   leave_parent,
        join_parent, fill,         destroy_if_unwanted,
    };

    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree Item *items = g_new0(Item, count);
    TpReading reading = {
        .diagnostics = diagnostics,
        .store = tp_world_store(world),
        .find_entity = find_if_there,
        .context = world,
    };
    g_autoptr(GStringChunk) parent_ids = g_string_chunk_new(256);
    g_autoptr(GString) tidy = g_string_new(NULL);
    Batch batch = {scene,
                   world,
                   reading,
                   states,
                   items,
                   by_id,
                   parent_ids,
                   {.out = tidy, .is_unlimited = true},
                   tp_json_shapes_new()};
    tp_prefabs_retry(scene->prefabs);

    bool fine = true;
    for (size_t step = 0; step < G_N_ELEMENTS(steps); step++) {
        for (size_t i = 0; fine && i < count; i++)
            fine = steps[step](&batch, i, error);
    }
    if (fine && diagnostics->items->len > 0)
        tp_log_warning("%s", ((const TpDiagnostic *)diagnostics->items->pdata[0])->message);
    tp_json_scan_clear(&batch.scan);
    tp_json_shapes_free(batch.shapes);
    g_clear_pointer(&batch.parsed, json_node_unref);
    return fine;
}
