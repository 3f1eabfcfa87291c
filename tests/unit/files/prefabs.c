/* Prefabs in JSON and XML, their instances, and what a scene stores of those. */
#include "fixture.h"

#include <string.h>

static void put_ship(Fixture *f)
{
    put_file(f, "gun.json",
             "{'name': 'Gun', 'Aim': {'target': 'barrel', 'others': ['.', 'barrel']},"
             " 'children': [{'id': 'barrel', 'Look': {'size': [4, 9]}}]}");
    put_file(f, "ship.json",
             "{'id': 'hull', 'name': 'Ship', 'Transform': {'rotation': 90}, 'Frozen': null,"
             " 'Aim': {'target': 'left/barrel'}, 'children': ["
             "  {'id': 'left', 'prefab': 'gun.json', 'children': ["
             "    {'id': 'left/barrel', 'Look': {'layer': 3}}]},"
             "  {'id': 'right', 'prefab': 'gun.json', 'Aim': {'target': 'hull'}},"
             "  {'name': 'Flag'}]}");
}

static TpEntity target_of(Fixture *f, const char *id)
{
    return tp_get(f->world, entity(f, id), Aim)->target;
}

static void test_nested_instances(Fixture *f)
{
    put_ship(f);
    load_text(f, "{'entities': [{'id': 'w', 'components': {'Aim': {'target': 'b/left/barrel'}}},"
                 "{'id': 'a', 'prefab': 'ship.json'}, {'id': 'b', 'prefab': 'ship.json'}]}");
    g_assert_cmpuint(tp_world_count(f->world), ==, 13);
    g_assert_cmpstr(tp_name(f->world, entity(f, "a/left")), ==, "Gun");
    g_assert_cmpuint(tp_parent(f->world, entity(f, "a/left/barrel")), ==, entity(f, "a/left"));
    g_assert_cmpuint(tp_next_sibling(f->world, entity(f, "a/right")), ==, entity(f, "a/Flag"));
    g_assert_cmpint(tp_get(f->world, entity(f, "a/left/barrel"), Look)->layer, ==, 3);
    g_assert_cmpint(tp_get(f->world, entity(f, "a/right/barrel"), Look)->layer, ==, 0);

    g_assert_cmpuint(target_of(f, "w"), ==, entity(f, "b/left/barrel"));
    g_assert_cmpuint(target_of(f, "a"), ==, entity(f, "a/left/barrel"));
    g_assert_cmpuint(target_of(f, "b/left"), ==, entity(f, "b/left/barrel"));
    g_assert_cmpuint(target_of(f, "b/right"), ==, entity(f, "b"));
    size_t size;
    const TpEntity *others =
        tp_list_items(f->store, tp_get(f->world, entity(f, "b/right"), Aim)->others, &size);
    g_assert_cmpuint(others[0], ==, entity(f, "b/right"));

    assert_contains(scene_text(f),
                    "{'id': 'a', 'order': 2, 'prefab': 'ship.json', 'components': {\n    }}");
    assert_lacks(scene_text(f), "'id': 'a/");
    assert_round_trip(f);
}

static void override_much(Fixture *f)
{
    put_ship(f);
    load_text(f, "{'entities': [{'id': 'a', 'prefab': 'ship.json'}]}");
    g_assert_true(set(f, "a",
                      "{'removed': ['Frozen'], 'components': {'Transform': "
                      "{'position': [1, 2], 'rotation': 0}, 'Look': {}}}",
                      NULL));
    g_assert_true(set(f, "a/left/barrel", "{'parent': 'a', 'name': 'Loose'}", NULL));
    g_assert_true(set(f, "a/left", "{'parent': 'a/left/barrel'}", NULL));
    g_assert_cmpuint(create(f, "{'id': 'x', 'parent': 'a/Flag', 'prefab': 'gun.json'}", NULL), !=,
                     0);
    tp_destroy(f->world, entity(f, "a/right"));
}

static void test_only_overrides_are_stored(Fixture *f)
{
    override_much(f);
    const char *text = scene_text(f);
    assert_contains(text, "'removed': ['Frozen'], 'components': {\n      'Look': {},\n"
                          "      'Transform': {'position': [1, 2], 'rotation': 0}\n");
    assert_contains(text, "{'id': 'a/right', 'removed': true}");
    assert_lacks(text, "a/right/barrel");
    assert_lacks(text, "Aim");
    assert_round_trip(f);
    g_assert_cmpuint(tp_world_count(f->world), ==, 6);
    g_assert_cmpuint(tp_parent(f->world, entity(f, "a/left")), ==, entity(f, "a/left/barrel"));

    /* What was not overridden follows the prefab. */
    put_file(f, "gun.json", "{'children': [{'id': 'barrel', 'Look': {'size': [5, 5]}}]}");
    assert_round_trip(f);
    g_assert_cmpfloat(tp_get(f->world, entity(f, "a/left/barrel"), Look)->size.x, ==, 5);
}

