/* Each time the world changes, the list and then the selected entity are read from the arena. If
 * the game keeps writing meanwhile, it is asked for the same copy, one question at a time. */
#include "context.h"

#include "kit/fields/value-text.h"

#include <tephra/transform.h>

/* An outline follows at most this many ancestors, to bound the work of a frame. */
#define MAX_ANCESTORS 256

struct _TpContext {
    GObject parent_instance;
    TpConnection *connection;
    TpEntityModel *entities;
    TpSelection *selection;
    JsonNode *inspected;

    uint32_t listed_world; /* 0 if none has been */
    uint64_t position;     /* in that world's ring of changes */

    uint32_t asked_world; /* of the `world.read` that is on its way; 0 if none is */
    bool behind;          /* something changed while it was */
};

G_DEFINE_FINAL_TYPE(TpContext, tp_context, G_TYPE_OBJECT)

static guint inspected_signal;

TpConnection *tp_context_connection(TpContext *self)
{
    return self->connection;
}

TpEntityModel *tp_context_entities(TpContext *self)
{
    return self->entities;
}

TpSelection *tp_context_selection(TpContext *self)
{
    return self->selection;
}

static void on_selection_changed(TpContext *self)
{
    tp_entity_model_select(self->entities, tp_selection_primary(self->selection));
}

static void on_row_selected(TpContext *self)
{
    const char *id = tp_entity_model_selected(self->entities);
    if (g_strcmp0(id, tp_selection_primary(self->selection)) != 0)
        tp_selection_set(self->selection, id);
}

JsonNode *tp_context_inspected(TpContext *self)
{
    return self->inspected;
}

/* Following the world */

static void follow_world(TpContext *self);

static void set_inspected(TpContext *self, JsonNode *entity)
{
    if (!entity && !self->inspected)
        return;
    g_autoptr(JsonNode) old = self->inspected;
    self->inspected = entity ? json_node_ref(entity) : NULL;
    g_signal_emit(self, inspected_signal, 0);
}

static bool is_selected(TpContext *self, JsonNode *entity)
{
    const char *id = tp_json_string(tp_json_member(entity, "id"));
    return id && g_strcmp0(id, tp_entity_model_selected(self->entities)) == 0;
}

/* Edits that are on their way would be taken back for a moment by values from before them. */
static bool may_inspect(TpContext *self)
{
    return tp_connection_settled(self->connection) || !is_selected(self, self->inspected);
}

static void ask_game(TpContext *self, uint32_t world, TpEntity entity, TpAnswered answered)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_int_member(arguments, "world", world);
    if (entity) {
        g_autofree char *handle = g_strdup_printf("%llu", entity);
        json_object_set_string_member(arguments, "entity", handle);
    }
    self->asked_world = world;
    self->behind = false;
    tp_connection_ask(self->connection, "world.read", arguments, self, answered);
}

static void on_entity_copied(void *owner, JsonNode *result, TpReply *reply)
{
    TpContext *self = owner;
    self->asked_world = 0;
    if (is_selected(self, result) && may_inspect(self))
        set_inspected(self, result);
    if (self->behind)
        follow_world(self);
}

static void read_selected(TpContext *self)
{
    if (!may_inspect(self))
        return;
    TpEntity entity =
        tp_entity_model_find(self->entities, tp_entity_model_selected(self->entities));
    g_autoptr(JsonNode) json = NULL;
    TpReadResult result = TP_READ_GONE;
    if (entity)
        result = tp_reader_entity(tp_connection_reader(self->connection), self->listed_world,
                                  entity, &json);
    if (result == TP_READ_BUSY)
        ask_game(self, self->listed_world, entity, on_entity_copied);
    else
        set_inspected(self, result == TP_READ_OK ? json : NULL);
}

static void take_listing(TpContext *self, uint32_t world, const TpListing *listing, bool complete)
{
    self->listed_world = world;
    self->position = listing->position;
    tp_entity_model_apply(self->entities, listing, complete);
    read_selected(self);
}

static void on_listing_copied(void *owner, JsonNode *result, TpReply *reply)
{
    TpContext *self = owner;
    uint32_t world = self->asked_world;
    bool behind = self->behind;
    self->asked_world = 0;
    g_autoptr(TpListing) listing = result ? tp_listing_from_json(result) : NULL;
    if (listing)
        take_listing(self, world, listing, true);
    if (behind)
        follow_world(self);
}

