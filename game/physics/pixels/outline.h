/* From cells to shapes: outlines, their simplification, convex pieces and boxes.
 *
 * Points are whole numbers of half cells, from the bitmap's bottom left corner. So every test is
 * exact, and no result depends on rounding. Solid cells are on the left as an outline is walked:
 * it goes anticlockwise round a shape and clockwise round a hole. Outlines never cross. They touch,
 * point on point, where two cells meet only at a corner. */
#pragma once

#include <glib.h>
#include <tephra/values.h>

#define TP_POINTS_PER_CELL 2

/* From the bottom row up. A cell that is not 0 is solid, and all beyond the bitmap is empty. */
typedef struct {
    TpIVec2 size;
    const uint8_t *cells;
} TpBitmap;

static inline bool tp_bitmap_solid(const TpBitmap *bitmap, int x, int y)
{
    return x >= 0 && y >= 0 && x < bitmap->size.x && y < bitmap->size.y &&
           bitmap->cells[y * bitmap->size.x + x];
}

typedef struct {
    uint32_t first, count; /* of the points; a loop does not repeat its first */
    bool is_loop;
} TpContour;

typedef struct {
    GArray *points;   /* TpIVec2 */
    GArray *contours; /* TpContour */
    uint32_t cells;   /* that were traced */
} TpOutline;

void tp_outline_init(TpOutline *outline);
void tp_outline_clear(TpOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpOutline, tp_outline_clear)

/* Follows the sides of the cells exactly. Cells within `margin` of the bitmap's border belong to a
 * neighbour: a contour that reaches them ends where the neighbour's starts. With no margin, all
 * contours are loops. */
#define TP_SEAM_MARGIN 1
void tp_outline_trace(TpOutline *outline, const TpBitmap *bitmap, int margin);

/* Turns stairs into slopes. A contour strays by at most a cell and a half, and keeps its ends. The
 * whole area changes by at most TP_AREA_TOLERANCE of itself. */
#define TP_AREA_TOLERANCE 0.02
void tp_outline_simplify(TpOutline *outline);

#define TP_CONVEX_POINTS 8

/* Anticlockwise, and no three points are in line. */
typedef struct {
    uint32_t count;
    TpIVec2 points[TP_CONVEX_POINTS];
} TpConvex;

/* Replaces `pieces` with convex ones that cover exactly what the loops enclose. The time grows
 * with the square of the number of points. */
void tp_outline_pieces(const TpOutline *outline, GArray *pieces);

/* In cells; `end` is just beyond it. */
typedef struct {
    TpIVec2 start, end;
} TpCellBox;

/* Replaces `boxes` with ones that cover exactly the solid cells inside the margin. */
void tp_bitmap_boxes(const TpBitmap *bitmap, int margin, GArray *boxes);

/* Twice the area of the triangle; positive if the way from `a` over `b` to `c` turns left. */
static inline int64_t tp_bend(TpIVec2 a, TpIVec2 b, TpIVec2 c)
{
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static inline bool tp_same_point(TpIVec2 a, TpIVec2 b)
{
    return a.x == b.x && a.y == b.y;
}

static inline int64_t tp_distance_squared(TpIVec2 a, TpIVec2 b)
{
    return (int64_t)(b.x - a.x) * (b.x - a.x) + (int64_t)(b.y - a.y) * (b.y - a.y);
}

/* The ends count. */
static inline bool tp_on_segment(TpIVec2 a, TpIVec2 b, TpIVec2 point)
{
    return point.x >= MIN(a.x, b.x) && point.x <= MAX(a.x, b.x) && point.y >= MIN(a.y, b.y) &&
           point.y <= MAX(a.y, b.y) && tp_bend(a, b, point) == 0;
}
