/* What the sand does to bodies besides standing in their way: liquids lift and slow them, heaps
 * give way to the fast and never swallow the slow, and blasts throw them. */
#include "physics/pixels/body.h"

#include <tephra/character.h>

/* Terrain is kept ready this far round a body's path, since a blow may change the path. */
#define TERRAIN_MARGIN 8

/* Liquids. Drag is a rate a second, for a body that is as dense as the liquid and wholly in it. */
#define LIQUID_DRAG 5.0f
#define VISCOUS_DRAG 12.0f /* at a viscosity of 1 */
#define FORM_DRAG 0.5f     /* of the momentum of the liquid that it sweeps through */
#define MAX_LIFT 8         /* times its weight */
#define LOOK_ASIDE 32      /* cells over which the level is taken, so that a splash counts little */

/* The level beside a body answers its motion late: the mirror is old, and the liquid has to flow.
 * Lift that comes late feeds a swing, so the waterline damps by its stiffness times this. */
#define LEVEL_DELAY 0.2f /* seconds */
/* A body displaces whole rows, so the level may suit it on neither side of a row's edge. Within
 * this many cells of its proper depth it counts as balanced, and can come to rest. */
#define DEPTH_PLAY 0.5f

/* Heaps. Speeds are in cells a second. */
#define PLOUGHING_SPEED 180
#define HEAP_DRAG 3.0f     /* as FORM_DRAG */
#define HEAP_FRICTION 1800 /* cells a second squared */
#define PLOUGH_REACH 3     /* cells ahead of a character */
#define PLOUGH_SPRAY ((TpVec2){-70, 150})
#define SURFACING_SPEED 40
#define SURFACING_TICKS 30 /* for which it tries, after the heap last rose */
#define DEEPEST_SHARE 0.5f /* of a body in a rising heap, before it comes up */
#define SURFACED_SHARE 0.4f
#define MAX_RESCUE 256 /* cells that a swallowed body is lifted */

/* Blasts. The push reaches this many radii, and is this much momentum for each cell of a body's
 * width and each unit of force. */
#define BLAST_REACH 2.0f
#define BLAST_MOMENTUM 0.1f
#define MAX_BLAST_SPEED 900

static const uint32_t *row_range(const TpFootprint *footprint, int row, int *left, int *right)
{
    const uint32_t *starts = footprint->row_starts + row;
    if (starts[0] == starts[1])
        return NULL;
    *left = footprint->bounds.x + footprint->covers[starts[0]].column;
    *right = footprint->bounds.x + footprint->covers[starts[1] - 1].column;
    return starts;
}

static TpSandRect widened(TpSandRect rect, int margin)
{
    return (TpSandRect){rect.x - margin, rect.y, rect.width + 2 * margin, rect.height};
}

/* Floating. A row of the body is under a liquid if that lies beside it, and then it displaces all
 * the cells from its first to its last. So a boat floats, and what is in it weighs it down. */

typedef struct {
    float density;
    float viscosity;
} Fluid;

/* Bit i is for the cell that is i further out than `x`. */
static uint32_t look_aside(TpGround *ground, TpGroundLayer layer, int x, int y, int step)
{
    if (step > 0)
        return tp_ground_row(ground, layer, x, y, LOOK_ASIDE);
    uint32_t bits =
        __builtin_bswap32(tp_ground_row(ground, layer, x + 1 - LOOK_ASIDE, y, LOOK_ASIDE));
    bits = (bits >> 4 & 0x0f0f0f0f) | (bits & 0x0f0f0f0f) << 4;
    bits = (bits >> 2 & 0x33333333) | (bits & 0x33333333) << 2;
    return (bits >> 1 & 0x55555555) | (bits & 0x55555555) << 1;
}

/* Adds to `sum` the cells from `x` outwards: past the bodies that start there, and up to the next
 * obstacle. Returns how many those are. */
static int sample_side(TpPixels *pixels, int x, int y, int step, Fluid *sum)
{
    TpGround *ground = pixels->ground;
    uint32_t bodies = look_aside(ground, TP_GROUND_BODY, x, y, step);
    uint32_t raft = bodies & ~(bodies + 1);
    uint32_t obstacles = (bodies & ~raft) | look_aside(ground, TP_GROUND_TERRAIN, x, y, step);
    uint32_t open = ((obstacles & -obstacles) - 1) & ~raft;
    uint32_t liquid = look_aside(ground, TP_GROUND_LIQUID, x, y, step) & open;
    /* Liquid that does not reach the body lifts nothing. */
    if (liquid & (raft << 3 | 7)) {
        TpSand *sand = pixels->desc.sand;
        TpSandMaterial material = tp_sand_material(
            sand, tp_sand_cell(sand, x + step * __builtin_ctz(liquid), y).material);
        sum->density += material.density * __builtin_popcount(liquid);
        sum->viscosity += material.viscosity * __builtin_popcount(liquid);
    }
    return __builtin_popcount(open);
}

