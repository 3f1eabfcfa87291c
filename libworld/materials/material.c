/* The schema of a material, and a material to and from JSON. The declarations here are the only
 * list of its fields: files, commands and the material editor's form all follow them. */
#include "materials/definitions.h"

#define DEGREES .min = TP_MIN_TEMPERATURE, .max = TP_MAX_TEMPERATURE, .unit = "°C"

TP_SETTINGS(Material,
            TP_FIELD(description, .initial_text = "", .help = "What it is, in a sentence"),
            TP_FIELD(category, .initial_text = "solid", .asset = "category",
                     .help = "How it moves, and what it swaps with"),
            TP_FIELD(color, .initial = {160, 160, 160, 255},
                     .help = "With less alpha, what is behind shows through"),
            TP_FIELD(color_variation, .initial = 0.1, .min = 0, .max = 1,
                     .help = "How much lighter or darker a cell may be"),
            TP_FIELD(glow, .min = 0, .max = 1, .help = "Light that it gives off in its own colour"),
            TP_FIELD(density, .initial = 1000, .min = 0, .max = 100000, .unit = "kg/m³",
                     .help = "The denser of two cells sinks"),
            TP_FIELD(viscosity, .min = 0, .max = 1,
                     .help = "How slowly it slides and spreads, and lets others through"),
            TP_FIELD(temperature, .initial = TP_ROOM_TEMPERATURE, DEGREES, .help = "Of a new cell"),
            TP_FIELD(fixed_temperature, .help = "It heats or cools others, and never changes"),
            TP_FIELD(conductivity, .initial = 0.1, .min = 0, .max = 1,
                     .help = "How fast heat passes; the poorer of two neighbours decides"),
            TP_FIELD(heat_capacity, .initial = 1, .min = 0.25, .max = 4, .unit = "J/(g·K)",
                     .help = "The heat that it takes to warm a cell"),
            TP_FIELD(lifetime, .min = 0, .max = 3600, .unit = "s",
                     .help = "How long a cell lasts, on average; 0 is for ever"),
            TP_FIELD(decays_to, .initial_text = TP_EMPTY_MATERIAL, .asset = "material",
                     .help = "What is left when its lifetime is over"));

TP_SETTINGS(RuleCondition,
            TP_FIELD(touching, .asset = "material", .help = "One of the four neighbours"),
            TP_FIELD(above, .initial = -INFINITY, DEGREES, .help = "The cell is hotter than this"),
            TP_FIELD(below, .initial = INFINITY, DEGREES, .help = "The cell is colder than this"));

TP_SETTINGS(RuleEffect,
            TP_FIELD(chance, .initial = 1, .min = 0, .max = 1,
                     .help = "For each tick and touching pair, or cell"),
            TP_FIELD(become, .asset = "material", .help = "What the cell turns into"),
            TP_FIELD(temperature, .initial = INFINITY, DEGREES, .help = "What the cell is set to"),
            TP_FIELD(other_becomes, .asset = "material", .help = "What the neighbour turns into"),
            TP_FIELD(other_temperature, .initial = INFINITY, DEGREES,
                     .help = "What the neighbour is set to"));

/* Reading */

static void clear_rule(void *data)
{
    TpRule *rule = data;
    tp_settings_clear(TP_TYPE(RuleCondition), &rule->when);
    tp_settings_clear(TP_TYPE(RuleEffect), &rule->effect);
    g_string_free(rule->unknown_in_when, true);
    g_string_free(rule->unknown, true);
}

static void check_rule(const TpRule *rule, const TpReading *reading, JsonNode *node)
{
    const RuleEffect *effect = &rule->effect;
    bool changes_other = tp_is_named(effect->other_becomes) || isfinite(effect->other_temperature);
    if (rule->unknown_in_when->len > 0)
        tp_reading_warn(reading, node, "this rule never fires: it has an unknown condition");
    else if (changes_other && !tp_is_named(rule->when.touching))
        tp_reading_fail(reading, node, "a rule that changes a neighbour needs \"touching\"");
    else if (rule->when.above >= rule->when.below)
        tp_reading_warn(reading, node, "this rule never fires: \"above\" is not under \"below\"");
    else if (!changes_other && !tp_is_named(effect->become) && !isfinite(effect->temperature))
        tp_reading_warn(reading, node, "this rule changes nothing");
}

static void read_rule(TpMaterial *material, const TpReading *reading, JsonNode *node)
{
    TpRule rule = {.unknown_in_when = g_string_new(NULL), .unknown = g_string_new(NULL)};
    tp_settings_init(TP_TYPE(RuleCondition), &rule.when);
    tp_settings_init(TP_TYPE(RuleEffect), &rule.effect);

    JsonNode *when = tp_json_member(node, "when");
    bool good =
        tp_fields_read(reading, TP_TYPE(RuleEffect), node, &rule.effect, "when", rule.unknown);
    if (when)
        good &= tp_fields_read(reading, TP_TYPE(RuleCondition), when, &rule.when, NULL,
                               rule.unknown_in_when);
    if (good)
        check_rule(&rule, reading, node);
    g_array_append_val(material->rules, rule);
}

