/* Compiles rules. Melting, boiling, the end of a lifetime and dissipation become rules like any
 * other, so the simulation has one way to change a cell.
 *
 * Trying rules is slow, so each material also gets two quick tests that have only false positives:
 * its affinity for neighbours, and the range of heat in which it is calm. */
#include "materials/compiler.h"

#define CLASSES 16

/* Implied rules have priorities under any in a file. */
#define PHASE_PRIORITY (-1001)
#define DECAY_PRIORITY (-1002)

/* Phases */

/* Where a material's warmth stands still, on the way down or up, and what it then becomes. */
typedef struct {
    const char *field;   /* that names it */
    const char *becomes; /* NULL if there is none */
    int32_t at, length;  /* coarse warmth */
} Plateau;

static Plateau plateau(const Material *fields, const char *field, const char *becomes, float point,
                       float heat)
{
    double coarse_degree = TP_WARMTH_PER_DEGREE >> TP_COARSE_SHIFT;
    return (Plateau){
        field,
        becomes,
        lround((point - TP_ROOM_TEMPERATURE) * coarse_degree),
        MIN(lround(heat / fields->heat_capacity * coarse_degree), TP_LONGEST_PLATEAU),
    };
}

static void find_plateaus(const Material *fields, Plateau *lower, Plateau *upper)
{
    *lower = (Plateau){.at = INT16_MIN};
    *upper = (Plateau){.at = INT16_MAX};
    if (fields->fixed_temperature)
        return;
    if (tp_is_named(fields->condenses_to))
        *lower = plateau(fields, "condensesTo", fields->condenses_to, fields->boiling_point,
                         fields->boiling_heat);
    else if (tp_is_named(fields->freezes_to))
        *lower = plateau(fields, "freezesTo", fields->freezes_to, fields->melting_point,
                         fields->melting_heat);
    if (tp_is_named(fields->melts_to))
        *upper = plateau(fields, "meltsTo", fields->melts_to, fields->melting_point,
                         fields->melting_heat);
    else if (tp_is_named(fields->boils_to))
        *upper = plateau(fields, "boilsTo", fields->boils_to, fields->boiling_point,
                         fields->boiling_heat);
    lower->at = MIN(lower->at, upper->at);
}

static float degrees_of(const Plateau *plateau)
{
    return TP_ROOM_TEMPERATURE + (float)plateau->at * (1 << TP_COARSE_SHIFT) / TP_WARMTH_PER_DEGREE;
}

/* The list of a material's rules. They own nothing. */

static TpRule *add_implied(GArray *rules, int32_t priority, const char *field, const char *becomes)
{
    TpRule rule = tp_rule_blank();
    rule.field = field;
    rule.effect.priority = priority;
    rule.effect.become = (char *)(tp_is_named(becomes) ? becomes : TP_EMPTY_MATERIAL);
    g_array_append_val(rules, rule);
    return &g_array_index(rules, TpRule, rules->len - 1);
}

static void add_written(const TpMaterials *materials, const TpMaterial *material, bool flawed,
                        GArray *rules)
{
    while (material) {
        for (unsigned i = 0; i < material->rules->len; i++) {
            TpRule rule = g_array_index(material->rules, TpRule, i);
            rule.giver = material->definition.name;
            if (flawed || !tp_rule_flaw(&rule))
                g_array_append_val(rules, rule);
        }
        material = material->fields.inherit_rules ? tp_material_parent(materials, material) : NULL;
    }
}

static int compare_rules(const void *a, const void *b)
{
    const TpRule *one = a;
    const TpRule *other = b;
    if (tp_rule_touches(one) != tp_rule_touches(other))
        return tp_rule_touches(one) ? -1 : 1;
    return other->effect.priority - one->effect.priority;
}

float tp_span_of_ages(const Material *fields, const GArray *rules)
{
    float span = 0;
    for (unsigned i = 0; i < rules->len; i++) {
        const RuleCondition *when = &g_array_index(rules, TpRule, i).when;
        if (!tp_rule_flaw(&g_array_index(rules, TpRule, i)))
            span =
                fmaxf(span, isfinite(when->younger_than) ? when->younger_than : when->older_than);
    }
    return fields->lifetime > 0 ? fields->lifetime : span;
}

/* Neighbours */

/* Air is most of any world, so it shares its class with nothing. */
static uint32_t class_in(TpCompiler *compiler, uint16_t *class)
{
    if (!*class)
        *class = class == compiler->material_classes
                     ? 1
                     : 2 << compiler->classes_given++ % (CLASSES - 1);
    return *class;
}

static uint32_t tag_place(TpCompiler *compiler, const char *tag)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(compiler->tag_places, tag));
    if (number == 0) {
        number = g_hash_table_size(compiler->tag_places) + 1;
        g_hash_table_insert(compiler->tag_places, (char *)tag, GUINT_TO_POINTER(number));
    }
    return number - 1;
}

