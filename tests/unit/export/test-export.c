/* The parts of an export that are decided by text: the program's name, and scripts' literals. */
#include "export/destination.h"
#include "export/literals.h"
#include "export/needed.h"

#include <errno.h>
#include <glib/gstdio.h>

static void test_program_names(void)
{
    static const char *const cases[][2] = {
        {"Mój projekt: 砂", "Mój projekt: 砂"},
        {"-rf $HOME", "-rf $HOME"},
        {"", "_"},
        {".", "_."},
        {"..", "_.."},
        {"/etc/passwd", "_etc_passwd"},
        {"a/../../b", "a_.._.._b"},
        {"two\nlines\033", "two_lines_"},
        {"Tephra-Data", "_Tephra-Data"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = tp_program_name(cases[i][0]);
        g_autofree char *again = tp_program_name(name);
        g_assert_cmpstr(name, ==, cases[i][1]);
        g_assert_cmpstr(again, ==, name);
    }
    g_autoptr(GString) endless = g_string_new("x");
    while (endless->len < 1000)
        g_string_append(endless, "砂");
    g_autofree char *cut = tp_program_name(endless->str);
    g_assert_cmpuint(strlen(cut), ==, 253);
    g_assert_true(g_utf8_validate(cut, -1, NULL));
}

static void note_literal(void *found, const char *sort, const char *name, const char *file,
                         unsigned line)
{
    g_string_append_printf(found, "%s:%u %s %s;", file, line, sort, name);
}

static void test_literals(void)
{
    static const char *const cases[][2] = {
        {"tp_spawn_prefab(f(a, b), \"x\" \"y\", (V){1, 2});", "a.c:7 prefab xy;"},
        {"tp_data_text(game, \"x\", \"key\", \"otherwise\");", "a.c:7 data file x;"},
        {"tp_play_clip(game, e,\n a ? \"x\" : \"y\");", "a.c:8 clip x;a.c:8 clip y;"},
        {"tp_play_clip(game, e, pick(\"x\")); tp_play_clip(game, e, \"\");", ""},
        {"f(&(TpSound){\"x\", 1, .bus = \"ui\"});", "a.c:7 sound x;"},
        {"f(&(TpSandFilter){\"x\"}, (TpSandFilter){.with = 1, .material = \"y\"});",
         "a.c:7 material x;a.c:7 material y;"},
        {"TpMusic m = {.volume = 1, .name = \"x\"};", "a.c:7 music x;"},
        {"s->texture_name = tp_text(store, \"x\"); s->label = tp_text(store, \"y\");",
         "a.c:7 texture x;"},
        {"{.name = \"n\", .initial_text = \"x\", .initial = {1}, .asset = \"sound\"}, "
         "{.initial_text = \"y\"}, {.asset = \"font\"}",
         "a.c:7 sound x;"},
        {"char *all[] = {\"prefabs/a.xml\", \"prefabs/%d.json\", \"scenes/\", \"a.png\"};",
         "a.c:7 file prefabs/a.xml;"},
        {"c = '\"'; tp_push_scene(game, \"a\\\"\" \"\\101\", 0);", "a.c:7 scene a\"A;"},
        {"# 1 \"/usr/x.h\" 1\nf(\"assets/a.png\");\n# 20 \"b.h\" 2\n#pragma\nf(\"assets/b.png\");",
         "b.h:21 file assets/b.png;"},
        {")}] ( \"unended", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("# 7 \"a.c\"\n", cases[i][0], NULL);
        g_autoptr(GString) found = g_string_new(NULL);
        tp_find_asset_literals(text, note_literal, found);
        g_assert_cmpstr(found->str, ==, cases[i][1]);
    }
}

static bool note_needed(const char *name, void *names)
{
    g_string_append_printf(names, "%s;", name);
    return true;
}

/* A download that was cut short is an error, not a crash. */
static void test_needed(void)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_assert_true(tp_each_needed("/proc/self/exe", note_needed, names));
    g_assert_nonnull(strstr(names->str, "libglib-2.0.so.0;"));

    g_autofree char *bytes = NULL;
    g_autofree char *path = NULL;
    g_assert_true(g_file_get_contents("/proc/self/exe", &bytes, NULL, NULL));
    close(g_file_open_tmp(NULL, &path, NULL));
    for (gssize size = 0; size < 4096; size = size * 2 + 1) {
        g_assert_true(g_file_set_contents_full(path, bytes, size, 0, 0600, NULL));
        g_assert_false(tp_each_needed(path, note_needed, names));
        g_assert_cmpint(errno, ==, ENOEXEC);
    }
    g_unlink(path);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/export/program-names", test_program_names);
    g_test_add_func("/export/literals", test_literals);
    g_test_add_func("/export/needed", test_needed);
    return g_test_run();
}
