/* Brings the table of bodies up to date with the world. A dynamic RigidBody is always a body. Any
 * other entity becomes one only when a collider asks, since most with a Velocity have none. */
#include "physics/bodies.h"

#include <tephra/character.h>

#define RIGID_REACH 1e6f

/* A body as its components have it. */
typedef struct {
    TpVec2 position;
    TpVec2 velocity;
    float rotation;
    float spin;
    TpTraits traits;
} Description;

static bool can_be_at(TpBodies *bodies, const Transform *place, TpEntity entity)
{
    if (!tp_usable(bodies, place->position, entity) ||
        !tp_usable(bodies, (TpVec2){place->rotation}, entity))
        return false;
    if (bodies->solver == TP_SOLVER_ARCADE || tp_vec2_within(place->position, RIGID_REACH))
        return true;
    tp_complain(&bodies->complaints, TP_COMPLAINT_RIGID_REACH, entity);
    return false;
}

static void take_edits(TpBodies *bodies, uint32_t index, const Description *now)
{
    TpBody *body = tp_body_at(bodies, index);
    bool placed = !tp_vec2_equal(body->position, now->position) || body->rotation != now->rotation;
    bool pushed = !tp_vec2_equal(body->velocity, now->velocity) || body->spin != now->spin;
    bool new_kind = body->traits.kind != now->traits.kind;
    bool altered = !tp_same_bytes(&body->traits, &now->traits, sizeof(TpTraits));
    if (!placed && !pushed && !altered)
        return;

    tp_bodies_wake(bodies, index);
    if (placed || new_kind) {
        tp_bodies_disturb_around(bodies, index);
        tp_bodies_change(bodies, index, TP_CHANGE_POSE);
    }
    bodies->kinematics +=
        (now->traits.kind == TP_BODY_KINEMATIC) - (body->traits.kind == TP_BODY_KINEMATIC);
    body->position = now->position;
    body->velocity = now->velocity;
    body->rotation = now->rotation;
    body->spin = now->spin;
    body->traits = now->traits;
    body->still_time = 0;
    if (new_kind) {
        body->moved = body->force = (TpVec2){0};
        body->turned = body->torque = 0;
    }
    if (placed || new_kind)
        tp_bodies_disturb_around(bodies, index);
    tp_bodies_change(bodies, index,
                     (placed || new_kind ? TP_CHANGE_POSE : 0) | (pushed ? TP_CHANGE_VELOCITY : 0) |
                         (altered ? TP_CHANGE_TRAITS : 0));
}

static uint32_t add_body(TpBodies *bodies, TpEntity entity, const Description *now)
{
    uint32_t index = tp_table_add(&bodies->table, entity);
    /* So that being given its kind does not look like a static body's going. */
    tp_body_at(bodies, index)->traits.kind = now->traits.kind;
    bodies->kinematics += now->traits.kind == TP_BODY_KINEMATIC;
    tp_bodies_change(bodies, index, TP_CHANGE_POSE | TP_CHANGE_VELOCITY | TP_CHANGE_TRAITS);
    return index;
}

static uint32_t see_body(TpBodies *bodies, TpEntity entity, const Description *now, bool is_child)
{
    uint32_t index = tp_bodies_find(bodies, entity);
    if (!index)
        index = add_body(bodies, entity, now);
    take_edits(bodies, index, now);

    TpBody *body = tp_body_at(bodies, index);
    body->stamp = bodies->stamp;
    bodies->table.seen++;
    body->depth = 0;
    for (TpEntity above = entity; is_child && (above = tp_parent(bodies->world, above));)
        body->depth++;
    if (tp_body_is_dynamic(body))
        bodies->max_depth = MAX(bodies->max_depth, body->depth);
    return index;
}

/* Dynamic bodies */

static bool is_dynamic(const RigidBody *rigid)
{
    return rigid && !rigid->is_static && !rigid->is_kinematic;
}

