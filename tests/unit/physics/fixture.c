#include "fixture.h"

#include "physics/matter.h"

#include <sys/mman.h>
#include <unistd.h>

static void set_up(Scene *scene, const void *data)
{
    TpSolver solver = GPOINTER_TO_INT(data);
    scene->store = tp_store_new(0, NULL);
    scene->world = tp_world_new(scene->store, NULL);
    scene->physics = tp_physics_new(scene->world, solver);
    scene->gravity = (TpVec2){0, -600};
    scene->is_rigid = solver == TP_SOLVER_RIGID;
    scene->slop = scene->is_rigid ? 0.3f : 0.02f;
}

static void tear_down(Scene *scene, const void *data)
{
    tp_physics_free(scene->physics);
    tp_world_free(scene->world);
    tp_store_free(scene->store);
}

void add_for(TpSolver solver, const char *name, SceneTest *test)
{
    g_autofree char *path =
        g_strconcat(solver == TP_SOLVER_RIGID ? "/rigid/" : "/arcade/", name, NULL);
    g_test_add(path, Scene, GINT_TO_POINTER(solver), set_up, test, tear_down);
}

void add_for_both(const char *name, SceneTest *test)
{
    add_for(TP_SOLVER_ARCADE, name, test);
    add_for(TP_SOLVER_RIGID, name, test);
}

void run(Scene *scene, int steps)
{
    for (int i = 0; i < steps; i++)
        tp_physics_step(scene->physics, scene->gravity, TP_STEP);
}

TpEntity wall(Scene *scene, float x, float y, float width, float height)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Collider)));
    POSITION(entity) = (TpVec2){x, y};
    COLLIDER(entity).size = (TpVec2){width, height};
    COLLIDER(entity).friction = 0;
    return entity;
}

TpEntity body(Scene *scene, TpColliderShape shape, float x, float y)
{
    TpEntity entity = wall(scene, x, y, 20, 20);
    COLLIDER(entity).shape = shape;
    tp_add(scene->world, entity, RigidBody);
    return entity;
}

TpEntity ground(Scene *scene)
{
    return wall(scene, 0, -10, 100000, 20);
}

void set_points(Scene *scene, TpEntity entity, TpColliderShape shape, const TpVec2 *points,
                size_t count)
{
    COLLIDER(entity).shape = shape;
    COLLIDER(entity).points = tp_list(scene->store, points, count * sizeof *points);
}

const TpTouch *touch_between(Scene *scene, TpEntity first, TpEntity second)
{
    uint32_t count = 0;
    const TpTouch *touches = tp_physics_touches(scene->physics, &count);
    for (const TpTouch *touch = touches; touch < touches + count; touch++) {
        if ((touch->first == first && touch->second == second) ||
            (touch->first == second && touch->second == first))
            return touch;
    }
    return NULL;
}

/* Warnings */

static int real_error;

void catch_warnings(void)
{
    real_error = dup(STDERR_FILENO);
    int file = memfd_create("warnings", 0);
    dup2(file, STDERR_FILENO);
    close(file);
}

char *caught_warnings(void)
{
    const size_t most = 16384;
    char *text = g_malloc0(most + 1);
    ssize_t length = pread(STDERR_FILENO, text, most, 0);
    dup2(real_error, STDERR_FILENO);
    close(real_error);
    g_assert_cmpint(length, >=, 0);
    return text;
}

/* Terrain */

void fill_cells(Cells *cells, int x, int y, int width, int height, bool solid)
{
    for (int row = y; row < y + height; row++)
        memset(&cells->solid[row][x], solid, width);
}

static bool is_solid(const Cells *cells, int x, int y)
{
    return x >= 0 && x < CELLS_WIDE && y >= 0 && y < CELLS_HIGH && cells->solid[y][x];
}

static void read_solid(void *context, int32_t x, int32_t y, uint32_t height, uint64_t *rows)
{
    for (uint32_t row = 0; row < height; row++) {
        rows[row] = 0;
        for (int bit = 0; bit < 64; bit++)
            rows[row] |= (uint64_t)is_solid(context, x + bit, y + (int)row) << bit;
    }
}

static float liquid_share(void *context, TpRect box)
{
    const Cells *cells = context;
    return CLAMP((cells->water_level - box.y) / box.height, 0, 1);
}

static TpVec2 surface(const Cells *cells, int x)
{
    int y = CELLS_HIGH;
    while (y > 0 && !is_solid(cells, CLAMP(x, 0, CELLS_WIDE - 1), y - 1))
        y--;
    return (TpVec2){x, y};
}

/* The outline is that of the skyline, from right to left, in chunks of 32. */
void lay_terrain(Scene *scene, Cells *cells)
{
    tp_physics_set_terrain(
        scene->physics,
        &(TpTerrain){read_solid, liquid_share, cells, {0, 0, CELLS_WIDE, CELLS_HIGH}});
    for (int left = 0; left < CELLS_WIDE; left += 32) {
        TpVec2 points[33];
        for (int i = 0; i <= 32; i++)
            points[i] = surface(cells, left + 32 - i);
        TpChain chain = {points, 33, false, surface(cells, left + 33), surface(cells, left - 1)};
        tp_physics_set_chains(scene->physics, (TpIVec2){left / 32, 0}, &chain, 1);
    }
}
