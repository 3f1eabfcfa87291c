/* Whatever happens to a document goes to its journal first and to its history second, so a history
 * never holds what its journal lacks. */
#include "edit/document-private.h"

#include <string.h>
#include <tephra/log.h>

/* A journal is rewritten once it is this much longer than twice what it has to tell. */
#define JOURNAL_SLACK ((size_t)16 << 20)

typedef struct {
    TpDocument *document;
    TpEdit *edit;
} Recorded;

/* One document's share in something that happens to several. */
typedef struct {
    TpDocument *document;
    TpHistoryEvent event;
    size_t journal_size; /* before */
} Share;

static void settle(TpDocument *document);

TpDocument *tp_document_new(const TpDocumentDesc *desc)
{
    TpDocument *document = g_new(TpDocument, 1);
    *document = (TpDocument){.desc = *desc, .history = tp_history_new()};
    document->desc.file = document->desc.fingerprint = NULL;
    tp_document_mark_saved_as(document, desc->file ? desc->file : "", desc->fingerprint);
    return document;
}

void tp_document_free(TpDocument *document)
{
    if (!document)
        return;
    settle(document);
    if (document->set)
        g_ptr_array_remove(document->set->open, document);
    if (tp_history_unsaved(document->history))
        tp_journal_close(document->journal);
    else
        tp_journal_delete(document->journal);
    tp_history_free(document->history);
    g_free(document->name);
    g_free(document->merge);
    g_free(document);
}

const char *tp_document_name(const TpDocument *document)
{
    return document->name;
}

const TpHistory *tp_document_history(const TpDocument *document)
{
    return document->history;
}

bool tp_document_unsaved(const TpDocument *document)
{
    const TpDocumentDesc *desc = &document->desc;
    return document->touched ||
           (desc->unsaved ? desc->unsaved(desc->owner) : tp_history_unsaved(document->history));
}

uint32_t tp_document_revision(const TpDocument *document)
{
    return document->revision;
}

void tp_document_note_change(TpDocument *document)
{
    g_clear_pointer(&document->merge, g_free);
    document->revision = document->set ? ++document->set->revision : document->revision + 1;
}

void tp_document_touch(TpDocument *document)
{
    document->touched = true;
    tp_document_note_change(document);
}

/* Events */

static uint64_t draw_number(void)
{
    return (uint64_t)g_random_int() << 32 | g_random_int() | 1;
}

static bool open_journal(Share *share, GError **error)
{
    TpDocument *document = share->document;
    if (document->journal && tp_journal_is_lost(document->journal))
        g_clear_pointer(&document->journal, tp_journal_close);
    if (!document->journal)
        document->journal =
            tp_journal_create(document->set->folder, document->name, document->history, error);
    share->journal_size = document->journal ? tp_journal_size(document->journal) : 0;
    return document->journal;
}

static bool write_shares(Share *shares, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        if (!open_journal(&shares[i], error))
            return false;
    }
    uint64_t batch = count > 1 ? draw_number() : 0;
    bool written = true;
    for (guint i = 0; written && i < count; i++)
        written = tp_journal_append(shares[i].document->journal, &shares[i].event, batch, error);
    for (guint i = 0; written && batch && i < count; i++)
        written = tp_journal_append(shares[i].document->journal,
                                    &(TpHistoryEvent){TP_EVENT_COMMIT, batch}, 0, error);
    for (guint i = 0; !written && i < count; i++)
        tp_journal_truncate(shares[i].document->journal, shares[i].journal_size);
    return written;
}

/* A drag leaves one step in the history, but a record of each move in the journal. */
static void shorten_journal(TpDocument *document)
{
    const TpHistory *history = document->history;
    size_t size = document->journal ? tp_journal_size(document->journal) : 0;
    if (size > JOURNAL_SLACK + 2 * history->bytes &&
        size > JOURNAL_SLACK + 2 * (history->bytes + tp_edit_bytes(history->detour)))
        tp_journal_rewrite(document->journal, history, NULL);
}

