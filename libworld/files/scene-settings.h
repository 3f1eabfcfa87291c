/* What reading and writing a scene agree on. */
#pragma once

#include <tephra/scene.h>

#define TP_SCENE_VERSION 1
