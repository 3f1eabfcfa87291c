/* What a valid set allows but its author cannot have meant. Each finding is certain: a rule that is
 * called dead fires in no world. */
#include "materials/definitions.h"

#include <tephra/material-layout.h>

#define WIDEST_AGES 32 /* which leaves 8 steps for the shortest */

typedef struct {
    const TpMaterials *materials;
    GArray *problems;
    GHashTable *carried; /* the set of tags that some material has */
    GHashTable *rules;   /* name -> what tp_materials_rules() gives */
} Search;

/* What a problem is about. */
typedef struct {
    const TpDefinition *definition;
    const char *field;
    const TpRule *rule;
    unsigned line; /* if not the rule's or the definition's */
} Spot;

static void clear_problem(void *data)
{
    TpProblem *problem = data;
    g_free(problem->message);
    g_free(problem->file);
    g_free(problem->name);
}

GArray *tp_problems_new(void)
{
    GArray *problems = g_array_new(false, false, sizeof(TpProblem));
    g_array_set_clear_func(problems, clear_problem);
    return problems;
}

G_GNUC_PRINTF(3, 4) static void warn(Search *search, Spot spot, const char *format, ...)
{
    const TpDefinition *definition = spot.definition;
    unsigned line = spot.line ?: spot.rule ? spot.rule->line : definition->line;
    va_list arguments;
    va_start(arguments, format);
    TpProblem problem = {
        .severity = TP_SEVERITY_WARNING,
        .message = g_strdup_vprintf(format, arguments),
        .file = g_strdup(definition->file),
        .line = definition->file ? line : 0,
        .sort = definition->sort,
        .name = g_strdup(definition->name),
        .field = spot.field,
        .rule = spot.rule ? spot.rule->place : TP_NO_RULE,
    };
    va_end(arguments);
    g_array_append_val(search->problems, problem);
}

static const GArray *rules_of(Search *search, const char *name)
{
    GArray *rules = g_hash_table_lookup(search->rules, name);
    if (!rules) {
        rules = tp_materials_rules(search->materials, name);
        g_hash_table_insert(search->rules, g_strdup(name), rules);
    }
    return rules;
}

/* Rules that never fire */

static bool anything_matches(const TpMaterials *materials, const TpRule *rule)
{
    const RuleCondition *when = &rule->when;
    if (tp_is_named(when->touching))
        return tp_rule_matches(materials, rule, when->touching);
    GHashTableIter each;
    g_hash_table_iter_init(&each, materials->materials);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        if (tp_rule_matches(materials, rule, name))
            return true;
    }
    return false;
}

static char *why_dead(Search *search, const Material *fields, const TpRule *rule)
{
    const RuleCondition *when = &rule->when;
    if (tp_rule_flaw(rule))
        return g_strdup(tp_rule_flaw(rule));
    if (tp_rule_touches(rule) && !anything_matches(search->materials, rule))
        return g_strdup("never fires: no material is what it has to touch");
    if (fields->lifetime > 0 && when->older_than > fields->lifetime)
        return g_strdup("never fires: the lifetime is over before \"olderThan\"");
    if (fields->fixed_temperature &&
        !(fields->temperature > when->above && fields->temperature < when->below))
        return g_strdup("never fires: the temperature is fixed outside its range");
    if (when->above >= TP_MAX_TEMPERATURE || when->below <= TP_MIN_TEMPERATURE)
        return g_strdup("never fires: no cell gets past that temperature");
    return NULL;
}

/* Rules that others hide */

static bool is_certain(const TpRule *rule)
{
    return rule->effect.chance >= 1 && !tp_rule_flaw(rule);
}

static bool is_unbounded(const RuleCondition *when)
{
    return isinf(when->above) && isinf(when->below) && when->older_than == 0 &&
           isinf(when->younger_than);
}

static bool asks_no_more(const char *wide, const char *narrow)
{
    return !tp_is_named(wide) || g_strcmp0(wide, narrow) == 0;
}

