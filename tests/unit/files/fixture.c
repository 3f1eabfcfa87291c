#include "fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

static int remove_entry(const char *path, const struct stat *status, int sort, struct FTW *walk)
{
    return remove(path);
}

static void run_test(const void *data)
{
    void (*test)(Fixture *) = (void (*)(Fixture *))data;
    g_autoptr(GError) error = NULL;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    Fixture f = {.folder = g_dir_make_tmp("tephra files 砂 XXXXXX", &error)};
    g_assert_no_error(error);
    f.store = tp_store_new(0, &error);
    g_assert_no_error(error);
    put_file(&f, "project.json", "{}");
    f.project = tp_project_load(f.folder, diagnostics);
    g_assert_nonnull(f.project);

    test(&f);

    if (f.scene)
        g_assert_true(tp_world_check(f.world, NULL));
    tp_scene_free(f.scene);
    tp_project_free(f.project);
    tp_store_free(f.store);
    g_assert_cmpint(nftw(f.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS), ==, 0);
    g_free(f.folder);
    g_free(f.messages);
    g_free(f.text);
}

void add_test(const char *path, void (*test)(Fixture *f))
{
    g_test_add_data_func(path, (const void *)test, run_test);
}

char *requote(const char *text)
{
    return g_strdelimit(g_strdelimit(g_strdup(text), "'", '"'), "`", '\'');
}

static const char *hold(Fixture *f, char *text)
{
    g_free(f->text);
    f->text = text;
    return text;
}

const char *full_path(Fixture *f, const char *path)
{
    return hold(f, g_build_filename(f->folder, path, NULL));
}

void put_bytes(Fixture *f, const char *path, const void *data, size_t size)
{
    g_autofree char *file = g_build_filename(f->folder, path, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
    g_assert_true(g_file_set_contents(file, data, (gssize)size, NULL));
}

void put_file(Fixture *f, const char *path, const char *text)
{
    g_autofree char *quoted = requote(text);
    put_bytes(f, path, quoted, strlen(quoted));
}

const char *file_text(Fixture *f, const char *path)
{
    char *text = NULL;
    g_file_get_contents(full_path(f, path), &text, NULL, NULL);
    return hold(f, text);
}

bool open_scene(Fixture *f, const char *path)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpScene *scene = tp_scene_load(f->store, f->project, path, diagnostics);
    g_free(f->messages);
    f->messages = tp_diagnostics_text(diagnostics);
    g_assert_cmpint(scene != NULL, ==, diagnostics->errors == 0);
    if (!scene)
        return false;
    tp_scene_free(f->scene);
    f->scene = scene;
    f->world = scene->world;
    /* Whatever a scene needs must be held where the collector looks. */
    tp_store_collect(f->store, true);
    return true;
}

bool try_text(Fixture *f, const char *text)
{
    put_file(f, "s.json", text);
    return open_scene(f, "s.json");
}

void load_text(Fixture *f, const char *text)
{
    try_text(f, text);
    g_assert_cmpstr(f->messages, ==, "");
}

void assert_refused(Fixture *f, const char *text, const char *message)
{
    if (try_text(f, text))
        g_error("loaded, but should have said <%s>: %s", message, text);
    assert_contains(f->messages, message);
}

const char *scene_text(Fixture *f)
{
    GString *out = g_string_new(NULL);
    tp_scene_write(f->scene, out);
    return hold(f, g_string_free(out, false));
}

void assert_round_trip(Fixture *f)
{
    g_autofree char *first = g_strdup(scene_text(f));
    put_bytes(f, "again.json", first, strlen(first));
    if (!open_scene(f, "again.json"))
        g_error("does not load again: %s%s", f->messages, first);
    g_assert_cmpstr(scene_text(f), ==, first);
}

TpEntity entity(Fixture *f, const char *id)
{
    TpEntity found = tp_find_id(f->world, id);
    if (!found)
        g_error("no entity '%s' in %s", id, scene_text(f));
    return found;
}

static JsonNode *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *quoted = requote(text);
    JsonNode *node = tp_json_from_text(quoted, -1, &error);
    g_assert_no_error(error);
    return node;
}

TpEntity create(Fixture *f, const char *json, GError **error)
{
    g_autoptr(JsonNode) node = parse(json);
    return tp_entity_create(f->scene, f->world, node, NULL, error);
}

bool set(Fixture *f, const char *id, const char *json, GError **error)
{
    g_autoptr(JsonNode) node = parse(json);
    return tp_entity_set(f->scene, f->world, entity(f, id), node, error);
}

void assert_contains(const char *text, const char *part)
{
    g_autofree char *quoted = requote(part);
    if (!strstr(text, quoted))
        g_error("<%s> is not in <%s>", quoted, text);
}

void assert_lacks(const char *text, const char *part)
{
    g_autofree char *quoted = requote(part);
    if (strstr(text, quoted))
        g_error("<%s> should not be in <%s>", quoted, text);
}
