#include <stdlib.h>
#include <string.h>
#include <tephra/raster.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static size_t count_of(TpIVec2 size)
{
    return (size_t)size.x * size.y;
}

TpRaster tp_raster_new(TpIVec2 size)
{
    return (TpRaster){size, size.x, g_new0(uint32_t, MAX(count_of(size), 1))};
}

TpRaster tp_raster_cut(const TpRaster *raster, TpArea area)
{
    TpRaster cut = tp_raster_new((TpIVec2){area.width, area.height});
    tp_raster_put(&cut, raster, (TpIVec2){-area.x, -area.y});
    return cut;
}

void tp_raster_clear(TpRaster *raster)
{
    g_free(raster->values);
    *raster = (TpRaster){0};
}

TpArea tp_area_between(TpIVec2 corner, TpIVec2 opposite)
{
    return (TpArea){MIN(corner.x, opposite.x), MIN(corner.y, opposite.y),
                    abs(corner.x - opposite.x) + 1, abs(corner.y - opposite.y) + 1};
}

TpArea tp_area_clip(TpArea area, TpArea to)
{
    TpArea both = {MAX(area.x, to.x), MAX(area.y, to.y)};
    both.width = MIN(area.x + area.width, to.x + to.width) - both.x;
    both.height = MIN(area.y + area.height, to.y + to.height) - both.y;
    return both.width > 0 && both.height > 0 ? both : (TpArea){0};
}

TpRaster tp_raster_part(const TpRaster *raster, TpArea area)
{
    area = tp_area_clip(area, tp_raster_area(raster));
    return (TpRaster){{area.width, area.height},
                      raster->stride,
                      area.width ? tp_raster_at(raster, area.x, area.y) : NULL};
}

static TpArea covered(const TpRaster *raster, const TpRaster *by, TpIVec2 at)
{
    return tp_area_clip((TpArea){at.x, at.y, by->size.x, by->size.y}, tp_raster_area(raster));
}

void tp_raster_put(TpRaster *raster, const TpRaster *from, TpIVec2 at)
{
    TpArea area = covered(raster, from, at);
    for (int y = area.y; y < area.y + area.height; y++)
        memcpy(tp_raster_at(raster, area.x, y), tp_raster_at(from, area.x - at.x, y - at.y),
               area.width * sizeof(uint32_t));
}

/* Strokes */

static bool is_blank(const TpRaster *raster)
{
    for (int y = 0; y < raster->size.y; y++) {
        for (int x = 0; x < raster->size.x; x++) {
            if (*tp_raster_at(raster, x, y))
                return false;
        }
    }
    return true;
}

static void dab(TpRaster *raster, const TpRaster *brush, TpIVec2 at, bool erases)
{
    TpArea area = covered(raster, brush, at);
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            uint32_t value = *tp_raster_at(brush, x - at.x, y - at.y);
            if (value || erases)
                *tp_raster_at(raster, x, y) = value;
        }
    }
}

void tp_raster_lay(TpRaster *raster, const TpRaster *from, TpIVec2 at)
{
    dab(raster, from, at, false);
}

/* Bresenham's line. */
void tp_raster_stroke(TpRaster *raster, const TpRaster *brush, TpIVec2 from, TpIVec2 to)
{
    bool erases = is_blank(brush);
    TpIVec2 span = {abs(to.x - from.x), abs(to.y - from.y)};
    TpIVec2 step = {to.x < from.x ? -1 : 1, to.y < from.y ? -1 : 1};
    for (int error = span.x - span.y;;) {
        dab(raster, brush, from, erases);
        if (from.x == to.x && from.y == to.y)
            return;
        int twice = 2 * error;
        if (twice >= -span.y) {
            error -= span.y;
            from.x += step.x;
        }
        if (twice <= span.x) {
            error += span.x;
            from.y += step.y;
        }
    }
}

void tp_raster_draw(TpRaster *raster, uint32_t value, int width, TpIVec2 from, TpIVec2 to)
{
    g_auto(TpRaster) brush = tp_raster_new((TpIVec2){width, width});
    for (int i = 0; i < width * width; i++)
        brush.values[i] = value;
    int half = (width - 1) / 2;
    tp_raster_stroke(raster, &brush, (TpIVec2){from.x - half, from.y - half},
                     (TpIVec2){to.x - half, to.y - half});
}

