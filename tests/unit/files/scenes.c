/* Scenes as people write them, the canonical form, and how that form fares under version control.
 */
#include "fixture.h"

#include <string.h>

static const char clean[] =
    "{'physics': 'rigid', 'entities': [\n"
    "{'id': 'b', 'name': 'Mój 砂', 'components': {'Transform': {'position': [1.5, 2]},\n"
    "  'Look': {'color': [255, 0, 16, 255], 'layer': 3}, 'Frozen': {}}},\n"
    "{'id': '7', 'parent': 'b'}]}";

static const char canonical[] = "{\n"
                                "  'version': 1,\n"
                                "  'physics': 'rigid',\n"
                                "  'gravity': [0, -600],\n"
                                "  'entities': [\n"
                                "    {'id': '7', 'parent': 'b', 'order': 1, 'components': {\n"
                                "    }},\n"
                                "    {'id': 'b', 'name': 'Mój 砂', 'order': 1, 'components': {\n"
                                "      'Frozen': {},\n"
                                "      'Look': {'color': [255, 0, 16, 255], 'layer': 3},\n"
                                "      'Transform': {'position': [1.5, 2]}\n"
                                "    }}\n"
                                "  ]\n"
                                "}\n";

static void assert_canonical(Fixture *f)
{
    g_autofree char *wanted = requote(canonical);
    g_assert_cmpstr(f->messages, ==, "");
    g_assert_cmpstr(scene_text(f), ==, wanted);
}

static void test_messy_spellings(Fixture *f)
{
    static const char *const cases[][2] = {
        {"{'physics'", "\xef\xbb\xbf{'version': '1.0', 'physics'"},
        {"\n", "\r\n"},
        {"\n", " // why\n /* and\n so */"},
        {"'b'}]}", "'b',},],}"},
        {"'entities'", "'Entities'"},
        {"'rigid'", "'RIGID'"},
        {"'components': {'Transform': {'position'", "'COMPONENTS': {'transform': {'Position'"},
        {"[1.5, 2]", "['1.5', ' 2 ']"},
        {"[1.5, 2]", "{'Y': 2, 'x': 15e-1}"},
        {"'layer': 3", "'layer': 3.0"},
        {"'layer': 3", "'layer': '3', 'size': [32, 32], 'file': 'Square'"},
        {"[255, 0, 16, 255]", "[255, 0, 16]"},
        {"[255, 0, 16, 255]", "'#FF0010'"},
        {"[255, 0, 16, 255]", "'#ff0010ff'"},
        {"'Frozen': {}", "'Frozen': null"},
        {"'Look'", "'Appearance'"},
        {"'id': '7'", "'id': 7"},
    };
    load_text(f, clean);
    assert_canonical(f);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(clean);
        g_assert_cmpuint(g_string_replace(text, cases[i][0], cases[i][1], 0), >, 0);
        load_text(f, text->str);
        assert_canonical(f);
        g_assert_cmpint(f->scene->has_comments, ==, strstr(cases[i][1], "//") != NULL);
    }
}

static void test_utf16(Fixture *f)
{
    g_autofree char *text = requote(clean);
    g_autofree char *marked = g_strconcat("\xef\xbb\xbf", text, NULL);
    for (int i = 0; i < 4; i++) {
        size_t size;
        g_autofree char *wide = g_convert(
            i & 1 ? marked : text, -1, i & 2 ? "UTF-16LE" : "UTF-16BE", "UTF-8", NULL, &size, NULL);
        put_bytes(f, "s.json", wide, size);
        g_assert_true(open_scene(f, "s.json"));
        assert_canonical(f);
    }
}

