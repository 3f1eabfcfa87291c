/* Commands on entities. Each works out which entities it touches, so that in the edit world their
 * states before and after become one edit. */
#include "edit/handlers.h"

#include "edit/clip-preview.h"
#include "render/pick.h"
#include "script/runner.h"
#include "ui/layout.h"

#include <string.h>

TpEntity tp_call_entity(const TpCall *call, GError **error)
{
    TpEntity entity = tp_find_id(call->stage->world, call->arguments.id);
    if (!entity)
        tp_fail(error, TP_ERROR_NOT_FOUND, "there is no entity with the id '%s'",
                call->arguments.id);
    return entity;
}

GArray *tp_call_entities(const TpCall *call, GError **error)
{
    JsonNode *node = tp_json_member(call->json, "ids");
    JsonArray *ids = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    g_autoptr(GArray) entities = g_array_new(FALSE, FALSE, sizeof(TpEntity));
    for (guint i = 0; ids && i < json_array_get_length(ids); i++) {
        const char *id = tp_json_string(json_array_get_element(ids, i));
        TpEntity entity = id ? tp_find_id(call->stage->world, id) : 0;
        if (id && !entity) {
            tp_fail(error, TP_ERROR_NOT_FOUND, "there is no entity with the id '%s'", id);
            return NULL;
        }
        ids = id ? ids : NULL;
        g_array_append_val(entities, entity);
    }
    if (ids && entities->len > 0)
        return g_steal_pointer(&entities);
    tp_fail(error, TP_ERROR_INVALID, "ids: expected a list of one or more ids");
    return NULL;
}

void tp_call_answer_ids(TpCall *call, GArray *entities)
{
    g_string_append(call->result, "{\"ids\": [");
    for (guint i = 0; i < entities->len; i++) {
        TpIdBuffer buffer;
        tp_json_write_string(
            g_string_append(call->result, i ? ", " : ""),
            tp_id(call->stage->world, g_array_index(entities, TpEntity, i), buffer));
    }
    g_string_append(call->result, "]}");
}

static void write_id(TpCall *call, TpEntity entity)
{
    TpIdBuffer buffer;
    g_string_append(call->result, "{\"id\": ");
    tp_json_write_string(call->result, tp_id(call->stage->world, entity, buffer));
}

/* Reading */

const TpType *tp_call_type(const TpCall *call, const char *name, GError **error)
{
    const TpStore *store = call->game->store;
    const TpType *type = tp_store_find_type(store, name);
    if (type)
        return type;
    g_autoptr(GString) known = g_string_new(NULL);
    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        if (!(tp_store_type(store, id)->flags & TP_TYPE_HIDDEN))
            g_string_append_printf(known, "%s|", tp_store_type(store, id)->name);
    }
    g_autofree char *suggestion = tp_did_you_mean(name, known->str);
    tp_fail(error, TP_ERROR_NOT_FOUND, "unknown component '%s'%s", name, suggestion);
    return NULL;
}

static bool read_terms(const TpCall *call, const char *argument, TpTypeId *terms, GError **error)
{
    JsonNode *node = tp_json_member(call->json, argument);
    if (!node)
        return true;
    JsonArray *names = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    if (!names || json_array_get_length(names) > TP_MAX_TERMS)
        return tp_fail(error, TP_ERROR_INVALID, "'%s' takes a list of up to %d component names",
                       argument, TP_MAX_TERMS);
    for (guint i = 0; i < json_array_get_length(names); i++) {
        JsonNode *item = json_array_get_element(names, i);
        if (!tp_json_string(item))
            return tp_json_expected(item, "a component's name", error);
        const TpType *type = tp_call_type(call, tp_json_string(item), error);
        if (!type)
            return false;
        terms[i] = type->id;
    }
    return true;
}

static int compare_ids(const void *a, const void *b, void *world)
{
    TpIdBuffer a_id, b_id;
    return strcmp(tp_id(world, *(const TpEntity *)a, a_id),
                  tp_id(world, *(const TpEntity *)b, b_id));
}

