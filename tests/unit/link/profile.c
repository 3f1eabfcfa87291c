/* Zones and counters, from the macro to a tool's table. tests/system/test_profiler.py has the rest.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <tephra/json.h>
#include <tephra/profiler.h>

typedef struct {
    TpProfileReader *reader;
    const TpProfile *profile;
    _Atomic bool done;
} Fixture;

static void set_up(Fixture *f, const void *unused)
{
    g_assert_true(tp_profile_open(NULL));
    f->reader = tp_profile_reader_new(tp_profile_fd(), NULL);
    f->profile = tp_profile_reader_profile(f->reader);
}

static void tear_down(Fixture *f, const void *unused)
{
    tp_profile_reader_free(f->reader);
    tp_profile_close();
}

static const TpProfileFrame *end_frame(Fixture *f)
{
    tp_profile_end_frame(7);
    g_assert_true(tp_profile_reader_update(f->reader));
    return tp_profile_frame(f->profile, f->profile->frames->len - 1);
}

/* Over all frames; zeros for a zone that never ran. */
static TpProfileRow row_of(const Fixture *f, const char *name)
{
    g_autoptr(GArray) rows = tp_profile_table(f->profile, 0, f->profile->frames->len);
    for (guint i = 0; i < rows->len; i++) {
        TpProfileRow row = g_array_index(rows, TpProfileRow, i);
        if (g_str_equal(tp_profile_name(f->profile, row.id)->name, name))
            return row;
    }
    return (TpProfileRow){0};
}

static void leaf(void)
{
    TP_ZONE();
}

static void branch(unsigned leaves)
{
    TP_ZONE();
    for (unsigned i = 0; i < leaves; i++)
        leaf();
}

static void test_nesting(Fixture *f, const void *unused)
{
    int64_t before = tp_profile_now();
    branch(2);
    const TpProfileFrame *frame = end_frame(f);
    g_assert_cmpuint(frame->step, ==, 7);
    g_assert_cmpuint(frame->records->len, ==, 3);
    const TpZoneRecord *zones = (const void *)frame->records->data;
    g_assert_true(zones[0].depth == 1 && zones[1].depth == 1 && zones[2].depth == 0);
    g_assert_cmpint(before, <=, zones[2].start);
    g_assert_cmpint(zones[0].start + zones[0].duration, <=, zones[1].start);
    g_assert_cmpint(zones[1].start + zones[1].duration, <=, zones[2].start + zones[2].duration);
    g_assert_cmpint(zones[2].self, ==, zones[2].duration - zones[0].duration - zones[1].duration);
    g_assert_cmpint(frame->cpu, ==, zones[2].duration);
    const TpZoneName *name = tp_profile_name(f->profile, zones[0].id);
    g_assert_cmpstr(name->name, ==, "leaf");
    g_assert_cmpstr(name->file, ==, __FILE__);
    g_assert_false(tp_profile_reader_update(f->reader));
}

static void test_a_busy_zone_is_summed(Fixture *f, const void *unused)
{
    for (int i = 0; i < 2; i++) {
        branch(10000);
        g_assert_cmpuint(end_frame(f)->records->len, ==, TP_PROFILE_SEPARATE_CALLS + 2);
    }
    g_assert_cmpfloat(row_of(f, "leaf").calls, ==, 10000);
    TpProfileRow outer = row_of(f, "branch");
    g_assert_cmpfloat_with_epsilon(outer.total - outer.self, row_of(f, "leaf").total, 1e-9);
}

static void recurse(unsigned levels)
{
    TP_ZONE();
    if (levels > 1)
        recurse(levels - 1);
}

static void test_recursion_counts_its_time_once(Fixture *f, const void *unused)
{
    recurse(TP_PROFILE_MAX_DEPTH + 10);
    const TpProfileFrame *frame = end_frame(f);
    TpProfileRow row = row_of(f, "recurse");
    g_assert_cmpfloat(row.calls, ==, TP_PROFILE_MAX_DEPTH);
    g_assert_cmpfloat_with_epsilon(row.total, row.self, 1e-9);
    g_assert_cmpfloat_with_epsilon(row.total, (double)frame->cpu / 1e6, 1e-9);
}

static void test_a_zone_that_a_coroutine_waits_in(Fixture *f, const void *unused)
{
    TpZone waiting;
    {
        TP_ZONE_NAMED("first resume");
        waiting = tp_zone_begin(tp_zone_id(TP_ZONE_FUNCTION, "waiting", NULL, 0));
    }
    {
        TP_ZONE_NAMED("second resume");
        TP_ZONE_NAMED("another");
        tp_zone_end(&waiting);
    }
    g_assert_cmpuint(end_frame(f)->records->len, ==, 3);
    g_assert_cmpfloat(row_of(f, "waiting").calls, ==, 0);
}

static void test_names_outlive_their_module(Fixture *f, const void *unused)
{
    char *name = g_strdup("Walk\xff.update");
    TpZoneId id = tp_zone_id(TP_ZONE_SCRIPT, name, "walk.c", 3);
    g_free(name);
    end_frame(f);
    g_assert_cmpuint(tp_zone_id(TP_ZONE_SCRIPT, "Walk\xff.update", "walk.c", 9), ==, id);
    g_assert_cmpuint(tp_zone_id(TP_ZONE_SCRIPT, "Walk\xff.update", "run.c", 9), !=, id);
    end_frame(f);
    g_assert_cmpstr(tp_profile_name(f->profile, id)->name, ==, "Walk\uFFFD.update");
    g_assert_cmpuint(tp_profile_name(f->profile, id)->line, ==, 9);
}

