/* Each time the world changes, its ring of changes and then the selected entities are read from the
 * arena. A new world, or one whose ring has overrun, is listed a piece at a time from the main
 * loop. A read that meets a write is tried again a moment later; only if the game never rests is it
 * asked for the same copy, one question at a time. */
#include "context.h"

#include <tephra/reader-views.h>
#include <tephra/world.h>

#define SLOTS_IN_PIECE 4096
#define LISTING_BUDGET_US 6000 /* in one turn of the main loop */
#define RETRY_MS 2
#define RETRIES 100
#define SLOW_READ_US 5000

struct _TpContext {
    GObject parent_instance;
    TpConnection *connection;
    TpEntityModel *entities;
    TpSelection *selection;
    GPtrArray *inspected;
    TpVec2 centre;
    TpVec3 centre3d;
    bool is_3d;

    /* The last entity that was slow to read, as a large tile set is, and how it was then. */
    JsonNode *large;
    uint64_t large_fingerprint;

    uint32_t world;     /* 0 if none has been listed */
    uint64_t position;  /* in that world's ring of changes */
    bool listing;       /* it is being listed ... */
    uint32_t next_slot; /* ... from here on */

    guint retry;
    unsigned failures; /* in a row */
    bool asking;       /* a `world.read` is on its way */
};

G_DEFINE_FINAL_TYPE(TpContext, tp_context, G_TYPE_OBJECT)

static guint entities_signal;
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

uint32_t tp_context_world(TpContext *self)
{
    return self->world;
}

GPtrArray *tp_context_inspected(TpContext *self)
{
    return self->inspected;
}

TpVec2 tp_context_centre(TpContext *self)
{
    return self->centre;
}

void tp_context_set_centre(TpContext *self, TpVec2 centre)
{
    self->centre = centre;
}

TpVec3 tp_context_centre3d(TpContext *self)
{
    return self->centre3d;
}

void tp_context_set_centre3d(TpContext *self, TpVec3 centre)
{
    self->centre3d = centre;
}

bool tp_context_is_3d(TpContext *self)
{
    return self->is_3d;
}

void tp_context_set_3d(TpContext *self, bool is_3d)
{
    if (self->is_3d == is_3d)
        return;
    self->is_3d = is_3d;
    g_signal_emit_by_name(self, "space-changed");
}

bool tp_context_is_top(TpContext *self, const TpKnownEntity *known)
{
    for (unsigned depth = 0; known && depth < TP_MAX_TREE_DEPTH; depth++) {
        known = tp_entity_model_get(self->entities, known->parent);
        if (known && tp_selection_has(self->selection, known->id))
            return false;
    }
    return true;
}

char **tp_context_selected(TpContext *self, bool tops)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (const char *const *id = tp_selection_ids(self->selection); *id; id++) {
        const TpKnownEntity *known = tp_entity_model_find(self->entities, *id);
        if (known && (!tops || tp_context_is_top(self, known)))
            g_strv_builder_add(ids, *id);
    }
    return g_strv_builder_end(ids);
}

bool tp_context_all_have(TpContext *self, const TpType *type)
{
    g_autoptr(GArray) having = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (tp_reader_having(tp_connection_reader(self->connection), self->world, type->id, having) !=
        TP_READ_OK)
        return false;
    uint32_t slots;
    tp_entity_model_slots(self->entities, &slots);
    g_autofree bool *has = g_new0(bool, slots + 1);
    for (unsigned i = 0; i < having->len; i++)
        has[MIN(g_array_index(having, uint32_t, i), slots)] = true;
    for (const char *const *id = tp_selection_ids(self->selection); *id; id++) {
        const TpKnownEntity *known = tp_entity_model_find(self->entities, *id);
        if (known && !has[(uint32_t)known->entity])
            return false;
    }
    return true;
}

/* Asking the game */

static void follow_world(TpContext *self);

static void ask_game(TpContext *self, TpEntity entity, TpAnswered answered)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_int_member(arguments, "world", self->world);
    if (entity) {
        g_autofree char *handle = g_strdup_printf("%llu", entity);
        json_object_set_string_member(arguments, "entity", handle);
    }
    self->asking = true;
    self->failures = 0;
    tp_connection_ask(self->connection, "world.read", arguments, self, answered);
}

/* The selected entities */

static GPtrArray *new_entity_list(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)json_node_unref);
}

static const char *id_of(JsonNode *entity)
{
    return tp_json_string(tp_json_member(entity, "id"));
}

