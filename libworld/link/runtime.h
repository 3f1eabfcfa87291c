/* The runtime folder, where one user's games, tools and logger find each other, and the locks that
 * tell a living process's file from a dead one's. */
#pragma once

#include <tephra/error.h>

/* $XDG_RUNTIME_DIR/tephra, or else /tmp/tephra-UID. Makes it if need be, and makes sure that it is
 * this user's alone. */
char *tp_runtime_folder(GError **error);

/* Locks on one byte of an open file. The kernel drops them when their holder ends in any way, and
 * asking about one disturbs nobody. Neither call waits. */
bool tp_lock_take(int fd, int byte);
bool tp_lock_is_held(int fd, int byte);

/* Whether another opening of the file at `path` holds the lock. */
bool tp_lock_is_held_at(const char *path, int byte);

/* `TP_AUTO_CLOSE int fd = open(...)` is closed at the end of its scope, unless it is negative. */
#define TP_AUTO_CLOSE __attribute__((cleanup(tp_close_fd)))
void tp_close_fd(int *fd);
