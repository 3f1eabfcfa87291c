/* What tools ask of a set of materials: its problems, its meetings, renaming and deleting, and its
 * experiments. ' stands for " throughout. */
#include "fixture.h"

#include "sand/experiment.h"
#include <tephra/material-editing.h>
#include <tephra/material-rules.h>

static TpMaterials *built_in(void)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    return tp_materials_load(NULL, diagnostics);
}

static bool apply(TpMaterials *materials, TpPlan *plan, GError **error)
{
    g_autoptr(TpPlan) taken = plan;
    return plan && tp_materials_apply(materials, plan, error);
}

static bool try_set(TpMaterials *materials, TpSort sort, const char *changes, GError **error)
{
    g_autofree char *text = g_strdelimit(g_strdup(changes), "'", '"');
    g_autoptr(JsonNode) node = tp_json_from_text(text, -1, NULL);
    return apply(materials, tp_plan_set(materials, sort, node, error), error);
}

static void set(TpMaterials *materials, TpSort sort, const char *changes)
{
    g_autoptr(GError) error = NULL;
    try_set(materials, sort, changes, &error);
    g_assert_no_error(error);
}

static void assert_like(const char *text, const char *pattern)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "\"", '\'');
    if (!g_pattern_match_simple(pattern, quoted))
        g_error("expected %s, not: %s", pattern, text);
}

static void assert_text(TpMaterials *materials, TpSort sort, const char *name, const char *pattern)
{
    assert_like(tp_materials_text(materials, sort, name, NULL), pattern);
}

static void test_problems(void)
{
    /* A material's fields, and its one problem or none. */
    static const char *const cases[][2] = {
        {"'rules': [{'when': {'touchingTag': 'wte'}, 'heat': 1}]", "unknown tag 'wte'*'wet'?"},
        {"'rules': [{'when': {'above': 9, 'below': 8}, 'heat': 1}]", "rule 1 never*'above'*"},
        {"'rules': [{'when': {'olderThan': 2, 'youngerThan': 1}, 'heat': 1}]",
         "*never*'olderThan'*"},
        {"'rules': [{'chance': 0, 'heat': 1}]", "*never fires: its chance is 0"},
        {"'rules': [{'when': {'touching': 'oil'}}]", "rule 1 changes nothing"},
        {"'rules': [{'when': {'touching': 'oil', 'touchingTag': 'wet'}, 'heat': 1}]",
         "*no material is*"},
        {"'rules': [{'when': {'touchingCategory': 'gas', 'touchingTag': 'wet'}, 'heat': 1}]",
         "*no material is*"},
        {"'lifetime': 1, 'rules': [{'when': {'olderThan': 2}, 'heat': 1}]", "*lifetime is over*"},
        {"'fixedTemperature': true, 'rules': [{'when': {'above': 50}, 'become': 'oil'}]",
         "*fixed*"},
        {"'rules': [{'when': {'above': 4000}, 'heat': 1}]", "*no cell gets past*"},
        {"'meltingPoint': 200, 'freezesTo': 'ice', 'boilsTo': 'steam'", "*melting point above*"},
        {"'rules': [{'when': {'touchingTag': 'wet'}, 'heat': 1}, {'when': {'touching': 'water'}, "
         "'heat': 2}]",
         "rule 2 is shadowed by rule 1,*"},
        {"'rules': [{'when': {'above': 90}, 'heat': 1}, {'when': {'above': 50}, 'priority': 1, "
         "'heat': 2}]",
         "rule 1 is shadowed by rule 2,*"},
        {"'rules': [{'when': {'touching': 'oil'}, 'heat': 1}, {'priority': 1, 'become': 'air'}]",
         "rule 1 is shadowed by rule 2,*"},
        {"'category': 'liquid', 'rules': [{'when': {'touching': 'sinkhole'}, 'priority': -1, "
         "'heat': 1}]",
         "rule 1 is shadowed by rule 1 of sinkhole,*"},

        {"'rules': [{'when': {'touching': 'water'}, 'heat': 1}, {'when': {'touchingTag': 'wet'}, "
         "'heat': 2}]",
         NULL},
        {"'rules': [{'chance': 0.9, 'heat': 1}, {'heat': 2}]", NULL},
        {"'rules': [{'when': {'above': 90}, 'heat': 1}, {'when': {'above': 50}, 'heat': 2}]", NULL},
        {"'category': 'liquid', 'rules': [{'when': {'touching': 'sinkhole'}, 'heat': 1}]", NULL},
        {"'inherits': 'wood', 'rules': [{'when': {'touching': 'fire'}, 'heat': 1}]", NULL},
    };
    g_autoptr(TpMaterials) materials = built_in();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *changes = g_strdup_printf("{'name': 'a', %s}", cases[i][0]);
        set(materials, TP_SORT_MATERIAL, changes);
        g_autoptr(GArray) problems = tp_materials_problems(materials);
        const TpProblem *first = problems->len ? &g_array_index(problems, TpProblem, 0) : NULL;
        assert_like(first ? first->message : "none", cases[i][1] ?: "none");
        g_assert_cmpuint(problems->len, ==, cases[i][1] != NULL);
        g_assert_true(
            apply(materials, tp_plan_delete(materials, TP_SORT_MATERIAL, "a", NULL, NULL), NULL));
    }
}

