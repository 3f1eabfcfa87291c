/* Commands that list the edits made in the last play, and make chosen ones in the scene. */
#include "app/program.h"
#include "edit/commands.h"
#include "edit/handlers.h"

#include <string.h>

typedef struct {
    TpCall *call;
    GHashTable *ids; /* of what was created, in play -> in the scene */
} Keeping;

/* An id that play derived from a handle means nothing in the scene. */
static void translate_id(const Keeping *keeping, JsonNode *node)
{
    const char *text = tp_json_string(node);
    if (text[0] != '@' || !g_regex_match_simple("^@[0-9]+\\.[0-9]+(/|$)", text, 0, 0))
        return;
    g_autofree char *head = g_strndup(text, strcspn(text, "/"));
    const char *new_head = g_hash_table_lookup(keeping->ids, head);
    g_autofree char *id = new_head ? g_strconcat(new_head, text + strlen(head), NULL) : NULL;
    if (id)
        json_node_set_string(node, id);
    else
        json_node_init_null(node);
}

static void translate_ids(const Keeping *keeping, JsonNode *node)
{
    g_autoptr(GList) children = NULL;
    if (tp_json_string(node))
        translate_id(keeping, node);
    else if (JSON_NODE_HOLDS_OBJECT(node))
        children = json_object_get_values(json_node_get_object(node));
    else if (JSON_NODE_HOLDS_ARRAY(node))
        children = json_array_get_elements(json_node_get_array(node));
    for (GList *child = children; child; child = child->next)
        translate_ids(keeping, child->data);
}

/* A deep copy, in the scene's terms. */
static JsonNode *translated(const Keeping *keeping, JsonNode *part)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_json_write(text, part);
    JsonNode *copy = tp_json_from_text(text->str, (gssize)text->len, NULL);
    translate_ids(keeping, copy);
    return copy;
}

/* Only its existence: its contents may refer to what is created later. */
static bool create_part(Keeping *keeping, JsonNode *part, GError **error)
{
    TpCall *call = keeping->call;
    g_autoptr(JsonNode) here = translated(keeping, part);
    const char *id = tp_json_string(tp_json_member(here, "id"));
    if (id && tp_find_id(call->stage->world, id))
        return true; /* the child of an instance */
    const char *play_id = tp_json_string(tp_json_member(part, "id"));
    char drawn[TP_RANDOM_ID_LENGTH + 1];
    tp_draw_id(call->stage->world, drawn);
    if (!id)
        g_hash_table_insert(keeping->ids, (char *)play_id, g_strdup(drawn));

    g_autoptr(GString) arguments = g_string_new("{\"id\": ");
    tp_json_write_string(arguments, id ?: drawn);
    if (tp_json_member(here, "prefab")) {
        tp_json_write_key(arguments, "prefab");
        tp_json_write(arguments, tp_json_member(here, "prefab"));
    }
    g_string_append_c(arguments, '}');
    return tp_commands_run(call->game, "entity.create", arguments->str, NULL, error);
}

/* Lists under "removed" the components that are `false`, and that the entity has. */
static void settle_removals(const TpWorld *world, TpEntity entity, JsonObject *changes)
{
    JsonObject *components = json_object_has_member(changes, "components")
                                 ? json_object_get_object_member(changes, "components")
                                 : NULL;
    if (!components)
        return;
    if (!json_object_has_member(changes, "removed"))
        json_object_set_array_member(changes, "removed", json_array_new());
    g_autoptr(GList) names = json_object_get_members(components);
    for (GList *name = names; name; name = name->next) {
        if (!JSON_NODE_HOLDS_VALUE(json_object_get_member(components, name->data)))
            continue;
        const TpType *type = tp_store_find_type(tp_world_store(world), name->data);
        if (!type || tp_get_id(world, entity, type->id, type->size))
            json_array_add_string_element(json_object_get_array_member(changes, "removed"),
                                          name->data);
        json_object_remove_member(components, name->data);
    }
}

static bool set_part(Keeping *keeping, const char *id, JsonNode *part, GError **error)
{
    TpCall *call = keeping->call;
    TpWorld *world = call->stage->world;
    g_autoptr(JsonNode) changes = translated(keeping, part);
    TpEntity entity = tp_find_id(world, tp_json_string(tp_json_member(changes, "id")) ?: id);
    if (!entity)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the scene no longer has that entity");
    json_object_remove_member(json_node_get_object(changes), "prefab");
    settle_removals(world, entity, json_node_get_object(changes));

    TpSceneDocument *document = call->game->scene;
    TpEdit *edit = tp_call_begin_edit(call);
    tp_scene_note_entity(document, call->stage, edit, entity);
    return tp_call_end_edit(call, edit,
                            tp_entity_set(document->scene, world, entity, changes, error));
}

static bool run_again(Keeping *keeping, const char *command, JsonNode *arguments, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_json_write(text, arguments);
    return tp_commands_run(keeping->call->game, command, text->str, NULL, error);
}

