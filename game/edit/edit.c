#include "edit/edit.h"

#include <string.h>

GBytes *tp_state_from_text(char *text)
{
    return text ? g_bytes_new_take(text, strlen(text) + 1) : NULL;
}

const char *tp_state_text(GBytes *state)
{
    return state ? g_bytes_get_data(state, NULL) : NULL;
}

bool tp_state_equal(GBytes *first, GBytes *second)
{
    return first && second ? g_bytes_equal(first, second) : first == second;
}

static GBytes *share(GBytes *state)
{
    return state ? g_bytes_ref(state) : NULL;
}

void tp_change_set(TpChange *change, TpSide side, GBytes *state)
{
    g_clear_pointer(&change->state[side], g_bytes_unref);
    change->state[side] = state;
}

static void clear_change(void *data)
{
    TpChange *change = data;
    g_free(change->key);
    tp_change_set(change, TP_BEFORE, NULL);
    tp_change_set(change, TP_AFTER, NULL);
}

TpEdit *tp_edit_new(void)
{
    TpEdit *edit = g_new0(TpEdit, 1);
    edit->changes = g_array_new(FALSE, FALSE, sizeof(TpChange));
    g_array_set_clear_func(edit->changes, clear_change);
    return edit;
}

void tp_edit_free(TpEdit *edit)
{
    if (!edit)
        return;
    g_array_unref(edit->changes);
    g_clear_pointer(&edit->index, g_hash_table_unref);
    g_free(edit);
}

TpChange *tp_edit_add(TpEdit *edit, TpChangeKind kind, const char *key, GBytes *before)
{
    TpChange change = {kind, g_strdup(key), {[TP_BEFORE] = before}};
    g_array_append_val(edit->changes, change);
    return tp_edit_change(edit, edit->changes->len - 1);
}

static char *index_key(TpChangeKind kind, const char *key)
{
    return g_strconcat((char[]){(char)('A' + kind), '\0'}, key, NULL);
}

TpChange *tp_edit_find(TpEdit *edit, TpChangeKind kind, const char *key)
{
    if (!key)
        return NULL;
    if (!edit->index)
        edit->index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; edit->indexed < edit->changes->len; edit->indexed++) {
        const TpChange *change = tp_edit_change(edit, edit->indexed);
        if (change->key)
            g_hash_table_insert(edit->index, index_key(change->kind, change->key),
                                GUINT_TO_POINTER(edit->indexed + 1));
    }
    g_autofree char *wanted = index_key(kind, key);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(edit->index, wanted));
    return place ? tp_edit_change(edit, place - 1) : NULL;
}

void tp_edit_remove(TpEdit *edit, guint index)
{
    g_array_remove_index_fast(edit->changes, index);
    g_clear_pointer(&edit->index, g_hash_table_unref);
    edit->indexed = 0;
}

void tp_edit_merge(TpEdit *into, const TpEdit *later, TpSide side)
{
    guint count = later->changes->len;
    bool was_empty = into->changes->len == 0;
    for (guint i = 0; i < count; i++) {
        const TpChange *change = tp_edit_change(later, side == TP_AFTER ? i : count - 1 - i);
        TpChange *kept = was_empty ? NULL : tp_edit_find(into, change->kind, change->key);
        if (!kept)
            kept = tp_edit_add(into, change->kind, change->key, share(change->state[!side]));
        tp_change_set(kept, TP_AFTER, share(change->state[side]));
    }
}

bool tp_edit_changes_anything(const TpEdit *edit)
{
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        if (!tp_state_equal(change->state[TP_BEFORE], change->state[TP_AFTER]))
            return true;
    }
    return false;
}

size_t tp_edit_bytes(const TpEdit *edit)
{
    size_t bytes = edit->changes->len * sizeof(TpChange);
    for (guint i = 0; i < edit->changes->len; i++) {
        GBytes *const *state = tp_edit_change(edit, i)->state;
        for (TpSide side = TP_BEFORE; side <= TP_AFTER; side++)
            bytes += state[side] ? g_bytes_get_size(state[side]) : 0;
    }
    return bytes;
}
