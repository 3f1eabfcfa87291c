/* Pixel bodies tumble in a bin while sand rains on them. That is set against the two things that it
 * is made of: the same shapes in bare Box2D, and the same rain with no bodies in it. The bodies are
 * tossed up again every second, so none ever rests. */
#include "physics-pixels.h"

#include "app/stage.h"
#include "physics/pixels/map.h"
#include "sand/emitter.h"
#include <stdio.h>
#include <time.h>

#define BODIES 200
#define COLUMNS 20
#define WIDTH 612
#define HEIGHT 384
#define SHAPES 4
#define STEPS 360
#define TOSS_STEPS 60
#define TURN 10     /* steps */
#define RAIN 9000   /* cells a second */
#define LEAD_IN 150 /* ticks in which the rain fills the air */

static const TpVec2 gravity = {0, -600};

typedef struct {
    TpStore *store;
    TpMaterialTables *tables;
    TpStage *whole, *sand_alone;
    BarePolygons *polygons;
    TpEntity bodies[BODIES];
    uint32_t pixels, pieces;
} Bench;

static void check(bool done)
{
    if (!done)
        g_error("the scene of the pixel bodies has failed");
}

static void add_emitter(TpWorld *world, TpEmitterMode mode, float y, float rate)
{
    tp_spawn(world, TP_VALUE(Transform, {WIDTH / 2.0f, y}, {1, 1}),
             TP_VALUE(Emitter, tp_text(tp_world_store(world), "sand"), mode, rate, {WIDTH, 4}));
}

static TpStage *make_rain(const Bench *bench)
{
    g_autoptr(TpWorld) world = tp_world_new(bench->store, NULL);
    g_autoptr(TpSand) sand = tp_sand_new(
        &(TpSandDesc){.size = {WIDTH, HEIGHT}, .tables = bench->tables, .threads = 1}, NULL);
    check(world && sand);
    add_emitter(world, TP_EMITTER_POUR, HEIGHT - 2, RAIN);
    add_emitter(world, TP_EMITTER_DRAIN, 2, 1e6f);
    g_autoptr(TpPixels) pixels = tp_pixels_new(&(TpPixelsDesc){world, sand, NULL, &bench->tables});
    TpStage edited = {.world = world,
                      .sand = sand,
                      .solver = TP_SOLVER_RIGID,
                      .pixels = pixels,
                      .gravity = gravity};
    TpStage *stage =
        tp_stage_copy(&edited, &(TpSandDesc){.backend = TP_SAND_CPU, .threads = 1}, NULL);
    check(stage);
    return stage;
}

static void step_sand(const TpStage *stage)
{
    check(tp_sand_run_emitters(stage->world, stage->sand, NULL) && tp_sand_step(stage->sand, NULL));
}

/* A box, a disc, an L or a cup. */
static void draw_shape(TpPixelMap *map, int shape)
{
    TpIVec2 size = map->size;
    for (int y = 0; y < size.y; y++) {
        for (int x = 0; x < size.x; x++) {
            const bool solid[SHAPES] = {
                true,
                hypot((2.0 * x + 1) / size.x - 1, (2.0 * y + 1) / size.y - 1) <= 1,
                x < size.x / 2 || y < size.y / 2,
                x < 4 || x >= size.x - 4 || y < 4,
            };
            map->pixels[y * size.x + x] = solid[shape] ? TP_OWN_MATERIAL : 0;
        }
    }
}

static void add_polygons(Bench *bench, const TpPixelMap *map)
{
    g_auto(TpOutline) outline;
    tp_outline_init(&outline);
    TpBitmap bitmap = tp_map_bitmap(map);
    tp_outline_trace(&outline, &bitmap, 0);
    tp_outline_simplify(&outline);
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(TpConvex));
    tp_outline_pieces(&outline, pieces);
    for (guint i = 0; i < pieces->len; i++) {
        const TpConvex *piece = &g_array_index(pieces, TpConvex, i);
        TpVec2 points[TP_CONVEX_POINTS];
        for (uint32_t j = 0; j < piece->count; j++) {
            points[j] =
                (TpVec2){(float)piece->points[j].x / TP_POINTS_PER_CELL - map->size.x / 2.0f,
                         (float)piece->points[j].y / TP_POINTS_PER_CELL - map->size.y / 2.0f};
        }
        polygons_add_piece(bench->polygons, points, piece->count, 0.7f);
    }
    bench->pixels += outline.cells;
    bench->pieces += pieces->len;
}

