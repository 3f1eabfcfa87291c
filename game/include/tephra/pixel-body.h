/* Bodies made of pixels. Each pixel is of a material, and in play it is a cell of the sand: it
 * holds up what lies on it, conducts heat, burns, melts and dissolves. The body's collider and mass
 * follow its pixels. docs/pixel-bodies.md has the rest. */
#pragma once

#include <tephra/sand.h>
#include <tephra/world.h>

#define TP_PIXEL_BODY_MAX_SIDE 512
#define TP_PIXEL_BODY_MAX_MATERIALS 52 /* in `materials` */
#define TP_MAX_BODY_PIXELS 1000000     /* of all the bodies in one sand */

/* A piece with fewer pixels than this is a crumb. */
#define TP_LEAST_PIECE 8

/* Centred on the Transform, which turns it and, with a negative scale, mirrors it. It is dynamic,
 * kinematic or static as it would be with a Collider. Its shape comes from the first of `pixels`,
 * `image` and `size` that is not empty. Damage is written to `pixels`. */
typedef struct {
    TpText material; /* with none, each pixel of the image takes the solid nearest in colour */
    TpIVec2 size;
    TpText image;         /* pixels of `material` show its colours */
    TpIVec2 image_offset; /* of the bottom left of `pixels` within the image, Y up */

    /* Rows from the top, with spaces between them: '.' is none, '#' is `material`, and 'a' to 'z'
     * and then 'A' to 'Z' are `materials`. A number repeats what follows: "a6.a a6.a 8#". */
    TpText pixels;
    TpList materials; /* TpText */
} PixelBody;

TP_EXTERN_TYPE(PixelBody);

/* How many pixels the entity's body has; 0 if it has no body. */
uint32_t tp_count_pixels(TpGame *game, TpEntity entity);

/* The entity whose body has a pixel at a point of the world, or 0. */
TpEntity tp_pixel_body_at(TpGame *game, TpVec2 point);

/* These two create and destroy entities, so they may not be called in a query, and pointers to
 * components do not last across them. They log what they refuse. */

/* Takes cells out of the sand, and makes a dynamic body of them where they were: those of
 * `material`, or with NULL, all the solids that are no body's. Cells that do not hang together fall
 * apart as after a cut. It waits for a GPU. Returns the entity of the largest piece, or 0 if there
 * are no such cells or too many. */
TpEntity tp_make_pixel_body(TpGame *game, TpSandRect rect, const char *material);

/* Removes the pixels that a stroke covers, from one entity's body or, with 0, from all, and returns
 * how many. The largest piece of a body stays its entity, and the others become new ones. Joints go
 * with the piece at their anchor. Crumbs become particles. An entity with no piece left is
 * destroyed. */
uint32_t tp_carve(TpGame *game, TpEntity entity, TpSandStroke stroke);
