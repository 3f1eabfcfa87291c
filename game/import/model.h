/* Importing glTF, GLB and OBJ models. */
#pragma once

#include "import/import.h"
#include "models/model.h"

/* Stages the model's files, a prefab with an entity for each node, and its animations. */
bool tp_import_model(TpImport *import, GBytes *contents);

/* model-clips.c: stages a clip for each animation, and an animator, whose path it returns. */
char *tp_import_model_clips(TpImport *import, const TpModel *model);