static void read_dynamic(TpBodies *bodies, TpEntity entity, const Transform *place,
                         const RigidBody *rigid, bool is_child)
{
    if (!can_be_at(bodies, place, entity))
        return;
    Description now = {
        .position = place->position,
        .velocity = tp_vector_or_zero(bodies, rigid->velocity, entity),
        .rotation = place->rotation,
        .spin = tp_number_or(bodies, rigid->angular_velocity, 0, entity),
        .traits.acceleration = tp_vector_or_zero(bodies, rigid->acceleration, entity),
        .traits.gravity_scale = tp_number_or(bodies, rigid->gravity_scale, 1, entity),
        .traits.drag = tp_max(tp_number_or(bodies, rigid->drag, 0, entity), 0),
        .traits.mass = tp_clamp_mass(bodies, rigid->mass, entity),
        .traits.kind = TP_BODY_DYNAMIC,
        .traits.is_bullet = rigid->is_bullet,
        .traits.fixed_rotation = rigid->fixed_rotation,
        .traits.never_sleeps = rigid->never_sleeps,
    };
    if (now.spin != 0 && bodies->solver == TP_SOLVER_ARCADE && !rigid->fixed_rotation)
        tp_complain(&bodies->complaints, TP_COMPLAINT_ARCADE_TURN, entity);
    if (bodies->solver == TP_SOLVER_ARCADE || rigid->fixed_rotation)
        now.spin = 0;
    see_body(bodies, entity, &now, is_child);
}

/* What a body holds has been checked, so components that equal it need no checking. */
static bool is_as_left(const TpBody *body, const Transform *transform, const RigidBody *rigid)
{
    const TpTraits *traits = &body->traits;
    return tp_same_bytes(&body->position, &transform->position, sizeof(TpVec2)) &&
           tp_same_bytes(&body->velocity, &rigid->velocity, sizeof(TpVec2)) &&
           tp_same_bytes(&traits->acceleration, &rigid->acceleration, sizeof(TpVec2)) &&
           body->rotation == transform->rotation && body->spin == rigid->angular_velocity &&
           traits->gravity_scale == rigid->gravity_scale && traits->drag == rigid->drag &&
           traits->mass == rigid->mass && traits->kind == TP_BODY_DYNAMIC &&
           traits->is_bullet == rigid->is_bullet &&
           traits->fixed_rotation == rigid->fixed_rotation &&
           traits->never_sleeps == rigid->never_sleeps && body->depth == 0;
}

static void read_dynamic_rows(TpBodies *bodies, const TpRows *rows)
{
    const Transform *transforms = tp_column(rows, Transform);
    const RigidBody *rigids = tp_column(rows, RigidBody);
    bool children = tp_column(rows, WorldTransform) != NULL;
    float reach = bodies->solver == TP_SOLVER_RIGID ? RIGID_REACH : TP_MAX_VALUE;
    for (uint32_t i = 0; i < rows->count; i++) {
        if (!is_dynamic(&rigids[i]))
            continue;
        TpEntity entity = tp_rows_entity(rows, i);
        TpBody *body = tp_body_at(bodies, tp_bodies_find(bodies, entity));
        tp_fetch_ahead(body, sizeof *body);
        tp_fetch_ahead(&rigids[i], sizeof *rigids);
        if (G_LIKELY(!children && is_as_left(body, &transforms[i], &rigids[i]) &&
                     tp_vec2_within(body->position, reach))) {
            body->stamp = bodies->stamp;
            bodies->table.seen++;
            continue;
        }
        Transform place = children ? tp_world_transform(rows->world, entity) : transforms[i];
        read_dynamic(bodies, entity, &place, &rigids[i], children);
    }
}

/* Kinematic and static bodies */

static bool is_kinematic(const TpWorld *world, TpEntity entity)
{
    const RigidBody *rigid = tp_get(world, entity, RigidBody);
    return tp_has(world, entity, Transform) &&
           ((rigid && rigid->is_kinematic && !rigid->is_static) ||
            tp_has(world, entity, Velocity) || tp_has(world, entity, CharacterController));
}

