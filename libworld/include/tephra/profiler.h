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
    uint8_t depth;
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
