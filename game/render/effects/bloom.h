/* The halo around what is bright: a picture halved again and again, and summed on the way back. */
#pragma once

#include "render/effects/painter.h"

#include <tephra/light.h>

/* Outside a pass, once `picture` is drawn. `pixels` is the side of the finest texel. */
void tp_bloom(TpPainter *painter, const TpPatch *picture, const Lighting *lighting, float pixels);
