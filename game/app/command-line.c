#include "app/command-line.h"

#include <stdlib.h>
#include <string.h>

void tp_cli_print(FILE *stream, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            fprintf(stream, "\\u%04x", character);
        else
            fwrite(at, 1, g_utf8_next_char(at) - at, stream);
    }
}

int tp_cli_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fputs("tephra: ", stderr);
    tp_cli_print(stderr, message);
    fprintf(stderr, "; see `%s --help`\n", g_get_prgname());
    return TP_EXIT_USAGE;
}

int tp_cli_fail(const GError *error)
{
    /* A message about a file starts with the file, where editors look for it. */
    if (!g_regex_match_simple("^[^:]+:[0-9]+: ", error->message, G_REGEX_RAW, 0))
        fputs("tephra: ", stderr);
    tp_cli_print(stderr, error->message);
    fputc('\n', stderr);
    return EXIT_FAILURE;
}

bool tp_cli_parse(const char *operands, const char *summary, const GOptionEntry *entries, int *argc,
                  char ***argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error)) {
        tp_cli_usage_error("%s", error->message);
        return false;
    }
    if (*argc > 1 && strcmp((*argv)[1], "--") == 0) {
        --*argc;
        ++*argv;
    }
    return true;
}
