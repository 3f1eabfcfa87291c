/* The layout of panels, and the command lines of text editors. */
#include "dock/layout.h"
#include "kit/open-file.h"

#include <string.h>

static const TpDockable panels[] = {
    {"view", "View", TP_HOME_CENTRE},
    {"game", "Game", TP_HOME_CENTRE},
    {"tree", "Tree", TP_HOME_LEFT},
    {"files", "Files", TP_HOME_LOWER_LEFT},
    {"form", "Form", TP_HOME_RIGHT},
    {"log", "Log", TP_HOME_BOTTOM},
    {"rare", "Rare", TP_HOME_BOTTOM, .closed = true},
};

static TpLayout *layout_from(const char *text)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++)
        g_ptr_array_add(all, (void *)&panels[i]);
    g_autoptr(JsonNode) saved = text ? tp_json_from_text(text, -1, NULL) : NULL;
    return tp_layout_new(all, saved);
}

/* Returns how many tabs there are. */
static unsigned check_tree(const TpLayoutNode *node, const TpLayoutNode *parent)
{
    g_assert_true(node->parent == parent);
    if (!node->tabs)
        return check_tree(node->halves[0], node) + check_tree(node->halves[1], node);
    g_assert_true(g_ptr_array_find(node->tabs, node->front, NULL));
    return node->tabs->len;
}

static void check(const TpLayout *layout)
{
    unsigned tabs = 0, open = 0;
    for (unsigned i = 0; i < layout->windows->len; i++) {
        const TpLayoutWindow *window = layout->windows->pdata[i];
        g_assert_true(window->root || i == 0);
        tabs += window->root ? check_tree(window->root, NULL) : 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++)
        open += tp_layout_leaf(layout, &panels[i]) != NULL;
    g_assert_cmpuint(tabs, ==, open);
}

static void test_random_changes(void)
{
    g_autoptr(TpLayout) layout = layout_from(NULL);
    g_autofree char *first = tp_layout_to_json(layout);
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int i = 0; i < 1000; i++) {
        const TpDockable *panel = &panels[g_rand_int_range(random, 0, G_N_ELEMENTS(panels))];
        const TpDockable *other = &panels[g_rand_int_range(random, 0, G_N_ELEMENTS(panels))];
        int change = g_rand_int_range(random, 0, TP_SIDE_BOTTOM + 4);
        if (change <= TP_SIDE_BOTTOM)
            tp_layout_move(layout, panel, other, change, g_rand_int_range(random, 0, 4));
        else if (change == TP_SIDE_BOTTOM + 1)
            tp_layout_float(layout, panel, 300, 400);
        else if (change == TP_SIDE_BOTTOM + 2)
            tp_layout_dock(layout, panel);
        else
            tp_layout_close(layout, panel);
        check(layout);

        g_autofree char *text = tp_layout_to_json(layout);
        g_autoptr(TpLayout) read = layout_from(text);
        g_autofree char *again = tp_layout_to_json(read);
        g_assert_cmpstr(again, ==, text);
    }
    tp_layout_reset(layout);
    g_autofree char *reset = tp_layout_to_json(layout);
    g_assert_cmpstr(reset, ==, first);
}

static void test_tabs_are_reordered(void)
{
    g_autoptr(TpLayout) layout = layout_from(NULL);
    tp_layout_move(layout, &panels[5], &panels[0], TP_SIDE_TABS, 1);
    tp_layout_move(layout, &panels[0], &panels[0], TP_SIDE_TABS, 2);
    g_autofree char *text = tp_layout_to_json(layout);
    g_assert_nonnull(strstr(text, "[\"log\", \"view\", \"game\"], \"front\": \"view\""));
}

static void test_a_damaged_layout_loses_no_panel(void)
{
    static const char *const texts[] = {
        "[]",
        "{\"main\": 3, \"floating\": [1, {}], \"closed\": {}}",
        "{\"main\": {\"tabs\": [\"gone\", \"log\", \"log\", 7], \"front\": \"gone\"}}",
        "{\"main\": {\"share\": \"x\", \"first\": {\"tabs\": []}}, \"floating\": [{\"width\": "
        "-1e9, "
        "\"root\": {\"tabs\": [\"view\"]}}]}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(TpLayout) layout = layout_from(texts[i]);
        check(layout);
        for (size_t j = 0; j < G_N_ELEMENTS(panels); j++)
            g_assert_cmpint(tp_layout_leaf(layout, &panels[j]) == NULL, ==, panels[j].closed);
    }
}

static void test_text_editor_arguments(void)
{
    static const struct {
        const char *command;
        unsigned line;
        const char *words;
    } cases[] = {
        {"code", 12, "code|--goto|/a b/$(x)%l.c:12"},
        {"/usr/bin/gedit -w", 12, "/usr/bin/gedit|-w|+12|/a b/$(x)%l.c"},
        {"gedit", 0, "gedit|/a b/$(x)%l.c"},
        {"'my editor'", 12, "my editor|/a b/$(x)%l.c"},
        {"xterm -e vim +%l %f", 0, "xterm|-e|vim|+1|/a b/$(x)%l.c"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) words =
            tp_text_editor_arguments(cases[i].command, "/a b/$(x)%l.c", cases[i].line, NULL);
        g_autofree char *joined = g_strjoinv("|", words);
        g_assert_cmpstr(joined, ==, cases[i].words);
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_text_editor_arguments("'unclosed", "/a.c", 1, &error));
    g_assert_nonnull(error);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/layout/random-changes", test_random_changes);
    g_test_add_func("/layout/tabs-are-reordered", test_tabs_are_reordered);
    g_test_add_func("/layout/damaged", test_a_damaged_layout_loses_no_panel);
    g_test_add_func("/text-editor/arguments", test_text_editor_arguments);
    return g_test_run();
}
