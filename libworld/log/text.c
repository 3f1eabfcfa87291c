#include "text.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <tephra/json.h>
#include <tephra/log-text.h>
#include <unistd.h>

static const char *const level_names[] = {"debug", "info", "warning", "error", "fatal"};

const char *tp_log_level_name(TpLogLevel level)
{
    g_assert(level < G_N_ELEMENTS(level_names));
    return level_names[level];
}

bool tp_log_level_parse(const char *name, TpLogLevel *level)
{
    for (size_t i = 0; i < G_N_ELEMENTS(level_names); i++) {
        if (g_ascii_strcasecmp(name, level_names[i]) == 0) {
            *level = i;
            return true;
        }
    }
    return false;
}

static size_t spell_out(unsigned char byte, char out[4])
{
    static const char digits[] = "0123456789abcdef";
    out[0] = '\\';
    if (byte == '\n' || byte == '\t') {
        out[1] = byte == '\n' ? 'n' : 't';
        return 2;
    }
    out[1] = 'x';
    out[2] = digits[byte >> 4];
    out[3] = digits[byte & 15];
    return 4;
}

/* Beside the controls: line and paragraph separators, and what overrides the direction of text. */
static bool acts_on_layout(gunichar character)
{
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

size_t tp_log_escape(const char *text, char *out, size_t room)
{
    size_t length = 0;
    while (*text && length + 4 <= room) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (g_unichar_validate(character) && !acts_on_layout(character)) {
            length += g_unichar_to_utf8(character, out + length);
            text = g_utf8_next_char(text);
        } else {
            length += spell_out(*text++, out + length);
        }
    }
    return length;
}

char *tp_log_spell_out(const char *text)
{
    size_t room = 4 * strlen(text);
    char *out = g_malloc(room + 1);
    size_t length = tp_log_escape(text, out, room);
    out[length] = '\0';
    return g_realloc(out, length + 1);
}

JsonNode *tp_log_parse_entry(const char *line, size_t length, char **trace)
{
    /* Within a string its quotes would be escaped. */
    static const char key[] = ", \"trace\": ";
    length -= length > 0 && line[length - 1] == '\n';
    const char *at = memmem(line, length, key, strlen(key));
    if (!at || memcmp(line + length - 2, "]}", 2) != 0 || !g_utf8_validate_len(line, length, NULL))
        return NULL;
    g_autofree char *head = g_strdup_printf("%.*s}", (int)(at - line), line);
    JsonNode *entry = tp_json_from_text(head, -1, NULL);
    if (entry)
        *trace = g_strndup(at + strlen(key), line + length - 1 - (at + strlen(key)));
    return entry;
}

/* Whether it starts "FILE:LINE:". */
static bool is_about_a_file(const char *message)
{
    const char *end = strstr(message, ": ");
    if (!end)
        return false;
    const char *digits = end;
    while (digits > message && g_ascii_isdigit(digits[-1]))
        digits--;
    return digits < end && digits > message && digits[-1] == ':';
}

static struct {
    int fd;
    bool may_wait;
} output = {STDERR_FILENO, true};

/* poll() alone would not do: another thread may take the room that it saw, and a terminal may have
 * less than a line. O_NONBLOCK on standard error itself would reach the shell that shares it. */
void tp_log_print_without_waiting(bool on)
{
    if (output.fd != STDERR_FILENO)
        close(output.fd);
    struct stat status;
    bool can_fill =
        fstat(STDERR_FILENO, &status) == 0 && (S_ISFIFO(status.st_mode) || isatty(STDERR_FILENO));
    int fd =
        on && can_fill ? open("/proc/self/fd/2", O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    output.fd = fd >= 0 ? fd : STDERR_FILENO;
    output.may_wait = !on;
}

void tp_log_print(TpLogLevel level, const char *message)
{
    /* A pipe takes this much in one piece, and without waiting if poll() says it has room. */
    char line[PIPE_BUF];
    size_t length = 0;
    if (!is_about_a_file(message))
        length = stpcpy(stpcpy(line, tp_log_level_name(level)), ": ") - line;
    length += tp_log_escape(message, line + length, sizeof line - length - 1);
    line[length++] = '\n';

    /* Writing to a pipe whose reader is gone would kill the game. */
    struct pollfd room = {.fd = output.fd, .events = POLLOUT};
    if (poll(&room, 1, output.may_wait ? -1 : 0) == 1 && room.revents == POLLOUT) {
        G_GNUC_UNUSED ssize_t written = write(output.fd, line, length);
    }
}
