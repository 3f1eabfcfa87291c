/* Chunks. Each has a small number within its world, and each type has a table from that number to
 * its column. An entity's record then fits in 8 bytes, and finding a component is two loads. */
#include "ecs/storage.h"

#define INITIAL_CHUNKS 64
#define MAX_CHUNKS (1u << (32 - TP_ROW_BITS))

static void *grow_zeroed(void *array, size_t old_size, size_t size)
{
    char *grown = g_realloc(array, size);
    memset(grown + old_size, 0, size - old_size);
    return grown;
}

static bool grow_tables(TpWorld *world)
{
    TpBlocks *blocks = &world->store->blocks;
    size_t old = world->chunk_capacity;
    size_t capacity = MAX(old * 2, INITIAL_CHUNKS);
    TpOffset table = capacity <= MAX_CHUNKS ? tp_blocks_alloc(blocks, capacity * sizeof table) : 0;
    if (!table)
        return false;
    if (old > 0) {
        memcpy(world->base + table, world->base + world->shared->chunks, old * sizeof table);
        tp_blocks_free(blocks, world->shared->chunks, old * sizeof table);
    }
    world->shared->chunks = table;
    world->chunk_capacity = capacity;
    world->homes = grow_zeroed(world->homes, old * sizeof(TpHome), capacity * sizeof(TpHome));

    char **no_columns = g_new0(char *, capacity);
    for (char ***columns = world->head.columns; columns < world->head.columns + TP_MAX_TYPES;
         columns++)
        *columns = *columns == world->no_columns
                       ? no_columns
                       : grow_zeroed(*columns, old * sizeof(char *), capacity * sizeof(char *));
    g_free(world->no_columns);
    world->no_columns = no_columns;
    return true;
}

bool tp_chunks_init(TpWorld *world)
{
    world->free_chunks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    world->shared->chunk_count = 1;
    return grow_tables(world);
}

void tp_chunks_clear(TpWorld *world)
{
    for (unsigned type = 0; type < TP_MAX_TYPES; type++) {
        if (world->head.columns[type] != world->no_columns)
            g_free(world->head.columns[type]);
    }
    if (world->shared->chunks)
        tp_blocks_free(&world->store->blocks, world->shared->chunks,
                       world->chunk_capacity * sizeof(TpOffset));
    g_clear_pointer(&world->free_chunks, g_array_unref);
    g_free(world->no_columns);
    g_free(world->homes);
}

static uint32_t take_number(TpWorld *world)
{
    GArray *spare = world->free_chunks;
    if (spare->len == 0)
        return world->shared->chunk_count++;
    uint32_t number = g_array_index(spare, uint32_t, spare->len - 1);
    g_array_set_size(spare, spare->len - 1);
    return number;
}

static void enter_chunk(TpWorld *world, TpArchetype *archetype, TpSharedChunk *chunk)
{
    char *block = world->base + chunk->block;
    ((TpOffset *)(world->base + world->shared->chunks))[chunk->number] =
        (char *)chunk - world->base;
    world->homes[chunk->number] = (TpHome){block, archetype};
    for (const TpTypeId *type = archetype->types; *type; type++) {
        char ***columns = &world->head.columns[*type];
        if (*columns == world->no_columns)
            *columns = g_new0(char *, world->chunk_capacity);
        (*columns)[chunk->number] = block + archetype->offsets[*type];
    }
}

static void set_last(const TpWorld *world, TpArchetype *archetype, TpSharedChunk *chunk)
{
    archetype->last = chunk;
    archetype->last_block = chunk ? world->base + chunk->block : NULL;
    archetype->last_place = chunk ? chunk->number << TP_ROW_BITS : 0;
    archetype->last_count = chunk ? chunk->count : archetype->capacity;
}

bool tp_chunk_add(TpWorld *world, TpArchetype *archetype)
{
    TpStore *store = world->store;
    if (world->free_chunks->len == 0 && world->shared->chunk_count == world->chunk_capacity &&
        !grow_tables(world))
        return false;
    TpOffset offset = tp_pool_alloc(&store->chunks);
    if (!offset)
        return false;
    TpOffset block = tp_blocks_alloc(&store->blocks, archetype->block_size);
    if (!block) {
        tp_pool_free(&store->chunks, offset);
        return false;
    }

    TpSharedChunk *chunk = tp_chunk_at(world, offset);
    *chunk = (TpSharedChunk){
        .block = block,
        .archetype = tp_arena_offset(&store->arena, archetype->shared),
        .number = take_number(world),
    };
    enter_chunk(world, archetype, chunk);
    if (archetype->last) {
        chunk->previous = tp_arena_offset(&store->arena, archetype->last);
        archetype->last->next = offset;
    } else {
        archetype->shared->first_chunk = offset;
    }
    set_last(world, archetype, chunk);
    return true;
}

void tp_chunk_drop(TpWorld *world, TpArchetype *archetype)
{
    TpStore *store = world->store;
    TpSharedChunk *chunk = archetype->last;
    set_last(world, archetype, tp_chunk_at(world, chunk->previous));
    if (archetype->last)
        archetype->last->next = 0;
    else
        archetype->shared->first_chunk = 0;

    for (const TpTypeId *type = archetype->types; *type; type++)
        world->head.columns[*type][chunk->number] = NULL;
    g_array_append_val(world->free_chunks, chunk->number);
    tp_blocks_free(&store->blocks, chunk->block, archetype->block_size);
    chunk->count = 0; /* tools still find it in the table, until its number is used again */
    tp_pool_free(&store->chunks, tp_arena_offset(&store->arena, chunk));
}