static void test_overrides_in_any_order(Fixture *f)
{
    put_ship(f);
    load_text(f, "{'entities': [{'id': 'g/barrel', 'name': 'First'}, "
                 "{'id': 'g', 'prefab': 'gun.json'}]}");
    g_assert_cmpstr(tp_name(f->world, entity(f, "g/barrel")), ==, "First");
    g_assert_cmpuint(tp_parent(f->world, entity(f, "g/barrel")), ==, entity(f, "g"));

    assert_refused(f,
                   "{'entities': [{'id': 'g', 'prefab': 'gun.json'}, {'id': 'g/barrel'},"
                   "{'id': 'g/barrel'}]}",
                   "duplicate id `g/barrel`");
    assert_refused(f,
                   "{'entities': [{'id': 'g', 'prefab': 'gun.json'}, {'id': 'x', 'parent':"
                   "'g/barrel'}, {'id': 'g/barrel', 'removed': true}]}",
                   "`x` still lies under it");
}

static void test_overrides_outlast_their_child(Fixture *f)
{
    put_file(f, "gun.json", "{}");
    g_assert_true(try_text(f, "{'entities': [{'id': 'g', 'prefab': 'gun.json'},\n"
                              "{'id': 'g/barrel', 'name': 'Mine'}]}"));
    assert_contains(f->messages, "s.json:2: warning: gun.json has no child `barrel`");
    g_assert_cmpuint(tp_world_count(f->world), ==, 1);
    g_assert_true(tp_scene_save(f->scene, NULL, NULL, NULL));

    put_ship(f);
    g_assert_true(open_scene(f, "s.json"));
    g_assert_cmpstr(tp_name(f->world, entity(f, "g/barrel")), ==, "Mine");
}

static void test_child_outlives_its_instance(Fixture *f)
{
    put_ship(f);
    load_text(f, "{'entities': [{'id': 'g', 'prefab': 'gun.json'}]}");
    g_assert_true(set(f, "g/barrel", "{'parent': null}", NULL));
    assert_round_trip(f);
    g_assert_cmpuint(tp_parent(f->world, entity(f, "g/barrel")), ==, 0);
    tp_destroy(f->world, entity(f, "g"));
    assert_round_trip(f);
    g_assert_cmpfloat(tp_get(f->world, entity(f, "g/barrel"), Look)->size.y, ==, 9);
}

static void test_cycles_and_limits(Fixture *f)
{
    put_file(f, "a.json", "{'children': [{'prefab': 'b.json'}]}");
    put_file(f, "b.json", "{\n'prefab': 'a.json'}");
    assert_refused(f, "{'entities': [{'prefab': 'a.json'}]}",
                   "b.json:2: prefab `a.json`: it contains itself, in a cycle: "
                   "a.json -> b.json -> a.json");

    /* Each holds four of the next: 4^39 entities, were they made. */
    for (int i = 0; i < 40; i++) {
        g_autofree char *name = g_strdup_printf("%d.json", i);
        g_autofree char *next = g_strdup_printf("{'prefab': '%d.json'}", i + 1);
        g_autofree char *text =
            g_strdup_printf("{'children': [%s,%s,%s,%s]}", next, next, next, next);
        put_file(f, name, i < 39 ? text : "{}");
    }
    assert_refused(f, "{'entities': [{'prefab': '0.json'}]}", "the limit is 32 prefabs");
    assert_refused(f, "{'entities': [{'prefab': '20.json'}]}", "the limit for a prefab is 65536");
}

