/* The solver's three stages, each alone. */
#include "physics/arcade/impulses.h"
#include "physics/arcade/narrow.h"
#include "physics/grid.h"

#include <math.h>

#define assert_near(value, expected) g_assert_cmpfloat_with_epsilon(value, expected, 2e-3)

static bool should_pair(const TpGridItem *a, const TpGridItem *b)
{
    return a->box.min.x <= b->box.max.x && b->box.min.x <= a->box.max.x &&
           a->box.min.y <= b->box.max.y && b->box.min.y <= a->box.max.y && a->group != b->group &&
           a->layer & b->mask && b->layer & a->mask;
}

/* Even rounds are compact, and odd ones have clusters far apart and sizes of every scale. */
static void make_items(GRand *random, int round, TpGridItem *items, int count)
{
    static const float origins[] = {0, -1e6f, 3e11f};
    for (int i = 0; i < count; i++) {
        float origin = round % 2 ? origins[i % 50 < 2 ? 2 : i % 2] : -50;
        TpVec2 min = {origin + g_rand_int_range(random, -100, 100),
                      g_rand_int_range(random, -100, 100)};
        double largest = i % 10 ? 3 : round;
        TpVec2 max = {min.x + exp2(g_rand_double_range(random, -round / 2.0, largest + 1)),
                      min.y + g_rand_int_range(random, 0, 12)};
        items[i] = (TpGridItem){{min, max}, 1 << i % 3, i % 7 ? ~0u : 1, i % 5 ? i : 0, i};
    }
}

static void count_pairs(const TpGrid *grid, const TpGrid *other, uint8_t *found, int count)
{
    g_autoptr(GArray) pairs = tp_array_new(TpPair);
    g_assert_true(tp_grid_find_pairs(grid, other, UINT32_MAX, pairs));
    for (guint i = 0; i < pairs->len; i++) {
        uint32_t first = tp_grid_ids(grid)[g_array_index(pairs, TpPair, i).first];
        uint32_t second = tp_grid_ids(other)[g_array_index(pairs, TpPair, i).second];
        found[MIN(first, second) * count + MAX(first, second)]++;
    }
}

static void test_grid_against_all_pairs(void)
{
    enum {
        COUNT = 500
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TpGrid) grid = tp_grid_new();
    g_autoptr(TpGrid) other = tp_grid_new();
    for (int round = 0; round < 40; round++) {
        TpGridItem items[COUNT];
        make_items(random, round, items, COUNT);
        int split = (int[]){COUNT, COUNT / 2, 7}[round % 3];
        tp_grid_fill(grid, items, split);
        tp_grid_fill(other, items + split, COUNT - split);
        g_autofree uint8_t *found = g_malloc0(COUNT * COUNT);
        count_pairs(grid, grid, found, COUNT);
        count_pairs(other, other, found, COUNT);
        count_pairs(grid, other, found, COUNT);
        int total = 0;
        for (int a = 0; a < COUNT; a++) {
            for (int b = 0; b < COUNT; b++) {
                g_assert_cmpint(found[a * COUNT + b], ==,
                                a < b && should_pair(&items[a], &items[b]));
                total += found[a * COUNT + b];
            }
        }
        g_assert_cmpint(total, >, 10);
    }
}

static void test_grid_boxes(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(TpGrid) grid = tp_grid_new();
    g_autoptr(GArray) found = tp_array_new(TpPair);
    for (int round = 0; round < 40; round++) {
        TpGridItem items[400];
        make_items(random, round, items, G_N_ELEMENTS(items));
        tp_grid_fill(grid, items, G_N_ELEMENTS(items));
        for (int i = 0; i < 40; i++) {
            TpBox region = tp_box_grow(items[i].box, i * i / 10.0f);
            guint expected = 0;
            for (size_t j = 0; j < G_N_ELEMENTS(items); j++)
                expected += tp_boxes_overlap(region, items[j].box);
            tp_grid_find_box(grid, region, found);
            g_assert_cmpuint(found->len, ==, expected);
        }
    }
}

static void assert_same_pairs(const TpGrid *grid, const TpGrid *expected)
{
    g_assert_cmpmem(tp_grid_ids(grid), tp_grid_count(grid) * sizeof(uint32_t),
                    tp_grid_ids(expected), tp_grid_count(expected) * sizeof(uint32_t));
    g_autoptr(GArray) pairs = tp_array_new(TpPair);
    g_autoptr(GArray) expected_pairs = tp_array_new(TpPair);
    tp_grid_find_pairs(grid, grid, UINT32_MAX, pairs);
    tp_grid_find_pairs(expected, expected, UINT32_MAX, expected_pairs);
    g_assert_cmpmem(pairs->data, pairs->len * sizeof(TpPair), expected_pairs->data,
                    expected_pairs->len * sizeof(TpPair));
}

