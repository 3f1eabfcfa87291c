/* An edit names a place in the tree of items, as "tracks/0/keys/2", and sets, adds, moves or
 * removes what is there. In an animator, what names a state or a parameter follows its fate. */
#include "edit/item-document.h"

#include <string.h>

typedef struct {
    TpItem **slot;   /* NULL if the place is a list */
    GPtrArray *list; /* that list, or the one that the item is in; NULL for the root */
    guint index;
    const TpItemSchema *schema;
} Place;

static bool find_place(TpItem **root, const char *path, Place *place, GError **error)
{
    *place = (Place){root, .schema = (*root)->schema};
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++) {
        guint64 index;
        if (place->slot) {
            place->list = tp_item_list(*place->slot, *part, &place->schema);
            place->slot = NULL;
            if (!place->list)
                return tp_fail(error, TP_ERROR_NOT_FOUND, "%s has no list '%s'",
                               place->schema->noun, *part);
        } else if (g_ascii_string_to_unsigned(*part, 10, 0, G_MAXUINT, &index, NULL) &&
                   index < place->list->len) {
            place->index = (guint)index;
            place->slot = (TpItem **)&place->list->pdata[index];
        } else {
            return tp_fail(error, TP_ERROR_NOT_FOUND,
                           "there is no item '%s' among the %u of '%s', which count from 0", *part,
                           place->list->len, part[-1]);
        }
    }
    return true;
}

/* Unknown members are the document's to judge. */
static TpItem *read_item(const TpItemSchema *schema, JsonNode *json, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpItem *item = tp_item_read(&(TpReading){diagnostics}, schema, json);
    tp_diagnostics_check(diagnostics, error);
    return item;
}

/* Keeping an animator whole */

static void rename_text(char **text, const char *from, const char *to)
{
    if (g_strcmp0(*text, from) == 0) {
        g_free(*text);
        *text = g_strdup(to);
    }
}

/* `now` is NULL if it goes. */
static void follow_state(TpMachine *machine, const TpMachineState *old, const TpMachineState *now)
{
    rename_text(&machine->start, old->name, now ? now->name : NULL);
    for (guint i = machine->transitions->len; i-- > 0;) {
        TpMachineTransition *transition = machine->transitions->pdata[i];
        if (now) {
            rename_text(&transition->from, old->name, now->name);
            rename_text(&transition->to, old->name, now->name);
        } else if (g_str_equal(transition->from, old->name) ||
                   g_str_equal(transition->to, old->name)) {
            g_ptr_array_remove_index(machine->transitions, i);
        }
    }
}

static void fit_test(TpMachineCondition *condition, const TpMachineParameter *parameter)
{
    bool is_number = parameter->type == TP_PARAMETER_NUMBER;
    if (is_number != (condition->test >= TP_TEST_ABOVE)) {
        condition->test = is_number ? TP_TEST_ABOVE : TP_TEST_SET;
        condition->value = 0;
    }
}

/* A transition that loses its last condition waits for the end of the clip instead. */
static void keep_closed(TpMachineTransition *transition)
{
    if (transition->conditions->len == 0 && transition->exit_time == 0)
        transition->exit_time = 1;
}

static void follow_parameter(TpMachine *machine, const TpMachineParameter *old,
                             const TpMachineParameter *now)
{
    for (guint i = 0; i < machine->transitions->len; i++) {
        TpMachineTransition *transition = machine->transitions->pdata[i];
        for (guint k = transition->conditions->len; k-- > 0;) {
            TpMachineCondition *condition = transition->conditions->pdata[k];
            if (!g_str_equal(condition->parameter, old->name))
                continue;
            if (now) {
                rename_text(&condition->parameter, old->name, now->name);
                fit_test(condition, now);
            } else {
                g_ptr_array_remove_index(transition->conditions, k);
                keep_closed(transition);
            }
        }
    }
}

static void follow(TpItem *root, const TpItem *old, const TpItem *now)
{
    if (old->schema == &tp_machine_state_schema)
        follow_state((TpMachine *)root, (const void *)old, (const void *)now);
    else if (old->schema == &tp_machine_parameter_schema)
        follow_parameter((TpMachine *)root, (const void *)old, (const void *)now);
}

/* The edits */

