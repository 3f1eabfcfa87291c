/* The lookups of <tephra/world.h> that are too hot for a call. Nothing here is for direct use. */
#pragma once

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
    char **columns[TP_MAX_TYPES]; /* [type][chunk]; NULL where the chunk has no such column */
} TpWorldHead;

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
        return NULL;
    return column + (record.place & TP_ROW_MASK) * size;
}

static inline void *tp_column_id(const TpRows *rows, TpTypeId type)
{
    uint32_t column = rows->columns[type];
    return column ? __builtin_assume_aligned(rows->block + column, 64) : NULL;
}

/* A block starts with the slots of its entities. */
static inline TpEntity tp_rows_entity(const TpRows *rows, uint32_t row)
{
    uint32_t slot = ((const uint32_t *)rows->block)[row];
    return (TpEntity)((const TpWorldHead *)rows->world)->records[slot].generation << 32 | slot;
}
