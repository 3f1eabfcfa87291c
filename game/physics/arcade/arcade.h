/* The arcade solver: upright boxes and circles, as fast as they can be had. */
#pragma once

#include "physics/space.h"

/* How far beyond its own path a part looks, as a share of its thickness: it may get pushed. */
#define TP_ARCADE_MARGIN 0.1f

typedef struct TpArcade TpArcade;

TpArcade *tp_arcade_new(TpSpace *space);
void tp_arcade_free(TpArcade *arcade);

/* Moves the space's dynamic bodies, and lists their contacts. */
void tp_arcade_step(TpArcade *arcade, TpVec2 gravity, float dt);
