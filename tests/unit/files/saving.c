/* Saves that fail or are cut short, and project files. */
#include "fixture.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static unsigned count_files(Fixture *f)
{
    g_autoptr(GDir) entries = g_dir_open(f->folder, 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(entries))
        count++;
    return count;
}

static bool save_cells(Fixture *f, const char *text, GError **error)
{
    g_autoptr(GBytes) cells = g_bytes_new(text, strlen(text));
    return tp_scene_save(f->scene, NULL, cells, error);
}

static void assert_loads_cells(Fixture *f, const char *path, const char *text)
{
    g_assert_true(open_scene(f, path));
    g_assert_cmpstr(g_bytes_get_data(f->scene->cells, NULL), ==, text);
}

static void test_mode_and_links_are_kept(Fixture *f)
{
    put_file(f, "real/file", "old");
    g_assert_cmpint(chmod(full_path(f, "real/file"), 0640), ==, 0);
    g_assert_cmpint(symlink("real/file", full_path(f, "link")), ==, 0);
    g_assert_true(tp_file_save(full_path(f, "link"), "new", 3, NULL));
    g_assert_true(g_file_test(full_path(f, "link"), G_FILE_TEST_IS_SYMLINK));
    g_assert_cmpstr(file_text(f, "real/file"), ==, "new");
    struct stat status;
    g_assert_cmpint(stat(full_path(f, "real/file"), &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0777, ==, 0640);
}

static void test_read_only(Fixture *f)
{
    load_text(f, "{'sand': {}}");
    g_assert_true(save_cells(f, "old", NULL));
    const char *const files[] = {"s.json", "s.sand"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_cmpint(chmod(full_path(f, files[i]), 0444), ==, 0);
        g_assert_false(save_cells(f, "new", &error));
        assert_contains(error->message, "read-only");
        g_assert_cmpint(chmod(full_path(f, files[i]), 0644), ==, 0);
        assert_loads_cells(f, "s.json", "old");
        g_assert_cmpuint(count_files(f), ==, 3);
    }
}

/* A limit on the size of files stops a write half way, as a full disk does. */
static void test_full_disk(Fixture *f)
{
    load_text(f, "{'sand': {}}");
    g_assert_true(save_cells(f, "old", NULL));
    g_autofree char *old_text = g_strdup(file_text(f, "s.json"));
    g_assert_cmpuint(create(f, "{'id': 'a'}", NULL), !=, 0);

    struct rlimit normal;
    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &normal), ==, 0);
    signal(SIGXFSZ, SIG_IGN);
    const rlim_t limits[] = {2, 64}; /* too small for the cells; and for the scene only */
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(GError) error = NULL;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limits[i], normal.rlim_max});
        bool saved = save_cells(f, "new", &error);
        setrlimit(RLIMIT_FSIZE, &normal);
        g_assert_false(saved);
        assert_contains(error->message, "not saved, and left as it was");
        g_assert_cmpstr(file_text(f, "s.json"), ==, old_text);
        g_assert_cmpstr(file_text(f, "s.sand"), ==, "old");
        g_assert_cmpuint(count_files(f), ==, 3);
    }
}

static void test_save_cut_short(Fixture *f)
{
    load_text(f, "{'sand': {}}");
    g_assert_true(save_cells(f, "old", NULL));

    /* Before the scene was renamed: all is as it was. */
    put_file(f, "s.sand.new", "new");
    assert_loads_cells(f, "s.json", "old");

    /* After: the load finishes the save. */
    g_assert_true(save_cells(f, "new", NULL));
    put_file(f, "s.sand.new", "new");
    put_file(f, "s.sand", "old");
    assert_loads_cells(f, "s.json", "new");
    g_assert_cmpstr(file_text(f, "s.sand"), ==, "new");
    g_assert_cmpuint(count_files(f), ==, 3);

    put_file(f, "s.sand", "damaged");
    g_assert_false(open_scene(f, "s.json"));
    assert_contains(f->messages, "s.json:5: cells `s.sand`: does not match the scene`s checksum");
    g_assert_cmpint(remove(full_path(f, "s.sand")), ==, 0);
    g_assert_false(open_scene(f, "s.json"));

    g_assert_true(try_text(f, "{'sand': {'cells': 's.sand'}}"));
    assert_contains(f->messages, "warning: cells `s.sand`: no such file");
}

