/* Moves every world's rows to the new declarations of some types. Each archetype that has one of
 * them gets a twin, laid out anew and filled with converted rows. Only when all twins are whole do
 * they take the places of the originals, so a full arena changes nothing. Rows keep their order,
 * and entities their handles. */
#include "ecs/convert.h"
#include "ecs/storage.h"

typedef struct {
    TpWorld *world;
    TpArchetype *original;
    TpArchetype *twin;
} Move;

static bool is_affected(const TpArchetype *archetype, const TpConverter *converters)
{
    for (const TpTypeId *type = archetype->types; *type; type++) {
        if (converters[*type].to)
            return true;
    }
    return false;
}

static bool copy_row(const Move *move, const TpConverter *converters, const char *block,
                     uint32_t row)
{
    TpArchetype *twin = move->twin;
    if (twin->last_count == twin->capacity && !tp_chunk_add(move->world, twin))
        return false;
    uint32_t new_row = twin->last_count++;
    twin->last->count = twin->last_count;
    ((uint32_t *)twin->last_block)[new_row] = ((const uint32_t *)block)[row];

    bool fits = true;
    for (const TpColumn *column = twin->columns; column < twin->columns + twin->column_count;
         column++) {
        const TpConverter *converter = &converters[column->type];
        size_t old_size = converter->to ? converter->from->size : column->size;
        const char *old = block + move->original->offsets[column->type] + row * old_size;
        char *new = twin->last_block + column->offset + (size_t)new_row * column->size;
        if (converter->to)
            fits &= tp_convert(converter, old, new);
        else
            memcpy(new, old, column->size);
    }
    return fits;
}

static bool fill_twin(Move *move, const TpConverter *converters)
{
    move->twin = tp_archetype_new(move->world, move->original->types);
    if (!move->twin)
        return false;
    TP_FOR_CHUNKS(chunk, move->world, move->original) {
        for (uint32_t row = 0; row < chunk->count; row++) {
            if (!copy_row(move, converters, move->world->base + chunk->block, row))
                return false;
        }
    }
    return true;
}

/* Neighbours and queries point at the original, so it is the contents that change places. */
static void take_over(const Move *move)
{
    TpWorld *world = move->world;
    TpArchetype *original = move->original;
    TpArchetype *twin = move->twin;
    g_autofree TpArchetype *old = g_memdup2(original, sizeof *original);
    TpTypeId *twin_types = twin->types;
    *original = *twin;
    original->types = old->types;
    memcpy(original->toggled, old->toggled, sizeof old->toggled);
    *twin = *old;
    twin->types = twin_types;

    TP_FOR_CHUNKS(chunk, world, original) {
        world->homes[chunk->number].archetype = original;
        const uint32_t *slots = (const uint32_t *)(world->base + chunk->block);
        for (uint32_t row = 0; row < chunk->count; row++)
            world->head.records[slots[row]].place = chunk->number << TP_ROW_BITS | row;
    }
    world->head.structure++;
}

bool tp_worlds_migrate(TpStore *store, TpAdoptedType *const *former, TpConversions *counts)
{
    g_autofree TpConverter *converters = g_new0(TpConverter, TP_MAX_TYPES);
    for (unsigned id = 1; id < TP_MAX_TYPES; id++) {
        if (former[id])
            converters[id] =
                tp_converter_new(store, &former[id]->type, &store->types[id]->type, counts);
    }

    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    bool fits = true;
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        TpWorld *world = store->worlds[i];
        size_t before = counts->converted;
        for (uint32_t k = 0; fits && world && k < world->archetype_count; k++) {
            Move move = {world, world->archetypes[k]};
            if (!is_affected(move.original, converters))
                continue;
            fits = fill_twin(&move, converters);
            if (move.twin)
                g_array_append_val(moves, move);
        }
        if (counts->converted > before)
            counts->worlds[counts->world_count++] = world;
    }
    for (guint i = 0; i < moves->len; i++) {
        const Move *move = &g_array_index(moves, Move, i);
        if (fits)
            take_over(move);
        tp_archetype_free(move->world, move->twin);
    }
    for (unsigned id = 1; id < TP_MAX_TYPES; id++)
        tp_converter_clear(&converters[id]);
    return fits;
}
