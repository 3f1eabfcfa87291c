/* For the pass that takes only depth. */
#version 450

layout(location = 0) flat in vec4 color;

void main()
{
}
