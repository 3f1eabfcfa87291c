#version 450
/* A Gaussian blur along one axis, which stops at walls: alpha is what each texel lets through. A
 * wall is lit from its neighbours, but passes nothing on. Values: the axis, and the reach in texels.
 */
#include "pass.glsl"

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 last = textureSize(first, 0) - 1;
    float reach = push.values.z;
    result = texelFetch(first, here, 0);

    vec2 through = vec2(1.0);
    float total = 1.0;
    for (float away = 1.0; away <= reach; away++) {
        ivec2 offset = ivec2(push.values.xy * away);
        vec4 ahead = texelFetch(first, min(here + offset, last), 0);
        vec4 behind = texelFetch(first, max(here - offset, 0), 0);
        float weight = exp(-4.5 * away * away / (reach * reach));
        through *= vec2(ahead.a, behind.a);
        result.rgb += weight * (ahead.rgb * through.x + behind.rgb * through.y);
        total += 2.0 * weight;
    }
    result.rgb /= total;
}
