#version 450
#include "render/nearest.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main()
{
    color = nearest_texel(picture, place);
}
