/* Queries. The world keeps, for each set of terms that it has been asked, the archetypes that
 * match. Archetypes are only ever added, so a query learns of new ones by looking at those past
 * the last that it saw. It also lists their chunks, until the structure changes: following the
 * chunks' own links costs several cache misses for each, which shows when they are small. */
#include "ecs/storage.h"

#define PREFETCHED_BYTES 512

typedef struct {
    TpTerms terms;
    uint32_t archetypes_seen;
    GPtrArray *matches; /* TpArchetype */
    GArray *visits;     /* TpVisit */
    uint64_t structure; /* the world's, when the visits were listed */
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
    g_array_unref(((TpQuery *)query)->visits);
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

static void review(const TpWorld *world, TpQuery *query)
{
    for (; query->archetypes_seen < world->archetype_count; query->archetypes_seen++) {
        TpArchetype *archetype = world->archetypes[query->archetypes_seen];
        if (matches(&query->terms, archetype))
            g_ptr_array_add(query->matches, archetype);
    }
    g_array_set_size(query->visits, 0);
    for (unsigned i = 0; i < query->matches->len; i++) {
        const TpArchetype *archetype = query->matches->pdata[i];
        TP_FOR_CHUNKS(chunk, world, archetype) {
            TpVisit visit = {world->base + chunk->block, archetype->offsets, chunk->count,
                             chunk->number};
            g_array_append_val(query->visits, visit);
        }
    }
    query->structure = world->head.structure;
}

TpRows tp_query_terms(TpWorld *world, const TpTerms *terms)
{
    if (world->in_parallel)
        g_error("a query was started inside a parallel query");
    TpQuery *query = g_hash_table_lookup(world->queries, terms);
    if (!query) {
        query = g_new(TpQuery, 1);
        *query =
            (TpQuery){*terms, 0, g_ptr_array_new(), g_array_new(false, false, sizeof(TpVisit))};
        g_hash_table_insert(world->queries, &query->terms, query);
        review(world, query);
    } else if (query->structure != world->head.structure) {
        review(world, query);
    }
    return (TpRows){.world = world,
                    .deferred = &world->deferred,
                    .with = query->terms.with,
                    .visits = query->visits,
                    .end_visit = query->visits->len,
                    .changes = &world->head.structure,
                    .changes_seen = world->head.structure};
}

/* The processor finds the stride within a column, but not the way to the next chunk. Inlined, since
 * gcc takes a function that only prefetches to do nothing, and drops the call. */
__attribute__((always_inline)) static inline void prefetch(const TpVisit *visit,
                                                           const TpTypeId *types)
{
    for (unsigned i = 0; i < TP_MAX_TERMS && types[i]; i++) {
        for (unsigned at = 0; at < PREFETCHED_BYTES; at += TP_BLOCK_ALIGNMENT)
            __builtin_prefetch(visit->block + visit->columns[types[i]] + at);
    }
}

bool tp_rows_next(TpRows *rows)
{
    tp_rows_check(rows);
    if (rows->next_visit == rows->end_visit) {
        if (rows->is_holding)
            tp_holds_end_query(rows);
        return false;
    }
    const TpVisit *visit = &g_array_index(rows->visits, TpVisit, rows->next_visit++);
    rows->block = visit->block;
    rows->columns = visit->columns;
    rows->count = visit->count;
    if (rows->next_visit < rows->end_visit)
        prefetch(visit + 1, rows->with);
    return true;
}

GArray *tp_world_entities_with(TpWorld *world, TpTypeId type)
{
    GArray *entities = g_array_new(false, false, sizeof(TpEntity));
    for (TpRows rows = tp_query(world, .with = {type}); tp_rows_next(&rows);) {
        for (uint32_t row = 0; row < rows.count; row++)
            g_array_append_vals(entities, &(TpEntity){tp_rows_entity(&rows, row)}, 1);
    }
    return entities;
}
