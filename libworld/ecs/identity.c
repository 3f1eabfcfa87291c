/* Ids and names. Both live in a hidden component, so an entity without them costs nothing. Texts
 * are interned, so the index of ids and the search for a name compare handles only. */
#include "ecs/storage.h"

TP_HIDDEN_COMPONENT(TpIdentity, TP_FIELD(id), TP_FIELD(name), TP_FIELD(order));

/* Not printf(): a tool lists thousands of these between two writes. Returns the end. */
static char *write_decimal(char *out, uint32_t number)
{
    if (number >= 10)
        out = write_decimal(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

const char *tp_derived_id(TpEntity entity, TpIdBuffer buffer)
{
    buffer[0] = '@';
    char *dot = write_decimal(buffer + 1, (uint32_t)entity);
    *dot = '.';
    *write_decimal(dot + 1, (uint32_t)(entity >> 32)) = '\0';
    return buffer;
}

const char *tp_id(const TpWorld *world, TpEntity entity, TpIdBuffer buffer)
{
    const TpIdentity *identity = tp_get(world, entity, TpIdentity);
    if (identity && identity->id.handle)
        return tp_text_string(world->store, identity->id);
    return tp_alive(world, entity) ? tp_derived_id(entity, buffer) : NULL;
}

/* The child of an instance that was made in play is "@5.1/child", which is stored like any id. */
static bool is_derived(const char *id)
{
    return id[0] == '@' && !strchr(id, '/');
}

static TpEntity find_derived_id(const TpWorld *world, const char *id)
{
    guint64 slot = g_ascii_strtoull(id + 1, NULL, 10);
    if (slot >= world->head.record_count)
        return 0;
    TpEntity entity = tp_slot_entity(world, slot);
    TpIdBuffer buffer;
    return g_strcmp0(tp_id(world, entity, buffer), id) == 0 ? entity : 0;
}

TpEntity tp_find_id(const TpWorld *world, const char *id)
{
    if (is_derived(id))
        return find_derived_id(world, id);
    void *key = GUINT_TO_POINTER(tp_text_find(world->store, id).handle);
    void *slot;
    if (!g_hash_table_lookup_extended(world->slots_by_id, key, NULL, &slot))
        return 0;
    return tp_slot_entity(world, GPOINTER_TO_UINT(slot));
}

bool tp_set_entity_id(TpWorld *world, TpEntity entity, const char *id, GError **error)
{
    if (!tp_alive(world, entity))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the entity no longer exists");
    if (!id[0])
        return tp_fail(error, TP_ERROR_INVALID, "an id cannot be empty");
    TpEntity owner = tp_find_id(world, id);
    if (owner == entity)
        return true;
    if (owner)
        return tp_fail(error, TP_ERROR_EXISTS, "there is an entity with the id \"%s\" already", id);
    if (is_derived(id))
        return tp_fail(error, TP_ERROR_INVALID,
                       "the id \"%s\" starts with @, which is kept for entities made in play", id);

    TpText text = tp_text(world->store, id);
    TpIdentity *identity = text.handle ? tp_add(world, entity, TpIdentity) : NULL;
    if (!identity)
        return tp_fail(error, TP_ERROR_LIMIT, "the arena is full");
    tp_identity_forget(world, entity);
    identity->id = text;
    g_hash_table_insert(world->slots_by_id, GUINT_TO_POINTER(text.handle),
                        GUINT_TO_POINTER((uint32_t)entity));
    tp_tree_reordered(world, entity);
    return true;
}

void tp_identity_forget(TpWorld *world, TpEntity entity)
{
    const TpIdentity *identity = tp_get(world, entity, TpIdentity);
    if (identity && identity->id.handle)
        g_hash_table_remove(world->slots_by_id, GUINT_TO_POINTER(identity->id.handle));
}

const char *tp_name(const TpWorld *world, TpEntity entity)
{
    const TpIdentity *identity = tp_get(world, entity, TpIdentity);
    return identity ? tp_text_string(world->store, identity->name) : "";
}

bool tp_set_name(TpWorld *world, TpEntity entity, const char *name)
{
    if (strcmp(tp_name(world, entity), name) == 0)
        return tp_alive(world, entity);
    TpText text = tp_text(world->store, name);
    TpIdentity *identity = text.handle || !name[0] ? tp_add(world, entity, TpIdentity) : NULL;
    if (!identity)
        return false;
    identity->name = text;
    tp_world_announce(world, entity);
    return true;
}

TpEntity tp_find_name(const TpWorld *world, const char *name)
{
    TpText text = tp_text_find(world->store, name);
    /* A query changes nothing but the world's cache of queries. */
    TpRows rows = tp_query((TpWorld *)world, .with = {TP_ID(TpIdentity)});
    while (text.handle && tp_rows_next(&rows)) {
        const TpIdentity *identities = tp_column(&rows, TpIdentity);
        for (uint32_t i = 0; i < rows.count; i++) {
            if (identities[i].name.handle == text.handle)
                return tp_rows_entity(&rows, i);
        }
    }
    return 0;
}

TpEntity tp_find_type(const TpWorld *world, TpTypeId type)
{
    TpRows rows = tp_query((TpWorld *)world, .with = {type});
    return tp_rows_next(&rows) ? tp_rows_entity(&rows, 0) : 0;
}
