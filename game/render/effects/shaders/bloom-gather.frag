#version 450
/* What blooms of the picture in `first`: cells that glow, as far as nothing hides them, and
 * whatever is past the threshold. Values: the threshold, and a quarter of a texel's side. */
#include "pass.glsl"
#include "cells.glsl"

void main()
{
    result = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 point = world + (vec2(i & 1, i >> 1) * 2.0 - 1.0) * push.values.y;
        vec3 color = first_at(point).rgb;
        float glow = in_grid(point) ? glow_of(traits_around(point)) : 0.0;
        float brightness = dot(color, vec3(0.3, 0.55, 0.15));
        float excess = (brightness - push.values.x) / max(1.0 - push.values.x, 0.01);
        vec3 linear = color * mix(color, vec3(brightest(color)), 0.4);
        result.rgb += 0.25 * linear * clamp(max(glow, excess), 0.0, 1.0);
    }
}
