/* The inside of a TpPixels. The component is the truth about a body's pixels. A TpPixelBody is that
 * component unpacked, with what follows from it: its mass, its cells, and its share of the back
 * end's slots, in which the pixels keep their heat and age while they move. */
#pragma once

#include "physics/pixels/footprint.h"
#include "physics/pixels/ground.h"
#include "physics/pixels/pixels.h"
#include "physics/vector.h"

/* Kilograms in a cell, for each kg/m³: a box of water as large as the default Collider has the
 * default RigidBody's mass. */
#define TP_CELL_VOLUME (1.0f / (1000 * 32 * 32))

typedef struct {
    TpEntity entity;
    uint32_t seen; /* by this refresh */

    /* What it was unpacked from. The handles tell a change quickly, and the text surely. */
    PixelBody component;
    char *recipe;

    TpPixelMap map; /* has no pixels if the component is at fault */
    uint8_t *lost;  /* for each pixel, whether there was one */
    const TpImage *image;
    uint16_t materials[TP_MAP_NAMES]; /* the id for each of the map's names */
    uint32_t count;
    float mass;
    TpVec2 centre; /* of mass, from the map's middle */
    TpVec2 middle; /* the same if all pixels weighed alike */
    float inertia;

    bool is_damaged; /* the map is ahead of the component */
    uint32_t ticks_damaged;

    bool has_shape; /* the solver has this map's, for these axes: */
    TpVec2 shape_right, shape_up;

    /* In the sand. */
    uint32_t *slots;  /* for each pixel; NULL until it is first stamped */
    bool takes_cells; /* its pixels start as the cells that lie there */
    bool is_stamped;  /* the footprint is this map's */
    bool is_partial;  /* some cell of the footprint was in use */
    TpPose pose;      /* of the footprint */
    TpFootprint footprint;
    GArray *stamps; /* TpStamp: the cells that it holds */
    uint64_t mirror_revision;

    /* In a liquid. */
    float last_lift;            /* when it was last awake, as a sum of densities */
    uint64_t floating_revision; /* of the mirror, when it was last looked at in its sleep */

    /* In loose sand. */
    bool is_ploughing; /* so fast that a heap gives way */
    uint32_t surfacing_ticks;
    float buried; /* the share of it that was in a heap; negative before the first look */
} TpPixelBody;

typedef struct TpStamper TpStamper;

struct TpPixels {
    TpPixelsDesc desc;
    TpMaterialTables *tables; /* that the bodies' ids are from */
    GPtrArray *bodies;        /* TpPixelBody, oldest first */
    GHashTable *by_entity;
    GHashTable *images; /* GBytes: each that a body has shown, since its pieces share it */
    uint32_t images_revision;
    uint32_t refreshes;
    uint32_t collections; /* the store's, at the last refresh */
    const TpPixelsWatch *watch;

    /* Only with both sand and physics. */
    TpGround *ground;
    TpStamper *stamper;
};

/* Bodies (bodies.c) */

/* Makes the bodies agree with the components and the materials. */
void tp_pixels_refresh(TpPixels *pixels);

TpPixelBody *tp_pixels_find(const TpPixels *pixels, TpEntity entity);

/* Takes the map, and writes it to the entity's component. */
TpPixelBody *tp_pixels_add(TpPixels *pixels, TpEntity entity, TpPixelMap *map);

/* Writes a changed map to the component, and weighs it anew. */
void tp_pixels_commit(TpPixels *pixels, TpPixelBody *body);

/* False for a body with no pixels, or at no proper place. */
bool tp_pixels_pose(const TpPixels *pixels, const TpPixelBody *body, TpPose *pose);

/* Colliders (shape.c) */

/* Gives the solver the body's shape, unless it has it. */
void tp_pixels_update_shape(TpPixels *pixels, TpPixelBody *body);

/* Damage (damage.c) */

/* Tells the watch, if there is one. */
void tp_pixels_will_change(const TpPixels *pixels, TpEntity entity);

/* Makes a pixel another material, by id, or none if that is air's. */
void tp_pixels_change(TpPixels *pixels, TpPixelBody *body, uint32_t pixel, uint32_t material);

/* Splits and commits the damaged bodies. Unless `at_once`, a large one waits for more damage. */
void tp_pixels_settle_damage(TpPixels *pixels, bool at_once);

/* Forces (forces.c) */

void tp_pixels_apply_forces(TpPixels *pixels, TpVec2 gravity);

/* Cells (stamper.c) */

TpStamper *tp_stamper_new(TpPixels *pixels);
void tp_stamper_free(TpStamper *stamper);

/* Moves the cells of the bodies that have moved or changed, and asks what became of them. */
bool tp_stamper_run(TpStamper *stamper, GError **error);

/* Turns to air the cells that are marked as a body's, and that none holds. */
bool tp_stamper_sweep(TpStamper *stamper, GError **error);

/* Hands the answers that are due to tp_pixels_change(). */
bool tp_stamper_collect(TpStamper *stamper, GError **error);

/* The body's cells leave the grid at the next run. */
void tp_stamper_forget(TpStamper *stamper, TpPixelBody *body);

/* A pixel is gone, or flies off as a particle, or belongs to another body from now on. */
void tp_stamper_drop(TpStamper *stamper, TpPixelBody *body, uint32_t pixel);
void tp_stamper_crumble(TpStamper *stamper, TpPixelBody *body, uint32_t pixel, TpVec2 place,
                        TpVec2 velocity);
void tp_stamper_hand_over(TpStamper *stamper, TpPixelBody *from, uint32_t pixel, TpPixelBody *to,
                          uint32_t new_pixel);
