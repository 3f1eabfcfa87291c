/* A stage in play, with sand and physics, for the tests of pixel bodies. */
#pragma once

#include "../sand/fixture.h"
#include "app/stage.h"

#include <math.h>

#define GRAVITY 600

typedef struct {
    TpStore *store;
    TpMaterialTables *tables;
    TpWorld *world;
    TpSand *sand;
    TpStage *stage;
} Yard;

/* Besides the built-in materials there are "cork", "teak" and "lead", which are inert solids with
 * densities of 500, 800 and 4000. */
Yard *yard_new(TpSolver solver, int width, int height);
Yard *yard_new_on(TpSolver solver, TpSandDesc desc);
void yard_free(Yard *yard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Yard, yard_free)

void run(Yard *yard, unsigned ticks);

/* Dynamic bodies: a plain box, a box of pixels, and pixels as in a PixelBody. */
TpEntity add_box(Yard *yard, TpVec2 position, TpVec2 size);
TpEntity add_crate(Yard *yard, const char *material, TpVec2 position, TpIVec2 size);
TpEntity add_drawn(Yard *yard, const char *material, TpVec2 position, const char *pixels);

/* A box that is open at the top, or closed, with walls `wall` pixels thick. */
TpEntity add_bucket(Yard *yard, const char *material, TpVec2 position, TpIVec2 size, int wall,
                    bool has_lid);

Transform *place_of(Yard *yard, TpEntity entity);
RigidBody *rigid_of(Yard *yard, TpEntity entity);

/* Puts new bodies into the grid without a step. */
void stamp_now(Yard *yard);

/* The entities that have a PixelBody, and all their pixels. */
uint32_t count_bodies(Yard *yard);
uint32_t count_pixels(Yard *yard);

/* Adds `test` under "/arcade/" and under "/rigid/". */
void add_for_each_solver(const char *name, void (*test)(TpSolver solver));
