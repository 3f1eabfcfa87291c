/* Covers the half of the target where clip y is negative. */
#version 450

layout(location = 0) in vec4 color;
layout(location = 0) out vec4 tint;

void main()
{
    tint = color;
    gl_Position = vec4((gl_VertexIndex & 1) * 2 - 1, (gl_VertexIndex >> 1) - 1, 0, 1);
}
