#include "edit/history.h"

static void free_step(void *data)
{
    TpStep *step = data;
    tp_edit_free(step->edit);
    g_free(step->label);
    g_free(step);
}

TpHistory *tp_history_new(void)
{
    TpHistory *history = g_new0(TpHistory, 1);
    history->steps = g_ptr_array_new_with_free_func(free_step);
    history->detour = tp_edit_new();
    return history;
}

void tp_history_free(TpHistory *history)
{
    if (!history)
        return;
    g_ptr_array_unref(history->steps);
    tp_edit_free(history->detour);
    g_free(history->file);
    g_free(history->fingerprint);
    g_free(history->saving);
    g_free(history);
}

static void merge_way(const TpHistory *history, guint from, guint to, TpEdit *into)
{
    for (; from < to; from++)
        tp_edit_merge(into, tp_history_step(history, from)->edit, TP_AFTER);
    for (; from > to; from--)
        tp_edit_merge(into, tp_history_step(history, from - 1)->edit, TP_BEFORE);
}

static void move_anchor(TpHistory *history, guint to)
{
    merge_way(history, history->anchor, to, history->detour);
    history->anchor = to;
}

static void set_anchor(TpHistory *history, guint anchor, const TpEdit *detour)
{
    tp_edit_free(history->detour);
    history->detour = tp_edit_new();
    if (detour)
        tp_edit_merge(history->detour, detour, TP_AFTER);
    history->anchor = anchor;
}

static void drop_step(TpHistory *history, guint index)
{
    history->bytes -= tp_history_step(history, index)->bytes;
    g_ptr_array_remove_index(history->steps, index);
}

static void begin_step(TpHistory *history, const char *label, uint64_t link)
{
    move_anchor(history, MIN(history->anchor, history->position));
    while (history->steps->len > history->position)
        drop_step(history, history->steps->len - 1);
    TpStep *step = g_new(TpStep, 1);
    *step = (TpStep){tp_edit_new(), g_strdup(label), link};
    g_ptr_array_add(history->steps, step);
    history->position++;
}

static bool join_step(TpHistory *history, const TpEdit *edit)
{
    if (history->position != history->steps->len || history->anchor >= history->position)
        return false;
    TpStep *step = tp_history_step(history, history->position - 1);
    tp_edit_merge(step->edit, edit, TP_AFTER);
    history->bytes -= step->bytes;
    step->bytes = tp_edit_bytes(step->edit);
    history->bytes += step->bytes;
    while (history->bytes > TP_HISTORY_MAX_BYTES && history->steps->len > 1) {
        move_anchor(history, MAX(history->anchor, 1));
        drop_step(history, 0);
        history->anchor--;
        history->position--;
    }
    return true;
}

static void set_text(char **place, const char *text)
{
    char *copy = g_strdup(text);
    g_free(*place);
    *place = copy;
}

bool tp_history_take(TpHistory *history, const TpHistoryEvent *event)
{
    set_text(&history->saving, event->kind == TP_EVENT_SAVING ? event->text : NULL);
    switch (event->kind) {
    case TP_EVENT_STEP:
        begin_step(history, event->text, event->number);
        return join_step(history, event->edit);
    case TP_EVENT_JOIN:
        return join_step(history, event->edit);
    case TP_EVENT_UNDO:
        if (history->position == 0)
            return false;
        tp_history_step(history, --history->position)->undone = (unsigned)event->number;
        return true;
    case TP_EVENT_REDO:
        if (history->position == history->steps->len)
            return false;
        history->position++;
        return true;
    case TP_EVENT_SAVED:
        set_anchor(history, history->position, NULL);
        set_text(&history->file, event->file);
        set_text(&history->fingerprint, event->text);
        return true;
    case TP_EVENT_ANCHOR:
        if (event->number > history->steps->len)
            return false;
        set_anchor(history, (guint)event->number, event->edit);
        return true;
    case TP_EVENT_SAVING:
    case TP_EVENT_COMMIT:
        return true;
    }
    return false;
}

bool tp_history_tell(const TpHistory *history, bool (*take)(const TpHistoryEvent *, void *),
                     void *context)
{
    bool taken =
        take(&(TpHistoryEvent){TP_EVENT_SAVED, .text = history->fingerprint, .file = history->file},
             context);
    for (guint i = 0; taken && i < history->steps->len; i++) {
        const TpStep *step = tp_history_step(history, i);
        taken = take(&(TpHistoryEvent){TP_EVENT_STEP, step->link, step->label, .edit = step->edit},
                     context);
    }
    for (guint i = history->steps->len; taken && i > history->position; i--)
        taken = take(&(TpHistoryEvent){TP_EVENT_UNDO, tp_history_step(history, i - 1)->undone},
                     context);
    return taken &&
           take(&(TpHistoryEvent){TP_EVENT_ANCHOR, history->anchor, .edit = history->detour},
                context);
}

bool tp_history_unsaved(const TpHistory *history)
{
    return history->anchor != history->position || history->detour->changes->len > 0;
}

TpEdit *tp_history_unsaved_edit(const TpHistory *history)
{
    TpEdit *edit = tp_edit_new();
    tp_edit_merge(edit, history->detour, TP_AFTER);
    merge_way(history, history->anchor, history->position, edit);
    return edit;
}
