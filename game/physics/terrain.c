#include "physics/terrain.h"

#include "physics/array.h"

#define TILE 64
#define ESCAPE_REACH 48.0f
#define DETOUR 3 /* a way out that is not upwards counts as this much longer */

/* Takes each run of cells with the rows above it that hold all of it. */
static void add_tile(uint64_t *rows, int32_t x, int32_t y, uint32_t height, GArray *boxes)
{
    for (uint32_t row = 0; row < height; row++) {
        while (rows[row]) {
            uint64_t lowest = rows[row] & -rows[row];
            uint64_t run = rows[row] & ~(rows[row] + lowest);
            uint32_t top = row;
            for (; top < height && (rows[top] & run) == run; top++)
                rows[top] &= ~run;
            tp_array_add(boxes, TpBox, {x + __builtin_ctzll(run), y + (int32_t)row},
                         {x + TILE - __builtin_clzll(run), y + (int32_t)top});
        }
    }
}

void tp_terrain_boxes(const TpTerrain *terrain, TpBox region, GArray *boxes)
{
    boxes->len = 0;
    TpBox bounds = tp_box_from_rect(terrain->bounds);
    if (!terrain->read_solid || !tp_boxes_overlap(region, bounds))
        return;
    region = tp_box_common(tp_box_grow(region, 1), bounds);
    TpIVec2 low = {floorf(region.min.x), floorf(region.min.y)};
    TpIVec2 high = {ceilf(region.max.x), ceilf(region.max.y)};
    for (int32_t y = low.y; y < high.y; y += TILE) {
        for (int32_t x = low.x; x < high.x; x += TILE) {
            uint64_t rows[TILE];
            uint32_t height = MIN(high.y - y, TILE);
            terrain->read_solid(terrain->context, x, y, height, rows);
            for (uint32_t row = 0; row < height; row++)
                rows[row] &= UINT64_MAX >> (TILE - MIN(high.x - x, TILE));
            add_tile(rows, x, y, height, boxes);
        }
    }
}

static bool enters(TpBox a, TpBox b)
{
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

bool tp_terrain_boxes_enter(const GArray *boxes, TpBox box)
{
    for (guint i = 0; i < boxes->len; i++) {
        if (enters(g_array_index(boxes, TpBox, i), box))
            return true;
    }
    return false;
}

/* More than `reach` if it is not clear within that. */
static float distance_to_clear(const TpTerrain *terrain, TpBox box, TpVec2 direction, float reach,
                               GArray *boxes)
{
    tp_terrain_boxes(terrain, tp_box_sweep(box, tp_vec2_scale(direction, reach)), boxes);
    bool forwards = direction.x + direction.y > 0;
    float distance = 0;
    for (float before = -1; distance > before && distance <= reach;) {
        before = distance;
        TpBox moved = tp_box_move(box, tp_vec2_scale(direction, distance));
        for (guint i = 0; i < boxes->len; i++) {
            TpBox cells = g_array_index(boxes, TpBox, i);
            TpVec2 past = forwards ? tp_vec2_subtract(cells.max, box.min)
                                   : tp_vec2_subtract(cells.min, box.max);
            if (enters(cells, moved))
                distance = tp_max(distance, tp_vec2_dot(past, direction));
        }
    }
    return distance;
}

TpWayOut tp_terrain_way_out(const TpTerrain *terrain, TpBox box, GArray *scratch)
{
    static const TpVec2 detours[] = {{-1, 0}, {1, 0}, {0, -1}};
    TpWayOut way = {{0, 1}};
    way.distance = distance_to_clear(terrain, box, way.direction, ESCAPE_REACH, scratch);
    float reach = tp_min(way.distance, ESCAPE_REACH) / DETOUR;
    for (size_t i = 0; i < G_N_ELEMENTS(detours); i++) {
        float distance = distance_to_clear(terrain, box, detours[i], reach, scratch);
        if (distance < reach) {
            way = (TpWayOut){detours[i], distance};
            reach = distance;
        }
    }
    return way;
}
