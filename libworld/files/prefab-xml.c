/* XML prefabs. The elements are read into a small tree and written out as the JSON prefab that
 * means the same, an element a line, so that there is one reader of prefabs and one set of rules.
 * Attribute values stay strings, which that reader takes for numbers and booleans too. */
#include "entry.h"
#include "json-scan.h"
#include "prefabs.h"
#include <tephra/source.h>

#include <string.h>

/* Each level of entities is two levels of JSON. */
#define MAX_DEPTH (TP_JSON_MAX_DEPTH / 2 - 2)
#define SPACES " \t\r\n"

typedef struct Element Element;
struct Element {
    char *name;
    unsigned line;
    GStrv attributes;
    GStrv values;
    GPtrArray *children;
    Element *parent;
};

typedef struct {
    const TpStore *store;
    const char *file;
    TpDiagnostics *diagnostics;

    Element *document; /* its children are the top elements */
    Element *open;
    unsigned depth;
    unsigned count;

    GString *out;
    GArray *lines; /* unsigned: for each line of `out`, the line of the XML */
} Converter;

static void free_element(void *data)
{
    Element *element = data;
    g_free(element->name);
    g_strfreev(element->attributes);
    g_strfreev(element->values);
    g_ptr_array_unref(element->children);
    g_free(element);
}

static Element *new_element(void)
{
    Element *element = g_new0(Element, 1);
    element->children = g_ptr_array_new_with_free_func(free_element);
    return element;
}

/* GMarkup counts a newline as the first character of the next line. */
static unsigned present_line(GMarkupParseContext *context)
{
    int line, character;
    g_markup_parse_context_get_position(context, &line, &character);
    return character == 1 && line > 1 ? line - 1 : line;
}

static void on_start(GMarkupParseContext *context, const char *name, const char **attributes,
                     const char **values, void *data, GError **error)
{
    Converter *converter = data;
    if (++converter->depth > MAX_DEPTH) {
        tp_fail(error, TP_ERROR_LIMIT, "nested too deeply: the limit on depth is %d", MAX_DEPTH);
        return;
    }
    if (++converter->count > TP_JSON_MAX_VALUES) {
        tp_fail(error, TP_ERROR_LIMIT, "past the limit of %d elements", TP_JSON_MAX_VALUES);
        return;
    }
    Element *element = new_element();
    element->name = g_strdup(name);
    element->line = present_line(context);
    element->attributes = g_strdupv((char **)attributes);
    element->values = g_strdupv((char **)values);
    element->parent = converter->open;
    g_ptr_array_add(converter->open->children, element);
    converter->open = element;
}

static void on_end(GMarkupParseContext *context, const char *name, void *data, GError **error)
{
    Converter *converter = data;
    converter->depth--;
    converter->open = converter->open->parent;
}

static void on_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                    GError **error)
{
    Converter *converter = data;
    size_t blank = 0;
    while (blank < length && g_ascii_isspace(text[blank]))
        blank++;
    if (blank < length && converter->open->name) {
        tp_diagnostics_warn(converter->diagnostics, converter->file, converter->open->line,
                            "text inside <%s> has no effect; fields are attributes",
                            converter->open->name);
    }
}

static bool is_named(const Element *element, const char *name)
{
    return g_ascii_strcasecmp(element->name, name) == 0;
}

/* The JSON reader allows a comma after the last item, so every item here simply ends in one. */
static void write_key(Converter *converter, const char *name)
{
    tp_json_write_string(converter->out, name);
    g_string_append_c(converter->out, ':');
}

static void write_text(Converter *converter, const char *text)
{
    tp_json_write_string(converter->out, text);
    g_string_append_c(converter->out, ',');
}

static void start_line(Converter *converter, const Element *element)
{
    g_string_append_c(converter->out, '\n');
    g_array_append_val(converter->lines, element->line);
}

/* "1, 2" or "1 2". With both, as in "0,5 1,5", some piece is no number and the reader says so. */
static void write_list(Converter *converter, const char *text)
{
    bool has_marks = strpbrk(text, ",|") != NULL;
    g_auto(GStrv) pieces = g_strsplit_set(text, has_marks ? ",|" : SPACES, TP_JSON_MAX_VALUES + 1);
    g_string_append_c(converter->out, '[');
    for (char **piece = pieces; *piece; piece++) {
        if (*g_strstrip(*piece) || has_marks)
            write_text(converter, *piece);
    }
    g_string_append(converter->out, "],");
}