static void test_refusals(void)
{
    g_autoptr(GString) many = g_string_new("{'name': 'a', 'rules': [{'heat': 1}");
    for (int i = 0; i < TP_MAX_MATERIAL_RULES; i++)
        g_string_append(many, ", {'heat': 1}");
    const struct {
        TpSort sort;
        const char *changes, *error;
    } cases[] = {
        {TP_SORT_MATERIAL, g_string_append(many, "]}")->str, "65 rules are too many*"},
        {TP_SORT_MATERIAL, "{'name': 'rock', 'inherits': 'gravel'}", "a material cannot inherit*"},
        {TP_SORT_CATEGORY, "{'name': 'gas', 'swapsWith': ['liqid']}", "unknown category*'liquid'?"},
        {TP_SORT_CATEGORY, "{'name': 'gas', 'mixs': true}", "*'mixes'?"},
        {TP_SORT_EXPERIMENT, "{'name': 'x', 'setup': [{'material': 'wod'}]}", "unknown*'wood'?"},
        {TP_SORT_EXPERIMENT, "{'name': 'x', 'setup': [{'from': [1, 1]}]}", "*either*"},
        {TP_SORT_EXPERIMENT, "{'name': 'x', 'expect': [{'material': 'wood'}]}", "*needs 'atMost'*"},
        {TP_SORT_EXPERIMENT, "{'name': 'x', 'ticks': 1e9}", "*ticks*36000*"},
    };
    g_autoptr(TpMaterials) materials = built_in();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(try_set(materials, cases[i].sort, cases[i].changes, &error));
        assert_like(error->message, cases[i].error);
        g_assert_false(tp_materials_unsaved(materials));
    }
}

/* The shares that the matrix shows are those of the simulation. */
static void test_shares(void)
{
    g_autoptr(TpMaterials) materials = built_in();
    set(materials, TP_SORT_MATERIAL, "{'name': 'b'}");
    set(materials, TP_SORT_MATERIAL,
        "{'name': 'a', 'rules': [{'when': {'touching': 'b'}, 'chance': 0.5, 'become': 'glass'}, "
        "{'when': {'touching': 'b'}, 'priority': 1, 'chance': 0.2, 'become': 'rock'}, "
        "{'when': {'touching': 'b', 'above': 500}, 'priority': 2, 'become': 'air'}]}");
    set(materials, TP_SORT_MATERIAL,
        "{'name': 'b', 'rules': [{'when': {'touching': 'a'}, 'chance': 0.8, 'otherBecomes': "
        "'metal'}]}");
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(materials);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{3 * 100, 200}, .tables = tables});
    for (int x = 0; x < 3 * 100; x += 3) {
        fill(sand, "a", x, 0, 1, 200);
        fill(sand, "b", x + 1, 0, 1, 200);
    }
    step(sand, 1);

    g_autoptr(GArray) verdicts = tp_materials_meet(materials, "a", "b");
    g_assert_cmpuint(verdicts->len, ==, 4);
    assert_like(g_array_index(verdicts, TpVerdict, 0).obstacle,
                "the cell is at 20*, not above 500*");
    g_assert_cmpstr(tp_verdicts_winner(verdicts)->material, ==, "b");
    for (unsigned i = 1; i < verdicts->len; i++) {
        const TpVerdict *verdict = &g_array_index(verdicts, TpVerdict, i);
        const char *product =
            tp_rule_own_product(&verdict->rule) ?: tp_rule_other_product(&verdict->rule);
        g_assert_cmpfloat_with_epsilon(count(sand, product, NULL) / 20000.0, verdict->share, 0.015);
    }
}

