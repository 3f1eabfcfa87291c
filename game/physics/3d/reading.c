/* Brings the bodies and parts up to date with the world. All values are checked here. */
#include "physics/3d/solver.h"
#include "render/meshes/survey.h"

#define LEAST_MASS 1e-6f
#define MOST_FRICTION 1e3f
#define AHEAD 8 /* rows, for fetching into the cache */

/* Rosters */

static void *enrol(TpRoster3D *roster, TpEntity entity, size_t size)
{
    TpMember3D *member = g_malloc0(size);
    member->entity = entity;
    if ((uint32_t)entity >= roster->by_slot->len)
        g_ptr_array_set_size(roster->by_slot, (int)(uint32_t)entity + 1);
    roster->by_slot->pdata[(uint32_t)entity] = member;
    g_ptr_array_add(roster->all, member);
    return member;
}

static void drop_unseen(TpPhysics3D *physics, TpRoster3D *roster, void (*clear)(void *member))
{
    if (roster->seen == roster->all->len)
        return;
    guint kept = 0;
    for (guint i = 0; i < roster->all->len; i++) {
        TpMember3D *member = roster->all->pdata[i];
        if (member->seen == physics->reading) {
            roster->all->pdata[kept++] = member;
            continue;
        }
        if (tp_roster3d_find(roster, member->entity) == member)
            roster->by_slot->pdata[(uint32_t)member->entity] = NULL;
        clear(member);
        g_free(member);
    }
    g_ptr_array_set_size(roster->all, (int)kept);
    physics->is_disturbed = true;
}

/* Values */

TpVec3 tp_physics3d_check_vector(TpPhysics3D *physics, TpVec3 vector, TpEntity entity)
{
    if (tp_vec3_within(vector, TP_MOST_VALUE_3D))
        return vector;
    tp_complain(&physics->complaints, TP_COMPLAINT_NUMBER, entity);
    return (TpVec3){0};
}

static float check_number(TpPhysics3D *physics, float number, float otherwise, TpEntity entity)
{
    if (fabsf(number) <= TP_MOST_VALUE_3D)
        return number;
    tp_complain(&physics->complaints, TP_COMPLAINT_NUMBER, entity);
    return otherwise;
}

static float check_share(TpPhysics3D *physics, float number, float most, TpEntity entity)
{
    return fminf(fmaxf(check_number(physics, number, 0, entity), 0), most);
}

static bool can_be_at(TpPhysics3D *physics, TpVec3 position, TpEntity entity)
{
    if (tp_vec3_within(position, TP_ODE_REACH))
        return true;
    bool is_number = tp_vec3_within(position, INFINITY);
    tp_complain(&physics->complaints, is_number ? TP_COMPLAINT_3D_REACH : TP_COMPLAINT_NUMBER,
                entity);
    return false;
}

static TpVec3 limit_speed(TpPhysics3D *physics, TpVec3 speed, float most, TpEntity entity)
{
    if (tp_vec3_within(speed, most))
        return speed;
    if (!tp_vec3_within(speed, FLT_MAX))
        return tp_physics3d_check_vector(physics, speed, entity);
    tp_complain(&physics->complaints, TP_COMPLAINT_3D_SPEED, entity);
    float greatest = fmaxf(fabsf(speed.x), fmaxf(fabsf(speed.y), fabsf(speed.z)));
    return tp_vec3_scale(speed, 0.999f * most / greatest);
}

/* Bodies */

void tp_physics3d_send_motion(TpPhysics3D *physics, TpBody3D *body)
{
    RigidBody3D *rigid = &body->rigid;
    TpEntity entity = body->member.entity;
    rigid->velocity = limit_speed(physics, rigid->velocity, TP_ODE_MOST_SPEED, entity);
    rigid->angular_velocity = body->is_dynamic && rigid->fixed_rotation
                                  ? (TpVec3){0}
                                  : limit_speed(physics, rigid->angular_velocity,
                                                TP_ODE_MOST_SPIN / TP_RADIANS_3D, entity);
    tp_ode_set_motion(
        body->solid,
        (TpOdeMotion){rigid->velocity, tp_vec3_scale(rigid->angular_velocity, TP_RADIANS_3D)});
}

