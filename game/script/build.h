/* Builds a project's scripts into one shared library, under its .tephra/. It may run on any thread,
 * and beside another process that does the same. */
#pragma once

#include <gio/gio.h>
#include <tephra/diagnostics.h>

#define TP_MAX_SCRIPT_FILES 4096

/* The module of a project that has no sources, as an exported one. */
#define TP_COMPILED_SCRIPTS "scripts/compiled.so"

typedef struct {
    char *module;  /* its path; NULL after an error, or if there are no scripts */
    bool is_fresh; /* no part of it came from an earlier build */
    bool is_given; /* it came with the project, and was not built */
    TpDiagnostics *diagnostics;
    GHashTable *inputs; /* the paths of what was read: relative to the project, or outside it */
} TpBuild;

/* With `afresh`, it trusts nothing that was built before. */
TpBuild *tp_build_scripts(const char *folder, bool afresh, GCancellable *cancellable);
void tp_build_free(TpBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpBuild, tp_build_free)

/* Deletes the products of earlier builds that are more than a day old. */
void tp_build_tidy(const TpBuild *build);
