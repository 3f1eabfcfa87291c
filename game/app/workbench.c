#include "app/workbench.h"

#include "edit/material-uses.h"
#include "sand/experiment.h"
#include <inttypes.h>
#include <tephra/profile.h>

#define TICK_US (G_USEC_PER_SEC / 60)
#define MOST_TICKS_A_FRAME 3

/* Of a frame, for jobs: little while the game plays. */
#define BUDGET_US 12000
#define BUDGET_IN_PLAY_US 3000

typedef struct {
    TpRequest *request;
    uint32_t ticks;

    /* For experiments. */
    char **names;
    unsigned done;
    TpExperiment experiment; /* a copy of the one in hand, since the set may change meanwhile */
    TpSand *sand;
    GString *result;
} Job;

static void free_job(void *data)
{
    Job *job = data;
    g_strfreev(job->names);
    tp_experiment_clear(&job->experiment);
    tp_sand_free(job->sand);
    if (job->result)
        g_string_free(job->result, true);
    g_free(job);
}

/* The preview */

static void clear_grid(TpStage *stage)
{
    g_clear_pointer(&stage->pixels, tp_pixels_free);
    g_clear_pointer(&stage->sand, tp_sand_free);
}

bool tp_workbench_load(TpGame *game, const TpExperiment *setup, GError **error)
{
    TpWorkbench *bench = game->workbench;
    TpSand *sand = tp_experiment_set_up(setup, game->materials->tables, error);
    if (!sand)
        return false;
    TpExperiment old = bench->setup;
    TpExperiment copy;
    tp_experiment_copy(&copy, setup);
    bench->setup = copy;
    tp_experiment_clear(&old);

    clear_grid(&bench->stage);
    bench->stage.sand = sand;
    bench->stage.pixels = tp_pixels_new(
        &(TpPixelsDesc){bench->stage.world, sand, NULL, &game->materials->tables, game->database});
    tp_views_invalidate_stage(game->views, &bench->stage);
    return true;
}

TpWorkbench *tp_workbench(TpGame *game, GError **error)
{
    if (game->workbench)
        return game->workbench;
    game->workbench = g_new0(TpWorkbench, 1);
    game->workbench->stage.world = tp_world_new(game->store, error);
    g_auto(TpExperiment) empty;
    tp_experiment_init(&empty);
    empty.size = TP_PREVIEW_SIZE;
    if (!game->workbench->stage.world || !tp_workbench_load(game, &empty, error))
        g_clear_pointer(&game->workbench, tp_workbench_free);
    return game->workbench;
}

void tp_workbench_free(TpWorkbench *bench)
{
    if (!bench)
        return;
    g_autoptr(GError) error = NULL;
    tp_fail(&error, TP_ERROR_STATE, "the game has quit");
    for (Job *job; (job = g_queue_pop_head(&bench->jobs)); free_job(job))
        tp_request_fail(job->request, error);
    clear_grid(&bench->stage);
    tp_world_free(bench->stage.world);
    tp_experiment_clear(&bench->setup);
    g_free(bench->shown);
    g_free(bench);
}

bool tp_workbench_use_tables(TpGame *game, TpMaterialTables *tables, GError **error)
{
    TpWorkbench *bench = game->workbench;
    if (!bench)
        return true;
    /* A step of a material that is gone without an heir has to go, or no reset would work. */
    GArray *steps = bench->setup.setup;
    for (guint i = steps->len; i-- > 0; i = MIN(i, steps->len)) {
        g_autofree char *name = g_strdup(g_array_index(steps, SetupStep, i).material);
        if (name && tp_material_tables_find(tables, name, NULL) < 0)
            tp_experiment_substitute(&bench->setup, name,
                                     tp_material_document_heir(game->materials, name));
    }
    return tp_sand_set_tables(bench->stage.sand, tables, error) &&
           tp_follow_heirs(game, &bench->stage, error);
}

static bool is_running(const TpGame *game)
{
    const TpWorkbench *bench = game->workbench;
    uint32_t awake = 0;
    uint32_t flying = 0;
    return !bench->paused && tp_views_show_stage(game->views, &bench->stage) &&
           tp_sand_awake_chunks(bench->stage.sand, &awake, NULL) &&
           tp_sand_count_particles(bench->stage.sand, &flying, NULL) && awake + flying > 0;
}

/* Jobs */

void tp_workbench_queue_ticks(TpWorkbench *bench, TpRequest *request, uint32_t ticks)
{
    g_queue_push_tail(&bench->jobs, g_memdup2(&(Job){request, ticks}, sizeof(Job)));
}

