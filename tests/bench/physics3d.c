/* `./dev bench physics3d`: 3D bodies against ODE called directly, with the same broad phase,
 * contacts and solver, and nothing asleep. Both skip the gyroscopic term for cubes, where it is
 * zero, and both have it for bricks.
 *
 * The two take turns, a few steps each, so that a change in the machine's speed falls on both
 * alike. Tephra's times include reading and writing the components. */
#include "physics/3d/physics3d.h"

#include <ode/ode.h>
#include <stdio.h>
#include <time.h>

#define GRAVITY ((TpVec3){0, -9.81f, 0})
#define FRICTION 0.6f
#define TURN 5 /* steps */

typedef struct {
    const char *name;
    int side, layers;
    float pitch, lift; /* of the lattice that they start in, and of its lowest layer */
    int steps;
    TpVec3 size;
} Scene;

static Transform3D start_of(const Scene *scene, int index, GRand *random)
{
    TpVec3 cell = {index % scene->side, (int)(index / scene->side / scene->side),
                   index / scene->side % scene->side};
    TpVec3 dice[2];
    for (int i = 0; i < 2; i++) {
        dice[i].x = g_rand_double_range(random, -1, 1);
        dice[i].y = g_rand_double_range(random, -1, 1);
        dice[i].z = g_rand_double_range(random, -1, 1);
    }
    TpVec3 at = tp_vec3_add(tp_vec3_scale(cell, scene->pitch), tp_vec3_scale(dice[0], 0.1f));
    return (Transform3D){{at.x, at.y + scene->lift, at.z},
                         tp_quat_from_angles(tp_vec3_scale(dice[1], 15)),
                         {1, 1, 1}};
}

/* Bare ODE */

typedef struct {
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    int points;
    long all_points;
} Bare;

static Bare bare_new(void)
{
    Bare bare = {dWorldCreate(), dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY),
                 dJointGroupCreate(0)};
    dWorldSetGravity(bare.world, 0, GRAVITY.y, 0);
    dWorldSetContactSurfaceLayer(bare.world, 0.001);
    dWorldSetContactMaxCorrectingVel(bare.world, 3);
    dCreatePlane(bare.space, 0, 1, 0, 0);
    return bare;
}

static dBodyID bare_add(Bare *bare, const Transform3D *place, TpVec3 size)
{
    dBodyID body = dBodyCreate(bare->world);
    dMass mass;
    dMassSetBoxTotal(&mass, 1, size.x, size.y, size.z);
    dBodySetMass(body, &mass);
    dBodySetGyroscopicMode(body, size.x != size.y || size.x != size.z);
    dBodySetPosition(body, place->position.x, place->position.y, place->position.z);
    TpQuat turn = place->rotation;
    dBodySetQuaternion(body, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
    dGeomSetBody(dCreateBox(bare->space, size.x, size.y, size.z), body);
    return body;
}

static void bare_collide(void *data, dGeomID first, dGeomID second)
{
    Bare *bare = data;
    dContactGeom points[4];
    int count = dCollide(first, second, G_N_ELEMENTS(points), points, sizeof *points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {dContactApprox1, .mu = FRICTION}, .geom = points[i]};
        dJointAttach(dJointCreateContact(bare->world, bare->contacts, &contact),
                     dGeomGetBody(first), dGeomGetBody(second));
    }
    bare->points += count;
}

static void bare_step(Bare *bare)
{
    bare->points = 0;
    dSpaceCollide(bare->space, bare, bare_collide);
    int passes = 40000 / MAX(bare->points, 1);
    dWorldSetQuickStepNumIterations(bare->world, CLAMP(passes, 20, 100));
    dWorldQuickStep(bare->world, TP_STEP);
    dJointGroupEmpty(bare->contacts);
    bare->all_points += bare->points;
}

/* The race */

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static void race(TpStore *store, const Scene *scene)
{
    int count = scene->side * scene->side * scene->layers;
    g_autoptr(TpWorld) world = tp_world_new(store, NULL);
    g_autoptr(TpPhysics3D) physics = tp_physics3d_new(world, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autofree TpEntity *entities = g_new(TpEntity, count);
    g_autofree dBodyID *bodies = g_new(dBodyID, count);
    Bare bare = bare_new();
    TpEntity floor = tp_create(world, TP_TYPES(TP_ID(Transform3D), TP_ID(Collider3D)));
    tp_get(world, floor, Collider3D)->shape = TP_COLLIDER3D_PLANE;
    for (int i = 0; i < count; i++) {
        Transform3D place = start_of(scene, i, random);
        entities[i] = tp_create(world, TP_TYPES(TP_ID(Collider3D), TP_ID(RigidBody3D)));
        tp_set_id(world, entities[i], TP_ID(Transform3D), &place);
        tp_get(world, entities[i], RigidBody3D)->never_sleeps = true;
        tp_get(world, entities[i], Collider3D)->size = scene->size;
        bodies[i] = bare_add(&bare, &place, scene->size);
    }
    /* The first step, which makes the bodies, is not timed. */
    tp_physics3d_step(physics, GRAVITY, TP_STEP);
    bare_step(&bare);

    double ours = 0, theirs = 0;
    for (int done = 0; done < scene->steps; done += TURN) {
        double started = processor_seconds();
        for (int i = 0; i < TURN; i++)
            tp_physics3d_step(physics, GRAVITY, TP_STEP);
        double between = processor_seconds();
        for (int i = 0; i < TURN; i++)
            bare_step(&bare);
        ours += between - started;
        theirs += processor_seconds() - between;
    }

    /* Where the bodies ended shows that both did the same work. */
    double heights[2] = {0};
    for (int i = 0; i < count; i++) {
        heights[0] += dBodyGetPosition(bodies[i])[1] / count;
        heights[1] += tp_get(world, entities[i], Transform3D)->position.y / count;
    }
    printf("%d %s, %d steps, %ld contact points a step\n", count, scene->name, scene->steps,
           bare.all_points / scene->steps);
    printf("  bare ODE %8.3f ms a step   in the end: mean height %.2f\n",
           theirs * 1e3 / scene->steps, heights[0]);
    printf("  Tephra   %8.3f ms a step   in the end: mean height %.2f\n", ours * 1e3 / scene->steps,
           heights[1]);
    printf("  Tephra adds %.1f%% to bare ODE (target: at most 10%%)\n", 100 * (ours / theirs - 1));
    dJointGroupDestroy(bare.contacts);
    dSpaceDestroy(bare.space);
    dWorldDestroy(bare.world);
}

int main(void)
{
    static const Scene scenes[] = {
        {"cubes fall into a heap", 14, 5, 1.5f, 1, 240, {1, 1, 1}},
        {"cubes land side by side", 32, 1, 2, 1, 240, {1, 1, 1}},
        {"cubes fall and touch nothing", 10, 10, 2, 1000, 120, {1, 1, 1}},
        {"bricks fall and touch nothing", 10, 10, 2, 1000, 120, {1, 0.5f, 0.7f}},
    };
    setlinebuf(stdout);
    dInitODE();
    TpStore *store = tp_store_new(0, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(scenes); i++)
        race(store, &scenes[i]);
    tp_store_free(store);
    return 0;
}
