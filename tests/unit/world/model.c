/* Random operations on a world and on a plain array that does the same in the simplest way. After
 * each batch the two must agree and the storage's invariants must hold. A run in a small arena
 * adds failures, which must change nothing. */
#include "components.h"
#include <string.h>

enum {
    ENTITIES = 400,
    TYPES = 5,
    OPERATIONS = 30000,
    CHECK_EVERY = 100
};

typedef struct {
    TpEntity handle; /* kept after death, as a stale handle to try */
    bool alive;
    int parent; /* -1 for none */
    int joined; /* when it got that parent */
    bool has[TYPES];
    uint8_t fill[TYPES]; /* every byte of the component */
    char name[16];
} Modelled;

typedef struct {
    TpWorld *world;
    GRand *random;
    bool roomy;
    unsigned refusals;
    int clock;
    const TpType *types[TYPES];
    Modelled entities[ENTITIES];
} Run;

static int pick(Run *run, int count)
{
    return g_rand_int_range(run->random, 0, count);
}

static bool accepted(Run *run, bool done)
{
    g_assert_true(done || !run->roomy);
    run->refusals += !done;
    return done;
}

static bool is_within(const Run *run, int index, int root)
{
    while (index >= 0 && index != root)
        index = run->entities[index].parent;
    return index == root;
}

static void model_destroy(Run *run, int index)
{
    run->entities[index].alive = false;
    for (int i = 0; i < ENTITIES; i++) {
        if (run->entities[i].alive && run->entities[i].parent == index)
            model_destroy(run, i);
    }
}

static void create(Run *run, int first)
{
    int places[8];
    uint32_t count = 0;
    uint32_t wanted = 1 + pick(run, 8);
    for (int i = first; i < ENTITIES && count < wanted; i++) {
        if (!run->entities[i].alive)
            places[count++] = i;
    }
    TpEntity handles[8];
    int type = pick(run, TYPES);
    const TpTypeId *types = TP_TYPES(run->types[type]->id);
    bool made = count == 1 ? (handles[0] = tp_create(run->world, types)) != 0
                           : tp_create_many(run->world, types, count, handles);
    for (uint32_t i = 0; accepted(run, made) && i < count; i++) {
        Modelled *entity = &run->entities[places[i]];
        *entity = (Modelled){.handle = handles[i], .alive = true, .parent = -1};
        entity->has[type] = true;
        size_t size = run->types[type]->size;
        memset(tp_get_id(run->world, handles[i], types[0], size), 0, size);
    }
}

static void set(Run *run, Modelled *entity, bool deferred)
{
    int type = pick(run, TYPES);
    uint8_t fill = pick(run, 256);
    Large value;
    memset(&value, fill, sizeof value);
    bool done;
    if (deferred) {
        tp_defer_set(tp_world_deferred(run->world), entity->handle, run->types[type]->id, &value);
        done = tp_world_flush(run->world);
    } else {
        done = tp_set_id(run->world, entity->handle, run->types[type]->id, &value) != NULL;
        g_assert_false(done && !entity->alive);
    }
    if (entity->alive && accepted(run, done)) {
        entity->has[type] = true;
        entity->fill[type] = fill;
    }
}

static void reparent(Run *run, int index)
{
    Modelled *entity = &run->entities[index];
    int parent = pick(run, 4) ? pick(run, ENTITIES) : -1;
    bool done = tp_set_parent(run->world, entity->handle,
                              parent < 0 ? 0 : run->entities[parent].handle, NULL);
    if (parent >= 0 && !run->entities[parent].handle)
        parent = -1;
    if (!entity->alive ||
        (parent >= 0 && (!run->entities[parent].alive || is_within(run, parent, index)))) {
        g_assert_false(done);
    } else if (accepted(run, done) && entity->parent != parent) {
        entity->parent = parent;
        entity->joined = run->clock;
    }
}

