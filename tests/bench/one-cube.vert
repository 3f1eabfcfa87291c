/* A cube that has a draw of its own: its place and colour are pushed. */
#version 450

layout(push_constant) uniform Push {
    vec4 rows[3];
    vec4 color;
} cube;
layout(binding = 0) uniform Camera { mat4 clip; };

layout(location = 0) in vec3 position;
layout(location = 0) flat out vec4 color;

void main()
{
    color = cube.color;
    gl_Position = clip * vec4(vec4(position, 1) * mat3x4(cube.rows[0], cube.rows[1], cube.rows[2]), 1);
}
