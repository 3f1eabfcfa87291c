/* The log ring, and what reaches standard error. tests/system/test_logger.py has the rest. */
#include "log/ring.h"
#include "log/text.h"

#include <errno.h>
#include <tephra/world.h>
#include <unistd.h>

#define THREADS 4
#define ENTRIES_A_THREAD 30000

typedef struct {
    TpLogRing *ring;
    TpLogCursor cursor;
    TpLogRecord record;
    uint64_t lost;
    _Atomic unsigned writers_started;
    _Atomic unsigned writers_done;
} Fixture;

static void set_up(Fixture *f, const void *unused)
{
    f->ring = g_aligned_alloc0(1, sizeof(TpLogRing), 64);
}

static void tear_down(Fixture *f, const void *unused)
{
    g_aligned_free(f->ring);
}

/* The size and the letter of the text follow from the frame. */
static void write_entry(Fixture *f, uint64_t writer, uint64_t frame)
{
    TpLogRecord record = {.frame = frame, .entity = writer, .depth = frame % 5};
    record.text_size = frame % 300;
    memset(tp_log_record_text(&record), 'a' + (int)(frame % 26), record.text_size);
    tp_log_ring_write(f->ring, &record);
}

static bool read_entry(Fixture *f, bool ended)
{
    uint64_t lost;
    bool found = tp_log_ring_read(f->ring, &f->cursor, ended, &f->record, &lost);
    f->lost += lost;
    if (found) {
        uint64_t frame = f->record.frame;
        g_autofree char *expected = g_strnfill(frame % 300, (char)('a' + frame % 26));
        g_assert_cmpstr(tp_log_record_text(&f->record), ==, expected);
    }
    return found;
}

static void test_wraps(Fixture *f, const void *unused)
{
    for (uint64_t frame = 0; f->ring->head < 3 * TP_LOG_RING_WORDS; frame++) {
        write_entry(f, 0, frame);
        g_assert_true(read_entry(f, false));
        g_assert_cmpuint(f->record.frame, ==, frame);
        g_assert_false(read_entry(f, false));
    }
    g_assert_cmpuint(f->lost, ==, 0);
}

static void test_overrun_is_counted(Fixture *f, const void *unused)
{
    for (uint64_t frame = 0; frame < 20000; frame++)
        write_entry(f, 0, frame);
    g_assert_true(read_entry(f, false));
    g_assert_cmpuint(f->lost, >, 0);
    g_assert_cmpuint(f->lost, ==, f->record.frame);
    uint64_t read = 1;
    while (read_entry(f, false))
        read++;
    g_assert_cmpuint(read + f->lost, ==, 20000);
    g_assert_cmpuint(read, >, 4000);
}

static void test_unfinished_entry(Fixture *f, const void *unused)
{
    write_entry(f, 0, 1);
    f->ring->words[0] = 0;
    write_entry(f, 0, 2);
    g_assert_false(read_entry(f, false));
    g_assert_true(read_entry(f, true));
    g_assert_cmpuint(f->record.frame, ==, 2);
    g_assert_cmpuint(f->lost, ==, 1);
}

static void test_damaged_entry(Fixture *f, const void *unused)
{
    write_entry(f, 0, 100);
    f->ring->words[10] ^= 1;
    write_entry(f, 0, 101);
    g_assert_true(read_entry(f, false));
    g_assert_cmpuint(f->record.frame, ==, 101);
    g_assert_cmpuint(f->lost, ==, 1);
}

static void *write_many(void *data)
{
    Fixture *f = data;
    unsigned writer = f->writers_started++;
    for (uint64_t frame = 1; frame <= ENTRIES_A_THREAD; frame++)
        write_entry(f, writer, frame);
    f->writers_done++;
    return NULL;
}

