/* Threads that share out a loop. The caller works too, and waits only for tasks that another thread
 * has begun, so a worker that the system does not run costs nothing. */
#pragma once

#include <stdint.h>

typedef struct TpCrew TpCrew;

/* `size` counts the caller. The others start when there is first enough to share. */
TpCrew *tp_crew_new(unsigned size);
void tp_crew_free(TpCrew *crew);

typedef void (*TpCrewWork)(void *context, uint32_t first, uint32_t end);

/* Calls `work` for ranges of about `grain` that together cover 0 to `count`. The same part of the
 * range tends to go to the same thread each time, whose cache then has it. */
void tp_crew_run(TpCrew *crew, uint32_t count, uint32_t grain, TpCrewWork work, void *context);
