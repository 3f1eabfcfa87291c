/* The geometry of the gizmos that move, rotate and scale. They have one size on the screen at any
 * zoom. A `camera` has the widget's units as its frame, and a `point` is in those units. */
#pragma once

#include <tephra/camera.h>
#include <tephra/reader-views.h>

#define TP_GIZMO_ARM 72   /* from the pivot to the tip of an axis */
#define TP_GIZMO_CENTRE 9 /* half the side of the middle square */
#define TP_GIZMO_RING 56  /* its radius */

/* What snapping rounds to, beside the grid. */
#define TP_SNAP_DEGREES 15
#define TP_SNAP_SCALE 0.1

typedef enum {
    TP_GIZMO_MOVE,
    TP_GIZMO_ROTATE,
    TP_GIZMO_SCALE,
} TpGizmoKind;

typedef enum {
    TP_GRIP_NONE,
    TP_GRIP_CENTRE, /* both axes; the ring of a rotation */
    TP_GRIP_X,
    TP_GRIP_Y,
} TpGrip;

typedef struct {
    TpGizmoKind kind;
    TpVec2 pivot;     /* in the world */
    float rotation;   /* of its axes */
    Transform anchor; /* the world place of the primary entity, which is what snaps */
} TpGizmo;

/* For one or more entities, the primary one last. Scaling always goes by its axes, and moving if
 * `local`. */
TpGizmo tp_gizmo_for(TpGizmoKind kind, const TpPlace *places, size_t count, bool local);

/* Where the X or Y arm ends. */
TpVec2 tp_gizmo_tip(const TpGizmo *gizmo, const TpCamera *camera, TpGrip axis);

TpGrip tp_gizmo_hit(const TpGizmo *gizmo, const TpCamera *camera, TpVec2 point);

typedef struct {
    TpGizmo gizmo; /* as it was at the start */
    TpGrip grip;
    TpVec2 start; /* in the world, so that the view may move meanwhile */
    float swept;  /* degrees that the pointer has gone round the pivot, past 180 too */

    /* What the drag amounts to. */
    TpVec2 shift;
    float turn;
    TpVec2 factor;
} TpGizmoDrag;

TpGizmoDrag tp_gizmo_begin(const TpGizmo *gizmo, TpGrip grip, TpVec2 world_point);

/* A `grid` of 0 does not snap. */
void tp_gizmo_drag(TpGizmoDrag *drag, const TpCamera *camera, TpVec2 point, float grid);

/* The Transform that the drag gives an entity that was at `place` when it began. */
Transform tp_gizmo_apply(const TpGizmoDrag *drag, const TpPlace *place);

/* Shared with other tools */

Transform tp_place_in_world(const TpPlace *place);

/* To the nearest multiple of `step`, with as few digits as that takes. */
float tp_round_to(double number, double step);

/* The grid, or with none, the power of ten that is just finer than the pointer can aim. */
double tp_aiming_step(const TpCamera *camera, float grid);

float tp_distance(TpVec2 a, TpVec2 b);
float tp_distance_to_segment(TpVec2 point, TpVec2 from, TpVec2 to);
