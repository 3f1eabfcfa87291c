/* Writing JSON. json-glib's own writer prints 0.1f with seventeen digits, and 1e-10 as the invalid
 * "1e-10.0". */
#include <float.h>
#include <math.h>
#include <string.h>
#include <tephra/json.h>

void tp_json_write_string(GString *out, const char *string)
{
    g_autofree char *repaired = NULL;
    if (!string) {
        string = "";
    } else if (!g_utf8_validate(string, -1, NULL)) {
        repaired = g_utf8_make_valid(string, -1);
        string = repaired;
    }

    g_string_append_c(out, '"');
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at == '"' || *at == '\\') {
            g_string_append_c(out, '\\');
            g_string_append_c(out, *at);
        } else if (*at == '\n') {
            g_string_append(out, "\\n");
        } else if (*at == '\t') {
            g_string_append(out, "\\t");
        } else if (*at < ' ' || *at == 0x7f) {
            g_string_append_printf(out, "\\u%04x", *at);
        } else if (at[0] == 0xc2 && at[1] < 0xa0) {
            /* U+0080 to U+009F, which a terminal would obey too. */
            g_string_append_printf(out, "\\u%04x", *++at);
        } else {
            g_string_append_c(out, *at);
        }
    }
    g_string_append_c(out, '"');
}

/* Most numbers in a scene are whole, and this is many times faster than printf. */
static void write_whole(GString *out, double number)
{
    char digits[24];
    char *start = digits + sizeof digits;
    uint64_t rest = (uint64_t)fabs(number);
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (signbit(number))
        *--start = '-';
    g_string_append_len(out, start, digits + sizeof digits - start);
}

/* %g drops trailing zeros, so the search can start at the digits that the type always keeps. */
static void write_shortest(GString *out, double number, int digits, bool is_float)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (;; digits++) {
        const char format[] = {'%', '.', (char)('0' + digits / 10), (char)('0' + digits % 10),
                               'g', '\0'};
        g_ascii_formatd(text, sizeof text, format, number);
        double back = g_ascii_strtod(text, NULL);
        if (is_float ? (float)back == (float)number : back == number)
            break;
    }
    g_string_append(out, text);
}

void tp_json_write_float(GString *out, float number)
{
    number = isnan(number) ? 0 : CLAMP(number, -FLT_MAX, FLT_MAX);
    if (fabsf(number) <= 0x1p24f && number == floorf(number))
        write_whole(out, number);
    else
        write_shortest(out, number, isnormal(number) ? FLT_DIG : 1, true);
}

void tp_json_write_double(GString *out, double number)
{
    number = isnan(number) ? 0 : CLAMP(number, -DBL_MAX, DBL_MAX);
    if (fabs(number) <= 0x1p53 && number == floor(number))
        write_whole(out, number);
    else
        write_shortest(out, number, isnormal(number) ? DBL_DIG : 1, false);
}

void tp_json_write_key(GString *out, const char *name)
{
    if (out->len > 0 && out->str[out->len - 1] != '{')
        g_string_append(out, ", ");
    tp_json_write_string(out, name);
    g_string_append(out, ": ");
}

static void write_object(GString *out, JsonObject *object)
{
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    g_string_append_c(out, '{');
    json_object_iter_init_ordered(&members, object);
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        tp_json_write_key(out, name);
        tp_json_write(out, member);
    }
    g_string_append_c(out, '}');
}

static void write_array(GString *out, JsonArray *array)
{
    g_string_append_c(out, '[');
    for (unsigned i = 0; i < json_array_get_length(array); i++) {
        if (i > 0)
            g_string_append(out, ", ");
        tp_json_write(out, json_array_get_element(array, i));
    }
    g_string_append_c(out, ']');
}

void tp_json_write(GString *out, JsonNode *node)
{
    if (!node || JSON_NODE_HOLDS_NULL(node))
        g_string_append(out, "null");
    else if (JSON_NODE_HOLDS_OBJECT(node))
        write_object(out, json_node_get_object(node));
    else if (JSON_NODE_HOLDS_ARRAY(node))
        write_array(out, json_node_get_array(node));
    else if (json_node_get_value_type(node) == G_TYPE_STRING)
        tp_json_write_string(out, json_node_get_string(node));
    else if (json_node_get_value_type(node) == G_TYPE_BOOLEAN)
        g_string_append(out, json_node_get_boolean(node) ? "true" : "false");
    else if (json_node_get_value_type(node) == G_TYPE_INT64)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, json_node_get_int(node));
    else
        tp_json_write_double(out, json_node_get_double(node));
}
