#include "ecs/storage.h"
#include <tephra/census.h>
#include <tephra/json.h>

typedef struct {
    const TpArchetype *archetype;
    uint32_t entities;
    uint32_t chunks;
} Count;

static int compare_counts(const void *a, const void *b)
{
    uint32_t one = ((const Count *)a)->entities;
    uint32_t other = ((const Count *)b)->entities;
    return (one < other) - (one > other);
}

static Count count_archetype(const TpWorld *world, const TpArchetype *archetype)
{
    Count count = {archetype};
    for (TpOffset at = archetype->shared->first_chunk; at; count.chunks++) {
        const TpSharedChunk *chunk = tp_arena_at(&world->store->arena, at);
        count.entities += chunk->count;
        at = chunk->next;
    }
    return count;
}

/* The engine's own components tell apart archetypes that would otherwise look the same. */
static void write_names(GString *out, const TpStore *store, const TpTypeId *types, bool hidden)
{
    tp_json_write_key(out, hidden ? "hidden" : "components");
    g_string_append_c(out, '[');
    for (const char *comma = ""; *types; types++) {
        const TpType *type = tp_store_type(store, *types);
        if (((type->flags & TP_TYPE_HIDDEN) != 0) != hidden)
            continue;
        g_string_append(out, comma);
        tp_json_write_string(out, type->name);
        comma = ", ";
    }
    g_string_append_c(out, ']');
}

void tp_world_write_census(const TpWorld *world, GString *out)
{
    const TpStore *store = world->store;
    g_autoptr(GArray) counts = g_array_new(false, false, sizeof(Count));
    size_t chunks = 0;
    size_t bytes = 0;
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        Count count = count_archetype(world, world->archetypes[i]);
        chunks += count.chunks;
        bytes += (size_t)count.chunks * count.archetype->block_size;
        if (count.chunks > 0)
            g_array_append_val(counts, count);
    }
    g_array_sort(counts, compare_counts);

    unsigned worlds = 0;
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++)
        worlds += store->worlds[i] != NULL;
    TpStoreUsage usage = tp_store_usage(store);
    g_string_append_printf(out,
                           "{\"entities\": %u, \"chunks\": %zu, \"bytes\": %zu, \"arena\": "
                           "{\"committed\": %zu, \"size\": %zu, \"capacity\": %zu, \"worlds\": %u, "
                           "\"types\": %u, \"texts\": %u}, \"archetypes\": [",
                           world->count, chunks, bytes, usage.committed, usage.size,
                           store->arena.capacity, worlds, tp_store_type_count(store),
                           store->texts.count);
    for (guint i = 0; i < counts->len; i++) {
        const Count *count = &g_array_index(counts, Count, i);
        const TpArchetype *archetype = count->archetype;
        g_string_append(out, i ? ", {" : "{");
        write_names(out, store, archetype->types, false);
        write_names(out, store, archetype->types, true);
        g_string_append_printf(
            out, ", \"entities\": %u, \"chunks\": %u, \"capacity\": %u, \"bytes\": %zu}",
            count->entities, count->chunks, archetype->capacity,
            (size_t)count->chunks * archetype->block_size);
    }
    g_string_append(out, "]}");
}