/* Returns a class that every neighbour which the rule is about belongs to. */
static uint32_t compile_subject(TpCompiler *compiler, const RuleCondition *when, uint32_t *words)
{
    uint16_t *narrowest = NULL;
    if (tp_is_named(when->touching_category)) {
        uint32_t number = tp_compiler_category(compiler, when->touching_category);
        words[TP_RULE_IDENTITY] |= tp_halves(number << 12, 0xf000);
        narrowest = &compiler->category_classes[number];
    }
    if (tp_is_named(when->touching_tag)) {
        uint32_t place = tag_place(compiler, when->touching_tag);
        words[TP_RULE_TAGS + place / 32] = 1u << place % 32;
        narrowest = &compiler->tag_classes[place];
    }
    if (tp_is_named(when->touching)) {
        uint32_t id = tp_compiler_id(compiler, when->touching);
        words[TP_RULE_IDENTITY] |= tp_halves(id, 0xfff);
        narrowest = &compiler->material_classes[id];
    }
    return narrowest ? class_in(compiler, narrowest) : 0;
}

void tp_compile_classes(const TpCompiler *compiler, const TpMaterial *material, uint32_t id,
                        uint32_t *record)
{
    uint32_t category = record[TP_MATERIAL_NATURE] >> TP_NATURE_CATEGORY_SHIFT & 15;
    record[TP_MATERIAL_AFFINITY] |=
        compiler->material_classes[id] | compiler->category_classes[category];
    for (char **tag = tp_material_tags(compiler->materials, material); *tag; tag++) {
        uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(compiler->tag_places, *tag));
        if (number-- == 0)
            continue;
        record[TP_MATERIAL_TAGS + number / 32] |= 1u << number % 32;
        record[TP_MATERIAL_AFFINITY] |= compiler->tag_classes[number];
    }
}

/* Records */

static void compile_outcome(const TpCompiler *compiler, const char *becomes, float temperature,
                            float heat, uint32_t *words)
{
    words[TP_OUTCOME_MATERIAL] =
        tp_is_named(becomes) ? tp_compiler_id(compiler, becomes) : TP_KEEP_MATERIAL;
    words[TP_OUTCOME_WARMTH] =
        isfinite(temperature) ? (uint32_t)tp_warmth(temperature) : TP_KEEP_WARMTH;
    words[TP_OUTCOME_HEAT] = lroundf(heat * TP_WARMTH_PER_DEGREE);
}

static void compile_effect(const TpCompiler *compiler, const RuleEffect *effect, uint32_t *words)
{
    words[TP_RULE_PRIORITY] = effect->priority;
    words[TP_RULE_CHANCE] = tp_share(effect->chance, TP_CERTAIN);
    compile_outcome(compiler,
                    effect->destroy & TP_DESTROYS_SELF ? TP_EMPTY_MATERIAL : effect->become,
                    effect->temperature, effect->heat, words + TP_RULE_OWN_OUTCOME);
    compile_outcome(compiler,
                    effect->destroy & TP_DESTROYS_OTHER ? TP_EMPTY_MATERIAL : effect->other_becomes,
                    effect->other_temperature, effect->other_heat, words + TP_RULE_OTHER_OUTCOME);
    if (effect->priority == PHASE_PRIORITY)
        words[TP_RULE_OWN_OUTCOME + TP_OUTCOME_WARMTH] = TP_CARRY_WARMTH;
    words[TP_RULE_OWN_OUTCOME] |= tp_halves(0, tp_share(effect->exchange_heat, 256));
    if (tp_is_named(effect->spawn)) {
        words[TP_RULE_SPAWN] = tp_halves(tp_compiler_id(compiler, effect->spawn),
                                         MAX(1, lroundf(effect->spawn_speed * TP_STEP * 256)));
    }
    if (effect->explode_radius > 0) {
        words[TP_RULE_BLAST] =
            tp_halves(effect->explode_radius, lroundf(effect->explode_force * TP_HARDNESS_STEPS));
    }
}

/* Past the full age, if `seconds` is past the span. */
static int32_t age_at(float seconds, float span)
{
    return seconds == 0 ? 0 : ceilf(fminf(seconds / span, 2) * TP_FULL_AGE);
}

/* Narrows the calm range, in coarse sensible heat, to leave out where the rule may apply. */
static void narrow_calm(const uint32_t *words, const Plateau *lower, const Plateau *upper,
                        int32_t calm[2])
{
    int32_t above = (int32_t)words[TP_RULE_ABOVE];
    int32_t below = (int32_t)words[TP_RULE_BELOW];
    bool from_below = below <= 0 || above < TP_COLDEST;
    int32_t edge = from_below ? below - 1 : above + 1;
    int32_t coarse = edge >> TP_COARSE_SHIFT;
    if (edge > upper->at * (1 << TP_COARSE_SHIFT) - from_below)
        coarse += upper->length;
    else if (edge < lower->at * (1 << TP_COARSE_SHIFT) + !from_below)
        coarse -= lower->length;
    if (from_below)
        calm[0] = MAX(calm[0], MIN(coarse, INT16_MAX));
    else
        calm[1] = MIN(calm[1], MAX(coarse, INT16_MIN));
}

