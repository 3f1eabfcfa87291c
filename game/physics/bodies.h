/* The way between a world's components and the arrays that the solver works on. Values that would
 * harm the solver stop here. */
#pragma once

#include "physics/narrow.h"

#include <tephra/physics.h>

typedef struct {
    TpEntity entity;
    Transform *transform;
    RigidBody *rigid; /* NULL for what nothing can push */
    TpVec2 position;  /* in the world, before the step */
    TpVec2 velocity;  /* with this step's acceleration; in the end, what it is left with */
    TpVec2 kick;      /* what that acceleration added */
    TpVec2 motion;    /* how far it goes in this step */
    float inverse_mass;
    float first_hit; /* the share of the step after which it meets something new */
    uint32_t depth;  /* how many ancestors it has */
} TpBody;

/* A collider. One on a child is a part of its nearest moving ancestor's body. */
typedef struct {
    TpSolid solid;
    uint32_t body;
    float bounciness;
    bool is_trigger;
    uint32_t layer;
    uint32_t mask;
    TpEntity entity;
} TpPart;

typedef enum {
    TP_COMPLAINT_NUMBER,
    TP_COMPLAINT_MASS,
    TP_COMPLAINT_SIZE,
    TP_COMPLAINT_CROWD,
} TpComplaint;

typedef struct {
    GArray *bodies; /* TpBody; the first stands for all that is static */
    GArray *parts;  /* TpPart */

    /* Private. */
    GArray *by_slot; /* an index into `bodies`, which counts only if the entity there agrees */
    uint32_t max_depth;
    unsigned complaints; /* a bit for each that has been made */
} TpBodies;

void tp_bodies_init(TpBodies *bodies);
void tp_bodies_clear(TpBodies *bodies);

/* Also applies gravity and acceleration. */
void tp_bodies_read(TpBodies *bodies, TpWorld *world, TpVec2 gravity, float dt);

/* Also moves the entities that have a Velocity. */
void tp_bodies_write(TpBodies *bodies, TpWorld *world, float dt);

/* Warns, once for each sort: what is wrong in one step is wrong in the next. */
void tp_bodies_complain(TpBodies *bodies, TpComplaint complaint, TpEntity entity);
