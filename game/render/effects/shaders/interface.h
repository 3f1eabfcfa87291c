/* What the effects' C and their shaders agree on. */
#ifndef TP_EFFECTS_INTERFACE_H
#define TP_EFFECTS_INTERFACE_H

#ifdef GL_core_profile
#define TpVec2 vec2
#define TpVec4 vec4
#else
#include <tephra/values.h>
typedef struct TpEffectsFrame TpEffectsFrame;
typedef struct TpLamp TpLamp;
#endif

#define EFFECTS_BINDING_FRAME 0
#define EFFECTS_BINDING_COLOR 1
#define EFFECTS_BINDING_TRAITS 2
#define EFFECTS_BINDING_FIRST 3
#define EFFECTS_BINDING_SECOND 4
#define EFFECTS_BINDING_LAMPS 5
#define EFFECTS_BINDING_IMAGE 6

/* The same throughout a picture. Colours run from 0 to 1. */
struct TpEffectsFrame {
    TpVec4 ambient;
    TpVec4 background; /* premultiplied */
    TpVec2 grid;       /* its size in cells */
    TpVec2 cell_uv;    /* the size of a cell in the pictures of cells */
    float border;
    float seconds;
    float haze;
    float unused;
};

/* A Light in view. */
struct TpLamp {
    TpVec4 power; /* linear */
    TpVec2 position;
    TpVec2 heading;
    float radius;
    float cone_inside; /* cosines of the angles between which the cone's edge fades */
    float cone_outside;
    float unused;
};

#endif
