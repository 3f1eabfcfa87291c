#include "physics/bodies.h"

#include "physics/vector.h"

#include <tephra/log.h>

/* Within these, no product in the solver leaves the range of a float. */
#define MAX_VALUE 1e12f
#define MIN_MASS 1e-6f

TP_COMPONENT(Velocity, TP_FIELD(linear, .unit = "px/s", .short_names = "vx|vy"),
             TP_FIELD(angular, .unit = "°/s", .help = "Anticlockwise"));

TP_COMPONENT(Collider, TP_FIELD(shape, .choices = "box|circle"),
             TP_FIELD(size, .initial = {32, 32}, .unit = "px", .short_names = "w|h",
                      .help = "A circle's diameter is its width"),
             TP_FIELD(offset, .unit = "px"),
             TP_FIELD(is_trigger, .help = "Notices overlaps, and neither pushes nor is pushed"),
             TP_FIELD(layer, .initial = 1, .help = "Bits: the layers that it is on"),
             TP_FIELD(mask, .initial = UINT32_MAX, .help = "Bits: the layers that it meets"));

TP_COMPONENT(RigidBody, TP_FIELD(velocity, .unit = "px/s", .short_names = "vx|vy"),
             TP_FIELD(acceleration, .unit = "px/s²", .help = "Besides gravity"),
             TP_FIELD(mass, .initial = 1, .min = 0, .unit = "kg"),
             TP_FIELD(bounciness, .min = 0, .max = 1,
                      .help = "The share of its speed that a collision gives back"),
             TP_FIELD(is_static, .help = "Neither falls nor is pushed"));

void tp_bodies_init(TpBodies *bodies)
{
    *bodies = (TpBodies){
        .bodies = g_array_new(false, false, sizeof(TpBody)),
        .parts = g_array_new(false, false, sizeof(TpPart)),
        .by_slot = g_array_new(false, true, sizeof(uint32_t)),
    };
}

void tp_bodies_clear(TpBodies *bodies)
{
    g_array_unref(bodies->bodies);
    g_array_unref(bodies->parts);
    g_array_unref(bodies->by_slot);
}

void tp_bodies_complain(TpBodies *bodies, TpComplaint complaint, TpEntity entity)
{
    static const char *const messages[] = {
        [TP_COMPLAINT_NUMBER] = "physics ignores a value that is not a number or is beyond 1e12",
        [TP_COMPLAINT_MASS] = "a mass is clamped to 1e-6 to 1e12; for a fixed body, set isStatic",
        [TP_COMPLAINT_SIZE] = "a Collider has no size, and meets nothing",
        [TP_COMPLAINT_CROWD] = "too many colliders are in one place; some pass through each other",
    };
    if (bodies->complaints & 1u << complaint)
        return;
    bodies->complaints |= 1u << complaint;
    tp_log(TP_LOG_WARNING, entity, "%s", messages[complaint]);
}

static bool usable(TpBodies *bodies, TpVec2 value, TpEntity entity)
{
    if (G_LIKELY(tp_vec2_within(value, MAX_VALUE)))
        return true;
    tp_bodies_complain(bodies, TP_COMPLAINT_NUMBER, entity);
    return false;
}

static TpVec2 or_zero(TpBodies *bodies, TpVec2 value, TpEntity entity)
{
    return usable(bodies, value, entity) ? value : (TpVec2){0};
}

static bool is_dynamic(const RigidBody *rigid)
{
    return rigid && !rigid->is_static;
}

/* The parent's place with no translation, for turning vectors between its space and the world's. */
static Transform parent_axes(const TpWorld *world, TpEntity entity)
{
    Transform axes = tp_world_transform(world, tp_parent(world, entity));
    axes.position = (TpVec2){0};
    return axes;
}

/* Reading */

static uint32_t add_body(TpBodies *bodies, const TpBody *body)
{
    uint32_t slot = (uint32_t)body->entity;
    if (slot >= bodies->by_slot->len)
        g_array_set_size(bodies->by_slot, slot + 1);
    g_array_index(bodies->by_slot, uint32_t, slot) = bodies->bodies->len;
    g_array_append_vals(bodies->bodies, body, 1);
    return bodies->bodies->len - 1;
}