static bool destroy(Keeping *keeping, const char *id, GError **error)
{
    g_autoptr(GString) arguments = g_string_new("{\"id\": ");
    tp_json_write_string(arguments, id);
    g_string_append_c(arguments, '}');
    return !tp_find_id(keeping->call->stage->world, id) ||
           tp_commands_run(keeping->call->game, "entity.destroy", arguments->str, NULL, error);
}

typedef enum {
    PASS_CREATE,
    PASS_CHANGE,
    PASS_DESTROY,
    PASS_COUNT
} Pass;

static bool keep(Keeping *keeping, const TpPlayEdit *edit, Pass pass, GError **error)
{
    if (edit->kind == TP_PLAY_EDIT_DESTROY)
        return pass != PASS_DESTROY || destroy(keeping, edit->id, error);
    bool kept = true;
    for (guint i = 0; kept && i < json_array_get_length(edit->parts); i++) {
        JsonNode *part = json_array_get_element(edit->parts, i);
        if (pass == PASS_CREATE && edit->kind == TP_PLAY_EDIT_CREATE)
            kept = create_part(keeping, part, error);
        else if (pass == PASS_CHANGE && edit->kind == TP_PLAY_EDIT_COMMAND)
            kept = run_again(keeping, edit->subject, part, error);
        else if (pass == PASS_CHANGE)
            kept = set_part(keeping, edit->id, part, error);
    }
    return kept;
}

static bool read_choice(const TpCall *call, bool *chosen, guint count, GError **error)
{
    JsonNode *list = tp_json_member(call->json, "edits");
    if (list && !JSON_NODE_HOLDS_ARRAY(list))
        return tp_json_expected(list, "a list of numbers", error);
    for (guint i = 0; i < count; i++)
        chosen[i] = !list;
    for (guint i = 0; list && i < json_array_get_length(json_node_get_array(list)); i++) {
        int64_t index;
        if (!tp_json_integer(json_array_get_element(json_node_get_array(list), i), 0, INT32_MAX,
                             &index, error))
            return false;
        if (index >= count)
            return tp_fail(error, TP_ERROR_NOT_FOUND, "play.edits lists only %u", count);
        chosen[index] = true;
    }
    return true;
}

static bool command_keep(TpCall *call, GError **error)
{
    TpSceneDocument *document = call->game->scene;
    if (call->game->play.stage)
        return tp_fail(error, TP_ERROR_STATE, "edits are kept after play; %s",
                       tp_stop_advice(call->game));
    g_autoptr(GPtrArray) edits = tp_play_edits_list(document->play_edits);
    g_autofree bool *chosen = g_new(bool, edits->len);
    if (!read_choice(call, chosen, edits->len, error)) {
        g_prefix_error(error, "edits: ");
        return false;
    }

    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        for (guint i = 0; i < edits->len; i++) {
            if (!chosen[i] || keep(&(Keeping){call, ids}, edits->pdata[i], pass, error))
                continue;
            g_autofree char *label = tp_play_edit_label(edits->pdata[i]);
            g_prefix_error(error, "cannot keep \"%s\": ", label);
            return false;
        }
    }
    tp_call_label(call, "Keep edits made in play");
    g_clear_pointer(&document->play_edits, tp_play_edits_free);
    return true;
}

static bool command_list(TpCall *call, GError **error)
{
    g_autoptr(GPtrArray) edits = tp_play_edits_list(call->game->scene->play_edits);
    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < edits->len; i++) {
        g_autofree char *label = tp_play_edit_label(edits->pdata[i]);
        g_string_append(out, i ? ", {\"label\": " : "{\"label\": ");
        tp_json_write_string(out, label);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
    return true;
}

bool tp_call_run_in_play(TpCall *call, const char *label, GError **error)
{
    const TpCommand *command = call->command;
    TpSceneDocument *document = call->game->scene;
    if (!document->play_edits)
        document->play_edits = tp_play_edits_new(document->scene);

    /* Cells have no ids to be compared by, and settings are no entity's. */
    if (command->traits & TP_NEEDS_SAND || strcmp(command->name, "scene.set") == 0) {
        bool made = command->handler(call, error);
        if (made)
            tp_play_edits_add_command(document->play_edits, command->name, call->json,
                                      command->traits & TP_NEEDS_SAND ? call->arguments.merge : "",
                                      label);
        return made;
    }
    tp_play_edits_begin(document->play_edits, call->stage->world);
    bool made = command->handler(call, error);
    tp_play_edits_end(document->play_edits, made);
    return made;
}

static const TpCommand commands[] = {
    {"play.edits", command_list, 0, NULL, NULL, "The edits that tools made in the last play"},
    {"play.keep", command_keep, TP_CHANGES, NULL, "edits",
     "Makes some of those in the scene, as one undo step, and forgets them all"},
};

static const TpJsonArgument json_arguments[] = {
    {"edits", "places in the list from play.edits, counted from 0; all by default"},
    {0},
};

TP_COMMAND_SET(play_edits, commands, .json_arguments = json_arguments);
