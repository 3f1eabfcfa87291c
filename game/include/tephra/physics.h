/* 2D physics: one set of components and one API for two solvers, of which the scene chooses one.
 * The components are the truth: setting a Transform moves a body, and setting any field takes
 * effect at the next step. Lengths are pixels, angles degrees, masses kilograms. */
#pragma once

#include <tephra/transform.h>

typedef struct TpGame TpGame;

typedef enum {
    TP_SOLVER_ARCADE,
    TP_SOLVER_RIGID,
} TpSolver;

/* Moves an entity with no gravity, relative to its parent. Nothing stops it; with a Collider, it
 * pushes bodies. On an entity with a RigidBody that is not static, only `angular` counts. */
typedef struct {
    TpVec2 linear; /* units a second */
    float angular; /* degrees a second */
} Velocity;

TP_EXTERN_TYPE(Velocity);

typedef enum {
    TP_COLLIDER_BOX,     /* the arcade solver keeps it upright */
    TP_COLLIDER_CIRCLE,  /* its diameter is its width */
    TP_COLLIDER_CAPSULE, /* rigid only: the box, with its shorter sides made round */
    TP_COLLIDER_POLYGON, /* rigid only: the convex hull of `points` */
    TP_COLLIDER_CHAIN,   /* rigid only: a line through `points`, solid on its left */
} TpColliderShape;

/* A shape, centred and scaled with the Transform. On a child, it is a part of the nearest ancestor
 * that moves. Two colliders meet if the mask of each has a bit of the other's layer. */
typedef struct {
    uint32_t shape; /* TpColliderShape */
    TpVec2 size;
    TpVec2 offset;
    TpList points;  /* TpVec2. A chain whose last point is its first is a loop. */
    float friction; /* the geometric mean of the two counts */
    uint32_t layer;
    uint32_t mask;
    bool is_trigger; /* it notices overlaps, and neither pushes nor is pushed */
    bool is_one_way; /* it stops only what lands on it from above */
} Collider;

TP_EXTERN_TYPE(Collider);

/* Makes an entity fall, and be pushed by what its Collider meets. Vectors are in world space. */
typedef struct {
    TpVec2 velocity;     /* of the centre of mass */
    TpVec2 acceleration; /* besides gravity */
    float mass;
    float bounciness; /* the share of its speed that a collision gives back; the greater counts */
    float gravity_scale;
    float drag;             /* the rate, a second, at which speed and spin fade */
    float angular_velocity; /* rigid only: degrees a second, anticlockwise */
    bool is_static;
    bool is_kinematic;   /* it keeps its velocities, whatever it meets */
    bool is_bullet;      /* rigid sweeps it against moving bodies too; arcade sweeps every body */
    bool fixed_rotation; /* as all are under arcade */
    bool never_sleeps;
} RigidBody;

TP_EXTERN_TYPE(RigidBody);

typedef enum {
    TP_JOINT_HINGE,    /* turns about the anchor */
    TP_JOINT_DISTANCE, /* keeps two anchors `length` apart */
    TP_JOINT_SLIDER,   /* moves along `axis`, and does not turn */
    TP_JOINT_WELD,
} TpJointKind;

/* Rigid only. Ties the entity's body, or its nearest ancestor's, to another. How the two lie when
 * the joint is made or changed is its rest pose. Limits and motors are in degrees for a hinge, and
 * in pixels for the others. */
typedef struct {
    uint32_t kind;       /* TpJointKind */
    TpEntity other;      /* 0 for the world */
    TpVec2 anchor;       /* in this entity's space */
    TpVec2 other_anchor; /* distance: in the other's space */
    TpVec2 axis;         /* slider: in this entity's space */
    float length;        /* distance: 0 keeps the one that it starts with */
    TpVec2 limits;       /* least and most; none if they are equal. A distance joint is a rope. */
    float motor_speed;
    float motor_force; /* the most force or torque that the motor has; 0 for no motor */
    float frequency;   /* distance and weld: hertz of a spring; 0 is stiff */
    float damping;     /* of the spring; 1 is critical */
    bool collide;      /* the two bodies still meet */
} Joint;

TP_EXTERN_TYPE(Joint);

/* Takes in what has changed in the world, as a step does first. Queries and impulses see the world
 * as of the last of either. */
void tp_sync_physics(TpGame *game);

/* Pushing. These wake a dynamic body, and do nothing to any other. `point` is in world space. */

/* Changes the RigidBody's velocities at once. */
void tp_apply_impulse(TpGame *game, TpEntity entity, TpVec2 impulse, TpVec2 point);

/* Acts through the next step. */
void tp_apply_force(TpGame *game, TpEntity entity, TpVec2 force, TpVec2 point);

void tp_wake(TpGame *game, TpEntity entity);
bool tp_is_asleep(TpGame *game, TpEntity entity);

/* Events */

typedef enum {
    TP_TOUCH_ENTER,
    TP_TOUCH_STAY,
    TP_TOUCH_EXIT, /* also if one of the two has been destroyed */
} TpTouchPhase;

typedef struct {
    TpEntity first;  /* the colliders' entities */
    TpEntity second; /* 0 for the terrain */
    TpVec2 normal;   /* from the first towards the second */
    TpVec2 point;
    TpTouchPhase phase;
    bool is_trigger; /* one of the two is */
} TpTouch;

/* One event for each two colliders that touched in the last step or the one before, valid until the
 * next. All exits come first, then enters, then stays, each in the order of the entities' slots.
 * Sleeping bodies stay in touch. Two static colliders never touch. */
const TpTouch *tp_touches(TpGame *game, uint32_t *count);

/* Queries */

/* What a query looks at. NULL, like a filter of zeros, means all that is solid. */
typedef struct {
    uint32_t mask;   /* layers; 0 for all */
    TpEntity ignore; /* a collider, or a body with all its colliders */
    bool with_triggers;
    bool without_terrain;
} TpFilter;

typedef struct {
    TpEntity entity; /* 0 for the terrain */
    TpVec2 point;
    TpVec2 normal;  /* out of what was hit */
    float fraction; /* of the way */
} TpRayHit;

/* The first thing on the way. A ray does not see a collider that it starts in. `hit` may be NULL.
 */
bool tp_cast_ray(TpGame *game, TpVec2 from, TpVec2 to, const TpFilter *filter, TpRayHit *hit);

/* The same for a circle: a swept bullet that needs no body. */
bool tp_cast_circle(TpGame *game, TpVec2 from, TpVec2 to, float radius, const TpFilter *filter,
                    TpRayHit *hit);

/* These return how many entities overlap the shape, and store the first `capacity` in the order of
 * their slots. The terrain comes last, as 0. A radius of 0 asks about a point. */
uint32_t tp_overlap_box(TpGame *game, TpRect box, const TpFilter *filter, TpEntity *entities,
                        uint32_t capacity);
uint32_t tp_overlap_circle(TpGame *game, TpVec2 center, float radius, const TpFilter *filter,
                           TpEntity *entities, uint32_t capacity);