static void compile_ageing(const Material *fields, float span, uint32_t *record)
{
    if (span > 0) {
        record[TP_MATERIAL_AGEING] = tp_share(1 / MAX(1, span / TP_STEP), TP_FULL_AGE << 16) |
                                     (fields->lifetime > 0 ? TP_AGEING_VARIES : 0);
    }
}

static GArray *list_rules(const TpMaterials *materials, const TpMaterial *material,
                          const Material *fields, bool flawed)
{
    Plateau lower, upper;
    find_plateaus(fields, &lower, &upper);
    GArray *rules = g_array_new(false, false, sizeof(TpRule));
    add_written(materials, material, flawed, rules);
    if (lower.becomes)
        add_implied(rules, PHASE_PRIORITY, lower.field, lower.becomes)->when.below =
            degrees_of(&lower);
    if (upper.becomes)
        add_implied(rules, PHASE_PRIORITY, upper.field, upper.becomes)->when.above =
            degrees_of(&upper);
    if (fields->lifetime > 0)
        add_implied(rules, DECAY_PRIORITY, "decaysTo", fields->decays_to)->when.older_than =
            fields->lifetime;
    const TpCategory *category = g_hash_table_lookup(materials->categories, fields->category);
    if (category->fields.dissipation > 0 &&
        !g_str_equal(material->definition.name, TP_EMPTY_MATERIAL))
        add_implied(rules, DECAY_PRIORITY, "category", NULL)->effect.chance =
            category->fields.dissipation;
    g_array_sort(rules, compare_rules); /* which is stable */
    return rules;
}

GArray *tp_materials_rules(const TpMaterials *materials, const char *name)
{
    const TpMaterial *material = g_hash_table_lookup(materials->materials, name);
    if (!material)
        return g_array_new(false, false, sizeof(TpRule));
    Material fields = tp_material_resolve(materials, material);
    return list_rules(materials, material, &fields, true);
}

void tp_compile_rules(TpCompiler *compiler, const TpMaterial *material, const Material *fields,
                      uint32_t *record)
{
    Plateau lower, upper;
    find_plateaus(fields, &lower, &upper);
    record[TP_MATERIAL_PLATEAUS] = tp_halves(lower.at, upper.at);
    record[TP_MATERIAL_LATENT] = tp_halves(lower.length, upper.length);

    g_autoptr(GArray) rules = list_rules(compiler->materials, material, fields, false);
    float span = tp_span_of_ages(fields, rules);
    compile_ageing(fields, span, record);
    record[TP_MATERIAL_RULES] = (compiler->words->len - TP_TABLE_RULES) / TP_RECORD_WORDS;
    int32_t calm[2] = {span > 0 ? INT16_MAX : INT16_MIN, INT16_MAX};

    for (unsigned i = 0; i < rules->len; i++) {
        const TpRule *rule = &g_array_index(rules, TpRule, i);
        const TpRule *first = &g_array_index(rules, TpRule, 0);
        uint32_t words[TP_RECORD_WORDS] = {
            [TP_RULE_ABOVE] = tp_warmth(rule->when.above),
            [TP_RULE_BELOW] = tp_warmth(rule->when.below),
            [TP_RULE_AGES] = tp_halves(age_at(rule->when.older_than, span),
                                       age_at(rule->when.younger_than, span) - 1),
        };
        compile_effect(compiler, &rule->effect, words);
        record[TP_MATERIAL_AFFINITY] |= tp_halves(0, compile_subject(compiler, &rule->when, words));
        g_array_append_vals(compiler->words, words, TP_RECORD_WORDS);

        if (tp_rule_touches(rule)) {
            record[TP_MATERIAL_COUNTS]++;
            continue;
        }
        bool early = tp_rule_touches(first) && rule->effect.priority > first->effect.priority;
        record[TP_MATERIAL_COUNTS] += 1u << (early ? TP_COUNT_EARLY_SHIFT : TP_COUNT_LATE_SHIFT);
        record[TP_MATERIAL_THERMAL] |= early ? TP_THERMAL_EARLY : 0;
        narrow_calm(words, &lower, &upper, calm);
    }
    record[TP_MATERIAL_CALM] = tp_halves(calm[0], calm[1]);
    if (record[TP_MATERIAL_COUNTS] & TP_COUNT_MASK || calm[0] >= 0 || calm[1] <= 0 ||
        lower.at > 0 || upper.at < 0)
        record[TP_MATERIAL_TRAITS] |= TP_TRAIT_ACTIVE;
}
