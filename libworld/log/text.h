/* Messages on their way to a terminal. */
#pragma once

#include <tephra/log.h>

/* Copies `text` with control characters and invalid UTF-8 spelt out as \n, \t or \x1b, as far as
 * fits in `room` bytes, and returns the length. Four times the text's length is always enough.
 * Adds no zero byte, and allocates nothing. */
size_t tp_log_escape(const char *text, char *out, size_t room);

/* Writes one line to standard error. Unless it `may_wait`, it gives up if that is a full pipe or a
 * stopped terminal. Safe in a signal handler. */
void tp_log_print(TpLogLevel level, const char *message, bool may_wait);