/* As "0,5" is in much of the world. */
static bool may_be_one_number(const TpField *field, const char *text)
{
    bool takes_two = tp_kind_parts(field->kind) == 2 || field->shape != TP_SHAPE_SINGLE;
    return takes_two && tp_kind_parts(field->kind) > 0 && !tp_kind_is_whole(field->kind) &&
           g_regex_match_simple("^[-+]?[0-9]+,[0-9]+$", text, 0, 0);
}

static void write_field(Converter *converter, const TpField *field, const char *text)
{
    bool is_several = field->shape != TP_SHAPE_SINGLE || tp_kind_parts(field->kind) > 1 ||
                      (field->kind == TP_KIND_FLAGS && !g_ascii_isdigit(text[0]));
    if (!is_several || (text[0] == '#' && field->shape == TP_SHAPE_SINGLE)) {
        write_text(converter, text);
    } else if (text[0] == '[') {
        g_autoptr(GString) tidy = g_string_new(NULL);
        g_auto(TpJsonScan) scan = {.text = text, .length = strlen(text), .out = tidy};
        if (tp_json_scan_document(&scan, NULL))
            g_string_append_printf(converter->out, "%s,", tidy->str);
        else
            write_text(converter, text);
    } else {
        write_list(converter, text);
    }
}

/* The field that has `attribute` among its short names, unless one has it as its own name. */
static const TpField *find_short_name(const TpType *type, const char *attribute)
{
    if (!type || tp_type_find_field(type, attribute))
        return NULL;
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (tp_names_find(type->fields[i].short_names, attribute) >= 0)
            return &type->fields[i];
    }
    return NULL;
}

/* Gathers x="1" y="2" into "position": {"x": "1", "y": "2"}. */
static void write_parts(Converter *converter, const Element *element, const TpType *type,
                        const TpField *field)
{
    const char *letters = field->kind == TP_KIND_COLOR  ? "rgba"
                          : field->kind == TP_KIND_RECT ? "xywh"
                                                        : "xyzw";
    bool is_open = false;
    for (size_t i = 0; element->attributes[i]; i++) {
        if (find_short_name(type, element->attributes[i]) != field)
            continue;
        if (!is_open) {
            write_key(converter, field->name);
            g_string_append_c(converter->out, '{');
            is_open = true;
        }
        int part = tp_names_find(field->short_names, element->attributes[i]);
        write_key(converter, (char[]){letters[part % 4], '\0'});
        write_text(converter, element->values[i]);
    }
    if (is_open)
        g_string_append(converter->out, "},");
}

static void write_component(Converter *converter, const Element *element)
{
    const TpType *type = tp_store_find_type(converter->store, element->name);
    start_line(converter, element);
    write_key(converter, element->name);
    g_string_append_c(converter->out, '{');
    for (size_t i = 0; element->attributes[i]; i++) {
        const char *attribute = element->attributes[i];
        const TpField *shortened = find_short_name(type, attribute);
        const TpField *field = type && !shortened ? tp_type_find_field(type, attribute) : shortened;
        if (shortened && tp_kind_parts(shortened->kind) > 1)
            continue;
        write_key(converter, field ? field->name : attribute);
        if (field && may_be_one_number(field, element->values[i]))
            tp_diagnostics_warn(converter->diagnostics, converter->file, element->line,
                                "%s=\"%s\" is read as two numbers; write a space between two, and "
                                "decimals with a point, as in 0.5",
                                attribute, element->values[i]);
        if (field)
            write_field(converter, field, element->values[i]);
        else
            write_text(converter, element->values[i]);
    }
    for (uint32_t i = 0; type && i < type->field_count; i++) {
        if (tp_kind_parts(type->fields[i].kind) > 1)
            write_parts(converter, element, type, &type->fields[i]);
    }
    g_string_append(converter->out, "},");

    if (element->children->len > 0) {
        tp_diagnostics_warn(converter->diagnostics, converter->file, element->line,
                            "elements inside <%s> have no effect; fields are attributes",
                            element->name);
    }
}

