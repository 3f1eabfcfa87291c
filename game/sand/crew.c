/* Each member has a share of the loop, which it takes from the front. One that has finished takes
 * from the back of the others'. A tick has many short loops, so a worker spins for a while before
 * it sleeps. */
#include "sand/crew.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <tephra/log.h>

#define SPIN_MICROSECONDS 150
#define CACHE_LINE 64

typedef struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t share; /* what is left of it: the first | the end << 32 */
    TpCrew *crew;
    GThread *thread;
} Member;

struct TpCrew {
    unsigned size;
    Member *members;

    /* The caller writes these while no share has anything left; a worker reads them only after it
     * has taken from one. */
    TpCrewWork work;
    void *context;
    _Atomic uint32_t grain;

    _Atomic uint32_t unfinished;
    _Atomic uint32_t round;
    _Atomic uint32_t sleepers;
    _Atomic bool ending;
    GMutex mutex;
    GCond bell;
};

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static bool take(Member *owner, bool own, uint32_t *first, uint32_t *end)
{
    for (uint64_t share = owner->share;;) {
        uint32_t low = share;
        uint32_t high = share >> 32;
        if (low >= high)
            return false;
        uint32_t count = MIN(owner->crew->grain, high - low);
        *first = own ? low : high - count;
        *end = *first + count;
        if (atomic_compare_exchange_weak(&owner->share, &share,
                                         own ? share + count : share - ((uint64_t)count << 32)))
            return true;
    }
}

static void do_shares(Member *member)
{
    TpCrew *crew = member->crew;
    unsigned place = member - crew->members;
    uint32_t done = 0;
    for (unsigned i = 0; i < crew->size; i++) {
        for (uint32_t first, end;
             take(&crew->members[(place + i) % crew->size], i == 0, &first, &end);) {
            crew->work(crew->context, first, end);
            done += end - first;
        }
    }
    crew->unfinished -= done;
}

static void await_round(TpCrew *crew, uint32_t seen)
{
    for (gint64 until = g_get_monotonic_time() + SPIN_MICROSECONDS;
         g_get_monotonic_time() < until;) {
        if (crew->round != seen)
            return;
        relax();
    }
    g_mutex_lock(&crew->mutex);
    crew->sleepers++;
    while (crew->round == seen)
        g_cond_wait(&crew->bell, &crew->mutex);
    crew->sleepers--;
    g_mutex_unlock(&crew->mutex);
}

static void *serve(void *data)
{
    Member *member = data;
    TpCrew *crew = member->crew;
    tp_log_guard_thread();
    for (uint32_t seen = crew->round; !crew->ending; seen = crew->round) {
        do_shares(member);
        await_round(crew, seen);
    }
    return NULL;
}

static void begin_round(TpCrew *crew)
{
    crew->round++;
    if (crew->sleepers > 0) {
        g_mutex_lock(&crew->mutex);
        g_cond_broadcast(&crew->bell);
        g_mutex_unlock(&crew->mutex);
    }
}

/* The shares of any that cannot be started go to the rest. */
static void start_members(TpCrew *crew)
{
    crew->members = g_aligned_alloc0(crew->size, sizeof(Member), CACHE_LINE);
    for (unsigned i = 0; i < crew->size; i++)
        crew->members[i].crew = crew;
    for (unsigned i = 1; i < crew->size; i++)
        crew->members[i].thread = g_thread_try_new("sand", serve, &crew->members[i], NULL);
}

TpCrew *tp_crew_new(unsigned size)
{
    TpCrew *crew = g_new0(TpCrew, 1);
    crew->size = size;
    g_mutex_init(&crew->mutex);
    g_cond_init(&crew->bell);
    return crew;
}

void tp_crew_free(TpCrew *crew)
{
    crew->ending = true;
    begin_round(crew);
    for (unsigned i = 1; crew->members && i < crew->size; i++) {
        if (crew->members[i].thread)
            g_thread_join(crew->members[i].thread);
    }
    g_aligned_free(crew->members);
    g_mutex_clear(&crew->mutex);
    g_cond_clear(&crew->bell);
    g_free(crew);
}

void tp_crew_run(TpCrew *crew, uint32_t count, uint32_t grain, TpCrewWork work, void *context)
{
    if (crew->size == 1 || count < 4 * grain) {
        work(context, 0, count);
        return;
    }
    if (!crew->members)
        start_members(crew);
    crew->work = work;
    crew->context = context;
    crew->grain = grain;
    crew->unfinished = count;
    for (uint64_t i = 0; i < crew->size; i++)
        crew->members[i].share = count * i / crew->size | count * (i + 1) / crew->size << 32;
    begin_round(crew);

    do_shares(crew->members);
    for (unsigned spins = 0; crew->unfinished > 0; spins++) {
        if (spins < 4096)
            relax();
        else
            sched_yield();
    }
}
