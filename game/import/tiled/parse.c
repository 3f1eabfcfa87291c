/* From Tiled's XML and JSON to elements. */
#include "import/tiled/element.h"

#include <string.h>
#include <tephra/files.h>
#include <tephra/source.h>

#define SPACES " \t\r\n"

/* `model` gives the file and the diagnostics, and gets the new element as a child if `adopts`. */
static TpElement *new_element(TpElement *model, bool adopts, const char *name, unsigned line)
{
    TpElement *element = g_new(TpElement, 1);
    *element = (TpElement){g_ascii_strdown(name, -1),
                           model->file,
                           line,
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func((GDestroyNotify)tp_element_free),
                           g_string_new(NULL),
                           model->diagnostics};
    if (adopts)
        g_ptr_array_add(model->children, element);
    return element;
}

void tp_element_free(TpElement *element)
{
    g_free(element->name);
    g_ptr_array_unref(element->attributes);
    g_ptr_array_unref(element->children);
    g_string_free(element->text, true);
    g_free(element);
}

/* XML */

typedef struct {
    TpElement *open[TP_TILED_MAX_DEPTH + 1]; /* a wrapper's entry is its parent */
    bool takes_text[TP_TILED_MAX_DEPTH + 1];
    unsigned depth;
    unsigned count;
} Nesting;

static void on_start(GMarkupParseContext *context, const char *name, const char **attributes,
                     const char **values, void *data, GError **error)
{
    Nesting *nesting = data;
    TpElement *element = nesting->open[nesting->depth];
    if (nesting->depth == TP_TILED_MAX_DEPTH) {
        tp_fail(error, TP_ERROR_LIMIT, "nested past the limit of %d", TP_TILED_MAX_DEPTH);
        return;
    }
    /* The oldest encoding has an element for each tile. */
    if (g_str_equal(name, "tile") && tp_names_find("layer|chunk", element->name) >= 0) {
        bool has_tile = attributes[0] && g_str_equal(attributes[0], "gid");
        g_string_append_c(g_string_append(element->text, has_tile ? values[0] : "0"), ',');
    } else if (++nesting->count > TP_JSON_MAX_VALUES) {
        tp_fail(error, TP_ERROR_LIMIT, "past the limit of %d elements", TP_JSON_MAX_VALUES);
    } else {
        int line;
        g_markup_parse_context_get_position(context, &line, NULL);
        if (nesting->depth == 0 || tp_names_find("properties|animation|data", name) < 0)
            element = new_element(element, true, name, line);
        for (size_t i = 0; attributes[i]; i++)
            tp_element_set(element, attributes[i], values[i]);
    }
    nesting->open[++nesting->depth] = element;
    nesting->takes_text[nesting->depth] = tp_names_find("data|chunk|property|text", name) >= 0;
}

static void on_end(GMarkupParseContext *context, const char *name, void *data, GError **error)
{
    ((Nesting *)data)->depth--;
}

static void on_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                    GError **error)
{
    Nesting *nesting = data;
    if (nesting->takes_text[nesting->depth])
        g_string_append_len(nesting->open[nesting->depth]->text, text, length);
}

TpElement *tp_element_from_xml(const char *file, GBytes *text, TpDiagnostics *diagnostics)
{
    static const GMarkupParser parser = {on_start, on_end, on_text};
    TpElement model = {.file = g_intern_string(file), .diagnostics = diagnostics};
    g_autoptr(TpElement) document = new_element(&model, false, "", 1);
    Nesting nesting = {{document}};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &nesting, NULL);
    g_autoptr(GError) error = NULL;
    if (g_markup_parse_context_parse(context, g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                                     &error) &&
        g_markup_parse_context_end_parse(context, &error) && document->children->len == 1)
        return g_ptr_array_steal_index(document->children, 0);
    int line;
    g_markup_parse_context_get_position(context, &line, NULL);
    tp_diagnostics_fail(diagnostics, file, line, "%s",
                        error ? error->message : "expected exactly one element at the top");
    return NULL;
}

