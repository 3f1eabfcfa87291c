/* The declarations by which a scene's settings are read and written. */
#pragma once

#include <tephra/scene.h>

#define TP_SCENE_VERSION 1

TP_EXTERN_TYPE(TpScene);
TP_EXTERN_TYPE(TpSceneSand);
