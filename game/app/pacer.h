/* The time that a frame shows. Frames reach the display exactly a refresh apart, but the loop wakes
 * for them with a jitter of a millisecond or more. Moving things by the time of waking would make
 * them wobble, so this clock moves in whole refreshes, and follows the real one only slowly. */
#pragma once

#include <stdint.h>

/* Start it as zeros. */
typedef struct {
    double shown_us;
} TpPacer;

/* Call once for each frame. */
int64_t tp_pacer_frame(TpPacer *pacer, int64_t now_us, double refresh_us);

/* When to start the next frame, if presenting does not wait for the display. */
int64_t tp_pacer_next(const TpPacer *pacer, double refresh_us);
