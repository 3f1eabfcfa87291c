#include <tephra/maths3d.h>

#define RADIANS ((float)(M_PI / 180))

TpQuat tp_quat_around(TpVec3 axis, float degrees)
{
    float half = degrees * RADIANS / 2;
    TpVec3 part = tp_vec3_scale(tp_vec3_normalize(axis), sinf(half));
    return tp_quat_normalize((TpQuat){part.x, part.y, part.z, cosf(half)});
}

TpQuat tp_quat_from_angles(TpVec3 degrees)
{
    TpQuat yaw = tp_quat_around(TP_UP, degrees.y);
    TpQuat pitch = tp_quat_around(TP_RIGHT, degrees.x);
    TpQuat roll = tp_quat_around((TpVec3){0, 0, 1}, degrees.z);
    return tp_quat_multiply(yaw, tp_quat_multiply(pitch, roll));
}

TpVec3 tp_quat_to_angles(TpQuat q)
{
    TpVec3 right = tp_quat_rotate(q, TP_RIGHT);
    TpVec3 up = tp_quat_rotate(q, TP_UP);
    TpVec3 back = tp_quat_rotate(q, (TpVec3){0, 0, 1});
    float level = hypotf(back.x, back.z);
    TpVec3 angles = {atan2f(-back.y, level), atan2f(back.x, back.z), atan2f(right.y, up.y)};
    /* Straight up or down, yaw and roll are about one axis. */
    if (level < 1e-4f)
        angles = (TpVec3){angles.x, atan2f(-right.z, right.x), 0};
    return tp_vec3_scale(angles, 1 / RADIANS);
}

TpQuat tp_quat_looking(TpVec3 direction)
{
    float level = hypotf(direction.x, direction.z);
    float yaw = level > 0 ? atan2f(-direction.x, -direction.z) : 0;
    return tp_quat_from_angles((TpVec3){atan2f(direction.y, level) / RADIANS, yaw / RADIANS, 0});
}

TpQuat tp_quat_mix(TpQuat from, TpQuat to, float share)
{
    float cosine = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w;
    float a = 1 - share, b = share;
    /* Within a few degrees, the chord is as good as the arc. */
    if (fabsf(cosine) < 0.999f) {
        float angle = acosf(fabsf(cosine));
        a = sinf(a * angle);
        b = sinf(b * angle);
    }
    b = cosine < 0 ? -b : b;
    return tp_quat_normalize((TpQuat){from.x * a + to.x * b, from.y * a + to.y * b,
                                      from.z * a + to.z * b, from.w * a + to.w * b});
}
