/* The compiler: from a valid set of materials to the integer tables of <tephra/material-layout.h>.
 * This is the last place where the sand sees a name or a float. */
#include "materials/definitions.h"

#include <tephra/material-layout.h>

typedef struct {
    const TpMaterials *materials;
    TpMaterialTables *tables;
    char **category_names; /* a category's number is its place here, plus 1 */
    GArray *words;
    uint32_t id; /* of the material in hand */
} Compiler;

int tp_material_tables_find(const TpMaterialTables *tables, const char *name, GError **error)
{
    if (g_str_equal(name, TP_EMPTY_MATERIAL))
        return 0;
    char **found =
        bsearch(&name, tables->names + 1, tables->count - 1, sizeof name, tp_compare_names);
    if (found)
        return found - tables->names;
    tp_fail_unknown(error, "material", name, tables->names);
    return -1;
}

static uint32_t material_id(const Compiler *compiler, const char *name)
{
    return tp_material_tables_find(compiler->tables, name, NULL);
}

static const TpMaterial *material_at(const Compiler *compiler, uint32_t id)
{
    return g_hash_table_lookup(compiler->materials->materials, compiler->tables->names[id]);
}

static uint32_t category_number(const Compiler *compiler, const char *name)
{
    uint32_t place = 0;
    while (!g_str_equal(compiler->category_names[place], name))
        place++;
    return place + 1;
}

static int32_t warmth(float degrees)
{
    /* A bound that was left out is infinite; any warmth that no cell reaches does as well. */
    float bounded = CLAMP(degrees, -2.0f * TP_MAX_TEMPERATURE, 2.0f * TP_MAX_TEMPERATURE);
    return lroundf((bounded - TP_ROOM_TEMPERATURE) * TP_WARMTH_PER_DEGREE);
}

/* `fraction` of `whole`, but never nothing for something. */
static uint32_t share(double fraction, uint32_t whole)
{
    return fraction > 0 ? MAX(1, lround(fraction * whole)) : 0;
}

static void compile_categories(Compiler *compiler)
{
    for (uint32_t place = 0; compiler->category_names[place]; place++) {
        const TpCategory *category =
            g_hash_table_lookup(compiler->materials->categories, compiler->category_names[place]);
        uint32_t word = category->urges;
        GArray *partners = category->definition.mentions;
        for (unsigned i = 0; i < partners->len; i++) {
            const char *partner = g_array_index(partners, TpMention, i).name;
            word |= 1u << (TP_SWAPS_SHIFT + category_number(compiler, partner));
        }
        g_array_index(compiler->words, uint32_t, TP_TABLE_CATEGORIES + place + 1) = word;
    }
}

/* Rules */

/* For a cell of material `before`. No rule can change a fixed temperature. */
static void compile_outcome(const Compiler *compiler, uint32_t before, const char *name,
                            float temperature, uint32_t *outcome)
{
    bool becomes = tp_is_named(name);
    outcome[0] = becomes ? material_id(compiler, name) : TP_RULE_KEEP;
    const Material *after = &material_at(compiler, becomes ? outcome[0] : before)->fields;
    if (after->fixed_temperature)
        temperature = becomes ? after->temperature : INFINITY;
    outcome[1] = isfinite(temperature) ? (uint32_t)warmth(temperature) : TP_RULE_KEEP;
}