void tp_workbench_queue_experiments(TpWorkbench *bench, TpRequest *request, char **names,
                                    uint32_t ticks)
{
    Job job = {request, ticks, names, .result = g_string_new("[")};
    g_queue_push_tail(&bench->jobs, g_memdup2(&job, sizeof job));
}

static bool begin_experiment(TpGame *game, Job *job, GError **error)
{
    const TpExperiment *experiment =
        job->names
            ? tp_materials_experiment(game->materials->materials, job->names[job->done], error)
            : &game->workbench->setup;
    if (!experiment)
        return false;
    tp_experiment_copy(&job->experiment, experiment);
    job->experiment.ticks = job->names ? experiment->ticks : job->ticks;
    job->sand = tp_experiment_set_up(&job->experiment, game->materials->tables, error);
    return job->sand != NULL;
}

static void write_counts(TpSand *sand, GString *out)
{
    g_autoptr(GArray) counts = sand ? tp_sand_count(sand, NULL, NULL) : NULL;
    g_string_append(out, ", \"counts\": {");
    for (guint i = 0; counts && i < counts->len; i++) {
        const TpSandCount *count = &g_array_index(counts, TpSandCount, i);
        tp_json_write_key(out, count->material);
        g_string_append_printf(out, "%" PRIu64, count->cells);
    }
    g_string_append_c(out, '}');
}

/* One that could not be run has failed, and the others still run. */
static void end_experiment(Job *job, GError **error)
{
    g_auto(GStrv) failures =
        *error ? NULL : tp_experiment_judge(&job->experiment, job->sand, error);
    GString *out = g_string_append(job->result, job->done ? ", {\"name\": " : "{\"name\": ");
    tp_json_write_string(out, job->names ? job->names[job->done] : "");
    g_string_append_printf(out, ", \"passed\": %s, \"failures\": [",
                           failures && !*failures ? "true" : "false");
    if (!failures)
        tp_json_write_string(out, (*error)->message);
    for (char **failure = failures; failure && *failure; failure++)
        tp_json_write_string(g_string_append(out, failure == failures ? "" : ", "), *failure);
    write_counts(job->sand, g_string_append_c(out, ']'));
    g_string_append_c(out, '}');
    job->done++;
    tp_experiment_clear(&job->experiment);
    g_clear_pointer(&job->sand, tp_sand_free);
}

/* Does a little of the job, or answers it and returns false. */
static bool advance(TpGame *game, Job *job)
{
    g_autoptr(GError) error = NULL;
    if (!job->result) {
        if (job->ticks-- > 0 && tp_sand_step(game->workbench->stage.sand, NULL))
            return true;
        tp_request_reply(job->request, NULL);
        return false;
    }
    if (job->names ? !job->names[job->done] : job->done == 1) {
        tp_request_reply(job->request, g_string_append_c(job->result, ']')->str);
        return false;
    }
    if ((!job->sand && !begin_experiment(game, job, &error)) ||
        tp_sand_tick(job->sand) == job->experiment.ticks || !tp_sand_step(job->sand, &error))
        end_experiment(job, &error);
    return true;
}

/* The frame */

void tp_workbench_update(TpGame *game)
{
    TpWorkbench *bench = game->workbench;
    if (!bench)
        return;
    TP_ZONE_AS(TP_ZONE_STAGE, "workbench");
    int64_t now = g_get_monotonic_time();
    bench->next_tick_us = MAX(bench->next_tick_us, now - (MOST_TICKS_A_FRAME - 1) * TICK_US);
    for (; is_running(game) && bench->next_tick_us <= now; bench->next_tick_us += TICK_US)
        tp_sand_step(bench->stage.sand, NULL);

    /* Jobs take turns, so that a long one holds up no step. */
    int64_t deadline =
        now + (tp_game_mode(game) == TP_MODE_PLAYING ? BUDGET_IN_PLAY_US : BUDGET_US);
    for (Job *job; (job = g_queue_pop_head(&bench->jobs));) {
        if (advance(game, job))
            g_queue_push_tail(&bench->jobs, job);
        else
            free_job(job);
        if (g_get_monotonic_time() > deadline)
            break;
    }

    if (bench->shown_revision != tp_sand_revision(bench->stage.sand))
        tp_views_invalidate_stage(game->views, &bench->stage);
    bench->shown_revision = tp_sand_revision(bench->stage.sand);
}

int64_t tp_workbench_limit_sleep(const TpGame *game, int64_t sleep_us)
{
    const TpWorkbench *bench = game->workbench;
    if (bench && bench->jobs.length > 0)
        return 0;
    if (!bench || !is_running(game))
        return sleep_us;
    int64_t until_tick_us = MAX(bench->next_tick_us - g_get_monotonic_time(), 0);
    return sleep_us == TP_FOREVER ? until_tick_us : MIN(sleep_us, until_tick_us);
}
