/* The schema of a category: where its cells try to move, in order of choice, and what they may
 * swap with to get there. */
#include "materials/definitions.h"

#include <tephra/material-layout.h>

/* In the order of the TP_MOVE_ shifts. */
#define DIRECTIONS "down|downLeft|downRight|left|right|up|upLeft|upRight"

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
    int direction = tp_names_find(DIRECTIONS, name);
    if (direction < 0) {
        TpReading strict = *reading;
        strict.strict = true;
        tp_reading_unknown(&strict, node, "direction", name, DIRECTIONS);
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

TpCategory *tp_category_read(const TpReading *reading, JsonNode *root, const char *fallback_name)
{
    TpDefinition definition;
    if (!tp_definition_init(&definition, reading, root, fallback_name))
        return NULL;
    TpCategory *category = g_new0(TpCategory, 1);
    category->definition = definition;
    tp_settings_init(TP_TYPE(Category), &category->fields);
    tp_fields_read(reading, TP_TYPE(Category), root, &category->fields,
                   "version|name|moves|swapsWith", NULL);
    read_moves(category, reading, tp_json_member(root, "moves"));

    JsonNode *partners = tp_json_member(root, "swapsWith");
    for (unsigned i = 0; i < tp_item_count(partners); i++) {
        JsonNode *node = tp_item_at(partners, i);
        tp_definition_mention(&category->definition, reading, node,
                              read_name(reading, node, "swapsWith"), TP_MENTION_CATEGORY);
    }
    if (category->urges && tp_item_count(partners) == 0)
        tp_reading_warn(reading, root,
                        "its cells never move: it has \"moves\" but no \"swapsWith\"");
    if ((category->fields.levels || category->fields.slumps) && category->urges >> TP_MOVE_UP)
        tp_reading_warn(reading, root,
                        "it moves upwards, and \"levels\" and \"slumps\" work only downwards");
    return category;
}

void tp_category_free(TpCategory *category)
{
    if (!category)
        return;
    tp_definition_clear(&category->definition);
    tp_settings_clear(TP_TYPE(Category), &category->fields);
    g_free(category);
}
