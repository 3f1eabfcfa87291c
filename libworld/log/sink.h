/* Between the log calls and the crash handler. */
#pragma once

#include "ring.h"

/* Adds the time and the frame to a record that has its level, entity, trace and text, and sends it
 * to the ring and to standard error. Safe in a signal handler. */
void tp_log_submit(TpLogRecord *record);

void tp_crash_handler_install(void);
void tp_crash_handler_remove(void);
