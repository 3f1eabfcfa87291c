/* JSON to structs. Three levels, from the outside in: a field is one value, an array or a list; a
 * value is text, a reference, a name or some numbers; and each number is checked against the
 * field's range. */
#include "fields-convert.h"

#include <string.h>
#include <tephra/fields.h>
#include <tephra/packed.h>

/* The field being read, for messages. */
typedef struct {
    const TpReading *reading;
    const TpType *type;
    const TpField *field;
} Place;

static bool fail(const Place *place, JsonNode *node, const char *cause)
{
    if (place->reading->is_saved_game)
        return false;
    /* The names of the engine's own settings structs mean nothing to whoever wrote the file. */
    if (place->type->id == 0)
        return tp_reading_fail(place->reading, node, "%s: %s", place->field->name, cause);
    return tp_reading_fail(place->reading, node, "%s.%s: %s", place->type->name, place->field->name,
                           cause);
}

static bool fail_for_room(const Place *place, JsonNode *node, const char *what)
{
    g_autoptr(GError) error = NULL;
    tp_fail(&error, TP_ERROR_LIMIT, "%s.%s: no room for the %s: the arena is full",
            place->type->name, place->field->name, what);
    return tp_reading_add_error(place->reading, node, error);
}

static bool expected(const Place *place, JsonNode *node, const char *what)
{
    g_autoptr(GError) error = NULL;
    tp_json_expected(node, what, &error);
    return fail(place, node, error->message);
}

static bool out_of_range(const Place *place, JsonNode *node, double number)
{
    double min, max;
    tp_field_range(place->field, &min, &max);
    g_autoptr(GString) cause = g_string_new(NULL);
    tp_json_write_double(cause, number);
    g_string_append(cause, " is out of range (");
    g_string_append(cause, number <= min ? "the least is " : "the most is ");
    tp_json_write_double(cause, number <= min ? min : max);
    g_string_append_c(cause, ')');
    return fail(place, node, cause->str);
}

static bool read_real(const Place *place, JsonNode *node, void *value, unsigned part)
{
    g_autoptr(GError) error = NULL;
    double number, min, max;
    if (!tp_json_number(node, &number, &error))
        return fail(place, node, error->message);
    tp_field_range(place->field, &min, &max);

    /* A float is compared as one, or 0.1 would not fit under a limit of 0.1f. */
    bool fits = place->field->kind == TP_KIND_DOUBLE
                    ? number >= min && number <= max
                    : (float)number >= (float)min && (float)number <= (float)max;
    if (!fits)
        return out_of_range(place, node, number);
    tp_value_set_part(place->field->kind, value, part, number);
    return true;
}

/* 64-bit integers do not pass through a double, which would drop their last digits. */
static bool read_wide(const Place *place, JsonNode *node, void *value)
{
    g_autoptr(GError) error = NULL;
    bool read = place->field->kind == TP_KIND_INT64
                    ? tp_json_integer(node, INT64_MIN, INT64_MAX, value, &error)
                    : tp_json_unsigned(node, value, &error);
    if (!read)
        return fail(place, node, error->message);
    double number = tp_value_get_part(place->field->kind, value, 0);
    if (number < place->field->min || number > place->field->max)
        return out_of_range(place, node, number);
    return true;
}

static bool read_part(const Place *place, JsonNode *node, void *value, unsigned part)
{
    if (!tp_kind_is_whole(place->field->kind))
        return read_real(place, node, value, part);

    g_autoptr(GError) error = NULL;
    double min, max;
    int64_t number;
    tp_field_range(place->field, &min, &max);
    if (!tp_json_integer(node, (int64_t)ceil(min), (int64_t)floor(max), &number, &error))
        return fail(place, node, error->message);
    tp_value_set_part(place->field->kind, value, part, (double)number);
    return true;
}

