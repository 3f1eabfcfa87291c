/* bench-effects [PROJECT]: the time for a tool's view of a playing scene, drawn and read back, at
 * each level of effects. The baseline is the same view with effects off. The levels take turns,
 * each after a step of its own, and a figure is the median. */
#include "app/game.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define WARM_UP_STEPS 600
#define ROUNDS 25
#define LEVELS 4

static void check(bool done, GError **error)
{
    if (done)
        return;
    fprintf(stderr, "bench-effects: %s\n", (*error)->message);
    exit(1);
}

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times)
{
    qsort(times, ROUNDS, sizeof *times, compare);
    return times[ROUNDS / 2];
}

static void measure(TpGame *game, TpIVec2 size)
{
    static const char *const names[LEVELS] = {"off", "low", "medium", "high"};
    g_autoptr(GError) error = NULL;
    g_autofree uint8_t *pixels = g_malloc_n((size_t)size.x * size.y, 4);
    TpCanvas *canvases[LEVELS];
    for (unsigned level = 0; level < LEVELS; level++)
        check((canvases[level] = tp_graphics_new_canvas(game->graphics, &error)), &error);

    double waited[LEVELS][ROUNDS];
    double worked[LEVELS][ROUNDS];
    for (unsigned turn = 0; turn < ROUNDS * LEVELS; turn++) {
        unsigned level = turn % LEVELS;
        check(tp_game_step(game, &error), &error);
        tp_graphics_set_effects(game->graphics, TP_EFFECTS_OFF + level);
        const TpStage *stage = tp_game_stage(game);
        TpCamera camera = tp_graphics_camera(stage, size);
        double start = milliseconds(CLOCK_MONOTONIC);
        double work_start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        check(tp_graphics_draw(game->graphics, canvases[level], stage, &camera, &(TpShown){0},
                               &error) &&
                  tp_canvas_read(canvases[level], pixels, &error),
              &error);
        waited[level][turn / LEVELS] = milliseconds(CLOCK_MONOTONIC) - start;
        worked[level][turn / LEVELS] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - work_start;
    }

    printf("%d x %d\n", size.x, size.y);
    for (unsigned level = 0; level < LEVELS; level++) {
        printf("  %-7s %7.2f ms, %5.2f x off; on all cores %7.2f ms, %5.2f x off\n", names[level],
               median(waited[level]), median(waited[level]) / median(waited[0]),
               median(worked[level]), median(worked[level]) / median(worked[0]));
        tp_canvas_free(canvases[level]);
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    TpGameOptions options = {argc > 1 ? argv[1] : SANDBOX, .mode = TP_MODE_PAUSED,
                             .headless = true};
    g_autoptr(TpGame) game = tp_game_new(&options, &error);
    check(game && tp_game_run_frames(game, WARM_UP_STEPS, &error), &error);
    printf("%s, on %s\n", game->project->name, game->device_name ?: "no device");
    measure(game, (TpIVec2){800, 600});
    measure(game, (TpIVec2){1280, 720});
    return 0;
}
