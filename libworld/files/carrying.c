/* Taking entities from the world of one scene to that of another. */
#include "references.h"

#include <string.h>
#include <tephra/scene.h>

typedef struct {
    const TpWorld *from;
    TpWorld *to;
    GHashTable *copies; /* from an original to its place in the list of copies */
} Carrying;

/* NULL for one that derives from a handle, and so means nothing in another world. */
static const char *lasting_id(const TpWorld *world, TpEntity entity)
{
    TpIdBuffer buffer;
    const char *id = tp_id(world, entity, buffer);
    return id && id != buffer && id[0] != '@' ? id : NULL;
}

static TpEntity counterpart(TpEntity entity, void *context)
{
    const Carrying *carrying = context;
    const TpEntity *copy = g_hash_table_lookup(carrying->copies, &entity);
    const char *id = lasting_id(carrying->from, entity);
    return copy ? *copy : id ? tp_find_id(carrying->to, id) : 0;
}

/* One of the same id keeps its handle, so that what refers to it still does. */
static TpEntity make_way(const Carrying *carrying, TpEntity original)
{
    const char *id = lasting_id(carrying->from, original);
    TpEntity copy = id ? tp_find_id(carrying->to, id) : 0;
    if (!copy) {
        copy = tp_create(carrying->to, NULL);
        return !id || tp_set_entity_id(carrying->to, copy, id, NULL) ? copy : 0;
    }
    const TpStore *store = tp_world_store(carrying->to);
    for (const TpTypeId *type = tp_types_of(carrying->to, copy); *type; type++) {
        if (!(tp_store_type(store, *type)->flags & TP_TYPE_HIDDEN))
            tp_remove_id(carrying->to, copy, *type);
    }
    return tp_set_parent(carrying->to, copy, 0, NULL) ? copy : 0;
}

static bool copy_fields(Carrying *carrying, TpEntity original, TpEntity copy)
{
    TpStore *store = tp_world_store(carrying->to);
    TpAnyComponent value;
    for (const TpTypeId *id = tp_types_of(carrying->from, original); *id; id++) {
        const TpType *type = tp_store_type(store, *id);
        if (type->flags & TP_TYPE_HIDDEN)
            continue;
        const char *bytes = tp_get_id(carrying->from, original, *id, type->size);
        tp_component_copy(&value, type, type->defaults);
        for (const TpField *field = type->fields; field < type->fields + type->field_count; field++)
            memcpy(value.bytes + field->offset, bytes + field->offset, tp_field_size(field));
        if (!tp_references_redirect(store, type, &value, counterpart, carrying) ||
            !tp_set_id(carrying->to, copy, *id, &value))
            return false;
    }
    return tp_set_name(carrying->to, copy, tp_name(carrying->from, original));
}

bool tp_entities_carry(const TpWorld *from, const TpEntity *originals, size_t count, TpWorld *to,
                       TpEntity *copies, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_int64_hash, g_int64_equal);
    Carrying carrying = {from, to, places};
    for (size_t i = 0; i < count; i++) {
        copies[i] = make_way(&carrying, originals[i]);
        if (!copies[i])
            return tp_fail_arena_full(error);
        g_hash_table_insert(places, (void *)&originals[i], &copies[i]);
    }
    /* All copies are roots now, so any child that one still has is not among them. */
    for (size_t i = 0; i < count; i++) {
        for (TpEntity child; (child = tp_first_child(to, copies[i]));)
            tp_destroy(to, child);
    }
    for (size_t i = 0; i < count; i++) {
        TpEntity above = tp_parent(from, originals[i]);
        const TpEntity *parent = g_hash_table_lookup(places, &above);
        if (!copy_fields(&carrying, originals[i], copies[i]))
            return tp_fail_arena_full(error);
        if (parent && !tp_set_parent(to, copies[i], *parent, error))
            return false;
    }
    return true;
}
