/* bench-cavern [THREADS]: the sample's recorded playthrough, with CPU sand on two threads and no
 * drawing. Every frame is timed whole: scripts, animation, sand, physics, and the saves and changes
 * of scene that fall in it. The baseline is the 60th of a second that a frame may take. */
#include "app/game.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BUDGET (1000.0 / 60) /* ms */

static void check(bool done, GError **error)
{
    if (done)
        return;
    fprintf(stderr, "bench-cavern: %s\n", (*error)->message);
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

static void report(const char *name, GArray *frames)
{
    g_array_sort(frames, compare);
    const double *times = (const void *)frames->data;
    double sum = 0;
    unsigned late = 0;
    for (guint i = 0; i < frames->len; i++) {
        sum += times[i];
        late += times[i] > BUDGET;
    }
    printf("  %-12s %6.2f %7.2f %7.2f %7.2f %8.3f %6u\n", name, sum / frames->len,
           times[frames->len / 2], times[frames->len * 99 / 100], times[frames->len - 1],
           sum / frames->len / BUDGET, late);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    guint64 threads = 2;
    check(argc < 2 ||
              g_ascii_string_to_unsigned(argv[1], 10, 1, TP_SAND_MAX_THREADS, &threads, &error),
          &error);
    TpGameOptions options = {.project = CAVERN,
                             .mode = TP_MODE_PAUSED,
                             .sand = TP_SAND_CHOICE_CPU,
                             .sand_threads = threads,
                             .headless = true,
                             .hidden = true,
                             .replay = CAVERN "/playthrough.rec"};
    g_autoptr(TpGame) game = tp_game_new(&options, &error);
    check(game, &error);

    g_autoptr(GArray) elapsed = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) used = g_array_new(false, false, sizeof(double));
    while (!game->has_ended) {
        double start = milliseconds(CLOCK_MONOTONIC);
        double start_used = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        check(tp_game_step(game, &error), &error);
        g_array_append_vals(elapsed, &(double){milliseconds(CLOCK_MONOTONIC) - start}, 1);
        g_array_append_vals(used, &(double){milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start_used},
                            1);
    }
    printf("%u frames, up to %s, with sand on %u threads\n", elapsed->len,
           tp_game_stage(game)->scene->path, (unsigned)threads);
    printf("  %-12s %6s %7s %7s %7s %8s %6s\n", "ms a frame", "mean", "median", "99%", "worst",
           "x budget", "late");
    report("elapsed", elapsed);
    report("all threads", used);
    return 0;
}
