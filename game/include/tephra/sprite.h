/* Sprites, and what all things that are drawn in 2D have in common.
 *
 * Each has a `layer` and an `order`. Higher is in front, layers first, and negative layers are
 * behind the sand. Ties go by the entities' slots, so adding a component changes nothing. */
#pragma once

#include <tephra/transform.h>

typedef enum {
    TP_BLENDING_ALPHA,
    TP_BLENDING_ADD,
    TP_BLENDING_UNLIT, /* as alpha, but in its own colours whatever the light */
} TpBlending;

/* A picture at its entity's Transform. */
typedef struct {
    TpText texture_name; /* "Square", "Circle", a path, or a file's name under assets/ */
    TpVec2 size;
    TpRect texture_rect; /* pixels from the texture's top left; empty for all of it */
    TpColor color;
    int16_t layer;
    int16_t order;
    TpVec2 pivot;   /* the point that is at the Transform, in sizes from the centre */
    uint32_t blend; /* TpBlending */
    bool flip_x;    /* about the pivot */
    bool flip_y;
    bool smooth; /* else the nearest pixel */
} Sprite;

TP_EXTERN_TYPE(Sprite);

/* Nothing of the entity or its descendants is drawn. */
typedef struct {
} Hidden;

TP_EXTERN_TYPE(Hidden);

/* The entity and its descendants are drawn as if they were further away, or nearer. */
typedef struct {
    TpVec2 factor; /* 1 moves with the world, and 0 stays with the camera */
    bool repeat_x; /* the entity's own Sprite fills the view, side by side */
    bool repeat_y;
} Parallax;

TP_EXTERN_TYPE(Parallax);
