/* An edit is a list of change records, and a record is the whole state of one thing before and
 * after. So undo and redo are one operation, records need no pointers into the document, and
 * merging two edits is keeping the first "before" and the last "after".
 *
 * An edit has one record for each key, and these stand in no order that means anything. Records
 * without a key may overlap: they are made first to last, and undone last to first. */
#pragma once

#include <stdint.h>
#include <tephra/error.h>

/* Journals hold these numbers, so new kinds go last. */
typedef enum {
    TP_CHANGE_ENTITY,   /* keyed by id; from tp_entity_capture() */
    TP_CHANGE_CELLS,    /* no key; a snapshot of a rectangle */
    TP_CHANGE_MATERIAL, /* see material-document.h */
    TP_CHANGE_SETTINGS, /* no key; from tp_scene_settings_capture() */
    TP_CHANGE_STROKE,   /* like cells, but only those that differ; an earlier record undoes it */
    TP_CHANGE_PATCH,    /* a square of tiles or pixels; see patches.h */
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

    /* Private: where the keys of the first `indexed` changes are. */
    GHashTable *index;
    guint indexed;
} TpEdit;

TpEdit *tp_edit_new(void);
void tp_edit_free(TpEdit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpEdit, tp_edit_free)

static inline TpChange *tp_edit_change(const TpEdit *edit, guint index)
{
    return &g_array_index(edit->changes, TpChange, index);
}

/* Takes `before`. The results of these two are good until the next change is added. */
TpChange *tp_edit_add(TpEdit *edit, TpChangeKind kind, const char *key, GBytes *before);
TpChange *tp_edit_find(TpEdit *edit, TpChangeKind kind, const char *key);

/* The last change takes its place, so this is for edits whose records all have keys. */
void tp_edit_remove(TpEdit *edit, guint index);

/* Makes `into` also do what taking `later` to that side does. */
void tp_edit_merge(TpEdit *into, const TpEdit *later, TpSide side);

bool tp_edit_changes_anything(const TpEdit *edit);
size_t tp_edit_bytes(const TpEdit *edit);

/* A state from text, which it takes, and back. Both pass NULL through. */
GBytes *tp_state_from_text(char *text);
const char *tp_state_text(GBytes *state);

/* Either may be NULL. */
bool tp_state_equal(GBytes *first, GBytes *second);

/* Takes `state`, and drops the one that was there. */
void tp_change_set(TpChange *change, TpSide side, GBytes *state);
