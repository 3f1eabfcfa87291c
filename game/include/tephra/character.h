/* A character that walks, jumps and swims, the same under either solver. */
#pragma once

#include <tephra/world.h>

/* Moves the upright box round the entity's colliders, with +Y up. Nothing pushes it but what moves
 * into it. Beside a dynamic RigidBody it steers that body instead, and the solver does the rest. */
typedef struct {
    float speed;
    float acceleration;
    float air_control; /* the share of `acceleration` that it has off the ground */
    float jump_height;
    float step_height; /* the highest ledge that it walks up */
    float max_slope;   /* degrees */
    float swim_speed;
    float plough_speed;
    float escape_speed; /* when it is buried */
    float push_force;
    float mass; /* what it weighs on the body that it stands on */

    /* What it wants: set these. */
    TpVec2 move; /* -1 to 1. Up and down swim, and down drops through a one-way platform. */
    bool jump;   /* cleared by the next step */
    bool plough; /* powder in its way is thrown aside, and is no ground above its feet */

    /* How it is. Setting `velocity` throws it. */
    TpVec2 velocity; /* relative to the ground, while it stands */
    bool on_ground;
    bool is_swimming;
    bool is_buried;
    bool is_ploughing; /* there is powder in its way */
    TpEntity ground;   /* the collider that it stands on; 0 for the terrain */
    TpVec2 ground_normal;

    /* Private: seconds for which a late or an early jump still counts. */
    float ground_grace;
    float jump_grace;
} CharacterController;

TP_EXTERN_TYPE(CharacterController);

/* A tag: the arrow keys or WASD steer the entity's CharacterController, and Space jumps. */
typedef struct {
} KeyboardPlayer;

TP_EXTERN_TYPE(KeyboardPlayer);
