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

    /* Fields whose new values are still text: JsonObject of a component -> its names -> JSON. They
     * are parsed when the list is asked for, so a field that changes often is parsed once. */
    GHashTable *unparsed;

    const TpWorld *world; /* while a command runs */
    GPtrArray *notes;
    TpEntity doomed;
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
        .unparsed = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)json_object_unref,
                                          (GDestroyNotify)g_hash_table_unref),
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
    g_hash_table_unref(edits->unparsed);
    g_ptr_array_unref(edits->notes);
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

/* An entity before and after is compared as text, since parsing it would take longer than the
 * command. The text is the writer's own: valid, on one line, and the same for the same value. */

typedef struct {
    const char *start; /* NULL for what is absent */
    size_t length;
} Span;

/* The key or value that starts at `text`. */
static Span span_at(const char *text)
{
    while (*text == ' ')
        text++;
    const char *at = text;
    for (int depth = 0; depth > 0 || (*at != ':' && *at != ',' && *at != '}'); at++) {
        if (*at == '"') {
            for (at++; *at != '"'; at++)
                at += *at == '\\';
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if (*at == '}' || *at == ']') {
            depth--;
        }
    }
    return (Span){text, (size_t)(at - text)};
}

typedef struct {
    Span key; /* in its quotes */
    Span value;
} Member;

/* `member` starts as zeros. What is no object has no members. */
static bool next_member(Span object, Member *member)
{
    const char *at = member->key.start ? member->value.start + member->value.length : object.start;
    if (!object.start || *object.start != '{' || *at == '}')
        return false;
    member->key = span_at(at + 1);
    if (member->key.length > 0)
        member->value = span_at(member->key.start + member->key.length + 1);
    return member->key.length > 0;
}

static bool same(Span first, Span second)
{
    return first.length == second.length &&
           (!first.length || memcmp(first.start, second.start, first.length) == 0);
}

static Span value_of(Span object, Span key)
{
    for (Member member = {0}; next_member(object, &member);) {
        if (same(member.key, key))
            return member.value;
    }
    return (Span){0};
}

static Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

static JsonNode *parse(Span value)
{
    return value.start ? tp_json_from_text(value.start, (gssize)value.length, NULL)
                       : json_node_new(JSON_NODE_NULL);
}

static char *unquote(Span string)
{
    if (!memchr(string.start, '\\', string.length))
        return g_strndup(string.start + 1, string.length - 2);
    g_autoptr(JsonNode) node = parse(string);
    return g_strdup(tp_json_string(node));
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

typedef struct {
    const char *id;
    Span before, after;
} Change;

/* Into the entity itself if a tool created it, and else into an edit for this subject. */
static JsonObject *changes_for(TpPlayEdits *edits, const Change *change, const char *subject)
{
    TpPlayEdit *edit = g_hash_table_lookup(edits->created, change->id);
    if (edit)
        return json_array_get_object_element(edit->parts, (guint)index_of_part(edit, change->id));

    g_autofree char *key = g_strjoin("\n", change->id, subject, NULL);
    edit = g_hash_table_lookup(edits->sets, key);
    if (!edit) {
        g_autofree char *name = unquote(value_of(change->after, span_of("\"name\"")));
        edit = add(edits, TP_PLAY_EDIT_SET, change->id, name, subject);
        json_array_add_object_element(edit->parts, json_object_new());
        g_hash_table_insert(edits->sets, g_steal_pointer(&key), edit);
    }
    return json_array_get_object_element(edit->parts, 0);
}

static void note_member(TpPlayEdits *edits, const Change *change, const char *key,
                        const char *subject)
{
    Span value = value_of(change->after, span_of(key));
    if (same(value_of(change->before, span_of(key)), value))
        return;
    g_autofree char *name = unquote(span_of(key));
    json_object_set_member(changes_for(edits, change, subject), name, parse(value));
}

static void set_field(TpPlayEdits *edits, JsonObject *fields, Member field)
{
    GHashTable *texts = g_hash_table_lookup(edits->unparsed, fields);
    if (!texts) {
        texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_insert(edits->unparsed, json_object_ref(fields), texts);
    }
    char *name = unquote(field.key);
    if (!json_object_has_member(fields, name))
        json_object_set_null_member(fields, name); /* holds its place in the order */
    g_hash_table_insert(texts, name, g_strndup(field.value.start, field.value.length));
}

static void parse_field(void *name, void *text, void *fields)
{
    json_object_set_member(fields, name, parse(span_of(text)));
}

static gboolean parse_fields(void *fields, void *texts, void *unused)
{
    g_hash_table_foreach(texts, parse_field, fields);
    return TRUE;
}

static void note_component(TpPlayEdits *edits, const Change *change, Span key, Span before,
                           Span after)
{
    if (same(before, after))
        return;
    g_autofree char *name = unquote(key);
    JsonObject *components = object_in(changes_for(edits, change, name), "components");
    if (!after.start) {
        json_object_set_boolean_member(components, name, FALSE);
        return;
    }
    if (!before.start)
        json_object_remove_member(components, name);
    JsonObject *fields = object_in(components, name);
    for (Member field = {0}; next_member(after, &field);) {
        if (!same(value_of(before, field.key), field.value))
            set_field(edits, fields, field);
    }
}

/* The writer puts the components last, so the entity's head is all before them, and they end where
 * the text does. */
static Span cut_components(Span *entity)
{
    Span key = span_at(entity->start + 1);
    while (!same(key, span_of("\"components\""))) {
        Span value = span_at(key.start + key.length + 1);
        key = span_at(value.start + value.length + 1);
    }
    const char *start = strchr(key.start, '{'), *end = entity->start + entity->length - 1;
    entity->length = (size_t)(key.start - entity->start);
    return (Span){start, (size_t)(end - start)};
}

static void note_components(TpPlayEdits *edits, const Change *change, Span before, Span after)
{
    /* For as long as both have the same components, none has to be looked for. */
    Member old = {0}, new = {0};
    bool has_old = next_member(before, &old), has_new = next_member(after, &new);
    while (has_old && has_new && same(old.key, new.key)) {
        note_component(edits, change, old.key, old.value, new.value);
        has_old = next_member(before, &old);
        has_new = next_member(after, &new);
    }
    for (; has_old; has_old = next_member(before, &old))
        note_component(edits, change, old.key, old.value, value_of(after, old.key));
    for (; has_new; has_new = next_member(after, &new)) {
        if (!value_of(before, new.key).start)
            note_component(edits, change, new.key, (Span){0}, new.value);
    }
}

static void note_changes(TpPlayEdits *edits, Change change)
{
    Span before = cut_components(&change.before), after = cut_components(&change.after);
    if (!same(change.before, change.after)) {
        note_member(edits, &change, "\"name\"", "name");
        note_member(edits, &change, "\"parent\"", "place");
        note_member(edits, &change, "\"order\"", "place");
    }
    note_components(edits, &change, before, after);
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

static void take_note(TpPlayEdits *edits, const Note *note)
{
    g_autofree char *after = describe(edits, find_survivor(edits, note->id));
    if (note->before && after) {
        note_changes(edits, (Change){note->id, span_of(note->before), span_of(after)});
    } else if (note->before || after) {
        g_autoptr(JsonNode) entity = parse(span_of(after ?: note->before));
        (after ? note_creation : note_destruction)(edits, entity);
    }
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
        g_hash_table_foreach_remove(edits->unparsed, parse_fields, NULL);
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
    if (tp_json_member(first, "gravity") || tp_json_member(first, "gravity3d"))
        return g_strdup("Change the gravity");
    return *material && !strstr(name, material) ? g_strdup_printf("%s (%s)", name, material)
                                                : g_strdup(name);
}
