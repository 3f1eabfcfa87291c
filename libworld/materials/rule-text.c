/* Rules in words. */
#include <tephra/material-rules.h>

#define DEGREES "\u00a0°C"
#define SECONDS "\u00a0s"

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

char *tp_rule_neighbour_text(const TpRule *rule)
{
    const RuleCondition *when = &rule->when;
    if (!tp_rule_touches(rule))
        return NULL;
    bool material = tp_is_named(when->touching);
    bool category = tp_is_named(when->touching_category);
    GString *text = g_string_new(material ? when->touching : category ? "any" : "anything");
    if (category)
        g_string_append_printf(text, material ? " as a %s" : " %s", when->touching_category);
    if (tp_is_named(when->touching_tag))
        g_string_append_printf(text, " tagged %s", when->touching_tag);
    return g_string_free(text, FALSE);
}

static void append_bound(GString *text, const char *words, float bound, const char *unit)
{
    if (isfinite(bound))
        append_number(g_string_append(text, text->len ? ", " : ""), words, bound, unit);
}

char *tp_rule_condition_text(const TpRule *rule)
{
    const RuleCondition *when = &rule->when;
    GString *text = g_string_new(NULL);
    g_autofree char *neighbour = tp_rule_neighbour_text(rule);
    if (neighbour)
        g_string_append_printf(text, "touching %s", neighbour);
    append_bound(text, "above ", when->above, DEGREES);
    append_bound(text, "below ", when->below, DEGREES);
    append_bound(text, "older than ", when->older_than ?: INFINITY, SECONDS);
    append_bound(text, "younger than ", when->younger_than, SECONDS);
    if (rule->effect.priority != 0 && !rule->field)
        append_number(text, text->len ? " (priority " : "at any time (priority ",
                      rule->effect.priority, ")");
    return as_sentence(text, "at any time");
}

/* Takes the line, which may be empty. */
static void add_line(GString *text, GString *line)
{
    g_autofree char *sentence = as_sentence(line, "");
    if (*sentence)
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", sentence);
}

static const char *verb_of(const TpRule *rule)
{
    static const char *const verbs[][2] = {
        {"meltsTo", "melts to"},         {"freezesTo", "freezes to"}, {"boilsTo", "boils to"},
        {"condensesTo", "condenses to"}, {"decaysTo", "decays to"},   {"category", "thins away to"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        if (g_strcmp0(rule->field, verbs[i][0]) == 0)
            return verbs[i][1];
    }
    return "becomes";
}

static GString *change_line(const char *verb, const char *material, float temperature, float heat,
                            bool destroyed)
{
    GString *line = g_string_new(destroyed ? "is destroyed" : NULL);
    if (tp_is_named(material))
        g_string_append_printf(line, "%s %s", verb, material);
    if (isfinite(temperature))
        append_number(line, line->len ? " at " : "goes to ", temperature, DEGREES);
    if (heat != 0) {
        g_string_append(line, line->len ? " and " : "");
        append_number(line, heat > 0 ? "warms by " : "cools by ", ABS(heat), DEGREES);
    }
    return line;
}

char *tp_rule_effect_text(const TpRule *rule)
{
    const RuleEffect *effect = &rule->effect;
    GString *text = g_string_new(NULL);
    if (effect->exchange_heat > 0)
        append_number(text, "Evens out ", effect->exchange_heat * 100,
                      "% of the difference in temperature");
    add_line(text, change_line(verb_of(rule), effect->become, effect->temperature, effect->heat,
                               effect->destroy & TP_DESTROYS_SELF));

    GString *line = change_line("becomes", effect->other_becomes, effect->other_temperature,
                                effect->other_heat, effect->destroy & TP_DESTROYS_OTHER);
    const char *touching = rule->when.touching;
    g_autofree char *subject =
        g_strdup_printf("the %s ", tp_is_named(touching) ? touching : "neighbour");
    add_line(text, g_string_prepend(line, line->len ? subject : ""));

    line = g_string_new(NULL);
    if (tp_is_named(effect->spawn)) {
        g_string_append_printf(line, "throws %s", effect->spawn);
        append_number(line, " at ", effect->spawn_speed, "\u00a0cells/s");
    }
    add_line(text, line);

    line = g_string_new(NULL);
    if (effect->explode_radius > 0) {
        append_number(line, "explodes with a radius of ", effect->explode_radius, "");
        append_number(line, " and a force of ", effect->explode_force, "");
    }
    add_line(text, line);
    return as_sentence(text, "nothing changes");
}

char *tp_chance_text(double chance)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (chance >= 1)
        return g_strdup("at once");
    g_ascii_formatd(digits, sizeof digits, chance < 1e-6 ? "%.7f" : "%.3g", chance * 100);
    return g_strconcat(digits, "% a tick", NULL);
}
