#include "physics/rigid/joints.h"

typedef struct {
    TpEntity entity;
    Joint joint; /* as it was when it was made, but with no motor */
    uint32_t body;
    uint32_t other;
    uint32_t handle;
    uint32_t stamp;
} Record;

static Record *record_at(const TpJoints *joints, uint32_t index)
{
    return &g_array_index(joints->table.elements, Record, index);
}

void tp_joints_init(TpJoints *joints, TpBodies *bodies, TpBox2d *box2d)
{
    *joints = (TpJoints){bodies, box2d, tp_box2d_add_body(box2d, TP_BOX2D_STATIC, (TpVec2){0}, 0)};
    tp_table_init(&joints->table, sizeof(Record));
}

void tp_joints_clear(TpJoints *joints)
{
    tp_table_clear(&joints->table);
}

static void untie(TpJoints *joints, Record *record)
{
    if (record->handle)
        tp_box2d_remove_joint(joints->box2d, record->handle);
    record->handle = 0;
}

void tp_joints_release(TpJoints *joints, const uint32_t *handles, uint32_t count)
{
    if (count == 0 || joints->table.seen == 0)
        return;
    g_autoptr(GHashTable) going = g_hash_table_new(g_int_hash, g_int_equal);
    for (uint32_t i = 0; i < count; i++)
        g_hash_table_add(going, (void *)&handles[i]);
    for (guint i = 1; i < joints->table.elements->len; i++) {
        Record *record = record_at(joints, i);
        if (g_hash_table_contains(going, &record->body) ||
            g_hash_table_contains(going, &record->other))
            untie(joints, record);
    }
}

/* The body that carries an entity, or else the terrain. */
static const TpBody *body_of(const TpBodies *bodies, TpEntity entity)
{
    for (; entity; entity = tp_parent(bodies->world, entity)) {
        const TpBody *body = tp_body_at(bodies, tp_bodies_find(bodies, entity));
        if (body->traits.kind != TP_BODY_STATIC ||
            (body->entity && !tp_parent(bodies->world, entity)))
            return body;
    }
    return tp_body_at(bodies, TP_TERRAIN);
}

static TpVec2 world_point(TpBodies *bodies, TpEntity entity, TpVec2 point, TpEntity culprit)
{
    Transform place = tp_world_transform(bodies->world, entity);
    return tp_vector_or_zero(bodies, tp_transform_point(&place, point), culprit);
}

static void tie(TpJoints *joints, Record *record)
{
    TpBodies *bodies = joints->bodies;
    const Joint *joint = &record->joint;
    TpEntity entity = record->entity;
    Transform axes = tp_world_transform(bodies->world, entity);
    axes.position = (TpVec2){0};
    TpVec2 axis = tp_vec2_normalize(
        tp_vector_or_zero(bodies, tp_transform_point(&axes, joint->axis), entity));
    record->handle = tp_box2d_add_joint(
        joints->box2d,
        &(TpBox2dJoint){
            .kind = MIN(joint->kind, TP_BOX2D_WELD),
            .body = record->body,
            .other = record->other,
            .anchor = world_point(bodies, entity, joint->anchor, entity),
            .other_anchor = world_point(bodies, joint->other, joint->other_anchor, entity),
            .axis = tp_vec2_is_zero(axis) ? (TpVec2){1, 0} : axis,
            .length = tp_number_or(bodies, joint->length, 0, entity),
            .limits = tp_vector_or_zero(bodies, joint->limits, entity),
            .frequency = tp_number_or(bodies, joint->frequency, 0, entity),
            .damping = tp_number_or(bodies, joint->damping, 0, entity),
            .collide = joint->collide,
        });
}

static void read_joint(TpJoints *joints, TpEntity entity, const Joint *joint)
{
    TpBodies *bodies = joints->bodies;
    uint32_t index = tp_table_find(&joints->table, entity, sizeof(Record));
    if (!index)
        index = tp_table_add(&joints->table, entity);
    Record *record = record_at(joints, index);
    record->stamp = joints->stamp;
    joints->table.seen++;

    /* What was tied to an entity that has been destroyed comes loose. */
    const TpBody *body = body_of(bodies, entity);
    const TpBody *other = body_of(bodies, joint->other);
    bool is_loose = joint->other && !tp_alive(bodies->world, joint->other);
    if (is_loose || body == other || (!tp_body_is_dynamic(body) && !tp_body_is_dynamic(other))) {
        if (!is_loose)
            tp_complain(&bodies->complaints, TP_COMPLAINT_JOINT_BODIES, entity);
        untie(joints, record);
        return;
    }

    /* A motor can change without the rest pose being lost. */
    Joint still;
    memcpy(&still, joint, sizeof still);
    still.motor_speed = still.motor_force = 0;
    uint32_t handles[] = {body->handle ? body->handle : joints->ground,
                          other->handle ? other->handle : joints->ground};
    if (!record->handle || record->body != handles[0] || record->other != handles[1] ||
        !tp_same_bytes(&record->joint, &still, sizeof still)) {
        untie(joints, record);
        memcpy(&record->joint, &still, sizeof still);
        record->body = handles[0];
        record->other = handles[1];
        tie(joints, record);
    }
    tp_box2d_set_motor(joints->box2d, record->handle,
                       tp_number_or(bodies, joint->motor_speed, 0, entity),
                       tp_number_or(bodies, joint->motor_force, 0, entity));
}

void tp_joints_read(TpJoints *joints)
{
    joints->stamp++;
    joints->table.seen = 0;
    TpRows rows = tp_query(joints->bodies->world, .with = {TP_ID(Joint)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++)
            read_joint(joints, tp_rows_entity(&rows, i), &tp_column(&rows, Joint)[i]);
    }
    for (guint i = 1; i < joints->table.elements->len && !tp_table_all_seen(&joints->table); i++) {
        Record *record = record_at(joints, i);
        if (record->entity && record->stamp != joints->stamp) {
            untie(joints, record);
            tp_table_remove(&joints->table, i);
        }
    }
}
