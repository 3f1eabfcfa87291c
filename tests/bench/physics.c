/* `./dev bench physics [rain|scale|arcade|pixels]`: both solvers against Box2D called directly.
 *
 * What is compared takes turns, a few steps each, so that a change in the machine's speed falls on
 * all alike. Tephra's times include reading and writing the components. */
#include "physics.h"
#include "physics-pixels.h"
#include "physics/physics.h"

#include <stdio.h>
#include <time.h>

#define BOX 10.0f
#define RAIN_COUNT 5000
#define RAIN_COLUMNS 250
#define RAIN_STEPS 180
#define SCALE_STEPS 200
#define TURN 10 /* steps */

typedef struct {
    TpWorld *world;
    TpPhysics *physics; /* or else `bare` */
    BareWorld *bare;
    TpEntity *entities;
    const BenchScene *scene;
    bool reads_events;
    double seconds;
} Runner;

static Runner start(TpStore *store, const BenchScene *scene, TpSolver solver)
{
    Runner runner = {tp_world_new(store, NULL), .entities = g_new(TpEntity, scene->count),
                     .scene = scene};
    for (uint32_t i = 0; i < scene->count; i++) {
        const BenchBox *box = &scene->boxes[i];
        runner.entities[i] =
            tp_spawn(runner.world, TP_VALUE(Transform, box->position, {1, 1}),
                     TP_VALUE(Collider, .size = box->size, .friction = BENCH_FRICTION, .layer = 1,
                              .mask = 1),
                     TP_VALUE(RigidBody, box->velocity, .mass = 1, .bounciness = scene->bounciness,
                              .gravity_scale = 1, .drag = scene->drag, .is_static = box->is_static,
                              .fixed_rotation = scene->fixed_rotation));
    }
    runner.physics = tp_physics_new(runner.world, solver);
    return runner;
}

static void step(Runner *runner)
{
    uint32_t count = 0;
    if (runner->bare)
        bare_step(runner->bare);
    else
        tp_physics_step(runner->physics, runner->scene->gravity, TP_STEP);
    if (runner->reads_events)
        tp_physics_touches(runner->physics, &count);
}

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* The first step, which makes the bodies, is not timed. */
static void race(Runner *runners, int count, int steps)
{
    for (int i = 0; i < count; i++)
        step(&runners[i]);
    for (int done = 0; done < steps; done += TURN) {
        for (int i = 0; i < count; i++) {
            double started = processor_seconds();
            for (int j = 0; j < TURN; j++)
                step(&runners[i]);
            runners[i].seconds += processor_seconds() - started;
        }
    }
}

/* Where the boxes ended shows that each did the same work. */
static void finish(Runner *runner, const char *name, int steps)
{
    const BenchScene *scene = runner->scene;
    double height = 0;
    uint32_t moving = 0;
    uint32_t asleep = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        if (scene->boxes[i].is_static)
            continue;
        moving++;
        height += runner->bare ? bare_position(runner->bare, i).y
                               : tp_get(runner->world, runner->entities[i], Transform)->position.y;
        asleep += runner->bare ? bare_is_asleep(runner->bare, i)
                               : tp_physics_is_asleep(runner->physics, runner->entities[i]);
    }
    printf("  %-26s %8.3f ms a step %6.0f ns a body   in the end: mean height %.0f, %u asleep\n",
           name, runner->seconds * 1e3 / steps, runner->seconds * 1e9 / steps / moving,
           height / moving, asleep);
    g_clear_pointer(&runner->bare, bare_free);
    tp_physics_free(runner->physics);
    g_clear_pointer(&runner->world, tp_world_free);
    g_free(runner->entities);
}

static void add_bin(GArray *boxes, float width, float height, bool with_lid)
{
    BenchBox walls[] = {
        {{width / 2, -20}, {width + 80, 40}, .is_static = true},
        {{-20, height / 2}, {40, height}, .is_static = true},
        {{width + 20, height / 2}, {40, height}, .is_static = true},
        {{width / 2, height + 20}, {width + 80, 40}, .is_static = true},
    };
    g_array_append_vals(boxes, walls, 3 + with_lid);
}

/* Boxes of several sizes, each somewhere in its own square of a lattice. They are shuffled, as a
 * game's would be, so their order in memory says nothing of where they are. */
static void add_boxes(GArray *boxes, int count, int columns, TpVec2 pitch, float speed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    guint first = boxes->len;
    for (int i = 0; i < count; i++) {
        TpVec2 size = {BOX * g_rand_double_range(random, 0.8, 1.2),
                       BOX * g_rand_double_range(random, 0.8, 1.2)};
        TpVec2 corner = {i % columns * pitch.x, (int)(i / columns) * pitch.y};
        BenchBox box = {
            {corner.x + g_rand_double_range(random, size.x / 2, pitch.x - size.x / 2),
             corner.y + g_rand_double_range(random, size.y / 2, pitch.y - size.y / 2)},
            size,
            {g_rand_double_range(random, -speed, speed),
             g_rand_double_range(random, -speed, speed)},
        };
        g_array_append_val(boxes, box);
        BenchBox *other =
            &g_array_index(boxes, BenchBox, g_rand_int_range(random, first, boxes->len));
        g_array_index(boxes, BenchBox, boxes->len - 1) = *other;
        *other = box;
    }
}

