/* Structural changes. A row is always appended to its archetype's last chunk, and a hole is filled
 * with that chunk's last row, so columns stay packed. Free slots wait on a stack.
 * Whatever can fail is done before anything is changed. */
#include "ecs/storage.h"

#define HOT static inline __attribute__((always_inline))

typedef struct {
    char *block;
    uint32_t row;
} Place;

/* A copy of unknown size is a call; the usual sizes are a move or two. */
HOT void copy_value(void *to, const void *from, uint32_t size)
{
    if (size == 8) {
        memcpy(to, from, 8);
    } else if (size > 8 && size <= 16) {
        memcpy(to, from, 8);
        memcpy((char *)to + size - 8, (const char *)from + size - 8, 8);
    } else if (size > 16 && size <= 32) {
        memcpy(to, from, 16);
        memcpy((char *)to + size - 16, (const char *)from + size - 16, 16);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else {
        memcpy(to, from, size);
    }
}

HOT char *value_at(Place place, uint32_t offset, uint32_t size)
{
    return place.block + offset + (size_t)place.row * size;
}

HOT Place place_of(const TpWorld *world, uint32_t place)
{
    return (Place){world->homes[place >> TP_ROW_BITS].block, place & TP_ROW_MASK};
}

HOT void begin_change(TpWorld *world)
{
    if (G_UNLIKELY(world->locked))
        g_error("a hook or a parallel query changed the world's structure; defer the change");
    world->head.structure++;
}

/* Slots */

HOT uint32_t take_slot(TpWorld *world)
{
    if (G_LIKELY(world->free_count > 0))
        return world->free_slots[--world->free_count];
    uint32_t slot = world->head.record_count;
    if (slot == world->record_capacity && !tp_world_reserve_records(world, slot + 1))
        return TP_NO_SLOT;
    world->head.records[slot] = (TpRecord){.generation = 1};
    world->shared->record_count = world->head.record_count = slot + 1;
    return slot;
}

HOT void release_slot(TpWorld *world, uint32_t slot)
{
    TpRecord *record = &world->head.records[slot];
    record->place = 0;
    /* A slot whose generations are used up is retired, or an old handle would match again. */
    if (G_UNLIKELY(++record->generation == 0)) {
        world->idle_slots++;
        return;
    }
    if (G_UNLIKELY(world->free_count == world->free_capacity)) {
        world->free_capacity = MAX(world->free_capacity * 2, 256);
        world->free_slots = g_renew(uint32_t, world->free_slots, world->free_capacity);
    }
    world->free_slots[world->free_count++] = slot;
}

/* Rows */

HOT bool make_room(TpWorld *world, TpArchetype *archetype)
{
    return G_LIKELY(archetype->last_count < archetype->capacity) || tp_chunk_add(world, archetype);
}

/* There must be room. */
HOT Place append_row(TpWorld *world, TpArchetype *archetype, uint32_t slot)
{
    Place place = {archetype->last_block, archetype->last_count++};
    archetype->last->count = place.row + 1;
    world->head.records[slot].place = archetype->last_place | place.row;
    ((uint32_t *)place.block)[place.row] = slot;
    return place;
}

HOT void remove_row(TpWorld *world, TpArchetype *archetype, uint32_t place)
{
    Place hole = place_of(world, place);
    Place last = {archetype->last_block, archetype->last_count - 1};
    if (last.block != hole.block || last.row != hole.row) {
        /* The record goes last: its address is known latest, and loads wait behind such stores. */
        uint32_t slot = ((uint32_t *)last.block)[last.row];
        const TpColumn *column = archetype->columns;
        for (uint32_t left = archetype->column_count; left > 0; left--, column++)
            copy_value(value_at(hole, column->offset, column->size),
                       value_at(last, column->offset, column->size), column->size);
        ((uint32_t *)hole.block)[hole.row] = slot;
        world->head.records[slot].place = place;
    }
    archetype->last->count = archetype->last_count = last.row;
    if (G_UNLIKELY(last.row == 0))
        tp_chunk_drop(world, archetype);
}

/* There must be room. New columns take `value`, or their defaults if it is NULL. It is copied
 * before the old row is filled in, since it may point at the row that fills it. */
HOT Place move_row(TpWorld *world, TpEntity entity, TpArchetype *from, TpArchetype *to,
                   const void *value)
{
    uint32_t old_place = world->head.records[(uint32_t)entity].place;
    Place old = place_of(world, old_place);
    Place new = append_row(world, to, (uint32_t)entity);
    const TpColumn *column = to->columns;
    for (uint32_t left = to->column_count; left > 0; left--, column++) {
        uint32_t old_offset = from->offsets[column->type];
        const void *source = old_offset ? value_at(old, old_offset, column->size)
                             : value    ? value
                                        : column->defaults;
        copy_value(value_at(new, column->offset, column->size), source, column->size);
    }
    remove_row(world, from, old_place);
    return new;
}

/* Hooks */

static void run_hook(TpWorld *world, TpEntity entity, TpTypeId type, bool added)
{
    const TpAdoptedType *adopted = world->store->types[type];
    TpHook hook = added ? adopted->added : adopted->removed;
    if (!hook)
        return;
    world->locked++;
    hook(world, entity, tp_get_id(world, entity, type, adopted->type.size), adopted->hook_context);
    world->locked--;
}

static void run_hooks(TpWorld *world, TpEntity entity, bool added)
{
    for (const TpTypeId *type = tp_types_of(world, entity); *type; type++)
        run_hook(world, entity, *type, added);
}

/* Creating */

HOT TpArchetype *archetype_for(TpWorld *world, const TpTypeId *types)
{
    return types ? tp_archetype_change(world, world->empty, types, true) : world->empty;
}

HOT TpBlank create_in_slot(TpWorld *world, TpArchetype *archetype, uint32_t slot)
{
    if (G_UNLIKELY(slot == TP_NO_SLOT))
        return (TpBlank){0};
    if (G_UNLIKELY(!make_room(world, archetype))) {
        release_slot(world, slot);
        return (TpBlank){0};
    }
    TpBlank blank = {tp_slot_entity(world, slot), archetype->last_place | archetype->last_count,
                     archetype->attended};
    world->count++;
    tp_world_announce(world, blank.entity);
    append_row(world, archetype, slot);
    return blank;
}

void tp_run_added_hooks(TpWorld *world, TpEntity entity)
{
    run_hooks(world, entity, true);
}

TpEntity tp_create(TpWorld *world, const TpTypeId *types)
{
    begin_change(world);
    TpArchetype *archetype = archetype_for(world, types);
    TpBlank blank = archetype ? create_in_slot(world, archetype, take_slot(world)) : (TpBlank){0};
    if (G_UNLIKELY(!blank.entity))
        return 0;
    Place place = {archetype->last_block, blank.place & TP_ROW_MASK};
    const TpColumn *column = archetype->columns;
    for (uint32_t left = archetype->column_count; left > 0; left--, column++)
        copy_value(value_at(place, column->offset, column->size), column->defaults, column->size);
    if (G_UNLIKELY(blank.may_have_hooks))
        run_hooks(world, blank.entity, true);
    return blank.entity;
}

TpBlank tp_create_blank(TpWorld *world, const TpTypeId *types, size_t count)
{
    begin_change(world);
    TpArchetype *archetype = world->empty;
    for (size_t i = 0; i < count; i++) {
        archetype = tp_archetype_toggle(world, archetype, types[i]);
        if (G_UNLIKELY(!archetype))
            return (TpBlank){0};
    }
    if (G_UNLIKELY(archetype->type_count != count))
        g_error("an entity was given two values of one component");
    return create_in_slot(world, archetype, take_slot(world));
}

TpEntity tp_entity_reserve(TpWorld *world)
{
    uint32_t slot = take_slot(world);
    if (slot == TP_NO_SLOT)
        return 0;
    world->idle_slots++;
    return tp_slot_entity(world, slot);
}

bool tp_entity_realise(TpWorld *world, TpEntity entity)
{
    begin_change(world);
    world->idle_slots--;
    return create_in_slot(world, world->empty, (uint32_t)entity).entity != 0;
}

/* Adds empty chunks for `count` more rows, and returns the first chunk that has room. */
static TpSharedChunk *reserve_rows(TpWorld *world, TpArchetype *archetype, uint32_t count)
{
    TpSharedChunk *old_last = archetype->last;
    uint64_t spare = old_last ? archetype->capacity - old_last->count : 0;
    TpSharedChunk *first = spare > 0 ? old_last : NULL;
    for (; spare < count; spare += archetype->capacity) {
        if (!tp_chunk_add(world, archetype)) {
            while (archetype->last != old_last)
                tp_chunk_drop(world, archetype);
            return NULL;
        }
        first = first ? first : archetype->last;
    }
    return first;
}

/* Doubles what is filled with each copy. */
static void fill_column(char *values, const TpColumn *column, uint32_t count)
{
    size_t total = (size_t)count * column->size;
    memcpy(values, column->defaults, column->size);
    for (size_t filled = column->size; filled < total; filled *= 2)
        memcpy(values + filled, values, MIN(filled, total - filled));
}

/* Slots and rows must have been reserved. */
static void fill_chunk(TpWorld *world, const TpArchetype *archetype, TpSharedChunk *chunk,
                       uint32_t count, TpEntity *entities)
{
    Place first = {world->base + chunk->block, chunk->count};
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        const TpColumn *column = &archetype->columns[i];
        fill_column(value_at(first, column->offset, column->size), column, count);
    }

    /* The world's counters are kept in locals, which the stores in the loop cannot alias. */
    TpRecord *records = world->head.records;
    uint32_t *slots = (uint32_t *)first.block + first.row;
    TpEntity *changes = world->changes;
    uint64_t change = world->shared->change_count;
    const uint32_t *free_slots = world->free_slots;
    uint32_t free_count = world->free_count;
    uint32_t record_count = world->head.record_count;
    uint32_t place = chunk->number << TP_ROW_BITS | first.row;
    for (uint32_t i = 0; i < count; i++) {
        bool reused = free_count > 0;
        uint32_t slot = reused ? free_slots[--free_count] : record_count++;
        TpRecord record = {reused ? records[slot].generation : 1, place + i};
        records[slot] = record;
        slots[i] = slot;
        TpEntity entity = (TpEntity)record.generation << 32 | slot;
        changes[change++ % TP_CHANGE_RING] = entity;
        if (entities)
            entities[i] = entity;
    }
    world->shared->change_count = change;
    world->free_count = free_count;
    world->shared->record_count = world->head.record_count = record_count;
    world->count += count;
    chunk->count += count;
}

