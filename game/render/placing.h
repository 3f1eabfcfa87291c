/* Where an entity is drawn. Drawing and picking both go through this. */
#pragma once

#include "render/motion.h"

#include <tephra/sprite.h>

typedef struct {
    const TpWorld *world;
    TpMoment moment;
    TpVec2 eye;    /* the centre of the game's own view, which parallax follows */
    bool inherits; /* some entity is Hidden or has Parallax, so ancestors matter */
} TpPlacing;

TpPlacing tp_placing(const TpWorld *world, TpMoment moment, TpVec2 eye);

/* Returns false if the entity is hidden. Children are where tp_update_transforms() last put them.
 */
bool tp_place(const TpPlacing *placing, TpEntity entity, Transform *place);

/* The rows' places, if that is all there is to know of them but the moment; else NULL. */
const Transform *tp_plain_places(const TpPlacing *placing, const TpRows *rows);
