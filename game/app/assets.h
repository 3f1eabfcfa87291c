/* Checks the names by which scenes and prefabs refer to materials, textures, fonts and sounds, as
 * they are read, so that a message can name the line. */
#pragma once

#include "assets/database.h"
#include <tephra/materials.h>
#include <tephra/project.h>

typedef struct {
    TpMaterialTables *const *tables; /* where the present ones are; NULL checks no material */
    TpSeverity unknown_material;
    const char *folder; /* the project's; NULL checks no file */
    TpAssets *reader;   /* if not NULL, opens each file to see that it is what it should be */
    GHashTable *opened; /* gets the paths of those, with their sorts, if it is not NULL */
} TpAssetCheck;

/* `check` outlives the project's use, and may be changed meanwhile. */
void tp_project_check_assets(TpProject *project, TpAssetCheck *check);