/* Sums over cells, of density. */
typedef struct {
    float lift;
    float moment;    /* of the lift, about the centre of mass, for gravity that points down */
    float drag;      /* weighted by the rate */
    float wet;       /* the body's own cells only */
    float waterline; /* how much the lift grows for each cell that the body sinks */
    float righting;  /* and the moment for each radian that it tilts */
    float content;   /* the density of the last loose cell that was seen in its hollows */
} Displacement;

static void add_hollows(TpPixels *pixels, const TpFootprint *footprint, int row, float density,
                        float centre, Displacement *sum)
{
    TpSand *sand = pixels->desc.sand;
    int y = footprint->bounds.y + row;
    uint32_t next = footprint->row_starts[row];
    for (int column = footprint->covers[next].column; next < footprint->row_starts[row + 1];
         column++) {
        if (column == footprint->covers[next].column) {
            next++;
            continue;
        }
        int x = footprint->bounds.x + column;
        TpSandCell cell = tp_sand_cell(sand, x, y);
        /* The mirror shows a hull where it was, which is a part of the hollow by now. */
        if (!(cell.flags & TP_CELL_BODY)) {
            if (cell.flags & TP_CELL_SOLID || (cell.flags & TP_CELL_POWDER &&
                                               tp_ground_has(pixels->ground, TP_GROUND_HEAP, x, y)))
                continue;
            sum->content =
                cell.flags & TP_CELL_GAS ? 0 : tp_sand_material(sand, cell.material).density;
        }
        float lift = density - sum->content;
        sum->lift += lift;
        sum->moment += lift * (x + 0.5f - centre);
    }
}

static Displacement find_displacement(TpPixels *pixels, const TpPixelBody *body)
{
    const TpFootprint *footprint = &body->footprint;
    TpVec2 centre = tp_pose_point(&body->pose, body->centre);
    Displacement sum = {0};
    Fluid fluid = {0};
    bool is_top = true;
    for (int row = footprint->bounds.height - 1, left, right; row >= 0; row--) {
        const uint32_t *starts = row_range(footprint, row, &left, &right);
        if (!starts)
            continue;
        int y = footprint->bounds.y + row;
        float count = starts[1] - starts[0];
        Fluid sides = {0};
        int known = sample_side(pixels, left - 1, y, -1, &sides) +
                    sample_side(pixels, right + 1, y, 1, &sides);
        /* Between solids, it is in what the row above is in. */
        if (known > 0) {
            float width = right - left + 1;
            float growth = is_top ? 0 : (sides.density / known - fluid.density) * width;
            sum.waterline += growth;
            sum.righting += growth * width * width / 12;
            fluid = (Fluid){sides.density / known, sides.viscosity / known};
            is_top = false;
        }
        float wet = fluid.density * count;
        sum.wet += wet;
        sum.lift += wet;
        sum.moment += wet * ((left + right + 1) / 2.0f - centre.x);
        sum.drag +=
            fluid.density * (right - left + 1) * (LIQUID_DRAG + VISCOUS_DRAG * fluid.viscosity);
        if (count <= right - left)
            add_hollows(pixels, footprint, row, fluid.density, centre.x, &sum);
    }
    return sum;
}

/* How far the body is below the cells that stand for it, which move by whole cells. */
static float depth_below_cells(const TpPixelBody *body, const TpPose *pose)
{
    const TpFootprint *footprint = &body->footprint;
    float rows = 0;
    for (int row = 0; row < footprint->bounds.height; row++)
        rows += (row + 0.5f) * (footprint->row_starts[row + 1] - footprint->row_starts[row]);
    float depth = footprint->bounds.y + rows / tp_footprint_count(footprint) -
                  tp_pose_point(pose, body->middle).y;
    return CLAMP(depth, -1, 1);
}

/* What slows a motion at `rate` a second for one step, and never turns it back. */
static float braking(float rate, float momentum)
{
    return -rate / (1 + rate * TP_STEP) * momentum;
}

