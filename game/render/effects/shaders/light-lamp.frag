#version 450
/* Adds a lamp to the sum of light. `first` is the shadow map. */
#include "common.glsl"
#include "lamps.glsl"

layout(binding = EFFECTS_BINDING_FIRST) uniform sampler2D first;

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 power;
layout(location = 2) flat in vec4 cone;
layout(location = 0) out vec4 result;

/* Blurred across the rays, so that a shadow's edge softens with distance. */
vec3 unshadowed(float away)
{
    vec2 size = vec2(textureSize(first, 0));
    float row = power.a * BAND_ROWS + clamp(away * BAND_ROWS - 0.5, 0.5, BAND_ROWS - 0.5);
    vec2 place = vec2(atan(offset.y, offset.x + 1e-9) / TURN, row / size.y);
    float blur = push.values.z;
    vec3 sum = vec3(0.0);
    for (float side = -blur; side <= blur; side += 2.0)
        sum += textureLod(first, place + vec2(side * 0.75 / size.x, 0.0), 0.0).rgb;
    sum /= blur + 1.0;
    return sum * sum;
}

void main()
{
    float away = length(offset);
    float window = max(1.0 - away * away, 0.0);
    float share = window * window / (1.0 + 4.0 * away + 6.0 * away * away);
    share *= pow(smoothstep(cone.z, cone.w, dot(offset, cone.xy) / max(away, 1e-6)), 2.0);
    result = vec4(power.rgb * share, 0.0);
    if (BAND_ROWS > 0.0)
        result.rgb *= unshadowed(away);
}
