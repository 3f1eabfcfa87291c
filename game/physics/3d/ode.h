/* The Open Dynamics Engine, behind handles. It aborts on a number that is not one, on a size of
 * zero and on a rotation of no length, so callers keep within the limits below. It neither sleeps
 * nor filters by itself. Lengths are metres, and angles radians. */
#pragma once

#include <tephra/physics3d.h>

#define TP_ODE_REACH 1e5f /* from the origin, along each axis; also the largest size */
#define TP_ODE_LEAST_SIZE 1e-3f
#define TP_ODE_MOST_SPEED 1e4f /* along each axis */
#define TP_ODE_MOST_SPIN 200.0f

typedef struct TpOde TpOde;
typedef struct TpOdeBody TpOdeBody;
typedef struct TpOdeShape TpOdeShape;

typedef struct {
    TpVec3 position;
    TpQuat rotation;
} TpOdePose;

typedef struct {
    TpVec3 velocity; /* of the centre of mass */
    TpVec3 spin;
} TpOdeMotion;

TpOde *tp_ode_new(void);

/* Its bodies and shapes have to be freed first. */
void tp_ode_free(TpOde *ode);

/* Bodies. A pose is that of the body's own origin, wherever its centre of mass is. */

TpOdeBody *tp_ode_body_new(TpOde *ode, bool is_kinematic);
void tp_ode_body_free(TpOdeBody *body);

void tp_ode_place_body(TpOdeBody *body, TpOdePose pose);
void tp_ode_set_motion(TpOdeBody *body, TpOdeMotion motion);
void tp_ode_fetch_body(const TpOdeBody *body); /* into the cache, to be read soon */
void tp_ode_set_awake(TpOdeBody *body, bool awake);

/* One at a time, so that they come in registers. */
TpVec3 tp_ode_position(const TpOdeBody *body);
TpQuat tp_ode_rotation(const TpOdeBody *body);
TpVec3 tp_ode_velocity(const TpOdeBody *body);
TpVec3 tp_ode_spin(const TpOdeBody *body);

/* Spreads the mass evenly over a dynamic body's shapes; over its triggers if it has no others. */
void tp_ode_weigh(TpOdeBody *body, float mass, bool can_turn);

TpVec3 tp_ode_centre(const TpOdeBody *body);

/* The change of spin that an angular impulse gives. */
TpVec3 tp_ode_spin_from(const TpOdeBody *body, TpVec3 angular_impulse);

/* Shapes */

typedef struct {
    const TpVec3 *vertices;
    const uint32_t *indices; /* three for each triangle, anticlockwise from outside */
    uint32_t vertex_count;
    uint32_t index_count;
} TpTriangles;

typedef struct {
    TpCollider3DShape kind;
    TpVec3 size;           /* of a mesh: its scale, which may be negative */
    TpTriangles triangles; /* copied */
    TpOdePose pose;        /* in the body's space, or with no body, in the world */
    TpOdeBody *body;       /* none for a plane, and no dynamic one for a mesh */
    bool is_trigger;
    void *owner;
} TpOdeShapeDesc;

/* NULL for a mesh that has no triangle with an area. */
TpOdeShape *tp_ode_shape_new(TpOde *ode, const TpOdeShapeDesc *desc);
void tp_ode_shape_free(TpOdeShape *shape);

void tp_ode_place_shape(TpOdeShape *shape, TpOdePose pose);

/* In the world. Not for a plane. */
TpVec3 tp_ode_shape_centre(const TpOdeShape *shape);

/* Stepping */

typedef struct {
    void *first, *second; /* owners */
} TpOdePair;

/* Lists the shapes whose boxes overlap, unless they are of one body or neither has any. */
void tp_ode_list_pairs(TpOde *ode, GArray *pairs);

typedef struct {
    float friction;
    float bounciness;
} TpOdeSurface;

/* Whether the two touch; `normal` is from the first towards the second. With a `surface`, they
 * push each other through the next step. */
bool tp_ode_touch(TpOde *ode, const TpOdeShape *first, const TpOdeShape *second,
                  const TpOdeSurface *surface, TpVec3 *point, TpVec3 *normal);

void tp_ode_step(TpOde *ode, TpVec3 gravity, float dt);

/* Queries. They change nothing that a step depends on. */

void tp_ode_aim_ray(TpOde *ode, TpVec3 from, TpVec3 direction, float length);

/* Sets all but the entity and the fraction, and shortens the ray to end at the hit. */
bool tp_ode_ray_hits(TpOde *ode, const TpOdeShape *shape, TpRayHit3D *hit, float *distance);

/* A box or a sphere that is in no world, for tp_ode_overlap(). */
TpOdeShape *tp_ode_probe_new(TpCollider3DShape kind, TpVec3 size, TpOdePose pose);
bool tp_ode_overlap(const TpOdeShape *probe, const TpOdeShape *shape);