static void test_threads(Fixture *f, const void *unused)
{
    GThread *threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("writer", write_many, f);
    uint64_t last[THREADS] = {0};
    uint64_t read = 0;
    for (bool ended = false; !ended; g_thread_yield()) {
        ended = f->writers_done == THREADS;
        for (; read_entry(f, ended); read++) {
            g_assert_cmpuint(f->record.frame, >, last[f->record.entity]);
            last[f->record.entity] = f->record.frame;
        }
    }
    for (int i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
    /* A thread that is held up between its number and its place can be counted twice. */
    g_assert_cmpuint(read + f->lost, >=, THREADS * ENTRIES_A_THREAD);
    g_assert_cmpuint(read + f->lost, <, THREADS * ENTRIES_A_THREAD + THREADS);
}

static void test_escape(void)
{
    char out[100];
    size_t length = tp_log_escape("砂\033[2J\n\xc2\x9b\xff\xe7<b>", out, sizeof out);
    static const char expected[] = "砂\\x1b[2J\\n\\xc2\\x9b\\xff\\xe7<b>";
    g_assert_cmpmem(out, length, expected, strlen(expected));
    length = tp_log_escape("a\xe2\x80\xaez", out, sizeof out);
    g_assert_cmpmem(out, length, "a\\xe2\\x80\\xaez", 14);
    g_assert_cmpuint(tp_log_escape("\033\033\033", out, 11), ==, 8);
}

static void test_standard_error(void)
{
    if (g_test_subprocess()) {
        errno = EBADF;
        tp_log_info("unseen");
        tp_log_warning("scenes/a b.json:%d: odd", 12);
        tp_log_error("at 12: %s", "bad\033");
        tp_log_set_level(TP_LOG_ERROR);
        tp_log_warning("unseen");
        g_assert_cmpint(errno, ==, EBADF);
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    g_test_trap_assert_stderr("scenes/a b.json:12: odd\nerror: at 12: bad\\x1b\n");
}

/* A sanitizer has its own allocator, and tells of it; otherwise the program's malloc() hides
 * glibc's for every library. */
static _Thread_local unsigned allocations;

/* NOLINTBEGIN */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
void __sanitizer_malloc_hook(const volatile void *memory, size_t size)
{
    allocations++;
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

void *malloc(size_t size)
{
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    allocations++;
    return __libc_calloc(count, size);
}
#endif
/* NOLINTEND */

static void *log_and_count(void *entity)
{
    unsigned before = allocations;
    for (int i = 0; i < 20000; i++)
        tp_log(TP_LOG_INFO, *(TpEntity *)entity, "%d %s %.3f %g", i, "text", i / 7.0, 1e300);
    tp_log_warning("%3000d", 1);
    g_assert_cmpuint(allocations, ==, before);
    g_free(g_strdup_printf("%u", before));
    g_assert_cmpuint(allocations, >, before);
    return NULL;
}

static void test_a_call_allocates_nothing(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        return;
    }
    g_autofree char *folder = g_dir_make_tmp("tephra-log-XXXXXX", NULL);
    g_autofree char *runtime = g_build_filename(folder, "tephra", NULL);
    g_setenv("XDG_RUNTIME_DIR", folder, true);
    g_assert_true(tp_log_open("game", NULL));
    g_autoptr(TpStore) store = tp_store_new(16 << 20, NULL);
    TpEntity entity = tp_create(tp_world_new(store, NULL), NULL);
    tp_log_set_store(store);
    log_and_count(&entity);
    g_thread_join(g_thread_new("logger", log_and_count, &entity));
    tp_log_close();

    g_autoptr(GDir) entries = g_dir_open(runtime, 0, NULL);
    g_autofree char *ring = g_build_filename(runtime, g_dir_read_name(entries), NULL);
    tp_log_ring_remove(ring);
    g_assert_no_errno(rmdir(runtime));
    g_assert_no_errno(rmdir(folder));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(name) g_test_add("/log/" #name, Fixture, NULL, set_up, test_##name, tear_down)
    ADD(wraps);
    ADD(overrun_is_counted);
    ADD(unfinished_entry);
    ADD(damaged_entry);
    ADD(threads);
    g_test_add_func("/log/escape", test_escape);
    g_test_add_func("/log/standard_error", test_standard_error);
    g_test_add_func("/log/a_call_allocates_nothing", test_a_call_allocates_nothing);
    return g_test_run();
}
