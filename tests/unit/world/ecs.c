#include "components.h"
#include "ecs/storage.h"

static void test_declaration(void)
{
    const TpField *bytes = &TP_TYPE(Odd)->fields[0];
    g_assert_true(bytes->kind == TP_KIND_UINT8 && bytes->shape == TP_SHAPE_ARRAY);
    g_assert_cmpuint(bytes->count, ==, 3);
    const TpField *lines = tp_type_find_field(TP_TYPE(Label), "LINES");
    g_assert_true(lines->kind == TP_KIND_TEXT && lines->shape == TP_SHAPE_LIST);
    g_assert_cmpint(tp_type_find_field(TP_TYPE(Label), "target")->kind, ==, TP_KIND_ENTITY);
    g_assert_cmpstr(tp_type_find_field(TP_TYPE(Health), "hp")->name, ==, "points");

    g_autoptr(TestWorld) world = test_world_new(0);
    TpStore *store = tp_world_store(world);
    g_assert_cmpuint(tp_store_find_type(store, "sign")->id, ==, TP_ID(Label));
    g_assert_null(tp_store_find_type(store, "TpIdentity"));
    TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Odd), TP_ID(Label), TP_ID(Enemy)));
    g_assert_cmpuint(tp_get(world, entity, Odd)->bytes[2], ==, 7);
    g_assert_cmpstr(tp_text_string(store, tp_get(world, entity, Label)->caption), ==, "hello");
    g_assert_true(tp_has(world, entity, Enemy));
    g_assert_false(tp_has(world, entity, Health));
}

static TpType *make_types(GStringChunk *names, unsigned count)
{
    TpType *types = g_new0(TpType, count);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("Made%u", i);
        types[i] = (TpType){.name = g_string_chunk_insert(names, name),
                            .size = i % 3 * 4,
                            .next = i + 1 < count ? &types[i + 1] : NULL};
    }
    return types;
}

static void test_many_types(void)
{
    enum {
        COUNT = 1500
    };
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    g_autofree TpType *types = make_types(names, COUNT);
    g_assert_true(tp_store_adopt(tp_world_store(world), types, NULL, NULL));

    TpEntity entity = tp_create(world, NULL);
    for (uint32_t i = 0; i < COUNT; i++)
        g_assert_nonnull(tp_set_id(world, entity, types[i].id, (uint32_t[]){i, i}));
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t *value = tp_get_id(world, entity, types[i].id, types[i].size);
        g_assert_true(value && (types[i].size == 0 || *value == i));
    }
}