static int find_part(TpKind kind, const char *name)
{
    const char *short_names = kind == TP_KIND_COLOR  ? "r|g|b|a"
                              : kind == TP_KIND_RECT ? "x|y|w|h"
                                                     : "x|y|z|w";
    const char *long_names = kind == TP_KIND_COLOR  ? "red|green|blue|alpha"
                             : kind == TP_KIND_RECT ? "x|y|width|height"
                                                    : NULL;
    int part = MAX(tp_names_find(short_names, name), tp_names_find(long_names, name));
    return part < (int)tp_kind_parts(kind) ? part : -1;
}

static bool read_named_parts(const Place *place, JsonNode *node, void *value)
{
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    unsigned seen = 0;
    json_object_iter_init_ordered(&members, json_node_get_object(node));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        int part = find_part(place->field->kind, name);
        if (part < 0 || seen & 1U << part) {
            g_autofree char *cause =
                g_strdup_printf(part < 0 ? "it has no part '%s'" : "duplicate part '%s'", name);
            return fail(place, member, cause);
        }
        seen |= 1U << part;
        if (!read_part(place, member, value, part))
            return false;
    }
    return true;
}

static bool read_hex_color(const char *text, TpColor *color)
{
    if (!text || text[0] != '#')
        return false;
    size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
    if (text[1 + digits] != '\0' || (digits != 6 && digits != 8))
        return false;
    uint64_t bits = g_ascii_strtoull(text + 1, NULL, 16);
    if (digits == 6)
        bits = bits << 8 | 0xff;
    *color = (TpColor){bits >> 24 & 0xff, bits >> 16 & 0xff, bits >> 8 & 0xff, bits & 0xff};
    return true;
}

static bool read_parts(const Place *place, JsonNode *node, void *value)
{
    bool is_color = place->field->kind == TP_KIND_COLOR;
    unsigned parts = tp_kind_parts(place->field->kind);
    if (JSON_NODE_HOLDS_OBJECT(node))
        return read_named_parts(place, node, value);
    if (is_color && read_hex_color(tp_json_string(node), value))
        return true;

    JsonArray *array = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    unsigned length = array ? json_array_get_length(array) : 0;
    if (is_color && length == 3) {
        ((TpColor *)value)->a = 255;
    } else if (is_color && length != parts) {
        return expected(place, node, "a colour, as [r, g, b, a], [r, g, b] or \"#rrggbb[aa]\"");
    } else if (length != parts) {
        g_autofree char *what = g_strdup_printf("a list of %u numbers", parts);
        return expected(place, node, what);
    }
    for (unsigned part = 0; part < length; part++) {
        if (!read_part(place, json_array_get_element(array, part), value, part))
            return false;
    }
    return true;
}

/* The position of the node's text among `names`, or -1 after reporting. */
static int read_name(const Place *place, JsonNode *node, const char *names)
{
    const char *name = tp_json_string(node);
    int position = name ? tp_names_find(names, name) : -1;
    if (position >= 0)
        return position;

    g_auto(GStrv) each = g_strsplit(names, "|", -1);
    g_autofree char *list = g_strjoinv(", ", each);
    g_autofree char *what = g_strconcat("one of ", list, NULL);
    g_autofree char *suggestion = tp_did_you_mean(name ? name : "", names);
    g_autoptr(GError) error = NULL;
    tp_json_expected(node, what, &error);
    g_autofree char *cause = g_strconcat(error->message, suggestion, NULL);
    fail(place, node, cause);
    return -1;
}

static bool read_enum(const Place *place, JsonNode *node, uint32_t *value)
{
    int position = read_name(place, node, place->field->choices);
    if (position >= 0)
        *value = position;
    return position >= 0;
}

/* A list of names, one name, or the number that the bits make. */
static bool read_flags(const Place *place, JsonNode *node, uint32_t *value)
{
    if (tp_json_number(node, &(double){0}, NULL))
        return read_part(place, node, value, 0);

    JsonArray *array = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    unsigned count = array ? json_array_get_length(array) : 1;
    *value = 0;
    for (unsigned i = 0; i < count; i++) {
        JsonNode *name = array ? json_array_get_element(array, i) : node;
        int bit = read_name(place, name, place->field->bits);
        if (bit < 0)
            return false;
        *value |= 1U << (bit % 32);
    }
    return true;
}