static void test_copied_scene_gets_its_own_cells(Fixture *f)
{
    load_text(f, "{'sand': {}}");
    g_assert_true(save_cells(f, "first", NULL));
    put_file(f, "copy.json", file_text(f, "s.json"));
    assert_loads_cells(f, "copy.json", "first");
    g_assert_true(save_cells(f, "second", NULL));
    assert_loads_cells(f, "s.json", "first");
    assert_loads_cells(f, "copy.json", "second");
}

static void test_bad_destinations(Fixture *f)
{
    load_text(f, "{}");
    put_file(f, "folder.json/file", "");
    const char *const paths[] = {"../s.json", "project.json", "p.xml", "folder.json", "", "."};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        g_assert_false(tp_scene_save(f->scene, paths[i], NULL, NULL));
    g_assert_cmpstr(f->scene->path, ==, "s.json");

    g_assert_cmpint(mkfifo(full_path(f, "pipe.json"), 0600), ==, 0);
    g_assert_false(open_scene(f, "pipe.json"));
    assert_contains(f->messages, "pipe.json: is not a regular file");
}

static void test_project(Fixture *f)
{
    g_assert_true(g_str_has_prefix(f->project->name, "tephra files 砂"));
    g_assert_cmpstr(f->project->scene, ==, "scenes/main.json");
    g_assert_cmpint(f->project->window.size.x, ==, 1280);

    put_file(f, "project.json",
             "{'Name': 'cave', 'backend': 'Vulkan', 'scene': 'a\\\\b.json', 'icon': [1.0],\n"
             "'window': {'size': ['640', 480], 'title': 'Cave'}}");
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpProject) project = tp_project_load(full_path(f, "project.json"), diagnostics);
    g_assert_cmpuint(diagnostics->warnings, ==, 3);
    g_assert_true(tp_project_save(project, NULL));
    assert_contains(file_text(f, "project.json"),
                    "{\n  'version': 1,\n  'name': 'cave',\n  'scene': 'a/b.json',\n"
                    "  'backend': 'vulkan',\n  'effects': 'auto',\n"
                    "  'window': {'size': [640, 480], "
                    "'fullscreen': false, 'vsync': true, 'title': 'Cave'},\n"
                    "  'icon': [1.0]\n}\n");

    put_file(f, "project.json", "{\n'version': 7}");
    g_assert_null(tp_project_load(f->folder, diagnostics));
    g_autoptr(GError) error = NULL;
    g_assert_false(tp_diagnostics_check(diagnostics, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_VERSION);
    assert_contains(error->message, "project.json:2: the file has version 7");

    put_file(f, "other/file", "");
    g_assert_null(tp_project_load(full_path(f, "other"), diagnostics));
    g_assert_null(tp_project_load(full_path(f, "nowhere"), diagnostics));
    g_autofree char *messages = tp_diagnostics_text(diagnostics);
    assert_contains(messages, "other: not a project");
    assert_contains(messages, "nowhere: no project here");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/save/mode-and-links-are-kept", test_mode_and_links_are_kept);
    add_test("/save/read-only", test_read_only);
    add_test("/save/full-disk", test_full_disk);
    add_test("/save/cut-short", test_save_cut_short);
    add_test("/save/copied-scene-gets-its-own-cells", test_copied_scene_gets_its_own_cells);
    add_test("/save/bad-destinations", test_bad_destinations);
    add_test("/project/read-and-written", test_project);
    return g_test_run();
}
