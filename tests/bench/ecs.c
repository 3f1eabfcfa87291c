/* The ECS beside two plain arrays and, if it was found, EnTT. They take turns within each round, so
 * that a noisy moment falls on all of them, and each figure is the best of its rounds. */
#include "ecs.h"

#include <glib.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    ROUNDS = 21,
    ITERATIONS_A_ROUND = 8
};

typedef enum {
    ITERATE,
    SCATTERED,
    CREATE,
    BULK,
    DESTROY,
    ADD_REMOVE,
    GET,
    GET_SHUFFLED,
    MEASURES,
} Measure;

typedef struct {
    const Library *library;
    void *subject;
    double bytes;
    double best[MEASURES]; /* nanoseconds an entity */
} Contender;

static volatile float sink;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

#define TIME(best, count, statement)                            \
    do {                                                        \
        double start = now();                                   \
        statement;                                              \
        (best) = fmin(best, (now() - start) / (double)(count)); \
    } while (0)

__attribute__((noipa)) static void iterate_arrays(Pair *positions, const Pair *speeds,
                                                  uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        advance(&positions[i], &speeds[i]);
}

static size_t bytes_in_use(const Contender *contender)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd + contender->library->shared_bytes(contender->subject);
}

static Contender enter(const Library *library, uint32_t count)
{
    Contender contender = {library, library->open(count)};
    size_t before = bytes_in_use(&contender);
    library->create(contender.subject);
    contender.bytes = (double)(bytes_in_use(&contender) - before) / count;
    for (Measure measure = 0; measure < MEASURES; measure++)
        contender.best[measure] = INFINITY;
    return contender;
}

/* Starts and ends with every entity alive. */
static void run_round(Contender *contender, uint32_t count, const uint32_t *in_order,
                      const uint32_t *shuffled)
{
    const Library *library = contender->library;
    void *subject = contender->subject;
    double *best = contender->best;
    for (int i = 0; i < ITERATIONS_A_ROUND; i++)
        TIME(best[ITERATE], count, library->iterate(subject));
    TIME(best[GET], count, sink = library->get(subject, in_order));
    TIME(best[GET_SHUFFLED], count, sink = library->get(subject, shuffled));
    TIME(best[ADD_REMOVE], count, library->add_then_remove(subject));
    library->destroy(subject);
    TIME(best[BULK], count, library->create_in_bulk(subject));
    TIME(best[DESTROY], count, library->destroy(subject));
    TIME(best[CREATE], count, library->create(subject));
}

static uint32_t *make_order(uint32_t count, gboolean shuffle)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t *order = g_new0(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = shuffle ? (uint32_t)g_rand_int_range(random, 0, (gint32)i + 1) : i;
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static void print_row(const char *what, double ours, const char *baseline, double theirs)
{
    printf("  %-28s %7.2f", what, ours);
    if (theirs > 0)
        printf("   %-7s %7.2f   %5.2f x", baseline, theirs, ours / theirs);
    putchar('\n');
}

static void print_table(uint32_t count, const Contender *ours, const Contender *peer, double arrays)
{
    static const char *const names[MEASURES] = {
        "iterate", "iterate, 256 archetypes", "create one by one",       "create in bulk",
        "destroy", "add, then remove",        "get by handle, in order", "get by handle, shuffled",
    };
    printf("%u entities, nanoseconds each\n", count);
    print_row(names[ITERATE], ours->best[ITERATE], "arrays", arrays);
    print_row(names[SCATTERED], ours->best[SCATTERED], "arrays", arrays);
    if (peer->library)
        print_row(names[ITERATE], ours->best[ITERATE], "EnTT", peer->best[ITERATE]);
    for (Measure measure = CREATE; measure < MEASURES; measure++)
        print_row(names[measure], ours->best[measure], "EnTT", peer->best[measure]);
    print_row("memory, bytes each", ours->bytes, "EnTT", peer->bytes);
}

static void measure(uint32_t count, const Library *peer_library)
{
    g_autofree uint32_t *in_order = make_order(count, FALSE);
    g_autofree uint32_t *shuffled = make_order(count, TRUE);
    g_autofree Pair *positions = g_new0(Pair, count);
    g_autofree Pair *speeds = g_new(Pair, count);
    for (uint32_t i = 0; i < count; i++)
        speeds[i] = (Pair){1, 2};

    Contender ours = enter(&tephra_library, count);
    Contender peer = peer_library ? enter(peer_library, count) : (Contender){0};
    void *scattered = enter(&tephra_library, count).subject;
    tephra_scatter(scattered);

    double arrays = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < ITERATIONS_A_ROUND; i++)
            TIME(ours.best[SCATTERED], count, tephra_library.iterate(scattered));
        for (int i = 0; i < ITERATIONS_A_ROUND; i++)
            TIME(arrays, count, iterate_arrays(positions, speeds, count));
        run_round(&ours, count, in_order, shuffled);
        if (peer_library)
            run_round(&peer, count, in_order, shuffled);
    }
    print_table(count, &ours, &peer, arrays);

    tephra_library.close(scattered);
    tephra_library.close(ours.subject);
    if (peer_library)
        peer_library->close(peer.subject);
}

int main(void)
{
#ifdef WITH_ENTT
    const Library *peer = &entt_library;
#else
    const Library *peer = NULL;
    puts("EnTT was not found: set TEPHRA_PEERS to a prefix that has it, to compare.");
#endif
    measure(100000, peer);
    measure(1000000, peer);
    return 0;
}