bool tp_create_many(TpWorld *world, const TpTypeId *types, uint32_t count, TpEntity *entities)
{
    begin_change(world);
    if (count == 0)
        return true;
    TpArchetype *archetype = archetype_for(world, types);
    uint64_t slots_taken = (uint64_t)world->count + world->idle_slots;
    if (!archetype || !tp_world_reserve_records(world, slots_taken + count))
        return false;
    TpSharedChunk *chunk = reserve_rows(world, archetype, count);
    if (!chunk)
        return false;

    g_autofree TpEntity *own = !entities && archetype->attended ? g_new(TpEntity, count) : NULL;
    entities = own ? own : entities;
    for (uint32_t done = 0; done < count; chunk = tp_chunk_at(world, chunk->next)) {
        uint32_t rows = MIN(count - done, archetype->capacity - chunk->count);
        fill_chunk(world, archetype, chunk, rows, entities ? entities + done : NULL);
        done += rows;
    }
    archetype->last_count = archetype->last->count;
    for (uint32_t i = 0; archetype->attended && i < count; i++)
        run_hooks(world, entities[i], true);
    return true;
}

/* Destroying */

G_GNUC_NO_INLINE static void take_leave(TpWorld *world, TpEntity entity)
{
    for (TpEntity child; (child = tp_first_child(world, entity));)
        tp_destroy(world, child);
    run_hooks(world, entity, false);
    tp_tree_unlink(world, entity);
    tp_identity_forget(world, entity);
}

