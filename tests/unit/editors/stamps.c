#include "paint/tile-set.h"

#include <string.h>

#define ASSERT_STAMP(stamp, width, ...)                                                     \
    do {                                                                                    \
        const uint32_t expected[] = {__VA_ARGS__};                                          \
        g_assert_cmpint((stamp).size.x, ==, (width));                                       \
        g_assert_cmpmem((stamp).values, sizeof(uint32_t) * (stamp).size.x * (stamp).size.y, \
                        expected, sizeof expected);                                         \
    } while (0)

static void test_turns(void)
{
    const uint32_t quarter = TP_TRANSPOSE | TP_FLIP_X, half = TP_FLIP_X | TP_FLIP_Y;
    TpRaster stamp = {{3, 2}, 3, (uint32_t[]){1, 2, 3, 4, 0, 6 | TP_FLIP_X}};
    g_auto(TpRaster) across = tp_stamp_turned(&stamp, TP_TURN_ACROSS);
    ASSERT_STAMP(across, 3, 3 | TP_FLIP_X, 2 | TP_FLIP_X, 1 | TP_FLIP_X, 6, 0, 4 | TP_FLIP_X);
    g_auto(TpRaster) once = tp_stamp_turned(&stamp, TP_TURN_CLOCKWISE);
    ASSERT_STAMP(once, 2, 4 | quarter, 1 | quarter, 0, 2 | quarter, 6 | quarter | TP_FLIP_Y,
                 3 | quarter);

    g_auto(TpRaster) twice = tp_stamp_turned(&once, TP_TURN_CLOCKWISE);
    g_auto(TpRaster) both = tp_stamp_turned(&across, TP_TURN_DOWN);
    ASSERT_STAMP(twice, 3, 6 | TP_FLIP_Y, 0, 4 | half, 3 | half, 2 | half, 1 | half);
    g_assert_cmpmem(both.values, sizeof(uint32_t[6]), twice.values, sizeof(uint32_t[6]));
}

/* It must neither go round for ever nor leak through a corner. */
static void test_flood_with_the_old_value(void)
{
    TpRaster map = {{4, 3}, 4, (uint32_t[]){0, 0, 0, 9, 0, 0, 9, 0, 0, 9, 0, 0}};
    tp_raster_flood(&map, &(TpRaster){{2, 1}, 2, (uint32_t[]){0, 5}}, (TpIVec2){1, 1});
    ASSERT_STAMP(map, 4, 5, 0, 5, 9, 5, 0, 9, 0, 5, 9, 0, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stamps/turns", test_turns);
    g_test_add_func("/stamps/flood-with-the-old-value", test_flood_with_the_old_value);
    return g_test_run();
}
