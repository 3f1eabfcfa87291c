/* The rigid solver: keeps a Box2D world the same as the space, and brings its results back. */
#pragma once

#include "physics/space.h"

typedef struct TpRigid TpRigid;

TpRigid *tp_rigid_new(TpSpace *space);
void tp_rigid_free(TpRigid *rigid);

/* Moves the space's dynamic bodies, and lists their contacts. */
void tp_rigid_step(TpRigid *rigid, TpVec2 gravity, float dt);

void tp_rigid_set_chains(TpRigid *rigid, TpIVec2 place, const TpChain *chains, uint32_t count);

/* Calls `visit` with the two ends of each edge of the terrain's outline. */
void tp_rigid_visit_edges(const TpRigid *rigid, void (*visit)(void *, TpVec2, TpVec2),
                          void *context);

/* In the next step the bearer moves as if the rider were not there. The caller moves the rider. */
void tp_rigid_carry(TpRigid *rigid, const TpBody *bearer, const TpBody *rider);
