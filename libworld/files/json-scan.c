/* The check in front of json-glib, which crashes on deep nesting, lets the last duplicate key win,
 * reads 010 as 8, wraps huge integers and keeps no lines. This walks the grammar once and builds
 * nothing but strict text and the offset of each value. The keys of the objects that are open lie
 * on one stack, and are compared when their object closes. */
#include "json-scan.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t text;   /* in `key_texts`, with its escapes resolved */
    uint32_t offset; /* in the source */
} Key;

static bool scan_value(TpJsonScan *scan, unsigned depth, bool is_split, GError **error);

/* The text has no zero byte, so zero stands for its end. */
static inline char peek_at(const TpJsonScan *scan, size_t at)
{
    return at < scan->length ? scan->text[at] : '\0';
}

static inline char peek(const TpJsonScan *scan)
{
    return peek_at(scan, scan->at);
}

static inline void put(TpJsonScan *scan, char character)
{
    if (scan->out)
        g_string_append_c(scan->out, character);
}

/* Copies the source from `start` up to the present place. */
static inline void put_since(TpJsonScan *scan, size_t start)
{
    if (scan->out)
        g_string_append_len(scan->out, scan->text + start, (gssize)(scan->at - start));
}

static inline void put_separator(TpJsonScan *scan, char separator)
{
    put(scan, separator);
    if (scan->for_people)
        put(scan, ' ');
}

static bool expected(const TpJsonScan *scan, const char *what, GError **error)
{
    if (scan->at >= scan->length)
        return tp_fail(error, TP_ERROR_INVALID, "expected %s, but the text ends", what);

    const char *start = scan->text + scan->at;
    size_t left = scan->length - scan->at;
    if (left >= 7 && memcmp(start, "<<<<<<<", 7) == 0)
        return tp_fail(error, TP_ERROR_INVALID, "a merge conflict is not resolved");

    int length = (int)(g_utf8_next_char(start) - start);
    while (g_ascii_isalnum(*start) && length < 32 &&
           g_ascii_isalnum(peek_at(scan, scan->at + length)))
        length++;
    bool decimal_comma =
        g_ascii_isdigit(*start) && scan->at >= 2 && start[-1] == ',' && g_ascii_isdigit(start[-2]);
    return tp_fail(error, TP_ERROR_INVALID, "expected %s, not '%.*s'%s", what, length, start,
                   decimal_comma ? "; write decimals with a point, as in 0.5" : "");
}

static bool skip_comment(TpJsonScan *scan, GError **error)
{
    char second = peek_at(scan, scan->at + 1);
    scan->has_comments = true;
    if (second == '/') {
        while (peek(scan) && peek(scan) != '\n' && peek(scan) != '\r')
            scan->at++;
        return true;
    }
    if (second != '*')
        return tp_fail(error, TP_ERROR_INVALID, "a stray '/'; a comment starts with // or /*");
    const char *end = memmem(scan->text + scan->at + 2, scan->length - scan->at - 2, "*/", 2);
    if (!end)
        return tp_fail(error, TP_ERROR_INVALID, "this comment is never closed");
    scan->at = end + 2 - scan->text;
    return true;
}

static inline bool skip_space(TpJsonScan *scan, GError **error)
{
    for (;;) {
        char next = peek(scan);
        if (next == ' ' || next == '\n' || next == '\t' || next == '\r')
            scan->at++;
        else if (next != '/')
            return true;
        else if (!skip_comment(scan, error))
            return false;
    }
}