static void take_rigid(TpPhysics3D *physics, TpBody3D *body, const RigidBody3D *rigid)
{
    TpEntity entity = body->member.entity;
    RigidBody3D now = *rigid;
    now.acceleration = tp_physics3d_check_vector(physics, rigid->acceleration, entity);
    now.gravity_scale = check_number(physics, rigid->gravity_scale, 1, entity);
    now.drag = check_share(physics, rigid->drag, TP_MOST_VALUE_3D, entity);
    body->bounciness = check_share(physics, rigid->bounciness, 1, entity);
    now.mass = isnan(rigid->mass) ? 1 : CLAMP(rigid->mass, LEAST_MASS, TP_MOST_VALUE_3D);
    if (now.mass != rigid->mass && body->is_dynamic)
        tp_complain(&physics->complaints, TP_COMPLAINT_MASS, entity);
    if (now.mass != body->checked.mass || now.fixed_rotation != body->checked.fixed_rotation)
        physics->is_unweighed = body->is_unweighed = true;
    body->is_driven |=
        now.drag > 0 || now.gravity_scale != 1 || !tp_vec3_within(now.acceleration, 0);
    physics->some_are_driven |= body->is_driven;
    body->checked = now;
    memcpy(&body->rigid, rigid, sizeof *rigid);
    tp_physics3d_send_motion(physics, body);
}

static TpOde *ode_of(TpPhysics3D *physics)
{
    return physics->ode = physics->ode ?: tp_ode_new();
}

static bool moves(const RigidBody3D *rigid)
{
    return rigid && !rigid->is_static;
}

/* A body that changes its kind is another body: the old one stays unseen, and is dropped. */
static TpBody3D *edit_body(TpPhysics3D *physics, TpBody3D *body, TpEntity entity,
                           const Transform3D *place, const RigidBody3D *rigid)
{
    if (!can_be_at(physics, place->position, entity))
        return NULL;
    bool is_new = !body || body->is_dynamic == rigid->is_kinematic;
    if (is_new) {
        body = enrol(&physics->bodies, entity, sizeof *body);
        body->is_dynamic = !rigid->is_kinematic;
        body->solid = tp_ode_body_new(ode_of(physics), rigid->is_kinematic);
        body->least_radius = INFINITY;
    }
    if (is_new || !TP_SAME(body->place, *place))
        tp_ode_place_body(body->solid,
                          (TpOdePose){place->position, tp_quat_normalize(place->rotation)});
    body->place = *place;
    if (is_new || !TP_SAME(body->rigid, *rigid))
        take_rigid(physics, body, rigid);
    tp_body3d_wake(body);
    body->is_edited = true;
    physics->is_disturbed |= !body->is_dynamic;
    return body;
}

TP_ALWAYS_INLINE TpBody3D *see_body(TpPhysics3D *physics, TpEntity entity,
                                    const Transform3D *transform, const RigidBody3D *rigid,
                                    bool is_child)
{
    Transform3D outer;
    if (is_child)
        outer = tp_world_transform3d(physics->world, entity);
    const Transform3D *place = is_child ? &outer : transform;
    TpBody3D *body = tp_roster3d_find(&physics->bodies, entity);
    if (G_UNLIKELY(!body || !TP_SAME(body->place, *place) || !TP_SAME(body->rigid, *rigid)))
        body = edit_body(physics, body, entity, place, rigid);
    if (!body)
        return NULL;
    body->member.seen = physics->reading;
    physics->bodies.seen++;
    body->depth = 0;
    for (TpEntity above = entity; is_child && (above = tp_parent(physics->world, above));)
        body->depth++;
    physics->most_depth = MAX(physics->most_depth, body->depth);
    return body;
}

static void weigh(TpBody3D *body)
{
    if (body->is_unweighed && body->is_dynamic)
        tp_ode_weigh(body->solid, body->checked.mass, !body->checked.fixed_rotation);
    body->is_unweighed = false;
}

static void clear_body(void *member)
{
    TpBody3D *body = member;
    tp_body3d_wake(body);
    tp_ode_body_free(body->solid);
}

/* Parts */

static void clear_part(void *member)
{
    TpPart3D *part = member;
    if (part->body) {
        tp_body3d_wake(part->body);
        part->body->is_unweighed = true;
    }
    g_clear_pointer(&part->shape, tp_ode_shape_free);
}

/* A dynamic body's mesh becomes the box round it. */
static void take_bounds(const GArray *positions, const Transform3D *place, TpOdeShapeDesc *desc)
{
    TpVec3 least = {INFINITY, INFINITY, INFINITY};
    TpVec3 most = tp_vec3_scale(least, -1);
    for (guint i = 0; i < positions->len; i++) {
        TpVec3 at = tp_vec3_multiply(g_array_index(positions, TpVec3, i), place->scale);
        least = (TpVec3){fminf(least.x, at.x), fminf(least.y, at.y), fminf(least.z, at.z)};
        most = (TpVec3){fmaxf(most.x, at.x), fmaxf(most.y, at.y), fmaxf(most.z, at.z)};
    }
    desc->kind = TP_COLLIDER3D_BOX;
    desc->size = tp_vec3_subtract(most, least);
    desc->pose.position = tp_vec3_add(
        desc->pose.position, tp_quat_rotate(desc->pose.rotation, tp_vec3_mix(least, most, 0.5f)));
}

