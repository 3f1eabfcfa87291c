/* The hierarchy's rows against a plain model of a tree, and the selection. */
#include "entity-rows.h"
#include "selection.h"

#define SLOTS 60

typedef struct {
    TpListed rows[SLOTS]; /* entity is the index plus one */
    char ids[SLOTS][8];
    char names[SLOTS][16];
} Tree;

static char *describe_rows(TpEntityRows *rows, TpEntityModel *model)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < tp_entity_rows_count(rows); i++) {
        const TpEntityRow *row = tp_entity_rows_at(rows, i);
        unsigned count;
        g_string_append_printf(text, "%d:%s%s ", row->depth,
                               row->entity
                                   ? tp_known_entity_label(tp_entity_model_get(model, row->entity))
                                   : tp_entity_rows_heading(rows, i, &count),
                               row->matches ? "" : "?");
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
            g_string_append_printf(text, "%d:%s ", depth, *row->name ? row->name : row->id);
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
    g_autoptr(TpEntityModel) model = tp_entity_model_new();
    g_autoptr(TpEntityRows) shown = tp_entity_rows_new(model);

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
        tp_entity_model_apply(model, &(TpListing){.rows = rows}, 0, complete ? UINT32_MAX : 0);
        /* Changes pile up while nobody looks. */
        if (g_test_rand_bit())
            continue;

        tp_entity_rows_update(shown, &(TpRowFilter){0});
        g_autoptr(GString) expected = g_string_new(NULL);
        describe_tree(&tree, 0, 0, expected);
        g_autofree char *text = describe_rows(shown, model);
        g_assert_cmpstr(text, ==, expected->str);
        g_assert_cmpint(tp_entity_model_find(model, "e07") != NULL, ==, !tree.rows[7].gone);
    }
}

static void apply(TpEntityModel *model, const TpListed *listed, size_t count)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TpListed));
    tp_entity_model_apply(model, &(TpListing){g_array_append_vals(rows, listed, count)}, 0, 0);
}

static const TpListed family[] = {
    {1, 0, 1, "level", "Level"},  {2, 1, 1, "door", "Tür"},   {3, 1, 2, "ship", "Ship"},
    {4, 3, 1, "ship/gun", "Gun"}, {5, 0, 0, "@5.0", "Spark"},
};

static void assert_rows(TpEntityRows *rows, TpEntityModel *model, TpRowFilter filter,
                        const char *expected)
{
    tp_entity_rows_update(rows, &filter);
    g_autofree char *text = describe_rows(rows, model);
    g_assert_cmpstr(text, ==, expected);
}

static void test_folding_searching_and_grouping(void)
{
    g_autoptr(TpEntityModel) model = tp_entity_model_new();
    g_autoptr(TpEntityRows) rows = tp_entity_rows_new(model);
    apply(model, family, G_N_ELEMENTS(family));
    assert_rows(rows, model, (TpRowFilter){0}, "0:Level 1:Tür 1:Ship 0:Spark ");
    tp_entity_rows_expand(rows, 0, false);
    assert_rows(rows, model, (TpRowFilter){0}, "0:Level 0:Spark ");
    assert_rows(rows, model, (TpRowFilter){"GUN"}, "0:Level? 1:Ship? 2:Gun ");
    assert_rows(rows, model, (TpRowFilter){"TÜ"}, "0:Level? 1:Tür ");
    assert_rows(rows, model, (TpRowFilter){"door"}, "0:Level? 1:Tür ");
    assert_rows(rows, model, (TpRowFilter){"doo"}, "");
    tp_entity_rows_expand_above(rows, 4);
    assert_rows(rows, model, (TpRowFilter){0}, "0:Level 1:Tür 1:Ship 2:Gun 0:Spark ");

    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(tp_entity_group_free);
    const char *names[] = {"Enemy", "Loud", "Unused"};
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        TpEntityGroup *group = tp_entity_group_new(names[i]);
        g_array_append_vals(group->slots, (uint32_t[]){3, 4}, 2 - i);
        g_ptr_array_add(groups, group);
    }
    assert_rows(rows, model, (TpRowFilter){.groups = groups},
                "0:Enemy 1:Gun 1:Ship 0:Loud 1:Ship 0:Untagged 1:Tür 1:Level 1:Spark ");
}

static void test_a_restored_entity_keeps_its_id(void)
{
    g_autoptr(TpEntityModel) model = tp_entity_model_new();
    apply(model, family, G_N_ELEMENTS(family));
    uint64_t revision = tp_entity_model_revision(model);
    apply(model, family, G_N_ELEMENTS(family));
    g_assert_cmpuint(tp_entity_model_revision(model), ==, revision);

    /* Its new handle may be listed before the old one's end. */
    apply(model, (TpListed[]){{9, 1, 1, "door", ""}, {.entity = 2, .gone = true}}, 2);
    g_assert_cmpuint(tp_entity_model_find(model, "door")->entity, ==, 9);
    g_assert_cmpuint(tp_entity_model_find(model, "@5.0")->entity, ==, 5);
    g_assert_null(tp_entity_model_find(model, "@5.1"));
    g_assert_null(tp_entity_model_find(model, "@99999999999.0"));
    g_assert_cmpuint(tp_entity_model_count(model), ==, G_N_ELEMENTS(family));
}

static void count_change(unsigned *changes)
{
    ++*changes;
}

static void test_selection(void)
{
    g_autoptr(TpSelection) selection = g_object_new(TP_TYPE_SELECTION, NULL);
    unsigned changes = 0;
    g_signal_connect_swapped(selection, "changed", G_CALLBACK(count_change), &changes);
    tp_selection_change(selection, TP_SELECT_ONLY, (const char *[]){"a", "b", "c", "a", NULL});
    tp_selection_change(selection, TP_SELECT_ONLY, tp_selection_ids(selection));
    tp_selection_change(selection, TP_SELECT_TOGGLE, (const char *[]){"b", "d", NULL});
    tp_selection_change(selection, TP_SELECT_ADD, (const char *[]){"a", NULL});
    g_assert_cmpstrv(tp_selection_ids(selection), ((const char *[]){"c", "d", "a", NULL}));
    g_assert_cmpstr(tp_selection_primary(selection), ==, "a");
    g_assert_cmpuint(changes, ==, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/entity-model/random-changes", test_random_changes);
    g_test_add_func("/entity-model/rows", test_folding_searching_and_grouping);
    g_test_add_func("/entity-model/restored", test_a_restored_entity_keeps_its_id);
    g_test_add_func("/entity-model/selection", test_selection);
    return g_test_run();
}
