/* What timeline.c, timeline-input.c and timeline-drawing.c share. Lengths are the widget's units.
 */
#pragma once

#include "timeline.h"
#include "track-field.h"

#define TP_NAMES_WIDTH 164
#define TP_LANE_MARGIN 14 /* before time 0 */
#define TP_RULER_HEIGHT 22
#define TP_ROW_HEIGHT 22
#define TP_FRAMES_HEIGHT 32

typedef enum {
    TP_TIMELINE_IDLE,
    TP_TIMELINE_SCRUB,
    TP_TIMELINE_PAN,
    TP_TIMELINE_BOX,
    TP_TIMELINE_KEYS,
    TP_TIMELINE_FRAME,
    TP_TIMELINE_FRAME_END,
} TpTimelineDrag;

/* The current track, while its curves show. */
typedef struct {
    TpField field;
    unsigned parts; /* 0 if there are no curves */
    double low, high;
} TpCurves;

struct _TpTimeline {
    GtkWidget parent_instance;
    TpItemFile *file;
    TpSheet *sheet;
    char *path; /* that the sheet is of */
    double playhead;
    bool recording;

    char *texture; /* the entity's */
    char *picture; /* the path of the frames' image, or NULL */

    bool fitted;
    double start; /* seconds at the lanes' margin */
    double scale; /* units to a second */
    double scroll;
    bool shows_curves;
    TpCurves curves;

    TpTimelineDrag drag;
    TpVec2 origin, pointer;
    bool dragged, extending;
    void *grabbed;
    unsigned grabbed_part;
    double grabbed_time, grabbed_value; /* when the drag began */
    char *merge;
};

double tp_timeline_x(TpTimeline *self, double time);
double tp_timeline_time(TpTimeline *self, double x);

/* For the number of rows, the bottom of the last. */
double tp_timeline_row_top(TpTimeline *self, unsigned row);

double tp_timeline_curve_y(TpTimeline *self, double value);

/* The least of 1, 5, 10, 50 ... times a power of ten that is at least `least`. */
double tp_decimal_step(double least);

/* Seconds between the ruler's ticks, to which drags snap. */
double tp_timeline_tick(TpTimeline *self);

/* Works out the view again, except for what a drag holds still, and has it drawn. */
void tp_timeline_update(TpTimeline *self);

void tp_timeline_add_input(TpTimeline *self);
void tp_timeline_draw(TpTimeline *self, cairo_t *cairo);

/* May be NULL. */
cairo_surface_t *tp_timeline_picture(TpTimeline *self);
