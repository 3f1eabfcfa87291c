#include "yard.h"

Yard *yard_new_on(TpSolver solver, TpSandDesc desc)
{
    g_autoptr(GError) error = NULL;
    Yard *yard = g_new0(Yard, 1);
    yard->store = tp_store_new(0, &error);
    g_assert_no_error(error);
    g_autoptr(TpWorld) world = tp_world_new(yard->store, &error);
    g_assert_no_error(error);
    desc.tables = yard->tables = tables_with("{\"name\": \"cork\", \"density\": 500}",
                                             "{\"name\": \"teak\", \"density\": 800}",
                                             "{\"name\": \"lead\", \"density\": 4000}", NULL);
    if (desc.backend == TP_SAND_GPU)
        desc.device = test_device();
    g_autoptr(TpSand) sand = desc.size.x > 0 ? new_sand(desc) : NULL;
    g_autoptr(TpPixels) pixels = tp_pixels_new(&(TpPixelsDesc){world, sand, NULL, &yard->tables});
    TpStage edited = {
        .world = world, .sand = sand, .solver = solver, .pixels = pixels, .gravity = {0, -GRAVITY}};
    yard->stage = tp_stage_copy(&edited, &desc, &error);
    g_assert_no_error(error);
    yard->world = yard->stage->world;
    yard->sand = yard->stage->sand;
    return yard;
}

Yard *yard_new(TpSolver solver, int width, int height)
{
    return yard_new_on(solver, (TpSandDesc){.size = {width, height}});
}

void yard_free(Yard *yard)
{
    tp_stage_free(yard->stage);
    tp_store_free(yard->store);
    tp_material_tables_unref(yard->tables);
    g_free(yard);
}

void run(Yard *yard, unsigned ticks)
{
    for (unsigned tick = 0; tick < ticks; tick++) {
        g_autoptr(GError) error = NULL;
        tp_stage_step(yard->stage, &error);
        g_assert_no_error(error);
        tp_store_collect(yard->store, false);
    }
}

static TpEntity add_body(Yard *yard, TpTypeId shape, TpVec2 position)
{
    TpEntity entity = tp_create(yard->world, TP_TYPES(TP_ID(Transform), TP_ID(RigidBody), shape));
    place_of(yard, entity)->position = position;
    return entity;
}

TpEntity add_box(Yard *yard, TpVec2 position, TpVec2 size)
{
    TpEntity entity = add_body(yard, TP_ID(Collider), position);
    tp_get(yard->world, entity, Collider)->size = size;
    return entity;
}

TpEntity add_crate(Yard *yard, const char *material, TpVec2 position, TpIVec2 size)
{
    TpEntity entity = add_drawn(yard, material, position, "");
    tp_get(yard->world, entity, PixelBody)->size = size;
    return entity;
}

TpEntity add_drawn(Yard *yard, const char *material, TpVec2 position, const char *pixels)
{
    TpEntity entity = add_body(yard, TP_ID(PixelBody), position);
    tp_get(yard->world, entity, PixelBody)->material = tp_text(yard->store, material);
    tp_get(yard->world, entity, PixelBody)->pixels = tp_text(yard->store, pixels);
    return entity;
}

TpEntity add_bucket(Yard *yard, const char *material, TpVec2 position, TpIVec2 size, int wall,
                    bool has_lid)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int y = size.y - 1; y >= 0; y--) {
        if (y < wall || (has_lid && y >= size.y - wall))
            g_string_append_printf(rows, "%d# ", size.x);
        else
            g_string_append_printf(rows, "%d#%d.%d# ", wall, size.x - 2 * wall, wall);
    }
    return add_drawn(yard, material, position, rows->str);
}

Transform *place_of(Yard *yard, TpEntity entity)
{
    return tp_get(yard->world, entity, Transform);
}

RigidBody *rigid_of(Yard *yard, TpEntity entity)
{
    return tp_get(yard->world, entity, RigidBody);
}

void stamp_now(Yard *yard)
{
    g_autoptr(GError) error = NULL;
    tp_pixels_stamp(yard->stage->pixels, &error);
    g_assert_no_error(error);
}

uint32_t count_bodies(Yard *yard)
{
    uint32_t bodies = 0;
    for (TpRows rows = tp_query(yard->world, .with = {TP_ID(PixelBody)}); tp_rows_next(&rows);)
        bodies += rows.count;
    return bodies;
}

uint32_t count_pixels(Yard *yard)
{
    g_autoptr(GArray) entities = tp_world_entities(yard->world);
    uint32_t pixels = 0;
    for (guint i = 0; i < entities->len; i++)
        pixels += tp_pixels_count(yard->stage->pixels, g_array_index(entities, TpEntity, i));
    return pixels;
}

typedef struct {
    void (*test)(TpSolver solver);
    TpSolver solver;
} Case;

static void run_case(const void *data)
{
    const Case *each = data;
    each->test(each->solver);
}

void add_for_each_solver(const char *name, void (*test)(TpSolver solver))
{
    for (TpSolver solver = TP_SOLVER_ARCADE; solver <= TP_SOLVER_RIGID; solver++) {
        g_autofree char *path =
            g_strdup_printf("/%s/%s", solver == TP_SOLVER_RIGID ? "rigid" : "arcade", name);
        g_test_add_data_func_full(path, g_memdup2(&(Case){test, solver}, sizeof(Case)), run_case,
                                  g_free);
    }
}
