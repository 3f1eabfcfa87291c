/* Vertices that are in clip space already. */
#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 tint;

void main()
{
    tint = color;
    gl_Position = vec4(position, 1);
}
