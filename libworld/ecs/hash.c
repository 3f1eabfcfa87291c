/* A hash of all that files would hold of a world's components, and of which entities have them. */
#include "ecs/storage.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

static uint64_t mix_bytes(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, MIN(size - at, 8));
        hash = mix(hash, word);
    }
    return mix(hash, size);
}

/* A handle depends on what else the store has held, so its bytes stand for it. */
static uint64_t mix_field(uint64_t hash, const TpStore *store, const TpField *field,
                          const char *value)
{
    size_t size = tp_field_size(field);
    if (field->shape == TP_SHAPE_LIST)
        value = tp_list_items(store, *(const TpList *)value, &size);
    if (field->kind != TP_KIND_TEXT && field->kind != TP_KIND_ASSET)
        return mix_bytes(hash, value, size);
    for (size_t i = 0; i < size / sizeof(TpText); i++) {
        const char *text = tp_text_string(store, ((const TpText *)value)[i]);
        hash = mix_bytes(hash, text, strlen(text));
    }
    return hash;
}

static uint64_t hash_column(const TpWorld *world, const TpArchetype *archetype, const TpType *type)
{
    uint64_t sum = 0;
    uint64_t seed = mix_bytes(0, type->name, strlen(type->name));
    TP_FOR_CHUNKS(chunk, world, archetype) {
        const char *block = world->base + chunk->block;
        const char *value = block + archetype->offsets[type->id];
        for (uint32_t row = 0; row < chunk->count; row++, value += type->size) {
            uint64_t hash = mix(seed, tp_slot_entity(world, ((const uint32_t *)block)[row]));
            for (uint32_t i = 0; i < type->field_count; i++)
                hash =
                    mix_field(hash, world->store, &type->fields[i], value + type->fields[i].offset);
            sum += hash;
        }
    }
    return sum;
}

uint64_t tp_world_hash(const TpWorld *world)
{
    uint64_t sum = world->count;
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const TpArchetype *archetype = world->archetypes[i];
        for (const TpTypeId *id = archetype->types; *id; id++) {
            const TpType *type = tp_store_type(world->store, *id);
            if (!(type->flags & TP_TYPE_HIDDEN))
                sum += hash_column(world, archetype, type);
        }
    }
    return mix(0, sum);
}
