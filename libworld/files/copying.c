/* A copy is the states that undo also keeps, parents first. Pasting changes the ids in them, and
 * restores them as entities that were not there. */
#include "kept.h"

#include <string.h>
#include <tephra/arranging.h>
#include <tephra/fields.h>
#include <tephra/transform.h>
#include <tephra/transform3d.h>

static void replace_component(JsonNode *entity, const TpType *type, const void *value)
{
    g_autoptr(GString) fields = g_string_new("{");
    tp_fields_write(NULL, type, value, NULL, fields);
    json_object_set_member(json_node_get_object(tp_json_member(entity, "components")), type->name,
                           tp_json_from_text(g_string_append_c(fields, '}')->str, -1, NULL));
}

static void write_as_root(const TpWorld *world, TpEntity entity, const char *state, GString *out)
{
    g_autoptr(JsonNode) json = tp_json_from_text(state, -1, NULL);
    if (!json) {
        g_string_append(out, state);
        return;
    }
    json_object_remove_member(json_node_get_object(json), "parent");
    if (tp_has(world, entity, Transform)) {
        Transform place = tp_world_transform(world, entity);
        replace_component(json, TP_TYPE(Transform), &place);
    }
    if (tp_has(world, entity, Transform3D)) {
        Transform3D place = tp_world_transform3d(world, entity);
        replace_component(json, TP_TYPE(Transform3D), &place);
    }
    tp_json_write(out, json);
}

void tp_entities_copy(const TpWorld *world, GArray *tops, bool in_place, GString *out)
{
    const char *separator = "";
    g_string_append_c(out, '[');
    for (unsigned i = 0; i < tops->len; i++) {
        TpEntity top = g_array_index(tops, TpEntity, i);
        for (TpEntity each = top; each; each = tp_tree_next(world, top, each)) {
            g_autofree char *state = tp_entity_capture(world, each);
            g_string_append(out, separator);
            if (each == top && !in_place && tp_parent(world, top))
                write_as_root(world, top, state, out);
            else
                g_string_append(out, state);
            separator = ", ";
        }
    }
    g_string_append_c(out, ']');
}

typedef struct {
    TpWorld *world;
    GHashTable *entries; /* old id -> JsonNode */
    GHashTable *new_ids; /* old id -> new id */
    char *(*new_id)(const TpWorld *world);
} Pasting;

static bool is_instance(JsonNode *entry)
{
    JsonNode *link = tp_json_member(entry, "link");
    const char *part = tp_json_string(tp_json_member(link, "part"));
    return link && (!part || !*part);
}

/* A part stays one only if its instance is copied with it. */
static bool is_part_of_copy(const Pasting *pasting, const char *id)
{
    g_autofree char *head = g_strndup(id, strcspn(id, "/"));
    return strchr(id, '/') && is_instance(g_hash_table_lookup(pasting->entries, head));
}

static const char *new_id_for(Pasting *pasting, const char *id)
{
    char *known = g_hash_table_lookup(pasting->new_ids, id);
    if (known)
        return known;
    g_autofree char *head = g_strndup(id, strcspn(id, "/"));
    char *made = is_part_of_copy(pasting, id)
                     ? g_strconcat(new_id_for(pasting, head), id + strlen(head), NULL)
                     : pasting->new_id(pasting->world);
    g_hash_table_insert(pasting->new_ids, g_strdup(id), made);
    return made;
}

/* Returns whether the node names an entity of the copy. */
static bool redirect(Pasting *pasting, JsonNode *node)
{
    if (node && JSON_NODE_HOLDS_ARRAY(node)) {
        for (unsigned i = 0; i < json_array_get_length(json_node_get_array(node)); i++)
            redirect(pasting, json_array_get_element(json_node_get_array(node), i));
    }
    const char *id = tp_json_string(node);
    if (!id || !g_hash_table_contains(pasting->entries, id))
        return false;
    json_node_set_string(node, new_id_for(pasting, id));
    return true;
}

