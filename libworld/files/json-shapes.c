/* Nearly all of json-glib's time goes on making and freeing nodes, and the entities of a scene
 * come in few shapes. So each value is split into its shape, which is its text with 0 for every
 * number, string and bool, and those leaves. A shape is parsed once, and its tree is refilled. */
#include "json-shapes.h"

#include <string.h>

/* A longer shape is not worth keeping. It also bounds the leaves, which take two bytes each. */
#define MAX_SHAPE 4096

/* Of all the shapes kept. Their trees take some forty times as much. */
#define MAX_KEPT_BYTES (256 << 10)

/* A number of this many digits is exact in a double, and so is its quotient by a power of ten. */
#define EXACT_DIGITS 15
#define INTEGER_DIGITS 18

typedef struct {
    JsonNode *root;
    GPtrArray *leaves; /* JsonNode, in the order of the text */
} Shape;

struct TpJsonShapes {
    GHashTable *by_text; /* -> Shape */
    size_t kept_bytes;
    JsonParser *parser;
    GString *string;
    char text[MAX_SHAPE + 1];
    const char *leaves[MAX_SHAPE]; /* where each starts in the source */
};

static void free_shape(void *data)
{
    Shape *shape = data;
    json_node_unref(shape->root);
    g_ptr_array_unref(shape->leaves);
    g_free(shape);
}

TpJsonShapes *tp_json_shapes_new(void)
{
    TpJsonShapes *shapes = g_new(TpJsonShapes, 1);
    shapes->by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_shape);
    shapes->kept_bytes = 0;
    shapes->parser = json_parser_new();
    shapes->string = g_string_new(NULL);
    return shapes;
}

void tp_json_shapes_free(TpJsonShapes *shapes)
{
    g_hash_table_unref(shapes->by_text);
    g_object_unref(shapes->parser);
    g_string_free(shapes->string, true);
    g_free(shapes);
}

static inline bool is_digit(char character)
{
    return (unsigned char)(character - '0') < 10;
}

static inline const char *past_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* These two return NULL if it is not of the plainest sort. */

static inline const char *past_string(const char *at)
{
    for (at++; *at != '"'; at++) {
        if (*at == '\\' || (unsigned char)*at < ' ')
            return NULL;
    }
    return at + 1;
}

static inline const char *past_number(const char *at)
{
    const char *digits = at + (*at == '-');
    const char *end = past_digits(digits);
    if (end == digits || end - digits > INTEGER_DIGITS)
        return NULL;
    if (*end == '.')
        end = past_digits(end + 1);
    else if (*at == '-' && *digits == '0')
        return NULL;
    return (*end | 0x20) == 'e' ? NULL : end;
}

/* Fills in `text` and `leaves`. */
static bool split(TpJsonShapes *shapes, const char *at)
{
    char *out = shapes->text;
    const char *limit = out + MAX_SHAPE - strlen("null");
    const char **leaf = shapes->leaves;
    unsigned depth = 0;
    do {
        const char *start = at++;
        switch (*start) {
        case ' ':
        case '\t':
        case '\r':
        case '\n':
            continue;
        case '{':
        case '[':
            depth++;
            *out++ = *start;
            continue;
        case '}':
        case ']':
            depth--;
            out -= out[-1] == ',';
            *out++ = *start;
            continue;
        case ',':
            *out++ = ',';
            continue;
        case 'n':
            at = start + strlen("null");
            out = mempcpy(out, start, at - start);
            continue;
        case 't':
        case 'f':
            at = start + strlen(*start == 't' ? "true" : "false");
            break;
        case '"':
            at = past_string(start);
            if (!at || *at != ':')
                break;
            if (++at - start > limit - out)
                return false;
            out = mempcpy(out, start, at - start);
            continue;
        default: /* also a colon that stands apart from its key */
            at = past_number(start);
        }
        if (!at)
            return false;
        *leaf++ = start;
        *out++ = '0';
    } while (depth > 0 && out < limit);
    *out = '\0';
    return depth == 0;
}

static void list_leaves(JsonNode *node, GPtrArray *leaves)
{
    if (JSON_NODE_HOLDS_VALUE(node)) {
        g_ptr_array_add(leaves, node);
    } else if (JSON_NODE_HOLDS_ARRAY(node)) {
        JsonArray *array = json_node_get_array(node);
        for (unsigned i = 0; i < json_array_get_length(array); i++)
            list_leaves(json_array_get_element(array, i), leaves);
    } else if (JSON_NODE_HOLDS_OBJECT(node)) {
        JsonObjectIter members;
        const char *name;
        JsonNode *member;
        json_object_iter_init_ordered(&members, json_node_get_object(node));
        while (json_object_iter_next_ordered(&members, &name, &member))
            list_leaves(member, leaves);
    }
}

static const Shape *learn(TpJsonShapes *shapes)
{
    size_t length = strlen(shapes->text);
    if (!json_parser_load_from_data(shapes->parser, shapes->text, (gssize)length, NULL))
        return NULL;
    if (shapes->kept_bytes + length > MAX_KEPT_BYTES) {
        g_hash_table_remove_all(shapes->by_text);
        shapes->kept_bytes = 0;
    }
    Shape *shape = g_new(Shape, 1);
    *shape = (Shape){json_parser_steal_root(shapes->parser), g_ptr_array_new()};
    list_leaves(shape->root, shape->leaves);
    g_hash_table_insert(shapes->by_text, g_strdup(shapes->text), shape);
    shapes->kept_bytes += length;
    return shape;
}

static void set_number(JsonNode *node, const char *text)
{
    bool is_negative = *text == '-';
    const char *at = text + is_negative;
    int64_t digits = 0;
    for (; is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    if (*at != '.') {
        json_node_set_int(node, is_negative ? -digits : digits);
    } else if (past_digits(at + 1) - text > EXACT_DIGITS) {
        json_node_set_double(node, g_ascii_strtod(text, NULL));
    } else {
        double scale = is_negative ? -1 : 1;
        for (at++; is_digit(*at); at++, scale *= 10)
            digits = digits * 10 + (*at - '0');
        json_node_set_double(node, (double)digits / scale);
    }
}

static void set_leaf(TpJsonShapes *shapes, JsonNode *node, const char *text)
{
    if (*text == '"') {
        g_string_append_len(g_string_truncate(shapes->string, 0), text + 1,
                            past_string(text) - text - 2);
        json_node_set_string(node, shapes->string->str);
    } else if (*text == 't' || *text == 'f') {
        json_node_set_boolean(node, *text == 't');
    } else {
        set_number(node, text);
    }
}

JsonNode *tp_json_shapes_read(TpJsonShapes *shapes, const char *text)
{
    if (*text != '{' || !split(shapes, text))
        return NULL;
    const Shape *shape = g_hash_table_lookup(shapes->by_text, shapes->text) ?: learn(shapes);
    if (!shape)
        return NULL;
    for (unsigned i = 0; i < shape->leaves->len; i++)
        set_leaf(shapes, shape->leaves->pdata[i], shapes->leaves[i]);
    return shape->root;
}
