/* Shapes that are computed for each pixel, and so are sharp at any zoom. They are ordered as
 * <tephra/sprite.h> says. */
#pragma once

#include <tephra/sprite.h>

/* A regular polygon with a corner at the top, or a circle. */
typedef struct {
    float radius;  /* to a corner, outline included */
    uint8_t sides; /* under 3 for a circle */
    TpColor fill;
    TpColor outline;
    float outline_width;
    uint32_t blend; /* TpBlending */
    int16_t layer;
    int16_t order;
} Shape;

TP_EXTERN_TYPE(Shape);

/* Straight pieces with round ends. */
typedef struct {
    TpList points; /* TpVec2, in the entity's space */
    float width;
    TpColor color;
    bool closed;
    uint32_t blend; /* TpBlending */
    int16_t layer;
    int16_t order;
} Line;

TP_EXTERN_TYPE(Line);