/* Adds what it gets from its own Velocity and from its ancestors'. */
static void add_velocities(TpBodies *bodies, TpEntity entity, Description *now)
{
    const TpWorld *world = bodies->world;
    for (TpEntity each = entity; each; each = tp_parent(world, each)) {
        const RigidBody *rigid = tp_get(world, each, RigidBody);
        const Velocity *own = tp_get(world, each, Velocity);
        Velocity sum = {0};
        if (rigid && rigid->is_kinematic && !rigid->is_static) {
            sum = (Velocity){rigid->velocity, rigid->angular_velocity};
        } else if (own) {
            Transform axes = tp_world_transform(world, tp_parent(world, each));
            axes.position = (TpVec2){0};
            sum = (Velocity){tp_transform_point(&axes, own->linear), own->angular};
        }
        if (sum.angular != 0 && each != entity) {
            TpVec2 arm = tp_vec2_subtract(now->position, tp_world_transform(world, each).position);
            sum.linear = tp_vec2_add_scaled(sum.linear, (TpVec2){-arm.y, arm.x},
                                            sum.angular * TP_RADIANS_PER_DEGREE);
        }
        now->velocity = tp_vec2_add(now->velocity, tp_vector_or_zero(bodies, sum.linear, each));
        now->spin += tp_number_or(bodies, sum.angular, 0, each);
    }
}

static uint32_t seen_body(const TpBodies *bodies, TpEntity entity)
{
    uint32_t index = tp_bodies_find(bodies, entity);
    return tp_body_at(bodies, index)->stamp == bodies->stamp ? index : 0;
}

uint32_t tp_bodies_read_owner(TpBodies *bodies, TpEntity entity)
{
    const TpWorld *world = bodies->world;
    TpEntity mover = 0;
    for (TpEntity each = entity; each; each = tp_parent(world, each)) {
        if (is_dynamic(tp_get(world, each, RigidBody)) && tp_has(world, each, Transform))
            return seen_body(bodies, each);
        if (!mover && is_kinematic(world, each))
            mover = each;
    }
    TpEntity owner = mover ? mover : entity;
    uint32_t index = seen_body(bodies, owner);
    if (index)
        return index;

    Transform place = tp_world_transform(world, owner);
    if (!can_be_at(bodies, &place, owner))
        return 0;
    Description now = {.position = place.position, .rotation = place.rotation};
    if (mover) {
        now.traits.kind = TP_BODY_KINEMATIC;
        add_velocities(bodies, owner, &now);
    }
    return see_body(bodies, owner, &now, tp_has(world, owner, WorldTransform));
}

Transform tp_bodies_place_in(const TpBodies *bodies, TpEntity entity, TpEntity body)
{
    if (entity == body)
        return (Transform){.scale = tp_world_transform(bodies->world, body).scale};
    Transform outer = tp_bodies_place_in(bodies, tp_parent(bodies->world, entity), body);
    const Transform *local = tp_get(bodies->world, entity, Transform);
    return local ? tp_transform_compose(&outer, local) : outer;
}

/* Their parts have gone already. */
static void drop_unseen(TpBodies *bodies)
{
    for (uint32_t i = 1; i < tp_bodies_length(bodies); i++) {
        TpBody *body = tp_body_at(bodies, i);
        if (!body->entity || body->stamp == bodies->stamp)
            continue;
        tp_bodies_wake(bodies, i);
        bodies->kinematics -= body->traits.kind == TP_BODY_KINEMATIC;
        if (body->handle)
            g_array_append_val(bodies->dropped_bodies, body->handle);
        tp_table_remove(&bodies->table, i);
    }
}

void tp_bodies_read(TpBodies *bodies)
{
    bodies->stamp++;
    bodies->table.seen = bodies->colliders.seen = 0;
    bodies->max_depth = 0;
    TpRows rows = tp_query(bodies->world, .with = {TP_ID(Transform), TP_ID(RigidBody)});
    while (tp_rows_next(&rows)) {
        read_dynamic_rows(bodies, &rows);
        tp_colliders_read_early(bodies, &rows);
    }
    tp_colliders_read(bodies);
    if (!tp_table_all_seen(&bodies->table))
        drop_unseen(bodies);
}
