#include "rule-text.h"

#include <tephra/json.h>

/* NULL if the member is missing or empty. */
static const char *name_in(JsonNode *object, const char *member)
{
    const char *name = tp_json_string(tp_json_member(object, member));
    return name && *name ? name : NULL;
}

static void append_number(GString *text, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.6g", number));
}

static void append_degrees(GString *text, const char *words, double degrees)
{
    g_string_append(text, words);
    append_number(text, degrees);
    g_string_append(text, "\u00a0°C");
}

static char *as_sentence(GString *text, const char *otherwise)
{
    if (text->len == 0)
        g_string_append(text, otherwise);
    text->str[0] = g_ascii_toupper(text->str[0]);
    return g_string_free(text, FALSE);
}

char *tp_rule_condition_text(JsonNode *rule)
{
    JsonNode *when = tp_json_member(rule, "when");
    GString *text = g_string_new(NULL);
    double degrees;
    if (name_in(when, "touching"))
        g_string_append_printf(text, "touching %s", name_in(when, "touching"));
    if (tp_json_number(tp_json_member(when, "above"), &degrees, NULL))
        append_degrees(text, text->len ? ", above " : "above ", degrees);
    if (tp_json_number(tp_json_member(when, "below"), &degrees, NULL))
        append_degrees(text, text->len ? ", below " : "below ", degrees);
    return as_sentence(text, "at any time");
}

/* `neighbour` is NULL for the cell itself. */
static void append_change(GString *text, const char *neighbour, const char *becomes,
                          JsonNode *temperature)
{
    double degrees;
    bool has_temperature = tp_json_number(temperature, &degrees, NULL);
    if (!becomes && !has_temperature)
        return;
    if (text->len > 0)
        g_string_append(text, "\n");
    if (neighbour)
        g_string_append_printf(text, "The %s ", neighbour);
    if (becomes)
        g_string_append_printf(text, "becomes %s", becomes);
    if (has_temperature)
        append_degrees(text, becomes ? " at " : "goes to ", degrees);
}

char *tp_rule_effect_text(JsonNode *rule)
{
    const char *neighbour = name_in(tp_json_member(rule, "when"), "touching");
    GString *text = g_string_new(NULL);
    append_change(text, NULL, name_in(rule, "become"), tp_json_member(rule, "temperature"));
    append_change(text, neighbour ? neighbour : "neighbour", name_in(rule, "otherBecomes"),
                  tp_json_member(rule, "otherTemperature"));
    return as_sentence(text, "nothing changes");
}

char *tp_rule_chance_text(JsonNode *rule)
{
    double chance;
    if (!tp_json_number(tp_json_member(rule, "chance"), &chance, NULL) || chance >= 1)
        return g_strdup("at once");
    GString *text = g_string_new(NULL);
    append_number(text, chance * 100);
    g_string_append(text, "% a tick");
    return g_string_free(text, FALSE);
}