static void test_adoption_is_all_or_none(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpStore *store = tp_world_store(world);
    unsigned before = tp_store_type_count(store);
    g_autoptr(GError) error = NULL;

    TpType clash = {.name = "health", .size = 16};
    TpType fresh = {.name = "Fresh", .next = &clash};
    g_assert_false(tp_store_adopt(store, &fresh, NULL, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_EXISTS);
    g_clear_error(&error);

    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    g_autofree TpType *too_many = make_types(names, TP_MAX_TYPES);
    g_assert_false(tp_store_adopt(store, too_many, NULL, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_LIMIT);
    g_assert_cmpuint(tp_store_type_count(store), ==, before);

    TpType again = *TP_TYPE(Health);
    again.id = 0;
    again.next = NULL;
    fresh.next = &again;
    g_assert_true(tp_store_adopt(store, &fresh, NULL, NULL));
    g_assert_cmpuint(again.id, ==, TP_ID(Health));
    g_assert_cmpuint(fresh.id, ==, before + 1);
}

static void test_stale_handles(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity old = tp_create(world, TP_TYPES(TP_ID(Health)));
    tp_destroy(world, old);
    TpEntity new = tp_create(world, TP_TYPES(TP_ID(Health)));
    g_assert_cmpuint((uint32_t) new, ==, (uint32_t)old);

    TpEntity bad[] = {old, 0, new + 1, new + ((TpEntity)1 << 32), ~0ull};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_assert_false(tp_alive(world, bad[i]));
        g_assert_null(tp_get(world, bad[i], Health));
        g_assert_null(tp_add(world, bad[i], Motion));
        g_assert_false(tp_set_name(world, bad[i], "x"));
        tp_remove(world, bad[i], Health);
        tp_destroy(world, bad[i]);
    }
    g_assert_true(tp_has(world, new, Health));
}

static void test_spawn(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    int calls = 0;
    /* NOLINTNEXTLINE(bugprone-macro-repeated-side-effects): this test shows that they are not */
    TpEntity entity = tp_spawn(world, TP_VALUE(Motion, .linear.y = 5), TP_VALUE(Enemy),
                               TP_VALUE(Health, ++calls));
    g_assert_cmpint(calls, ==, 1);
    g_assert_cmpint(tp_get(world, entity, Health)->points, ==, 1);
    g_assert_cmpfloat(tp_get(world, entity, Motion)->linear.x, ==, 0);
    g_assert_cmpfloat(tp_get(world, entity, Motion)->linear.y, ==, 5);
    g_assert_true(tp_has(world, entity, Enemy));
}

static void test_generations_never_repeat(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity first = tp_create(world, NULL);
    world->head.records[(uint32_t)first].generation = UINT32_MAX;
    tp_destroy(world, tp_slot_entity(world, (uint32_t)first));
    g_assert_cmpuint((uint32_t)tp_create(world, NULL), !=, (uint32_t)first);
}

/* The value is in the row that the move itself overwrites. */
static void test_set_from_own_storage(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Motion)));
    TpEntity last = tp_create(world, TP_TYPES(TP_ID(Motion)));
    tp_get(world, last, Motion)->linear.x = 0;
    int32_t bits;
    memcpy(&bits, tp_get(world, entity, Motion), sizeof bits);
    const Health *health = tp_set_id(world, entity, TP_ID(Health), tp_get(world, entity, Motion));
    g_assert_cmpint(health->points, ==, bits);
}

static unsigned count_rows(TpRows rows)
{
    unsigned count = 0;
    while (tp_rows_next(&rows))
        count += rows.count;
    return count;
}

static void test_queries(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpTerms terms = {.with = {TP_ID(Health)}, .without = {TP_ID(Enemy)}};
    g_assert_cmpuint(count_rows(tp_query_terms(world, &terms)), ==, 0);
    tp_create_many(world, TP_TYPES(TP_ID(Health)), 50000, NULL);
    tp_create_many(world, TP_TYPES(TP_ID(Health), TP_ID(Enemy)), 7, NULL);
    tp_create_many(world, TP_TYPES(TP_ID(Motion), TP_ID(Health)), 11, NULL);
    g_assert_cmpuint(count_rows(tp_query_terms(world, &terms)), ==, 50011);

    unsigned moving = 0;
    for (TpRows rows = tp_query_terms(world, &terms); tp_rows_next(&rows);) {
        Health *health = tp_column(&rows, Health);
        g_assert_cmpuint((uintptr_t)health % 64, ==, 0);
        g_assert_true(tp_get(world, tp_rows_entity(&rows, 3), Health) == &health[3]);
        moving += tp_column(&rows, Motion) ? rows.count : 0;
    }
    g_assert_cmpuint(moving, ==, 11);
}

static void test_change_in_query_is_caught(void)
{
    if (!test_must_abort("*in the middle of a query*"))
        return;
    g_autoptr(TestWorld) world = test_world_new(0);
    tp_create_many(world, TP_TYPES(TP_ID(Health)), 2, NULL);
    TpRows rows = tp_query(world, .with = {TP_ID(Health)});
    tp_rows_next(&rows);
    for (uint32_t i = 0; i < rows.count; i++)
        tp_destroy(world, tp_rows_entity(&rows, i));
}