bool tp_is_xml(GBytes *text)
{
    size_t size;
    const char *at = g_bytes_get_data(text, &size);
    for (; size > 0 && g_ascii_isspace(*at); size--)
        at++;
    return size > 0 && *at == '<';
}

/* JSON */

TpJson *tp_parse_with_tiles(const char *file, GBytes *text, TpDiagnostics *diagnostics)
{
    /* Each list of tiles becomes a text, with its line breaks moved to after it. */
    char *copy = g_strndup(g_bytes_get_data(text, NULL) ?: "", g_bytes_get_size(text));
    g_autoptr(GBytes) folded = g_bytes_new_take(copy, g_bytes_get_size(text));
    for (char *at = copy; (at = strstr(at, "\"data\""));) {
        at += strlen("\"data\"");
        at += strspn(at, SPACES ":");
        char *end = *at == '[' ? at + 1 + strspn(at + 1, SPACES ",0123456789") : at;
        if (*at != '[' || *end != ']')
            continue;
        char *to = at;
        *to++ = '"';
        size_t breaks = 0;
        for (at++; at < end; at++) {
            if (*at == '\n')
                breaks++;
            else
                *to++ = g_ascii_isspace(*at) ? ' ' : *at;
        }
        *to++ = '"';
        memset(to, '\n', breaks);
    }
    return tp_json_parse(file, folded, NULL, diagnostics);
}

static char *scalar_text(JsonNode *node)
{
    if (tp_json_string(node))
        return g_strdup(tp_json_string(node));
    GString *text = g_string_new(NULL);
    tp_json_write(text, node);
    return g_string_free(text, false);
}

static void fill(TpElement *element, TpJson *json, JsonNode *object);

static TpElement *add_child(TpElement *parent, TpJson *json, const char *name, JsonNode *object)
{
    TpElement *child = new_element(parent, true, name, tp_json_line(json, object));
    fill(child, json, object);
    return child;
}

/* The members of a class's value, and the properties of files from before Tiled 1.2. */
static void add_named_values(TpElement *parent, TpJson *json, JsonNode *object)
{
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(object));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        TpElement *property = new_element(parent, true, "property", parent->line);
        tp_element_set(property, "name", name);
        g_autofree char *value = JSON_NODE_HOLDS_OBJECT(member) ? NULL : scalar_text(member);
        if (value)
            tp_element_set(property, "value", value);
        else
            add_named_values(property, json, member);
    }
}

/* Tiles by their ids, from before Tiled 1.2. */
static void add_keyed_tiles(TpElement *tileset, TpJson *json, JsonNode *object, bool are_properties)
{
    JsonObjectIter members;
    const char *id;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(object));
    while (json_object_iter_next_ordered(&members, &id, &member)) {
        TpElement *tile = new_element(tileset, true, "tile", tileset->line);
        tp_element_set(tile, "id", id);
        if (are_properties && JSON_NODE_HOLDS_OBJECT(member))
            add_named_values(tile, json, member);
        else
            fill(tile, json, member);
    }
}

/* A list's items become children, or else text. */
static void add_list(TpElement *element, TpJson *json, const char *key, JsonNode *list)
{
    static const char *const item_names[] = {"tileset",  "tile",  "object", "property",
                                             "property", "frame", "chunk"};
    int place = tp_names_find("tilesets|tiles|objects|properties|value|animation|chunks", key);
    JsonArray *items = json_node_get_array(list);
    unsigned count = json_array_get_length(items);
    bool has_points = tp_names_find("polygon|polyline", key) >= 0;
    g_autoptr(GString) points = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        JsonNode *item = json_array_get_element(items, i);
        if (place >= 0) {
            add_child(element, json, item_names[place], item);
        } else if (g_str_equal(key, "layers")) {
            const char *type = tp_json_string(tp_json_member(item, "type")) ?: "tilelayer";
            add_child(element, json, g_str_equal(type, "tilelayer") ? "layer" : type, item);
        } else if (g_str_equal(key, "data")) {
            g_autofree char *tile = scalar_text(item);
            g_string_append_c(g_string_append(element->text, tile), ',');
        } else if (has_points) {
            g_autofree char *x = scalar_text(tp_json_member(item, "x") ?: item);
            g_autofree char *y = scalar_text(tp_json_member(item, "y") ?: item);
            g_string_append_printf(points, "%s,%s ", x, y);
        }
    }
    if (has_points || (count > 0 && place < 0 && tp_names_find("layers|data", key) < 0))
        tp_element_set(new_element(element, true, key, tp_json_line(json, list)), "points",
                       points->str);
}

