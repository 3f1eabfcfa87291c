/* The command line of tephra-logd. */
#include "daemon.h"
#include "level.h"
#include "tail.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2
};

static int fail(const GError *error, int status)
{
    g_autoptr(GString) message = g_string_new(NULL);
    tp_append_escaped(message, error->message);
    fprintf(stderr, "tephra-logd: %s%s\n", message->str,
            status == EXIT_USAGE ? " (see tephra-logd --help)" : "");
    return status;
}

/* The command line as it was given. */
typedef struct {
    gboolean version;
    gboolean follow;
    gboolean traces;
    gboolean json;
    char *count;
    char *level;
    char *pattern;
    char **words;
} Arguments;

static void arguments_clear(Arguments *arguments)
{
    g_free(arguments->count);
    g_free(arguments->level);
    g_free(arguments->pattern);
    g_strfreev(arguments->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static bool parse(Arguments *given, int argc, char **argv, GError **error)
{
    /* File names are the one kind of text that GLib does not convert by the locale. */
    const GOptionEntry entries[] = {
        {"follow", 'f', 0, G_OPTION_ARG_NONE, &given->follow, "Go on showing entries as they come"},
        {"lines", 'n', 0, G_OPTION_ARG_FILENAME, &given->count, "Start with the last N entries",
         "N"},
        {"level", 0, 0, G_OPTION_ARG_FILENAME, &given->level,
         "L and above: debug, info, warning or error; for tail, also fatal", "L"},
        {"grep", 0, 0, G_OPTION_ARG_FILENAME, &given->pattern, "Show messages that match", "REGEX"},
        {"traces", 0, 0, G_OPTION_ARG_NONE, &given->traces, "Show each entry's stack"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &given->json, "Print a line of JSON for each entry"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &given->version, "Print the version"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->words, NULL,
         "[tail [NAME] | level [NAME]]"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, "  tephra-logd               collect the logs of your games, in the foreground;\n"
                 "                            --level sets the level of each game that it finds\n"
                 "  tephra-logd tail [NAME]   show the log of the game NAME, or of every game;\n"
                 "                            starts the daemon if none runs\n"
                 "  tephra-logd level [NAME]  print the least level that a running game logs,\n"
                 "                            after setting it to --level");
    g_option_context_add_main_entries(context, entries, NULL);
    return g_option_context_parse(context, &argc, &argv, error);
}

static bool check_tail(const Arguments *given, TpTailOptions *options, GError **error)
{
    if (!g_str_equal(given->words[0], "tail"))
        return tp_fail(error, TP_ERROR_INVALID, "unknown command '%s'", given->words[0]);
    if (g_strv_length(given->words) > 2)
        return tp_fail(error, TP_ERROR_INVALID, "tail takes one name at most");
    guint64 count = SIZE_MAX;
    if (given->count && !g_ascii_string_to_unsigned(given->count, 10, 0, SIZE_MAX, &count, NULL))
        return tp_fail(error, TP_ERROR_INVALID, "-n takes a number of entries, not '%s'",
                       given->count);
    TpLogLevel level = TP_LOG_DEBUG;
    if (given->level && !tp_log_level_parse(given->level, &level))
        return tp_fail(error, TP_ERROR_INVALID,
                       "--level takes debug, info, warning, error or fatal, not '%s'",
                       given->level);
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour = isatty(STDOUT_FILENO) && !(no_colour && *no_colour);
    *options = (TpTailOptions){.name = given->words[1],
                               .follow = given->follow,
                               .count = count,
                               .level = level,
                               .style = {given->json, given->traces, colour}};
    return true;
}

static int run_tail(const Arguments *given)
{
    g_autoptr(GError) error = NULL;
    TpTailOptions options;
    if (!check_tail(given, &options, &error))
        return fail(error, EXIT_USAGE);
    g_autoptr(GRegex) pattern = given->pattern ? g_regex_new(given->pattern, 0, 0, &error) : NULL;
    if (error)
        return fail(error, EXIT_USAGE);
    options.pattern = pattern;
    return tp_tail(&options, &error) ? EXIT_SUCCESS : fail(error, EXIT_FAILURE);
}

/* For the daemon and for `level`. */
static bool check_level(const Arguments *given, TpLogLevel *level, GError **error)
{
    if (given->follow || given->traces || given->json || given->count || given->pattern)
        return tp_fail(error, TP_ERROR_INVALID, "those options belong to `tephra-logd tail`");
    if (given->words && g_strv_length(given->words) > 2)
        return tp_fail(error, TP_ERROR_INVALID, "level takes one name at most, and --level L");
    if (given->level && (!tp_log_level_parse(given->level, level) || *level == TP_LOG_FATAL))
        return tp_fail(error, TP_ERROR_INVALID,
                       "--level takes debug, info, warning or error, not '%s'", given->level);
    return true;
}

static int run_level(const char *name, const TpLogLevel *level)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *in_use = tp_level_set(name, level, &error);
    if (!in_use)
        return fail(error, EXIT_FAILURE);
    puts(in_use);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    signal(SIGPIPE, SIG_IGN);
    g_set_prgname("tephra-logd");
    g_autoptr(GError) error = NULL;
    g_auto(Arguments) given = {0};
    if (!parse(&given, argc, argv, &error))
        return fail(error, EXIT_USAGE);
    if (given.version) {
        puts("tephra-logd " TP_VERSION);
        return EXIT_SUCCESS;
    }
    if (given.words && !g_str_equal(given.words[0], "level"))
        return run_tail(&given);
    TpLogLevel parsed;
    if (!check_level(&given, &parsed, &error))
        return fail(error, EXIT_USAGE);
    const TpLogLevel *level = given.level ? &parsed : NULL;
    if (given.words)
        return run_level(given.words[1], level);
    return tp_daemon_run(level, &error) ? EXIT_SUCCESS : fail(error, EXIT_FAILURE);
}
