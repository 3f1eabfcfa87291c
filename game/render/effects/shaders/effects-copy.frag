#version 450
#include "pass.glsl"

void main()
{
    result = texture(first, mapped(push.first_mapping, world));
}
