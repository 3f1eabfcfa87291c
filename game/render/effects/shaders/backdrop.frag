#version 450
/* The background, lit by the light map in `first`. */
#include "pass.glsl"

void main()
{
    vec3 color = frame.background.rgb * light_from(first_at(world));
    result = vec4(exposed(color, frame.background.a), frame.background.a);
}