static bool cells_have_changed(TpPixels *pixels, TpPixelBody *body)
{
    uint64_t before = body->floating_revision;
    body->floating_revision = tp_sand_mirror_revision(pixels->desc.sand, &body->footprint.bounds);
    return body->floating_revision != before;
}

static void float_body(TpPixels *pixels, TpPixelBody *body, const TpBodyState *state,
                       TpVec2 gravity)
{
    TpPose pose;
    if (!tp_ground_near(pixels->ground, TP_GROUND_LIQUID, widened(body->footprint.bounds, 2)) ||
        (state->is_asleep && !cells_have_changed(pixels, body)) ||
        !tp_pixels_pose(pixels, body, &pose))
        return;
    Displacement sum = find_displacement(pixels, body);
    if (sum.wet == 0)
        return;
    float lift = sum.lift + sum.waterline * depth_below_cells(body, &pose);
    float play = DEPTH_PLAY * fmaxf(sum.waterline, 0);
    if (state->is_asleep) {
        /* A load of sand is no terrain, so nothing else would wake it. */
        if (fabsf(lift - body->last_lift) <= play)
            return;
        tp_physics_wake(pixels->desc.physics, body->entity);
    }
    body->last_lift = lift;
    lift -= CLAMP(lift - state->mass / TP_CELL_VOLUME, -play, play);
    float scale =
        TP_CELL_VOLUME * fminf(1, MAX_LIFT * state->mass / (fabsf(lift) * TP_CELL_VOLUME));

    float side = sqrtf(body->count);
    float rate = (sum.drag + sum.wet * FORM_DRAG * tp_vec2_length(state->velocity) / side) *
                 TP_CELL_VOLUME / state->mass;
    float damping = LEVEL_DELAY * fabsf(gravity.y) * TP_CELL_VOLUME;
    float heave_rate = rate + damping * fmaxf(sum.waterline, 0) / state->mass;
    TpVec2 drag = {braking(rate, state->mass * state->velocity.x),
                   braking(heave_rate, state->mass * state->velocity.y)};
    TpVec2 force = tp_vec2_add_scaled(drag, gravity, -lift * scale);
    float torque = -gravity.y * sum.moment * scale;
    if (state->inertia > 0)
        torque += braking(rate + damping * fmaxf(sum.righting, 0) / state->inertia,
                          state->inertia * state->angular_velocity * (G_PI / 180));
    tp_physics_support(pixels->desc.physics, body->entity, force, torque);
}

/* The mean of the liquids down the middle of a box, and a cell beside each of its sides. */
static Fluid fluid_in(TpPixels *pixels, TpRect box)
{
    TpSand *sand = pixels->desc.sand;
    TpSandRect rect = tp_cells_round(box, 0);
    const int columns[] = {rect.x - 1, rect.x + rect.width / 2, rect.x + rect.width};
    Fluid sum = {0};
    int count = 0;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
            TpSandCell cell = tp_sand_cell(sand, columns[i], y);
            if (!(cell.flags & TP_CELL_LIQUID))
                continue;
            TpSandMaterial material = tp_sand_material(sand, cell.material);
            sum = (Fluid){sum.density + material.density, sum.viscosity + material.viscosity};
            count++;
        }
    }
    return count ? (Fluid){sum.density / count, sum.viscosity / count} : sum;
}

/* A body with no cells has the liquid within it, and is lifted by what lies under its level. */
static void float_colliders(TpPixels *pixels, const TpBodyState *state, TpVec2 gravity)
{
    TpRect box = state->bounds;
    const Collider *collider = tp_get(pixels->desc.world, state->entity, Collider);
    if (state->is_asleep || (collider && !(collider->mask & 1)))
        return;
    float depth = box.height * tp_ground_liquid_share(pixels->ground, box);
    TpVec2 centre;
    float area = depth > 0 ? tp_physics_area_below(pixels->desc.physics, state->entity,
                                                   box.y + depth, &centre)
                           : 0;
    if (area == 0)
        return;
    Fluid fluid = fluid_in(pixels, box);
    float displaced = fluid.density * area * TP_CELL_VOLUME;
    float rate = displaced / state->mass *
                 (LIQUID_DRAG + VISCOUS_DRAG * fluid.viscosity +
                  FORM_DRAG * tp_vec2_length(state->velocity) / sqrtf(box.width * box.height));
    TpVec2 lift = tp_vec2_scale(gravity, -fminf(displaced, MAX_LIFT * state->mass));
    float torque = tp_vec2_cross(tp_vec2_subtract(centre, state->centre), lift) +
                   braking(rate, state->inertia * state->angular_velocity * (G_PI / 180));
    /* The waterline is a spring, and for a light body one too stiff for a step. So the braking is
     * of the momentum that the step would end with, and grows with the stiffness. */
    float stiffness = depth < box.height ? displaced / depth * fabsf(gravity.y) / state->mass : 0;
    TpVec2 momentum = tp_vec2_add_scaled(tp_vec2_scale(state->velocity, state->mass),
                                         tp_vec2_add_scaled(lift, gravity, state->mass), TP_STEP);
    TpVec2 drag = {braking(rate, momentum.x), braking(rate + stiffness * TP_STEP, momentum.y)};
    tp_physics_support(pixels->desc.physics, state->entity, tp_vec2_add(lift, drag), torque);
}

