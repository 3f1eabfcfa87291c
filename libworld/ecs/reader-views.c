#include "ecs/reader-private.h"
#include <tephra/reader-views.h>

#define FNV_PRIME 0x100000001b3u

static const Transform identity = {.scale = {1, 1}};

static bool find_row(TpAttempt *attempt, TpEntity entity, TpFoundRow *found)
{
    return entity && tp_attempt_slot(attempt, (uint32_t)entity, found) == entity;
}

static bool find_column(TpAttempt *attempt, const TpFoundRow *found, TpTypeId type,
                        TpSharedColumn *column)
{
    for (uint32_t i = 0; i < MIN(found->column_count, TP_MAX_TYPES); i++) {
        *column = tp_attempt_column(attempt, found, i);
        if (column->type == type)
            return true;
    }
    return false;
}

/* Components */

typedef struct {
    TpTypeId type;
    GArray *slots;
} Having;

static TpReadResult attempt_having(TpAttempt *attempt, void *context)
{
    Having *having = context;
    GArray *slots = g_array_set_size(having->slots, 0);
    const TpSharedWorld *world = &attempt->world;
    for (uint32_t number = 1; number < world->chunk_count && tp_attempt_holds(attempt); number++) {
        TpOffset offset;
        TpSharedChunk chunk = {0};
        TpSharedArchetype archetype;
        TpSharedColumn column;
        tp_attempt_copy(attempt, &offset, world->chunks + number * sizeof offset, sizeof offset);
        if (offset)
            tp_attempt_copy(attempt, &chunk, offset, sizeof chunk);
        if (chunk.number != number || chunk.count == 0)
            continue;
        tp_attempt_copy(attempt, &archetype, chunk.archetype, sizeof archetype);
        attempt->torn |= chunk.count > TP_ROW_MASK + 1;
        TpFoundRow found = {chunk.block, archetype.columns, archetype.column_count};
        if (attempt->torn || !find_column(attempt, &found, having->type, &column))
            continue;
        guint start = slots->len;
        g_array_set_size(slots, start + chunk.count);
        tp_attempt_copy(attempt, &g_array_index(slots, uint32_t, start), chunk.block,
                        chunk.count * sizeof(uint32_t));
    }
    return TP_READ_OK;
}

TpReadResult tp_reader_having(TpReader *reader, uint32_t world, TpTypeId type, GArray *slots)
{
    return tp_reader_try(reader, world, attempt_having, &(Having){type, slots});
}

typedef struct {
    TpEntity entity;
    GArray *types;
} TypesOf;

static TpReadResult attempt_types_of(TpAttempt *attempt, void *context)
{
    TypesOf *output = context;
    g_array_set_size(output->types, 0);
    TpFoundRow found;
    if (!find_row(attempt, output->entity, &found))
        return TP_READ_GONE;
    for (uint32_t i = 0; i < found.column_count; i++) {
        TpTypeId type = (TpTypeId)tp_attempt_column(attempt, &found, i).type;
        g_array_append_val(output->types, type);
    }
    return TP_READ_OK;
}

TpReadResult tp_reader_types_of(TpReader *reader, uint32_t world, TpEntity entity, GArray *types)
{
    return tp_reader_try(reader, world, attempt_types_of, &(TypesOf){entity, types});
}

typedef struct {
    TpEntity entity;
    uint64_t hash;
} Fingerprint;

static TpReadResult attempt_fingerprint(TpAttempt *attempt, void *context)
{
    Fingerprint *output = context;
    TpFoundRow found;
    if (!find_row(attempt, output->entity, &found))
        return TP_READ_GONE;
    output->hash = output->entity;
    for (uint32_t i = 0; i < found.column_count; i++) {
        uint8_t value[TP_MAX_COMPONENT_SIZE];
        TpSharedColumn column = tp_attempt_column(attempt, &found, i);
        attempt->torn |= column.size > sizeof value;
        if (attempt->torn)
            break;
        tp_attempt_value(attempt, &found, &column, value);
        output->hash = (output->hash ^ column.type) * FNV_PRIME;
        for (uint32_t at = 0; at < column.size; at++)
            output->hash = (output->hash ^ value[at]) * FNV_PRIME;
    }
    return TP_READ_OK;
}

TpReadResult tp_reader_fingerprint(TpReader *reader, uint32_t world, TpEntity entity,
                                   uint64_t *hash)
{
    Fingerprint output = {entity};
    TpReadResult result = tp_reader_try(reader, world, attempt_fingerprint, &output);
    *hash = output.hash;
    return result;
}

/* Places */

