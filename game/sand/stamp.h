/* Putting bodies' pixels into the grid, and taking them out again. rule/stamp.h has the work.
 *
 * Each pixel has a slot beside the cells, in which it keeps its heat and age while it is in none.
 * The caller says which slot goes where, and sees to it that no two go to one cell. */
#pragma once

#include "sand/operation.h"
#include "sand/rule/stamp-layout.h"

/* rule/stamp-layout.h describes the words. */
typedef struct {
    uint32_t slot;
    uint32_t cell;
    uint32_t detail;
} TpStamp;

static inline uint32_t tp_stamp_cell(uint32_t x, uint32_t y)
{
    return x | y << 16;
}

#define TP_STAMP_MAX_PUSH 31.0f /* cells */

/* From 65536ths of a cell. */
static inline uint32_t tp_stamp_push(TpIVec2 push)
{
    const int unit = 65536 >> STAMP_PUSH_FRACTION;
    return (push.x / unit & 0xfff) | (push.y / unit & 0xfff) << 12;
}

static inline uint32_t tp_stamp_reach(uint32_t cells)
{
    return MIN(cells / STAMP_REACH_UNIT + 1, STAMP_REACH) << STAMP_REACH_SHIFT;
}

/* In the order in which they are run. */
typedef enum {
    TP_STAMP_CREATE,  /* gives slots their pixels */
    TP_STAMP_CRUMBLE, /* makes pixels particles */
    TP_STAMP_WAKE,    /* from tp_stamp_wake() */
    TP_STAMP_LIFT,    /* takes pixels from their cells, and notes what has become of them */
    TP_STAMP_PLACE,   /* puts them into cells, and throws out what was loose there */
    TP_STAMP_LISTS,
} TpStampList;

/* Adds to a list what wakes the sand round a rect, in which cells are lifted or placed. */
void tp_stamp_wake(const TpSand *sand, GArray *list, TpSandRect rect);

/* The slots. Free it before its sand. */
typedef struct TpStampStore TpStampStore;

TpStampStore *tp_stamp_store_new(TpSand *sand, uint32_t slots, GError **error);
void tp_stamp_store_free(TpStampStore *store);

/* `lists` are arrays of TpStamp. If there is anything to lift, `report` gets a word for each. */
bool tp_stamp_run(TpStampStore *store, GArray *const lists[TP_STAMP_LISTS], TpSandParcel **report,
                  GError **error);

/* Turns to air the cells of bodies that have no bit in `held`: rows of `pitch` words, or NULL. It
 * waits. */
bool tp_stamp_sweep(TpSand *sand, const uint64_t *held, size_t pitch, GError **error);

/* For making a body of cells. */

/* The part of `rect`, which may be NULL, that is in the grid; zeros if there is none. */
TpSandRect tp_stamp_clip(const TpSand *sand, const TpSandRect *rect);

/* The present cells of a rect within the grid, with their kind and TP_CELL_BODY. It waits. */
bool tp_stamp_read(TpSand *sand, TpSandRect rect, TpSandCell *cells, GError **error);

/* Turns to air the cells of such a rect for which `cells` has another material. */
bool tp_stamp_erase(TpSand *sand, TpSandRect rect, const TpSandCell *cells, GError **error);