static bool read_text(const Place *place, JsonNode *node, void *value)
{
    const TpReading *reading = place->reading;
    const char *text = tp_json_string(node);
    if (!text && !JSON_NODE_HOLDS_NULL(node))
        return expected(place, node, "text in quotes");

    if (place->field->kind == TP_KIND_STRING) {
        g_free(*(char **)value);
        *(char **)value = g_strdup(text);
        return true;
    }
    if (!text)
        text = "";
    if (place->field->kind == TP_KIND_ASSET && *text && reading->vet_asset)
        text = reading->vet_asset(reading, node, place->field->asset, text);
    TpText made = tp_text(reading->store, text);
    *(TpText *)value = made;
    return made.handle || !*text || fail_for_room(place, node, "text");
}

static bool read_reference(const Place *place, JsonNode *node, TpEntity *value)
{
    const char *id = tp_json_string(node);
    *value = 0;
    if (JSON_NODE_HOLDS_NULL(node) || (id && !*id))
        return true;
    if (!id)
        return expected(place, node, "an entity's id or null");
    return place->reading->find_entity(place->reading, node, id, value);
}

static bool read_bool(const Place *place, JsonNode *node, bool *value)
{
    g_autoptr(GError) error = NULL;
    return tp_json_bool(node, value, &error) || fail(place, node, error->message);
}

static bool read_value(const Place *place, JsonNode *node, void *value)
{
    switch (place->field->kind) {
    case TP_KIND_BOOL:
        return read_bool(place, node, value);
    case TP_KIND_INT64:
    case TP_KIND_UINT64:
        return read_wide(place, node, value);
    case TP_KIND_ENUM:
        return read_enum(place, node, value);
    case TP_KIND_FLAGS:
        return read_flags(place, node, value);
    case TP_KIND_TEXT:
    case TP_KIND_ASSET:
    case TP_KIND_STRING:
        return read_text(place, node, value);
    case TP_KIND_ENTITY:
        return read_reference(place, node, value);
    default:
        if (tp_kind_parts(place->field->kind) > 1)
            return read_parts(place, node, value);
        return read_part(place, node, value, 0);
    }
}

static bool read_values(const Place *place, JsonArray *array, char *values)
{
    size_t size = tp_kind_size(place->field->kind);
    for (unsigned i = 0; i < json_array_get_length(array); i++) {
        if (!read_value(place, json_array_get_element(array, i), values + i * size))
            return false;
    }
    return true;
}

static bool scan_whole(const char **text, uint64_t *number)
{
    const char *start = *text;
    for (*number = 0; g_ascii_isdigit(**text) && *number <= UINT32_MAX; ++*text)
        *number = *number * 10 + (**text - '0');
    return *text > start && *number <= UINT32_MAX;
}

/* "7 3*0 9" is [7, 0, 0, 0, 9]. */
static bool read_packed(const Place *place, JsonNode *node, TpList *list)
{
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(uint32_t));
    for (const char *text = tp_json_string(node); *(text += strspn(text, " "));) {
        uint64_t count = 1, number;
        bool fine = scan_whole(&text, &number);
        if (fine && *text == '*') {
            count = number;
            text++;
            fine = scan_whole(&text, &number);
        }
        if (!fine)
            return expected(place, node, "a list, or text such as \"7 3*0 9\"");
        if (number < place->field->min || number > place->field->max)
            return out_of_range(place, node, number);
        if (items->len + count > TP_MAX_PACKED_VALUES)
            return fail(place, node, "past the limit of " G_STRINGIFY(TP_MAX_PACKED_VALUES));
        unsigned start = items->len;
        g_array_set_size(items, start + count);
        for (unsigned i = start; i < items->len; i++)
            g_array_index(items, uint32_t, i) = number;
    }
    if (items->len == 0)
        return true;
    *list = tp_list(place->reading->store, items->data, items->len * sizeof(uint32_t));
    return list->handle || fail_for_room(place, node, "list");
}