static void test_careless_paths(Fixture *f)
{
    put_file(f, "prefabs/Crate.json", "{'Look': {'file': 'Assets\\\\ship.PNG'}}");
    put_file(f, "assets/ship.png", "");
    g_assert_true(try_text(f, "{'entities': [\n{'id': 'a', 'prefab': 'prefabs\\\\crate.json'}]}"));
    assert_contains(f->messages, "s.json:2: warning: the path `prefabs\\crate.json`");
    assert_contains(f->messages, "prefabs/Crate.json:1: warning: the path");
    assert_contains(scene_text(f), "'prefab': 'prefabs/Crate.json'");
    TpText texture = tp_get(f->world, entity(f, "a"), Look)->texture_name;
    g_assert_cmpstr(tp_text_string(f->store, texture), ==, "assets/ship.png");

    put_file(f, "prefabs/CRATE.json", "{}");
    assert_refused(f, "{'entities': [{'prefab': 'prefabs/crate.json'}]}", "could mean");
    assert_refused(f, "{'entities': [{'prefab': 'a/../../p.json'}]}", "outside the project");
    assert_refused(f, "{'entities': [{'prefab': 'C:\\\\p.json'}]}", "outside the project");
}

static void test_contradictions(Fixture *f)
{
    static const char *const cases[][2] = {
        {"{'version': 2, 'entities': 5}", "s.json:1: the file has version 2"},
        {"{'entities': [{'id': 'a'},\n{'id': 'a'}]}", "s.json:2: duplicate id `a`"},
        {"{'entities': [{'id': 'a',\n'ID': 'b'}]}", "s.json:2: duplicate key"},
        {"{'entities': [],\n'Entities': []}", "s.json:2: duplicate key"},
        {"{'entities': [\n{'parent': 'x'}]}", "s.json:2: parent: no entity has the id `x`"},
        {"{'entities': [{'id': 'a', 'parent': 'b'},\n{'id': 'b', 'parent': 'a'}]}",
         "s.json:2: parent: a cycle"},
        {"{'entities': [{'id': 'a', 'parent': 'a'}]}", "a cycle"},
        {"{'entities': [{'id': ''}]}", "an id cannot be empty"},
        {"{'entities': [{'id': '\\u0001'}]}", "control character"},
        {"{'entities': [5]}", "entity: expected an object"},
        {"{'entities': {}}", "entities: expected a list"},
        {"{'entities': [\n{'prefab': 'no.json'}]}", "s.json:2: prefab `no.json`: cannot be read"},
        {"{'physics': 'arcad'}", "did you mean `arcade`?"},
        {"{'sand': {'size': [0, 5]}}", "size: 0 is out of range"},
    };
    load_text(f, clean);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(f, cases[i][0], cases[i][1]);

    /* No failure touched the open scene, or kept a place in the table of worlds. */
    for (int i = 0; i < TP_MAX_WORLDS; i++)
        g_assert_false(try_text(f, cases[1][0]));
    g_autofree char *wanted = requote(canonical);
    g_assert_cmpstr(scene_text(f), ==, wanted);
    load_text(f, clean);
}

static void test_every_problem_is_reported(Fixture *f)
{
    g_assert_false(try_text(f, "{'gravity': 5, 'entities': [\n"
                               "{'components': {'Look': {'layer': 99,\n'size': 1}}},\n"
                               "{'components': {'Lok': {}}}, {'components': {'Lok': {}}},\n"
                               "{'parent': 'nobody'}]}"));
    g_auto(GStrv) lines = g_strsplit(f->messages, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 6);
    for (int i = 0; i < 5; i++)
        g_assert_cmpint((unsigned char)lines[i][strlen("s.json:")], ==, '1' + i);
    assert_contains(lines[3], "unknown component `Lok`; did you mean `Look`? (and 1 more like it)");
}

static void test_unknown_data_is_kept(Fixture *f)
{
    g_assert_true(try_text(f,
                           "{'author': {'a':1,'A':2}, 'sand': {'wind': 1.50}, 'entities': [\n"
                           "{'id': 'a', 'locked': true, 'components': {\n"
                           "'Magic': {'big': 123456789012345678901234567890, /**/ 'l': [1e3,]},\n"
                           "'Transform': {'postion': [1, 2], 'rotation': 5}}}]}"));
    assert_contains(f->messages, "s.json:4: warning: unknown Transform field `postion`; did you "
                                 "mean `position`?");
    g_assert_true(set(f, "a", "{'components': {'Transform': {'rotation': 6}, 'Look': {}}}", NULL));
    const char *text = scene_text(f);
    assert_contains(text, "'author': {'a': 1, 'A': 2}");
    assert_contains(text, "'sand': {'size': [512, 256], 'wind': 1.50}");
    assert_contains(text, "'locked': true");
    assert_contains(text, "'Look': {},\n"
                          "      'Magic': {'big': 123456789012345678901234567890, 'l': [1e3]},\n"
                          "      'Transform': {'rotation': 6, 'postion': [1, 2]}\n");
    assert_round_trip(f);
}

