/* Which libraries a shared library needs. The launcher uses this too, so it takes only libc. */
#pragma once

#include <stdbool.h>

/* Calls `visit` with each DT_NEEDED name until that returns false. Also returns false, with `errno`
 * set, if the file cannot be read or is no library for this machine. */
bool tp_each_needed(const char *path, bool (*visit)(const char *name, void *context),
                    void *context);