/* Appends the rule unless it could never do anything, and notes it in the material's `record`. */
static void compile_rule(Compiler *compiler, const RuleCondition *when, const RuleEffect *effect,
                         uint32_t least_age, uint32_t *record)
{
    bool touches = tp_is_named(when->touching);
    int32_t above = warmth(when->above);
    int32_t below = warmth(when->below);
    uint32_t rule[TP_RECORD_WORDS] = {
        [TP_RULE_SUBJECT] = touches ? material_id(compiler, when->touching) : least_age,
        [TP_RULE_ABOVE] = above,
        [TP_RULE_BELOW] = below,
        [TP_RULE_CHANCE] = share(effect->chance, TP_CERTAIN),
    };
    compile_outcome(compiler, compiler->id, effect->become, effect->temperature,
                    rule + TP_RULE_OWN_OUTCOME);
    compile_outcome(compiler, touches ? rule[TP_RULE_SUBJECT] : 0, effect->other_becomes,
                    effect->other_temperature, rule + TP_RULE_OTHER_OUTCOME);
    bool changes = false;
    for (uint32_t word = TP_RULE_OWN_OUTCOME; word < TP_RECORD_WORDS; word++)
        changes |= rule[word] != TP_RULE_KEEP;
    if (!changes || rule[TP_RULE_CHANCE] == 0 || above >= below)
        return;

    g_array_append_vals(compiler->words, rule, TP_RECORD_WORDS);
    if (touches) {
        record[TP_MATERIAL_RULES] += 1u << TP_RULES_TOUCHING_SHIFT;
        record[TP_MATERIAL_PARTNERS] |= 1u << (rule[TP_RULE_SUBJECT] % 32);
        record[TP_MATERIAL_TRAITS] |= TP_TRAIT_TOUCHES;
    } else {
        record[TP_MATERIAL_RULES] += 1u << TP_RULES_ALONE_SHIFT;
        record[TP_MATERIAL_TRAITS] |=
            above < 0 && below > 0 ? TP_TRAIT_UNSTABLE : TP_TRAIT_SENSITIVE;
    }
}

static void compile_rules(Compiler *compiler, const TpMaterial *material, bool touching,
                          uint32_t *record)
{
    for (unsigned i = 0; i < material->rules->len; i++) {
        const TpRule *rule = &g_array_index(material->rules, TpRule, i);
        if (tp_is_named(rule->when.touching) == touching && rule->unknown_in_when->len == 0)
            compile_rule(compiler, &rule->when, &rule->effect, 0, record);
    }
}

/* The end of a lifetime is one more rule. */
static void compile_lifetime(Compiler *compiler, const Material *fields, uint32_t *record)
{
    if (fields->lifetime <= 0)
        return;
    double ticks = MAX(1, fields->lifetime / TP_STEP);
    record[TP_MATERIAL_AGEING] = share(1 / ticks, TP_FULL_AGE << 16);
    RuleCondition always = {.above = -INFINITY, .below = INFINITY};
    RuleEffect decay = {
        .chance = 1,
        .become = tp_is_named(fields->decays_to) ? fields->decays_to : TP_EMPTY_MATERIAL,
        .temperature = INFINITY,
        .other_temperature = INFINITY,
    };
    compile_rule(compiler, &always, &decay, TP_FULL_AGE, record);
}

/* Materials */

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Cells only ever compare densities, so a rank says all. Equal densities find the same place. */
static uint32_t density_rank(const float *sorted, uint32_t count, float density)
{
    return (const float *)bsearch(&density, sorted, count, sizeof density, compare_floats) - sorted;
}

static uint32_t compile_traits(const Compiler *compiler, const Material *fields, uint32_t rank)
{
    const TpCategory *category =
        g_hash_table_lookup(compiler->materials->categories, fields->category);
    uint32_t fluidity = 16 - lroundf(15 * fields->viscosity);
    return category_number(compiler, fields->category) | fluidity << TP_TRAIT_FLUIDITY_SHIFT |
           (category->fields.displaces == TP_DISPLACES_HEAVIER ? TP_TRAIT_BUOYANT : 0) |
           (category->fields.levels || category->fields.slumps ? TP_TRAIT_PROBES : 0) |
           (category->fields.mixes ? TP_TRAIT_MIXES : 0) |
           (category->fields.levels ? TP_TRAIT_LEVELS : 0) | rank << TP_TRAIT_RANK_SHIFT;
}

