/* Single entities from and to JSON, and the states that undo is made of. */
#include "fixture.h"

#include <string.h>

static void load_level(Fixture *f)
{
    put_file(f, "gun.json",
             "{'Aim': {'target': 'barrel'}, 'Frozen': {}, 'children': [{'id': 'barrel', 'Look': {},"
             " 'children': [{'id': 'tip', 'Aim': {'others': ['.']}}]}]}");
    g_assert_true(try_text(f,
                           "{'entities': [{'id': 'a', 'name': 'A', 'note': 1, 'components': {"
                           "'Magic': {'x': 1.0}, 'Look': {'layer': 2, 'shine': 3}}},"
                           "{'id': 'b', 'parent': 'a', 'components': {'Aim': {'target': 'g/tip'}}},"
                           "{'id': 'g', 'prefab': 'gun.json'}]}"));
}

static void test_set_keeps_the_rest(Fixture *f)
{
    load_level(f);
    g_assert_true(set(f, "b",
                      "{'name': 'B', 'parent': '', 'components': {'Look': {'size': {'y': 5}},"
                      " 'Aim': {'others': ['b']}}}",
                      NULL));
    g_autoptr(GString) out = g_string_new(NULL);
    tp_entity_write(f->scene, f->world, entity(f, "b"), out);
    g_autofree char *wanted = requote(
        "{'id': 'b', 'name': 'B', 'order': 3, 'components': {'Aim': {'target': 'g/tip', 'others': "
        "['b']}, 'Look': {'textureName': 'Square', 'size': [32, 5], 'color': [255, 255, 255, 255], "
        "'layer': 0, 'opacity': 0.1}}}");
    g_assert_cmpstr(out->str, ==, wanted);

    /* What is written can be set again, and changes nothing. */
    g_assert_true(set(f, "g", "{'removed': ['Frozen']}", NULL));
    g_autofree char *before = g_strdup(scene_text(f));
    tp_entity_write(f->scene, f->world, entity(f, "g"), g_string_truncate(out, 0));
    g_assert_true(set(f, "g", out->str, NULL));
    g_assert_cmpstr(scene_text(f), ==, before);

    g_assert_true(set(f, "a", "{'removed': ['magic', 'Look']}", NULL));
    g_assert_true(set(f, "a", "{'components': {'Look': {}}}", NULL));
    assert_lacks(scene_text(f), "Magic");
    assert_lacks(scene_text(f), "shine");
}

static bool refuse_ghosts(void *context, const char *sort, const char *name, TpSeverity *severity,
                          GError **error)
{
    *severity = g_str_equal(name, "ghost") ? TP_SEVERITY_ERROR : TP_SEVERITY_WARNING;
    return g_str_equal(name, "ship") || tp_fail(error, TP_ERROR_NOT_FOUND, "no %s %s", sort, name);
}

static void test_assets_are_vetted(Fixture *f)
{
    f->project->check_asset = refuse_ghosts;
    load_text(f, "{'entities': [{'id': 'a', 'components': {'Look': {'file': 'ship'}}}]}");
    g_assert_false(set(f, "a", "{'components': {'Look': {'file': 'ghost'}}}", NULL));
    g_assert_true(set(f, "a", "{'components': {'Look': {'file': 'shade'}}}", NULL));
    assert_round_trip(f);
    assert_contains(f->messages, "again.json:7: warning: no texture shade");
    assert_refused(f, "{'entities': [{'components':\n{'Look': {'file': 'ghost'}}}]}",
                   "s.json:2: no texture ghost");
}

