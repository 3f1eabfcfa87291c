/* 2D physics. All of a body's state is in its components, so setting a Transform moves the body,
 * and a copied world goes on exactly as the original would. */
#pragma once

#include <tephra/transform.h>

/* Moves an entity with no gravity, relative to its parent. Nothing stops it; with a Collider, it
 * pushes bodies. On an entity with a RigidBody that is not static, only `angular`
 * counts. */
typedef struct {
    TpVec2 linear; /* units a second */
    float angular; /* degrees a second */
} Velocity;

TP_EXTERN_TYPE(Velocity);

typedef enum {
    TP_COLLIDER_BOX,
    TP_COLLIDER_CIRCLE,
} TpColliderShape;

/* A shape, centred and scaled with the Transform; a box stays upright. On a child, it is a part of
 * the nearest ancestor that moves. Two colliders meet if the mask of each has a bit
 * of the other's layer. */
typedef struct {
    uint32_t shape; /* TpColliderShape */
    TpVec2 size;    /* a circle's diameter is its width */
    TpVec2 offset;
    bool is_trigger; /* it notices overlaps, and neither pushes nor is pushed */
    uint32_t layer;
    uint32_t mask;
} Collider;

TP_EXTERN_TYPE(Collider);

/* Makes an entity fall, and be pushed by what its Collider meets. Vectors are in world space. */
typedef struct {
    TpVec2 velocity;
    TpVec2 acceleration; /* besides gravity */
    float mass;
    float bounciness; /* the share of its speed that a collision gives back; the greater counts */
    bool is_static;
} RigidBody;

TP_EXTERN_TYPE(RigidBody);

/* The solver's working memory for one world. */
typedef struct TpPhysics TpPhysics;

TpPhysics *tp_physics_new(void);
void tp_physics_free(TpPhysics *physics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPhysics, tp_physics_free)

/* Moves every entity that has a Velocity or a RigidBody on by `dt` seconds; a `dt` outside a
 * microsecond to a second moves nothing. It changes values only, never the world's structure. */
void tp_physics_step(TpPhysics *physics, TpWorld *world, TpVec2 gravity, float dt);

typedef struct {
    TpEntity first;
    TpEntity second;
    TpVec2 normal;   /* from the first towards the second */
    bool is_trigger; /* one of the two is */
} TpTouch;

/* The colliders that touched in the last step, in a fixed order; valid until the next one. Two
 * static colliders never touch. */
const TpTouch *tp_physics_touches(const TpPhysics *physics, uint32_t *count);
