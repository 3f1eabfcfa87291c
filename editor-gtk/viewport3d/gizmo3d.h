/* The geometry of the 3D gizmos. They have one size on the screen at any distance. A `camera` has
 * the widget's units as its frame, and a `point` is in those units. */
#pragma once

#include "viewport/gizmo.h"

#include <tephra/camera3d.h>

#define TP_GIZMO3D_ARM 90 /* the length of an axis that lies across the view; a ring's radius */
#define TP_GIZMO3D_CENTRE 8
#define TP_GIZMO3D_OUTER_RING 106
#define TP_GIZMO3D_RING_SIDES 64

typedef enum {
    TP_GRIP3D_X, /* an arm, or the ring round it */
    TP_GRIP3D_Y,
    TP_GRIP3D_Z,
    TP_GRIP3D_YZ, /* a square that moves across that axis */
    TP_GRIP3D_ZX,
    TP_GRIP3D_XY,
    TP_GRIP3D_VIEW, /* moves across the view, turns about it, or scales evenly */
    TP_GRIP3D_NONE,
} TpGrip3D;

typedef struct {
    TpGizmoKind kind;
    TpVec3 pivot;
    TpQuat rotation;    /* of its axes */
    bool is_local;      /* those are the primary entity's, and not the world's */
    Transform3D anchor; /* the world place of the primary entity, which is what snaps */
    TpVec3 own_scale;   /* that entity's */
} TpGizmo3D;

/* For one or more entities, the primary one last. Scaling always goes by its axes, and the others
 * if `local`. */
TpGizmo3D tp_gizmo3d_for(TpGizmoKind kind, const TpPlace3D *places, size_t count, bool local);

/* The grip's shape on the screen, which is what is drawn and what is hit: two ends of an arm, four
 * corners of a square, the front of a ring, or the middle alone. Returns how many points; 0 if the
 * gizmo has no such grip, or it is seen too nearly end on to be used. */
unsigned tp_gizmo3d_outline(const TpGizmo3D *gizmo, const TpCamera3D *camera, TpGrip3D grip,
                            TpVec2 points[TP_GIZMO3D_RING_SIDES + 1]);

TpGrip3D tp_gizmo3d_hit(const TpGizmo3D *gizmo, const TpCamera3D *camera, TpVec2 point);

typedef struct {
    TpGizmo3D gizmo; /* as it was at the start */
    TpGrip3D grip;
    TpVec3 axis;   /* to move or scale along, or to turn about */
    TpVec3 normal; /* of the plane through the pivot in which the pointer is followed */
    TpVec3 start;  /* where it took hold there */
    TpVec2 pressed;
    bool is_edge_on; /* a ring: it is rolled by a straight drag */
    float swept;     /* degrees that the pointer has gone round, past 180 too */

    /* What the drag amounts to. */
    TpVec3 shift;
    float turn;
    TpVec3 factor;
} TpGizmoDrag3D;

TpGizmoDrag3D tp_gizmo3d_begin(const TpGizmo3D *gizmo, const TpCamera3D *camera, TpGrip3D grip,
                               TpVec2 point);

/* A `grid` of 0 does not snap. A pointer beyond the horizon changes nothing. */
void tp_gizmo3d_drag(TpGizmoDrag3D *drag, const TpCamera3D *camera, TpVec2 point, float grid);

/* The Transform3D that the drag gives an entity that was at `place` when it began. */
Transform3D tp_gizmo3d_apply(const TpGizmoDrag3D *drag, const TpPlace3D *place);
