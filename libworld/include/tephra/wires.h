/* Simple 3D shapes as lines, for the game's overlays and the editor's alike. */
#pragma once

#include <tephra/transform3d.h>

/* The first four are sized as in a Collider3D. */
typedef enum {
    TP_WIRE_BOX,
    TP_WIRE_SPHERE,
    TP_WIRE_CAPSULE,
    TP_WIRE_PLANE,
    TP_WIRE_FRUSTUM, /* from the origin to a rectangle, `size.z` along -Z */
    TP_WIRE_RAYS,    /* parallel, and `size.z` long, along -Z */
} TpWireShape;

typedef enum {
    TP_WIRE_BOUNDS,
    TP_WIRE_STATIC,
    TP_WIRE_KINEMATIC,
    TP_WIRE_DYNAMIC,
    TP_WIRE_TRIGGER,
    TP_WIRE_REACH, /* of a camera or a light, and so not scaled with its entity */
} TpWireRole;

/* In an entity's space. */
typedef struct {
    uint32_t shape; /* TpWireShape */
    uint32_t role;  /* TpWireRole */
    TpVec3 size;
    TpVec3 offset;
} TpWire;

TP_EXTERN_TYPE(TpWire);

/* Appends two TpVec3 in the world for each line. */
void tp_wire_lines(const TpWire *wire, const Transform3D *place, GArray *ends);

TpColor tp_wire_color(TpWireRole role);
