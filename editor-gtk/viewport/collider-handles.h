/* The geometry of a collider's outline, and of the handles that reshape it. Cameras and points are
 * as in "gizmo.h". */
#pragma once

#include "gizmo.h"

typedef enum {
    TP_FORM_BOX,
    TP_FORM_CIRCLE,
    TP_FORM_CAPSULE,
    TP_FORM_POLYGON,
    TP_FORM_CHAIN,
} TpColliderKind;

typedef struct {
    TpColliderKind kind;
    TpVec2 size;
    TpVec2 offset;
    GArray *points;  /* TpVec2 */
    Transform place; /* of its entity, in the world */
    bool upright;    /* the box does not turn with it, as under arcade physics */
} TpColliderForm;

/* From a Collider's fields. `rigid` is the scene's physics. */
TpColliderForm tp_collider_form_read(JsonNode *collider, Transform place, bool rigid);
TpColliderForm tp_collider_form_copy(const TpColliderForm *form);
void tp_collider_form_clear(TpColliderForm *form);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpColliderForm, tp_collider_form_clear)

/* The fields that handles change. */
JsonObject *tp_collider_form_fields(const TpColliderForm *form);

/* TpVec2 in the world. A closed one ends with its first point. */
GArray *tp_collider_outline(const TpColliderForm *form);

typedef enum {
    TP_HANDLE_OFFSET,
    TP_HANDLE_SIDE,    /* or corner */
    TP_HANDLE_POINT,   /* `index` of them */
    TP_HANDLE_BETWEEN, /* dragging it makes a new point at `index` */
} TpHandleKind;

typedef struct {
    TpHandleKind kind;
    TpVec2 position; /* in the world */
    TpIVec2 side;    /* -1, 0 or 1 along each axis */
    unsigned index;
} TpHandle;

/* An array of TpHandle. */
GArray *tp_collider_handles(const TpColliderForm *form);

/* The nearest one within reach, or NULL. */
const TpHandle *tp_handle_at(GArray *handles, const TpCamera *camera, TpVec2 point);

/* The form with one of its handles brought to a point of the world. The opposite side stays, or
 * with `symmetric` the centre. Sizes and positions go in steps of `step` world units. */
TpColliderForm tp_collider_drag(const TpColliderForm *form, const TpHandle *handle, TpVec2 to,
                                double step, bool symmetric);

/* Returns false, and keeps it, if too few would be left. */
bool tp_collider_remove_point(TpColliderForm *form, unsigned index);
