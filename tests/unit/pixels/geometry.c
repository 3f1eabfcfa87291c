/* From bitmaps to outlines, convex pieces and boxes. */
#include "physics/pixels/outline.h"

#include <math.h>

#define MAX_SIDE 48

/* Areas are counted exactly, as twice the square of a point's unit. */
#define CELL_AREA (2 * TP_POINTS_PER_CELL * TP_POINTS_PER_CELL)

typedef struct {
    TpBitmap bitmap;
    uint8_t cells[MAX_SIDE * MAX_SIDE];
} Picture;

typedef enum {
    NOISE,
    SINGLE_PIXELS,
    CHECKERBOARD,
    RINGS,
    BLOBS,
    STRIPES,
    PATTERN_COUNT
} Pattern;

static void draw_random(Picture *picture, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int limit = seed % 50 == 0 ? MAX_SIDE : 20;
    TpIVec2 size = {g_rand_int_range(random, 1, limit + 1), g_rand_int_range(random, 1, limit + 1)};
    picture->bitmap = (TpBitmap){size, picture->cells};
    double share = g_rand_double_range(random, 0.3, 0.95);
    double flaws = g_rand_boolean(random) ? 0 : g_rand_double_range(random, 0, 0.08);
    double period = g_rand_double_range(random, 1, 4);
    double a = g_rand_double_range(random, -1, 1);
    double b = g_rand_double_range(random, -1, 1);
    Pattern pattern = g_rand_int_range(random, 0, PATTERN_COUNT);
    for (int y = 0; y < size.y; y++) {
        for (int x = 0; x < size.x; x++) {
            const bool solid[PATTERN_COUNT] = {
                [NOISE] = g_rand_double(random) < share,
                [SINGLE_PIXELS] = g_rand_double(random) < 0.04,
                [CHECKERBOARD] = (x / (int)period + y / (int)period) % 2,
                [RINGS] = (int)(hypot(x - size.x / 2.0 + a, y - size.y / 2.0 + b) / period) % 2,
                [BLOBS] = sin(x * a + y * 0.2) + sin(y * b + period) > -0.5,
                [STRIPES] = (int)floor((x * a + y * b) / period) % 2,
            };
            picture->cells[y * size.x + x] = solid[pattern] != (g_rand_double(random) < flaws);
        }
    }
}

/* From the top row down, with '#' for a solid cell. */
static void draw(Picture *picture, int width, const char *rows)
{
    int height = strlen(rows) / width;
    picture->bitmap = (TpBitmap){{width, height}, picture->cells};
    for (int i = 0; rows[i]; i++)
        picture->cells[(height - 1 - i / width) * width + i % width] = rows[i] == '#';
}

static int64_t count_cells(const TpBitmap *bitmap)
{
    int64_t count = 0;
    for (int i = 0; i < bitmap->size.x * bitmap->size.y; i++)
        count += bitmap->cells[i] != 0;
    return count;
}

static int64_t polygon_area(const TpIVec2 *points, uint32_t count)
{
    int64_t area = 0;
    for (uint32_t i = 2; i < count; i++)
        area += tp_bend(points[0], points[i - 1], points[i]);
    return area;
}

static const TpIVec2 *points_of(const TpOutline *outline, guint contour, uint32_t *count)
{
    const TpContour *found = &g_array_index(outline->contours, TpContour, contour);
    *count = found->count;
    return &g_array_index(outline->points, TpIVec2, found->first);
}

static int64_t outline_area(const TpOutline *outline)
{
    int64_t area = 0;
    for (guint i = 0; i < outline->contours->len; i++) {
        uint32_t count;
        const TpIVec2 *points = points_of(outline, i, &count);
        area += polygon_area(points, count);
    }
    return area;
}

/* Counts, for each cell, the pieces that hold a point beside its centre that is on no edge. */
static void paint_piece(const TpConvex *piece, TpIVec2 size, uint8_t *covered)
{
    TpIVec2 low = piece->points[0];
    TpIVec2 high = low;
    for (uint32_t i = 1; i < piece->count; i++) {
        low = (TpIVec2){MIN(low.x, piece->points[i].x), MIN(low.y, piece->points[i].y)};
        high = (TpIVec2){MAX(high.x, piece->points[i].x), MAX(high.y, piece->points[i].y)};
    }
    for (int y = low.y / TP_POINTS_PER_CELL; y * TP_POINTS_PER_CELL < high.y; y++) {
        for (int x = low.x / TP_POINTS_PER_CELL; x * TP_POINTS_PER_CELL < high.x; x++) {
            bool inside = true;
            for (uint32_t i = 0; i < piece->count; i++) {
                TpIVec2 a = piece->points[i];
                TpIVec2 b = piece->points[(i + 1) % piece->count];
                inside &= (b.x - a.x) * ((y + 0.5003) * TP_POINTS_PER_CELL - a.y) >
                          (b.y - a.y) * ((x + 0.5 + G_PI * 1e-4) * TP_POINTS_PER_CELL - a.x);
            }
            covered[y * size.x + x] += inside;
        }
    }
}

