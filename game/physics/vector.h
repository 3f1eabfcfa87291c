/* What the solvers need besides <tephra/vector.h>. */
#pragma once

#include <tephra/vector.h>

/* False for a NaN too. */
static inline bool tp_vec2_within(TpVec2 a, float limit)
{
    return fabsf(a.x) <= limit && fabsf(a.y) <= limit;
}

/* An angle as its cosine and sine. */
static inline TpVec2 tp_turn(float degrees)
{
    return degrees == 0 ? (TpVec2){1, 0} : tp_vec2_from_angle(degrees);
}

static inline TpVec2 tp_vec2_turn(TpVec2 a, TpVec2 turn)
{
    return (TpVec2){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

/* One instruction each, where fminf() is a call. If either is not a number they give `b`. */
static inline float tp_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float tp_max(float a, float b)
{
    return a > b ? a : b;
}

static inline float tp_clamp(float value, float least, float most)
{
    return tp_min(tp_max(value, least), most);
}

/* An upright box. */
typedef struct {
    TpVec2 min;
    TpVec2 max;
} TpBox;

/* Joined with any box, it gives that box. */
#define TP_NO_BOX ((TpBox){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline TpBox tp_box_around(TpVec2 centre, TpVec2 half)
{
    return (TpBox){tp_vec2_subtract(centre, half), tp_vec2_add(centre, half)};
}

static inline TpBox tp_box_from_rect(TpRect rect)
{
    return (TpBox){{rect.x, rect.y}, {rect.x + rect.width, rect.y + rect.height}};
}

static inline TpRect tp_box_to_rect(TpBox box)
{
    return (TpRect){box.min.x, box.min.y, box.max.x - box.min.x, box.max.y - box.min.y};
}

static inline TpVec2 tp_box_centre(TpBox box)
{
    return tp_vec2_scale(tp_vec2_add(box.min, box.max), 0.5f);
}

static inline TpVec2 tp_box_half(TpBox box)
{
    return tp_vec2_scale(tp_vec2_subtract(box.max, box.min), 0.5f);
}

static inline TpBox tp_box_grow(TpBox box, float border)
{
    return (TpBox){{box.min.x - border, box.min.y - border},
                   {box.max.x + border, box.max.y + border}};
}

static inline TpBox tp_box_move(TpBox box, TpVec2 motion)
{
    return (TpBox){tp_vec2_add(box.min, motion), tp_vec2_add(box.max, motion)};
}

static inline TpBox tp_box_join(TpBox a, TpBox b)
{
    return (TpBox){{tp_min(a.min.x, b.min.x), tp_min(a.min.y, b.min.y)},
                   {tp_max(a.max.x, b.max.x), tp_max(a.max.y, b.max.y)}};
}

/* Inside out if they do not overlap. */
static inline TpBox tp_box_common(TpBox a, TpBox b)
{
    return (TpBox){{tp_max(a.min.x, b.min.x), tp_max(a.min.y, b.min.y)},
                   {tp_min(a.max.x, b.max.x), tp_min(a.max.y, b.max.y)}};
}

/* All that it covers on its way. */
static inline TpBox tp_box_sweep(TpBox box, TpVec2 motion)
{
    return tp_box_join(box, tp_box_move(box, motion));
}

/* Touching counts. */
static inline bool tp_boxes_overlap(TpBox a, TpBox b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}
