/* Reading single values leniently: whatever can mean only one thing is taken, and the rest gets a
 * message that shows what was found. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <tephra/json.h>

/* From here on a double cannot tell neighbouring integers apart. */
#define EXACT_INTEGERS 0x1p53

JsonNode *tp_json_member(JsonNode *object, const char *name)
{
    if (!object || !JSON_NODE_HOLDS_OBJECT(object))
        return NULL;
    JsonObjectIter members;
    const char *key;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(object));
    while (json_object_iter_next_ordered(&members, &key, &member)) {
        if (g_ascii_strcasecmp(key, name) == 0)
            return member;
    }
    return NULL;
}

static GType value_type(JsonNode *node)
{
    return node && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_value_type(node) : G_TYPE_INVALID;
}

const char *tp_json_string(JsonNode *node)
{
    return value_type(node) == G_TYPE_STRING ? json_node_get_string(node) : NULL;
}

static char *describe(JsonNode *node)
{
    if (!node)
        return g_strdup("nothing");
    if (JSON_NODE_HOLDS_OBJECT(node))
        return g_strdup("an object");
    if (JSON_NODE_HOLDS_ARRAY(node))
        return g_strdup_printf("a list of %u", json_array_get_length(json_node_get_array(node)));
    const char *string = tp_json_string(node);
    if (string) {
        g_autofree char *start = g_utf8_substring(string, 0, MIN(g_utf8_strlen(string, 256), 40));
        return g_strdup_printf("'%s%s'", start, string[strlen(start)] ? "..." : "");
    }
    GString *out = g_string_new(NULL);
    tp_json_write(out, node);
    return g_string_free(out, false);
}

bool tp_json_expected(JsonNode *node, const char *what, GError **error)
{
    g_autofree char *found = describe(node);
    return tp_fail(error, TP_ERROR_INVALID, "expected %s, not %s", what, found);
}

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

static bool number_in_quotes(JsonNode *node, double *number, GError **error)
{
    /* The set keeps out hexadecimal, "nan" and "inf", which strtod would take. */
    const char *text = json_node_get_string(node);
    if (text[strspn(text, "0123456789+-.eE \t\r\n")] == '\0') {
        char *end;
        *number = g_ascii_strtod(text, &end);
        if (end != text && is_blank(end))
            return true;
    }
    if (strchr(text, ',') && text[strspn(text, "0123456789+-., ")] == '\0') {
        g_autofree char *found = describe(node);
        return tp_fail(error, TP_ERROR_INVALID,
                       "the comma in %s is ambiguous; write decimals with a point, as in 0.5",
                       found);
    }
    return tp_json_expected(node, "a number", error);
}

bool tp_json_number(JsonNode *node, double *number, GError **error)
{
    GType type = value_type(node);
    double read = 0;
    if (type == G_TYPE_INT64)
        read = (double)json_node_get_int(node);
    else if (type == G_TYPE_DOUBLE)
        read = json_node_get_double(node);
    else if (type != G_TYPE_STRING)
        return tp_json_expected(node, "a number", error);
    else if (!number_in_quotes(node, &read, error))
        return false;

    if (!isfinite(read))
        return tp_fail(error, TP_ERROR_INVALID, "the number is out of range: it is too large");
    *number = read;
    return true;
}

/* A whole number as sign and size, which between them cover both kinds of 64 bits. */
typedef struct {
    bool is_negative;
    bool is_too_large;
    uint64_t size;
} Whole;

static bool read_whole(JsonNode *node, Whole *whole, GError **error)
{
    if (value_type(node) == G_TYPE_INT64) {
        int64_t number = json_node_get_int(node);
        *whole = (Whole){number < 0, false, number < 0 ? -(uint64_t)number : (uint64_t)number};
        return true;
    }

    double number;
    if (!tp_json_number(node, &number, error))
        return false;
    if (number != floor(number))
        return tp_json_expected(node, "a whole number", error);
    *whole = (Whole){.is_negative = number < 0, .is_too_large = fabs(number) >= 0x1p64};
    if (!whole->is_too_large)
        whole->size = (uint64_t)fabs(number);

    const char *text = tp_json_string(node);
    if (text && fabs(number) >= EXACT_INTEGERS && !strpbrk(text, ".eE")) {
        errno = 0;
        whole->size = g_ascii_strtoull(text + strcspn(text, "0123456789"), NULL, 10);
        whole->is_too_large = errno == ERANGE;
    }
    return true;
}

bool tp_json_integer(JsonNode *node, int64_t min, int64_t max, int64_t *number, GError **error)
{
    Whole whole;
    if (!read_whole(node, &whole, error))
        return false;
    int64_t read = (int64_t)(whole.is_negative ? -whole.size : whole.size);
    if (whole.is_too_large || (read < 0) != whole.is_negative || read < min || read > max) {
        g_autofree char *found = describe(node);
        return tp_fail(error, TP_ERROR_INVALID,
                       "%s is out of range (%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ")", found,
                       min, max);
    }
    *number = read;
    return true;
}

bool tp_json_unsigned(JsonNode *node, uint64_t *number, GError **error)
{
    Whole whole;
    if (!read_whole(node, &whole, error))
        return false;
    if (whole.is_too_large || whole.is_negative) {
        g_autofree char *found = describe(node);
        return tp_fail(error, TP_ERROR_INVALID, "%s is out of range (0 to %" G_GUINT64_FORMAT ")",
                       found, G_MAXUINT64);
    }
    *number = whole.size;
    return true;
}

bool tp_json_bool(JsonNode *node, bool *value, GError **error)
{
    const char *text = tp_json_string(node);
    int64_t number;
    if (value_type(node) == G_TYPE_BOOLEAN)
        *value = json_node_get_boolean(node);
    else if (text && g_ascii_strcasecmp(text, "true") == 0)
        *value = true;
    else if (text && g_ascii_strcasecmp(text, "false") == 0)
        *value = false;
    else if (tp_json_integer(node, 0, 1, &number, NULL))
        *value = number;
    else
        return tp_json_expected(node, "true or false", error);
    return true;
}
