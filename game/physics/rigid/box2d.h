/* Box2D, as C with handles: the only way to it, so that another version can take its place.
 *
 * Units are Tephra's own. Box2D aborts on what it dislikes, so this clamps every finite value to
 * what it can take; no value may be infinite or not a number. A handle is never 0, is used again
 * once it is removed, and goes with its body. */
#pragma once

#include <tephra/values.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TP_BOX2D_UNITS_PER_METRE 32.0f
#define TP_BOX2D_MAX_MOTION (2 * TP_BOX2D_UNITS_PER_METRE) /* in one step */
#define TP_BOX2D_REACH 1e6f
#define TP_BOX2D_LEAST_HALF 0.125f

typedef struct TpBox2d TpBox2d;

TpBox2d *tp_box2d_new(void);
void tp_box2d_free(TpBox2d *world);
void tp_box2d_step(TpBox2d *world, TpVec2 gravity, float dt);

/* Bodies */

typedef enum {
    TP_BOX2D_STATIC,
    TP_BOX2D_KINEMATIC,
    TP_BOX2D_DYNAMIC,
} TpBox2dKind;

typedef struct {
    TpBox2dKind kind;
    float mass;
    TpVec2 centre;
    float gyration; /* inertia about the centre, for each kilogram */
    float gravity_scale;
    float drag;
    bool is_bullet;
    bool fixed_rotation;
    bool never_sleeps;
} TpBox2dTraits;

typedef struct {
    TpVec2 position;
    float rotation;
    TpVec2 velocity; /* of the centre of mass */
    float spin;
} TpBox2dState;

uint32_t tp_box2d_add_body(TpBox2d *world, TpBox2dKind kind, TpVec2 position, float rotation);
void tp_box2d_remove_body(TpBox2d *world, uint32_t body);

/* Call it again after the body's shapes have changed, and then set the velocity. */
void tp_box2d_set_traits(TpBox2d *world, uint32_t body, const TpBox2dTraits *traits);

void tp_box2d_set_pose(TpBox2d *world, uint32_t body, TpVec2 position, float rotation);
void tp_box2d_set_velocity(TpBox2d *world, uint32_t body, TpVec2 velocity, float spin);
void tp_box2d_wake(TpBox2d *world, uint32_t body);

/* For one step, if the body is awake. */
void tp_box2d_accelerate(TpBox2d *world, uint32_t body, TpVec2 acceleration, float torque);

/* The two do not collide in the next step. A rider has one bearer. */
void tp_box2d_carry(TpBox2d *world, uint32_t bearer, uint32_t rider);

/* Returns whether the body is awake. The state is not a number if the solver blew up. */
bool tp_box2d_get_state(const TpBox2d *world, uint32_t body, TpBox2dState *state);

/* Shapes */

typedef struct {
    /* A circle has one, an edge two and then the chain's points before and after it, and a polygon
     * up to eight, anticlockwise. An edge is solid on its left. */
    const TpVec2 *points;
    uint32_t count;
    float radius;
    float friction;
    float bounciness;
    uint32_t layer;
    uint32_t mask;
    bool is_one_way;
    uint32_t id; /* the caller's */
} TpBox2dShape;

/* Returns 0 for an edge or polygon that is too small to be of use. */
uint32_t tp_box2d_add_shape(TpBox2d *world, uint32_t body, const TpBox2dShape *shape);

/* Does nothing if its body has been removed since the last shape was added. */
void tp_box2d_remove_shape(TpBox2d *world, uint32_t shape);

typedef struct {
    uint32_t first; /* the shapes' ids */
    uint32_t second;
    TpVec2 normal; /* from the first towards the second */
    TpVec2 point;
} TpBox2dContact;

uint32_t tp_box2d_max_contacts(const TpBox2d *world);

/* Stores those that touch, and returns how many there are. */
uint32_t tp_box2d_list_contacts(TpBox2d *world, TpBox2dContact *contacts);

/* Joints */

typedef enum {
    TP_BOX2D_HINGE,
    TP_BOX2D_DISTANCE,
    TP_BOX2D_SLIDER,
    TP_BOX2D_WELD,
} TpBox2dJointKind;

/* As a Joint, but in world space. */
typedef struct {
    TpBox2dJointKind kind;
    uint32_t body;
    uint32_t other; /* not the same */
    TpVec2 anchor;
    TpVec2 other_anchor;
    TpVec2 axis; /* of length 1 */
    float length;
    TpVec2 limits;
    float frequency;
    float damping;
    bool collide;
} TpBox2dJoint;

uint32_t tp_box2d_add_joint(TpBox2d *world, const TpBox2dJoint *joint);
void tp_box2d_set_motor(TpBox2d *world, uint32_t joint, float speed, float force);

/* Remove a body's joints before the body. */
void tp_box2d_remove_joint(TpBox2d *world, uint32_t joint);

#ifdef __cplusplus
}
#endif
