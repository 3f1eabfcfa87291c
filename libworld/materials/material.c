/* The schema of a material. Its fields are declared once, and reading, writing, range checks and
 * the material editor's form all follow them. */
#include "materials/definitions.h"

#define DEFAULT_CATEGORY "solid"
#define LATENT .min = 0, .max = 4000, .unit = "J/g"

TP_SETTINGS(
    Material, TP_FIELD(description, .initial_text = "", .help = "What it is, in a sentence"),
    TP_FIELD(inherits, .initial_text = "", .asset = "material",
             .help = "Gives it every field that it does not set"),
    TP_FIELD(inherit_rules, .initial = true, .help = "Its parent's rules follow its own"),
    TP_FIELD(category, .initial_text = DEFAULT_CATEGORY, .asset = "category",
             .help = "How it moves, and what it swaps with"),
    TP_FIELD(tags, .initial_text = "", .help = "Words for rules to know it by"),
    TP_FIELD(color, .initial = {160, 160, 160, 255},
             .help = "With less alpha, what is behind shows through"),
    TP_FIELD(color_variation, .initial = 0.1, .min = 0, .max = 1,
             .help = "How much lighter or darker a cell may be"),
    TP_FIELD(glow, .min = 0, .max = 1, .help = "Light that it gives off in its own colour"),
    TP_FIELD(density, .initial = 1000, .min = 0, .max = 100000, .unit = "kg/m³",
             .help = "The denser of two cells sinks"),
    TP_FIELD(friction, .initial = 0.5, .min = 0, .max = 1,
             .help = "A powder piles up at 20° with none, and at 70° with all"),
    TP_FIELD(viscosity, .min = 0, .max = 1,
             .help = "How slowly it slides and spreads, and lets others through"),
    TP_FIELD(hardness, .initial = 2, .min = 0, .max = TP_MAX_HARDNESS,
             .help = "It takes a greater force to dig it or blast it"),
    TP_FIELD(breaks_into, .initial_text = "", .asset = "material",
             .help = "What a blast makes of it; with none it flies as it is"),
    TP_FIELD(temperature, .initial = TP_ROOM_TEMPERATURE, TP_DEGREES, .help = "Of a new cell"),
    TP_FIELD(fixed_temperature, .help = "It heats or cools others, and never changes"),
    TP_FIELD(conductivity, .initial = 0.1, .min = 0, .max = 1,
             .help = "How fast heat passes; the poorer of two neighbours decides"),
    TP_FIELD(heat_capacity, .initial = 1, .min = 0.25, .max = 4, .unit = "J/(g·K)",
             .help = "The heat that it takes to warm a cell"),
    TP_FIELD(melting_point, TP_DEGREES, .help = "Where it melts or freezes"),
    TP_FIELD(melting_heat, LATENT, .help = "Taken in or given out at the melting point"),
    TP_FIELD(melts_to, .initial_text = "", .asset = "material",
             .help = "What it becomes above its melting point"),
    TP_FIELD(freezes_to, .initial_text = "", .asset = "material",
             .help = "What it becomes below its melting point"),
    TP_FIELD(boiling_point, .initial = 100, TP_DEGREES, .help = "Where it boils or condenses"),
    TP_FIELD(boiling_heat, LATENT, .help = "Taken in or given out at the boiling point"),
    TP_FIELD(boils_to, .initial_text = "", .asset = "material",
             .help = "What it becomes above its boiling point"),
    TP_FIELD(condenses_to, .initial_text = "", .asset = "material",
             .help = "What it becomes below its boiling point"),
    TP_FIELD(lifetime, .min = 0, .max = TP_MAX_AGE, .unit = "s",
             .help = "How long a cell lasts, on average; 0 is for ever"),
    TP_FIELD(decays_to, .initial_text = TP_EMPTY_MATERIAL, .asset = "material",
             .help = "What is left when its lifetime is over"));

static TpType type_of_one(const TpField *field)
{
    return (TpType){.name = TP_TYPE(Material)->name,
                    .size = sizeof(Material),
                    .field_count = 1,
                    .fields = field};
}

/* Reading */

static void read_rules(TpMaterial *material, const TpReading *reading, JsonNode *node)
{
    g_array_set_size(material->rules, 0);
    if (JSON_NODE_HOLDS_NULL(node))
        return;
    if (!JSON_NODE_HOLDS_ARRAY(node)) {
        tp_reading_expected(reading, node, "rules", "a list");
        return;
    }
    JsonArray *list = json_node_get_array(node);
    unsigned count = json_array_get_length(list);
    if (count > TP_MAX_MATERIAL_RULES) {
        tp_reading_fail(reading, node, "%u rules are too many: a material may have %d", count,
                        TP_MAX_MATERIAL_RULES);
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        TpRule rule = tp_rule_read(reading, json_array_get_element(list, i));
        rule.place = (int)i;
        g_array_append_val(material->rules, rule);
    }
}

static void take_tags(TpMaterial *material, char **tags)
{
    g_strfreev(material->tags);
    g_free(material->fields.tags);
    material->tags = tags;
    material->fields.tags = g_strjoinv(", ", tags);
}

