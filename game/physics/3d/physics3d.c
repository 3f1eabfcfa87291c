/* A step: read the world, find the contacts, solve, write the world, let still bodies sleep. */
#include "physics/3d/solver.h"

#include <tephra/profile.h>

#define STILL_SPEED 0.05f /* metres a second */
#define STILL_SPIN 6.0f   /* degrees a second */

static TpRoster3D new_roster(void)
{
    return (TpRoster3D){g_ptr_array_new(), g_ptr_array_new()};
}

static void clear_roster(TpRoster3D *roster)
{
    g_ptr_array_unref(roster->all);
    g_ptr_array_unref(roster->by_slot);
}

TpPhysics3D *tp_physics3d_new(TpWorld *world, struct TpAssets *assets)
{
    TpPhysics3D *physics = g_new(TpPhysics3D, 1);
    *physics = (TpPhysics3D){
        .world = world,
        .assets = assets,
        .complaints = {world},
        .bodies = new_roster(),
        .parts = new_roster(),
        .reading = 1,
        .pairs = tp_array_new(TpOdePair),
        .contacts = tp_array_new(TpTouch3D),
        .last_contacts = tp_array_new(TpTouch3D),
        .links = tp_array_new(TpOdePair),
        .touches = tp_array_new(TpTouch3D),
    };
    return physics;
}

void tp_physics3d_free(TpPhysics3D *physics)
{
    if (!physics)
        return;
    tp_physics3d_drop_all(physics);
    g_clear_pointer(&physics->ode, tp_ode_free);
    clear_roster(&physics->bodies);
    clear_roster(&physics->parts);
    g_array_unref(physics->pairs);
    g_array_unref(physics->contacts);
    g_array_unref(physics->last_contacts);
    g_array_unref(physics->links);
    g_array_unref(physics->touches);
    g_free(physics);
}

/* Pushing */

static void add_impulses(TpBody3D *body, TpVec3 linear, TpVec3 angular)
{
    RigidBody3D *rigid = &body->rigid;
    rigid->velocity = tp_vec3_add(rigid->velocity, tp_vec3_scale(linear, 1 / body->checked.mass));
    rigid->angular_velocity =
        tp_vec3_add(rigid->angular_velocity,
                    tp_vec3_scale(tp_ode_spin_from(body->solid, angular), 1 / TP_RADIANS_3D));
}

static void write_velocities(TpPhysics3D *physics, const TpBody3D *body)
{
    RigidBody3D *rigid = tp_get(physics->world, body->member.entity, RigidBody3D);
    rigid->velocity = body->rigid.velocity;
    rigid->angular_velocity = body->rigid.angular_velocity;
}

void tp_physics3d_push(TpPhysics3D *physics, TpEntity entity, TpPush3D push)
{
    TpBody3D *body = tp_physics3d_read_tree(physics, entity);
    if (!body)
        return;
    tp_body3d_wake(body);
    TpVec3 arm =
        push.point ? tp_vec3_subtract(*push.point, tp_ode_centre(body->solid)) : (TpVec3){0};
    if (!tp_vec3_within(arm, TP_MOST_VALUE_3D) || !tp_vec3_within(push.linear, TP_MOST_VALUE_3D) ||
        !tp_vec3_within(push.angular, TP_MOST_VALUE_3D)) {
        tp_complain(&physics->complaints, TP_COMPLAINT_NUMBER, entity);
        return;
    }
    TpVec3 angular = tp_vec3_add(push.angular, tp_vec3_cross(arm, push.linear));
    if (push.is_impulse) {
        add_impulses(body, push.linear, angular);
        tp_physics3d_send_motion(physics, body);
        write_velocities(physics, body);
    } else {
        body->force = tp_vec3_add(body->force, push.linear);
        body->torque = tp_vec3_add(body->torque, angular);
        physics->some_are_driven = body->is_driven = true;
    }
}

TpVec3 tp_physics3d_centre(TpPhysics3D *physics, TpEntity entity)
{
    const TpBody3D *body = tp_physics3d_read_tree(physics, entity);
    return body ? tp_ode_centre(body->solid)
                : tp_world_transform3d(physics->world, entity).position;
}

bool tp_physics3d_is_asleep(const TpPhysics3D *physics, TpEntity entity)
{
    const TpBody3D *body = tp_roster3d_find(&physics->bodies, entity);
    return tp_body3d_is_dynamic(body) && body->is_asleep;
}

