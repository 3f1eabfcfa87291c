/* Exporting: a project becomes a folder that plays on a machine without Tephra. */
#pragma once

#include <gio/gio.h>
#include <tephra/diagnostics.h>

typedef struct {
    const char *project;
    const char *folder;        /* new, empty, or an earlier export */
    GCancellable *cancellable; /* may be NULL */

    /* Optional. `fraction` grows from 0 to 1, and `doing` may hold the name of a file. */
    void (*progress)(void *context, double fraction, const char *doing);
    void *context;
} TpExportDesc;

/* Returns the path of the game's program. After an error it returns NULL, and the folder is as it
 * was. It loads the project's scripts, so it is not for the process of a running game. */
char *tp_export(const TpExportDesc *desc, TpDiagnostics *diagnostics);
