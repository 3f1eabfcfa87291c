/* 10,000 animators against a plain loop that advances the same clips over arrays. Each has three
 * states with two transitions out of each and one from any state, of which none is taken. The
 * results of the two are compared, so that neither can skip work. */
#include "animation/animations.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <tephra/files.h>
#include <tephra/sprite.h>
#include <time.h>

#define COUNT 10000
#define STEPS 20
#define ROUNDS 25
#define FRAMES 8
#define KEYS 4
#define STATES 3

static const char *const names[STATES] = {"idle", "walk", "run"};

typedef struct {
    double length;
    double ends[FRAMES];
    TpRect rects[FRAMES];
    double times[KEYS];
    TpVec2 scales[KEYS];
} PlainClip;

typedef struct {
    const PlainClip *clip;
    double time;
    TpRect rect;
    TpVec2 scale;
} Plain;

/* It counts where it might search, since mispredicted branches would make it an easy mark. */
__attribute__((noinline)) static void step_plain(Plain *all, bool has_track)
{
    for (Plain *each = all; each < all + COUNT; each++) {
        const PlainClip *clip = each->clip;
        each->time += 1.0 / 60;
        if (each->time >= clip->length)
            each->time -= clip->length;
        int frame = 0, key = 0;
        for (int i = 0; i < FRAMES - 1; i++)
            frame += each->time >= clip->ends[i];
        each->rect = clip->rects[frame];
        if (!has_track)
            continue;
        for (int i = 1; i < KEYS - 1; i++)
            key += each->time >= clip->times[i];
        float share =
            (float)((each->time - clip->times[key]) / (clip->times[key + 1] - clip->times[key]));
        TpVec2 from = clip->scales[key], to = clip->scales[key + 1];
        each->scale = (TpVec2){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
    }
}

static void save(const char *folder, const char *name, const char *text)
{
    g_autofree char *file = g_build_filename(folder, name, NULL);
    g_assert_true(tp_file_save(file, text, strlen(text), NULL));
}

static void make_files(const char *folder, PlainClip *clips, bool has_track)
{
    g_autoptr(GString) states = g_string_new(NULL);
    g_autoptr(GString) transitions = g_string_new(NULL);
    for (int state = 0; state < STATES; state++) {
        PlainClip *clip = &clips[state];
        double seconds = (3 + state) / 32.0;
        clip->length = FRAMES * seconds;
        g_autoptr(GString) text = g_string_new("{\"mode\": \"loop\", \"frames\": [");
        for (int i = 0; i < FRAMES; i++) {
            clip->ends[i] = (i + 1) * seconds;
            clip->rects[i] = (TpRect){16.0f * i, 16.0f * state, 16, 16};
            g_string_append_printf(text, "{\"rect\": [%d, %d, 16, 16], \"seconds\": %g},", 16 * i,
                                   16 * state, seconds);
        }
        g_string_append(text, "], \"tracks\": [{\"field\": \"Transform.scale\", \"keys\": [");
        for (int i = 0; has_track && i < KEYS; i++) {
            clip->times[i] = clip->length * i / (KEYS - 1);
            clip->scales[i] = (TpVec2){1, 1.0f + i % 3};
            g_string_append_printf(text, "{\"time\": %.17g, \"value\": [1, %d]},", clip->times[i],
                                   1 + i % 3);
        }
        save(folder, names[state], g_string_append(text, "]}]}")->str);
        g_string_append_printf(states, "{\"name\": \"%s\", \"clip\": \"%s\"},", names[state],
                               names[state]);
        for (int i = 1; i < STATES; i++)
            g_string_append_printf(transitions,
                                   "{\"from\": \"%s\", \"to\": \"%s\", \"conditions\": "
                                   "[{\"parameter\": \"speed\", \"test\": \"below\"}]},",
                                   names[state], names[(state + i) % STATES]);
    }
    g_autofree char *text = g_strdup_printf(
        "{\"parameters\": [{\"name\": \"speed\"}, {\"name\": \"hit\", \"type\": \"trigger\"}],"
        "\"states\": [%s], \"transitions\": [%s {\"from\": \"*\", \"to\": \"idle\", "
        "\"conditions\": [{\"parameter\": \"hit\"}]}]}",
        states->str, transitions->str);
    save(folder, "animator", text);
}

static void send(void *context, const TpEvent *event)
{
    g_assert_not_reached();
}

/* In microseconds. It leaves out the time that other processes are given. */
static int64_t cpu_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void measure(const char *folder, const char *what, bool has_track, bool sets)
{
    PlainClip clips[STATES];
    make_files(folder, clips, has_track);
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    g_autoptr(TpWorld) world = tp_world_new(store, NULL);
    g_autoptr(TpAssets) assets = tp_assets_new(folder);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    TpAnimations *animations = tp_animations_new(store, assets);
    g_autofree Plain *plain = g_new(Plain, COUNT);
    g_autofree TpEntity *entities = g_new(TpEntity, COUNT);
    for (int i = 0; i < COUNT; i++) {
        int state = g_rand_int_range(random, 0, STATES);
        plain[i] = (Plain){&clips[state], g_rand_double(random) * clips[state].length};
        plain[i].scale = (TpVec2){1, 1};
        entities[i] = tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(Sprite), TP_ID(Animator)));
        *tp_get(world, entities[i], Animator) = (Animator){
            tp_text(store, "animator"), tp_text(store, names[state]), 1, .time = plain[i].time};
    }

    int64_t ours = INT64_MAX, theirs = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = cpu_time();
        for (int step = 0; step < STEPS; step++)
            step_plain(plain, has_track);
        int64_t middle = cpu_time();
        for (int step = 0; step < STEPS; step++) {
            for (int i = 0; sets && i < COUNT; i++)
                tp_animations_set(animations, world, entities[i], "speed", TP_PARAMETER_NUMBER,
                                  (float)(i + step * COUNT));
            tp_animations_step(animations, world, send, NULL);
            tp_store_collect(store, false);
        }
        int64_t end = cpu_time();
        theirs = MIN(theirs, middle - start);
        ours = MIN(ours, end - middle);
    }
    for (int i = 0; i < COUNT; i++) {
        TpRect rect = tp_get(world, entities[i], Sprite)->texture_rect;
        g_assert_true(rect.x == plain[i].rect.x && rect.y == plain[i].rect.y);
        g_assert_cmpfloat_with_epsilon(tp_get(world, entities[i], Transform)->scale.y,
                                       plain[i].scale.y, 1e-4);
    }
    printf("%-44s %6.0f us a step, plain loop %4.0f us: %4.1f x\n", what, (double)ours / STEPS,
           (double)theirs / STEPS, (double)ours / (double)theirs);
    tp_animations_free(animations);
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp("tephra-bench-XXXXXX", NULL);
    printf("%d animators; the best of %d rounds of %d steps\n", COUNT, ROUNDS, STEPS);
    measure(folder, "sprite frames (at most 10 x)", false, false);
    measure(folder, "frames and a linear track (at most 10 x)", true, false);
    measure(folder, "the same, and a new number set in each", true, true);
    for (int i = 0; i <= STATES; i++) {
        g_autofree char *file = g_build_filename(folder, i < STATES ? names[i] : "animator", NULL);
        g_remove(file);
    }
    return g_rmdir(folder);
}