/* Before the solver */

static TpVec3 pull_on(const TpPhysics3D *physics, const TpBody3D *body)
{
    return tp_vec3_add(body->checked.acceleration,
                       tp_vec3_scale(physics->gravity, body->checked.gravity_scale));
}

/* ODE adds the world's gravity, so that is taken off beforehand. */
static void drive(TpPhysics3D *physics, TpBody3D *body, float dt)
{
    RigidBody3D *rigid = &body->rigid;
    add_impulses(body, tp_vec3_scale(body->force, dt), tp_vec3_scale(body->torque, dt));
    body->force = body->torque = (TpVec3){0};
    float kept = 1 / (1 + dt * body->checked.drag);
    rigid->velocity = tp_vec3_scale(
        tp_vec3_add(rigid->velocity, tp_vec3_scale(pull_on(physics, body), dt)), kept);
    rigid->velocity = tp_vec3_subtract(rigid->velocity, tp_vec3_scale(physics->gravity, dt));
    rigid->angular_velocity = tp_vec3_scale(rigid->angular_velocity, kept);
    tp_physics3d_send_motion(physics, body);
    body->is_driven = body->checked.drag > 0 || body->checked.gravity_scale != 1 ||
                      !tp_vec3_within(body->checked.acceleration, 0);
}

static void drive_all(TpPhysics3D *physics, float dt)
{
    physics->some_are_driven = false;
    for (guint i = 0; i < physics->bodies.all->len; i++) {
        TpBody3D *body = physics->bodies.all->pdata[i];
        if (body->is_driven && body->is_dynamic && !body->is_asleep)
            drive(physics, body, dt);
        physics->some_are_driven |= body->is_driven;
    }
}

static void set_gravity(TpPhysics3D *physics, TpVec3 gravity)
{
    gravity = tp_physics3d_check_vector(physics, gravity, 0);
    if (tp_vec3_within(tp_vec3_subtract(gravity, physics->gravity), 0))
        return;
    physics->gravity = gravity;
    for (guint i = 0; i < physics->bodies.all->len; i++)
        tp_body3d_wake(physics->bodies.all->pdata[i]);
}

/* After the solver */

static TpVec3 point_within(const TpWorld *world, TpEntity parent, TpVec3 point)
{
    if (!parent)
        return point;
    point = point_within(world, tp_parent(world, parent), point);
    const Transform3D *outer = tp_get(world, parent, Transform3D);
    return outer ? tp_transform3d_point_back(outer, point) : point;
}

static void put_in_world(TpWorld *world, TpEntity entity, const Transform3D *place)
{
    TpEntity parent = tp_parent(world, entity);
    Transform3D outer = tp_world_transform3d(world, parent);
    Transform3D *transform = tp_get(world, entity, Transform3D);
    transform->position = point_within(world, parent, place->position);
    transform->rotation = tp_transform3d_within(&outer, place).rotation;
}

/* A dynamic child goes its own way, wherever its ancestors have taken it; a kinematic one adds its
 * way to theirs. The way through them rounds, and the result is kept so as not to seem an edit. */
static void write_child(TpPhysics3D *physics, TpBody3D *body, float dt)
{
    TpEntity entity = body->member.entity;
    Transform3D place = tp_world_transform3d(physics->world, entity);
    if (body->is_dynamic && !TP_SAME(place, body->place)) {
        put_in_world(physics->world, entity, &body->place);
        body->place = tp_world_transform3d(physics->world, entity);
    } else if (!body->is_dynamic && !body->is_asleep) {
        TpVec3 spin = body->rigid.angular_velocity;
        place.position = tp_vec3_add(place.position, tp_vec3_scale(body->rigid.velocity, dt));
        tp_transform3d_turn(&place, spin, tp_vec3_length(spin) * dt);
        put_in_world(physics->world, entity, &place);
    }
}

/* Takes a body's place and velocities from ODE, and writes all but a child's place. Each value goes
 * to both of its copies at once: copying what has just been stored in parts stalls the processor.
 */
