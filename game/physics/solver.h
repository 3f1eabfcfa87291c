/* What is behind a TpPhysics. */
#pragma once

#include "physics/arcade/arcade.h"
#include "physics/rigid/rigid.h"

struct TpPhysics {
    TpSpace space;
    TpArcade *arcade; /* one of the two is NULL */
    TpRigid *rigid;
    TpVec2 gravity; /* of the last step */
    GArray *touches;
    bool touches_stale;
};

/* Moves the characters, once everything else has moved (character.c). */
void tp_physics_move_characters(TpPhysics *physics, float dt);
