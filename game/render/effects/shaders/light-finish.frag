#version 450
/* Turns the sum of light in `first` into the light map. */
#include "pass.glsl"

void main()
{
    vec3 light = sqrt(texelFetch(first, ivec2(gl_FragCoord.xy), 0).rgb) / LIGHT_RANGE;
    result = vec4(light / max(brightest(light), 1.0), 1.0);
}