/* Whether the conditions of `wide` hold wherever those of `narrow` do. */
static bool covers(const TpMaterials *materials, const TpRule *wide, const TpRule *narrow)
{
    const RuleCondition *a = &wide->when;
    const RuleCondition *b = &narrow->when;
    if (a->above > b->above || a->below < b->below || a->older_than > b->older_than ||
        a->younger_than < b->younger_than)
        return false;
    if (!tp_rule_touches(wide))
        return true;
    if (tp_is_named(b->touching))
        return tp_rule_matches(materials, wide, b->touching);
    return !tp_is_named(a->touching) && asks_no_more(a->touching_category, b->touching_category) &&
           asks_no_more(a->touching_tag, b->touching_tag);
}

static char *describe_hider(const TpRule *hider, const char *material)
{
    g_autofree char *whose = g_str_equal(hider->giver, material)
                                 ? g_strdup("")
                                 : g_strdup_printf(" of %s", hider->giver);
    return g_strdup_printf("is shadowed by rule %d%s, which is tried first and always fires",
                           hider->place + 1, whose);
}

static char *why_hidden(Search *search, const char *material, const GArray *rules, unsigned index)
{
    const TpRule *rule = &g_array_index(rules, TpRule, index);
    const TpRule *first = &g_array_index(rules, TpRule, 0);
    bool touches = tp_rule_touches(rule);
    for (unsigned i = 0; i < rules->len; i++) {
        const TpRule *other = &g_array_index(rules, TpRule, i);
        /* An early rule about no neighbour leaves the cell to the others unless it changes it. */
        bool goes_first = tp_rule_touches(other) == touches
                              ? i < index
                              : touches && other->effect.priority > first->effect.priority &&
                                    tp_rule_own_product(other) &&
                                    !g_str_equal(tp_rule_own_product(other), material);
        if (goes_first && is_certain(other) && covers(search->materials, other, rule))
            return describe_hider(other, material);
    }
    const GArray *theirs =
        tp_is_named(rule->when.touching) ? rules_of(search, rule->when.touching) : NULL;
    for (unsigned i = 0; theirs && i < theirs->len; i++) {
        const TpRule *other = &g_array_index(theirs, TpRule, i);
        if (tp_rule_touches(other) && other->effect.priority > rule->effect.priority &&
            is_certain(other) && is_unbounded(&other->when) &&
            tp_rule_matches(search->materials, other, material))
            return describe_hider(other, material);
    }
    return NULL;
}

/* Materials and categories */

static bool check_tag(Search *search, const TpMaterial *material, const TpRule *rule)
{
    const char *tag = rule->when.touching_tag;
    if (!tp_is_named(tag) || g_hash_table_contains(search->carried, tag))
        return true;
    g_auto(GStrv) names = tp_sorted_names(search->carried);
    g_autoptr(GError) error = NULL;
    tp_fail_unknown(&error, "tag", tag, names);
    warn(search, (Spot){&material->definition, "touchingTag", rule}, "%s", error->message);
    return false;
}

/* A rule that is inherited is its giver's business, and hiding one is how a child changes it. */
static void check_rules(Search *search, const TpMaterial *material, const Material *fields)
{
    const char *name = material->definition.name;
    const GArray *rules = rules_of(search, name);
    for (unsigned i = 0; i < rules->len; i++) {
        const TpRule *rule = &g_array_index(rules, TpRule, i);
        if (rule->giver != name || !check_tag(search, material, rule))
            continue;
        g_autofree char *why = why_dead(search, fields, rule) ?: why_hidden(search, name, rules, i);
        if (why)
            warn(search, (Spot){&material->definition, NULL, rule}, "rule %d %s", rule->place + 1,
                 why);
    }
}

/* A cell's age moves in steps, each taken by chance, so one of very few steps is reached early or
 * late by much of itself. */
static void check_ages(Search *search, const TpMaterial *material, const Material *fields)
{
    float span = tp_span_of_ages(fields, rules_of(search, material->definition.name));
    for (unsigned i = 0; i < material->rules->len; i++) {
        const TpRule *rule = &g_array_index(material->rules, TpRule, i);
        float shortest = rule->when.older_than ?: rule->when.younger_than;
        if (shortest > 0 && shortest * WIDEST_AGES < span) {
            warn(search, (Spot){&material->definition, NULL, rule},
                 "'%s' counts its age over a time more than %d times as long as one that rule %u "
                 "names, so that rule's timing is rough",
                 material->definition.name, WIDEST_AGES, i + 1);
        }
    }
}

