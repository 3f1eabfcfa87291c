/* Pictures of what a solver sees. Drawing them changes nothing that a step depends on. */
#pragma once

#include "physics/physics.h"

#include <tephra/draw.h>

typedef struct {
    bool colliders; /* and the terrain's outline, and joints */
    bool contacts;
    bool grid;  /* a cell is yellow with one body in it, and red with more */
    bool pairs; /* a cell is yellow with a candidate pair in it, and red with a contact */
} TpPhysicsOverlays;

/* As of the last step or tp_physics_sync(). What is outside `view` may be left out. */
void tp_physics_draw(TpPhysics *physics, const TpPhysicsOverlays *overlays, TpRect view,
                     TpDrawList *marks);

/* For a solver that is made only to be drawn. */
void tp_physics_silence(TpPhysics *physics);
