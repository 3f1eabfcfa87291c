#version 450
#include "pass.glsl"
#include "render/nearest.glsl"

void main()
{
    result = nearest_texel(first, mapped(push.first_mapping, world));
}
