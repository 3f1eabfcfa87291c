/* Text in the world. It is ordered as <tephra/sprite.h> says. */
#pragma once

#include <tephra/sprite.h>

typedef enum {
    TP_ALIGN_LEFT,
    TP_ALIGN_CENTER,
    TP_ALIGN_RIGHT,
} TpAlign;

typedef enum {
    TP_ANCHOR_TOP,
    TP_ANCHOR_MIDDLE,
    TP_ANCHOR_BOTTOM,
} TpAnchor;

typedef struct {
    TpText text; /* UTF-8 */
    TpText font; /* a path, or a file's name under assets/; "" for the built-in one */
    float size;  /* of an em */
    TpColor color;
    uint32_t align;   /* TpAlign: which part of each line is at the Transform */
    uint32_t anchor;  /* TpAnchor: which part of all the lines is */
    float wrap_width; /* 0: lines end only at a line break */
    uint32_t blend;   /* TpBlending */
    int16_t layer;
    int16_t order;
} Text;

TP_EXTERN_TYPE(Text);
