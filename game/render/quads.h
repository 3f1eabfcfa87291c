/* All that is drawn in 2D, but for the sand, becomes quads of 32 bytes. They are written once,
 * straight into the device's memory and in the order of the ECS's columns. Sorting moves only their
 * indices. The arrays keep their memory from frame to frame. */
#pragma once

#include "render/atlas.h"
#include "render/quad-bits.h"

#include <tephra/sprite.h>

/* What quad.vert reads. */
typedef struct {
    TpVec2 position;
    TpVec2 size;    /* negative to mirror */
    float rotation; /* degrees */
    TpColor color;
    uint32_t origin; /* these two: see quad-bits.h */
    uint32_t extent;
} TpQuad;

typedef enum {
    TP_BEHIND_SAND,
    TP_BEFORE_SAND,
    TP_OVERLAY, /* debug drawing and the bars of a letterbox */
    TP_SCREEN,  /* the UI: upright quads, in coordinates of their own, and clipped */
} TpStratum;

/* One draw. */
typedef struct {
    TpStratum stratum;
    TpSheet sheet;
    uint32_t first;
    uint32_t count;
    TpRect clip; /* on the screen */
} TpBatch;

/* The greater is on top. Its high half is the layer and the order, and its low half the slot. */
typedef uint64_t TpDepth;

typedef struct {
    /* Past the capacity, quads are counted but not kept. */
    TpQuad *quads; /* write-only */
    uint32_t capacity;
    uint32_t count;
    uint32_t overlay; /* the first that is of the overlay, and drawn as it lies */
    TpDepth *depths;
    TpSheet *sheets;

    /* Kept up while they are added, which spares a pass over them. */
    uint32_t extents;    /* all of them, or-ed together */
    uint32_t all_sheets; /* likewise */
    TpDepth last_depth;
    bool reordered; /* the quads before the overlay are not in order */

    TpVec2 centre; /* of the view */
    TpVec2 reach;  /* half of its size */

    GArray *batches; /* TpBatch, from tp_quads_sort() */

    /* Private. */
    GArray *clips; /* TpBatch, with only `first` and `clip` */
    uint64_t *keys[2];
    uint32_t room; /* in the arrays that are the list's own */
} TpQuads;

void tp_quads_init(TpQuads *list);
void tp_quads_clear(TpQuads *list);

void tp_quads_begin(TpQuads *list, TpQuad *memory, uint32_t capacity, TpRect visible);

/* Leaves out what cannot be seen. */
void tp_quads_add(TpQuads *list, const TpQuad *quad, TpSheet sheet, TpDepth depth);

/* What is added from here on is the overlay. */
void tp_quads_begin_overlay(TpQuads *list);

/* What is added from here on is on the screen, and cut off outside `clip`. */
void tp_quads_clip(TpQuads *list, TpRect clip);

/* Makes the batches. If the quads before the overlay were not in order, `order` gets their indices
 * from back to front. */
void tp_quads_sort(TpQuads *list, uint32_t *order);

static inline TpDepth tp_depth(int16_t layer, int16_t order, TpEntity entity)
{
    uint32_t rank = ((uint32_t)(uint16_t)layer << 16 | (uint16_t)order) ^ 0x80008000u;
    return (TpDepth)rank << 32 | (uint32_t)entity;
}

static inline uint32_t tp_quad_blending(TpBlending blend)
{
    return blend == TP_BLENDING_ALPHA ? 0 : QUAD_UNLIT | (blend == TP_BLENDING_ADD ? QUAD_ADDS : 0);
}

/* False for anything with a NaN or an infinity in it. */
static inline bool tp_quad_in_view(const TpQuad *quad, TpVec2 centre, TpVec2 reach)
{
    /* No corner is further out than this, however it is turned. */
    float radius = (fabsf(quad->size.x) + fabsf(quad->size.y)) / 2;
    float spare_x = reach.x + radius - fabsf(quad->position.x - centre.x);
    float spare_y = reach.y + radius - fabsf(quad->position.y - centre.y);
    return spare_x >= 0 && spare_y >= 0 && fabsf(radius + quad->rotation) < INFINITY;
}

/* Shows the part `rect` of a region, clipped to it; an empty one means all. */
void tp_quad_show(TpQuad *quad, const TpRegion *region, TpRect rect);

/* A place in a sheet, or a size less one, as `origin` and `extent` hold them. */
static inline uint32_t tp_quad_pair(TpIVec2 pair)
{
    return (uint32_t)pair.x | (uint32_t)pair.y << QUAD_SIDE_BITS;
}

/* `form` is as in quad-bits.h. The outline lies inside, and its width is in the radius's units. */
TpQuad tp_shape_quad(TpVec2 centre, float radius, unsigned form, TpColor fill, TpColor outline,
                     float outline_width);

/* A straight line with round ends. */
TpQuad tp_line_quad(TpVec2 from, TpVec2 to, float width, TpColor color);
