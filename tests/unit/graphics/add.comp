#version 450

layout(local_size_x = 4) in;

layout(push_constant) uniform Push { uint addend; };
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(binding = 2) uniform Settings { uint factor; };

void main()
{
    result[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x] * factor + addend;
}
