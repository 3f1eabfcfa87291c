/* The profile ring: the last frames' zones and counters, in shared memory that tools map read-only.
 * The game's main thread is its only writer, at the end of each frame, in this order:
 * `records_begun`, the records; new names, `name_count`; `frames_begun`, the frame; `frames_done`.
 *
 * A reader loads `frames_done`, copies a frame and its records, and keeps them if the two `begun`
 * counts show that neither has been overwritten meanwhile. Nobody waits. */
#pragma once

#include "link/shared.h"

#include <stdatomic.h>
#include <tephra/profiler.h>

#define TP_PROFILE_RECORDS (1u << 18)

typedef struct {
    uint32_t kind;         /* TpZoneKind */
    _Atomic uint32_t line; /* changes when a reloaded script has moved the zone */
    char name[96];
    char file[408];
} TpSharedZoneName;

typedef struct {
    uint64_t step;
    int64_t start;
    int64_t end;
    uint64_t first_record;
    uint64_t record_count;
} TpSharedProfileFrame;

typedef struct {
    TpSharedHeader header;
    _Atomic uint32_t name_count; /* ids below this are named; 0 is unused */
    _Atomic uint64_t records_begun;
    _Atomic uint64_t frames_begun;
    _Atomic uint64_t frames_done;
    TpSharedProfileFrame frames[TP_PROFILE_FRAMES];
    TpSharedZoneName names[TP_PROFILE_MAX_NAMES];
    TpZoneRecord records[TP_PROFILE_RECORDS];
} TpProfileRing;

extern const TpSharedKind tp_profile_ring_kind;

/* Brings the ring's names up to date with the process's. */
void tp_zone_names_publish(TpProfileRing *ring);

/* One more than the highest id that has been given out. */
unsigned tp_zone_names_count(void);