/* Heaps */

static TpSandRect path_of(TpRect box, TpVec2 velocity)
{
    TpVec2 way = tp_vec2_scale(velocity, TP_STEP);
    return tp_cells_round((TpRect){box.x + fminf(way.x, 0), box.y + fminf(way.y, 0),
                                   box.width + fabsf(way.x), box.height + fabsf(way.y)},
                          0);
}

/* The mass of the settled powder that the body would cover after a step. */
static float mass_ahead(TpPixels *pixels, const TpFootprint *footprint, TpVec2 velocity)
{
    TpSand *sand = pixels->desc.sand;
    TpIVec2 corner = {footprint->bounds.x + lroundf(velocity.x * TP_STEP),
                      footprint->bounds.y + lroundf(velocity.y * TP_STEP)};
    float sum = 0;
    for (int row = 0, y = corner.y; row < footprint->bounds.height; row++, y++) {
        for (uint32_t i = footprint->row_starts[row]; i < footprint->row_starts[row + 1]; i++) {
            int x = corner.x + footprint->covers[i].column;
            if (tp_ground_has(pixels->ground, TP_GROUND_HEAP, x, y) &&
                tp_ground_has(pixels->ground, TP_GROUND_TERRAIN, x, y))
                sum += tp_sand_material(sand, tp_sand_cell(sand, x, y).material).density;
        }
    }
    return sum * TP_CELL_VOLUME;
}

/* A fast body finds no terrain in a heap. It knocks the cells away, and pays for them in speed. */
static void plough(TpPixels *pixels, TpPixelBody *body, const TpBodyState *state, RigidBody *rigid)
{
    float speed = tp_vec2_length(state->velocity);
    body->is_ploughing = false;
    if (!(speed > PLOUGHING_SPEED && speed * TP_STEP < TP_SAND_MAX_SIDE) ||
        !tp_ground_near(pixels->ground, TP_GROUND_HEAP, path_of(state->bounds, state->velocity)))
        return;
    float swept = mass_ahead(pixels, &body->footprint, state->velocity);
    if (swept == 0)
        return;
    float kept = state->mass / (state->mass + HEAP_DRAG * swept);
    kept = fmaxf(kept - HEAP_FRICTION * TP_STEP / speed, 0);
    rigid->velocity = tp_vec2_scale(rigid->velocity, kept);
    rigid->angular_velocity *= kept;
    body->is_ploughing = true;
    tp_ground_loosen(pixels->ground, path_of(state->bounds, rigid->velocity));
}

/* A character wades in at the level of its feet, and throws what is before it over its shoulder. */
static void plough_character(TpPixels *pixels, CharacterController *character, TpRect box)
{
    character->is_ploughing = false;
    if (!character->plough || !(fabsf(character->move.x) > 0))
        return;
    float side = copysignf(1, character->move.x);
    box = (TpRect){box.x + fminf(side * PLOUGH_REACH, 0), roundf(box.y), box.width + PLOUGH_REACH,
                   box.height + 1};
    TpSandRect rect = tp_cells_round(box, 0);
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x, end = rect.x + rect.width; x < end; x += 64)
            character->is_ploughing |=
                tp_ground_row(pixels->ground, TP_GROUND_HEAP, x, y, MIN(end - x, 64)) != 0;
    }
    if (!character->is_ploughing)
        return;
    tp_ground_loosen(pixels->ground, rect);
    float radius = PLOUGH_REACH - 1;
    float x = side > 0 ? box.x + box.width - PLOUGH_REACH : box.x + PLOUGH_REACH;
    TpSandStroke blade = {{x, box.y + radius}, {x, box.y + box.height - radius}, radius};
    /* It fails only with the device, which the next step reports. */
    tp_sand_throw(pixels->desc.sand, &blade, (TpVec2){side * PLOUGH_SPRAY.x, PLOUGH_SPRAY.y}, NULL);
}

