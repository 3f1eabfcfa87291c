#include "physics/bodies.h"

/* An angle that grew for hours would get too coarse to turn smoothly. */
static void turn(Transform *transform, float degrees)
{
    transform->rotation += degrees;
    if (degrees != 0 && fabsf(transform->rotation) > 100 * 360)
        transform->rotation = fmodf(transform->rotation, 360);
}

static void move_by_velocity(TpBodies *bodies, const TpRows *rows, float dt)
{
    Transform *transforms = tp_column(rows, Transform);
    const Velocity *velocities = tp_column(rows, Velocity);
    const RigidBody *rigids = tp_column(rows, RigidBody);
    for (uint32_t i = 0; i < rows->count; i++) {
        Velocity velocity = velocities[i];
        if (G_UNLIKELY(!tp_vec2_within(velocity.linear, TP_MAX_VALUE) ||
                       !(fabsf(velocity.angular) <= TP_MAX_VALUE))) {
            tp_complain(&bodies->complaints, TP_COMPLAINT_NUMBER, tp_rows_entity(rows, i));
            continue;
        }
        Transform *transform = &transforms[i];
        if (!rigids || rigids[i].is_static)
            transform->position = tp_vec2_add_scaled(transform->position, velocity.linear, dt);
        turn(transform, velocity.angular * dt);
    }
}

/* Moves and turns an entity by what is given in world space. */
static void displace(const TpWorld *world, TpEntity entity, TpVec2 motion, float degrees)
{
    Transform axes = tp_world_transform(world, tp_parent(world, entity));
    axes.position = (TpVec2){0};
    Transform *transform = tp_get(world, entity, Transform);
    transform->position = tp_vec2_add(transform->position, tp_transform_point_back(&axes, motion));
    turn(transform, (axes.scale.x < 0) != (axes.scale.y < 0) ? -degrees : degrees);
}

static void write_rows(TpBodies *bodies, const TpRows *rows, float dt)
{
    Transform *transforms = tp_column(rows, Transform);
    RigidBody *rigids = tp_column(rows, RigidBody);
    for (uint32_t i = 0; i < rows->count; i++) {
        TpEntity entity = tp_rows_entity(rows, i);
        RigidBody *rigid = &rigids[i];
        const TpBody *body = tp_body_at(bodies, tp_bodies_find(bodies, entity));
        tp_fetch_ahead(body, sizeof *body);
        tp_fetch_ahead(rigid, sizeof *rigid);
        if (G_LIKELY(tp_body_is_dynamic(body))) {
            rigid->velocity = body->velocity;
            rigid->angular_velocity = body->spin;
            if (body->depth == 0) {
                transforms[i].position = body->position;
                transforms[i].rotation = body->rotation;
            }
        } else if (rigid->is_kinematic && !rigid->is_static) {
            displace(rows->world, entity,
                     tp_vec2_scale(tp_vector_or_zero(bodies, rigid->velocity, entity), dt),
                     tp_number_or(bodies, rigid->angular_velocity, 0, entity) * dt);
        }
    }
}

/* The way through its parents rounds. Taking the result as the truth keeps the next reading from
 * seeing an edit. */
static void take_place(const TpBodies *bodies, TpBody *body)
{
    Transform place = tp_world_transform(bodies->world, body->entity);
    if (tp_vec2_within(place.position, TP_MAX_VALUE) && isfinite(place.rotation)) {
        body->position = place.position;
        body->rotation = place.rotation;
    }
}

/* A dynamic child goes its own way, wherever its ancestors have taken it. */
static void write_children(TpBodies *bodies, uint32_t depth, float dt)
{
    for (uint32_t i = 1; i < tp_bodies_length(bodies); i++) {
        TpBody *body = tp_body_at(bodies, i);
        if (!tp_body_is_dynamic(body) || body->depth != depth)
            continue;
        Transform carried = tp_world_transform(bodies->world, body->entity);
        const Velocity *own = tp_get(bodies->world, body->entity, Velocity);
        /* Under arcade nothing holds its rotation. */
        bool holds_rotation = bodies->solver == TP_SOLVER_RIGID && !(own && own->angular != 0);
        displace(bodies->world, body->entity, tp_vec2_subtract(body->position, carried.position),
                 holds_rotation ? body->rotation - carried.rotation : 0);
        take_place(bodies, body);
    }
}

static void follow_kinematics(TpBodies *bodies)
{
    for (uint32_t i = 1; i < tp_bodies_length(bodies); i++) {
        TpBody *body = tp_body_at(bodies, i);
        if (body->traits.kind != TP_BODY_KINEMATIC)
            continue;
        TpVec2 position = body->position;
        float rotation = body->rotation;
        take_place(bodies, body);
        body->moved = tp_vec2_subtract(body->position, position);
        body->turned = remainderf(body->rotation - rotation, 360);
        if (!tp_vec2_is_zero(body->moved) || body->turned != 0)
            tp_bodies_change(bodies, i, TP_CHANGE_POSE);
    }
}

void tp_bodies_write(TpBodies *bodies, float dt)
{
    TpRows rows = tp_query(bodies->world, .with = {TP_ID(Transform), TP_ID(RigidBody)});
    while (tp_rows_next(&rows))
        write_rows(bodies, &rows, dt);
    rows = tp_query(bodies->world, .with = {TP_ID(Transform), TP_ID(Velocity)});
    while (tp_rows_next(&rows))
        move_by_velocity(bodies, &rows, dt);
    for (uint32_t depth = 1; depth <= bodies->max_depth; depth++)
        write_children(bodies, depth, dt);
    if (bodies->kinematics > 0)
        follow_kinematics(bodies);
}

void tp_bodies_shift(TpBodies *bodies, uint32_t index, TpVec2 motion)
{
    TpBody *body = tp_body_at(bodies, index);
    if (tp_vec2_is_zero(motion))
        return;
    tp_bodies_wake(bodies, index);
    tp_bodies_disturb_around(bodies, index);
    displace(bodies->world, body->entity, motion, 0);
    take_place(bodies, body);
    body->moved = tp_vec2_add(body->moved, motion);
    tp_bodies_change(bodies, index, TP_CHANGE_POSE);
}