/* Takes `entities`. Edits that are on their way would be taken back for a moment by values from
 * before them, so then only another selection counts. */
static void set_inspected(TpContext *self, GPtrArray *entities)
{
    g_autoptr(GPtrArray) dropped = entities;
    bool same = entities->len == self->inspected->len;
    for (unsigned i = 0; same && i < entities->len; i++)
        same = g_strcmp0(id_of(entities->pdata[i]), id_of(self->inspected->pdata[i])) == 0;
    if (same && (entities->len == 0 || !tp_connection_settled(self->connection)))
        return;
    dropped = self->inspected;
    self->inspected = entities;
    g_signal_emit(self, inspected_signal, 0);
}

static void on_entity_copied(void *owner, JsonNode *result, TpReply *reply)
{
    TpContext *self = owner;
    self->asking = false;
    if (result && tp_selection_has(self->selection, id_of(result))) {
        GPtrArray *entities = new_entity_list();
        g_ptr_array_add(entities, json_node_ref(result));
        set_inspected(self, entities);
    }
    follow_world(self);
}

static TpReadResult read_entity(TpContext *self, TpEntity entity, JsonNode **json)
{
    TpReader *reader = tp_connection_reader(self->connection);
    uint64_t fingerprint;
    TpReadResult result = tp_reader_fingerprint(reader, self->world, entity, &fingerprint);
    if (result != TP_READ_OK)
        return result;
    fingerprint += tp_connection_status(self->connection)->scene_revision +
                   ((uint64_t)tp_reader_types_revision(reader) << 32);
    if (self->large && fingerprint == self->large_fingerprint) {
        *json = json_node_ref(self->large);
        return TP_READ_OK;
    }
    gint64 start = g_get_monotonic_time();
    result = tp_reader_entity_without(reader, self->world, entity, "Tilemap", "tiles", json);
    if (result == TP_READ_OK && g_get_monotonic_time() - start > SLOW_READ_US) {
        g_clear_pointer(&self->large, json_node_unref);
        self->large = json_node_ref(*json);
        self->large_fingerprint = fingerprint;
    }
    return result;
}

static TpReadResult read_selected(TpContext *self)
{
    g_autoptr(GPtrArray) entities = new_entity_list();
    const char *const *ids = tp_selection_ids(self->selection);
    unsigned count = tp_selection_count(self->selection);
    for (unsigned i = count; i-- > 0;) {
        /* The next one is due once its share of the selection has been passed. */
        if ((uint64_t)entities->len * count > (uint64_t)(count - 1 - i) * TP_MAX_INSPECTED)
            continue;
        const TpKnownEntity *known = tp_entity_model_find(self->entities, ids[i]);
        if (!known)
            continue;
        g_autoptr(JsonNode) json = NULL;
        TpReadResult result = read_entity(self, known->entity, &json);
        if (result == TP_READ_BUSY && self->failures >= RETRIES)
            ask_game(self, known->entity, on_entity_copied);
        if (result == TP_READ_BUSY)
            return result;
        /* While another world is being listed, a handle may be somebody else's. */
        if (result == TP_READ_OK && g_strcmp0(id_of(json), ids[i]) == 0)
            g_ptr_array_add(entities, g_steal_pointer(&json));
    }
    set_inspected(self, g_steal_pointer(&entities));
    return TP_READ_OK;
}

/* The list */

static void start_listing(TpContext *self)
{
    self->listing = true;
    self->next_slot = 0;
}

static void on_listing_copied(void *owner, JsonNode *result, TpReply *reply)
{
    TpContext *self = owner;
    self->asking = false;
    g_autoptr(TpListing) listing = result ? tp_listing_from_json(result) : NULL;
    if (listing) {
        self->listing = false;
        self->position = listing->position;
        tp_entity_model_apply(self->entities, listing, 0, UINT32_MAX);
        g_signal_emit(self, entities_signal, 0);
    }
    follow_world(self);
}

static TpReadResult list_piece(TpContext *self, TpReader *reader)
{
    g_autoptr(TpListing) piece = NULL;
    uint32_t first = self->next_slot;
    uint32_t slots;
    TpReadResult result =
        tp_reader_list_slots(reader, self->world, first, SLOTS_IN_PIECE, &piece, &slots);
    if (result != TP_READ_OK)
        return result;
    if (first == 0)
        self->position = piece->position;
    self->next_slot += SLOTS_IN_PIECE;
    self->listing = self->next_slot < slots;
    self->failures = 0;
    tp_entity_model_apply(self->entities, piece, first,
                          self->listing ? self->next_slot : UINT32_MAX);
    return result;
}