static void add_bodies(Bench *bench, GRand *random)
{
    for (int i = 0; i < BODIES; i++) {
        int row = i / COLUMNS;
        Transform place = {
            {21 + i % COLUMNS * 30, 20 + row * 30}, {1, 1}, g_rand_double_range(random, 0, 360)};
        TpIVec2 size = {g_rand_int_range(random, 12, 21), g_rand_int_range(random, 12, 21)};
        g_auto(TpPixelMap) map = {0};
        check(tp_map_init(&map, size, "wood", NULL));
        draw_shape(&map, g_rand_int_range(random, 0, SHAPES));

        TpWorld *world = bench->whole->world;
        TpEntity body =
            tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(RigidBody), TP_ID(PixelBody)));
        *tp_get(world, body, Transform) = place;
        check(tp_map_write(&map, tp_get(world, body, PixelBody), bench->store));
        bench->bodies[i] = body;
        polygons_add_body(bench->polygons, place.position, place.rotation);
        add_polygons(bench, &map);
    }
}

static void toss(Bench *bench, GRand *random)
{
    for (int i = 0; i < BODIES; i++) {
        RigidBody *rigid = tp_get(bench->whole->world, bench->bodies[i], RigidBody);
        rigid->velocity =
            (TpVec2){g_rand_double_range(random, -60, 60), g_rand_double_range(random, 120, 260)};
        rigid->angular_velocity = g_rand_double_range(random, -180, 180);
        polygons_toss(bench->polygons, i, rigid->velocity, rigid->angular_velocity);
    }
}

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

typedef enum {
    WHOLE,
    POLYGONS,
    SAND,
    RUNNERS
} Runner;

static double take_turn(Bench *bench, Runner runner)
{
    double started = processor_seconds();
    for (int step = 0; step < TURN; step++) {
        if (runner == WHOLE)
            check(tp_stage_step(bench->whole, NULL));
        else if (runner == POLYGONS)
            polygons_step(bench->polygons);
        else
            step_sand(bench->sand_alone);
    }
    return processor_seconds() - started;
}

/* The bodies' speeds show that both solvers had the same work. */
static void race(Bench *bench, GRand *random)
{
    double seconds[RUNNERS] = {0};
    double speeds[2] = {0};
    for (int done = 0; done < STEPS; done += TURN) {
        if (done % TOSS_STEPS == 0)
            toss(bench, random);
        for (Runner runner = 0; runner < RUNNERS; runner++)
            seconds[runner] += take_turn(bench, runner);
        for (int i = 0; i < BODIES; i++) {
            TpVec2 ours = tp_get(bench->whole->world, bench->bodies[i], RigidBody)->velocity;
            TpVec2 bare = polygons_velocity(bench->polygons, i);
            speeds[WHOLE] += hypotf(ours.x, ours.y) * TURN / STEPS / BODIES;
            speeds[POLYGONS] += hypotf(bare.x, bare.y) * TURN / STEPS / BODIES;
        }
    }
    static const char *const names[] = {"pixel bodies in sand", "bare polygons", "sand alone"};
    for (Runner runner = 0; runner < RUNNERS; runner++) {
        printf("  %-26s %8.3f ms a step", names[runner], seconds[runner] * 1e3 / STEPS);
        if (runner != SAND)
            printf("   mean speed %.0f cells a second", speeds[runner]);
        printf("\n");
    }
    printf("  the whole costs %.2f x its two parts (target: at most 3)\n",
           seconds[WHOLE] / (seconds[POLYGONS] + seconds[SAND]));
}

void bench_pixel_bodies(void)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(NULL, diagnostics);
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    check(materials && store);
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(materials);
    Bench bench = {store, tables, .polygons = polygons_new((TpVec2){WIDTH, HEIGHT}, gravity)};
    bench.whole = make_rain(&bench);
    bench.sand_alone = make_rain(&bench);
    for (int tick = 0; tick < LEAD_IN; tick++) {
        step_sand(bench.whole);
        step_sand(bench.sand_alone);
    }

    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    add_bodies(&bench, random);
    /* The first step makes the bodies, and is not timed. */
    check(tp_stage_step(bench.whole, NULL));
    polygons_step(bench.polygons);
    printf("%d pixel bodies (%u pixels, %u pieces) tumble in a rain of sand, %d x %d, one thread, "
           "%d steps\n",
           BODIES, bench.pixels, bench.pieces, WIDTH, HEIGHT, STEPS);
    race(&bench, random);

    tp_stage_free(bench.whole);
    tp_stage_free(bench.sand_alone);
    polygons_free(bench.polygons);
}
