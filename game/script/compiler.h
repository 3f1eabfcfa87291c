/* The system's C compiler: how it is called for a script, and what its messages mean. */
#pragma once

#include <gio/gio.h>
#include <tephra/diagnostics.h>

/* $CC, or else `cc`, with the options for one file of a module. It is an array of strings, to which
 * the caller adds the files. */
GPtrArray *tp_compile_command(GError **error);

/* The same for linking `objects` into `module`. */
GPtrArray *tp_link_command(const GPtrArray *objects, const char *module, GError **error);

/* Runs a command in `folder`, and gives all that it printed. Returns NULL if it could not run. */
char *tp_compiler_run(GPtrArray *command, const char *folder, GCancellable *cancellable,
                      bool *succeeded, GError **error);

/* A script as the compiler sees it, with line markers. */
char *tp_compiler_preprocess(const char *folder, const char *source, GCancellable *cancellable,
                             GError **error);

/* The path of the libtephra that is running, which modules are linked with. */
char *tp_engine_library(void);

/* Adds the errors and warnings in `output`, with paths relative to `folder`. A run that failed adds
 * at least one error, at `file` if it names no place. */
void tp_compiler_report(const char *output, bool succeeded, const char *folder, const char *file,
                        TpDiagnostics *diagnostics);

/* The files that a dependency file, as written by -MMD, names. */
GPtrArray *tp_compiler_dependencies(const char *text);
