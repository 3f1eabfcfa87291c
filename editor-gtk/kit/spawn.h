/* Starting Tephra's other programs. */
#pragma once

#include <gio/gio.h>
#include <tephra/error.h>

typedef struct {
    GSubprocessFlags flags;
    int error_fd; /* for its standard error, and stays the caller's; 0 leaves that to `flags` */

    /* It ends when this process does. Otherwise it gets a session of its own, and outlives this
     * process and its terminal. */
    bool tied;
} TpSpawning;

/* `arguments` ends in NULL and starts with a program's name, such as "tephra-logd". The program is
 * looked for beside this one, installed or in the build tree, and then on the PATH. */
GSubprocess *tp_spawn(const char *const *arguments, const TpSpawning *spawning, GError **error);

/* `failure` is NULL if the program succeeded, and else says why not. Both texts are UTF-8. */
typedef void (*TpSpawnFinished)(void *owner, const char *output, const char *failure);

/* `finished` runs once, unless `owner`, a GObject, goes first. */
void tp_spawn_for_output(const char *const *arguments, void *owner, TpSpawnFinished finished);