static void add_scalar(TpElement *element, JsonNode *object, const char *key, JsonNode *node)
{
    g_autofree char *text = scalar_text(node);
    if (tp_names_find("data|text", key) >= 0) {
        g_string_append(element->text, text);
    } else if (tp_names_find("layers|tilesets|tiles|objects|chunks", key) >= 0) {
        tp_element_fail(element, "%s: expected a list, not '%.40s'", key, text);
    } else if (tp_names_find("ellipse|point|capsule", key) >= 0) {
        if (tp_names_find("false|0", text) < 0)
            new_element(element, true, key, element->line);
    } else if (g_str_equal(key, "image")) {
        TpElement *image = new_element(element, true, key, element->line);
        tp_element_set(image, "source", text);
        tp_element_set(image, "trans",
                       tp_json_string(tp_json_member(object, "transparentcolor")) ?: "");
    } else {
        tp_element_set(element, key, text);
    }
}

static void fill(TpElement *element, TpJson *json, JsonNode *object)
{
    if (!JSON_NODE_HOLDS_OBJECT(object)) {
        tp_element_fail(element, "%.40s: expected an object", element->name);
        return;
    }
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(object));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        g_autofree char *key = g_ascii_strdown(name, -1);
        if (g_str_has_suffix(key, "propertytypes"))
            continue;
        if (JSON_NODE_HOLDS_NULL(member))
            tp_diagnostics_warn(element->diagnostics, element->file, tp_json_line(json, member),
                                "%.40s %.40s is null, and is taken as left out", element->name,
                                key);
        else if (JSON_NODE_HOLDS_ARRAY(member))
            add_list(element, json, key, member);
        else if (!JSON_NODE_HOLDS_OBJECT(member))
            add_scalar(element, object, key, member);
        else if (tp_names_find("properties|value", key) >= 0)
            add_named_values(element, json, member);
        else if (tp_names_find("tiles|tileproperties", key) >= 0)
            add_keyed_tiles(element, json, member, !g_str_equal(key, "tiles"));
        else
            add_child(element, json, key, member);
    }
}

TpElement *tp_element_from_json(TpJson *json, const char *name, TpDiagnostics *diagnostics)
{
    TpElement model = {.file = g_intern_string(tp_json_name(json)), .diagnostics = diagnostics};
    const char *type = tp_json_string(tp_json_member(tp_json_root(json), "type"));
    g_autoptr(TpElement) root = new_element(&model, false, type ?: name, 1);
    unsigned errors = diagnostics->errors;
    fill(root, json, tp_json_root(json));
    return diagnostics->errors == errors ? g_steal_pointer(&root) : NULL;
}

TpElement *tp_element_load(const TpElement *from, const char *file, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = tp_file_read(file, TP_IMPORT_MAX_FILE_BYTES, &error);
    if (!bytes) {
        tp_element_fail(from, "the %s %s: %s", name, file, error->message);
        return NULL;
    }
    g_autoptr(GBytes) text = tp_source_decode(bytes, file, from->diagnostics);
    g_autoptr(TpElement) root = NULL;
    if (text && tp_is_xml(text)) {
        root = tp_element_from_xml(file, text, from->diagnostics);
    } else if (text) {
        g_autoptr(TpJson) json = tp_json_parse(file, text, NULL, from->diagnostics);
        root = json ? tp_element_from_json(json, name, from->diagnostics) : NULL;
    }
    if (root && !tp_element_is(root, name)) {
        tp_element_fail(from, "%s is a '%.40s', not a %s", file, root->name, name);
        return NULL;
    }
    return g_steal_pointer(&root);
}