/* The share of the body's cells in rows that have a heap on one side, and that or terrain on the
 * other. */
static float buried_share(TpGround *ground, const TpFootprint *footprint)
{
    if (!tp_ground_near(ground, TP_GROUND_HEAP, widened(footprint->bounds, 2)))
        return 0;
    uint32_t buried = 0;
    for (int row = 0, left, right; row < footprint->bounds.height; row++) {
        const uint32_t *starts = row_range(footprint, row, &left, &right);
        int y = footprint->bounds.y + row;
        if (!starts)
            continue;
        /* Two cells, as the mirror may still show the body in the nearer. */
        bool on_left = tp_ground_row(ground, TP_GROUND_HEAP, left - 2, y, 2);
        bool on_right = tp_ground_row(ground, TP_GROUND_HEAP, right + 1, y, 2);
        if (on_left == on_right
                ? on_left
                : tp_ground_row(ground, TP_GROUND_TERRAIN, on_left ? right + 1 : left - 2, y, 2))
            buried += starts[1] - starts[0];
    }
    return (float)buried / tp_footprint_count(footprint);
}

/* Sand cannot flow under a body whose cells are in the way. So one round which a heap rises works
 * its way up, and the sand closes beneath it. One that was put into a heap stays there. */
static void surface(TpPixels *pixels, TpPixelBody *body, RigidBody *rigid)
{
    float buried = buried_share(pixels->ground, &body->footprint);
    bool rises = body->buried >= 0 && buried > body->buried && buried > DEEPEST_SHARE;
    if (rises && !body->is_ploughing)
        body->surfacing_ticks = SURFACING_TICKS;
    body->buried = buried;
    if (buried <= SURFACED_SHARE)
        body->surfacing_ticks = 0;
    if (body->surfacing_ticks > 0) {
        body->surfacing_ticks--;
        rigid->velocity.y = fmaxf(rigid->velocity.y, SURFACING_SPEED);
    }
}

static bool is_part_of(const TpWorld *world, TpEntity collider, TpEntity body)
{
    while (collider && collider != body)
        collider = tp_parent(world, collider);
    return collider;
}

static bool is_swallowed(TpPixels *pixels, const TpBodyState *state, TpIVec2 cell)
{
    for (int y = cell.y - 1; y <= cell.y + 1; y++) {
        if (tp_ground_row(pixels->ground, TP_GROUND_TERRAIN, cell.x - 1, y, 3) != 7)
            return false;
    }
    const Collider *collider = tp_get(pixels->desc.world, state->entity, Collider);
    if (collider && !(collider->mask & 1))
        return false;
    /* An arch may stand over a hill. */
    TpEntity found[16];
    uint32_t count =
        tp_physics_overlap_circle(pixels->desc.physics, state->centre, 0,
                                  &(TpFilter){.without_terrain = true}, found, G_N_ELEMENTS(found));
    for (uint32_t i = 0; i < MIN(count, G_N_ELEMENTS(found)); i++) {
        if (is_part_of(pixels->desc.world, found[i], state->entity))
            return true;
    }
    return false;
}

/* Chains push only what has its middle in front of them. Once terrain has risen past that, the
 * body is put on top. It is not lifted out of a heap into the rock above. */
static void rescue(TpPixels *pixels, TpBodyState *state, RigidBody *rigid)
{
    if (!tp_vec2_within(state->centre, TP_SAND_MAX_SIDE))
        return;
    TpIVec2 cell = {floorf(state->centre.x), floorf(state->centre.y)};
    if (!is_swallowed(pixels, state, cell))
        return;
    bool in_heap = tp_ground_has(pixels->ground, TP_GROUND_HEAP, cell.x, cell.y);
    int top = cell.y;
    for (; tp_ground_has(pixels->ground, TP_GROUND_TERRAIN, cell.x, top); top++) {
        if (top - cell.y > MAX_RESCUE ||
            (in_heap && !tp_ground_has(pixels->ground, TP_GROUND_HEAP, cell.x, top)))
            return;
    }
    TpWorld *world = pixels->desc.world;
    Transform *transform = tp_get(world, state->entity, Transform);
    if (!transform)
        return;
    float lift = top - state->bounds.y;
    Transform parent = tp_world_transform(world, tp_parent(world, state->entity));
    transform->position =
        tp_transform_point_back(&parent, (TpVec2){state->position.x, state->position.y + lift});
    rigid->velocity.y = fmaxf(rigid->velocity.y, 0);
    state->bounds.y += lift;
}

