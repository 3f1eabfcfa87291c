/* Joins a world's physics to its sand, and keeps its pixel bodies. A step goes:
 *
 *     tp_sand_step(sand);
 *     tp_pixels_prepare(pixels);   // damage, terrain, buoyancy and blasts
 *     tp_physics_step(physics);
 *     tp_pixels_stamp(pixels);     // the bodies' cells follow them
 *
 * A world that is only edited has no physics. Its bodies are drawn over the sand and leave the
 * cells alone, so moving one about harms nothing. */
#pragma once

#include "physics/physics.h"
#include "sand/cells.h"

#include <tephra/materials.h>
#include <tephra/pixel-body.h>

typedef struct TpPixels TpPixels;

/* All of these outlive the TpPixels. */
typedef struct {
    TpWorld *world;
    TpSand *sand;                    /* may be NULL */
    TpPhysics *physics;              /* NULL in a world that is only edited */
    TpMaterialTables *const *tables; /* where the present ones are kept */
    struct TpAssets *assets;         /* for images; may be NULL */
} TpPixelsDesc;

TpPixels *tp_pixels_new(const TpPixelsDesc *desc);
void tp_pixels_free(TpPixels *pixels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPixels, tp_pixels_free)

const TpPixelsDesc *tp_pixels_desc(const TpPixels *pixels);

/* It may create and destroy entities. Both fail only if the sand's device does. */
bool tp_pixels_prepare(TpPixels *pixels, TpVec2 gravity, GError **error);

/* Also for after a change between steps, so that it shows at once. */
bool tp_pixels_stamp(TpPixels *pixels, GError **error);

/* For a sand that came with the cells of bodies: the bodies take over those that they cover, with
 * their heat and age, and the rest turn to air. */
bool tp_pixels_adopt_cells(TpPixels *pixels, GError **error);

/* What <tephra/pixel-body.h> offers gameplay. `removed` may be NULL. */
uint32_t tp_pixels_count(TpPixels *pixels, TpEntity entity);
TpEntity tp_pixels_at(TpPixels *pixels, TpVec2 point);
TpEntity tp_pixels_make_body(TpPixels *pixels, TpSandRect rect, const char *material,
                             GError **error);
bool tp_pixels_carve(TpPixels *pixels, TpEntity entity, const TpSandStroke *stroke,
                     uint32_t *removed, GError **error);

/* For undo: is told of each entity before carving changes or destroys it, perhaps more than once,
 * and of each new one. */
typedef struct {
    void (*will_change)(void *context, TpEntity entity);
    void (*created)(void *context, TpEntity entity);
    void *context;
} TpPixelsWatch;

/* `watch` must last until the next call. NULL ends it. */
void tp_pixels_watch(TpPixels *pixels, const TpPixelsWatch *watch);

/* Appends a TpQuad for each run of pixels that the sand's own picture does not show. */
void tp_pixels_draw(TpPixels *pixels, TpRect visible, GArray *instances);

/* Of the box that the body's pixels lie in; zero if it has no body. */
TpIVec2 tp_pixels_size(TpPixels *pixels, TpEntity entity);

/* In a world that is only edited: corrects what tp_sand_count() gave to what it would be
 * with the bodies in the grid. */
bool tp_pixels_correct_counts(TpPixels *pixels, const TpSandRect *rect, GArray *counts,
                              GError **error);

/* How often the outline of a tile of terrain has been traced. */
uint64_t tp_pixels_terrain_traces(const TpPixels *pixels);
