/* Zones, on their way from the threads that time them to the ring.
 *
 * Each thread has a lane in private memory, which only it writes: a stack of its open zones, a
 * queue of ended ones, and running sums for the calls that are too many to queue. So a zone is two
 * clock reads and some plain stores. At the end of a frame the main thread empties every lane into
 * the ring. */
#include "link/runtime.h"
#include "ring.h"

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

#define QUEUE_SIZE 4096

/* Names a relaxed access: one thread writes, and the main thread may look at any time. */
#define LOAD(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define STORE(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)

const TpSharedKind tp_profile_ring_kind = {"profile ring", "TephraPr", 1, sizeof(TpProfileRing)};

typedef struct {
    TpZone handle;
    int64_t start;
    int64_t inside; /* the time of the zones that have ended within it */
    TpZoneId id;
    bool recursive;
} OpenZone;

typedef struct {
    uint32_t frame; /* that `seen` counts in */
    uint32_t seen;
    uint32_t outermost; /* the depth of its last call that was not recursive */

    /* Of the calls that were not queued. The three sums only grow. */
    _Atomic int64_t start;
    _Atomic uint32_t depth;
    _Atomic uint32_t calls;
    _Atomic int64_t duration;
    _Atomic int64_t self;

    /* The main thread's: the sums when it last looked. */
    uint32_t taken_calls;
    int64_t taken_duration;
    int64_t taken_self;
} Tally;

typedef struct {
    uint8_t thread;
    unsigned depth;
    uint64_t begun;
    _Atomic uint32_t queued;
    _Atomic uint32_t taken; /* the main thread's */
    _Atomic bool has_sums;
    OpenZone open[TP_PROFILE_MAX_DEPTH];
    TpZoneRecord queue[QUEUE_SIZE];
    Tally tallies[TP_PROFILE_MAX_NAMES];
} Lane;

static struct {
    TpProfileRing *ring;
    int fd;
    _Atomic bool on;
    _Atomic uint32_t frame;
    int64_t last_end;
    GArray *gpu; /* TpZoneRecord */

    /* Lanes are made once, and pass from a thread that has ended to the next that needs one. */
    Lane *_Atomic lanes[TP_PROFILE_MAX_THREADS];
    _Atomic bool in_use[TP_PROFILE_MAX_THREADS];
    pthread_key_t thread_end;

    _Atomic double counters[TP_PROFILE_MAX_NAMES];
    _Atomic bool counter_set[TP_PROFILE_MAX_NAMES];
} profiler;

/* This model makes it one load, also in a shared library. */
static _Thread_local Lane *own_lane __attribute__((tls_model("initial-exec")));

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

int64_t tp_profile_now(void)
{
    return now();
}

/* Lanes */

static void leave_lane(void *in_use)
{
    own_lane = NULL;
    atomic_store((_Atomic bool *)in_use, false);
}

static G_GNUC_NO_INLINE Lane *claim_lane(void)
{
    for (unsigned i = 0; i < TP_PROFILE_MAX_THREADS; i++) {
        if (atomic_exchange(&profiler.in_use[i], true))
            continue;
        if (!profiler.lanes[i])
            profiler.lanes[i] = g_new0(Lane, 1);
        pthread_setspecific(profiler.thread_end, (void *)&profiler.in_use[i]);
        own_lane = profiler.lanes[i];
        own_lane->thread = i;
        own_lane->depth = 0;
        break;
    }
    return own_lane;
}

TpZone tp_zone_begin(TpZoneId id)
{
    if (!atomic_load_explicit(&profiler.on, memory_order_acquire))
        return 0;
    Lane *lane = own_lane ?: claim_lane();
    if (!lane || lane->depth == TP_PROFILE_MAX_DEPTH)
        return 0;
    OpenZone *zone = &lane->open[lane->depth];
    zone->id = id % TP_PROFILE_MAX_NAMES;
    uint32_t *outermost = &lane->tallies[zone->id].outermost;
    zone->recursive = *outermost < lane->depth && lane->open[*outermost].id == zone->id;
    if (!zone->recursive)
        *outermost = lane->depth;
    zone->handle = ++lane->begun * TP_PROFILE_MAX_DEPTH + lane->depth++;
    zone->inside = 0;
    zone->start = now();
    return zone->handle;
}

