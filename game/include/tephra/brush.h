/* Lets the player paint the sand with the mouse. */
#pragma once

#include <tephra/world.h>

/* The left button paints and the right one erases; the wheel sets the radius, and the keys 1 to 9
 * and 0 choose from the palette. If the entity has a Transform and a Sprite, they are the cursor.
 */
typedef struct {
    TpText material;
    float radius;
    TpList palette;  /* TpText */
    TpVec2 previous; /* where the pointer was in the last frame */
} Brush;

TP_EXTERN_TYPE(Brush);