HOT void destroy(TpWorld *world, TpEntity entity)
{
    TpRecord *record = tp_record_of(world, entity);
    if (!record)
        return;
    begin_change(world);
    if (TP_IS_HELD(world, entity)) {
        tp_holds_release(world);
        record = tp_record_of(world, entity);
    }
    TpArchetype *archetype = tp_home_of(world, record)->archetype;
    if (G_UNLIKELY(archetype->attended)) {
        take_leave(world, entity);
        /* A hook may have reserved a handle, and so moved the records. */
        record = tp_record_of(world, entity);
    }
    uint32_t place = record->place;
    world->count--;
    tp_world_announce(world, entity);
    release_slot(world, (uint32_t)entity);
    remove_row(world, archetype, place);
}

void tp_destroy(TpWorld *world, TpEntity entity)
{
    destroy(world, entity);
}

/* Backwards: entities that were made together then leave from the end, and no row moves. */
void tp_destroy_many(TpWorld *world, const TpEntity *entities, uint32_t count)
{
    while (count > 0)
        destroy(world, entities[--count]);
}

/* Components */

bool tp_alive(const TpWorld *world, TpEntity entity)
{
    return tp_record_of(world, entity) != NULL;
}

const TpTypeId *tp_types_of(const TpWorld *world, TpEntity entity)
{
    const TpRecord *record = tp_record_of(world, entity);
    return record ? tp_home_of(world, record)->archetype->types : NULL;
}

