#include "edit/play-edits.h"

#include <string.h>

typedef struct {
    char *id;
    char *before; /* JSON with every field; NULL if it is new */
} Note;

struct TpPlayEdits {
    const TpScene *scene;
    GPtrArray *list;
    GHashTable *sets;    /* "ID\nSUBJECT" -> TpPlayEdit */
    GHashTable *created; /* id of any of its parts -> TpPlayEdit */

    const TpWorld *world; /* while a command runs */
    GPtrArray *notes;
    TpEntity doomed;

    /* The last change, as JSON, which is not in `list` yet. Comparing costs more than the command
     * itself, so a run of changes to one field, as in a drag, is compared once. */
    char *held_before, *held_after;
    size_t held_field;
};

static void edit_free(void *data)
{
    TpPlayEdit *edit = data;
    g_free(edit->id);
    g_free(edit->name);
    g_free(edit->subject);
    json_array_unref(edit->parts);
    g_free(edit);
}

static void note_free(void *data)
{
    Note *note = data;
    g_free(note->id);
    g_free(note->before);
    g_free(note);
}

TpPlayEdits *tp_play_edits_new(const TpScene *scene)
{
    TpPlayEdits *edits = g_new(TpPlayEdits, 1);
    *edits = (TpPlayEdits){
        .scene = scene,
        .list = g_ptr_array_new_with_free_func(edit_free),
        .sets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .created = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .notes = g_ptr_array_new_with_free_func(note_free),
    };
    return edits;
}

void tp_play_edits_free(TpPlayEdits *edits)
{
    if (!edits)
        return;
    g_ptr_array_unref(edits->list);
    g_hash_table_unref(edits->sets);
    g_hash_table_unref(edits->created);
    g_ptr_array_unref(edits->notes);
    g_free(edits->held_before);
    g_free(edits->held_after);
    g_free(edits);
}

static TpPlayEdit *add(TpPlayEdits *edits, TpPlayEditKind kind, const char *id, const char *name,
                       const char *subject)
{
    TpPlayEdit *edit = g_new(TpPlayEdit, 1);
    *edit = (TpPlayEdit){kind, g_strdup(id), g_strdup(name), g_strdup(subject), json_array_new()};
    g_ptr_array_add(edits->list, edit);
    return edit;
}

static const char *text_in(JsonNode *object, const char *name)
{
    return tp_json_string(tp_json_member(object, name)) ?: "";
}

static JsonObject *object_in(JsonObject *object, const char *name)
{
    if (!json_object_has_member(object, name))
        json_object_set_object_member(object, name, json_object_new());
    return json_object_get_object_member(object, name);
}

static bool differ(JsonNode *first, JsonNode *second)
{
    return first && second ? !json_node_equal(first, second) : first != second;
}

/* Where an entity's changes go */

static int index_of_part(const TpPlayEdit *edit, const char *id)
{
    for (guint i = 0; i < json_array_get_length(edit->parts); i++) {
        if (strcmp(text_in(json_array_get_element(edit->parts, i), "id"), id) == 0)
            return (int)i;
    }
    return -1;
}

/* Into the entity itself if a tool created it, and else into an edit for this subject. */
static JsonObject *changes_for(TpPlayEdits *edits, JsonNode *entity, const char *subject)
{
    const char *id = text_in(entity, "id");
    TpPlayEdit *edit = g_hash_table_lookup(edits->created, id);
    if (edit)
        return json_array_get_object_element(edit->parts, (guint)index_of_part(edit, id));

    g_autofree char *key = g_strjoin("\n", id, subject, NULL);
    edit = g_hash_table_lookup(edits->sets, key);
    if (!edit) {
        edit = add(edits, TP_PLAY_EDIT_SET, id, text_in(entity, "name"), subject);
        json_array_add_object_element(edit->parts, json_object_new());
        g_hash_table_insert(edits->sets, g_steal_pointer(&key), edit);
    }
    return json_array_get_object_element(edit->parts, 0);
}

static void note_member(TpPlayEdits *edits, JsonNode *before, JsonNode *after, const char *member,
                        const char *subject)
{
    JsonNode *value = tp_json_member(after, member);
    if (differ(tp_json_member(before, member), value))
        json_object_set_member(changes_for(edits, after, subject), member,
                               value ? json_node_copy(value) : json_node_new(JSON_NODE_NULL));
}

