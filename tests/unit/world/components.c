#include "components.h"

TP_COMPONENT(Health, TP_FIELD(points, .initial = 100, .min = -5, .max = 1e6, .unit = "hp",
                              .help = "What is left", .former = "hp"));
TP_COMPONENT(Motion, TP_FIELD(linear, .initial = {1, 2}));
TP_COMPONENT(Odd, TP_FIELD(bytes, .initial = 7));
TP_COMPONENT(Large, TP_FIELD(words));
TP_RENAMED_COMPONENT(Label, "Sign", TP_FIELD(caption, .initial_text = "hello"),
                     TP_FIELD(lines, .element = TP_KIND_TEXT), TP_FIELD(target));
TP_COMPONENT(Enemy);

TestWorld *test_world_new(size_t capacity)
{
    GError *error = NULL;
    TpStore *store = tp_store_new(capacity, &error);
    g_assert_no_error(error);
    TpWorld *world = tp_world_new(store, &error);
    g_assert_no_error(error);
    return world;
}

void test_world_check(const TpWorld *world)
{
    GError *error = NULL;
    tp_world_check(world, &error);
    g_assert_no_error(error);
}

void test_world_free(TestWorld *world)
{
    test_world_check(world);
    tp_store_free(tp_world_store(world));
}

bool test_must_abort(const char *pattern)
{
    if (g_test_subprocess())
        return true;
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr(pattern);
    return false;
}