/* 0 if the entity has none. */
static uint32_t find_body(const TpBodies *bodies, TpEntity entity)
{
    uint32_t slot = (uint32_t)entity;
    uint32_t index =
        slot < bodies->by_slot->len ? g_array_index(bodies->by_slot, uint32_t, slot) : 0;
    bool current = index < bodies->bodies->len &&
                   g_array_index(bodies->bodies, TpBody, index).entity == entity;
    return current ? index : 0;
}

static float inverse_mass(TpBodies *bodies, float mass, TpEntity entity)
{
    if (mass >= MIN_MASS && mass <= MAX_VALUE)
        return 1 / mass;
    tp_bodies_complain(bodies, TP_COMPLAINT_MASS, entity);
    return mass > MAX_VALUE ? 1 / MAX_VALUE : 1 / MIN_MASS;
}

static void read_dynamic(TpBodies *bodies, const TpRows *rows, TpVec2 gravity, float dt)
{
    Transform *transforms = tp_column(rows, Transform);
    RigidBody *rigids = tp_column(rows, RigidBody);
    bool children = tp_column(rows, WorldTransform) != NULL;
    for (uint32_t i = 0; i < rows->count; i++) {
        RigidBody *rigid = &rigids[i];
        if (!is_dynamic(rigid))
            continue;
        TpEntity entity = tp_rows_entity(rows, i);
        TpBody body = {entity, &transforms[i], rigid, transforms[i].position};
        if (children) {
            body.position = tp_world_transform(rows->world, entity).position;
            for (TpEntity above = entity; (above = tp_parent(rows->world, above));)
                body.depth++;
            bodies->max_depth = MAX(bodies->max_depth, body.depth);
        }
        if (!usable(bodies, body.position, entity))
            continue;
        TpVec2 acceleration = tp_vec2_add(gravity, or_zero(bodies, rigid->acceleration, entity));
        body.kick = tp_vec2_scale(acceleration, dt);
        body.velocity = tp_vec2_add(or_zero(bodies, rigid->velocity, entity), body.kick);
        body.inverse_mass = inverse_mass(bodies, rigid->mass, entity);
        add_body(bodies, &body);
    }
}

/* Most entities with a Velocity have no collider, so they get a body only when one asks. */
static uint32_t kinematic_body(TpBodies *bodies, const TpWorld *world, TpEntity entity)
{
    uint32_t index = find_body(bodies, entity);
    if (index)
        return index;
    TpVec2 velocity = tp_get(world, entity, Velocity)->linear;
    if (tp_has(world, entity, WorldTransform)) {
        Transform axes = parent_axes(world, entity);
        velocity = tp_transform_point(&axes, velocity);
    }
    return add_body(bodies, &(TpBody){entity, .velocity = or_zero(bodies, velocity, entity)});
}

static uint32_t body_of_part(TpBodies *bodies, const TpWorld *world, TpEntity entity)
{
    TpEntity moving = 0;
    for (TpEntity each = entity; each; each = tp_parent(world, each)) {
        uint32_t index = find_body(bodies, each);
        if (g_array_index(bodies->bodies, TpBody, index).rigid)
            return index;
        if (!moving && tp_has(world, each, Velocity) && tp_has(world, each, Transform))
            moving = each;
    }
    return moving ? kinematic_body(bodies, world, moving) : 0;
}

static bool make_solid(TpBodies *bodies, const Collider *collider, const Transform *place,
                       TpEntity entity, TpSolid *solid)
{
    TpVec2 half = {fabsf(collider->size.x * place->scale.x) / 2,
                   fabsf(collider->size.y * place->scale.y) / 2};
    bool circle = collider->shape == TP_COLLIDER_CIRCLE;
    bool centred = collider->offset.x == 0 && collider->offset.y == 0;
    *solid = (TpSolid){
        .centre = centred ? place->position : tp_transform_point(place, collider->offset),
        .half = circle ? (TpVec2){0} : half,
        .radius = circle ? half.x : 0,
    };
    if (!usable(bodies, solid->centre, entity) || !usable(bodies, half, entity))
        return false;
    if (solid->half.x + solid->half.y + solid->radius > 0)
        return true;
    tp_bodies_complain(bodies, TP_COMPLAINT_SIZE, entity);
    return false;
}