static void test_holding_query(void)
{
    enum {
        COUNT = 100000 /* several chunks */
    };
    g_autoptr(TestWorld) world = test_world_new(0);
    tp_create_many(world, TP_TYPES(TP_ID(Health)), COUNT, NULL);
    const TpTerms healthy = {.with = {TP_ID(Health)}};
    unsigned visited = 0;
    for (TpRows rows = tp_query_holding(world, &healthy); tp_rows_next(&rows);) {
        const Health *column = tp_column(&rows, Health);
        for (uint32_t i = 0; i < rows.count; i++, visited++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            TpEntity born = tp_create(world, TP_TYPES(TP_ID(Health)));
            if (i % 2)
                tp_destroy(world, born);
            else
                g_assert_true(tp_set_parent(world, born, entity, NULL));
            g_assert_true(tp_add(world, entity, Motion) == tp_get(world, entity, Motion));
            tp_remove(world, entity, Health);
            g_assert_true(tp_get(world, entity, Health) == &column[i]);
        }
    }
    g_assert_cmpuint(visited, ==, COUNT);
    g_assert_false(tp_find_type(world, TP_ID(Motion)));
    g_assert_true(tp_world_flush(world));
    g_autoptr(GArray) moving = tp_world_entities_with(world, TP_ID(Motion));
    g_autoptr(GArray) children = tp_world_entities_with(world, TP_ID(Health));
    g_assert_cmpuint(moving->len, ==, COUNT);
    g_assert_cmpuint(children->len, ==, COUNT / 2);
    g_assert_true(tp_world_check(world, NULL));

    /* One that was left early hinders nothing, and one that has ended holds nothing. */
    TpEntity child = g_array_index(children, TpEntity, 0);
    TpEntity parent = tp_parent(world, child);
    tp_query_holding(world, &healthy);
    tp_set_parent(world, tp_create(world, NULL), child, NULL);
    tp_destroy(world, parent);
    g_assert_cmpuint(tp_world_count(world), ==, COUNT + COUNT / 2 - 2);
    for (TpRows rows = tp_query_holding(world, &healthy); tp_rows_next(&rows);)
        child = tp_rows_entity(&rows, 0);
    tp_remove(world, child, Health);
    g_assert_false(tp_has(world, child, Health));
    g_assert_true(tp_world_check(world, NULL));
}

static void test_destroying_a_held_entity_is_caught(void)
{
    if (!test_must_abort("*in the middle of a query*"))
        return;
    g_autoptr(TestWorld) world = test_world_new(0);
    tp_create_many(world, TP_TYPES(TP_ID(Health)), 2, NULL);
    TpRows rows = tp_query_holding(world, &(TpTerms){.with = {TP_ID(Health)}});
    tp_rows_next(&rows);
    for (uint32_t i = 0; i < rows.count; i++)
        tp_destroy(world, tp_rows_entity(&rows, i));
}

static void test_deferred(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity victim = tp_create(world, TP_TYPES(TP_ID(Health)));
    TpEntity born = 0, stillborn = 0;
    for (TpRows rows = tp_query(world, .with = {TP_ID(Health)}); tp_rows_next(&rows);) {
        born = tp_defer_create(rows.deferred);
        tp_defer_set(rows.deferred, born, TP_ID(Health), &(Health){5});
        tp_defer_set(rows.deferred, born, TP_ID(Motion), NULL);
        stillborn = tp_defer_create(rows.deferred);
        tp_defer_destroy(rows.deferred, stillborn);
        tp_defer_destroy(rows.deferred, victim);
        tp_defer_destroy(rows.deferred, victim);
        tp_defer_set(rows.deferred, victim, TP_ID(Motion), NULL);
    }
    g_assert_true(tp_alive(world, victim) && !tp_alive(world, born));
    test_world_check(world);
    g_assert_true(tp_world_flush(world));
    g_assert_cmpuint(tp_world_count(world), ==, 1);
    g_assert_false(tp_alive(world, stillborn));
    g_assert_cmpint(tp_get(world, born, Health)->points, ==, 5);
    g_assert_cmpfloat(tp_get(world, born, Motion)->linear.y, ==, 2);
}

static void wound(const TpRows *rows, void *context)
{
    Health *health = tp_column(rows, Health);
    for (uint32_t i = 0; i < rows->count; i++) {
        TpEntity entity = tp_rows_entity(rows, i);
        health[i].points -= 1;
        if ((uint32_t)entity % 1000 == 0)
            tp_defer_set(rows->deferred, entity, TP_ID(Enemy), NULL);
    }
}

