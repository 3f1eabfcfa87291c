/* bench-cubes [COUNT]: the CPU's time to submit turning cubes that are all in view, for the shadow
 * map and the picture. Tephra's renderer is timed beside a bare loop with a draw for each cube in
 * each pass, through the same RHI. That loop has no ECS, culling or cascades, and binds nothing
 * between its draws.
 *
 * Mesa's GALLIUM_NOOP makes an OpenGL driver that does nothing, which leaves only the CPU's side.
 * A figure is the median of frames, in the process's CPU time. */
#include "models/affine.h"
#include "platform/platform.h"
#include "render/renderer.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define WARM_UP 4
#define FRAMES 21

TP_EXTERN_SHADER(one_cube_vert);
TP_EXTERN_SHADER(one_cube_frag);
TP_EXTERN_SHADER(bare_sprite_frag);

static const TpIVec2 size = {1280, 720};
static GError *error;

static void *must(void *made)
{
    if (!made) {
        fprintf(stderr, "bench-cubes: %s\n", error->message);
        exit(1);
    }
    return made;
}

static void check(bool done)
{
    if (!done)
        must(NULL);
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times)
{
    qsort(times + WARM_UP, FRAMES, sizeof *times, compare);
    return times[WARM_UP + FRAMES / 2];
}

/* A draw for each */

typedef struct {
    TpAffine matrix;
    TpVec4 color;
} Push;

typedef struct {
    TpCommands *commands;
    TpBuffer *vertices, *indices;
    TpDescriptorSet *set;
    TpPipeline *pipelines[2];
    TpPassDesc passes[2];
    Push *pushes;
} Bare;

static TpTexture *make_target(TpDevice *device, TpFormat format)
{
    return must(
        tp_texture_new(device, &(TpTextureDesc){NULL, size, format, TP_TEXTURE_TARGET}, &error));
}

static TpBuffer *upload(TpDevice *device, TpModelTable table, unsigned usage)
{
    const TpModel *cube = tp_shape_model(TP_MESH_CUBE);
    TpBufferDesc desc = {NULL, tp_model_count(cube, table) * tp_model_row_size(table), usage,
                         tp_model_table(cube, table)};
    return must(tp_buffer_new(device, &desc, &error));
}

static Bare make_bare(TpDevice *device, uint32_t count)
{
    g_autoptr(TpBuffer) camera =
        must(tp_buffer_new(device, &(TpBufferDesc){NULL, 64, TP_BUFFER_UNIFORM}, &error));
    Bare bare = {
        tp_commands_new(device),
        upload(device, TP_MODEL_VERTICES, TP_BUFFER_VERTEX),
        upload(device, TP_MODEL_INDICES, TP_BUFFER_INDEX),
        must(tp_descriptor_set_new(device, &(TpDescriptorSetDesc){.bindings = {{camera}}}, &error)),
        .passes = {{.depth = make_target(device, TP_FORMAT_DEPTH)},
                   {make_target(device, TP_CANVAS_FORMAT),
                    .depth = make_target(device, TP_FORMAT_DEPTH)}},
        .pushes = g_new(Push, count),
    };
    for (int pass = 0; pass < 2; pass++) {
        TpGraphicsPipelineDesc desc = {
            .vertex = TP_SHADER(one_cube_vert),
            .fragment = pass ? TP_SHADER(bare_sprite_frag) : TP_SHADER(one_cube_frag),
            .format = pass ? TP_CANVAS_FORMAT : TP_FORMAT_DEPTH,
            .attributes = {{TP_ATTRIBUTE_VEC3}},
            .stride = sizeof(TpVertex),
            .depth = TP_DEPTH_WRITE,
            .culls = true,
        };
        bare.pipelines[pass] = must(tp_graphics_pipeline_new(device, &desc, &error));
    }
    return bare;
}

static void draw_bare(const Bare *bare, const Transform3D *places, uint32_t count)
{
    TpCommands *commands = bare->commands;
    for (uint32_t i = 0; i < count; i++)
        bare->pushes[i] = (Push){tp_affine_of(&places[i]), {1, 1, 1, 1}};
    for (int pass = 0; pass < 2; pass++) {
        tp_commands_begin_pass(commands, &bare->passes[pass]);
        tp_commands_bind_pipeline(commands, bare->pipelines[pass]);
        tp_commands_bind_set(commands, bare->set);
        tp_commands_bind_vertices(commands, bare->vertices, 0);
        for (uint32_t i = 0; i < count; i++) {
            tp_commands_push(commands, &bare->pushes[i], sizeof(Push));
            tp_commands_draw_indexed(commands, bare->indices, 0, 36, 1);
        }
        tp_commands_end_pass(commands);
    }
    check(tp_commands_submit(commands, &error));
}

