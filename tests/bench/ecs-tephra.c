#include "ecs.h"

#include <tephra/world.h>

typedef Pair Position;
typedef Pair Speed;
typedef Pair Extra;

TP_COMPONENT(Position, TP_FIELD(x), TP_FIELD(y));
TP_COMPONENT(Speed, TP_FIELD(x, .initial = 1), TP_FIELD(y, .initial = 2));
TP_COMPONENT(Extra, TP_FIELD(x), TP_FIELD(y));
TP_TAG(Bit0);
TP_TAG(Bit1);
TP_TAG(Bit2);
TP_TAG(Bit3);
TP_TAG(Bit4);
TP_TAG(Bit5);
TP_TAG(Bit6);
TP_TAG(Bit7);

typedef struct {
    TpWorld *world;
    uint32_t count;
    TpEntity entities[];
} Subject;

static void *open_world(uint32_t count)
{
    Subject *subject = g_malloc(sizeof(Subject) + count * sizeof(TpEntity));
    g_autoptr(GError) error = NULL;
    TpStore *store = tp_store_new(0, &error);
    subject->world = store ? tp_world_new(store, &error) : NULL;
    g_assert_no_error(error);
    subject->count = count;
    return subject;
}

static void close_world(void *subject)
{
    tp_store_free(tp_world_store(((Subject *)subject)->world));
    g_free(subject);
}

static void create(void *data)
{
    Subject *subject = data;
    TpWorld *world = subject->world;
    for (uint32_t i = 0; i < subject->count; i++)
        subject->entities[i] =
            tp_spawn(world, TP_VALUE(Position, (float)i, 0), TP_VALUE(Speed, 1, 2));
}

static void create_in_bulk(void *data)
{
    Subject *subject = data;
    tp_create_many(subject->world, TP_TYPES(TP_ID(Position), TP_ID(Speed)), subject->count,
                   subject->entities);
}

static void destroy(void *data)
{
    Subject *subject = data;
    for (uint32_t i = 0; i < subject->count; i++)
        tp_destroy(subject->world, subject->entities[i]);
}

static void iterate(void *data)
{
    Subject *subject = data;
    TpRows rows = tp_query(subject->world, .with = {TP_ID(Position), TP_ID(Speed)});
    while (tp_rows_next(&rows)) {
        Position *positions = tp_column(&rows, Position);
        const Speed *speeds = tp_column(&rows, Speed);
        for (uint32_t i = 0; i < rows.count; i++)
            advance(&positions[i], &speeds[i]);
    }
}

static void add_then_remove(void *data)
{
    Subject *subject = data;
    for (uint32_t i = 0; i < subject->count; i++)
        *tp_add(subject->world, subject->entities[i], Extra) = (Extra){1, 1};
    for (uint32_t i = 0; i < subject->count; i++)
        tp_remove(subject->world, subject->entities[i], Extra);
}

static float get(void *data, const uint32_t *order)
{
    const Subject *subject = data;
    const TpWorld *world = subject->world;
    float sum = 0;
    for (uint32_t i = 0; i < subject->count; i++)
        sum += tp_get(world, subject->entities[order[i]], Position)->x;
    return sum;
}

static size_t shared_bytes(void *subject)
{
    return tp_store_usage(tp_world_store(((Subject *)subject)->world)).committed;
}

void tephra_scatter(void *data)
{
    Subject *subject = data;
    const TpTypeId bits[] = {TP_ID(Bit0), TP_ID(Bit1), TP_ID(Bit2), TP_ID(Bit3),
                             TP_ID(Bit4), TP_ID(Bit5), TP_ID(Bit6), TP_ID(Bit7)};
    for (uint32_t i = 0; i < subject->count; i++) {
        for (unsigned bit = 0; bit < G_N_ELEMENTS(bits); bit++) {
            if (i >> bit & 1)
                tp_set_id(subject->world, subject->entities[i], bits[bit], NULL);
        }
    }
}

const Library tephra_library = {open_world, close_world,     create, create_in_bulk, destroy,
                                iterate,    add_then_remove, get,    shared_bytes};