static void redirect_components(Pasting *pasting, JsonNode *components)
{
    if (!components || !JSON_NODE_HOLDS_OBJECT(components))
        return;
    JsonObjectIter each;
    const char *name;
    JsonNode *fields;
    json_object_iter_init(&each, json_node_get_object(components));
    while (json_object_iter_next(&each, &name, &fields)) {
        const TpType *type = tp_store_find_type(tp_world_store(pasting->world), name);
        for (uint32_t i = 0; type && i < type->field_count; i++) {
            if (type->fields[i].kind == TP_KIND_ENTITY)
                redirect(pasting, tp_json_member(fields, type->fields[i].name));
        }
    }
}

/* Overrides of children that the prefab has lost are kept as they were written, old ids and all. */
static void drop_orphans(JsonNode *kept)
{
    if (!tp_json_string(kept))
        return;
    g_autoptr(GString) records = g_string_new(tp_json_string(kept));
    g_auto(TpKeptWalk) walk = {.rest = tp_json_string(kept)};
    while (tp_kept_next(&walk, TP_KEPT_OVERRIDE))
        tp_kept_drop(records, TP_KEPT_OVERRIDE, walk.key);
    json_node_set_string(kept, records->str);
}

static bool index_entries(Pasting *pasting, JsonArray *entries, GError **error)
{
    for (unsigned i = 0; i < json_array_get_length(entries); i++) {
        JsonNode *entry = json_array_get_element(entries, i);
        const char *id = tp_json_string(tp_json_member(entry, "id"));
        if (!id || !g_hash_table_insert(pasting->entries, g_strdup(id), entry))
            return tp_fail(error, TP_ERROR_INVALID, "each entity needs an id of its own");
    }
    return true;
}

/* Returns whether it is a top. */
static bool rewrite_entry(Pasting *pasting, JsonNode *entry)
{
    JsonNode *id = tp_json_member(entry, "id");
    if (!is_instance(entry) && !is_part_of_copy(pasting, tp_json_string(id)))
        json_object_remove_member(json_node_get_object(entry), "link");
    redirect_components(pasting, tp_json_member(entry, "components"));
    drop_orphans(tp_json_member(entry, "kept"));
    redirect(pasting, id);
    return !redirect(pasting, tp_json_member(entry, "parent"));
}

GArray *tp_entities_paste(TpScene *scene, TpWorld *world, JsonNode *copy,
                          char *(*new_id)(const TpWorld *world), GError **error)
{
    if (!copy || !JSON_NODE_HOLDS_ARRAY(copy)) {
        tp_json_expected(copy, "a list of entities", error);
        return NULL;
    }
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) new_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Pasting pasting = {world, entries, new_ids, new_id};
    JsonArray *originals = json_node_get_array(copy);
    if (!index_entries(&pasting, originals, error))
        return NULL;

    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) states = g_array_new(false, false, sizeof(TpEntityState));
    g_autoptr(GPtrArray) top_ids = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < json_array_get_length(originals); i++) {
        /* Through text, since a copy of a node shares its object. */
        tp_json_write(g_string_truncate(text, 0), json_array_get_element(originals, i));
        g_autoptr(JsonNode) entry = tp_json_from_text(text->str, (gssize)text->len, error);
        if (!entry)
            return NULL;
        bool is_top = rewrite_entry(&pasting, entry);
        tp_json_write(g_string_truncate(text, 0), entry);
        TpEntityState state = {
            g_string_chunk_insert(texts, tp_json_string(tp_json_member(entry, "id"))),
            g_string_chunk_insert(texts, text->str)};
        g_array_append_val(states, state);
        if (is_top)
            g_ptr_array_add(top_ids, (char *)state.id);
    }

    if (!tp_entities_restore(scene, world, (const void *)states->data, states->len, error)) {
        for (unsigned i = 0; i < states->len; i++)
            tp_destroy(world, tp_find_id(world, g_array_index(states, TpEntityState, i).id));
        return NULL;
    }
    GArray *tops = g_array_new(false, false, sizeof(TpEntity));
    for (unsigned i = 0; i < top_ids->len; i++)
        g_array_append_vals(tops, &(TpEntity){tp_find_id(world, top_ids->pdata[i])}, 1);
    return tops;
}
