#version 450
/* Light passes through a texture's holes. */
#include "interface.h"

layout(binding = MESH_BINDING_TEXTURE) uniform sampler2D picture;
layout(push_constant) uniform Push { TpMeshPush draw; };
layout(location = 0) in vec2 uv;

void main()
{
    if (texture(picture, uv).a < draw.cutoff)
        discard;
}
