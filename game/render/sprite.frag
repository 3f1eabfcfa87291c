/* The built-in shapes are computed, not sampled: they are sharp at any zoom, and can share a draw
 * with any texture. */
#version 450

#include "sprite-shapes.h"

layout(binding = 0) uniform sampler2D picture;

layout(location = 0) in vec2 across;
layout(location = 1) flat in vec4 tint;
layout(location = 2) flat in vec4 source;

layout(location = 0) out vec4 result;

void main()
{
    /* Clamped, so that a neighbour in a sheet never bleeds in at an edge. */
    vec2 texel = source.xy + clamp(across * source.zw, vec2(0.0), max(source.zw - 0.5, 0.0));
    vec4 sampled = texelFetch(picture, ivec2(texel), 0);

    float radius = length(across * 2.0 - 1.0);
    float pixel = max(length(vec2(dFdx(radius), dFdy(radius))), 1e-6);
    float disc = clamp((1.0 - radius) / pixel + 0.5, 0.0, 1.0);

    if (source.z > 0.0)
        result = sampled * tint;
    else if (source.w == float(TP_SPRITE_CIRCLE))
        result = disc * tint;
    else if (source.w == float(TP_SPRITE_SQUARE))
        result = tint;
    else
        result = (across.x < 0.5) == (across.y < 0.5) ? vec4(1, 0, 1, 1) : vec4(0, 0, 0, 1);
}
