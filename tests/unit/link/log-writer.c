/* `log-writer NAME` opens a log under that name, and obeys the lines of its standard input:
 * "LEVEL TEXT", "flood COUNT", "name NAME", or a way to crash, perhaps after "thread". It answers
 * each with an empty line. The tests find the lines that traces must name by the marks in the
 * comments. */
#include <stdio.h>
#include <tephra/log.h>
#include <tephra/world.h>

/* The faults are meant, and it is the log's handler that must see them. */
#define FAULTY __attribute__((noinline, no_sanitize("address", "undefined")))

static int *volatile nowhere;
static void (*volatile nothing)(void);
static volatile int calls;

static inline __attribute__((always_inline)) void say_inlined(TpLogLevel level, const char *text)
{
    tp_log(level, 42, "%s", text); /* mark: say_inlined */
}

G_GNUC_NO_INLINE static void say(TpLogLevel level, const char *text)
{
    say_inlined(level, text); /* mark: say */
}

FAULTY static void write_null(void)
{
    *nowhere = 1; /* mark: write_null */
}

FAULTY static void call_null(void)
{
    nothing(); /* mark: call_null */
    calls++;
}

FAULTY static void overflow(void)
{
    if (calls >= 0)
        overflow(); /* mark: overflow */
    calls++;
}

FAULTY static void give_up(void)
{
    abort(); /* mark: give_up */
}

FAULTY static void assert_false(void)
{
    g_assert(calls < 0); /* mark: assert_false */
}

static TpWorld *world;

static void *mention(void *entity)
{
    tp_log(TP_LOG_INFO, *(TpEntity *)entity, "from a thread");
    return NULL;
}

/* One entity is logged about on another thread, and one just before it is destroyed. */
static void name_entities(const char *name)
{
    TpEntity lasting = tp_create(world, NULL);
    tp_set_name(world, lasting, name);
    tp_set_entity_id(world, lasting, "lasting", NULL);
    g_thread_join(g_thread_new("mention", mention, &lasting));
    TpEntity doomed = tp_create(world, NULL);
    tp_set_name(world, doomed, name);
    tp_log(TP_LOG_INFO, doomed, "doomed");
    tp_destroy(world, doomed);
}

static void obey(const char *verb, const char *text);

static void *obey_on_thread(void *verb)
{
    tp_log_guard_thread();
    obey(verb, NULL);
    return NULL;
}

static void obey(const char *verb, const char *text)
{
    static uint64_t flooded;
    TpLogLevel level;
    if (tp_log_level_parse(verb, &level))
        say(level, text);
    else if (g_str_equal(verb, "write_null"))
        write_null();
    else if (g_str_equal(verb, "call_null"))
        call_null();
    else if (g_str_equal(verb, "overflow"))
        overflow();
    else if (g_str_equal(verb, "give_up"))
        give_up();
    else if (g_str_equal(verb, "assert_false"))
        assert_false();
    else if (g_str_equal(verb, "thread"))
        g_thread_join(g_thread_new("obey", obey_on_thread, (void *)text));
    else if (g_str_equal(verb, "name"))
        name_entities(text);
    else if (g_str_equal(verb, "flood"))
        for (uint64_t left = g_ascii_strtoull(text, NULL, 10); left > 0; left--)
            tp_log_info("%" G_GUINT64_FORMAT, flooded++);
}

int main(int argc, char **argv)
{
    if (argc != 2 || !tp_log_open(argv[1], NULL))
        return 1;
    g_autoptr(TpStore) store = tp_store_new(16 << 20, NULL);
    world = tp_world_new(store, NULL);
    tp_store_publish(store, &(TpStatus){.world = tp_world_id(world)});
    tp_log_set_store(store);
    char line[8192];
    for (uint64_t frame = 1; fgets(line, sizeof line, stdin); frame++) {
        g_auto(GStrv) words = g_strsplit(g_strchomp(line), " ", 2);
        tp_log_set_frame(frame);
        obey(words[0], words[1]);
        puts("");
        fflush(stdout);
    }
    tp_log_close();
    return 0;
}