typedef struct {
    TpTypeId transform;
    const TpEntity *entities;
    size_t count;
    TpPlace *places;
} Places;

/* From the root down, as the game does it: composing scales and rotations is not associative. */
static TpPlace read_place(TpAttempt *attempt, TpTypeId transform, TpEntity entity, unsigned depth)
{
    TpPlace place = {.local = identity, .parent = identity};
    TpFoundRow found;
    TpSharedColumn column;
    attempt->torn |= depth > TP_MAX_TREE_DEPTH;
    place.alive = !attempt->torn && find_row(attempt, entity, &found);
    if (!place.alive)
        return place;
    place.has_transform =
        find_column(attempt, &found, transform, &column) && column.size == sizeof(Transform);
    if (place.has_transform)
        tp_attempt_value(attempt, &found, &column, &place.local);
    TpEntity parent = tp_attempt_standing(attempt, &found).link.parent;
    if (parent) {
        TpPlace above = read_place(attempt, transform, parent, depth + 1);
        place.parent = tp_transform_compose(&above.parent, &above.local);
    }
    return place;
}

static TpReadResult attempt_places(TpAttempt *attempt, void *context)
{
    Places *output = context;
    for (size_t i = 0; i < output->count && tp_attempt_holds(attempt); i++)
        output->places[i] = read_place(attempt, output->transform, output->entities[i], 0);
    return TP_READ_OK;
}

TpReadResult tp_reader_places(TpReader *reader, uint32_t world, const TpEntity *entities,
                              size_t count, TpPlace *places)
{
    const TpType *transform = tp_reader_find_type(reader, "Transform");
    return tp_reader_try(reader, world, attempt_places,
                         &(Places){transform ? transform->id : 0, entities, count, places});
}

/* Places in 3D */

static TpVec3 along_axes(const TpVec3 axes[3], TpVec3 vector)
{
    return tp_vec3_add(
        tp_vec3_add(tp_vec3_scale(axes[0], vector.x), tp_vec3_scale(axes[1], vector.y)),
        tp_vec3_scale(axes[2], vector.z));
}

TpPlace3D tp_place3d_under(const TpPlace3D *parent, const Transform3D *local)
{
    TpPlace3D place = {
        .local = *local,
        .parent = parent ? parent->world : tp_transform3d_at(0, 0, 0),
        .parent_axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    };
    for (int i = 0; parent && i < 3; i++) {
        TpVec3 scaled = tp_vec3_multiply(place.parent_axes[i], parent->local.scale);
        place.parent_axes[i] = along_axes(
            parent->parent_axes, tp_quat_rotate(tp_quat_normalize(parent->local.rotation), scaled));
    }
    place.world = tp_transform3d_compose(&place.parent, local);
    place.world.position =
        tp_vec3_add(place.parent.position, along_axes(place.parent_axes, local->position));
    return place;
}

typedef struct {
    TpTypeId transform;
    const TpEntity *entities;
    size_t count;
    TpPlace3D *places;
} Places3D;

static TpPlace3D read_place3d(TpAttempt *attempt, TpTypeId transform, TpEntity entity,
                              unsigned depth)
{
    Transform3D local = tp_transform3d_at(0, 0, 0);
    TpFoundRow found;
    TpSharedColumn column;
    attempt->torn |= depth > TP_MAX_TREE_DEPTH;
    if (attempt->torn || !find_row(attempt, entity, &found))
        return tp_place3d_under(NULL, &local);
    bool has_transform =
        find_column(attempt, &found, transform, &column) && column.size == sizeof local;
    if (has_transform)
        tp_attempt_value(attempt, &found, &column, &local);
    TpEntity parent = tp_attempt_standing(attempt, &found).link.parent;
    TpPlace3D above = parent ? read_place3d(attempt, transform, parent, depth + 1) : (TpPlace3D){0};
    TpPlace3D place = tp_place3d_under(parent ? &above : NULL, &local);
    place.alive = true;
    place.has_transform = has_transform;
    return place;
}

static TpReadResult attempt_places3d(TpAttempt *attempt, void *context)
{
    Places3D *output = context;
    for (size_t i = 0; i < output->count && tp_attempt_holds(attempt); i++)
        output->places[i] = read_place3d(attempt, output->transform, output->entities[i], 0);
    return TP_READ_OK;
}

TpReadResult tp_reader_places3d(TpReader *reader, uint32_t world, const TpEntity *entities,
                                size_t count, TpPlace3D *places)
{
    const TpType *transform = tp_reader_find_type(reader, "Transform3D");
    return tp_reader_try(reader, world, attempt_places3d,
                         &(Places3D){transform ? transform->id : 0, entities, count, places});
}
