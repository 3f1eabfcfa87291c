/* Recovery. A left journal gives one edit that leads from the file, as it was then, to the state
 * that was lost. Records hold whole states, so that edit can be laid over another state too, and a
 * recovery that is cut short can be done again. */
#include "edit/document-private.h"

#include <string.h>

static bool is_of(const TpLeftJournal *left, const char *name, const char *file)
{
    return left->document &&
           (!name || g_ascii_strcasecmp(left->document, name) == 0 ||
            strcmp(left->history->file, name) == 0) &&
           (!file || strcmp(left->history->file, file) == 0);
}

static TpDocument *find_open(const TpDocuments *documents, const TpLeftJournal *left)
{
    for (guint i = 0; i < documents->open->len; i++) {
        TpDocument *document = documents->open->pdata[i];
        if (is_of(left, document->name, document->history->file))
            return document;
    }
    return NULL;
}

/* How a document's file stands to the edits that were left. */
typedef enum {
    AS_BEFORE,
    AS_AFTER,     /* the game was killed when it had all but saved them */
    PARTLY_SAVED, /* or in the middle of saving several files */
    CHANGED,      /* by something else */
} Standing;

/* `changed`, which may be NULL, is given the key that makes it CHANGED. */
static Standing compare_keys(const TpDocument *document, const TpEdit *edit, const char **changed)
{
    g_autoptr(TpEdit) own = tp_history_unsaved_edit(document->history);
    bool all_before = true, all_after = true;
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        if (!change->key) {
            all_after = false;
            continue;
        }
        const TpChange *edited = tp_edit_find(own, change->kind, change->key);
        g_autoptr(GBytes) now =
            edited ? NULL : document->desc.capture(document->desc.owner, change);
        GBytes *on_disk = edited ? edited->state[TP_BEFORE] : now;
        bool is_before = tp_state_equal(on_disk, change->state[TP_BEFORE]);
        bool is_after = tp_state_equal(on_disk, change->state[TP_AFTER]);
        if (!is_before && !is_after) {
            if (changed)
                *changed = change->key;
            return CHANGED;
        }
        all_before &= is_before;
        all_after &= is_after;
    }
    return all_after ? AS_AFTER : all_before ? AS_BEFORE : PARTLY_SAVED;
}

static Standing standing_of(const TpDocument *document, const TpLeftJournal *left)
{
    const char *fingerprint = document->history->fingerprint;
    if (fingerprint && g_strcmp0(fingerprint, left->history->saving) == 0)
        return AS_AFTER;
    if (fingerprint || left->history->fingerprint || !document->desc.capture)
        return g_strcmp0(fingerprint, left->history->fingerprint) == 0 ? AS_BEFORE : CHANGED;
    g_autoptr(TpEdit) edit = tp_history_unsaved_edit(left->history);
    return compare_keys(document, edit, NULL);
}

static bool delete_left(const TpLeftJournal *left, GError **error)
{
    TpJournal *journal = tp_journal_claim(left, error);
    bool claimed = journal;
    tp_journal_delete(journal);
    return claimed;
}

/* One whose edits are all in its file has only a history to give, and only to that very file. */
static bool is_of_use(const TpDocuments *documents, guint index)
{
    const TpLeftJournal *left = documents->left->pdata[index];
    const TpDocument *document = find_open(documents, left);
    if (document && standing_of(document, left) == AS_AFTER)
        tp_history_take(left->history,
                        &(TpHistoryEvent){TP_EVENT_SAVED, .file = left->history->file,
                                          .text = document->history->fingerprint});
    if (!left->document || tp_history_unsaved(left->history))
        return true;
    for (guint newer = index + 1; newer < documents->left->len; newer++) {
        if (is_of(documents->left->pdata[newer], left->document, left->history->file))
            return false;
    }
    return document && document->history->steps->len == 0 && standing_of(document, left) != CHANGED;
}

static void look_for_left(TpDocuments *documents)
{
    documents->left = tp_journals_left(documents->folder, documents->left);
    for (guint i = documents->left->len; i-- > 0;) {
        if (!is_of_use(documents, i)) {
            delete_left(documents->left->pdata[i], NULL);
            g_ptr_array_remove_index(documents->left, i);
        }
    }
}

static unsigned count_edits(const TpHistory *history)
{
    return MAX(history->anchor, history->position) - MIN(history->anchor, history->position) +
           (history->detour->changes->len > 0);
}

GArray *tp_documents_recoverable(TpDocuments *documents)
{
    look_for_left(documents);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(TpRecoverable));
    for (guint i = 0; i < documents->left->len; i++) {
        const TpLeftJournal *left = documents->left->pdata[i];
        if (!left->document || !tp_history_unsaved(left->history))
            continue;
        const TpDocument *document = find_open(documents, left);
        TpRecoverable item = {
            .document = left->document,
            .file = left->history->file,
            .edits = count_edits(left->history),
            .time = left->time,
            .is_open = document != NULL,
            .changed_on_disk = document && standing_of(document, left) == CHANGED,
        };
        g_array_append_val(list, item);
    }
    return list;
}

