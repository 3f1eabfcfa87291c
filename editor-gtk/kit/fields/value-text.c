#include "value-text.h"

#include <inttypes.h>
#include <string.h>
#include <tephra/json.h>

static char *bound_text(const TpField *field, double number)
{
    g_autoptr(JsonNode) node = tp_number_nearest(field, number);
    return tp_number_text(field, node);
}

static bool check_range(const TpField *field, double number, GError **error)
{
    double min;
    double max;
    tp_field_range(field, &min, &max);
    if (field->kind == TP_KIND_FLOAT && fabs(number) <= FLT_MAX && (float)number == (float)min)
        return true;
    if (number >= min && number <= max)
        return true;
    g_autofree char *bound = bound_text(field, number);
    return tp_fail(error, TP_ERROR_LIMIT, "The %s allowed is %s", number < min ? "least" : "most",
                   bound);
}

/* Past 63 bits, JSON nodes hold digits in a string. */
static JsonNode *unsigned_node(uint64_t number)
{
    if (number <= INT64_MAX)
        return json_node_init_int(json_node_alloc(), (int64_t)number);
    g_autofree char *digits = g_strdup_printf("%" PRIu64, number);
    return json_node_init_string(json_node_alloc(), digits);
}

/* A double cannot hold every 64-bit integer, so these are read from their digits. */
static JsonNode *parse_wide(const TpField *field, const char *text)
{
    double min;
    double max;
    tp_field_range(field, &min, &max);
    gint64 whole;
    guint64 natural;
    if (field->kind == TP_KIND_INT64 &&
        g_ascii_string_to_signed(text, 10, (gint64)min, isinf(field->max) ? INT64_MAX : (gint64)max,
                                 &whole, NULL))
        return json_node_init_int(json_node_alloc(), whole);
    if (field->kind == TP_KIND_UINT64 &&
        g_ascii_string_to_unsigned(text, 10, (guint64)min,
                                   isinf(field->max) ? UINT64_MAX : (guint64)max, &natural, NULL))
        return unsigned_node(natural);
    return NULL;
}

static bool parse_decimal(const char *text, double *number, GError **error)
{
    /* "1,500" is one and a half to some people, and fifteen hundred to others. */
    if (strchr(text, ','))
        return tp_fail(error, TP_ERROR_INVALID, "Write decimals with a point, and no commas");
    char *end;
    *number = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || text[strspn(text, "0123456789+-.eE")] != '\0')
        return tp_fail(error, TP_ERROR_INVALID, "This is not a number");
    return true;
}

JsonNode *tp_number_parse(const TpField *field, const char *text, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    JsonNode *wide = parse_wide(field, trimmed);
    if (wide)
        return wide;

    double number = 0;
    if (!parse_decimal(trimmed, &number, error) || !check_range(field, number, error))
        return NULL;
    if (tp_kind_is_whole(field->kind) && number != floor(number)) {
        tp_fail(error, TP_ERROR_INVALID, "This has to be a whole number");
        return NULL;
    }
    return tp_number_nearest(field, number);
}

JsonNode *tp_number_nearest(const TpField *field, double number)
{
    double min;
    double max;
    tp_field_range(field, &min, &max);
    number = CLAMP(number, min, max);
    if (!tp_kind_is_whole(field->kind))
        return json_node_init_double(json_node_alloc(), number);
    if (number > 0)
        return unsigned_node((uint64_t)round(number));
    return json_node_init_int(json_node_alloc(), (int64_t)round(number));
}

char *tp_number_text(const TpField *field, JsonNode *number)
{
    if (!number || !JSON_NODE_HOLDS_VALUE(number))
        return g_strdup("");
    if (tp_json_string(number))
        return g_strdup(tp_json_string(number));
    if (json_node_get_value_type(number) == G_TYPE_INT64)
        return g_strdup_printf("%" PRId64, json_node_get_int(number));

    /* A float's seventh digit and beyond are mostly noise from arithmetic. */
    double value = json_node_get_double(number) + 0.0;
    const char *format = field->kind == TP_KIND_DOUBLE ? "%.15g"
                         : fabs(value) < 1e5           ? "%.6g"
                                                       : "%.9g";
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, format, value);

    /* A narrow entry would cut -6.18e-05 down to -6.18. */
    char *exponent = strstr(text, "e-");
    if (!exponent)
        return g_strdup(text);
    g_autofree char *zeros = g_strnfill(g_ascii_strtoull(exponent + 2, NULL, 10) - 1, '0');
    char *digits = text + (value < 0);
    *exponent = '\0';
    return g_strdup_printf("%s0.%s%c%s", value < 0 ? "-" : "", zeros, digits[0],
                           digits[1] ? digits + 2 : "");
}

