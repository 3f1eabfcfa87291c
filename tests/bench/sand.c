/* bench-sand [SIDE]: cells a second on each back end, beside a plain copy of the same grid on the
 * same device. Each figure is the best of several runs from the same start. */
#include "sand/sand.h"
#include "platform/platform.h"

#include <stdio.h>
#include <time.h>

#define RUNS 5
#define TICKS 8
#define CELL_BYTES 8

typedef struct {
    const char *name;
    double share; /* of the grid that is stirred up; the rest is wall */
    bool hot;     /* with lava, and every cell at a temperature of its own */
} Scene;

static const Scene scenes[] = {
    {"sand and water", 1, false},
    {"with heat and reactions", 1, true},
    {"sand and water, 2% of it", 0.02, false},
};

static void check(bool done, GError **error)
{
    if (done)
        return;
    fprintf(stderr, "bench-sand: %s\n", (*error)->message);
    exit(1);
}

/* The CPU back end has one thread, whose own time is the steadiest measure. */
static double seconds(TpSandBackend backend)
{
    struct timespec now;
    clock_gettime(backend == TP_SAND_CPU ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/* Half air, and the other half mixed at random, so that everything is on the move. */
static GBytes *make_scene(const Scene *scene, TpSandDesc desc)
{
    g_autoptr(GError) error = NULL;
    desc.backend = TP_SAND_CPU;
    g_autoptr(TpSand) sand = tp_sand_new(&desc, &error);
    check(sand && tp_sand_fill(sand, "wall", NULL, NULL, &error), &error);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const char *mix[] = {"sand", "sand", "water", scene->hot ? "lava" : "water"};
    for (int y = 0; y < desc.size.y * sqrt(scene->share); y++) {
        for (int x = 0; x < desc.size.x * sqrt(scene->share); x++) {
            unsigned choice = g_rand_int(random) % 8;
            double warm = g_rand_double_range(random, 10, 90);
            check(tp_sand_fill(sand, choice < 4 ? mix[choice] : "air", &(TpSandRect){x, y, 1, 1},
                               scene->hot && choice < 3 ? &warm : NULL, &error),
                  &error);
        }
    }
    GBytes *cells = tp_sand_snapshot(sand, NULL, &error);
    check(cells, &error);
    return cells;
}

/* Seconds for a tick. */
static double time_ticks(const TpSandDesc *desc, GBytes *cells)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TpSand) sand = tp_sand_new(desc, &error);
    check(sand, &error);
    double best = INFINITY;
    for (unsigned run = 0; run < RUNS; run++) {
        /* The first tick lets what can sleep do so, and asking what is awake waits for the device.
         */
        uint32_t awake = 0;
        check(tp_sand_restore(sand, cells, &error) && tp_sand_step(sand, &error) &&
                  tp_sand_awake_chunks(sand, &awake, &error),
              &error);
        double start = seconds(desc->backend);
        for (unsigned tick = 0; tick < TICKS; tick++)
            check(tp_sand_step(sand, &error), &error);
        check(tp_sand_awake_chunks(sand, &awake, &error), &error);
        best = fmin(best, (seconds(desc->backend) - start) / TICKS);
    }
    return best;
}

static double time_cpu_copy(size_t size)
{
    g_autofree char *from = memset(g_malloc(size), 1, size);
    g_autofree char *to = memset(g_malloc(size), 2, size);
    double best = INFINITY;
    for (unsigned run = 0; run < RUNS * TICKS; run++) {
        double start = seconds(TP_SAND_CPU);
        memcpy(to, from, size);
        __asm__ volatile("" : : "r"(to) : "memory"); /* or the copy is optimised away */
        best = fmin(best, seconds(TP_SAND_CPU) - start);
    }
    return best;
}

/* Of both planes, each in a buffer of its own as the sand has them. */
static double time_gpu_copy(TpDevice *device, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TpCommands) commands = tp_commands_new(device);
    TpBuffer *planes[4];
    for (unsigned i = 0; i < 4; i++) {
        planes[i] =
            tp_buffer_new(device, &(TpBufferDesc){"plane", size / 2, TP_BUFFER_STORAGE}, &error);
        check(planes[i], &error);
    }
    double best = INFINITY;
    for (unsigned run = 0; run < RUNS; run++) {
        double start = seconds(TP_SAND_GPU);
        for (unsigned i = 0; i < 2 * TICKS; i++)
            tp_commands_copy(commands, planes[i % 4], 0, planes[(i + 2) % 4], 0, size / 2);
        TpFence fence = tp_commands_submit(commands, &error);
        check(fence && tp_device_wait(device, fence, &error), &error);
        best = fmin(best, (seconds(TP_SAND_GPU) - start) / TICKS);
    }
    for (unsigned i = 0; i < 4; i++)
        tp_buffer_free(planes[i]);
    return best;
}

static void print_row(const char *name, double time, double cells, double copy_time)
{
    printf("  %-26s %9.3f ms %10.1f Mcells/s %8.2f ns a cell %8.1f x the copy\n", name, time * 1e3,
           cells / time / 1e6, time / cells * 1e9, time / copy_time);
}

static void measure(const char *title, TpSandDesc desc)
{
    size_t cells = (size_t)desc.size.x * desc.size.y;
    printf("%s, %d x %d\n", title, desc.size.x, desc.size.y);
    double copy = desc.backend == TP_SAND_CPU ? time_cpu_copy(cells * CELL_BYTES)
                                              : time_gpu_copy(desc.device, cells * CELL_BYTES);
    print_row("plain copy of the grid", copy, cells, copy);
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        g_autoptr(GBytes) start = make_scene(&scenes[i], desc);
        print_row(scenes[i].name, time_ticks(&desc, start), cells, copy);
    }
}

static char *processor_name(void)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL);
    const char *line = text ? strstr(text, "model name\t: ") : NULL;
    const char *name = line ? strchr(line, ':') + 2 : "this processor";
    return g_strndup(name, strcspn(name, "\n"));
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    guint64 side = 0;
    if (argc > 1)
        check(g_ascii_string_to_unsigned(argv[1], 10, 1, TP_SAND_MAX_SIDE, &side, &error), &error);

    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(NULL, diagnostics);
    check(tp_diagnostics_check(diagnostics, &error), &error);
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(materials);

    g_autofree char *processor = processor_name();
    g_autofree char *cpu = g_strdup_printf("CPU back end, one thread of %s", processor);
    g_autofree char *portable = g_strdup_printf("%s, portable instructions", cpu);
    TpIVec2 size = side ? (TpIVec2){side, side} : (TpIVec2){612, 384};
    measure(cpu, (TpSandDesc){size, TP_SAND_CPU, .tables = tables});
    measure(portable, (TpSandDesc){size, TP_SAND_CPU, .tables = tables, .portable = true});

    g_autoptr(TpPlatform) platform = tp_platform_new(&(TpPlatformDesc){.headless = true}, &error);
    TpDevice *device = platform ? tp_platform_device(platform, &error) : NULL;
    check(device, &error);
    const TpDeviceInfo *info = tp_device_info(device);
    g_autofree char *gpu = g_strdup_printf("GPU back end on %s%s", info->name,
                                           info->software ? ", which is software and no GPU" : "");
    if (!side)
        side = info->software ? 512 : 4096;
    measure(gpu, (TpSandDesc){{side, side}, TP_SAND_GPU, device, tables});
    return 0;
}
