/* bench-scripts: a system in a script module against the same loop linked into this program, over
 * the same entities; and the time from saving a script until it is live, against the time of the
 * compiler and linker alone. Figures are medians of rounds that take turns. */
#include "script/scripts.h"
#include "app/game.h"
#include "app/scripting.h"
#include "script/compiler.h"
#include "script/runner.h"
#include "scripts-loop.h"

#include <ftw.h>
#include <tephra/files.h>

#define ENTITIES 100000
#define ROUNDS 301
#define RELOADS 15

static const char script[] = "#include \"" BENCH_FOLDER "/scripts-loop.h\"\n"
                             "TP_SYSTEM(Loaded, .fixed_update = drift);\n"
                             "typedef struct { float speed; char growth[%d]; } Mover;\n"
                             "TP_COMPONENT(Mover, TP_FIELD(speed));\n"
                             "static void move(TpGame *game, TpEntity self, Mover *own, float dt)\n"
                             "{ tp_get(game, self, Transform)->position.x += own->speed * dt; }\n"
                             "TP_SCRIPT(Mover, .update = move);\n";

TP_SYSTEM(Linked, .fixed_update = drift);

static void check(bool done, GError **error)
{
    if (done)
        return;
    fprintf(stderr, "bench-scripts: %s\n", *error ? (*error)->message : "a build failed");
    exit(1);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void write_file(const char *folder, const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *file = g_build_filename(folder, path, NULL);
    check(tp_file_save(file, text, strlen(text), &error), &error);
}

static void write_script(const char *folder, int version)
{
    g_autofree char *text = g_strdup_printf(script, 4 * (version + 1));
    write_file(folder, "scripts/main.c", text);
}

static double time_system(TpGame *game, const char *name)
{
    const GArray *all = tp_scripts_module(game->scripts)->behaviours;
    const TpBehaviour *each = (const TpBehaviour *)all->data;
    while (strcmp(each->declared->name, name) != 0)
        each++;
    double start = now_ms();
    each->declared->system->fixed_update(game, TP_STEP);
    return now_ms() - start;
}

static void measure_iteration(TpGame *game)
{
    double linked[ROUNDS], loaded[ROUNDS], scripted[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        time_system(game, i % 2 ? "Linked" : "Loaded"); /* so that both find the cache alike */
        linked[i] = time_system(game, "Linked");
        loaded[i] = time_system(game, "Loaded");
        double start = now_ms();
        tp_runner_run(game->play.stage->runner, TP_PHASE_UPDATE, TP_STEP);
        scripted[i] = now_ms() - start;
    }
    double base = median(linked, ROUNDS);
    printf("%d entities, ns each\n", ENTITIES);
    printf("  a system, linked in     %6.2f\n", base * 1e6 / ENTITIES);
    printf("  a system, in a module   %6.2f  %.2f x (target: 1.1)\n",
           median(loaded, ROUNDS) * 1e6 / ENTITIES, median(loaded, ROUNDS) / base);
    printf("  a component's script    %6.2f\n", median(scripted, ROUNDS) * 1e6 / ENTITIES);
}

static double time_compiler(const char *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_ptr_array_add(objects, ".tephra/bare.o");
    g_autoptr(GPtrArray) compile = tp_compile_command(&error);
    g_autoptr(GPtrArray) link =
        compile ? tp_link_command(objects, ".tephra/bare.so", &error) : NULL;
    check(link, &error);
    const char *files[] = {"-c", "scripts/main.c", "-o", ".tephra/bare.o"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_ptr_array_add(compile, g_strdup(files[i]));

    double start = now_ms();
    bool compiled = false;
    bool linked = false;
    g_free(tp_compiler_run(compile, folder, NULL, &compiled, &error));
    g_free(compiled ? tp_compiler_run(link, folder, NULL, &linked, &error) : NULL);
    check(linked, &error);
    return now_ms() - start;
}

/* As the game's loop does, from the moment at which the file is in place. */
static double time_reload(TpGame *game, double *longest_pause)
{
    double start = now_ms();
    *longest_pause = 0;
    for (unsigned before = tp_scripts_generation(game->scripts);
         tp_scripts_generation(game->scripts) == before;) {
        check(tp_scripts_state(game->scripts) != TP_SCRIPTS_FAILED, &(GError *){NULL});
        tp_server_wait(game->server, TP_FOREVER);
        double woken = now_ms();
        g_autoptr(GPtrArray) paths = tp_watcher_take(game->watcher);
        if (paths)
            tp_scripts_notice(game->scripts, paths);
        tp_game_poll_scripts(game);
        *longest_pause = MAX(*longest_pause, now_ms() - woken);
    }
    return now_ms() - start;
}

static void measure_reloads(TpGame *game, const char *folder)
{
    double compiler[RELOADS], live[RELOADS], pause[RELOADS];
    for (int i = 0; i < RELOADS; i++) {
        write_script(folder, i + 1);
        live[i] = time_reload(game, &pause[i]);
        compiler[i] = time_compiler(folder);
    }
    printf("a change to a struct that %u entities have, ms\n", tp_world_count(tp_world(game)));
    printf("  the compiler and linker %6.0f\n", median(compiler, RELOADS));
    printf("  from save to live       %6.0f  %+.0f (target: +200)\n", median(live, RELOADS),
           median(live, RELOADS) - median(compiler, RELOADS));
    printf("  the swap, between frames %5.1f\n", median(pause, RELOADS));
}

static void populate(TpGame *game, uint32_t count)
{
    tp_world_clear(tp_world(game), NULL, 0);
    tp_create_many(game, TP_TYPES(TP_ID(Transform), tp_store_find_type(game->store, "Mover")->id),
                   count, NULL);
}

static int delete_file(const char *path, const struct stat *file, int sort, struct FTW *place)
{
    return remove(path);
}

int main(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("tephra-bench-XXXXXX", &error);
    check(folder, &error);
    write_file(folder, "project.json", "{\"name\": \"bench\", \"scene\": \"scenes/main.json\"}");
    write_file(folder, "scenes/main.json", "{}");
    write_script(folder, 0);

    TpGameOptions options = {folder, .mode = TP_MODE_PAUSED, .sand = TP_SAND_CHOICE_CPU,
                             .headless = true};
    TpGame *game = tp_game_new(&options, &error);
    check(game, &error);
    populate(game, ENTITIES);
    measure_iteration(game);
    populate(game, 1000);
    measure_reloads(game, folder);
    tp_game_free(game);
    return nftw(folder, delete_file, 16, FTW_DEPTH | FTW_PHYS) != 0;
}