static void add_to_sums(Lane *lane, Tally *tally, const OpenZone *zone, int64_t duration)
{
    if (tally->seen <= TP_PROFILE_SEPARATE_CALLS) {
        tally->seen = TP_PROFILE_SEPARATE_CALLS + 1;
        STORE(tally->start, zone->start);
        STORE(tally->depth, lane->depth);
    }
    STORE(tally->duration, LOAD(tally->duration) + (zone->recursive ? 0 : duration));
    STORE(tally->self, LOAD(tally->self) + duration - zone->inside);
    STORE(tally->calls, LOAD(tally->calls) + 1);
    atomic_store_explicit(&lane->has_sums, true, memory_order_release);
}

void tp_zone_end(const TpZone *zone)
{
    Lane *lane = own_lane;
    unsigned depth = *zone % TP_PROFILE_MAX_DEPTH;
    if (!lane || depth >= lane->depth || lane->open[depth].handle != *zone)
        return;
    const OpenZone *open = &lane->open[depth];
    int64_t duration = now() - open->start;
    lane->depth = depth;
    if (depth > 0)
        lane->open[depth - 1].inside += duration;

    Tally *tally = &lane->tallies[open->id];
    if (tally->frame != LOAD(profiler.frame)) {
        tally->frame = LOAD(profiler.frame);
        tally->seen = 0;
    }
    uint32_t queued = LOAD(lane->queued);
    if (tally->seen >= TP_PROFILE_SEPARATE_CALLS ||
        queued - atomic_load_explicit(&lane->taken, memory_order_acquire) == QUEUE_SIZE) {
        add_to_sums(lane, tally, open, duration);
        return;
    }
    tally->seen++;
    lane->queue[queued % QUEUE_SIZE] =
        (TpZoneRecord){open->start, {duration}, duration - open->inside, 1,
                       open->id,    depth,      open->recursive,         lane->thread};
    atomic_store_explicit(&lane->queued, queued + 1, memory_order_release);
}

void tp_counter_set(TpZoneId id, double value)
{
    STORE(profiler.counters[id % TP_PROFILE_MAX_NAMES], isfinite(value) ? value : 0);
    STORE(profiler.counter_set[id % TP_PROFILE_MAX_NAMES], true);
}

/* Frames. With no `frame`, these throw away what they take. */

static void publish(TpSharedProfileFrame *frame, const TpZoneRecord *records, size_t count)
{
    if (!frame || frame->record_count + count > TP_PROFILE_RECORDS / 2)
        return;
    uint64_t position = frame->first_record + frame->record_count;
    frame->record_count += count;
    STORE(profiler.ring->records_begun, position + count);
    atomic_thread_fence(memory_order_release);
    size_t at = position % TP_PROFILE_RECORDS;
    size_t before_wrap = MIN(count, TP_PROFILE_RECORDS - at);
    memcpy(&profiler.ring->records[at], records, before_wrap * sizeof *records);
    memcpy(profiler.ring->records, records + before_wrap, (count - before_wrap) * sizeof *records);
}

static void take_queue(TpSharedProfileFrame *frame, Lane *lane, unsigned thread)
{
    uint32_t queued = atomic_load_explicit(&lane->queued, memory_order_acquire);
    for (uint32_t at = LOAD(lane->taken), count; at != queued; at += count) {
        const TpZoneRecord *records = &lane->queue[at % QUEUE_SIZE];
        count = MIN(queued - at, QUEUE_SIZE - at % QUEUE_SIZE);
        publish(frame, records, count);
        for (uint32_t i = 0; frame && thread == 0 && i < count; i++)
            frame->start = MIN(frame->start, records[i].start);
    }
    atomic_store_explicit(&lane->taken, queued, memory_order_release);
}

