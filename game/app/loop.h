/* When frames run, and what the game does between them. The loop goes in turns: it looks at the
 * tools, the files and the window, hands out the frames that are due, draws, and sleeps. Whoever
 * asks for the next frame runs it, so `tephra run` and a program's own main share all of this. */
#pragma once

#include "app/pacer.h"
#include <tephra/error.h>
#include <tephra/game.h>

typedef enum {
    TP_TURN_NONE,    /* before the first */
    TP_TURN_PACED,   /* a frame for each refresh of the window */
    TP_TURN_FREE,    /* by the clock, or none if the game does not play */
    TP_TURN_QUEUED,  /* for `step` commands, as fast as they run */
    TP_TURN_HURRIED, /* likewise, and nothing is drawn */
} TpTurn;

typedef struct {
    uint32_t ticks; /* 60ths of a second; a fixed step each, at a time scale of 1 */
    float dt;
    bool keeps_motion; /* a picture may show a moment before its last step */
} TpDueFrame;

/* Start it with the first three, and zeros. */
typedef struct {
    TpGame *game;
    bool hurries;
    uint64_t frame_limit; /* if it hurries */

    GError *error; /* why it ended, if it failed; the caller's to free */
    TpTurn turn;
    unsigned frames;      /* handed out in this turn */
    uint64_t first_frame; /* the game's count when it began */
    int64_t time_us;      /* up to which it plays; 0 if a paced frame is not due yet */
    bool has_drawn;
    TpPacer pacer;
    int64_t next_picture_us;
} TpLoop;

/* Waits for the next frame, through pauses and edit mode. Returns false when the game is to end. */
bool tp_loop_next(TpLoop *loop, TpDueFrame *due);

/* The same without waiting: it gives a frame of one step, whatever the time and the mode. */
void tp_loop_force(TpLoop *loop, TpDueFrame *due);

/* Draws now, if this turn has a picture. The end of the turn would otherwise. */
void tp_loop_draw(TpLoop *loop);

/* Takes the error of a frame. It ends the loop, unless a lost device caused it and is replaced. */
void tp_loop_fail(TpLoop *loop, GError *error);

/* Runs every frame itself. */
bool tp_loop_run(TpLoop *loop, GError **error);
