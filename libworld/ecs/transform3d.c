#include <tephra/transform3d.h>

TP_COMPONENT(Transform3D, TP_FIELD(position, .unit = "m", .short_names = "x|y|z"),
             TP_FIELD(rotation, .initial = {0, 0, 0, 1}, .help = "A quaternion: x, y, z, w"),
             TP_FIELD(scale, .initial = {1, 1, 1}));

static TpVec3 divide(TpVec3 a, TpVec3 b)
{
    return (TpVec3){b.x != 0 ? a.x / b.x : 0, b.y != 0 ? a.y / b.y : 0, b.z != 0 ? a.z / b.z : 0};
}

/* What a rotation looks like in the mirrors of a negative scale. */
static TpQuat mirror(TpQuat rotation, TpVec3 scale)
{
    TpVec3 sign = {scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1};
    return (TpQuat){rotation.x * sign.y * sign.z, rotation.y * sign.x * sign.z,
                    rotation.z * sign.x * sign.y, rotation.w};
}

TpVec3 tp_transform3d_point(const Transform3D *transform, TpVec3 point)
{
    TpVec3 scaled = tp_vec3_multiply(point, transform->scale);
    return tp_vec3_add(transform->position,
                       tp_quat_rotate(tp_quat_normalize(transform->rotation), scaled));
}

TpVec3 tp_transform3d_point_back(const Transform3D *transform, TpVec3 point)
{
    TpQuat back = tp_quat_inverse(tp_quat_normalize(transform->rotation));
    return divide(tp_quat_rotate(back, tp_vec3_subtract(point, transform->position)),
                  transform->scale);
}

Transform3D tp_transform3d_compose(const Transform3D *parent, const Transform3D *local)
{
    return (Transform3D){
        .position = tp_transform3d_point(parent, local->position),
        .rotation = tp_quat_multiply(tp_quat_normalize(parent->rotation),
                                     mirror(tp_quat_normalize(local->rotation), parent->scale)),
        .scale = tp_vec3_multiply(parent->scale, local->scale),
    };
}

Transform3D tp_transform3d_within(const Transform3D *parent, const Transform3D *outer)
{
    TpQuat back = tp_quat_inverse(tp_quat_normalize(parent->rotation));
    return (Transform3D){
        .position = tp_transform3d_point_back(parent, outer->position),
        .rotation =
            mirror(tp_quat_multiply(back, tp_quat_normalize(outer->rotation)), parent->scale),
        .scale = divide(outer->scale, parent->scale),
    };
}

void tp_transform3d_turn(Transform3D *transform, TpVec3 axis, float degrees)
{
    transform->rotation =
        tp_quat_multiply(tp_quat_around(axis, degrees), tp_quat_normalize(transform->rotation));
}

void tp_transform3d_look_at(Transform3D *transform, TpVec3 target)
{
    transform->rotation = tp_quat_looking(tp_vec3_subtract(target, transform->position));
}

/* From the entity outwards, so that the position is exact under any scale. */
Transform3D tp_world_transform3d(const TpWorld *world, TpEntity entity)
{
    Transform3D place = tp_transform3d_at(0, 0, 0);
    for (TpEntity each = entity; each; each = tp_parent(world, each)) {
        const Transform3D *outer = tp_get(world, each, Transform3D);
        if (outer)
            place = tp_transform3d_compose(outer, &place);
    }
    return place;
}
