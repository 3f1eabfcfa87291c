/* Vectors and rotations for gameplay in 3D. Space is right-handed: X is right, Y is up, and
 * forward is -Z. Angles are degrees, anticlockwise as seen from the tip of the axis. */
#pragma once

#include <math.h>
#include <tephra/values.h>

#define TP_RIGHT ((TpVec3){1, 0, 0})
#define TP_UP ((TpVec3){0, 1, 0})
#define TP_FORWARD ((TpVec3){0, 0, -1})
#define TP_NO_ROTATION ((TpQuat){0, 0, 0, 1})

static inline TpVec3 tp_vec3_add(TpVec3 a, TpVec3 b)
{
    return (TpVec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline TpVec3 tp_vec3_subtract(TpVec3 a, TpVec3 b)
{
    return (TpVec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline TpVec3 tp_vec3_scale(TpVec3 vector, float factor)
{
    return (TpVec3){vector.x * factor, vector.y * factor, vector.z * factor};
}

/* a + b * factor */
static inline TpVec3 tp_vec3_add_scaled(TpVec3 a, TpVec3 b, float factor)
{
    return tp_vec3_add(a, tp_vec3_scale(b, factor));
}

/* Part by part. */
static inline TpVec3 tp_vec3_multiply(TpVec3 a, TpVec3 b)
{
    return (TpVec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline float tp_vec3_dot(TpVec3 a, TpVec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline TpVec3 tp_vec3_cross(TpVec3 a, TpVec3 b)
{
    return (TpVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float tp_vec3_length(TpVec3 vector)
{
    return sqrtf(tp_vec3_dot(vector, vector));
}

static inline float tp_vec3_distance(TpVec3 a, TpVec3 b)
{
    return tp_vec3_length(tp_vec3_subtract(a, b));
}

/* Zero stays zero. */
static inline TpVec3 tp_vec3_normalize(TpVec3 vector)
{
    float length = tp_vec3_length(vector);
    return length > 0 ? tp_vec3_scale(vector, 1 / length) : vector;
}

static inline TpVec3 tp_vec3_mix(TpVec3 from, TpVec3 to, float share)
{
    return tp_vec3_add_scaled(from, tp_vec3_subtract(to, from), share);
}

/* Four zeros, as in an initialiser that leaves the rotation out, give no rotation. The functions
 * below expect rotations of unit length; those of <tephra/transform3d.h> see to that themselves. */
static inline TpQuat tp_quat_normalize(TpQuat q)
{
    float squares = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (!(squares > 1e-30f && squares < 1e30f))
        return TP_NO_ROTATION;
    float factor = 1 / sqrtf(squares);
    return (TpQuat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

static inline TpQuat tp_quat_inverse(TpQuat q)
{
    return (TpQuat){-q.x, -q.y, -q.z, q.w};
}

/* Turns by `b`, and then by `a`. */
static inline TpQuat tp_quat_multiply(TpQuat a, TpQuat b)
{
    return (TpQuat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                    a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                    a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                    a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline TpVec3 tp_quat_rotate(TpQuat q, TpVec3 vector)
{
    TpVec3 axis = {q.x, q.y, q.z};
    TpVec3 twice = tp_vec3_scale(tp_vec3_cross(axis, vector), 2);
    return tp_vec3_add(tp_vec3_add(vector, tp_vec3_scale(twice, q.w)), tp_vec3_cross(axis, twice));
}

/* The axis may have any length. */
TpQuat tp_quat_around(TpVec3 axis, float degrees);

/* Roll about Z, then pitch about X, then yaw about Y; the angles are {pitch, yaw, roll}. */
TpQuat tp_quat_from_angles(TpVec3 degrees);
TpVec3 tp_quat_to_angles(TpQuat q);

/* Turns TP_FORWARD to `direction`, and stays upright. */
TpQuat tp_quat_looking(TpVec3 direction);

/* The short way round, at an even speed. */
TpQuat tp_quat_mix(TpQuat from, TpQuat to, float share);
