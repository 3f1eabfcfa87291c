/* What all sorts of definition share: their names, the ends of their files, and how they mention
 * each other. A name becomes a file's, so it keeps to what any file system takes. */
#include "materials/definitions.h"

#include <string.h>

bool tp_material_name_is_valid(const char *name)
{
    if (!*name || strlen(name) > TP_MAX_MATERIAL_NAME || !g_utf8_validate(name, -1, NULL))
        return false;
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool inside = at != name && at[1];
        if (!g_unichar_isalnum(character) && !g_unichar_ismark(character) && character != '_' &&
            !(inside && (character == ' ' || character == '-' || character == '.')))
            return false;
    }
    return true;
}

const TpSortClass *tp_sort_class(TpSort sort)
{
    static const TpSortClass tag = {.noun = "tag"};
    static const TpSortClass *const classes[] = {&tp_material_class, &tp_category_class,
                                                 &tp_experiment_class, &tp_graph_class, &tag};
    return classes[sort];
}

const char *tp_sort_noun(TpSort sort)
{
    return tp_sort_class(sort)->noun;
}

bool tp_check_name(const char *name, GError **error)
{
    return tp_material_name_is_valid(name) ||
           tp_fail(error, TP_ERROR_INVALID,
                   "a name has 1 to %d bytes of letters, digits and '_', with spaces, '-' or '.' "
                   "only between them",
                   TP_MAX_MATERIAL_NAME);
}

/* Reading and writing */

static void clear_mention(void *mention)
{
    g_free(((TpMention *)mention)->name);
}

void *tp_definition_new(TpSort sort, size_t size, const TpReading *reading, JsonNode *root,
                        const char *fallback)
{
    if (!tp_reading_version(reading, root, TP_MATERIAL_VERSION))
        return NULL;
    JsonNode *node = tp_json_member(root, "name");
    const char *name = node ? tp_json_string(node) : fallback;
    g_autoptr(GError) error = NULL;
    if (!name)
        tp_fail(&error, TP_ERROR_INVALID, "expected a \"name\" that is text");
    if (!name || !tp_check_name(name, &error)) {
        tp_reading_add_error(reading, node ? node : root, error);
        return NULL;
    }
    TpDefinition *definition = g_malloc0(size);
    *definition = (TpDefinition){
        .sort = sort,
        .name = g_strdup(name),
        .file = reading->json ? g_strdup(tp_json_name(reading->json)) : NULL,
        .line = reading->json ? tp_json_line(reading->json, root) : 0,
        .mentions = g_array_new(false, false, sizeof(TpMention)),
        .unknown = g_string_new(NULL),
    };
    g_array_set_clear_func(definition->mentions, clear_mention);
    return definition;
}

void tp_definition_free(TpDefinition *definition)
{
    if (!definition)
        return;
    tp_sort_class(definition->sort)->clear(definition);
    g_free(definition->name);
    g_free(definition->file);
    g_free(definition->text);
    g_array_unref(definition->mentions);
    g_string_free(definition->unknown, true);
    g_free(definition);
}

TpDefinition *tp_definition_read(TpSort sort, const TpReading *reading, JsonNode *root,
                                 const char *fallback_name)
{
    TpDefinition *definition = tp_sort_class(sort)->read(reading, root, fallback_name);
    if (definition)
        definition->text = tp_sort_class(sort)->write(definition);
    return definition;
}

TpDefinition *tp_definition_parse(TpSort sort, const char *name, const char *text,
                                  TpDiagnostics *diagnostics)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(TpJson) json = tp_json_parse(name, bytes, NULL, diagnostics);
    if (!json)
        return NULL;
    TpReading reading = {.diagnostics = diagnostics, .json = json};
    TpDefinition *definition = tp_definition_read(sort, &reading, tp_json_root(json), name);
    if (definition)
        g_clear_pointer(&definition->file, g_free);
    return definition;
}

GString *tp_definition_begin_file(const TpDefinition *definition)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "{\n  \"version\": %d" TP_NEXT_LINE "\"name\": ", TP_MATERIAL_VERSION);
    tp_json_write_string(out, definition->name);
    return out;
}

char *tp_definition_end_file(const TpDefinition *definition, GString *out)
{
    if (definition->unknown->len > 0)
        g_string_append_printf(out, TP_NEXT_LINE "%s", definition->unknown->str);
    return g_string_free(g_string_append(out, "\n}\n"), false);
}

