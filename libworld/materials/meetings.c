/* Which rules fire where, worked out as game/sand/rule/react.h tries them: for each pair of
 * neighbours by priority, with a coin for whose go first at one priority, and the first that fires
 * is the only one. */
#include "materials/definitions.h"

#include <tephra/material-layout.h>

bool tp_rule_matches(const TpMaterials *materials, const TpRule *rule, const char *neighbour)
{
    const RuleCondition *when = &rule->when;
    if (tp_is_named(when->touching) && !g_str_equal(when->touching, neighbour))
        return false;
    const TpMaterial *material = g_hash_table_lookup(materials->materials, neighbour);
    if (!material || !tp_rule_touches(rule))
        return false;
    if (tp_is_named(when->touching_category) &&
        !g_str_equal(when->touching_category, tp_material_category(materials, material)))
        return false;
    return !tp_is_named(when->touching_tag) ||
           g_strv_contains((const char *const *)tp_material_tags(materials, material),
                           when->touching_tag);
}

/* One cell, with all its rules. */
typedef struct {
    const char *material;
    double temperature;
    double seconds;
    GArray *rules;
} Party;

static void clear_party(Party *party)
{
    g_array_unref(party->rules);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Party, clear_party)

/* A temperature of NAN is the material's own. A material that the set lacks has no rules. */
static Party party_for(const TpMaterials *materials, TpCellState cell)
{
    Party party = {cell.material, cell.temperature, 0,
                   tp_materials_rules(materials, cell.material)};
    const TpMaterial *material = g_hash_table_lookup(materials->materials, cell.material);
    if (material) {
        Material fields = tp_material_resolve(materials, material);
        party.material = material->definition.name;
        party.temperature = isnan(cell.temperature) ? fields.temperature : cell.temperature;
        party.seconds = cell.age * tp_span_of_ages(&fields, party.rules);
    }
    return party;
}

