/* Sprites: the CPU's time to submit them, beside SFML if it was found, and then whole frames on
 * each back end, beside the least that the device could be given.
 *
 * Mesa's GALLIUM_NOOP makes a driver that does nothing, which leaves only the CPU's side. A process
 * cannot change drivers, so each measurement has a process of its own. */
#include "sprites.h"

#include "platform/platform.h"
#include "render/image.h"
#include "render/renderer.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <tephra/sprite.h>
#include <time.h>
#include <unistd.h>

#define SUBMITTED 70000
#define TEXTURES 64
#define TEXTURE_SIDE 128
#define ROUNDS 5

TP_EXTERN_SHADER(bare_sprite_vert);
TP_EXTERN_SHADER(bare_sprite_frag);

typedef struct {
    const char *title;
    const Peer *peer;
    bool textured;
    bool layered; /* in 16 layers at random, so that they have to be sorted */
    bool bare;
    TpBackend backend;
} Case;

/* Shared with the child that measures. */
typedef struct {
    double milliseconds;
    uint32_t draws;
    char device[128];
} Result;

typedef struct {
    TpDevice *device;
    TpWorld *world;
    TpRenderer *renderer;
    TpCanvas *canvas;
    TpCommands *commands;

    /* Of the bare case: a record of 32 bytes for each sprite, uploaded in each frame. */
    TpVec4 *records;
    uint32_t count;
    TpBuffer *buffer;
    TpPipeline *pipeline;
    TpDescriptorSet *set;
} Subject;

static char *folder; /* of the textures */
static TpAssets *assets;

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static Start *make_starts(uint32_t count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Start *starts = g_new(Start, count);
    for (uint32_t i = 0; i < count; i++)
        starts[i] = (Start){g_rand_int_range(random, 0, FRAME_WIDTH),
                            g_rand_int_range(random, 0, FRAME_HEIGHT), i % 360};
    return starts;
}

static char *texture_name(uint32_t index)
{
    return g_strdup_printf("%u.png", index % TEXTURES);
}

static void fill_world(Subject *subject, const Case *test, const Start *starts)
{
    TpStore *store = tp_store_new(0, NULL);
    subject->world = tp_world_new(store, NULL);
    subject->renderer = tp_renderer_new(subject->device, assets, NULL);
    for (uint32_t i = 0; i < subject->count; i++) {
        g_autofree char *name = test->textured ? texture_name(i) : g_strdup("Square");
        tp_spawn(subject->world,
                 TP_VALUE(Transform, {starts[i].x, starts[i].y}, {1, 1}, starts[i].degrees),
                 TP_VALUE(Sprite, tp_text(store, name), {SPRITE_SIDE, SPRITE_SIDE},
                          .color = {255, 128, 50, 128},
                          .layer = test->layered ? i * 2654435761u >> 28 : 0));
    }
}

static void draw_world(void *data)
{
    Subject *subject = data;
    TpRows rows = tp_query(subject->world, .with = {TP_ID(Transform)});
    while (tp_rows_next(&rows)) {
        Transform *transforms = tp_column(&rows, Transform);
        for (uint32_t i = 0; i < rows.count; i++)
            transforms[i].rotation += DEGREES_A_FRAME;
    }
    TpCamera camera = {FRAME_WIDTH / 2.0, FRAME_HEIGHT / 2.0, 1, {FRAME_WIDTH, FRAME_HEIGHT}};
    g_autoptr(GError) error = NULL;
    tp_renderer_draw(subject->renderer, subject->canvas, &(TpPicture){subject->world, &camera},
                     &error);
    g_assert_no_error(error);
}

static void fill_records(Subject *subject, const Start *starts)
{
    subject->records = g_new(TpVec4, 2 * subject->count);
    for (uint32_t i = 0; i < subject->count; i++) {
        subject->records[2 * i] =
            (TpVec4){starts[i].x, starts[i].y, starts[i].degrees, SPRITE_SIDE};
        subject->records[2 * i + 1] = (TpVec4){0.5f, 0.25f, 0.1f, 0.5f};
    }
    TpBufferDesc buffer = {"records", 2 * subject->count * sizeof(TpVec4),
                           TP_BUFFER_STORAGE | TP_BUFFER_MAPPED};
    TpGraphicsPipelineDesc pipeline = {"bare", TP_SHADER(bare_sprite_vert),
                                       TP_SHADER(bare_sprite_frag), TP_CANVAS_FORMAT,
                                       TP_BLEND_PREMULTIPLIED};
    subject->buffer = tp_buffer_new(subject->device, &buffer, NULL);
    subject->pipeline = tp_graphics_pipeline_new(subject->device, &pipeline, NULL);
    subject->set = tp_descriptor_set_new(
        subject->device, &(TpDescriptorSetDesc){.bindings[0] = {subject->buffer}}, NULL);
}

static void draw_records(void *data)
{
    Subject *subject = data;
    for (uint32_t i = 0; i < subject->count; i++)
        subject->records[2 * i].z += DEGREES_A_FRAME;
    memcpy(tp_buffer_map(subject->buffer, NULL), subject->records, tp_buffer_size(subject->buffer));
    TpCommands *commands = subject->commands;
    TpIVec2 size = {FRAME_WIDTH, FRAME_HEIGHT};
    tp_commands_begin_pass(commands, &(TpPassDesc){tp_canvas_target(subject->canvas, size, NULL)});
    tp_commands_bind_pipeline(commands, subject->pipeline);
    tp_commands_bind_set(commands, subject->set);
    tp_commands_draw(commands, 6 * subject->count, 1);
    tp_commands_end_pass(commands);
    g_assert_true(tp_commands_submit(commands, NULL));
}

