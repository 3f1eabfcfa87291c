/* Casts and overlaps. They read the space, so they give the same under either solver. */
#include "physics/solver.h"

#include <stdlib.h>

/* A long cast looks at this much of its way at a time, and so can stop early. */
#define STRETCH 48.0f
#define MAX_STRETCHES 4096

static bool passes_filter(const TpBodies *bodies, const TpPart *part, const TpFilter *filter)
{
    bool is_ignored = filter->ignore && (part->entity == filter->ignore ||
                                         tp_body_at(bodies, part->body)->entity == filter->ignore);
    return !is_ignored && (!filter->mask || part->layer & filter->mask) &&
           (filter->with_triggers || !part->is_trigger);
}

/* The boxes of terrain in a region, if the filter takes them. */
static const GArray *find_cells(TpSpace *space, TpBox region, const TpFilter *filter)
{
    space->cells->len = 0;
    if (!filter->without_terrain && (!filter->mask || filter->mask & TP_TERRAIN_LAYER))
        tp_terrain_boxes(&space->terrain, region, space->cells);
    return space->cells;
}

/* Casts */

typedef struct {
    TpVec2 from;
    TpVec2 motion;
    float radius;
    TpRayHit best;
} Cast;

/* It works about the obstacle, so that a long way before it costs no precision there. */
static void cast_at(const TpSpace *space, Cast *cast, const TpConvex *obstacle, const TpPart *part)
{
    TpVec2 origin = obstacle->points[0];
    TpConvex near = tp_convex_place(obstacle, tp_turn(0), tp_vec2_scale(origin, -1));
    TpConvex shape = {{tp_vec2_subtract(cast->from, origin)}, 1, cast->radius};
    TpApproach hit;
    if (tp_convex_cast(&shape, cast->motion, &near, 0, &hit) &&
        hit.fraction < cast->best.fraction &&
        (hit.fraction > 0 || hit.gap > -1e-3f || cast->radius > 0) &&
        !tp_space_lets_through(space, part, hit.normal, 0))
        cast->best =
            (TpRayHit){part->entity, tp_vec2_add(hit.point, origin), hit.normal, hit.fraction};
}

static void cast_in(TpSpace *space, Cast *cast, TpBox region, const TpFilter *filter)
{
    const TpBodies *bodies = &space->bodies;
    const GArray *found = tp_space_find(space, region);
    for (guint i = 0; i < found->len; i++) {
        const TpPart *part = tp_part_at(bodies, g_array_index(found, uint32_t, i));
        if (passes_filter(bodies, part, filter)) {
            TpConvex obstacle = tp_part_convex(bodies, part);
            cast_at(space, cast, &obstacle, part);
        }
    }
    const GArray *cells = find_cells(space, region, filter);
    for (guint i = 0; i < cells->len; i++) {
        TpConvex obstacle = tp_convex_from_box(g_array_index(cells, TpBox, i));
        cast_at(space, cast, &obstacle, tp_part_at(bodies, TP_TERRAIN));
    }
}

bool tp_physics_cast_circle(TpPhysics *physics, TpVec2 from, TpVec2 to, float radius,
                            const TpFilter *filter, TpRayHit *hit)
{
    TpSpace *space = &physics->space;
    if (!tp_usable(&space->bodies, from, 0) || !tp_usable(&space->bodies, to, 0) ||
        !tp_usable(&space->bodies, (TpVec2){radius}, 0))
        return false;
    filter = filter ? filter : &(TpFilter){0};
    tp_space_index(space);
    Cast cast = {from, tp_vec2_subtract(to, from), tp_max(radius, 0), {.fraction = INFINITY}};

    /* The terrain has no inside faces, so a ray that starts in it meets it at once. */
    if (tp_terrain_boxes_enter(find_cells(space, (TpBox){from, from}, filter),
                               tp_box_move((TpBox){from, from},
                                           tp_vec2_scale(tp_vec2_normalize(cast.motion), 1e-3f)))) {
        *hit = (TpRayHit){0, from, tp_vec2_normalize(tp_vec2_scale(cast.motion, -1))};
        return true;
    }
    int stretches =
        tp_clamp(ceilf(tp_vec2_length(cast.motion) / (STRETCH + cast.radius)), 1, MAX_STRETCHES);
    TpVec2 stretch = tp_vec2_scale(cast.motion, 1.0f / stretches);
    for (int i = 0; i < stretches && cast.best.fraction * stretches > i; i++) {
        TpVec2 start = tp_vec2_add_scaled(from, stretch, i);
        cast_in(space, &cast,
                tp_box_grow(tp_box_sweep((TpBox){start, start}, stretch), cast.radius + 0.01f),
                filter);
    }
    if (cast.best.fraction <= 1)
        *hit = cast.best;
    return cast.best.fraction <= 1;
}

