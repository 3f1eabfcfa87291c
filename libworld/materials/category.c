/* The schema of a category: where its cells try to move, in order of choice, and what they may
 * swap with to get there. */
#include "materials/definitions.h"

#include <tephra/material-layout.h>

TP_SETTINGS(Category, TP_FIELD(description, .initial_text = "", .help = "What it is for"),
            TP_FIELD(displaces, .choices = "lighter|heavier", .help = "Which cells make way"),
            TP_FIELD(mixes, .help = "Its cells diffuse among others that do, as gases"),
            TP_FIELD(levels, .help = "Its cells seek their own level, as liquids"),
            TP_FIELD(slumps, .help = "A pile of it keeps to the slope that its friction gives"),
            TP_FIELD(dissipation, .min = 0, .max = 1,
                     .help = "The chance in each tick that a cell vanishes"));

static const char *read_name(const TpReading *reading, JsonNode *node, const char *field)
{
    const char *name = tp_json_string(node);
    if (!name) {
        g_autoptr(GError) error = NULL;
        tp_json_expected(node, "a name", &error);
        tp_reading_fail(reading, node, "%s: %s", field, error->message);
    }
    return name;
}

static void read_direction(TpCategory *category, const TpReading *reading, JsonNode *node,
                           uint32_t urge)
{
    const char *name = read_name(reading, node, "moves");
    if (!name)
        return;
    int direction = tp_names_find(TP_DIRECTION_NAMES, name);
    if (direction < 0) {
        TpReading strict = *reading;
        strict.strict = true;
        tp_reading_unknown(&strict, node, "direction", name, TP_DIRECTION_NAMES);
    } else if ((category->urges >> (2 * direction)) & 3) {
        tp_reading_fail(reading, node, "moves: '%s' is there twice", name);
    } else {
        category->urges |= urge << (2 * direction);
    }
}

static void read_moves(TpCategory *category, const TpReading *reading, JsonNode *moves)
{
    if (tp_item_count(moves) > TP_FIRST_URGE) {
        tp_reading_fail(reading, moves, "moves: there may be %u groups of directions, not %u",
                        TP_FIRST_URGE, tp_item_count(moves));
        return;
    }
    for (unsigned choice = 0; choice < tp_item_count(moves); choice++) {
        JsonNode *group = tp_item_at(moves, choice);
        for (unsigned i = 0; i < tp_item_count(group); i++)
            read_direction(category, reading, tp_item_at(group, i), TP_FIRST_URGE - choice);
    }
}

static TpDefinition *read_category(const TpReading *reading, JsonNode *root, const char *fallback)
{
    TpCategory *category =
        tp_definition_new(TP_SORT_CATEGORY, sizeof *category, reading, root, fallback);
    if (!category)
        return NULL;
    tp_settings_init(TP_TYPE(Category), &category->fields);
    tp_fields_read(reading, TP_TYPE(Category), root, &category->fields,
                   "version|name|moves|swapsWith", category->definition.unknown);
    read_moves(category, reading, tp_json_member(root, "moves"));

    JsonNode *partners = tp_json_member(root, "swapsWith");
    for (unsigned i = 0; i < tp_item_count(partners); i++) {
        JsonNode *node = tp_item_at(partners, i);
        char *name = (char *)read_name(reading, node, "swapsWith");
        tp_definition_mention(&category->definition, reading, node,
                              (TpMention){name, TP_SORT_CATEGORY, "swapsWith", TP_NO_RULE});
    }
    return &category->definition;
}

void tp_write_moves(uint32_t urges, GString *out)
{
    g_auto(GStrv) directions = g_strsplit(TP_DIRECTION_NAMES, "|", -1);
    g_string_append_c(out, '[');
    uint32_t left = urges;
    for (uint32_t urge = TP_FIRST_URGE; left; urge--) {
        g_string_append(out, urge == TP_FIRST_URGE ? "[" : ", [");
        for (unsigned i = 0; directions[i]; i++) {
            if (tp_urge(urges, i) != urge)
                continue;
            g_string_append(out, out->str[out->len - 1] == '[' ? "" : ", ");
            tp_json_write_string(out, directions[i]);
            left &= ~(3u << 2 * i);
        }
        g_string_append_c(out, ']');
    }
    g_string_append_c(out, ']');
}

static char *write_category(const TpDefinition *definition)
{
    const TpCategory *category = (const TpCategory *)definition;
    const TpType *type = TP_TYPE(Category);
    GString *out = tp_definition_begin_file(definition);
    TpType part = {type->name, type->size, .field_count = 1, .fields = type->fields};
    tp_write_field_lines(&part, &category->fields, out);
    if (category->urges)
        tp_write_moves(category->urges, g_string_append(out, TP_NEXT_LINE "\"moves\": "));

    g_autoptr(GHashTable) partners = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < definition->mentions->len; i++)
        g_hash_table_add(partners, g_array_index(definition->mentions, TpMention, i).name);
    g_auto(GStrv) names = tp_sorted_names(partners);
    for (char **name = names; *name; name++) {
        g_string_append(out, name == names ? TP_NEXT_LINE "\"swapsWith\": [" : ", ");
        tp_json_write_string(out, *name);
    }
    g_string_append(out, *names ? "]" : "");

    part.fields++;
    part.field_count = type->field_count - 1;
    tp_write_field_lines(&part, &category->fields, out);
    return tp_definition_end_file(definition, out);
}

static void substitute(TpDefinition *definition, TpSort sort, const char *from, const char *to)
{
    for (unsigned i = definition->mentions->len; i-- > 0;) {
        TpMention *mention = &g_array_index(definition->mentions, TpMention, i);
        if (mention->sort != sort || !g_str_equal(mention->name, from))
            continue;
        g_free(mention->name);
        mention->name = g_strdup(to);
        if (!to)
            g_array_remove_index(definition->mentions, i);
    }
}

static void clear_category(TpDefinition *definition)
{
    tp_settings_clear(TP_TYPE(Category), &((TpCategory *)definition)->fields);
}

const TpSortClass tp_category_class = {"category",     "categories",  TP_MAX_CATEGORIES,
                                       true,           read_category, write_category,
                                       clear_category, substitute};

bool tp_materials_category(const TpMaterials *materials, const char *name, TpCategoryFacts *facts)
{
    const TpCategory *category = g_hash_table_lookup(materials->categories, name);
    if (!category)
        return false;
    *facts = (TpCategoryFacts){category->fields, category->urges};
    return true;
}

bool tp_materials_swap(const TpMaterials *materials, const char *category, const char *other)
{
    const TpDefinition *definition = g_hash_table_lookup(materials->categories, category);
    for (unsigned i = 0; definition && i < definition->mentions->len; i++) {
        if (g_str_equal(g_array_index(definition->mentions, TpMention, i).name, other))
            return true;
    }
    return false;
}
