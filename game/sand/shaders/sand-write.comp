#version 450
/* Runs one write on the present planes. */
#include "interface.h"

layout(local_size_x = 16, local_size_y = 8) in;

layout(std430, binding = BINDING_TABLES) readonly buffer TableWords { uint table_words[]; };
layout(std430, binding = BINDING_MATTER) buffer Matter { uint matter_words[]; };
layout(std430, binding = BINDING_HEAT) buffer Heat { uint heat_words[]; };
layout(std430, binding = BINDING_SCRATCH) readonly buffer Spans { uint spans[]; };

#include "sand/rule/write.h"

layout(push_constant) uniform Writing {
    uint pitch;
    uint has_spans;
    layout(offset = 16) Write operation;
};

void main()
{
    uvec2 offset = gl_GlobalInvocationID.xy;
    if (offset.x >= operation.width || offset.y >= operation.height)
        return;
    uint x = operation.x + offset.x;
    uint y = operation.y + offset.y;
    if (has_spans != 0u && (x < (spans[offset.y] & 0xffffu) || x >= spans[offset.y] >> 16u))
        return;
    uint index = y * pitch + x;
    Cell cell = written(0u, operation, Cell(matter_words[index], heat_words[index], 0u), x, y);
    matter_words[index] = cell.matter;
    heat_words[index] = cell.heat;
}
