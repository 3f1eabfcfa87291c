/* A step: read the world, solve, write the world, move the characters, notice overlaps. */
#include "physics/solver.h"

#include <tephra/profile.h>

TpPhysics *tp_physics_new(TpWorld *world, TpSolver solver)
{
    TpPhysics *physics = g_new0(TpPhysics, 1);
    tp_space_init(&physics->space, world, solver);
    if (solver == TP_SOLVER_RIGID)
        physics->rigid = tp_rigid_new(&physics->space);
    else
        physics->arcade = tp_arcade_new(&physics->space);
    physics->touches = tp_array_new(TpTouch);
    return physics;
}

void tp_physics_free(TpPhysics *physics)
{
    if (!physics)
        return;
    tp_arcade_free(physics->arcade);
    tp_rigid_free(physics->rigid);
    tp_space_clear(&physics->space);
    g_array_unref(physics->touches);
    g_free(physics);
}

TpSolver tp_physics_solver(const TpPhysics *physics)
{
    return physics->space.bodies.solver;
}

void tp_physics_sync(TpPhysics *physics)
{
    TpBodies *bodies = &physics->space.bodies;
    tp_bodies_read(bodies);
    TpEntity joint = physics->arcade ? tp_find_type(bodies->world, TP_ID(Joint)) : 0;
    if (joint)
        tp_complain(&bodies->complaints, TP_COMPLAINT_ARCADE_JOINT, joint);
}

static void set_gravity(TpPhysics *physics, TpVec2 gravity)
{
    TpBodies *bodies = &physics->space.bodies;
    gravity = tp_vector_or_zero(bodies, gravity, 0);
    if (tp_vec2_equal(gravity, physics->gravity))
        return;
    physics->gravity = gravity;
    for (uint32_t i = 1; i < tp_bodies_length(bodies); i++)
        tp_physics_wake(physics, tp_body_at(bodies, i)->entity);
}

void tp_physics_step(TpPhysics *physics, TpVec2 gravity, float dt)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "physics");
    if (!(dt >= 1e-6f && dt <= 1))
        return;
    TpSpace *space = &physics->space;
    tp_physics_sync(physics);
    set_gravity(physics, gravity);
    tp_space_wake_disturbed(space);

    GArray *spare = space->last_contacts;
    space->last_contacts = space->contacts;
    space->contacts = spare;
    if (physics->rigid)
        tp_rigid_step(physics->rigid, physics->gravity, dt);
    else
        tp_arcade_step(physics->arcade, physics->gravity, dt);
    space->bodies.moving_stale = true;

    tp_bodies_write(&space->bodies, dt);
    tp_physics_move_characters(physics, dt);
    tp_space_notice_overlaps(space);
    physics->touches_stale = true;
}

const TpTouch *tp_physics_touches(TpPhysics *physics, uint32_t *count)
{
    if (physics->touches_stale)
        tp_space_list_touches(&physics->space, physics->touches);
    physics->touches_stale = false;
    *count = physics->touches->len;
    return tp_array_items(physics->touches, TpTouch);
}

/* Pushing */

/* NULL unless the entity is a dynamic body. */
static TpBody *dynamic_body(const TpPhysics *physics, TpEntity entity)
{
    const TpBodies *bodies = &physics->space.bodies;
    TpBody *body = tp_body_at(bodies, tp_bodies_find(bodies, entity));
    return tp_body_is_dynamic(body) ? body : NULL;
}

/* The same for one that may have been made since the world was last read. */
static TpBody *pushable_body(TpPhysics *physics, TpEntity entity)
{
    const RigidBody *rigid = tp_get(physics->space.bodies.world, entity, RigidBody);
    if (!rigid || rigid->is_static || rigid->is_kinematic)
        return NULL;
    if (!dynamic_body(physics, entity))
        tp_physics_sync(physics);
    return dynamic_body(physics, entity);
}

static float inertia_of(const TpPhysics *physics, const TpBody *body)
{
    return physics->rigid && !body->traits.fixed_rotation ? tp_body_mass(body) * body->gyration : 0;
}

void tp_physics_wake(TpPhysics *physics, TpEntity entity)
{
    TpBodies *bodies = &physics->space.bodies;
    TpBody *body = dynamic_body(physics, entity);
    if (!body)
        return;
    uint32_t index = tp_bodies_find(bodies, entity);
    tp_bodies_wake(bodies, index);
    tp_bodies_change(bodies, index, TP_CHANGE_AWAKE);
    body->still_time = 0;
}

bool tp_physics_is_asleep(const TpPhysics *physics, TpEntity entity)
{
    const TpBody *body = dynamic_body(physics, entity);
    return body && body->is_asleep;
}

