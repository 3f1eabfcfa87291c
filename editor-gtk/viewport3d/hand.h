/* What the main button does to entities in 3D: it picks them, boxes them, and drags their gizmo.
 * Cameras and points are as in "gizmo3d.h". */
#pragma once

#include "entity-edits.h"
#include "gizmo3d.h"
#include "survey3d.h"

/* For the tops among some TpSighting; false if there is none. */
bool tp_gizmo3d_of(const GArray *sightings, TpGizmoKind kind, bool local, TpGizmo3D *gizmo);

/* A drag of the selection's gizmo, which is one undo step. */
typedef struct {
    TpDragEdit *edit;
    GArray *tops; /* TpSighting, as they were */
    TpGizmoDrag3D drag;
} TpGrasp;

/* NULL if nothing can be dragged just now. */
TpGrasp *tp_grasp_new(TpContext *context, TpSurvey3D *survey, TpGizmoDrag3D drag);
void tp_grasp_free(TpGrasp *grasp);

void tp_grasp_drag(TpGrasp *grasp, const TpCamera3D *camera, TpVec2 point, float grid);
void tp_grasp_take_back(TpGrasp *grasp);

/* What the primary entity has come to, for people. */
char *tp_grasp_describe(const TpGrasp *grasp);

/* Selects the marker at the point, or else what the game says is drawn there. */
void tp_select_at3d(TpContext *context, TpSurvey3D *survey, const TpCamera3D *camera, TpVec2 point,
                    TpSelectMode mode);

/* Selects those whose origins lie between two corners. */
void tp_select_box3d(TpContext *context, TpSurvey3D *survey, const TpCamera3D *camera,
                     TpVec2 corner, TpVec2 opposite, TpSelectMode mode);

/* The arguments of `entity.pick3d`. */
JsonObject *tp_ray_arguments(TpRay3D ray);
