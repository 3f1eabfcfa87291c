/* A clip as the timeline works on it: rows of items, some of them selected. Changes are made here
 * first, so that a drag never waits for the game, and are then sent as the rows that differ. */
#pragma once

#include <tephra/animation-files.h>

enum {
    TP_ROW_FRAMES,
    TP_ROW_EVENTS,
    TP_ROW_TRACKS, /* the first of them */
};

typedef struct {
    TpClip *clip; /* never NULL */
    unsigned row; /* the current one */

    /* Private. */
    GHashTable *selected; /* of items */
    GHashTable *changed;  /* of their lists */
    unsigned sent_tracks; /* the others are new to the game */
} TpSheet;

TpSheet *tp_sheet_new(void);
void tp_sheet_free(TpSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSheet, tp_sheet_free)

/* Copies the clip, which may be NULL. In rows that keep their lengths, the selection stays. */
void tp_sheet_load(TpSheet *sheet, const TpClip *clip);

unsigned tp_sheet_rows(const TpSheet *sheet);
GPtrArray *tp_sheet_items(const TpSheet *sheet, unsigned row);

/* NULL for the frames and the events. */
TpClipTrack *tp_sheet_track(const TpSheet *sheet, unsigned row);

/* Of a key or an event. */
double *tp_item_time(const void *item);

/* When a frame begins; for the number of frames, when the last ends. */
double tp_sheet_frame_start(const TpSheet *sheet, unsigned index);

/* The selection */

bool tp_sheet_is_selected(const TpSheet *sheet, const void *item);
unsigned tp_sheet_count_selected(const TpSheet *sheet);
void tp_sheet_select(TpSheet *sheet, const void *item, bool selected);

/* NULL selects nothing. */
void tp_sheet_select_only(TpSheet *sheet, const void *item);

/* Adds what lies between two times in a row. */
void tp_sheet_select_span(TpSheet *sheet, unsigned row, double from, double to);

/* The selected items, top to bottom and in order of time. `row` is set to that of the first. */
GPtrArray *tp_sheet_selection(const TpSheet *sheet, unsigned *row);

/* Changes */

/* After selected items have been changed in place. */
void tp_sheet_touch_selection(TpSheet *sheet);

/* Moves the selected keys and events, though none to before the start. */
void tp_sheet_shift(TpSheet *sheet, double seconds);

/* Takes the item, and selects it alone. A frame goes at `index`; the others go by their time. */
void tp_sheet_insert(TpSheet *sheet, unsigned row, unsigned index, void *item);

void tp_sheet_move_frame(TpSheet *sheet, unsigned from, unsigned to);
void tp_sheet_delete(TpSheet *sheet);

/* The text of a clip that has only what is selected. */
char *tp_sheet_copy(const TpSheet *sheet);

/* Adds such a clip so that it starts at `time`, and selects what is new. Keys go to the track of
 * their field, and replace those at their times. Returns false for any other text. */
bool tp_sheet_paste(TpSheet *sheet, const char *text, double time);

/* For `clip.edit`: all that has changed since the last call. */
JsonArray *tp_sheet_take_edits(TpSheet *sheet);