static void test_parallel(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    tp_create_many(world, TP_TYPES(TP_ID(Health)), 300000, NULL);
    tp_query_parallel(world, &(TpTerms){.with = {TP_ID(Health)}}, wound, NULL);
    tp_world_flush(world);

    uint32_t enemies = 0;
    for (TpRows rows = tp_query(world, .with = {TP_ID(Health)}); tp_rows_next(&rows);) {
        for (uint32_t i = 0; i < rows.count; i++) {
            g_assert_cmpint(tp_column(&rows, Health)[i].points, ==, 99);
            if (tp_column(&rows, Enemy))
                g_assert_cmpuint((uint32_t)tp_rows_entity(&rows, i), ==, 1000 * enemies++);
        }
    }
    g_assert_cmpuint(enemies, ==, 300);
}

static void note_added(TpWorld *world, TpEntity entity, void *health, void *log)
{
    g_string_append_printf(log, "+%d", ((Health *)health)->points);
}

static void note_removed(TpWorld *world, TpEntity entity, void *health, void *log)
{
    g_string_append_printf(log, "-%d", ((Health *)health)->points);
}

static void test_hooks(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    g_autoptr(GString) log = g_string_new(NULL);
    TpEntity earlier = tp_create(world, TP_TYPES(TP_ID(Health)));
    tp_store_set_hooks(tp_world_store(world), TP_ID(Health), note_added, note_removed, log);

    tp_destroy(world, earlier);
    TpEntity entity = tp_create(world, NULL);
    tp_set_id(world, entity, TP_ID(Health), &(Health){1});
    tp_set_id(world, entity, TP_ID(Health), &(Health){2});
    tp_add(world, entity, Motion);
    tp_remove(world, entity, Health);
    tp_create_many(world, TP_TYPES(TP_ID(Health)), 2, NULL);
    tp_world_clear(world, NULL, 0);
    g_assert_cmpstr(log->str, ==, "-100+1-2+100+100-100-100");
}

static void destroy_self(TpWorld *world, TpEntity entity, void *component, void *context)
{
    tp_destroy(world, entity);
}

static void test_change_in_hook_is_caught(void)
{
    if (!test_must_abort("*a hook or a parallel query*"))
        return;
    g_autoptr(TestWorld) world = test_world_new(0);
    tp_store_set_hooks(tp_world_store(world), TP_ID(Health), destroy_self, NULL, NULL);
    tp_create(world, TP_TYPES(TP_ID(Health)));
}

static void test_lookup(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity plain = tp_create(world, TP_TYPES(TP_ID(Enemy)));
    TpEntity known = tp_create(world, NULL);
    g_assert_true(tp_set_entity_id(world, known, "hero", NULL) && tp_set_name(world, known, "砂"));
    TpIdBuffer buffer;
    g_assert_cmpstr(tp_id(world, plain, buffer), ==, "@0.1");
    g_assert_cmpuint(tp_find_id(world, "@0.1"), ==, plain);
    g_assert_cmpuint(tp_find_id(world, "hero"), ==, known);
    g_assert_cmpuint(tp_find_name(world, "砂"), ==, known);
    g_assert_cmpuint(tp_find_type(world, TP_ID(Enemy)), ==, plain);

    const char *unknown[] = {"", "@", "@0.2", "@1.1", "@99999999999.1", "hello", "砂"};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++)
        g_assert_cmpuint(tp_find_id(world, unknown[i]), ==, 0);
    g_assert_false(tp_set_entity_id(world, plain, "hero", NULL));
    g_assert_false(tp_set_entity_id(world, plain, "@7.7", NULL));
    tp_destroy(world, known);
    g_assert_true(tp_set_entity_id(world, plain, "hero", NULL));
}

static TpEntity child_of(TpWorld *world, TpEntity parent, const char *name)
{
    TpEntity child = tp_create(world, TP_TYPES(TP_ID(Transform)));
    g_assert_true(tp_set_name(world, child, name) && tp_set_parent(world, child, parent, NULL));
    return child;
}

