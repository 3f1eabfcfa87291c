#pragma once

#include "script/runner.h"

/* Moves on by a 60th of a second the timers, tweens and lifespans that go by real time, or the
 * others. */
void tp_step_timing(TpRunner *runner, TpWorld *world, bool real_time);

/* Ends the timers, tweens and coroutines whose entity is gone. A file would take them for ones that
 * never had one. */
void tp_end_orphans(TpRunner *runner, TpWorld *world);
