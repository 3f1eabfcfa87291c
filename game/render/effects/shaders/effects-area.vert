#version 450
/* A strip of two triangles over the whole target. */
#include "common.glsl"

layout(location = 0) out vec2 world;

void main()
{
    bvec2 far_side = bvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    world = mix(push.world.xy, push.world.zw, far_side);
    gl_Position = vec4(vec2(far_side) * 2.0 - 1.0, 0.0, 1.0);
}
