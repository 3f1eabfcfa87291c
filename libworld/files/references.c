/* A reference is a handle, which means something in one world only. Whatever copies entities
 * therefore passes each reference through a map from the originals to their copies. */
#include "references.h"
#include "kept.h"
#include "prefabs.h"

#include <string.h>
#include <tephra/scene.h>

bool tp_fail_arena_full(GError **error)
{
    return tp_fail(error, TP_ERROR_LIMIT, "the arena is full");
}

void tp_component_copy(TpAnyComponent *copy, const TpType *type, const void *value)
{
    if (type->size)
        memcpy(copy->bytes, value, type->size);
}

bool tp_type_has_references(const TpType *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].kind == TP_KIND_ENTITY)
            return true;
    }
    return false;
}

static void redirect_each(TpEntity *entities, size_t count, TpRedirect redirect, void *context)
{
    for (size_t i = 0; i < count; i++) {
        if (entities[i])
            entities[i] = redirect(entities[i], context);
    }
}

static bool redirect_list(TpStore *store, TpList *list, TpRedirect redirect, void *context)
{
    size_t size;
    const void *items = tp_list_items(store, *list, &size);
    if (size == 0)
        return true;
    g_autofree TpEntity *entities = g_memdup2(items, size);
    redirect_each(entities, size / sizeof *entities, redirect, context);
    *list = tp_list(store, entities, size);
    return list->handle != 0;
}

bool tp_references_redirect(TpStore *store, const TpType *type, void *value, TpRedirect redirect,
                            void *context)
{
    bool fits = true;
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        void *member = (char *)value + field->offset;
        if (field->kind == TP_KIND_ENTITY && field->shape == TP_SHAPE_LIST)
            fits &= redirect_list(store, member, redirect, context);
        else if (field->kind == TP_KIND_ENTITY)
            redirect_each(member, field->count, redirect, context);
    }
    return fits;
}

bool tp_entity_copy_contents(const TpWorld *from_world, TpEntity from, TpWorld *to_world,
                             TpEntity to, TpRedirect redirect, void *context)
{
    TpStore *store = tp_world_store(to_world);
    TpAnyComponent value;
    for (const TpTypeId *id = tp_types_of(from_world, from); *id; id++) {
        const TpType *type = tp_store_type(store, *id);
        if (type->flags & TP_TYPE_HIDDEN)
            continue;
        tp_component_copy(&value, type, tp_get_id(from_world, from, *id, type->size));
        if (!tp_references_redirect(store, type, &value, redirect, context) ||
            !tp_set_id(to_world, to, *id, &value))
            return false;
    }
    return tp_set_name(to_world, to, tp_name(from_world, from));
}

bool tp_entity_copy_whole(const TpWorld *from_world, TpEntity from, TpWorld *to_world, TpEntity to,
                          TpRedirect redirect, void *context, GError **error)
{
    const TpPrefabLink *link = tp_get(from_world, from, TpPrefabLink);
    const TpKept *kept = tp_get(from_world, from, TpKept);
    if (!tp_entity_copy_contents(from_world, from, to_world, to, redirect, context) ||
        (link && !tp_set_id(to_world, to, TP_ID(TpPrefabLink), link)) ||
        (kept && !tp_set_id(to_world, to, TP_ID(TpKept), kept)))
        return tp_fail_arena_full(error);
    TpEntity parent = tp_parent(from_world, from);
    return tp_set_parent(to_world, to, parent ? redirect(parent, context) : 0, error) &&
           (tp_set_order(to_world, to, tp_order(from_world, from)) || tp_fail_arena_full(error));
}

typedef struct {
    const TpWorld *world;
    TpEntity root;
    bool found;
} Search;

bool tp_tree_contains(const TpWorld *world, TpEntity root, TpEntity entity)
{
    while (entity && entity != root)
        entity = tp_parent(world, entity);
    return entity != 0;
}

static TpEntity note_if_inside(TpEntity entity, void *context)
{
    Search *search = context;
    search->found = search->found || tp_tree_contains(search->world, search->root, entity);
    return entity;
}

GArray *tp_entities_referring(const TpWorld *world, TpEntity root)
{
    TpStore *store = tp_world_store(world);
    GArray *referring = g_array_new(false, false, sizeof(TpEntity));
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    TpAnyComponent value;

    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        const TpType *type = tp_store_type(store, id);
        if (type->flags & TP_TYPE_HIDDEN || !tp_type_has_references(type))
            continue;
        /* A query changes nothing but the world's cache of queries. */
        TpRows rows = tp_query((TpWorld *)world, .with = {id});
        while (tp_rows_next(&rows)) {
            const char *column = tp_column_id(&rows, id);
            for (uint32_t row = 0; row < rows.count; row++) {
                TpEntity entity = tp_rows_entity(&rows, row);
                Search search = {world, root};
                tp_component_copy(&value, type, column + (size_t)row * type->size);
                tp_references_redirect(store, type, &value, note_if_inside, &search);
                if (search.found && !tp_tree_contains(world, root, entity) &&
                    g_hash_table_add(slots, GUINT_TO_POINTER((uint32_t)entity)))
                    g_array_append_val(referring, entity);
            }
        }
    }
    return referring;
}