/* Leaves in `size` only what the shape uses, within ODE's limits. */
static bool check_size(TpPhysics3D *physics, TpOdeShapeDesc *desc, TpEntity entity)
{
    TpVec3 size = {fabsf(desc->size.x), fabsf(desc->size.y), fabsf(desc->size.z)};
    if (desc->kind == TP_COLLIDER3D_SPHERE)
        size = (TpVec3){size.x, size.x, size.x};
    else if (desc->kind == TP_COLLIDER3D_CAPSULE)
        size = (TpVec3){size.x, MAX(size.x, size.y), size.x};
    if (!tp_vec3_within(size, TP_MOST_VALUE_3D) || !(size.x > 0 && size.y > 0 && size.z > 0)) {
        tp_complain(&physics->complaints, TP_COMPLAINT_3D_NO_SIZE, entity);
        return false;
    }
    desc->size = (TpVec3){CLAMP(size.x, TP_ODE_LEAST_SIZE, TP_ODE_REACH),
                          CLAMP(size.y, TP_ODE_LEAST_SIZE, TP_ODE_REACH),
                          CLAMP(size.z, TP_ODE_LEAST_SIZE, TP_ODE_REACH)};
    if (!TP_SAME(size, desc->size))
        tp_complain(&physics->complaints, TP_COMPLAINT_3D_SIZE, entity);
    return true;
}

static TpOdeShape *make_shape(TpPhysics3D *physics, TpPart3D *part, TpOdePose pose)
{
    TpEntity entity = part->member.entity;
    const Collider3D *collider = &part->collider;
    TpOdeShapeDesc desc = {
        .kind = collider->shape <= TP_COLLIDER3D_MESH ? collider->shape : TP_COLLIDER3D_BOX,
        .size = tp_vec3_multiply(collider->size, part->place.scale),
        .pose = pose,
        .body = part->body ? part->body->solid : NULL,
        .is_trigger = collider->is_trigger,
        .owner = part,
    };
    if (desc.kind == TP_COLLIDER3D_PLANE) {
        if (!part->body)
            return tp_ode_shape_new(ode_of(physics), &desc);
        tp_complain(&physics->complaints, TP_COMPLAINT_3D_MOVING_PLANE, entity);
        return NULL;
    }
    if (desc.kind == TP_COLLIDER3D_MESH) {
        g_autoptr(GArray) positions = tp_array_new(TpVec3);
        g_autoptr(GArray) indices = tp_array_new(uint32_t);
        const Mesh *mesh = tp_get(physics->world, entity, Mesh);
        if (mesh)
            tp_mesh_triangles(physics->assets, tp_world_store(physics->world), mesh, entity,
                              positions, indices);
        if (positions->len == 0 || !tp_body3d_is_dynamic(part->body)) {
            desc.size = part->place.scale;
            desc.triangles =
                (TpTriangles){tp_array_items(positions, TpVec3), tp_array_items(indices, uint32_t),
                              positions->len, indices->len};
            TpOdeShape *shape = tp_ode_shape_new(ode_of(physics), &desc);
            if (!shape)
                tp_complain(&physics->complaints, TP_COMPLAINT_3D_NO_MESH, entity);
            return shape;
        }
        tp_complain(&physics->complaints, TP_COMPLAINT_3D_DYNAMIC_MESH, entity);
        take_bounds(positions, &part->place, &desc);
    }
    if (!check_size(physics, &desc, entity) || !can_be_at(physics, desc.pose.position, entity))
        return NULL;
    part->radius = fminf(desc.size.x, fminf(desc.size.y, desc.size.z)) / 2;
    if (part->body && !collider->is_trigger)
        part->body->least_radius = fminf(part->body->least_radius, part->radius);
    return tp_ode_shape_new(ode_of(physics), &desc);
}

