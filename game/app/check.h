#pragma once

#include <tephra/diagnostics.h>

/* Reads every file of a project as the game would, with no display or graphics, and reports all
 * that is wrong. Returns the number of scenes and prefabs that it read. */
unsigned tp_check_project(const char *folder, TpDiagnostics *diagnostics);
