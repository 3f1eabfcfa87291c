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

/* False for a NaN too. */
static inline bool tp_vec2_within(TpVec2 a, float limit)
{
    return fabsf(a.x) <= limit && fabsf(a.y) <= limit;
}
