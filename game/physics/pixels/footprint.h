/* The cells that a body covers. Each cell asks which pixel lies over its centre, so there is no gap
 * at any angle, and a wall one pixel thick stays closed.
 *
 * When a body is turned, some pixels lie over two centres and as many over none. Each of the first
 * sort passes a cell on to a neighbour of the second, so that nearly every pixel is exactly one
 * cell, and what burns or melts is counted once. The few cells left over are copies. */
#pragma once

#include "physics/pixels/map.h"

#include <tephra/transform.h>

/* Where a map's middle is in the world, and where its axes point. */
typedef struct {
    TpVec2 position;
    TpVec2 right, up;
} TpPose;

/* False for a place that is not a number, or too far off for a float to tell cells apart. */
bool tp_pose_from_transform(const Transform *transform, TpPose *pose);

static inline TpVec2 tp_pose_point(const TpPose *pose, TpVec2 local)
{
    return (TpVec2){pose->position.x + local.x * pose->right.x + local.y * pose->up.x,
                    pose->position.y + local.x * pose->right.y + local.y * pose->up.y};
}

static inline TpVec2 tp_pose_point_back(const TpPose *pose, TpVec2 point)
{
    TpVec2 offset = {point.x - pose->position.x, point.y - pose->position.y};
    return (TpVec2){offset.x * pose->right.x + offset.y * pose->right.y,
                    offset.x * pose->up.x + offset.y * pose->up.y};
}

/* A pixel's centre, from the map's middle. */
static inline TpVec2 tp_pixel_centre(const TpPixelMap *map, uint32_t pixel)
{
    int row = pixel / map->size.x;
    return (TpVec2){pixel % map->size.x + (1 - map->size.x) / 2.0f, row + (1 - map->size.y) / 2.0f};
}

typedef struct {
    uint32_t pixel; /* its index in the map */
    uint16_t column;
    bool is_copy;
} TpCover;

typedef struct {
    TpSandRect bounds;
    TpCover *covers;      /* row after row from the bottom, each from the left */
    uint32_t *row_starts; /* into `covers`; one for each row, and then the count */

    /* Private. */
    uint32_t cover_capacity, row_capacity;
} TpFootprint;

/* All the cells that the map could cover. */
TpSandRect tp_footprint_bounds(const TpPixelMap *map, const TpPose *pose);

/* `footprint` starts as zeros, and keeps its memory from one call to the next. */
void tp_footprint_find(TpFootprint *footprint, const TpPixelMap *map, const TpPose *pose);
void tp_footprint_clear(TpFootprint *footprint);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpFootprint, tp_footprint_clear)

static inline uint32_t tp_footprint_count(const TpFootprint *footprint)
{
    return footprint->row_starts ? footprint->row_starts[footprint->bounds.height] : 0;
}