static TpReadResult follow_ring(TpContext *self, TpReader *reader)
{
    g_autoptr(TpListing) changes = NULL;
    TpReadResult result = tp_reader_changes(reader, self->world, self->position, &changes);
    if (result == TP_READ_OK) {
        self->position = changes->position;
        tp_entity_model_apply(self->entities, changes, 0, 0);
    }
    return result;
}

static TpReadResult read_list(TpContext *self, TpReader *reader)
{
    TpReadResult result = TP_READ_OK;
    if (!self->listing || self->next_slot > 0)
        result = follow_ring(self, reader);
    /* A listing under way goes on to its end first, or a lively world's would never get there. */
    if (result == TP_READ_OVERRUN && !self->listing)
        start_listing(self);
    if (result == TP_READ_OVERRUN)
        result = TP_READ_OK;

    gint64 deadline = g_get_monotonic_time() + LISTING_BUDGET_US;
    while (result == TP_READ_OK && self->listing && g_get_monotonic_time() < deadline)
        result = list_piece(self, reader);
    if (result == TP_READ_BUSY && self->failures >= RETRIES)
        ask_game(self, 0, on_listing_copied);
    return result;
}

static void on_retry(void *data)
{
    TP_CONTEXT(data)->retry = 0;
    follow_world(data);
}

static void retry_after(TpContext *self, TpReadResult result)
{
    self->failures = result == TP_READ_BUSY ? self->failures + 1 : 0;
    bool unfinished = result == TP_READ_BUSY || (result == TP_READ_OK && self->listing);
    if (unfinished && !self->retry && !self->asking)
        self->retry = g_timeout_add_once(RETRY_MS, on_retry, self);
}

static void follow_world(TpContext *self)
{
    TpReader *reader = tp_connection_reader(self->connection);
    if (!reader || self->asking)
        return;
    uint32_t world = tp_connection_status(self->connection)->world;
    if (world != self->world)
        start_listing(self);
    self->world = world;

    bool was_listing = self->listing;
    TpReadResult result = read_list(self, reader);
    if (result == TP_READ_OK) {
        g_signal_emit(self, entities_signal, 0);
        result = read_selected(self);
    }
    retry_after(self, result);
    /* The ring may have moved on since the first piece, with no further write to tell of it. */
    if (was_listing && !self->listing && !self->retry)
        self->retry = g_timeout_add_once(RETRY_MS, on_retry, self);
}

static void on_selection_changed(TpContext *self)
{
    if (!tp_connection_reader(self->connection) || self->asking)
        return;
    const char *primary = tp_selection_primary(self->selection);
    /* What has just been created is selected before the next look at the world. */
    if (primary && !tp_entity_model_find(self->entities, primary))
        follow_world(self);
    else
        retry_after(self, read_selected(self));
}

static void on_state_changed(TpContext *self)
{
    self->world = 0;
    self->asking = false;
    self->listing = false;
    g_clear_pointer(&self->large, json_node_unref);
    set_inspected(self, new_entity_list());
    tp_entity_model_clear(self->entities);
    g_signal_emit(self, entities_signal, 0);
}

static void finalize(GObject *object)
{
    TpContext *self = TP_CONTEXT(object);
    g_clear_handle_id(&self->retry, g_source_remove);
    g_ptr_array_unref(self->inspected);
    g_clear_pointer(&self->large, json_node_unref);
    tp_entity_model_free(self->entities);
    g_object_unref(self->selection);
    g_object_unref(self->connection);
    G_OBJECT_CLASS(tp_context_parent_class)->finalize(object);
}

static guint new_signal(const char *name)
{
    return g_signal_new(name, TP_TYPE_CONTEXT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                        0);
}

static void tp_context_class_init(TpContextClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    entities_signal = new_signal("entities-changed");
    inspected_signal = new_signal("inspected-changed");
    new_signal("entity-added");
    new_signal("space-changed");
    new_signal("rename-wanted");
    new_signal("framing-wanted");
}

static void tp_context_init(TpContext *self)
{
    self->entities = tp_entity_model_new();
    self->selection = g_object_new(TP_TYPE_SELECTION, NULL);
    self->inspected = new_entity_list();
}

TpContext *tp_context_new(TpConnection *connection)
{
    TpContext *self = g_object_new(TP_TYPE_CONTEXT, NULL);
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "world-changed", G_CALLBACK(follow_world), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->selection, "changed", G_CALLBACK(on_selection_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}
