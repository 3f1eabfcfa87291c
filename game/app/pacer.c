#include "app/pacer.h"

#include <math.h>

/* The clock takes up this share of its error in each frame. */
#define FOLLOWING (1.0 / 64)

/* A frame has missed its refresh once it is this much of one late. */
#define LATE 0.75

/* Early enough that a display that paces the frames never finds the loop asleep. */
#define EARLY_US 1000

int64_t tp_pacer_frame(TpPacer *pacer, int64_t now_us, double refresh_us)
{
    double refreshes = floor(((double)now_us - pacer->shown_us) / refresh_us + 1 - LATE);
    pacer->shown_us += fmax(refreshes, 1) * refresh_us;
    pacer->shown_us += ((double)now_us - pacer->shown_us) * FOLLOWING;
    return (int64_t)pacer->shown_us;
}

int64_t tp_pacer_next(const TpPacer *pacer, double refresh_us)
{
    return (int64_t)(pacer->shown_us + refresh_us) - EARLY_US;
}
