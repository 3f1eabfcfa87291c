#version 450
/* A Gaussian blur along one axis, which stops at walls: alpha is what each texel lets through. A
 * wall is lit some way in from its face, but passes nothing on to the other side.
 * Values: the axis, the reach in texels, and the share of light that gets a texel deeper in. */
#include "pass.glsl"

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 last = textureSize(first, 0) - 1;
    float reach = push.values.z;
    result = texelFetch(first, here, 0);

    vec2 through = vec2(1.0);
    vec2 inside = vec2(result.a < 0.5); /* 1 until the wall that this is in has ended */
    float total = 1.0;
    for (float away = 1.0; away <= reach; away++) {
        ivec2 offset = ivec2(push.values.xy * away);
        vec4 ahead = texelFetch(first, min(here + offset, last), 0);
        vec4 behind = texelFetch(first, max(here - offset, 0), 0);
        float weight = exp(-4.5 * away * away / (reach * reach));
        vec2 clear = vec2(ahead.a, behind.a);
        inside *= step(clear, vec2(0.5));
        through *= max(clear, inside * push.values.w);
        result.rgb += weight * (ahead.rgb * through.x + behind.rgb * through.y);
        total += 2.0 * weight;
    }
    result.rgb /= total;
}