void tp_write_field_lines(const TpType *type, const void *value, GString *out)
{
    g_autofree void *defaults = g_malloc0(type->size);
    tp_settings_init(type, defaults);
    g_autoptr(GString) member = g_string_new(NULL);
    for (uint32_t i = 0; i < type->field_count; i++) {
        TpType one_field = {type->name, type->size, .field_count = 1, .fields = &type->fields[i]};
        if (tp_fields_write(NULL, &one_field, value, defaults, g_string_truncate(member, 0)))
            g_string_append_printf(out, TP_NEXT_LINE "%s", member->str);
    }
    tp_settings_clear(type, defaults);
}

/* Mentions */

void tp_definition_mention(TpDefinition *definition, const TpReading *reading, JsonNode *node,
                           TpMention mention)
{
    if (!tp_is_named(mention.name))
        return;
    mention.name = g_strdup(mention.name);
    mention.line = reading->json && node ? tp_json_line(reading->json, node) : 0;
    g_array_append_val(definition->mentions, mention);
}

static TpSort sort_named_by(const TpField *field)
{
    return tp_names_find(TP_SORT_NOUNS, field->asset);
}

void tp_definition_mention_fields(TpDefinition *definition, const TpReading *reading,
                                  JsonNode *object, const TpType *type, const void *value, int rule)
{
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->asset) {
            tp_definition_mention(definition, reading, tp_json_member(object, field->name),
                                  (TpMention){G_STRUCT_MEMBER(char *, value, field->offset),
                                              sort_named_by(field), field->name, rule});
        }
    }
}

bool tp_substitute_fields(const TpType *type, void *value, TpSort sort, const char *from,
                          const char *to)
{
    bool found = false;
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!field->asset || sort_named_by(field) != sort)
            continue;
        char **name = G_STRUCT_MEMBER_P(value, field->offset);
        if (g_strcmp0(*name, from) == 0) {
            g_free(*name);
            *name = g_strdup(to);
            found = true;
        }
    }
    return found;
}

void tp_definition_check(const TpDefinition *definition, const TpMaterials *materials,
                         TpDiagnostics *diagnostics)
{
    for (unsigned i = 0; i < definition->mentions->len; i++) {
        const TpMention *mention = &g_array_index(definition->mentions, TpMention, i);
        /* A tag exists by being carried, so one that nothing carries yet is no error. */
        if (mention->sort == TP_SORT_TAG ||
            g_hash_table_contains(materials->present[mention->sort], mention->name))
            continue;
        /* Looking for a suggestion is slow, and past the limit nobody would see it. */
        g_auto(GStrv) names = diagnostics->errors < TP_MAX_DIAGNOSTICS
                                  ? tp_sorted_names(materials->present[mention->sort])
                                  : g_new0(char *, 1);
        g_autoptr(GError) error = NULL;
        tp_fail_unknown(&error, tp_sort_noun(mention->sort), mention->name, names);
        tp_diagnostics_add_error(diagnostics, definition->file,
                                 definition->file ? mention->line : 0, error);
    }
}

/* Lists */

unsigned tp_item_count(JsonNode *node)
{
    if (!node || JSON_NODE_HOLDS_NULL(node))
        return 0;
    return JSON_NODE_HOLDS_ARRAY(node) ? json_array_get_length(json_node_get_array(node)) : 1;
}

JsonNode *tp_item_at(JsonNode *node, unsigned index)
{
    return JSON_NODE_HOLDS_ARRAY(node) ? json_array_get_element(json_node_get_array(node), index)
                                       : node;
}

int tp_compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **tp_sorted_names(GHashTable *table)
{
    unsigned count = 0;
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(table, &count);
    qsort(names, count, sizeof *names, tp_compare_names);
    return g_strdupv(names);
}

bool tp_fail_unknown(GError **error, const char *what, const char *name, char **names)
{
    if (!error)
        return false;
    g_autofree char *known = g_strjoinv("|", names);
    g_autofree char *suggestion = tp_did_you_mean(name, known);
    g_autofree char *shown = g_utf8_make_valid(name, MIN(strlen(name), 2 * TP_MAX_MATERIAL_NAME));
    return tp_fail(error, TP_ERROR_NOT_FOUND, "unknown %s '%s'%s", what, shown, suggestion);
}