bool tp_physics_cast_ray(TpPhysics *physics, TpVec2 from, TpVec2 to, const TpFilter *filter,
                         TpRayHit *hit)
{
    return tp_physics_cast_circle(physics, from, to, 0, filter, hit);
}

/* Overlaps */

static int compare_slots(const void *first, const void *second)
{
    uint32_t a = *(const TpEntity *)first;
    uint32_t b = *(const TpEntity *)second;
    return (a > b) - (a < b);
}

static bool overlaps_terrain(TpSpace *space, const TpConvex *shape, const TpFilter *filter)
{
    const GArray *cells = find_cells(space, tp_convex_bounds(shape), filter);
    for (guint i = 0; i < cells->len; i++) {
        TpConvex box = tp_convex_from_box(g_array_index(cells, TpBox, i));
        if (tp_convex_approach(shape, &box).gap <= 0)
            return true;
    }
    return false;
}

static uint32_t overlap(TpSpace *space, const TpConvex *shape, const TpFilter *filter,
                        TpEntity *entities, uint32_t capacity)
{
    TpBodies *bodies = &space->bodies;
    if (!tp_usable(bodies, shape->points[0], 0) ||
        !tp_usable(bodies, shape->points[shape->count / 2], 0) ||
        !tp_usable(bodies, (TpVec2){shape->radius}, 0))
        return 0;
    tp_space_index(space);
    const GArray *found = tp_space_find(space, tp_convex_bounds(shape));
    g_autofree TpEntity *all = g_new(TpEntity, found->len + 1);
    uint32_t length = 0;
    for (guint i = 0; i < found->len; i++) {
        const TpPart *part = tp_part_at(bodies, g_array_index(found, uint32_t, i));
        TpConvex convex = tp_part_convex(bodies, part);
        if (passes_filter(bodies, part, filter) && tp_convex_approach(shape, &convex).gap <= 0)
            all[length++] = part->entity;
    }
    qsort(all, length, sizeof *all, compare_slots);
    if (overlaps_terrain(space, shape, filter))
        all[length++] = 0;

    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++) {
        if (i > 0 && all[i] == all[i - 1])
            continue;
        if (count < capacity)
            entities[count] = all[i];
        count++;
    }
    return count;
}

uint32_t tp_physics_overlap_box(TpPhysics *physics, TpRect box, const TpFilter *filter,
                                TpEntity *entities, uint32_t capacity)
{
    if (box.width < 0 || box.height < 0)
        return 0;
    TpConvex shape = tp_convex_from_box(tp_box_from_rect(box));
    return overlap(&physics->space, &shape, filter ? filter : &(TpFilter){0}, entities, capacity);
}

uint32_t tp_physics_overlap_circle(TpPhysics *physics, TpVec2 centre, float radius,
                                   const TpFilter *filter, TpEntity *entities, uint32_t capacity)
{
    if (radius < 0)
        return 0;
    return overlap(&physics->space, &(TpConvex){{centre}, 1, radius},
                   filter ? filter : &(TpFilter){0}, entities, capacity);
}
