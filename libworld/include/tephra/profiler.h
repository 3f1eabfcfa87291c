/* The profiler behind <tephra/profile.h>: what the frame loop calls, and what tools read. Times are
 * nanoseconds of CLOCK_MONOTONIC. */
#pragma once

#include <tephra/error.h>
#include <tephra/profile.h>

#define TP_PROFILE_FRAMES 600
#define TP_PROFILE_MAX_NAMES 2048 /* further ones share the name "(other)" */
#define TP_PROFILE_MAX_THREADS 128
#define TP_PROFILE_MAX_DEPTH 64 /* deeper zones count as part of the one around them */

/* The calls of one zone that a thread keeps apart in a frame. The rest are summed in one record, so
 * totals stay exact however often a zone runs. */
#define TP_PROFILE_SEPARATE_CALLS 32

/* Threads are numbered from 0, the main one. These two stand for none. */
#define TP_PROFILE_GPU 254
#define TP_PROFILE_COUNTERS 255

typedef struct {
    int64_t start; /* of the first call */
    union {
        int64_t duration; /* of all the calls together */
        double value;     /* of a counter */
    };
    int64_t self; /* the duration, less that of the zones inside */
    uint32_t calls;
    TpZoneId id;
    uint8_t depth : 7;
    uint8_t recursive : 1; /* it is inside a call of the same zone, whose duration includes it */
    uint8_t thread;
} TpZoneRecord;

/* The game's side. All of it belongs to the main thread. */

/* Zones do nothing before this, or after it has failed. */
bool tp_profile_open(GError **error);
void tp_profile_close(void);

/* A read-only descriptor of the ring, or -1. The profiler keeps it. */
int tp_profile_fd(void);

int64_t tp_profile_now(void);

/* Adds work that the graphics device has finished. It is shown in the frame that `start` is in. */
void tp_profile_add_gpu(TpZoneId id, int64_t start, int64_t duration);

/* Publishes all that has ended since the last call, as one frame. `step` is the game's own count.
 */
void tp_profile_end_frame(uint64_t step);

/* Forgets it instead, so that an idle game keeps the frames that it has. */
void tp_profile_drop_frame(void);

/* A tool's side */

typedef struct {
    TpZoneKind kind;
    char *name; /* valid UTF-8, like `file` */
    char *file; /* as the compiler was given it; "" if unknown */
    unsigned line;
} TpZoneName;

typedef struct {
    uint64_t
        number; /* counts the profiler's frames; a gap is frames that were overwritten unread */
    uint64_t step;
    int64_t start, end;
    int64_t cpu; /* what the main thread spent in zones, which leaves out its sleep */
    int64_t cpu_by_kind[TP_ZONE_GPU];
    int64_t gpu;     /* grows over the next few frames, as the device finishes */
    GArray *records; /* TpZoneRecord; those of one thread are in the order of their ends */
} TpProfileFrame;

typedef struct {
    GArray *names;     /* TpZoneName, by id */
    GPtrArray *frames; /* TpProfileFrame, oldest first */
} TpProfile;

TpProfile *tp_profile_new(void);
TpProfile *tp_profile_copy(const TpProfile *profile);
void tp_profile_free(TpProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpProfile, tp_profile_free)

static inline const TpZoneName *tp_profile_name(const TpProfile *profile, TpZoneId id)
{
    return &g_array_index(profile->names, TpZoneName, id);
}

static inline const TpProfileFrame *tp_profile_frame(const TpProfile *profile, unsigned index)
{
    return g_ptr_array_index(profile->frames, index);
}

/* NaN if it had not been set by then. */
double tp_profile_counter(const TpProfileFrame *frame, TpZoneId id);

const char *tp_zone_kind_name(TpZoneKind kind);

typedef struct TpProfileReader TpProfileReader;

/* `fd` comes with the reply to `profile.open`, and stays the caller's. */
TpProfileReader *tp_profile_reader_new(int fd, GError **error);
void tp_profile_reader_free(TpProfileReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpProfileReader, tp_profile_reader_free)

/* Copies the frames that are new, and returns whether there were any. It never waits, and the game
 * does not notice. */
bool tp_profile_reader_update(TpProfileReader *reader);

/* The reader's own, which each update changes. */
const TpProfile *tp_profile_reader_profile(const TpProfileReader *reader);

/* Reports, each on `count` frames from the index `first`. */

/* Times are milliseconds. All but `worst` are means for a frame. */
typedef struct {
    TpZoneId id;
    double calls;
    double total;
    double self;
    double worst; /* the greatest total of any frame */
} TpProfileRow;

typedef struct {
    double cpu, gpu;
    double worst; /* the greatest `cpu` of any frame */
} TpProfileTimes;

TpProfileTimes tp_profile_times(const TpProfile *profile, unsigned first, unsigned count);

/* TpProfileRow for each zone that ran, by falling `self`. */
GArray *tp_profile_table(const TpProfile *profile, unsigned first, unsigned count);

/* Appends the same as `profile.table` gives it. */
void tp_profile_write_table(const TpProfile *profile, unsigned first, unsigned count, GString *out);

/* Appends a trace in Chrome's JSON format, which Perfetto opens. */
void tp_profile_write_trace(const TpProfile *profile, unsigned first, unsigned count,
                            const char *game, GString *out);
