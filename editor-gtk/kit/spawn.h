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
