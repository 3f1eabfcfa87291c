#version 450
/* Starts the sum of light: ambient light, and that of glowing cells, spread a little in `first` and
 * further in `second`. Values: the strength of each. */
#include "pass.glsl"

void main()
{
    vec3 glow = first_at(world).rgb * push.values.x + second_at(world).rgb * push.values.y;
    result = vec4(frame.ambient.rgb * frame.ambient.rgb + glow, 1.0);
}