/* Drag keeps the rain to 200 px/s, and the heap is shallow. Faster rain or a deeper heap costs
 * Box2D ten times as much, since it lets boxes sink into each other, and would flatter arcade. */
static void bench_rain(TpStore *store, bool only_arcade)
{
    g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(BenchBox));
    TpVec2 pitch = {1.6f * BOX, 4 * BOX};
    add_bin(boxes, RAIN_COLUMNS * pitch.x, pitch.y * RAIN_COUNT / RAIN_COLUMNS, false);
    add_boxes(boxes, RAIN_COUNT, RAIN_COLUMNS, pitch, 20);
    BenchScene scene = {(BenchBox *)(void *)boxes->data, boxes->len, {0, -600}, 0, true, 3};
    printf("%d boxes that cannot turn rain into a bin, %d steps\n", RAIN_COUNT, RAIN_STEPS);

    Runner runners[5] = {start(store, &scene, TP_SOLVER_ARCADE)};
    if (only_arcade) {
        race(runners, 1, RAIN_STEPS);
        finish(&runners[0], "arcade", RAIN_STEPS);
        return;
    }
    runners[1] = start(store, &scene, TP_SOLVER_ARCADE);
    runners[1].reads_events = true;
    runners[2] = start(store, &scene, TP_SOLVER_RIGID);
    runners[3] = (Runner){.bare = bare_new(&scene, true), .scene = &scene};
    runners[4] = (Runner){.bare = bare_new(&scene, false), .scene = &scene};
    race(runners, 5, RAIN_STEPS);
    static const char *const names[] = {"arcade", "arcade, listing events", "rigid", "bare Box2D",
                                        "bare Box2D, not swept"};
    for (int i = 0; i < 5; i++)
        finish(&runners[i], names[i], RAIN_STEPS);
    printf("  arcade is %.1f x as fast as bare Box2D (target: at least 10)\n",
           runners[3].seconds / runners[0].seconds);
    printf("  and %.1f x as fast as Box2D with its continuous collision off\n",
           runners[4].seconds / runners[0].seconds);
    printf("  rigid adds %.1f%% to bare Box2D (target: at most 10%%)\n",
           100 * (runners[2].seconds / runners[3].seconds - 1));
}

static void bench_scale(TpStore *store)
{
    static const int counts[] = {5000, 50000};
    GArray *boxes[2];
    BenchScene scenes[2];
    Runner runners[2];
    printf("boxes bounce about a closed room that they fill to a quarter, %d steps\n", SCALE_STEPS);
    for (int i = 0; i < 2; i++) {
        int columns = round(sqrt(counts[i]));
        boxes[i] = g_array_new(false, false, sizeof(BenchBox));
        add_bin(boxes[i], columns * 2 * BOX, ceilf((float)counts[i] / columns) * 2 * BOX, true);
        add_boxes(boxes[i], counts[i], columns, (TpVec2){2 * BOX, 2 * BOX}, 100);
        scenes[i] = (BenchScene){(BenchBox *)(void *)boxes[i]->data, boxes[i]->len, {0}, 1, true};
        runners[i] = start(store, &scenes[i], TP_SOLVER_ARCADE);
    }
    race(runners, 2, SCALE_STEPS);
    for (int i = 0; i < 2; i++) {
        finish(&runners[i], i ? "arcade, 50,000" : "arcade, 5,000", SCALE_STEPS);
        g_array_unref(boxes[i]);
    }
    printf("  ten times the bodies cost %.1f x (target: at most 12)\n",
           runners[1].seconds / runners[0].seconds);
}

int main(int argc, char **argv)
{
    const char *part = argc > 1 ? argv[1] : NULL;
    if (argc > 2 ||
        (part &&
         !g_strv_contains((const char *[]){"rain", "arcade", "scale", "pixels", NULL}, part))) {
        fprintf(stderr, "usage: bench-physics [rain|arcade|scale|pixels]\n");
        return 2;
    }
    setlinebuf(stdout);
    TpStore *store = tp_store_new(0, NULL);
    if (!part || g_str_equal(part, "rain") || g_str_equal(part, "arcade"))
        bench_rain(store, part && g_str_equal(part, "arcade"));
    if (!part || g_str_equal(part, "scale"))
        bench_scale(store);
    if (!part || g_str_equal(part, "pixels"))
        bench_pixel_bodies();
    tp_store_free(store);
    return 0;
}
