#version 450
/* Covers the frame, behind everything. */
#include "frame.glsl"

layout(location = 0) out vec3 aside; /* from the middle of the frame, at depth 1 */

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
    aside = frame.right.xyz * corner.x + frame.down.xyz * corner.y;
    gl_Position = vec4(corner, 1, 1);
}