/* To all of the documents, or to none. */
static bool let_happen(Share *shares, guint count, GError **error)
{
    if (count > 0 && shares[0].document->set && !write_shares(shares, count, error))
        return false;
    for (guint i = 0; i < count; i++) {
        tp_history_take(shares[i].document->history, &shares[i].event);
        tp_document_note_change(shares[i].document);
        shorten_journal(shares[i].document);
    }
    return true;
}

static void take_back(TpDocument *document, const TpEdit *edit, TpSide to)
{
    g_autoptr(GError) error = NULL;
    if (!document->desc.apply(document->desc.owner, edit, to, &error))
        tp_log_error("%s: an edit could not be taken back: %s", document->history->file,
                     error->message);
}

/* Making steps */

static bool add_step(Share *shares, guint count, const char *label, const char *merge,
                     GError **error)
{
    bool joins = count == 1 && merge && g_strcmp0(merge, shares[0].document->merge) == 0;
    uint64_t link = count > 1 ? draw_number() : 0;
    for (guint i = 0; i < count; i++) {
        shares[i].event.kind = joins ? TP_EVENT_JOIN : TP_EVENT_STEP;
        shares[i].event.number = link;
        shares[i].event.text = label ? label : "Edit";
    }
    if (!let_happen(shares, count, error))
        return false;
    if (count == 1)
        shares[0].document->merge = g_strdup(merge);
    return true;
}

bool tp_document_add_step(TpDocument *document, const TpEdit *edit, const char *label,
                          GError **error)
{
    if (!tp_edit_changes_anything(edit) ||
        add_step(&(Share){document, {.edit = edit}}, 1, label, NULL, error))
        return true;
    take_back(document, edit, TP_BEFORE);
    return false;
}

/* Each run of edits to one document is taken back as one. */
static void roll_back(TpDocuments *documents, guint begun)
{
    GArray *recorded = documents->recorded;
    while (recorded->len > begun) {
        const Recorded *all = &g_array_index(recorded, Recorded, 0);
        TpDocument *document = all[recorded->len - 1].document;
        guint first = recorded->len - 1;
        while (first > begun && all[first - 1].document == document)
            first--;
        g_autoptr(TpEdit) run = tp_edit_new();
        for (guint i = first; i < recorded->len; i++)
            tp_edit_merge(run, all[i].edit, TP_AFTER);
        g_array_set_size(recorded, first);
        take_back(document, run, TP_BEFORE);
    }
}

static bool commit(TpDocuments *documents, GError **error)
{
    if (documents->recorded->len == 0)
        return true;
    g_autoptr(GPtrArray) edits = g_ptr_array_new_with_free_func((GDestroyNotify)tp_edit_free);
    g_autofree Share *shares = g_new(Share, documents->open->len);
    guint count = 0;
    for (guint i = 0; i < documents->open->len; i++) {
        TpEdit *whole = tp_edit_new();
        g_ptr_array_add(edits, whole);
        for (guint j = 0; j < documents->recorded->len; j++) {
            const Recorded *recorded = &g_array_index(documents->recorded, Recorded, j);
            if (recorded->document == documents->open->pdata[i])
                tp_edit_merge(whole, recorded->edit, TP_AFTER);
        }
        if (tp_edit_changes_anything(whole))
            shares[count++] = (Share){documents->open->pdata[i], {.edit = whole}};
    }
    if (!add_step(shares, count, documents->label, documents->merge, error)) {
        g_prefix_error(error, "the edit was taken back: ");
        roll_back(documents, 0);
        return false;
    }
    g_array_set_size(documents->recorded, 0);
    return true;
}

/* A command that records in a document and goes on to save or close it has made its step. */
static void settle(TpDocument *document)
{
    TpDocuments *documents = document->set;
    for (guint i = 0; documents && i < documents->recorded->len; i++) {
        g_autoptr(GError) error = NULL;
        if (g_array_index(documents->recorded, Recorded, i).document == document &&
            !commit(documents, &error))
            tp_log_error("%s", error->message);
    }
}

