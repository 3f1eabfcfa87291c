/* Laying a recovered edit over a world that has changed since: the scene's file was changed, or it
 * was edited before the recovery. Each field takes the recovered value if the edit changed it, and
 * otherwise keeps the present one. No entity is lost to a parent that one side has deleted. */
#include "edit/scene-document.h"

#include "edit/scene-settings.h"
#include "edit/scene-tiles.h"

#include <string.h>

static bool is_object(JsonNode *node)
{
    return node && JSON_NODE_HOLDS_OBJECT(node);
}

/* Does to `present` what made `after` of `before`, which may be NULL. */
static void merge_objects(JsonObject *present, JsonObject *before, JsonObject *after)
{
    g_autoptr(GList) old_names = before ? json_object_get_members(before) : NULL;
    for (GList *name = old_names; name; name = name->next) {
        if (!json_object_has_member(after, name->data))
            json_object_remove_member(present, name->data);
    }
    g_autoptr(GList) names = json_object_get_members(after);
    for (GList *name = names; name; name = name->next) {
        JsonNode *old = before ? json_object_get_member(before, name->data) : NULL;
        JsonNode *new = json_object_get_member(after, name->data);
        JsonNode *now = json_object_get_member(present, name->data);
        if (old && json_node_equal(old, new))
            continue;
        if (is_object(now) && is_object(new))
            merge_objects(json_node_get_object(now),
                          is_object(old) ? json_node_get_object(old) : NULL,
                          json_node_get_object(new));
        else
            json_object_set_member(present, name->data, json_node_copy(new));
    }
}

static JsonNode *parse(const char *state)
{
    g_autoptr(JsonNode) node = state ? tp_json_from_text(state, -1, NULL) : NULL;
    return is_object(node) ? g_steal_pointer(&node) : NULL;
}

static bool will_exist(const TpWorld *world, TpEdit *edit, const char *id)
{
    const TpChange *change = tp_edit_find(edit, TP_CHANGE_ENTITY, id);
    return change ? change->state[TP_AFTER] != NULL : tp_find_id(world, id) != 0;
}

static void set_state(TpChange *change, TpSide side, JsonNode *state)
{
    GString *text = g_string_new(NULL);
    tp_json_write(text, state);
    tp_change_set(change, side, tp_state_from_text(g_string_free(text, false)));
}

static void merge_change(JsonNode *present, const TpChange *change)
{
    g_autoptr(JsonNode) before = parse(tp_state_text(change->state[TP_BEFORE]));
    g_autoptr(JsonNode) after = parse(tp_state_text(change->state[TP_AFTER]));
    if (after)
        merge_objects(json_node_get_object(present), before ? json_node_get_object(before) : NULL,
                      json_node_get_object(after));
}

static const char *parent_in(JsonNode *state)
{
    return tp_json_string(tp_json_member(state, "parent"));
}

static char *coming_parent(const TpWorld *world, TpEdit *edit, const char *id)
{
    const TpChange *change = tp_edit_find(edit, TP_CHANGE_ENTITY, id);
    g_autoptr(JsonNode) state = change ? parse(tp_state_text(change->state[TP_AFTER])) : NULL;
    if (change)
        return g_strdup(parent_in(state));
    TpEntity entity = tp_find_id(world, id);
    TpEntity parent = entity ? tp_parent(world, entity) : 0;
    TpIdBuffer buffer;
    return parent ? g_strdup(tp_id(world, parent, buffer)) : NULL;
}

/* Each side may have put one of two entities under the other. */
static bool would_descend_from_itself(const TpWorld *world, TpEdit *edit, const char *id)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *each = coming_parent(world, edit, id);
    while (each && g_hash_table_add(seen, each))
        each = coming_parent(world, edit, each);
    return g_hash_table_contains(seen, id);
}

static JsonNode *tilemap_in(JsonNode *state)
{
    return tp_json_member(tp_json_member(state, "components"), "Tilemap");
}

