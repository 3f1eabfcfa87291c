#include "edit/history.h"

#include <string.h>

struct TpHistory {
    TpApplyEdit apply;
    void *document;
    GPtrArray *edits; /* TpEdit, oldest first */
    guint position;   /* edits that are in force */
    gint64 saved;     /* the position that is on disk; negative if it can no longer be reached */
    char *merge;      /* the key of the newest edit, while more may join it */
    size_t bytes;
    uint32_t revision;
};

/* Edits */

static void clear_change(void *data)
{
    TpChange *change = data;
    g_free(change->key);
    g_clear_pointer(&change->state[TP_BEFORE], g_bytes_unref);
    g_clear_pointer(&change->state[TP_AFTER], g_bytes_unref);
}

TpEdit *tp_edit_new(void)
{
    TpEdit *edit = g_new(TpEdit, 1);
    edit->changes = g_array_new(FALSE, FALSE, sizeof(TpChange));
    g_array_set_clear_func(edit->changes, clear_change);
    return edit;
}

void tp_edit_free(TpEdit *edit)
{
    if (!edit)
        return;
    g_array_unref(edit->changes);
    g_free(edit);
}

static TpChange *change_at(const TpEdit *edit, guint index)
{
    return &g_array_index(edit->changes, TpChange, index);
}

TpChange *tp_edit_add(TpEdit *edit, TpChangeKind kind, const char *key, GBytes *before)
{
    TpChange change = {kind, g_strdup(key), {[TP_BEFORE] = before}};
    g_array_append_val(edit->changes, change);
    return change_at(edit, edit->changes->len - 1);
}

GBytes *tp_state_from_text(char *text)
{
    return text ? g_bytes_new_take(text, strlen(text) + 1) : NULL;
}

const char *tp_state_text(GBytes *state)
{
    return state ? g_bytes_get_data(state, NULL) : NULL;
}

static bool changes_anything(const TpEdit *edit)
{
    for (guint i = 0; i < edit->changes->len; i++) {
        GBytes *const *state = change_at(edit, i)->state;
        if (state[TP_BEFORE] && state[TP_AFTER] ? !g_bytes_equal(state[TP_BEFORE], state[TP_AFTER])
                                                : state[TP_BEFORE] != state[TP_AFTER])
            return true;
    }
    return false;
}

static size_t edit_bytes(const TpEdit *edit)
{
    size_t bytes = edit->changes->len * sizeof(TpChange);
    for (guint i = 0; i < edit->changes->len; i++) {
        GBytes *const *state = change_at(edit, i)->state;
        for (TpSide side = TP_BEFORE; side <= TP_AFTER; side++)
            bytes += state[side] ? g_bytes_get_size(state[side]) : 0;
    }
    return bytes;
}

static TpChange *find_change(const TpEdit *edit, const TpChange *like)
{
    for (guint i = 0; like->key && i < edit->changes->len; i++) {
        TpChange *change = change_at(edit, i);
        if (change->kind == like->kind && g_strcmp0(change->key, like->key) == 0)
            return change;
    }
    return NULL;
}

static void merge_edit(TpEdit *into, TpEdit *later)
{
    for (guint i = 0; i < later->changes->len; i++) {
        TpChange *change = change_at(later, i);
        TpChange *kept = find_change(into, change);
        if (!kept)
            kept = tp_edit_add(into, change->kind, change->key,
                               g_steal_pointer(&change->state[TP_BEFORE]));
        g_clear_pointer(&kept->state[TP_AFTER], g_bytes_unref);
        kept->state[TP_AFTER] = g_steal_pointer(&change->state[TP_AFTER]);
    }
}

/* Histories */

TpHistory *tp_history_new(TpApplyEdit apply, void *document)
{
    TpHistory *history = g_new0(TpHistory, 1);
    history->apply = apply;
    history->document = document;
    history->edits = g_ptr_array_new_with_free_func((GDestroyNotify)tp_edit_free);
    return history;
}

void tp_history_free(TpHistory *history)
{
    if (!history)
        return;
    g_ptr_array_unref(history->edits);
    g_free(history->merge);
    g_free(history);
}

static TpEdit *take_edit(TpHistory *history, guint index)
{
    TpEdit *edit = g_ptr_array_steal_index(history->edits, index);
    history->bytes -= edit_bytes(edit);
    return edit;
}

static void note_change(TpHistory *history, const char *merge)
{
    g_free(history->merge);
    history->merge = g_strdup(merge);
    history->revision++;
}

void tp_history_record(TpHistory *history, TpEdit *edit, const char *merge)
{
    if (!changes_anything(edit)) {
        tp_edit_free(edit);
        return;
    }
    while (history->edits->len > history->position)
        tp_edit_free(take_edit(history, history->edits->len - 1));
    if (history->saved > history->position)
        history->saved = -1;

    if (merge && g_strcmp0(merge, history->merge) == 0) {
        g_autoptr(TpEdit) later = edit;
        edit = take_edit(history, history->edits->len - 1);
        merge_edit(edit, later);
    }
    g_ptr_array_add(history->edits, edit);
    history->bytes += edit_bytes(edit);
    for (; history->bytes > TP_HISTORY_MAX_BYTES && history->edits->len > 1; history->saved--)
        tp_edit_free(take_edit(history, 0));
    history->position = history->edits->len;
    note_change(history, merge);
}

bool tp_history_undo(TpHistory *history, GError **error)
{
    if (history->position == 0)
        return tp_fail(error, TP_ERROR_STATE, "there is nothing to undo");
    if (!history->apply(history->document, history->edits->pdata[history->position - 1], TP_BEFORE,
                        error))
        return false;
    history->position--;
    note_change(history, NULL);
    return true;
}

bool tp_history_redo(TpHistory *history, GError **error)
{
    if (history->position == history->edits->len)
        return tp_fail(error, TP_ERROR_STATE, "there is nothing to redo");
    if (!history->apply(history->document, history->edits->pdata[history->position], TP_AFTER,
                        error))
        return false;
    history->position++;
    note_change(history, NULL);
    return true;
}

void tp_history_mark_saved(TpHistory *history)
{
    history->saved = history->position;
    note_change(history, NULL);
}

void tp_history_clear(TpHistory *history)
{
    g_ptr_array_set_size(history->edits, 0);
    history->position = 0;
    history->bytes = 0;
    tp_history_mark_saved(history);
}

bool tp_history_unsaved(const TpHistory *history)
{
    return history->saved != history->position;
}

uint32_t tp_history_revision(const TpHistory *history)
{
    return history->revision;
}
