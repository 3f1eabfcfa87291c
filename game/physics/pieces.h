/* Cuts a collider into the convex parts that a solver can take. */
#pragma once

#include "physics/bodies.h"

/* These append TpPart to `parts`: copies of `model`, each with a shape. What cannot be used gives
 * none, and a complaint. */

/* `place` is the collider's in its body's space. */
void tp_cut_collider(TpBodies *bodies, const Collider *collider, const Transform *place,
                     TpPart model, GArray *parts);

void tp_cut_pieces(TpBodies *bodies, const TpPiece *pieces, uint32_t count, const Transform *place,
                   TpPart model, GArray *parts);