static void test_dangling_reference(Fixture *f)
{
    g_assert_true(try_text(f, "{'entities': [{'id': 'a', 'components':\n"
                              "{'Aim': {'target': 'gone'}}}]}"));
    assert_contains(f->messages, "s.json:2: warning: no entity has the id `gone`");
    g_assert_cmpuint(tp_world_count(f->world), ==, 1);
    g_assert_cmpuint(tp_get(f->world, entity(f, "a"), Aim)->target, ==, 0);
}

static void test_missing_ids_are_stable(Fixture *f)
{
    static const char text[] = "{'entities': [{'name': 'A'}, {'name': 'A'}, {}]}";
    load_text(f, text);
    g_autofree char *first = g_strdup(scene_text(f));
    load_text(f, text);
    g_assert_cmpstr(scene_text(f), ==, first);

    /* One more written by hand, just where an id was made up before, gets another. */
    g_autoptr(GString) grown = g_string_new(first);
    g_string_replace(grown, "\"entities\": [", "\"entities\": [{\"name\": \"A\"},", 1);
    load_text(f, grown->str);
    g_assert_cmpuint(tp_world_count(f->world), ==, 4);
}

static void test_handles_follow_the_tree(Fixture *f)
{
    load_text(f, "{'entities': [{'id': 'd', 'parent': 'z'}, {'id': 'z'}, {'id': 'y'},"
                 "{'id': 'c', 'parent': 'z'}, {'id': 'x', 'order': -0.5}]}");
    for (int pass = 0; pass < 2; pass++) {
        g_autoptr(GArray) entities = tp_world_entities(f->world);
        for (unsigned i = 0; i < 5; i++) {
            const char id[] = {"xzdcy"[i], '\0'};
            g_assert_cmpuint(g_array_index(entities, TpEntity, i), ==, entity(f, id));
        }
        assert_round_trip(f);
    }
}

static void test_dump_loads_again(Fixture *f)
{
    put_file(f, "p.json",
             "{'Look': {'layer': 2}, 'children': [{'id': 'c', 'Aim': {'target': '.'}}]}");
    load_text(f, "{'sand': {'size': [8, 8]}, 'entities': [{'id': '_1.1'}]}");
    TpEntity spawned = create(f, "{'prefab': 'p.json'}", NULL);
    g_assert_cmpuint(tp_get(f->world, entity(f, "@1.1/c"), Aim)->target, ==, spawned);

    g_autoptr(GBytes) cells = g_bytes_new_static("cells", 5);
    g_assert_true(tp_scene_dump(f->scene, f->world, full_path(f, "out/d.json"), cells, NULL));
    assert_contains(file_text(f, "out/d.json"), "'Look': {'layer': 2}");
    assert_lacks(file_text(f, "out/d.json"), "prefab");

    g_assert_true(open_scene(f, "out/d.json"));
    g_assert_cmpuint(tp_world_count(f->world), ==, 3);
    g_assert_true(g_bytes_equal(f->scene->cells, cells));
    TpEntity child = tp_find_type(f->world, TP_ID(Aim));
    g_assert_cmpuint(tp_get(f->world, child, Aim)->target, ==, tp_parent(f->world, child));
    g_assert_true(tp_has(f->world, tp_parent(f->world, child), Look));
    assert_round_trip(f);
}

static void add_random_entity(Fixture *f, GRand *random)
{
    g_autofree char *json = g_strdup_printf(
        "{'id': '%08x', 'components': {'Transform': {}, 'Look': {}}}", g_rand_int(random));
    g_assert_cmpuint(create(f, json, NULL), !=, 0);
}

