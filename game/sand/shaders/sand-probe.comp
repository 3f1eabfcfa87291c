#version 450
/* Sends the probe of each column of an awake chunk, and claims the ends of its transfer. */
#include "tick.glsl"

layout(local_size_x = CHUNK_SIDE) in;

layout(std430, binding = BINDING_MATTER) readonly buffer Matter { uint matter_words[]; };
layout(std430, binding = BINDING_SCRATCH) buffer Scratch { uint scratch[]; };

#include "sand/rule/level.h"

void main()
{
    if (list_place() >= awake_count)
        return;
    uvec2 foot = listed_chunk() * CHUNK_SIDE + uvec2(gl_LocalInvocationID.x, 0u);
    Transfer transfer = probe(0u, 0u, plane_pitch(), foot.x, foot.y, levelling_key);
    scratch[transfer_place()] = transfer.from;
    scratch[transfer_place() + 1u] = transfer.to;
    if (transfer.from != NOWHERE) {
        uint ticket = ticket_of(foot.x, foot.y, levelling_key);
        atomicMax(scratch[claim_of(transfer.from, plane_pitch())], ticket);
        atomicMax(scratch[claim_of(transfer.to, plane_pitch())], ticket);
    }
}