void tp_physics_apply_impulse(TpPhysics *physics, TpEntity entity, TpVec2 impulse, TpVec2 point)
{
    TpBodies *bodies = &physics->space.bodies;
    const TpBody *body = pushable_body(physics, entity);
    if (!body || !tp_usable(bodies, impulse, entity) || !tp_usable(bodies, point, entity))
        return;
    RigidBody *rigid = tp_get(bodies->world, entity, RigidBody);
    rigid->velocity = tp_vec2_add_scaled(rigid->velocity, impulse, 1 / tp_body_mass(body));
    float inertia = inertia_of(physics, body);
    if (inertia > 0)
        rigid->angular_velocity +=
            tp_vec2_cross(tp_vec2_subtract(point, tp_body_centre(body)), impulse) / inertia /
            TP_RADIANS_PER_DEGREE;
    tp_physics_wake(physics, entity);
}

void tp_physics_apply_force(TpPhysics *physics, TpEntity entity, TpVec2 force, TpVec2 point)
{
    const TpBody *body = pushable_body(physics, entity);
    if (!body)
        return;
    tp_physics_wake(physics, entity);
    tp_physics_support(physics, entity, force,
                       tp_vec2_cross(tp_vec2_subtract(point, tp_body_centre(body)), force));
}

void tp_physics_support(TpPhysics *physics, TpEntity entity, TpVec2 force, float torque)
{
    TpBodies *bodies = &physics->space.bodies;
    TpBody *body = dynamic_body(physics, entity);
    if (!body)
        return;
    body->force = tp_vector_or_zero(bodies, tp_vec2_add(body->force, force), entity);
    body->torque = tp_number_or(bodies, body->torque + torque, 0, entity);
}

/* Matter */

void tp_physics_set_terrain(TpPhysics *physics, const TpTerrain *terrain)
{
    physics->space.terrain = terrain ? *terrain : (TpTerrain){0};
}

void tp_physics_set_chains(TpPhysics *physics, TpIVec2 chunk, const TpChain *chains, uint32_t count)
{
    if (physics->rigid)
        tp_rigid_set_chains(physics->rigid, chunk, chains, count);
}

void tp_physics_wake_box(TpPhysics *physics, TpRect box)
{
    TpBodies *bodies = &physics->space.bodies;
    TpBox corners = tp_box_from_rect(box);
    if (bodies->sleepers > 0 && tp_usable(bodies, corners.min, 0) &&
        tp_usable(bodies, corners.max, 0))
        g_array_append_val(bodies->disturbed, corners);
}

void tp_physics_set_shape(TpPhysics *physics, TpEntity entity, const TpBodyShape *shape)
{
    tp_colliders_set_shape(&physics->space.bodies, entity, shape);
}

static bool describe(const TpPhysics *physics, uint32_t index, TpBodyState *state)
{
    const TpBody *body = tp_body_at(&physics->space.bodies, index);
    if (body->traits.kind == TP_BODY_STATIC)
        return false;
    TpBox bounds = tp_body_bounds(&physics->space.bodies, index, false);
    *state = (TpBodyState){
        .entity = body->entity,
        .is_dynamic = tp_body_is_dynamic(body),
        .is_asleep = body->is_asleep,
        .position = body->position,
        .rotation = body->rotation,
        .bounds = tp_box_to_rect(
            bounds.min.x <= bounds.max.x ? bounds : (TpBox){body->position, body->position}),
        .centre = tp_body_centre(body),
        .velocity = body->velocity,
        .angular_velocity = body->spin,
        .mass = tp_body_mass(body),
        .inertia = inertia_of(physics, body),
    };
    return true;
}

bool tp_physics_body(const TpPhysics *physics, TpEntity entity, TpBodyState *state)
{
    return describe(physics, tp_bodies_find(&physics->space.bodies, entity), state);
}

bool tp_physics_next_body(const TpPhysics *physics, uint32_t *cursor, TpBodyState *state)
{
    while (++*cursor < tp_bodies_length(&physics->space.bodies)) {
        if (describe(physics, *cursor, state))
            return true;
    }
    return false;
}

float tp_physics_area_below(const TpPhysics *physics, TpEntity entity, float level, TpVec2 *centre)
{
    const TpBodies *bodies = &physics->space.bodies;
    uint32_t body = tp_bodies_find(bodies, entity);
    TpMoments moments = {0};
    for (uint32_t index = body ? tp_body_at(bodies, body)->first_part : 0; index;
         index = tp_next_part(bodies, index)) {
        const TpPart *part = tp_part_at(bodies, index);
        TpConvex shape = tp_part_convex(bodies, part);
        if (!part->is_trigger)
            tp_convex_add_moments_below(&shape, level, &moments);
    }
    if (!(moments.area > 0))
        return 0;
    *centre = (TpVec2){moments.x / moments.area, moments.y / moments.area};
    return moments.area;
}
