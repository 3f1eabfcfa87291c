/* The invariants of the storage, spelt out as code. The tests run this after random operations. */
#include "ecs/storage.h"
#include <tephra/transform.h>

#define REQUIRE(condition)                                                               \
    do {                                                                                 \
        if (!(condition))                                                                \
            return tp_fail(error, TP_ERROR_INVALID, "broken invariant: %s", #condition); \
    } while (0)

static bool check_columns(const TpWorld *world, const TpArchetype *archetype, GError **error)
{
    const TpSharedColumn *columns = (const void *)(world->base + archetype->shared->columns);
    size_t end = archetype->capacity * sizeof(uint32_t);
    for (uint32_t i = 0; i < archetype->shared->column_count; i++) {
        REQUIRE(columns[i].type == archetype->types[i]);
        REQUIRE(i == 0 || columns[i].type > columns[i - 1].type);
        REQUIRE(columns[i].offset == archetype->offsets[columns[i].type]);
        REQUIRE(columns[i].offset >= end && columns[i].offset % TP_BLOCK_ALIGNMENT == 0);
        end = columns[i].offset + (size_t)archetype->capacity * columns[i].size;
    }
    REQUIRE(end <= archetype->block_size);
    return true;
}

static bool check_number(const TpWorld *world, const TpArchetype *archetype,
                         const TpSharedChunk *chunk, GError **error)
{
    uint32_t number = chunk->number;
    char *block = world->base + chunk->block;
    REQUIRE(number > 0 && number < world->shared->chunk_count);
    REQUIRE(world->homes[number].archetype == archetype && world->homes[number].block == block);
    REQUIRE(world->base + chunk->archetype == (char *)archetype->shared);
    const TpOffset *table = (const void *)(world->base + world->shared->chunks);
    REQUIRE(tp_chunk_at(world, table[number]) == chunk);
    for (unsigned type = 0; type <= tp_store_type_count(world->store); type++) {
        uint32_t offset = archetype->offsets[type];
        REQUIRE(world->head.columns[type][number] == (offset ? block + offset : NULL));
    }
    return true;
}

static bool check_rows(const TpWorld *world, const TpArchetype *archetype, uint32_t *rows,
                       GError **error)
{
    const TpSharedChunk *previous = NULL;
    TP_FOR_CHUNKS(chunk, world, archetype) {
        REQUIRE(tp_chunk_at(world, chunk->previous) == previous);
        if (!check_number(world, archetype, chunk, error))
            return false;
        REQUIRE(chunk->block % TP_BLOCK_ALIGNMENT == 0);
        REQUIRE(chunk->count > 0 && chunk->count <= archetype->capacity);
        REQUIRE(chunk->count == archetype->capacity || !chunk->next);
        const uint32_t *slots = (const void *)(world->base + chunk->block);
        for (uint32_t row = 0; row < chunk->count; row++) {
            REQUIRE(slots[row] < world->head.record_count);
            const TpRecord *record = &world->head.records[slots[row]];
            REQUIRE(record->place == (chunk->number << TP_ROW_BITS | row));
        }
        *rows += chunk->count;
        previous = chunk;
    }
    REQUIRE(archetype->last == previous);
    REQUIRE(archetype->last_block == (previous ? world->base + previous->block : NULL));
    REQUIRE(archetype->last_count == (previous ? previous->count : archetype->capacity));
    REQUIRE(archetype->last_place == (previous ? previous->number << TP_ROW_BITS : 0));
    return true;
}

static bool check_slots(const TpWorld *world, GError **error)
{
    uint32_t record_count = world->head.record_count;
    REQUIRE(world->shared->record_count == record_count && record_count <= world->record_capacity);
    g_autofree bool *listed = g_new0(bool, record_count);
    for (uint32_t i = 0; i < world->free_count; i++) {
        uint32_t slot = world->free_slots[i];
        REQUIRE(slot < record_count && !listed[slot] && world->head.records[slot].place == 0);
        listed[slot] = true;
    }
    REQUIRE(world->free_count + world->count + world->idle_slots == record_count);
    return true;
}

static bool check_children(const TpWorld *world, TpEntity parent, uint32_t *linked, GError **error)
{
    TpEntity previous = 0;
    for (TpEntity child = tp_first_child(world, parent); child;
         child = tp_next_sibling(world, child)) {
        const TpParent *link = tp_get(world, child, TpParent);
        REQUIRE(link && link->parent == parent && link->previous == previous);
        REQUIRE(tp_has(world, child, TpIdentity) && tp_has(world, child, WorldTransform));
        REQUIRE(!previous || tp_order(world, previous) <= tp_order(world, child));
        previous = child;
        ++*linked;
    }
    const TpChildren *children = tp_get(world, parent, TpChildren);
    REQUIRE(!children || children->last == previous);
    return true;
}

static bool check_entities(const TpWorld *world, GError **error)
{
    g_autoptr(GArray) entities = tp_world_entities(world);
    REQUIRE(entities->len == world->count);
    uint32_t with_id = 0, with_parent = 0, linked = 0;
    for (guint i = 0; i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        TpIdBuffer buffer;
        const char *id = tp_id(world, entity, buffer);
        REQUIRE(tp_find_id(world, id) == entity);
        with_id += id != buffer;
        with_parent += tp_has(world, entity, TpParent);
        unsigned depth = 0;
        for (TpEntity above = entity; above; above = tp_parent(world, above), depth++)
            REQUIRE(tp_alive(world, above) && depth < TP_MAX_TREE_DEPTH);
        if (!check_children(world, entity, &linked, error))
            return false;
    }
    REQUIRE(with_id == g_hash_table_size(world->slots_by_id));
    REQUIRE(with_parent == linked);
    return true;
}

bool tp_world_check(const TpWorld *world, GError **error)
{
    uint32_t rows = 0;
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const TpArchetype *archetype = world->archetypes[i];
        if (!check_columns(world, archetype, error) || !check_rows(world, archetype, &rows, error))
            return false;
    }
    REQUIRE(rows == world->count);
    return check_slots(world, error) && check_entities(world, error);
}
