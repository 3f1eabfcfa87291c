/* Texts and lists: immutable blobs, interned in one hash set and freed by mark and sweep.
 *
 * Counting references would put work into every copy and destruction of a row, and would break as
 * soon as gameplay code assigned a struct. Reflection already knows where every handle is, so an
 * occasional walk finds the live ones, and components stay plain bytes. */
#include "ecs/storage.h"

#define SHORT_BLOB_SIZE 32
#define INITIAL_CAPACITY 1024
#define HASH_STRIDE 32
#define LEAST_GARBAGE ((size_t)1 << 20)

static TpBlob *blob_at(const TpStore *store, uint32_t handle)
{
    return tp_arena_at(&store->arena, (TpOffset)handle * TP_BLOB_UNIT);
}

static size_t blob_size(size_t bytes)
{
    return MAX(sizeof(TpBlob) + bytes + 1, SHORT_BLOB_SIZE);
}

/* Four chains of products, which the processor runs side by side: a tile map is megabytes long, and
 * is interned again with each dab of a brush. */
static uint32_t hash_strides(const unsigned char *bytes, size_t strides)
{
    uint64_t lanes[4] = {1, 2, 3, 4};
    for (; strides > 0; strides--) {
        for (int i = 0; i < 4; i++, bytes += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, bytes, sizeof word);
            lanes[i] = (lanes[i] ^ word) * 0x9e3779b97f4a7c15u;
            lanes[i] ^= lanes[i] >> 32;
        }
    }
    return (uint32_t)(lanes[0] + 3 * lanes[1] + 5 * lanes[2] + 7 * lanes[3]);
}

/* FNV-1a of what is left, with its high bits folded into the low ones that pick a place. */
static uint32_t hash_bytes(const unsigned char *bytes, size_t size)
{
    uint32_t hash = 2166136261u ^ hash_strides(bytes, size / HASH_STRIDE);
    for (size_t i = size - size % HASH_STRIDE; i < size; i++)
        hash = (hash ^ bytes[i]) * 16777619u;
    return hash ^ hash >> 16;
}

/* The place in the set that holds these bytes, or else the empty one where they belong. */
static TpTextPlace *place_of(const TpStore *store, const void *bytes, size_t size, uint32_t hash)
{
    const TpTexts *texts = &store->texts;
    for (uint32_t i = hash;; i++) {
        TpTextPlace *place = &texts->places[i & (texts->capacity - 1)];
        if (!place->handle)
            return place;
        const TpBlob *blob = blob_at(store, place->handle);
        if (place->hash == hash && blob->size == size && memcmp(blob->bytes, bytes, size) == 0)
            return place;
    }
}

static void rebuild_set(TpTexts *texts, uint32_t capacity)
{
    texts->places = g_renew(TpTextPlace, texts->places, capacity);
    texts->by_age = g_renew(TpTextPlace, texts->by_age, capacity / 2 + 1);
    texts->capacity = capacity;
    memset(texts->places, 0, capacity * sizeof *texts->places);
    for (uint32_t i = 0; i < texts->count; i++) {
        uint32_t at = texts->by_age[i].hash;
        while (texts->places[at & (capacity - 1)].handle)
            at++;
        texts->places[at & (capacity - 1)] = texts->by_age[i];
    }
}

void tp_texts_init(TpStore *store)
{
    store->texts.short_blobs = (TpPool){.arena = &store->arena, .slot_size = SHORT_BLOB_SIZE};
    rebuild_set(&store->texts, INITIAL_CAPACITY);
}

void tp_texts_clear(TpStore *store)
{
    g_free(store->texts.places);
    g_free(store->texts.by_age);
}

static uint32_t intern(TpStore *store, const void *bytes, size_t size)
{
    if (size == 0 || size > INT32_MAX)
        return 0;
    TpTexts *texts = &store->texts;
    uint32_t hash = hash_bytes(bytes, size);
    TpTextPlace *place = place_of(store, bytes, size, hash);
    if (place->handle)
        return place->handle;

    TpOffset offset = blob_size(size) == SHORT_BLOB_SIZE
                          ? tp_pool_alloc(&texts->short_blobs)
                          : tp_blocks_alloc(&store->blocks, blob_size(size));
    if (!offset) {
        /* Garbage may be what fills the arena. */
        texts->new_bytes += MAX(texts->live_bytes, LEAST_GARBAGE);
        return 0;
    }
    uint32_t handle = offset / TP_BLOB_UNIT;
    TpBlob *blob = blob_at(store, handle);
    *blob = (TpBlob){.size = size};
    memcpy(blob->bytes, bytes, size);
    blob->bytes[size] = '\0';

    *place = texts->by_age[texts->count] = (TpTextPlace){handle, hash};
    texts->new_bytes += blob_size(size);
    if (++texts->count > texts->capacity / 2)
        rebuild_set(texts, texts->capacity * 2);
    return handle;
}