static void assert_walk(TpWorld *world, TpEntity root, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each))
        g_string_append(names, tp_name(world, each));
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_tree(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity root = child_of(world, 0, "r");
    TpEntity a = child_of(world, root, "a");
    TpEntity b = child_of(world, root, "b");
    TpEntity c = child_of(world, root, "c");
    TpEntity x = child_of(world, a, "x");
    tp_add(world, b, Health);
    assert_walk(world, root, "raxbc");
    assert_walk(world, a, "ax");
    tp_set_order(world, c, 1.5);
    assert_walk(world, root, "raxcb");

    g_assert_false(tp_set_parent(world, root, x, NULL));
    g_assert_false(tp_set_parent(world, a, a, NULL));
    tp_destroy(world, a);
    g_assert_false(tp_alive(world, x));
    assert_walk(world, root, "rcb");
}

static void test_tree_depth(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity root = child_of(world, 0, "");
    TpEntity tip = root;
    for (int depth = 1; depth < TP_MAX_TREE_DEPTH; depth++)
        tip = child_of(world, tip, "");
    TpEntity other = tp_create(world, NULL);
    g_assert_false(tp_set_parent(world, other, tip, NULL));
    g_assert_false(tp_set_parent(world, root, other, NULL));
}

static void test_world_transforms(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity root = child_of(world, 0, "");
    TpEntity bare = child_of(world, root, "");
    TpEntity leaf = child_of(world, bare, "");
    tp_remove(world, bare, Transform);
    *tp_get(world, root, Transform) = (Transform){{10, 20}, {2, 2}, 90};
    *tp_get(world, leaf, Transform) = (Transform){{3, 0}, {1, 0.5f}, 10};
    tp_update_transforms(world);

    Transform placed = *tp_get(world, leaf, WorldTransform);
    g_assert_cmpfloat_with_epsilon(placed.position.x, 10, 1e-4);
    g_assert_cmpfloat_with_epsilon(placed.position.y, 26, 1e-4);
    g_assert_true(placed.scale.x == 2 && placed.scale.y == 1 && placed.rotation == 100);
    g_assert_cmpfloat(tp_world_transform(world, leaf).position.y, ==, placed.position.y);
    TpVec2 back = tp_transform_point_back(&placed, tp_transform_point(&placed, (TpVec2){4, 5}));
    g_assert_cmpfloat_with_epsilon(back.y, 5, 1e-4);
}

static void test_clear_keeps(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpEntity board = child_of(world, 0, "b");
    TpEntity manager = child_of(world, board, "m");
    child_of(world, manager, "s");
    tp_create_many(world, TP_TYPES(TP_ID(Enemy)), 100, NULL);
    tp_world_clear(world, &manager, 1);
    g_assert_cmpuint(tp_world_count(world), ==, 2);
    g_assert_cmpuint(tp_parent(world, manager), ==, 0);
    assert_walk(world, manager, "ms");
}

static void test_texts_survive_collection(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpStore *store = tp_world_store(world);
    g_autofree char *long_text = g_strnfill(1 << 20, 'x');
    TpText lines[] = {tp_text(store, "first"), tp_text(store, long_text)};
    TpEntity entity = tp_create(world, NULL);
    tp_add(world, entity, Label)->lines = tp_list(store, lines, sizeof lines);
    tp_text(store, "garbage");

    g_autoptr(TpWorld) copy = tp_world_copy(world, NULL);
    tp_destroy(world, entity);
    tp_store_collect(store, true);
    g_assert_cmpuint(tp_text_find(store, "garbage").handle, ==, 0);
    g_assert_cmpuint(tp_text(store, "first").handle, ==, lines[0].handle);
    size_t size;
    const TpText *kept = tp_list_items(store, tp_get(copy, entity, Label)->lines, &size);
    g_assert_cmpuint(size, ==, sizeof lines);
    g_assert_cmpstr(tp_text_string(store, kept[1]), ==, long_text);

    tp_destroy(copy, entity);
    tp_store_collect(store, true);
    g_assert_cmpuint(tp_text_find(store, "first").handle, ==, 0);
    g_assert_cmpstr(tp_store_type(store, TP_ID(Label))->fields[0].initial_text, ==, "hello");
}