static void operate(Run *run)
{
    int index = pick(run, ENTITIES);
    Modelled *entity = &run->entities[index];
    int choice = pick(run, 1000);
    run->clock++;
    if (choice < 60) {
        create(run, index);
    } else if (choice < 150) {
        tp_destroy(run->world, entity->handle);
        if (entity->alive)
            model_destroy(run, index);
    } else if (choice < 550) {
        set(run, entity, choice % 4 == 0);
    } else if (choice < 780) {
        int type = pick(run, TYPES);
        if (accepted(run, tp_remove_id(run->world, entity->handle, run->types[type]->id)))
            entity->has[type] = false;
    } else if (choice < 900) {
        reparent(run, index);
    } else if (choice < 990) {
        char name[sizeof entity->name];
        g_snprintf(name, sizeof name, "name %d", pick(run, 5000));
        bool done = tp_set_name(run->world, entity->handle, name);
        if (entity->alive && accepted(run, done))
            g_strlcpy(entity->name, name, sizeof entity->name);
    } else if (choice < 997) {
        tp_store_collect(tp_world_store(run->world), true);
    } else {
        TpWorld *copy = tp_world_copy(run->world, NULL);
        if (accepted(run, copy != NULL)) {
            tp_world_free(run->world);
            run->world = copy;
        }
    }
}

static const Modelled *modelled_as(const Run *run, TpEntity handle)
{
    for (int i = 0; i < ENTITIES; i++) {
        if (run->entities[i].handle == handle)
            return &run->entities[i];
    }
    g_error("the world has an entity that the model lacks");
}

static void compare_entity(const Run *run, const Modelled *entity)
{
    TpEntity parent = entity->parent < 0 ? 0 : run->entities[entity->parent].handle;
    g_assert_cmpuint(tp_parent(run->world, entity->handle), ==, parent);
    g_assert_cmpstr(tp_name(run->world, entity->handle), ==, entity->name);
    TpEntity next = tp_next_sibling(run->world, entity->handle);
    if (next)
        g_assert_cmpint(modelled_as(run, next)->joined, >, entity->joined);

    for (int type = 0; type < TYPES; type++) {
        size_t size = run->types[type]->size;
        const uint8_t *bytes = tp_get_id(run->world, entity->handle, run->types[type]->id, size);
        g_assert_cmpint(bytes != NULL, ==, entity->has[type]);
        if (bytes && size > 0)
            g_assert_true(bytes[0] == entity->fill[type] &&
                          memcmp(bytes, bytes + 1, size - 1) == 0);
    }
}

static void compare(Run *run)
{
    test_world_check(run->world);
    int with = pick(run, TYPES);
    int without = pick(run, TYPES);
    uint32_t alive = 0, matching = 0;
    for (const Modelled *entity = run->entities; entity < run->entities + ENTITIES; entity++) {
        g_assert_cmpint(tp_alive(run->world, entity->handle), ==, entity->alive);
        if (!entity->alive)
            continue;
        compare_entity(run, entity);
        alive++;
        matching += entity->has[with] && !entity->has[without];
    }
    g_assert_cmpuint(tp_world_count(run->world), ==, alive);

    TpRows rows =
        tp_query(run->world, .with = {run->types[with]->id}, .without = {run->types[without]->id});
    while (tp_rows_next(&rows))
        matching -= rows.count;
    g_assert_cmpuint(matching, ==, 0);
}

static void run_model(guint32 seed, size_t capacity)
{
    g_autofree Run *run = g_new(Run, 1);
    *run = (Run){
        .world = test_world_new(capacity),
        .random = g_rand_new_with_seed(seed),
        .roomy = capacity == 0,
        .types = {TP_TYPE(Health), TP_TYPE(Motion), TP_TYPE(Odd), TP_TYPE(Large), TP_TYPE(Enemy)},
    };
    for (int i = 1; i <= OPERATIONS; i++) {
        operate(run);
        if (i % CHECK_EVERY == 0)
            compare(run);
    }
    g_assert_true(run->roomy || run->refusals > 100);
    g_rand_free(run->random);
    test_world_free(run->world);
}

static void test_roomy(void)
{
    for (guint32 seed = 1; seed <= (g_test_slow() ? 200 : 4); seed++)
        run_model(seed, 0);
}

static void test_cramped(void)
{
    for (guint32 seed = 1; seed <= (g_test_slow() ? 200 : 4); seed++)
        run_model(seed, 3 << 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/model/roomy", test_roomy);
    g_test_add_func("/model/cramped", test_cramped);
    return g_test_run();
}