static void test_saving_a_tree(Fixture *f)
{
    override_much(f);
    g_assert_cmpuint(create(f, "{'id': 'far'}", NULL), !=, 0);
    g_assert_true(set(f, "x/barrel",
                      "{'components': {'Aim': {'target': 'a', 'others': ['far', "
                      "'a/Flag']}}}",
                      NULL));
    g_autoptr(GError) error = NULL;
    tp_prefab_save(f->scene, f->world, entity(f, "a"), "new/mine.json", &error);
    g_assert_no_error(error);
    assert_contains(file_text(f, "new/mine.json"), "'prefab': 'ship.json'");
    assert_contains(file_text(f, "new/mine.json"), "{'target': '.', 'others': [null, 'Flag']}");
    g_assert_false(tp_prefab_save(f->scene, f->world, entity(f, "a"), "ship.json", &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_EXISTS);

    load_text(f, "{'entities': [{'id': 'm', 'prefab': 'new/mine.json'}]}");
    g_assert_cmpuint(tp_world_count(f->world), ==, 6);
    g_assert_false(tp_has(f->world, entity(f, "m"), Frozen));
    g_assert_cmpuint(tp_parent(f->world, entity(f, "m/left")), ==, entity(f, "m/left/barrel"));
    g_assert_cmpuint(tp_parent(f->world, entity(f, "m/x")), ==, entity(f, "m/Flag"));
    g_assert_cmpuint(target_of(f, "m/x/barrel"), ==, entity(f, "m"));

    /* A branch of an instance stands alone. */
    g_assert_true(tp_prefab_save(f->scene, f->world, entity(f, "m/x"), "branch.json", NULL));
    load_text(f, "{'entities': [{'id': 'b', 'prefab': 'branch.json'}]}");
    g_assert_cmpuint(target_of(f, "b"), ==, entity(f, "b/barrel"));
}

static char *instance_in_full(Fixture *f, const char *prefab)
{
    g_autofree char *text = g_strdup_printf("{'entities': [{'id': 'i', 'prefab': '%s'}]}", prefab);
    load_text(f, text);
    g_assert_true(tp_scene_dump(f->scene, f->world, full_path(f, "dump.json"), NULL, NULL));
    return g_strdup(file_text(f, "dump.json"));
}

static void test_xml_means_the_same(Fixture *f)
{
    put_ship(f);
    put_file(f, "p.xml",
             "\xef\xbb\xbf<?xml version='1.0'?>\r\n<!-- a ship -->\r\n<Entity TYPE='A &amp; B'>\r\n"
             "<transform X='20' rotation='1.5'/><entity id='g' prefab='gun.json' removed='Aim'/>"
             "<LOOK file='ship' h='16' color='#ff0000'/><frozen/>"
             "<everything flag='true' v3='1 2 3' box='1,2,3,4' powers='fire|ice' target='g/barrel'"
             " path='[[1, 2]]' words='a b' friends=''/>"
             "<children><entity name='Last'/></children></Entity>");
    put_file(f, "p.json",
             "{'name': 'A & B', 'Transform': {'position': [20, 0], 'rotation': 1.5}, 'Frozen': {},"
             "'Look': {'textureName': 'ship', 'size': [32, 16], 'color': [255, 0, 0]},"
             "'Everything': {'flag': true, 'v3': [1, 2, 3], 'box': [1, 2, 3, 4], 'powers': 3,"
             " 'target': 'g/barrel', 'path': [[1, 2]], 'words': ['a', 'b']}, 'children': ["
             "{'id': 'g', 'prefab': 'gun.json', 'removed': ['Aim']}, {'name': 'Last'}]}");
    g_autofree char *from_xml = instance_in_full(f, "p.xml");
    g_autofree char *from_json = instance_in_full(f, "p.json");
    g_assert_cmpstr(from_xml, ==, from_json);
}

static void test_xml_problems(Fixture *f)
{
    static const char *const cases[][2] = {
        {"<entity>\n<entity/>\n<transform x='0,5'/>\n</entity>",
         "p.xml:3: Transform.position: the comma"},
        {"<entity>\n<transform x='1' x='2'/>\n</entity>", "p.xml:2: duplicate key"},
        {"<entity>\n<transform x='1' position='2 3'/></entity>", "p.xml:2: duplicate key"},
        {"<entity>\n<look/>\n<Look/></entity>", "p.xml:3: duplicate component"},
        {"<entity>\n<everything box='0,5 1,5'/></entity>", "p.xml:2: Everything.box"},
        {"<entity>\n<transform scale='0,5'/></entity>", "p.xml:2: warning: scale='0,5' is read as"},
        {"<entity>\n<trasform/>\n</entity>", "p.xml:2: warning: unknown component `trasform`; did"},
        {"<entity typ='a'/>", "p.xml:1: warning: unknown attribute `typ`; did you mean `type`?"},
        {"<entity>\n<look>red</look></entity>", "p.xml:2: warning: text inside <look>"},
        {"<entity>\n<look>\n</entity>", "p.xml:3: Element"},
        {"<entity version='2'/>", "p.xml:1: the file has version 2"},
        {"<entity/>\n<entity/>", "p.xml:2: expected exactly one <entity>"},
        {"<?xml version='1.0'?>", "p.xml:1: expected exactly one <entity>"},
        {"", "p.xml:1: "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
        put_file(f, "p.xml", cases[i][0]);
        bool fine = tp_prefab_check(f->store, f->project, "p.xml", diagnostics);
        g_autofree char *messages = tp_diagnostics_text(diagnostics);
        assert_contains(messages, cases[i][1]);
        g_assert_cmpint(fine, ==, strstr(cases[i][1], "warning") != NULL);
    }

    g_autoptr(GString) deep = g_string_new(NULL);
    for (int i = 0; i < 100000; i++)
        g_string_append(deep, "<entity>");
    put_file(f, "p.xml", deep->str);
    assert_refused(f, "{'entities': [{'prefab': 'p.xml'}]}", "p.xml:1: nested too deeply");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/prefab/nested-instances", test_nested_instances);
    add_test("/prefab/only-overrides-are-stored", test_only_overrides_are_stored);
    add_test("/prefab/overrides-in-any-order", test_overrides_in_any_order);
    add_test("/prefab/overrides-outlast-their-child", test_overrides_outlast_their_child);
    add_test("/prefab/child-outlives-its-instance", test_child_outlives_its_instance);
    add_test("/prefab/cycles-and-limits", test_cycles_and_limits);
    add_test("/prefab/saving-a-tree", test_saving_a_tree);
    add_test("/prefab/xml-means-the-same", test_xml_means_the_same);
    add_test("/prefab/xml-problems", test_xml_problems);
    return g_test_run();
}
