#version 450
/* Resamples `first` to half or twice its size, through a soft filter. Values: how far the taps are
 * from the middle, in the world, and a weight. */
#include "pass.glsl"

void main()
{
    vec2 tap = vec2(push.values.x, -push.values.x);
    vec4 sum = first_at(world + tap.xx) + first_at(world + tap.xy) + first_at(world + tap.yx) +
               first_at(world + tap.yy) + first_at(world);
    result = sum * push.values.y / 5.0;
}