static void note_component(TpPlayEdits *edits, JsonNode *entity, const char *name, JsonNode *before,
                           JsonNode *after)
{
    if (!differ(before, after))
        return;
    JsonObject *components = object_in(changes_for(edits, entity, name), "components");
    if (!after) {
        json_object_set_boolean_member(components, name, FALSE);
        return;
    }
    if (!before)
        json_object_remove_member(components, name);
    JsonObject *fields = object_in(components, name);
    g_autoptr(GList) names =
        JSON_NODE_HOLDS_OBJECT(after) ? json_object_get_members(json_node_get_object(after)) : NULL;
    for (GList *field = names; field; field = field->next) {
        JsonNode *value = tp_json_member(after, field->data);
        if (differ(tp_json_member(before, field->data), value))
            json_object_set_member(fields, field->data, json_node_copy(value));
    }
}

static void note_changes(TpPlayEdits *edits, JsonNode *before, JsonNode *after)
{
    note_member(edits, before, after, "name", "name");
    note_member(edits, before, after, "parent", "place");
    note_member(edits, before, after, "order", "place");
    JsonNode *sides[] = {tp_json_member(before, "components"), tp_json_member(after, "components")};
    for (int side = 0; side < 2; side++) {
        g_autoptr(GList) names = json_object_get_members(json_node_get_object(sides[side]));
        for (GList *name = names; name; name = name->next) {
            JsonNode *old = tp_json_member(sides[0], name->data);
            if (side == 0 || !old)
                note_component(edits, after, name->data, old, tp_json_member(sides[1], name->data));
        }
    }
}

static void note_creation(TpPlayEdits *edits, JsonNode *entity)
{
    TpPlayEdit *edit = g_hash_table_lookup(edits->created, text_in(entity, "parent"));
    if (!edit)
        edit = add(edits, TP_PLAY_EDIT_CREATE, text_in(entity, "id"), NULL, NULL);
    json_array_add_element(edit->parts, json_node_ref(entity));
    g_hash_table_insert(edits->created, g_strdup(text_in(entity, "id")), edit);
}

static bool is_in_scene(const TpPlayEdits *edits, const char *id)
{
    return id[0] != '@' && tp_find_id(edits->scene->world, id);
}

/* 0 if the command has destroyed it, or doomed it. */
static TpEntity find_survivor(const TpPlayEdits *edits, const char *id)
{
    TpEntity entity = tp_find_id(edits->world, id);
    for (TpEntity each = entity; each; each = tp_parent(edits->world, each)) {
        if (each == edits->doomed)
            return 0;
    }
    return entity;
}

static void note_destruction(TpPlayEdits *edits, JsonNode *entity)
{
    const char *id = text_in(entity, "id");
    const char *parent = text_in(entity, "parent");
    TpPlayEdit *creation = g_hash_table_lookup(edits->created, id);
    if (creation) {
        json_array_remove_element(creation->parts, (guint)index_of_part(creation, id));
        g_hash_table_remove(edits->created, id);
    } else if (!*parent || find_survivor(edits, parent)) {
        add(edits, TP_PLAY_EDIT_DESTROY, id, text_in(entity, "name"), NULL);
    }
}

/* One command */

static char *describe(const TpPlayEdits *edits, TpEntity entity)
{
    if (!entity)
        return NULL;
    GString *text = g_string_new(NULL);
    tp_entity_write(edits->scene, edits->world, entity, text);
    return g_string_free(text, false);
}

/* Either may be NULL. */
static void compare(TpPlayEdits *edits, const char *before_text, const char *after_text)
{
    g_autoptr(JsonNode) before = before_text ? tp_json_from_text(before_text, -1, NULL) : NULL;
    g_autoptr(JsonNode) after = after_text ? tp_json_from_text(after_text, -1, NULL) : NULL;
    if (before && after)
        note_changes(edits, before, after);
    else if (after)
        note_creation(edits, after);
    else if (before)
        note_destruction(edits, before);
}

static void compare_held(TpPlayEdits *edits)
{
    compare(edits, edits->held_before, edits->held_after);
    g_clear_pointer(&edits->held_before, g_free);
    g_clear_pointer(&edits->held_after, g_free);
}

/* Where the value of the first member that differs begins. */
static size_t first_changed_field(const char *before, const char *after)
{
    size_t field = 0;
    for (size_t i = 0; before[i] && before[i] == after[i]; i++)
        field = before[i] == ':' ? i : field;
    return field;
}

static void take_note(TpPlayEdits *edits, const Note *note)
{
    g_autofree char *after = describe(edits, find_survivor(edits, note->id));
    bool is_change = note->before && after;
    size_t field = is_change ? first_changed_field(note->before, after) : 0;
    if (!is_change || field != edits->held_field || g_strcmp0(edits->held_after, note->before) != 0)
        compare_held(edits);
    if (!is_change) {
        compare(edits, note->before, after);
        return;
    }
    edits->held_before = edits->held_before ?: g_strdup(note->before);
    edits->held_field = field;
    g_free(edits->held_after);
    edits->held_after = g_steal_pointer(&after);
}

