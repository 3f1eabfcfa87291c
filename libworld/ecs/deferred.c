/* Deferred changes: a byte array of fixed headers, each followed by its value if it has one. */
#include "ecs/storage.h"

typedef enum {
    CREATE,
    DESTROY,
    SET,
    REMOVE,
} Action;

typedef struct {
    TpEntity entity;
    uint16_t action;
    TpTypeId type;
    uint32_t value_size;
} Change;

static void record(TpDeferred *deferred, Change change, const void *value)
{
    if (!deferred->changes)
        deferred->changes = g_byte_array_new();
    g_byte_array_append(deferred->changes, (const guint8 *)&change, sizeof change);
    g_byte_array_append(deferred->changes, value, change.value_size);
}

TpDeferred *tp_world_deferred(TpWorld *world)
{
    if (world->in_parallel)
        g_error("in a parallel query, defer through rows->deferred");
    return &world->deferred;
}

TpEntity tp_defer_create(TpDeferred *deferred)
{
    if (deferred->world->in_parallel)
        g_error("a parallel query cannot create entities: their handles would depend on timing");
    TpEntity entity = tp_entity_reserve(deferred->world);
    if (entity)
        record(deferred, (Change){entity, CREATE}, NULL);
    return entity;
}

void tp_defer_destroy(TpDeferred *deferred, TpEntity entity)
{
    record(deferred, (Change){entity, DESTROY}, NULL);
}

void tp_defer_set(TpDeferred *deferred, TpEntity entity, TpTypeId type, const void *value)
{
    uint32_t size = tp_store_type(deferred->world->store, type)->size;
    record(deferred, (Change){entity, SET, type, value ? size : 0}, value);
}

void tp_defer_remove(TpDeferred *deferred, TpEntity entity, TpTypeId type)
{
    record(deferred, (Change){entity, REMOVE, type}, NULL);
}

void tp_deferred_take(TpDeferred *to, TpDeferred *from)
{
    g_autoptr(GByteArray) changes = g_steal_pointer(&from->changes);
    if (changes && to->changes)
        g_byte_array_append(to->changes, changes->data, changes->len);
    else if (changes)
        to->changes = g_steal_pointer(&changes);
}

static bool apply(TpWorld *world, const Change *change, const void *value)
{
    switch (change->action) {
    case CREATE:
        return tp_entity_realise(world, change->entity);
    case DESTROY:
        tp_destroy(world, change->entity);
        return true;
    case SET:
        return tp_set_id(world, change->entity, change->type, change->value_size ? value : NULL) ||
               !tp_alive(world, change->entity);
    default:
        return tp_remove_id(world, change->entity, change->type);
    }
}

bool tp_world_flush(TpWorld *world)
{
    bool applied = !world->holds.any || tp_holds_release(world);
    GByteArray *changes = world->deferred.changes;
    if (!changes)
        return applied;
    /* Hooks may append while this runs, so the array is indexed afresh for each change. */
    for (guint at = 0; at < changes->len;) {
        Change change;
        memcpy(&change, changes->data + at, sizeof change);
        at += sizeof change;
        applied &= apply(world, &change, changes->data + at);
        at += change.value_size;
    }
    g_byte_array_set_size(changes, 0);
    return applied;
}
