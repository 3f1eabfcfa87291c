#include <tephra/item.h>

#define VERSION 1

static GPtrArray **list_of(const TpItem *item, unsigned index)
{
    return (GPtrArray **)((char *)item + item->schema->lists[index].offset);
}

static JsonNode **value_of(const TpItem *item)
{
    return item->schema->value ? (JsonNode **)((char *)item + item->schema->value) : NULL;
}

static unsigned count_lists(const TpItemSchema *schema)
{
    unsigned count = 0;
    while (count < TP_ITEM_LISTS && schema->lists[count].name)
        count++;
    return count;
}

void *tp_item_new(const TpItemSchema *schema)
{
    TpItem *item = g_malloc0(schema->type->size);
    tp_settings_init(schema->type, item);
    item->schema = schema;
    for (unsigned i = 0; i < count_lists(schema); i++)
        *list_of(item, i) = g_ptr_array_new_with_free_func(tp_item_free);
    return item;
}

void tp_item_free(void *data)
{
    TpItem *item = data;
    if (!item)
        return;
    for (unsigned i = 0; i < count_lists(item->schema); i++)
        g_ptr_array_unref(*list_of(item, i));
    JsonNode **value = value_of(item);
    if (value && *value)
        json_node_unref(*value);
    g_free(item->unknown);
    tp_settings_clear(item->schema->type, item);
    g_free(item);
}

static bool read_list(const TpReading *reading, TpItem *item, unsigned index, JsonNode *object)
{
    const char *name = item->schema->lists[index].name;
    unsigned limit = item->schema->lists[index].limit;
    JsonNode *node = tp_json_member(object, name);
    if (!node || JSON_NODE_HOLDS_NULL(node))
        return true;
    if (!JSON_NODE_HOLDS_ARRAY(node))
        return tp_reading_expected(reading, node, name, "a list");
    JsonArray *array = json_node_get_array(node);
    unsigned count = json_array_get_length(array);
    if (count > limit)
        return tp_reading_fail(reading, node, "%s: there are %u, and the most is %u", name, count,
                               limit);
    GPtrArray *list = *list_of(item, index);
    for (unsigned i = 0; i < count; i++) {
        void *child = tp_item_read(reading, item->schema->lists[index].schema,
                                   json_array_get_element(array, i));
        if (child)
            g_ptr_array_add(list, child);
    }
    return list->len == count;
}

static bool has_required(const TpReading *reading, const TpItemSchema *schema, JsonNode *object)
{
    bool fine = true;
    g_auto(GStrv) names = g_strsplit(schema->required ?: "", "|", -1);
    for (char **name = names; *name; name++) {
        JsonNode *node = tp_json_member(object, *name);
        const TpField *field = tp_type_find_field(schema->type, *name);
        if (!node || (field && (JSON_NODE_HOLDS_NULL(node) || !*(tp_json_string(node) ?: "?"))))
            fine = tp_reading_fail(reading, object, "%s needs '%s'", schema->noun, *name);
    }
    return fine;
}

void *tp_item_read(const TpReading *reading, const TpItemSchema *schema, JsonNode *object)
{
    if (!JSON_NODE_HOLDS_OBJECT(object)) {
        tp_reading_expected(reading, object, schema->noun, "an object");
        return NULL;
    }
    if (schema->is_file && !tp_reading_version(reading, object, VERSION))
        return NULL;
    g_autoptr(GString) others = g_string_new(schema->is_file ? "version"
                                             : schema->value ? "value"
                                                             : NULL);
    for (unsigned i = 0; i < count_lists(schema); i++)
        g_string_append_printf(others, "%s%s", others->len ? "|" : "", schema->lists[i].name);

    TpItem *item = tp_item_new(schema);
    item->line = reading->json ? tp_json_line(reading->json, object) : 0;
    g_autoptr(GString) unknown = g_string_new(NULL);
    bool fine = tp_fields_read(reading, schema->type, object, item,
                               others->len ? others->str : NULL, unknown);
    item->unknown = unknown->len ? g_strdup(unknown->str) : NULL;
    fine &= has_required(reading, schema, object);
    JsonNode **value = value_of(item);
    if (value && (*value = tp_json_member(object, "value")))
        json_node_ref(*value);
    for (unsigned i = 0; i < count_lists(schema); i++)
        fine &= read_list(reading, item, i, object);
    if (!fine)
        g_clear_pointer(&item, tp_item_free);
    return item;
}

