/* The parts of <tephra/world.h> that are too hot for a call. Nothing here is for direct use. */
#pragma once

#include <string.h>

#define TP_ROW_BITS 14
#define TP_ROW_MASK ((1u << TP_ROW_BITS) - 1)

/* Where an entity's row is. In the arena; written by the game, read by tools. */
typedef struct {
    uint32_t generation; /* of the entity in this slot, or of the next one */
    uint32_t place;      /* chunk << TP_ROW_BITS | row; 0 while the slot is not alive */
} TpRecord;

/* How every TpWorld begins. */
typedef struct {
    TpRecord *records;
    uint32_t record_count;
    bool has_waiting;             /* components, for entities that a query holds */
    uint64_t structure;           /* counts structural changes */
    char **columns[TP_MAX_TYPES]; /* [type][chunk]; NULL where the chunk has no such column */
} TpWorldHead;

__attribute__((pure, cold)) void *tp_get_waiting(const TpWorld *world, TpEntity entity,
                                                 TpTypeId type);

static inline void *tp_get_id(const TpWorld *world, TpEntity entity, TpTypeId type, size_t size)
{
    /* Loaded before any branch, so that a loop loads them once. */
    const TpWorldHead *head = (const TpWorldHead *)world;
    const TpRecord *records = head->records;
    char *const *columns = head->columns[type];
    if (G_UNLIKELY((uint32_t)entity >= head->record_count))
        return NULL;
    TpRecord record = records[(uint32_t)entity];
    char *column = columns[record.place >> TP_ROW_BITS];
    if (G_UNLIKELY(record.generation != (uint32_t)(entity >> 32) || !column))
        return head->has_waiting ? tp_get_waiting(world, entity, type) : NULL;
    return column + (record.place & TP_ROW_MASK) * size;
}

/* A new entity whose columns are yet to be written. */
typedef struct {
    TpEntity entity;
    uint32_t place;
    bool may_have_hooks;
} TpBlank;

TpBlank tp_create_blank(TpWorld *world, const TpTypeId *types, size_t count);
void tp_run_added_hooks(TpWorld *world, TpEntity entity);

/* Inlined, the sizes are constants and the values go from registers straight to their columns. */
__attribute__((always_inline)) static inline TpEntity
tp_create_with(TpWorld *world, const TpValue *values, size_t count)
{
    g_assert(count > 0 && count <= TP_MAX_VALUES);
    TpTypeId types[TP_MAX_VALUES];
    _Pragma("GCC unroll 8")
    for (size_t i = 0; i < count; i++)
        types[i] = values[i].type;
    TpBlank blank = tp_create_blank(world, types, count);
    if (G_UNLIKELY(!blank.entity))
        return 0;

    const TpWorldHead *head = (const TpWorldHead *)world;
    char *columns[TP_MAX_VALUES];
    _Pragma("GCC unroll 8")
    for (size_t i = 0; i < count; i++)
        columns[i] = head->columns[values[i].type][blank.place >> TP_ROW_BITS];
    size_t row = blank.place & TP_ROW_MASK;
    _Pragma("GCC unroll 8")
    for (size_t i = 0; i < count; i++)
        memcpy(columns[i] + row * values[i].size, values[i].value, values[i].size);
    if (G_UNLIKELY(blank.may_have_hooks))
        tp_run_added_hooks(world, blank.entity);
    return blank.entity;
}

static inline void tp_rows_check(const TpRows *rows)
{
    if (G_UNLIKELY(*rows->changes != rows->changes_seen))
        g_error("the world's structure changed in the middle of a query; defer the change");
}

static inline void *tp_column_id(const TpRows *rows, TpTypeId type)
{
    tp_rows_check(rows);
    uint32_t column = rows->columns[type];
    return column ? __builtin_assume_aligned(rows->block + column, 64) : NULL;
}

/* A block starts with the slots of its entities. */
static inline const uint32_t *tp_rows_slots(const TpRows *rows)
{
    tp_rows_check(rows);
    return (const uint32_t *)rows->block;
}

static inline TpEntity tp_rows_entity(const TpRows *rows, uint32_t row)
{
    uint32_t slot = tp_rows_slots(rows)[row];
    return (TpEntity)((const TpWorldHead *)rows->world)->records[slot].generation << 32 | slot;
}
