/* The layout of a flame chart: where each zone of some frames stands, and which part is in view.
 * It knows no widgets. Times are nanoseconds from the first frame's start. */
#pragma once

#include <tephra/profiler.h>

typedef struct {
    TpZoneRecord record; /* with its start in this layout's time */
    unsigned row;
} TpFlame;

/* The rows of one thread. */
typedef struct {
    unsigned thread;
    unsigned first_row;
    unsigned rows;
} TpFlameLane;

typedef struct {
    GArray *flames; /* TpFlame, by row and then by start */
    GArray *lanes;  /* TpFlameLane: the main thread, the GPU, and then the workers */
    unsigned rows;
    double length;      /* of all that there is */
    double busy_start;  /* before this there are only trifles, such as commands between frames */
    double start, span; /* what is in view */
} TpFlames;

/* In view at first is all from `busy_start` on. */
TpFlames *tp_flames_new(const TpProfile *profile, unsigned first, unsigned count);
void tp_flames_free(TpFlames *flames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpFlames, tp_flames_free)

/* Keeps to what there is. */
void tp_flames_view(TpFlames *flames, double start, double span);

/* Divides the span by `factor`, and keeps still the time that is `share` of the way across. */
void tp_flames_zoom(TpFlames *flames, double factor, double share);

/* The flame of that row that is nearest to `time`, if it is within `reach`. */
const TpFlame *tp_flames_at(const TpFlames *flames, unsigned row, double time, double reach);