/* The record's "before" is from after any earlier strokes, so comparing its sides would miss those.
 */
static void take_replaced_tiles(JsonNode *present, const TpEdit *edit, const TpChange *change)
{
    if (!is_object(tilemap_in(present)) || !tp_tiles_are_replaced(edit, change->key))
        return;
    g_autoptr(JsonNode) after = parse(tp_state_text(change->state[TP_AFTER]));
    JsonNode *tiles = tp_json_member(tilemap_in(after), "tiles");
    if (tiles)
        json_object_set_member(json_node_get_object(tilemap_in(present)), "tiles",
                               json_node_copy(tiles));
}

/* Returns whether it gives an entity that exists another parent. */
static bool merge_entity(const TpWorld *world, const TpEdit *edit, TpChange *change)
{
    g_autofree char *state = tp_entity_capture(world, tp_find_id(world, change->key));
    g_autoptr(JsonNode) present = parse(state);
    if (!present)
        return false;
    g_autofree char *parent = g_strdup(parent_in(present));
    merge_change(present, change);
    take_replaced_tiles(present, edit, change);
    set_state(change, TP_AFTER, present);
    return g_strcmp0(parent, parent_in(present)) != 0;
}

static void adapt_entity(const TpWorld *world, TpEdit *edit, TpChange *change)
{
    bool moves = merge_entity(world, edit, change);
    g_autoptr(JsonNode) after = parse(tp_state_text(change->state[TP_AFTER]));
    const char *parent = parent_in(after);
    if (!parent || (will_exist(world, edit, parent) &&
                    !(moves && would_descend_from_itself(world, edit, change->key))))
        return;
    json_object_remove_member(json_node_get_object(after), "parent");
    set_state(change, TP_AFTER, after);
}

/* They join the edit unchanged, and adapt_entity() then finds that they have lost their parent. */
static void add_children(const TpWorld *world, TpEdit *edit, TpEntity parent)
{
    for (TpEntity each = tp_first_child(world, parent); each; each = tp_next_sibling(world, each)) {
        TpIdBuffer buffer;
        const char *id = tp_id(world, each, buffer);
        if (tp_edit_find(edit, TP_CHANGE_ENTITY, id))
            continue;
        GBytes *state = tp_state_from_text(tp_entity_capture(world, each));
        tp_edit_add(edit, TP_CHANGE_ENTITY, id, state)->state[TP_AFTER] = g_bytes_ref(state);
    }
}

static void adapt_settings(JsonNode *present, TpChange *change)
{
    g_autoptr(GString) before = g_string_new(NULL);
    tp_json_write(before, present);
    merge_change(present, change);
    tp_change_set(change, TP_BEFORE, tp_state_from_text(g_strdup(before->str)));
    set_state(change, TP_AFTER, present);
}

/* The edit's own "before" cells are those of another grid. This record is undone last. */
static bool keep_present_cells(TpSand *sand, TpEdit *edit, GError **error)
{
    GBytes *cells = tp_sand_snapshot(sand, NULL, error);
    if (!cells)
        return false;
    g_autoptr(TpEdit) whole = tp_edit_new();
    tp_edit_add(whole, TP_CHANGE_CELLS, NULL, cells)->state[TP_AFTER] = g_bytes_ref(cells);
    tp_edit_merge(whole, edit, TP_AFTER);
    TpEdit old = *edit;
    *edit = *whole;
    *whole = old;
    return true;
}