/* An edit that fails half way is the one case in which `apply` may have changed something. */
static bool apply_whole(const TpDocument *document, const TpEdit *edit, GError **error)
{
    if (document->desc.apply(document->desc.owner, edit, TP_AFTER, error))
        return true;
    g_autoptr(GError) ignored = NULL;
    document->desc.apply(document->desc.owner, edit, TP_BEFORE, &ignored);
    return false;
}

/* The same file may load as something else by now: a scene's prefabs or scripts may have changed.
 */
static bool adapt_if_needed(const TpDocumentDesc *desc, TpEdit *edit, GError **error)
{
    for (guint i = 0; desc->adapt && desc->capture && i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        if (!change->key || !change->state[TP_AFTER])
            continue;
        g_autoptr(GBytes) now = desc->capture(desc->owner, change);
        if (!tp_state_equal(now, change->state[TP_BEFORE]))
            return desc->adapt(desc->owner, edit, error);
    }
    return true;
}

/* What does not fit as it is may still fit once it is adapted. */
static bool apply_somehow(const TpDocument *document, TpEdit *edit, GError **error)
{
    const TpDocumentDesc *desc = &document->desc;
    g_autoptr(GError) ignored = NULL;
    if (apply_whole(document, edit, desc->adapt ? &ignored : error))
        return true;
    return desc->adapt && desc->adapt(desc->owner, edit, error) &&
           apply_whole(document, edit, error);
}

/* The document goes on where the journal ends. Takes the journal, unless it fails. */
static bool resume(TpDocument *document, TpLeftJournal *left, TpJournal **journal, GError **error)
{
    g_autoptr(TpEdit) edit = tp_history_unsaved_edit(left->history);
    g_clear_pointer(&left->history->saving, g_free);
    if (!adapt_if_needed(&document->desc, edit, error) ||
        !tp_journal_rewrite(*journal, left->history, error) ||
        (edit->changes->len > 0 && !apply_somehow(document, edit, error)))
        return false;
    tp_journal_delete(document->journal);
    document->journal = g_steal_pointer(journal);
    tp_history_free(document->history);
    document->history = g_steal_pointer(&left->history);
    g_clear_pointer(&left->document, g_free);
    tp_document_note_change(document);
    return true;
}

static bool lay_over(TpDocument *document, const TpLeftJournal *left, GError **error)
{
    const TpDocumentDesc *desc = &document->desc;
    g_autoptr(TpEdit) edit = tp_history_unsaved_edit(left->history);
    if (edit->changes->len == 0)
        return true;
    if (desc->adapt && !desc->adapt(desc->owner, edit, error))
        return false;
    for (guint i = 0; desc->capture && i < edit->changes->len; i++) {
        TpChange *change = tp_edit_change(edit, i);
        if (change->key)
            tp_change_set(change, TP_BEFORE, desc->capture(desc->owner, change));
    }
    return apply_whole(document, edit, error) &&
           tp_document_add_step(document, edit, "Recover unsaved edits", error);
}

static bool recover(TpDocument *document, TpLeftJournal *left, GError **error)
{
    TpJournal *journal = tp_journal_claim(left, error);
    if (!journal)
        return false;
    bool resumes = document->history->steps->len == 0 && !tp_history_unsaved(document->history) &&
                   (!tp_history_unsaved(left->history) || standing_of(document, left) == AS_BEFORE);
    if (resumes ? resume(document, left, &journal, error) : lay_over(document, left, error)) {
        tp_journal_delete(journal);
        return true;
    }
    g_prefix_error(error, "%s: its edits stay in the journal: ", document->history->file);
    tp_journal_close(journal);
    return false;
}

static bool fail_changed(const TpDocument *document, const TpLeftJournal *left, GError **error)
{
    const char *what = left->history->file;
    g_autoptr(TpEdit) edit = tp_history_unsaved_edit(left->history);
    if (!left->history->fingerprint && document->desc.capture)
        compare_keys(document, edit, &what);
    return tp_fail(
        error, TP_ERROR_EXISTS,
        "%s has changed on disk since its unsaved edits were made; to lay them over what "
        "it holds now, recover with \"force\": true",
        what);
}

bool tp_documents_recover(TpDocuments *documents, const char *name, bool force, unsigned *edits,
                          GError **error)
{
    look_for_left(documents);
    for (guint i = 0; !force && i < documents->left->len; i++) {
        const TpLeftJournal *left = documents->left->pdata[i];
        const TpDocument *document = find_open(documents, left);
        if (document && is_of(left, name, NULL) && standing_of(document, left) == CHANGED)
            return fail_changed(document, left, error);
    }
    for (guint i = 0; i < documents->open->len; i++) {
        TpDocument *document = documents->open->pdata[i];
        for (guint j = 0; j < documents->left->len; j++) {
            TpLeftJournal *left = documents->left->pdata[j];
            if (find_open(documents, left) != document || !is_of(left, name, NULL))
                continue;
            *edits += count_edits(left->history);
            if (!recover(document, left, error))
                return false;
        }
    }
    g_clear_pointer(&documents->left, g_ptr_array_unref);
    return true;
}

bool tp_documents_discard(TpDocuments *documents, const char *name, const char *file,
                          GError **error)
{
    look_for_left(documents);
    for (guint i = 0; i < documents->left->len; i++) {
        const TpLeftJournal *left = documents->left->pdata[i];
        if (is_of(left, name, file) && !delete_left(left, error))
            return false;
    }
    return true;
}
