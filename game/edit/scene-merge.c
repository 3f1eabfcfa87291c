/* Laying a recovered edit over a world that has changed since: the scene's file was changed, or it
 * was edited before the recovery. Each field takes the recovered value if the edit changed it, and
 * otherwise keeps the present one. No entity is lost to a parent that one side has deleted. */
#include "edit/scene-document.h"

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

static void adapt_entity(const TpWorld *world, TpEdit *edit, TpChange *change)
{
    g_autofree char *state = tp_entity_capture(world, tp_find_id(world, change->key));
    g_autoptr(JsonNode) present = parse(state);
    g_autoptr(JsonNode) before = parse(tp_state_text(change->state[TP_BEFORE]));
    g_autoptr(JsonNode) after = parse(tp_state_text(change->state[TP_AFTER]));
    if (!after)
        return;
    if (present)
        merge_objects(json_node_get_object(present), before ? json_node_get_object(before) : NULL,
                      json_node_get_object(after));

    JsonNode *merged = present ? present : after;
    const char *parent = tp_json_string(tp_json_member(merged, "parent"));
    if (parent && !will_exist(world, edit, parent))
        json_object_remove_member(json_node_get_object(merged), "parent");
    GString *text = g_string_new(NULL);
    tp_json_write(text, merged);
    tp_change_set(change, TP_AFTER, tp_state_from_text(g_string_free(text, false)));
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
    const TpStage *stage = &((TpSceneDocument *)owner)->stage;
    bool changes_cells = false;
    for (guint i = 0; i < edit->changes->len; i++) {
        TpChange *change = tp_edit_change(edit, i);
        changes_cells |= change->kind == TP_CHANGE_CELLS;
        if (change->kind != TP_CHANGE_ENTITY)
            continue;
        if (change->state[TP_AFTER])
            adapt_entity(stage->world, edit, change);
        else
            add_children(stage->world, edit, tp_find_id(stage->world, change->key));
    }
    return !changes_cells || !stage->sand || keep_present_cells(stage->sand, edit, error);
}
