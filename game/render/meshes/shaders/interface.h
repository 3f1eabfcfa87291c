/* What the meshes' C and their shaders agree on. Light is linear. */
#ifndef TP_MESHES_INTERFACE_H
#define TP_MESHES_INTERFACE_H

#ifdef GL_core_profile
#define TpVec2 vec2
#define TpVec4 vec4
#define TpColor uint
#define uint32_t uint
#else
#include <tephra/values.h>
typedef struct TpMeshFrame TpMeshFrame;
typedef struct TpMeshInstance TpMeshInstance;
typedef struct TpMeshPush TpMeshPush;
#endif

#define MESH_BINDING_FRAME 0
#define MESH_BINDING_INSTANCES 1
#define MESH_BINDING_ORDER 2
#define MESH_BINDING_SHADOWS 3
#define MESH_BINDING_TEXTURE 4

#define MESH_CASCADES 3
#define MESH_LAMPS 64

/* An entry of the order is an instance's number, and above these bits the cascade to draw it in. */
#define MESH_CASCADE_SHIFT 30

/* The same throughout a picture. */
struct TpMeshFrame {
    TpVec4 clip[4];     /* by columns */
    TpVec4 eye;         /* w is 1 if the view is parallel */
    TpVec4 forward;     /* as a plane, it gives a point's depth */
    TpVec4 right, down; /* from the middle of the frame to its edges, at depth 1 */

    TpVec4 sun;
    TpVec4 sunward[3]; /* rows of the sun's space: right, down, and along its light */
    TpVec4
        cascades[MESH_CASCADES]; /* x and y there, half the side, and the view's depth at its end */
    TpVec4 shadow; /* depth 0 there, depths in a unit, a texel's share of a side, and 1 if there are
                      any */

    TpVec4 top, horizon, ground;
    float ambient;
    float fog; /* 1 over its distance */
    uint32_t lamp_count;
    uint32_t unused;
    TpVec4 lamp_places[MESH_LAMPS]; /* w is 1 over its range */
    TpVec4 lamp_powers[MESH_LAMPS];
};

/* A skin has no rows of its own, and is followed by one of these for each joint. */
struct TpMeshInstance {
    TpVec4 rows[3];
    TpColor color;
    uint32_t finish; /* gloss in the low byte, and above that glow in 256ths */
    TpVec2 tiling;
};

struct TpMeshPush {
    TpColor color;
    uint32_t first; /* in the order */
    float cutoff;
    float blends; /* 1 if the texture's alpha is opacity */
};

#endif
