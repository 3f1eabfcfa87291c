/* A world with a 3D solver, and short ways to fill it. */
#pragma once

#include "fixture.h"
#include "physics/3d/physics3d.h"

#include <tephra/mesh.h>

#define G 9.81f

typedef struct {
    TpStore *store;
    TpWorld *world;
    TpPhysics3D *physics;
    TpVec3 gravity;
} Space;

#define PLACE(entity) (*tp_get(space->world, entity, Transform3D))
#define AT(entity) (PLACE(entity).position)
#define BODY(entity) (*tp_get(space->world, entity, RigidBody3D))
#define SHAPE(entity) (*tp_get(space->world, entity, Collider3D))

#define assert_at(vector, x_, y_, z_, epsilon) \
    do {                                       \
        TpVec3 actual_ = (vector);             \
        assert_near(actual_.x, x_, epsilon);   \
        assert_near(actual_.y, y_, epsilon);   \
        assert_near(actual_.z, z_, epsilon);   \
    } while (0)

void open_space(Space *space, const void *data);
void close_space(Space *space, const void *data);
#define ADD_TEST(name) g_test_add("/" #name, Space, NULL, open_space, name, close_space)
#define TEST(name) static void name(Space *space, const void *data)

void advance(Space *space, int steps);

/* A metre across, with the components' defaults. */
TpEntity fixed(Space *space, TpCollider3DShape shape, float x, float y, float z);
TpEntity loose(Space *space, TpCollider3DShape shape, float x, float y, float z);

/* The last step's event for two entities, or NULL. */
const TpTouch3D *touch_of(Space *space, TpEntity first, TpEntity second);

bool sleeps(Space *space, TpEntity entity);