static void write_members(const TpItem *item, GString *out)
{
    const TpItemSchema *schema = item->schema;
    TpType rest = *schema->type;
    if (schema->is_file) {
        g_string_append(out, "\n  \"version\": " G_STRINGIFY(VERSION));
    } else {
        tp_json_write_key(out, rest.fields->name);
        tp_field_write(NULL, rest.fields++, item, out);
        rest.field_count--;
    }
    JsonNode **value = value_of(item);
    if (value && *value) {
        tp_json_write_key(out, "value");
        tp_json_write(out, *value);
    }
    TpItem *defaults = tp_item_new(schema);
    tp_fields_write(NULL, &rest, item, defaults, out);
    tp_item_free(defaults);
    if (item->unknown)
        g_string_append_printf(out, ", %s", item->unknown);
}

static void write_item(const TpItem *item, int indent, GString *out)
{
    const TpItemSchema *schema = item->schema;
    write_members(item, g_string_append_c(out, '{'));
    indent += schema->is_file ? 2 : 0;
    for (unsigned i = 0; i < count_lists(schema); i++) {
        const GPtrArray *list = *list_of(item, i);
        if (list->len == 0)
            continue;
        g_string_append_printf(out, ",%s\"%s\": [", schema->is_file ? "\n  " : " ",
                               schema->lists[i].name);
        for (guint k = 0; k < list->len; k++) {
            if (schema->is_one_line)
                g_string_append(out, k ? ", " : "");
            else
                g_string_append_printf(out, "%s\n%*s", k ? "," : "", indent + 2, "");
            write_item(list->pdata[k], indent + 2, out);
        }
        if (!schema->is_one_line)
            g_string_append_printf(out, "\n%*s", indent, "");
        g_string_append_c(out, ']');
    }
    g_string_append(out, schema->is_file ? "\n}\n" : "}");
}

void tp_item_write(const void *item, GString *out)
{
    write_item(item, 0, out);
}

JsonNode *tp_item_to_json(const void *item)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_item_write(item, text);
    return tp_json_from_text(text->str, (gssize)text->len, NULL);
}

void *tp_item_copy(const void *item)
{
    const TpItem *original = item;
    const TpType *type = original->schema->type;
    TpItem *copy = g_memdup2(item, type->size);
    copy->unknown = g_strdup(original->unknown);
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->kind == TP_KIND_STRING)
            G_STRUCT_MEMBER(char *, copy, field->offset) =
                g_strdup(G_STRUCT_MEMBER(char *, copy, field->offset));
    }
    JsonNode **value = value_of(copy);
    if (value && *value)
        json_node_ref(*value);
    for (unsigned i = 0; i < count_lists(copy->schema); i++) {
        const GPtrArray *list = *list_of(original, i);
        *list_of(copy, i) = g_ptr_array_new_full(list->len, tp_item_free);
        for (guint k = 0; k < list->len; k++)
            g_ptr_array_add(*list_of(copy, i), tp_item_copy(list->pdata[k]));
    }
    return copy;
}

GPtrArray *tp_item_list(const void *item, const char *name, const TpItemSchema **schema)
{
    const TpItemSchema *own = ((const TpItem *)item)->schema;
    for (unsigned i = 0; i < count_lists(own); i++) {
        if (tp_names_equal(own->lists[i].name, name)) {
            *schema = own->lists[i].schema;
            return *list_of(item, i);
        }
    }
    return NULL;
}