static void test_words(void)
{
    g_autoptr(TpMaterials) materials = built_in();
    set(materials, TP_SORT_MATERIAL,
        "{'name': 'a', 'rules': [{'when': {'touchingCategory': 'liquid', 'touchingTag': 'wet', "
        "'olderThan': 1.5}, 'priority': 2, 'destroy': 'self', 'otherHeat': -20, 'exchangeHeat': "
        "0.5, "
        "'spawn': 'spark', 'spawnSpeed': 90, 'explodeRadius': 6, 'explodeForce': 10}, "
        "{'when': {'touching': 'water', 'above': 700}, 'become': 'rock', 'temperature': 650, "
        "'otherTemperature': 99}, {'become': 'smoke'}], 'meltsTo': 'oil'}");
    static const char *const words[][2] = {
        {"Touching any liquid tagged wet, older than 1.5\u00a0s (priority 2)",
         "Evens out 50% of the difference in temperature\nIs destroyed\n"
         "The neighbour cools by 20\u00a0°C\nThrows spark at 90\u00a0cells/s\n"
         "Explodes with a radius of 6 and a force of 10"},
        {"Touching water, above 700\u00a0°C",
         "Becomes rock at 650\u00a0°C\nThe water goes to 99\u00a0°C"},
        {"At any time", "Becomes smoke"},
        {"Above 0\u00a0°C", "Melts to oil"},
    };
    g_autoptr(GArray) rules = tp_materials_rules(materials, "a");
    g_assert_cmpuint(rules->len, ==, G_N_ELEMENTS(words));
    for (unsigned i = 0; i < rules->len; i++) {
        g_autofree char *condition = tp_rule_condition_text(&g_array_index(rules, TpRule, i));
        g_autofree char *effect = tp_rule_effect_text(&g_array_index(rules, TpRule, i));
        g_assert_cmpstr(condition, ==, words[i][0]);
        g_assert_cmpstr(effect, ==, words[i][1]);
    }
    g_autofree char *chance = tp_chance_text(0.008f);
    g_assert_cmpstr(chance, ==, "0.8% a tick");
}