static void free_bare(const Bare *bare)
{
    tp_commands_free(bare->commands);
    tp_buffer_free(bare->vertices);
    tp_buffer_free(bare->indices);
    tp_descriptor_set_free(bare->set);
    for (int pass = 0; pass < 2; pass++) {
        tp_pipeline_free(bare->pipelines[pass]);
        tp_texture_free(bare->passes[pass].target);
        tp_texture_free(bare->passes[pass].depth);
    }
    g_free(bare->pushes);
}

/* The scene */

/* A block of them, 20 in front of the camera. */
static void fill(TpWorld *world, uint32_t count)
{
    uint32_t side = (uint32_t)ceil(cbrt(count));
    float spacing = 10.0f / side;
    tp_spawn(world, TP_VALUE(Camera3D), TP_VALUE(Transform3D, {5, 5, 25}));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side, layer = row / side;
        TpVec3 cell = {i % side, row % side, layer};
        tp_spawn(world, TP_VALUE(Mesh, .color = {i, row, layer, 255}),
                 TP_VALUE(Transform3D, tp_vec3_scale(cell, spacing), tp_quat_around(cell, i),
                          {spacing / 2, spacing / 2, spacing / 2}));
    }
}

/* Not timed. It leaves a copy in `places`. */
static void turn(TpWorld *world, Transform3D *places)
{
    TpQuat step = tp_quat_around(TP_UP, 1);
    TpRows rows = tp_query(world, .with = {TP_ID(Mesh), TP_ID(Transform3D)});
    while (tp_rows_next(&rows)) {
        Transform3D *column = tp_column(&rows, Transform3D);
        for (uint32_t i = 0; i < rows.count; i++) {
            column[i].rotation = tp_quat_multiply(step, column[i].rotation);
            *places++ = column[i];
        }
    }
}

int main(int argc, char **argv)
{
    uint32_t count = argc > 1 ? (uint32_t)g_ascii_strtoull(argv[1], NULL, 10) : 100000;
    g_setenv("GALLIUM_NOOP", "1", true);
    g_autoptr(TpPlatform) platform =
        must(tp_platform_new(&(TpPlatformDesc){.headless = true}, &error));
    TpDevice *device = must(tp_platform_device(platform, &error));
    g_autoptr(TpStore) store = must(tp_store_new(0, &error));
    g_autoptr(TpWorld) world = must(tp_world_new(store, &error));
    g_autoptr(TpRenderer) renderer = must(tp_renderer_new(device, NULL, &error));
    g_autoptr(TpCanvas) canvas = tp_canvas_new(device);
    g_autofree Transform3D *places = g_new0(Transform3D, count);
    Bare bare = make_bare(device, count);
    fill(world, count);

    TpCamera camera = {.zoom = 1, .size = size};
    TpMotion motion = {0};
    double each[WARM_UP + FRAMES], instanced[2][WARM_UP + FRAMES];
    for (int frame = 0; frame < WARM_UP + FRAMES; frame++) {
        for (int blends = 0; blends < 2; blends++) {
            tp_motion_record(&motion, world);
            turn(world, places);
            TpPicture picture = {world, &camera, .moment = {&motion, blends ? 0.5f : 0}};
            double start = milliseconds();
            check(tp_renderer_draw(renderer, canvas, &picture, &error));
            instanced[blends][frame] = milliseconds() - start;
        }
        double start = milliseconds();
        draw_bare(&bare, places, count);
        each[frame] = milliseconds() - start;
    }

    TpRenderCounts counts = tp_renderer_counts(renderer);
    double baseline = median(each), plain = median(instanced[0]), blended = median(instanced[1]);
    printf("%u cubes, %u in view, in two passes, on %s\n", count, counts.meshes,
           tp_device_info(device)->name);
    printf("  a draw for each              %7u draws %8.2f ms\n", 2 * count, baseline);
    printf("  instanced                    %7u draws %8.2f ms  %5.1f x less (target: 10)\n",
           counts.mesh_draws, plain, baseline / plain);
    printf("  the same, between two steps  %7u draws %8.2f ms  %5.1f x less\n", counts.mesh_draws,
           blended, baseline / blended);
    tp_motion_clear(&motion);
    free_bare(&bare);
    return 0;
}
