/* Arithmetic on TpVec2. */
#pragma once

#include <math.h>
#include <tephra/values.h>

static inline TpVec2 tp_vec2_add(TpVec2 a, TpVec2 b)
{
    return (TpVec2){a.x + b.x, a.y + b.y};
}

static inline TpVec2 tp_vec2_subtract(TpVec2 a, TpVec2 b)
{
    return (TpVec2){a.x - b.x, a.y - b.y};
}

static inline TpVec2 tp_vec2_scale(TpVec2 a, float factor)
{
    return (TpVec2){a.x * factor, a.y * factor};
}

/* a + b * factor */
static inline TpVec2 tp_vec2_add_scaled(TpVec2 a, TpVec2 b, float factor)
{
    return tp_vec2_add(a, tp_vec2_scale(b, factor));
}

static inline float tp_vec2_dot(TpVec2 a, TpVec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float tp_vec2_length(TpVec2 a)
{
    return sqrtf(tp_vec2_dot(a, a));
}

static inline float tp_vec2_distance(TpVec2 a, TpVec2 b)
{
    return tp_vec2_length(tp_vec2_subtract(a, b));
}

/* `a` at a share of 0, and `b` at 1. */
static inline TpVec2 tp_vec2_mix(TpVec2 a, TpVec2 b, float share)
{
    return tp_vec2_add_scaled(a, tp_vec2_subtract(b, a), share);
}

static inline float tp_vec2_cross(TpVec2 a, TpVec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline bool tp_vec2_equal(TpVec2 a, TpVec2 b)
{
    return a.x == b.x && a.y == b.y;
}

static inline bool tp_vec2_is_zero(TpVec2 a)
{
    return a.x == 0 && a.y == 0;
}

/* Zero if it has no direction. */
static inline TpVec2 tp_vec2_normalize(TpVec2 a)
{
    float length = tp_vec2_length(a);
    return isnormal(length) ? (TpVec2){a.x / length, a.y / length} : (TpVec2){0};
}

#define TP_RADIANS_PER_DEGREE 0.017453292519943295f

/* Angles are degrees, anticlockwise from +X. */

static inline TpVec2 tp_vec2_from_angle(float degrees)
{
    return (TpVec2){cosf(degrees * TP_RADIANS_PER_DEGREE), sinf(degrees * TP_RADIANS_PER_DEGREE)};
}

/* From -180 to 180. */
static inline float tp_vec2_angle(TpVec2 a)
{
    return atan2f(a.y, a.x) / TP_RADIANS_PER_DEGREE;
}

static inline TpVec2 tp_vec2_rotate(TpVec2 a, float degrees)
{
    TpVec2 turn = tp_vec2_from_angle(degrees);
    return (TpVec2){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}
