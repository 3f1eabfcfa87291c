/* The solver's three stages, each alone. */
#include "physics/grid.h"
#include "physics/impulses.h"
#include "physics/narrow.h"

#include <math.h>

#define assert_near(value, expected) g_assert_cmpfloat_with_epsilon(value, expected, 2e-3)

static bool should_pair(const TpGridItem *a, const TpGridItem *b)
{
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->group != b->group && a->layer & b->mask && b->layer & a->mask;
}

static void test_grid_against_all_pairs(void)
{
    enum {
        COUNT = 500
    };
    static const float origins[] = {0, -1e6f, 3e11f};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TpGrid) grid = tp_grid_new();
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(TpPair));
    for (int round = 0; round < 20; round++) {
        TpGridItem items[COUNT];
        for (int i = 0; i < COUNT; i++) {
            float origin = origins[i % 50 < 2 ? 2 : i % 2];
            TpVec2 min = {origin + g_rand_int_range(random, -100, 100),
                          g_rand_int_range(random, -100, 100)};
            double largest = i % 10 ? 3 : 2 * round;
            TpVec2 max = {min.x + exp2(g_rand_double_range(random, -round, largest + 1)),
                          min.y + g_rand_int_range(random, 0, 12)};
            items[i] = (TpGridItem){min, max, 1 << i % 3, i % 7 ? ~0u : 1, i % 5 ? i : 0};
        }
        g_assert_true(tp_grid_find_pairs(grid, items, COUNT, UINT32_MAX, pairs));

        g_autofree uint8_t *found = g_malloc0(COUNT * COUNT);
        for (guint i = 0; i < pairs->len; i++) {
            TpPair pair = g_array_index(pairs, TpPair, i);
            found[pair.first * COUNT + pair.second]++;
        }
        for (int a = 0; a < COUNT; a++) {
            for (int b = 0; b < COUNT; b++)
                g_assert_cmpint(found[a * COUNT + b], ==,
                                a < b && should_pair(&items[a], &items[b]));
        }
        g_assert_cmpuint(pairs->len, >, 10);
    }
}

static void test_grid_limit(void)
{
    TpGridItem items[100] = {{{-1000, 0}, {1000, 1}, 1, 1, 0}};
    for (uint32_t i = 1; i < G_N_ELEMENTS(items); i++)
        items[i] = (TpGridItem){{0, 0}, {1, 1}, 1, 1, i};
    g_autoptr(TpGrid) grid = tp_grid_new();
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(TpPair));
    g_assert_false(tp_grid_find_pairs(grid, items, G_N_ELEMENTS(items), 99, pairs));
    g_assert_cmpuint(pairs->len, ==, 99);
    for (guint i = 0; i < pairs->len; i++)
        g_assert_cmpuint(g_array_index(pairs, TpPair, i).first, ==, 0);
    g_assert_true(tp_grid_find_pairs(grid, NULL, 0, 99, pairs));
    g_assert_cmpuint(pairs->len, ==, 0);
}

static TpSolid box(float x, float y)
{
    return (TpSolid){{x, y}, {10, 10}};
}

static TpSolid circle(float x, float y)
{
    return (TpSolid){{x, y}, .radius = 10};
}

static void expect_hit(TpSolid first, TpSolid second, TpVec2 motion, TpVec2 normal, float gap)
{
    for (int sign = 1; sign >= -1; sign -= 2) {
        TpHit hit;
        g_assert_true(tp_solids_meet(sign > 0 ? &first : &second, sign > 0 ? &second : &first,
                                     (TpVec2){sign * motion.x, sign * motion.y}, &hit));
        assert_near(hit.normal.x, sign * normal.x);
        assert_near(hit.normal.y, sign * normal.y);
        assert_near(hit.gap, gap);
    }
}

static void expect_miss(TpSolid first, TpSolid second, TpVec2 motion)
{
    g_assert_false(tp_solids_meet(&first, &second, motion, &(TpHit){0}));
}

