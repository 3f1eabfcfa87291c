#include "properties.h"

TpStore *fuzz_store(void)
{
    static TpStore *store;
    if (!store)
        store = tp_store_new(0, NULL);
    tp_store_collect(store, false);
    return store;
}

const TpProject *fuzz_project(void)
{
    static TpProject *project;
    if (!project) {
        g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
        project = tp_project_load(PROJECT, diagnostics);
    }
    return project;
}

static TpScene *load(GBytes *text, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpScene *scene = tp_scene_parse(fuzz_store(), fuzz_project(), "fuzz.json", text, diagnostics);
    g_assert_true(tp_diagnostics_check(diagnostics, error) == (scene != NULL));
    g_autofree char *messages = tp_diagnostics_text(diagnostics);
    g_assert_true(g_utf8_validate(messages, -1, NULL));
    return scene;
}

static void assert_writes(const TpScene *scene, const char *wanted)
{
    g_assert_true(tp_world_check(scene->world, NULL));
    g_autoptr(GString) text = g_string_new(NULL);
    tp_scene_write(scene, text);
    g_assert_cmpstr(text->str, ==, wanted);
}

static void restore_into(TpScene *to, const TpScene *from)
{
    g_autoptr(GArray) entities = tp_world_entities(from->world);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree TpEntityState *states = g_new(TpEntityState, entities->len);
    for (unsigned i = 0; i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        TpIdBuffer unused;
        g_ptr_array_add(texts, tp_entity_capture(from->world, entity));
        states[i] = (TpEntityState){tp_id(from->world, entity, unused), texts->pdata[i]};
    }
    g_autoptr(GError) error = NULL;
    tp_world_clear(to->world, NULL, 0);
    tp_entities_restore(to, to->world, states, entities->len, &error);
    g_assert_no_error(error);
}

void check_scene(GBytes *text)
{
    g_autoptr(TpScene) scene = load(text, NULL);
    if (!scene)
        return;
    g_autoptr(GString) saved = g_string_new(NULL);
    tp_scene_write(scene, saved);

    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(saved->str, saved->len);
    g_autoptr(TpScene) again = load(bytes, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(tp_world_count(again->world), ==, tp_world_count(scene->world));
    assert_writes(again, saved->str);

    restore_into(again, scene);
    assert_writes(again, saved->str);
}