static void follow_world(TpContext *self)
{
    TpReader *reader = tp_connection_reader(self->connection);
    self->behind = self->asked_world != 0;
    if (!reader || self->behind)
        return;

    uint32_t world = tp_connection_status(self->connection)->world;
    g_autoptr(TpListing) listing = NULL;
    TpReadResult result = TP_READ_OVERRUN;
    if (world == self->listed_world)
        result = tp_reader_changes(reader, world, self->position, &listing);
    bool complete = result == TP_READ_OVERRUN;
    if (complete)
        result = tp_reader_list(reader, world, &listing);

    if (result == TP_READ_OK)
        take_listing(self, world, listing, complete);
    else if (result == TP_READ_BUSY)
        ask_game(self, world, 0, on_listing_copied);
}

static void on_state_changed(TpContext *self)
{
    self->listed_world = 0;
    self->asked_world = 0;
    set_inspected(self, NULL);
    tp_entity_model_clear(self->entities);
}

/* The outline */

static TpVec2 vector_of(JsonNode *component, const char *field)
{
    double parts[2] = {0};
    for (unsigned i = 0; i < 2; i++)
        tp_json_number(tp_array_item(tp_json_member(component, field), i), &parts[i], NULL);
    return (TpVec2){(float)parts[0], (float)parts[1]};
}

static JsonNode *component_of(JsonNode *entity, const char *name)
{
    return tp_json_member(tp_json_member(entity, "components"), name);
}

static bool is_set(JsonNode *component, const char *field)
{
    bool value;
    return tp_json_bool(tp_json_member(component, field), &value, NULL) && value;
}

static Transform transform_of(JsonNode *entity)
{
    JsonNode *json = component_of(entity, "Transform");
    if (!json)
        return (Transform){.scale = {1, 1}};
    double rotation = 0;
    tp_json_number(tp_json_member(json, "rotation"), &rotation, NULL);
    return (Transform){vector_of(json, "position"), vector_of(json, "scale"), (float)rotation};
}

static TpReadResult read_by_id(TpContext *self, const char *id, JsonNode **json)
{
    TpEntity entity = tp_entity_model_find(self->entities, id);
    if (!entity)
        return TP_READ_GONE;
    return tp_reader_entity(tp_connection_reader(self->connection), self->listed_world, entity,
                            json);
}

/* From the root down, as the game does it: composing scales and rotations is not associative. */
static TpReadResult place_in_world(TpContext *self, JsonNode *entity, unsigned depth,
                                   Transform *place)
{
    *place = transform_of(entity);
    const char *parent_id = tp_json_string(tp_json_member(entity, "parent"));
    if (!parent_id)
        return TP_READ_OK;
    g_autoptr(JsonNode) parent = NULL;
    Transform above;
    TpReadResult result =
        depth < MAX_ANCESTORS ? read_by_id(self, parent_id, &parent) : TP_READ_GONE;
    if (result == TP_READ_OK)
        result = place_in_world(self, parent, depth + 1, &above);
    if (result == TP_READ_OK)
        *place = tp_transform_compose(&above, place);
    return result;
}

TpReadResult tp_context_outline(TpContext *self, TpOutline *outline)
{
    g_autoptr(JsonNode) entity = NULL;
    Transform place;
    TpReadResult result = read_by_id(self, tp_entity_model_selected(self->entities), &entity);
    if (result == TP_READ_OK)
        result = place_in_world(self, entity, 0, &place);
    if (result != TP_READ_OK)
        return result;

    JsonNode *sprite = component_of(entity, "Sprite");
    JsonNode *shape = component_of(entity, "Shape");
    if (!sprite && !shape && !component_of(entity, "Transform"))
        return TP_READ_GONE;
    double radius = 0;
    tp_json_number(tp_json_member(shape, "radius"), &radius, NULL);
    TpVec2 size = sprite ? vector_of(sprite, "size") : (TpVec2){2 * radius, 2 * radius};
    size.x *= is_set(sprite, "flipX") ? -1 : 1;
    size.y *= is_set(sprite, "flipY") ? -1 : 1;
    TpVec2 pivot = vector_of(sprite, "pivot");

    static const TpVec2 unit[4] = {{-0.5f, -0.5f}, {0.5f, -0.5f}, {0.5f, 0.5f}, {-0.5f, 0.5f}};
    *outline = (TpOutline){.origin = place.position, .has_sprite = sprite || shape};
    for (unsigned i = 0; i < 4; i++)
        outline->corners[i] = tp_transform_point(
            &place, (TpVec2){(unit[i].x - pivot.x) * size.x, (unit[i].y - pivot.y) * size.y});
    return TP_READ_OK;
}

