/* Tiled's maps, to scenes. */
#pragma once

#include "import/tiled/element.h"

/* Stages the scene and its images. */
bool tp_import_tiled(TpImport *import, const TpElement *root);
