#include "render/quads.h"

#define DIGIT_BITS 11
#define DIGITS (1u << DIGIT_BITS)

void tp_quads_init(TpQuads *list)
{
    *list = (TpQuads){.batches = g_array_new(false, false, sizeof(TpBatch)),
                      .clips = g_array_new(false, false, sizeof(TpBatch))};
}

void tp_quads_clear(TpQuads *list)
{
    g_free(list->depths);
    g_free(list->sheets);
    g_free(list->keys[0]);
    g_free(list->keys[1]);
    g_array_unref(list->batches);
    g_array_unref(list->clips);
}

static void look_at(TpQuads *list, TpRect visible)
{
    list->centre = (TpVec2){visible.x + visible.width / 2, visible.y + visible.height / 2};
    list->reach = (TpVec2){visible.width / 2, visible.height / 2};
}

void tp_quads_begin(TpQuads *list, TpQuad *memory, uint32_t capacity, TpRect visible)
{
    if (capacity > list->room) {
        list->room = capacity;
        list->depths = g_renew(TpDepth, list->depths, capacity);
        list->sheets = g_renew(TpSheet, list->sheets, capacity);
        list->keys[0] = g_renew(uint64_t, list->keys[0], capacity);
        list->keys[1] = g_renew(uint64_t, list->keys[1], capacity);
    }
    list->quads = memory;
    list->capacity = capacity;
    list->count = list->extents = list->all_sheets = list->last_depth = 0;
    list->overlay = UINT32_MAX;
    list->reordered = false;
    g_array_set_size(list->clips, 0);
    look_at(list, visible);
}

void tp_quads_add(TpQuads *list, const TpQuad *quad, TpSheet sheet, TpDepth depth)
{
    if (!tp_quad_in_view(quad, list->centre, list->reach))
        return;
    uint32_t index = list->count++;
    if (index >= list->capacity)
        return;
    list->quads[index] = *quad;
    list->depths[index] = depth;
    list->sheets[index] = sheet;
    list->extents |= quad->extent;
    list->all_sheets |= sheet;
    list->reordered |= depth < list->last_depth && index < list->overlay;
    list->last_depth = depth;
}

void tp_quads_begin_overlay(TpQuads *list)
{
    list->overlay = list->count;
}

void tp_quads_clip(TpQuads *list, TpRect clip)
{
    GArray *clips = list->clips;
    const TpRect *last = clips->len ? &g_array_index(clips, TpBatch, clips->len - 1).clip : NULL;
    if (last && last->x == clip.x && last->y == clip.y && last->width == clip.width &&
        last->height == clip.height)
        return;
    TpBatch start = {TP_SCREEN, .first = list->count, .clip = clip};
    g_array_append_val(clips, start);
    look_at(list, clip);
}

/* Sorting. A key is a word to sort by, above a quad's index. */

static void sort_digit(TpQuads *list, uint32_t count, unsigned shift)
{
    uint64_t *from = list->keys[0];
    uint64_t *to = list->keys[1];
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % DIGITS + 1]++;
    for (unsigned digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
    list->keys[0] = to;
    list->keys[1] = from;
}

/* A stable radix sort of keys[0] by one half of the depths, over the bits in which they differ. */
static void sort_by(TpQuads *list, uint32_t count, unsigned half)
{
    uint64_t *keys = list->keys[0];
    uint32_t differing = 0;
    uint32_t previous = 0;
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = list->depths[(uint32_t)keys[i]] >> 32 * half;
        keys[i] = (uint64_t)word << 32 | (uint32_t)keys[i];
        differing |= word ^ (uint32_t)(list->depths[0] >> 32 * half);
        sorted &= previous <= word;
        previous = word;
    }
    while (!sorted && differing) {
        unsigned shift = __builtin_ctz(differing);
        sort_digit(list, count, 32 + shift);
        differing &= ~((DIGITS - 1) << shift);
    }
}

static inline uint32_t index_at(const TpQuads *list, uint32_t place)
{
    return list->reordered && place < list->overlay ? (uint32_t)list->keys[0][place] : place;
}

