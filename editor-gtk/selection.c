#include "selection.h"

struct _TpSelection {
    GObject parent_instance;
    GPtrArray *ids;  /* owns them; null-terminated */
    GHashTable *set; /* of the same strings */
};

G_DEFINE_FINAL_TYPE(TpSelection, tp_selection, G_TYPE_OBJECT)

static guint changed_signal;

static void start_empty(TpSelection *self)
{
    self->ids = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->set = g_hash_table_new(g_str_hash, g_str_equal);
}

static void add(TpSelection *self, const char *id)
{
    if (tp_selection_has(self, id))
        return;
    char *copy = g_strdup(id);
    g_ptr_array_add(self->ids, copy);
    g_hash_table_add(self->set, copy);
}

void tp_selection_change(TpSelection *self, TpSelectMode mode, const char *const *ids)
{
    /* Built afresh, since `ids` may be the present ones. */
    g_autoptr(GPtrArray) old_ids = self->ids;
    g_autoptr(GHashTable) old_set = self->set;
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    start_empty(self);
    if (mode != TP_SELECT_ONLY) {
        for (const char *const *id = ids; id && *id; id++)
            g_hash_table_add(named, (char *)*id);
        for (unsigned i = 0; i < old_ids->len; i++) {
            if (!g_hash_table_contains(named, old_ids->pdata[i]))
                add(self, old_ids->pdata[i]);
        }
    }
    for (const char *const *id = ids; id && *id; id++) {
        if (mode != TP_SELECT_TOGGLE || !g_hash_table_contains(old_set, *id))
            add(self, *id);
    }

    bool same = old_ids->len == self->ids->len;
    for (unsigned i = 0; same && i < old_ids->len; i++)
        same = g_str_equal(old_ids->pdata[i], self->ids->pdata[i]);
    if (!same)
        g_signal_emit(self, changed_signal, 0);
}

void tp_selection_set(TpSelection *self, const char *id)
{
    tp_selection_change(self, TP_SELECT_ONLY, (const char *[]){id, NULL});
}

bool tp_selection_has(TpSelection *self, const char *id)
{
    return id && g_hash_table_contains(self->set, id);
}

unsigned tp_selection_count(TpSelection *self)
{
    return self->ids->len;
}

const char *const *tp_selection_ids(TpSelection *self)
{
    return (const char *const *)self->ids->pdata;
}

const char *tp_selection_primary(TpSelection *self)
{
    return self->ids->len ? self->ids->pdata[self->ids->len - 1] : NULL;
}

static void finalize(GObject *object)
{
    g_hash_table_unref(TP_SELECTION(object)->set);
    g_ptr_array_unref(TP_SELECTION(object)->ids);
    G_OBJECT_CLASS(tp_selection_parent_class)->finalize(object);
}

static void tp_selection_class_init(TpSelectionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_selection_init(TpSelection *self)
{
    start_empty(self);
}
