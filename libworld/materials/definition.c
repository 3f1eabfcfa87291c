/* Names: those that materials and categories have, and those by which they mention each other. A
 * name becomes a file's, so it keeps to what any file system takes. */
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

static void clear_mention(void *mention)
{
    g_free(((TpMention *)mention)->name);
}

bool tp_definition_init(TpDefinition *definition, const TpReading *reading, JsonNode *root,
                        const char *fallback)
{
    if (!tp_reading_version(reading, root, TP_MATERIAL_VERSION))
        return false;
    JsonNode *node = tp_json_member(root, "name");
    const char *name = node ? tp_json_string(node) : fallback;
    if (!name)
        return tp_reading_fail(reading, node ? node : root, "expected a \"name\" that is text");
    if (!tp_material_name_is_valid(name)) {
        return tp_reading_fail(reading, node ? node : root,
                               "a name has 1 to %d bytes of letters, digits and '_', with spaces, "
                               "'-' or '.' only between them",
                               TP_MAX_MATERIAL_NAME);
    }
    definition->name = g_strdup(name);
    definition->file = reading->json ? g_strdup(tp_json_name(reading->json)) : NULL;
    definition->mentions = g_array_new(false, false, sizeof(TpMention));
    g_array_set_clear_func(definition->mentions, clear_mention);
    return true;
}

void tp_definition_clear(TpDefinition *definition)
{
    g_free(definition->name);
    g_free(definition->file);
    g_array_unref(definition->mentions);
}

void tp_definition_mention(TpDefinition *definition, const TpReading *reading, JsonNode *node,
                           const char *name, TpMentionSort sort)
{
    if (!tp_is_named(name))
        return;
    unsigned line = reading->json && node ? tp_json_line(reading->json, node) : 0;
    TpMention mention = {g_strdup(name), sort, line};
    g_array_append_val(definition->mentions, mention);
}

void tp_definition_mention_fields(TpDefinition *definition, const TpReading *reading,
                                  JsonNode *object, const TpType *type, const void *value)
{
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->asset) {
            tp_definition_mention(
                definition, reading, tp_json_member(object, field->name),
                *(char *const *)(const void *)((const char *)value + field->offset),
                tp_names_find("material|category|tag", field->asset));
        }
    }
}

/* A tag exists by being carried, so one that nothing carries yet is no error. */
static void check_tag(const TpDefinition *definition, const TpMention *mention,
                      const TpMaterials *materials, TpDiagnostics *diagnostics)
{
    g_autoptr(GHashTable) tags = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    g_hash_table_iter_init(&each, materials->materials);
    for (void *material; g_hash_table_iter_next(&each, NULL, &material);) {
        for (char **tag = ((TpMaterial *)material)->tags; *tag; tag++) {
            if (g_str_equal(*tag, mention->name))
                return;
            g_hash_table_add(tags, *tag);
        }
    }
    g_auto(GStrv) names = tp_sorted_names(tags);
    g_autoptr(GError) error = NULL;
    tp_fail_unknown(&error, "tag", mention->name, names);
    tp_diagnostics_warn(diagnostics, definition->file, mention->line, "%s", error->message);
}

void tp_definition_check(const TpDefinition *definition, const TpMaterials *materials,
                         TpDiagnostics *diagnostics)
{
    for (unsigned i = 0; i < definition->mentions->len; i++) {
        const TpMention *mention = &g_array_index(definition->mentions, TpMention, i);
        if (mention->sort == TP_MENTION_TAG) {
            check_tag(definition, mention, materials, diagnostics);
            continue;
        }
        bool is_category = mention->sort == TP_MENTION_CATEGORY;
        GHashTable *known = is_category ? materials->categories : materials->materials;
        if (g_hash_table_contains(known, mention->name) ||
            (!is_category && g_str_equal(mention->name, definition->name)))
            continue;
        /* Looking for a suggestion is slow, and past the limit nobody would see it. */
        g_auto(GStrv) names =
            diagnostics->errors < TP_MAX_DIAGNOSTICS ? tp_sorted_names(known) : g_new0(char *, 1);
        g_autoptr(GError) error = NULL;
        tp_fail_unknown(&error, is_category ? "category" : "material", mention->name, names);
        tp_diagnostics_add_error(diagnostics, definition->file, mention->line, error);
    }
}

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