static void take_sums(TpSharedProfileFrame *frame, Lane *lane, unsigned thread)
{
    for (unsigned id = 1, count = tp_zone_names_count(); id < count; id++) {
        Tally *tally = &lane->tallies[id];
        TpZoneRecord record = {
            .calls = LOAD(tally->calls) - tally->taken_calls,
            .duration = LOAD(tally->duration) - tally->taken_duration,
            .self = LOAD(tally->self) - tally->taken_self,
            .start = LOAD(tally->start),
            .depth = LOAD(tally->depth),
            .id = id,
            .thread = thread,
        };
        if (record.calls == 0)
            continue;
        tally->taken_calls += record.calls;
        tally->taken_duration += record.duration;
        tally->taken_self += record.self;
        publish(frame, &record, 1);
    }
}

static void take_lanes(TpSharedProfileFrame *frame)
{
    STORE(profiler.frame, LOAD(profiler.frame) + 1);
    for (unsigned thread = 0; thread < TP_PROFILE_MAX_THREADS && profiler.lanes[thread]; thread++) {
        Lane *lane = profiler.lanes[thread];
        take_queue(frame, lane, thread);
        if (atomic_exchange(&lane->has_sums, false))
            take_sums(frame, lane, thread);
    }
}

void tp_profile_add_gpu(TpZoneId id, int64_t start, int64_t duration)
{
    if (profiler.ring && profiler.gpu->len < QUEUE_SIZE)
        g_array_append_vals(
            profiler.gpu,
            &(TpZoneRecord){start, {duration}, duration, 1, id, .thread = TP_PROFILE_GPU}, 1);
}

void tp_profile_end_frame(uint64_t step)
{
    TpProfileRing *ring = profiler.ring;
    if (!ring)
        return;
    int64_t end = now();
    TpSharedProfileFrame frame = {step, end, end, LOAD(ring->records_begun)};
    take_lanes(&frame);
    frame.start = MAX(frame.start, profiler.last_end);
    profiler.last_end = end;
    if (profiler.gpu->len > 0)
        publish(&frame, (const void *)profiler.gpu->data, profiler.gpu->len);
    g_array_set_size(profiler.gpu, 0);
    for (unsigned id = 1, count = tp_zone_names_count(); id < count; id++) {
        if (LOAD(profiler.counter_set[id]))
            publish(&frame,
                    &(TpZoneRecord){end,
                                    {.value = LOAD(profiler.counters[id])},
                                    .id = id,
                                    .thread = TP_PROFILE_COUNTERS},
                    1);
    }
    tp_zone_names_publish(ring);

    uint64_t number = LOAD(ring->frames_done);
    STORE(ring->frames_begun, number + 1);
    atomic_thread_fence(memory_order_release);
    ring->frames[number % TP_PROFILE_FRAMES] = frame;
    atomic_store_explicit(&ring->frames_done, number + 1, memory_order_release);
}

void tp_profile_drop_frame(void)
{
    take_lanes(NULL);
}

/* Opening */

bool tp_profile_open(GError **error)
{
    g_assert(!profiler.ring);
    TP_AUTO_CLOSE int fd = -1;
    TpProfileRing *ring = tp_shared_new(&tp_profile_ring_kind, &fd, error);
    if (!ring)
        return false;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    profiler.fd = open(path, O_RDONLY | O_CLOEXEC);
    if (profiler.fd < 0) {
        tp_fail_errno(error, "cannot share the profile ring");
        munmap(ring, sizeof *ring);
        return false;
    }
    if (!profiler.lanes[0]) {
        pthread_key_create(&profiler.thread_end, leave_lane);
        claim_lane();
    }
    profiler.ring = ring;
    profiler.gpu = g_array_new(false, false, sizeof(TpZoneRecord));
    tp_profile_drop_frame();
    profiler.on = true;
    return true;
}

void tp_profile_close(void)
{
    if (!profiler.ring)
        return;
    profiler.on = false;
    munmap(g_steal_pointer(&profiler.ring), sizeof(TpProfileRing));
    g_array_unref(profiler.gpu);
    tp_close_fd(&profiler.fd);
    for (unsigned id = 0; id < TP_PROFILE_MAX_NAMES; id++)
        STORE(profiler.counter_set[id], false);
}

int tp_profile_fd(void)
{
    return profiler.ring ? profiler.fd : -1;
}