static uint32_t first_before_sand(const TpQuads *list)
{
    TpDepth sand = tp_depth(0, INT16_MIN, 0);
    uint32_t low = 0;
    for (uint32_t high = list->overlay; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (list->depths[index_at(list, middle)] < sand)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `batch` has the stratum, the first quad and the clip. */
static void add_batches(TpQuads *list, TpBatch batch, uint32_t end)
{
    bool mixed = list->all_sheets > TP_ATLAS_SHEET;
    for (uint32_t place = batch.first; mixed && place < end; place++) {
        TpSheet sheet = list->sheets[index_at(list, place)];
        if (sheet && batch.sheet && sheet != batch.sheet) {
            batch.count = place - batch.first;
            g_array_append_val(list->batches, batch);
            batch.first = place;
        }
        batch.sheet = sheet ?: batch.sheet;
    }
    batch.count = end - batch.first;
    batch.sheet = batch.sheet ?: TP_ATLAS_SHEET;
    if (batch.count > 0)
        g_array_append_val(list->batches, batch);
}

void tp_quads_sort(TpQuads *list, uint32_t *order)
{
    list->count = MIN(list->count, list->capacity);
    uint32_t count = list->overlay = MIN(list->overlay, list->count);
    if (list->reordered) {
        for (uint32_t i = 0; i < count; i++)
            list->keys[0][i] = i;
        sort_by(list, count, 0);
        sort_by(list, count, 1);
        for (uint32_t i = 0; i < count; i++)
            order[i] = (uint32_t)list->keys[0][i];
    }

    uint32_t sand = first_before_sand(list);
    g_array_set_size(list->batches, 0);
    add_batches(list, (TpBatch){TP_BEHIND_SAND}, sand);
    add_batches(list, (TpBatch){TP_BEFORE_SAND, .first = sand}, count);
    TpBatch batch = {TP_OVERLAY, .first = count};
    for (guint i = 0; i < list->clips->len; i++) {
        TpBatch next = g_array_index(list->clips, TpBatch, i);
        next.first = MIN(next.first, list->count);
        add_batches(list, batch, next.first);
        batch = next;
    }
    add_batches(list, batch, list->count);
}

/* Single quads */

/* The nearest whole number in a range; the lowest for a NaN. */
static int round_within(float value, int lowest, int highest)
{
    return value >= highest ? highest : value > lowest ? (int)lroundf(value) : lowest;
}

void tp_quad_show(TpQuad *quad, const TpRegion *region, TpRect rect)
{
    TpIVec2 from = {0};
    TpIVec2 size = region->size;
    if (rect.width > 0 && rect.height > 0) {
        from = (TpIVec2){round_within(rect.x, 0, size.x - 1), round_within(rect.y, 0, size.y - 1)};
        size = (TpIVec2){round_within(rect.x + rect.width - from.x, 1, size.x - from.x),
                         round_within(rect.y + rect.height - from.y, 1, size.y - from.y)};
    }
    quad->origin = tp_quad_pair(region->origin) + tp_quad_pair(from);
    quad->extent = QUAD_NEAREST | tp_quad_pair((TpIVec2){size.x - 1, size.y - 1});
}

TpQuad tp_shape_quad(TpVec2 centre, float radius, unsigned form, TpColor fill, TpColor outline,
                     float outline_width)
{
    uint32_t width =
        round_within(outline_width / radius * QUAD_OUTLINE_WHOLE, 0, QUAD_OUTLINE_WHOLE);
    TpQuad quad = {centre, {2 * radius, 2 * radius}, 0, fill};
    /* A pixel at the very middle is still partly inside an outline that fills the shape. */
    if (width == QUAD_OUTLINE_WHOLE)
        quad.color = outline;
    memcpy(&quad.origin, &outline, sizeof outline);
    quad.extent = QUAD_SHAPE | form | width << QUAD_OUTLINE_SHIFT;
    return quad;
}

TpQuad tp_line_quad(TpVec2 from, TpVec2 to, float width, TpColor color)
{
    TpVec2 way = {to.x - from.x, to.y - from.y};
    return (TpQuad){
        .position = {from.x + way.x / 2, from.y + way.y / 2},
        .size = {hypotf(way.x, way.y) + width, width},
        .rotation = atan2f(way.y, way.x) * (float)(180 / G_PI),
        .color = color,
        .extent = QUAD_SHAPE | QUAD_CAPSULE,
    };
}
