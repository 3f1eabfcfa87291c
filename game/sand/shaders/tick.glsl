/* What the shaders of a tick have in common: its constants, the list of awake chunks, and marks. */
#include "interface.h"

layout(push_constant) uniform Tick {
    uvec4 phase_keys;
    uint levelling_key;
    uint chunk_columns;
    uint chunk_rows;
};

layout(std430, binding = BINDING_TABLES) readonly buffer TableWords { uint table_words[]; };
layout(std430, binding = BINDING_MARKS) buffer Marks { uint marks[]; };

#ifndef AWAKE_ACCESS
#define AWAKE_ACCESS readonly
#endif

layout(std430, binding = BINDING_AWAKE) AWAKE_ACCESS buffer Awake {
    uint groups_x, groups_y, groups_z;
    uint awake_count;
    uint awake_chunks[];
};

#include "sand/rule/cell.h"

/* A large grid has more chunks than a dispatch may have groups along one axis. */
#define GROUPS_IN_A_ROW 32768u

uint plane_pitch()
{
    return chunk_columns * CHUNK_SIDE;
}

/* This group's place in the list; it may be past the end. */
uint list_place()
{
    return gl_WorkGroupID.y * GROUPS_IN_A_ROW + gl_WorkGroupID.x;
}

uvec2 listed_chunk()
{
    uint chunk = awake_chunks[min(list_place(), awake_count - 1u)];
    return uvec2(chunk % chunk_columns, chunk / chunk_columns);
}

/* Marks the neighbour that `bit` stands for, if it is among those that chunks_woken() gave. */
void mark_if_woken(uvec2 chunk, uint woken, uint bit)
{
    chunk += uvec2(bit % 3u, bit / 3u) - 1u;
    if (((woken >> bit) & 1u) != 0u && chunk.x < chunk_columns && chunk.y < chunk_rows)
        atomicOr(marks[chunk.y * chunk_columns + chunk.x], 1u);
}

/* Where in the scratch buffer this thread's transfer is kept. */
uint transfer_place()
{
    uint claims = chunk_columns * chunk_rows * CHUNK_SIDE;
    return claims + 2u * (list_place() * CHUNK_SIDE + gl_LocalInvocationID.x);
}