static bool set(TpItem **root, const Place *place, JsonNode *members, GError **error)
{
    if (!members || !JSON_NODE_HOLDS_OBJECT(members))
        return tp_fail(error, TP_ERROR_INVALID, "'to' takes an object: the members to change");
    g_autoptr(JsonNode) json = tp_item_to_json(*place->slot);
    if (!json)
        return tp_fail(error, TP_ERROR_INVALID, "it is too large to be edited");
    JsonObject *object = json_node_get_object(json);
    g_autoptr(GList) names = json_object_get_members(json_node_get_object(members));
    for (GList *each = names; each; each = each->next) {
        const TpField *field = tp_type_find_field(place->schema->type, each->data);
        const char *name = field ? field->name : each->data;
        JsonNode *value = json_object_get_member(json_node_get_object(members), each->data);
        if (JSON_NODE_HOLDS_NULL(value) && place->schema != &tp_clip_key_schema)
            json_object_remove_member(object, name);
        else
            json_object_set_member(object, name, json_node_copy(value));
    }
    TpItem *now = read_item(place->schema, json, error);
    if (!now)
        return false;
    g_autoptr(TpItem) old = *place->slot;
    *place->slot = now;
    follow(*root, old, now);
    return true;
}

static bool read_index(JsonNode *edit, guint most, guint *index, GError **error)
{
    int64_t number = most;
    JsonNode *node = tp_json_member(edit, "index");
    if (node && !tp_json_integer(node, 0, most, &number, error)) {
        g_prefix_error(error, "index: ");
        return false;
    }
    *index = (guint)number;
    return true;
}

static bool add(const Place *place, JsonNode *edit, GError **error)
{
    guint index;
    JsonNode *json = tp_json_member(edit, "item");
    if (!json)
        return tp_fail(error, TP_ERROR_INVALID, "it needs an 'item'");
    TpItem *item = read_index(edit, place->list->len, &index, error)
                       ? read_item(place->schema, json, error)
                       : NULL;
    if (item)
        g_ptr_array_insert(place->list, (int)index, item);
    return item != NULL;
}

static bool move(const Place *place, JsonNode *edit, GError **error)
{
    guint index;
    if (!read_index(edit, place->list->len - 1, &index, error))
        return false;
    g_ptr_array_insert(place->list, (int)index, g_ptr_array_steal_index(place->list, place->index));
    return true;
}

static bool check_members(JsonNode *edit, const char *known, GError **error)
{
    g_autoptr(GList) names = json_object_get_members(json_node_get_object(edit));
    for (GList *each = names; each; each = each->next) {
        if (tp_names_find(known, each->data) < 0)
            return tp_fail(error, TP_ERROR_INVALID, "it takes no '%s'", (char *)each->data);
    }
    return true;
}

static bool make_edit(TpItem **root, JsonNode *edit, GError **error)
{
    enum {
        SET,
        ADD,
        MOVE,
        REMOVE,
        VERBS
    };
    static const char *const verbs[] = {"set", "add", "move", "remove"};
    static const char *const members[] = {"set|to", "add|item|index", "move|index", "remove"};
    int verb = SET;
    while (verb < VERBS && !tp_json_string(tp_json_member(edit, verbs[verb])))
        verb++;
    if (verb == VERBS)
        return tp_json_expected(edit, "an object with a place to 'set', 'add', 'move' or 'remove'",
                                error);
    Place place;
    const char *path = tp_json_string(tp_json_member(edit, verbs[verb]));
    if (!check_members(edit, members[verb], error) || !find_place(root, path, &place, error))
        return false;
    if (verb == ADD)
        return place.slot ? tp_fail(error, TP_ERROR_INVALID, "'%s' is no list", path)
                          : add(&place, edit, error);
    if (!place.slot || (verb != SET && !place.list))
        return tp_fail(error, TP_ERROR_INVALID, "'%s' is no item of a list", path);
    if (verb == SET)
        return set(root, &place, tp_json_member(edit, "to"), error);
    if (verb == MOVE)
        return move(&place, edit, error);
    follow(*root, *place.slot, NULL);
    g_ptr_array_remove_index(place.list, place.index);
    return true;
}

bool tp_item_edit(TpItem **root, JsonNode *edits, GError **error)
{
    if (!JSON_NODE_HOLDS_ARRAY(edits)) {
        tp_json_expected(edits, "a list", error);
        g_prefix_error(error, "edits: ");
        return false;
    }
    JsonArray *list = json_node_get_array(edits);
    for (guint i = 0; i < json_array_get_length(list); i++) {
        if (!make_edit(root, json_array_get_element(list, i), error)) {
            g_prefix_error(error, "edit %u of %u: ", i + 1, json_array_get_length(list));
            return false;
        }
    }
    return true;
}
