#include <tephra/vector3d.h>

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

static float to_degrees(double radians)
{
    return (float)(remainder(radians, 2 * M_PI) * (180 / M_PI));
}

/* From the half sum and half difference of yaw and roll. Straight up or down only one of the two is
 * decided, and the roll is taken as 0. */
TpVec3 tp_quat_to_angles(TpQuat q)
{
    double x = q.x, y = q.y, z = q.z, w = q.w;
    double up = hypot(w + x, y - z);
    double down = hypot(w - x, y + z);
    double difference = atan2(y - z, w + x);
    double sum = down > 1e-6 * up ? atan2(y + z, w - x) : difference;
    difference = up > 1e-6 * down ? difference : sum;
    double pitch = up + down > 0 ? 2 * atan2(up, down) - M_PI_2 : 0;
    return (TpVec3){to_degrees(pitch), to_degrees(sum + difference), to_degrees(sum - difference)};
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