static void read_parts(TpBodies *bodies, const TpRows *rows)
{
    const Collider *colliders = tp_column(rows, Collider);
    const Transform *transforms = tp_column(rows, Transform);
    const RigidBody *rigids = tp_column(rows, RigidBody);
    bool placed = transforms && !tp_column(rows, WorldTransform);
    for (uint32_t i = 0; i < rows->count; i++) {
        const Collider *collider = &colliders[i];
        TpPart part = {
            .is_trigger = collider->is_trigger,
            .layer = collider->layer,
            .mask = collider->mask,
            .entity = tp_rows_entity(rows, i),
        };
        Transform place = placed ? transforms[i] : tp_world_transform(rows->world, part.entity);
        if (!make_solid(bodies, collider, &place, part.entity, &part.solid))
            continue;
        part.body = body_of_part(bodies, rows->world, part.entity);
        const RigidBody *rigid =
            rigids ? &rigids[i] : g_array_index(bodies->bodies, TpBody, part.body).rigid;
        if (rigid && rigid->bounciness > 0)
            part.bounciness = MIN(rigid->bounciness, 1);
        g_array_append_val(bodies->parts, part);
    }
}

void tp_bodies_read(TpBodies *bodies, TpWorld *world, TpVec2 gravity, float dt)
{
    g_array_set_size(bodies->bodies, 1);
    g_array_index(bodies->bodies, TpBody, 0) = (TpBody){0};
    g_array_set_size(bodies->parts, 0);
    bodies->max_depth = 0;
    gravity = or_zero(bodies, gravity, 0);

    TpRows rows = tp_query(world, .with = {TP_ID(Transform), TP_ID(RigidBody)});
    while (tp_rows_next(&rows))
        read_dynamic(bodies, &rows, gravity, dt);
    rows = tp_query(world, .with = {TP_ID(Collider)});
    while (tp_rows_next(&rows))
        read_parts(bodies, &rows);
}

/* Writing */

static void move_by_velocity(TpBodies *bodies, const TpRows *rows, float dt)
{
    Transform *transforms = tp_column(rows, Transform);
    const Velocity *velocities = tp_column(rows, Velocity);
    const RigidBody *rigids = tp_column(rows, RigidBody);
    for (uint32_t i = 0; i < rows->count; i++) {
        Velocity velocity = velocities[i];
        if (G_UNLIKELY(!tp_vec2_within(velocity.linear, MAX_VALUE) ||
                       !(fabsf(velocity.angular) <= MAX_VALUE))) {
            tp_bodies_complain(bodies, TP_COMPLAINT_NUMBER, tp_rows_entity(rows, i));
            continue;
        }
        Transform *transform = &transforms[i];
        if (!rigids || !is_dynamic(&rigids[i]))
            transform->position = tp_vec2_add_scaled(transform->position, velocity.linear, dt);
        transform->rotation += velocity.angular * dt;
        /* An angle that grew for hours would get too coarse to turn smoothly. */
        if (velocity.angular != 0 && fabsf(transform->rotation) > 100 * 360)
            transform->rotation = fmodf(transform->rotation, 360);
    }
}

static void write_body(const TpWorld *world, const TpBody *body)
{
    TpVec2 motion = body->motion;
    if (body->depth > 0) {
        /* Its ancestors have moved, and it has gone along. */
        TpVec2 carried =
            tp_vec2_subtract(tp_world_transform(world, body->entity).position, body->position);
        Transform axes = parent_axes(world, body->entity);
        motion = tp_transform_point_back(&axes, tp_vec2_subtract(motion, carried));
    }
    body->transform->position = tp_vec2_add(body->transform->position, motion);
    body->rigid->velocity = body->velocity;
}

void tp_bodies_write(TpBodies *bodies, TpWorld *world, float dt)
{
    TpRows rows = tp_query(world, .with = {TP_ID(Transform), TP_ID(Velocity)});
    while (tp_rows_next(&rows))
        move_by_velocity(bodies, &rows, dt);

    for (uint32_t depth = 0; depth <= bodies->max_depth; depth++) {
        for (guint i = 1; i < bodies->bodies->len; i++) {
            const TpBody *body = &g_array_index(bodies->bodies, TpBody, i);
            if (body->rigid && body->depth == depth)
                write_body(world, body);
        }
    }
}
