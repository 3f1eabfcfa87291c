/* Sleeping until something in a folder changes. */
#pragma once

#include <poll.h>
#include <stdbool.h>

/* Returns a descriptor, or -1 if the user has used up inotify; waiting then polls instead. */
int tp_watch_folder(const char *folder);

/* Sleeps until the folder changes, `other` has an event, or `timeout_ms` (-1: never) has passed.
 * Returns whether `other` has one. */
bool tp_watch_wait(int watch, struct pollfd other, int timeout_ms);
