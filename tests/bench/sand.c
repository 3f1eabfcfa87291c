/* bench-sand [cpu|sleep|gpu [SIDE]]: the time of a tick on each back end, beside a plain copy of
 * the same cells. Each tick counts with its best time in several runs from the same start.
 *
 * If TEPHRA_YARDSTICKS names a folder with cpu_sand.c and gpu_limits.c, they are built and timed in
 * the same run. Each takes the side of a grid, and prints milliseconds a step. */
#include "platform/platform.h"
#include "sand/grid.h"

#include <glib/gstdio.h>
#include <stdio.h>

#define CELL_BYTES 8
#define SMALL ((TpIVec2){612, 384})
#define LARGE_SIDE 4096
#define SOFTWARE_SIDE 1024

/* Ticks in a run, and cell-ticks in all the runs of a figure. */
#define TICKS 16
#define CPU_EFFORT 1e8
#define GPU_EFFORT 4e9

typedef struct {
    const char *name;
    double share; /* of the grid that is stirred up; the rest is wall */
    bool hot;     /* with lava, and every cell at a temperature of its own */
    bool mirrored;
} Scene;

static const Scene cold = {"sand and water", 1};
static const Scene hot = {"with heat and reactions", 1, .hot = true};
static const Scene mirrored = {"sand and water, mirrored", 1, .mirrored = true};
static const Scene sleepy = {"sand and water in 2% of it", 0.02};

static void check(bool done, GError **error)
{
    if (done)
        return;
    fprintf(stderr, "bench-sand: %s\n", (*error)->message);
    exit(1);
}

static double seconds(void)
{
    return g_get_monotonic_time() / 1e6;
}

/* Scenes */

typedef struct {
    const TpSand *sand;
    const Scene *scene;
    GRand *random;
    uint32_t mix[8];
} Stirring;

static void stir_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    const Stirring *stirring = context;
    Tables tables = tp_sand_table_words(stirring->sand);
    for (uint32_t x = 0; x < width; x++) {
        uint32_t draw = g_rand_int(stirring->random);
        uint32_t material = stirring->mix[draw % 8];
        matter[x] = new_matter(tables, material, draw);
        heat[x] = stirring->scene->hot && draw % 8 < 3 ? heat_for(tables, material, draw >> 21)
                                                       : new_heat(tables, material);
    }
}

/* Half air, and the other half mixed at random, so that everything is on the move. */
static TpSand *make_scene(const Scene *scene, TpSandDesc desc)
{
    g_autoptr(GError) error = NULL;
    desc.backend = TP_SAND_CPU;
    TpSand *sand = tp_sand_new(&desc, &error);
    check(sand && (scene->share == 1 || tp_sand_fill(sand, "wall", NULL, NULL, &error)), &error);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Stirring stirring = {sand, scene, random};
    const char *mix[] = {"sand", "sand", "water", scene->hot ? "lava" : "water"};
    for (size_t i = 0; i < G_N_ELEMENTS(mix); i++)
        stirring.mix[i] = tp_sand_find_material(sand, mix[i], NULL);
    TpSandRect rect = {0, 0, desc.size.x * sqrt(scene->share), desc.size.y * sqrt(scene->share)};
    check(tp_sand_edit_rows(sand, tp_sand_clip(sand, &rect), stir_row, &stirring, &error), &error);
    return sand;
}

/* Timing */

typedef struct {
    double tick;  /* seconds */
    double awake; /* the share of chunks, at the end */
} Timing;

/* Asking what is awake waits for the device. */
static double run_ticks(TpSand *sand, unsigned ticks)
{
    g_autoptr(GError) error = NULL;
    uint32_t awake = 0;
    for (unsigned tick = 0; tick < ticks; tick++)
        check(tp_sand_step(sand, &error), &error);
    check(tp_sand_awake_chunks(sand, &awake, &error), &error);
    return (double)awake / tp_sand_chunk_count(sand);
}

static bool is_real_gpu(const TpSandDesc *desc)
{
    return desc->backend == TP_SAND_GPU && !tp_device_info(desc->device)->software;
}

