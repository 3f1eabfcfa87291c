/* The schema of a rule: the conditions under "when", and beside that the effects. */
#include "materials/definitions.h"

#define SECONDS .min = 0, .max = TP_MAX_AGE, .unit = "s"
#define WARMING .min = -TP_MAX_TEMPERATURE, .max = TP_MAX_TEMPERATURE, .unit = "°C"

TP_SETTINGS(RuleCondition,
            TP_FIELD(touching, .asset = "material", .help = "One of the four neighbours"),
            TP_FIELD(touching_category, .asset = "category", .help = "The neighbour's category"),
            TP_FIELD(touching_tag, .asset = "tag", .help = "A tag of the neighbour"),
            TP_FIELD(above, .initial = -INFINITY, TP_DEGREES, .help = "The cell is hotter"),
            TP_FIELD(below, .initial = INFINITY, TP_DEGREES, .help = "The cell is colder"),
            TP_FIELD(older_than, SECONDS, .help = "The cell has been its material this long"),
            TP_FIELD(younger_than, .initial = INFINITY, SECONDS, .help = "It has not yet"));

TP_SETTINGS(
    RuleEffect, TP_FIELD(priority, .min = -1000, .max = 1000, .help = "The higher is tried first"),
    TP_FIELD(chance, .initial = 1, .min = 0, .max = 1,
             .help = "For each tick and touching pair, or cell"),
    TP_FIELD(become, .asset = "material", .help = "What the cell turns into"),
    TP_FIELD(temperature, .initial = INFINITY, TP_DEGREES, .help = "What the cell is set to"),
    TP_FIELD(heat, WARMING, .help = "Heat released into the cell"),
    TP_FIELD(other_becomes, .asset = "material", .help = "What the neighbour turns into"),
    TP_FIELD(other_temperature, .initial = INFINITY, TP_DEGREES,
             .help = "What the neighbour is set to"),
    TP_FIELD(other_heat, WARMING, .help = "Heat released into the neighbour"),
    TP_FIELD(exchange_heat, .min = 0, .max = 1, .help = "How far the two temperatures even out"),
    TP_FIELD(destroy, .choices = "none|self|other|both", .help = "Which cells turn to air"),
    TP_FIELD(spawn, .asset = "material", .help = "A new particle that flies from the cell"),
    TP_FIELD(spawn_speed, .initial = 120, .min = 0, .max = TP_MAX_SPAWN_SPEED, .unit = "cells/s",
             .help = "On average"),
    TP_FIELD(explode_radius, .min = 0, .max = TP_MAX_RULE_BLAST_RADIUS, .unit = "cells",
             .help = "Of a blast at the cell; 0 is none"),
    TP_FIELD(explode_force, .initial = 30, .min = 0, .max = TP_MAX_HARDNESS,
             .help = "The blast breaks what is softer"));

TpRule tp_rule_blank(void)
{
    TpRule rule = {.place = TP_NO_RULE};
    tp_settings_init(TP_TYPE(RuleCondition), &rule.when);
    tp_settings_init(TP_TYPE(RuleEffect), &rule.effect);
    return rule;
}

void tp_rule_clear(void *data)
{
    TpRule *rule = data;
    tp_settings_clear(TP_TYPE(RuleCondition), &rule->when);
    tp_settings_clear(TP_TYPE(RuleEffect), &rule->effect);
    g_string_free(rule->unknown_in_when, true);
    g_string_free(rule->unknown, true);
}

bool tp_rule_touches(const TpRule *rule)
{
    const RuleCondition *when = &rule->when;
    return tp_is_named(when->touching) || tp_is_named(when->touching_category) ||
           tp_is_named(when->touching_tag);
}

static bool changes_other(const RuleEffect *effect)
{
    return tp_is_named(effect->other_becomes) || isfinite(effect->other_temperature) ||
           effect->other_heat != 0 || effect->exchange_heat > 0 ||
           effect->destroy & TP_DESTROYS_OTHER;
}

bool tp_rule_has_effect(const TpRule *rule)
{
    const RuleEffect *effect = &rule->effect;
    return changes_other(effect) || tp_is_named(effect->become) || isfinite(effect->temperature) ||
           effect->heat != 0 || effect->destroy || tp_is_named(effect->spawn) ||
           effect->explode_radius > 0;
}

