/* Messages on their way to a terminal. */
#pragma once

#include <tephra/log.h>

/* Copies `text` with control characters, those that reorder a line, and invalid UTF-8 spelt out as
 * \n, \t or \x1b, as far as fits in `room` bytes, and returns the length. Four times the text's
 * length is always enough. Adds no zero byte, and allocates nothing. */
size_t tp_log_escape(const char *text, char *out, size_t room);

/* From now on, a line is dropped if standard error is a full pipe or a stopped terminal; or no
 * longer. No other thread may be printing. */
void tp_log_print_without_waiting(bool on);

/* Writes one line to standard error. Safe in a signal handler. */
void tp_log_print(TpLogLevel level, const char *message);