TpText tp_text(TpStore *store, const char *string)
{
    return (TpText){intern(store, string, string ? strlen(string) : 0)};
}

TpText tp_text_find(const TpStore *store, const char *string)
{
    size_t size = strlen(string);
    return (TpText){place_of(store, string, size, hash_bytes((const void *)string, size))->handle};
}

const char *tp_text_string(const TpStore *store, TpText text)
{
    return text.handle ? blob_at(store, text.handle)->bytes : "";
}

TpList tp_list(TpStore *store, const void *items, size_t size)
{
    return (TpList){intern(store, items, size)};
}

const void *tp_list_items(const TpStore *store, TpList list, size_t *size)
{
    *size = list.handle ? blob_at(store, list.handle)->size : 0;
    return list.handle ? blob_at(store, list.handle)->bytes : NULL;
}

/* Collection */

static void mark(const TpStore *store, const uint32_t *handles, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (handles[i])
            blob_at(store, handles[i])->marked = true;
    }
}

static void mark_field(const TpStore *store, const TpField *field, const char *column,
                       size_t stride, uint32_t rows)
{
    bool holds_text = field->kind == TP_KIND_TEXT || field->kind == TP_KIND_ASSET;
    bool is_list = field->shape == TP_SHAPE_LIST;
    for (uint32_t row = 0; (holds_text || is_list) && row < rows; row++) {
        const uint32_t *handles = (const void *)(column + row * stride + field->offset);
        mark(store, handles, field->count);
        if (is_list && holds_text) {
            size_t size;
            const uint32_t *items = tp_list_items(store, (TpList){*handles}, &size);
            mark(store, items, size / sizeof *items);
        }
    }
}

static void mark_archetype(const TpWorld *world, const TpArchetype *archetype)
{
    TP_FOR_CHUNKS(chunk, world, archetype) {
        for (uint32_t i = 0; i < archetype->column_count; i++) {
            const TpColumn *column = &archetype->columns[i];
            const TpType *type = tp_store_type(world->store, column->type);
            const char *values = world->base + chunk->block + column->offset;
            for (uint32_t k = 0; k < type->field_count; k++)
                mark_field(world->store, &type->fields[k], values, column->size, chunk->count);
        }
    }
}

static void mark_type(const TpStore *store, const TpSharedType *type)
{
    uint32_t own[] = {type->name.handle, type->former.handle, type->fields.handle,
                      type->defaults.handle};
    mark(store, own, G_N_ELEMENTS(own));
    size_t size;
    const TpSharedField *fields = tp_list_items(store, type->fields, &size);
    for (size_t i = 0; i < size / sizeof *fields; i++) {
        const TpSharedField *field = &fields[i];
        uint32_t strings[] = {
            field->name.handle,  field->initial_text.handle, field->unit.handle,
            field->help.handle,  field->choices.handle,      field->bits.handle,
            field->asset.handle, field->former.handle,       field->short_names.handle,
        };
        mark(store, strings, G_N_ELEMENTS(strings));
    }
}

/* The youngest are freed first, so the pool gives its slots out again in the same order. What is
 * made in a row then lies in a row, however often that is done. */
static void sweep(TpStore *store)
{
    TpTexts *texts = &store->texts;
    texts->live_bytes = texts->new_bytes = 0;
    uint32_t first_kept = texts->count;
    for (uint32_t i = texts->count; i-- > 0;) {
        TpBlob *blob = blob_at(store, texts->by_age[i].handle);
        size_t size = blob_size(blob->size);
        if (blob->marked) {
            blob->marked = false;
            texts->live_bytes += size;
            texts->by_age[--first_kept] = texts->by_age[i];
            continue;
        }
        TpOffset offset = tp_arena_offset(&store->arena, blob);
        if (size == SHORT_BLOB_SIZE)
            tp_pool_free(&texts->short_blobs, offset);
        else
            tp_blocks_free(&store->blocks, offset, size);
    }
    texts->count -= first_kept;
    memmove(texts->by_age, texts->by_age + first_kept, texts->count * sizeof *texts->by_age);
    rebuild_set(texts, texts->capacity);
}

void tp_store_collect(TpStore *store, bool force)
{
    TpTexts *texts = &store->texts;
    if (!force && texts->new_bytes < MAX(texts->live_bytes, LEAST_GARBAGE))
        return;
    /* A deferred value may hold a handle that no component has yet. */
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        const GByteArray *pending = store->worlds[i] ? store->worlds[i]->deferred.changes : NULL;
        if (pending && pending->len > 0)
            return;
    }

    for (unsigned id = 1; id <= tp_store_type_count(store); id++)
        mark_type(store, &store->shared->types[id]);
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        const TpWorld *world = store->worlds[i];
        for (uint32_t k = 0; world && k < world->archetype_count; k++)
            mark_archetype(world, world->archetypes[k]);
    }
    sweep(store);
    texts->collections++;
}

uint32_t tp_store_collections(const TpStore *store)
{
    return store->texts.collections;
}