static void test_boxes(void)
{
    /* It comes from above, though it would end up nearest to the side, or even beyond. */
    expect_hit(box(0, 0), box(19, 25), (TpVec2){0, -15}, (TpVec2){0, 1}, 5);
    expect_hit(box(0, 0), box(19, 25), (TpVec2){0, -500}, (TpVec2){0, 1}, 5);
    expect_hit(box(0, 0), box(-28, 22), (TpVec2){10, -10}, (TpVec2){-1, 0}, 8);
    expect_hit(box(0, 0), box(17, 2), (TpVec2){0}, (TpVec2){1, 0}, -3);
    expect_hit(box(0, 0), box(5, 20.004f), (TpVec2){0}, (TpVec2){0, 1}, 0);
    expect_miss(box(0, 0), box(0, 25), (TpVec2){0, -4});
    expect_miss(box(0, 0), box(0, 25), (TpVec2){0, 40});
    expect_miss(box(0, 0), box(-25, 20), (TpVec2){10, 0});
    expect_miss(box(0, 0), box(-45, 0), (TpVec2){45, 45});
}

static void test_circles(void)
{
    expect_hit(circle(0, 0), circle(9, 12), (TpVec2){0}, (TpVec2){0.6f, 0.8f}, -5);
    expect_hit(circle(0, 0), circle(0, 30), (TpVec2){0, -20}, (TpVec2){0, 1}, 10);
    expect_hit(circle(0, 0), circle(12, 17), (TpVec2){0, -9}, (TpVec2){0.6f, 0.8f}, 0.8f);
    expect_miss(circle(0, 0), circle(15, 15), (TpVec2){0});
    expect_miss(circle(0, 0), circle(21, 30), (TpVec2){0, -60});
    expect_hit(box(0, 0), circle(3, 24), (TpVec2){1, -9}, (TpVec2){0, 1}, 4);
    expect_hit(box(0, 0), circle(13, 14), (TpVec2){0}, (TpVec2){0.6f, 0.8f}, -5);
    expect_hit(box(0, 0), circle(1, -8), (TpVec2){0}, (TpVec2){0, -1}, -12);
    expect_miss(box(0, 0), circle(22, 22), (TpVec2){-4, -4});
}

static void test_impulses_by_mass(void)
{
    TpMass masses[] = {{{8, 5}, 1}, {{0, 0}, 1 / 3.0f}};
    TpConstraint contact = {0, 1, {1, 0}};
    tp_solve_impulses(masses, 2, &contact, 1, (TpVec2){0, 1});
    assert_near(masses[0].velocity.x, 2);
    assert_near(masses[1].velocity.x, 2);
    assert_near(masses[0].velocity.y, 5);
    assert_near(contact.impulse, 6);

    masses[1].velocity.x = 9;
    contact.impulse = 0;
    tp_solve_impulses(masses, 2, &contact, 1, (TpVec2){0, 1});
    assert_near(masses[1].velocity.x, 9);
}

static void test_heavy_on_light(void)
{
    TpMass masses[] = {{{0, 0}, 0}, {{0, -10}, 1}, {{0, -10}, 1e-4f}};
    TpConstraint contacts[] = {{2, 1, {0, -1}}, {0, 1, {0, 1}}};
    tp_solve_impulses(masses, 3, contacts, 2, (TpVec2){0, 1});
    for (int i = 0; i < 3; i++)
        g_assert_cmpfloat(masses[i].velocity.y, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/grid/against-all-pairs", test_grid_against_all_pairs);
    g_test_add_func("/grid/limit", test_grid_limit);
    g_test_add_func("/narrow/boxes", test_boxes);
    g_test_add_func("/narrow/circles", test_circles);
    g_test_add_func("/impulses/by-mass", test_impulses_by_mass);
    g_test_add_func("/impulses/heavy-on-light", test_heavy_on_light);
    return g_test_run();
}