/* Edits */

static void select_result(void *owner, JsonNode *result, TpReply *reply)
{
    if (result)
        tp_entity_model_select(TP_CONTEXT(owner)->entities,
                               tp_json_string(tp_json_member(result, "id")));
}

void tp_context_pick(TpContext *self, TpVec2 point)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    tp_arguments_set_pair(arguments, "position", point.x, point.y);
    tp_connection_send(self->connection, "entity.pick", arguments, self, select_result);
}

/* Adds {"components": {COMPONENT: {}}}, and returns the innermost object. */
static JsonObject *add_component_member(JsonObject *arguments, const char *component)
{
    JsonObject *components = json_object_new();
    JsonObject *fields = json_object_new();
    json_object_set_object_member(components, component, fields);
    json_object_set_object_member(arguments, "components", components);
    return fields;
}

void tp_context_add_entity(TpContext *self)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_string_member(arguments, "name", "Entity");
    add_component_member(arguments, "Transform");
    tp_connection_send(self->connection, "entity.create", arguments, self, select_result);
}

static JsonObject *arguments_for(const char *id)
{
    JsonObject *arguments = json_object_new();
    json_object_set_string_member(arguments, "id", id);
    return arguments;
}

void tp_context_delete_selected(TpContext *self)
{
    const char *id = tp_entity_model_selected(self->entities);
    if (!tp_entity_model_find(self->entities, id))
        return;
    g_autoptr(JsonObject) arguments = arguments_for(id);
    tp_connection_send(self->connection, "entity.destroy", arguments, NULL, NULL);
}

void tp_context_rename(TpContext *self, const char *id, const char *name)
{
    g_autoptr(JsonObject) arguments = arguments_for(id);
    json_object_set_string_member(arguments, "name", name);
    tp_connection_send(self->connection, "entity.set", arguments, NULL, NULL);
}

void tp_context_add_component(TpContext *self, const char *id, const char *component)
{
    g_autoptr(JsonObject) arguments = arguments_for(id);
    add_component_member(arguments, component);
    tp_connection_send(self->connection, "entity.set", arguments, NULL, NULL);
}

void tp_context_remove_component(TpContext *self, const char *id, const char *component)
{
    g_autoptr(JsonObject) arguments = arguments_for(id);
    json_object_set_string_member(arguments, "component", component);
    tp_connection_send(self->connection, "entity.remove", arguments, NULL, NULL);
}

void tp_context_set_field(TpContext *self, const char *id, const char *component, const char *field,
                          JsonNode *value, const char *merge)
{
    g_autoptr(JsonObject) arguments = arguments_for(id);
    json_object_set_member(add_component_member(arguments, component), field,
                           json_node_copy(value));
    if (merge)
        json_object_set_string_member(arguments, "merge", merge);
    tp_connection_send(self->connection, "entity.set", arguments, NULL, NULL);
}

static void finalize(GObject *object)
{
    TpContext *self = TP_CONTEXT(object);
    g_clear_pointer(&self->inspected, json_node_unref);
    g_object_unref(self->entities);
    g_object_unref(self->selection);
    g_object_unref(self->connection);
    G_OBJECT_CLASS(tp_context_parent_class)->finalize(object);
}

static void tp_context_class_init(TpContextClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    inspected_signal = g_signal_new("inspected-changed", TP_TYPE_CONTEXT, G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tp_context_init(TpContext *self)
{
    self->entities = g_object_new(TP_TYPE_ENTITY_MODEL, NULL);
    self->selection = g_object_new(TP_TYPE_SELECTION, NULL);
    g_signal_connect_swapped(self->selection, "changed", G_CALLBACK(on_selection_changed), self);
    g_signal_connect_swapped(self->entities, "selected", G_CALLBACK(on_row_selected), self);
}

TpContext *tp_context_new(TpConnection *connection)
{
    TpContext *self = g_object_new(TP_TYPE_CONTEXT, NULL);
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "world-changed", G_CALLBACK(follow_world), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->entities, "selected", G_CALLBACK(follow_world), self,
                            G_CONNECT_SWAPPED);
    return self;
}