/* The number in a \uXXXX at `at`, or -1. */
static int32_t code_unit_at(const TpJsonScan *scan, size_t at)
{
    if (peek_at(scan, at) != '\\' || peek_at(scan, at + 1) != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t i = at + 2; i < at + 6; i++) {
        int digit = g_ascii_xdigit_value(peek_at(scan, i));
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

static bool scan_escape(TpJsonScan *scan, gunichar *character, GError **error)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    char letter = peek_at(scan, scan->at + 1);
    const char *found = letter ? strchr(letters, letter) : NULL;
    if (found) {
        *character = (unsigned char)meanings[found - letters];
        scan->at += 2;
        return true;
    }

    int32_t unit = code_unit_at(scan, scan->at);
    if (unit < 0) {
        return tp_fail(error, TP_ERROR_INVALID,
                       "a backslash in text must be doubled; in a path, write '/'");
    }
    if (unit == 0)
        return tp_fail(error, TP_ERROR_INVALID, "text cannot hold \\u0000");
    if (unit < 0xd800 || unit > 0xdfff) {
        *character = unit;
        scan->at += 6;
        return true;
    }
    int32_t low = code_unit_at(scan, scan->at + 6);
    if (unit > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return tp_fail(error, TP_ERROR_INVALID, "\\u%04x is only half of a character", unit);
    *character = 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
    scan->at += 12;
    return true;
}

/* `plain` is NULL or receives the string with its escapes resolved. */
static bool scan_string(TpJsonScan *scan, GString *plain, GError **error)
{
    size_t uncopied = scan->at++;
    for (;;) {
        size_t start = scan->at;
        size_t end = start;
        unsigned char next;
        while ((next = peek_at(scan, end)) >= ' ' && next != '"' && next != '\\')
            end++;
        scan->at = end;
        if (plain)
            g_string_append_len(plain, scan->text + start, (gssize)(end - start));
        if (next == '"')
            break;

        gunichar character = next;
        if (next == '\\') {
            if (!scan_escape(scan, &character, error))
                return false;
        } else if (next == '\0' || next == '\n' || next == '\r') {
            return tp_fail(error, TP_ERROR_INVALID, "text lacks its closing quote");
        } else {
            put_since(scan, uncopied);
            if (scan->out)
                g_string_append_printf(scan->out, "\\u%04x", next);
            uncopied = ++scan->at;
        }
        if (plain)
            g_string_append_unichar(plain, character);
    }
    scan->at++;
    put_since(scan, uncopied);
    return true;
}

static inline size_t digits_at(const TpJsonScan *scan, size_t at)
{
    size_t count = 0;
    while ((unsigned char)(peek_at(scan, at + count) - '0') < 10)
        count++;
    return count;
}

/* Also takes +1, .5 and 5., which can mean only one thing. */
static bool scan_number(TpJsonScan *scan, GError **error)
{
    bool negative = peek(scan) == '-';
    size_t start = scan->at + (negative || peek(scan) == '+');
    size_t whole = digits_at(scan, start);
    bool has_point = peek_at(scan, start + whole) == '.';
    size_t fraction = has_point ? digits_at(scan, start + whole + 1) : 0;
    size_t end = start + whole + has_point + fraction;
    scan->at = start;
    if (whole + fraction == 0)
        return expected(scan, "a digit", error);
    if (whole > 1 && scan->text[start] == '0') {
        return tp_fail(error, TP_ERROR_INVALID, "the leading zero in %.*s is ambiguous; remove it",
                       (int)MIN(end - start, 32), scan->text + start);
    }

    bool has_exponent = (peek_at(scan, end) | 0x20) == 'e';
    bool is_integer = !has_point && !has_exponent;
    bool in_quotes =
        is_integer && !scan->for_people &&
        (whole > 19 || (whole == 19 && memcmp(scan->text + start, "9223372036854775807", 19) > 0));
    if (in_quotes)
        put(scan, '"');
    if (negative)
        put(scan, '-');
    if (whole == 0)
        put(scan, '0');
    scan->at = end;
    put_since(scan, start);
    if (has_point && fraction == 0)
        put(scan, '0');
    if (in_quotes)
        put(scan, '"');

    /* As an integer, -0 would lose its sign. */
    if (negative && is_integer && !scan->for_people && scan->text[start] == '0') {
        put(scan, '.');
        put(scan, '0');
    }

    if (has_exponent) {
        char sign = peek_at(scan, ++scan->at);
        scan->at += sign == '+' || sign == '-';
        size_t exponent = digits_at(scan, scan->at);
        if (exponent == 0)
            return expected(scan, "the digits of an exponent", error);
        scan->at += exponent;
        put_since(scan, end);
    }
    return true;
}

static bool scan_word(TpJsonScan *scan, GError **error)
{
    static const char *const words[] = {"true", "false", "null"};
    size_t start = scan->at;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        size_t length = strlen(words[i]);
        if (scan->length - start >= length && memcmp(scan->text + start, words[i], length) == 0 &&
            !g_ascii_isalnum(peek_at(scan, start + length))) {
            scan->at += length;
            put_since(scan, start);
            return true;
        }
    }
    return expected(scan, "a value", error);
}

/* Moves on from one item of an array or object to the next, or to the closing bracket. */
static inline bool scan_comma(TpJsonScan *scan, char closing, GError **error)
{
    if (!skip_space(scan, error))
        return false;
    if (peek(scan) == closing)
        return true;
    if (peek(scan) != ',')
        return expected(scan, closing == ']' ? "',' or ']'" : "',' or '}'", error);
    scan->at++;
    if (!skip_space(scan, error))
        return false;
    if (peek(scan) != closing)
        put_separator(scan, ',');
    return true;
}

static bool scan_items(TpJsonScan *scan, unsigned depth, bool is_split, GError **error)
{
    scan->at++;
    if (!skip_space(scan, error))
        return false;
    while (peek(scan) != ']') {
        if (is_split) {
            uint32_t offset = scan->at;
            g_array_append_val(scan->items, offset);
            scan->values = 0;
        }
        if (!scan_value(scan, depth, false, error) || !scan_comma(scan, ']', error))
            return false;
    }
    scan->at++;
    return true;
}

static bool scan_array(TpJsonScan *scan, unsigned depth, bool is_split, GError **error)
{
    put(scan, '[');
    bool scanned;
    if (is_split) {
        GString *out = g_steal_pointer(&scan->out);
        GArray *offsets = g_steal_pointer(&scan->offsets);
        unsigned values = scan->values;
        scanned = scan_items(scan, depth, true, error);
        scan->out = out;
        scan->offsets = offsets;
        scan->values = values;
    } else {
        scanned = scan_items(scan, depth, false, error);
    }
    put(scan, ']');
    return scanned;
}

static int compare_keys(const void *first, const void *second, void *texts)
{
    const Key *a = first;
    const Key *b = second;
    int order = strcmp((char *)texts + a->text, (char *)texts + b->text);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static bool check_keys(TpJsonScan *scan, unsigned first, GError **error)
{
    size_t count = scan->keys->len - first;
    if (count < 2)
        return true;
    Key *keys = &g_array_index(scan->keys, Key, first);
    char *texts = scan->key_texts->str;
    qsort_r(keys, count, sizeof *keys, compare_keys, texts);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(texts + keys[i - 1].text, texts + keys[i].text) == 0) {
            scan->at = keys[i].offset;
            return tp_fail(error, TP_ERROR_INVALID, "duplicate key '%s'", texts + keys[i].text);
        }
    }
    return true;
}

