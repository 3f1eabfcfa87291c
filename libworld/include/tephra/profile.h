/* Profiling. A zone times the rest of the block that it stands in; the editor's Profiler and the
 * commands `profile.table` and `profile.export` show the result.
 *
 *     static void find_path(Walker *walker)
 *     {
 *         TP_ZONE();
 *         ...
 *         TP_COUNTER("open nodes", open->len);
 *     }
 *
 * Zones nest, and work on any thread. After its first use a zone takes no lock and allocates
 * nothing. One that a coroutine waits in is left out, since its time is not the code's own. */
#pragma once

#include <stdint.h>

typedef enum {
    TP_ZONE_STAGE, /* a part of the engine's frame */
    TP_ZONE_SYSTEM,
    TP_ZONE_SCRIPT,
    TP_ZONE_FUNCTION,
    TP_ZONE_COMMAND,
    TP_ZONE_GPU,
    TP_ZONE_COUNTER,
} TpZoneKind;

/* Named after the function that it is in. */
#define TP_ZONE() TP_ZONE_AS(TP_ZONE_FUNCTION, __func__)

/* For these three, `name` is looked at only the first time that the line runs. */
#define TP_ZONE_NAMED(name) TP_ZONE_AS(TP_ZONE_FUNCTION, name)
#define TP_ZONE_AS(kind, name) TP_ZONE_OF(TP_ZONE_SITE(kind, name))

/* A number to plot beside the frames. It keeps its value until it is set again. */
#define TP_COUNTER(name, value) tp_counter_set(TP_ZONE_SITE(TP_ZONE_COUNTER, name), value)

/* For a name that is known only at run time: `id` is from tp_zone_id(). */
#define TP_ZONE_OF(id)                                                                   \
    __attribute__((cleanup(tp_zone_end), unused)) TpZone TP_ZONE_VARIABLE(__COUNTER__) = \
        tp_zone_begin(id)

/* Never 0, and good for as long as the process runs. */
typedef uint16_t TpZoneId;

/* The same kind, name and file always give the same id. The texts are copied, so the id outlives
 * the script module that they came from. `file` may be NULL. It takes a lock: keep the result. */
TpZoneId tp_zone_id(TpZoneKind kind, const char *name, const char *file, unsigned line);

/* For a zone that is not a block. Ending one also drops those inside it that are still open. */
typedef uint64_t TpZone;
TpZone tp_zone_begin(TpZoneId id);
void tp_zone_end(const TpZone *zone);

void tp_counter_set(TpZoneId id, double value);

#define TP_ZONE_VARIABLE(number) TP_ZONE_JOIN(tp_zone_, number)
#define TP_ZONE_JOIN(a, b) a##b
#define TP_ZONE_SITE(kind, name)                                      \
    __extension__({                                                   \
        static TpZoneId tp_site;                                      \
        TpZoneId tp_id = __atomic_load_n(&tp_site, __ATOMIC_ACQUIRE); \
        if (__builtin_expect(!tp_id, 0)) {                            \
            tp_id = tp_zone_id(kind, name, __FILE__, __LINE__);       \
            __atomic_store_n(&tp_site, tp_id, __ATOMIC_RELEASE);      \
        }                                                             \
        tp_id;                                                        \
    })