void *tp_set_id(TpWorld *world, TpEntity entity, TpTypeId type, const void *value)
{
    const TpRecord *record = tp_record_of(world, entity);
    if (!record)
        return NULL;
    TpArchetype *from = tp_home_of(world, record)->archetype;
    if (from->offsets[type]) {
        uint32_t size = world->store->sizes[type];
        void *component = value_at(place_of(world, record->place), from->offsets[type], size);
        return value ? memmove(component, value, size) : component;
    }

    begin_change(world);
    if (TP_IS_HELD(world, entity))
        return tp_holds_add(world, entity, type, value);
    TpArchetype *to = tp_archetype_toggle(world, from, type);
    if (G_UNLIKELY(!to || !make_room(world, to)))
        return NULL;
    Place place = move_row(world, entity, from, to, value);
    if (G_UNLIKELY(to->attended))
        run_hook(world, entity, type, true);
    return value_at(place, to->offsets[type], world->store->sizes[type]);
}

bool tp_remove_id(TpWorld *world, TpEntity entity, TpTypeId type)
{
    const TpRecord *record = tp_record_of(world, entity);
    if (record && TP_IS_HELD(world, entity)) {
        if (tp_get_id(world, entity, type, world->store->sizes[type]))
            tp_defer_remove(tp_world_deferred(world), entity, type);
        return true;
    }
    TpArchetype *from = record ? tp_home_of(world, record)->archetype : NULL;
    if (!from || !from->offsets[type])
        return true;

    begin_change(world);
    TpArchetype *to = tp_archetype_toggle(world, from, type);
    if (G_UNLIKELY(!to || !make_room(world, to)))
        return false;
    if (G_UNLIKELY(from->attended))
        run_hook(world, entity, type, false);
    move_row(world, entity, from, to, NULL);
    return true;
}

bool tp_entity_change(TpWorld *world, TpEntity entity, const TpTypeId *types, bool present)
{
    bool is_held = TP_IS_HELD(world, entity);
    if (is_held && present) {
        for (; *types; types++)
            tp_set_id(world, entity, *types, NULL);
        return true;
    }
    if (is_held && !tp_holds_release(world))
        return false;
    TpArchetype *from = tp_home_of(world, tp_record_of(world, entity))->archetype;
    TpArchetype *to = tp_archetype_change(world, from, types, present);
    if (to == from)
        return true;
    begin_change(world);
    if (!to || !make_room(world, to))
        return false;
    move_row(world, entity, from, to, NULL);
    return true;
}
