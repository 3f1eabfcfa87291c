/* The text of a file that people edit, whichever way their editor saved it. */
#pragma once

#include <tephra/diagnostics.h>

/* Reads a file of at most TP_JSON_MAX_BYTES. `name` is what messages call it. */
GBytes *tp_source_read(const char *path, const char *name, TpDiagnostics *diagnostics);

/* The same text as valid UTF-8, with no byte order mark and no zero byte. */
GBytes *tp_source_decode(GBytes *bytes, const char *name, TpDiagnostics *diagnostics);

/* Counts LF, CRLF and a CR alone among the bytes from `start` up to `end`. */
unsigned tp_source_line_breaks(const char *text, size_t length, size_t start, size_t end);
