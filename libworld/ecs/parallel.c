/* Parallel queries. Threads take chunks from a shared counter. Each chunk defers into a buffer of
 * its own, and the buffers are joined in order, so the result does not depend on the threads. */
#include "ecs/storage.h"

#include <tephra/log.h>

typedef struct {
    TpRows rows;
    TpDeferred deferred;
} Job;

typedef struct {
    GArray *jobs;
    atomic_uint next_job;
    void (*visit)(const TpRows *rows, void *context);
    void *context;
    GMutex mutex;
    GCond finished;
    unsigned working; /* workers that have yet to finish */
} Batch;

static void run_jobs(Batch *batch)
{
    for (unsigned i; (i = atomic_fetch_add(&batch->next_job, 1)) < batch->jobs->len;) {
        Job *job = &g_array_index(batch->jobs, Job, i);
        job->rows.deferred = &job->deferred;
        batch->visit(&job->rows, batch->context);
    }
}

static void work(void *data, void *unused)
{
    Batch *batch = data;
    tp_log_guard_thread();
    run_jobs(batch);
    g_mutex_lock(&batch->mutex);
    batch->working--;
    g_cond_signal(&batch->finished);
    g_mutex_unlock(&batch->mutex);
}

static void run_batch(TpStore *store, Batch *batch)
{
    int spare_cores = (int)g_get_num_processors() - 1;
    int workers = CLAMP((int)batch->jobs->len - 1, 0, spare_cores);
    if (workers > 0 && !store->workers)
        store->workers = g_thread_pool_new(work, NULL, spare_cores, FALSE, NULL);
    batch->working = workers;
    for (int i = 0; i < workers; i++)
        g_thread_pool_push(store->workers, batch, NULL);

    run_jobs(batch);
    g_mutex_lock(&batch->mutex);
    while (batch->working > 0)
        g_cond_wait(&batch->finished, &batch->mutex);
    g_mutex_unlock(&batch->mutex);
}

void tp_query_parallel(TpWorld *world, const TpTerms *terms,
                       void (*visit)(const TpRows *rows, void *context), void *context)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    Job job = {.rows = tp_query_terms(world, terms), .deferred.world = world};
    while (tp_rows_next(&job.rows))
        g_array_append_val(jobs, job);

    /* So that walking the tree writes nothing. */
    tp_tree_settle(world);

    Batch batch = {.jobs = jobs, .visit = visit, .context = context};
    g_mutex_init(&batch.mutex);
    g_cond_init(&batch.finished);
    world->locked++;
    world->in_parallel = true;
    run_batch(world->store, &batch);
    world->in_parallel = false;
    world->locked--;
    g_cond_clear(&batch.finished);
    g_mutex_clear(&batch.mutex);

    for (guint i = 0; i < jobs->len; i++)
        tp_deferred_take(&world->deferred, &g_array_index(jobs, Job, i).deferred);
}
