/* Queries that hold their rows. New rows are only ever appended, so a query can outlive a change if
 * it has its own list of chunks and counts, and no row within those counts moves. Each chunk notes
 * how many of its rows are held. A component for a held entity waits in a block of its own, where
 * tp_get() finds it, until the flush. A loop may be left early, and nothing says so: its rows then
 * stay held until the flush too. */
#include "ecs/storage.h"

typedef struct Waiting {
    TpEntity entity;
    TpTypeId type;
    struct Waiting *earlier; /* of the same entity */
    _Alignas(TP_BLOCK_ALIGNMENT) char value[];
} Waiting;

void tp_holds_init(TpHolds *holds)
{
    *holds = (TpHolds){
        .visits = g_array_new(false, false, sizeof(TpVisit)),
        .rows = g_array_new(false, true, sizeof(uint32_t)),
        .waiting = g_ptr_array_new_with_free_func(g_aligned_free),
        .latest = g_hash_table_new(g_int64_hash, g_int64_equal),
    };
}

void tp_holds_clear(TpHolds *holds)
{
    g_array_unref(holds->visits);
    g_array_unref(holds->rows);
    g_hash_table_unref(holds->latest);
    g_ptr_array_unref(holds->waiting);
}

TpRows tp_query_holding(TpWorld *world, const TpTerms *terms)
{
    TpHolds *holds = &world->holds;
    TpRows rows = tp_query_terms(world, terms);
    rows.changes = &holds->releases;
    rows.changes_seen = holds->releases;
    const TpVisit *visits = (const TpVisit *)rows.visits->data;
    g_array_set_size(holds->rows, world->shared->chunk_count);
    for (uint32_t i = 0; i < rows.end_visit; i++)
        g_array_index(holds->rows, uint32_t, visits[i].chunk) = visits[i].count;

    rows.first_visit = rows.next_visit = holds->visits->len;
    rows.visits = g_array_append_vals(holds->visits, visits, rows.end_visit);
    rows.end_visit = holds->visits->len;
    rows.is_holding = true;
    holds->open++;
    holds->any = true;
    return rows;
}

static void let_go(TpHolds *holds)
{
    holds->open = 0;
    holds->any = holds->waiting->len > 0;
    g_array_set_size(holds->visits, 0);
    g_array_set_size(holds->rows, 0);
}

void tp_holds_end_query(TpRows *rows)
{
    TpHolds *holds = &rows->world->holds;
    rows->is_holding = false;
    if (holds->open == 0 || --holds->open == 0)
        let_go(holds);
    else if (rows->end_visit == holds->visits->len)
        g_array_set_size(holds->visits, rows->first_visit);
}

bool tp_holds_have(const TpWorld *world, TpEntity entity)
{
    const TpHolds *holds = &world->holds;
    uint32_t place = world->head.records[(uint32_t)entity].place;
    uint32_t chunk = place >> TP_ROW_BITS;
    return (chunk < holds->rows->len &&
            (place & TP_ROW_MASK) < g_array_index(holds->rows, uint32_t, chunk)) ||
           g_hash_table_contains(holds->latest, &entity);
}

void *tp_get_waiting(const TpWorld *world, TpEntity entity, TpTypeId type)
{
    Waiting *each = g_hash_table_lookup(world->holds.latest, &entity);
    while (each && each->type != type)
        each = each->earlier;
    return each ? each->value : NULL;
}

void *tp_holds_add(TpWorld *world, TpEntity entity, TpTypeId type, const void *value)
{
    TpHolds *holds = &world->holds;
    const TpType *declared = tp_store_type(world->store, type);
    void *present = tp_get_id(world, entity, type, declared->size);
    if (present)
        return value ? memmove(present, value, declared->size) : present;

    Waiting *new = g_aligned_alloc(1, sizeof *new + declared->size, _Alignof(Waiting));
    *new = (Waiting){entity, type, g_hash_table_lookup(holds->latest, &entity)};
    if (declared->size > 0)
        memcpy(new->value, value ?: declared->defaults, declared->size);
    g_ptr_array_add(holds->waiting, new);
    g_hash_table_replace(holds->latest, &new->entity, new);
    world->head.has_waiting = true;
    return new->value;
}

bool tp_holds_release(TpWorld *world)
{
    TpHolds *holds = &world->holds;
    holds->releases += holds->open > 0;
    let_go(holds);
    holds->any = world->head.has_waiting = false;
    g_hash_table_remove_all(holds->latest);
    bool added = true;
    for (guint i = 0; i < holds->waiting->len; i++) {
        const Waiting *each = holds->waiting->pdata[i];
        added &= tp_set_id(world, each->entity, each->type, each->value) != NULL;
    }
    g_ptr_array_set_size(holds->waiting, 0);
    return added;
}