/* A list, or one text with commas, which is what a person types. */
static void read_tags(TpMaterial *material, const TpReading *reading, JsonNode *node)
{
    g_autoptr(GStrvBuilder) tags = g_strv_builder_new();
    for (unsigned i = 0; i < tp_item_count(node); i++) {
        const char *text = tp_json_string(tp_item_at(node, i));
        if (!text) {
            tp_reading_expected(reading, tp_item_at(node, i), "tags", "a name");
            continue;
        }
        g_auto(GStrv) parts = g_strsplit(text, ",", -1);
        for (char **part = parts; *part; part++) {
            if (tp_material_name_is_valid(g_strstrip(*part)))
                g_strv_builder_add(tags, *part);
            else if (**part)
                tp_reading_fail(reading, node, "tags: a tag is spelt as a material's name is");
        }
    }
    take_tags(material, g_strv_builder_end(tags));
}

static void reset_field(TpMaterial *material, const TpField *field)
{
    TpType one_field = type_of_one(field);
    Material fresh;
    tp_settings_init(&one_field, &fresh);
    void *value = (char *)&material->fields + field->offset;
    if (field->kind == TP_KIND_STRING)
        g_free(*(char **)value);
    memcpy(value, (char *)&fresh + field->offset, tp_field_size(field));
}

static void read_fields(TpMaterial *material, const TpReading *reading, JsonNode *changes)
{
    const TpType *type = TP_TYPE(Material);
    g_autoptr(GString) taken = g_string_new("version|name|rules|tags");
    JsonObjectIter each;
    json_object_iter_init_ordered(&each, json_node_get_object(changes));
    const char *name;
    for (JsonNode *node; json_object_iter_next_ordered(&each, &name, &node);) {
        const TpField *field = tp_type_find_field(type, name);
        if (!field)
            continue;
        uint64_t bit = (uint64_t)1 << (field - type->fields);
        material->given |= bit;
        if (JSON_NODE_HOLDS_NULL(node)) {
            material->given &= ~bit;
            reset_field(material, field);
            g_string_append_printf(taken, "|%s", name);
        }
        if (field->offset == offsetof(Material, tags))
            read_tags(material, reading, node);
    }
    tp_fields_read(reading, type, changes, &material->fields, taken->str,
                   material->definition.unknown);
}

/* `root` only gives the lines. */
static void list_mentions(TpMaterial *material, const TpReading *reading, JsonNode *root)
{
    TpDefinition *definition = &material->definition;
    g_array_set_size(definition->mentions, 0);
    tp_definition_mention_fields(definition, reading, root, TP_TYPE(Material), &material->fields,
                                 TP_NO_RULE);
    JsonNode *list = tp_json_member(root, "rules");
    for (unsigned i = 0; i < material->rules->len; i++) {
        tp_rule_mention(&g_array_index(material->rules, TpRule, i), definition, reading,
                        list ? tp_item_at(list, i) : NULL);
    }
}

void tp_material_change(TpMaterial *material, const TpReading *reading, JsonNode *changes)
{
    read_fields(material, reading, changes);
    if (!tp_is_named(material->fields.category))
        tp_reading_fail(reading, tp_json_member(changes, "category"), "category: expected a name");
    JsonNode *rules = tp_json_member(changes, "rules");
    if (rules)
        read_rules(material, reading, rules);
    list_mentions(material, reading, changes);
    JsonNode *parent = tp_json_member(changes, "inherits");
    if (reading->json && parent)
        material->definition.line = tp_json_line(reading->json, parent);
}

static TpDefinition *read_material(const TpReading *reading, JsonNode *root, const char *fallback)
{
    TpMaterial *material =
        tp_definition_new(TP_SORT_MATERIAL, sizeof *material, reading, root, fallback);
    if (!material)
        return NULL;
    material->tags = g_new0(char *, 1);
    material->rules = g_array_new(false, false, sizeof(TpRule));
    g_array_set_clear_func(material->rules, tp_rule_clear);
    tp_settings_init(TP_TYPE(Material), &material->fields);
    tp_material_change(material, reading, root);
    return &material->definition;
}

static void clear_material(TpDefinition *definition)
{
    TpMaterial *material = (TpMaterial *)definition;
    tp_settings_clear(TP_TYPE(Material), &material->fields);
    g_strfreev(material->tags);
    g_array_unref(material->rules);
}

/* Following others */

static void substitute_tag(TpMaterial *material, const char *from, const char *to)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool has_new = to && g_strv_contains((const char *const *)material->tags, to);
    for (char **tag = material->tags; *tag; tag++) {
        if (!g_str_equal(*tag, from))
            g_strv_builder_add(builder, *tag);
        else if (to && !has_new)
            g_strv_builder_add(builder, to);
    }
    take_tags(material, g_strv_builder_end(builder));
}

