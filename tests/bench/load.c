/* Loading a scene, beside json-glib parsing the same file whole and doing nothing with it.
 *
 * Each measurement runs in a process of its own, which gives its peak memory and a heap that no
 * earlier run has warmed. Time is that process's CPU time, and the best of a few runs counts. */
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tephra/files.h>
#include <tephra/scene.h>
#include <tephra/transform.h>
#include <unistd.h>

#define RUNS 5

/* The shapes of the engine's Sprite and RigidBody, which are not part of libworld. */
typedef struct {
    TpText texture_name;
    TpVec2 size;
    TpColor color;
} Picture;

typedef struct {
    TpVec2 velocity;
    float mass;
    float bounciness;
    bool is_static;
} Body;

TP_COMPONENT(Picture, TP_FIELD(texture_name, .asset = "texture"), TP_FIELD(size), TP_FIELD(color));
TP_COMPONENT(Body, TP_FIELD(velocity), TP_FIELD(mass), TP_FIELD(bounciness), TP_FIELD(is_static));

typedef struct {
    const TpProject *project;
    const char *path; /* in the project */
    const char *file; /* on disk */
    unsigned count;
} Job;

typedef struct {
    double seconds;
    double megabytes;
} Cost;

static float random_float(GRand *random, int most)
{
    return (float)g_rand_int_range(random, 0, most * 100) / 100;
}

static void fill_entity(TpWorld *world, TpEntity entity, GRand *random, unsigned index)
{
    /* The multiplier is odd, so no two ids are the same. */
    g_autofree char *id = g_strdup_printf("%08x", index * 2654435761U);
    g_autofree char *name = g_strdup_printf("Crate %u", index);
    tp_set_entity_id(world, entity, id, NULL);
    tp_set_name(world, entity, name);
    tp_set_order(world, entity, index);

    Transform *transform = tp_get(world, entity, Transform);
    transform->position = (TpVec2){random_float(random, 4000), random_float(random, 4000)};
    transform->rotation = random_float(random, 360);
    *tp_get(world, entity, Picture) =
        (Picture){tp_text(tp_world_store(world), "crate"), {16, 24}, {index & 0xff, 128, 64, 255}};
    *tp_get(world, entity, Body) = (Body){{random_float(random, 50), 0}, 2, 0.25f};

    /* A field at its default is left out of the file, so this makes 128 shapes of entity. */
    Body *body = tp_get(world, entity, Body);
    if (g_rand_boolean(random))
        transform->rotation = 0;
    if (g_rand_boolean(random))
        transform->scale.x = 1.5f;
    if (g_rand_boolean(random))
        body->velocity.x = 0;
    if (g_rand_boolean(random))
        body->bounciness = 0;
    if (g_rand_boolean(random))
        body->mass = 0;
    body->is_static = g_rand_boolean(random);
}

static bool write_scene(const Job *job)
{
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    g_autoptr(TpScene) scene = tp_scene_new(store, job->project, job->path, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    TpEntity previous = 0;
    for (unsigned i = 0; i < job->count; i++) {
        TpEntity entity =
            tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Picture), TP_ID(Body)));
        fill_entity(scene->world, entity, random, i);
        if (i % 10 == 9)
            tp_set_parent(scene->world, entity, previous, NULL);
        previous = entity;
    }
    return tp_scene_save(scene, NULL, NULL, NULL);
}

/* Neither of these frees what it made, since that is no part of loading. */

static bool parse_whole(const Job *job)
{
    return json_parser_load_from_file(json_parser_new(), job->file, NULL);
}

static bool load_scene(const Job *job)
{
    TpDiagnostics *diagnostics = tp_diagnostics_new();
    TpScene *scene = tp_scene_load(tp_store_new(0, NULL), job->project, job->path, diagnostics);
    return scene && diagnostics->warnings == 0 && tp_world_count(scene->world) == job->count;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static Cost run_apart(bool (*work)(const Job *), const Job *job)
{
    pid_t child = fork();
    if (child == 0)
        _exit(work(job) ? 0 : 1);
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        g_error("a run on %s failed", job->file);
    return (Cost){seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                  (double)usage.ru_maxrss * 1024 / 1e6};
}

static void keep_best(Cost *best, Cost cost)
{
    if (best->seconds == 0 || cost.seconds < best->seconds)
        *best = cost;
}

/* Returns the seconds that loading took. The peer is left out where it would need gigabytes. */
static double measure(const TpProject *project, unsigned count, bool with_peer)
{
    g_autofree char *file = g_build_filename(project->folder, "scene.json", NULL);
    Job job = {project, "scene.json", file, count};
    run_apart(write_scene, &job);
    GStatBuf status;
    g_stat(file, &status);

    Cost ours = {0}, peer = {0};
    for (int run = 0; run < (with_peer ? RUNS : 2); run++) {
        keep_best(&ours, run_apart(load_scene, &job));
        if (with_peer)
            keep_best(&peer, run_apart(parse_whole, &job));
    }
    g_remove(file);

    printf("%u entities, %.1f MB\n", count, (double)status.st_size / 1e6);
    printf("  tp_scene_load    %7.3f s %7.1f MB\n", ours.seconds, ours.megabytes);
    if (with_peer) {
        printf("  json-glib alone  %7.3f s %7.1f MB\n", peer.seconds, peer.megabytes);
        printf("  ratio            %7.2f   %7.2f\n", ours.seconds / peer.seconds,
               ours.megabytes / peer.megabytes);
    }
    fflush(stdout);
    return ours.seconds;
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp("tephra-bench-XXXXXX", NULL);
    if (!folder)
        g_error("cannot make a temporary folder");
    TpProject project = {.folder = folder};

    double small = measure(&project, 10000, true);
    double middle = measure(&project, 100000, true);
    double large = measure(&project, 1000000, false);
    printf("Targets at 100000: time at most 0.60, memory under 0.25.\n");
    printf("Ten times the entities took %.1f times as long, and then %.1f times.\n", middle / small,
           large / middle);
    g_rmdir(folder);
    return 0;
}