static void measure(const Case *test, uint32_t count, bool whole, Result *result)
{
    const Start *starts = make_starts(count);
    Subject own = {.count = count};
    void *subject = &own;
    void (*frame)(void *) = test->peer ? test->peer->frame : test->bare ? draw_records : draw_world;
    if (test->peer) {
        subject = test->peer->open(starts, count);
    } else {
        TpPlatformDesc desc = {.backend = test->backend, .headless = true};
        TpPlatform *platform = tp_platform_new(&desc, NULL);
        own.device = platform ? tp_platform_device(platform, NULL) : NULL;
        if (!own.device)
            return;
        const TpDeviceInfo *info = tp_device_info(own.device);
        g_snprintf(result->device, sizeof result->device, "%s%s", info->name,
                   info->software ? ", a software device" : "");
        own.canvas = tp_canvas_new(own.device);
        own.commands = tp_commands_new(own.device);
        test->bare ? fill_records(&own, starts) : fill_world(&own, test, starts);
    }

    clockid_t clock = whole ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID;
    double end = now(CLOCK_MONOTONIC) + 300;
    for (int frames = 0; subject && (frames < 5 || now(CLOCK_MONOTONIC) < end); frames++) {
        double start = now(clock);
        frame(subject);
        if (whole)
            tp_device_wait(own.device, tp_commands_submit(own.commands, NULL), NULL);
        result->milliseconds = fmin(result->milliseconds, now(clock) - start);
    }
    result->draws = own.renderer ? tp_renderer_counts(own.renderer).draws : 1;
}

/* The cases take turns, and each figure is the best frame of all its rounds. The first case is the
 * baseline. */
static void compare(const Case *cases, size_t case_count, uint32_t count, bool whole)
{
    size_t size = case_count * sizeof(Result);
    Result *results = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < case_count; i++)
        results[i].milliseconds = INFINITY;
    for (size_t turn = 0; turn < (whole ? 1 : ROUNDS) * case_count; turn++) {
        size_t i = turn % case_count;
        fflush(stdout);
        if (!cases[i].title || (turn >= case_count && isinf(results[i].milliseconds)))
            continue;
        if (fork() == 0) {
            if (!whole) {
                g_setenv("GALLIUM_NOOP", "1", true);
                g_setenv("GALLIUM_THREAD", "0", true);
            }
            measure(&cases[i], count, whole, &results[i]);
            fflush(stdout);
            _exit(0);
        }
        int status;
        if (wait(&status) < 0 || status != 0)
            g_error("the case '%s' failed", cases[i].title);
    }

    const char *device = *results[0].device ? results[0].device : "no device";
    printf("%u sprites, %s, on %s\n", count, whole ? "whole frames" : "CPU time to submit",
           whole ? device : "a driver that does nothing");
    for (size_t i = 0; i < case_count; i++) {
        if (isinf(results[i].milliseconds))
            continue;
        printf("  %-34s %9.3f ms  %u draw", cases[i].title, results[i].milliseconds,
               results[i].draws);
        if (i > 0 && !isinf(results[0].milliseconds))
            printf("   %5.2f x", results[i].milliseconds / results[0].milliseconds);
        putchar('\n');
    }
    munmap(results, size);
}

static void write_textures(bool removing)
{
    g_autofree TpImage *image = tp_image_new((TpIVec2){TEXTURE_SIDE, TEXTURE_SIDE}, NULL);
    for (uint32_t i = 0; i < TEXTURES; i++) {
        g_autofree char *name = texture_name(i);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        memset(image->pixels, 255 - (int)i, sizeof(TpColor) * TEXTURE_SIDE * TEXTURE_SIDE);
        g_assert_true(removing ? g_remove(path) == 0 : tp_image_save_png(image, path, NULL));
    }
}

/* An argument is the number of sprites in the whole frames, or 0 for none of those. */
int main(int argc, char **argv)
{
    uint32_t count = argc > 1 ? (uint32_t)g_ascii_strtoull(argv[1], NULL, 10) : 1000000;
    folder = g_dir_make_tmp("tephra-bench-XXXXXX", NULL);
    assets = tp_assets_new(folder);
    write_textures(false);

    const Case submitting[] = {
#ifdef WITH_SFML
        {"SFML, one vertex array", &sfml_peer},
        {"SFML, rewriting only its corners", &sfml_corners_peer},
#else
        {0},
#endif
        {"Tephra"},
        {"Tephra, 64 textures interleaved", .textured = true},
        {"Tephra, those in 16 random layers", .textured = true, .layered = true},
    };
    if (!submitting[0].title)
        puts("SFML was not found: install libsfml-dev, to compare.");
    compare(submitting, G_N_ELEMENTS(submitting), SUBMITTED, false);

    for (TpBackend backend = TP_BACKEND_GL; backend <= TP_BACKEND_VULKAN && count > 0; backend++) {
        const Case drawing[] = {
            {"one bare record each", .bare = true, .backend = backend},
            {backend == TP_BACKEND_GL ? "Tephra, OpenGL" : "Tephra, Vulkan", .backend = backend},
        };
        compare(drawing, G_N_ELEMENTS(drawing), count, true);
    }
    write_textures(true);
    tp_assets_free(assets);
    g_rmdir(folder);
    return 0;
}