/* With nothing in its place, a rule about touching it goes, and what became it becomes air. */
static void substitute(TpDefinition *definition, TpSort sort, const char *from, const char *to)
{
    TpMaterial *material = (TpMaterial *)definition;
    const char *result = to ?: sort == TP_SORT_CATEGORY ? DEFAULT_CATEGORY : TP_EMPTY_MATERIAL;
    if (sort == TP_SORT_TAG)
        substitute_tag(material, from, to);
    tp_substitute_fields(TP_TYPE(Material), &material->fields, sort, from, result);
    for (unsigned i = material->rules->len; i-- > 0;) {
        TpRule *rule = &g_array_index(material->rules, TpRule, i);
        tp_substitute_fields(TP_TYPE(RuleEffect), &rule->effect, sort, from, result);
        if (tp_substitute_fields(TP_TYPE(RuleCondition), &rule->when, sort, from, to) && !to)
            g_array_remove_index(material->rules, i);
    }
}

void tp_material_absorb(TpMaterial *child, const TpMaterial *parent)
{
    const TpType *type = TP_TYPE(Material);
    bool takes_rules = child->fields.inherit_rules;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const TpField *field = &type->fields[i];
        uint64_t bit = (uint64_t)1 << i;
        bool taken = field->offset == offsetof(Material, inherit_rules)
                         ? takes_rules
                         : field->offset == offsetof(Material, inherits) || !(child->given & bit);
        if (!taken)
            continue;
        void *value = G_STRUCT_MEMBER_P(&child->fields, field->offset);
        if (field->kind == TP_KIND_STRING)
            g_free(*(char **)value);
        memcpy(value, G_STRUCT_MEMBER_P(&parent->fields, field->offset), tp_field_size(field));
        if (field->kind == TP_KIND_STRING)
            *(char **)value = g_strdup(*(char **)value);
        child->given = (child->given & ~bit) | (parent->given & bit);
    }

    g_autoptr(TpDiagnostics) unheard = tp_diagnostics_new();
    for (unsigned i = 0; takes_rules && i < parent->rules->len; i++) {
        g_autoptr(JsonNode) node = tp_rule_json(&g_array_index(parent->rules, TpRule, i));
        TpRule copy = tp_rule_read(&(TpReading){unheard}, node);
        g_array_append_val(child->rules, copy);
    }
}

/* Writing */

static void write_tags(const char *text, GString *out)
{
    g_auto(GStrv) tags = g_strsplit(text, ", ", -1);
    g_string_assign(out, "\"tags\": [");
    for (char **tag = tags; *tag; tag++) {
        g_string_append(out, tag == tags ? "" : ", ");
        tp_json_write_string(out, *tag);
    }
    g_string_append_c(out, ']');
}

/* A file leaves out what would be the same without it: defaults, or all that it inherits. */
static void write_fields(const TpMaterial *material, const Material *fields, bool file,
                         const char *separator, GString *out)
{
    const TpType *type = TP_TYPE(Material);
    bool inherits = tp_is_named(fields->inherits);
    Material defaults;
    tp_settings_init(type, &defaults);
    g_autoptr(GString) member = g_string_new(NULL);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const TpField *field = &type->fields[i];
        TpType one_field = type_of_one(field);
        g_string_truncate(member, 0);
        if ((file && !(material->given >> i & 1)) ||
            !tp_fields_write(NULL, &one_field, fields, file && !inherits ? &defaults : NULL,
                             member))
            continue;
        if (field->offset == offsetof(Material, tags))
            write_tags(fields->tags, member);
        g_string_append_printf(out, "%s%s", separator, member->str);
    }
    tp_settings_clear(type, &defaults);
}

/* A file has a line for each field and each rule, so that branches merge. */
char *tp_material_write(const TpMaterial *material, const Material *fields, TpMaterialForm form)
{
    bool file = form == TP_MATERIAL_AS_FILE;
    const char *separator = file ? ",\n  " : ", ";
    GString *out = g_string_new("{");
    if (file)
        g_string_append_printf(out, "\n  \"version\": %d%s", TP_MATERIAL_VERSION, separator);
    g_string_append(out, "\"name\": ");
    tp_json_write_string(out, material->definition.name);
    write_fields(material, fields, file, separator, out);

    if (!file || material->rules->len > 0) {
        g_string_append_printf(out, "%s\"rules\": [", separator);
        for (unsigned i = 0; i < material->rules->len; i++) {
            if (i > 0)
                g_string_append(out, file ? "," : ", ");
            g_string_append(out, file ? "\n    " : "");
            tp_rule_write(&g_array_index(material->rules, TpRule, i), out);
        }
        g_string_append(out, file ? "\n  ]" : "]");
    }
    const GString *unknown = material->definition.unknown;
    if (unknown->len > 0)
        g_string_append_printf(out, "%s%s", separator, unknown->str);
    g_string_append(out, file ? "\n}\n" : "}");
    return g_string_free(out, false);
}

static char *write_material(const TpDefinition *definition)
{
    const TpMaterial *material = (const TpMaterial *)definition;
    return tp_material_write(material, &material->fields, TP_MATERIAL_AS_FILE);
}

const TpSortClass tp_material_class = {"material",    "materials",    TP_MAX_MATERIALS, true,
                                       read_material, write_material, clear_material,   substitute};
