/* Queries. The world keeps, for each set of terms that it has been asked, the archetypes that
 * match. Archetypes are only ever added, so a query learns of new ones by looking at those past
 * the last that it saw. */
#include "ecs/storage.h"

typedef struct TpQuery {
    TpTerms terms;
    uint32_t archetypes_seen;
    GPtrArray *matches; /* TpArchetype */
} TpQuery;

static guint hash_terms(const void *key)
{
    const TpTerms *terms = key;
    guint hash = 0;
    for (unsigned i = 0; i < TP_MAX_TERMS; i++)
        hash = hash * 31 + terms->with[i] + ((guint)terms->without[i] << 16);
    return hash;
}

static gboolean equal_terms(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(TpTerms)) == 0;
}

static void free_query(void *query)
{
    g_ptr_array_unref(((TpQuery *)query)->matches);
    g_free(query);
}

GHashTable *tp_query_cache_new(void)
{
    return g_hash_table_new_full(hash_terms, equal_terms, NULL, free_query);
}

static bool matches(const TpTerms *terms, const TpArchetype *archetype)
{
    for (unsigned i = 0; i < TP_MAX_TERMS; i++) {
        if ((terms->with[i] && !archetype->offsets[terms->with[i]]) ||
            archetype->offsets[terms->without[i]])
            return false;
    }
    return true;
}

TpRows tp_query_terms(TpWorld *world, const TpTerms *terms)
{
    if (world->in_parallel)
        g_error("a query was started inside a parallel query");
    TpQuery *query = g_hash_table_lookup(world->queries, terms);
    if (!query) {
        query = g_new(TpQuery, 1);
        *query = (TpQuery){*terms, 0, g_ptr_array_new()};
        g_hash_table_insert(world->queries, &query->terms, query);
    }
    for (; query->archetypes_seen < world->archetype_count; query->archetypes_seen++) {
        TpArchetype *archetype = world->archetypes[query->archetypes_seen];
        if (matches(terms, archetype))
            g_ptr_array_add(query->matches, archetype);
    }
    return (TpRows){.world = world,
                    .deferred = &world->deferred,
                    .query = query,
                    .structure = world->structure};
}

bool tp_rows_next(TpRows *rows)
{
    const TpWorld *world = rows->world;
    if (G_UNLIKELY(rows->structure != world->structure))
        g_error("the world's structure changed in the middle of a query; defer the change");

    while (!rows->next_chunk) {
        const GPtrArray *archetypes = rows->query->matches;
        if (rows->next_match == archetypes->len)
            return false;
        const TpArchetype *archetype = archetypes->pdata[rows->next_match++];
        rows->next_chunk = archetype->shared->first_chunk;
        rows->columns = archetype->offsets;
    }
    const TpSharedChunk *chunk = tp_chunk_at(world, rows->next_chunk);
    rows->block = world->base + chunk->block;
    rows->count = chunk->count;
    rows->next_chunk = chunk->next;
    return true;
}
