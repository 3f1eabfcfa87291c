/* A document's undo history. An edit is a list of change records, and a record is the whole state
 * of one thing before and after. So undo and redo are one operation, records need no pointers into
 * the document, and merging two edits is keeping the first "before" and the last "after". */
#pragma once

#include <stdint.h>
#include <tephra/error.h>

/* Past this, the oldest edits are forgotten. The newest is always kept. */
#define TP_HISTORY_MAX_BYTES ((size_t)512 << 20)

typedef enum {
    TP_CHANGE_ENTITY,   /* keyed by id; from tp_entity_capture() */
    TP_CHANGE_CELLS,    /* no key; a snapshot of a rectangle */
    TP_CHANGE_MATERIAL, /* keyed by name; the text of its file */
} TpChangeKind;

typedef enum {
    TP_BEFORE,
    TP_AFTER,
} TpSide;

typedef struct {
    TpChangeKind kind;
    char *key;
    GBytes *state[2]; /* by TpSide; NULL where the thing does not exist */
} TpChange;

typedef struct {
    GArray *changes; /* TpChange */
} TpEdit;

TpEdit *tp_edit_new(void);
void tp_edit_free(TpEdit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpEdit, tp_edit_free)

/* Takes `before`. The result is good until the next one is added. */
TpChange *tp_edit_add(TpEdit *edit, TpChangeKind kind, const char *key, GBytes *before);

/* A state from text, which it takes, and back. Both pass NULL through. */
GBytes *tp_state_from_text(char *text);
const char *tp_state_text(GBytes *state);

/* Gives the document one side of an edit. */
typedef bool (*TpApplyEdit)(void *document, const TpEdit *edit, TpSide side, GError **error);

typedef struct TpHistory TpHistory;

TpHistory *tp_history_new(TpApplyEdit apply, void *document);
void tp_history_free(TpHistory *history);

/* Takes an edit that has been made; one that changed nothing is dropped. Consecutive edits with the
 * same `merge` key, which may be NULL, become one. */
void tp_history_record(TpHistory *history, TpEdit *edit, const char *merge);

bool tp_history_undo(TpHistory *history, GError **error);
bool tp_history_redo(TpHistory *history, GError **error);

/* Forgets every edit; the document then counts as saved. */
void tp_history_clear(TpHistory *history);

/* Undoing back to the saved state counts as saved. */
void tp_history_mark_saved(TpHistory *history);
bool tp_history_unsaved(const TpHistory *history);

/* Counts records, undos, redos and saves. */
uint32_t tp_history_revision(const TpHistory *history);
