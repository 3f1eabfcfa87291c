/* Checks the names by which scenes and prefabs refer to materials and textures, as they are read,
 * so that a message can name the line. */
#pragma once

#include <tephra/materials.h>
#include <tephra/project.h>

typedef struct {
    TpMaterialTables *const *tables; /* where the present ones are; NULL checks no material */
    TpSeverity unknown_material;
    const char *texture_folder; /* the project's; NULL checks no texture */
    bool opens_files;           /* to see that each is what it should be */
} TpAssetCheck;

/* `check` outlives the project's use, and may be changed meanwhile. */
void tp_project_check_assets(TpProject *project, TpAssetCheck *check);
