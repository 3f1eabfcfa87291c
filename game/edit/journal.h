/* A journal is a file of a history's events, which outlives the game that writes it. That game
 * holds a lock on it; one that nobody has locked is "left", and may hold edits to recover.
 *
 * A game writes only to journals that it made or has recovered, so no crash can cost it an older
 * one. docs/recovery.md gives the layout. */
#pragma once

#include "edit/history.h"

typedef struct TpJournal TpJournal;

/* The folder of a project's journals, which need not exist yet. */
char *tp_journal_folder(const char *project_folder);

/* Starts a new file with all of `history`. `document` is its document's name. */
TpJournal *tp_journal_create(const char *folder, const char *document, const TpHistory *history,
                             GError **error);

/* The event is in the file, for any process to read, when this returns true.
 *
 * Events that stand or fall together, in several journals, share a `batch` other than 0. They count
 * once any one of the journals has a TP_EVENT_COMMIT with that number, which is appended to each
 * after all have theirs. */
bool tp_journal_append(TpJournal *journal, const TpHistoryEvent *event, uint64_t batch,
                       GError **error);

/* Whether something has deleted its file, so that no other process would find what is appended. */
bool tp_journal_is_lost(const TpJournal *journal);

/* Takes back what was appended since tp_journal_size() gave `size`. */
size_t tp_journal_size(const TpJournal *journal);
void tp_journal_truncate(TpJournal *journal, size_t size);

/* Replaces the file, in one step, by one that tells `history` as briefly as can be. */
bool tp_journal_rewrite(TpJournal *journal, const TpHistory *history, GError **error);

/* The same in two steps, between which the caller renames the successor's file over the journal's.
 * The second frees the successor. */
TpJournal *tp_journal_successor(const TpJournal *journal, const TpHistory *history, GError **error);
void tp_journal_succeed(TpJournal *journal, TpJournal *successor);
const char *tp_journal_path(const TpJournal *journal);

/* Both free the journal, which may be NULL. The first leaves its file. */
void tp_journal_close(TpJournal *journal);
void tp_journal_delete(TpJournal *journal);

typedef struct {
    char *path;
    char *document; /* NULL if the file cannot be read */
    TpHistory *history;
    int64_t time; /* of its last event, in microseconds since 1970 */

    /* Private. */
    size_t file_size;
    uint64_t committed; /* the last batch that it says so of */
} TpLeftJournal;

/* The journals left in `folder`, oldest first, each read up to its last whole event. Those of
 * `known`, an earlier result which it takes, are not read again unless they have changed. */
GPtrArray *tp_journals_left(const char *folder, GPtrArray *known);

/* Locks a left journal, so that no other game recovers it too. Fails if one has been quicker. The
 * result may be appended to once it has been rewritten. */
TpJournal *tp_journal_claim(const TpLeftJournal *left, GError **error);