void tp_play_edits_begin(TpPlayEdits *edits, const TpWorld *world)
{
    edits->world = world;
    edits->doomed = 0;
}

void tp_play_edits_note(TpPlayEdits *edits, TpEntity entity, bool existed)
{
    if (!edits || !edits->world)
        return;
    TpIdBuffer buffer;
    const char *id = tp_id(edits->world, entity, buffer);
    /* What the game itself spawned has no place in the scene. */
    if (existed && !is_in_scene(edits, id) && !g_hash_table_contains(edits->created, id))
        return;
    Note *note = g_new(Note, 1);
    *note = (Note){g_strdup(id), existed ? describe(edits, entity) : NULL};
    g_ptr_array_add(edits->notes, note);
}

void tp_play_edits_note_doomed(TpPlayEdits *edits, TpEntity root)
{
    if (edits && edits->world)
        edits->doomed = root;
}

void tp_play_edits_end(TpPlayEdits *edits, bool made)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; made && i < edits->notes->len; i++) {
        const Note *note = edits->notes->pdata[i];
        if (g_hash_table_add(seen, note->id))
            take_note(edits, note);
    }
    g_hash_table_remove_all(seen);
    g_ptr_array_set_size(edits->notes, 0);
    edits->world = NULL;
}

void tp_play_edits_add_command(TpPlayEdits *edits, const char *command, JsonNode *arguments,
                               const char *merge, const char *label)
{
    compare_held(edits);
    TpPlayEdit *edit = edits->list->len ? edits->list->pdata[edits->list->len - 1] : NULL;
    if (!edit || edit->kind != TP_PLAY_EDIT_COMMAND || strcmp(edit->subject, command) != 0 ||
        !merge || g_strcmp0(edit->id, merge) != 0)
        edit = add(edits, TP_PLAY_EDIT_COMMAND, merge, label, command);
    json_array_add_element(edit->parts, json_node_ref(arguments));
}

/* The list */

GPtrArray *tp_play_edits_list(TpPlayEdits *edits)
{
    GPtrArray *list = g_ptr_array_new();
    if (edits)
        compare_held(edits);
    for (guint i = 0; edits && i < edits->list->len; i++) {
        TpPlayEdit *edit = edits->list->pdata[i];
        if (edit->kind == TP_PLAY_EDIT_DESTROY || json_array_get_length(edit->parts) > 0)
            g_ptr_array_add(list, edit);
    }
    return list;
}

static char *label_of_set(const TpPlayEdit *edit, const char *who, JsonNode *changes)
{
    JsonNode *fields = tp_json_member(tp_json_member(changes, "components"), edit->subject);
    if (!fields && tp_json_member(changes, "name"))
        return g_strdup_printf("Rename an entity to %s", text_in(changes, "name"));
    if (!fields)
        return g_strdup_printf("Move %s in the hierarchy", who);
    if (!JSON_NODE_HOLDS_OBJECT(fields))
        return g_strdup_printf("%s: remove %s", who, edit->subject);

    GString *label = g_string_new(NULL);
    g_string_printf(label, "%s: %s", who, edit->subject);
    g_autoptr(GList) names = json_object_get_members(json_node_get_object(fields));
    for (GList *name = names; name; name = name->next) {
        g_string_append_printf(label, "%s %s ", name == names ? "" : ",", (char *)name->data);
        tp_json_write(label, tp_json_member(fields, name->data));
    }
    return g_string_free(label, false);
}

char *tp_play_edit_label(const TpPlayEdit *edit)
{
    JsonNode *first =
        json_array_get_length(edit->parts) ? json_array_get_element(edit->parts, 0) : NULL;
    const char *name = edit->kind == TP_PLAY_EDIT_CREATE ? text_in(first, "name") : edit->name;
    const char *who = name && *name ? name : "an entity";
    if (edit->kind == TP_PLAY_EDIT_SET)
        return label_of_set(edit, who, first);
    if (edit->kind != TP_PLAY_EDIT_COMMAND)
        return g_strdup_printf("%s %s", edit->kind == TP_PLAY_EDIT_CREATE ? "Add" : "Delete", who);
    const char *material = text_in(first, "material");
    if (tp_json_member(first, "gravity"))
        return g_strdup("Change the gravity");
    return *material && !strstr(name, material) ? g_strdup_printf("%s (%s)", name, material)
                                                : g_strdup(name);
}