static void test_failures_change_nothing(Fixture *f)
{
    /* A NULL id creates. */
    static const char *const cases[][3] = {
        {"a", "{'name': 'Z', 'components': {'Frozen': {}, 'Look': {'layer': 99}}}", "out of range"},
        {"a", "{'name': 'Z', 'components': {'Lok': {}}}", "did you mean `Look`?"},
        {"a", "{'components': {'Look': {'layer': 1, 'sise': [1, 1]}}}", "did you mean `size`?"},
        {"a", "{'nmae': 'Z'}", "did you mean `name`?"},
        {"a", "{'Look': {}}", "belongs inside"},
        {"a", "{'name': 'Z', 'parent': 'b'}", "ancestor"},
        {"a", "{'name': 'Z', 'parent': 'x'}", "no entity has the id `x`"},
        {"a", "{'components': {'Aim': {'target': 'x'}}}", "no entity has the id `x`"},
        {"a", "{'components': {'TpKept': {}}}", "unknown component"},
        {"a", "{'removed': ['Magic', 'Frozen']}", "has no component `Frozen`"},
        {"a", "{'prefab': 'gun.json'}", "prefab"},
        {"a", "[]", "expected an object"},
        {NULL, "{'id': 'a'}", "duplicate id"},
        {NULL, "{'id': 'g/x'}", "kept for the children"},
        {NULL, "{'id': '@9.1'}", "kept for entities made in play"},
        {NULL, "{'prefab': 'none.json'}", "none.json"},
        {NULL, "{'prefab': 'gun.json', 'components': {'Look': 5}}", "expected an object"},
        {NULL, "{'id': 'n', 'prefab': 'gun.json', 'components': {'Aim': {'target': 'n/x'}}}",
         "n/x"},
    };
    load_level(f);
    g_autofree char *before = g_strdup(scene_text(f));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(cases[i][0] ? set(f, cases[i][0], cases[i][1], &error)
                                   : create(f, cases[i][1], &error) != 0);
        assert_contains(error->message, cases[i][2]);
        g_assert_cmpstr(scene_text(f), ==, before);
    }
}

static void test_mended_prefab_is_read_again(Fixture *f)
{
    load_text(f, "{}");
    put_file(f, "p.json", "{'children': [{'id': 'c'}, {'Look': 5}]}");
    g_assert_cmpuint(create(f, "{'prefab': 'p.json'}", NULL), ==, 0);
    put_file(f, "p.json", "{'children': [{'id': 'c'}]}");
    g_assert_cmpuint(
        create(f, "{'id': 'n', 'prefab': 'p.json', 'components': {'Aim': {'target': 'n/c'}}}",
               NULL),
        !=, 0);
    g_assert_cmpuint(tp_get(f->world, entity(f, "n"), Aim)->target, ==, entity(f, "n/c"));
    g_assert_cmpuint(tp_world_count(f->world), ==, 2);
}

static void test_full_arena(Fixture *f)
{
    tp_store_free(f->store);
    f->store = tp_store_new((size_t)16 << 20, NULL);
    load_level(f);
    g_autofree char *before = g_strdup(scene_text(f));
    g_autofree char *huge = g_strnfill((size_t)16 << 20, 'x');
    g_autofree char *json = g_strdup_printf("{'parent': 'g', 'order': 9, 'name': '%s'}", huge);
    g_autoptr(GError) error = NULL;
    g_assert_false(set(f, "b", json, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_LIMIT);
    g_assert_cmpuint(create(f, json, NULL), ==, 0);
    g_assert_cmpstr(scene_text(f), ==, before);
}

static void test_referrers(Fixture *f)
{
    load_level(f);
    g_autoptr(GArray) referring = tp_entities_referring(f->world, entity(f, "g"));
    g_assert_cmpuint(referring->len, ==, 1);
    g_assert_cmpuint(g_array_index(referring, TpEntity, 0), ==, entity(f, "b"));
}

/* id -> state */
static GHashTable *capture_all(Fixture *f)
{
    GHashTable *states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) entities = tp_world_entities(f->world);
    for (unsigned i = 0; i < entities->len; i++) {
        TpEntity each = g_array_index(entities, TpEntity, i);
        TpIdBuffer buffer;
        g_hash_table_insert(states, g_strdup(tp_id(f->world, each, buffer)),
                            tp_entity_capture(f->world, each));
    }
    return states;
}

/* Restores only the states that differ, as a change record would. */
static void go_between(Fixture *f, GHashTable *from, GHashTable *to)
{
    g_autoptr(GArray) batch = g_array_new(false, false, sizeof(TpEntityState));
    GHashTableIter each;
    void *id, *state;
    for (g_hash_table_iter_init(&each, to); g_hash_table_iter_next(&each, &id, &state);) {
        if (g_strcmp0(g_hash_table_lookup(from, id), state) != 0)
            g_array_append_vals(batch, &(TpEntityState){id, state}, 1);
    }
    for (g_hash_table_iter_init(&each, from); g_hash_table_iter_next(&each, &id, NULL);) {
        if (!g_hash_table_contains(to, id))
            g_array_append_vals(batch, &(TpEntityState){id, NULL}, 1);
    }
    g_autoptr(GError) error = NULL;
    tp_entities_restore(f->scene, f->world, (TpEntityState *)batch->data, batch->len, &error);
    g_assert_no_error(error);
}