/* Returns whether its triangles may differ from those that were last taken. */
static bool follow_mesh(TpPhysics3D *physics, TpPart3D *part)
{
    const Mesh *mesh = tp_get(physics->world, part->member.entity, Mesh);
    Mesh now = mesh ? *mesh : (Mesh){.shape = UINT32_MAX};
    uint32_t models = physics->assets && now.model.handle
                          ? tp_assets_revision(physics->assets, TP_ASSET_MODEL)
                          : 0;
    bool differs = now.shape != part->mesh.shape || now.model.handle != part->mesh.model.handle ||
                   now.node.handle != part->mesh.node.handle || models != part->models;
    part->mesh = now;
    part->models = models;
    return differs;
}

static void edit_part(TpPhysics3D *physics, TpPart3D *part, TpBody3D *body,
                      const Transform3D *place, const Collider3D *collider, bool has_new_mesh)
{
    TpEntity entity = part->member.entity;
    const Collider3D *old = &part->collider;
    bool keeps_shape = part->shape && !has_new_mesh && part->body == body &&
                       old->shape == collider->shape && old->is_trigger == collider->is_trigger &&
                       TP_SAME(old->size, collider->size) &&
                       TP_SAME(part->place.scale, place->scale) &&
                       !(collider->shape == TP_COLLIDER3D_MESH && tp_body3d_is_dynamic(body));
    TpOdePose pose = {tp_transform3d_point(place, collider->offset),
                      tp_quat_normalize(place->rotation)};
    bool has_place = can_be_at(physics, pose.position, entity);
    if (!keeps_shape || !has_place)
        clear_part(part);
    part->body = body;
    part->place = *place;
    memcpy(&part->collider, collider, sizeof *collider);
    part->friction = check_share(physics, collider->friction, MOST_FRICTION, entity);
    if (part->shape)
        tp_ode_place_shape(part->shape, pose);
    else if (has_place)
        part->shape = make_shape(physics, part, pose);

    part->is_edited = physics->is_disturbed = physics->is_unweighed = true;
    if (body) {
        tp_body3d_wake(body);
        body->is_unweighed = body->is_edited = true;
    }
}

TP_ALWAYS_INLINE void mark_part(TpPhysics3D *physics, TpPart3D *part, float bounciness)
{
    part->bounciness = bounciness;
    part->member.seen = physics->reading;
    physics->parts.seen++;
}

TP_ALWAYS_INLINE void see_part(TpPhysics3D *physics, TpEntity entity, TpBody3D *body,
                               const Transform3D *place, const Collider3D *collider,
                               const RigidBody3D *rigid)
{
    TpPart3D *part = tp_roster3d_find(&physics->parts, entity);
    bool is_new = !part;
    if (G_UNLIKELY(is_new))
        part = enrol(&physics->parts, entity, sizeof *part);
    bool has_new_mesh = collider->shape == TP_COLLIDER3D_MESH && follow_mesh(physics, part);
    if (G_UNLIKELY(is_new || has_new_mesh || part->body != body || !TP_SAME(part->place, *place) ||
                   !TP_SAME(part->collider, *collider)))
        edit_part(physics, part, body, place, collider, has_new_mesh);
    mark_part(physics, part,
              body    ? body->bounciness
              : rigid ? check_share(physics, rigid->bounciness, 1, entity)
                      : 0);
}

/* The collider on a body's own entity, of whose place only the scale can change. */
TP_ALWAYS_INLINE void see_own_part(TpPhysics3D *physics, TpBody3D *body, const Collider3D *collider)
{
    TpPart3D *part = tp_roster3d_find(&physics->parts, body->member.entity);
    if (G_LIKELY(part && part->body == body && collider->shape != TP_COLLIDER3D_MESH &&
                 TP_SAME(part->place.scale, body->place.scale) &&
                 TP_SAME(part->collider, *collider)))
        mark_part(physics, part, body->bounciness);
    else
        see_part(physics, body->member.entity, body,
                 &(Transform3D){{0}, TP_NO_ROTATION, body->place.scale}, collider, NULL);
}

/* After the bodies of its ancestors. */
static void see_part_in_tree(TpPhysics3D *physics, TpEntity entity, const Collider3D *collider)
{
    const TpWorld *world = physics->world;
    TpEntity mover = tp_mover3d_of(world, entity);
    TpBody3D *body = tp_roster3d_find(&physics->bodies, mover);
    if (mover && (!body || body->member.seen != physics->reading))
        return;
    Transform3D place = tp_transform3d_at(0, 0, 0);
    for (TpEntity each = entity; each != mover; each = tp_parent(world, each)) {
        const Transform3D *outer = tp_get(world, each, Transform3D);
        place = outer ? tp_transform3d_compose(outer, &place) : place;
    }
    if (body && mover == entity)
        place.scale = body->place.scale;
    else if (body)
        place = tp_transform3d_compose(&(Transform3D){.scale = body->place.scale}, &place);
    see_part(physics, entity, body, &place, collider, tp_get(world, entity, RigidBody3D));
}