static void write_entity_attribute(Converter *converter, const Element *element, const char *name,
                                   const char *value)
{
    static const char known[] = "type|name|id|prefab|parent|order|removed|version";
    if (tp_names_find(known, name) < 0) {
        g_autofree char *suggestion = tp_did_you_mean(name, known);
        tp_diagnostics_warn(converter->diagnostics, converter->file, element->line,
                            "unknown attribute '%s'%s", name, suggestion);
        return;
    }
    write_key(converter, g_ascii_strcasecmp(name, "type") == 0 ? "name" : name);
    if (g_ascii_strcasecmp(name, "removed") == 0 && g_ascii_strcasecmp(value, "true") != 0)
        write_list(converter, value);
    else
        write_text(converter, value);
}

static void write_entity(Converter *converter, const Element *element);

/* Entities lie directly in their parent, or in a <children>. */
static void write_children(Converter *converter, const Element *element)
{
    for (unsigned i = 0; i < element->children->len; i++) {
        const Element *child = element->children->pdata[i];
        if (is_named(child, "children")) {
            write_children(converter, child);
        } else if (is_named(child, "entity")) {
            write_entity(converter, child);
            g_string_append_c(converter->out, ',');
        } else if (is_named(element, "children")) {
            tp_diagnostics_warn(converter->diagnostics, converter->file, child->line,
                                "<%s> has no effect outside an <entity>", child->name);
        }
    }
}

static void write_entity(Converter *converter, const Element *element)
{
    start_line(converter, element);
    g_string_append_c(converter->out, '{');
    for (size_t i = 0; element->attributes[i]; i++)
        write_entity_attribute(converter, element, element->attributes[i], element->values[i]);

    g_string_append(converter->out, "\"components\":{");
    for (unsigned i = 0; i < element->children->len; i++) {
        const Element *child = element->children->pdata[i];
        if (!is_named(child, "entity") && !is_named(child, "children"))
            write_component(converter, child);
    }
    g_string_append(converter->out, "},\"children\":[");
    write_children(converter, element);
    g_string_append(converter->out, "]}");
}

static bool read_elements(Converter *converter, GBytes *source)
{
    static const GMarkupParser callbacks = {on_start, on_end, on_text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&callbacks, 0, converter, NULL);
    g_autoptr(GError) error = NULL;
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    if (!g_markup_parse_context_parse(context, size ? text : "", (gssize)size, &error) ||
        !g_markup_parse_context_end_parse(context, &error)) {
        /* GMarkup's message starts with a line of its own, counted another way. */
        char *cause = strstr(error->message, ": ");
        if (cause && g_str_has_prefix(error->message, "Error on line"))
            memmove(error->message, cause + 2, strlen(cause + 2) + 1);
        return tp_diagnostics_add_error(converter->diagnostics, converter->file,
                                        present_line(context), error);
    }

    const GPtrArray *top = converter->document->children;
    const Element *last = top->len ? top->pdata[top->len - 1] : NULL;
    if (top->len == 1 && is_named(last, "entity"))
        return true;
    return tp_diagnostics_fail(converter->diagnostics, converter->file, last ? last->line : 1,
                               "expected exactly one <entity> at the top");
}

TpJson *tp_prefab_xml_parse(const TpStore *store, const char *name, GBytes *bytes,
                            TpDiagnostics *diagnostics)
{
    g_autoptr(GBytes) source = tp_source_decode(bytes, name, diagnostics);
    if (!source)
        return NULL;

    Element *document = new_element();
    Converter converter = {store, name, diagnostics, document, document};
    TpJson *json = NULL;
    if (read_elements(&converter, source)) {
        g_autoptr(GArray) lines = g_array_new(false, false, sizeof(unsigned));
        g_array_append_val(lines, (unsigned){1});
        converter.lines = lines;
        converter.out = g_string_new(NULL);
        write_entity(&converter, document->children->pdata[0]);
        g_autoptr(GBytes) text = g_string_free_to_bytes(converter.out);
        json = tp_json_parse_converted(name, text, lines, diagnostics);
    }
    free_element(document);
    return json;
}
