#include "rule-text.h"

#include <tephra/json.h>

#define DEGREES "\u00a0°C"
#define SECONDS "\u00a0s"

/* NULL if the member is missing or empty. */
static const char *name_in(JsonNode *object, const char *member)
{
    const char *name = tp_json_string(tp_json_member(object, member));
    return name && *name ? name : NULL;
}

static bool number_in(JsonNode *object, const char *member, double *number)
{
    return tp_json_number(tp_json_member(object, member), number, NULL);
}

/* `unit` comes with the space before it, if it takes one. */
static void append_number(GString *text, const char *words, double number, const char *unit)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "%s%s%s", words,
                           g_ascii_formatd(digits, sizeof digits, "%.6g", number), unit);
}

static char *as_sentence(GString *text, const char *otherwise)
{
    if (text->len == 0)
        g_string_append(text, otherwise);
    text->str[0] = g_ascii_toupper(text->str[0]);
    return g_string_free(text, FALSE);
}

/* "water", "any liquid tagged wet"; NULL for a rule about no neighbour. */
static char *neighbour_text(JsonNode *when)
{
    const char *material = name_in(when, "touching");
    const char *category = name_in(when, "touchingCategory");
    const char *tag = name_in(when, "touchingTag");
    if (!material && !category && !tag)
        return NULL;
    GString *text = g_string_new(material ? material : category ? "any" : "anything");
    if (category)
        g_string_append_printf(text, material ? " as a %s" : " %s", category);
    if (tag)
        g_string_append_printf(text, " tagged %s", tag);
    return g_string_free(text, FALSE);
}

char *tp_rule_condition_text(JsonNode *rule)
{
    static const char *const bounds[][3] = {
        {"above", "above ", DEGREES},
        {"below", "below ", DEGREES},
        {"olderThan", "older than ", SECONDS},
        {"youngerThan", "younger than ", SECONDS},
    };
    JsonNode *when = tp_json_member(rule, "when");
    GString *text = g_string_new(NULL);
    g_autofree char *neighbour = neighbour_text(when);
    if (neighbour)
        g_string_append_printf(text, "touching %s", neighbour);
    double number;
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++) {
        if (number_in(when, bounds[i][0], &number))
            append_number(g_string_append(text, text->len ? ", " : ""), bounds[i][1], number,
                          bounds[i][2]);
    }
    if (number_in(rule, "priority", &number) && number != 0)
        append_number(text, text->len ? " (priority " : "at any time (priority ", number, ")");
    return as_sentence(text, "at any time");
}

/* Takes the line, which may be empty. */
static void add_line(GString *text, GString *line)
{
    g_autofree char *sentence = as_sentence(line, "");
    if (*sentence)
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", sentence);
}

/* `members` name what the cell becomes, its temperature and its heat. */
static GString *change_line(JsonNode *rule, const char *const members[3], bool destroyed)
{
    GString *line = g_string_new(destroyed ? "is destroyed" : NULL);
    if (name_in(rule, members[0]))
        g_string_append_printf(line, "becomes %s", name_in(rule, members[0]));
    double degrees;
    if (number_in(rule, members[1], &degrees))
        append_number(line, line->len ? " at " : "goes to ", degrees, DEGREES);
    if (number_in(rule, members[2], &degrees) && degrees != 0) {
        g_string_append(line, line->len ? " and " : "");
        append_number(line, degrees > 0 ? "warms by " : "cools by ", ABS(degrees), DEGREES);
    }
    return line;
}

static void add_changes(GString *text, JsonNode *rule)
{
    const char *destroy = name_in(rule, "destroy");
    bool both = g_strcmp0(destroy, "both") == 0;
    add_line(text, change_line(rule, (const char *[]){"become", "temperature", "heat"},
                               both || g_strcmp0(destroy, "self") == 0));

    const char *material = name_in(tp_json_member(rule, "when"), "touching");
    GString *line =
        change_line(rule, (const char *[]){"otherBecomes", "otherTemperature", "otherHeat"},
                    both || g_strcmp0(destroy, "other") == 0);
    g_autofree char *subject = g_strdup_printf("the %s ", material ? material : "neighbour");
    add_line(text, g_string_prepend(line, line->len ? subject : ""));
}

char *tp_rule_effect_text(JsonNode *rule)
{
    GString *text = g_string_new(NULL);
    double number;
    if (number_in(rule, "exchangeHeat", &number) && number > 0)
        append_number(text, "Evens out ", number * 100, "% of the difference in temperature");
    add_changes(text, rule);

    GString *line = g_string_new(NULL);
    if (name_in(rule, "spawn")) {
        g_string_append_printf(line, "throws %s", name_in(rule, "spawn"));
        if (number_in(rule, "spawnSpeed", &number))
            append_number(line, " at ", number, "\u00a0cells/s");
    }
    add_line(text, line);

    line = g_string_new(NULL);
    if (number_in(rule, "explodeRadius", &number) && number > 0) {
        append_number(line, "explodes with a radius of ", number, "");
        if (number_in(rule, "explodeForce", &number))
            append_number(line, " and a force of ", number, "");
    }
    add_line(text, line);
    return as_sentence(text, "nothing changes");
}

char *tp_rule_chance_text(JsonNode *rule)
{
    double chance;
    if (!number_in(rule, "chance", &chance) || chance >= 1)
        return g_strdup("at once");
    GString *text = g_string_new(NULL);
    append_number(text, "", chance * 100, "% a tick");
    return g_string_free(text, FALSE);
}