/* An hour of frames, in each of which entities with new names come and go. */
static void test_churn_does_not_grow(void)
{
    enum {
        FRAMES = 60 * 60 * 60,
        ALIVE = 512
    };
    g_autoptr(TestWorld) world = test_world_new(0);
    TpStore *store = tp_world_store(world);
    TpEntity alive[ALIVE] = {0};
    size_t settled = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        TpEntity *place = &alive[frame % ALIVE];
        tp_destroy(world, *place);
        *place = tp_create(world, TP_TYPES(frame % 2 ? TP_ID(Large) : TP_ID(Health)));
        char name[32];
        g_snprintf(name, sizeof name, "spark %d", frame);
        tp_set_name(world, *place, name);
        if (frame % 10000 == 0)
            tp_world_free(tp_world_copy(world, NULL));
        tp_store_collect(store, false);
        if (frame == FRAMES / 3)
            settled = tp_store_usage(store).size;
    }
    g_assert_cmpuint(tp_store_usage(store).size, ==, settled);
}

static void test_full_arena(void)
{
    g_autoptr(TestWorld) world = test_world_new(2 << 20);
    g_assert_false(tp_create_many(world, TP_TYPES(TP_ID(Large)), 1000, NULL));
    g_assert_cmpuint(tp_world_count(world), ==, 0);
    TpEntity last = 0;
    for (TpEntity entity; (entity = tp_create(world, TP_TYPES(TP_ID(Large))));)
        last = entity;
    uint32_t count = tp_world_count(world);
    g_assert_cmpuint(count, >, 100);

    tp_get(world, last, Large)->words[9] = 9;
    g_assert_null(tp_add(world, last, Motion));
    g_assert_cmpuint(tp_get(world, last, Large)->words[9], ==, 9);
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_world_copy(world, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_LIMIT);
    test_world_check(world);

    tp_world_clear(world, NULL, 0);
    g_assert_true(tp_create_many(world, TP_TYPES(TP_ID(Large)), count, NULL));
}

static void test_table_of_worlds(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpStore *store = tp_world_store(world);
    TpWorld *last = NULL;
    for (int i = 1; i < TP_MAX_WORLDS; i++)
        last = tp_world_new(store, NULL);
    g_assert_null(tp_world_new(store, NULL));
    uint32_t id = tp_world_id(last);
    g_assert_true(tp_store_world(store, id) == last);
    tp_world_free(last);
    g_assert_cmpuint(tp_world_id(tp_world_new(store, NULL)), >, id);
    g_assert_null(tp_store_world(store, id));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/types/declaration", test_declaration);
    g_test_add_func("/types/many", test_many_types);
    g_test_add_func("/types/all-or-none", test_adoption_is_all_or_none);
    g_test_add_func("/entity/stale-handles", test_stale_handles);
    g_test_add_func("/entity/spawn", test_spawn);
    g_test_add_func("/entity/generations", test_generations_never_repeat);
    g_test_add_func("/entity/set-from-own-storage", test_set_from_own_storage);
    g_test_add_func("/entity/lookup", test_lookup);
    g_test_add_func("/entity/clear-keeps", test_clear_keeps);
    g_test_add_func("/query/terms", test_queries);
    g_test_add_func("/query/change-is-caught", test_change_in_query_is_caught);
    g_test_add_func("/query/holding-query", test_holding_query);
    g_test_add_func("/query/destroying-a-held-entity", test_destroying_a_held_entity_is_caught);
    g_test_add_func("/query/deferred", test_deferred);
    g_test_add_func("/query/parallel", test_parallel);
    g_test_add_func("/hooks/order", test_hooks);
    g_test_add_func("/hooks/change-is-caught", test_change_in_hook_is_caught);
    g_test_add_func("/tree/order", test_tree);
    g_test_add_func("/tree/depth", test_tree_depth);
    g_test_add_func("/tree/transforms", test_world_transforms);
    g_test_add_func("/store/texts", test_texts_survive_collection);
    g_test_add_func("/store/churn", test_churn_does_not_grow);
    g_test_add_func("/store/full", test_full_arena);
    g_test_add_func("/store/worlds", test_table_of_worlds);
    return g_test_run();
}
