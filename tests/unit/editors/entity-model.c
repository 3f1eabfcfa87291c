/* The entity list against a plain model of a tree, and a copy kept only from its announcements. */
#include "entity-model.h"

#define SLOTS 60

typedef struct {
    TpListed rows[SLOTS]; /* entity is the index plus one */
    char ids[SLOTS][8];
    char names[SLOTS][16];
} Tree;

static void mirror(GListModel *model, guint position, guint removed, guint added, GPtrArray *copy)
{
    g_ptr_array_remove_range(copy, position, removed);
    for (guint i = position; i < position + added; i++)
        g_ptr_array_insert(copy, (int)i, g_list_model_get_item(model, i));
    g_assert_cmpuint(copy->len, ==, g_list_model_get_n_items(model));
}

static char *describe_items(GPtrArray *items)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < items->len; i++) {
        g_autofree char *label = NULL;
        int indent;
        g_object_get(items->pdata[i], "label", &label, "indent", &indent, NULL);
        g_string_append_printf(text, "%d:%s ", indent / 16, label);
    }
    return g_string_free(text, FALSE);
}

static void describe_tree(const Tree *tree, TpEntity parent, int depth, GString *text)
{
    for (int order = 0; order < 4; order++) {
        for (unsigned i = 0; i < SLOTS; i++) {
            const TpListed *row = &tree->rows[i];
            if (row->gone || row->parent != parent || row->order != order)
                continue;
            g_string_append_printf(text, "%d:%s ", MIN(depth, 12),
                                   *row->name ? row->name : row->id);
            describe_tree(tree, row->entity, depth + 1, text);
        }
    }
}

static bool descends_from(const Tree *tree, TpEntity entity, TpEntity ancestor)
{
    while (entity && entity != ancestor)
        entity = tree->rows[entity - 1].parent;
    return entity != 0;
}

/* Marks the slots that it touches. */
static void change_at_random(Tree *tree, bool *touched)
{
    unsigned slot = g_test_rand_int_range(0, SLOTS);
    TpListed *row = &tree->rows[slot];
    TpEntity parent = g_test_rand_int_range(0, SLOTS + 1);
    int kind = g_test_rand_int_range(0, 10);
    touched[slot] = true;
    if (!row->gone && kind == 0) {
        for (unsigned i = 0; i < SLOTS; i++) {
            if (!tree->rows[i].gone && descends_from(tree, i + 1, row->entity))
                touched[i] = tree->rows[i].gone = true;
        }
    } else if (!row->gone && kind < 4) {
        g_snprintf(tree->names[slot], sizeof tree->names[slot], "n%d",
                   g_test_rand_int_range(0, 99));
    } else {
        if (parent && (tree->rows[parent - 1].gone || descends_from(tree, parent, row->entity)))
            parent = 0;
        row->gone = false;
        row->parent = parent;
        row->order = g_test_rand_int_range(0, 4);
    }
}

static void test_random_changes(void)
{
    Tree tree = {0};
    for (unsigned i = 0; i < SLOTS; i++) {
        g_snprintf(tree.ids[i], sizeof tree.ids[i], "e%02u", i);
        tree.rows[i] =
            (TpListed){.entity = i + 1, .id = tree.ids[i], .name = tree.names[i], .gone = true};
    }
    g_autoptr(GPtrArray) copy = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(TpEntityModel) model = g_object_new(TP_TYPE_ENTITY_MODEL, NULL);
    g_signal_connect(model, "items-changed", G_CALLBACK(mirror), copy);
    tp_entity_model_select(model, "e07");

    for (unsigned round = 0; round < 1000; round++) {
        bool touched[SLOTS] = {0};
        for (int i = g_test_rand_int_range(1, 8); i > 0; i--)
            change_at_random(&tree, touched);
        bool complete = round % 10 == 0;
        g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TpListed));
        for (unsigned i = 0; i < SLOTS; i++) {
            if (complete ? !tree.rows[i].gone : touched[i])
                g_array_append_val(rows, tree.rows[i]);
        }
        tp_entity_model_apply(model, &(TpListing){.rows = rows}, complete);

        g_autoptr(GString) expected = g_string_new(NULL);
        describe_tree(&tree, 0, 0, expected);
        g_autofree char *shown = describe_items(copy);
        g_assert_cmpstr(shown, ==, expected->str);
        unsigned selected = tp_entity_model_selected_position(model);
        g_assert_cmpint(gtk_selection_model_is_selected(GTK_SELECTION_MODEL(model), selected), ==,
                        !tree.rows[7].gone);
    }
}

static void count_rows(GListModel *model, guint position, guint removed, guint added, guint *count)
{
    *count += removed + added;
}

static void test_large_world(void)
{
    enum {
        COUNT = 20000
    };
    g_autoptr(GStringChunk) ids = g_string_chunk_new(4096);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TpListed));
    for (unsigned i = 0; i < COUNT; i++) {
        g_autofree char *id = g_strdup_printf("e%u", i);
        TpListed row = {
            .entity = i + 1, .order = i, .id = g_string_chunk_insert(ids, id), .name = ""};
        g_array_append_val(rows, row);
    }
    g_autoptr(TpEntityModel) model = g_object_new(TP_TYPE_ENTITY_MODEL, NULL);
    tp_entity_model_apply(model, &(TpListing){.rows = rows}, true);
    tp_entity_model_select(model, "e5000");

    /* A copy of the world, as play makes it, disturbs no row. */
    guint announced = 0;
    g_signal_connect(model, "items-changed", G_CALLBACK(count_rows), &announced);
    tp_entity_model_apply(model, &(TpListing){.rows = rows}, true);
    g_assert_cmpuint(announced, ==, 0);

    /* Undoing a deletion gives the id a new handle, which may be listed before the old one's end.
     */
    TpListed changes[] = {{.entity = COUNT + 1, .order = -1, .id = "e5000", .name = ""},
                          {.entity = 5001, .gone = true}};
    g_array_set_size(rows, 0);
    g_array_append_vals(rows, changes, G_N_ELEMENTS(changes));
    tp_entity_model_apply(model, &(TpListing){.rows = rows}, false);
    g_assert_cmpuint(announced, ==, 2);
    g_assert_cmpuint(tp_entity_model_find(model, "e5000"), ==, COUNT + 1);
    g_assert_cmpuint(tp_entity_model_selected_position(model), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/entity-model/random-changes", test_random_changes);
    g_test_add_func("/entity-model/large-world", test_large_world);
    return g_test_run();
}
