/* Following a move of files. Each history, of an open document or of a left journal, is copied with
 * the new names, and its journal written aside; the plan then swaps the journals with the files. */
#include "edit/document-private.h"

#include <string.h>

typedef struct {
    TpDocument *document; /* NULL for a left journal */
    TpJournal *journal;   /* the document's, or a left one that has been claimed; may be NULL */
    TpJournal *successor;
    TpHistory *history;
} Follower;

typedef struct {
    const TpFileMove *move;
    TpHistory *copy;
    bool differs;
} Copying;

static GBytes *rename_state(Copying *copying, GBytes *state)
{
    size_t size = 0;
    const char *text = state ? g_bytes_get_data(state, &size) : NULL;
    bool is_json = size > 0 && text[0] == '{' && memchr(text, '\0', size) == text + size - 1;
    const TpFileMove *move = copying->move;
    char *renamed = is_json ? tp_mentions_rename_in_json(move->store, text, &move->renaming) : NULL;
    copying->differs |= renamed != NULL;
    return renamed ? tp_state_from_text(renamed) : state ? g_bytes_ref(state) : NULL;
}

static bool copy_event(const TpHistoryEvent *original, void *context)
{
    Copying *copying = context;
    const TpFileMove *move = copying->move;
    TpHistoryEvent event = *original;
    g_autoptr(TpEdit) edit = tp_edit_new();
    for (guint i = 0; event.edit && i < event.edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(event.edit, i);
        TpChange *copy = tp_edit_add(edit, change->kind, change->key,
                                     rename_state(copying, change->state[TP_BEFORE]));
        copy->state[TP_AFTER] = rename_state(copying, change->state[TP_AFTER]);
    }
    event.edit = edit;

    g_autofree char *file = NULL;
    if (event.kind == TP_EVENT_SAVED) {
        const char *checksum = event.text ? g_hash_table_lookup(move->checksums, event.text) : NULL;
        file = move->renaming.rename(move->renaming.context, "document", event.file);
        copying->differs |= file || checksum;
        event.file = file ? file : event.file;
        event.text = checksum ? checksum : event.text;
    }
    return tp_history_take(copying->copy, &event);
}

/* NULL if the move changes nothing in it. */
static TpHistory *copy_history(const TpHistory *history, const TpFileMove *move)
{
    Copying copying = {move, tp_history_new()};
    tp_history_tell(history, copy_event, &copying);
    if (!copying.differs)
        g_clear_pointer(&copying.copy, tp_history_free);
    return copying.copy;
}

static void clear_follower(void *data)
{
    Follower *follower = data;
    if (!follower->document)
        tp_journal_close(follower->journal);
    tp_journal_delete(follower->successor);
    tp_history_free(follower->history);
}

static bool gather_followers(TpDocuments *documents, const TpFileMove *move, GArray *followers,
                             GError **error)
{
    for (guint i = 0; i < documents->open->len; i++) {
        TpDocument *document = documents->open->pdata[i];
        Follower follower = {document, document->journal, NULL,
                             copy_history(document->history, move)};
        if (follower.history)
            g_array_append_val(followers, follower);
    }
    g_array_unref(tp_documents_recoverable(documents));
    for (guint i = 0; i < documents->left->len; i++) {
        const TpLeftJournal *left = documents->left->pdata[i];
        TpHistory *history = left->document ? copy_history(left->history, move) : NULL;
        if (!history)
            continue;
        Follower follower = {NULL, tp_journal_claim(left, error), NULL, history};
        g_array_append_val(followers, follower);
        if (!follower.journal)
            return false;
    }
    return true;
}

static void follow(Follower *follower)
{
    if (follower->journal)
        tp_journal_succeed(follower->journal, g_steal_pointer(&follower->successor));
    if (follower->document) {
        tp_history_free(follower->document->history);
        follower->document->history = g_steal_pointer(&follower->history);
    }
}

bool tp_documents_move_files(TpDocuments *documents, const TpFileMove *move, GError **error)
{
    g_autoptr(GArray) followers = g_array_new(FALSE, FALSE, sizeof(Follower));
    g_array_set_clear_func(followers, clear_follower);
    if (!gather_followers(documents, move, followers, error))
        return false;
    for (guint i = 0; i < followers->len; i++) {
        Follower *follower = &g_array_index(followers, Follower, i);
        if (!follower->journal)
            continue;
        follower->successor = tp_journal_successor(follower->journal, follower->history, error);
        if (!follower->successor)
            return false;
        tp_file_plan_replace(move->plan, tp_journal_path(follower->successor),
                             tp_journal_path(follower->journal));
    }
    if (!tp_file_plan_run(move->plan, error))
        return false;

    for (guint i = 0; i < followers->len; i++)
        follow(&g_array_index(followers, Follower, i));
    for (guint i = 0; i < documents->open->len; i++) {
        TpDocument *document = documents->open->pdata[i];
        if (document->desc.follow_move)
            document->desc.follow_move(document->desc.owner, &move->renaming);
        tp_document_note_change(document);
    }
    g_clear_pointer(&documents->left, g_ptr_array_unref);
    return true;
}
