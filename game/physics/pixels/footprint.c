#include "physics/pixels/footprint.h"

#include "physics/vector.h"

#define MAX_COORDINATE 1e7f

/* Places in the map have 16 bits of fraction. */
#define FRACTION_BITS 16
#define ONE (1 << FRACTION_BITS)

/* A pixel that lies over no centre is at most this far from one that lies over two. */
#define PARTNER_REACH 2

bool tp_pose_from_transform(const Transform *transform, TpPose *pose)
{
    if (!tp_vec2_within(transform->position, MAX_COORDINATE) || !isfinite(transform->rotation))
        return false;
    double angle = fmod(transform->rotation, 360) * (G_PI / 180);
    TpVec2 right = {cos(angle), sin(angle)};
    *pose = (TpPose){
        transform->position,
        tp_vec2_scale(right, transform->scale.x < 0 ? -1 : 1),
        tp_vec2_scale((TpVec2){-right.y, right.x}, transform->scale.y < 0 ? -1 : 1),
    };
    return true;
}

TpSandRect tp_footprint_bounds(const TpPixelMap *map, const TpPose *pose)
{
    float across = (fabsf(pose->right.x) * map->size.x + fabsf(pose->up.x) * map->size.y) / 2;
    float up = (fabsf(pose->right.y) * map->size.x + fabsf(pose->up.y) * map->size.y) / 2;
    int left = floorf(pose->position.x - across);
    int bottom = floorf(pose->position.y - up);
    return (TpSandRect){left, bottom, (int)ceilf(pose->position.x + across) - left,
                        (int)ceilf(pose->position.y + up) - bottom};
}

void tp_footprint_clear(TpFootprint *footprint)
{
    g_free(footprint->covers);
    g_free(footprint->row_starts);
    *footprint = (TpFootprint){0};
}

static void reserve(TpFootprint *footprint)
{
    uint32_t rows = footprint->bounds.height + 1;
    uint32_t covers = footprint->bounds.width * footprint->bounds.height + 1;
    if (rows > footprint->row_capacity) {
        footprint->row_capacity = 2 * rows;
        footprint->row_starts = g_renew(uint32_t, footprint->row_starts, footprint->row_capacity);
    }
    if (covers > footprint->cover_capacity) {
        footprint->cover_capacity = covers + covers / 4;
        footprint->covers = g_renew(TpCover, footprint->covers, footprint->cover_capacity);
    }
}

/* Narrows a range of columns to those for which `at + column * step` is from 0 up to `end`, and at
 * most one more on either side. */
static void narrow(int *first, int *last, float at, float step, float end)
{
    if (step == 0)
        return;
    float enters = (step > 0 ? -at : end - at) / step;
    float leaves = (step > 0 ? end - at : -at) / step;
    *first = enters > *first ? MIN(enters, *last) : *first;
    *last = leaves + 2 < *last ? MAX(leaves + 2, *first) : *last;
}

/* `waiting` has the material of each pixel that has no cell yet. Lists the covers that are copies,
 * and returns how many those are. */
static uint32_t sample(TpFootprint *footprint, const TpPixelMap *map, const TpPose *pose,
                       uint8_t *waiting, uint32_t *copies)
{
    const TpSandRect bounds = footprint->bounds;
    const uint32_t width = map->size.x;
    const uint32_t height = map->size.y;
    const uint8_t *pixels = map->pixels;
    TpVec2 corner = tp_pose_point_back(pose, (TpVec2){bounds.x + 0.5f, bounds.y + 0.5f});
    TpIVec2 start = {lroundf((corner.x + width / 2.0f) * ONE),
                     lroundf((corner.y + height / 2.0f) * ONE)};
    TpIVec2 along = {lroundf(pose->right.x * ONE), lroundf(pose->up.x * ONE)};
    TpIVec2 above = {lroundf(pose->right.y * ONE), lroundf(pose->up.y * ONE)};

    TpCover *covers = footprint->covers;
    uint32_t count = 0;
    uint32_t copy_count = 0;
    for (int row = 0; row < bounds.height; row++) {
        footprint->row_starts[row] = count;
        TpIVec2 at = {start.x + row * above.x, start.y + row * above.y};
        int first = 0;
        int last = bounds.width;
        narrow(&first, &last, at.x, along.x, width * ONE);
        narrow(&first, &last, at.y, along.y, height * ONE);
        for (int column = first; column < last; column++) {
            uint32_t x = (at.x + column * along.x) >> FRACTION_BITS;
            uint32_t y = (at.y + column * along.y) >> FRACTION_BITS;
            if (x >= width || y >= height)
                continue;
            uint32_t pixel = y * width + x;
            bool is_solid = pixels[pixel] != 0;
            bool is_copy = waiting[pixel] == 0;
            waiting[pixel] = 0;
            covers[count] = (TpCover){pixel, column, is_copy};
            copies[copy_count] = count;
            copy_count += is_solid & is_copy;
            count += is_solid;
        }
    }
    footprint->row_starts[bounds.height] = count;
    return copy_count;
}

/* Gives a copy to a pixel of the same material within `reach` that is still waiting. */
static bool pass_on(TpCover *copy, const TpPixelMap *map, uint8_t *waiting, int reach)
{
    int width = map->size.x;
    TpIVec2 at = {copy->pixel % width, copy->pixel / width};
    uint8_t material = map->pixels[copy->pixel];
    for (int y = MAX(at.y - reach, 0); y <= MIN(at.y + reach, map->size.y - 1); y++) {
        for (int x = MAX(at.x - reach, 0); x <= MIN(at.x + reach, width - 1); x++) {
            if (waiting[y * width + x] == material) {
                waiting[y * width + x] = 0;
                copy->pixel = y * width + x;
                copy->is_copy = false;
                return true;
            }
        }
    }
    return false;
}

void tp_footprint_find(TpFootprint *footprint, const TpPixelMap *map, const TpPose *pose)
{
    footprint->bounds = tp_footprint_bounds(map, pose);
    reserve(footprint);
    g_autofree uint8_t *waiting = g_memdup2(map->pixels, tp_map_area(map));
    g_autofree uint32_t *copies = g_new(uint32_t, footprint->cover_capacity);
    uint32_t count = sample(footprint, map, pose, waiting, copies);
    for (int reach = 1; reach <= PARTNER_REACH; reach++) {
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (!pass_on(&footprint->covers[copies[i]], map, waiting, reach))
                copies[left++] = copies[i];
        }
        count = left;
    }
}
