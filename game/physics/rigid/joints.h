/* Keeps Box2D's joints the same as the world's Joint components. */
#pragma once

#include "physics/bodies.h"
#include "physics/rigid/box2d.h"

typedef struct {
    TpBodies *bodies;
    TpBox2d *box2d;
    uint32_t ground; /* the body that stands for the world */
    TpTable table;
    uint32_t stamp;
} TpJoints;

void tp_joints_init(TpJoints *joints, TpBodies *bodies, TpBox2d *box2d);
void tp_joints_clear(TpJoints *joints);

/* Removes those that hold one of these bodies' handles, before the bodies go. */
void tp_joints_release(TpJoints *joints, const uint32_t *handles, uint32_t count);

/* Call it once every body has its handle. */
void tp_joints_read(TpJoints *joints);
