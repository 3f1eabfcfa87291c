/* The sand's layer of a lit picture: the cells, over the haze, over the background if nothing lies
 * between. `first` is the light map. The first value is 1 to include the background. */
#include "pass.glsl"
#include "cells.glsl"

/* `glow` is the light of the cell's own, which darkness does not dim. */
vec4 layer_with(vec4 cell, float glow)
{
    vec3 light = light_from(first_at(world));
    vec4 behind = frame.background * push.values.x;
    vec3 beam = max(light * light - frame.ambient.rgb * frame.ambient.rgb, 0.0);
    behind.rgb *= light;

    /* Haze covers a little too, so that it does not burn out a bright backdrop. */
    vec3 haze = frame.haze * beam * inversesqrt(brightest(beam) + 1.5);
    float cover = min(0.8 * brightest(haze), 1.0);
    behind = vec4(haze, cover) + behind * (1.0 - cover);

    float own = min(1.25 * glow / max(min(brightest(cell.rgb), 1.0), 1e-3), 1.0);
    cell.rgb *= mix(light, vec3(1.0), own);
    vec4 color = cell + behind * (1.0 - cell.a);
    return vec4(exposed(color.rgb, 1.0), color.a);
}