static uint32_t compile_thermal(const Material *fields)
{
    uint32_t response = lroundf(4 * TP_LEAST_RESPONSE / fields->heat_capacity);
    return response | (fields->fixed_temperature ? TP_THERMAL_FIXED : 0) |
           share(fields->conductivity, TP_MOST_CONDUCTANCE) << TP_THERMAL_CONDUCTANCE_SHIFT;
}

static void compile_material(Compiler *compiler, const float *densities)
{
    uint32_t id = compiler->id;
    const TpMaterial *material = material_at(compiler, id);
    const Material *fields = &material->fields;
    TpColor color = fields->color;
    uint32_t rank = density_rank(densities, compiler->tables->count, fields->density);
    uint32_t record[TP_RECORD_WORDS] = {
        [TP_MATERIAL_TRAITS] = compile_traits(compiler, fields, rank),
        [TP_MATERIAL_THERMAL] = compile_thermal(fields),
        [TP_MATERIAL_RULES] = (compiler->words->len - TP_TABLE_RULES) / TP_RECORD_WORDS,
        [TP_MATERIAL_WARMTH] = warmth(fields->temperature),
        [TP_MATERIAL_COLOR] = color.r | color.g << 8 | color.b << 16 | (uint32_t)color.a << 24,
        [TP_MATERIAL_FINISH] = share(fields->color_variation, 255) | share(fields->glow, 255) << 8,
    };
    compile_rules(compiler, material, true, record);
    compile_rules(compiler, material, false, record);
    compile_lifetime(compiler, fields, record);
    memcpy(&g_array_index(compiler->words, uint32_t, TP_TABLE_MATERIALS + id * TP_RECORD_WORDS),
           record, sizeof record);
}

static char **names_by_id(const TpMaterials *materials)
{
    char **names = tp_materials_names(materials);
    unsigned place = 0;
    while (!g_str_equal(names[place], TP_EMPTY_MATERIAL))
        place++;
    char *empty = names[place];
    memmove(names + 1, names, place * sizeof *names);
    names[0] = empty;
    return names;
}

TpMaterialTables *tp_materials_compile(const TpMaterials *materials)
{
    TpMaterialTables *tables = g_atomic_rc_box_new0(TpMaterialTables);
    tables->names = names_by_id(materials);
    tables->count = g_strv_length(tables->names);

    g_auto(GStrv) category_names = tp_materials_category_names(materials);
    Compiler compiler = {materials, tables, category_names, g_array_new(false, true, 4)};
    /* Lanes with no rule to try look at the first, so there always is one, which is nobody's. */
    g_array_set_size(compiler.words, TP_TABLE_RULES + TP_RECORD_WORDS);
    compile_categories(&compiler);

    g_autofree float *densities = g_new(float, tables->count);
    for (uint32_t id = 0; id < tables->count; id++)
        densities[id] = material_at(&compiler, id)->fields.density;
    qsort(densities, tables->count, sizeof *densities, compare_floats);
    for (compiler.id = 0; compiler.id < tables->count; compiler.id++)
        compile_material(&compiler, densities);

    tables->word_count = compiler.words->len;
    tables->words = (uint32_t *)(void *)g_array_free(compiler.words, false);
    return tables;
}

TpMaterialTables *tp_material_tables_ref(TpMaterialTables *tables)
{
    return g_atomic_rc_box_acquire(tables);
}

static void clear_tables(void *data)
{
    TpMaterialTables *tables = data;
    g_strfreev(tables->names);
    g_free(tables->words);
}

void tp_material_tables_unref(TpMaterialTables *tables)
{
    if (tables)
        g_atomic_rc_box_release_full(tables, clear_tables);
}

TpColor tp_material_tables_color(const TpMaterialTables *tables, uint32_t id)
{
    g_assert(id < tables->count);
    uint32_t word = tables->words[TP_TABLE_MATERIALS + id * TP_RECORD_WORDS + TP_MATERIAL_COLOR];
    return (TpColor){word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24};
}