double tp_number_step(const TpField *field)
{
    if (tp_kind_is_whole(field->kind))
        return 1;
    if (field->max - field->min <= 2 || field->kind == TP_KIND_QUAT)
        return 0.01;
    /* What starts at 1 and has no unit is a factor. */
    return field->initial[0] == 1 && !field->unit ? 0.1 : 1;
}

double tp_number_scrub(const TpField *field, double pixels)
{
    if (tp_kind_is_whole(field->kind))
        return round(pixels / 4);
    /* A hundred pixels cross a range of one, or double a factor. */
    return round(pixels) * (tp_number_step(field) < 1 ? 0.01 : 1);
}

char *tp_bits_text(uint32_t bits)
{
    if (bits == 0 || bits == UINT32_MAX)
        return g_strdup(bits ? "All" : "None");
    GString *text = g_string_new(NULL);
    for (unsigned first = 0, end; first < 32; first = end + 1) {
        for (end = first; end < 32 && bits >> end & 1;)
            end++;
        if (end > first)
            g_string_append_printf(text, "%s%u", text->len ? ", " : "", first + 1);
        if (end > first + 1)
            g_string_append_printf(text, "–%u", end);
    }
    return g_string_free(text, FALSE);
}

static float rounded(float degrees)
{
    return (float)(round(degrees * 1000.0) / 1000) + 0.0f; /* and never -0 */
}

TpVec3 tp_shown_angles(TpQuat rotation)
{
    TpVec3 angles = tp_quat_to_angles(rotation);
    return (TpVec3){rounded(angles.x), rounded(angles.y), rounded(angles.z)};
}

bool tp_color_parse(const char *text, TpColor *color, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    const char *digits = trimmed + (trimmed[0] == '#');
    size_t length = strlen(digits);
    if ((length != 6 && length != 8) || strspn(digits, "0123456789abcdefABCDEF") != length)
        return tp_fail(error, TP_ERROR_INVALID, "Write a colour as #rrggbb or #rrggbbaa");
    uint32_t bits = (uint32_t)g_ascii_strtoull(digits, NULL, 16);
    if (length == 6)
        bits = bits << 8 | 0xff;
    *color = (TpColor){bits >> 24, bits >> 16 & 0xff, bits >> 8 & 0xff, bits & 0xff};
    return true;
}

char *tp_color_text(TpColor color)
{
    if (color.a == 255)
        return g_strdup_printf("#%02x%02x%02x", color.r, color.g, color.b);
    return g_strdup_printf("#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
}

TpColor tp_color_from_json(JsonNode *json)
{
    TpColor color = {255, 255, 255, 255};
    if (tp_json_string(json))
        tp_color_parse(tp_json_string(json), &color, NULL);
    for (unsigned part = 0; part < 4; part++) {
        int64_t number;
        if (tp_json_integer(tp_array_item(json, part), 0, 255, &number, NULL))
            tp_value_set_part(TP_KIND_COLOR, &color, part, (double)number);
    }
    return color;
}

JsonNode *tp_color_to_json(TpColor color)
{
    g_autoptr(JsonArray) parts = json_array_new();
    for (unsigned part = 0; part < 4; part++)
        json_array_add_int_element(parts, (int)tp_value_get_part(TP_KIND_COLOR, &color, part));
    return json_node_init_array(json_node_alloc(), parts);
}

char *tp_caption(const char *name)
{
    GString *caption = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at == name) {
            g_string_append_c(caption, g_ascii_toupper(*at));
        } else if (g_ascii_isupper(*at) && g_ascii_islower(at[-1])) {
            g_string_append_c(caption, ' ');
            g_string_append_c(caption, g_ascii_islower(at[1]) ? g_ascii_tolower(*at) : *at);
        } else if (g_str_equal(at, "3d")) {
            g_string_append(caption, " 3D");
            break;
        } else {
            g_string_append_c(caption, *at);
        }
    }
    return g_string_free(caption, FALSE);
}

unsigned tp_array_length(JsonNode *array)
{
    return array && JSON_NODE_HOLDS_ARRAY(array) ? json_array_get_length(json_node_get_array(array))
                                                 : 0;
}

JsonNode *tp_array_item(JsonNode *array, unsigned index)
{
    if (index >= tp_array_length(array))
        return NULL;
    return json_array_get_element(json_node_get_array(array), index);
}

JsonNode *tp_array_with(JsonNode *array, unsigned index, JsonNode *item)
{
    unsigned length = tp_array_length(array);
    g_autoptr(JsonArray) items = json_array_new();
    for (unsigned i = 0; i < length; i++) {
        JsonNode *kept = i == index ? item : json_node_copy(tp_array_item(array, i));
        if (kept)
            json_array_add_element(items, kept);
    }
    if (index >= length && item)
        json_array_add_element(items, item);
    return json_node_init_array(json_node_alloc(), items);
}