static void read_rules(TpMaterial *material, const TpReading *reading, JsonNode *node)
{
    g_array_set_size(material->rules, 0);
    if (!JSON_NODE_HOLDS_ARRAY(node)) {
        g_autoptr(GError) error = NULL;
        tp_json_expected(node, "a list", &error);
        tp_reading_fail(reading, node, "rules: %s", error->message);
        return;
    }
    JsonArray *list = json_node_get_array(node);
    unsigned count = json_array_get_length(list);
    if (count > TP_MAX_MATERIAL_RULES) {
        tp_reading_fail(reading, node, "%u rules are too many: a material may have %d", count,
                        TP_MAX_MATERIAL_RULES);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        read_rule(material, reading, json_array_get_element(list, i));
}

/* `root` only gives the lines. */
static void list_mentions(TpMaterial *material, const TpReading *reading, JsonNode *root)
{
    TpDefinition *definition = &material->definition;
    g_array_set_size(definition->mentions, 0);
    tp_definition_mention(definition, reading, tp_json_member(root, "category"),
                          material->fields.category, true);
    tp_definition_mention(definition, reading, tp_json_member(root, "decaysTo"),
                          material->fields.decays_to, false);

    JsonNode *list = tp_json_member(root, "rules");
    for (unsigned i = 0; i < material->rules->len; i++) {
        const TpRule *rule = &g_array_index(material->rules, TpRule, i);
        JsonNode *node = list ? json_array_get_element(json_node_get_array(list), i) : NULL;
        tp_definition_mention(definition, reading,
                              tp_json_member(tp_json_member(node, "when"), "touching"),
                              rule->when.touching, false);
        tp_definition_mention(definition, reading, tp_json_member(node, "become"),
                              rule->effect.become, false);
        tp_definition_mention(definition, reading, tp_json_member(node, "otherBecomes"),
                              rule->effect.other_becomes, false);
    }
}

void tp_material_change(TpMaterial *material, const TpReading *reading, JsonNode *changes)
{
    tp_fields_read(reading, TP_TYPE(Material), changes, &material->fields, "version|name|rules",
                   material->unknown);
    if (!tp_is_named(material->fields.category))
        tp_reading_fail(reading, tp_json_member(changes, "category"), "category: expected a name");
    JsonNode *rules = tp_json_member(changes, "rules");
    if (rules)
        read_rules(material, reading, rules);
    list_mentions(material, reading, changes);

    g_free(material->text);
    material->text = tp_material_write(material, TP_MATERIAL_AS_FILE);
}

TpMaterial *tp_material_read(const TpReading *reading, JsonNode *root, const char *fallback_name)
{
    TpDefinition definition;
    if (!tp_definition_init(&definition, reading, root, fallback_name))
        return NULL;
    TpMaterial *material = g_new0(TpMaterial, 1);
    material->definition = definition;
    material->unknown = g_string_new(NULL);
    material->rules = g_array_new(false, false, sizeof(TpRule));
    g_array_set_clear_func(material->rules, clear_rule);
    tp_settings_init(TP_TYPE(Material), &material->fields);
    tp_material_change(material, reading, root);
    return material;
}

void tp_material_free(TpMaterial *material)
{
    if (!material)
        return;
    tp_definition_clear(&material->definition);
    tp_settings_clear(TP_TYPE(Material), &material->fields);
    g_array_unref(material->rules);
    g_string_free(material->unknown, true);
    g_free(material->text);
    g_free(material);
}

/* Writing */

/* The members that differ from their defaults, then the unknown ones. */
static void write_members(GString *out, const TpType *type, const void *value,
                          const GString *unknown)
{
    g_autofree void *defaults = g_malloc(type->size);
    tp_settings_init(type, defaults);
    tp_fields_write(NULL, type, value, defaults, out);
    tp_settings_clear(type, defaults);
    if (unknown->len > 0)
        g_string_append_printf(out, "%s%s", out->str[out->len - 1] == '{' ? "" : ", ",
                               unknown->str);
}

static void write_rule(GString *out, const TpRule *rule)
{
    g_string_append(out, "{\"when\": {");
    write_members(out, TP_TYPE(RuleCondition), &rule->when, rule->unknown_in_when);
    g_string_append_c(out, '}');
    write_members(out, TP_TYPE(RuleEffect), &rule->effect, rule->unknown);
    g_string_append_c(out, '}');
}

/* A file has a line for each field and each rule, so that branches merge. */
char *tp_material_write(const TpMaterial *material, TpMaterialForm form)
{
    bool file = form == TP_MATERIAL_AS_FILE;
    const char *separator = file ? ",\n  " : ", ";
    GString *out = g_string_new("{");
    if (file)
        g_string_append_printf(out, "\n  \"version\": %d%s", TP_MATERIAL_VERSION, separator);
    g_string_append(out, "\"name\": ");
    tp_json_write_string(out, material->definition.name);

    const TpType *type = TP_TYPE(Material);
    Material defaults;
    tp_settings_init(type, &defaults);
    g_autoptr(GString) member = g_string_new(NULL);
    for (uint32_t i = 0; i < type->field_count; i++) {
        TpType one_field = {.name = type->name, .field_count = 1, .fields = &type->fields[i]};
        g_string_truncate(member, 0);
        if (tp_fields_write(NULL, &one_field, &material->fields, file ? &defaults : NULL, member))
            g_string_append_printf(out, "%s%s", separator, member->str);
    }
    tp_settings_clear(type, &defaults);

    if (!file || material->rules->len > 0) {
        g_string_append_printf(out, "%s\"rules\": [", separator);
        for (unsigned i = 0; i < material->rules->len; i++) {
            if (i > 0)
                g_string_append(out, file ? "," : ", ");
            g_string_append(out, file ? "\n    " : "");
            write_rule(out, &g_array_index(material->rules, TpRule, i));
        }
        g_string_append(out, file ? "\n  ]" : "]");
    }
    if (material->unknown->len > 0)
        g_string_append_printf(out, "%s%s", separator, material->unknown->str);
    g_string_append(out, file ? "\n}\n" : "}");
    return g_string_free(out, false);
}