const char *tp_rule_flaw(const TpRule *rule)
{
    if (rule->unknown_in_when && rule->unknown_in_when->len > 0)
        return "never fires: it has an unknown condition";
    if (rule->when.above >= rule->when.below)
        return "never fires: \"above\" is not under \"below\"";
    if (rule->when.older_than >= rule->when.younger_than)
        return "never fires: \"olderThan\" is not under \"youngerThan\"";
    if (rule->effect.chance == 0)
        return "never fires: its chance is 0";
    return tp_rule_has_effect(rule) ? NULL : "changes nothing";
}

static void check_rule(const TpRule *rule, const TpReading *reading, JsonNode *node)
{
    const RuleEffect *effect = &rule->effect;
    if (rule->unknown_in_when->len > 0)
        return;
    if (changes_other(effect) && !tp_rule_touches(rule))
        tp_reading_fail(reading, node, "a rule that changes a neighbour needs \"touching\"");
    else if ((effect->destroy & TP_DESTROYS_SELF && tp_is_named(effect->become)) ||
             (effect->destroy & TP_DESTROYS_OTHER && tp_is_named(effect->other_becomes)))
        tp_reading_fail(reading, node, "a rule cannot both destroy a cell and transform it");
}

TpRule tp_rule_read(const TpReading *reading, JsonNode *node)
{
    TpRule rule = tp_rule_blank();
    rule.unknown_in_when = g_string_new(NULL);
    rule.unknown = g_string_new(NULL);
    rule.line = reading->json ? tp_json_line(reading->json, node) : 0;
    JsonNode *when = tp_json_member(node, "when");
    bool good =
        tp_fields_read(reading, TP_TYPE(RuleEffect), node, &rule.effect, "when", rule.unknown);
    if (when)
        good &= tp_fields_read(reading, TP_TYPE(RuleCondition), when, &rule.when, NULL,
                               rule.unknown_in_when);
    if (good)
        check_rule(&rule, reading, node);
    return rule;
}

void tp_rule_mention(const TpRule *rule, TpDefinition *definition, const TpReading *reading,
                     JsonNode *node)
{
    tp_definition_mention_fields(definition, reading, tp_json_member(node, "when"),
                                 TP_TYPE(RuleCondition), &rule->when, rule->place);
    tp_definition_mention_fields(definition, reading, node, TP_TYPE(RuleEffect), &rule->effect,
                                 rule->place);
}

/* The members that differ from their defaults, then the unknown ones. */
static void write_members(GString *out, const TpType *type, const void *value, const void *defaults,
                          const GString *unknown)
{
    tp_fields_write(NULL, type, value, defaults, out);
    if (unknown && unknown->len > 0)
        g_string_append_printf(out, "%s%s", out->str[out->len - 1] == '{' ? "" : ", ",
                               unknown->str);
}

void tp_rule_write(const TpRule *rule, GString *out)
{
    TpRule blank = tp_rule_blank();
    g_string_append(out, "{\"when\": {");
    write_members(out, TP_TYPE(RuleCondition), &rule->when, &blank.when, rule->unknown_in_when);
    g_string_append_c(out, '}');
    write_members(out, TP_TYPE(RuleEffect), &rule->effect, &blank.effect, rule->unknown);
    g_string_append_c(out, '}');
}

JsonNode *tp_rule_json(const TpRule *rule)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_rule_write(rule, text);
    return tp_json_from_text(text->str, (gssize)text->len, NULL);
}

const char *tp_rule_own_product(const TpRule *rule)
{
    const RuleEffect *effect = &rule->effect;
    if (effect->destroy & TP_DESTROYS_SELF)
        return TP_EMPTY_MATERIAL;
    return tp_is_named(effect->become) ? effect->become : NULL;
}

const char *tp_rule_other_product(const TpRule *rule)
{
    const RuleEffect *effect = &rule->effect;
    if (effect->destroy & TP_DESTROYS_OTHER)
        return TP_EMPTY_MATERIAL;
    return tp_is_named(effect->other_becomes) ? effect->other_becomes : NULL;
}