static bool read_list(const Place *place, JsonNode *node, TpList *list)
{
    *list = (TpList){0};
    if (tp_field_packs(place->field) && tp_json_string(node))
        return read_packed(place, node, list);
    if (!JSON_NODE_HOLDS_ARRAY(node))
        return JSON_NODE_HOLDS_NULL(node) || expected(place, node, "a list");
    JsonArray *array = json_node_get_array(node);
    size_t size = json_array_get_length(array) * tp_kind_size(place->field->kind);
    if (size == 0)
        return true;

    g_autofree char *items = g_malloc0(size);
    if (!read_values(place, array, items))
        return false;
    *list = tp_list(place->reading->store, items, size);
    return list->handle || fail_for_room(place, node, "list");
}

static bool read_field(const TpReading *reading, const TpType *type, const TpField *field,
                       JsonNode *node, void *value)
{
    Place place = {reading, type, field};
    void *member = (char *)value + field->offset;
    if (field->shape == TP_SHAPE_SINGLE)
        return read_value(&place, node, member);
    if (field->shape == TP_SHAPE_LIST)
        return read_list(&place, node, member);

    JsonArray *array = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    if (array && json_array_get_length(array) == field->count)
        return read_values(&place, array, member);
    g_autofree char *what = g_strdup_printf("a list of %u", field->count);
    return expected(&place, node, what);
}

bool tp_field_read(const TpReading *reading, const TpType *type, const TpField *field,
                   JsonNode *node, void *value)
{
    bool fits = read_field(reading, type, field, node, value);
    if (!fits && reading->is_saved_game)
        tp_field_convert(reading, type, field, node, value);
    return fits || reading->is_saved_game;
}

static bool report_unknown(const TpReading *reading, const TpType *type, const char *others,
                           const char *name, JsonNode *member)
{
    g_autoptr(GString) known = g_string_new(others);
    for (uint32_t i = 0; i < type->field_count; i++)
        g_string_append_printf(known, "|%s", type->fields[i].name);
    g_autofree char *what = type->id ? g_strconcat(type->name, " field", NULL) : g_strdup("field");
    return tp_reading_unknown(reading, member, what, name, known->str);
}

/* Whether a member before `member` means the same field, or the same one of the caller's names. */
static bool is_repeat(const TpType *type, JsonNode *object, JsonNode *member, const char *name,
                      const TpField *field)
{
    JsonObjectIter members;
    const char *earlier_name;
    JsonNode *earlier;
    json_object_iter_init_ordered(&members, json_node_get_object(object));
    while (json_object_iter_next_ordered(&members, &earlier_name, &earlier) && earlier != member) {
        if (g_ascii_strcasecmp(earlier_name, name) == 0 ||
            (field && tp_type_find_field(type, earlier_name) == field))
            return true;
    }
    return false;
}

bool tp_fields_read(const TpReading *reading, const TpType *type, JsonNode *object, void *value,
                    const char *others, GString *unknown)
{
    if (JSON_NODE_HOLDS_NULL(object))
        return true;
    if (!JSON_NODE_HOLDS_OBJECT(object))
        return tp_reading_expected(reading, object, type->name, "an object");

    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    uint64_t seen = 0; /* a bit for each name; they are shared past 64, so it is only a hint */
    bool fine = true;
    json_object_iter_init_ordered(&members, json_node_get_object(object));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        int other = tp_names_find(others, name);
        const TpField *field = other < 0 ? tp_type_find_field(type, name) : NULL;
        if (!field && other < 0) {
            fine &= report_unknown(reading, type, others, name, member);
            if (unknown)
                tp_reading_keep(reading, name, member, unknown);
            continue;
        }

        uint64_t bit = 1ULL << (field ? field - type->fields : type->field_count + other) % 64;
        if (seen & bit && is_repeat(type, object, member, name, field))
            fine = tp_reading_fail(reading, member, "duplicate key '%s', spelt another way", name);
        else if (field)
            fine &= tp_field_read(reading, type, field, member, value);
        seen |= bit;
    }
    return fine;
}