/* The world */

/* The colliders of roots come along, while their bodies are at hand. */
static void read_rows(TpPhysics3D *physics, const TpRows *rows, bool are_children)
{
    const Transform3D *transforms = tp_column(rows, Transform3D);
    const RigidBody3D *rigids = tp_column(rows, RigidBody3D);
    const Collider3D *colliders = are_children ? NULL : tp_column(rows, Collider3D);
    for (uint32_t i = 0; i < rows->count; i++) {
        TpEntity entity = tp_rows_entity(rows, i);
        if (i + AHEAD < rows->count) {
            TpEntity soon = tp_rows_entity(rows, i + AHEAD);
            tp_fetch_record(tp_roster3d_at(&physics->bodies, soon), offsetof(TpBody3D, checked));
            tp_fetch_record(tp_roster3d_at(&physics->parts, soon), offsetof(TpPart3D, mesh));
        }
        const RigidBody3D *rigid = rigids ? &rigids[i] : NULL;
        if (moves(rigid)) {
            TpBody3D *body = see_body(physics, entity, &transforms[i], rigid, are_children);
            if (body && colliders)
                see_own_part(physics, body, &colliders[i]);
        } else if (colliders) {
            see_part(physics, entity, NULL, &transforms[i], &colliders[i], rigid);
        }
    }
}

static bool are_children(const TpRows *rows)
{
    return rows->count > 0 && tp_parent(rows->world, tp_rows_entity(rows, 0)) != 0;
}

static void drop_all_unseen(TpPhysics3D *physics)
{
    physics->is_unweighed |= physics->parts.seen != physics->parts.all->len;
    drop_unseen(physics, &physics->parts, clear_part);
    drop_unseen(physics, &physics->bodies, clear_body);
}

static void begin_reading(TpPhysics3D *physics)
{
    physics->reading++;
    physics->bodies.seen = physics->parts.seen = 0;
    physics->most_depth = 0;
}

static void warn_of_unplaced(TpPhysics3D *physics, const TpRows *rows)
{
    if (rows->count > 0)
        tp_complain(&physics->complaints, TP_COMPLAINT_3D_NO_TRANSFORM, tp_rows_entity(rows, 0));
}

void tp_physics3d_sync(TpPhysics3D *physics)
{
    begin_reading(physics);
    TpRows rows = tp_query(physics->world, .with = {TP_ID(RigidBody3D)});
    while (tp_rows_next(&rows)) {
        if (tp_column(&rows, Transform3D))
            read_rows(physics, &rows, are_children(&rows));
        else
            warn_of_unplaced(physics, &rows);
    }
    rows = tp_query(physics->world, .with = {TP_ID(Collider3D)});
    while (tp_rows_next(&rows)) {
        if (!tp_column(&rows, Transform3D)) {
            warn_of_unplaced(physics, &rows);
        } else if (are_children(&rows)) {
            const Collider3D *colliders = tp_column(&rows, Collider3D);
            for (uint32_t i = 0; i < rows.count; i++)
                see_part_in_tree(physics, tp_rows_entity(&rows, i), &colliders[i]);
        } else if (!tp_column(&rows, RigidBody3D)) {
            read_rows(physics, &rows, false);
        }
    }
    drop_all_unseen(physics);
    for (guint i = 0; physics->is_unweighed && i < physics->bodies.all->len; i++)
        weigh(physics->bodies.all->pdata[i]);
    physics->is_unweighed = false;
}

TpBody3D *tp_physics3d_read_tree(TpPhysics3D *physics, TpEntity entity)
{
    const TpWorld *world = physics->world;
    const Transform3D *transform = tp_get(world, entity, Transform3D);
    const RigidBody3D *rigid = tp_get(world, entity, RigidBody3D);
    if (!transform || !moves(rigid) || rigid->is_kinematic)
        return NULL;
    TpBody3D *body = see_body(physics, entity, transform, rigid, tp_parent(world, entity) != 0);
    for (TpEntity each = entity; body && each; each = tp_tree_next(world, entity, each)) {
        const Collider3D *collider = tp_get(world, each, Collider3D);
        if (collider && tp_has(world, each, Transform3D) && tp_mover3d_of(world, each) == entity)
            see_part_in_tree(physics, each, collider);
    }
    if (body)
        weigh(body);
    return body;
}

void tp_physics3d_drop_all(TpPhysics3D *physics)
{
    begin_reading(physics);
    drop_all_unseen(physics);
}
