/* `log-writer NAME` opens a log under that name, and obeys the lines of its standard input:
 * "LEVEL TEXT", "flood COUNT", or a way to crash. It answers each with an empty line. The tests
 * find the lines that traces must name by the marks in the comments. */
#include <stdio.h>
#include <tephra/log.h>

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
    else if (g_str_equal(verb, "flood"))
        for (uint64_t left = g_ascii_strtoull(text, NULL, 10); left > 0; left--)
            tp_log_info("%" G_GUINT64_FORMAT, flooded++);
}

int main(int argc, char **argv)
{
    if (argc != 2 || !tp_log_open(argv[1], NULL))
        return 1;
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
