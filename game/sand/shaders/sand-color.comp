#version 450
/* Colours whole chunks of the picture, straight from the planes. */
#include "interface.h"

layout(local_size_x = 16, local_size_y = 8) in;

layout(push_constant) uniform Coloring {
    uvec2 corner;
    uint pitch;
};

layout(std430, binding = BINDING_TABLES) readonly buffer TableWords { uint table_words[]; };
layout(std430, binding = BINDING_MATTER) readonly buffer Matter { uint matter_words[]; };
layout(std430, binding = BINDING_HEAT) readonly buffer Heat { uint heat_words[]; };
layout(rgba8, binding = BINDING_PICTURE) writeonly uniform image2D picture;

#include "sand/rule/look.h"

void main()
{
    uvec2 cell = corner + gl_GlobalInvocationID.xy;
    uint index = cell.y * pitch + cell.x;
    uint color = color_of(0u, matter_words[index], heat_words[index]);
    imageStore(picture, ivec2(cell), unpackUnorm4x8(color));
}
