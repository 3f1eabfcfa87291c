/* The light that falls on each point in view: ambient light, glowing cells and lamps. */
#pragma once

#include "render/effects/painter.h"
#include "render/effects/quality.h"
#include "render/placing.h"

#include <tephra/light.h>

/* The lights that reach into a view, those with shadows first. */
typedef struct {
    TpLamp lamps[TP_MAX_LIGHTS];
    uint32_t count;
    uint32_t with_shadows;
    bool warned; /* of too many */
} TpLamps;

void tp_lamps_gather(TpLamps *lamps, TpWorld *world, const TpPlacing *placing, TpRect view);

/* The part of the world whose cells the light map depends on. */
TpRect tp_light_map_reach(const TpPainter *painter, const TpQuality *quality, const TpLamps *lamps);

/* As light.glsl reads it. `glow` is the strength of what cells give off. */
TpPatch tp_light_map_make(TpPainter *painter, const TpQuality *quality, const TpLamps *lamps,
                          float glow);
