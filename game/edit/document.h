/* A document is anything that is edited and then saved: a scene, the material set, a prefab. Its
 * owner makes each edit, records it here, and knows how to apply one; in return it has undo, a
 * journal, recovery, and a part in transactions.
 *
 *     clip->base = tp_document_new(&(TpDocumentDesc){clip, apply_edit, .file = path});
 *     tp_documents_add(game->documents, clip->base, "clip");
 */
#pragma once

#include "edit/file-plan.h"
#include "edit/history.h"
#include <tephra/mentions.h>

typedef struct TpDocument TpDocument;
typedef struct TpDocuments TpDocuments;

/* Gives the document one side of an edit; see edit.h for the order of its records. */
typedef bool (*TpApplyEdit)(void *owner, const TpEdit *edit, TpSide side, GError **error);

typedef struct {
    void *owner;
    TpApplyEdit apply;
    const char *file; /* or folder, relative to the project; copied */

    /* The rest is optional. Recovery tells by either of the first two whether what is on disk has
     * changed since the edits were made: the first for the whole file, the second for each key. */

    /* Of the file as it was read, such as its MD5, which asset.move can keep up to date; copied. */
    const char *fingerprint;

    /* The state now of what a keyed record is about. */
    GBytes *(*capture)(void *owner, const TpChange *change);

    /* Fits an edit to the present state, when it was made on another. */
    bool (*adapt)(void *owner, TpEdit *edit, GError **error);

    /* For an owner that knows better than the history. */
    bool (*unsaved)(void *owner);

    /* Files have moved. Its file and its history know already; what it holds in memory does not. */
    void (*follow_move)(void *owner, const TpRenaming *renaming);
} TpDocumentDesc;

/* Until it is added to a set it has a history, but no name and no journal. */
TpDocument *tp_document_new(const TpDocumentDesc *desc);

/* Edits that are unsaved stay in the journal; tp_document_clear() first to drop them. */
void tp_document_free(TpDocument *document);

const char *tp_document_name(const TpDocument *document);
const TpHistory *tp_document_history(const TpDocument *document);
bool tp_document_unsaved(const TpDocument *document);

/* Grows with each edit, undo, redo and save. No two documents of a set ever have the same. */
uint32_t tp_document_revision(const TpDocument *document);

/* Takes an edit that has been made; one that changed nothing is dropped. Consecutive steps with the
 * same `merge` key, which may be NULL, become one. Outside tp_documents_begin() the edit is a step
 * of its own, and is taken back, with an error in the log, if it cannot be journalled. */
void tp_document_record(TpDocument *document, TpEdit *edit, const char *merge);

/* Makes the document count as unsaved, though there is nothing to undo: something other than an
 * edit has changed what its file should say. */
void tp_document_touch(TpDocument *document);

/* For when something other than an edit has changed the way from what is on disk to the present
 * state. `restate` corrects the edit that recovery would make, and returns whether it had to. */
void tp_document_restate(TpDocument *document, bool (*restate)(void *owner, TpEdit *unsaved));

/* A step that changed several documents is undone and redone in them all. */
bool tp_document_undo(TpDocument *document, GError **error);
bool tp_document_redo(TpDocument *document, GError **error);

/* Says, before the file is replaced, what its fingerprint will be. If the game is then killed,
 * recovery knows the new file for its own work. NULL takes that back. */
void tp_document_will_save(TpDocument *document, const char *fingerprint);

/* The second is for a document that has a fingerprint, or a new file. */
void tp_document_mark_saved(TpDocument *document);
void tp_document_mark_saved_as(TpDocument *document, const char *file, const char *fingerprint);

/* Forgets every edit, in the journal too; the document then counts as saved. */
void tp_document_clear(TpDocument *document);

/* The set of a game's open documents */

TpDocuments *tp_documents_new(const char *project_folder);

/* After its documents. */
void tp_documents_free(TpDocuments *documents);

/* `name` is what commands call it, and is copied. Recovery goes in the order of adding. */
void tp_documents_add(TpDocuments *documents, TpDocument *document, const char *name);

/* TpDocument pointers. */
const GPtrArray *tp_documents_open(const TpDocuments *documents);

/* The newest of that name. The error lists the names that there are. */
TpDocument *tp_documents_find(const TpDocuments *documents, const char *name, GError **error);

bool tp_documents_unsaved(const TpDocuments *documents);

/* All that is recorded between these two, in any documents, becomes one step, which is in the
 * journals when the end returns true. If it is not to be `kept`, or cannot be journalled, it is
 * taken back. Pairs nest, and the outermost has the say on the label and the merge key. */
guint tp_documents_begin(TpDocuments *documents, const char *label, const char *merge);
bool tp_documents_end(TpDocuments *documents, guint begun, bool kept, GError **error);

/* Gives the step that is being made another label, unless this is within a nested pair. */
void tp_documents_label(TpDocuments *documents, const char *label);

/* Moving files (document-move.c) */

typedef struct {
    TpFilePlan *plan; /* for the project's files */
    const TpStore *store;
    TpRenaming renaming;
    GHashTable *checksums; /* old MD5 -> new, of the files that the plan writes */
} TpFileMove;

/* Runs the plan, and renames the mentions in every open document, history and journal with it. */
bool tp_documents_move_files(TpDocuments *documents, const TpFileMove *move, GError **error);

/* Recovery (document-recovery.c) */

typedef struct {
    const char *document; /* its name */
    const char *file;
    unsigned edits; /* steps between the file and the state that was left */
    int64_t time;   /* of the last, in microseconds since 1970 */
    bool is_open;
    bool changed_on_disk; /* known only if it is open */
} TpRecoverable;

/* What other runs of the project left unsaved, oldest first. Its texts last until the next call of
 * one of these three. */
GArray *tp_documents_recoverable(TpDocuments *documents);

/* Brings back what was left of the open document `name`, or of all if that is NULL, and counts the
 * steps in `edits`. An unedited document gets its history back too; in another, the edits become
 * one step. A file that has changed on disk is refused, with TP_ERROR_EXISTS, unless `force`. */
bool tp_documents_recover(TpDocuments *documents, const char *name, bool force, unsigned *edits,
                          GError **error);

/* Deletes what was left of any document with that name and file; NULL matches all. */
bool tp_documents_discard(TpDocuments *documents, const char *name, const char *file,
                          GError **error);
