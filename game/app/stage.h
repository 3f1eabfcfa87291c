/* A stage is a world with the things that belong to it alone: its sand and its physics. */
#pragma once

#include "physics/physics.h"
#include "physics/pixels/pixels.h"
#include "physics/tile-shapes.h"
#include "render/particle-swarms.h"
#include "sand/sand.h"
#include "ui/state.h"
#include <tephra/draw.h>

typedef struct TpStage {
    TpWorld *world;
    TpSand *sand;       /* NULL if the scene has none */
    TpPhysics *physics; /* NULL in a stage that is only edited */
    TpSolver solver;
    TpPixels *pixels;
    TpVec2 gravity;
    TpVec3 gravity3d;

    /* NULL in a stage that is only edited. */
    struct TpPhysics3D *physics3d;
    TpTileShapes *tile_shapes;
    TpSwarms *particles;
    TpDrawList *marks; /* debug drawing, since the last step began */
    TpUiState ui;
    GHashTable *refusals; /* the messages that gameplay has had logged; NULL for none */
    bool has_stepped;
    uint64_t sand_revision; /* when the last step began */

    /* In the game's scene stack. */
    TpScene *scene;  /* its path, settings and prefabs */
    bool owns_scene; /* and the world with it; else it is a copy of the scene that is open */
    struct TpStage *beneath;
    bool shows_beneath;
    struct TpRunner *runner;
    TpDrawList *frame_marks; /* debug drawing, since the frame began */
    uint64_t steps;
    float time_scale;
    double owed_steps; /* the part of a step that slowed time has gathered */
} TpStage;

/* A copy to play in, with the seed, back end and device of `sand`. The original does not change. */
TpStage *tp_stage_copy(const TpStage *stage, const TpSandDesc *sand, GError **error);

/* One to play in, of a scene, which it takes, and its cells or NULL. `pixels` gives the tables and
 * the assets. */
TpStage *tp_stage_from_scene(TpScene *scene, GBytes *cells, const TpSandDesc *sand,
                             const TpPixelsDesc *pixels, GError **error);

/* The second also frees those beneath it. */
void tp_stage_free(TpStage *stage);
void tp_stages_free(TpStage *top);

/* One fixed step. The world is marked as written only while it is, so the sand's time, which is
 * most of it, belongs to the tools that read. */
bool tp_stage_step(TpStage *stage, GError **error);

/* Zero if there is no sand. */
TpIVec2 tp_stage_sand_size(const TpStage *stage);