static char *random_id(Fixture *f, GRand *random)
{
    g_autoptr(GArray) entities = tp_world_entities(f->world);
    TpEntity chosen = g_array_index(entities, TpEntity, g_rand_int(random) % entities->len);
    TpIdBuffer buffer;
    return g_strdup(tp_id(f->world, chosen, buffer));
}

/* Some of these are refused, which is part of the test. */
static void edit_at_random(Fixture *f, GRand *random, int serial)
{
    static const char *const changes[] = {
        "{'parent': '%s'}",
        "{'parent': null, 'name': '%s'}",
        "{'order': 0.5, 'components': {'Aim': {'target': '%s'}}}",
        "{'components': {'Look': {'layer': 1}, 'Aim': {'others': ['%s']}}}",
        "{'removed': ['Aim'], 'name': '%s'}",
    };
    g_autofree char *fresh = g_strdup_printf("{'id': 'n%d', 'prefab': 'gun.json'}", serial);
    unsigned choice = g_rand_int(random) % (G_N_ELEMENTS(changes) + 2);
    if (choice == G_N_ELEMENTS(changes) || tp_world_count(f->world) == 0) {
        g_assert_cmpuint(create(f, fresh, NULL), !=, 0);
        return;
    }
    g_autofree char *id = random_id(f, random);
    g_autofree char *other = random_id(f, random);
    if (choice > G_N_ELEMENTS(changes)) {
        tp_destroy(f->world, entity(f, id));
    } else {
        g_autofree char *json = g_strdup_printf(changes[choice], other);
        set(f, id, json, NULL);
    }
}

static void test_undo_and_redo(Fixture *f)
{
    enum {
        EDITS = 300
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GPtrArray) states =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    load_level(f);
    for (int i = 0; i <= EDITS; i++) {
        if (i > 0)
            edit_at_random(f, random, i);
        if (i % 10 == 0)
            assert_round_trip(f);
        g_ptr_array_add(states, capture_all(f));
        g_ptr_array_add(texts, g_strdup(scene_text(f)));
    }

    for (int i = EDITS; i > 0; i--) {
        g_autoptr(GHashTable) present = capture_all(f);
        go_between(f, present, states->pdata[i - 1]);
        g_assert_cmpstr(scene_text(f), ==, texts->pdata[i - 1]);
    }

    /* Forwards in a scene that has not read the prefab, as after a crash. */
    load_text(f, "{}");
    for (int i = 0; i <= EDITS; i++) {
        g_autoptr(GHashTable) present = capture_all(f);
        go_between(f, present, states->pdata[i]);
        g_assert_cmpstr(scene_text(f), ==, texts->pdata[i]);
    }
}

static void test_bad_states_change_nothing(Fixture *f)
{
    load_level(f);
    g_autofree char *before = g_strdup(scene_text(f));
    const char *bad[] = {"{", "{\"parent\": \"g\"}", "{\"components\": 3}"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        TpEntityState states[] = {{"g", NULL}, {"new", "{}"}, {"a", bad[i]}};
        g_assert_false(tp_entities_restore(f->scene, f->world, states, 3, NULL));
        g_assert_cmpstr(scene_text(f), ==, before);
    }
}

static void test_states_outlive_their_types(Fixture *f)
{
    load_text(f, "{}");
    TpEntityState state = {"a", "{\"components\": {\"Gone\": {\"speed\": 2}, \"Look\": "
                                "{\"size\": \"large\", \"layer\": 3, \"shine\": 4}}}"};
    g_assert_true(tp_entities_restore(f->scene, f->world, &state, 1, NULL));
    g_assert_nonnull(strstr(scene_text(f), "\"Gone\": {\"speed\": 2}"));
    g_assert_nonnull(strstr(scene_text(f), "\"Look\": {\"layer\": 3, \"shine\": 4}"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/edit/set-keeps-the-rest", test_set_keeps_the_rest);
    add_test("/edit/assets-are-vetted", test_assets_are_vetted);
    add_test("/edit/failures-change-nothing", test_failures_change_nothing);
    add_test("/edit/mended-prefab-is-read-again", test_mended_prefab_is_read_again);
    add_test("/edit/full-arena", test_full_arena);
    add_test("/edit/referrers", test_referrers);
    add_test("/states/undo-and-redo", test_undo_and_redo);
    add_test("/states/bad-ones-change-nothing", test_bad_states_change_nothing);
    add_test("/states/outlive-their-types", test_states_outlive_their_types);
    return g_test_run();
}
