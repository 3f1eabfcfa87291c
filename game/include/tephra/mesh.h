/* What is drawn in 3D, and the camera and lights for it. All of these go with a Transform3D. 2D and
 * the UI are drawn on top. docs/3d.md is the guide. */
#pragma once

#include <tephra/camera3d.h>
#include <tephra/transform3d.h>

struct TpGame;

/* All are centred, 1 wide and 1 deep. The plane is flat and faces up, the capsule is 2 high, and
 * the others are 1 high. */
typedef enum {
    TP_MESH_CUBE,
    TP_MESH_SPHERE,
    TP_MESH_PLANE,
    TP_MESH_CYLINDER,
    TP_MESH_CAPSULE,
} TpMeshShape;

typedef struct {
    uint32_t shape; /* TpMeshShape */
    TpColor color;  /* multiplies the texture, and a model's own colours */
    TpText texture; /* named as a Sprite's is; takes the place of a model's own */
    TpText model;   /* a glTF, GLB or OBJ file, in place of the shape */
    TpText node;    /* only this node of the model; else all of it, at rest */
    TpVec2 tiling;  /* how often the texture repeats; 0 counts as 1 */
    float gloss;    /* 0 is matt, and 1 is polished */
    float glow;     /* at 1 it shows in its own colours, whatever the light */
    bool pixelated; /* the texture's nearest pixel, instead of a blend */
    bool shadowless;
} Mesh;

TP_EXTERN_TYPE(Mesh);

/* The game's view: from its entity, along that one's -Z. */
typedef struct {
    float fov;    /* degrees from top to bottom */
    float height; /* if not 0, the view is parallel, and this many units high */
    float near, far;
    int32_t priority; /* of several that are not Hidden, the highest is used */
} Camera3D;

TP_EXTERN_TYPE(Camera3D);

/* Shines along its entity's -Z. A world has one. */
typedef struct {
    TpColor color;
    float intensity;       /* at 1, what faces it shows in about its own colours */
    float shadow_distance; /* from the camera, within which there are shadows; 0 for none */
} Sun;

TP_EXTERN_TYPE(Sun);

/* In one picture; of more, those nearest to the camera shine. */
#define TP_MAX_POINT_LIGHTS 64

typedef struct {
    TpColor color;
    float intensity;
    float range; /* where it has faded to nothing; not scaled with the Transform3D */
} PointLight;

TP_EXTERN_TYPE(PointLight);

/* What lies behind everything, and lights it from all sides. A world has one, on any entity. */
typedef struct {
    TpColor top, horizon, ground;
    float ambient; /* how strongly it lights */
    float fog;     /* the distance at which things have faded into it; 0 for none */
} Sky;

TP_EXTERN_TYPE(Sky);

/* The camera that the player sees through, at the size of the frame that the pointer is in. */
TpCamera3D tp_camera3d(struct TpGame *game);

/* From that camera through the pointer. */
TpRay3D tp_pointer_ray(struct TpGame *game);

typedef struct {
    TpEntity entity; /* 0 for a miss */
    TpVec3 point, normal;
    float distance;
} TpMeshHit;

/* The nearest triangle of any Mesh that is not Hidden. It needs no colliders, and tries them all.
 */
TpMeshHit tp_pick_mesh(struct TpGame *game, TpRay3D ray);