static void test_grid_insert(void)
{
    enum {
        COUNT = 100,
        ROUNDS = 20
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(TpGrid) grid = tp_grid_new();
    g_autoptr(TpGrid) whole = tp_grid_new();
    g_autoptr(TpGrid) without = tp_grid_new();
    int inserted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        TpGridItem items[COUNT];
        make_items(random, round, items, COUNT);
        tp_grid_fill(whole, items, COUNT);
        for (int late = 0; late < COUNT; late++) {
            TpGridItem others[COUNT - 1];
            for (int i = 0; i < COUNT - 1; i++)
                others[i] = items[i + (i >= late)];
            tp_grid_fill(grid, others, COUNT - 1);
            tp_grid_fill(without, others, COUNT - 1);
            bool fits = tp_grid_insert(grid, &items[late]);
            assert_same_pairs(grid, fits ? whole : without);
            inserted += fits;
        }
    }
    g_assert_cmpint(inserted, >, ROUNDS * COUNT / 2);
    g_assert_cmpint(inserted, <, ROUNDS * COUNT);
}

static void test_grid_limit(void)
{
    TpGridItem items[100] = {{{{-1000, 0}, {1000, 1}}, 1, 1, 0}};
    for (uint32_t i = 1; i < G_N_ELEMENTS(items); i++)
        items[i] = (TpGridItem){{{0, 0}, {1, 1}}, 1, 1, i, i};
    g_autoptr(TpGrid) grid = tp_grid_new();
    g_autoptr(GArray) pairs = tp_array_new(TpPair);
    tp_grid_fill(grid, items, G_N_ELEMENTS(items));
    g_assert_false(tp_grid_find_pairs(grid, grid, 99, pairs));
    g_assert_cmpuint(pairs->len, ==, 99);
    for (guint i = 0; i < pairs->len; i++)
        g_assert_cmpuint(tp_grid_ids(grid)[g_array_index(pairs, TpPair, i).second], ==, 0);
    tp_grid_fill(grid, NULL, 0);
    g_assert_true(tp_grid_find_pairs(grid, grid, 99, pairs));
    g_assert_cmpuint(pairs->len, ==, 0);
}

static TpSolid box(float x, float y)
{
    return tp_solid((TpVec2){x, y}, (TpVec2){10, 10}, 0);
}

static TpSolid circle(float x, float y)
{
    return tp_solid((TpVec2){x, y}, (TpVec2){0}, 10);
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
    expect_hit(box(0, 0), box(5, 20.004f), (TpVec2){0}, (TpVec2){0, 1}, 0.004f);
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
    tp_solve_velocities(&(TpProblem){masses, 2, &contact, 1});
    assert_near(masses[0].velocity.x, 2);
    assert_near(masses[1].velocity.x, 2);
    assert_near(masses[0].velocity.y, 5);
    assert_near(contact.impulse, 6);

    masses[1].velocity.x = 9;
    contact.impulse = 0;
    tp_solve_velocities(&(TpProblem){masses, 2, &contact, 1});
    assert_near(masses[1].velocity.x, 9);
}

static void test_friction(void)
{
    TpMass masses[] = {{{0, 0}, 0}, {{7, -10}, 0.5f}};
    TpConstraint contact = {0, 1, {0, 1}, .friction = 0.5f};
    tp_solve_velocities(&(TpProblem){masses, 2, &contact, 1});
    assert_near(masses[1].velocity.x, 2);

    masses[1].velocity.y = -10;
    tp_solve_velocities(&(TpProblem){masses, 2, &contact, 1});
    assert_near(masses[1].velocity.x, 0);
}

static void test_heavy_on_light(void)
{
    TpMass masses[] = {{{0, 0}, 0}, {{0, -10}, 1}, {{0, -10}, 1e-4f}};
    TpConstraint contacts[] = {{2, 1, {0, -1}}, {0, 1, {0, 1}}};
    TpSupport supports[] = {{0, 1, 1, 1}, {1, 2, 0, 1}};
    tp_solve_velocities(&(TpProblem){masses, 3, contacts, 2, supports, 2, {0, 1}});
    for (int i = 0; i < 3; i++)
        g_assert_cmpfloat(masses[i].velocity.y, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/grid/against-all-pairs", test_grid_against_all_pairs);
    g_test_add_func("/grid/boxes", test_grid_boxes);
    g_test_add_func("/grid/insert", test_grid_insert);
    g_test_add_func("/grid/limit", test_grid_limit);
    g_test_add_func("/narrow/boxes", test_boxes);
    g_test_add_func("/narrow/circles", test_circles);
    g_test_add_func("/impulses/by-mass", test_impulses_by_mass);
    g_test_add_func("/impulses/friction", test_friction);
    g_test_add_func("/impulses/heavy-on-light", test_heavy_on_light);
    return g_test_run();
}