/* Blasts */

static void push(TpPixels *pixels, const TpSandBlast *blast, const TpBodyState *state)
{
    TpRect box = state->bounds;
    TpVec2 nearest = {CLAMP(blast->center.x, box.x, box.x + box.width),
                      CLAMP(blast->center.y, box.y, box.y + box.height)};
    float distance = tp_vec2_length(tp_vec2_subtract(nearest, blast->center));
    float strength = blast->force * (1 - distance / (BLAST_REACH * blast->radius));
    if (!(strength > 0))
        return;
    /* What the blast has left standing shields the body. */
    TpSandHit hit;
    TpSandFilter walls = {.with = TP_CELL_SOLID, .without = TP_CELL_BODY};
    if (tp_sand_ray_cast(pixels->desc.sand, nearest, blast->center, walls, &hit) &&
        hit.distance > 0 && hit.distance < distance - 1)
        return;

    TpVec2 away = tp_vec2_subtract(state->centre, blast->center);
    float length = tp_vec2_length(away);
    away = length > 0.01f ? tp_vec2_scale(away, 1 / length) : (TpVec2){0, 1};
    float width = fminf(fabsf(away.y) * box.width + fabsf(away.x) * box.height,
                        2 * BLAST_REACH * blast->radius);
    /* Many small blasts in one tick add up, but not without end. */
    float room = MAX_BLAST_SPEED -
                 tp_vec2_dot(tp_get(pixels->desc.world, state->entity, RigidBody)->velocity, away);
    float momentum = fminf(BLAST_MOMENTUM * strength * width, fmaxf(room, 0) * state->mass);
    tp_physics_apply_impulse(pixels->desc.physics, state->entity, tp_vec2_scale(away, momentum),
                             tp_vec2_scale(tp_vec2_add(nearest, state->centre), 0.5f));
}

/* All of it */

static void move_in_sand(TpPixels *pixels, TpBodyState *state, TpVec2 gravity)
{
    TpWorld *world = pixels->desc.world;
    RigidBody *rigid = tp_get(world, state->entity, RigidBody);
    TpPixelBody *body = pixels->bodies->len ? tp_pixels_find(pixels, state->entity) : NULL;
    bool is_character = tp_has(world, state->entity, CharacterController);
    if (!body && !is_character)
        float_colliders(pixels, state, tp_vec2_scale(gravity, rigid->gravity_scale));
    if (body && body->stamps && tp_footprint_count(&body->footprint) > 0) {
        if (!is_character) {
            plough(pixels, body, state, rigid);
            surface(pixels, body, rigid);
        }
        float_body(pixels, body, state, tp_vec2_scale(gravity, rigid->gravity_scale));
    }
    if (tp_physics_solver(pixels->desc.physics) == TP_SOLVER_RIGID)
        rescue(pixels, state, rigid);

    size_t count;
    const TpSandBlast *blasts = tp_sand_blasts(pixels->desc.sand, &count);
    for (size_t i = 0; i < count; i++)
        push(pixels, &blasts[i], state);
}

void tp_pixels_apply_forces(TpPixels *pixels, TpVec2 gravity)
{
    TpPhysics *physics = pixels->desc.physics;
    TpBodyState state;
    for (uint32_t cursor = 0; tp_physics_next_body(physics, &cursor, &state);) {
        CharacterController *character =
            tp_get(pixels->desc.world, state.entity, CharacterController);
        if (character && state.bounds.width > 0)
            plough_character(pixels, character, state.bounds);
        if (state.is_dynamic && state.bounds.width > 0)
            move_in_sand(pixels, &state, gravity);
    }
    /* Only now is the terrain of this tick known. */
    for (uint32_t cursor = 0; tp_physics_next_body(physics, &cursor, &state);) {
        if (!state.is_dynamic || !(state.bounds.width > 0))
            continue;
        const RigidBody *rigid = tp_get(pixels->desc.world, state.entity, RigidBody);
        float reach = tp_vec2_length(rigid->velocity) * TP_STEP + TERRAIN_MARGIN;
        tp_ground_attend(pixels->ground, tp_cells_round(state.bounds, reach));
    }
}
