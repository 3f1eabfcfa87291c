/* Between the parts of the log. */
#pragma once

#include "ring.h"

/* Adds the time and the frame to a record that has its level, entity, trace and text, and sends it
 * to the ring and to standard error. Safe in a signal handler. */
void tp_log_submit(TpLogRecord *record);

/* `ring` and `store` may each be NULL. */
void tp_log_watch_store(TpLogRing *ring, const TpStore *store);

/* Adds what it can to a record that has its entity and its message. */
void tp_log_name_entity(TpLogRecord *record);

void tp_crash_handler_install(void);
void tp_crash_handler_remove(void);
