/* A world's life: its place in the arena's table, its array of records, and copying it. */
#include "ecs/storage.h"

#define CHANGES_SIZE (TP_CHANGE_RING * sizeof(TpEntity))
#define INITIAL_RECORDS 1024

static TpWorld *fail_full(GError **error)
{
    tp_fail(error, TP_ERROR_LIMIT, "the arena has no room for another world");
    return NULL;
}

TpWorld *tp_world_new(TpStore *store, GError **error)
{
    unsigned place = 0;
    while (place < TP_MAX_WORLDS && store->worlds[place])
        place++;
    if (place == TP_MAX_WORLDS) {
        tp_fail(error, TP_ERROR_LIMIT, "there can be at most %d worlds at once", TP_MAX_WORLDS);
        return NULL;
    }

    g_autoptr(TpWorld) world = g_new(TpWorld, 1);
    *world = (TpWorld){
        .base = store->arena.base,
        .shared = &store->shared->worlds[place],
        .store = store,
        .queries = tp_query_cache_new(),
        .slots_by_id = g_hash_table_new(NULL, NULL),
        .unsorted = g_array_new(FALSE, FALSE, sizeof(TpEntity)),
        .deferred.world = world,
    };
    store->worlds[place] = world;
    tp_holds_init(&world->holds);

    tp_world_begin_write(world);
    world->shared->id = ++store->last_world_id;
    world->shared->changes = tp_blocks_alloc(&store->blocks, CHANGES_SIZE);
    world->changes = tp_arena_at(&store->arena, world->shared->changes);
    bool made = world->shared->changes && tp_chunks_init(world) && tp_archetypes_init(world);
    tp_world_end_write(world);
    return made ? g_steal_pointer(&world) : fail_full(error);
}

void tp_world_free(TpWorld *world)
{
    if (!world)
        return;
    TpStore *store = world->store;
    TpSharedWorld *shared = world->shared;
    tp_world_begin_write(world);
    tp_archetypes_clear(world);
    tp_chunks_clear(world);
    if (shared->records)
        tp_blocks_free(&store->blocks, shared->records, world->record_capacity * sizeof(TpRecord));
    if (shared->changes)
        tp_blocks_free(&store->blocks, shared->changes, CHANGES_SIZE);
    /* The sequence carries on, so that a reader notices when the place is used again. */
    memset(&shared->id, 0, sizeof *shared - offsetof(TpSharedWorld, id));
    tp_sequence_close(&shared->sequence);

    store->worlds[shared - store->shared->worlds] = NULL;
    g_hash_table_unref(world->queries);
    g_hash_table_unref(world->slots_by_id);
    g_array_unref(world->unsorted);
    tp_holds_clear(&world->holds);
    g_free(world->free_slots);
    g_clear_pointer(&world->deferred.changes, g_byte_array_unref);
    g_free(world);
}

bool tp_world_reserve_records(TpWorld *world, uint64_t count)
{
    if (count <= world->record_capacity)
        return true;
    if (count > INT32_MAX)
        return false;
    size_t capacity = MAX(world->record_capacity, INITIAL_RECORDS);
    while (capacity < count)
        capacity *= 2;

    TpBlocks *blocks = &world->store->blocks;
    TpOffset offset = tp_blocks_alloc(blocks, capacity * sizeof(TpRecord));
    if (!offset)
        return false;
    TpRecord *records = tp_arena_at(blocks->arena, offset);
    if (world->head.records) {
        memcpy(records, world->head.records, world->head.record_count * sizeof(TpRecord));
        tp_blocks_discard(blocks, world->shared->records, world->record_capacity * sizeof *records);
    }
    world->head.records = records;
    world->shared->records = offset;
    world->record_capacity = capacity;
    return true;
}

static bool copy_rows(TpWorld *copy, const TpWorld *world, const TpArchetype *from)
{
    /* Empty archetypes are copied too, so that queries go through both worlds in one order. */
    TpArchetype *to = tp_archetype_find(copy, from->types);
    if (!to)
        return false;
    TP_FOR_CHUNKS(chunk, world, from) {
        if (!tp_chunk_add(copy, to))
            return false;
        const char *source = world->base + chunk->block;
        char *target = copy->base + to->last->block;
        to->last_count = to->last->count = chunk->count;
        memcpy(target, source, chunk->count * sizeof(uint32_t));
        for (uint32_t i = 0; i < from->column_count; i++) {
            const TpColumn *column = &from->columns[i];
            memcpy(target + column->offset, source + column->offset,
                   (size_t)chunk->count * column->size);
        }
        for (uint32_t row = 0; row < chunk->count; row++)
            copy->head.records[((const uint32_t *)source)[row]].place =
                to->last->number << TP_ROW_BITS | row;
    }
    return true;
}

static bool copy_storage(TpWorld *copy, const TpWorld *world)
{
    uint32_t record_count = world->head.record_count;
    if (!tp_world_reserve_records(copy, record_count))
        return false;
    if (record_count > 0)
        memcpy(copy->head.records, world->head.records, record_count * sizeof(TpRecord));
    copy->head.record_count = copy->shared->record_count = record_count;
    copy->free_slots = g_memdup2(world->free_slots, world->free_count * sizeof(uint32_t));
    copy->free_count = copy->free_capacity = world->free_count;
    copy->count = world->count;
    copy->idle_slots = world->idle_slots;
    copy->last_root_order = world->last_root_order;
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        if (!copy_rows(copy, world, world->archetypes[i]))
            return false;
    }
    return true;
}

TpWorld *tp_world_copy(const TpWorld *world, GError **error)
{
    g_autoptr(TpWorld) copy = tp_world_new(world->store, error);
    if (!copy)
        return NULL;
    tp_tree_settle(world);
    tp_world_begin_write(copy);
    bool copied = copy_storage(copy, world);
    tp_world_end_write(copy);
    if (!copied)
        return fail_full(error);

    GHashTableIter ids;
    void *id, *slot;
    g_hash_table_iter_init(&ids, world->slots_by_id);
    while (g_hash_table_iter_next(&ids, &id, &slot))
        g_hash_table_insert(copy->slots_by_id, id, slot);

    const GByteArray *pending = world->deferred.changes;
    if (pending)
        copy->deferred.changes =
            g_byte_array_append(g_byte_array_new(), pending->data, pending->len);
    return g_steal_pointer(&copy);
}

TpStore *tp_world_store(const TpWorld *world)
{
    return world->store;
}

uint32_t tp_world_id(const TpWorld *world)
{
    return world->shared->id;
}

uint32_t tp_world_count(const TpWorld *world)
{
    return world->count;
}

void tp_world_begin_write(TpWorld *world)
{
    if (world->write_depth++ == 0)
        tp_sequence_open(&world->shared->sequence);
}

void tp_world_end_write(TpWorld *world)
{
    g_assert(world->write_depth > 0);
    if (--world->write_depth == 0)
        tp_sequence_close(&world->shared->sequence);
}

GArray *tp_world_entities(const TpWorld *world)
{
    GArray *entities = g_array_sized_new(FALSE, FALSE, sizeof(TpEntity), world->count);
    for (uint32_t slot = 0; slot < world->head.record_count; slot++) {
        TpEntity entity = tp_slot_entity(world, slot);
        if (world->head.records[slot].place)
            g_array_append_val(entities, entity);
    }
    return entities;
}
