/* Archetypes: one for each set of types that a world has seen, with a list of chunks. A chunk is
 * one block that holds a packed, 64-byte-aligned column for each type. Each archetype has a direct
 * table from type to column and to neighbouring archetype, so the hot paths search nothing. */
#include "ecs/storage.h"

/* Chosen by measurement; see docs/world.md. */
#ifndef TP_CHUNK_SIZE
#define TP_CHUNK_SIZE (256 * 1024)
#endif

/* Very large components get a larger block instead of fewer rows than this. */
#define LEAST_ROWS 16

static size_t count_types(const TpTypeId *types)
{
    size_t count = 0;
    while (types[count])
        count++;
    return count;
}

static guint hash_types(const void *key)
{
    guint hash = 0;
    for (const TpTypeId *type = key; *type; type++)
        hash = hash * 2654435761u + *type;
    return hash;
}

static gboolean equal_types(const void *a, const void *b)
{
    size_t count = count_types(a);
    return count == count_types(b) && memcmp(a, b, count * sizeof(TpTypeId)) == 0;
}

/* Never 0 bytes, which the block allocator does not give. */
static size_t shared_columns_size(size_t count)
{
    return MAX(count, 1) * sizeof(TpSharedColumn);
}

static void lay_out(const TpStore *store, TpArchetype *archetype, TpSharedColumn *shared_columns)
{
    size_t count = archetype->shared->column_count;
    size_t row_size = sizeof(uint32_t);
    size_t sized_columns = 1;
    for (size_t i = 0; i < count; i++) {
        size_t size = tp_store_type(store, archetype->types[i])->size;
        row_size += size;
        sized_columns += size > 0;
    }

    /* Columns that start on a page touch the fewest pages while the chunk is nearly empty. Aligning
     * each wastes less than one unit of alignment. */
    size_t alignment = sized_columns * TP_PAGE <= TP_CHUNK_SIZE / 4 ? TP_PAGE : TP_BLOCK_ALIGNMENT;
    size_t padding = MIN(sized_columns * alignment, TP_CHUNK_SIZE);
    size_t rows = CLAMP((TP_CHUNK_SIZE - padding) / row_size, LEAST_ROWS, TP_ROW_MASK + 1);
    size_t end = tp_align_up(rows * sizeof(uint32_t), alignment);
    for (size_t i = 0; i < count; i++) {
        const TpType *type = tp_store_type(store, archetype->types[i]);
        shared_columns[i] = (TpSharedColumn){.type = type->id, .size = type->size, .offset = end};
        archetype->offsets[type->id] = end;
        if (type->size > 0)
            archetype->columns[archetype->column_count++] = (TpColumn){
                .offset = end, .size = type->size, .type = type->id, .defaults = type->defaults};
        end = tp_align_up(end + rows * type->size, alignment);
    }
    archetype->capacity = archetype->shared->capacity = archetype->last_count = rows;
    archetype->block_size = MAX(end, TP_CHUNK_SIZE);
}

TpArchetype *tp_archetype_new(TpWorld *world, const TpTypeId *types)
{
    TpStore *store = world->store;
    size_t count = count_types(types);
    TpSharedArchetype *shared = tp_slab_new(&store->archetypes, TpSharedArchetype);
    if (!shared)
        return NULL;
    shared->column_count = count;
    shared->columns = tp_blocks_alloc(&store->blocks, shared_columns_size(count));
    if (!shared->columns) {
        tp_slab_free(&store->archetypes, shared);
        return NULL;
    }

    TpArchetype *archetype = g_new0(TpArchetype, 1);
    archetype->shared = shared;
    archetype->type_count = count;
    archetype->types = g_memdup2(types, (count + 1) * sizeof *types);
    archetype->columns = g_new(TpColumn, count);
    lay_out(store, archetype, tp_arena_at(&store->arena, shared->columns));
    tp_archetype_review(world, archetype);
    return archetype;
}

void tp_archetype_free(TpWorld *world, TpArchetype *archetype)
{
    TpStore *store = world->store;
    while (archetype->last)
        tp_chunk_drop(world, archetype);
    tp_blocks_free(&store->blocks, archetype->shared->columns,
                   shared_columns_size(archetype->shared->column_count));
    tp_slab_free(&store->archetypes, archetype->shared);
    g_free(archetype->types);
    g_free(archetype->columns);
    g_free(archetype);
}

static TpArchetype *create_archetype(TpWorld *world, const TpTypeId *types)
{
    uint32_t index = world->archetype_count;
    TpArchetype *archetype = index < TP_MAX_ARCHETYPES ? tp_archetype_new(world, types) : NULL;
    if (!archetype)
        return NULL;
    world->archetypes = g_renew(TpArchetype *, world->archetypes, ++world->archetype_count);
    world->archetypes[index] = archetype;
    g_hash_table_insert(world->archetypes_by_types, archetype->types, archetype);
    return archetype;
}

void tp_archetype_review(const TpWorld *world, TpArchetype *archetype)
{
    archetype->attended = false;
    for (const TpTypeId *type = archetype->types; *type; type++) {
        const TpAdoptedType *adopted = world->store->types[*type];
        archetype->attended |= adopted->added || adopted->removed || *type == TP_ID(TpIdentity) ||
                               *type == TP_ID(TpChildren);
    }
}

TpArchetype *tp_archetype_find(TpWorld *world, const TpTypeId *types)
{
    TpArchetype *archetype = g_hash_table_lookup(world->archetypes_by_types, types);
    return archetype ? archetype : create_archetype(world, types);
}

TpArchetype *tp_archetype_link(TpWorld *world, TpArchetype *from, TpTypeId type)
{
    if (type == 0 || type > tp_store_type_count(world->store))
        g_error("component type %u has not been adopted by this store", type);

    g_autofree TpTypeId *types = g_new(TpTypeId, from->shared->column_count + 2);
    const TpTypeId *in = from->types;
    TpTypeId *out = types;
    while (*in && *in < type)
        *out++ = *in++;
    if (*in == type)
        in++;
    else
        *out++ = type;
    memcpy(out, in, (count_types(in) + 1) * sizeof *in);

    TpArchetype *to = tp_archetype_find(world, types);
    if (to) {
        from->toggled[type] = to;
        to->toggled[type] = from;
    }
    return to;
}

bool tp_archetypes_init(TpWorld *world)
{
    world->archetypes_by_types = g_hash_table_new(hash_types, equal_types);
    world->empty = create_archetype(world, TP_TYPES(0));
    return world->empty != NULL;
}

void tp_archetypes_clear(TpWorld *world)
{
    for (uint32_t i = 0; i < world->archetype_count; i++)
        tp_archetype_free(world, world->archetypes[i]);
    g_clear_pointer(&world->archetypes_by_types, g_hash_table_unref);
    g_free(world->archetypes);
}