static Timing time_scene(const Scene *scene, TpSandDesc desc)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TpSand) start = make_scene(scene, desc);
    double cells = (double)desc.size.x * desc.size.y * scene->share;
    double effort = is_real_gpu(&desc)            ? GPU_EFFORT
                    : desc.backend == TP_SAND_CPU ? CPU_EFFORT
                                                  : CPU_EFFORT / 12;
    unsigned ticks = CLAMP(effort / cells / 2, 2, TICKS);
    Timing timing = {0};

    /* The CPU's ticks are timed one by one, so that being interrupted spoils one and not a run. */
    unsigned together = desc.backend == TP_SAND_CPU ? 1 : ticks;
    double best[TICKS] = {0};
    for (unsigned runs = CLAMP(effort / cells / ticks, 2, 25); runs > 0; runs--) {
        g_autoptr(TpSand) sand = tp_sand_copy_to(start, desc.backend, desc.device, 0, &error);
        check(sand, &error);
        if (scene->mirrored)
            tp_sand_cell(sand, 0, 0);

        /* This lets what can sleep do so, and has the shaders compiled. */
        run_ticks(sand, scene->mirrored ? 3 : 1);
        for (unsigned tick = 0; tick < ticks; tick += together) {
            double began = seconds();
            timing.awake = run_ticks(sand, together);
            double time = seconds() - began;
            best[tick] = best[tick] > 0 ? fmin(best[tick], time) : time;
        }
    }
    for (unsigned tick = 0; tick < ticks; tick++)
        timing.tick += best[tick] / ticks;
    return timing;
}

static double time_cpu_copy(size_t size)
{
    g_autofree char *from = memset(g_malloc(size), 1, size);
    g_autofree char *to = memset(g_malloc(size), 2, size);
    double best = INFINITY;
    for (unsigned run = 0; run < TICKS; run++) {
        double start = seconds();
        memcpy(to, from, size);
        __asm__ volatile("" : : "r"(to) : "memory"); /* or the copy is optimised away */
        best = fmin(best, seconds() - start);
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
    for (unsigned run = 0; run < 3; run++) {
        double start = seconds();
        for (unsigned i = 0; i < 2 * TICKS; i++)
            tp_commands_copy(commands, planes[i % 4], 0, planes[(i + 2) % 4], 0, size / 2);
        TpFence fence = tp_commands_submit(commands, &error);
        check(fence && tp_device_wait(device, fence, &error), &error);
        best = fmin(best, (seconds() - start) / TICKS);
    }
    for (unsigned i = 0; i < 4; i++)
        tp_buffer_free(planes[i]);
    return best;
}

/* Yardsticks */

/* What the program prints in `runs` runs, or NULL if it is not there or fails. */
static char *run_yardstick(const char *name, const char *option, int side, unsigned runs)
{
    const char *folder = g_getenv("TEPHRA_YARDSTICKS");
    g_autofree char *source = folder ? g_build_filename(folder, name, NULL) : NULL;
    g_autofree char *scratch = folder ? g_dir_make_tmp(NULL, NULL) : NULL;
    if (!scratch)
        return NULL;
    g_autofree char *program = g_build_filename(scratch, "yardstick", NULL);
    g_autofree char *argument = g_strdup_printf("%d", side);
    const char *build[] = {"cc", "-O2", source, "-o", program, option, "-lm", NULL};
    GString *output = g_string_new(NULL);
    bool ran = true;
    for (unsigned run = 0; ran && run <= runs; run++) {
        g_autofree char *printed = NULL;
        int status;
        ran = g_spawn_sync(NULL, run == 0 ? (char **)build : (char *[]){program, argument, NULL},
                           NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed, NULL, &status, NULL) &&
              status == 0;
        g_string_append(output, ran ? printed : "");
    }
    g_unlink(program);
    g_rmdir(scratch);
    return g_string_free(output, !ran);
}

/* The least of the times that follow any of `labels`, in seconds a cell; NAN if there is none. */
static double yardstick_time(const char *output, const char *labels, int side)
{
    g_autofree char *pattern = g_strdup_printf("(?:%s) +([0-9.]+) ms/step", labels);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double best = NAN;
    for (g_regex_match(regex, output ? output : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        best = fmin(best, g_ascii_strtod(number, NULL) / 1e3 / side / side);
    }
    return best;
}

/* Tables. Times are in seconds a cell, and NAN where there is none. */

typedef struct {
    TpSandDesc desc;
    double copy, yardstick;
} Table;

static double cells_of(const Table *table)
{
    return (double)table->desc.size.x * table->desc.size.y;
}

static void print_row(const Table *table, const char *name, double time, double awake)
{
    if (isnan(time))
        return;
    printf("  %-38s %9.3f ms %8.2f ns a cell %7.1f x the copy", name, time * cells_of(table) * 1e3,
           time * 1e9, time / table->copy);
    if (!isnan(table->yardstick))
        printf(" %6.2f x the yardstick", time / table->yardstick);
    printf(isnan(awake) ? "\n" : " %5.1f%% awake\n", awake * 100);
    fflush(stdout);
}

static void begin_table(Table *table, const char *title)
{
    TpSandDesc desc = table->desc;
    size_t size = cells_of(table) * CELL_BYTES;
    printf("%s, %d x %d\n", title, desc.size.x, desc.size.y);
    table->copy =
        (desc.backend == TP_SAND_CPU ? time_cpu_copy(size) : time_gpu_copy(desc.device, size)) /
        cells_of(table);
    print_row(table, "plain copy of the cells", table->copy, NAN);
    print_row(table, "yardstick", table->yardstick, NAN);
}

static double measure(const Table *table, const Scene *scene, const char *how)
{
    Timing timing = time_scene(scene, table->desc);
    g_autofree char *name = g_strconcat(scene->name, how, NULL);
    print_row(table, name, timing.tick / cells_of(table), timing.awake);
    return timing.tick;
}

static void measure_sleep(const Table *table, double all_awake)
{
    printf("  asleep but for 2%%, a tick costs %.3f of one all awake\n",
           measure(table, &sleepy, "") / all_awake);
}

static char *cpu_title(void)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL);
    const char *line = text ? strstr(text, "model name\t: ") : NULL;
    const char *name = line ? strchr(line, ':') + 2 : "this processor";
    return g_strdup_printf("CPU back end on %.*s, one thread unless it says otherwise",
                           (int)strcspn(name, "\n"), name);
}