static char *shortfall(const char *is, double value, const char *needs, double bound,
                       const char *unit)
{
    char has[G_ASCII_DTOSTR_BUF_SIZE];
    char wants[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf("%s %s\u00a0%s, not %s %s\u00a0%s", is,
                           g_ascii_formatd(has, sizeof has, "%.6g", round(value * 10) / 10), unit,
                           needs, g_ascii_formatd(wants, sizeof wants, "%.6g", bound), unit);
}

/* What keeps the rule from applying to the cell itself, or NULL. */
static char *own_obstacle(const Party *party, const TpRule *rule)
{
    const RuleCondition *when = &rule->when;
    if (tp_rule_flaw(rule))
        return g_strdup_printf("it %s", tp_rule_flaw(rule));
    if (party->temperature <= when->above)
        return shortfall("the cell is at", party->temperature, "above", when->above, "°C");
    if (party->temperature >= when->below)
        return shortfall("the cell is at", party->temperature, "below", when->below, "°C");
    if (party->seconds < when->older_than)
        return shortfall("its age is", party->seconds, "over", when->older_than, "s");
    if (party->seconds >= when->younger_than)
        return shortfall("its age is", party->seconds, "under", when->younger_than, "s");
    return NULL;
}

static void clear_verdict(void *verdict)
{
    g_free(((TpVerdict *)verdict)->obstacle);
}

static GArray *new_verdicts(void)
{
    GArray *verdicts = g_array_new(false, false, sizeof(TpVerdict));
    g_array_set_clear_func(verdicts, clear_verdict);
    return verdicts;
}

/* Those about `neighbour`, or with none those about the cell alone. */
static void add_candidates(const TpMaterials *materials, const Party *party, const char *neighbour,
                           GArray *verdicts)
{
    for (unsigned i = 0; i < party->rules->len; i++) {
        const TpRule *rule = &g_array_index(party->rules, TpRule, i);
        if (neighbour ? tp_rule_matches(materials, rule, neighbour) : !tp_rule_touches(rule)) {
            TpVerdict verdict = {*rule, party->material, 0, own_obstacle(party, rule)};
            g_array_append_val(verdicts, verdict);
        }
    }
}

/* Runs down two lists, which are the two parts of `verdicts`, as one tick would. */
static void try_in_turn(GArray *verdicts, unsigned split, bool first_leads, double weight)
{
    TpVerdict *all = (TpVerdict *)(void *)verdicts->data;
    for (unsigned first = 0, second = split; first < split || second < verdicts->len;) {
        bool firsts = second == verdicts->len ||
                      (first < split && all[first].rule.effect.priority + first_leads >
                                            all[second].rule.effect.priority);
        TpVerdict *verdict = &all[firsts ? first++ : second++];
        double chance = verdict->obstacle ? 0 : verdict->rule.effect.chance;
        verdict->share += weight * chance;
        weight *= 1 - chance;
    }
}

static void share_out(GArray *verdicts, unsigned split)
{
    try_in_turn(verdicts, split, true, 0.5);
    try_in_turn(verdicts, split, false, 0.5);
    for (unsigned i = 0; i < verdicts->len; i++) {
        TpVerdict *verdict = &g_array_index(verdicts, TpVerdict, i);
        if (verdict->share == 0 && !verdict->obstacle)
            verdict->obstacle = g_strdup("a rule that is tried before it always fires");
    }
}

static GArray *pair_off(const TpMaterials *materials, const Party *one, const Party *other,
                        unsigned *split)
{
    GArray *verdicts = new_verdicts();
    add_candidates(materials, one, other->material, verdicts);
    *split = verdicts->len;
    add_candidates(materials, other, one->material, verdicts);
    share_out(verdicts, *split);
    return verdicts;
}

static int compare_priorities(const void *a, const void *b)
{
    return ((const TpVerdict *)b)->rule.effect.priority -
           ((const TpVerdict *)a)->rule.effect.priority;
}

GArray *tp_materials_meet(const TpMaterials *materials, const char *one, const char *other)
{
    g_auto(Party) first = party_for(materials, (TpCellState){one, NAN});
    g_auto(Party) second = party_for(materials, (TpCellState){other, NAN});
    unsigned split;
    GArray *verdicts = pair_off(materials, &first, &second, &split);
    if (g_str_equal(one, other)) {
        for (unsigned i = 0; i < split; i++)
            g_array_index(verdicts, TpVerdict, i).share *= 2;
        g_array_set_size(verdicts, split);
    }
    g_array_sort(verdicts, compare_priorities);
    return verdicts;
}

const TpVerdict *tp_verdicts_winner(const GArray *verdicts)
{
    const TpVerdict *winner = NULL;
    for (unsigned i = 0; i < verdicts->len; i++) {
        const TpVerdict *verdict = &g_array_index(verdicts, TpVerdict, i);
        if (verdict->share > (winner ? winner->share : 0))
            winner = verdict;
    }
    return winner;
}

/* The matrix */

static char *pushes_through(const TpMaterials *materials, const char *one, const char *other)
{
    Material mover, medium;
    TpCategoryFacts category;
    if (!tp_materials_fields(materials, one, &mover) ||
        !tp_materials_fields(materials, other, &medium) ||
        !tp_materials_category(materials, mover.category, &category) || !category.urges ||
        !tp_materials_swap(materials, mover.category, medium.category) ||
        (category.fields.displaces == TP_DISPLACES_LIGHTER ? mover.density <= medium.density
                                                           : mover.density >= medium.density))
        return NULL;
    uint32_t down = tp_urge(category.urges, TP_MOVE_DOWN / 2);
    uint32_t up = tp_urge(category.urges, TP_MOVE_UP / 2);
    return g_strdup_printf("%s %s through %s", one,
                           down > up   ? "sinks"
                           : up > down ? "rises"
                                       : "moves",
                           other);
}

char *tp_materials_movement_text(const TpMaterials *materials, const char *one, const char *other)
{
    return pushes_through(materials, one, other) ?: pushes_through(materials, other, one);
}

static unsigned place_of(char **names, unsigned count, const char *name)
{
    return (char **)bsearch(&name, names, count, sizeof name, tp_compare_names) - names;
}

void tp_materials_each_meeting(const TpMaterials *materials,
                               void (*visit)(const char *one, const char *other, void *context),
                               void *context)
{
    g_auto(GStrv) names = tp_materials_names(materials);
    size_t count = g_strv_length(names);
    g_autofree bool *meets = g_new0(bool, count *count);
    for (size_t one = 0; one < count; one++) {
        g_autoptr(GArray) rules = tp_materials_rules(materials, names[one]);
        for (unsigned i = 0; i < rules->len; i++) {
            const TpRule *rule = &g_array_index(rules, TpRule, i);
            bool named = tp_is_named(rule->when.touching);
            size_t other = named ? place_of(names, count, rule->when.touching) : 0;
            size_t end = named ? other + 1 : tp_rule_touches(rule) ? count : 0;
            for (; other < end; other++) {
                if (tp_rule_matches(materials, rule, names[other]))
                    meets[MIN(one, other) * count + MAX(one, other)] = true;
            }
        }
    }
    for (size_t pair = 0; pair < count * count; pair++) {
        if (meets[pair])
            visit(names[pair / count], names[pair % count], context);
    }
}

/* One cell */

static bool is_same_rule(const TpVerdict *a, const TpVerdict *b)
{
    return a->material == b->material && a->rule.giver == b->rule.giver &&
           a->rule.place == b->rule.place && a->rule.field == b->rule.field;
}

/* A rule has one verdict however many neighbours it is about: its best. */
static void merge_verdict(GArray *verdicts, TpVerdict *found)
{
    for (unsigned i = 0; i < verdicts->len; i++) {
        TpVerdict *known = &g_array_index(verdicts, TpVerdict, i);
        if (!is_same_rule(known, found))
            continue;
        if (found->share >= known->share) {
            g_free(known->obstacle);
            *known = *found;
            found->obstacle = NULL;
        }
        return;
    }
    g_array_append_vals(verdicts, found, 1);
    found->obstacle = NULL;
}

GArray *tp_materials_explain(const TpMaterials *materials, TpCellState cell,
                             const TpCellState *neighbours, unsigned neighbour_count)
{
    g_auto(Party) own = party_for(materials, cell);
    GArray *verdicts = new_verdicts();
    for (unsigned i = 0; i < own.rules->len; i++) {
        const TpRule *rule = &g_array_index(own.rules, TpRule, i);
        g_autofree char *wanted = tp_rule_neighbour_text(rule);
        TpVerdict untouched = {*rule, own.material, 0,
                               wanted ? g_strdup_printf("it is not touching %s", wanted) : NULL};
        g_array_append_val(verdicts, untouched);
    }

    g_autoptr(GArray) alone = new_verdicts();
    add_candidates(materials, &own, NULL, alone);
    share_out(alone, alone->len);
    for (unsigned i = 0; i < alone->len; i++)
        merge_verdict(verdicts, &g_array_index(alone, TpVerdict, i));

    for (unsigned side = 0; side < neighbour_count; side++) {
        g_auto(Party) other = party_for(materials, neighbours[side]);
        unsigned split;
        g_autoptr(GArray) pair = pair_off(materials, &own, &other, &split);
        unsigned count = other.material == own.material ? split : pair->len;
        for (unsigned i = 0; i < count; i++)
            merge_verdict(verdicts, &g_array_index(pair, TpVerdict, i));
    }
    return verdicts;
}