static void save_as(Fixture *f, const char *path)
{
    g_autoptr(GError) error = NULL;
    tp_scene_save(f->scene, path, NULL, &error);
    g_assert_no_error(error);
}

static void test_version_control(Fixture *f)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    load_text(f, "{'entities': [{'id': '8', 'components': {'Transform': {}, 'Look': {}}}]}");
    for (int i = 0; i < 1000; i++)
        add_random_entity(f, random);
    save_as(f, "base.json");

    g_auto(GStrv) before = g_strsplit(scene_text(f), "\n", -1);
    g_assert_true(set(f, "8", "{'components': {'Transform': {'position': [3, 4]}}}", NULL));
    g_auto(GStrv) after = g_strsplit(scene_text(f), "\n", -1);
    g_assert_cmpuint(g_strv_length(before), ==, g_strv_length(after));
    unsigned changed = 0;
    for (size_t i = 0; before[i]; i++)
        changed += strcmp(before[i], after[i]) != 0;
    g_assert_cmpuint(changed, ==, 1);

    add_random_entity(f, random);
    save_as(f, "ours.json");
    g_assert_true(open_scene(f, "base.json"));
    add_random_entity(f, random);
    save_as(f, "theirs.json");

    char *merge[] = {"git", "merge-file", "ours.json", "base.json", "theirs.json", NULL};
    int status;
    g_assert_true(g_spawn_sync(f->folder, merge, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                               &status, NULL));
    g_assert_cmpint(status, ==, 0);
    g_assert_true(open_scene(f, "ours.json"));
    g_assert_cmpuint(tp_world_count(f->world), ==, 1003);
    g_autofree char *merged = g_strdup(file_text(f, "ours.json"));
    g_assert_cmpstr(scene_text(f), ==, merged);
}

/* The files under formats/ are never regenerated: every later release has to read them. */
static void test_format_1(Fixture *f)
{
    g_autofree char *folder =
        g_build_filename(g_getenv("TEPHRA_SOURCE"), "tests/unit/files/formats/1", NULL);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpProject) project = tp_project_load(folder, diagnostics);
    g_assert_cmpstr(project->name, ==, "cave");
    g_assert_cmpint(project->window.size.y, ==, 480);
    g_autoptr(TpScene) scene = tp_scene_load(f->store, project, project->scene, diagnostics);
    g_autofree char *messages = tp_diagnostics_text(diagnostics);
    g_assert_cmpstr(messages, ==, "");
    g_assert_cmpuint(tp_world_count(scene->world), ==, 8);
    g_assert_cmpuint(scene->sand.edges, ==, TP_SCENE_EDGES_WRAP);
    TpEntity barrel = tp_find_id(scene->world, "ship/left/barrel");
    g_assert_cmpint(tp_get(scene->world, barrel, Look)->layer, ==, 3);
    g_assert_cmpfloat(tp_get(scene->world, barrel, Look)->size.x, ==, 4);

    g_autofree char *file = g_build_filename(folder, project->scene, NULL);
    g_autofree char *original = NULL;
    g_assert_true(g_file_get_contents(file, &original, NULL, NULL));
    g_autoptr(GString) written = g_string_new(NULL);
    tp_scene_write(scene, written);
    g_assert_cmpstr(written->str, ==, original);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/scene/messy-spellings", test_messy_spellings);
    add_test("/scene/utf-16", test_utf16);
    add_test("/scene/careless-paths", test_careless_paths);
    add_test("/scene/contradictions", test_contradictions);
    add_test("/scene/every-problem-is-reported", test_every_problem_is_reported);
    add_test("/scene/unknown-data-is-kept", test_unknown_data_is_kept);
    add_test("/scene/dangling-reference", test_dangling_reference);
    add_test("/scene/missing-ids-are-stable", test_missing_ids_are_stable);
    add_test("/scene/handles-follow-the-tree", test_handles_follow_the_tree);
    add_test("/scene/dump-loads-again", test_dump_loads_again);
    add_test("/scene/version-control", test_version_control);
    add_test("/scene/format-1", test_format_1);
    return g_test_run();
}
