/* The list of diagnostics. A message that comes again for the same file is counted, not listed: a
 * component missing from a build must not bury everything else under one line for each entity. */
#include <stdint.h>
#include <string.h>
#include <tephra/diagnostics.h>

/* Messages quote the user's text, which may be of any length. */
#define MAX_MESSAGE_CHARACTERS 600
#define MAX_SUGGESTED_LENGTH 64

static void free_diagnostic(void *data)
{
    TpDiagnostic *diagnostic = data;
    g_free(diagnostic->file);
    g_free(diagnostic->message);
    g_free(diagnostic);
}

static guint hash_diagnostic(const void *data)
{
    return g_str_hash(((const TpDiagnostic *)data)->message);
}

static gboolean same_diagnostic(const void *first, const void *second)
{
    const TpDiagnostic *a = first;
    const TpDiagnostic *b = second;
    return a->severity == b->severity && g_strcmp0(a->file, b->file) == 0 &&
           strcmp(a->message, b->message) == 0;
}

TpDiagnostics *tp_diagnostics_new(void)
{
    TpDiagnostics *diagnostics = g_new0(TpDiagnostics, 1);
    diagnostics->items = g_ptr_array_new_with_free_func(free_diagnostic);
    diagnostics->seen = g_hash_table_new(hash_diagnostic, same_diagnostic);
    return diagnostics;
}

void tp_diagnostics_free(TpDiagnostics *diagnostics)
{
    if (!diagnostics)
        return;
    g_hash_table_unref(diagnostics->seen);
    g_ptr_array_unref(diagnostics->items);
    g_free(diagnostics);
}

/* Valid UTF-8 of a readable length. The middle goes, since the cause often comes last. */
static char *shorten(const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    long length = g_utf8_strlen(valid, -1);
    if (length <= MAX_MESSAGE_CHARACTERS)
        return g_steal_pointer(&valid);
    const char *tail = g_utf8_offset_to_pointer(valid, length - MAX_MESSAGE_CHARACTERS / 2);
    *g_utf8_offset_to_pointer(valid, MAX_MESSAGE_CHARACTERS / 4) = '\0';
    return g_strconcat(valid, "...", tail, NULL);
}

static void add(TpDiagnostics *diagnostics, TpSeverity severity, TpErrorCode code, const char *file,
                unsigned line, const char *message)
{
    if (severity == TP_SEVERITY_ERROR)
        diagnostics->errors++;
    else
        diagnostics->warnings++;

    g_autofree char *shown = shorten(message);
    TpDiagnostic wanted = {severity, code, (char *)file, line, shown};
    TpDiagnostic *earlier = g_hash_table_lookup(diagnostics->seen, &wanted);
    if (earlier) {
        earlier->repeats++;
    } else if (diagnostics->listed[severity] < TP_MAX_DIAGNOSTICS) {
        diagnostics->listed[severity]++;
        wanted.file = g_strdup(file);
        wanted.message = g_steal_pointer(&shown);
        TpDiagnostic *diagnostic = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(diagnostics->items, diagnostic);
        g_hash_table_add(diagnostics->seen, diagnostic);
    }
}

void tp_diagnostics_warn(TpDiagnostics *diagnostics, const char *file, unsigned line,
                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add(diagnostics, TP_SEVERITY_WARNING, TP_ERROR_INVALID, file, line, message);
}

bool tp_diagnostics_fail(TpDiagnostics *diagnostics, const char *file, unsigned line,
                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add(diagnostics, TP_SEVERITY_ERROR, TP_ERROR_INVALID, file, line, message);
    return false;
}

bool tp_diagnostics_add_error(TpDiagnostics *diagnostics, const char *file, unsigned line,
                              const GError *error)
{
    TpErrorCode code = error->domain == TP_ERROR ? (TpErrorCode)error->code : TP_ERROR_INVALID;
    add(diagnostics, TP_SEVERITY_ERROR, code, file, line, error->message);
    return false;
}

bool tp_diagnostics_check(const TpDiagnostics *diagnostics, GError **error)
{
    for (unsigned i = 0; i < diagnostics->items->len; i++) {
        const TpDiagnostic *diagnostic = diagnostics->items->pdata[i];
        if (diagnostic->severity == TP_SEVERITY_ERROR) {
            g_autofree char *text = tp_diagnostic_text(diagnostic);
            return tp_fail(error, diagnostic->code, "%s", text);
        }
    }
    return true;
}

static void append_printable(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
    }
}

char *tp_diagnostic_text(const TpDiagnostic *diagnostic)
{
    GString *out = g_string_new(NULL);
    if (diagnostic->file) {
        append_printable(out, diagnostic->file);
        if (diagnostic->line)
            g_string_append_printf(out, ":%u", diagnostic->line);
        g_string_append(out, ": ");
    }
    if (diagnostic->severity == TP_SEVERITY_WARNING)
        g_string_append(out, "warning: ");
    append_printable(out, diagnostic->message);
    if (diagnostic->repeats)
        g_string_append_printf(out, " (and %u more like it)", diagnostic->repeats);
    return g_string_free(out, false);
}

char *tp_diagnostics_text(const TpDiagnostics *diagnostics)
{
    GString *out = g_string_new(NULL);
    unsigned unlisted = diagnostics->errors + diagnostics->warnings;
    for (unsigned i = 0; i < diagnostics->items->len; i++) {
        const TpDiagnostic *diagnostic = diagnostics->items->pdata[i];
        g_autofree char *text = tp_diagnostic_text(diagnostic);
        g_string_append_printf(out, "%s\n", text);
        unlisted -= 1 + diagnostic->repeats;
    }
    if (unlisted)
        g_string_append_printf(out, "%u more problems are not listed\n", unlisted);
    return g_string_free(out, false);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[MAX_SUGGESTED_LENGTH + 1][MAX_SUGGESTED_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++)
        cost[i][0] = i;
    for (size_t j = 0; j <= b_length; j++)
        cost[0][j] = j;

    for (size_t i = 1; i <= a_length; i++) {
        for (size_t j = 1; j <= b_length; j++) {
            char x = g_ascii_tolower(a[i - 1]);
            char y = g_ascii_tolower(b[j - 1]);
            unsigned best = cost[i - 1][j - 1] + (x != y);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1U);
            if (i > 1 && j > 1 && x == g_ascii_tolower(b[j - 2]) && y == g_ascii_tolower(a[i - 2]))
                best = MIN(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

char *tp_did_you_mean(const char *wrong, const char *names)
{
    size_t wrong_length = strlen(wrong);
    const char *best = NULL;
    size_t best_length = 0;
    unsigned best_distance = MIN(wrong_length / 3 + 1, 3) + 1;

    while (names && wrong_length <= MAX_SUGGESTED_LENGTH) {
        size_t length = strcspn(names, "|");
        if (length <= MAX_SUGGESTED_LENGTH) {
            unsigned distance = edit_distance(wrong, wrong_length, names, length);
            /* "pos" is far from "position" by edits, but is plainly its beginning. */
            size_t shorter = MIN(length, wrong_length);
            if (shorter >= 3 && g_ascii_strncasecmp(wrong, names, shorter) == 0)
                distance = MIN(distance, 2);
            if (distance < best_distance && distance < shorter) {
                best = names;
                best_length = length;
                best_distance = distance;
            }
        }
        names = names[length] ? names + length + 1 : NULL;
    }
    return best ? g_strdup_printf("; did you mean '%.*s'?", (int)best_length, best) : g_strdup("");
}
