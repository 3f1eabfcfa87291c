#version 450
/* Lays the bloom in `first` over the picture. It covers a little of what is there, so that bright
 * things keep their pattern instead of burning out. The first value is its strength. */
#include "pass.glsl"

void main()
{
    vec3 bloom = first_at(world).rgb * push.values.x;
    bloom *= inversesqrt(brightest(bloom) + 0.05);
    bloom /= 1.0 + 1.5 * brightest(bloom);
    result = vec4(bloom, 0.75 * brightest(bloom));
}