static bool command_entity_list(TpCall *call, GError **error)
{
    TpTerms terms = {0};
    if (!read_terms(call, "with", terms.with, error) ||
        !read_terms(call, "without", terms.without, error))
        return false;

    TpWorld *world = call->stage->world;
    g_autoptr(GArray) entities = g_array_new(FALSE, FALSE, sizeof(TpEntity));
    for (TpRows rows = tp_query_terms(world, &terms); tp_rows_next(&rows);) {
        for (uint32_t i = 0; i < rows.count; i++)
            g_array_append_vals(entities, &(TpEntity){tp_rows_entity(&rows, i)}, 1);
    }
    g_array_sort_with_data(entities, compare_ids, world);

    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        g_string_append(out, i ? ", " : "");
        write_id(call, entity);
        tp_json_write_key(out, "name");
        tp_json_write_string(out, tp_name(world, entity));
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
    return true;
}

/* Whose prefabs the stage's instances are of. */
static TpScene *scene_of(const TpCall *call)
{
    return call->stage->scene ?: call->game->scene->scene;
}

static bool command_entity_get(TpCall *call, GError **error)
{
    TpEntity entity = tp_call_entity(call, error);
    if (entity)
        tp_entity_write(scene_of(call), call->stage->world, entity, call->result);
    return entity != 0;
}

static bool command_entity_pick(TpCall *call, GError **error)
{
    TpVec2 eye = tp_graphics_eye(call->game->graphics, call->stage, (TpMoment){0});
    TpEntity entity =
        tp_pick(call->stage->world, call->arguments.position, eye, call->game->database);
    const Sprite *sprite = tp_get(call->stage->world, entity, Sprite);
    if (!sprite || sprite->layer < 0)
        entity = tp_pixels_at(call->stage->pixels, call->arguments.position) ?: entity;
    TpCamera camera = tp_graphics_window_camera(call->game->graphics, call->stage, (TpMoment){0});
    tp_layout_build(call->game->layout, call->stage->world, &camera);
    entity =
        tp_layout_pick(call->game->layout, tp_camera_to_frame(&camera, call->arguments.position))
            ?: entity;
    if (entity) {
        write_id(call, entity);
        g_string_append_c(call->result, '}');
    }
    return true;
}

static bool command_prefab_save(TpCall *call, GError **error)
{
    TpEntity entity = tp_call_entity(call, error);
    return entity &&
           tp_prefab_save(scene_of(call), call->stage->world, entity, call->arguments.path, error);
}

/* Writing */

static void label_with_entity(TpCall *call, const char *what, TpEntity entity)
{
    const char *name = tp_name(call->stage->world, entity);
    tp_call_label(call, "%s %s", what, *name ? name : "an entity");
}

/* "Change Sprite of", "Rename", ... */
static char *describe_changes(JsonNode *changes)
{
    JsonNode *components = tp_json_member(changes, "components");
    g_autoptr(GList) names = components && JSON_NODE_HOLDS_OBJECT(components)
                                 ? json_object_get_members(json_node_get_object(components))
                                 : NULL;
    if (names)
        return names->next ? g_strdup("Change")
                           : g_strdup_printf("Change %s of", (char *)names->data);
    return g_strdup(tp_json_member(changes, "name")     ? "Rename"
                    : tp_json_member(changes, "parent") ? "Reparent"
                                                        : "Reorder");
}

TpEdit *tp_call_begin_edit(TpCall *call)
{
    tp_world_begin_write(call->stage->world);
    return tp_edit_new();
}

bool tp_call_end_edit(TpCall *call, TpEdit *edit, bool made)
{
    if (!call->leaves_transforms)
        tp_update_transforms(call->stage->world);
    tp_world_end_write(call->stage->world);
    if (made)
        tp_scene_record(call->game->scene, call->stage, edit, call->arguments.merge);
    else
        tp_edit_free(edit);
    return made;
}

void tp_draw_id(const TpWorld *world, char id[TP_RANDOM_ID_LENGTH + 1])
{
    static const char symbols[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    id[TP_RANDOM_ID_LENGTH] = '\0';
    do {
        for (int i = 0; i < TP_RANDOM_ID_LENGTH; i++)
            id[i] = symbols[g_random_int_range(0, sizeof symbols - 1)];
    } while (tp_find_id(world, id));
}

static bool command_entity_create(TpCall *call, GError **error)
{
    TpSceneDocument *document = call->game->scene;
    TpWorld *world = call->stage->world;
    char id[TP_RANDOM_ID_LENGTH + 1];
    tp_draw_id(world, id);

    TpEdit *edit = tp_call_begin_edit(call);
    TpEntity root = tp_entity_create(scene_of(call), world, call->json,
                                     call->stage == &document->stage ? id : NULL, error);
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each))
        tp_scene_note_new_entity(document, call->stage, edit, each);
    if (root) {
        label_with_entity(call, "Create", root);
        write_id(call, root);
        g_string_append_c(call->result, '}');
    }
    return tp_call_end_edit(call, edit, root != 0);
}