guint tp_documents_begin(TpDocuments *documents, const char *label, const char *merge)
{
    if (documents->depth++ == 0) {
        documents->label = g_strdup(label);
        documents->merge = g_strdup(merge);
    }
    return documents->recorded->len;
}

void tp_documents_label(TpDocuments *documents, const char *label)
{
    if (documents->depth != 1)
        return;
    g_free(documents->label);
    documents->label = g_strdup(label);
}

bool tp_documents_end(TpDocuments *documents, guint begun, bool kept, GError **error)
{
    if (!kept)
        roll_back(documents, begun);
    if (--documents->depth > 0)
        return kept;
    kept = kept && commit(documents, error);
    g_clear_pointer(&documents->label, g_free);
    g_clear_pointer(&documents->merge, g_free);
    return kept;
}

void tp_document_record(TpDocument *document, TpEdit *edit, const char *merge)
{
    g_autoptr(TpEdit) owned = edit;
    TpDocuments *documents = document->set;
    if (!tp_edit_changes_anything(edit))
        return;
    if (!documents) {
        add_step(&(Share){document, {.edit = edit}}, 1, NULL, merge, NULL);
        return;
    }
    g_autoptr(GError) error = NULL;
    guint begun = tp_documents_begin(documents, NULL, merge);
    g_array_append_vals(documents->recorded, &(Recorded){document, g_steal_pointer(&owned)}, 1);
    if (!tp_documents_end(documents, begun, true, &error))
        tp_log_error("%s", error->message);
}

/* Undo and redo */

/* The step that would be taken to that side next, or NULL. */
static TpStep *next_step(const TpDocument *document, TpSide side)
{
    const TpHistory *history = document->history;
    guint index = side == TP_BEFORE ? history->position - 1 : history->position;
    return index < history->steps->len ? tp_history_step(history, index) : NULL;
}

static bool has_link(const TpHistory *history, uint64_t link)
{
    for (guint i = 0; link && i < history->steps->len; i++) {
        if (tp_history_step(history, i)->link == link)
            return true;
    }
    return false;
}

/* Documents that have been closed since have no share any more. */
static bool gather_shares(TpDocument *document, TpSide side, GArray *shares, GError **error)
{
    const char *verb = side == TP_BEFORE ? "undo" : "redo";
    const TpStep *step = next_step(document, side);
    if (!step)
        return tp_fail(error, TP_ERROR_STATE, "there is nothing to %s", verb);
    Share share = {document, {side == TP_BEFORE ? TP_EVENT_UNDO : TP_EVENT_REDO}};
    if (!step->link) {
        g_array_append_val(shares, share);
        return true;
    }
    for (guint i = 0; i < document->set->open->len; i++) {
        share.document = document->set->open->pdata[i];
        const TpStep *next = next_step(share.document, side);
        if (next && next->link == step->link)
            g_array_append_val(shares, share);
        else if (has_link(share.document->history, step->link))
            return tp_fail(error, TP_ERROR_STATE,
                           "\"%s\" also changed the %s; %s the %s edits there first", step->label,
                           share.document->name, verb, side == TP_BEFORE ? "later" : "earlier");
    }
    return side == TP_BEFORE || shares->len >= step->undone ||
           tp_fail(error, TP_ERROR_STATE,
                   "\"%s\" cannot be redone: it also changed a document that has been edited or "
                   "closed since",
                   step->label);
}

static bool move(TpDocument *document, TpSide side, GError **error)
{
    settle(document);
    g_autoptr(GArray) gathered = g_array_new(FALSE, FALSE, sizeof(Share));
    if (!gather_shares(document, side, gathered, error))
        return false;
    Share *shares = &g_array_index(gathered, Share, 0);
    guint applied = 0;
    for (; applied < gathered->len; applied++) {
        const TpDocument *each = shares[applied].document;
        shares[applied].event.number = gathered->len;
        if (!each->desc.apply(each->desc.owner, next_step(each, side)->edit, side, error))
            break;
    }
    if (applied == gathered->len && let_happen(shares, applied, error))
        return true;
    while (applied-- > 0)
        take_back(shares[applied].document, next_step(shares[applied].document, side)->edit, !side);
    return false;
}