/* The pieces are convex, do not overlap, and have the outline's area. Fills `covered`. */
static guint check_pieces(const TpOutline *outline, TpIVec2 size, uint8_t *covered)
{
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(TpConvex));
    tp_outline_pieces(outline, pieces);
    memset(covered, 0, (size_t)size.x * size.y);
    int64_t area = 0;
    for (guint i = 0; i < pieces->len; i++) {
        const TpConvex *piece = &g_array_index(pieces, TpConvex, i);
        uint32_t count = piece->count;
        g_assert_true(count >= 3 && count <= TP_CONVEX_POINTS);
        for (uint32_t j = 0; j < count; j++) {
            g_assert_cmpint(tp_bend(piece->points[j], piece->points[(j + 1) % count],
                                    piece->points[(j + 2) % count]),
                            >, 0);
        }
        area += polygon_area(piece->points, count);
        paint_piece(piece, size, covered);
    }
    g_assert_cmpint(area, ==, outline_area(outline));
    for (int i = 0; i < size.x * size.y; i++)
        g_assert_cmpint(covered[i], <=, 1);
    return pieces->len;
}

static void check_boxes(const TpBitmap *bitmap)
{
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(TpCellBox));
    tp_bitmap_boxes(bitmap, 0, boxes);
    uint8_t covered[MAX_SIDE * MAX_SIDE] = {0};
    for (guint i = 0; i < boxes->len; i++) {
        TpCellBox box = g_array_index(boxes, TpCellBox, i);
        for (int y = box.start.y; y < box.end.y; y++) {
            for (int x = box.start.x; x < box.end.x; x++)
                covered[y * bitmap->size.x + x]++;
        }
    }
    size_t size = (size_t)bitmap->size.x * bitmap->size.y;
    g_assert_cmpmem(covered, size, bitmap->cells, size);
}

/* A cell may change sides only if one of the other sort is within two cells of it. */
static void check_strays(const TpBitmap *bitmap, const uint8_t *covered)
{
    for (int i = 0; i < bitmap->size.x * bitmap->size.y; i++) {
        bool excused = covered[i] == bitmap->cells[i];
        for (int near = 0; near < 25 && !excused; near++) {
            excused = covered[i] == tp_bitmap_solid(bitmap, i % bitmap->size.x + near % 5 - 2,
                                                    i / bitmap->size.x + near / 5 - 2);
        }
        g_assert_true(excused);
    }
}

static void test_random_bitmaps(void)
{
    g_auto(TpOutline) outline;
    tp_outline_init(&outline);
    for (uint32_t seed = 0; seed < (g_test_slow() ? 1000000 : 10000); seed++) {
        Picture picture;
        draw_random(&picture, seed);
        const TpBitmap *bitmap = &picture.bitmap;
        size_t size = (size_t)bitmap->size.x * bitmap->size.y;
        int64_t area = count_cells(bitmap) * CELL_AREA;
        uint8_t covered[MAX_SIDE * MAX_SIDE];
        check_boxes(bitmap);

        tp_outline_trace(&outline, bitmap, 0);
        g_assert_cmpint(outline_area(&outline), ==, area);
        check_pieces(&outline, bitmap->size, covered);
        g_assert_cmpmem(covered, size, bitmap->cells, size);

        tp_outline_simplify(&outline);
        check_pieces(&outline, bitmap->size, covered);
        check_strays(bitmap, covered);
        g_assert_cmpint(ABS(outline_area(&outline) - area), <=, area / 50);
    }
}

static void check_simplified(int width, const char *rows, guint contours, guint points,
                             guint pieces)
{
    Picture picture;
    draw(&picture, width, rows);
    g_auto(TpOutline) outline;
    tp_outline_init(&outline);
    tp_outline_trace(&outline, &picture.bitmap, 0);
    tp_outline_simplify(&outline);
    g_assert_cmpuint(outline.contours->len, ==, contours);
    g_assert_cmpuint(outline.points->len, ==, points);
    g_assert_cmpint(outline_area(&outline), ==, count_cells(&picture.bitmap) * CELL_AREA);
    uint8_t covered[MAX_SIDE * MAX_SIDE];
    g_assert_cmpuint(check_pieces(&outline, picture.bitmap.size, covered), <=, pieces);
}

