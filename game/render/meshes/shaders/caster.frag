#version 450
/* The shadow map takes nothing but depth. */

layout(location = 0) in vec2 uv; /* Vulkan's checks want each output to have an input */

void main()
{
}
