/* The material set: its files, its errors, edits to it and saving. */
#include "fixture.h"

#include <glib/gstdio.h>
#include <tephra/material-editing.h>

typedef struct {
    char *folder;
    TpDiagnostics *diagnostics;
    TpMaterials *materials;
} Project;

static void set_up(Project *project, const void *unused)
{
    project->folder = g_dir_make_tmp("materials-XXXXXX", NULL);
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        remove_tree(child);
    }
    g_remove(path);
}

static void unload(Project *project)
{
    g_clear_pointer(&project->materials, tp_materials_free);
    g_clear_pointer(&project->diagnostics, tp_diagnostics_free);
}

static void tear_down(Project *project, const void *unused)
{
    unload(project);
    remove_tree(project->folder);
    g_free(project->folder);
}

/* Here and below, ' stands for ". */
static char *json(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

static void put(Project *project, const char *path, const char *text)
{
    g_autofree char *full_path = g_build_filename(project->folder, path, NULL);
    g_autofree char *parent = g_path_get_dirname(full_path);
    g_autofree char *contents = json(text);
    g_mkdir_with_parents(parent, 0700);
    g_assert_true(g_file_set_contents_full(full_path, contents, -1, 0, 0600, NULL));
}

static void assert_file(Project *project, const char *path, const char *text)
{
    g_autofree char *full_path = g_build_filename(project->folder, path, NULL);
    g_autofree char *expected = text ? json(text) : NULL;
    g_autofree char *contents = NULL;
    g_file_get_contents(full_path, &contents, NULL, NULL);
    g_assert_cmpstr(contents, ==, expected);
}

static bool load(Project *project)
{
    unload(project);
    project->diagnostics = tp_diagnostics_new();
    project->materials = tp_materials_load(project->folder, project->diagnostics);
    return project->materials;
}

static bool set(Project *project, const char *changes, GError **error)
{
    g_autofree char *text = json(changes);
    g_autoptr(JsonNode) node = tp_json_from_text(text, -1, NULL);
    return tp_materials_set(project->materials, node, error);
}

static char *get(Project *project, const char *name)
{
    return tp_materials_get(project->materials, name, TP_MATERIAL_AS_FILE, NULL);
}

/* As undo does. */
static bool replace(Project *project, const char *name, const char *text)
{
    g_autoptr(TpPlan) plan = tp_plan_new();
    g_hash_table_insert(plan, tp_materials_key(TP_SORT_MATERIAL, name), g_strdup(text));
    return tp_materials_apply(project->materials, plan, NULL);
}

static void assert_like(const char *text, const char *pattern)
{
    if (!g_pattern_match_simple(pattern, text))
        g_error("expected %s, not: %s", pattern, text);
}

static void test_built_in(Project *project, const void *unused)
{
    g_assert_true(load(project));
    g_assert_cmpuint(project->diagnostics->warnings, ==, 0);
    g_assert_false(tp_materials_unsaved(project->materials));

    /* Every file is among the resources, and is canonical. */
    g_autofree char *folder =
        g_build_filename(g_getenv("TEPHRA_SOURCE"), "data", "materials", NULL);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(directory);
    for (const char *file; (file = g_dir_read_name(directory));) {
        g_autofree char *name = g_strndup(file, strcspn(file, "."));
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autofree char *contents = NULL;
        g_autofree char *canonical = get(project, name);
        g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
        g_assert_cmpstr(contents, ==, canonical);
    }
    g_autofree char *wall =
        tp_materials_get(project->materials, "wall", TP_MATERIAL_EVERY_FIELD, NULL);
    assert_like(wall,
                "{\"name\": \"wall\", *\"category\": \"solid\", *\"lifetime\": 0, *\"rules\": []}");
}

static void test_errors_in_files(Project *project, const void *unused)
{
    const char *cases[][3] = {
        {"materials/a.json", "{'rules': [\n{'when': {'touching': 'air'},\n'become': 'watr'}]}",
         "materials/a.json:3: unknown material 'watr'; did you mean 'water'?\n"},
        {"materials/a.json", "{\n'category': 'liqid'}",
         "materials/a.json:2: unknown category*'liquid'?\n"},
        {"materials/a.json", "{\n\n'density': -1}", "materials/a.json:3: *density*"},
        {"materials/a.json", "{'rules': [{'otherBecomes': 'air'}]}", "*:1: *needs \"touching\"\n"},
        {"materials/a.json", "{'rules': [7]}", "materials/a.json:1: *"},
        {"materials/a.json", "{'rules': {}}", "*rules: expected a list*"},
        {"materials/a.json", "{'name': '../a'}", "*:1: a name has*"},
        {"materials/a.json", "{'version': 2}", "*:1: *version*"},
        {"materials/a.json", "{\n'name': ", "materials/a.json:2: *"},
        {"materials/a.json", "{'name': 'z'}",
         "materials/z.json:1: 'z' is also defined in materials/a.json\n"},
        {"materials/a.json", "{\n'inherits': 'a'}", "materials/a.json:2: *from itself: a → a\n"},
        {"materials/a.json", "{'inherits': 'snad'}", "*:1: unknown material*'sand'?\n"},
        {"materials/a.json", "{'meltsTo': 'lawa'}", "*:1: unknown material*'lava'?\n"},
        {"materials/a.json", "{'tags': [3]}", "*:1: tags: expected a name*"},
        {"materials/a.json", "{'rules': [{'when': {'touchingCategory': 'gs'}, 'heat': 5}]}",
         "*:1: unknown category*"},
        {"materials/a.json", "{'rules': [{'destroy': 'self', 'become': 'sand'}]}",
         "*both destroy*"},
        {"materials/a.json", "{'rules': [{'explodeRadius': 64}]}", "*explodeRadius*63*"},
        {"categories/a.json", "{'moves': [\n['dwn']]}",
         "categories/a.json:2: *did you mean 'down'?\n"},
        {"categories/a.json", "{'moves': ['up', 'up'], 'swapsWith': 'gas'}", "*twice\n"},
        {"categories/a.json", "{'swapsWith': ['gass']}", "*unknown category 'gass'*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        remove_tree(project->folder);
        put(project, "materials/z.json", "{}");
        put(project, cases[i][0], cases[i][1]);
        g_assert_false(load(project));
        g_autofree char *text = tp_diagnostics_text(project->diagnostics);
        assert_like(text, cases[i][2]);
    }
}

static void test_refused_edits(Project *project, const void *unused)
{
    g_assert_true(load(project));
    const char *cases[][2] = {
        {"{'name': 'water', 'density': 5, 'densty': 6}", "*did you mean 'density'?"},
        {"{'name': 'water', 'density': 5, 'rules': [{'become': 'nothing'}]}", "unknown material*"},
        {"{'name': 'water', 'rules': [{'when': {'tuching': 'air'}, 'become': 'air'}]}",
         "*'touching'?"},
        {"{'name': 'water', 'category': ''}", "*category*"},
        {"{'name': 'mud', 'heatCapacity': 0}", "*heatCapacity*"},
        {"{'density': 5}", "*\"name\"*"},
        {"[]", "*object*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(set(project, cases[i][0], &error));
        assert_like(error->message, cases[i][1]);
        g_assert_false(tp_materials_unsaved(project->materials));
    }
}

static void test_undo(Project *project, const void *unused)
{
    g_assert_true(load(project));
    g_autofree char *water = get(project, "water");
    g_assert_true(set(project, "{'name': 'mud', 'decaysTo': 'mud'}", NULL));
    g_assert_true(set(project, "{'name': 'water', 'decaysTo': 'mud'}", NULL));
    g_autofree char *changed = get(project, "water");
    assert_like(changed, "*\"liquid\"*\"freezesTo\": \"ice\"*\"decaysTo\": \"mud\"*");
    g_assert_true(tp_materials_unsaved(project->materials));

    g_assert_false(replace(project, "mud", NULL));
    g_assert_null(tp_plan_delete(project->materials, TP_SORT_MATERIAL, "torch", NULL, NULL));
    g_assert_false(replace(project, "mud", water));
    g_assert_true(replace(project, "water", NULL));
    g_assert_true(replace(project, "mud", NULL));
    g_assert_false(tp_materials_unsaved(project->materials));
}

static void assert_fields(Project *project, const char *name, const char *pattern)
{
    g_autofree char *text =
        tp_materials_get(project->materials, name, TP_MATERIAL_EVERY_FIELD, NULL);
    g_autofree char *quoted = json(pattern);
    assert_like(text, quoted);
}

static void test_inheritance(Project *project, const void *unused)
{
    put(project, "materials/base.json", "{'density': 7, 'glow': 0.5, 'tags': 'a, b'}");
    put(project, "materials/child.json", "{'inherits': 'base', 'glow': 0}");
    put(project, "materials/heir.json",
        "{'inherits': 'child', 'rules': [{'when': {'touchingTag': 'wot'}, 'heat': 1}]}");
    g_assert_true(load(project));
    g_autofree char *warnings = tp_diagnostics_text(project->diagnostics);
    assert_like(warnings,
                "materials/heir.json:1: warning: unknown tag 'wot'; did you mean 'wet'?\n");
    assert_fields(project, "heir", "*'tags': ['a', 'b'], *'glow': 0, 'density': 7,*");

    /* An edit of the parent shows through, and null gives a field back to it. */
    g_assert_true(set(project, "{'name': 'base', 'density': 9}", NULL));
    g_assert_true(set(project, "{'name': 'child', 'glow': null, 'tags': []}", NULL));
    assert_fields(project, "heir", "*'tags': [], *'glow': 0.5, 'density': 9,*");
    g_assert_true(tp_materials_save(project->materials, NULL, NULL));
    assert_file(project, "materials/child.json",
                "{\n  'version': 1,\n  'name': 'child',\n  'inherits': 'base',\n  'tags': []\n}\n");

    g_autoptr(GError) error = NULL;
    g_assert_false(set(project, "{'name': 'base', 'inherits': 'heir'}", &error));
    assert_like(error->message, "*base → heir → child → base");
    g_assert_false(replace(project, "base", NULL));
    g_assert_false(tp_materials_unsaved(project->materials));
}

static void test_limits_of_the_whole(Project *project, const void *unused)
{
    g_assert_true(load(project));
    g_assert_true(set(project, "{'name': 'n0'}", NULL));
    for (unsigned i = 1; i <= TP_MAX_ANCESTORS + 1; i++) {
        g_autofree char *change = g_strdup_printf("{'name': 'n%u', 'inherits': 'n%u'}", i, i - 1);
        g_assert_cmpint(set(project, change, NULL), ==, i <= TP_MAX_ANCESTORS);
    }
    g_autoptr(GError) error = NULL;
    for (unsigned i = 0; !error; i++) {
        g_assert_cmpuint(i, <=, TP_MAX_RULE_TAGS);
        g_autofree char *change = g_strdup_printf(
            "{'name': 't%u', 'rules': [{'when': {'touchingTag': 't%u'}, 'heat': 1}]}", i, i);
        set(project, change, &error);
    }
    assert_like(error->message, "*64 different tags*");
    tp_material_tables_unref(tp_materials_compile(project->materials));
}

static void test_warnings(Project *project, const void *unused)
{
    const char *cases[][3] = {
        {"categories/a.json", "{'moves': ['down']}", "*:1: warning: *never move*"},
        {"categories/a.json", "{'moves': ['up'], 'swapsWith': 'gas', 'slumps': true}",
         "*:1: warning: *only downwards*"},
        {"materials/a.json", "{'lifetime': 600, 'rules': [{'when': {'olderThan': 1}, 'heat': 1}]}",
         "*:1: warning: *timing is rough*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        remove_tree(project->folder);
        put(project, cases[i][0], cases[i][1]);
        g_assert_true(load(project));
        g_autofree char *text = tp_diagnostics_text(project->diagnostics);
        assert_like(text, cases[i][2]);
    }
    g_assert_true(set(project, "{'name': 'a', 'rules': null}", NULL));
    assert_fields(project, "a", "*'rules': []}");
}

static void test_dissipation(Project *project, const void *unused)
{
    put(project, "categories/fading.json", "{'dissipation': 0.1}");
    put(project, "materials/ghost.json", "{'category': 'fading'}");
    g_assert_true(load(project));
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(project->materials);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{200, 200}, .tables = tables});
    fill(sand, "ghost", 0, 0, 200, 200);
    step(sand, 2);
    g_assert_cmpfloat_with_epsilon(count(sand, "air", NULL) / 40000.0, 0.19, 0.0095);
}

static void test_saving(Project *project, const void *unused)
{
    put(project, "materials/mud.json",
        "{'name': 'clay', 'smell': [1, 2.50], 'color': '#102030', 'rules': "
        "[{'when': {'moon': 'full'}, 'become': 'air', 'sound': 'pop'}]}");
    put(project, "materials/tar.json", "{ /* as it was */ }");
    g_assert_true(load(project));
    g_assert_cmpuint(project->diagnostics->warnings, ==, 4);
    g_assert_true(set(project, "{'name': 'clay', 'density': 0.1}", NULL));
    g_assert_true(set(project, "{'name': 'mud'}", NULL));
    g_assert_true(set(project, "{'name': 'water', 'density': 3000}", NULL));
    g_assert_true(tp_materials_save(project->materials, NULL, NULL));
    g_assert_false(tp_materials_unsaved(project->materials));

    assert_file(project, "materials/mud.json",
                "{\n  'version': 1,\n  'name': 'clay',\n  'color': [16, 32, 48, 255],\n"
                "  'density': 0.1,\n  'rules': [\n"
                "    {'when': {'moon': 'full'}, 'become': 'air', 'sound': 'pop'}\n  ],\n"
                "  'smell': [1, 2.50]\n}\n");
    assert_file(project, "materials/mud-2.json", "{\n  'version': 1,\n  'name': 'mud'\n}\n");
    assert_file(project, "materials/tar.json", "{ /* as it was */ }");
    assert_file(project, "materials/sand.json", NULL);

    g_assert_true(load(project));
    g_autofree char *water = get(project, "water");
    assert_like(water, "*\"density\": 3000*");
    g_assert_true(replace(project, "mud", NULL));
    g_assert_true(tp_materials_save(project->materials, NULL, NULL));
    assert_file(project, "materials/mud-2.json", NULL);
}

static void test_changed_on_disk(Project *project, const void *unused)
{
    put(project, "materials/mud.json", "{}");
    g_assert_true(load(project));
    g_assert_true(set(project, "{'name': 'mud', 'density': 5}", NULL));
    put(project, "materials/mud.json", "{'density': 7}");
    g_autoptr(GError) error = NULL;
    g_assert_false(tp_materials_save(project->materials, NULL, &error));
    assert_like(error->message, "materials/mud.json: it has changed on disk*");
    assert_file(project, "materials/mud.json", "{'density': 7}");
    g_assert_true(tp_materials_unsaved(project->materials));
}

static void test_most_materials(Project *project, const void *unused)
{
    g_assert_true(load(project));
    g_auto(GStrv) built_in = tp_materials_names(project->materials);
    for (unsigned i = g_strv_length(built_in); i < TP_MAX_MATERIALS; i++) {
        g_autofree char *change = g_strdup_printf(
            "{'name': 'z%u', 'category': 'liquid', 'density': %u}", 10000 + i, 20000 + i);
        g_assert_true(set(project, change, NULL));
    }
    g_autoptr(GError) error = NULL;
    g_assert_false(set(project, "{'name': 'more'}", &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_LIMIT);

    g_autoptr(TpMaterialTables) tables = tp_materials_compile(project->materials);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{1, 2}, .tables = tables});
    fill(sand, "z12047", 0, 1, 1, 1);
    fill(sand, "z12046", 0, 0, 1, 1);
    step(sand, 30);
    g_assert_cmpint(count(sand, "z12047", &(TpSandRect){0, 0, 1, 1}), ==, 1);
}

static void test_powder_that_falls_up(Project *project, const void *unused)
{
    put(project, "categories/rising.json",
        "{'moves': ['up', ['upLeft', 'upRight']], 'swapsWith': 'gas'}");
    put(project, "materials/lift.json",
        "{'category': 'rising', 'rules': [{'when': {'moon': 'full'}, 'become': 'air'}]}");
    g_assert_true(load(project));
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(project->materials);
    g_autoptr(TpSand) sand = new_sand((TpSandDesc){{30, 50}, .tables = tables});
    fill(sand, "lift", 14, 0, 2, 20);
    step(sand, 80);
    g_assert_cmpint(count(sand, "lift", &(TpSandRect){0, 42, 30, 8}), ==, 40);
}

static void add(const char *path, void (*test)(Project *project, const void *unused))
{
    g_test_add(path, Project, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add("/materials/built-in", test_built_in);
    add("/materials/errors-in-files", test_errors_in_files);
    add("/materials/refused-edits", test_refused_edits);
    add("/materials/undo", test_undo);
    add("/materials/inheritance", test_inheritance);
    add("/materials/limits-of-the-whole", test_limits_of_the_whole);
    add("/materials/warnings", test_warnings);
    add("/materials/dissipation", test_dissipation);
    add("/materials/saving", test_saving);
    add("/materials/changed-on-disk", test_changed_on_disk);
    add("/materials/most-materials", test_most_materials);
    add("/materials/powder-that-falls-up", test_powder_that_falls_up);
    return run_tests();
}
