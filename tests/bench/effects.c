/* bench-effects [PROJECT]: the time for a tool's view of a playing scene at 1280 x 720, drawn and
 * read back, at each level of effects. The baseline is the same view with effects off; it goes
 * first, because sand that effects have once drawn keeps a second picture up to date. A figure is
 * the median of pictures that each follow a step. */
#include "app/game.h"

#include <stdio.h>
#include <stdlib.h>

#define WARM_UP_STEPS 600
#define ROUNDS 21

static void check(bool done, GError **error)
{
    if (done)
        return;
    fprintf(stderr, "bench-effects: %s\n", (*error)->message);
    exit(1);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double time_view(TpGame *game, TpEffectsLevel level, TpIVec2 size)
{
    g_autoptr(GError) error = NULL;
    g_autofree uint8_t *pixels = g_malloc_n((size_t)size.x * size.y, 4);
    g_autoptr(TpCanvas) canvas = tp_graphics_new_canvas(game->graphics, &error);
    check(canvas, &error);
    tp_graphics_set_effects(game->graphics, level);

    double times[ROUNDS];
    for (unsigned round = 0; round < ROUNDS; round++) {
        check(tp_game_step(game, &error), &error);
        const TpStage *stage = tp_game_stage(game);
        TpCamera camera = tp_graphics_camera(stage, size);
        int64_t start = g_get_monotonic_time();
        check(tp_graphics_draw(game->graphics, canvas, stage, &camera, &(TpShown){0}, &error) &&
                  tp_canvas_read(canvas, pixels, &error),
              &error);
        times[round] = (g_get_monotonic_time() - start) / 1e3;
    }
    qsort(times, ROUNDS, sizeof *times, compare);
    return times[ROUNDS / 2];
}

static void measure_scene(const char *project, const char *scene)
{
    g_autoptr(GError) error = NULL;
    TpGameOptions options = {project, scene, .mode = TP_MODE_PAUSED, .headless = true};
    g_autoptr(TpGame) game = tp_game_new(&options, &error);
    check(game && tp_loop_run(&(TpLoop){game, true, WARM_UP_STEPS}, &error), &error);
    printf("%s, on %s\n", game->scene->scene->path, game->device_name ?: "no device");

    g_auto(GStrv) names = g_strsplit(TP_EFFECTS_LEVELS, "|", -1);
    double off = 0;
    for (TpEffectsLevel level = TP_EFFECTS_OFF; level <= TP_EFFECTS_HIGH; level++) {
        double time = time_view(game, level, (TpIVec2){1280, 720});
        off = level == TP_EFFECTS_OFF ? time : off;
        printf("  %-7s %7.2f ms  %5.2f x off\n", names[level], time, time / off);
    }
}

int main(int argc, char **argv)
{
    measure_scene(argc > 1 ? argv[1] : SANDBOX, NULL);
    if (argc == 1)
        measure_scene(SANDBOX, "scenes/cave.json");
    return 0;
}