/* Patterns */

static int wrap(int place, int period)
{
    return (place % period + period) % period;
}

static void repeat(TpRaster *raster, const TpRaster *pattern, TpIVec2 origin, TpArea area)
{
    area = tp_area_clip(area, tp_raster_area(raster));
    for (int y = area.y; y < area.y + area.height; y++) {
        const uint32_t *row = tp_raster_at(pattern, 0, wrap(y - origin.y, pattern->size.y));
        int column = wrap(area.x - origin.x, pattern->size.x);
        for (int x = area.x; x < area.x + area.width; x++) {
            *tp_raster_at(raster, x, y) = row[column++];
            column = column < pattern->size.x ? column : 0;
        }
    }
}

void tp_raster_fill(TpRaster *raster, const TpRaster *pattern, TpArea area)
{
    repeat(raster, pattern, (TpIVec2){area.x, area.y}, area);
}

void tp_raster_outline(TpRaster *raster, const TpRaster *pattern, TpArea area, int thickness)
{
    const TpArea sides[] = {
        {area.x, area.y, area.width, thickness},
        {area.x, area.y + area.height - thickness, area.width, thickness},
        {area.x, area.y, thickness, area.height},
        {area.x + area.width - thickness, area.y, thickness, area.height},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        repeat(raster, pattern, (TpIVec2){area.x, area.y}, tp_area_clip(sides[i], area));
}

typedef struct {
    TpRaster *raster;
    uint32_t old;
    bool *reached; /* the pattern may hold the old value too */
    GArray *seeds; /* TpIVec2 */
} Flood;

static bool is_open(const Flood *flood, int x, int y)
{
    const TpRaster *raster = flood->raster;
    return tp_area_holds(tp_raster_area(raster), (TpIVec2){x, y}) &&
           *tp_raster_at(raster, x, y) == flood->old &&
           !flood->reached[(size_t)y * raster->size.x + x];
}

/* A seed for each open run in a part of a row. */
static void sow(Flood *flood, int left, int end, int y)
{
    bool was_open = false;
    for (int x = left; x < end; x++) {
        bool open = is_open(flood, x, y);
        if (open && !was_open)
            g_array_append_vals(flood->seeds, &(TpIVec2){x, y}, 1);
        was_open = open;
    }
}

void tp_raster_flood(TpRaster *raster, const TpRaster *pattern, TpIVec2 start)
{
    g_autofree bool *reached = g_new0(bool, count_of(raster->size) + 1);
    g_autoptr(GArray) seeds = g_array_new(FALSE, FALSE, sizeof(TpIVec2));
    Flood flood = {raster, tp_raster_get(raster, start), reached, seeds};
    g_array_append_val(seeds, start);
    while (seeds->len > 0) {
        TpIVec2 seed = g_array_index(seeds, TpIVec2, seeds->len - 1);
        g_array_set_size(seeds, seeds->len - 1);
        if (!is_open(&flood, seed.x, seed.y))
            continue;
        int left = seed.x, end = seed.x + 1;
        while (is_open(&flood, left - 1, seed.y))
            left--;
        while (is_open(&flood, end, seed.y))
            end++;
        memset(reached + (size_t)seed.y * raster->size.x + left, true, end - left);
        repeat(raster, pattern, start, (TpArea){left, seed.y, end - left, 1});
        sow(&flood, left, end, seed.y - 1);
        sow(&flood, left, end, seed.y + 1);
    }
}

/* Text */

char *tp_raster_to_base64(const TpRaster *raster)
{
    g_auto(TpRaster) packed = tp_raster_cut(raster, tp_raster_area(raster));
    return g_base64_encode((const void *)packed.values, count_of(packed.size) * sizeof(uint32_t));
}

bool tp_raster_from_base64(TpRaster *raster, TpIVec2 size, const char *text, GError **error)
{
    size_t bytes = 0;
    g_autofree void *values = g_base64_decode(text, &bytes);
    if (MIN(size.x, size.y) < 1 || bytes != count_of(size) * sizeof(uint32_t))
        return tp_fail(error, TP_ERROR_INVALID,
                       "%zu bytes in base64 are not %d x %d values of four bytes", bytes, size.x,
                       size.y);
    *raster = (TpRaster){size, size.x, g_steal_pointer(&values)};
    return true;
}
