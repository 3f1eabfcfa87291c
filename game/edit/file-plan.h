/* Changes to several files that happen all or not at all. The whole plan is saved first, beside the
 * project's journals; if its game is killed from then on, the next one to start carries it out. */
#pragma once

#include <tephra/error.h>

typedef struct TpFilePlan TpFilePlan;

TpFilePlan *tp_file_plan_new(const char *project_folder);
void tp_file_plan_free(TpFilePlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpFilePlan, tp_file_plan_free)

/* Steps are taken in the order of adding. Paths are absolute, or relative to the project. */

/* Of a file or a folder, to a name that is free. */
void tp_file_plan_move(TpFilePlan *plan, const char *from, const char *to);

/* The file is left alone, with an error, if it no longer holds the `old` contents. */
void tp_file_plan_write(TpFilePlan *plan, const char *path, GBytes *old, GBytes *contents);

/* Puts `from` in the place of `to`. This cannot be taken back, so such steps come last. */
void tp_file_plan_replace(TpFilePlan *plan, const char *from, const char *to);

/* If a step fails, those before it are taken back. */
bool tp_file_plan_run(TpFilePlan *plan, GError **error);

/* Carries out what a killed game left of a plan; problems are logged. Returns whether there was
 * one. */
bool tp_file_plan_finish(const char *project_folder);
