#version 450
/* Makes the transfers that hold both their claims. */
#include "tick.glsl"

layout(local_size_x = CHUNK_SIDE) in;

layout(std430, binding = BINDING_MATTER) buffer Matter { uint matter_words[]; };
layout(std430, binding = BINDING_HEAT) buffer Heat { uint heat_words[]; };
layout(std430, binding = BINDING_SCRATCH) readonly buffer Scratch { uint scratch[]; };

#include "sand/rule/level.h"

void put_cell(uint index, uint matter, uint heat)
{
    matter_words[index] = matter;
    heat_words[index] = heat;
    uvec2 cell = uvec2(index % plane_pitch(), index / plane_pitch());
    for (uint woken = chunks_woken(cell.x, cell.y); woken != 0u; woken &= woken - 1u)
        mark_if_woken(cell / CHUNK_SIDE, woken, uint(findLSB(woken)));
}

void main()
{
    if (list_place() >= awake_count)
        return;
    uint from = scratch[transfer_place()];
    uint to = scratch[transfer_place() + 1u];
    uvec2 foot = listed_chunk() * CHUNK_SIDE + uvec2(gl_LocalInvocationID.x, 0u);
    uint ticket = ticket_of(foot.x, foot.y, levelling_key);
    if (from == NOWHERE || scratch[claim_of(from, plane_pitch())] != ticket ||
        scratch[claim_of(to, plane_pitch())] != ticket)
        return;

    uint matter = matter_words[from];
    uint heat = heat_words[from];
    put_cell(from, matter_words[to], heat_words[to]);
    put_cell(to, matter | CELL_UNREST, heat);
}
