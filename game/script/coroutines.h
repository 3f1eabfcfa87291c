/* The stacks of a scene's coroutines. What is running is the world's Coroutine components; a stack
 * is only where one of them has got to, and can be dropped to start it afresh. */
#pragma once

#include "script/runner.h"

typedef struct TpCoroutines TpCoroutines;

typedef enum {
    TP_CLOCK_STEPS,
    TP_CLOCK_FRAMES,
    TP_CLOCK_EVENT, /* none: it waits for an event */
} TpClock;

TpCoroutines *tp_coroutines_new(TpGame *game, TpWorld *world, TpRunner *runner);
void tp_coroutines_free(TpCoroutines *coroutines);

/* Gives the entity's Coroutine a stack, and runs it to its first wait. `bodies` is a module's. */
void tp_coroutines_begin(TpCoroutines *coroutines, TpEntity entity, GHashTable *bodies);

void tp_coroutines_drop_stacks(TpCoroutines *coroutines);

void tp_coroutines_advance(TpCoroutines *coroutines, TpClock clock);

/* These go on with those that are due, in the order in which they began. */
void tp_coroutines_run(TpCoroutines *coroutines, TpClock clock);
void tp_coroutines_deliver(TpCoroutines *coroutines, const TpEvent *event);

/* As tp_start_coroutine() and tp_stop_coroutine(), by name. */
TpEntity tp_coroutines_start(TpCoroutines *coroutines, TpEntity owner, const char *name);
void tp_coroutines_stop(TpCoroutines *coroutines, TpEntity owner, const char *name);

/* From a coroutine: waits for `count` of the clock, or for the event. Anywhere else it is a mistake
 * that is logged, and returns at once. */
const TpEvent *tp_coroutines_wait(TpCoroutines *coroutines, TpClock clock, uint64_t count,
                                  const char *event);
