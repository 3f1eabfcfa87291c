/* The lookups of <tephra/world.h> that are too hot for a call. Nothing here is for direct use. */
#pragma once

/* Where an entity's row is. In the arena; written by the game, read by tools. */
typedef struct {
    uint32_t generation; /* of the entity in this slot, or of the next one */
    uint32_t block;      /* the chunk's columns, in units of 64 bytes; else the next free slot */
    uint16_t archetype;  /* 0 while the slot is free or only reserved */
    uint16_t row;        /* within the chunk */
} TpRecord;

/* How every TpWorld begins. */
typedef struct {
    char *base; /* of the arena */
    TpRecord *records;
    uint32_t record_count;
    /* [archetype][type]: where that column starts in a chunk's block, or 0 if there is none. */
    const uint32_t **columns;
} TpWorldHead;

static inline void *tp_get_id(const TpWorld *world, TpEntity entity, TpTypeId type, size_t size)
{
    const TpWorldHead *head = (const TpWorldHead *)world;
    if (G_UNLIKELY((uint32_t)entity >= head->record_count))
        return NULL;
    const TpRecord *record = &head->records[(uint32_t)entity];
    uint32_t column = head->columns[record->archetype][type];
    if (G_UNLIKELY(record->generation != entity >> 32) || !column)
        return NULL;
    return head->base + (size_t)record->block * 64 + column + record->row * size;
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