static void test_renaming_and_deleting(void)
{
    g_autoptr(TpMaterials) materials = built_in();
    set(materials, TP_SORT_CATEGORY,
        "{'name': 'gel', 'moves': [[], ['down']], 'swapsWith': ['gel', 'gas']}");
    set(materials, TP_SORT_MATERIAL,
        "{'name': 'tar', 'inherits': 'oil', 'category': 'gel', 'tags': ['sticky'], 'density': 7, "
        "'rules': [{'when': {'touching': 'tar'}, 'heat': 1}]}");
    set(materials, TP_SORT_MATERIAL, "{'name': 'pitch', 'inherits': 'tar', 'glow': 1}");
    set(materials, TP_SORT_MATERIAL,
        "{'name': 'wood', 'meltsTo': 'tar', 'rules': [{'when': {'touching': 'tar'}, 'heat': 2}, "
        "{'when': {'touchingTag': 'sticky'}, 'become': 'tar'}]}");
    set(materials, TP_SORT_EXPERIMENT,
        "{'name': 'x', 'setup': [{'material': 'tar'}, {'material': 'oil'}]}");

    g_assert_null(tp_plan_rename(materials, TP_SORT_MATERIAL, "wood", "timber", NULL));
    g_assert_null(tp_plan_rename(materials, TP_SORT_MATERIAL, "tar", "Oil", NULL));
    g_assert_true(
        apply(materials, tp_plan_rename(materials, TP_SORT_MATERIAL, "tar", "goo", NULL), NULL));
    g_assert_true(
        apply(materials, tp_plan_rename(materials, TP_SORT_CATEGORY, "gel", "jam", NULL), NULL));
    g_assert_true(
        apply(materials, tp_plan_rename(materials, TP_SORT_TAG, "sticky", "tacky", NULL), NULL));
    assert_text(materials, TP_SORT_MATERIAL, "goo", "*'jam'*['tacky']*{'touching': 'goo'}*");
    assert_text(materials, TP_SORT_MATERIAL, "wood",
                "*'meltsTo': 'goo'*'goo'*'tacky'}, 'become': 'goo'}*");
    assert_text(materials, TP_SORT_CATEGORY, "jam",
                "*[[], ['down']],\n  'swapsWith': ['gas', 'jam']*");
    assert_text(materials, TP_SORT_EXPERIMENT, "x", "*'goo'*'oil'*");

    g_assert_true(
        apply(materials, tp_plan_delete(materials, TP_SORT_MATERIAL, "goo", NULL, NULL), NULL));
    assert_text(materials, TP_SORT_MATERIAL, "pitch",
                "*'inherits': 'oil',*'jam',*['tacky'],\n  'glow': 1,\n  'density': 7\n}\n");
    assert_text(materials, TP_SORT_MATERIAL, "wood",
                "*'rules': [\n    {'when': {'touchingTag': 'tacky'}, 'become': 'air'}\n  ]*");
    assert_text(materials, TP_SORT_EXPERIMENT, "x", "*'setup': [\n    {'material': 'oil'}\n  ]*");
    g_assert_true(
        apply(materials, tp_plan_delete(materials, TP_SORT_CATEGORY, "jam", "liquid", NULL), NULL));
    assert_text(materials, TP_SORT_MATERIAL, "pitch", "*'category': 'liquid'*");
    g_assert_true(
        apply(materials, tp_plan_delete(materials, TP_SORT_MATERIAL, "wood", NULL, NULL), NULL));
    g_assert_cmpuint(tp_materials_layers(materials, TP_SORT_MATERIAL, "wood"), ==,
                     TP_LAYER_BUILT_IN);
}

static void test_built_in_files_are_canonical(void)
{
    g_autoptr(TpMaterials) materials = built_in();
    for (TpSort sort = 0; sort < TP_FILE_SORTS; sort++) {
        g_auto(GStrv) names = tp_materials_list(materials, sort);
        for (char **name = names; *name; name++) {
            g_autofree char *key = tp_materials_key(sort, *name);
            g_autofree char *path =
                g_strdup_printf("%s/data/%s.json", g_getenv("TEPHRA_SOURCE"), key);
            g_autofree char *contents = NULL;
            g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
            g_assert_cmpstr(contents, ==, tp_materials_text(materials, sort, *name, NULL));
        }
    }
}

static void test_built_in_experiments(void)
{
    g_autoptr(TpMaterials) materials = built_in();
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_assert_cmpuint(tp_experiments_check(materials, TP_LAYER_BUILT_IN, diagnostics), >, 20);
    g_autofree char *failures = tp_diagnostics_text(diagnostics);
    g_assert_cmpstr(failures, ==, "");

    g_auto(GStrv) names = tp_materials_names(materials);
    for (char **name = names; *name; name++) {
        g_autoptr(GArray) usages = tp_materials_usages(materials, TP_SORT_MATERIAL, *name);
        if (!g_str_equal(*name, TP_EMPTY_MATERIAL) &&
            (usages->len == 0 ||
             g_array_index(usages, TpUsage, usages->len - 1).sort != TP_SORT_EXPERIMENT))
            g_error("%s is in no experiment", *name);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/material-tools/problems", test_problems);
    g_test_add_func("/material-tools/refusals", test_refusals);
    g_test_add_func("/material-tools/shares", test_shares);
    g_test_add_func("/material-tools/words", test_words);
    g_test_add_func("/material-tools/renaming-and-deleting", test_renaming_and_deleting);
    g_test_add_func("/material-tools/canonical", test_built_in_files_are_canonical);
    g_test_add_func("/material-tools/built-in-experiments", test_built_in_experiments);
    return g_test_run();
}
