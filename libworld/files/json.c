/* A JSON file: its text, the tree of its root, and the tree of one item of its big array. json-glib
 * needs sixteen bytes for each byte that it reads, so a scene is never a tree all at once.
 *
 * Nodes carry no position. The scan notes the offset of each value, parents first; a walk over the
 * tree meets the nodes in the same order, and pairs them up the first time a line is wanted. */
#include "json-scan.h"
#include "json-shapes.h"
#include <tephra/source.h>

#include <string.h>

typedef struct {
    JsonParser *parser;
    JsonNode *root;     /* the parser's, or one of the shapes'; NULL if there is none */
    GArray *offsets;    /* uint32_t; for an item of a known shape, empty until it is needed */
    GHashTable *places; /* node -> 1 + offset; NULL until it is needed */
} Tree;

struct TpJson {
    char *name;
    GBytes *source;
    TpJsonScan scan;
    GArray *items; /* uint32_t offsets */
    Tree root;
    Tree item;
    uint32_t item_offset;
    TpJsonShapes *shapes;
    bool has_comments;
    GArray *original_lines; /* unsigned, for each line; NULL unless the text was converted */

    /* The last answer about a line. The next question is usually near it. */
    size_t known_offset;
    unsigned known_line;
};

static void tree_init(Tree *tree)
{
    tree->parser = json_parser_new();
    tree->offsets = g_array_new(false, false, sizeof(uint32_t));
}

static void tree_clear(Tree *tree)
{
    g_object_unref(tree->parser);
    g_array_unref(tree->offsets);
    g_clear_pointer(&tree->places, g_hash_table_unref);
}

static void pair_up(Tree *tree, JsonNode *node, unsigned *next)
{
    uint32_t offset = g_array_index(tree->offsets, uint32_t, (*next)++);
    g_hash_table_insert(tree->places, node, GUINT_TO_POINTER(offset + 1));

    if (JSON_NODE_HOLDS_ARRAY(node)) {
        JsonArray *array = json_node_get_array(node);
        for (unsigned i = 0; i < json_array_get_length(array); i++)
            pair_up(tree, json_array_get_element(array, i), next);
    } else if (JSON_NODE_HOLDS_OBJECT(node)) {
        JsonObjectIter members;
        const char *name; /* json-glib 1.6 crashes if it is not asked for */
        JsonNode *member;
        json_object_iter_init_ordered(&members, json_node_get_object(node));
        while (json_object_iter_next_ordered(&members, &name, &member))
            pair_up(tree, member, next);
    }
}

/* 1 + the node's offset, or 0 if it is not in the tree. */
static size_t tree_find(Tree *tree, JsonNode *node)
{
    if (!tree->root)
        return 0;
    if (!tree->places) {
        unsigned next = 0;
        tree->places = g_hash_table_new(NULL, NULL);
        pair_up(tree, tree->root, &next);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(tree->places, node));
}

static bool scan_item(TpJson *json, GError **error)
{
    g_string_truncate(json->scan.out, 0);
    return tp_json_scan_value(&json->scan, json->item_offset, error);
}

static size_t find(TpJson *json, JsonNode *node)
{
    if (json->item.root && json->item.offsets->len == 0)
        scan_item(json, NULL);
    size_t place = tree_find(&json->item, node);
    return place ? place : tree_find(&json->root, node);
}

static unsigned line_at(TpJson *json, size_t offset)
{
    const TpJsonScan *scan = &json->scan;
    size_t known = json->known_offset;
    if (offset >= known)
        json->known_line += tp_source_line_breaks(scan->text, scan->length, known, offset);
    else
        json->known_line -= tp_source_line_breaks(scan->text, scan->length, offset, known);
    json->known_offset = offset;
    if (json->original_lines)
        return g_array_index(json->original_lines, unsigned, json->known_line - 1);
    return json->known_line;
}

static bool parse_tidy(JsonParser *parser, const GString *tidy, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (json_parser_load_from_data(parser, tidy->str, (gssize)tidy->len, &cause))
        return true;
    return tp_fail(error, TP_ERROR_INVALID, "%s", cause->message);
}

/* At the end of the text, the line to show is the last one that has something on it. */
static void report(TpJson *json, const GError *error, TpDiagnostics *diagnostics)
{
    size_t offset = json->scan.at;
    if (offset == json->scan.length) {
        while (offset > 0 && g_ascii_isspace(json->scan.text[offset - 1]))
            offset--;
    }
    tp_diagnostics_add_error(diagnostics, json->name, line_at(json, offset), error);
}

