/* Marching squares. The four cells round a corner say which side of which cell comes next, so the
 * sides are chained as they are found. Where two cells meet only at a corner the way turns left,
 * which keeps them apart. */
#include "physics/pixels/outline.h"

/* The side of a solid cell that is walked in a direction: the bottom one is walked to the right. */
typedef struct {
    int x, y;
    unsigned direction;
} Side;

static const TpIVec2 steps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
static const TpIVec2 starts[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

enum {
    BACKWARDS = -1,
    FORWARDS = 1
};

typedef struct {
    const TpBitmap *bitmap;
    int margin;
    uint8_t *unwalked; /* for each cell, a bit for each direction */
    TpOutline *outline;
} Tracer;

void tp_outline_init(TpOutline *outline)
{
    outline->points = g_array_new(false, false, sizeof(TpIVec2));
    outline->contours = g_array_new(false, false, sizeof(TpContour));
}

void tp_outline_clear(TpOutline *outline)
{
    g_clear_pointer(&outline->points, g_array_unref);
    g_clear_pointer(&outline->contours, g_array_unref);
}

static TpIVec2 outwards(unsigned direction)
{
    return steps[(direction + 3) % 4];
}

static Side march(const TpBitmap *bitmap, Side side, int way)
{
    int x = side.x + way * steps[side.direction].x;
    int y = side.y + way * steps[side.direction].y;
    TpIVec2 out = outwards(side.direction);
    if (!tp_bitmap_solid(bitmap, x, y))
        return (Side){side.x, side.y, (side.direction + 4 + way) % 4};
    if (!tp_bitmap_solid(bitmap, x + out.x, y + out.y))
        return (Side){x, y, side.direction};
    return (Side){x + out.x, y + out.y, (side.direction + 4 - way) % 4};
}

static TpIVec2 start_of(Side side)
{
    return (TpIVec2){(side.x + starts[side.direction].x) * TP_POINTS_PER_CELL,
                     (side.y + starts[side.direction].y) * TP_POINTS_PER_CELL};
}

static bool is_ours(const Tracer *tracer, Side side)
{
    TpIVec2 size = tracer->bitmap->size;
    return MIN(side.x, side.y) >= tracer->margin &&
           MIN(size.x - side.x, size.y - side.y) > tracer->margin;
}

/* Returns false for a side that has been walked, or is a neighbour's. */
static bool take(Tracer *tracer, Side side)
{
    uint8_t *unwalked = &tracer->unwalked[side.y * tracer->bitmap->size.x + side.x];
    bool taken = *unwalked & 1u << side.direction;
    *unwalked &= ~(1u << side.direction);
    return taken;
}

static void add_point(Tracer *tracer, TpIVec2 point)
{
    g_array_append_val(tracer->outline->points, point);
}

static void walk(Tracer *tracer, Side side, bool is_loop)
{
    const TpBitmap *bitmap = tracer->bitmap;
    TpContour contour = {.first = tracer->outline->points->len, .is_loop = is_loop};
    Side last = march(bitmap, side, BACKWARDS);
    if (!is_loop && last.direction == side.direction)
        add_point(tracer, start_of(side));
    for (; take(tracer, side); last = side, side = march(bitmap, side, FORWARDS)) {
        if (side.direction != last.direction)
            add_point(tracer, start_of(side));
    }
    if (!is_loop)
        add_point(tracer, start_of(side));
    contour.count = tracer->outline->points->len - contour.first;
    g_array_append_val(tracer->outline->contours, contour);
}

static void find_sides(Tracer *tracer)
{
    const TpBitmap *bitmap = tracer->bitmap;
    for (int y = tracer->margin; y < bitmap->size.y - tracer->margin; y++) {
        for (int x = tracer->margin; x < bitmap->size.x - tracer->margin; x++) {
            if (!bitmap->cells[y * bitmap->size.x + x])
                continue;
            tracer->outline->cells++;
            tracer->unwalked[y * bitmap->size.x + x] =
                15 ^
                (tp_bitmap_solid(bitmap, x, y - 1) | tp_bitmap_solid(bitmap, x + 1, y) << 1 |
                 tp_bitmap_solid(bitmap, x, y + 1) << 2 | tp_bitmap_solid(bitmap, x - 1, y) << 3);
        }
    }
}

static void walk_all(Tracer *tracer, bool loops)
{
    int width = tracer->bitmap->size.x;
    int count = width * tracer->bitmap->size.y;
    for (int cell = 0; cell < count; cell++) {
        for (unsigned direction = 0; tracer->unwalked[cell] >> direction; direction++) {
            Side side = {cell % width, cell / width, direction};
            if ((tracer->unwalked[cell] & 1u << direction) &&
                (loops || !is_ours(tracer, march(tracer->bitmap, side, BACKWARDS))))
                walk(tracer, side, loops);
        }
    }
}

void tp_outline_trace(TpOutline *outline, const TpBitmap *bitmap, int margin)
{
    outline->cells = 0;
    g_array_set_size(outline->points, 0);
    g_array_set_size(outline->contours, 0);
    g_autofree uint8_t *unwalked = g_malloc0_n(bitmap->size.x, bitmap->size.y);
    Tracer tracer = {bitmap, margin, unwalked, outline};
    find_sides(&tracer);
    if (margin > 0)
        walk_all(&tracer, false);
    walk_all(&tracer, true);
}

/* A run of cells makes the box below it taller if that is exactly as wide. Every top is then as
 * long as it can be, which is what bodies slide on. */
void tp_bitmap_boxes(const TpBitmap *bitmap, int margin, GArray *boxes)
{
    g_array_set_size(boxes, 0);
    g_autofree uint32_t *starting_at = g_new0(uint32_t, bitmap->size.x); /* a box's index + 1 */
    int right = bitmap->size.x - margin;
    for (int y = margin; y < bitmap->size.y - margin; y++) {
        const uint8_t *row = bitmap->cells + (size_t)y * bitmap->size.x;
        for (int x = margin, end; x < right; x = end + 1) {
            for (end = x; end < right && row[end];)
                end++;
            if (end == x)
                continue;
            TpCellBox *below =
                starting_at[x] ? &g_array_index(boxes, TpCellBox, starting_at[x] - 1) : NULL;
            if (below && below->end.x == end && below->end.y == y) {
                below->end.y++;
            } else {
                g_array_append_vals(boxes, &(TpCellBox){{x, y}, {end, y + 1}}, 1);
                starting_at[x] = boxes->len;
            }
        }
    }
}
