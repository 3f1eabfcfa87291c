/* A world with a solver, and short ways to fill it. */
#pragma once

#include "physics/physics.h"

#define assert_near g_assert_cmpfloat_with_epsilon

typedef struct {
    TpStore *store;
    TpWorld *world;
    TpPhysics *physics;
    TpVec2 gravity;
    bool is_rigid;
    float slop; /* how far from where it should be the solver may leave a resting body */
} Scene;

#define POSITION(entity) (tp_get(scene->world, entity, Transform)->position)
#define ROTATION(entity) (tp_get(scene->world, entity, Transform)->rotation)
#define RIGID(entity) (*tp_get(scene->world, entity, RigidBody))
#define COLLIDER(entity) (*tp_get(scene->world, entity, Collider))

typedef void SceneTest(Scene *scene, const void *data);

/* As /arcade/NAME and /rigid/NAME. */
void add_for(TpSolver solver, const char *name, SceneTest *test);
void add_for_both(const char *name, SceneTest *test);

void run(Scene *scene, int steps);

/* These have no friction. */
TpEntity wall(Scene *scene, float x, float y, float width, float height);
TpEntity body(Scene *scene, TpColliderShape shape, float x, float y); /* 20 across */
TpEntity ground(Scene *scene);                                        /* its top is at 0 */

void set_points(Scene *scene, TpEntity entity, TpColliderShape shape, const TpVec2 *points,
                size_t count);

/* The last step's event for two entities, or NULL. */
const TpTouch *touch_between(Scene *scene, TpEntity first, TpEntity second);

/* The warnings between these two, which come by way of standard error. Free the text. */
void catch_warnings(void);
char *caught_warnings(void);

/* A made-up terrain from (0, 0), which both solvers collide with once it is laid. */
#define CELLS_WIDE 512
#define CELLS_HIGH 128
typedef struct {
    bool solid[CELLS_HIGH][CELLS_WIDE];
    float water_level;
} Cells;

void fill_cells(Cells *cells, int x, int y, int width, int height, bool solid);
void lay_terrain(Scene *scene, Cells *cells);
