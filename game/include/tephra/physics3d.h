/* 3D rigid bodies, in the manner of <tephra/physics.h>. The components are the truth: setting a
 * Transform3D moves a body, and setting any field takes effect at the next step. Lengths are
 * metres, angles degrees, masses kilograms. Scripts hear of touches as they do in 2D. */
#pragma once

#include <tephra/game.h>
#include <tephra/physics.h>
#include <tephra/transform3d.h>

typedef enum {
    TP_COLLIDER3D_BOX,
    TP_COLLIDER3D_SPHERE,  /* its diameter is its width */
    TP_COLLIDER3D_CAPSULE, /* along Y: its diameter is its width, and its height has the caps */
    TP_COLLIDER3D_PLANE,   /* static only: without end, and solid below its Y axis */
    TP_COLLIDER3D_MESH,    /* not dynamic: the fronts of the triangles of the entity's Mesh */
} TpCollider3DShape;

/* A shape, centred and scaled with the Transform3D. On a child, it is a part of the nearest
 * ancestor that moves. Two colliders meet if the mask of each has a bit of the other's layer. */
typedef struct {
    uint32_t shape; /* TpCollider3DShape */
    TpVec3 size;
    TpVec3 offset;
    float friction; /* the geometric mean of the two counts */
    uint32_t layer;
    uint32_t mask;
    bool is_trigger; /* it notices overlaps, and neither pushes nor is pushed */
} Collider3D;

TP_EXTERN_TYPE(Collider3D);

/* Makes an entity fall, and be pushed by what its Collider3D meets. Vectors are in world space. */
typedef struct {
    TpVec3 velocity;         /* of the centre of mass */
    TpVec3 angular_velocity; /* along the axis that it turns about anticlockwise */
    TpVec3 acceleration;     /* besides gravity */
    float mass;
    float bounciness; /* the share of its speed that a collision gives back; the greater counts */
    float gravity_scale;
    float drag; /* the rate, a second, at which speed and spin fade */
    bool is_static;
    bool is_kinematic; /* it keeps its velocities, whatever it meets */
    bool is_bullet;    /* it is swept against dynamic bodies too */
    bool fixed_rotation;
    bool never_sleeps;
} RigidBody3D;

TP_EXTERN_TYPE(RigidBody3D);

/* Metres a second squared; at first as in the scene's file. */
TpVec3 tp_gravity3d(const TpGame *game);
void tp_set_gravity3d(TpGame *game, TpVec3 gravity);

/* Pushing. These wake a dynamic body, and do nothing to any other. All is in world space. */

/* Impulses change the RigidBody3D's velocities at once. */
void tp_apply_impulse3d(TpGame *game, TpEntity entity, TpVec3 impulse, TpVec3 point);
void tp_apply_angular_impulse3d(TpGame *game, TpEntity entity, TpVec3 impulse);

/* Forces, in newtons, and torques, in newton metres, act through the next step. */
void tp_apply_force3d(TpGame *game, TpEntity entity, TpVec3 force, TpVec3 point);
void tp_apply_torque3d(TpGame *game, TpEntity entity, TpVec3 torque);

/* The point at which a push does not turn it. Of anything but a dynamic body, its position. */
TpVec3 tp_center_of_mass3d(TpGame *game, TpEntity entity);

void tp_wake3d(TpGame *game, TpEntity entity);
bool tp_is_asleep3d(TpGame *game, TpEntity entity);

/* Events */

typedef struct {
    TpEntity first; /* the colliders' entities */
    TpEntity second;
    TpVec3 normal; /* from the first towards the second */
    TpVec3 point;  /* the middle of where they touch */
    TpTouchPhase phase;
    bool is_trigger; /* one of the two is */
} TpTouch3D;

/* One event for each two colliders that touched in the last step or the one before, valid until the
 * next. All exits come first, then enters, then stays, each in the order of the entities' slots.
 * Sleeping bodies stay in touch. Two static colliders never touch. */
const TpTouch3D *tp_touches3d(TpGame *game, uint32_t *count);

/* Queries. They see the world as of the last step or tp_sync_physics3d(). */

void tp_sync_physics3d(TpGame *game);

typedef struct {
    TpEntity entity;
    TpVec3 point;
    TpVec3 normal;  /* out of what was hit */
    float fraction; /* of the way */
} TpRayHit3D;

/* The first thing on the way. A ray does not see a collider that it starts in. */
bool tp_cast_ray3d(TpGame *game, TpVec3 from, TpVec3 to, const TpFilter *filter, TpRayHit3D *hit);

/* These return how many entities overlap the shape, and store the first `capacity` in the order of
 * their slots. The box lies along the world's axes. */
uint32_t tp_overlap_box3d(TpGame *game, TpVec3 centre, TpVec3 size, const TpFilter *filter,
                          TpEntity *entities, uint32_t capacity);
uint32_t tp_overlap_sphere3d(TpGame *game, TpVec3 centre, float radius, const TpFilter *filter,
                             TpEntity *entities, uint32_t capacity);
