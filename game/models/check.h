/* What `tephra check` and an import ask of models. */
#pragma once

#include "models/model.h"
#include <tephra/diagnostics.h>

/* Reports what the model in `file` left out, and each of its images that cannot be read, as
 * problems of the file `name`. Returns false if it added an error. */
bool tp_model_check(const TpModel *model, const char *file, const char *name,
                    TpDiagnostics *diagnostics);

/* For a whole project. Each model is read, and reported, once. */
typedef struct TpModelCheck TpModelCheck;

TpModelCheck *tp_model_check_new(const char *project_folder, TpDiagnostics *diagnostics);
void tp_model_check_free(TpModelCheck *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpModelCheck, tp_model_check_free)

/* That the nodes which the meshes of the scene at `path` name are there. */
void tp_model_check_world(TpModelCheck *check, TpWorld *world, const char *path);

/* Those under assets/, and those that `named` maps from their paths to TP_ASSET_MODEL. */
void tp_model_check_files(TpModelCheck *check, GHashTable *named);
