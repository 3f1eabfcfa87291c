/* A history against the plain values that it stands for. */
#include "edit/history.h"

#define THINGS 4

static GBytes *number_state(int number)
{
    return tp_state_from_text(g_strdup_printf("%d", number));
}

static void apply(int values[THINGS], const TpEdit *edit, TpSide side)
{
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        if (change->key)
            values[change->key[0] - 'a'] =
                (int)g_ascii_strtoll(tp_state_text(change->state[side]), NULL, 10);
    }
}

static bool take(const TpHistoryEvent *event, void *history)
{
    return tp_history_take(history, event);
}

static void assert_leads_to(const TpHistory *history, const int saved[THINGS],
                            const int now[THINGS])
{
    int values[THINGS];
    memcpy(values, saved, sizeof values);
    g_autoptr(TpEdit) unsaved = tp_history_unsaved_edit(history);
    apply(values, unsaved, TP_AFTER);
    g_assert_cmpmem(values, sizeof values, now, sizeof values);
    apply(values, unsaved, TP_BEFORE);
    g_assert_cmpmem(values, sizeof values, saved, sizeof values);
}

/* Each edit carries an eighth of the limit, in pages that are never touched, so old steps go. */
static void test_unsaved_edits_outlast_their_steps(void)
{
    size_t size = TP_HISTORY_MAX_BYTES / 8;
    g_autoptr(GBytes) ballast = g_bytes_new_take(g_malloc(size), size);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TpHistory) history = tp_history_new();
    int saved[THINGS] = {0}, now[THINGS] = {0};
    unsigned forgotten = 0;
    for (int round = 1; round < 2000; round++) {
        int choice = g_rand_int_range(random, 0, 20), thing = g_rand_int_range(random, 0, THINGS);
        if (choice == 0) {
            tp_history_take(history, &(TpHistoryEvent){TP_EVENT_SAVED, .file = "file"});
            memcpy(saved, now, sizeof now);
            g_assert_false(tp_history_unsaved(history));
        } else if (choice < 6 && tp_history_take(history, &(TpHistoryEvent){TP_EVENT_UNDO})) {
            apply(now, tp_history_step(history, history->position)->edit, TP_BEFORE);
        } else if (choice < 9 && tp_history_take(history, &(TpHistoryEvent){TP_EVENT_REDO})) {
            apply(now, tp_history_step(history, history->position - 1)->edit, TP_AFTER);
        } else {
            g_autoptr(TpEdit) edit = tp_edit_new();
            tp_edit_add(edit, TP_CHANGE_CELLS, NULL, g_bytes_ref(ballast));
            tp_edit_add(edit, TP_CHANGE_ENTITY, (char[]){(char)('a' + thing), '\0'},
                        number_state(now[thing]))
                ->state[TP_AFTER] = number_state(round);
            now[thing] = round;
            guint position = history->position;
            g_assert_true(tp_history_take(history, &(TpHistoryEvent){TP_EVENT_STEP, .edit = edit}));
            forgotten += history->position == position;
        }
        g_assert_cmpuint(history->bytes, <=, TP_HISTORY_MAX_BYTES);
        assert_leads_to(history, saved, now);
        g_autoptr(TpHistory) copy = tp_history_new();
        g_assert_true(tp_history_tell(history, take, copy));
        g_assert_cmpuint(copy->position, ==, history->position);
        assert_leads_to(copy, saved, now);
    }
    g_assert_cmpuint(forgotten, >, 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/history/unsaved-edits-outlast-their-steps",
                    test_unsaved_edits_outlast_their_steps);
    return g_test_run();
}