TP_ALWAYS_INLINE void take_result(TpPhysics3D *physics, TpBody3D *body)
{
    TpEntity entity = body->member.entity;
    Transform3D *transform =
        body->depth == 0 ? tp_get(physics->world, entity, Transform3D) : &body->place;
    RigidBody3D *rigid = &body->rigid;
    bool turns = !(body->is_dynamic && rigid->fixed_rotation);
    TpVec3 position = tp_ode_position(body->solid);
    transform->position = position;
    body->place.position = position;
    /* The next reading warns of it, and drops it. */
    if (G_UNLIKELY(!tp_vec3_within(position, TP_ODE_REACH)))
        rigid->is_static = true;
    if (turns) {
        TpQuat rotation = tp_ode_rotation(body->solid);
        transform->rotation = rotation;
        body->place.rotation = rotation;
    }
    if (!body->is_dynamic)
        return;

    RigidBody3D *component = tp_get(physics->world, entity, RigidBody3D);
    TpVec3 spin = turns ? tp_vec3_scale(tp_ode_spin(body->solid), 1 / TP_RADIANS_3D) : (TpVec3){0};
    component->angular_velocity = spin;
    rigid->angular_velocity = spin;
    TpVec3 velocity = tp_ode_velocity(body->solid);
    component->velocity = velocity;
    rigid->velocity = velocity;
    if (G_UNLIKELY(!tp_vec3_within(velocity, TP_ODE_MOST_SPEED))) {
        tp_physics3d_send_motion(physics, body);
        write_velocities(physics, body);
    }
}

static bool is_still(const TpPhysics3D *physics, const TpBody3D *body)
{
    const RigidBody3D *rigid = &body->rigid;
    return tp_vec3_within(rigid->velocity, STILL_SPEED) &&
           tp_vec3_within(rigid->angular_velocity, STILL_SPIN) && !rigid->never_sleeps &&
           (body->is_touching || tp_vec3_within(pull_on(physics, body), 0));
}

static bool stands(const TpBody3D *kinematic)
{
    return tp_vec3_within(kinematic->rigid.velocity, 0) &&
           tp_vec3_within(kinematic->rigid.angular_velocity, 0);
}

/* The solver has been through megabytes since these were last touched, and each leads to the next.
 */
static void fetch_ahead(TpBody3D **bodies, guint left)
{
    if (left <= 12)
        return;
    tp_fetch_record(bodies[12], offsetof(TpBody3D, checked));
    __builtin_prefetch(bodies[8]->solid);
    if (!bodies[4]->is_asleep)
        tp_ode_fetch_body(bodies[4]->solid);
}

static void finish_step(TpPhysics3D *physics, float dt)
{
    TpBody3D **bodies = (TpBody3D **)physics->bodies.all->pdata;
    guint count = physics->bodies.all->len;
    bool some_are_fast = false, some_are_drowsy = false;
    for (guint i = 0; i < count; i++) {
        TpBody3D *body = bodies[i];
        fetch_ahead(bodies + i, count - i);
        body->is_edited = false;
        if (!body->is_dynamic)
            body->is_asleep = stands(body);
        if (body->is_asleep)
            continue;
        take_result(physics, body);
        if (!body->is_dynamic)
            continue;
        TpVec3 way = tp_vec3_scale(body->rigid.velocity, dt);
        some_are_fast |= tp_vec3_dot(way, way) > body->least_radius * body->least_radius;
        body->still_time = is_still(physics, body) ? body->still_time + dt : 0;
        body->is_touching = false;
        some_are_drowsy |= body->still_time >= TP_TIME_TO_SLEEP_3D;
    }
    g_autoptr(GPtrArray) stopped = some_are_fast ? tp_physics3d_sweep(physics, dt) : NULL;
    for (guint i = 0; stopped && i < stopped->len; i++)
        take_result(physics, stopped->pdata[i]);
    for (unsigned depth = 1; depth <= physics->most_depth; depth++) {
        for (guint i = 0; i < count; i++) {
            if (bodies[i]->depth == depth)
                write_child(physics, bodies[i], dt);
        }
    }
    if (some_are_drowsy)
        tp_physics3d_settle(physics);
}

void tp_physics3d_step(TpPhysics3D *physics, TpVec3 gravity, float dt)
{
    if (!(dt >= 1e-6f && dt <= 1))
        return;
    if (!physics->ode) {
        tp_physics3d_sync(physics);
        if (!physics->ode)
            return;
    }
    TP_ZONE_AS(TP_ZONE_STAGE, "physics 3D");
    tp_physics3d_sync(physics);
    set_gravity(physics, gravity);
    tp_physics3d_collide(physics);
    if (physics->some_are_driven)
        drive_all(physics, dt);
    tp_ode_step(physics->ode, physics->gravity, dt);
    finish_step(physics, dt);
}