static void bench_cpu(TpMaterialTables *tables, int side)
{
    Table table = {{side ? (TpIVec2){side, side} : SMALL, .tables = tables, .threads = 1}};
    side = sqrt(cells_of(&table));
    g_autofree char *output = run_yardstick("cpu_sand.c", "-mavx2", side, 5);
    table.yardstick = yardstick_time(output, "lanes", side);
    g_autofree char *title = cpu_title();
    begin_table(&table, title);
    double one = measure(&table, &cold, "");
    measure(&table, &hot, "");
    measure(&table, &mirrored, "");
    table.desc.portable = true;
    measure(&table, &cold, ", portable");
    measure(&table, &hot, ", portable");
    table.desc.portable = false;
    table.desc.threads = 2;
    printf("  two threads are %.2f x as fast as one\n",
           one / measure(&table, &cold, ", two threads"));
}

static void bench_sleep(TpMaterialTables *tables, int side)
{
    side = side ? side : LARGE_SIDE;
    Table table = {{{side, side}, .tables = tables, .threads = 1}, .yardstick = NAN};
    g_autofree char *title = cpu_title();
    begin_table(&table, title);
    measure_sleep(&table, measure(&table, &cold, ""));
}

static void bench_gpu(TpMaterialTables *tables, int side)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TpPlatform) platform = tp_platform_new(&(TpPlatformDesc){.headless = true}, &error);
    TpDevice *device = platform ? tp_platform_device(platform, &error) : NULL;
    check(device, &error);
    const TpDeviceInfo *info = tp_device_info(device);
    side = side ? side : info->software ? SOFTWARE_SIDE : LARGE_SIDE;

    /* Its copy needs whole groups. */
    g_autofree char *output =
        side % 1024 == 0 ? run_yardstick("gpu_limits.c", "-lepoxy", side, 1) : NULL;
    Table table = {{{side, side}, TP_SAND_GPU, device, tables},
                   .yardstick = yardstick_time(output, "dispatches|fused", side)};
    g_autofree char *title = g_strdup_printf(
        "GPU back end on %s%s", info->name, info->software ? ", which is software and no GPU" : "");
    begin_table(&table, title);
    double shader_copy = yardstick_time(output, "copy", side);
    print_row(&table, "the yardstick's copy, in a shader", shader_copy, NAN);
    double all_awake = measure(&table, &cold, "");
    if (!isnan(shader_copy))
        printf("  that is %.1f x the yardstick's copy\n",
               all_awake / cells_of(&table) / shader_copy);
    measure(&table, &hot, "");
    measure_sleep(&table, all_awake);
}

int main(int argc, char **argv)
{
    int part = argc > 1 ? tp_names_find("cpu|sleep|gpu", argv[1]) : -1;
    guint64 side = 0;
    if (argc > 3 || (argc > 1 && part < 0) ||
        (argc > 2 && !g_ascii_string_to_unsigned(argv[2], 10, 1, TP_SAND_MAX_SIDE, &side, NULL))) {
        fprintf(stderr, "usage: bench-sand [cpu|sleep|gpu [SIDE]], with a side of up to %d\n",
                TP_SAND_MAX_SIDE);
        return 2;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(NULL, diagnostics);
    check(tp_diagnostics_check(diagnostics, &error), &error);
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(materials);
    void (*const parts[])(TpMaterialTables *, int) = {bench_cpu, bench_sleep, bench_gpu};
    for (int i = 0; i < (int)G_N_ELEMENTS(parts); i++) {
        if (part < 0 || part == i)
            parts[i](tables, side);
    }
    return 0;
}