static void test_plain_shapes_stay_exact(void)
{
    check_simplified(1, ".", 0, 0, 0);
    check_simplified(1, "#", 1, 4, 1);
    check_simplified(24, "########################", 1, 4, 1);
    check_simplified(3, "#.#.#.#.#", 5, 20, 5);
    check_simplified(4, "#####..##..#####", 2, 8, 5);
}

static void test_disc_has_few_pieces(void)
{
    Picture picture = {{{MAX_SIDE, MAX_SIDE}, picture.cells}};
    for (int i = 0; i < MAX_SIDE * MAX_SIDE; i++)
        picture.cells[i] = hypot(i % MAX_SIDE - 23.5, floor(i / 48.0) - 23.5) < 24;
    g_auto(TpOutline) outline;
    tp_outline_init(&outline);
    tp_outline_trace(&outline, &picture.bitmap, 0);
    g_assert_cmpuint(outline.points->len, >, 100);
    tp_outline_simplify(&outline);
    g_assert_cmpuint(outline.points->len, <=, 24);
    uint8_t covered[MAX_SIDE * MAX_SIDE];
    g_assert_cmpuint(check_pieces(&outline, picture.bitmap.size, covered), <=, 6);
}

/* Traces one tile of a bitmap. Returns its share of the area, and counts its loose ends: up where
 * a contour starts, and down where one ends. */
static int64_t trace_tile(const TpBitmap *whole, TpIVec2 corner, int side, int *loose_ends)
{
    int wide = side + 2 * TP_SEAM_MARGIN;
    corner = (TpIVec2){corner.x - TP_SEAM_MARGIN, corner.y - TP_SEAM_MARGIN};
    Picture tile = {{{wide, wide}, tile.cells}};
    for (int i = 0; i < wide * wide; i++)
        tile.cells[i] = tp_bitmap_solid(whole, corner.x + i % wide, corner.y + i / wide);
    g_auto(TpOutline) outline;
    tp_outline_init(&outline);
    tp_outline_trace(&outline, &tile.bitmap, TP_SEAM_MARGIN);

    TpIVec2 origin = {-corner.x * TP_POINTS_PER_CELL, -corner.y * TP_POINTS_PER_CELL};
    int64_t area = 0;
    for (guint c = 0; c < outline.contours->len; c++) {
        uint32_t count;
        const TpIVec2 *points = points_of(&outline, c, &count);
        bool is_loop = g_array_index(outline.contours, TpContour, c).is_loop;
        for (uint32_t i = 0; i + !is_loop < count; i++)
            area += tp_bend(origin, points[i], points[(i + 1) % count]);
    }
    tp_outline_simplify(&outline);
    for (guint c = 0; c < outline.contours->len; c++) {
        uint32_t count;
        const TpIVec2 *points = points_of(&outline, c, &count);
        for (int end = 0; end < 2 && !g_array_index(outline.contours, TpContour, c).is_loop;
             end++) {
            TpIVec2 point = points[end ? count - 1 : 0];
            loose_ends[(point.y - origin.y) / TP_POINTS_PER_CELL * (MAX_SIDE + 1) +
                       (point.x - origin.x) / TP_POINTS_PER_CELL] += end ? -1 : 1;
        }
    }
    return area;
}

static void test_tiles_join(void)
{
    const int side = 7;
    for (uint32_t seed = 0; seed < 1000; seed++) {
        Picture picture;
        draw_random(&picture, seed);
        int loose_ends[(MAX_SIDE + 1) * (MAX_SIDE + 1)] = {0};
        int64_t area = 0;
        for (int y = 0; y < picture.bitmap.size.y; y += side) {
            for (int x = 0; x < picture.bitmap.size.x; x += side)
                area += trace_tile(&picture.bitmap, (TpIVec2){x, y}, side, loose_ends);
        }
        g_assert_cmpint(area, ==, count_cells(&picture.bitmap) * CELL_AREA);
        for (size_t i = 0; i < G_N_ELEMENTS(loose_ends); i++)
            g_assert_cmpint(loose_ends[i], ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/geometry/plain-shapes-stay-exact", test_plain_shapes_stay_exact);
    g_test_add_func("/geometry/disc-has-few-pieces", test_disc_has_few_pieces);

    g_test_add_func("/geometry/tiles-join", test_tiles_join);
    g_test_add_func("/geometry/random-bitmaps", test_random_bitmaps);
    return g_test_run();
}
