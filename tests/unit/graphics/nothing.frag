#version 450

layout(location = 0) in vec4 tint;

void main()
{
}
