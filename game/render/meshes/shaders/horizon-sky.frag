#version 450
#include "frame.glsl"

layout(location = 0) in vec3 aside;
layout(location = 0) out vec4 result;

void main()
{
    /* A parallel view would see one point of the sky, so it gets that of an ordinary lens. */
    float lens = frame.eye.w > 0 ? 0.5 / length(frame.down.xyz) : 1;
    vec3 direction = normalize(frame.forward.xyz + aside * lens);
    float off = 1 + dot(direction, frame.sunward[2].xyz);
    float glare = 0.00015 / (off * 0.1 + 0.0001) * smoothstep(-0.02, 0.02, direction.y);
    vec3 light = sky_towards(direction.y) + min(frame.sun.rgb, 1) * max(glare - 0.002, 0);
    result = vec4(sqrt(min(light, 1)), 1);
}
