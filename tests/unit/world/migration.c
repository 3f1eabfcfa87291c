/* New declarations of types that worlds already hold. */
#include "components.h"

#include <tephra/reader.h>

typedef struct {
    int32_t count;
    uint32_t mood;
    uint32_t marks;
    float trio[3];
    TpText word;
} Before;

TP_SETTINGS(Before, TP_FIELD(count), TP_FIELD(mood, .choices = "calm|cross|glad"),
            TP_FIELD(marks, .bits = "a|b|c"), TP_FIELD(trio), TP_FIELD(word));

typedef struct {
    char room[4000];
    uint32_t word;
    TpList trio;
    uint32_t marks;
    uint32_t mood;
    uint8_t count;
} After;

TP_SETTINGS(After, TP_FIELD(word, .choices = "no|yes"), TP_FIELD(trio, .element = TP_KIND_INT32),
            TP_FIELD(marks, .bits = "c|a"), TP_FIELD(mood, .choices = "glad|calm|cross"),
            TP_FIELD(count));

static bool adopt(TpWorld *world, TpType *type, TpConversions *counts, GError **error)
{
    type->name = "Thing";
    return tp_store_adopt(tp_world_store(world), type, counts, error);
}

static GArray *populate(TpWorld *world, uint32_t count)
{
    g_assert_true(adopt(world, TP_TYPE(Before), NULL, NULL));
    TpText yes = tp_text(tp_world_store(world), "yes");
    GArray *entities = g_array_new(false, false, sizeof(TpEntity));
    for (uint32_t i = 0; i < count; i++) {
        TpEntity entity =
            tp_spawn(world, TP_VALUE(Before, (int32_t)i, 2, 7, {1.4f, 2.6f, -3}, yes));
        if (i % 3 == 0)
            tp_add(world, entity, Health)->points = (int32_t)i;
        g_array_append_val(entities, entity);
    }
    return entities;
}

static void test_values_are_carried_over(void)
{
    g_autoptr(TestWorld) world = test_world_new(0);
    TpStore *store = tp_world_store(world);
    g_autoptr(TpReader) reader = tp_reader_new(tp_store_fd(store), NULL);
    g_autoptr(GArray) entities = populate(world, 500);
    g_autoptr(TpWorld) copy = tp_world_copy(world, NULL);
    const TpType *seen = tp_reader_find_type(reader, "Thing");
    const TpType *untouched = tp_reader_find_type(reader, "Health");

    TpConversions counts = {0};
    g_assert_true(adopt(world, TP_TYPE(After), &counts, NULL));
    g_assert_cmpuint(TP_ID(After), ==, TP_ID(Before));
    g_assert_cmpuint(counts.world_count, ==, 2);
    g_assert_true(tp_world_check(world, NULL) && tp_world_check(copy, NULL));
    tp_store_collect(store, true);

    for (uint32_t i = 0; i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        const After *after = tp_get(i % 2 ? world : copy, entity, After);
        g_assert_cmpuint(after->count, ==, MIN(i, 255));
        g_assert_true(after->mood == 0 && after->marks == 3 && after->word == 1);
        size_t size;
        const int32_t *trio = tp_list_items(store, after->trio, &size);
        g_assert_cmpmem(trio, size, ((int32_t[]){1, 3, -3}), 12);
        g_assert_true(i % 3 || tp_get(world, entity, Health)->points == (int32_t)i);
    }

    g_assert_cmpuint(seen->size, ==, sizeof(Before));
    g_assert_cmpuint(tp_reader_find_type(reader, "Thing")->size, ==, sizeof(After));
    g_assert_true(tp_reader_find_type(reader, "Health") == untouched);
    tp_store_retire(store, TP_ID(After));
    g_assert_true(tp_reader_find_type(reader, "Thing")->flags & TP_TYPE_RETIRED);
}

static void test_a_full_arena_changes_nothing(void)
{
    g_autoptr(TestWorld) world = test_world_new(16 << 20);
    g_autoptr(GArray) entities = populate(world, 20000);
    uint64_t hash = tp_world_hash(world);

    g_autoptr(GError) error = NULL;
    g_assert_false(adopt(world, TP_TYPE(After), NULL, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_LIMIT);
    g_assert_true(tp_world_check(world, NULL));
    g_assert_cmpuint(tp_world_hash(world), ==, hash);
    tp_get(world, g_array_index(entities, TpEntity, 19999), Before)->count++;
    g_assert_cmpuint(tp_world_hash(world), !=, hash);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/migration/values", test_values_are_carried_over);
    g_test_add_func("/migration/full-arena", test_a_full_arena_changes_nothing);
    return g_test_run();
}
