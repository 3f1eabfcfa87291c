/* How matter that is not a Collider enters either solver: the terrain, and bodies whose shape is
 * computed. Lengths are cells, angles degrees, masses kilograms. Everything given here is copied
 * and checked, and what is degenerate is dropped, so no caller has to know a solver's limits. */
#pragma once

#include "physics/physics.h"

/* Terrain */

/* The cells, as arcade bodies, characters, ray casts and overlap queries see them under either
 * solver. They ask only about the places that they reach, which may be outside the grid. */
typedef struct {
    /* Bit i of rows[j] says whether cell (x + i, y + j) is terrain. Bodies' own cells are not. */
    void (*read_solid)(void *context, int32_t x, int32_t y, uint32_t height, uint64_t *rows);
    /* How much of an upright box is under liquid, from 0 to 1. May be NULL. */
    float (*liquid_share)(void *context, TpRect box);
    void *context;
    /* Nothing outside this is terrain. To give the grid walls, make it larger than the grid. */
    TpRect bounds;
} TpTerrain;

/* NULL takes the terrain away. Terrain is on layer 1, and is entity 0 in events and hits. */
void tp_physics_set_terrain(TpPhysics *physics, const TpTerrain *terrain);

/* A one-sided line in world space, with the solid on its left: anticlockwise round an island. */
typedef struct {
    const TpVec2 *points;
    uint32_t count;
    bool is_loop; /* the last point joins the first, and does not repeat it */
    /* Where an open chain comes from and goes to, so that a seam does not snag. */
    TpVec2 before;
    TpVec2 after;
} TpChain;

/* Replaces the terrain's outline in one chunk, which the rigid solver's bodies collide with; a
 * count of 0 removes it. Edges that stay the same keep their contacts. Arcade ignores it. */
void tp_physics_set_chains(TpPhysics *physics, TpIVec2 chunk, const TpChain *chains,
                           uint32_t count);

/* Wakes, at the next step, the bodies that touch a box: call it where cells have changed. */
void tp_physics_wake_box(TpPhysics *physics, TpRect box);

/* Shapes */

#define TP_PIECE_MAX_POINTS 8

/* Convex, in either winding. The arcade solver takes the upright box round it. */
typedef struct {
    TpVec2 points[TP_PIECE_MAX_POINTS];
    uint32_t count;
} TpPiece;

/* In the entity's own space, which its Transform turns and moves but does not scale. */
typedef struct {
    const TpPiece *pieces;
    uint32_t count;
    float mass;    /* counts instead of RigidBody.mass */
    TpVec2 centre; /* of mass: RigidBody.velocity is this point's */
    float inertia; /* about the centre, in kg cells² */
} TpBodyShape;

/* Gives an entity a shape from the next tp_physics_sync() or step on, until it gets another, or
 * NULL, or is destroyed. It is dynamic, kinematic or static as it would be with a Collider. If it
 * has a Collider too, that gives only layer, mask, friction, isTrigger and isOneWay. Its
 * RigidBody's velocities stay as they are. */
void tp_physics_set_shape(TpPhysics *physics, TpEntity entity, const TpBodyShape *shape);

/* Bodies */

/* A body as of the last tp_physics_sync() or step, in world space. */
typedef struct {
    TpEntity entity;
    bool is_dynamic; /* else it is kinematic, or a character */
    bool is_asleep;
    TpVec2 position;
    float rotation;
    TpRect bounds; /* of all its colliders but triggers; empty if it has none */
    TpVec2 centre; /* of mass */
    TpVec2 velocity;
    float angular_velocity; /* degrees a second */
    float mass;
    float inertia; /* 0 if it cannot turn */
} TpBodyState;

/* False if the entity is no body, or a static one. */
bool tp_physics_body(const TpPhysics *physics, TpEntity entity, TpBodyState *state);

/* Walks the bodies that are not static, in a fixed order. Start `cursor` at 0. */
bool tp_physics_next_body(const TpPhysics *physics, uint32_t *cursor, TpBodyState *state);

/* The area of a body's solid colliders that is under the height `level`, and its centre. */
float tp_physics_area_below(const TpPhysics *physics, TpEntity entity, float level, TpVec2 *centre);

/* A force at the centre of mass and a torque (kg cells²/s², anticlockwise), for the next step.
 * Unlike tp_physics_apply_force() it neither wakes a body nor keeps it awake, so that what floats
 * can sleep. */
void tp_physics_support(TpPhysics *physics, TpEntity entity, TpVec2 force, float torque);