static void check_material(Search *search, const TpMaterial *material)
{
    Material fields = tp_material_resolve(search->materials, material);
    if ((tp_is_named(fields.melts_to) || tp_is_named(fields.freezes_to)) &&
        (tp_is_named(fields.boils_to) || tp_is_named(fields.condenses_to)) &&
        fields.melting_point > fields.boiling_point) {
        warn(search, (Spot){&material->definition, "meltingPoint"},
             "'%s' has its melting point above its boiling point", material->definition.name);
    }
    check_rules(search, material, &fields);
    check_ages(search, material, &fields);
}

static void check_category(Search *search, const TpCategory *category)
{
    const TpDefinition *definition = &category->definition;
    if (category->urges && definition->mentions->len == 0)
        warn(search, (Spot){definition, "swapsWith"},
             "its cells never move: it has \"moves\" but no \"swapsWith\"");
    if ((category->fields.levels || category->fields.slumps) && category->urges >> TP_MOVE_UP)
        warn(search, (Spot){definition, "moves"},
             "it moves upwards, and \"levels\" and \"slumps\" work only downwards");
}

static void check_experiment(Search *search, const TpStoredExperiment *stored)
{
    g_autoptr(TpDiagnostics) unknown = tp_diagnostics_new();
    tp_definition_check(&stored->definition, search->materials, unknown);
    for (unsigned i = 0; i < unknown->items->len; i++) {
        const TpDiagnostic *one = unknown->items->pdata[i];
        warn(search, (Spot){&stored->definition, .line = one->line}, "%s", one->message);
    }
    if (stored->experiment.expect->len == 0)
        warn(search, (Spot){&stored->definition, "expect"}, "the experiment expects nothing");
}

static GArray *search_definitions(const TpMaterials *materials)
{
    g_autoptr(GHashTable) carried = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) rules =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Search search = {materials, tp_problems_new(), carried, rules};
    GHashTableIter each;
    g_hash_table_iter_init(&each, materials->materials);
    for (TpMaterial *material; g_hash_table_iter_next(&each, NULL, (void **)&material);) {
        for (char **tag = material->tags; *tag; tag++)
            g_hash_table_add(carried, *tag);
    }

    for (TpSort sort = 0; sort < TP_SORT_GRAPH; sort++) {
        g_auto(GStrv) names = tp_materials_list(materials, sort);
        for (char **name = names; *name; name++) {
            const void *definition = tp_materials_find(materials, sort, *name, NULL);
            if (sort == TP_SORT_MATERIAL)
                check_material(&search, definition);
            else if (sort == TP_SORT_CATEGORY)
                check_category(&search, definition);
            else
                check_experiment(&search, definition);
        }
    }
    return search.problems;
}

static GArray *with_file_problems(const TpMaterials *materials, GArray *problems)
{
    const GPtrArray *of_files = materials->file_problems->items;
    for (unsigned i = 0; i < of_files->len; i++) {
        const TpDiagnostic *one = of_files->pdata[i];
        TpProblem problem = {one->severity, g_strdup(one->message), g_strdup(one->file), one->line,
                             .rule = TP_NO_RULE};
        g_array_insert_val(problems, i, problem);
    }
    return problems;
}

GArray *tp_materials_problems(const TpMaterials *materials)
{
    return with_file_problems(materials, search_definitions(materials));
}

GArray *tp_materials_file_problem_list(const TpMaterials *materials)
{
    return with_file_problems(materials, tp_problems_new());
}

void tp_materials_warn(const TpMaterials *materials, TpDiagnostics *diagnostics)
{
    g_autoptr(GArray) problems = search_definitions(materials);
    for (unsigned i = 0; i < problems->len; i++) {
        const TpProblem *problem = &g_array_index(problems, TpProblem, i);
        tp_diagnostics_warn(diagnostics, problem->file, problem->line, "%s", problem->message);
    }
}