JsonNode *tp_json_from_text(const char *text, gssize length, GError **error)
{
    size_t size = length < 0 ? strlen(text) : (size_t)length;
    if (size > TP_JSON_MAX_BYTES) {
        tp_fail(error, TP_ERROR_LIMIT, "JSON larger than the limit of %zu MiB",
                TP_JSON_MAX_BYTES >> 20);
        return NULL;
    }
    if (!g_utf8_validate_len(text, size, NULL)) {
        tp_fail(error, TP_ERROR_INVALID, "invalid JSON: not UTF-8 text");
        return NULL;
    }

    g_autoptr(GString) tidy = g_string_sized_new(size);
    g_auto(TpJsonScan) scan = {.text = text, .length = size, .out = tidy, .is_unlimited = true};
    g_autoptr(JsonParser) parser = json_parser_new();
    if (!tp_json_scan_document(&scan, error) || !parse_tidy(parser, tidy, error)) {
        g_prefix_error(error, "invalid JSON: ");
        return NULL;
    }
    return json_node_ref(json_parser_get_root(parser));
}

static TpJson *parse(const char *name, GBytes *bytes, const char *split, GArray *original_lines,
                     TpDiagnostics *diagnostics)
{
    GBytes *source = tp_source_decode(bytes, name, diagnostics);
    if (!source)
        return NULL;

    g_autoptr(TpJson) json = g_new0(TpJson, 1);
    json->name = g_strdup(name);
    json->source = source;
    json->items = g_array_new(false, false, sizeof(uint32_t));
    json->known_line = 1;
    json->shapes = tp_json_shapes_new();
    json->original_lines = original_lines ? g_array_ref(original_lines) : NULL;
    tree_init(&json->root);
    tree_init(&json->item);

    TpJsonScan *scan = &json->scan;
    scan->text = g_bytes_get_data(source, &scan->length);
    scan->out = g_string_new(NULL);
    scan->offsets = json->root.offsets;
    scan->split = split;
    scan->items = json->items;

    g_autoptr(GError) error = NULL;
    if (!tp_json_scan_document(scan, &error) || !parse_tidy(json->root.parser, scan->out, &error)) {
        report(json, error, diagnostics);
        return NULL;
    }
    json->root.root = json_parser_get_root(json->root.parser);
    json->has_comments = scan->has_comments;
    scan->split = NULL;
    scan->offsets = json->item.offsets;
    return g_steal_pointer(&json);
}

TpJson *tp_json_parse(const char *name, GBytes *bytes, const char *split,
                      TpDiagnostics *diagnostics)
{
    return parse(name, bytes, split, NULL, diagnostics);
}

TpJson *tp_json_parse_converted(const char *name, GBytes *bytes, GArray *lines,
                                TpDiagnostics *diagnostics)
{
    return parse(name, bytes, NULL, lines, diagnostics);
}

TpJson *tp_json_load(const char *path, const char *name, const char *split,
                     TpDiagnostics *diagnostics)
{
    g_autoptr(GBytes) bytes = tp_source_read(path, name, diagnostics);
    return bytes ? tp_json_parse(name, bytes, split, diagnostics) : NULL;
}

void tp_json_free(TpJson *json)
{
    if (!json)
        return;
    tree_clear(&json->root);
    tree_clear(&json->item);
    tp_json_shapes_free(json->shapes);
    g_string_free(json->scan.out, true);
    tp_json_scan_clear(&json->scan);
    g_array_unref(json->items);
    g_clear_pointer(&json->original_lines, g_array_unref);
    g_bytes_unref(json->source);
    g_free(json->name);
    g_free(json);
}

const char *tp_json_name(const TpJson *json)
{
    return json->name;
}

JsonNode *tp_json_root(const TpJson *json)
{
    return json->root.root;
}

bool tp_json_has_comments(const TpJson *json)
{
    return json->has_comments;
}

unsigned tp_json_item_count(const TpJson *json)
{
    return json->items->len;
}

JsonNode *tp_json_item(TpJson *json, unsigned index, TpDiagnostics *diagnostics)
{
    g_assert(index < json->items->len);
    g_clear_pointer(&json->item.places, g_hash_table_unref);
    g_array_set_size(json->item.offsets, 0);
    json->item_offset = g_array_index(json->items, uint32_t, index);
    json->item.root = tp_json_shapes_read(json->shapes, json->scan.text + json->item_offset);
    if (json->item.root)
        return json->item.root;

    g_autoptr(GError) error = NULL;
    if (scan_item(json, &error) && parse_tidy(json->item.parser, json->scan.out, &error))
        json->item.root = json_parser_get_root(json->item.parser);
    else
        report(json, error, diagnostics);
    return json->item.root;
}

unsigned tp_json_item_line(TpJson *json, unsigned index)
{
    g_assert(index < json->items->len);
    return line_at(json, g_array_index(json->items, uint32_t, index));
}

unsigned tp_json_line(TpJson *json, JsonNode *node)
{
    size_t place = find(json, node);
    return place ? line_at(json, place - 1) : 0;
}

void tp_json_write_original(TpJson *json, JsonNode *node, GString *out)
{
    size_t place = find(json, node);
    g_assert(place);
    g_auto(TpJsonScan) scan = {
        .text = json->scan.text,
        .length = json->scan.length,
        .out = out,
        .for_people = true,
        .is_unlimited = true,
    };
    bool scanned_before = tp_json_scan_value(&scan, place - 1, NULL);
    g_assert(scanned_before);
}
