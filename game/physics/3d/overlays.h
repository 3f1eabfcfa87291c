/* Pictures of 3D colliders. They go by the components, and need no solver. */
#pragma once

#include "physics/3d/physics3d.h"
#include "physics/overlays.h"

#include <tephra/camera.h>
#include <tephra/camera3d.h>
#include <tephra/wires.h>

/* False if the entity has no Collider3D. A mesh gives the box round it. */
bool tp_collider3d_wire(struct TpAssets *assets, TpWorld *world, TpEntity entity, TpWire *wire);

/* Marks are 2D, so these are put where `frame` shows them in the place that `eye` does. */
typedef struct {
    TpCamera3D eye;
    const TpCamera *frame;
    TpDrawList *marks;
} TpMarking3D;

/* `physics` tells of sleep and contacts, and may be NULL. */
void tp_physics3d_draw(struct TpAssets *assets, TpWorld *world, TpPhysics3D *physics,
                       const TpPhysicsOverlays *overlays, const TpMarking3D *marking);