static bool set_entity(TpCall *call, JsonNode *changes, const char *what, GError **error)
{
    TpEntity entity = tp_call_entity(call, error);
    if (!entity)
        return false;
    label_with_entity(call, what, entity);
    if (!tp_clip_preview_take_fields(call, entity, changes, error))
        return false;
    TpSceneDocument *document = call->game->scene;
    TpEdit *edit = tp_call_begin_edit(call);
    tp_scene_note_entity(document, call->stage, edit, entity);
    return tp_call_end_edit(
        call, edit, tp_entity_set(scene_of(call), call->stage->world, entity, changes, error));
}

static bool command_entity_set(TpCall *call, GError **error)
{
    g_autofree char *what = describe_changes(call->json);
    return set_entity(call, call->json, what, error);
}

static bool command_entity_remove(TpCall *call, GError **error)
{
    JsonArray *removed = json_array_new();
    json_array_add_string_element(removed, call->arguments.component);
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_array_member(object, "removed", removed);
    g_autoptr(JsonNode) changes = json_node_init_object(json_node_alloc(), object);
    g_autofree char *what = g_strdup_printf("Remove %s from", call->arguments.component);
    return set_entity(call, changes, what, error);
}

static bool command_entity_destroy(TpCall *call, GError **error)
{
    TpEntity root = tp_call_entity(call, error);
    if (!root)
        return false;
    label_with_entity(call, "Delete", root);
    TpSceneDocument *document = call->game->scene;
    TpWorld *world = call->stage->world;
    TpEdit *edit = tp_call_begin_edit(call);
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each))
        tp_scene_note_entity(document, call->stage, edit, each);
    /* They lose their references, and get them back on undo. */
    g_autoptr(GArray) referring = tp_entities_referring(world, root);
    for (guint i = 0; i < referring->len; i++)
        tp_scene_note_entity(document, call->stage, edit, g_array_index(referring, TpEntity, i));
    tp_play_edits_note_doomed(document->play_edits, root);
    /* In play, its scripts are told while it is still whole. */
    if (call->stage == call->game->play.stage)
        tp_runner_doom(call->stage->runner, root, 0);
    else
        tp_destroy(world, root);
    return tp_call_end_edit(call, edit, true);
}

static const TpCommand commands[] = {
    {"prefab.save", command_prefab_save, 0, "id|path", "world",
     "Writes an entity and its descendants as a new prefab"},
    {"entity.list", command_entity_list, 0, NULL, "with|without|world",
     "Ids and names, sorted by id"},
    {"entity.get", command_entity_get, 0, "id", "world", "An entity, with every field"},
    {"entity.create", command_entity_create, TP_EDITS, NULL,
     "id|name|parent|order|prefab|removed|components|world|merge",
     "Creates an entity, written as in a scene file"},
    {"entity.set", command_entity_set, TP_EDITS, "id", "name|parent|order|components|world|merge",
     "Adds what is missing, changes what is given, and keeps the rest"},
    {"entity.remove", command_entity_remove, TP_EDITS, "id|component", "world|merge",
     "Removes a component"},
    {"entity.destroy", command_entity_destroy, TP_EDITS, "id", "world|merge",
     "Destroys an entity and its descendants"},
    {"entity.pick", command_entity_pick, 0, "position", "world",
     "The id of the topmost sprite or pixel body at a point, if there is one"},
};

static const TpJsonArgument json_arguments[] = {
    {"with", "names of components that the entities have"},
    {"without", "names of components that they lack"},
    {"parent", "an entity's id, or null"},
    {"order", "a number: the place among its siblings"},
    {"prefab", "a prefab's file"},
    {"removed", "names of the prefab's components to leave out"},
    {"components", "{\"Transform\": {\"position\": [1, 2]}, ...}"},
    {0},
};

TP_COMMAND_SET(entity, commands, .json_arguments = json_arguments);
