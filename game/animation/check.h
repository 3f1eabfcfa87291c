#pragma once

#include <tephra/project.h>
#include <tephra/store.h>

/* Checks the files under clips/ and animators/, and those elsewhere that are named. `named` maps
 * a path to its TpAssetSort, and the project's check of assets adds to it. */
void tp_check_animations(TpStore *store, const TpProject *project, GHashTable *named,
                         TpDiagnostics *diagnostics);