bool tp_document_undo(TpDocument *document, GError **error)
{
    return move(document, TP_BEFORE, error);
}

bool tp_document_redo(TpDocument *document, GError **error)
{
    return move(document, TP_AFTER, error);
}

void tp_document_restate(TpDocument *document, bool (*restate)(void *owner, TpEdit *unsaved))
{
    settle(document);
    g_autoptr(TpEdit) edit = tp_history_unsaved_edit(document->history);
    Share share = {document, {TP_EVENT_ANCHOR, document->history->position, .edit = edit}};
    g_autoptr(GError) error = NULL;
    if (restate(document->desc.owner, edit) && !let_happen(&share, 1, &error))
        tp_log_error("%s", error->message);
}

/* Saving. A journal that cannot be written must not keep anyone from saving. */

void tp_document_will_save(TpDocument *document, const char *fingerprint)
{
    settle(document);
    if (document->journal)
        tp_journal_append(document->journal,
                          &(TpHistoryEvent){TP_EVENT_SAVING, .text = fingerprint}, 0, NULL);
}

void tp_document_mark_saved_as(TpDocument *document, const char *file, const char *fingerprint)
{
    settle(document);
    TpHistoryEvent saved = {TP_EVENT_SAVED, .text = fingerprint, .file = file};
    if (document->journal && !tp_journal_append(document->journal, &saved, 0, NULL))
        g_clear_pointer(&document->journal, tp_journal_delete);
    tp_history_take(document->history, &saved);
    document->touched = false;
    tp_document_note_change(document);
}

void tp_document_mark_saved(TpDocument *document)
{
    tp_document_mark_saved_as(document, document->history->file, document->history->fingerprint);
}

void tp_document_clear(TpDocument *document)
{
    settle(document);
    g_clear_pointer(&document->journal, tp_journal_delete);
    g_autoptr(TpHistory) old = document->history;
    document->history = tp_history_new();
    tp_document_mark_saved_as(document, old->file, old->fingerprint);
}

/* The set */

static void clear_recorded(void *data)
{
    tp_edit_free(((Recorded *)data)->edit);
}

TpDocuments *tp_documents_new(const char *project_folder)
{
    TpDocuments *documents = g_new0(TpDocuments, 1);
    documents->open = g_ptr_array_new();
    documents->folder = tp_journal_folder(project_folder);
    documents->recorded = g_array_new(FALSE, FALSE, sizeof(Recorded));
    g_array_set_clear_func(documents->recorded, clear_recorded);
    return documents;
}

void tp_documents_free(TpDocuments *documents)
{
    if (!documents)
        return;
    g_assert(documents->open->len == 0 && documents->depth == 0);
    g_ptr_array_unref(documents->open);
    g_clear_pointer(&documents->left, g_ptr_array_unref);
    g_array_unref(documents->recorded);
    g_free(documents->folder);
    g_free(documents);
}

void tp_documents_add(TpDocuments *documents, TpDocument *document, const char *name)
{
    g_assert(!document->set);
    document->set = documents;
    document->name = g_strdup(name);
    g_ptr_array_add(documents->open, document);
    tp_document_note_change(document);
}

const GPtrArray *tp_documents_open(const TpDocuments *documents)
{
    return documents->open;
}

TpDocument *tp_documents_find(const TpDocuments *documents, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = documents->open->len; i-- > 0;) {
        TpDocument *document = documents->open->pdata[i];
        if (g_ascii_strcasecmp(document->name, name) == 0 ||
            strcmp(document->history->file, name) == 0)
            return document;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", document->name);
    }
    tp_fail(error, TP_ERROR_NOT_FOUND, "no document '%s' is open; these are: %s", name, names->str);
    return NULL;
}

bool tp_documents_unsaved(const TpDocuments *documents)
{
    for (guint i = 0; i < documents->open->len; i++) {
        if (tp_document_unsaved(documents->open->pdata[i]))
            return true;
    }
    return false;
}
