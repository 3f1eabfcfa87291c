/* A grid of 32-bit values, and the shapes that are painted in one. The values are tiles, colours or
 * materials; 0 is none. Places count from the top left, and whatever falls outside is clipped.
 * The game makes its edits with these, and an editor its previews, so the two agree. */
#pragma once

#include <tephra/error.h>
#include <tephra/values.h>

/* Of any coordinate or side that is passed in, so that no sum overflows. */
#define TP_RASTER_REACH (1 << 24)

typedef struct {
    TpIVec2 size;
    size_t stride; /* values from one row to the next */
    uint32_t *values;
} TpRaster;

typedef struct {
    int32_t x, y, width, height;
} TpArea;

/* These two own their values. The first's are 0. */
TpRaster tp_raster_new(TpIVec2 size);
TpRaster tp_raster_cut(const TpRaster *raster, TpArea area);
void tp_raster_clear(TpRaster *raster);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpRaster, tp_raster_clear)

/* A view of the part of `area` that is inside. */
TpRaster tp_raster_part(const TpRaster *raster, TpArea area);

/* A view of one value, as a brush or a pattern. */
static inline TpRaster tp_raster_of(uint32_t *value)
{
    return (TpRaster){{1, 1}, 1, value};
}

static inline TpArea tp_raster_area(const TpRaster *raster)
{
    return (TpArea){0, 0, raster->size.x, raster->size.y};
}

static inline bool tp_area_holds(TpArea area, TpIVec2 at)
{
    return at.x >= area.x && at.y >= area.y && at.x - area.x < area.width &&
           at.y - area.y < area.height;
}

static inline uint32_t *tp_raster_at(const TpRaster *raster, int x, int y)
{
    return raster->values + y * raster->stride + x;
}

/* 0 outside. */
static inline uint32_t tp_raster_get(const TpRaster *raster, TpIVec2 at)
{
    return tp_area_holds(tp_raster_area(raster), at) ? *tp_raster_at(raster, at.x, at.y) : 0;
}

/* Both corners are in it. */
TpArea tp_area_between(TpIVec2 corner, TpIVec2 opposite);
TpArea tp_area_clip(TpArea area, TpArea to);

/* Replaces the values under `from`, whose top left goes to `at`. */
void tp_raster_put(TpRaster *raster, const TpRaster *from, TpIVec2 at);

/* The same, but a 0 leaves what is under it. */
void tp_raster_lay(TpRaster *raster, const TpRaster *from, TpIVec2 at);

/* Drags a brush's top left along a line. A brush of nothing but 0 erases; in any other, a 0 leaves
 * what is under it. */
void tp_raster_stroke(TpRaster *raster, const TpRaster *brush, TpIVec2 from, TpIVec2 to);

/* The same with the middle of a square of one value. */
void tp_raster_draw(TpRaster *raster, uint32_t value, int width, TpIVec2 from, TpIVec2 to);

/* Repeats a pattern from the top left of `area`: over all of it, or only over a border. */
void tp_raster_fill(TpRaster *raster, const TpRaster *pattern, TpArea area);
void tp_raster_outline(TpRaster *raster, const TpRaster *pattern, TpArea area, int thickness);

/* The same from `start`, over all of the same value that it reaches by their sides. */
void tp_raster_flood(TpRaster *raster, const TpRaster *pattern, TpIVec2 start);

/* Four bytes a value, the lowest first. Reading fails unless the text has exactly `size`. */
char *tp_raster_to_base64(const TpRaster *raster);
bool tp_raster_from_base64(TpRaster *raster, TpIVec2 size, const char *text, GError **error);

/* A colour as a value. One that is wholly clear is 0. */
static inline uint32_t tp_color_value(TpColor color)
{
    return color.a ? color.r | color.g << 8 | color.b << 16 | (uint32_t)color.a << 24 : 0;
}

static inline TpColor tp_value_color(uint32_t value)
{
    return (TpColor){value & 0xff, value >> 8 & 0xff, value >> 16 & 0xff, value >> 24};
}