static bool scan_member(TpJsonScan *scan, unsigned depth, GError **error)
{
    if (peek(scan) != '"')
        return expected(scan, "a name in double quotes", error);
    Key key = {.text = scan->key_texts->len, .offset = scan->at};
    if (!scan_string(scan, scan->key_texts, error) || !skip_space(scan, error))
        return false;
    g_string_append_c(scan->key_texts, '\0');
    g_array_append_val(scan->keys, key);

    if (peek(scan) != ':')
        return expected(scan, "':'", error);
    scan->at++;
    put_separator(scan, ':');
    bool is_split = depth == 1 && scan->split &&
                    g_ascii_strcasecmp(scan->key_texts->str + key.text, scan->split) == 0;
    return skip_space(scan, error) && scan_value(scan, depth, is_split, error);
}

static bool scan_object(TpJsonScan *scan, unsigned depth, GError **error)
{
    unsigned first_key = scan->keys->len;
    size_t first_text = scan->key_texts->len;
    put(scan, '{');
    scan->at++;
    if (!skip_space(scan, error))
        return false;
    while (peek(scan) != '}') {
        if (!scan_member(scan, depth, error) || !scan_comma(scan, '}', error))
            return false;
    }
    scan->at++;
    put(scan, '}');

    if (!check_keys(scan, first_key, error))
        return false;
    g_array_set_size(scan->keys, first_key);
    g_string_truncate(scan->key_texts, first_text);
    return true;
}

static bool scan_value(TpJsonScan *scan, unsigned depth, bool is_split, GError **error)
{
    if (++scan->values > TP_JSON_MAX_VALUES && !scan->is_unlimited)
        return tp_fail(error, TP_ERROR_LIMIT, "past the limit of %d values", TP_JSON_MAX_VALUES);
    if (scan->offsets) {
        uint32_t offset = scan->at;
        g_array_append_val(scan->offsets, offset);
    }

    char next = peek(scan);
    if (next == '"')
        return scan_string(scan, NULL, error);
    if ((next >= '0' && next <= '9') || next == '-' || next == '+' || next == '.')
        return scan_number(scan, error);
    if (next != '{' && next != '[')
        return scan_word(scan, error);
    if (depth == TP_JSON_MAX_DEPTH) {
        return tp_fail(error, TP_ERROR_LIMIT, "nested too deeply: the limit on depth is %d",
                       TP_JSON_MAX_DEPTH);
    }
    if (next == '{')
        return scan_object(scan, depth + 1, error);
    return scan_array(scan, depth + 1, is_split, error);
}

bool tp_json_scan_value(TpJsonScan *scan, size_t offset, GError **error)
{
    if (!scan->keys) {
        scan->keys = g_array_new(false, false, sizeof(Key));
        scan->key_texts = g_string_new(NULL);
    }
    g_array_set_size(scan->keys, 0);
    g_string_truncate(scan->key_texts, 0);
    scan->values = 0;
    scan->at = offset;
    return scan_value(scan, 0, false, error);
}

bool tp_json_scan_document(TpJsonScan *scan, GError **error)
{
    scan->at = 0;
    if (!skip_space(scan, error))
        return false;
    if (scan->at == scan->length)
        return tp_fail(error, TP_ERROR_INVALID, "empty, where JSON was expected");
    if (!tp_json_scan_value(scan, scan->at, error) || !skip_space(scan, error))
        return false;
    return scan->at == scan->length || expected(scan, "the end of the text", error);
}

void tp_json_scan_clear(TpJsonScan *scan)
{
    if (!scan->keys)
        return;
    g_array_unref(g_steal_pointer(&scan->keys));
    g_string_free(g_steal_pointer(&scan->key_texts), true);
}