bool tp_scene_adapt_edit(void *owner, TpEdit *edit, GError **error)
{
    const TpSceneDocument *document = owner;
    const TpStage *stage = &document->stage;
    g_autofree char *settings_text = tp_scene_settings_capture(document->scene);
    g_autoptr(JsonNode) settings = parse(settings_text);
    bool changes_cells = false;
    for (guint i = 0; i < edit->changes->len; i++) {
        TpChange *change = tp_edit_change(edit, i);
        if (change->kind == TP_CHANGE_CELLS && change->state[TP_BEFORE] && stage->sand)
            change->kind = TP_CHANGE_STROKE;
        if (change->kind == TP_CHANGE_SETTINGS)
            adapt_settings(settings, change);
        if (change->kind == TP_CHANGE_PATCH)
            tp_tiles_adapt(stage->world, change);
        changes_cells |= change->kind != TP_CHANGE_ENTITY && change->kind != TP_CHANGE_PATCH;
        if (change->kind != TP_CHANGE_ENTITY)
            continue;
        if (change->state[TP_AFTER])
            adapt_entity(stage->world, edit, change);
        else
            add_children(stage->world, edit, tp_find_id(stage->world, change->key));
    }
    return !changes_cells || !stage->sand || keep_present_cells(stage->sand, edit, error);
}

/* Instances that have followed their prefab */

static bool is_linked(GBytes *state)
{
    return state && strstr(tp_state_text(state), "\"link\": ");
}

/* The scene's file does not have this instance, so loading it will not bring the prefab's new
 * parts. */
static void add_new_parts(const TpWorld *world, TpEdit *edit, TpEntity instance)
{
    for (TpEntity each = instance; each; each = tp_tree_next(world, instance, each)) {
        TpIdBuffer buffer, instance_buffer;
        const char *id = tp_id(world, each, buffer);
        const char *instance_id = tp_id(world, instance, instance_buffer);
        if (g_str_has_prefix(id, instance_id) && id[strlen(instance_id)] == '/' &&
            !tp_edit_find(edit, TP_CHANGE_ENTITY, id))
            tp_edit_add(edit, TP_CHANGE_ENTITY, id, NULL);
    }
}

static bool is_of_instance(const TpChange *change)
{
    return change->kind == TP_CHANGE_ENTITY &&
           (is_linked(change->state[TP_AFTER]) || strchr(change->key, '/'));
}

/* Gives one side of the instances' records their states in `world`. Returns whether any differed.
 */
static bool take_states(const TpWorld *world, TpEdit *unsaved, TpSide side)
{
    bool differs = false;
    for (guint i = 0; i < unsaved->changes->len; i++) {
        TpChange *change = tp_edit_change(unsaved, i);
        if (!is_of_instance(change))
            continue;
        TpEntity entity = tp_find_id(world, change->key);
        GBytes *state = tp_state_from_text(tp_entity_capture(world, entity));
        differs |= !tp_state_equal(state, change->state[side]);
        tp_change_set(change, side, state);
        if (side == TP_AFTER && entity && !strchr(change->key, '/') &&
            !is_linked(change->state[TP_BEFORE]))
            add_new_parts(world, unsaved, entity);
    }
    return differs;
}

/* The same file loads as something else by now, and recovery compares with that. */
static void take_states_on_disk(const TpSceneDocument *document, TpEdit *unsaved)
{
    const TpScene *scene = document->scene;
    if (tp_scene_document_changed_on_disk(document))
        return;
    TpProject lenient = *scene->project;
    lenient.check_asset = NULL;
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autoptr(TpScene) fresh = (scene->is_prefab ? tp_prefab_open : tp_scene_load)(
        tp_world_store(scene->world), &lenient, scene->path, ignored);
    if (fresh)
        take_states(fresh->world, unsaved, TP_BEFORE);
}

/* Each link names its edition, so an instance that has followed always differs. */
static bool restate_instances(void *owner, TpEdit *unsaved)
{
    const TpSceneDocument *document = owner;
    if (!take_states(document->stage.world, unsaved, TP_AFTER))
        return false;
    take_states_on_disk(document, unsaved);
    return true;
}

void tp_scene_restate_instances(TpSceneDocument *document)
{
    if (document && document->has_followed)
        tp_document_restate(document->base, restate_instances);
}
