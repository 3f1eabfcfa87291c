/* Copies chunk by chunk, a memcpy() for each column. */
#include "ecs/reader-private.h"
#include <tephra/reader-columns.h>

typedef struct {
    const TpTypeId *types;
    unsigned type_count;
    GArray *entities;
    GByteArray *const *values;
} Output;

/* Whether the archetype has them all. */
static bool find_columns(TpAttempt *attempt, TpOffset at, const Output *output,
                         TpSharedColumn *columns)
{
    TpSharedArchetype archetype;
    tp_attempt_copy(attempt, &archetype, at, sizeof archetype);
    TpFoundRow row = {.columns = archetype.columns};
    unsigned found = 0;
    for (uint32_t i = 0; i < MIN(archetype.column_count, TP_MAX_TYPES); i++) {
        TpSharedColumn column = tp_attempt_column(attempt, &row, i);
        for (unsigned j = 0; j < output->type_count; j++) {
            if (column.type == output->types[j] && column.size <= TP_MAX_COMPONENT_SIZE) {
                columns[j] = column;
                found |= 1u << j;
            }
        }
    }
    return found == (1u << output->type_count) - 1;
}

static void copy_chunk(TpAttempt *attempt, const TpSharedChunk *chunk,
                       const TpSharedColumn *columns, Output *output)
{
    uint32_t slots[TP_ROW_MASK + 1];
    tp_attempt_copy(attempt, slots, chunk->block, chunk->count * sizeof *slots);
    guint first = output->entities->len;
    g_array_set_size(output->entities, first + chunk->count);
    for (uint32_t row = 0; row < chunk->count; row++) {
        TpRecord record;
        tp_attempt_copy(attempt, &record, attempt->world.records + slots[row] * sizeof record,
                        sizeof record);
        g_array_index(output->entities, TpEntity, first + row) =
            (TpEntity)record.generation << 32 | slots[row];
    }
    for (unsigned i = 0; i < output->type_count; i++) {
        GByteArray *values = output->values[i];
        guint start = values->len;
        guint size = chunk->count * columns[i].size;
        if (size == 0)
            continue;
        g_byte_array_set_size(values, start + size);
        tp_attempt_copy(attempt, values->data + start, chunk->block + columns[i].offset, size);
    }
}

static TpReadResult attempt_columns(TpAttempt *attempt, void *context)
{
    Output *output = context;
    g_array_set_size(output->entities, 0);
    for (unsigned i = 0; i < output->type_count; i++)
        g_byte_array_set_size(output->values[i], 0);
    const TpSharedWorld *world = &attempt->world;
    for (uint32_t number = 1; number < world->chunk_count && tp_attempt_holds(attempt); number++) {
        TpOffset at;
        TpSharedChunk chunk = {0};
        TpSharedColumn columns[TP_READER_MAX_COLUMNS];
        tp_attempt_copy(attempt, &at, world->chunks + number * sizeof at, sizeof at);
        if (at)
            tp_attempt_copy(attempt, &chunk, at, sizeof chunk);
        if (chunk.number != number || chunk.count == 0)
            continue;
        attempt->torn |= chunk.count > TP_ROW_MASK + 1;
        if (!attempt->torn && find_columns(attempt, chunk.archetype, output, columns))
            copy_chunk(attempt, &chunk, columns, output);
    }
    return TP_READ_OK;
}

TpReadResult tp_reader_columns(TpReader *reader, uint32_t world, const TpTypeId *types,
                               GArray *entities, GByteArray *const *values)
{
    Output output = {types, 0, entities, values};
    while (types[output.type_count])
        output.type_count++;
    g_assert(output.type_count <= TP_READER_MAX_COLUMNS);
    return tp_reader_try(reader, world, attempt_columns, &output);
}