static void test_too_many_names(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr("warning: the profiler has room for 2046 names: '2046'*\n");
        return;
    }
    for (unsigned i = 0; i < 3000; i++) {
        g_autofree char *name = g_strdup_printf("%u", i);
        g_assert_cmpuint(tp_zone_id(TP_ZONE_FUNCTION, name, NULL, 0), ==,
                         MIN(i + 1, TP_PROFILE_MAX_NAMES - 1));
    }
}

static void test_the_last_frames_are_kept(Fixture *f, const void *unused)
{
    for (unsigned step = 0; step < 2000; step++) {
        branch(3);
        tp_profile_drop_frame();
        leaf();
        tp_profile_end_frame(step);
    }
    tp_profile_reader_update(f->reader);
    g_assert_cmpuint(f->profile->frames->len, ==, TP_PROFILE_FRAMES);
    g_assert_cmpuint(tp_profile_frame(f->profile, 0)->step, ==, 2000 - TP_PROFILE_FRAMES);
    g_assert_cmpfloat(row_of(f, "leaf").calls, ==, 1);
    g_assert_cmpfloat(row_of(f, "branch").calls, ==, 0);
}

static void test_the_device_reports_late(Fixture *f, const void *unused)
{
    leaf();
    const TpProfileFrame *first = end_frame(f);
    end_frame(f);
    tp_profile_add_gpu(tp_zone_id(TP_ZONE_GPU, "bloom", NULL, 0), first->start, 500);
    g_assert_cmpint(end_frame(f)->gpu, ==, 0);
    g_assert_cmpint(first->gpu, ==, 500);
}

static void *work(void *unused)
{
    for (unsigned i = 0; i < 200; i++)
        branch(50);
    return NULL;
}

static void test_threads_lose_no_call(Fixture *f, const void *unused)
{
    /* More threads than lanes, so that lanes must be handed on. */
    const unsigned rounds = TP_PROFILE_MAX_THREADS / 2;
    for (unsigned round = 0; round < rounds; round++) {
        pthread_t threads[3];
        for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
            pthread_create(&threads[i], NULL, work, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
            end_frame(f);
            pthread_join(threads[i], NULL);
        }
    }
    g_assert_cmpint(end_frame(f)->cpu, ==, 0);
    g_assert_cmpfloat_with_epsilon(row_of(f, "leaf").calls * f->profile->frames->len,
                                   rounds * 3 * 200 * 50, 0.01);
}

/* Every counter of a frame holds that frame's step. */
static void *check_frames(void *data)
{
    Fixture *f = data;
    for (bool last = false; !last; g_thread_yield()) {
        last = f->done;
        tp_profile_reader_update(f->reader);
        for (guint i = 0; i < f->profile->frames->len; i++) {
            const TpProfileFrame *frame = tp_profile_frame(f->profile, i);
            g_assert_cmpuint(frame->records->len, ==, 1000);
            for (guint j = 0; j < frame->records->len; j++)
                g_assert_cmpfloat(g_array_index(frame->records, TpZoneRecord, j).value, ==,
                                  frame->step);
        }
    }
    return NULL;
}

static void test_no_frame_is_torn(Fixture *f, const void *unused)
{
    TpZoneId counters[1000];
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        g_autofree char *name = g_strdup_printf("counter %zu", i);
        counters[i] = tp_zone_id(TP_ZONE_COUNTER, name, NULL, 0);
    }
    GThread *tool = g_thread_new("tool", check_frames, f);
    for (unsigned step = 0; step < 5000; step++) {
        for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
            tp_counter_set(counters[i], step);
        tp_profile_end_frame(step);
    }
    f->done = true;
    g_thread_join(tool);
    g_assert_cmpuint(f->profile->frames->len, >, 200);
}

static void test_reports_are_json(Fixture *f, const void *unused)
{
    {
        TP_ZONE_NAMED("\"quoted\"\n");
        branch(100);
        TP_COUNTER("no number", __builtin_nan(""));
    }
    end_frame(f);
    g_autoptr(GString) table = g_string_new(NULL);
    g_autoptr(GString) trace = g_string_new(NULL);
    tp_profile_write_table(f->profile, 0, 1, table);
    tp_profile_write_trace(f->profile, 0, 1, "\\", trace);
    g_autoptr(JsonNode) table_json = tp_json_from_text(table->str, -1, NULL);
    g_autoptr(JsonNode) trace_json = tp_json_from_text(trace->str, -1, NULL);
    g_assert_nonnull(tp_json_member(tp_json_member(table_json, "counters"), "no number"));
    g_assert_nonnull(tp_json_member(trace_json, "traceEvents"));
    g_assert_nonnull(strstr(trace->str, "\"args\":{\"calls\":68}"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(name) g_test_add("/profile/" #name, Fixture, NULL, set_up, test_##name, tear_down)
    ADD(nesting);
    ADD(a_busy_zone_is_summed);
    ADD(recursion_counts_its_time_once);
    ADD(a_zone_that_a_coroutine_waits_in);
    ADD(names_outlive_their_module);
    ADD(the_last_frames_are_kept);
    ADD(the_device_reports_late);
    ADD(threads_lose_no_call);
    ADD(no_frame_is_torn);
    ADD(reports_are_json);
    g_test_add_func("/profile/too_many_names", test_too_many_names);
    return g_test_run();
}
