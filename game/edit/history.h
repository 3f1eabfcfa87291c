/* A document's undo history, as plain data. It changes only by events, and a journal is a file of
 * the same events: reading one back makes the history that its game had. */
#pragma once

#include "edit/edit.h"

/* Past this, the oldest steps are forgotten. The newest is always kept. */
#define TP_HISTORY_MAX_BYTES ((size_t)512 << 20)

typedef struct {
    TpEdit *edit;
    char *label;
    uint64_t link;   /* shared with its parts in other documents; 0 if it has none */
    unsigned undone; /* in how many documents, when it was last undone */
    size_t bytes;
} TpStep;

typedef struct {
    GPtrArray *steps; /* TpStep, oldest first */
    guint position;   /* how many of them are in force */
    size_t bytes;

    /* What is on disk is the state at `anchor` with `detour` undone. The detour is empty for as
     * long as undo or redo can reach that state. */
    guint anchor;
    TpEdit *detour;

    char *file;        /* relative to the project */
    char *fingerprint; /* of the file as last read or written, or NULL */
    char *saving;      /* the fingerprint that a save which has begun will give it, or NULL */
} TpHistory;

/* Journals hold these numbers. */
typedef enum {
    TP_EVENT_STEP, /* `edit` becomes a step, with `text` as its label and `number` as its link */
    TP_EVENT_JOIN, /* `edit` is merged into the newest step */
    TP_EVENT_UNDO, /* in `number` documents at once */
    TP_EVENT_REDO,
    TP_EVENT_SAVING, /* `text` is the coming fingerprint */
    TP_EVENT_SAVED,  /* as `file`, with the fingerprint `text` */
    TP_EVENT_ANCHOR, /* `number` is the anchor and `edit` the detour */
    TP_EVENT_COMMIT, /* nothing; see tp_journal_append() */
} TpHistoryEventKind;

typedef struct {
    TpHistoryEventKind kind;
    uint64_t number;
    const char *text;
    const char *file;
    const TpEdit *edit;
} TpHistoryEvent;

TpHistory *tp_history_new(void);
void tp_history_free(TpHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpHistory, tp_history_free)

static inline TpStep *tp_history_step(const TpHistory *history, guint index)
{
    return history->steps->pdata[index];
}

/* Returns false for an event that cannot follow those before it. */
bool tp_history_take(TpHistory *history, const TpHistoryEvent *event);

/* Gives `take` the fewest events that make this history of an empty one, until it returns false. */
bool tp_history_tell(const TpHistory *history, bool (*take)(const TpHistoryEvent *, void *),
                     void *context);

/* Undoing back to the saved state counts as saved. */
bool tp_history_unsaved(const TpHistory *history);

/* One edit that leads from what is on disk to the present position. */
TpEdit *tp_history_unsaved_edit(const TpHistory *history);
